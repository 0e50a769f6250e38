"""The one exception that stands for bad input."""

from __future__ import annotations


class InputError(ValueError):
    """Something the user can mend. The command prints the message and exits with 2."""

    def at(self, where: str) -> InputError:
        return InputError(f"{where}: {self}")

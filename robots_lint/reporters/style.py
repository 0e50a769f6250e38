"""Terminal colours."""

from typing import NamedTuple

from robots_lint.reporters.escaping import plain

_CODES = {"error": "1;31", "warning": "1;33", "notice": "1;36", "good": "1;32", "frame": "1;34", "bold": "1"}
_CODES |= {"blocked": _CODES["error"], "allowed": _CODES["good"]}


class Style(NamedTuple):
    colour: bool = False

    def __call__(self, role: str, text: str) -> str:
        """Escape the text and paint it."""
        return f"\x1b[{_CODES[role]}m{plain(text)}\x1b[0m" if self.colour and text else plain(text)


NO_COLOUR = Style()

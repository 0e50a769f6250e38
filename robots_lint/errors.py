"""The exceptions that stand for bad input."""

from typing import NamedTuple


class Position(NamedTuple):
    """A file or an option, with a line and a column where they are known."""

    name: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.name, self.line, self.column) if part is not None)


class InputError(ValueError):
    """Something the user can fix. The command prints it and exits with 2.

    `positions` lead from what the user asked for to the fault: a config's line, then the line of its list.
    """

    def __init__(self, message: str, *positions: Position) -> None:
        super().__init__(message)
        self.message, self.positions = message, positions

    def __str__(self) -> str:
        return ": ".join([*map(str, self.positions), self.message])

    def at(self, position: Position) -> "InputError":
        """The same error, reached from `position`. A position in the same file is the more exact, and stays."""
        if not self.positions or self.positions[0].name != position.name:
            self.positions = (position, *self.positions)
        return self


class GitError(InputError):
    """Git cannot answer."""


class NotInClone(GitError):
    """A file exists, but its content is unknown, as when a partial clone never fetched it."""


class IgnoredByGit(NotInClone):
    """A file that git ignores can hold secrets, so its values are not read."""


class NotInGit(InputError):
    """A file is on this disk, but a clone would lack it."""

    def __init__(self, name: str, advice: str) -> None:
        super().__init__(f"cannot read {name}: {advice}")
        self.name, self.advice = name, advice


def reason_of(error: OSError) -> str:
    """The system's words, to follow a colon."""
    return (error.strerror or str(error)).lower()

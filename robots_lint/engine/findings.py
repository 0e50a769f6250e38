"""What a check finds, and the edits that mend it."""

from collections.abc import Callable
from typing import NamedTuple

from robots_lint.sources.source import Region

OFF = "off"
NOTICE = "notice"
WARNING = "warning"
ERROR = "error"
LEVELS = (OFF, NOTICE, WARNING, ERROR)
FAIL_ON = (ERROR, WARNING, NOTICE, "never")


class Related(NamedTuple):
    path: str
    line: int
    message: str


class Finding(NamedTuple):
    """Lines and columns count from 1, columns in characters; `end_column` is one past the end."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    severity: str
    rule: str
    message: str
    help: str
    fix: str | None = None  # "safe" or "unsafe"
    related: tuple[Related, ...] = ()
    label: str = ""  # what to say beside the carets
    fix_description: str = ""


class Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes


class Fix(NamedTuple):
    """`safe` is a rule's belief; the fixer proves it before anything is written."""

    safe: bool
    description: str
    edits: tuple[Edit, ...]


class Advice(NamedTuple):
    """One way to mend a problem. It is tried on a copy of the file, and offered only if it works."""

    help: str
    fix: Fix
    # Whether a crawler, by its token in lower case, may find URLs newly "allowed" or "blocked".
    may_change: Callable[[str, str], bool] = lambda agent, now: True
    by_hand: bool = False  # only the author can tell whether it is meant, so no option applies it


def reaches(severity: str, fail_on: str) -> bool:
    return fail_on in LEVELS and LEVELS.index(severity) >= LEVELS.index(fail_on)


def place(path: str, region: Region, severity: str, rule: str, message: str, advice: str) -> Finding:
    return Finding(
        path, region.line, region.column, region.end_line, region.end_column, severity, rule, message, advice
    )


def by_position(finding: Finding) -> tuple[str, int, int]:
    return finding.path, finding.line, finding.column

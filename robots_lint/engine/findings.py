"""A finding: a problem as the reports and the Python API show it."""

from typing import NamedTuple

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

    def without_fix(self, reason: str) -> "Finding":
        return self._replace(fix=None, fix_description=f"withheld, as {reason}")


def reaches(severity: str, fail_on: str) -> bool:
    return fail_on in LEVELS and LEVELS.index(severity) >= LEVELS.index(fail_on)


def by_position(finding: Finding) -> tuple[str, int, int]:
    return finding.path, finding.line, finding.column

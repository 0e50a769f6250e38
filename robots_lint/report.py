"""Everything that a run of `check` has to say, whatever the format."""

from __future__ import annotations

from collections import Counter

from robots_lint._typing import TYPE_CHECKING, NamedTuple
from robots_lint.findings import ERROR, NOTICE, WARNING, Finding, reaches
from robots_lint.protocol.lines import Positions
from robots_lint.text import count, join

if TYPE_CHECKING:
    from robots_lint.analysis.diff import Diff
    from robots_lint.expectations.evaluate import Outcome


class FileDiff(NamedTuple):
    path: str
    diff: Diff
    status: str = ""  # "added", "deleted" or "moved from ..."


class FixedFile(NamedTuple):
    path: str
    old: bytes
    new: bytes
    applied: list[Finding]
    effect: Diff | None  # what unsafe fixes change for crawlers


class Report:
    def __init__(self) -> None:
        self.files: list[str] = []
        self.findings: list[Finding] = []
        self.outcomes: list[Outcome] = []
        self.sources: dict[str, Positions] = {}
        self.suppressed = 0
        self.fail_on: dict[str, str] = {}  # by path, as each config sets its own
        self.notes: list[str] = []  # what the run could not do
        self.caveats: list[str] = []  # limits of a result, which are no reason to break --quiet
        self.base: str | None = None  # set once the comparison has been made
        self.diffs: list[FileDiff] = []
        self.fixed: list[FixedFile] = []
        self.written = True  # False where the fixes were only tried
        self.root: str | None = None  # of the git work tree

    def total(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, finding: Finding) -> bool:
        return reaches(finding.severity, self.fail_on.get(finding.path, ERROR))

    @property
    def failed(self) -> bool:
        return any(map(self.fails, self.findings))

    @property
    def is_empty(self) -> bool:
        return not (self.findings or self.notes or self.fixed)

    def summary(self) -> str:
        totals = Counter(finding.severity for finding in self.findings)
        found = join([count(totals[level], level) for level in (ERROR, WARNING, NOTICE) if totals[level]])
        where = f" in {count(len(self.files), 'file')}" if self.files else ""
        parts = [(found or "no problems") + where]
        if self.outcomes:
            held, all_ = sum(outcome.status == "passed" for outcome in self.outcomes), len(self.outcomes)
            parts.append(f"{held:,} of {count(all_, 'expectation')} {'holds' if all_ == 1 else 'hold'}")
        if self.suppressed:
            parts.append(f"{self.suppressed:,} suppressed")
        fixable = Counter(finding.fix for finding in self.findings)
        options = [f"{fixable[kind]:,} with {flag}" for kind, flag in FIX_FLAGS.items() if fixable[kind]]
        if options:
            parts.append("fixable: " + ", ".join(options))
        return "; ".join(parts)


FIX_FLAGS = {"safe": "--fix", "unsafe": "--unsafe-fixes"}

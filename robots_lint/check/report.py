"""Everything that a run of `check` has to say, whatever the format."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.engine.findings import ERROR, NOTICE, WARNING, Finding, reaches
from robots_lint.expectations.evaluate import PASSED, Outcome
from robots_lint.sources.source import Source, Variant
from robots_lint.text import count, join

if TYPE_CHECKING:
    from robots_lint.analysis.diff import Diff
    from robots_lint.engine.advice import Edit

FIX_FLAGS = {"safe": "--fix", "unsafe": "--unsafe-fixes"}


class FileDiff(NamedTuple):
    """What a change does to one file."""

    path: str
    diff: "Diff"
    status: str = ""  # "added", "deleted", "no longer served" or "moved from ..."
    environment: str = ""  # set where the source has a switch
    when: str = ""  # set where the environment can be several variants
    variant: Variant | None = None  # of the new version

    @property
    def has_costs(self) -> bool:
        return any(change.urls is not None for change in self.diff.changes)

    @property
    def where(self) -> str:
        environment = f" in {self.environment}" if self.environment else ""
        return f"{environment} when {self.when}" if self.when else environment


class FixedFile(NamedTuple):
    source: Source  # as it was
    new: bytes
    applied: list[Finding]
    rounds: "list[list[Edit]]"
    effect: "Diff | None"  # what unsafe fixes change for crawlers


class Report(NamedTuple):
    files: Sequence[str] = ()  # the labels of the sources and the logs
    sources: Mapping[str, Source] = {}  # by label
    findings: Sequence[Finding] = ()
    outcomes: Sequence[Outcome] = ()
    suppressed: int = 0
    old: int = 0  # findings that the base has too, where only new ones are wanted
    fail_on: Mapping[str, str] = {}  # by label, as each config sets its own
    notes: Sequence[str] = ()  # what the run could not do
    caveats: Sequence[str] = ()  # limits of a result, which are no reason to break --quiet
    base: str | None = None  # set once the comparison has been made
    diffs: Sequence[FileDiff] = ()
    is_fully_compared: bool = False  # with the base, so that no diff means no change
    fixed: Sequence[FixedFile] = ()
    written: bool = True  # False where the fixes were only tried
    unstaged: bool = False  # the hook fixed a fault that the commit still has
    root: str | None = None  # of the git work tree

    def total(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, finding: Finding) -> bool:
        """For an expectation, the `fail-on` of the config that states it counts too."""
        paths = (finding.path, *(related.path for related in finding.related))
        return any(reaches(finding.severity, self.fail_on.get(path, ERROR)) for path in paths)

    @property
    def failed(self) -> bool:
        return self.unstaged or any(map(self.fails, self.findings))

    @property
    def changed(self) -> bool | None:
        """Whether anything changes for crawlers since the base. None where that is not known."""
        if any(file.diff.changes or file.diff.other for file in self.diffs):
            return True
        return False if self.is_fully_compared else None

    @property
    def is_empty(self) -> bool:
        return not (self.findings or self.notes or self.fixed or self.changes_in_brief)

    @property
    def changes_in_brief(self) -> Sequence[FileDiff]:
        """What the hook's commit changes. With a base, the changes are findings, and a risky one always is."""
        if self.base is not None:
            return ()
        stopped = {finding.path for finding in self.findings if finding.rule == "risky-change"}
        return [file for file in self.diffs if file.path not in stopped or file.has_costs]

    def summary(self) -> str:
        totals = Counter(finding.severity for finding in self.findings)
        found = join([count(totals[level], level) for level in (ERROR, WARNING, NOTICE) if totals[level]])
        if not found:
            found = "no new problems" if self.old else "no problems"
        parts = [f"{found} in {count(len(self.files), 'file')}" if self.files else found]
        if self.outcomes:
            held, total = sum(outcome.status == PASSED for outcome in self.outcomes), len(self.outcomes)
            parts.append(f"{held:,} of {count(total, 'expectation')} {'holds' if total == 1 else 'hold'}")
        if self.suppressed:
            parts.append(f"{self.suppressed:,} suppressed")
        if self.old:
            parts.append(f"{count(self.old, 'older finding')} not shown")
        fixable = Counter(finding.fix for finding in self.findings)
        options = [f"{fixable[kind]:,} with {flag}" for kind, flag in FIX_FLAGS.items() if fixable[kind]]
        if options:
            parts.append("fixable: " + ", ".join(options))
        return "; ".join(parts)

"""What a change or a fix does to one file."""

from typing import NamedTuple

from robots_lint.analysis.diff import Diff
from robots_lint.engine.advice import Edit
from robots_lint.engine.findings import Finding
from robots_lint.sources.source import Source, Variant


class FileDiff(NamedTuple):
    path: str
    diff: Diff
    status: str = ""  # "added", "deleted" or "moved from ..."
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
    rounds: list[list[Edit]]
    effect: Diff | None  # what unsafe fixes change for crawlers

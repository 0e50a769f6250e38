"""What several formats need."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from robots_lint.check.report import FIX_FLAGS, Report
from robots_lint.engine.findings import LEVELS, Finding, Related
from robots_lint.files.paths import is_within, shown
from robots_lint.protocol.urls import is_address

STILL_LISTED = (
    "a blocked URL can still be listed in search results; noindex, access control or removal take it out"
)

_MANY = 20
_FIRST_FEW = 5


def repository_path(report: Report, path: str, *, follow_links: bool = False) -> str:
    """A path from the root of the repository, as CI services want it. A running site's URL stays as it is."""
    if is_address(path):
        return path
    absolute = os.path.realpath(path) if follow_links else os.path.abspath(path)
    return (
        shown(absolute, report.root) if report.root and is_within(absolute, report.root) else shown(absolute)
    )


def fold(findings: Sequence[Finding]) -> list[tuple[Finding, int]]:
    """The findings to show, each with the number of its kind that are left out after it."""
    totals = Counter((finding.path, finding.rule, finding.severity) for finding in findings)
    seen: Counter[tuple[str, str, str]] = Counter()
    kept = []
    for finding in findings:
        kind = finding.path, finding.rule, finding.severity
        seen[kind] += 1
        # Each failed expectation is a claim of its own, and must be seen.
        if totals[kind] <= _MANY or finding.rule.startswith("expectation-") or seen[kind] < _FIRST_FEW:
            kept.append((finding, 0))
        elif seen[kind] == _FIRST_FEW:
            kept.append((finding, totals[kind] - _FIRST_FEW))
    return kept


def left_out(finding: Finding, more: int) -> str:
    total = more + _FIRST_FEW
    return (
        f"{more:,} more {finding.rule} findings in this file ({total:,} in all); --format json has them all"
    )


def by_urgency(findings: Iterable[Finding]) -> list[Finding]:
    def urgency(finding: Finding) -> tuple[bool, bool, int]:
        is_about_a_claim = finding.rule.startswith(("expectation-", "missing-file"))
        return finding.rule != "risky-change", not is_about_a_claim, -LEVELS.index(finding.severity)

    return sorted(findings, key=urgency)


def describe_related(related: Related, path: str) -> str:
    what, colon, detail = related.message.partition(": ")
    return f"{what} at {path}:{related.line}{colon}{detail}"


def describe_fix(finding: Finding) -> str:
    if finding.fix:
        return f"{FIX_FLAGS[finding.fix]} can {finding.fix_description}"
    return finding.fix_description


def with_help(finding: Finding) -> str:
    """For a format that has one text for a finding."""
    return f"{finding.message}. Help: {finding.help}"

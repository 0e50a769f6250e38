"""What changed for crawlers since an earlier commit."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from robots_lint.analysis.diff import Change, diff_files
from robots_lint.errors import InputError
from robots_lint.linter import Lint
from robots_lint.project import files
from robots_lint.project.discovery import Selection
from robots_lint.project.git import GitError
from robots_lint.project.history import Versions, versions_since
from robots_lint.project.workspace import Workspace
from robots_lint.report import FileDiff, Report
from robots_lint.rules.registry import Problem
from robots_lint.text import join


def compare(workspace: Workspace, versions: Versions, ref: str) -> FileDiff:
    name = files.shown(versions.path)
    same = versions.old == versions.new
    old, new = (workspace.parse(versions.path, b"" if same else data or b"") for data in versions[1:3])
    old.require_verdicts(f"{name} at {ref}")
    new.require_verdicts(name)
    status = "added" if versions.old is None else "deleted" if versions.new is None else ""
    if versions.old_path:
        status = f"moved from {files.shown(versions.old_path)}"
    return FileDiff(name, diff_files(old, new), status)


def not_compared(ignored: list[str]) -> Iterator[str]:
    return (
        f"{files.shown(path)} is ignored by git, so it has no earlier version to compare" for path in ignored
    )


def add_changes(
    report: Report,
    ref: str,
    selection: Selection,
    by_path: dict[str, Lint],
    unlisted: Callable[[Versions], Lint],
) -> None:
    """Add `crawl-change` notices. What cannot be compared gets a note, and fails nothing.

    `unlisted` gives the place for the notices about a file that the run no longer finds.
    """
    try:
        found, ignored = versions_since(
            ref, selection, {path: lint.robots.data for path, lint in by_path.items()}
        )
    except GitError as error:
        report.notes.append(f"the base cannot be had, so changes for crawlers are not shown: {error}")
        return
    report.base = ref
    report.caveats += not_compared(ignored)
    for versions in found:
        try:
            compared = compare(selection.workspace, versions, ref)
        except InputError as error:
            report.notes.append(f"changes for crawlers are not shown: {error}")
            continue
        report.diffs.append(compared)
        lint = by_path.get(versions.path) or unlisted(versions)
        lines = {line.number: line.span for line in lint.robots.lines}
        for change in compared.diff.changes:
            advice = "nothing to do if this is meant; otherwise undo the edit that causes it"
            lint.add("crawl-change", Problem(lines.get(change.place or 0, (0, 0)), _message(change), advice))
        if compared.diff.undecided:
            agents = join(compared.diff.undecided)
            report.notes.append(
                f"{compared.path}: more may have changed for {agents}; the comparison is undecided"
            )


def _message(change: Change) -> str:
    return f"{change.subject} is now {change.now} for {change.who}: {change.cause}"

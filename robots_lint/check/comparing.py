"""What changed for crawlers since a base."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.diff import diff_files
from robots_lint.check.plan import Base, Task
from robots_lint.check.report import FileDiff
from robots_lint.check.results import Judgement, Options, Result, lint_task
from robots_lint.errors import InputError
from robots_lint.project.changes import Versions, changed
from robots_lint.project.project import Project, Target
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.registry import Problem
from robots_lint.sources.reading import with_content
from robots_lint.text import join

_ADVICE = "nothing to do if this is meant; otherwise undo the edit that causes it"


class Comparison(NamedTuple):
    diffs: list[FileDiff]
    deleted: list[Result]  # a place for the notices about each file that is gone
    notes: list[str]


def compare(versions: Versions, ref: str) -> FileDiff:
    old, new = versions.old, versions.new
    status = "added" if old is None else "deleted" if new is None else ""
    if old and new and old.path != new.path:
        status = f"moved from {old.label}"
    before = after = RobotsFile(b"")
    if not (old and new and old.texts == new.texts):
        before = old.decided(f" at {ref}").robots if old else before
        after = new.decided().robots if new else after
    return FileDiff(versions.latest.label, diff_files(before, after), status)


def not_compared(project: Project) -> Iterator[str]:
    for path, target in project.targets.items():
        if project.snapshot.is_built(path):
            yield f"{target.source.label} is ignored by git, so it has no earlier version to compare"


def add_changes(project: Project, base: Base, results: list[Result], options: Options) -> Comparison:
    """Add `crawl-change` notices to the results. What cannot be compared gets a note, and fails nothing."""
    by_path = {result.lint.source.path: result for result in results}
    comparison = Comparison([], [], [])
    for versions in changed(base.project, project):
        path = versions.latest.path
        if versions.new is None:
            by_path[path] = _stand_in(project, versions, options)
            comparison.deleted.append(by_path[path])
        elif path not in by_path:
            continue
        lint = by_path[path].lint
        try:
            compared = compare(versions._replace(new=versions.new and lint.source), base.ref)
        except InputError as error:
            comparison.notes.append(f"changes for crawlers are not shown: {error}")
            continue
        comparison.diffs.append(compared)
        (variant,) = lint.source.variants
        spans = {line.number: line.span for line in variant.robots.lines}
        for change in compared.diff.changes:
            message = f"{change.subject} is now {change.now} for {change.who}: {change.cause}"
            lint.add(variant, "crawl-change", Problem(spans.get(change.place or 0, (0, 0)), message, _ADVICE))
        if compared.diff.undecided:
            agents = join(compared.diff.undecided)
            comparison.notes.append(
                f"{compared.path}: more may have changed for {agents}; the comparison is undecided"
            )
    return comparison


def _stand_in(project: Project, versions: Versions, options: Options) -> Result:
    source = with_content(versions.latest, b"", templates=False)
    config = project.coverage.config_for(source.path)
    task = Task(Target(source, config, [], [], config.ignored(source.path) if config else []), lint=False)
    return Result(task, lint_task(task, source, options), Judgement([], []))

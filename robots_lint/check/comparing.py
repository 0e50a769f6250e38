"""What changed for crawlers since a base, environment by environment."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from robots_lint.analysis.diff import diff_files
from robots_lint.check.effects import FileDiff
from robots_lint.check.plan import Base, Task
from robots_lint.check.results import Judgement, Options, Result, lint_task
from robots_lint.errors import InputError
from robots_lint.project.changes import Versions, changed
from robots_lint.project.project import Project, Target
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.linter import Lint
from robots_lint.rules.registry import Problem
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.reading import source_of
from robots_lint.sources.source import Source, Variant
from robots_lint.text import join

_ADVICE = "nothing to do if this is meant; otherwise undo the edit that causes it"
_NO_FILE = source_of(RobotsFile(b""), "")


class Comparison(NamedTuple):
    diffs: list[FileDiff]
    deleted: list[Result]  # a place for the notices about each file that is gone
    notes: list[str]


def environments_of(project: Project, versions: Versions) -> Collection[str]:
    """Production alone, unless a version has a switch."""
    path = versions.latest.path
    setup = project.configs.setup(project.coverage.config_for(path), path)
    return (
        setup.environments
        if any(side.has_switch for side in (versions.old, versions.new) if side)
        else [PRODUCTION]
    )


def compare(versions: Versions, ref: str, environment: str) -> list[FileDiff]:
    """One diff; or one for each branch, where the environment can be several and both versions have the same."""
    old, new = versions.old or _NO_FILE, versions.new or _NO_FILE
    status = "added" if versions.old is None else "deleted" if versions.new is None else ""
    if not status and old.path != new.path:
        status = f"moved from {old.label}"
    named = environment if old.has_switch or new.has_switch else ""
    if old.meaning == new.meaning:
        old = new = _NO_FILE
    before, after = (
        {variant.when: variant for variant in side.candidates(environment)} for side in (old, new)
    )
    pairs = (
        [(before[when], after[when], when) for when in after]
        if len(after) > 1 and before.keys() == after.keys()
        else []
    )
    if not pairs or any(a.doubt or b.doubt for a, b, _ in pairs):
        pairs = [(old.decided(environment, f" at {ref}"), new.decided(environment), "")]
    return [
        FileDiff(versions.latest.label, diff_files(a.robots, b.robots), status, named, when, b)
        for a, b, when in pairs
    ]


def not_compared(project: Project) -> Iterator[str]:
    for path, target in project.targets.items():
        if project.snapshot.is_built(path):
            yield f"{target.source.label} is ignored by git, so it has no earlier version to compare"


def add_changes(project: Project, base: Base, results: list[Result], options: Options) -> Comparison:
    """Add `crawl-change` notices to the results. What cannot be compared gets a note, and fails nothing."""
    lints = {result.lint.source.path: result.lint for result in results}
    comparison = Comparison([], [], [])
    for versions in changed(base.project, project):
        path = versions.latest.path
        if versions.new is None and path not in lints:
            comparison.deleted.append(_stand_in(project, versions.latest, options))
            lints[path] = comparison.deleted[-1].lint
        for environment in environments_of(project, versions) if path in lints else ():
            try:
                diffs = compare(
                    versions._replace(new=versions.new and lints[path].source), base.ref, environment
                )
            except InputError as error:
                comparison.notes.append(f"changes for crawlers are not shown: {error}")
                continue
            comparison.diffs.extend(diffs)
            for each in diffs:
                _add_notices(lints[path], each, each.variant or _NO_FILE.variants[0])
                if each.diff.undecided:
                    agents = join(each.diff.undecided)
                    comparison.notes.append(
                        f"{each.path}: more may have changed for {agents}; the comparison is undecided"
                    )
    return comparison


def _add_notices(lint: Lint, compared: FileDiff, variant: Variant) -> None:
    spans = {line.number: line.span for line in variant.robots.lines}
    for change in compared.diff.changes:
        message = f"{change.subject} is now {change.now} for {change.who}{compared.where}: {change.cause}"
        lint.add(variant, "crawl-change", Problem(spans.get(change.place or 0, (0, 0)), message, _ADVICE))


def _stand_in(project: Project, old: Source, options: Options) -> Result:
    source = _NO_FILE._replace(path=old.path, label=old.label, real_path=old.real_path)
    config = project.coverage.config_for(old.path)
    target = Target(
        source,
        config,
        project.configs.setup(config, old.path),
        [],
        config.ignored(old.path) if config else [],
    )
    task = Task(target, lint=False)
    return Result(task, lint_task(task, source, options), Judgement([], [], []))

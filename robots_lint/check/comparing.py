"""What changed for crawlers since a base, environment by environment."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, cast

from robots_lint.analysis.costs import Traffic
from robots_lint.analysis.diff import Change, by_cost, diff_files
from robots_lint.check.effects import FileDiff
from robots_lint.check.plan import Base, Task
from robots_lint.check.results import Judgement, Options, Result, lint_task
from robots_lint.engine.findings import OFF
from robots_lint.errors import InputError
from robots_lint.project.changes import Versions, changed
from robots_lint.project.config import Config
from robots_lint.project.project import Project, Target
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.linter import Lint
from robots_lint.rules.registry import Problem
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import says_not_live
from robots_lint.sources.reading import source_of
from robots_lint.sources.source import Source, Variant
from robots_lint.text import join

if TYPE_CHECKING:
    from robots_lint.urls.reading import Watch

_ADVICE = "nothing to do if this is meant; otherwise undo the edit that causes it"
_MANY_NOTICES = 20  # past so many, reports show only those nearest the top of the file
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


def is_live(versions: Versions, environment: str) -> bool:
    """Whether the site's traffic is at stake. Closing staging costs no clicks."""
    return environment == PRODUCTION and not says_not_live(os.path.basename(versions.latest.path))


def traffic_of(
    project: Project, options: Options, note: Callable[[str], None], config: Config | None
) -> Traffic | None:
    """The lists under a config's `traffic`. One that cannot be read gets a note, and fails nothing."""
    if config is None or not config.traffic:
        return None
    from robots_lint.check.pricing import Pricing

    return Pricing(project.configs, note, cast("Watch", options.watch)).traffic_for(config)


def compare(versions: Versions, ref: str, environment: str, traffic: Traffic | None = None) -> list[FileDiff]:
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
        FileDiff(
            versions.latest.label, diff_files(a.robots, b.robots, traffic=traffic), status, named, when, b
        )
        for a, b, when in pairs
    ]


def costliest_first(diffs: Iterable[FileDiff]) -> list[FileDiff]:
    """Files whose changes have no cost keep their order, after the others."""

    def cost(file: FileDiff) -> tuple[bool, list[tuple[bool, bool, int, int]]]:
        top = [by_cost(change) for change in file.diff.changes[:1] if change.urls is not None]
        return not top, top

    return sorted(diffs, key=cost)


def not_compared(project: Project) -> Iterator[str]:
    for path, target in project.targets.items():
        if project.snapshot.is_built(path):
            yield f"{target.source.label} is ignored by git, so it has no earlier version to compare"


def add_changes(project: Project, base: Base, results: list[Result], options: Options) -> Comparison:
    """Add `crawl-change` notices to the results. What cannot be compared gets a note, and fails nothing."""
    lints = {result.lint.source.path: result.lint for result in results}
    comparison, pairs = Comparison([], [], []), changed(base.project, project)
    for gone in (pair.latest for pair in pairs if pair.new is None and pair.latest.path not in lints):
        comparison.deleted.append(_stand_in(project, gone, options))
        lints[gone.path] = comparison.deleted[-1].lint
    for path, each in _diffs(
        project, base.ref, _as_checked(pairs, results), options, comparison.notes.append
    ):
        comparison.diffs.append(each)
        if _add_notices(lints[path], each, each.variant or _NO_FILE.variants[0]) > _MANY_NOTICES:
            comparison.notes.append(_headline(each))
    return comparison._replace(diffs=costliest_first(comparison.diffs))


def brief_changes(project: Project, base: Base, results: list[Result], options: Options) -> Comparison:
    """For the hook. As notices, the changes would stop a commit wherever `fail-on` is "notice"."""
    pairs = [
        pair
        for pair in _as_checked(changed(base.project, project), results)
        if options.settings_for(project.coverage.config_for(pair.latest.path)).level("crawl-change") != OFF
    ]
    notes: list[str] = []
    diffs = [each for _, each in _diffs(project, base.ref, pairs, options, notes.append) if each.diff]
    return Comparison(costliest_first(diffs), [], notes)


def _as_checked(pairs: list[Versions], results: list[Result]) -> list[Versions]:
    """Those that the run checks or that are gone, each as its fixes left it."""
    checked = {result.lint.source.path: result.lint.source for result in results}
    return [
        pair._replace(new=pair.new and checked[pair.new.path])
        for pair in pairs
        if pair.new is None or pair.new.path in checked
    ]


def _diffs(
    project: Project, ref: str, pairs: list[Versions], options: Options, note: Callable[[str], None]
) -> Iterator[tuple[str, FileDiff]]:
    traffic_for = cache(partial(traffic_of, project, options, note))
    for versions in pairs:
        path = versions.latest.path
        for environment in environments_of(project, versions):
            traffic = (
                traffic_for(project.coverage.config_for(path)) if is_live(versions, environment) else None
            )
            try:
                diffs = compare(versions, ref, environment, traffic)
            except InputError as error:
                note(f"changes for crawlers are not shown: {error}")
                continue
            for each in diffs:
                yield path, each
                if each.diff.undecided:
                    agents = join(each.diff.undecided)
                    note(f"{each.path}: more may have changed for {agents}; the comparison is undecided")


def _add_notices(lint: Lint, compared: FileDiff, variant: Variant) -> int:
    """How many were added."""
    before = len(lint.findings)
    spans = {line.number: line.span for line in variant.robots.lines}
    for change in compared.diff.changes:
        span = spans.get(change.place or 0, (0, 0))
        lint.add(variant, "crawl-change", Problem(span, _sentence(change, compared), _ADVICE))
    return len(lint.findings) - before


def _sentence(change: Change, compared: FileDiff) -> str:
    cost = f"; this {change.cost}" if change.cost else ""
    return f"{change.subject} is now {change.now} for {change.who}{compared.where}: {change.cause}{cost}"


def _headline(compared: FileDiff) -> str:
    changes = compared.diff.changes
    return (
        f"of {len(changes):,} changes in {compared.path}, this matters most: {_sentence(changes[0], compared)}; "
        "`robots-lint diff --base` ranks them all"
    )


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

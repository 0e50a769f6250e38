"""What changed for crawlers since a base, environment by environment."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from robots_lint.analysis.costs import Traffic
from robots_lint.analysis.diff import Change, by_cost, diff_files
from robots_lint.check.plan import Base, Options, Plan, Task
from robots_lint.check.report import FileDiff
from robots_lint.check.tasks import Result, run_task
from robots_lint.engine.findings import NOTICE, OFF
from robots_lint.engine.problem import TOP, Problem
from robots_lint.engine.registry import rule
from robots_lint.errors import InputError
from robots_lint.project.changes import Versions, changed
from robots_lint.project.config import Config
from robots_lint.project.project import Project, Target
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import says_not_live
from robots_lint.sources.source import NO_SOURCE, Source
from robots_lint.text import join

_MANY_NOTICES = 20  # past so many, reports show only those nearest the top of the file


class Comparison(NamedTuple):
    diffs: list[FileDiff]
    deleted: list[Result]  # a place for the notices about each file that is gone
    notes: list[str]


def environments_to_compare(project: Project, versions: Versions) -> Collection[str]:
    """Production alone, unless a version has a switch."""
    if any(side and side.has_switch for side in (versions.old, versions.new)):
        return project.environments_for(versions.latest.path)
    return [PRODUCTION]


def is_live(versions: Versions, environment: str) -> bool:
    """Whether the site's traffic is at stake. Closing staging costs no clicks."""
    return environment == PRODUCTION and not says_not_live(versions.latest.name)


def _traffic_of(
    project: Project, options: Options, note: Callable[[str], None], config: Config | None
) -> Traffic | None:
    """The lists under a config's `traffic`. One that cannot be read gets a note, and fails nothing."""
    if config is None or not config.traffic:
        return None
    from robots_lint.check.pricing import Pricing

    return Pricing(project.configs, note, options.watch).traffic_for(config)


def compare(versions: Versions, ref: str, environment: str, traffic: Traffic | None = None) -> list[FileDiff]:
    """One diff; or one for each branch, where the environment can be several and both versions have the same."""
    old, new = versions.old or NO_SOURCE, versions.new or NO_SOURCE
    named = environment if old.has_switch or new.has_switch else ""
    if old.meaning == new.meaning:
        old = new = NO_SOURCE
    before, after = (
        {variant.when: variant for variant in side.candidates(environment)} for side in (old, new)
    )
    is_decided = not any(variant.doubt for variant in (*before.values(), *after.values()))
    if len(after) > 1 and before.keys() == after.keys() and is_decided:
        pairs = [(before[when], after[when], when) for when in after]
    else:
        pairs = [(old.decided(environment, f" at {ref}"), new.decided(environment), "")]
    label, status = versions.latest.label, _status(versions)
    return [
        FileDiff(label, diff_files(was.robots, now.robots, traffic=traffic), status, named, when, now)
        for was, now, when in pairs
    ]


def _status(versions: Versions) -> str:
    if versions.old is None:
        return "added"
    if versions.new is None:
        return "deleted"
    return f"moved from {versions.old.label}" if versions.old.path != versions.new.path else ""


def costliest_first(diffs: Iterable[FileDiff]) -> list[FileDiff]:
    """Files whose changes have no cost keep their order, after the others."""

    def cost(file: FileDiff) -> tuple[bool, tuple[int, ...]]:
        changes = file.diff.changes
        if not changes or changes[0].urls is None:
            return True, ()
        return False, by_cost(changes[0])

    return sorted(diffs, key=cost)


def not_compared(project: Project) -> Iterator[str]:
    for path, target in project.targets.items():
        if project.snapshot.is_built(path):
            yield f"{target.source.label} is ignored by git, so it has no earlier version to compare"


def add_changes(project: Project, base: Base, results: list[Result], options: Options) -> Comparison:
    """Add `crawl-change` notices to the results. What cannot be compared gets a note, and fails nothing."""
    linters = {result.linter.source.path: result.linter for result in results}
    comparison, pairs = Comparison([], [], []), changed(base.project, project)
    for gone in (pair.latest for pair in pairs if pair.new is None and pair.latest.path not in linters):
        comparison.deleted.append(_stand_in(project, gone, options))
        linters[gone.path] = comparison.deleted[-1].linter
    for path, diff in _diffs(
        project, base.ref, _as_checked(pairs, results), options, comparison.notes.append
    ):
        comparison.diffs.append(diff)
        shown_before = len(linters[path].collector.admitted)
        linters[path].check(diff)
        if len(linters[path].collector.admitted) - shown_before > _MANY_NOTICES:
            comparison.notes.append(_headline(diff))
    return comparison._replace(diffs=costliest_first(comparison.diffs))


def brief_changes(project: Project, base: Base, results: list[Result], options: Options) -> Comparison:
    """For the hook. As notices, the changes would stop a commit wherever `fail-on` is "notice"."""
    pairs = [
        pair
        for pair in _as_checked(changed(base.project, project), results)
        if options.levels_for(project.coverage.config_for(pair.latest.path)).get(crawl_change.name) != OFF
    ]
    notes: list[str] = []
    diffs: list[FileDiff] = []
    for _, file in _diffs(project, base.ref, pairs, options, notes.append):
        # Where the environments are not told apart, each of them has the same branches.
        is_repeat = file.when and any((file.path, file.when) == (other.path, other.when) for other in diffs)
        if file.diff and not is_repeat:
            diffs.append(file._replace(environment="") if file.when else file)
    return Comparison(costliest_first(diffs), [], notes)


def _as_checked(pairs: list[Versions], results: list[Result]) -> list[Versions]:
    """The pairs whose source is checked in this run or is deleted, with any fixes applied."""
    checked = {result.linter.source.path: result.linter.source for result in results}
    return [
        pair._replace(new=pair.new and checked[pair.new.path])
        for pair in pairs
        if pair.new is None or pair.new.path in checked
    ]


def _diffs(
    project: Project, ref: str, pairs: list[Versions], options: Options, note: Callable[[str], None]
) -> Iterator[tuple[str, FileDiff]]:
    traffic_for = cache(partial(_traffic_of, project, options, note))
    for versions in pairs:
        path, is_noted = versions.latest.path, False
        for environment in environments_to_compare(project, versions):
            traffic = None
            if is_live(versions, environment):
                traffic = traffic_for(project.coverage.config_for(path))
            try:
                diffs = compare(versions, ref, environment, traffic)
            except InputError as error:
                if not is_noted:
                    note(f"changes for crawlers are not shown: {error}")
                is_noted = True
                continue
            is_unserved = versions.new is None and path in project.targets
            for compared in diffs:
                yield path, compared._replace(status="no longer served") if is_unserved else compared
                if compared.diff.undecided:
                    agents = join(compared.diff.undecided)
                    note(f"{compared.path}: more may have changed for {agents}; the comparison is undecided")


@rule(
    "crawl-change",
    NOTICE,
    on=FileDiff,
    bad="User-agent: *\nDisallow: /admin\nAllow: /*.json",
    good="User-agent: *\nDisallow: /admin",
    arguments="--base HEAD",
)
def crawl_change(compared: FileDiff) -> Iterator[Problem]:
    """A line changes a verdict since the revision given with `--base`.

    This is not a mistake. It shows a reviewer what an edit does to crawlers, on the line that causes it.
    In the examples, the base revision holds the good file.
    """
    assert compared.variant
    spans = {line.number: line.span for line in compared.variant.robots.lines}
    advice = "nothing to do if this is intended; otherwise undo the edit that causes it"
    for change in compared.diff.changes:
        yield Problem(
            spans.get(change.place or 0, TOP), _sentence(change, compared), advice, variant=compared.variant
        )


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
    source = NO_SOURCE._replace(path=old.path, label=old.label, real_path=old.real_path)
    config = project.coverage.config_for(old.path)
    ignored = config.ignored(old.path) if config else []
    target = Target(source, config, project.configs.setup(config, old.path), [], ignored)
    return run_task(project, Task(target, lint=False), options)


def with_earlier_versions(plan: Plan, options: Options) -> Plan:
    """For new-only. Without a base nothing is known to be old, so everything counts."""
    before = plan.earlier
    if before is None:
        # A config asks for it in every run, and a plain run is how one sees the older findings.
        if options.new_only:
            plan.notes.append(
                "--new-only has no base to compare with, so every finding is shown; give one with --base"
            )
        return plan
    earlier = {path: target.source for path, target in before.targets.items()}
    earlier |= {pair.new.path: pair.old for pair in changed(before, plan.project) if pair.old and pair.new}
    tasks = []
    for task in plan.tasks:
        old = earlier.get(task.target.source.path)
        # Built output has no history: the base would read the very same file from the disk.
        if old and options.wants_new_only(task.target.config) and not before.snapshot.is_built(old.path):
            task = task._replace(earlier=before.targets.get(old.path, task.target)._replace(source=old))
        tasks.append(task)
    return plan._replace(tasks=tasks)

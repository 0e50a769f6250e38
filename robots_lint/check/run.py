"""From a plan to a report."""

import os
from collections.abc import Iterator

from robots_lint.check.plan import Options, Plan
from robots_lint.check.report import FileDiff, FixedFile, Report
from robots_lint.check.tasks import MOST_KEPT, Result, run_task
from robots_lint.check.without_source import check_without_source
from robots_lint.engine.collector import Collector
from robots_lint.engine.findings import Finding, by_position, reaches
from robots_lint.engine.registry import ALWAYS_ERRORS
from robots_lint.errors import InputError
from robots_lint.expectations.claims import BLOCKED
from robots_lint.expectations.evaluate import PASSED, Outcome
from robots_lint.files.paths import LOCK_NAME, STDIN, STDIN_NAME, git_root
from robots_lint.project.config import Config
from robots_lint.project.project import Project, Target
from robots_lint.project.source_site import noindex_without_robots
from robots_lint.protocol import crawlers


def run(plan: Plan, options: Options) -> Report:
    project = plan.project
    if any(options.wants_new_only(task.target.config) for task in plan.tasks):
        from robots_lint.check.comparing import with_earlier_versions

        plan = with_earlier_versions(plan, options)
    # Everything is read, and every claim understood, before anything is written.
    results = [run_task(project, task, options) for task in plan.tasks]
    on_configs = check_without_source(plan, options)
    caveats = list(_uncovered(project, [task.target for task in plan.tasks if task.lint]))
    fixed: list[FixedFile] = []
    if options.fix:
        from robots_lint.check.fixing import fix_all

        results, fixed = fix_all(project, results, options)
    # The hook is silent on a commit that touches nothing.
    notes = list(project.snapshot.notes) if results or not plan.before else []
    notes += plan.notes
    is_touched = _is_touched(plan)
    diffs: list[FileDiff] = []
    is_fully_compared = False
    if plan.base or is_touched:
        diffs, is_fully_compared = _compare(plan, results, options, notes, caveats)

    collectors = [*((result.task.target.config, result.collector) for result in results), *on_configs.items()]
    _drop_guesses(results)
    findings = list(_once_for_each_file(results))
    findings += (finding for collector in on_configs.values() for finding in collector.findings)
    fail_on = _fail_on(project, collectors, options)
    sources = {result.linter.source.label: result.linter.source for result in results}
    if plan.base or plan.missing_base or is_touched or _has_only_a_lock(plan):
        from robots_lint.check.guarding import guard

        guarded = guard(plan, results, options)
        findings = guarded.without_repeats(findings, {file.path for file in diffs if file.has_costs})
        for collector, level in guarded.collectors:
            collectors.append((None, collector))
            findings += collector.findings
            fail_on |= {finding.path: level for finding in collector.findings}
            if collector.source and collector.admitted:
                sources.setdefault(collector.source.label, collector.source)
        caveats += (f"{LOCK_NAME} accepts a risk in {risk}" for risk in guarded.accepted)
        notes, caveats = (
            [text for text in texts if not guarded.repeats_a_finding(text)] for texts in (notes, caveats)
        )
        notes += guarded.notes
    unstaged = _unstaged(fixed, fail_on) if plan.before and options.write else []
    notes += _not_kept(results)
    notes += (f"the fixes are not in this commit yet; run `git add {label}`" for label in unstaged)
    if plan.footnote and findings:
        caveats.append(plan.footnote)
    outcomes = [outcome for result in results for outcome in result.judgement.outcomes]
    return Report(
        files=list(sources),
        sources=sources,
        findings=sorted(dict.fromkeys(findings), key=by_position),
        outcomes=outcomes,
        suppressed=sum(collector.suppressed for _, collector in collectors),
        old=sum(collector.old for _, collector in collectors),
        fail_on=fail_on,
        notes=list(dict.fromkeys(notes)),
        caveats=[*caveats, *_disobedient(outcomes), *plan.caveats],
        base=plan.base.ref if plan.base else None,
        diffs=diffs,
        is_fully_compared=is_fully_compared,
        fixed=fixed,
        written=options.write,
        unstaged=bool(unstaged),
        root=git_root(project.configs.cwd),
    )


def _is_touched(plan: Plan) -> bool:
    """Whether the hook has anything to compare. Most commits touch no robots.txt."""
    if plan.before is None:
        return False
    before, after = plan.before.project, plan.project
    return bool(
        plan.tasks or before.targets.keys() != after.targets.keys() or noindex_without_robots(before, after)
    )


def _has_only_a_lock(plan: Plan) -> bool:
    """Whether a plain run on the repository has a lock to compare with."""
    project = plan.project
    if plan.before or project.request.has_response:
        return False
    return project.snapshot.has(os.path.join(project.configs.root, LOCK_NAME))


def _compare(
    plan: Plan, results: list[Result], options: Options, notes: list[str], caveats: list[str]
) -> tuple[list[FileDiff], bool]:
    """What changes for crawlers, and whether that is all. With --base, the results gain a notice for each change."""
    from robots_lint.check.comparing import add_changes, brief_changes, not_compared

    if plan.base:
        comparison = add_changes(plan.project, plan.base, results, options)
        results += comparison.deleted
        notes += comparison.notes
        caveats += not_compared(plan.project)
    else:
        assert plan.before
        comparison = brief_changes(plan.project, plan.before, results, options)
        caveats += comparison.notes
    return comparison.diffs, not comparison.notes


def _fail_on(
    project: Project, collectors: list[tuple[Config | None, Collector]], options: Options
) -> dict[str, str]:
    """For each file that has findings or states an expectation."""
    levels = {
        admitted.finding.path: options.fail_on_for(config)
        for config, collector in collectors
        for admitted in collector.admitted
    }
    levels |= {config.label: options.fail_on_for(config) for config in project.coverage.in_play}
    return levels | {
        collector.source.label: options.fail_on_for(config)
        for config, collector in collectors
        if collector.source
    }


def _unstaged(fixed: list[FixedFile], fail_on: dict[str, str]) -> list[str]:
    """A fix reaches the disk, but the commit still has the mistake."""
    return [
        file.source.label
        for file in fixed
        if any(reaches(finding.severity, fail_on[file.source.label]) for finding in file.applied)
    ]


def _not_kept(results: list[Result]) -> Iterator[str]:
    for result in results:
        label = result.linter.source.label
        for rule, number in result.collector.not_kept.items():
            yield f"{label} has {number:,} more {rule} findings than the {MOST_KEPT:,} that are counted"


def _once_for_each_file(results: list[Result]) -> Iterator[Finding]:
    """A link and its target would say everything twice. Each has expectations of its own."""
    said: dict[str, set[Finding]] = {}
    for result in results:
        own = said.setdefault(result.linter.source.real_path, set())
        for finding in result.collector.findings:
            anywhere = finding._replace(path="", related=())
            if finding.rule in ALWAYS_ERRORS or anywhere not in own:
                yield finding
            own.add(anywhere)


def _drop_guesses(results: list[Result]) -> None:
    """Where a site's pages were read, they replace guesses about its robots.txt and about that file's source."""
    for result in results:
        if site := result.task.site:
            from robots_lint.site.rules.blocked import settled_guesses

            for other in results:
                if other is result or other.linter.source.label == result.task.built_from:
                    collector = other.collector
                    collector.drop(settled_guesses(site, collector.admitted, result.collector.admitted))


def _disobedient(outcomes: list[Outcome]) -> list[str]:
    """Notes on crawlers that ignore robots.txt. A passed expectation could be read as a promise that they stay out."""
    if any(outcome.status != PASSED for outcome in outcomes):
        return []
    blocked = (outcome for outcome in outcomes if outcome.claim.expected == BLOCKED)
    caveats = (crawlers.caveat(verdict.agent) for outcome in blocked for verdict in outcome.verdicts)
    return [caveat for caveat in dict.fromkeys(caveats) if caveat]


def _uncovered(project: Project, targets: list[Target]) -> Iterator[str]:
    """A typo in a path, or a nested config, must not look like a pass."""
    any_covered = any(target.assignments for target in project.targets.values())
    for target in targets:
        source = target.source
        above = project.configs.above(os.path.dirname(source.path))
        config = next((config for config in above if config.expectations), None)
        if (
            config is None
            or target.assignments
            or target.is_sample
            or source.serving.lost
            or project.coverage.covering(source.path)
        ):
            continue
        note = f"no expectation in {config.label} covers {source.label}"
        if target.config and config is not target.config:
            if config.unscoped:
                yield f"{note}, which {target.config.label} governs"
        elif source.label == STDIN_NAME:
            yield f"{note}; give its path with --stdin-filename"
        elif source.real_path == STDIN and not project.snapshot.has(source.path):
            raise InputError(f"--stdin-filename: {note}, and there is no such file; is the path right?")
        elif source.path in project.named or not any_covered:
            yield note

"""From a plan to a report."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from robots_lint.check.plan import Plan
from robots_lint.check.report import Report
from robots_lint.check.results import MOST_KEPT, Options, Result, run_task
from robots_lint.engine.findings import OFF, Finding, by_position, reaches
from robots_lint.errors import InputError
from robots_lint.expectations.claims import BLOCKED
from robots_lint.expectations.evaluate import PASSED, Outcome
from robots_lint.expectations.failures import failures
from robots_lint.files.paths import STDIN, STDIN_NAME, git_root
from robots_lint.project.config import Remark
from robots_lint.project.project import Project, Target
from robots_lint.protocol import crawlers
from robots_lint.sources.environments import PRODUCTION

if TYPE_CHECKING:
    from robots_lint.check.effects import FileDiff, FixedFile


def run(plan: Plan, options: Options) -> Report:
    project = plan.project
    if any(options.wants_new_only(task.target.config) for task in plan.tasks):
        from robots_lint.check.novelty import with_known

        plan = with_known(plan, options)
    # Everything is read, and every claim understood, before anything is written.
    results = [run_task(project, task, options) for task in plan.tasks]
    caveats = list(_uncovered(project, [task.target for task in plan.tasks if task.lint]))
    fixed: list[FixedFile] = []
    if options.fix:
        from robots_lint.check.fixing import fix_all

        results, fixed = fix_all(project, results, options)
    diffs: list[FileDiff] = []
    notes = [*(project.snapshot.notes if results or not plan.is_hook else ()), *plan.notes]
    if plan.base:
        from robots_lint.check.comparing import add_changes, not_compared

        comparison = add_changes(project, plan.base, results, options)
        results += comparison.deleted
        diffs += comparison.diffs
        notes += comparison.notes
        caveats += not_compared(project)
    elif plan.before:
        from robots_lint.check.comparing import brief_changes

        comparison = brief_changes(project, plan.before, results, options)
        diffs += comparison.diffs
        caveats += comparison.notes

    outcomes = [outcome for result in results for outcome in result.judgement.outcomes]
    remarks = [*plan.remarks, *(remark for result in results for remark in result.judgement.remarks)]
    findings = [
        *_without_guesses(_findings(results), results),
        *filter(None, (_on_config(remark, options) for remark in remarks)),
    ]
    fail_on = {remark.origin.path: options.fail_on_for(remark.config) for remark in remarks}
    fail_on |= {config.label: options.fail_on_for(config) for config in project.coverage.in_play}
    fail_on |= {
        result.lint.source.label: options.fail_on_for(result.task.target.config) for result in results
    }
    # A fix reaches the disk, but the commit still has the fault.
    unstaged = [
        each.source.label
        for each in (fixed if plan.is_hook and options.write else ())
        if any(reaches(finding.severity, fail_on[each.source.label]) for finding in each.applied)
    ]
    notes += (
        f"{result.lint.source.label} has {number:,} more {rule} findings than the {MOST_KEPT:,} that are counted"
        for result in results
        for rule, number in result.lint.not_kept.items()
    )
    notes += _by_build_mode(outcomes)
    notes += (f"the fixes are not in this commit yet; run `git add {label}`" for label in unstaged)
    if plan.caveat and findings:
        caveats.append(plan.caveat)
    return Report(
        sources={result.lint.source.label: result.lint.source for result in results},
        findings=sorted(dict.fromkeys(findings), key=by_position),
        outcomes=outcomes,
        suppressed=sum(result.lint.suppressed for result in results),
        old=sum(result.lint.old for result in results),
        fail_on=fail_on,
        notes=list(dict.fromkeys(notes)),
        caveats=[*caveats, *_disobedient(outcomes), *plan.extent],
        base=plan.base.ref if plan.base else None,
        diffs=diffs,
        fixed=fixed,
        written=options.write,
        unstaged=bool(unstaged),
        root=git_root(project.configs.cwd),
    )


def _findings(results: list[Result]) -> Iterator[Finding]:
    first: dict[str, Result] = {}
    for result in results:
        # A link and its target would say everything twice.
        twin = first.setdefault(result.lint.source.real_path, result)
        said = (
            set()
            if twin is result
            else {finding._replace(path="", related=()) for finding in twin.lint.findings}
        )
        yield from (
            f for f in result.lint.findings if not said or f._replace(path="", related=()) not in said
        )
        for outcome in result.judgement.outcomes:
            if outcome.status != PASSED:
                yield from failures(outcome)


def _without_guesses(findings: Iterator[Finding], results: list[Result]) -> Iterator[Finding]:
    """Where a built site shows which files a line blocks, a guess from the folder's name adds nothing."""
    shown = {
        (path, finding.line): finding.severity
        for result in results
        for finding in result.lint.findings
        if finding.rule == "blocked-resource"
        for path in (finding.path, result.task.copy_of)
    }
    return (
        each
        for each in findings
        if each.rule != "blocks-assets" or not reaches(shown.get((each.path, each.line), OFF), each.severity)
    )


def _on_config(remark: Remark, options: Options) -> Finding | None:
    level, line = options.settings_for(remark.config).level(remark.rule), remark.origin.find_line()
    if level == OFF:
        return None
    return Finding(remark.origin.path, line, 1, line, 1, level, remark.rule, remark.message, remark.help)


def _disobedient(outcomes: list[Outcome]) -> list[str]:
    """It bears on claims that all hold, which might be taken for a promise that the crawler stays out."""
    if any(each.status != PASSED for each in outcomes):
        return []
    blocked = (verdict for each in outcomes if each.claim.expected == BLOCKED for verdict in each.verdicts)
    caveats = (crawlers.caveat(verdict.agent) for verdict in blocked if verdict.status == PASSED)
    return [caveat for caveat in dict.fromkeys(caveats) if caveat]


def _by_build_mode(outcomes: list[Outcome]) -> list[str]:
    staged = (
        each
        for each in outcomes
        if each.expectation.environment not in (None, PRODUCTION) and each.status == PASSED
    )
    return [
        f"{path} tells production by the build's mode, such as NODE_ENV; a deployed preview has that mode too"
        for path in dict.fromkeys(each.path for each in staged if each.variant.by_build_mode)
    ]


def _uncovered(project: Project, targets: list[Target]) -> Iterator[str]:
    """A slip in a path, or a nested config, must not look like a pass."""
    any_covered = any(target.asks for target in project.targets.values())
    for target in targets:
        source = target.source
        above = project.configs.above(os.path.dirname(source.path))
        config = next((config for config in above if config.expectations), None)
        if config is None or target.asks or source.serving.lost or project.coverage.covering(source.path):
            continue
        note = f"no expectation in {config.label} covers {source.label}"
        if target.config and config is not target.config:
            if config.unscoped:
                yield f"{note}, which {target.config.label} governs"
        elif source.label == STDIN_NAME:
            yield f"{note}; name the file that it stands for with --stdin-filename"
        elif source.real_path == STDIN and not project.snapshot.has(source.path):
            raise InputError(f"--stdin-filename: {note}, and there is no such file; is the path right?")
        elif source.path in project.named or not any_covered:
            yield note

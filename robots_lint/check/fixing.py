"""Fixing the files of a run, and writing them."""

from robots_lint.analysis.diff import diff_files
from robots_lint.check.effects import FixedFile
from robots_lint.check.results import Options, Result, judge, lint_task
from robots_lint.engine.findings import Finding
from robots_lint.errors import InputError
from robots_lint.expectations.evaluate import PASSED, Outcome
from robots_lint.files.paths import STDIN
from robots_lint.files.writing import write
from robots_lint.project.project import Project
from robots_lint.rules.fixer import Fixed, Fixer
from robots_lint.sources.source import Source
from robots_lint.text import join


def fix_all(
    project: Project, results: list[Result], options: Options
) -> tuple[list[Result], list[FixedFile]]:
    """The results as they are afterwards, and what was fixed. Nothing is written until every fix is proved."""
    # Links to one file are fixed once, and must all keep their expectations.
    by_file: dict[str, list[Result]] = {}
    for result in results:
        by_file.setdefault(result.lint.source.real_path, []).append(result)
    after, files = [], []
    for twins in by_file.values():
        first = next((twin for twin in twins if twin.lint.offers), None)
        if first is None:
            after += twins
            continue
        fixed = _fix(project, first, twins, options)
        if fixed.applied:
            files.append(_describe(first.lint.source, fixed))
        after += [_redo(project, twin, fixed, options) for twin in twins] if options.write else twins
    if options.write:
        _write(files)
    return sorted(after, key=lambda result: result.lint.source.path), files


def _fix(project: Project, first: Result, twins: list[Result], options: Options) -> Fixed:
    def keeps_expectations(source: Source) -> bool:
        try:
            return all(
                all(
                    map(
                        _still_holds,
                        twin.judgement.outcomes,
                        judge(project, twin.task.target, source, options).outcomes,
                    )
                )
                for twin in twins
            )
        except InputError:  # the fix renames an agent that an expectation spells the same way
            return False

    if options.write and (reason := first.lint.source.unwritable):
        offers = (offer for offer in first.lint.offers if offer.fix.safe or options.unsafe)
        return Fixed(first.lint, [], {offer.finding: reason for offer in offers}, [])
    fixer = Fixer(
        lambda data: lint_task(first.task, first.lint.source.with_content(data), options),
        keeps_expectations,
        options.unsafe,
    )
    return fixer.run(first.lint)


def _still_holds(before: Outcome, after: Outcome) -> bool:
    held = {verdict.agent for verdict in before.verdicts if verdict.status == PASSED}
    return all(
        verdict.status == PASSED
        for verdict in after.verdicts
        if verdict.agent in held or before.status == PASSED
    )


def _describe(old: Source, fixed: Fixed) -> FixedFile:
    new = fixed.lint.source
    unsafe = any(finding.fix == "unsafe" for finding in fixed.applied)
    diffs = (
        diff_files(a.robots, b.robots) for a, b in zip(old.variants, new.variants, strict=True) if unsafe
    )
    effect = max(diffs, key=lambda diff: len(diff.changes), default=None)
    return FixedFile(old, new.data, fixed.applied, fixed.rounds, effect)


def _redo(project: Project, result: Result, fixed: Fixed, options: Options) -> Result:
    lint, judgement = fixed.lint, result.judgement
    if lint.source.path != result.lint.source.path:
        lint = lint_task(result.task, result.lint.source.with_content(lint.source.data), options)
    withheld = {
        finding._replace(path=lint.source.label): reason for finding, reason in fixed.withheld.items()
    }
    lint.findings = [_withhold(finding, withheld.get(finding)) for finding in lint.findings]
    if fixed.applied:
        judgement = judge(project, result.task.target, lint.source, options)
    return Result(result.task, lint, judgement)


def _withhold(finding: Finding, reason: str | None) -> Finding:
    return finding._replace(fix=None, fix_description=f"withheld, as {reason}") if reason else finding


def _write(files: list[FixedFile]) -> None:
    written: list[str] = []
    for fixed in files:
        if fixed.source.real_path != STDIN:
            try:
                write(fixed.source.path, fixed.new, replacing=fixed.source.data)
            except InputError as error:
                done = (
                    f"; {join(written, most=20)} {'was' if len(written) == 1 else 'were'} fixed before that"
                )
                raise InputError(error.message + (done if written else "")) from None
            written.append(fixed.source.label)

"""Fixing the files of a run, and writing them."""

from robots_lint.analysis.diff import diff_files
from robots_lint.check.plan import Options, Task
from robots_lint.check.report import FixedFile
from robots_lint.check.tasks import Result, lint_task, run_task
from robots_lint.engine.fixer import Fixed, Fixer, offers_of
from robots_lint.errors import InputError
from robots_lint.files.paths import STDIN
from robots_lint.files.writing import write_fix
from robots_lint.project.project import Project
from robots_lint.sources.source import Source
from robots_lint.text import join


def fix_all(
    project: Project, results: list[Result], options: Options
) -> tuple[list[Result], list[FixedFile]]:
    """The results as they are afterwards, and what was fixed. Nothing is written until every fix is proved."""
    # Links to one file are fixed once, and must all keep their expectations.
    by_file: dict[str, list[Result]] = {}
    for result in results:
        by_file.setdefault(result.linter.source.real_path, []).append(result)
    after, files = [], []
    for linked in by_file.values():
        first = next((result for result in linked if offers_of(result.linter, options.unsafe)), None)
        if first is None:
            after += linked
            continue
        fixed = _fix(project, first, linked, options)
        if fixed.applied:
            files.append(_describe(first.linter.source, fixed))
        if options.write:
            linked = [_afterwards(project, result, fixed, options) for result in linked]
        after += linked
    if options.write:
        _write(files)
    return sorted(after, key=lambda result: result.linter.source.path), files


def _with_source(task: Task, source: Source) -> Task:
    return task._replace(target=task.target._replace(source=source))


def _fix(project: Project, first: Result, linked: list[Result], options: Options) -> Fixed:
    source = first.linter.source
    if options.write and source.unwritable:
        withheld = {offer.finding: source.unwritable for offer in offers_of(first.linter, options.unsafe)}
        return Fixed(source, [], withheld, [])
    fixer = Fixer(
        lambda edited: lint_task(project, _with_source(first.task, edited), options),
        [(result.linter.source, result.judgement) for result in linked],
        options.unsafe,
    )
    return fixer.run(first.linter)


def _describe(old: Source, fixed: Fixed) -> FixedFile:
    effect = None
    if any(finding.fix == "unsafe" for finding in fixed.applied):
        pairs = zip(old.variants, fixed.source.variants, strict=True)
        effect = max((diff_files(a.robots, b.robots) for a, b in pairs), key=lambda diff: len(diff.changes))
    return FixedFile(old, fixed.source.data, fixed.applied, fixed.rounds, effect)


def _afterwards(project: Project, result: Result, fixed: Fixed, options: Options) -> Result:
    if fixed.applied:
        source = result.linter.source.with_content(fixed.source.data)
        result = run_task(project, _with_source(result.task, source), options)
    result.collector.withhold(fixed.withheld)
    return result


def _write(files: list[FixedFile]) -> None:
    written: list[str] = []
    for fixed in files:
        if fixed.source.real_path == STDIN:
            continue
        try:
            write_fix(fixed.source.path, fixed.new, replacing=fixed.source.data)
        except InputError as error:
            if not written:
                raise
            verb = "was" if len(written) == 1 else "were"
            raise InputError(f"{error.message}; {join(written, most=20)} {verb} fixed before that") from None
        written.append(fixed.source.label)

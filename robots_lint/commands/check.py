"""`robots-lint check`."""

from robots_lint import reporters
from robots_lint.check.plan import Plan, plan_run
from robots_lint.check.report import Report
from robots_lint.check.results import Options
from robots_lint.check.run import run
from robots_lint.commands import COMMANDS
from robots_lint.commands.check_arguments import Arguments
from robots_lint.commands.reporting import chosen_format, pair, rule_levels
from robots_lint.engine.findings import ERROR
from robots_lint.errors import InputError
from robots_lint.files.checkout import checkout
from robots_lint.files.paths import STDIN
from robots_lint.project.project import Request
from robots_lint.reporters import console, text
from robots_lint.text import did_you_mean, join, quote


def main(argv: list[str]) -> int:
    return int(execute(_parse(argv)).failed)


def _parse(argv: list[str]) -> Arguments:
    """Setting argparse up is a tenth of a run, which the hook and a plain check can do without."""
    paths = [arg for arg in argv if arg != "--pre-commit"]
    if not any(path.startswith("-") for path in paths):
        return Arguments(paths, pre_commit=paths != argv)
    from robots_lint.commands.check_options import parse

    return parse(argv)


def execute(args: Arguments) -> Report:
    levels = rule_levels(args.rule)
    report_files = [pair(setting, "--report", "FORMAT=FILE") for setting in args.report]
    fixing = args.fix or args.unsafe_fixes or args.diff
    options = Options(
        levels, args.fail_on, fixing, args.unsafe_fixes, not args.diff, console.with_progress, args.new_only
    )
    plans, reports = _plans(args, levels), []
    if report_files:
        from robots_lint.commands.report_files import refuse_clashes, write_reports

        refuse_clashes(report_files, [plan.project for plan in plans])
    for plan in plans:
        reports.append(run(plan, options))
        if not (plan.project.targets or plan.project.built or reports[-1].files or reports[-1].total(ERROR)):
            _refuse_nothing(args)
    # Of the refs of a push, the one that stops it is shown.
    report = max(reports, key=lambda report: (report.failed, not report.is_empty), default=Report())
    # A patch or a fixed file takes standard output, and the report moves aside.
    piped = [source for source in report.sources.values() if fixing and source.real_path == STDIN]
    if args.diff:
        report = _print_patches(report)
    elif piped:
        console.write(piped[0].data)
    _print(report, args, aside=args.diff or bool(piped))
    if report_files:
        write_reports(report_files, report)
    return report


def _plans(args: Arguments, levels: dict[str, str]) -> list[Plan]:
    request = Request(args.paths, args.config, args.expect, args.stdin_filename, levels=levels)
    _refuse_clashes(args)
    if args.pre_commit:
        from robots_lint.check.hook import plan_hook

        return list(plan_hook(request._replace(stdin_name=None), args.base))
    for path in args.paths[:1]:
        if path.isalpha() and not checkout().has(path):
            if path in COMMANDS:
                raise InputError(f"the command goes first, before any option: robots-lint {path} ...")
            raise InputError(f"there is no file or command {quote(path)}{did_you_mean(path, COMMANDS)}")
    if args.response is not None:
        from robots_lint.live.plan import plan_response

        return [plan_response(request, args.response)]
    plan = _plan_files(request._replace(site_dir=args.site_dir, reads_sites=True), args.base)
    if not plan.project.built:
        return [plan]
    from robots_lint.check.site.plan import with_sites

    return [with_sites(plan, console.with_progress)]


def _refuse_clashes(args: Arguments) -> None:
    if args.site_dir is not None and args.pre_commit:
        raise InputError(
            "--site-dir does not go with the hook, which checks what git holds; run it after the build"
        )
    if args.response is not None:
        for name in ("site_dir", "pre_commit", "base", "new_only", "fix", "unsafe_fixes", "diff"):
            if getattr(args, name) not in (None, False):
                option = "--" + name.replace("_", "-")
                raise InputError(f"{option} does not go with --response, which checks the live file as it is")


def _plan_files(request: Request, base: str | None) -> Plan:
    if base is None:
        return plan_run(request)
    from robots_lint.check.base import plan_since

    return plan_since(request, base)


def _refuse_nothing(args: Arguments) -> None:
    """A run that finds no file must not look like a pass. The hook may well find none, unless it makes claims."""
    if args.pre_commit and args.expect:
        raise InputError("no robots.txt found for --expect")
    if not args.pre_commit:
        where = join([quote(path) for path in args.paths]) or "this folder"
        raise InputError(
            f"no robots.txt found in {where}; name a file, or create one with `robots-lint init`"
        )


def _print_patches(report: Report) -> Report:
    from robots_lint.reporters.patch import render_patch

    notes = list(report.notes)
    for fixed in report.fixed:
        patch, exact = render_patch(fixed)
        console.write(patch)
        if not exact:
            notes.append(
                f"the patch for {fixed.source.label} has escaped characters, so it is for reading only"
            )
    return report._replace(notes=notes)


def _print(report: Report, args: Arguments, *, aside: bool) -> None:
    format_name = chosen_format(args.format)
    quiet = args.quiet or args.pre_commit
    if quiet and report.is_empty and format_name in ("text", "github", "markdown"):
        return
    if format_name == "text":
        console.write(text.render(report, console.style(args.color, errors=aside)), errors=aside)
    else:
        console.write(reporters.render(format_name, report), errors=aside)

"""`robots-lint check`."""

import os
from argparse import Namespace
from contextlib import closing

from robots_lint import __version__, reporters
from robots_lint.check.plan import Options, Plan, plan_run
from robots_lint.check.report import Report
from robots_lint.check.run import run
from robots_lint.commands import COMMANDS, asking
from robots_lint.commands.parser import Parser, chosen_format, pair, rule_levels
from robots_lint.engine.findings import ERROR
from robots_lint.errors import InputError
from robots_lint.files.disk import checkout
from robots_lint.files.paths import STDIN
from robots_lint.project.project import Request
from robots_lint.reporters import console, text
from robots_lint.text import did_you_mean, join, quote

_EPILOG = f"""commands:
{chr(10).join(f"  {name:10}{job}" for name, job in COMMANDS.items())}

example:
  robots-lint public/robots.txt --expect "/admin/* must be blocked for Googlebot"

Exit status: 0 passed, 1 findings at the --fail-on level or above, 2 bad usage or input."""


def main(argv: list[str]) -> int:
    return int(execute(parse(argv)).failed)


def build_parser() -> Parser:
    parser = Parser(
        "",
        "Lint robots.txt files and check the expectations in robots-lint.toml.",
        _EPILOG,
        "robots-lint [check] [OPTION...] [PATH...]\n       robots-lint COMMAND [--help] ...",
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders, configs, or - for standard input; default: the current folder",
    )
    add("--version", action="version", version=f"robots-lint {__version__}")
    parser.add_config()
    add(
        "--expect",
        action="append",
        default=[],
        metavar="SENTENCE",
        help="also check this expectation; see the example below; repeatable",
    )
    parser.add_levels()
    add("--base", metavar="REF", help="compare with this commit, and fail on a risky change")
    add(
        "--new-only",
        action="store_true",
        help="with --base or --pre-commit, show only the findings that are new",
    )
    add("--site-dir", metavar="DIR", help="also check a build, such as dist or .next: its pages and sitemaps")
    add("--url", metavar="ADDRESS", help="check a running site: its robots.txt, sitemaps and pages")
    add("--pages", metavar="N", help=f"with --url, read at most N pages; default: {asking.DEFAULT_PAGES}")
    asking.add_options(parser)
    parser.add_environment("with --url or --response: production (the default), staging, ...")
    add("--response", metavar="FILE", help="check what `curl -siL` got for /robots.txt; - for standard input")
    add("--stdin-filename", metavar="PATH", help="treat standard input as this file")
    add("--fix", action="store_true", help="apply the fixes that change nothing for crawlers")
    add("--unsafe-fixes", action="store_true", help="also apply fixes that change what crawlers can fetch")
    add("--diff", action="store_true", help="print the fixes as a patch and write nothing")
    parser.add_report_format()
    add(
        "--report",
        action="append",
        default=[],
        metavar="FORMAT=FILE",
        help="also write this format to a file; repeatable",
    )
    parser.add_colour()
    add("--quiet", "-q", action="store_true", help="print nothing when there is nothing to report")
    add("--pre-commit", action="store_true", help="for the hook: check what is being committed or pushed")
    return parser


def parse(argv: list[str]) -> Namespace:
    if "--pre-commit" in argv:
        # pre-commit puts no "--" before the file names, and a name may start with "-".
        argv = [
            os.path.join(".", arg) if arg.startswith("-") and os.path.lexists(arg) else arg for arg in argv
        ]
    cut = argv.index("--") if "--" in argv else len(argv)
    args = build_parser().parse_intermixed_args(argv[:cut])
    args.paths = [*args.paths, *argv[cut + 1 :]]
    return args


def execute(args: Namespace) -> Report:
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


def _plans(args: Namespace, levels: dict[str, str]) -> list[Plan]:
    request = Request(args.paths, args.config, args.expect, args.stdin_filename, levels=levels)
    _refuse_clashes(args)
    if args.base:
        from robots_lint.check.runners import new_branch_base

        args.base = new_branch_base(args.base, args.paths)
    if args.pre_commit:
        from robots_lint.check.hook import plan_hook

        return list(plan_hook(request._replace(stdin_name=None), args.base))
    if args.paths:
        _refuse_stray_command(args.paths[0])
    if args.response is not None:
        from robots_lint.check.live import plan_response

        return [plan_response(request, args.response, args.environment)]
    if args.url is not None:
        from robots_lint.check.running import plan_site

        pages = asking.whole_number(args.pages, "--pages", asking.DEFAULT_PAGES)
        with closing(asking.client_for(args.url, args, pages)) as client:
            return [plan_site(request, client, args.environment, pages, console.with_request_count)]
    plan = _plan_files(request._replace(site_dir=args.site_dir, reads_sites=True), args.base)
    if not plan.project.built:
        return [plan]
    from robots_lint.check.site import with_sites

    return [with_sites(plan, console.with_progress)]


def _refuse_stray_command(path: str) -> None:
    if not path.isalpha() or checkout().has(path):
        return
    if path in COMMANDS:
        raise InputError(f"the command goes first, before any option: robots-lint {path} ...")
    raise InputError(f"there is no file or command {quote(path)}{did_you_mean(path, COMMANDS)}")


def _refuse_clashes(args: Namespace) -> None:
    if args.site_dir is not None and args.pre_commit:
        raise InputError(
            "--site-dir cannot be used with the hook, which checks only what is in git; run it after the build"
        )
    if args.url is None:
        asking.refuse_without_address(args, "--url", "pages")
    elif any(": " in path and not os.path.lexists(path) for path in args.paths):
        raise InputError("each header needs a --header of its own")  # "cannot read" would show its value
    if not checks_live_file(args):
        if args.environment is not None:
            raise InputError(
                "--environment is for --url or --response; a repository is checked in every environment"
            )
        return
    if args.url is not None and args.response is not None:
        raise InputError("--url cannot be used with --response; give one of them")
    live = "--response" if args.url is None else "--url"
    for name in ("site_dir", "pre_commit", "base", "new_only", "fix", "unsafe_fixes", "diff"):
        if getattr(args, name) not in (None, False):
            option = "--" + name.replace("_", "-")
            raise InputError(f"{option} cannot be used with {live}, which checks the live file as it is")


def checks_live_file(args: Namespace) -> bool:
    return args.url is not None or args.response is not None


def _plan_files(request: Request, base: str | None) -> Plan:
    if base is None:
        return plan_run(request)
    from robots_lint.check.base import plan_since

    return plan_since(request, base)


def _refuse_nothing(args: Namespace) -> None:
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


def _print(report: Report, args: Namespace, *, aside: bool) -> None:
    format_name = chosen_format(args.format)
    quiet = args.quiet or args.pre_commit
    if quiet and report.is_empty and format_name in ("text", "github", "markdown"):
        return
    if format_name == "text":
        console.write(text.render(report, console.style(args.color, errors=aside)), errors=aside)
    else:
        console.write(reporters.render(format_name, report), errors=aside)

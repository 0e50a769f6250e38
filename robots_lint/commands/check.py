"""`robots-lint check`."""

from __future__ import annotations

import os
from collections.abc import Sequence

from robots_lint import console, reporters
from robots_lint.checker import Checker, Options
from robots_lint.errors import InputError
from robots_lint.project import files
from robots_lint.project.discovery import Selection
from robots_lint.project.workspace import Workspace
from robots_lint.report import Report
from robots_lint.rules.registry import check_level
from robots_lint.text import did_you_mean, join, quote


class Arguments:
    """The defaults live here, so that a command line without options needs no argparse."""

    paths: Sequence[str] = ()
    config: str | None = None
    expect: list[str] | None = None
    fail_on: str | None = None
    rule: list[str] | None = None
    base: str | None = None
    stdin_filename: str | None = None
    fix = unsafe_fixes = diff = quiet = pre_commit = False
    format = color = "auto"
    report: list[str] | None = None


def main(argv: list[str]) -> int:
    return int(execute(parse(argv)).failed)


def parse(argv: list[str]) -> Arguments:
    args = Arguments()
    after_dashes: list[str] = []
    if "--pre-commit" in argv:
        # pre-commit puts no "--" before the file names, and a name may start with "-".
        argv = [
            os.path.join(".", arg) if arg.startswith("-") and os.path.lexists(arg) else arg for arg in argv
        ]
    options = [arg for arg in argv if arg.startswith("-") and arg != files.STDIN]
    if options in ([], ["--pre-commit"]):
        args.paths, args.pre_commit = [arg for arg in argv if arg not in options], bool(options)
    else:
        from robots_lint.commands.check_options import build_parser

        cut = argv.index("--") if "--" in argv else len(argv)
        build_parser().parse_intermixed_args(argv[:cut], args)
        after_dashes = argv[cut + 1 :]
    args.paths = [*args.paths, *after_dashes]
    return args


def execute(args: Arguments) -> Report:
    levels = dict(_pair(setting, "--rule", "NAME=LEVEL") for setting in args.rule or ())
    for name, level in levels.items():
        check_level(name, level)
    extra_reports = [_pair(setting, "--report", "FORMAT=FILE") for setting in args.report or ()]
    fixing = args.fix or args.unsafe_fixes or args.diff
    options = Options(
        args.expect or (), levels, args.fail_on, fixing, args.unsafe_fixes, not args.diff, args.base
    )
    checker = Checker(_select(args), options, console.with_progress)
    _check_reports(extra_reports, checker)
    report = checker.run()
    if not (report.files or report.findings or args.pre_commit):
        where = join([quote(path) for path in args.paths]) or "this folder"
        raise InputError(
            f"no robots.txt found in {where}; name a file, or create one with `robots-lint init`"
        )
    # A patch or a fixed file takes standard output, and the report moves aside.
    aside = args.diff or (fixing and any(target.stdin for target in checker.targets))
    if args.diff:
        _print_patches(report)
    elif aside:
        console.write(checker.stdin)
    _print(report, args, aside)
    for format_name, path in extra_reports:
        files.write(path, reporters.render(format_name, report).encode("utf-8", "backslashreplace"))
    return report


def _pair(setting: str, option: str, form: str) -> tuple[str, str]:
    key, _, value = setting.partition("=")
    if not key or not value:
        raise InputError(f"{option} takes {form}, not {quote(setting)}")
    return key.strip(), value.strip()


def _select(args: Arguments) -> Selection:
    workspace = Workspace(args.config)
    if args.pre_commit:
        from robots_lint.project.staged import StagedSelection

        return StagedSelection(workspace, args.paths, bool(args.expect))
    for path in args.paths[:1]:
        if path.isalpha() and not os.path.lexists(path):
            from robots_lint.cli import COMMANDS

            if path in COMMANDS:
                raise InputError(f"the command goes first, before any option: robots-lint {path} ...")
            raise InputError(f"there is no file or command {quote(path)}{did_you_mean(path, COMMANDS)}")
    return Selection(workspace).add(args.paths, args.stdin_filename)


def _check_reports(extra_reports: list[tuple[str, str]], checker: Checker) -> None:
    configs = checker.selection.configs
    inputs = [target.path for target in checker.targets]
    inputs += (path for config in configs for path in (config.path, *config.url_lists))
    for format_name, path in extra_reports:
        if format_name not in reporters.FORMATS:
            hint = did_you_mean(format_name, reporters.FORMATS, f"use {join(reporters.FORMATS, 9, 'or')}")
            raise InputError(f"--report: unknown format {quote(format_name)}{hint}")
        if path == files.STDIN:
            raise InputError(f"--report takes a file; for standard output, use --format {format_name}")
        if os.path.realpath(path) in map(os.path.realpath, inputs):
            raise InputError(f"--report would overwrite {path}, which this run already uses")
        inputs.append(path)


def _print_patches(report: Report) -> None:
    from robots_lint.reporters.patch import render_patch

    for fixed in report.fixed:
        patch, exact = render_patch(fixed)
        console.write(patch)
        if not exact:
            report.notes.append(
                f"the patch for {fixed.path} has escaped characters, so it is for reading only"
            )


def _print(report: Report, args: Arguments, aside: bool) -> None:
    format_name = args.format
    if format_name == "auto":
        format_name = "github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text"
    quiet = args.quiet or args.pre_commit
    if quiet and report.is_empty and format_name in ("text", "github", "markdown"):
        return
    if format_name == "text":
        from robots_lint.reporters import text

        console.write(text.render(report, console.style(args.color, errors=aside)), errors=aside)
    else:
        console.write(reporters.render(format_name, report), errors=aside)

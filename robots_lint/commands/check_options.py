"""The command line of `check`."""

from __future__ import annotations

from robots_lint import __version__
from robots_lint.cli import COMMANDS
from robots_lint.commands.parser import Parser
from robots_lint.findings import FAIL_ON
from robots_lint.reporters import FORMATS

_EPILOG = f"""commands:
{chr(10).join(f"  {name:10}{job}" for name, job in COMMANDS.items())}

example:
  robots-lint public/robots.txt --expect "/admin/* must be blocked for Googlebot"

Exit status: 0 passed, 1 findings at the --fail-on level or above, 2 bad usage or input."""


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
        help="files, folders, configs, or - for standard input; default: here",
    )
    add("--version", action="version", version=f"robots-lint {__version__}")
    parser.add_config()
    add("--expect", action="append", metavar="SENTENCE", help="one more expectation; repeatable")
    add("--fail-on", choices=FAIL_ON, help="the lowest level that gives exit status 1; default: error")
    add(
        "--rule",
        action="append",
        metavar="NAME=LEVEL",
        help="set a rule to off, notice, warning or error; repeatable",
    )
    add("--base", metavar="REF", help="also report what changed for crawlers since this commit")
    add("--stdin-filename", metavar="PATH", help="treat standard input as this file")
    add("--fix", action="store_true", help="apply the fixes that are proved to change no verdict")
    add("--unsafe-fixes", action="store_true", help="apply those that change verdicts too, and show how")
    add("--diff", action="store_true", help="print the fixes as a patch and write nothing")
    add(
        "--format",
        choices=("auto", *FORMATS),
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)}; default: auto, which is github on GitHub Actions and else text",
    )
    add(
        "--report",
        action="append",
        metavar="FORMAT=FILE",
        help="also write this format to a file; repeatable",
    )
    parser.add_colour()
    add("--quiet", "-q", action="store_true", help="print nothing when there is nothing to report")
    add("--pre-commit", action="store_true", help="for the hook: check what the staged changes touch")
    return parser

"""The Python side of the GitHub Action: inputs from the environment, outputs and the job summary."""

import glob
import os
import shlex
import sys
from argparse import Namespace

from robots_lint import reporters
from robots_lint.check.runners import AUTO, GitHubEvent, action_base
from robots_lint.cli import guarded
from robots_lint.commands import check
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.errors import InputError
from robots_lint.files.paths import SKIPPED
from robots_lint.files.writing import RUNNER_FILE, OutputFile, write_files
from robots_lint.reporters import console
from robots_lint.reporters.escaping import markdown
from robots_lint.reporters.github import command
from robots_lint.text import quote

_CHANGED = {True: "true", False: "false", None: "unknown"}
_NO_URL = "none"  # the input's default


def _lines(name: str) -> list[str]:
    return [line.strip() for line in os.environ.get(f"INPUT_{name}", "").splitlines() if line.strip()]


def _flag(name: str) -> bool:
    value = "".join(_lines(name)).lower()
    if value not in ("", "true", "false"):
        raise InputError(f"{name.lower().replace('_', '-')} takes true or false, not {quote(value)}")
    return value == "true"


def _paths(line: str) -> list[str]:
    """A line is one path, unless it names nothing as it stands but does as a glob or as several paths."""
    if os.path.lexists(line):
        return [line]
    if whole := _glob(line):
        return whole
    found = list(map(_glob, line.split()))
    return [path for paths in found for path in paths] if all(found) else [line]


def _glob(pattern: str) -> list[str]:
    """Like discovery, this keeps out of dependencies unless it is sent there."""
    skipped = set(SKIPPED) - set(pattern.split("/"))
    paths = sorted(glob.glob(pattern, recursive=True))
    return [path for path in paths if skipped.isdisjoint(path.replace(os.sep, "/").split("/"))]


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        write_files([OutputFile(path, text.encode(), RUNNER_FILE)])


def _more_options() -> list[str]:
    # Unlike a shell, shlex would keep the line end after a backslash.
    text = os.environ.get("INPUT_ARGS", "").replace("\\\n", "")
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"args: {str(error).lower()}") from None  # the text may hold a secret


def _arguments() -> Namespace:
    if len(_lines("SITE_DIR")) > 1:
        raise InputError("site-dir takes one folder; for several sites, set `site-dir` in the config of each")
    argv = ["--format=github"]
    argv += (f"--config={value}" for value in _lines("CONFIG"))
    argv += (f"--expect={value}" for value in _lines("EXPECT"))
    argv += (f"--fail-on={value.lower()}" for value in _lines("FAIL_ON"))
    argv += (f"--base={value}" for value in _lines("BASE"))
    argv += (f"--site-dir={value}" for value in _lines("SITE_DIR"))
    # These are parsed in this process, so a secret is on no command line.
    argv += (f"--header={value}" for value in _lines("HEADERS"))
    # An earlier step's output can be empty, and a check of the repository must not pass in the site's place.
    url = os.environ.get("INPUT_URL", _NO_URL).strip()
    if url != _NO_URL:
        argv.append(f"--url={url}")
    for name in ("environment", "pages", "wait"):
        argv += (f"--{name}={value}" for value in _lines(name.upper()))
    if _flag("NEW_ONLY"):
        argv.append("--new-only")
    argv += (f"--report=sarif={value}" for value in _lines("SARIF_FILE"))
    args = check.parse([*argv, *_more_options()])
    args.paths += (path for line in _lines("PATHS") for path in _paths(line))
    return args


def _asked_base(args: Namespace, event: GitHubEvent) -> str | None:
    if args.base == AUTO and check.checks_live_file(args):
        return None
    # Workflows give `pull_request.base.sha || before` for new-only, and in a merge queue that is empty.
    if not args.base and args.new_only and event.name == "merge_group":
        return AUTO
    return args.base or None


def _run() -> int:
    event = GitHubEvent.read()
    if folders := _lines("WORKING_DIRECTORY"):
        folder = folders[0]
        if not os.path.isdir(folder):
            raise InputError(f"working-directory: there is no folder {quote(folder)}")
        os.chdir(folder)
    args = _arguments()
    args.base, fetch_failure = action_base(event, _asked_base(args, event), args.paths)
    report = check.execute(args)
    if fetch_failure:
        note = f"`fetch-depth: 0` on actions/checkout avoids fetching the base; {fetch_failure}"
        console.say(f"note: {note}")
        report = report._replace(notes=[*report.notes, note])
    _append(
        "GITHUB_OUTPUT",
        f"errors={report.total(ERROR)}\nwarnings={report.total(WARNING)}\nchanged={_CHANGED[report.changed]}\n",
    )
    _append("GITHUB_STEP_SUMMARY", reporters.render("markdown", report))
    return int(report.failed)


def _could_not_run(message: str) -> None:
    """action.yml has already set the outputs to those of a failure."""
    console.write(command(ERROR, {"title": "robots-lint"}, [message]) + "\n")
    _append("GITHUB_STEP_SUMMARY", f"## robots-lint\n\n**Could not run**: {markdown(message)}\n")


if __name__ == "__main__":
    sys.exit(guarded(_run, _could_not_run))

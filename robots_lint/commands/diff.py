"""`robots-lint diff`."""

from __future__ import annotations

import os

from robots_lint import console
from robots_lint.analysis.diff import diff_files
from robots_lint.commands.parser import Parser
from robots_lint.errors import InputError
from robots_lint.project import files
from robots_lint.project.workspace import Workspace
from robots_lint.report import FileDiff
from robots_lint.reporters.common import STILL_LISTED
from robots_lint.reporters.diffs import NO_CHANGE, diff_fields, diff_lines
from robots_lint.reporters.escaping import to_json
from robots_lint.reporters.style import Style

_USAGE = "robots-lint diff [OPTION...] OLD NEW\n       robots-lint diff [OPTION...] --base REF [PATH...]"
_EPILOG = """example:
  robots-lint diff --base main

Exit status: 0 means the same, 1 differs or undecided, 2 bad usage or input."""


def main(argv: list[str]) -> int:
    parser = Parser("diff", "Show which crawlers gain or lose which URLs, and why.", _EPILOG, _USAGE)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="two files; with --base, files or folders")
    parser.add_argument("--base", metavar="REF", help="compare the working tree with this commit")
    parser.add_config()
    parser.add_output()
    args = parser.parse_intermixed_args(argv)
    workspace = Workspace(args.config)
    if args.base is not None:
        diffs = _since(args.base, args.paths, workspace)
    elif len(args.paths) != 2 or args.paths.count(files.STDIN) == 2:
        parser.error("give two files, OLD and NEW, or --base REF")
    else:
        old, new = (workspace.read_robots(path, console.warn) for path in args.paths)
        diffs = [FileDiff(files.name_of(args.paths[1]), diff_files(old, new))]
    if args.format == "json":
        console.write(to_json({"version": 1, **diff_fields(diffs)}) + "\n")
    else:
        console.write("\n".join(_text(diffs, console.style(args.color), args.base is not None)) + "\n")
    return int(any(entry.diff for entry in diffs))


def _since(ref: str, paths: list[str], workspace: Workspace) -> list[FileDiff]:
    from robots_lint.changes import compare, not_compared
    from robots_lint.project.discovery import Selection
    from robots_lint.project.history import versions_since

    selection = Selection(workspace).add(paths)
    targets = [target for target in selection.targets() if target.stdin or os.path.lexists(target.path)]
    if any(target.stdin for target in targets):
        raise InputError("standard input has no history; compare it with `robots-lint diff FILE -`")
    found, ignored = versions_since(
        ref, selection, {target.path: files.read(target.path) for target in targets}
    )
    known = {*ignored, *(target.path for target in targets), *(versions.path for versions in found)}
    for path in selection.named:
        if path not in known:
            raise InputError(f"{files.shown(path)} exists neither here nor at {ref}")
    if not found:
        raise InputError(next(not_compared(ignored), f"no robots.txt found here or at {ref}"))
    console.say(*(f"note: {note}" for note in not_compared(ignored)), errors=True)
    return [compare(workspace, versions, ref) for versions in found]


def _text(diffs: list[FileDiff], style: Style, with_names: bool) -> list[str]:
    lines = []
    for path, diff, status in diffs:
        if with_names and (diff or status):
            lines.append(style("bold", f"file {path}" + (f" ({status})" if status else "")))
            lines += (f"  {line}" for line in diff_lines(diff, style))
        elif diff:
            lines += diff_lines(diff, style)
    if any(change.now == "blocked" for entry in diffs for change in entry.diff.changes):
        lines.append(f"note: {STILL_LISTED}")
    return lines or [NO_CHANGE]

"""`robots-lint diff`."""

from functools import cache

from robots_lint.analysis.diff import diff_files
from robots_lint.check.base import since
from robots_lint.check.comparing import (
    compare,
    costliest_first,
    environments_to_compare,
    is_live,
    not_compared,
)
from robots_lint.check.pricing import NamedLists, Pricing
from robots_lint.check.report import FileDiff
from robots_lint.commands import asking
from robots_lint.commands.inputs import read_each
from robots_lint.commands.parser import Parser
from robots_lint.errors import InputError
from robots_lint.files.disk import Disk, checkout
from robots_lint.files.paths import STDIN, shown
from robots_lint.project.changes import Versions, changed
from robots_lint.project.configs import Configs
from robots_lint.project.project import Request
from robots_lint.protocol.crawlers import may_be_search
from robots_lint.reporters import console
from robots_lint.reporters.common import STILL_LISTED
from robots_lint.reporters.console import Style
from robots_lint.reporters.diffs import NO_CHANGE, diff_fields, diff_lines
from robots_lint.reporters.escaping import to_json
from robots_lint.sources.environments import PRODUCTION, STAGING, find_environment

_USAGE = "robots-lint diff [OPTION...] OLD NEW\n       robots-lint diff [OPTION...] --base REF [PATH...]"
_EPILOG = """examples:
  robots-lint diff --base main
  robots-lint diff --base main --urls search-console-export.zip

Exit status: 0 no change, 1 a change or cannot tell, 2 bad usage or input."""


def main(argv: list[str]) -> int:
    parser = Parser("diff", "Show which crawlers gain or lose which URLs, and why.", _EPILOG, _USAGE)
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="two files or URLs; with --base, files or folders"
    )
    parser.add_argument("--base", metavar="REF", help="compare the working tree with this commit")
    parser.add_argument(
        "--urls",
        action="append",
        default=[],
        metavar="LIST",
        help="count the URLs that each change affects in a Search Console export, an access log, a sitemap, a feed "
        "or a list of URLs; repeatable",
    )
    parser.add_argument("--column", metavar="TITLE", help="the title of the URL column in a CSV list")
    parser.add_argument(
        "--site-dir", metavar="DIR", help="count the pages of a built site that each change affects"
    )
    asking.add_options(parser)
    parser.add_environment("default: production; with --base, each environment")
    parser.add_config()
    parser.add_output()
    args = parser.parse_intermixed_args(argv)
    named = NamedLists(args.urls, args.site_dir, args.column)
    if STDIN in args.urls and [*args.paths, *args.urls, args.config].count(STDIN) > 1:
        parser.error("standard input can be read only once")
    if args.column is not None and not args.urls and args.base is None:
        parser.error("--column is for a list; give one with --urls")
    undecided: list[InputError] = []
    if args.base is not None:
        asking.refuse_without_address(args, "OLD and NEW in place of --base")
        diffs, undecided = _since(args.base, Request(args.paths, args.config), args.environment, named)
    elif len(args.paths) != 2 or args.paths.count(STDIN) == 2:
        parser.error("give two files, OLD and NEW, or --base REF")
    else:
        configs = Configs(checkout(), args.config)
        old, new = read_each(configs, args.paths, args)
        traffic = _pricing(configs, named).traffic_for(new.config) if named.has_urls else None
        diffs = [FileDiff(new.label, diff_files(old.robots, new.robots, traffic=traffic))]
    if args.format == "json":
        console.write(to_json({"version": 1, **diff_fields(diffs)}) + "\n")
    else:
        lines = _text(diffs, console.style(args.color), args.base is not None)
        no_change = f"{NO_CHANGE} in the other sources" if undecided else NO_CHANGE
        console.write("\n".join(lines or [no_change]) + "\n")
    return int(bool(undecided) or any(entry.diff for entry in diffs))


def _pricing(configs: Configs, named: NamedLists) -> Pricing:
    # Each config has the lists read anew, and may find the same to say.
    return Pricing(configs, cache(lambda note: console.warn(f"note: {note}")), console.with_progress, named)


def _since(
    ref: str, request: Request, name: str | None, named: NamedLists
) -> tuple[list[FileDiff], list[InputError]]:
    """The diffs, and why the other sources have none."""
    if STDIN in request.paths:
        raise InputError("standard input has no history; compare it with `robots-lint diff FILE -`")
    project, base = since(Disk(), request, ref)
    for path, error in project.unreadable.items():
        if project.snapshot.has(path):
            raise error
        if path not in base.project.targets:
            raise InputError(f"{shown(path)} exists neither here nor at {ref}")
    found = changed(base.project, project)
    if not found:
        raise InputError(next(not_compared(project), f"no robots.txt found here or at {ref}"))
    console.say(*(f"note: {note}" for note in not_compared(project)), errors=True)
    diffs, undecided = [], []
    pricing = _pricing(project.configs, named)
    for versions in found:
        known, path = environments_to_compare(project, versions), versions.latest.path
        traffic = pricing.traffic_for(project.coverage.config_for(path))
        environments = [find_environment(name, {PRODUCTION, STAGING, *known})] if name else known
        for environment in environments:
            is_singled_out = name is not None or (path in project.named and environment == PRODUCTION)
            is_priced = is_live(versions, environment) or (named.has_urls and is_singled_out)
            try:
                _refuse_new_doubt(versions, environment)
                diffs += compare(versions, ref, environment, traffic if is_priced else None)
            except InputError as error:
                undecided.append(error)
    if not diffs:
        raise undecided[0]
    console.say(*dict.fromkeys(f"note: {error}" for error in undecided), errors=True)
    return costliest_first(diffs), undecided


def _refuse_new_doubt(versions: Versions, environment: str) -> None:
    """The same text is not the same to crawlers if something else may now answer in its place."""
    old, new = (side and side.serving.in_environment(environment).doubt for side in versions)
    if new and versions.old and not old:
        raise InputError(f"{versions.latest.label} is undecided: {new.reason}; {new.advice_for(environment)}")


def _text(diffs: list[FileDiff], style: Style, with_names: bool) -> list[str]:
    lines = []
    for file in diffs:
        path, diff, status = file.path + file.where, file.diff, file.status
        if with_names and (diff or (status and file.environment in ("", PRODUCTION))):
            lines.append(style("bold", f"file {path}" + (f" ({status})" if status else "")))
            lines += (f"  {line}" for line in diff_lines(diff, style))
        elif diff:
            lines += diff_lines(diff, style)
    blocked = (change.agents for entry in diffs for change in entry.diff.changes if change.now == "blocked")
    if any(may_be_search(agent) for agents in blocked for agent in agents):
        lines.append(f"note: {STILL_LISTED}")
    return lines

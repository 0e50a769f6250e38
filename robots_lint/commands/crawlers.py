"""`robots-lint crawlers`."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from robots_lint.analysis.budget import Budget
from robots_lint.analysis.proofs import PROOF_STEPS, extent
from robots_lint.commands import asking
from robots_lint.commands.inputs import FILE_HELP, read_each
from robots_lint.commands.parser import Parser
from robots_lint.files.disk import checkout
from robots_lint.project.configs import Configs
from robots_lint.protocol.crawlers import CRAWLERS, DEFAULT, KNOWN, SETS, Crawler, may_be_search
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.robots import RobotsFile
from robots_lint.reporters import console
from robots_lint.reporters.common import STILL_LISTED
from robots_lint.reporters.escaping import plain, to_json
from robots_lint.text import decode, quote

_EPILOG = "example:\n  robots-lint crawlers public/robots.txt"
_BLOCKED = {
    "everything": "blocked from everything",
    "some": "blocked from some",
    "nothing": "blocked from nothing",
    "undecided": "undecided",
}
_NAMED = "also named in the file"
_UNNAMED = "any other crawler"


class _Row(NamedTuple):
    crawler: Crawler
    heading: Line | None = None
    line: int | None = None
    blocked: str = ""  # empty without a file


def main(argv: list[str]) -> int:
    parser = Parser(
        "crawlers", "List the known crawlers by purpose, and what a file lets each fetch.", _EPILOG
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=FILE_HELP)
    asking.add_options(parser)
    parser.add_environment()
    parser.add_config()
    parser.add_output()
    args = parser.parse_args(argv)
    rows = [_Row(crawler) for crawler in CRAWLERS]
    if args.file is not None:
        [(_, robots, _)] = read_each(Configs(checkout(), args.config), [args.file], args)
        rows = list(_rows(robots))
    if args.format == "json":
        console.write(to_json({"version": 1, "crawlers": [_fields(row) for row in rows]}) + "\n")
        return 0
    style, lines = console.style(args.color), []
    for title, members in groupby(rows, _title):
        lines.append(style("bold", title))
        lines += (plain(_line(row)) for row in members)
    if any(row.blocked in ("everything", "some") and may_be_search(row.crawler.token) for row in rows):
        lines.append(f"note: {STILL_LISTED}")
    console.write("\n".join(lines) + "\n")
    return 0


def _rows(robots: RobotsFile) -> Iterator[_Row]:
    others = [
        Crawler(name, _NAMED, ("*",), "", checked="") for name in robots.named if name.lower() not in KNOWN
    ]
    budget = Budget(3 * PROOF_STEPS)
    extents: dict[RuleSet, str] = {}
    for crawler in (*CRAWLERS, *others, Crawler(DEFAULT, _UNNAMED, ("*",), "", checked="")):
        rules = robots.rules_for(crawler.token)
        if rules not in extents:
            extents[rules] = extent(rules, budget)
        heading = robots.heading_for(crawler.token)
        yield _Row(crawler, heading, robots.place(heading) if heading else None, extents[rules])


def _title(row: _Row) -> str:
    crawler = row.crawler
    if crawler.set_name:
        return f"@{crawler.set_name}"
    return f"other {crawler.purpose}" if crawler.purpose in SETS else crawler.purpose


def _line(row: _Row) -> str:
    crawler, heading = row.crawler, row.heading
    remarks = []
    if crawler.control:
        remarks.append("control token")
    if row.blocked != "nothing":
        remarks.append(crawler.caveat)
    if row.blocked:
        group = f"group {quote(heading.value)} (line {row.line})" if heading else "no group"
        columns = f"{_BLOCKED[row.blocked]:24} {group}"
    else:
        columns = "then " + ", ".join(crawler.fallbacks) if crawler.fallbacks else 'never "*"'
        remarks.append(crawler.note)
    return f"  {crawler.token:26} {columns:19}  {'; '.join(filter(None, remarks))}".rstrip()


def _fields(row: _Row) -> dict[str, object]:
    fields = row.crawler._asdict() | {"set": row.crawler.set_name, "job": row.crawler.purpose}
    if row.blocked:
        heading = row.heading
        fields |= {"group": heading and decode(heading.value), "line": row.line}
        fields["blocked"] = row.blocked
    return fields

"""A diff in crawl terms, as text and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from robots_lint.analysis.diff import Diff, name_agents
from robots_lint.analysis.records import RecordChange
from robots_lint.check.report import FileDiff
from robots_lint.reporters.console import Style
from robots_lint.reporters.escaping import plain
from robots_lint.text import shorten

NO_CHANGE = "no change for any crawler"
_WIDEST_COLUMN = 48
_FIRST_URLS = 3


def describe_record(record: RecordChange) -> str:
    scope = f" for {name_agents(record.agents)}" if record.agents else ""
    place = f"was line {record.line}" if record.change == "removed" else f"line {record.line}"
    return f"{record.change} {shorten(record.field)}: {shorten(record.value, 200)}{scope} ({place})"


def describe_undecided(diff: Diff) -> str:
    who = name_agents(diff.undecided)
    return f"undecided for {who}: the patterns overlap in too many ways, so more may have changed"


def diff_lines(diff: Diff, style: Style) -> Iterator[str]:
    rows = [(plain(change.who), plain(change.subject), change) for change in diff.changes]
    who_width = max((len(who) for who, _, _ in rows if len(who) <= _WIDEST_COLUMN), default=1)
    url_width = max((len(url) for _, url, _ in rows if len(url) <= _WIDEST_COLUMN), default=1)
    cost_width = max((len(change.cost) for change in diff.changes), default=0)
    for who, url, change in rows:
        verdict = style(change.now, f"now {change.now}")
        cost = f"{change.cost:{cost_width}}   " if cost_width else ""
        yield f"{who:{who_width}}   {verdict}   {url:{url_width}}   {cost}{plain(change.cause)}"
        if change.top_urls:
            yield f"  {plain(_first_urls(change.top_urls))}"
    if not diff.changes and not diff.undecided:
        yield "no URL is newly allowed or blocked" if diff.other else NO_CHANGE
    yield from (plain(describe_record(record)) for record in diff.other)
    if diff.undecided:
        yield style("warning", describe_undecided(diff))


def _first_urls(top_urls: Mapping[str, int]) -> str:
    first = islice(top_urls.items(), _FIRST_URLS)
    words = ", ".join(
        f"{shorten(url, 60)} ({weight:,})" if weight else shorten(url, 60) for url, weight in first
    )
    return f"{words} and more (see --format json)" if len(top_urls) > _FIRST_URLS else words


def diff_fields(diffs: Sequence[FileDiff]) -> dict[str, list[dict[str, object]]]:
    return {
        "changes": [
            {"path": file.path, "environment": file.environment or None}
            | {key: getattr(change, key) for key in change._fields if key not in ("place", "who")}
            for file in diffs
            for change in file.diff.changes
        ],
        "other": [
            {"path": file.path, "environment": file.environment or None, **record._asdict()}
            for file in diffs
            for record in file.diff.other
        ],
        "undecided": [
            {"path": file.path, "environment": file.environment or None, "agents": file.diff.undecided}
            for file in diffs
            if file.diff.undecided
        ],
    }

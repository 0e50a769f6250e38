"""What `logs` prints: the tables of crawlers, and then the findings as any run has them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_lint import reporters
from robots_lint.check.logs import LogReport
from robots_lint.logs.by_crawler import LoggedCrawler, by_importance
from robots_lint.logs.counts import MOST_DAYS, RequestCounts, UrlCounts
from robots_lint.logs.refusals import on_pages, on_robots
from robots_lint.logs.times import DAY, date_text
from robots_lint.reporters import text
from robots_lint.reporters.console import NO_COLOUR, Style
from robots_lint.reporters.escaping import markdown, plain, to_json
from robots_lint.text import count, shorten

_ROWS = 12
_ROWS_OF_SPENDING = 5
_CRAWLERS_WITH_URLS, _URLS = 2, 3
_MOST_BARS = 31
_BARS = "·▁▂▃▄▅▆▇█"
_SECTIONS, _SECTIONS_IN_JSON = 3, 10
_ALARMING = 0.1  # a share that is coloured
_UNKNOWN = "-"


class _Cell(NamedTuple):
    text: str
    role: str = ""  # its colour


class _Table(NamedTuple):
    """The first and the last column are text, and those between are numbers."""

    columns: list[str]
    rows: list[list[_Cell]]
    footer: str = ""


def render(format_name: str, found: LogReport, style: Style = NO_COLOUR) -> str:
    if format_name == "text":
        findings = text.render(found.report, style)
    else:
        findings = reporters.render(format_name, found.report)
    if format_name == "json":
        return to_json(_document(found, json.loads(findings))) + "\n"
    if format_name == "markdown":
        tables = (line for table in _tables(found) for line in _as_markdown(table))
        return "\n".join([findings, "### Crawlers", "", markdown(_headline(found)), "", *tables])
    if format_name in ("text", "github"):
        tables = (line for table in _tables(found) for line in _as_text(table, style))
        return "\n".join([style("bold", _headline(found)), "", *tables, findings])
    return findings


def _days(crawlers: Sequence[LoggedCrawler]) -> range:
    days = {day for crawler in crawlers for day in crawler.real.days}
    return range(min(days), max(days) + 1)


def _headline(found: LogReport) -> str:
    lines = count(found.lines, "line")
    if not found.crawlers:
        return f"No crawler in {lines}"
    days = _days(found.crawlers)
    period = " to ".join(dict.fromkeys(date_text(day * DAY) for day in (days[0], days[-1])))
    requests = count(sum(crawler.requests for crawler in found.crawlers), "request")
    return f"{requests} from {count(len(found.crawlers), 'crawler')} in {lines}, {period} (UTC)"


def _tables(found: LogReport) -> Iterator[_Table]:
    """Beyond the busiest crawlers, a row goes to any that is faked or refused."""
    crawlers = found.crawlers
    if not crawlers:
        return
    refused = [crawler for crawler in crawlers if on_pages(crawler) or on_robots(crawler)]
    shown = [
        crawler
        for rank, crawler in enumerate(crawlers)
        if rank < _ROWS or crawler.impostors.let_in or crawler in refused
    ]
    rest = [crawler.requests for crawler in crawlers if crawler not in shown]
    days = _days(crawlers)[-MOST_DAYS:]
    step = -(-len(days) // _MOST_BARS)
    columns = ["Crawler", "Requests", "Verified", "Fake", "Refused", "Disallowed"]
    columns.append("By day" if step == 1 else f"By {step} days")
    rows = [
        [*_who(crawler, crawler in refused), _Cell(_chart(crawler.real.days, days, step))]
        for crawler in shown
    ]
    footer = (
        f"{count(len(rest), 'more crawler')} made {count(sum(rest), 'request')}; --format json has them all"
    )
    yield _Table(columns, rows, footer if rest else "")
    important = [crawler for crawler in by_importance(crawlers) if crawler.real.requests]
    rows = [_spending(crawler) for crawler in important[:_ROWS_OF_SPENDING]]
    yield _Table(["Crawl of", "Parameters", "Redirects", "Not found", "Top sections"], rows)
    with_urls = dict.fromkeys([*important[:_CRAWLERS_WITH_URLS], *refused[:_ROWS]])
    if rows := [row for crawler in with_urls for row in _url_rows(crawler)]:
        yield _Table(["URLs of", "Requests", "Most requested (--format json has more)"], rows)


def _url_rows(crawler: LoggedCrawler) -> Iterator[list[_Cell]]:
    real = crawler.real
    for label, urls in (
        ("refused", real.refused),
        ("disallowed", real.blocked),
        ("not found", real.not_found),
    ):
        if urls.requests:
            first = ", ".join(shorten(url, 40) for url, _ in urls.most_requested()[:_URLS])
            yield [_Cell(f"{crawler.token}, {label}"), _Cell(f"{urls.requests:,}"), _Cell(first)]


def _who(crawler: LoggedCrawler, is_refused: bool) -> list[_Cell]:
    real, fake = crawler.real, crawler.impostors.count
    refused, blocked = real.refused.requests, real.blocked.requests
    is_checked = bool(crawler.verified or fake)
    return [
        _Cell(crawler.token),
        _Cell(f"{crawler.requests:,}"),
        _Cell(f"{crawler.verified:,}" if is_checked else _UNKNOWN),
        _Cell(f"{fake:,}" if is_checked else _UNKNOWN, _alarm(fake, crawler.requests)),
        _Cell(
            f"{refused:,}",
            "error" if is_refused else _alarm(refused, real.requests),
        ),
        _Cell(
            f"{blocked:,}" if crawler.rules else _UNKNOWN,
            _alarm(blocked, real.requests),
        ),
    ]


def _spending(crawler: LoggedCrawler) -> list[_Cell]:
    real = crawler.real
    total = real.requests
    parts = [real.with_query.requests, real.redirected.requests, real.not_found.requests]
    sections = [f"{shorten(name, 30)} {_percent(number, total)}" for name, number in _top(real, _SECTIONS)]
    shares = (_Cell(_percent(part, total), _alarm(part, 2 * total)) for part in parts)
    return [_Cell(crawler.token), *shares, _Cell(", ".join(sections))]


def _top(real: RequestCounts, most: int) -> list[tuple[str, int]]:
    return [(name, number) for name, number in real.sections.most_common(most + 1) if name][:most]


def _alarm(part: int, whole: int) -> str:
    return "warning" if part and part >= _ALARMING * whole else ""


def _percent(part: int, whole: int) -> str:
    return "<1%" if 0 < part < whole / 100 else f"{part / whole:.0%}"


def _chart(counts: Counter[int], days: range, step: int) -> str:
    """Each row has its own scale. Bars show the daily mean, so that a short last one is no dip."""
    spans = [days[start : start + step] for start in range(0, len(days), step)]
    means = [sum(counts[day] for day in span) / len(span) for span in spans]
    top = max(means)
    return "".join(_BARS[max(round(mean / top * (len(_BARS) - 1)), 1) if mean else 0] for mean in means)


def _as_text(table: _Table, style: Style) -> Iterator[str]:
    rows = [[_Cell(name, "frame") for name in table.columns], *table.rows]
    widths = [max(len(plain(cell.text)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        first, *numbers, last = (
            style(cell.role, cell.text) if cell.role else plain(cell.text) for cell in row
        )
        gaps = [" " * (width - len(plain(cell.text))) for cell, width in zip(row, widths, strict=True)]
        aligned = [gap + number for gap, number in zip(gaps[1:-1], numbers, strict=True)]
        yield "  ".join([first + gaps[0], *aligned, last]).rstrip()
    if table.footer:
        yield table.footer
    yield ""


def _as_markdown(table: _Table) -> Iterator[str]:
    yield f"| {' | '.join(table.columns)} |"
    yield f"| --- |{' ---: |' * (len(table.columns) - 2)} --- |"
    yield from (f"| {' | '.join(markdown(cell.text) for cell in row)} |" for row in table.rows)
    if table.footer:
        yield from ("", table.footer)
    yield ""


def _document(found: LogReport, report: dict[str, object]) -> dict[str, object]:
    return {
        "version": report["version"],
        "lines": found.lines,
        "unreadable": found.unreadable,
        **{key: report[key] for key in ("files", "findings", "suppressed", "notes")},
        "crawlers": [_fields(crawler) for crawler in found.crawlers],
    }


def _fields(crawler: LoggedCrawler) -> dict[str, object]:
    real = crawler.real
    urls: dict[str, UrlCounts] = {
        "impostors": crawler.impostors.urls,
        "blocked": real.blocked,
        "refused": real.refused,
        "parameters": real.with_query,
        "redirected": real.redirected,
        "not_found": real.not_found,
    }
    return {
        "token": crawler.token,
        "requests": crawler.requests,
        "verified": crawler.verified,
        "impostors": crawler.impostors.count,
        "unverified": crawler.unverified,
        "blocked": real.blocked.requests if crawler.rules else None,
        "refused": real.refused.requests,
        "parameters": real.with_query.requests,
        "redirected": real.redirected.requests,
        "not_found": real.not_found.requests,
        "statuses": dict(sorted(real.statuses.items())),
        "days": {date_text(day * DAY): number for day, number in sorted(real.days.items())},
        "sections": dict(_top(real, _SECTIONS_IN_JSON)),
        "urls": {key: dict(counts.most_requested()) for key, counts in urls.items()},
    }

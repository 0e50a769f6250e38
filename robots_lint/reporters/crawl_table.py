"""What `logs` prints: the tables of crawlers, and then the findings as any run has them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_lint import reporters
from robots_lint.check.logs import Survey
from robots_lint.logs.census import Visitor, by_weight
from robots_lint.logs.refusals import on_pages, on_robots
from robots_lint.logs.tally import MOST_DAYS, Tally
from robots_lint.logs.times import DAY, date_text
from robots_lint.reporters import text
from robots_lint.reporters.escaping import markdown, plain, to_json
from robots_lint.reporters.style import NO_COLOUR, Style
from robots_lint.text import count, shorten

_ROWS = 12
_ROWS_OF_SPENDING = 5
_MOST_BARS = 31
_BARS = "·▁▂▃▄▅▆▇█"
_SECTIONS, _SECTIONS_IN_JSON = 3, 10
_TELLING = 0.1  # a share that is coloured
_UNKNOWN = "-"
_REDIRECTS, _NOT_FOUND = ("301", "302", "303", "307", "308"), ("404", "410")


class _Cell(NamedTuple):
    text: str
    role: str = ""  # its colour


class _Table(NamedTuple):
    """The first and the last column are text, and those between are numbers."""

    columns: list[str]
    rows: list[list[_Cell]]
    footer: str = ""


def render(format_name: str, survey: Survey, style: Style = NO_COLOUR) -> str:
    if format_name == "text":
        findings = text.render(survey.report, style)
    else:
        findings = reporters.render(format_name, survey.report)
    if format_name == "json":
        return to_json(_document(survey, json.loads(findings))) + "\n"
    if format_name == "markdown":
        tables = (line for table in _tables(survey) for line in _as_markdown(table))
        return "\n".join([findings, "### Crawlers", "", markdown(_headline(survey)), "", *tables])
    if format_name in ("text", "github"):
        tables = (line for table in _tables(survey) for line in _as_text(table, style))
        return "\n".join([style("bold", _headline(survey)), "", *tables, findings])
    return findings


def _days(visitors: Sequence[Visitor]) -> range:
    days = {day for visitor in visitors for tally in (visitor.verified, visitor.rest) for day in tally.days}
    return range(min(days), max(days) + 1)


def _headline(survey: Survey) -> str:
    lines = count(sum(log.lines for log in survey.logs), "line")
    if not survey.visitors:
        return f"No crawler in {lines}"
    days = _days(survey.visitors)
    period = " to ".join(dict.fromkeys(date_text(day * DAY) for day in (days[0], days[-1])))
    requests = count(sum(visitor.requests for visitor in survey.visitors), "request")
    return f"{requests} from {count(len(survey.visitors), 'crawler')} in {lines}, {period} (UTC)"


def _tables(survey: Survey) -> Iterator[_Table]:
    """Beyond the busiest crawlers, a row goes to any that is faked or refused."""
    visitors = survey.visitors
    if not visitors:
        return
    refused = [visitor for visitor in visitors if on_pages(visitor) or on_robots(visitor)]
    shown = [
        visitor
        for rank, visitor in enumerate(visitors)
        if rank < _ROWS or visitor.impostors.let_in or visitor in refused
    ]
    rest = [visitor.requests for visitor in visitors if visitor not in shown]
    days = _days(visitors)[-MOST_DAYS:]
    step = -(-len(days) // _MOST_BARS)
    columns = ["Crawler", "Requests", "Verified", "Fake", "Refused", "Disallowed"]
    columns.append("By day" if step == 1 else f"By {step} days")
    rows = [
        [*_who(visitor, visitor in refused), _Cell(_chart(visitor.real.days, days, step))]
        for visitor in shown
    ]
    footer = (
        f"{count(len(rest), 'more crawler')} made {count(sum(rest), 'request')}; --format json has them all"
    )
    yield _Table(columns, rows, footer if rest else "")
    rows = [_spending(visitor) for visitor in by_weight(visitors) if visitor.real.requests][
        :_ROWS_OF_SPENDING
    ]
    yield _Table(["Crawl of", "Parameters", "Redirects", "Not found", "Top sections"], rows)


def _who(visitor: Visitor, is_refused: bool) -> list[_Cell]:
    real, fake = visitor.real, visitor.impostors.count
    is_checked = bool(visitor.verified.requests or fake)
    return [
        _Cell(visitor.token),
        _Cell(f"{visitor.requests:,}"),
        _Cell(f"{visitor.verified.requests:,}" if is_checked else _UNKNOWN),
        _Cell(f"{fake:,}" if is_checked else _UNKNOWN, _alarm(fake, visitor.requests)),
        _Cell(f"{real.refused:,}", "error" if is_refused else _alarm(real.refused, real.requests)),
        _Cell(f"{real.blocked:,}" if visitor.rules else _UNKNOWN, _alarm(real.blocked, real.requests)),
    ]


def _spending(visitor: Visitor) -> list[_Cell]:
    tally = visitor.real
    total = tally.requests
    parts = [tally.with_query, *(sum(tally.statuses[s] for s in kind) for kind in (_REDIRECTS, _NOT_FOUND))]
    sections = [f"{shorten(name, 30)} {_percent(number, total)}" for name, number in _top(tally, _SECTIONS)]
    shares = (_Cell(_percent(part, total), _alarm(part, 2 * total)) for part in parts)
    return [_Cell(visitor.token), *shares, _Cell(", ".join(sections))]


def _top(tally: Tally, most: int) -> list[tuple[str, int]]:
    return [(name, number) for name, number in tally.sections.most_common(most + 1) if name][:most]


def _alarm(part: int, whole: int) -> str:
    return "warning" if part and part >= _TELLING * whole else ""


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


def _document(survey: Survey, report: dict[str, object]) -> dict[str, object]:
    return {
        "version": report["version"],
        "lines": sum(log.lines for log in survey.logs),
        "unreadable": sum(log.unreadable for log in survey.logs),
        **{key: report[key] for key in ("files", "findings", "suppressed", "notes")},
        "crawlers": [_fields(visitor) for visitor in survey.visitors],
    }


def _fields(visitor: Visitor) -> dict[str, object]:
    real = visitor.real
    return {
        "token": visitor.token,
        "requests": visitor.requests,
        "verified": visitor.verified.requests,
        "impostors": visitor.impostors.count,
        "unverified": visitor.unverified,
        "blocked": real.blocked if visitor.rules else None,
        "refused": real.refused,
        "parameters": real.with_query,
        "statuses": dict(sorted(real.statuses.items())),
        "days": {date_text(day * DAY): number for day, number in sorted(real.days.items())},
        "sections": dict(_top(real, _SECTIONS_IN_JSON)),
    }

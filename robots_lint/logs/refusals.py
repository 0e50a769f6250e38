"""The stretches of days on which a crawler was refused too often for chance."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from robots_lint.logs.by_crawler import LoggedCrawler
from robots_lint.logs.counts import NOT_FOUND, DayOfRefusals, LogPlace


class Threshold(NamedTuple):
    share: float  # of each day's requests
    least: int  # refusals in the whole outage


_VERIFIED = (Threshold(0.1, 20), Threshold(0.5, 3))
# Some of these may be impostors, which a firewall rightly turns away.
_UNVERIFIED = (Threshold(0.25, 50), Threshold(0.5, 5))
_NOTHING_BUT = Threshold(0.95, 20)
_ON_ROBOTS = Threshold(0.5, 3)
_MANY_FOR_ONE_URL = 20

_RefusalsByDay = Mapping[int, DayOfRefusals]


class Outage(NamedTuple):
    days: list[int]
    asked: int
    refused: int
    place: LogPlace
    start: int  # a minute
    minutes: int
    status: str  # the main one of the worst day
    is_one_status: bool
    urls: list[str]
    is_one_url: bool
    is_ongoing: bool  # the log shows no better day after it


def on_pages(crawler: LoggedCrawler) -> list[Outage]:
    if not (crawler.is_wanted or crawler.verified):
        return []
    pages = crawler.real.pages
    for threshold in _VERIFIED if crawler.is_verified else _UNVERIFIED:
        if outages := _page_outages(pages.asked, pages.refused, threshold):
            return outages
    # A crawler that keeps asking for one dead URL is not turned away.
    outages = _page_outages(pages.asked, pages.without_page, _NOTHING_BUT)
    return [outage for outage in outages if not outage.is_one_url or outage.urls == ["/"]]


def _page_outages(asked: Mapping[int, int], refused: _RefusalsByDay, threshold: Threshold) -> list[Outage]:
    outages = _outages(asked, refused, threshold.share)
    return [
        outage for outage in outages if outage.refused >= threshold.least and not _is_one_closed_page(outage)
    ]


def _is_one_closed_page(outage: Outage) -> bool:
    """One page behind a login is no outage, unless it is the home page."""
    return outage.is_one_url and outage.urls != ["/"] and outage.refused < _MANY_FOR_ONE_URL


def on_robots(crawler: LoggedCrawler) -> list[Outage]:
    if crawler.rules and not crawler.rules.allows("/"):
        return []  # the file turns it away too
    return _robots_outages(crawler, crawler.real.robots.refused)


def on_missing_robots(crawler: LoggedCrawler) -> list[Outage]:
    if any(outage.status in NOT_FOUND for outage in on_pages(crawler)):
        return []  # one mistake is one finding
    return _robots_outages(crawler, crawler.real.robots.without_page)


def _robots_outages(crawler: LoggedCrawler, refused: _RefusalsByDay) -> list[Outage]:
    """A crawler asks about once a day, so one refusal counts where no better answer follows."""
    if not (crawler.is_wanted or crawler.verified):
        return []
    is_sure = crawler.is_verified or crawler.purpose == "search"
    found = []
    for outage in _outages(crawler.real.robots.asked, refused, _ON_ROBOTS.share):
        is_last_answer = outage.is_ongoing and outage.refused == outage.asked
        if outage.refused >= _ON_ROBOTS.least or (is_sure and is_last_answer):
            found.append(outage)
    return found


def _outages(asked: Mapping[int, int], refused: _RefusalsByDay, share: float) -> Iterator[Outage]:
    """A day without a request does not end an outage."""
    days = sorted(asked)

    def is_bad(day: int) -> bool:
        return day in refused and refused[day].count >= share * asked[day]

    for are_bad, stretch in groupby(days, is_bad):
        if are_bad:
            yield _outage(asked, refused, list(stretch), days[-1])


def _outage(asked: Mapping[int, int], refused: _RefusalsByDay, days: list[int], last_logged: int) -> Outage:
    refusals = [refused[day] for day in days]
    urls = list(dict.fromkeys(day.first.url for day in refusals))
    statuses = {day.status for day in refusals}
    return Outage(
        days=days,
        asked=sum(asked[day] for day in days),
        refused=sum(day.count for day in refusals),
        place=refusals[0].first.place,
        start=refusals[0].bounds[0],
        minutes=refusals[-1].bounds[1] - refusals[0].bounds[0],
        status=max(refusals, key=lambda day: day.count).status,
        is_one_status=len(statuses) == 1 and all(day.lead == day.count for day in refusals),
        urls=urls,
        is_one_url=len(urls) == 1 and all(day.is_one_url for day in refusals),
        is_ongoing=days[-1] == last_logged,
    )

"""The stretches of days on which a crawler was refused too often for chance."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from robots_lint.logs.census import Visitor
from robots_lint.logs.tally import DailyAnswers, LogPlace


class Threshold(NamedTuple):
    share: float  # of each day's requests
    least: int  # refusals in the whole outage


_VERIFIED = (Threshold(0.1, 20), Threshold(0.5, 3))
# Some of these may be impostors, which a firewall rightly turns away.
_UNVERIFIED = (Threshold(0.25, 50), Threshold(0.5, 5))
_ON_ROBOTS = Threshold(0.5, 3)
_MANY_FOR_ONE_URL = 20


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


def on_pages(visitor: Visitor) -> list[Outage]:
    thresholds = _VERIFIED if visitor.verified.requests else _UNVERIFIED
    for threshold in thresholds:
        outages = [
            outage
            for outage in _outages(visitor.real.pages, threshold.share)
            if outage.refused >= threshold.least and not _is_one_closed_page(outage)
        ]
        if outages:
            return outages
    return []


def _is_one_closed_page(outage: Outage) -> bool:
    """One page behind a login is no outage, unless it is the home page."""
    return outage.is_one_url and outage.urls != ["/"] and outage.refused < _MANY_FOR_ONE_URL


def on_robots(visitor: Visitor) -> list[Outage]:
    """A crawler asks about once a day, so one refusal counts where it is the last word."""
    if visitor.rules and not visitor.rules.allows("/"):
        return []  # the file turns it away too
    is_sure = visitor.verified.requests or visitor.purpose == "search"
    found = []
    for outage in _outages(visitor.real.robots, _ON_ROBOTS.share):
        is_last_word = outage.is_ongoing and outage.refused == outage.asked
        if outage.refused >= _ON_ROBOTS.least or (is_sure and is_last_word):
            found.append(outage)
    return found


def _outages(answers: DailyAnswers, share: float) -> Iterator[Outage]:
    """A day without a request does not end an outage."""
    days = sorted(answers.asked)

    def is_bad(day: int) -> bool:
        return day in answers.refused and answers.refused[day].count >= share * answers.asked[day]

    for are_bad, stretch in groupby(days, is_bad):
        if are_bad:
            yield _outage(answers, list(stretch), days[-1])


def _outage(answers: DailyAnswers, days: list[int], last_logged: int) -> Outage:
    refusals = [answers.refused[day] for day in days]
    urls = list(dict.fromkeys(day.first.url for day in refusals))
    statuses = {day.status for day in refusals}
    return Outage(
        days=days,
        asked=sum(answers.asked[day] for day in days),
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

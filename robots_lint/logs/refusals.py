"""The stretches of days on which a crawler was refused too often for chance."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from robots_lint.logs.census import Visitor
from robots_lint.logs.tally import Answers, Place


class Threshold(NamedTuple):
    share: float  # of each day's requests
    least: int  # refusals in the whole spell


_VERIFIED = (Threshold(0.1, 20), Threshold(0.5, 3))
# Some of these may be impostors, which a firewall rightly turns away.
_UNVERIFIED = (Threshold(0.25, 50), Threshold(0.5, 5))
_ON_ROBOTS = Threshold(0.5, 3)
_MANY_FOR_ONE_URL = 20


class Spell(NamedTuple):
    days: list[int]
    asked: int
    refused: int
    place: Place
    start: int  # a minute
    minutes: int
    status: str  # the main one of the worst day
    is_one_status: bool
    urls: list[str]
    is_one_url: bool
    is_ongoing: bool  # the log shows no better day after it


def on_pages(visitor: Visitor) -> list[Spell]:
    """One page behind a login is no outage, unless it is the home page."""
    for threshold in _VERIFIED if visitor.verified.requests else _UNVERIFIED:
        spells = [
            each
            for each in _spells(visitor.real.pages, threshold.share)
            if each.refused >= threshold.least
            and (not each.is_one_url or each.urls == ["/"] or each.refused >= _MANY_FOR_ONE_URL)
        ]
        if spells:
            return spells
    return []


def on_robots(visitor: Visitor) -> list[Spell]:
    """A crawler asks about once a day, so one refusal counts where it is the last word."""
    if visitor.rules and not visitor.rules.allows("/"):
        return []  # the file turns it away too
    is_sure = visitor.verified.requests or visitor.purpose == "search"
    return [
        each
        for each in _spells(visitor.real.robots, _ON_ROBOTS.share)
        if each.refused >= _ON_ROBOTS.least or (is_sure and each.is_ongoing and each.refused == each.asked)
    ]


def _spells(answers: Answers, share: float) -> Iterator[Spell]:
    """A day without a request does not end a spell."""
    days = sorted(answers.asked)

    def is_bad(day: int) -> bool:
        return day in answers.refused and answers.refused[day].count >= share * answers.asked[day]

    for run in (list(run) for bad, run in groupby(days, is_bad) if bad):
        refusals = [answers.refused[day] for day in run]
        urls = list(dict.fromkeys(each.first.url for each in refusals))
        yield Spell(
            days=run,
            asked=sum(answers.asked[day] for day in run),
            refused=sum(each.count for each in refusals),
            place=refusals[0].first.place,
            start=refusals[0].span[0],
            minutes=refusals[-1].span[1] - refusals[0].span[0],
            status=max(refusals, key=lambda each: each.count).status,
            is_one_status=len({each.status for each in refusals}) == 1
            and all(each.lead == each.count for each in refusals),
            urls=urls,
            is_one_url=len(urls) == 1 and all(each.is_one_url for each in refusals),
            is_ongoing=run[-1] == days[-1],
        )

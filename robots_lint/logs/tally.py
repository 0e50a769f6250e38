"""What one crawler did. Every collection here has a fixed size, whatever the log holds."""

import re
from array import array
from collections import Counter
from typing import NamedTuple

from robots_lint.logs.requests import FETCHES, LogRequest
from robots_lint.logs.times import DAY
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.urls import ROBOTS_PATH

MOST_DAYS = 400
REFUSALS = frozenset(["401", "403", "429", *map(str, range(500, 600))])

_MOST_KEYS = 200
_MOST_RULES = 50
_EXAMPLES = 3
_SAMPLE = 1000
_STRAY = 0.1  # of the worst hour's refusals
_LONGEST_URL = 300
_SECTION = r"/(?:[a-z][a-z](?:[-_][A-Za-z][A-Za-z])?/)?(?:[^/?]{1,60}[/?])?|"
# Scanners borrow crawlers' names to look for these, and a site does well to refuse them.
_PROBE = r"/\.(?!well-known/)|/wp-(?:login|config|admin)|/xmlrpc\.php"


class LogPlace(NamedTuple):
    log: str
    line: int


class Refusal(NamedTuple):
    minute: int
    place: LogPlace
    url: str
    status: str


class DayOfRefusals:
    __slots__ = ("count", "first", "hours", "is_one_url", "last", "lead", "status")

    def __init__(self, first: Refusal) -> None:
        self.count = 0
        self.first, self.last = first, first.minute
        self.is_one_url = True
        self.status, self.lead = first.status, 0  # the majority's, by Boyer and Moore's vote
        self.hours = array("I", [0] * 24)

    def add(self, refusal: Refusal) -> None:
        self.count += 1
        self.hours[refusal.minute % DAY // 60] += 1
        if self.lead == 0:
            self.status = refusal.status
        self.lead += 1 if refusal.status == self.status else -1
        self.is_one_url = self.is_one_url and refusal.url == self.first.url
        self.first, self.last = min(self.first, refusal), max(self.last, refusal.minute)

    @property
    def bounds(self) -> tuple[int, int]:
        """The first and the last minute. Stray errors, hours away from an outage, do not lengthen it."""
        midnight = self.last - self.last % DAY
        busy = [hour for hour, number in enumerate(self.hours) if number >= _STRAY * max(self.hours)]
        return max(self.first.minute, midnight + 60 * busy[0]), min(self.last, midnight + 60 * (busy[-1] + 1))


class DailyAnswers:
    """By day, how many requests of a kind were made, and which of them were refused."""

    def __init__(self) -> None:
        self.asked: Counter[int] = Counter()
        self.refused: dict[int, DayOfRefusals] = {}

    def refuse(self, refusal: Refusal) -> None:
        day = refusal.minute // DAY
        if day not in self.refused:
            self.refused[day] = DayOfRefusals(refusal)
        self.refused[day].add(refusal)

    def forget(self, day: int) -> None:
        del self.asked[day]
        self.refused.pop(day, None)


class Blocked:
    """The requests for URLs that one rule blocks."""

    def __init__(self) -> None:
        self.count = self.last = 0
        self.examples: list[str] = []


class Sample:
    """An even sample of the allowed URLs that have a query. It is seeded, so that a run can be repeated."""

    def __init__(self) -> None:
        from random import Random  # every run loads this module, and few read a log

        self.total = 0
        self.urls: list[tuple[str, LogPlace]] = []
        self._random = Random(0).random

    def add(self, log: str, requests: list[LogRequest]) -> None:
        for request in requests:
            self.total += 1
            if self.total <= _SAMPLE:
                self.urls.append((request.url[:_LONGEST_URL], LogPlace(log, request.line)))
            elif (slot := int(self._random() * self.total)) < _SAMPLE:
                self.urls[slot] = request.url[:_LONGEST_URL], LogPlace(log, request.line)


def trim(counts: Counter[str]) -> None:
    """Drop the rare keys. A common one stays, short of what it had when it was rare."""
    if len(counts) > 2 * _MOST_KEYS:
        common = dict(counts.most_common(_MOST_KEYS))
        counts.clear()
        counts.update(common)


class Tally:
    """With `in_depth`, it also keeps what findings on refusals and traps need."""

    def __init__(self, rules: RuleSet | None, *, in_depth: bool) -> None:
        self._rules, self._in_depth = rules, in_depth
        self.statuses: Counter[str] = Counter()
        self.days: Counter[int] = Counter()
        self.sections: Counter[str] = Counter()
        self.with_query = self.refused = self.blocked = 0
        self.by_rule: dict[PathRule, Blocked] = {}
        self.pages, self.robots = DailyAnswers(), DailyAnswers()
        self.sample = Sample()
        self.lost_days = False

    @property
    def requests(self) -> int:
        return self.statuses.total()

    def add(self, log: str, requests: list[LogRequest]) -> None:
        self.statuses.update([request.status for request in requests])
        self.days.update([request.minute // DAY for request in requests])
        section_of = re.compile(_SECTION).match
        self.sections.update([found[0] for request in requests if (found := section_of(request.url))])
        trim(self.sections)
        self._add_by_url(log, requests)
        if len(self.days) > MOST_DAYS:
            self._forget_oldest_days()

    def _forget_oldest_days(self) -> None:
        self.lost_days = True
        for day in sorted(self.days)[:-MOST_DAYS]:
            del self.days[day]
            self.pages.forget(day)
            self.robots.forget(day)

    def _add_blocked(self, rule: PathRule, request: LogRequest) -> None:
        self.blocked += 1
        blocked = self.by_rule.get(rule)
        if blocked is None:
            if len(self.by_rule) == _MOST_RULES:
                del self.by_rule[min(self.by_rule, key=lambda other: self.by_rule[other].count)]
            blocked = self.by_rule[rule] = Blocked()
        blocked.count += 1
        blocked.last = max(blocked.last, request.minute)
        url = request.url[:_LONGEST_URL]
        if len(blocked.examples) < _EXAMPLES and url not in blocked.examples:
            blocked.examples.append(url)

    def _add_by_url(self, log: str, requests: list[LogRequest]) -> None:
        page_days, with_query = [], []
        for request in requests:
            url = request.url
            if "?" in url:
                self.with_query += 1
            rule = self._rules.decide(url) if self._rules else None
            if rule and not rule.allow:
                self._add_blocked(rule, request)
                continue
            if request.method not in FETCHES or not url:
                continue
            if url == ROBOTS_PATH:
                self.robots.asked[request.minute // DAY] += 1
            else:
                page_days.append(request.minute // DAY)
            if request.status in REFUSALS and not re.search(_PROBE, url):
                self._add_refused(log, request)
            if "?" in url:
                with_query.append(request)
        if self._in_depth:
            self.pages.asked.update(page_days)
            self.sample.add(log, with_query)

    def _add_refused(self, log: str, request: LogRequest) -> None:
        self.refused += 1
        if self._in_depth:
            answers = self.robots if request.url == ROBOTS_PATH else self.pages
            place = LogPlace(log, request.line)
            answers.refuse(Refusal(request.minute, place, request.url[:100], request.status))

"""What one crawler did. Every collection here has a fixed size, whatever the log holds."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from operator import itemgetter
from random import Random
from typing import NamedTuple

from robots_lint.logs.formats import FETCHES, Request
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
_SECTION = re.compile(r"/(?:[a-z][a-z](?:[-_][A-Za-z][A-Za-z])?/)?(?:[^/?]{1,60}[/?])?|").match
# Scanners borrow crawlers' names to look for these, and a site does well to refuse them.
_IS_PROBE = re.compile(r"/\.(?!well-known/)|/wp-(?:login|config|admin)|/xmlrpc\.php").search


class Place(NamedTuple):
    log: str
    line: int


class Sighting(NamedTuple):
    minute: int
    place: Place
    url: str
    status: str


class Refusals:
    """Those of one day."""

    __slots__ = ("count", "first", "hours", "is_one_url", "last", "lead", "status")

    def __init__(self, first: Sighting) -> None:
        self.count, self.first, self.last, self.is_one_url = 0, first, first.minute, True
        self.status, self.lead = first.status, 0  # the majority's, by Boyer and Moore's vote
        self.hours = array("I", [0] * 24)

    def add(self, seen: Sighting) -> None:
        self.count += 1
        self.hours[seen.minute % DAY // 60] += 1
        self.status = self.status if self.lead else seen.status
        self.lead += 1 if seen.status == self.status else -1
        self.is_one_url = self.is_one_url and seen.url == self.first.url
        self.first, self.last = min(self.first, seen), max(self.last, seen.minute)

    @property
    def span(self) -> tuple[int, int]:
        """The first and the last minute. Stray errors, hours away from an outage, do not lengthen it."""
        midnight = self.last - self.last % DAY
        busy = [hour for hour, number in enumerate(self.hours) if number >= _STRAY * max(self.hours)]
        return max(self.first.minute, midnight + 60 * busy[0]), min(self.last, midnight + 60 * (busy[-1] + 1))


class Answers:
    """By day, how many requests of a kind were made, and which of them were refused."""

    def __init__(self) -> None:
        self.asked: Counter[int] = Counter()
        self.refused: dict[int, Refusals] = {}

    def refuse(self, seen: Sighting) -> None:
        day = seen.minute // DAY
        if day not in self.refused:
            self.refused[day] = Refusals(seen)
        self.refused[day].add(seen)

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
        self.total = 0
        self.urls: list[tuple[str, Place]] = []
        self._random = Random(0).random

    def add(self, log: str, queries: Sequence[tuple[str, int]]) -> None:
        urls, random = self.urls, self._random
        for total, (url, line) in enumerate(queries, self.total + 1):
            if total <= _SAMPLE:
                urls.append((url[:_LONGEST_URL], Place(log, line)))
            elif (slot := int(random() * total)) < _SAMPLE:
                urls[slot] = url[:_LONGEST_URL], Place(log, line)
        self.total += len(queries)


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
        self.pages, self.robots = Answers(), Answers()
        self.sample = Sample()
        self.lost_days = False

    @property
    def requests(self) -> int:
        return self.statuses.total()

    def add(self, log: str, requests: list[Request]) -> None:
        """Whole columns are counted at once, which keeps the loops out of Python."""
        *_, minutes, _, urls, statuses = zip(*requests, strict=True)
        self.statuses.update(statuses)
        self.days.update([minute // DAY for minute in minutes])
        self.sections.update(map(itemgetter(0), map(_SECTION, urls)))  # type: ignore[arg-type]
        self.with_query += len([url for url in urls if "?" in url])
        self._add_allowed(log, self._allowed(requests, urls))
        trim(self.sections)
        for day in sorted(self.days)[:-MOST_DAYS] if len(self.days) > MOST_DAYS else ():
            del self.days[day]
            self.pages.forget(day)
            self.robots.forget(day)
            self.lost_days = True

    def _allowed(self, requests: list[Request], urls: Sequence[str]) -> list[Request]:
        if self._rules is None:
            return requests
        decided = list(map(self._rules.decide, urls))
        for request, rule in compress(zip(requests, decided, strict=True), decided):
            if rule and not rule.allow:
                self._add_blocked(rule, request)
        return list(compress(requests, [rule is None or rule.allow for rule in decided]))

    def _add_blocked(self, rule: PathRule, request: Request) -> None:
        *_, minute, _, url, _ = request
        self.blocked += 1
        blocked = self.by_rule.get(rule)
        if blocked is None:
            if len(self.by_rule) == _MOST_RULES:
                del self.by_rule[min(self.by_rule, key=lambda each: self.by_rule[each].count)]
            blocked = self.by_rule[rule] = Blocked()
        blocked.count += 1
        blocked.last = max(blocked.last, minute)
        if len(blocked.examples) < _EXAMPLES and url[:_LONGEST_URL] not in blocked.examples:
            blocked.examples.append(url[:_LONGEST_URL])

    def _add_allowed(self, log: str, requests: list[Request]) -> None:
        pages, queries = [], []
        for line, _, _, _, minute, method, url, status in requests:
            if method not in FETCHES or not url:
                continue
            if url == ROBOTS_PATH:
                self.robots.asked[minute // DAY] += 1
            else:
                pages.append(minute // DAY)
            if status in REFUSALS and not _IS_PROBE(url):
                self.refused += 1
                if self._in_depth:
                    answers = self.robots if url == ROBOTS_PATH else self.pages
                    answers.refuse(Sighting(minute, Place(log, line), url[:100], status))
            if "?" in url:
                queries.append((url, line))
        if self._in_depth:
            self.pages.asked.update(pages)
            self.sample.add(log, queries)

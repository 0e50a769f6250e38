"""What one crawler did. Every collection here has a fixed size, whatever the log holds."""

import re
from array import array
from collections import Counter
from typing import NamedTuple

from robots_lint.logs.requests import FETCHES, NO_STATUS, LogRequest
from robots_lint.logs.times import DAY
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.urls import ROBOTS_PATH, without_values

MOST_DAYS = 400
NOT_FOUND = ("404", "410")
REDIRECTS = ("301", "302", "303", "307", "308")
# Firewalls answer with all sorts of statuses, and with none. 416 answers a request for a part of a file.
REFUSALS = frozenset([NO_STATUS, *map(str, range(400, 1000))]) - {*NOT_FOUND, "416"}
# Any site gives these for some URLs. They turn a crawler away only if it gets nothing else. 202 is AWS WAF's challenge.
_NO_PAGE = (*NOT_FOUND, "202", "302", "303", "307")
_NOTABLE = REFUSALS.union(_NO_PAGE, REDIRECTS)

_MOST_KEYS = 200
_MOST_RULES = 50
_SAMPLE = 1000
_STRAY = 0.1  # of the worst hour's refusals
_LONGEST_URL = 300
_SECTION = r"/(?:[a-z][a-z](?:[-_][A-Za-z][A-Za-z])?/)?(?:[^/?;]{1,60}[/?])?|"
_PROBES = ("/.", "/wp-login", "/wp-config", "/wp-admin", "/xmlrpc.php")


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
        if refusal.minute < self.first.minute:
            self.first = refusal
        elif refusal.minute > self.last:
            self.last = refusal.minute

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
        self.without_page: dict[int, DayOfRefusals] = {}  # not found, or sent elsewhere for now

    def add(self, refusal: Refusal) -> None:
        days = self.refused if refusal.status in REFUSALS else self.without_page
        day = refusal.minute // DAY
        if day not in days:
            days[day] = DayOfRefusals(refusal)
        days[day].add(refusal)

    def forget(self, day: int) -> None:
        del self.asked[day]
        self.refused.pop(day, None)
        self.without_page.pop(day, None)


class BlockedRequests:
    """The requests for URLs that one rule blocks."""

    def __init__(self, example: str) -> None:
        self.count = self.last = 0
        self.example = example


class QuerySample:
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


def trim(counts: Counter[str], most: int = _MOST_KEYS) -> None:
    """Drop the rare keys. A common one stays, short of what it had when it was rare."""
    if len(counts) > 2 * most:
        common = dict(counts.most_common(most))
        counts.clear()
        counts.update(common)


class UrlCounts:
    """A number of requests, and the URLs that most of them were for, without the values of their queries."""

    def __init__(self, most: int) -> None:
        self.requests = 0
        self._most = most
        self._urls: Counter[str] = Counter()

    def add(self, url: str) -> None:
        self.requests += 1
        url = without_values(url[:_LONGEST_URL])
        self._urls[url] = self._urls.get(url, 0) + 1
        if len(self._urls) > 2 * self._most:
            trim(self._urls, self._most)

    def most_requested(self) -> list[tuple[str, int]]:
        return [(url, number) for url, number in self._urls.most_common(self._most) if url]


class RequestCounts:
    """With `in_depth`, it also keeps what findings on refusals and traps need."""

    def __init__(self, rules: RuleSet | None, most_urls: int, *, in_depth: bool) -> None:
        self._rules, self._in_depth = rules, in_depth
        self.statuses: Counter[str] = Counter()
        self.days: Counter[int] = Counter()
        self.sections: Counter[str] = Counter()
        self.refused, self.blocked, self.not_found, self.redirected, self.with_query = (
            UrlCounts(most_urls) for _ in range(5)
        )
        self.by_rule: dict[PathRule, BlockedRequests] = {}
        self.pages, self.robots = DailyAnswers(), DailyAnswers()
        self.sample = QuerySample()
        self.lost_days = False

    @property
    def requests(self) -> int:
        return self.statuses.total()

    def add(self, log: str, requests: list[LogRequest]) -> None:
        self.statuses.update([request.status for request in requests])
        by_day = Counter([request.minute // DAY for request in requests])
        self.days.update(by_day)
        section_of = re.compile(_SECTION).match
        self.sections.update([found[0] for request in requests if (found := section_of(request.url))])
        trim(self.sections)
        self._add_by_url(log, requests, by_day)
        if len(self.days) > MOST_DAYS:
            self._forget_oldest_days()

    def _forget_oldest_days(self) -> None:
        self.lost_days = True
        for day in sorted(self.days)[:-MOST_DAYS]:
            del self.days[day]
            self.pages.forget(day)
            self.robots.forget(day)

    def _add_by_url(self, log: str, requests: list[LogRequest], by_day: Counter[int]) -> None:
        not_for_pages: Counter[int] = Counter()
        with_query = []
        for request in requests:
            url = request.url
            rule = self._rules.decide(url) if self._rules else None
            is_allowed_fetch = request.method in FETCHES and url != ""
            if rule and not rule.allow:
                is_allowed_fetch = False
                self._add_blocked(rule, request)
            if not is_allowed_fetch:
                not_for_pages[request.minute // DAY] += 1
            elif url == ROBOTS_PATH:
                not_for_pages[request.minute // DAY] += 1
                self.robots.asked[request.minute // DAY] += 1
            if "?" in url:
                self.with_query.add(url)
                if is_allowed_fetch:
                    with_query.append(request)
            if request.status in _NOTABLE:
                self._add_by_status(log, request, is_allowed_fetch)
        if self._in_depth:
            self.pages.asked.update(by_day - not_for_pages)
            self.sample.add(log, with_query)

    def _add_blocked(self, rule: PathRule, request: LogRequest) -> None:
        self.blocked.add(request.url)
        blocked = self.by_rule.get(rule)
        if blocked is None:
            if len(self.by_rule) == _MOST_RULES:
                del self.by_rule[min(self.by_rule, key=lambda other: self.by_rule[other].count)]
            blocked = self.by_rule[rule] = BlockedRequests(request.url[:_LONGEST_URL])
        blocked.count += 1
        blocked.last = max(blocked.last, request.minute)

    def _add_by_status(self, log: str, request: LogRequest, is_allowed_fetch: bool) -> None:
        url, status = request.url, request.status
        is_robots = url == ROBOTS_PATH
        if status in REDIRECTS:
            self.redirected.add(url)
        elif status in NOT_FOUND and not is_robots:  # a missing robots.txt is no broken page
            self.not_found.add(url)
        is_failure = status in REFUSALS or status in (NOT_FOUND if is_robots else _NO_PAGE)
        if not (is_failure and is_allowed_fetch) or _is_probe(url):
            return
        if status in REFUSALS:
            self.refused.add(url)
        if self._in_depth:
            answers = self.robots if is_robots else self.pages
            answers.add(Refusal(request.minute, LogPlace(log, request.line), url[:100], status))


def _is_probe(url: str) -> bool:
    """Scanners borrow crawlers' names to look for secrets and logins, and a site does well to refuse them."""
    return any(piece in url for piece in _PROBES) and "/.well-known/" not in url

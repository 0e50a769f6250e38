"""All the crawlers of a run's logs: who is real, who is fake, and on which host."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from robots_lint.logs.requests import UNVERIFIED, VERIFIED, LogRequest, Memo
from robots_lint.logs.tally import LogPlace, Tally, trim
from robots_lint.protocol.crawlers import AI_PURPOSES, KNOWN, REPORTED, purpose_of
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import same_host

if TYPE_CHECKING:
    from robots_lint.logs.ranges import Verifier

OTHERS = "(other crawlers)"

_MOST_UNKNOWN = 150
_LONGEST_HOST = 253
_TURNED_AWAY = ("401", "403", "429", "444")  # nginx logs 444 where it hangs up
# Refusing other crawlers is ordinary, and costs a site no visitors.
_WANTED = ("search", *AI_PURPOSES, "social")


class Impostors:
    def __init__(self) -> None:
        self.count = self.let_in = 0
        self.networks: Counter[str] = Counter()  # of those that were let in
        self.first: LogPlace | None = None

    def add(self, log: str, request: LogRequest, network: str) -> None:
        self.count += 1
        if request.status not in _TURNED_AWAY:
            self.let_in += 1
            self.networks[network] += 1
            self.first = self.first or LogPlace(log, request.line)


class Visitor:
    """Everything that came under one crawler's name."""

    def __init__(self, token: str, verifier: Verifier | None, robots: RobotsFile | None) -> None:
        self.token, self.verifier = token, verifier
        self.purpose = purpose_of(token)
        is_wanted = self.purpose in _WANTED and KNOWN[token.lower()].caveat != REPORTED
        self.rules = robots.rules_for(token) if robots and token != OTHERS else None
        self.verified = Tally(self.rules, in_depth=True)
        self.rest = Tally(self.rules, in_depth=is_wanted)
        self.impostors = Impostors()

    @property
    def requests(self) -> int:
        return self.verified.requests + self.rest.requests

    @property
    def unverified(self) -> int:
        return self.rest.requests - self.impostors.count

    @property
    def real(self) -> Tally:
        """The requests that are taken for the crawler's own."""
        if self.verified.requests or self.impostors.count:
            return self.verified
        return self.rest

    def add(self, log: str, requests: list[LogRequest]) -> None:
        if self.verifier is None:
            self.rest.add(log, requests)
            return
        standings = self.verifier.standings
        verified, rest = [], []
        for request in requests:
            standing = standings[request.address]
            if standing == VERIFIED:
                verified.append(request)
                continue
            rest.append(request)
            if standing != UNVERIFIED:
                self.impostors.add(log, request, standing)
        trim(self.impostors.networks)
        self.verified.add(log, verified)
        self.rest.add(log, rest)


def by_weight(visitors: Iterable[Visitor]) -> list[Visitor]:
    """Search crawlers first, as they bring a site its readers; then those that are known to be real."""
    return sorted(
        visitors,
        key=lambda visitor: (visitor.purpose != "search", -visitor.verified.requests, -visitor.real.requests),
    )


class Census:
    """With a `host`, requests that name another are left out."""

    def __init__(self, verifiers: Mapping[str, Verifier], robots: RobotsFile | None, host: str) -> None:
        self._verifiers, self._robots, self.host = verifiers, robots, host
        self._visitors: dict[str, Visitor] = {}
        self._unknown = 0
        self._is_ours = Memo(lambda name: not name or same_host(name[:_LONGEST_HOST], host))
        self.hosts: Counter[str] = Counter()
        self.elsewhere = 0
        self.is_proxied = False

    def add(self, log: str, requests: list[LogRequest]) -> None:
        for host, number in Counter([request.host for request in requests]).items():
            if host:
                self.hosts[host[:_LONGEST_HOST]] += number
        trim(self.hosts)
        if self.host:
            ours = [request for request in requests if self._is_ours[request.host]]
            self.elsewhere += len(requests) - len(ours)
            requests = ours
        by_token: dict[str, list[LogRequest]] = defaultdict(list)
        for request in requests:
            by_token[request.crawler].append(request)
        for token, own in by_token.items():
            self._visitor(token).add(log, own)

    def _visitor(self, token: str) -> Visitor:
        name = token.lower()
        if name not in self._visitors and name not in KNOWN and name not in self._verifiers:
            is_named = self._robots is not None and name in self._robots.by_token
            most = 2 * _MOST_UNKNOWN if is_named else _MOST_UNKNOWN
            if self._unknown < most:
                self._unknown += 1
            else:
                token = name = OTHERS
        if name not in self._visitors:
            self._visitors[name] = Visitor(token, self._verifiers.get(name), self._robots)
        return self._visitors[name]

    def close(self) -> list[Visitor]:
        """The visitors, busiest first. Where none verifies, the addresses are likely a proxy's."""
        visitors = sorted(self._visitors.values(), key=lambda visitor: (-visitor.requests, visitor.token))
        covered = [visitor for visitor in visitors if visitor.verifier]
        self.is_proxied = bool(covered) and not any(visitor.verified.requests for visitor in covered)
        if self.is_proxied:
            for visitor in covered:
                visitor.impostors = Impostors()
        return visitors

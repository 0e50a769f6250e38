"""The requests of a run's logs by crawler: which are real, which are fake, and for which host."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from robots_lint.logs.counts import REFUSALS, LogPlace, RequestCounts, UrlCounts, trim
from robots_lint.logs.requests import LogRequest, cached
from robots_lint.protocol.crawlers import AI_PURPOSES, KNOWN, REPORTED, purpose_of
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import same_host

if TYPE_CHECKING:
    from robots_lint.logs.addresses import Verifier

OTHERS = "(other crawlers)"

_MOST_UNKNOWN = 150
_LONGEST_HOST = 253
_MOST_URLS, _MOST_URLS_FOR_SEARCH = 50, 1000
# Refusing other crawlers is ordinary, and costs a site no visitors.
_WANTED = ("search", *AI_PURPOSES, "social")


class Impostors:
    def __init__(self) -> None:
        self.count = self.let_in = 0
        self.networks: Counter[str] = Counter()  # of those that were let in
        self.first: LogPlace | None = None
        self.urls = UrlCounts(_MOST_URLS)

    def add(self, log: str, request: LogRequest, network: str) -> None:
        self.count += 1
        self.urls.add(request.url)
        if request.status not in REFUSALS:
            self.let_in += 1
            self.networks[network] += 1
            self.first = self.first or LogPlace(log, request.line)


class LoggedCrawler:
    """Everything that came under one crawler's name."""

    def __init__(self, token: str, verifier: Verifier | None, robots: RobotsFile | None) -> None:
        self.token, self.verifier = token, verifier
        self.purpose = purpose_of(token)
        self.is_wanted = self.purpose in _WANTED and KNOWN[token.lower()].caveat != REPORTED
        self.rules = robots.rules_for(token) if robots and token != OTHERS else None
        self.verified = 0
        self.impostors = Impostors()
        self.possible_proxies: Counter[str] = Counter()  # the networks that claim to forward its requests
        self.real = self._new_counts()  # all requests but the impostors'
        self._with_impostors = self._new_counts()  # needed only while no request is verified

    def _new_counts(self) -> RequestCounts:
        most_urls = _MOST_URLS_FOR_SEARCH if self.purpose == "search" else _MOST_URLS
        return RequestCounts(self.rules, most_urls, in_depth=self.is_wanted or self.verifier is not None)

    @property
    def requests(self) -> int:
        return self.real.requests + self.impostors.count

    @property
    def unverified(self) -> int:
        return self.real.requests - self.verified

    @property
    def is_verified(self) -> bool:
        """Whether most of the requests that count as its own are known to be."""
        return self.verified > self.unverified

    def add(self, log: str, requests: list[LogRequest]) -> None:
        if self.verifier is None:
            self.real.add(log, requests)
            return
        sender_of = self.verifier.sender_of
        real = []
        for request in requests:
            sender = sender_of(request.address)
            if sender.is_verified:
                self.verified += 1
            elif sender.impostor and self.verifier.is_named_in(request.text):
                self.possible_proxies[sender.impostor] += 1
            elif sender.impostor:
                self.impostors.add(log, request, sender.impostor)
                continue
            real.append(request)
        trim(self.impostors.networks)
        trim(self.possible_proxies)
        self.real.add(log, real)
        if not self.verified:
            self._with_impostors.add(log, requests)

    def count_impostors_as_real(self) -> None:
        self.real, self.impostors = self._with_impostors, Impostors()


def by_importance(crawlers: Iterable[LoggedCrawler]) -> list[LoggedCrawler]:
    """Search crawlers first, as they bring a site its readers; then those that are known to be real."""
    return sorted(
        crawlers,
        key=lambda crawler: (crawler.purpose != "search", -crawler.verified, -crawler.real.requests),
    )


class CrawlerCounter:
    """With a `host`, requests that name another are left out."""

    def __init__(self, verifiers: Mapping[str, Verifier], robots: RobotsFile | None, host: str) -> None:
        self._verifiers, self._robots, self.host = verifiers, robots, host
        self._crawlers: dict[str, LoggedCrawler] = {}
        self._unknown = 0
        self._is_ours = cached(lambda name: not name or same_host(name[:_LONGEST_HOST], host))
        self.hosts: Counter[str] = Counter()
        self.for_other_hosts = 0

    def add(self, log: str, requests: list[LogRequest]) -> None:
        self.hosts.update([request.host[:_LONGEST_HOST] for request in requests if request.host])
        trim(self.hosts)
        if self.host:
            ours = [request for request in requests if self._is_ours(request.host)]
            self.for_other_hosts += len(requests) - len(ours)
            requests = ours
        by_token: dict[str, list[LogRequest]] = defaultdict(list)
        for request in requests:
            by_token[request.crawler].append(request)
        for token, own in by_token.items():
            self._crawler(token).add(log, own)

    def _crawler(self, token: str) -> LoggedCrawler:
        name = token.lower()
        if name not in self._crawlers and name not in KNOWN and name not in self._verifiers:
            is_named = self._robots is not None and name in self._robots.by_token
            most = 2 * _MOST_UNKNOWN if is_named else _MOST_UNKNOWN
            if self._unknown < most:
                self._unknown += 1
            else:
                token = name = OTHERS
        if name not in self._crawlers:
            self._crawlers[name] = LoggedCrawler(token, self._verifiers.get(name), self._robots)
        return self._crawlers[name]

    def finish(self) -> list[LoggedCrawler]:
        """The crawlers, busiest first. Where no request is verified, the addresses are likely a proxy's."""
        crawlers = sorted(self._crawlers.values(), key=lambda crawler: (-crawler.requests, crawler.token))
        if not any(crawler.verified for crawler in crawlers):
            for crawler in crawlers:
                if crawler.verifier:
                    crawler.count_impostors_as_real()
        return crawlers

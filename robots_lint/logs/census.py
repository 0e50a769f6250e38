"""All the crawlers of a run's logs: who is real, who is fake, and on which host."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from operator import itemgetter

from robots_lint.logs.formats import Request
from robots_lint.logs.memo import Memo
from robots_lint.logs.ranges import UNVERIFIED, VERIFIED, Verifier
from robots_lint.logs.tally import Place, Tally, trim
from robots_lint.protocol.crawlers import KNOWN, REPORTED, purpose_of
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import same_host

OTHERS = "(other crawlers)"

_MOST_UNKNOWN = 150
_LONGEST_HOST = 253
_TURNED_AWAY = ("401", "403", "429", "444")  # nginx logs 444 where it hangs up
# Refusing other crawlers is ordinary, and costs a site no visitors.
_WANTED = ("search", "ai-search", "ai-user", "ai-training", "social")


class Impostors:
    def __init__(self) -> None:
        self.count = self.let_in = 0
        self.networks: Counter[str] = Counter()  # of those that were let in
        self.first: Place | None = None


class Visitor:
    """Everything that came under one crawler's name."""

    def __init__(self, token: str, verifier: Verifier | None, robots: RobotsFile | None) -> None:
        self.token, self.verifier = token, verifier
        self.purpose = purpose_of(token)
        self.job = self.purpose  # old name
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
        return self.verified if self.verified.requests or self.impostors.count else self.rest

    def add(self, log: str, requests: list[Request]) -> None:
        if self.verifier is None:
            self.rest.add(log, requests)
            return
        standings = list(map(self.verifier.standings.__getitem__, map(itemgetter(3), requests)))
        if verified := list(compress(requests, map(VERIFIED.__eq__, standings))):
            self.verified.add(log, verified)
        if rest := list(compress(requests, map(VERIFIED.__ne__, standings))):
            self.rest.add(log, rest)
            self._add_impostors(log, rest, [each for each in standings if each != VERIFIED])

    def _add_impostors(self, log: str, requests: list[Request], standings: list[str]) -> None:
        impostors = self.impostors
        for (line, *_, status), network in zip(requests, standings, strict=True):
            impostors.count += network != UNVERIFIED
            if network != UNVERIFIED and status not in _TURNED_AWAY:
                impostors.let_in += 1
                impostors.networks[network] += 1
                impostors.first = impostors.first or Place(log, line)
        trim(impostors.networks)


def by_weight(visitors: Iterable[Visitor]) -> list[Visitor]:
    """Search crawlers first, as they bring a site its readers; then those that are known to be real."""
    return sorted(
        visitors, key=lambda each: (each.purpose != "search", -each.verified.requests, -each.real.requests)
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

    def add(self, log: str, requests: list[Request]) -> None:
        hosts = list(map(itemgetter(2), requests))
        self.hosts.update({host[:_LONGEST_HOST]: number for host, number in Counter(hosts).items() if host})
        trim(self.hosts)
        if self.host:
            requests = list(compress(requests, map(self._is_ours.__getitem__, hosts)))
            self.elsewhere += len(hosts) - len(requests)
        by_token: dict[str, list[Request]] = defaultdict(list)
        for request in requests:
            by_token[request[1]].append(request)
        for token, own in by_token.items():
            self._visitor(token).add(log, own)

    def _visitor(self, token: str) -> Visitor:
        name = token.lower()
        if name not in self._visitors and name not in KNOWN and name not in self._verifiers:
            is_named = self._robots is not None and name in self._robots.by_token
            self._unknown += 1
            if self._unknown > _MOST_UNKNOWN * (2 if is_named else 1):
                token = name = OTHERS
                self._unknown -= 1
        if name not in self._visitors:
            self._visitors[name] = Visitor(token, self._verifiers.get(name), self._robots)
        return self._visitors[name]

    def close(self) -> list[Visitor]:
        """The visitors, busiest first. Where none verifies, the addresses are likely a proxy's."""
        visitors = sorted(self._visitors.values(), key=lambda each: (-each.requests, each.token))
        covered = [each for each in visitors if each.verifier]
        self.is_proxied = bool(covered) and not any(each.verified.requests for each in covered)
        for each in covered if self.is_proxied else ():
            each.impostors = Impostors()
        return visitors

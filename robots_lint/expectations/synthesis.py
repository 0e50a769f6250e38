"""Finding rules that meet a set of claims. Whatever is found is proved afterwards by the caller."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import is_url, overlaps, regions
from robots_lint.analysis.search import find_witness, natural_url
from robots_lint.errors import InputError
from robots_lint.expectations.claims import Claim, Expectation
from robots_lint.protocol.lines import parse_line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule, from_glob, matches, path_rules
from robots_lint.text import quote

_PASSES = 40
_MOST_RULES_TO_PRUNE = 150


class Need(NamedTuple):
    """A claim about one glob. A URL list makes one of each URL."""

    glob: str
    allowed: bool
    claim: Claim
    expectation: Expectation

    def covers(self, url: str) -> bool:
        return matches(self.glob.split("*"), url) and not self.expectation.excepts(url)


class Directive(NamedTuple):
    allow: bool
    pattern: str
    reason: str

    def __str__(self) -> str:
        return f"{'Allow' if self.allow else 'Disallow'}: {self.pattern}"


class Needs:
    """What one crawler must and must not fetch."""

    def __init__(self, needs: list[Need], budget: Budget) -> None:
        self.needs, self._budget = needs, budget
        self._exact = {(need.allowed, need.glob): need for need in needs if "*" not in need.glob}
        self._wild = [need for need in needs if "*" in need.glob]

    def _opposition(self, need: Need) -> Iterator[tuple[Need, str]]:
        """The needs that want the opposite for some URL, each with that URL."""
        if "*" not in need.glob:
            same = self._exact.get((not need.allowed, need.glob))
            rivals = chain([same] if same else [], self._wild)
        else:
            rivals = chain(self._wild, self._exact.values())
        for rival in rivals:
            if rival.allowed != need.allowed and (url := self._shared_url(need, rival)):
                yield rival, url

    def _shared_url(self, a: Need, b: Need) -> str | None:
        def both(url: str) -> bool:
            return is_url(url) and a.covers(url) and b.covers(url)

        candidates: Iterable[str]
        if "*" not in a.glob:
            candidates = [a.glob]
        elif "*" not in b.glob:
            candidates = [b.glob]
        else:
            candidates = (url for region in regions(a.glob) for url in overlaps(region, b.glob, self._budget))
        for url in candidates:
            if both(url):
                return natural_url(url, both)
        return None

    def refuse_contradictions(self, agent: str) -> None:
        for need in self.needs:
            if conflict := next(self._opposition(need), None):
                rival, url = conflict
                raise InputError(
                    f"{need.claim.origin} and {rival.claim.origin} contradict each other: for {agent}, "
                    f"{url} must be {need.claim.expected} because of {quote(need.claim.text)}, "
                    f"and {rival.claim.expected} because of {quote(rival.claim.text)}"
                )

    def with_wishes(self, wishes: list[Need]) -> Needs:
        """These needs, and the wishes as far as no need wants otherwise."""
        kept = []
        for wish in wishes:
            exceptions = (*wish.expectation.exceptions, *(rival.glob for rival, _ in self._opposition(wish)))
            kept.append(wish._replace(expectation=wish.expectation._replace(exceptions=exceptions)))
        return Needs([*kept, *self.needs], self._budget)

    def openings(self) -> list[Need]:
        """Whoever writes `except` under a blocked claim most likely wants those URLs open."""
        return [
            need._replace(
                glob=glob, allowed=True, expectation=need.expectation._replace(exceptions=(), reason="")
            )
            for need in self._wild
            if not need.allowed
            for exception in need.expectation.exceptions
            for region in regions(need.glob)
            for glob in overlaps(region, exception, self._budget)
            if is_url(glob)
        ]

    def unmet(self, rules: RuleSet) -> Iterator[tuple[Need, str]]:
        for need in self.needs:
            if "*" not in need.glob:
                breaks = rules.allows(need.glob) != need.allowed and need.covers(need.glob)
                url = need.glob if breaks else None
            else:
                url = find_witness(need.glob, rules, not need.allowed, self._budget, accept=need.covers)
            if url:
                yield need, url

    def are_met(self, directives: list[Directive]) -> bool:
        return next(self.unmet(to_rule_set(directives)), None) is None

    def solve(self) -> list[Directive] | None:
        """Fix each breach with a rule that outranks its cause, until none is left; then drop spare rules."""
        directives: dict[tuple[bool, str], Directive] = {}
        try:
            for _ in range(_PASSES):
                rules = to_rule_set(list(directives.values()))
                repairs = [self._repair(need, url, rules.decide(url)) for need, url in self.unmet(rules)]
                if not repairs:
                    return self._pruned(list(directives.values()))
                for repair in repairs:
                    directives.setdefault((repair.allow, repair.pattern), repair)
        except Undecided:
            pass
        return None

    def _repair(self, need: Need, witness: str, culprit: PathRule | None) -> Directive:
        def outranks(pattern: str) -> bool:
            return culprit is None or len(pattern) + need.allowed > len(culprit.pattern)

        # The claim's own pattern reads best. Failing that, the part of it that the culprit holds.
        own = next((region for region in regions(need.glob) if matches(region.split("*"), witness)), witness)
        pattern = from_glob(own)
        if not outranks(pattern):
            pattern = from_glob(witness)
            if not outranks(pattern) and witness[-1] == "*":
                pattern = witness
        while not outranks(pattern) and "*" in pattern:
            pattern = pattern.replace("*", "**", 1)
        if not outranks(pattern) and culprit:
            # A single URL has no star to repeat, so this also matches the URLs that end like it.
            cut = witness.rfind("/", 0, -1) + 1 or 1
            pattern = f"{witness[:cut]}{'*' * (len(culprit.pattern) - len(witness))}{witness[cut:]}$"
        return Directive(need.allowed, pattern, need.expectation.reason)

    def _pruned(self, directives: list[Directive]) -> list[Directive]:
        if len(directives) <= _MOST_RULES_TO_PRUNE:
            for directive in sorted(directives, key=lambda directive: -len(directive.pattern)):
                rest = [other for other in directives if other != directive]
                if self.are_met(rest):
                    directives = rest
        return directives


def to_rule_set(directives: list[Directive]) -> RuleSet:
    lines = (parse_line(str(directive).encode(), number, 0) for number, directive in enumerate(directives, 1))
    return RuleSet(rule for line in lines for rule in path_rules(line))

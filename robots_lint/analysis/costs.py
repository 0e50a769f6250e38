"""What a change costs: the listed URLs whose verdict it turns round, with their clicks and requests."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from robots_lint.analysis.changed_urls import Flip, Flips, Sides
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group, RobotsFile

CLICKS = "clicks"
REQUESTS = "requests"

# A normalised path, its clicks and its requests. There may be millions, so it is a bare tuple.
Visits = tuple[str, int, int]


class Traffic(Protocol):
    def units(self) -> frozenset[str] | None:
        """Which of CLICKS and REQUESTS the lists have. None where there is no URL to count."""

    def visits(self) -> Iterable[Visits]:
        """Each distinct path once."""


class Cost(NamedTuple):
    urls: int = 0
    clicks: int = 0
    requests: int = 0

    @staticmethod
    def total(costs: Iterable["Cost"]) -> "Cost":
        return Cost(*map(sum, zip(*costs, strict=True)))


class _Tally:
    """The URLs that flip through one pair of rules."""

    __slots__ = ("clicks", "example", "requests", "urls")

    def __init__(self, example: str) -> None:
        self.example = example
        self.urls = self.clicks = self.requests = 0


class _Alike:
    """One rule set for all groups that have the same rules, as a block list with a group a name does."""

    def __init__(self, robots: RobotsFile) -> None:
        self._robots = robots
        self._by_keys: dict[tuple[tuple[bool, str], ...], Group] = {}
        self._first: dict[Group, Group] = {}

    def rules_of(self, groups: tuple[Group, ...]) -> RuleSet:
        for group in groups:
            if group not in self._first:
                self._first[group] = self._by_keys.setdefault(tuple(rule.key for rule in group.rules), group)
        firsts = tuple(self._first[group] for group in groups)
        # Of two rules that tie, the earlier decides, so the groups must keep their order.
        in_order = list(firsts) == sorted(firsts, key=lambda group: group.agents[0].number)
        return self._robots.rules_of(firsts if in_order else groups)


def costs_of(
    old: RobotsFile, new: RobotsFile, flips: Mapping[Sides, Flips], traffic: Traffic
) -> dict[Sides, dict[Flip, Cost]]:
    """For each crawler's groups, every URL that flips is counted under exactly one flip."""
    before, after = _Alike(old), _Alike(new)
    pairs = {sides: (before.rules_of(sides.was), after.rules_of(sides.now)) for sides in flips}
    tallies = _tally(pairs.values(), traffic.visits())
    costs: dict[Sides, dict[Flip, Cost]] = {sides: {} for sides in flips}
    for sides, found in costs.items():
        for tally in tallies[pairs[sides]].values():
            flip, cost = flips[sides].behind(tally.example), Cost(tally.urls, tally.clicks, tally.requests)
            found[flip] = Cost.total([found.get(flip, Cost()), cost])
    return costs


_Pair = tuple[RuleSet, RuleSet]
_Tallies = dict[tuple[PathRule | None, PathRule | None], _Tally]


def _tally(pairs: Iterable[_Pair], visits: Iterable[Visits]) -> dict[_Pair, _Tallies]:
    tallies: dict[_Pair, _Tallies] = {pair: {} for pair in pairs}
    rule_sets = {rules for pair in tallies for rules in pair}
    for path, clicks, requests in visits:
        decided = {rules: rules.decide(path) for rules in rule_sets}
        for (before, after), found in tallies.items():
            old, new = rules = decided[before], decided[after]
            if (old is None or old.allow) != (new is None or new.allow):
                tally = found.get(rules) or found.setdefault(rules, _Tally(path))
                tally.urls += 1
                tally.clicks += clicks
                tally.requests += requests
    return tallies

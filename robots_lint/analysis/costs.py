"""What a change costs: the listed URLs whose verdict it changes, with their clicks and requests."""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from robots_lint.analysis.changed_urls import GroupPair, VerdictChange, VerdictChanges
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group, RobotsFile

CLICKS = "clicks"
REQUESTS = "requests"
MOST_URLS = 1000  # that are kept for each change

# A normalised path, its clicks, and its requests, views or sessions. There may be millions, so it is a bare tuple.
Visits = tuple[str, int, int]


class Traffic(Protocol):
    def units(self) -> frozenset[str] | None:
        """What the lists count, such as CLICKS. None where there is no URL to count."""

    def visits(self) -> Iterable[Visits]:
        """Each distinct path once."""


class Cost(NamedTuple):
    urls: int = 0
    clicks: int = 0
    requests: int = 0
    busiest: Sequence[Visits] = ()  # in order

    @staticmethod
    def total(costs: Collection["Cost"]) -> "Cost":
        return Cost(
            sum(cost.urls for cost in costs),
            sum(cost.clicks for cost in costs),
            sum(cost.requests for cost in costs),
            _busiest(visits for cost in costs for visits in cost.busiest),
        )


def _busiest(listed: Iterable[Visits]) -> list[Visits]:
    return heapq.nlargest(MOST_URLS, listed, key=lambda visits: visits[1:])


class _Hits:
    """The URLs whose verdict changes through one pair of rules."""

    __slots__ = ("clicks", "example", "listed", "requests", "urls")

    def __init__(self, example: str) -> None:
        self.example = example
        self.urls = self.clicks = self.requests = 0
        self.listed: list[Visits] = []

    def add(self, path: str, clicks: int, requests: int) -> None:
        self.urls += 1
        self.clicks += clicks
        self.requests += requests
        self.listed.append((path, clicks, requests))
        if len(self.listed) > 2 * MOST_URLS:
            self.listed = _busiest(self.listed)


class _SharedRuleSets:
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
    old: RobotsFile, new: RobotsFile, changes: Mapping[GroupPair, VerdictChanges], traffic: Traffic
) -> dict[GroupPair, dict[VerdictChange, Cost]]:
    """For each crawler's groups, every URL whose verdict changes is counted under exactly one change."""
    before, after = _SharedRuleSets(old), _SharedRuleSets(new)
    rule_sets = {groups: (before.rules_of(groups.was), after.rules_of(groups.now)) for groups in changes}
    counted = _count_hits(rule_sets.values(), traffic.visits())
    costs: dict[GroupPair, dict[VerdictChange, Cost]] = {groups: {} for groups in changes}
    for groups, by_change in costs.items():
        for hits in counted[rule_sets[groups]].values():
            change = changes[groups].for_url(hits.example)
            cost = Cost(hits.urls, hits.clicks, hits.requests, hits.listed)
            by_change[change] = Cost.total([by_change.get(change, Cost()), cost])
    return costs


_RuleSetPair = tuple[RuleSet, RuleSet]
_HitsByRules = dict[tuple[PathRule | None, PathRule | None], _Hits]


def _count_hits(pairs: Iterable[_RuleSetPair], visits: Iterable[Visits]) -> dict[_RuleSetPair, _HitsByRules]:
    counted: dict[_RuleSetPair, _HitsByRules] = {pair: {} for pair in pairs}
    rule_sets = {rules for pair in counted for rules in pair}
    for path, clicks, requests in visits:
        decided = {rules: rules.decide(path) for rules in rule_sets}
        for (before, after), by_rules in counted.items():
            old, new = decided[before], decided[after]
            if (old is None or old.allow) != (new is None or new.allow):
                hits = by_rules.get((old, new))
                if hits is None:
                    hits = by_rules[old, new] = _Hits(path)
                hits.add(path, clicks, requests)
    return counted

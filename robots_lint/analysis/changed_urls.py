"""The rules that change a verdict, between the groups that a crawler obeyed and those that it obeys."""

from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import EVERY_URL, blocks_everything
from robots_lint.analysis.search import decide, find_witness, natural_url
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group, RobotsFile

_STEPS_PER_RULE = 400_000


class GroupPair(NamedTuple):
    """The groups of one crawler in the old version and in the new."""

    was: tuple[Group, ...]
    now: tuple[Group, ...]


class VerdictChange(NamedTuple):
    """URLs whose verdict changes, with the rule that decided them and the one that decides them now."""

    old: PathRule | None
    new: PathRule | None
    witness: str
    example: str
    everything: bool = False

    @property
    def allowed(self) -> bool:
        return self.new is None or self.new.allow

    @property
    def narrowness(self) -> tuple[bool, bool, int]:
        return not self.everything, "*" not in self.witness, len(self.witness.replace("*", ""))


class VerdictChanges:
    """One change for each added or removed rule that causes any."""

    def __init__(self, old: RobotsFile, new: RobotsFile, pair: GroupPair, budget: Budget) -> None:
        self._old, self._new, self._pair = old, new, pair
        self._by_rules: dict[tuple[PathRule | None, PathRule | None], VerdictChange] = {}
        self._by_cause: dict[PathRule | None, VerdictChange] = {}
        self.is_complete = True
        try:
            budget.spend(sum(len(group.rule_lines) for groups in pair for group in groups) // 2)
        except Undecided:
            self.is_complete = False
        else:
            self._search(budget)

    def __bool__(self) -> bool:
        return bool(self._by_rules)

    def widest_first(self) -> list[VerdictChange]:
        return sorted(self._by_rules.values(), key=lambda change: change.narrowness)

    def for_url(self, url: str) -> VerdictChange:
        """The one change that accounts for a URL whose verdict changes.

        Of the two rules that decide it, one at least is added or removed: else both versions would have
        both, and the same one would win. Where the search gave up on that rule, the URL is its witness.
        """
        before, after = self._rule_sets()
        old, new = before.decide(url), after.decide(url)
        if change := self._by_rules.get((old, new)):
            return change
        cause = new if new and not before.has(new.key) else old
        if cause not in self._by_cause:
            self._by_cause[cause] = self._by_rules[old, new] = VerdictChange(old, new, url, url)
        return self._by_cause[cause]

    def _rule_sets(self) -> tuple[RuleSet, RuleSet]:
        return self._old.rules_of(self._pair.was), self._new.rules_of(self._pair.now)

    def _search(self, budget: Budget) -> None:
        before, after = self._rule_sets()
        causes: dict[PathRule, VerdictChange] = {}
        for rule in after.rules:
            if found := self._caused_by(rule, after, before, budget):
                causes[rule] = found
        for rule in before.rules:
            if found := self._caused_by(rule, before, after, budget):
                causes[rule] = found._replace(old=found.new, new=found.old)
        for rule, change in causes.items():
            rules = change.old, change.new
            if rules not in self._by_rules:
                self._by_rules[rules] = change._replace(everything=_is_total(change, after, budget))
            self._by_cause[rule] = self._by_rules[rules]

    def _caused_by(
        self, rule: PathRule, own: RuleSet, other: RuleSet, budget: Budget
    ) -> VerdictChange | None:
        """A URL that `rule` decides in its own version and that has the opposite verdict in the other.

        The change is given as from the other version to the rule's own.
        """
        if other.has(rule.key):
            return None
        share = budget.share(_STEPS_PER_RULE)
        try:
            witness = find_witness(
                rule.glob,
                other,
                not rule.allow,
                share,
                accept=lambda url: decide(own, url, share) is rule,
                worth_trying=lambda rival: rival.rank < rule.rank or not own.has(rival.key),
            )
        except Undecided:
            self.is_complete = False
            return None
        if witness is None:
            return None
        rival = other.decide(witness)
        example = natural_url(witness, lambda url: own.decide(url) is rule and other.decide(url) is rival)
        return VerdictChange(rival, rule, witness, example)


def _is_total(change: VerdictChange, after: RuleSet, budget: Budget) -> bool:
    if change.witness != EVERY_URL:
        return False
    try:
        share = budget.share(_STEPS_PER_RULE)
        if change.allowed:
            return find_witness(EVERY_URL, after, False, share) is None
        return blocks_everything(after, share)
    except Undecided:
        return False

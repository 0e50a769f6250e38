"""The rules that turn a verdict round, between the groups that a crawler obeyed and those that it obeys."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocks_everything
from robots_lint.analysis.search import decide, find_witness, natural_url
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group, RobotsFile

_STEPS_PER_RULE = 400_000


class Sides(NamedTuple):
    """The groups of one crawler in the old version and in the new."""

    was: tuple[Group, ...]
    now: tuple[Group, ...]


class Flip(NamedTuple):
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


class Flips:
    """One flip for each added or removed rule that causes any."""

    def __init__(self, old: RobotsFile, new: RobotsFile, sides: Sides, budget: Budget) -> None:
        self._old, self._new, self._sides = old, new, sides
        self._by_rules: dict[tuple[PathRule | None, PathRule | None], Flip] = {}
        self._by_cause: dict[PathRule | None, Flip] = {}
        self.is_complete = True
        try:
            budget.spend(sum(len(group.rule_lines) for groups in sides for group in groups) // 2)
        except Undecided:
            self.is_complete = False
        else:
            self._search(budget)

    def __bool__(self) -> bool:
        return bool(self._by_rules)

    def widest_first(self) -> list[Flip]:
        return sorted(self._by_rules.values(), key=lambda flip: flip.narrowness)

    def behind(self, url: str) -> Flip:
        """The one flip that stands for a URL whose verdict changes.

        Of the two rules that decide it, one at least is added or removed: else both versions would have
        both, and the same one would win. Where the search gave up on that rule, the URL is its witness.
        """
        before, after = self._rule_sets()
        old, new = before.decide(url), after.decide(url)
        if flip := self._by_rules.get((old, new)):
            return flip
        cause = new if new and not before.has(new.key) else old
        if cause not in self._by_cause:
            self._by_cause[cause] = self._by_rules[old, new] = Flip(old, new, url, url)
        return self._by_cause[cause]

    def _rule_sets(self) -> tuple[RuleSet, RuleSet]:
        return self._old.rules_of(self._sides.was), self._new.rules_of(self._sides.now)

    def _search(self, budget: Budget) -> None:
        before, after = self._rule_sets()
        causes: dict[PathRule, Flip] = {}
        for own, other in ((after, before), (before, after)):
            for rule in own.rules:
                if other.has(rule.key):
                    continue
                try:
                    for flip in _flips(rule, own, other, budget.share(_STEPS_PER_RULE)):
                        causes[rule] = flip._replace(old=flip.new, new=flip.old) if own is before else flip
                except Undecided:
                    self.is_complete = False
        for rule, flip in causes.items():
            rules = flip.old, flip.new
            if rules not in self._by_rules:
                self._by_rules[rules] = flip._replace(everything=_is_total(flip, after, budget))
            self._by_cause[rule] = self._by_rules[rules]


def _flips(rule: PathRule, own: RuleSet, other: RuleSet, budget: Budget) -> Iterator[Flip]:
    """A URL that `rule` decides in its own version and that has the opposite verdict in the other."""
    witness = find_witness(
        rule.glob,
        other,
        not rule.allow,
        budget,
        accept=lambda url: decide(own, url, budget) is rule,
        worth_trying=lambda rival: rival.rank < rule.rank or not own.has(rival.key),
    )
    if witness is not None:
        rival = other.decide(witness)
        example = natural_url(witness, lambda url: own.decide(url) is rule and other.decide(url) is rival)
        yield Flip(rival, rule, witness, example)


def _is_total(flip: Flip, after: RuleSet, budget: Budget) -> bool:
    if flip.witness != "/*":
        return False
    try:
        share = budget.share(_STEPS_PER_RULE)
        return (
            not find_witness("/*", after, False, share) if flip.allowed else blocks_everything(after, share)
        )
    except Undecided:
        return False

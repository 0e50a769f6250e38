"""Claims about every URL of a glob, rules that decide nothing, and what rules leave open."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import overlaps, regions
from robots_lint.analysis.search import decide, find_witness, natural_url
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule, make_rule, matches
from robots_lint.protocol.robots import RobotsFile

PROOF_STEPS = 1_000_000
EVERY_URL = "/*"


def _outside(exceptions: Sequence[str], budget: Budget) -> Callable[[str], bool]:
    excepted = [exception.split("*") for exception in exceptions]

    def is_claimed(url: str) -> bool:
        budget.spend(len(excepted) // 2)
        return not any(matches(pieces, url) for pieces in excepted)

    return is_claimed


def counterexample(
    rules: RuleSet, glob: str, allowed: bool, budget: Budget, exceptions: Sequence[str] = ()
) -> str | None:
    """A URL of `glob`, outside `exceptions`, whose verdict is not `allowed`. None proves the claim."""
    claimed, pieces = _outside(exceptions, budget), glob.split("*")
    witness = find_witness(glob, rules, not allowed, budget, accept=claimed)
    if witness is None:
        return None
    return natural_url(
        witness, lambda url: matches(pieces, url) and claimed(url) and rules.allows(url) != allowed
    )


def blocks_everything(rules: RuleSet, budget: Budget) -> bool:
    return find_witness(EVERY_URL, rules, True, budget) is None


def extent(rules: RuleSet, whole: Budget | None = None) -> str:
    """How much is blocked: `everything`, `some`, `nothing` or `undecided`."""
    budget = Budget(PROOF_STEPS, whole)
    try:
        if blocks_everything(rules, budget):
            return "everything"
        return "some" if find_witness(EVERY_URL, rules, False, budget) else "nothing"
    except Undecided:
        return "undecided"


def is_overridden(rules: RuleSet, rule: PathRule, budget: Budget) -> bool:
    """Whether every URL that the rule matches gets the opposite verdict."""
    return find_witness(rule.glob, rules, rule.allow, budget) is None


def is_needed(rules: RuleSet, rule: PathRule, budget: Budget) -> bool:
    """Whether the rule decides a URL whose verdict would change without the rule's line."""
    witness = find_witness(
        rule.glob,
        rules,
        not rule.allow,
        budget,
        accept=lambda url: decide(rules, url, budget) is rule,
        worth_trying=lambda other: other.rank < rule.rank,
        ignoring=rule.line.number,
    )
    return witness is not None


def can_anchor(rules: RuleSet, rule: PathRule, budget: Budget) -> bool:
    """Whether a rule that starts with `*` would decide the same with `/` put in front."""
    anchored = make_rule("/" + rule.pattern, rule.line)

    def outranked(url: str) -> bool:
        winner = decide(rules, url, budget)
        return winner is None or winner.rank < anchored.rank

    # One character longer, it may beat a rule that it lost to.
    if find_witness(
        anchored.glob,
        rules,
        not rule.allow,
        budget,
        accept=outranked,
        worth_trying=lambda other: other.rank < anchored.rank,
    ):
        return False
    # And its star no longer matches the nothing before a URL's first slash.
    if not rule.glob.startswith("*/"):
        return True
    return not find_witness(
        rule.glob[1:],
        rules,
        not rule.allow,
        budget,
        accept=lambda url: not matches(anchored.pieces, url) and outranked(url),
        ignoring=rule.line.number,
    )


def lost_url(shared: RuleSet, rule: PathRule, own: RuleSet, opened: RuleSet, budget: Budget) -> str | None:
    """A URL that `rule` blocks in `shared`, that `own` allows, and that no rule of `opened` matches."""

    def unintended(url: str) -> bool:
        return decide(shared, url, budget) is rule and decide(opened, url, budget) is None

    witness = find_witness(
        rule.glob, own, True, budget, accept=unintended, worth_trying=lambda other: other.matches_everything
    )
    if witness is None:
        return None
    return natural_url(witness, lambda url: own.allows(url) and unintended(url))


def blocked_by_one(one: RuleSet, other: RuleSet, budget: Budget) -> str | None:
    """A URL that `one` blocks and `other` allows."""
    for rule in one.rules:
        if not rule.allow and (url := _blocked_by(one, rule, other, budget)):
            return natural_url(url, lambda url: other.allows(url) and not one.allows(url))
    return None


def _blocked_by(rules: RuleSet, rule: PathRule, other: RuleSet, budget: Budget) -> str | None:
    return find_witness(rule.glob, other, True, budget, accept=lambda url: decide(rules, url, budget) is rule)


def mean_the_same(a: RuleSet, b: RuleSet, budget: Budget) -> bool:
    return not (blocked_by_one(a, b, budget) or blocked_by_one(b, a, budget))


def blocks_site(rules: RuleSet) -> bool:
    return not rules.allows(EVERY_URL) and extent(rules) == "everything"


def newly_blocked(
    rules: RuleSet, earlier: RuleSet, glob: str, budget: Budget, exceptions: Sequence[str] = ()
) -> str | None:
    """A URL of `glob`, outside `exceptions`, that `earlier` allows and `rules` block. None proves there is none."""
    claimed, pieces = _outside(exceptions, budget), glob.split("*")

    def is_example(url: str) -> bool:
        return matches(pieces, url) and claimed(url) and earlier.allows(url) and not rules.allows(url)

    for opener in (None, *(rule for rule in earlier.rules if rule.allow)):
        for region in regions(glob):
            parts = overlaps(region, opener.glob, budget) if opener else [region]
            for part in parts:
                if witness := _blocked_now(rules, earlier, opener, part, budget, claimed):
                    return natural_url(witness, is_example)
    return None


def _blocked_now(
    rules: RuleSet,
    earlier: RuleSet,
    opener: PathRule | None,
    glob: str,
    budget: Budget,
    accept: Callable[[str], bool],
) -> str | None:
    """Of the URLs that `opener` allowed, or that no rule matched."""
    return find_witness(
        glob,
        rules,
        False,
        budget,
        accept=lambda url: decide(earlier, url, budget) is opener and accept(url),
        worth_trying=lambda rule: (
            not earlier.has(rule.key) or (opener is not None and len(rule.pattern) <= len(opener.pattern))
        ),
    )


class Opening(NamedTuple):
    """Something that rules leave open."""

    glob: str
    exceptions: tuple[str, ...]


def openings(rules: RuleSet, budget: Budget) -> Iterator[Opening]:
    """A URL is allowed if no Disallow matches it, or if an Allow does that no longer Disallow beats."""
    blocking = [rule for rule in rules.rules if not rule.allow and regions(rule.glob)]
    if opening := _opening(EVERY_URL, blocking):
        yield opening
    for allow in {rule.glob: rule for rule in sorted(rules.rules) if rule.allow}.values():
        rivals = [
            rule for rule in rules.near(allow.pieces[0]) if not rule.allow and _overlap(allow, rule, budget)
        ]
        if not any(rule.rank < allow.rank for rule in rivals):
            continue
        if opening := _opening(allow.glob, [rule for rule in rivals if rule.rank > allow.rank]):
            yield opening


def _overlap(a: PathRule, b: PathRule, budget: Budget) -> bool:
    return any(True for x in regions(a.glob) for y in regions(b.glob) for _ in overlaps(x, y, budget))


def _opening(glob: str, blocking: list[PathRule]) -> Opening | None:
    unique = list({rule.glob: rule for rule in sorted(blocking, key=lambda rule: rule.line)}.values())
    together = RuleSet(unique)
    if not any(together.allows(region) for region in regions(glob)):
        return None
    return Opening(glob, tuple(rule.glob for rule in unique if not _is_inside_a_shorter(rule, together)))


def _is_inside_a_shorter(rule: PathRule, rules: RuleSet) -> bool:
    others = [rules.decide(region, ignoring=rule.line.number) for region in regions(rule.glob)]
    return all(other and len(other.glob) < len(rule.glob) for other in others)


def is_closed(robots: RobotsFile) -> bool:
    """Whether Googlebot cannot fetch the home page."""
    return not robots.rules_for(GOOGLEBOT).allows("/")

"""Checking expectations against a file."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import PROOF_STEPS, counterexample
from robots_lint.errors import InputError
from robots_lint.expectations.claims import LISTED, Claim, Expectation
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.source import Source, Variant
from robots_lint.text import decode, quote

PASSED = "passed"
FAILED = "failed"
UNDECIDED = "undecided"
_EXAMPLES = 3

# A list's path and the site's origin, to the list's URLs as (text, normalised path).
ReadList = Callable[[str, "str | None"], Iterable[tuple[str, str]]]


class Breach(NamedTuple):
    """The URLs that break a claim through one rule, or through the lack of any."""

    rule: PathRule | None
    examples: tuple[str, ...]
    size: int = 1


class Verdict(NamedTuple):
    agent: str
    status: str
    breaches: tuple[Breach, ...] = ()

    @property
    def counterexample(self) -> str | None:
        return self.breaches[0].examples[0] if self.breaches else None


class Outcome(NamedTuple):
    """One claim, checked on one file."""

    path: str
    variant: Variant
    expectation: Expectation
    claim: Claim
    verdicts: list[Verdict]
    checked: int = 0  # the URLs of a list

    @property
    def status(self) -> str:
        statuses = {verdict.status for verdict in self.verdicts}
        return next(status for status in (FAILED, UNDECIDED, PASSED) if status in statuses)


def evaluate(source: Source, expectations: Iterable[Expectation], read_list: ReadList) -> Iterator[Outcome]:
    (variant,) = source.variants
    robots = variant.robots
    for expectation in expectations:
        try:
            agents = expectation.agents.resolve(robots)
        except InputError as error:
            raise (error.at(expectation.origin.position) if expectation.origin else error) from None
        for claim in expectation.claims:
            checked = 0
            if claim.expected == LISTED:
                verdicts = [Verdict("*", UNDECIDED if variant.doubt else _sitemap_status(robots, claim.text))]
            elif variant.doubt:
                verdicts = [Verdict(agent, UNDECIDED) for agent in agents]
            else:
                # Crawlers that obey the same groups get one answer between them.
                rule_sets = list(dict.fromkeys(map(robots.rules_for, agents)))
                if claim.url_list:
                    try:
                        found, checked = _check_list(rule_sets, expectation, claim, read_list)
                    except InputError as error:
                        raise (error.at(claim.origin.position) if claim.origin else error) from None
                else:
                    found = _check_url(rule_sets, expectation, claim)
                verdicts = [_verdict(agent, found[robots.rules_for(agent)]) for agent in agents]
            yield Outcome(source.label, variant, expectation, claim, verdicts, checked)


_Found = dict[RuleSet, "tuple[Breach, ...] | None"]  # None is undecided


def _verdict(agent: str, breaches: tuple[Breach, ...] | None) -> Verdict:
    if breaches is None:
        return Verdict(agent, UNDECIDED)
    return Verdict(agent, FAILED if breaches else PASSED, breaches)


def _check_url(rule_sets: list[RuleSet], expectation: Expectation, claim: Claim) -> _Found:
    found: _Found = {}
    budget = Budget(2 * PROOF_STEPS)
    for rules in rule_sets:
        try:
            if "*" in claim.glob:
                share = budget.share(PROOF_STEPS)
                url = counterexample(rules, claim.glob, claim.allowed, share, expectation.exceptions)
            else:
                url = None if rules.allows(claim.glob) == claim.allowed else claim.glob
            found[rules] = () if url is None else (Breach(rules.decide(url), (url,)),)
        except Undecided:
            found[rules] = None
    return found


def _check_list(
    rule_sets: list[RuleSet], expectation: Expectation, claim: Claim, read_list: ReadList
) -> tuple[_Found, int]:
    tallies: dict[RuleSet, dict[PathRule | None, Breach]] = {rules: {} for rules in rule_sets}
    checked = 0
    wanted = claim.allowed
    for _, url in read_list(claim.url_list, expectation.site):
        if expectation.exceptions and expectation.excepts(url):
            continue
        checked += 1
        for rules, tally in tallies.items():
            rule = rules.decide(url)
            if (rule is None or rule.allow) != wanted:
                breach = tally.get(rule) or Breach(rule, (), 0)
                examples = breach.examples
                if len(examples) < _EXAMPLES and url not in examples:
                    examples += (url,)
                tally[rule] = Breach(rule, examples, breach.size + 1)
    if not checked:
        raise InputError(f"`except` takes every URL out of {quote(claim.text)}, so nothing is claimed")
    return {rules: tuple(tally.values()) for rules, tally in tallies.items()}, checked


def _sitemap_status(robots: RobotsFile, url: str) -> str:
    if robots.template and robots.template.branches:
        return UNDECIDED
    if any(robots.is_literal(line) and decode(line.value) == url for line in robots.sitemaps):
        return PASSED
    return FAILED if all(map(robots.is_literal, robots.sitemaps)) else UNDECIDED

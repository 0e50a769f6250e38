"""Checking expectations against a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import PROOF_STEPS, counterexample, newly_blocked
from robots_lint.errors import InputError
from robots_lint.expectations.claims import LISTED, Claim, Expectation, UrlList
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import PRODUCTION, explain_build_mode
from robots_lint.sources.source import Doubt, Source, Variant
from robots_lint.text import decode, quote

PASSED = "passed"
FAILED = "failed"
UNDECIDED = "undecided"
_EXAMPLES = 3
_MOST_OTHERS = 9
_NAME_ANOTHER = "name the source that is served under `files`"

# A list and the site's origin, to the list's URLs as (text, normalised path).
ReadList = Callable[[UrlList, "str | None"], Iterable[tuple[str, str]]]


class Breach(NamedTuple):
    """The URLs that break a claim through one rule, or through the lack of any."""

    rule: PathRule | None
    examples: tuple[str, ...]
    size: int = 1
    others: tuple[PathRule, ...] = ()  # more rules that block what is claimed to be open


class Verdict(NamedTuple):
    agent: str
    status: str
    breaches: tuple[Breach, ...] = ()

    @property
    def counterexample(self) -> str | None:
        return self.breaches[0].examples[0] if self.breaches else None


class Outcome(NamedTuple):
    """One claim, checked on one source."""

    source: Source
    variant: Variant  # the one that decides it
    expectation: Expectation
    claim: Claim
    verdicts: list[Verdict]
    checked: int = 0  # the URLs of a list
    cause: Doubt | None = None  # where no rule is to blame

    @property
    def path(self) -> str:
        return self.source.label

    @property
    def environment(self) -> str:
        return self.expectation.environment or PRODUCTION

    def sentence(self, agents: str = "") -> str:
        """For some of its crawlers; by default for all, as the user named them."""
        return self.expectation.sentence(self.claim, agents or self.expectation.agents.text)

    def on_text(self, robots: RobotsFile, read_list: ReadList) -> "Outcome":
        """The same claim, checked on another text."""
        return _on_variant(
            self.source, Variant(robots, robots.positions), self.expectation, self.claim, read_list
        )

    @property
    def status(self) -> str:
        statuses = {verdict.status for verdict in self.verdicts}
        if FAILED in statuses:
            return FAILED
        return UNDECIDED if UNDECIDED in statuses else PASSED


def evaluate(source: Source, expectations: Iterable[Expectation], read_list: ReadList) -> Iterator[Outcome]:
    for expectation in expectations:
        environment = expectation.environment or PRODUCTION
        candidates = source.candidates(environment)
        try:
            expectation.agents.check([variant.robots for variant in source.variants])
        except InputError as error:
            raise (error.at(expectation.origin.position) if expectation.origin else error) from None
        for claim in expectation.claims:
            outcomes = [_on_variant(source, variant, expectation, claim, read_list) for variant in candidates]
            yield _combine(outcomes, environment)


def _on_variant(
    source: Source, variant: Variant, expectation: Expectation, claim: Claim, read_list: ReadList
) -> Outcome:
    blank, robots = Outcome(source, variant, expectation, claim, []), variant.robots
    serving = source.serving.in_environment(expectation.environment)
    agents = ["*"] if claim.expected == LISTED else expectation.agents.names(robots)
    if serving.lost:
        cause = Doubt(serving.span, serving.never_served, serving.advice or _NAME_ANOTHER, at=serving.at)
        return blank._replace(verdicts=[Verdict(agent, FAILED) for agent in agents], cause=cause)
    if doubt := variant.doubt or serving.doubt:
        return blank._replace(verdicts=[Verdict(agent, UNDECIDED) for agent in agents], cause=doubt)
    if claim.expected == LISTED:
        return blank._replace(verdicts=[Verdict("*", _sitemap_status(variant, claim.text))])
    # Crawlers that obey the same groups get one answer between them.
    baseline = expectation.baseline
    cases = {
        agent: _Case(robots.rules_for(agent), baseline and baseline.robots.rules_for(agent))
        for agent in agents
    }
    distinct = list(dict.fromkeys(cases.values()))
    try:
        if claim.url_list:
            found, checked = _check_list(distinct, expectation, claim, read_list)
        else:
            found, checked = _check_url(distinct, expectation, claim), 0
    except InputError as error:
        raise (error.at(claim.origin.position) if claim.origin else error) from None
    return blank._replace(
        verdicts=[_verdict(agent, found[cases[agent]]) for agent in agents], checked=checked
    )


def _combine(outcomes: list[Outcome], environment: str) -> Outcome:
    """The outcome for an environment, from those of the variants that it can be."""
    failed = [outcome for outcome in outcomes if outcome.status == FAILED]
    certain = [outcome for outcome in failed if outcome.variant.is_known_to_be(environment)]
    if certain or len(failed) == len(outcomes):
        return (certain or failed)[0]
    if len(outcomes) == 1:
        return outcomes[0]
    doubted = {
        verdict.agent for outcome in outcomes for verdict in outcome.verdicts if verdict.status != PASSED
    }
    agents = dict.fromkeys(verdict.agent for outcome in outcomes for verdict in outcome.verdicts)
    verdicts = [Verdict(agent, UNDECIDED if agent in doubted else PASSED) for agent in agents]
    undecided = [outcome for outcome in outcomes if outcome.status == UNDECIDED]
    passed = [outcome for outcome in outcomes if outcome.status == PASSED]
    if not (failed and passed):
        return (undecided or passed)[0]._replace(verdicts=verdicts)
    good, bad = passed[0].variant, failed[0].variant
    reason = f"it holds when {good.when}, and fails when {bad.when}"
    advice = f"if {good.when} in {environment}, {good.advice_for(environment)}"
    if because := bad.because(environment):
        reason = f"it fails when {bad.when}, and {because}"
    if about_the_mode := explain_build_mode(environment, (good.settings or {}).get(environment, ())):
        reason, advice = about_the_mode
    return failed[0]._replace(verdicts=verdicts, cause=Doubt(bad.fork or (0, 0), reason, advice))


class _Case(NamedTuple):
    rules: RuleSet
    baseline: RuleSet | None


_Breaches = dict[_Case, "tuple[Breach, ...] | None"]  # None is undecided


def _verdict(agent: str, breaches: tuple[Breach, ...] | None) -> Verdict:
    if breaches is None:
        return Verdict(agent, UNDECIDED)
    return Verdict(agent, FAILED if breaches else PASSED, breaches)


def _check_url(cases: list[_Case], expectation: Expectation, claim: Claim) -> _Breaches:
    found: _Breaches = {}
    budget = Budget(2 * PROOF_STEPS)
    for case in cases:
        try:
            url = _breaking_url(case, claim, expectation.exceptions, budget.share(PROOF_STEPS))
            found[case] = () if url is None else (Breach(case.rules.decide(url), (url,)),)
        except Undecided:
            found[case] = None
    if claim.allowed and "*" in claim.glob:
        budget = Budget(PROOF_STEPS)
        for case, breaches in found.items():
            if breaches and (first := breaches[0].rule):
                others = _other_blockers(case, claim, [*expectation.exceptions, first.glob], budget)
                found[case] = (breaches[0]._replace(others=tuple(islice(others, _MOST_OTHERS))),)
    return found


def _breaking_url(case: _Case, claim: Claim, exceptions: Sequence[str], budget: Budget) -> str | None:
    if case.baseline:
        return newly_blocked(case.rules, case.baseline, claim.glob, budget, exceptions)
    if "*" in claim.glob:
        return counterexample(case.rules, claim.glob, claim.allowed, budget, exceptions)
    return None if case.rules.allows(claim.glob) == claim.allowed else claim.glob


def _other_blockers(case: _Case, claim: Claim, exceptions: list[str], budget: Budget) -> Iterator[PathRule]:
    """The first rule found can be harmless, and must not hide a serious one."""
    with suppress(Undecided):
        while (url := _breaking_url(case, claim, exceptions, budget)) and (rule := case.rules.decide(url)):
            yield rule
            exceptions.append(rule.glob)


def _check_list(
    cases: list[_Case], expectation: Expectation, claim: Claim, read_list: ReadList
) -> tuple[_Breaches, int]:
    tallies: dict[RuleSet, dict[PathRule | None, Breach]] = {case.rules: {} for case in cases}
    checked = 0
    wanted = claim.allowed
    assert claim.url_list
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
        raise InputError(f"`except` excludes every URL of {quote(claim.text)}, so nothing is checked")
    return {case: tuple(tallies[case.rules].values()) for case in cases}, checked


def _sitemap_status(variant: Variant, url: str) -> str:
    robots = variant.robots
    if variant.sitemaps_vary or (robots.template and robots.template.branches):
        return UNDECIDED
    if any(robots.is_literal(line) and decode(line.value) == url for line in robots.sitemaps):
        return PASSED
    return FAILED if all(map(robots.is_literal, robots.sitemaps)) else UNDECIDED

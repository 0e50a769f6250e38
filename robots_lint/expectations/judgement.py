"""All that is expected of one source: how it comes out, and what an edit would break."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import PROOF_STEPS, newly_blocked
from robots_lint.errors import InputError, NotInGit
from robots_lint.expectations.claims import Expectation, UrlList
from robots_lint.expectations.evaluate import FAILED, PASSED, UNDECIDED, Outcome, ReadList, evaluate
from robots_lint.files.paths import shown
from robots_lint.progress import Watch, unwatched
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import is_off_site
from robots_lint.sources.source import Source, Variant

_URLS_PER_CLAIM = 100  # what checking one claim costs, in URLs of a list


class Evaluation(NamedTuple):
    outcomes: list[Outcome]
    left_to_the_build: list[Outcome]  # undecided here, and checked on the site's built file
    off_site: list[tuple[Expectation, str]]  # each with the first URL of its list that is on another origin
    not_in_git: list[tuple[Expectation, NotInGit]]  # each with the list that a clone would lack


class Judgement:
    """Nothing is evaluated until it is needed. Those in `also_on_the_build` can stay undecided here."""

    def __init__(
        self,
        source: Source,
        expectations: Sequence[Expectation],
        read_list: ReadList,
        also_on_the_build: Collection[Expectation] = (),
        watch: Watch = unwatched,
    ) -> None:
        self.source, self.read_list = source, read_list
        self._expectations, self._watch = expectations, watch
        self._also_on_the_build = set(map(id, also_on_the_build))

    def __len__(self) -> int:
        return len(self._expectations)

    @property
    def outcomes(self) -> list[Outcome]:
        return self.evaluation.outcomes

    @cached_property
    def evaluation(self) -> Evaluation:
        evaluation = Evaluation([], [], [], [])
        for expectation in self._expectations:
            try:
                outcomes = self._evaluate(expectation, evaluation)
            except NotInGit as error:
                evaluation.not_in_git.append((expectation, error))
                continue
            for outcome in outcomes:
                if outcome.status == UNDECIDED and id(expectation) in self._also_on_the_build:
                    evaluation.left_to_the_build.append(outcome)
                else:
                    evaluation.outcomes.append(outcome)
        return evaluation

    def _evaluate(self, expectation: Expectation, evaluation: Evaluation) -> list[Outcome]:
        def read_list(url_list: UrlList, site: str | None) -> Iterator[tuple[str, str]]:
            for entry in self._watch(shown(url_list.path), self.read_list(url_list, site)):
                if site and is_off_site(entry[0], site):
                    evaluation.off_site.append((expectation, entry[0]))
                    site = None
                yield entry

        return list(evaluate(self.source, [expectation], read_list))

    def broken_by(self, variant: Variant, edited: RobotsFile, budget: Budget | None = None) -> str:
        """The sentence of a claim that the edited text breaks; empty for none. Raises Undecided past the budget."""
        texts = [edited if other is variant else other.robots for other in self.source.variants]
        for before in self.outcomes:
            if not variant.can_be(before.environment):
                continue
            if budget:
                budget.spend(_URLS_PER_CLAIM + before.checked)
            try:
                before.expectation.agents.check(texts)
            except InputError:  # the edit renames a crawler that the expectation spells the same way
                return before.sentence()
            after = before.on_text(edited, self.read_list)
            if _stops_holding(before, after) or _fails_for_more(before, after, variant.robots):
                return before.sentence()
        return ""


def _stops_holding(before: Outcome, after: Outcome) -> bool:
    """A claim about `*` also covers the crawlers that the edit names."""
    if before.status == PASSED:
        return after.status != PASSED
    held = {verdict.agent for verdict in before.verdicts if verdict.status == PASSED}
    return any(verdict.status != PASSED and verdict.agent in held for verdict in after.verdicts)


def _fails_for_more(before: Outcome, after: Outcome, old: RobotsFile) -> bool:
    """An edit must not hide behind a rule that breaks the claim already."""
    claim, new = before.claim, after.variant.robots
    if before.status != FAILED or before.cause:
        return False
    if claim.url_list:
        return _failing_urls(after) > _failing_urls(before)
    if "*" not in claim.glob:
        return False
    budget = Budget(PROOF_STEPS)
    with suppress(Undecided):
        for was, now in {
            (old.rules_for(verdict.agent), new.rules_for(verdict.agent)) for verdict in before.verdicts
        }:
            blocking, allowing = (now, was) if claim.allowed else (was, now)
            if newly_blocked(blocking, allowing, claim.glob, budget, before.expectation.exceptions):
                return True
    return False


def _failing_urls(outcome: Outcome) -> int:
    return sum(breach.size for verdict in outcome.verdicts for breach in verdict.breaches)

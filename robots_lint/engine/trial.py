"""Trying advice on a copy of the file, against the lint rules and the expectations, and then wording it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, Protocol

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.diff import diff_files
from robots_lint.engine.advice import Advice, EditedBytes, Fix, any_change, apply
from robots_lint.engine.problem import Problem, facts_of, without_line_numbers
from robots_lint.engine.registry import Found, Rule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.source import Language, Variant
from robots_lint.text import quote

BREAKS_AN_EXPECTATION = "it would break an expectation"

# Each trial lints the whole file again, so a large file gets fewer of them.
_BYTES_FOR_TRIALS = 200_000
_FEWEST_TRIALS = 2
_MOST_CHOICES = 100  # past so many of one rule, a problem keeps its general help
_URLS_FOR_TRIALS = 500_000  # each trial reads the expectations' URL lists again


class Expectations(Protocol):
    def __len__(self) -> int: ...

    def broken_by(self, variant: Variant, edited: RobotsFile, budget: Budget | None = None) -> str:
        """The sentence of a claim that the edited text breaks; empty for none. Raises Undecided past the budget."""


class _TrialResult(NamedTuple):
    """What a trial shows."""

    is_tried: bool = True  # and found to do what it is for
    warning: tuple[Rule, Problem] | None = None  # that it would cause
    broken: str = ""  # the expectation that it would break
    is_proved: bool = False  # to break none

    @property
    def works(self) -> bool:
        return self.is_tried and not self.warning and not self.broken


_UNTRIED = _TrialResult(is_tried=False)


class Trial:
    """`lint` finds the warnings and errors of a text, or None where its lines cannot be compared."""

    def __init__(
        self,
        variant: Variant,
        language: Language,
        lint: Callable[[RobotsFile], Found | None],
        expectations: Expectations | None,
    ) -> None:
        self._variant, self._language, self._lint, self._expectations = variant, language, lint, expectations
        self._robots = RobotsFile(variant.robots.literal)
        self._left = _FEWEST_TRIALS + _BYTES_FOR_TRIALS // (len(self._robots.data) + 2000)
        self._budget = Budget(_URLS_FOR_TRIALS)
        before = lint(self._robots)
        self._is_possible = before is not None
        self._totals = Counter(rule.name for rule, _ in before or ())
        self._warnings = Counter(
            key for rule, problem in before or () for key in _subjects(rule, problem, self._robots)
        )

    def advised(self, found: Found) -> Found:
        """The problems, each with the best advice that it has."""
        if not self._is_possible:
            return found
        by_rule: dict[str, dict[int, list[Advice]]] = {}
        for index, (rule, problem) in enumerate(found):
            pending = by_rule.setdefault(rule.name, {})
            if (options := _options(problem)) and (problem.fix or len(pending) < _MOST_CHOICES):
                pending[index] = options
        attempts: dict[int, list[tuple[Advice, _TrialResult]]] = {}
        for name, pending in by_rule.items():
            while pending:
                batch = {index: options.pop(0) for index, options in pending.items()}
                for index, result in self._try_each(name, batch).items():
                    attempts.setdefault(index, []).append((batch[index], result))
                    if _is_good_enough(found[index][1], result) or not pending[index]:
                        del pending[index]
        return [
            (rule, self._worded(problem, attempts[index]) if index in attempts else problem)
            for index, (rule, problem) in enumerate(found)
        ]

    def _try_each(self, rule: str, advice: dict[int, Advice]) -> dict[int, _TrialResult]:
        """Together first, as the same mistake in two groups must be fixed in both. Then by halves."""
        results: dict[int, _TrialResult] = {}
        batches = [list(advice)]
        self._left = max(self._left, 1)  # an earlier rule may have used them up
        while batches:
            batch = batches.pop()
            result = self._try(rule, [advice[index] for index in batch])
            if result.works or len(batch) == 1:
                results |= dict.fromkeys(batch, result)
            elif self._left > 0:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
            else:
                results |= dict.fromkeys(batch, _UNTRIED)
        return results

    def _try(self, fixed_rule: str, batch: list[Advice]) -> _TrialResult:
        edited = self._edited(batch) if self._left > 0 else None
        if edited is None:
            return _UNTRIED
        self._left -= 1
        after = self._lint(edited) or []
        if warning := self._new_warning(after, edited):
            return self._against_expectations(edited)._replace(warning=warning)
        is_useless = sum(rule.name == fixed_rule for rule, _ in after) >= self._totals[fixed_rule] > 0
        if is_useless or not self._does_as_said(edited, batch):
            return _UNTRIED
        return self._against_expectations(edited)

    def _edited(self, batch: list[Advice]) -> RobotsFile | None:
        """None where the edits overlap, or would swell the file."""
        edits = [advice.edits(self._variant.robots) for advice in batch]
        if not all(map(EditedBytes().take, edits)):
            return None
        together = [edit for own in edits for edit in own]
        added = sum(len(edit.replacement) for edit in together)
        if added > 2 * len(self._robots.data) + _BYTES_FOR_TRIALS // 10:
            return None
        return RobotsFile(apply(self._robots.data, together))

    def _new_warning(self, after: Found, edited: RobotsFile) -> tuple[Rule, Problem] | None:
        seen = Counter[Hashable]()
        for rule, problem in after:
            for key in _subjects(rule, problem, edited):
                seen[key] += 1
                if seen[key] > self._warnings[key] and (not rule.compares or key not in self._warnings):
                    return rule, problem
        return None

    def _does_as_said(self, edited: RobotsFile, batch: list[Advice]) -> bool:
        promises = {advice.may_change for advice in batch}
        if any_change in promises:
            return True
        difference = diff_files(self._robots, edited)
        moves = {(agent.lower(), change.now) for change in difference.changes for agent in change.agents}
        return not difference.undecided and all(any(may(*move) for may in promises) for move in moves)

    def _against_expectations(self, edited: RobotsFile) -> _TrialResult:
        if not self._expectations:
            return _TrialResult(is_proved=True)
        try:
            broken = self._expectations.broken_by(self._variant, edited, self._budget)
        except Undecided:
            return _TrialResult()
        return _TrialResult(broken=broken, is_proved=not broken)

    def _worded(self, problem: Problem, attempts: Sequence[tuple[Advice, _TrialResult]]) -> Problem:
        """Advice that breaks an expectation is still given where no other works: the expectation may be wrong."""
        advice, result = min(attempts, key=lambda attempt: _rank(problem, attempt[1]))
        words = advice.in_words(self._language, self._variant.robots, self._caution(advice, result))
        if result.works:
            return problem._replace(help=words, fix=advice.fix)
        if result.is_tried and not result.warning:
            return problem._replace(help=words, fix=advice.fix, withheld=BREAKS_AN_EXPECTATION)
        if not problem.help:
            return problem._replace(help=words)
        if problem.fix and result.warning:
            harm = without_line_numbers(result.warning[1].message)
            caution = f"before you {problem.fix.description}, check that you want this: {harm}"
            return problem._replace(help=caution, fix=None)
        return problem._replace(fix=None)

    def _caution(self, advice: Advice, result: _TrialResult) -> str:
        if result.broken:
            return f", though that breaks the expectation {quote(result.broken)}"
        if result.warning:
            return f", though that causes a {result.warning[0].name} finding"
        if not self._expectations:
            return ""
        if result.is_proved:
            return "; that is proved to break no expectation" if advice.states_proof else ""
        # The fixer has no such limit, and tries a fix against every expectation before it writes.
        return "" if isinstance(advice.step, Fix) else ", if the expectations allow it"


def _is_good_enough(problem: Problem, result: _TrialResult) -> bool:
    """A problem with no help of its own has to be fixed somehow, even at the price of a warning."""
    return result.works or (not problem.help and result.is_tried and not result.broken)


def _rank(problem: Problem, result: _TrialResult) -> tuple[bool, bool, bool]:
    return not _is_good_enough(problem, result), not result.is_tried, bool(result.warning)


def _options(problem: Problem) -> list[Advice]:
    """A safe fix needs no trial, as the fixer proves that it changes nothing."""
    if problem.fix and not problem.fix.safe:
        return [Advice(problem.help, problem.fix)]
    return list(problem.options)


def _subjects(rule: Rule, problem: Problem, robots: RobotsFile) -> set[Hashable]:
    """What a warning is about. A second mistake on a line comes to light, and is no harm if it has a fix too."""
    if problem.minor or (problem.fix and not rule.compares and not problem.facts):
        return set()
    if not rule.compares:
        return {rule.name}
    return {(rule.name, subject) for subject, _ in facts_of(problem, robots)}

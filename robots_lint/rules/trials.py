"""Trying advice on a copy of the file. It is offered only if it mends the problem and does no harm."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from robots_lint.analysis.diff import diff_files
from robots_lint.engine.findings import Advice
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.edits import Claimed, apply, edits_of
from robots_lint.rules.identity import facts_of, without_places
from robots_lint.rules.registry import LintRule, Problem

Found = list[tuple[LintRule, Problem]]

# Each trial lints the whole file again, so a large file gets fewer of them.
_BYTES_FOR_TRIALS = 200_000
_FEWEST_TRIALS = 2
_MOST_CHOICES = 100  # past so many of one rule, a problem keeps its general help


class _Candidate(NamedTuple):
    number: int  # of its problem
    advice: Advice


class _Objection(NamedTuple):
    harm: str = ""  # the message of the warning that it would cause


_UNTRIED = _Objection()


def vetted(found: Found, data: bytes, lint: Callable[[RobotsFile], Found]) -> Found:
    """The problems, each with the advice that works. `lint` finds the warnings and errors of a text."""
    trials, result = _Trials(data, lint), list(found)
    by_rule: dict[str, dict[int, list[Advice]]] = {}
    for index, (rule, problem) in enumerate(found):
        if (options := _options(problem)) and (
            problem.fix or len(by_rule.get(rule.name, ())) < _MOST_CHOICES
        ):
            by_rule.setdefault(rule.name, {})[index] = options
    for name, pending in by_rule.items():
        while pending:
            batch = [_Candidate(index, options.pop(0)) for index, options in pending.items()]
            for (index, advice), objection in trials.judge(name, batch).items():
                rule, problem = found[index]
                result[index] = rule, _with_verdict(problem, advice, objection)
                if objection is None or not pending[index]:
                    del pending[index]
    return result


def _options(problem: Problem) -> list[Advice]:
    """A safe fix needs no trial, as the fixer proves that it changes nothing."""
    if problem.fix and not problem.fix.safe:
        return [Advice(problem.help, problem.fix)]
    return list(problem.options)


def _with_verdict(problem: Problem, advice: Advice, objection: _Objection | None) -> Problem:
    if objection is None:
        return problem._replace(help=advice.help, fix=None if advice.by_hand else advice.fix)
    if problem.options or not objection.harm:
        return problem._replace(fix=None)
    caution = f"mend this with care: if you just {advice.fix.description}, then {objection.harm}"
    return problem._replace(help=caution, fix=None)


class _Trials:
    def __init__(self, data: bytes, lint: Callable[[RobotsFile], Found]) -> None:
        self._robots, self._lint = RobotsFile(data), lint
        self._left = _FEWEST_TRIALS + _BYTES_FOR_TRIALS // (len(data) + 2000)
        before = lint(self._robots)
        self._totals = Counter(rule.name for rule, _ in before)
        self._warnings = Counter(
            key for rule, problem in before for key in _subjects(rule, problem, self._robots)
        )

    def judge(self, rule: str, candidates: list[_Candidate]) -> dict[_Candidate, _Objection | None]:
        """Together first, as the same slip in two groups must be mended in both. Then by halves."""
        verdicts: dict[_Candidate, _Objection | None] = {}
        batches = [candidates]
        self._left = max(self._left, 1)  # an earlier rule may have used them up
        while batches:
            batch = batches.pop()
            objection = self._try(rule, [each.advice for each in batch]) if self._left > 0 else _UNTRIED
            if objection and len(batch) > 1 and self._left > 0:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
            else:
                verdicts |= dict.fromkeys(batch, _UNTRIED if objection and len(batch) > 1 else objection)
        return verdicts

    def _try(self, mended: str, batch: list[Advice]) -> _Objection | None:
        claimed = Claimed()
        if not all(claimed.take(advice.fix) for advice in batch):
            return _UNTRIED
        added = sum(len(edit.replacement) for advice in batch for edit in advice.fix.edits)
        if added > 2 * len(self._robots.data) + _BYTES_FOR_TRIALS // 10:
            return _UNTRIED
        self._left -= 1
        robots = RobotsFile(apply(self._robots.data, edits_of(advice.fix for advice in batch)))
        after, seen = self._lint(robots), Counter[Hashable]()
        for rule, problem in after:
            for key in _subjects(rule, problem, robots):
                seen[key] += 1
                if seen[key] > self._warnings[key] and (not rule.compares or key not in self._warnings):
                    return _Objection(without_places(problem.message))
        if sum(rule.name == mended for rule, _ in after) >= self._totals[mended] > 0:
            return _UNTRIED
        return None if self._does_as_said(robots, batch) else _UNTRIED

    def _does_as_said(self, robots: RobotsFile, batch: list[Advice]) -> bool:
        promises = {advice.may_change for advice in batch}
        if Advice._field_defaults["may_change"] in promises:
            return True
        difference = diff_files(self._robots, robots)
        moves = {(agent.lower(), change.now) for change in difference.changes for agent in change.agents}
        return not difference.undecided and all(any(may(*move) for may in promises) for move in moves)


def _subjects(rule: LintRule, problem: Problem, robots: RobotsFile) -> set[Hashable]:
    """What a warning is about. A second slip on a line comes to light, and is no harm if it has a fix too."""
    if problem.minor or (problem.fix and not rule.compares and not problem.facts):
        return set()
    if not rule.compares:
        return {rule.name}
    return {(rule.name, subject) for subject, _ in facts_of(problem, robots)}

"""Conditions for people: the branch that leads to a variant, and the TOML that picks it."""

import json
from typing import NamedTuple

from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.source import toml_key
from robots_lint.sources.symbolic.run import EQUALS, NULLISH, Condition, Question
from robots_lint.sources.variable_names import is_build_mode
from robots_lint.text import shorten

Branch = list[Condition]  # the conditions of one way through a source

_MOST_BRANCHES_SHOWN = 4


class Notation(NamedTuple):
    """How a language writes a condition."""

    equal: str
    unequal: str
    negation: str
    quote: str
    conjunction: str
    disjunction: str


JAVASCRIPT = Notation("===", "!==", "!", "'", " && ", " || ")
WORDS = Notation("==", "!=", "not ", '"', " and ", " or ")


def simplify(branches: list[Branch]) -> list[Branch]:
    """Two branches that differ in one outcome do not depend on that condition."""
    current = {
        frozenset((condition.question, condition.outcome) for condition in branch): branch
        for branch in branches
    }
    pending = list(current)
    while pending:
        facts = pending.pop()
        if facts not in current:
            continue
        for question, outcome in sorted(facts, key=str):
            shared = facts - {(question, outcome)}
            twin = shared | {(question, not outcome)}
            if twin in current:
                del current[twin]
                current[shared] = _without(current.pop(facts), question)
                pending.append(shared)
                break
    return list(current.values())


def _without(branch: Branch, question: Question) -> Branch:
    return [condition for condition in branch if condition.question != question]


def _needed(branch: Branch) -> Branch:
    """What a value is not goes without saying once the branch says what it is."""
    fixed = {
        condition.question.key
        for condition in branch
        if condition.question.test == EQUALS and condition.outcome
    }
    return [
        condition
        for condition in branch
        if condition.question.key not in fixed or (condition.question.test == EQUALS and condition.outcome)
    ]


def _shortened(branches: list[Branch]) -> list[Branch]:
    """`a or not a and b` is `a or b`."""
    shorter: list[Branch] = []
    for branch in branches:
        for earlier in shorter:
            facts = {(condition.question, condition.outcome) for condition in branch}
            apart = [
                condition for condition in earlier if (condition.question, condition.outcome) not in facts
            ]
            if len(apart) == 1 and (apart[0].question, not apart[0].outcome) in facts:
                branch = _without(branch, apart[0].question)
        shorter.append(branch)
    return shorter


def describe_paths(branches: list[Branch], notation: Notation) -> str:
    parts = [
        notation.conjunction.join(_describe(condition, notation) for condition in _needed(branch))
        for branch in _shortened(sorted(branches, key=len)[:_MOST_BRANCHES_SHOWN])
    ]
    if not all(parts):
        return ""
    if len(branches) > _MOST_BRANCHES_SHOWN:
        parts.append("...")
    return notation.disjunction.join(parts)


def _describe(condition: Condition, notation: Notation) -> str:
    name, question = shorten(condition.subject.name, 80), condition.question
    if question.test == NULLISH:
        return f"{name} is {'unset' if condition.outcome else 'set'}"
    if question.test == EQUALS:
        operand = question.operand
        written = json.dumps(operand)
        if isinstance(operand, str):
            written = notation.quote + operand + notation.quote
        return f"{name} {notation.equal if condition.outcome else notation.unequal} {written}"
    if condition.outcome:
        return name
    return notation.negation + (f"({name})" if " " in name else name)


def toml_lines_for(branch: Branch) -> tuple[str, ...]:
    """Lines for an [environments] table under which a run takes this branch."""
    values: dict[str, object] = {}
    for condition in _needed(branch):
        question, key = condition.question, toml_key(condition.subject.name)
        if question.test != EQUALS:
            values.setdefault(key, condition.outcome != (question.test == NULLISH))
        elif condition.outcome or isinstance(question.operand, bool):
            values[key] = question.operand if condition.outcome else not question.operand
        elif is_build_mode(condition.subject.name) and question.operand == PRODUCTION:
            values[key] = STAGING
        else:
            values[key] = "other"
    return tuple(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())

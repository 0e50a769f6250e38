"""Conditions for people: the branch that leads to a variant, and the TOML that picks it."""

import json
from typing import NamedTuple

from robots_lint.sources.source import toml_key
from robots_lint.sources.symbolic.run import EQUALS, NULLISH, Condition, Question
from robots_lint.text import shorten

Path = list[Condition]

_MOST_PATHS_SHOWN = 4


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


def simplify(paths: list[Path]) -> list[Path]:
    """Two paths that differ in one outcome do not depend on that condition."""
    current = {frozenset((each.question, each.outcome) for each in path): path for path in paths}
    pending = list(current)
    while pending:
        facts = pending.pop()
        for question, outcome in sorted(facts, key=str) if facts in current else ():
            shared = facts - {(question, outcome)}
            twin = shared | {(question, not outcome)}
            if twin in current:
                del current[twin]
                current[shared] = _without(current.pop(facts), question)
                pending.append(shared)
                break
    return list(current.values())


def _without(path: Path, question: Question) -> Path:
    return [each for each in path if each.question != question]


def _telling(path: Path) -> Path:
    """What a value is not goes without saying once the path says what it is."""
    fixed = {each.question.key for each in path if each.question.test == EQUALS and each.outcome}
    return [
        each
        for each in path
        if each.question.key not in fixed or (each.question.test == EQUALS and each.outcome)
    ]


def _shortened(paths: list[Path]) -> list[Path]:
    """`a or not a and b` is `a or b`."""
    shorter: list[Path] = []
    for path in paths:
        for earlier in shorter:
            facts = {(each.question, each.outcome) for each in path}
            apart = [each for each in earlier if (each.question, each.outcome) not in facts]
            if len(apart) == 1 and (apart[0].question, not apart[0].outcome) in facts:
                path = _without(path, apart[0].question)
        shorter.append(path)
    return shorter


def describe_paths(paths: list[Path], notation: Notation) -> str:
    parts = [
        notation.conjunction.join(_describe(each, notation) for each in _telling(path))
        for path in _shortened(sorted(paths, key=len)[:_MOST_PATHS_SHOWN])
    ]
    shown = parts + ["..."] * (len(paths) > _MOST_PATHS_SHOWN)
    return notation.disjunction.join(shown) if all(parts) else ""


def _describe(condition: Condition, notation: Notation) -> str:
    name, question = shorten(condition.subject.name, 80), condition.question
    if question.test == NULLISH:
        return f"{name} is {'unset' if condition.outcome else 'set'}"
    if question.test == EQUALS:
        operand = question.operand
        written = (
            notation.quote + operand + notation.quote if isinstance(operand, str) else json.dumps(operand)
        )
        return f"{name} {notation.equal if condition.outcome else notation.unequal} {written}"
    return name if condition.outcome else notation.negation + (f"({name})" if " " in name else name)


def settings_for(path: Path) -> tuple[str, ...]:
    """Lines for an [environments] table under which a run takes this path."""
    values: dict[str, object] = {}
    for each in _telling(path):
        question, key = each.question, toml_key(each.subject.name)
        if question.test != EQUALS:
            values.setdefault(key, each.outcome != (question.test == NULLISH))
        elif each.outcome or isinstance(question.operand, bool):
            values[key] = question.operand if each.outcome else not question.operand
        else:
            values[key] = "other"
    return tuple(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())

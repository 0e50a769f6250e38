"""When two problems are the same: in two versions of a file, or as parts of one mistake."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

from robots_lint.engine.findings import Finding
from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.registry import RULES, Problem
from robots_lint.text import join, quote

Fact = tuple[Hashable, Hashable]

_QUOTED = 3
_RANGES = 12


def without_places(message: str) -> str:
    return re.sub(r" \(line \d+\)|(?: at| on| after)? line \d+", "", message)


def facts_of(problem: Problem, robots: RobotsFile) -> Sequence[Fact]:
    """What stays the same when lines move."""
    if problem.facts:
        return problem.facts
    line = robots.positions.text_of(robots.positions.line_of(problem.span[0])) if problem.span[1] else ""
    return [(" ".join(line.partition("#")[0].lower().split()), without_places(problem.message))]


class Known:
    """The facts of an earlier version's problems. Each excuses one problem of the new version."""

    def __init__(self, facts: Iterable[Hashable]) -> None:
        self._left = Counter(facts)

    def excuses(self, facts: Sequence[Hashable]) -> bool:
        wanted = Counter(facts)
        if any(self._left[fact] < number for fact, number in wanted.items()):
            return False
        self._left.subtract(wanted)
        return True


def merged(kindred: Iterable[list[Finding]], positions: Positions) -> dict[Finding, Finding | None]:
    """For the findings of one mistake: what the first becomes, and None for the others."""
    changes: dict[Finding, Finding | None] = {}
    for first, *others in kindred:
        if len(others) + 1 >= RULES[first.rule].merges_from:
            lines = sorted({other.line for other in others if other.rule == first.rule} - {first.line})
            likewise = f"; likewise {_naming(lines, positions)}" if lines else ""
            changes |= dict.fromkeys(others)
            differs = lines and any(other.help != first.help for other in others if other.rule == first.rule)
            advice = first.help + "; mend the others in the same way" * bool(differs)
            changes[first] = first._replace(message=first.message + likewise, help=advice)
    return changes


def _naming(lines: list[int], positions: Positions) -> str:
    if len(lines) <= _QUOTED:
        return join([f"{quote(positions.text_of(line).strip())} (line {line})" for line in lines])
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_RANGES]]
    return f"{len(lines):,} more lines ({', '.join(ranges + ['...'] * (len(runs) > _RANGES))})"

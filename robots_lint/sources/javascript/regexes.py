"""JavaScript's regular expressions on ASCII text, matched in time that grows in step with the text.

Python's engine backtracks, and so can be made to hang. Here no state is tried twice at one position.
Only a lookahead starts afresh at each position, and the budget bounds that.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from robots_lint.analysis.budget import Budget

_LONGEST_PATTERN = 500
_MOST_INSTRUCTIONS = 2000
_ESCAPE = r"\\[sSdDwWnrtfv]|\\[^\w]"
# One character or one assertion, which means the same to Python, and which it tests without backtracking.
_SINGLE = re.compile(rf"{_ESCAPE}|\\[bB]|\[\^?(?:[^\]\[\\]|{_ESCAPE})+\]|[^\\\[(){{*+?|]")
_REPETITION = re.compile(r"(?:([*+?])|\{(\d{1,2})(,(\d{1,2})?)?\})(\??)")
_ASSERTIONS = ("^", "$", r"\b", r"\B")


class _Jump(NamedTuple):
    """Go on at one of these distances, the first if possible."""

    offsets: tuple[int, ...]


class _Mark(NamedTuple):
    """Note the position: 2n at the start of group n, and 2n + 1 at its end."""

    slot: int


class _Lookahead(NamedTuple):
    regex: "Regex"
    is_wanted: bool


_Instruction = re.Pattern[bytes] | _Jump | _Mark | _Lookahead


class _Part(NamedTuple):
    instructions: list[_Instruction]
    can_be_empty: bool


class _Refused(Exception):
    """The pattern uses something that is not modelled."""


class _Compiler:
    def __init__(self, source: str, flags: str) -> None:
        self._source, self._is_multiline = source, "m" in flags
        self._flags = re.MULTILINE
        if "i" in flags:
            self._flags |= re.IGNORECASE
        if "s" in flags:
            self._flags |= re.DOTALL
        self.position = 0
        self.groups = 0

    def _take(self, token: str) -> bool:
        is_next = self._source.startswith(token, self.position)
        if is_next:
            self.position += len(token)
        return is_next

    def alternatives(self) -> _Part:
        first, can_be_empty = [], True
        while self._source[self.position : self.position + 1] not in ("", "|", ")"):
            part = self._repeated(self._atom())
            first += part.instructions
            can_be_empty &= part.can_be_empty
        if not self._take("|"):
            return _Part(first, can_be_empty)
        rest = self.alternatives()
        skip_rest = _Jump((len(rest.instructions) + 1,))
        instructions = [_Jump((1, len(first) + 2)), *first, skip_rest, *rest.instructions]
        return _Part(instructions, can_be_empty or rest.can_be_empty)

    def _atom(self) -> _Part:
        if self._take("(?:"):
            return self._group()
        if self._take("(?="):
            return self._lookahead(is_wanted=True)
        if self._take("(?!"):
            return self._lookahead(is_wanted=False)
        if self._take("("):
            self.groups += 1
            slot = 2 * self.groups
            inner = self._group()
            return _Part([_Mark(slot), *inner.instructions, _Mark(slot + 1)], inner.can_be_empty)
        match = _SINGLE.match(self._source, self.position)
        # Python reads "[^]" differently, and warns of doubled signs in a class.
        if match is None or match[0] == "[^]" or re.search(r"--|&&|~~|\|\|", match[0]):
            raise _Refused
        self.position = match.end()
        token = match[0] if self._is_multiline else {"^": r"\A", "$": r"\Z"}.get(match[0], match[0])
        return _Part([re.compile(token.encode(), self._flags)], match[0] in _ASSERTIONS)

    def _lookahead(self, *, is_wanted: bool) -> _Part:
        groups, inner = self.groups, self._group()
        if is_wanted and self.groups > groups:  # its groups would have to be kept
            raise _Refused
        return _Part([_Lookahead(Regex(inner.instructions, 0), is_wanted)], True)

    def _group(self) -> _Part:
        inner = self.alternatives()
        if not self._take(")"):
            raise _Refused
        return inner

    def _repeated(self, part: _Part) -> _Part:
        match = _REPETITION.match(self._source, self.position)
        if match is None:
            return part
        self.position = match.end()
        least, most = _bounds(match)
        body = part.instructions
        # JavaScript has rules of its own for a round that matches nothing, and for the groups of earlier rounds.
        has_inner_group = any(isinstance(instruction, _Mark) for instruction in body[1:-1])
        if part.can_be_empty or (most != 1 and has_inner_group):
            raise _Refused
        if len(body) * max(least, most or 1) > _MOST_INSTRUCTIONS:
            raise _Refused

        def enter_or_skip(distance: int) -> _Jump:
            return _Jump((distance, 1) if match[5] else (1, distance))

        if most is None:
            optional = [enter_or_skip(len(body) + 2), *body, _Jump((-len(body) - 1,))]
        else:
            optional = []
            for _ in range(most - least):
                optional = [enter_or_skip(len(body) + len(optional) + 1), *body, *optional]
        return _Part(body * least + optional, least == 0)


def _bounds(repetition: re.Match[str]) -> tuple[int, int | None]:
    sign, least, comma, most, _ = repetition.groups()
    if sign:
        return int(sign == "+"), 1 if sign == "?" else None
    if not comma:
        return int(least), int(least)
    return int(least), int(most) if most else None


class Regex(NamedTuple):
    instructions: list[_Instruction]
    groups: int

    def matches(self, data: bytes, budget: Budget) -> Iterator[list[tuple[int, int] | None]]:
        """For each match, the start and end of the whole and then of each group."""
        failed: set[tuple[int, int]] = set()
        start = 0
        while start <= len(data):
            marks = self._match_at(data, start, failed, budget)
            if marks is None:
                start += 1
                continue
            budget.spend(1 + len(self.instructions) // 8)
            yield [(marks[n], marks[n + 1]) if n in marks else None for n in range(0, 2 * self.groups + 2, 2)]
            # The states that led to this match did not fail, and the next match can start where they ended.
            failed -= {(counter, marks[1]) for counter in range(len(self.instructions))}
            start = max(marks[1], start + 1)

    def _match_at(
        self, data: bytes, start: int, tried: set[tuple[int, int]], budget: Budget
    ) -> dict[int, int] | None:
        pending = [(0, start, {0: start})]
        while pending:
            counter, position, marks = pending.pop()
            if counter == len(self.instructions):
                return marks | {1: position}
            if (counter, position) in tried:
                continue
            tried.add((counter, position))
            if len(tried) % 8 == 0:
                budget.spend(1)
            instruction = self.instructions[counter]
            if isinstance(instruction, _Jump):
                pending += [(counter + offset, position, marks) for offset in reversed(instruction.offsets)]
            elif isinstance(instruction, _Mark):
                pending.append((counter + 1, position, marks | {instruction.slot: position}))
            elif isinstance(instruction, _Lookahead):
                budget.spend(1)
                is_ahead = instruction.regex._match_at(data, position, set(), budget) is not None
                if is_ahead == instruction.is_wanted:
                    pending.append((counter + 1, position, marks))
            elif match := instruction.match(data, position):
                pending.append((counter + 1, match.end(), marks))
        return None


@lru_cache(256)
def compile_regex(source: str, flags: str) -> Regex | None:
    """None for a pattern that is not modelled, such as one with a lookbehind or a backreference."""
    if not source.isascii() or len(source) > _LONGEST_PATTERN or set(flags) - set("gims"):
        return None
    compiler = _Compiler(source, flags)
    try:
        instructions = compiler.alternatives().instructions
    except (_Refused, re.error):
        return None
    if compiler.position < len(source) or len(instructions) > _MOST_INSTRUCTIONS:
        return None
    return Regex(instructions, compiler.groups)

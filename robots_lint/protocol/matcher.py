"""The matcher: which of a crawler's rules decides a URL.

Rules are filed under their literal prefix. One bisection finds the longest prefix of a URL, and with it the
best plain rule. A wildcard rule is tried only if its literal, a piece after one of its stars, occurs in the URL.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from robots_lint.protocol.patterns import PathRule, matches
from robots_lint.protocol.urls import ROBOTS_PATH

# Up to this many wildcard rules, looking for each one's literal is quicker than an index.
_MOST_UNINDEXED = 8
# The index reads this much of a literal: enough to tell it from the others, and seldom to occur by chance.
_SHORTEST_KEY = 6
_LONGEST_KEY = 60
# Patterns are ASCII, so this sorts after any of their characters.
_PAST_ALL = "\x80"

_Candidate = tuple[str, PathRule]  # a wildcard rule, after its literal


def _with_literals(rules: list[PathRule]) -> list[_Candidate]:
    """A rule's literal is the piece that the fewest other rules have, and then the longest."""
    uses = Counter(piece for rule in rules for piece in rule.pieces[1:])
    return [
        (min(rule.pieces[1:], key=lambda piece: (not piece, uses[piece], -len(piece))), rule)
        for rule in rules
    ]


class _LiteralIndex:
    """Finds, with one regular expression, which of many literals a URL may contain.

    Literals start in many ways but end in few, such as `=` or `/`. So keys and URLs are read backwards, and
    the search stops at few places. The expression repeats nothing, so its time is linear in the URL's length.
    """

    def __init__(self, candidates: list[_Candidate]) -> None:
        self._by_ending: dict[str, list[_Candidate]] = {}
        for literal, rule in candidates:
            self._by_ending.setdefault(literal[::-1][:_LONGEST_KEY], []).append((literal, rule))
        # Under each key, the rules of its own literal and of the literals that it ends with.
        self._by_key: dict[str, list[list[_Candidate]]] = {}

    @cached_property
    def _keys(self) -> re.Pattern[str]:
        literals = sorted(self._by_ending)
        first = re.escape("".join(sorted({literal[0] for literal in literals})))
        # It consumes one character and looks ahead for the key, so that keys can overlap.
        return re.compile(f"[{first}](?<=(?=({self._trie(literals, '', [])})).)")

    def _trie(self, literals: list[str], key: str, shorter: list[list[_Candidate]]) -> str:
        """An expression for the rest of the longest key, among sorted literals that start with `key`."""
        is_distinct = len(literals) == 1 and len(key) >= _SHORTEST_KEY
        is_key = is_distinct or literals[0] == key
        if is_key:
            shorter = self._by_key[key] = [*shorter, self._by_ending[literals[0]]]
            literals = literals[1:]
        branches = [
            re.escape(char) + self._trie(list(alike), key + char, shorter)
            for char, alike in groupby(literals, lambda literal: literal[len(key)])
        ]
        if is_key:
            branches.append("")
        return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"

    def candidates(self, url: str) -> tuple[_Candidate, ...]:
        keys = self._keys.findall(url[::-1])
        if not keys:
            return ()
        return tuple([candidate for key in set(keys) for alike in self._by_key[key] for candidate in alike])


class _Prefix:
    """The rules with one literal prefix, and what they inherit from the shorter prefixes of it."""

    __slots__ = ("best", "exact", "indexes", "parent", "plain", "rules", "text", "unindexed")

    def __init__(self, text: str, rules: list[PathRule], parent: _Prefix | None) -> None:
        self.text, self.rules, self.parent = text, rules, parent
        # The best two rules like `/a`, as the runner-up decides when the best one's line is ignored.
        self.plain: list[PathRule] = parent.plain if parent else []
        # Rules like `/a$`, which match only the prefix itself.
        self.exact: tuple[PathRule, ...] = ()
        self.unindexed: tuple[_Candidate, ...] = parent.unindexed if parent else ()
        self.indexes: tuple[_LiteralIndex, ...] = parent.indexes if parent else ()
        exact, wildcards = [], []
        for rule in rules:
            if len(rule.pieces) == 1:
                exact.append(rule)
            elif rule.pieces[1]:
                wildcards.append(rule)
            else:
                self.plain = sorted([*self.plain, rule], reverse=True)[:2]
        self.best = self.plain[0] if self.plain else None
        if exact:
            self.exact = tuple(sorted(exact, reverse=True)[:2])
        if len(self.unindexed) + len(wildcards) > _MOST_UNINDEXED:
            self.indexes += (_LiteralIndex(_with_literals(wildcards)),)
        elif wildcards:
            self.unindexed += tuple(_with_literals(wildcards))

    def best_without_wildcards(self, url: str, ignoring: int) -> PathRule | None:
        rules = [*self.plain, *self.exact] if url == self.text else self.plain
        return max((rule for rule in rules if rule.line.number != ignoring), default=None)


def _after(prefix: str) -> str:
    """The first text that sorts after all those that start with a prefix."""
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)


class RuleSet:
    """The rules that one crawler obeys."""

    def __init__(self, rules: Iterable[PathRule]) -> None:
        self._rules = list(rules)
        by_prefix: dict[str, list[PathRule]] = {}
        for rule in self._rules:
            by_prefix.setdefault(rule.pieces[0], []).append(rule)
        # The URLs with one prefix sort side by side. So all URLs fall into ranges, each with one longest prefix.
        current = _Prefix("", by_prefix.pop("", []), None)
        self._starts, self._prefixes = [""], [current]
        for text in (*sorted(by_prefix), _PAST_ALL):
            while current.parent and not text.startswith(current.text):
                self._starts.append(_after(current.text))
                current = current.parent
                self._prefixes.append(current)
            if text != _PAST_ALL:
                current = _Prefix(text, by_prefix[text], current)
                self._starts.append(text)
                self._prefixes.append(current)

    @property
    def rules(self) -> list[PathRule]:
        return self._rules

    @cached_property
    def _keys(self) -> set[tuple[bool, str]]:
        return {rule.key for rule in self._rules}

    def has(self, key: tuple[bool, str]) -> bool:
        return key in self._keys

    def _longest_prefix(self, url: str) -> _Prefix:
        return self._prefixes[bisect_right(self._starts, url) - 1]

    def decide(self, url: str, ignoring: int = 0) -> PathRule | None:
        """The rule that decides a normalised URL, as if line `ignoring` were not there."""
        if url == ROBOTS_PATH:
            return None
        prefix = self._prefixes[bisect_right(self._starts, url) - 1]
        best = prefix.best
        if ignoring or prefix.exact:
            best = prefix.best_without_wildcards(url, ignoring)
        candidates = prefix.unindexed
        for index in prefix.indexes:
            candidates += index.candidates(url)
        for literal, rule in candidates:
            if literal not in url or rule.line.number == ignoring:
                continue
            if (best is None or rule.rank > best.rank) and matches(rule.pieces, url):
                best = rule
        return best

    def allows(self, url: str) -> bool:
        rule = self.decide(url)
        return rule is None or rule.allow

    def cost(self, url: str) -> int:
        """How many wildcard rules `decide` may try."""
        prefix = self._longest_prefix(url)
        return len(prefix.unindexed) + sum(len(index.candidates(url)) for index in prefix.indexes)

    def near(self, text: str) -> Iterator[PathRule]:
        """The rules that could match a URL which starts with `text`."""
        starts = self._starts
        for index in range(bisect_right(starts, text), bisect_left(starts, text + _PAST_ALL)):
            if starts[index] == self._prefixes[index].text:
                yield from self._prefixes[index].rules
        prefix: _Prefix | None = self._longest_prefix(text)
        while prefix:
            yield from prefix.rules
            prefix = prefix.parent


class JoinedRuleSet(RuleSet):
    """Several rule sets that answer as one, without a new index: slower to ask, but free to make."""

    def __init__(self, parts: list[RuleSet]) -> None:
        self._parts = parts

    @property
    def rules(self) -> list[PathRule]:
        return [rule for part in self._parts for rule in part.rules]

    def has(self, key: tuple[bool, str]) -> bool:
        return any(part.has(key) for part in self._parts)

    def decide(self, url: str, ignoring: int = 0) -> PathRule | None:
        return max(filter(None, (part.decide(url, ignoring) for part in self._parts)), default=None)

    def cost(self, url: str) -> int:
        return sum(16 + part.cost(url) for part in self._parts)

    def near(self, text: str) -> Iterator[PathRule]:
        return (rule for part in self._parts for rule in part.near(text))

"""The matcher: which of a crawler's rules decides a URL.

Rules are filed under their literal prefix. One bisection finds the longest prefix of a URL, and with
it the best plain rule. Wildcard rules are tried only if a literal of theirs occurs in the URL.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from robots_lint.protocol.patterns import PathRule, matches
from robots_lint.protocol.urls import ROBOTS_PATH

# Up to this many wildcard rules, looking for each one's literal beats cutting the URL into slices.
_FEW = 16
# After about so many lookups a rule, compiling one search for all the literals pays off.
_BUSY = 15


def _slices(text: str) -> Iterator[tuple[str, ...]]:
    return zip(text, text[1:], text[2:], text[3:])  # noqa: B905 - the shortest sets the end


def _literal(rule: PathRule) -> str:
    return max(rule.pieces[1:], key=len, default="")


def _any_of(literals: list[str], depth: int = 3) -> str:
    """A regular expression for sorted literals, factored so that one letter rules most of them out."""
    if depth == 0 or len(literals) == 1 or literals[0] == "":
        return "|".join(map(re.escape, literals))
    branches = groupby(literals, lambda literal: literal[0])
    return "|".join(
        f"{re.escape(first)}(?:{_any_of([x[1:] for x in same], depth - 1)})" for first, same in branches
    )


class _Wildcards:
    """The rules with `*` or `$` that share one prefix."""

    __slots__ = ("by_literal", "by_slice", "cost", "find_literal", "lookups", "rules")

    def __init__(self, rules: list[PathRule]) -> None:
        self.rules = rules
        self.by_literal: list[tuple[str, PathRule]] = []
        self.by_slice: dict[tuple[str, ...], list[PathRule]] = {}
        for rule in rules:
            if len(rules) <= _FEW or not self._file_by_slice(rule):
                self.by_literal.append((_literal(rule), rule))
        crowd = max(map(len, self.by_slice.values()), default=0)
        self.cost = min(len(rules), len(self.by_literal) + 8 * crowd)
        self.find_literal: Callable[[str], object] | None = None
        self.lookups = 0

    def _file_by_slice(self, rule: PathRule) -> bool:
        slices = [part for piece in rule.pieces[1:] for part in _slices(piece)]
        if slices:
            rarest = min(reversed(slices), key=lambda part: len(self.by_slice.get(part, ())))
            self.by_slice.setdefault(rarest, []).append(rule)
        return bool(slices)

    def shortlist(self, url: str) -> Sequence[PathRule]:
        if self.find_literal is None:
            self.lookups += 1
            if self.lookups > _BUSY * (len(self.rules) + 100) and len(self.rules) > 4:
                self.find_literal = re.compile(_any_of(sorted(set(map(_literal, self.rules))))).search
        elif not self.find_literal(url):
            return ()
        found = [rule for literal, rule in self.by_literal if literal in url]
        if self.by_slice:
            for part in self.by_slice.keys() & _slices(url):
                found += self.by_slice[part]
        return found


class _Node:
    """A literal prefix, with all that it inherits from the shorter prefixes of itself."""

    __slots__ = ("cost", "parent", "plain", "prefix", "rules", "wildcards")

    def __init__(self, prefix: str, rules: list[PathRule], parent: _Node | None) -> None:
        self.prefix, self.rules, self.parent = prefix, rules, parent
        plain: list[PathRule] = parent.plain[:] if parent else []
        self.wildcards: tuple[_Wildcards, ...] = parent.wildcards if parent else ()
        self.cost: int = parent.cost if parent else 0
        wild: list[PathRule] = []
        for rule in rules:
            (plain if rule.pieces[1:] == ("",) else wild).append(rule)
        # The runner-up decides when the best rule's line is ignored.
        self.plain: list[PathRule] = sorted(plain, reverse=True)[:2]
        if wild:
            self.wildcards += (_Wildcards(wild),)
            self.cost += self.wildcards[-1].cost


class RuleSet:
    """The rules that one crawler obeys."""

    def __init__(self, rules: Iterable[PathRule]) -> None:
        self._rules = list(rules)
        by_prefix: dict[str, list[PathRule]] = {"": []}
        for rule in self._rules:
            by_prefix.setdefault(rule.pieces[0], []).append(rule)
        self._prefixes = sorted(by_prefix)
        self._nodes: list[_Node] = []
        node = None
        for prefix in self._prefixes:
            while node and not prefix.startswith(node.prefix):
                node = node.parent
            node = _Node(prefix, by_prefix[prefix], node)
            self._nodes.append(node)

    @property
    def rules(self) -> list[PathRule]:
        return self._rules

    @cached_property
    def _keys(self) -> set[tuple[bool, str]]:
        return {rule.key for rule in self._rules}

    def has(self, key: tuple[bool, str]) -> bool:
        return key in self._keys

    def _longest_prefix(self, url: str) -> _Node:
        node = self._nodes[bisect_right(self._prefixes, url) - 1]
        while not url.startswith(node.prefix) and node.parent:
            node = node.parent
        return node

    def decide(self, url: str, ignoring: int = 0) -> PathRule | None:
        """The rule that decides a normalised URL, as if line `ignoring` were not there."""
        if url == ROBOTS_PATH:
            return None
        node = self._longest_prefix(url)
        best, rank = None, 0
        for rule in node.plain:
            if rule.line.number != ignoring:
                best, rank = rule, rule.rank
                break
        for wildcards in node.wildcards:
            for rule in wildcards.shortlist(url):
                if rule.rank > rank and rule.line.number != ignoring and matches(rule.pieces, url):
                    best, rank = rule, rule.rank
        return best

    def allows(self, url: str) -> bool:
        rule = self.decide(url)
        return rule is None or rule.allow

    def cost(self, url: str) -> int:
        """About how many wildcard rules `decide` may try."""
        return self._longest_prefix(url).cost

    def near(self, prefix: str) -> Iterator[PathRule]:
        """The rules that could match a URL which starts with `prefix`."""
        for index in range(
            bisect_right(self._prefixes, prefix), bisect_left(self._prefixes, prefix + "\x80")
        ):
            yield from self._nodes[index].rules
        node: _Node | None = self._longest_prefix(prefix)
        while node:
            yield from node.rules
            node = node.parent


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

    def near(self, prefix: str) -> Iterator[PathRule]:
        return (rule for part in self._parts for rule in part.near(prefix))

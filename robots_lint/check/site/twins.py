"""URLs that a Disallow would match, but for a locale prefix or for letter case."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.check.site.advice import MOST_LINES, best, extra_rules, lines
from robots_lint.check.site.view import View, examples
from robots_lint.protocol.matcher import JoinedRuleSet, RuleSet
from robots_lint.protocol.patterns import PathRule, make_rule
from robots_lint.rules.registry import Problem
from robots_lint.site.locales import find_locales, first_name
from robots_lint.text import count, join

_LOCALE = "a locale prefix"
_CASE = "letter case"


class _Twin(NamedTuple):
    path: str
    pattern: str  # the rule's, as it would have to be spelled
    differs_by: tuple[str, ...]


def missed_twins(view: View) -> Iterator[Problem]:
    finder = _Finder(view)
    found: dict[PathRule, list[_Twin]] = {}
    for path in view.known:
        # To block a page that says noindex would hide that.
        if (match := finder.match(path)) and not view.is_noindex(path):
            found.setdefault(match[0], []).append(match[1])
    for rule, twins in found.items():
        reasons = sorted({reason for twin in twins for reason in twin.differs_by})
        yield Problem(
            rule.line.span,
            f"{view.name(rule)} misses {count(len(twins), 'URL')} of the site only by {join(reasons, last='or')}, "
            f"so crawlers may fetch {examples(twin.path for twin in twins)}",
            _advice(view, rule, twins),
        )


class _Finder:
    def __init__(self, view: View) -> None:
        self._view, site = view, view.site
        self._by_line = {rule.line: rule for rule in view.rules().rules if not rule.allow}
        self._folded = RuleSet(make_rule(rule.pattern.lower(), rule.line) for rule in view.rules().rules)
        self._locales = find_locales(view.pages, view.known)
        prefixes = {first_name(rule.pattern) for rule in self._by_line.values()}
        self._prefixes = ["", *("/" + name for name in sorted(self._locales & prefixes))] * bool(
            self._locales
        )
        self._by_rest: dict[str, list[tuple[str, PathRule]]] = {}
        self._wanted = set(site.listed)
        for page in view.pages.values():
            self._wanted.update(site.own(url for _, url in page.alternates))

    def match(self, path: str) -> tuple[PathRule, _Twin] | None:
        deciding = self._view.rules().decide(path)
        if deciding and not deciding.allow:
            return None
        name = first_name(path)
        prefix = "/" + name if name in self._locales else ""
        rest = path[len(prefix) :]
        own = self._rule_for(path)
        for other, rule in [*([(prefix, own)] if own else []), *self._in_other_locales(rest)]:
            twin = self._twin(path, prefix, other, rule)
            if twin and not self._is_meant(twin, other, rule):
                # An Allow that would beat the mended rule too opens the URL on purpose.
                is_opened = deciding is not None and len(deciding.pattern) >= len(twin.pattern)
                return None if is_opened or self._is_copy(other + rest, path) else (rule, twin)
        return None

    def _in_other_locales(self, rest: str) -> list[tuple[str, PathRule]]:
        """The rules against a path with no prefix, or with one that rules have. Each locale asks the same."""
        if rest not in self._by_rest:
            prefixes = self._prefixes if rest not in ("", "/") else ()
            self._by_rest[rest] = [(each, rule) for each in prefixes if (rule := self._rule_for(each + rest))]
        return self._by_rest[rest]

    def _rule_for(self, original: str) -> PathRule | None:
        exact = self._view.rules().decide(original)
        if exact and not exact.matches_everything:
            return None if exact.allow else exact
        folded = self._folded.decide(original.lower())
        return self._by_line.get(folded.line) if folded and not folded.matches_everything else None

    def _twin(self, path: str, prefix: str, other: str, rule: PathRule) -> _Twin | None:
        pattern = rule.pattern
        if other != prefix:
            # A rule against a whole locale is about that locale.
            if not pattern.startswith(other + "/") or not pattern[len(other) :].strip("/*$"):
                return None
            pattern = prefix + pattern[len(other) :]
        spelled = _as_in(path, pattern)
        reasons = (_LOCALE,) * (other != prefix) + (_CASE,) * (spelled != pattern)
        return _Twin(path, spelled, reasons) if spelled else None

    def _is_meant(self, twin: _Twin, other: str, rule: PathRule) -> bool:
        """A sitemap speaks for a page where the rule has other work: another language, or another URL."""
        has_work = _CASE in twin.differs_by and rule in self._view.blocked
        is_for_one_language = _LOCALE in twin.differs_by and bool(other)
        return twin.path in self._wanted and (has_work or is_for_one_language)

    def _is_copy(self, original: str, path: str) -> bool:
        """Whether the rule blocks a page that names the twin as its canonical URL."""
        page = self._view.pages.get(original)
        return page is not None and self._view.site.own([page.canonical]) == [path] and original != path


def _as_in(path: str, pattern: str) -> str:
    """A pattern in the letter case of a path; empty if it ends inside a word, as /search in /search-tips."""
    body, end = (pattern[:-1], "$") if pattern.endswith("$") else (pattern, "")
    pieces, position, lower = body.split("*"), 0, path.lower()
    for number, piece in enumerate(pieces):
        is_anchored = end and number == len(pieces) - 1
        start = len(path) - len(piece) if is_anchored else lower.find(piece.lower(), position)
        position = start + len(piece)
        pieces[number] = path[start:position]
    is_inside_a_word = body[-1:].isalnum() and re.match(r"[\w%-]", path[position : position + 1])
    return "" if is_inside_a_word else "*".join(pieces) + end


def _advice(view: View, rule: PathRule, twins: list[_Twin]) -> str:
    paths = {twin.path for twin in twins}
    spellings = sorted({twin.pattern for twin in twins})
    candidates = [spellings] if len(spellings) <= MOST_LINES else [["/*" + rule.pattern], spellings]
    unlist = ", and take those URLs out of the sitemap" * any(path in view.site.listed for path in paths)

    def blocks_only_them(patterns: list[str]) -> bool:
        extra = extra_rules(rule, patterns, allow=False)
        after = JoinedRuleSet([view.rules(), extra])
        caught = (path for path in view.known if path not in paths and extra.decide(path))
        return not any(map(after.allows, paths)) and all(
            after.allows(p) == view.rules().allows(p) for p in caught
        )

    edits = (
        (f"add {lines('Disallow', each)} to this group{unlist}", view.against_adding(rule, "Disallow", each))
        for each in filter(blocks_only_them, candidates)
    )
    return (
        best(edits)
        or f"a rule matches from the start of the path, in its own letter case, so give these URLs their own{unlist}"
    )

"""Expectations that hold for a file today and are worth keeping."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.proofs import EVERY_URL, PROOF_STEPS, counterexample, extent
from robots_lint.protocol import crawlers
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.tokens import DEVICE_TOKENS
from robots_lint.protocol.urls import web_host
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import Source, Variant
from robots_lint.text import decode

_MOST_AREAS = 6
_MOST_EXCEPTIONS = 4
_MOST_SITEMAPS = 5
_PRIVATE = (
    "admin",
    "account",
    "private",
    "login",
    "checkout",
    "cart",
    "api",
    "staff",
    "internal",
    "user",
    "search",
)


class Suggestion(NamedTuple):
    comment: str
    entries: dict[str, list[str]]  # the keys of an [[expect]] table


def suggest_for(source: Source, environment: str) -> list[Suggestion]:
    """What holds in every variant that the environment can be. Of staging, only being closed is worth keeping."""
    candidates = source.candidates(environment)
    if source.serving.lost or any(variant.doubt for variant in candidates):
        return []
    if environment != PRODUCTION and not all(is_closed(variant.robots) for variant in candidates):
        return []
    first, *others = (_suggest(variant, sitemaps=environment == PRODUCTION) for variant in candidates)
    return [suggestion for suggestion in first if all(suggestion in other for other in others)]


def _suggest(variant: Variant, *, sitemaps: bool) -> list[Suggestion]:
    suggester = _Suggester(variant.robots)
    listed = suggester.sitemaps() if sitemaps and not variant.sitemaps_vary else ()
    return [*suggester.search(), *suggester.areas(), *suggester.ai(), *listed]


def is_closed(robots: RobotsFile) -> bool:
    return not robots.computed and all(
        extent(robots.rules_for(agent)) == "everything" for agent in ("Googlebot", crawlers.DEFAULT)
    )


class _Suggester:
    def __init__(self, robots: RobotsFile) -> None:
        self._robots = robots
        self._budget = Budget(3 * PROOF_STEPS)
        self._closed = is_closed(robots)
        self._everyone = [crawlers.DEFAULT, *(name for name in robots.named if not crawlers.is_control(name))]

    def _blocks(self, agent: str, glob: str, exceptions: list[str]) -> bool:
        try:
            return (
                counterexample(self._robots.rules_for(agent), glob, False, self._budget, exceptions) is None
            )
        except Undecided:
            return False

    def _who_is_blocked(self, glob: str, exceptions: list[str]) -> list[str]:
        """`*` less a few crawlers if that holds; else the main crawlers for which it does."""
        free = [agent for agent in self._everyone if not self._blocks(agent, glob, exceptions)]
        if (
            len(free) <= 3
            and crawlers.DEFAULT not in free
            and not any(a.lower() in DEVICE_TOKENS for a in free)
        ):
            return ["*", *(f"!{agent}" for agent in free)]
        return [
            agent
            for agent in ("Googlebot", "Bingbot", crawlers.DEFAULT)
            if self._blocks(agent, glob, exceptions)
        ]

    def search(self) -> Iterator[Suggestion]:
        if self._closed and (agents := self._who_is_blocked(EVERY_URL, [])):
            yield Suggestion(
                "The whole site is closed to crawlers.", {"agent": agents, "blocked": [EVERY_URL]}
            )
            return
        members = crawlers.SETS["search"]
        welcome = [agent for agent in members if self._robots.rules_for(agent).allows("/")]
        if welcome:
            entries = {"agent": _describe("search", welcome), "allowed": ["/"]}
            yield Suggestion("The home page is open to search engines.", entries)

    def areas(self) -> Iterator[Suggestion]:
        # Googlebot may have a group of its own, and then both its areas and the shared ones count.
        rule_sets = () if self._closed else map(self._robots.rules_for, (crawlers.DEFAULT, "Googlebot"))
        owners = {rule: rules for rules in rule_sets for rule in rules.rules if _is_area(rule)}
        candidates = sorted(owners, key=_importance)
        tables: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = {}
        chosen: list[PathRule] = []
        for rule in candidates[: 10 * _MOST_AREAS]:
            exceptions = (
                None if not RuleSet(chosen).allows(rule.glob) else self._exceptions(owners[rule], rule)
            )
            if exceptions is not None and (agents := self._who_is_blocked(rule.glob, exceptions)):
                tables.setdefault((tuple(agents), tuple(exceptions)), []).append(rule.glob)
                chosen.append(rule)
            if len(chosen) == _MOST_AREAS:
                break
        for (who, excepted), globs in tables.items():
            entries = {"agent": list(who), "blocked": globs, "except": list(excepted)}
            yield Suggestion("Every URL here is blocked; * stands for any text.", entries)

    def _exceptions(self, rules: RuleSet, area: PathRule) -> list[str] | None:
        """The Allow rules that open parts of an area; None if they are too many, or open all of it."""
        exceptions: list[str] = []
        try:
            while url := counterexample(rules, area.glob, False, self._budget, exceptions):
                opener = rules.decide(url)
                if opener is None or len(exceptions) == _MOST_EXCEPTIONS or not _is_writable(opener):
                    return None
                exceptions.append(opener.glob)
            return (
                exceptions
                if counterexample(RuleSet([]), area.glob, False, self._budget, exceptions)
                else None
            )
        except Undecided:
            return None

    def ai(self) -> Iterator[Suggestion]:
        agents = []
        for name in () if self._closed else ("ai-training", "ai-search", "ai-user"):
            agents += _describe(
                name, [token for token in crawlers.SETS[name] if self._blocks(token, EVERY_URL, [])]
            )
        if agents:
            yield Suggestion("These AI crawlers are kept out.", {"agent": agents, "blocked": [EVERY_URL]})

    def sitemaps(self) -> Iterator[Suggestion]:
        robots = self._robots
        values = (decode(line.value) for line in robots.sitemaps if robots.is_literal(line))
        urls = list(dict.fromkeys(url for url in values if url.isprintable() and web_host(url)))
        if urls and not (robots.template and robots.template.branches):
            yield Suggestion("The sitemaps stay listed.", {"agent": ["*"], "sitemaps": urls[:_MOST_SITEMAPS]})


def _describe(set_name: str, tokens: list[str]) -> list[str]:
    """Some members of a set, in the fewest words."""
    others = [token for token in crawlers.SETS[set_name] if token not in tokens]
    return [f"@{set_name}", *(f"!{token}" for token in others)] if len(others) + 1 < len(tokens) else tokens


def _is_writable(rule: PathRule) -> bool:
    """In an expectation, a closing `$` would be read as an anchor."""
    return bool(regions(rule.glob)) and not rule.glob.endswith("$") and len(rule.glob) < 200


def _is_area(rule: PathRule) -> bool:
    return not rule.allow and _is_writable(rule) and not rule.matches_everything


def _importance(rule: PathRule) -> tuple[bool, bool, int]:
    """Private areas first, then plain prefixes, the widest first."""
    private = any(word in rule.pattern.lower()[:20] for word in _PRIVATE)
    return not private, rule.pieces[1:] != ("",), len(rule.pattern)

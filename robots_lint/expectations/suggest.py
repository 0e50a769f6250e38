"""Expectations that hold for a file today and are worth keeping."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.openings import Opening, openings
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.proofs import EVERY_URL, PROOF_STEPS, blocks_site, counterexample, extent
from robots_lint.engine.robots_text import RobotsText
from robots_lint.expectations.claims import written
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import FIELDS, FILE_LIMIT
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule, to_pattern
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.tokens import DEVICE_TOKENS
from robots_lint.protocol.urls import web_host
from robots_lint.rules.assets import needed_by_google
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import ROBOTS_TXT
from robots_lint.sources.source import Source, Variant
from robots_lint.text import decode, encode, join

_HOME = "The home page is open to search engines."
_STAYS_OPEN = "What is open to search engines stays open. To block more on purpose, add it under `except`."
_BASELINE_HEADER = """\
# What search engines could fetch when robots-lint.toml was written. All that is open here must stay open.
# To block more on purpose, make the same change here, or copy the new robots.txt over this file.

"""
_MOST_GUARDS = 4
_MOST_GUARD_ENTRIES = 30
_MOST_AREAS = 6
_MOST_EXCEPTIONS = 4
_MOST_SITEMAPS = 5
_MOST_NAMED = 40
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
    left_out: str = ""  # the crawlers that one would look for in it, and why they are not there
    baseline: bytes = b""  # the content of the file that `except-blocked-in` must name


def suggest_for(source: Source, environment: str) -> list[Suggestion]:
    """What holds in every variant that the environment can be. Of staging, only being closed is worth keeping."""
    candidates = source.candidates(environment)
    if source.serving.lost or any(variant.doubt for variant in candidates):
        return []
    if environment != PRODUCTION and not all(is_closed(variant.robots) for variant in candidates):
        return []
    first, *others = (_suggest(variant, sitemaps=environment == PRODUCTION) for variant in candidates)
    common = [suggestion for suggestion in first if all(suggestion in other for other in others)]
    # The claim about all that is open takes in the home page, and one edit should not fail both.
    guards = [each for each in first if each.comment == _STAYS_OPEN]
    is_guarded = bool(guards) and all(each in common for each in guards)
    return [each for each in common if each.comment != _HOME or not is_guarded]


def _suggest(variant: Variant, *, sitemaps: bool) -> list[Suggestion]:
    suggester = _Suggester(variant.robots)
    listed = suggester.sitemaps() if sitemaps and not variant.sitemaps_vary else ()
    return [*suggester.search(), *suggester.open_areas(), *suggester.areas(), *suggester.ai(), *listed]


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
            entries = {"agent": agents, "blocked": [EVERY_URL]}
            yield Suggestion(
                "The whole site is closed to crawlers.", entries, self._who_is_free([EVERY_URL], [])
            )
            return
        members = crawlers.SETS["search"]
        welcome = [agent for agent in members if self._robots.rules_for(agent).allows("/")]
        if welcome:
            entries = {"agent": _describe("search", welcome), "allowed": ["/"]}
            shut_out = [agent for agent in members if agent not in welcome]
            yield Suggestion(_HOME, entries, _left_out(shut_out, "may not fetch the home page"))

    def open_areas(self) -> list[Suggestion]:
        """In a few short tables if that can be done, and else by a copy of today's rules."""
        obeying: dict[RuleSet, list[str]] = {}
        for agent in crawlers.SETS["search"]:
            obeying.setdefault(self._robots.rules_for(agent), []).append(agent)
        shut_out = [agent for rules, agents in obeying.items() if blocks_site(rules) for agent in agents]
        welcome = [agent for agent in crawlers.SETS["search"] if agent not in shut_out]
        remark = _left_out(shut_out, "may fetch nothing")
        tables = self._opening_tables(obeying)
        if tables is not None:
            return [
                Suggestion(_STAYS_OPEN, table, remark * (number == 0)) for number, table in enumerate(tables)
            ]
        entries = {"agent": _describe("search", welcome), "allowed": [EVERY_URL]}
        return [Suggestion(_STAYS_OPEN, entries, remark, _rules_of(self._robots, obeying))] * bool(welcome)

    def _opening_tables(self, obeying: dict[RuleSet, list[str]]) -> list[dict[str, list[str]]] | None:
        by_opening: dict[Opening, list[str]] = {}
        try:
            for rules, agents in obeying.items():
                for opening in islice(openings(rules, Budget(PROOF_STEPS)), _MOST_GUARD_ENTRIES + 1):
                    by_opening.setdefault(opening, []).extend(agents)
        except Undecided:
            return None
        globs: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = {}
        for opening, agents in by_opening.items():
            globs.setdefault((tuple(_describe("search", agents)), opening.exceptions), []).append(
                opening.glob
            )
        tables = [
            {
                "agent": list(who),
                "allowed": list(map(written, allowed)),
                "except": list(map(written, exceptions)),
            }
            for (who, exceptions), allowed in globs.items()
        ]
        size = sum(len(table["allowed"]) + len(table["except"]) for table in tables)
        return tables if len(tables) <= _MOST_GUARDS and size <= _MOST_GUARD_ENTRIES else None

    def _who_is_free(self, globs: list[str], exceptions: list[str]) -> str:
        free = [
            agent.replace(crawlers.DEFAULT, "crawlers that the file does not name")
            for agent in self._everyone
            if not all(self._blocks(agent, glob, exceptions) for glob in globs)
        ]
        return _left_out(free, f"may fetch some of {join(globs, 3)}")

    def areas(self) -> Iterator[Suggestion]:
        # Googlebot may have a group of its own, and then both its areas and the shared ones count.
        rule_sets = () if self._closed else map(self._robots.rules_for, (crawlers.DEFAULT, "Googlebot"))
        owners = {rule: rules for rules in rule_sets for rule in rules.rules if _is_area(rule)}
        # What the linter asks to have opened must not be claimed blocked.
        needed = needed_by_google(RobotsText(self._robots, ROBOTS_TXT), self._robots.rules_for("Googlebot"))
        candidates = sorted((rule for rule in owners if rule not in needed), key=_importance)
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
            free = self._who_is_free(globs, list(excepted))
            yield Suggestion("Every URL here is blocked; * stands for any text.", entries, free)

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
        for name in () if self._closed else crawlers.AI_PURPOSES:
            agents += _describe(
                name, [token for token in crawlers.SETS[name] if self._blocks(token, EVERY_URL, [])]
            )
        if agents:
            free = [token for token in crawlers.SETS["ai"] if not self._blocks(token, EVERY_URL, [])]
            entries = {"agent": agents, "blocked": [EVERY_URL]}
            yield Suggestion(
                "These AI crawlers are kept out.",
                entries,
                _left_out(_in_few_words(free), "may crawl the site"),
            )

    def sitemaps(self) -> Iterator[Suggestion]:
        robots = self._robots
        values = (decode(line.value) for line in robots.sitemaps if robots.is_literal(line))
        urls = list(dict.fromkeys(url for url in values if url.isprintable() and web_host(url)))
        if urls and not (robots.template and robots.template.branches):
            yield Suggestion("The sitemaps stay listed.", {"agent": ["*"], "sitemaps": urls[:_MOST_SITEMAPS]})


def _in_few_words(tokens: list[str]) -> list[str]:
    whole = [name for name in crawlers.AI_PURPOSES if set(crawlers.SETS[name]) <= set(tokens)]
    rest = [token for token in tokens if crawlers.purpose_of(token) not in whole]
    return [*rest, *(f"all of @{name}" for name in whole)]


def _left_out(agents: list[str], why: str) -> str:
    verb = "is left out, as it" if len(agents) == 1 and " " not in agents[0] else "are left out, as they"
    return f"{join(agents, _MOST_NAMED)} {verb} {why}" if agents else ""


def _rules_of(robots: RobotsFile, obeying: dict[RuleSet, list[str]]) -> bytes:
    """The groups that these crawlers obey, and nothing else of the file."""
    groups = {group for agents in obeying.values() for group in robots.groups_for(agents[0])}
    text = "\n".join(
        "".join(
            f"{FIELDS[line.kind.encode()]}: {to_pattern(line.value)}".rstrip() + "\n"
            for line in (*group.agents, *group.rule_lines)
        )
        for group in robots.read_groups
        if group in groups
    )
    # A baseline is read as Google reads a robots.txt, so it must not outgrow that.
    data = encode(_BASELINE_HEADER + text)
    return data if len(data) <= FILE_LIMIT else robots.literal[:FILE_LIMIT]


def _describe(set_name: str, tokens: list[str]) -> list[str]:
    """Some members of a set, in the fewest words."""
    others = [token for token in crawlers.SETS[set_name] if token not in tokens]
    if len(others) + 1 < len(tokens):
        return [f"@{set_name}", *(f"!{token}" for token in others)]
    return [token for token in crawlers.SETS[set_name] if token in tokens]


def _is_writable(rule: PathRule) -> bool:
    """In an expectation, a closing `$` would be read as an anchor."""
    return bool(regions(rule.glob)) and not rule.glob.endswith("$") and len(rule.glob) < 200


def _is_area(rule: PathRule) -> bool:
    return not rule.allow and _is_writable(rule) and not rule.matches_everything


def _importance(rule: PathRule) -> tuple[bool, bool, int]:
    """Private areas first, then plain prefixes, the widest first."""
    private = any(word in rule.pattern.lower()[:20] for word in _PRIVATE)
    return not private, rule.pieces[1:] != ("",), len(rule.pattern)

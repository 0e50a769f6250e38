"""What can go wrong between two texts of a site's robots.txt. Each risk says what happens, and to whom."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from robots_lint.analysis.assets import blocked_assets, kinds_of
from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.diff import shut_out
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.proofs import EVERY_URL, PROOF_STEPS, blocks_site, is_closed, newly_blocked
from robots_lint.analysis.search import natural_url
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.guard.known_urls import KnownUrls
from robots_lint.protocol import crawlers
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.intent import blocks_admin_area
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import without_values
from robots_lint.rules.assets import blocked_sitemaps
from robots_lint.text import count, join, quote, shorten

SEARCH = crawlers.SETS["search"]
_SEARCH_AND_AI = (*SEARCH, *(token for token in crawlers.SETS["ai"] if not crawlers.is_control(token)))

# Only wildcards and punctuation, or one letter that starts a name.
_IS_BROAD = re.compile(r"[^A-Za-z0-9]+|[/*]+[A-Za-z0-9]\**").fullmatch


class Risk(NamedTuple):
    line: Line | None  # of the new text
    action: str  # what the change does, as in "closes the site to @search"
    detail: str = ""  # follows the action and the environment; starts with punctuation


def name_crawlers(agents: Sequence[str]) -> str:
    """By their sets, where that is shorter."""
    names, rest = [], list(agents)
    for name in ("search", "social", "ai"):
        members = [token for token in crawlers.SETS[name] if not crawlers.is_control(token)]
        spared = [token for token in members if token not in rest]
        if len(spared) <= len(members) // 3:
            names.append(f"@{name} (but not {join(spared, most=2)})" if spared else f"@{name}")
            rest = [token for token in rest if token not in members]
    return join([*names, *rest], most=len(names) + 3)


def closing(old: RobotsFile, new: RobotsFile) -> Risk | None:
    lines = shut_out(old, new)
    if not lines:
        return None
    agents = list(lines)
    what = "the site" if blocks_site(new.rules_for(agents[0])) else "the home page"
    return Risk(lines[agents[0]], f"closes {what} to {name_crawlers(agents)}", f", so {_harm(agents)}")


def _harm(shut_out_agents: Sequence[str]) -> str:
    """A site that Google still crawls has not dropped out of search, and its owner knows that."""
    engines = [agent for agent in shut_out_agents if agent in SEARCH]
    if not engines:
        return "shared links will lose their previews"
    if "Googlebot" in engines:
        return "it will drop out of search"
    if len(engines) == 1:
        return f"it will drop out of the search results that {engines[0]} crawls for"
    return "it will drop out of some search engines"


def opening(old: RobotsFile, new: RobotsFile) -> Risk | None:
    """Letting one more search engine into an open site does not count."""
    if not is_closed(old) and old.rules_for(GOOGLEBOT).allows(EVERY_URL):
        return None
    agents = [agent for agent in SEARCH if _opens(old.rules_for(agent), new.rules_for(agent))]
    if not agents:
        return None
    allowing = (rule.line for rule in new.rules_for(agents[0]).rules if rule.allow)
    line = next(allowing, None) or new.heading_for(agents[0])
    return Risk(
        line, f"opens a closed site to {name_crawlers(agents)}", ", so its pages can show up in search"
    )


def _opens(old: RuleSet, new: RuleSet) -> bool:
    """A site that blocks all but a few pages is closed too."""
    if not old.allows(EVERY_URL) and new.allows(EVERY_URL):
        return True
    return not old.allows("/") and (new.allows("/") or (blocks_site(old) and not blocks_site(new)))


def emptying(old: RobotsFile, new: RobotsFile) -> Risk | None:
    had_rules = any(not rule.allow for group in old.read_groups for rule in group.rules)
    if had_rules and not new.read_groups:
        return Risk(
            None, "leaves robots.txt with no rules that crawlers can read", ", so they can fetch everything"
        )
    return None


def last_sitemap_lost(old: RobotsFile, new: RobotsFile) -> Iterator[Risk]:
    if old.sitemaps and not new.sitemaps:
        was = quote(old.text(old.sitemaps[0].value_span))
        yield Risk(None, "removes the last Sitemap line", f", so crawlers are no longer sent to {was}")


def harmful_rules(
    old: RobotsFile, new: RobotsFile, site: str | None, known: Sequence[KnownUrls]
) -> Iterator[Risk]:
    """New blocks on search engines. A rule that is risky in several ways is named once, for the most telling."""
    changed = {
        (old.rules_for(agent), new.rules_for(agent)): agent
        for agent in reversed(SEARCH)
        if _can_block_more(old, new, agent)
    }
    by_line: dict[Line | None, Risk] = {}
    if changed:
        for risk in (
            *_listed_urls(old, new, changed, known),
            *broad_rules(old, new),
            *_needed_files(old, new, site),
        ):
            by_line.setdefault(risk.line, risk)
    yield from by_line.values()


def _can_block_more(old: RobotsFile, new: RobotsFile, agent: str) -> bool:
    was, now = old.rules_for(agent), new.rules_for(agent)
    return any(not rule.allow and not was.has(rule.key) for rule in now.rules) or any(
        rule.allow and not now.has(rule.key) for rule in was.rules
    )


def _newly_blocking(old: RobotsFile, new: RobotsFile, url: str) -> list[str]:
    return [
        agent for agent in SEARCH if old.rules_for(agent).allows(url) and not new.rules_for(agent).allows(url)
    ]


def _listed_urls(
    old: RobotsFile, new: RobotsFile, changed: Iterable[tuple[RuleSet, RuleSet]], known: Sequence[KnownUrls]
) -> Iterator[Risk]:
    for urls in known:
        totals: dict[PathRule, int] = {}
        examples: dict[PathRule, str] = {}
        for url in urls.read():
            blocking = (now.decide(url) for was, now in changed if was.allows(url) and not now.allows(url))
            if rule := next(blocking, None):
                totals[rule] = totals.get(rule, 0) + 1
                examples.setdefault(rule, url)
        for rule, total in totals.items():
            who = name_crawlers(_newly_blocking(old, new, examples[rule]))
            url = shorten(without_values(examples[rule]))  # a list can be an access log, with tokens
            example = f", such as {url}" if total > 1 else f": {url}"
            yield Risk(rule.line, f"blocks {count(total, 'URL')} that {urls.origin} for {who}", example)


def _needed_files(old: RobotsFile, new: RobotsFile, site: str | None) -> Iterator[Risk]:
    text, was, now = RobotsText(new, "", site), old.rules_for(GOOGLEBOT), new.rules_for(GOOGLEBOT)
    if blocks_site(now):
        return
    for rule, urls in blocked_assets(now):
        if lost := [url for url in urls if was.allows(url)]:
            detail = ", so it cannot render the pages that load them"
            yield Risk(rule.line, f"blocks {kinds_of(lost)} for Googlebot", detail)
    for _, path, rule in blocked_sitemaps(text, now):
        if was.allows(path):
            yield Risk(rule.line, "blocks the sitemap for Googlebot", f": {shorten(path)}")


def broad_rules(old: RobotsFile, new: RobotsFile) -> Iterator[Risk]:
    """A rule that is added to several groups is named once, as its message names all of their crawlers."""
    budget = Budget(PROOF_STEPS)
    seen: set[str] = set()
    for was, now in dict.fromkeys((old.rules_for(agent), new.rules_for(agent)) for agent in SEARCH):
        for rule in now.rules:
            if rule.allow or rule.glob in seen or was.has(rule.key) or not _IS_BROAD(rule.pattern):
                continue
            if url := _url_blocked_by(rule, was, now, budget.share(QUESTION_STEPS)):
                seen.add(rule.glob)
                who = name_crawlers(_newly_blocking(old, new, url) or SEARCH)
                yield Risk(rule.line, f"blocks {_what_it_matches(rule)} for {who}")


def _url_blocked_by(rule: PathRule, was: RuleSet, now: RuleSet, budget: Budget) -> str | None:
    """Where that cannot be decided, the rule is taken to block what it names."""
    with suppress(Undecided):
        return newly_blocked(now, was, rule.glob, budget)
    return rule.glob


def _what_it_matches(rule: PathRule) -> str:
    pattern = rule.pattern.rstrip("*")
    if pattern in ("/*?", "*?"):
        return "every URL with a query"
    if "*" in pattern or pattern.endswith("$"):
        return f"every URL that matches {quote(rule.pattern)}"
    return f"every URL that starts with {quote(pattern)}"


def admin_areas(robots: RobotsFile) -> dict[str, PathRule]:
    """The Disallow rules that name an admin area, each by a URL inside it."""
    found: dict[str, PathRule] = {}
    for group in robots.read_groups:
        for rule in group.rules:
            if blocks_admin_area(rule) and regions(rule.glob):
                found.setdefault(_url_inside(rule), rule)
    return found


def _url_inside(rule: PathRule) -> str:
    """A page inside the area, so that changing `/admin` to `/admin/` does not count as opening it."""
    url = natural_url(regions(rule.glob)[0], lambda candidate: not RuleSet([rule]).allows(candidate))
    is_folder = rule.glob.endswith("*") and "." not in url.rpartition("/")[2]
    return url.rstrip("/") + "/" if is_folder else url


def opened_admin_areas(old: RobotsFile, new: RobotsFile) -> Iterator[Risk]:
    """The new text names them too, for a crawler that was shut out and now gets a group without the shared rules."""
    areas = admin_areas(new) | admin_areas(old)
    opened: dict[tuple[str, ...], list[str]] = {}  # the URLs, by the crawlers that get them
    for url in areas:
        agents = tuple(
            agent
            for agent in _SEARCH_AND_AI
            if not old.rules_for(agent).allows(url) and new.rules_for(agent).allows(url)
        )
        if agents:
            opened.setdefault(agents, []).append(url)
    if not opened:
        return
    # One finding names them all, since one `accept` covers them all.
    clauses = [
        f"{join([shorten(areas[url].pattern) for url in urls], most=3)} to {name_crawlers(agents)}"
        for agents, urls in opened.items()
    ]
    agents, urls = next(iter(opened.items()))
    line, detail = _why_open(new, agents[0], urls[0])
    yield Risk(line, "opens " + ", and ".join(clauses), detail)


def _why_open(robots: RobotsFile, agent: str, url: str) -> tuple[Line | None, str]:
    allowing = robots.rules_for(agent).decide(url)
    line = allowing.line if allowing else robots.heading_for(agent)
    if robots.token_for(agent) != "*" and not robots.rules_for(crawlers.DEFAULT).allows(url):
        return line, ', as a crawler with its own group ignores the rules under "User-agent: *"'
    return line, ""

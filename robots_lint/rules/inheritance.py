"""The rule about named groups that lose what `*` says."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.assets import blocked_assets, may_block_assets, sparing_assets
from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import EVERY_URL, blocks_everything, lost_url
from robots_lint.engine.advice import AddRule, Advice, last_line, spell
from robots_lint.engine.findings import WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.intent import BRANDS, blocks_admin_area
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import DEVICE_TOKENS, near_miss
from robots_lint.rules.assets import blocked_sitemaps
from robots_lint.text import count, decode, join, quote, shorten

_MOST_TOLD_APART = 10  # crawlers of one group, as old or new losers of a rule
_MOST_SPELLED_OUT = 2  # rules in the help
_FEWEST_REPEATED = 3
# In stock files, Dreamweaver's among them, whether or not the site has these folders.
_BOILERPLATE = ("cgi-bin", "cache", "tmp", "_mm", "_notes", "_baks", "MMWIP")
# Their groups choose what goes into one special index.
_SPECIAL_INDEX = r"(?i)(?:images?|video|news|media|blogs)$"


class _Loss(NamedTuple):
    groups: tuple[Group, ...]
    names: list[str]  # the crawlers that matter most come first
    lost: dict[PathRule, str]  # each with a URL that shows it

    @property
    def is_for_special_index(self) -> bool:
        return all(re.search(_SPECIAL_INDEX, name) for name in self.names)

    @property
    def has_delay(self) -> bool:
        return any(line.name.lower() == b"crawl-delay" for group in self.groups for line in group.records)


@rule(
    "group-drops-rules",
    WARNING,
    bad="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /search",
    good="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /admin\nDisallow: /search",
    compares=True,
)
def group_drops_rules(file: RobotsText) -> Iterator[Problem]:
    """A crawler has its own group, so it can crawl URLs that `User-agent: *` blocks.

    Groups do not inherit: a crawler with its own group ignores every rule under `*`. To open a path on
    purpose, add an Allow for it. This is a warning for search and AI crawlers, for a group that only sets a
    Crawl-delay, and for a link-preview crawler that can reach an admin area.
    Unless an admin area is left open, it is a notice where the difference looks deliberate: `*`
    blocks the home page, the group is for image, video or news search, a search crawler's group only allows
    everything, or the group repeats half of the rules (and at least three) or has narrower versions of them.
    It is always a notice for an image, video or news group with its own Disallow rules, and where only stock
    rules such as `/cgi-bin/` are missing. Rules that block a search crawler's home page, scripts, styles
    or sitemap do not count as missing.
    """
    if not file.robots.named:
        return
    losses = list(_losses(file, file.budget()))
    # Of the groups that lose the same rules, the finding is on the first.
    losses.sort(
        key=lambda loss: (loss.names[0] not in ("Googlebot", "Bingbot"), "Googlebot-" in loss.names[0])
    )
    for loss in losses:
        admin_areas = {rule: url for rule, url in loss.lost.items() if blocks_admin_area(rule)}
        if not _matters(file, loss):
            yield _problem(file, loss, minor=True)
        elif _looks_deliberate(file, loss):
            yield _problem(file, loss._replace(lost=admin_areas or loss.lost), minor=not admin_areas)
        else:
            yield _problem(file, loss, minor=False)


def _losses(file: RobotsText, budget: Budget) -> Iterator[_Loss]:
    robots = file.robots
    shared = robots.rules_for(crawlers.DEFAULT)
    blocking = [rule for rule in shared.rules if not rule.allow and rule.line.number not in file.stray]
    # Without the Allow lines, as a crawler with its own group does not get those either.
    unwanted = {shared.decide("/"), *(rule for rule, _ in blocked_assets(RuleSet(blocking)))}
    unwanted |= {rule for _, _, rule in blocked_sitemaps(file, shared)}
    for_search = [rule for rule in blocking if rule not in unwanted]
    reported = set()
    try:
        if blocking and blocks_everything(shared, budget):
            blocking = for_search = list(filter(blocks_admin_area, blocking))
        for groups, obeying in file.obeying.items():
            if not blocking or groups[0] in reported or groups == robots.groups_for(crawlers.DEFAULT):
                continue
            wanted = for_search if any(map(crawlers.may_be_search, obeying)) else blocking
            lost = _lost(shared, wanted, robots.rules_of(groups), budget)
            names = [name for name in obeying if _would_obey_star(name)] if lost else []
            if names and not any(file.meant_as_rule(line) for group in groups for line in group.records):
                reported.add(groups[0])
                yield _Loss(groups, _worth_naming(file, names), lost)
    except Undecided:
        return


def _would_obey_star(name: str) -> bool:
    if crawler := crawlers.KNOWN.get(name.lower()):
        return "*" in crawler.fallbacks and not crawler.control and crawler.caveat != crawlers.IGNORES
    # A family's crawlers are listed themselves, and a name that nobody answers to has a finding of its own.
    return not (
        name.lower() in (*DEVICE_TOKENS, *crawlers.FAMILIES) or name.lower() in BRANDS or near_miss(name)
    )


def _worth_naming(file: RobotsText, names: list[str]) -> list[str]:
    """Those that the file names; for a family's name such as `Yandex`, the first crawler that answers to it."""
    by_token: dict[str | None, str] = {}
    for name in names:
        by_token.setdefault(file.robots.token_for(name), name)
    return sorted(by_token.values(), key=lambda name: not crawlers.feeds_search_or_ai(name))


def _lost(shared: RuleSet, blocking: list[PathRule], own: RuleSet, budget: Budget) -> dict[PathRule, str]:
    """The shared rules that `own` lacks, each with a URL that shows it."""
    lost = {}
    try:
        if blocks_everything(own, budget.share(QUESTION_STEPS)):
            return {}
        budget.spend(len(own.rules))
        opened = RuleSet(rule for rule in own.rules if rule.allow and not rule.matches_everything)
        for candidate in blocking:
            if url := lost_url(shared, candidate, own, opened, budget.share(QUESTION_STEPS)):
                lost[candidate] = url
    except Undecided:
        budget.spend(0)  # one hard question ends this group's search; an empty budget ends them all
    return lost


def _matters(file: RobotsText, loss: _Loss) -> bool:
    """Whether it is more than a notice, unless it looks deliberate."""
    if loss.is_for_special_index and any(not rule.allow for rule in file.robots.rules_of(loss.groups).rules):
        return False
    if all(rule.pattern.strip("/*") in _BOILERPLATE for rule in loss.lost):
        return False
    if crawlers.purpose_of(loss.names[0]) == "social" and any(map(blocks_admin_area, loss.lost)):
        return True
    # Someone who sets a delay and no rule does not mean to open more.
    only_slows = loss.has_delay and not any(group.rule_lines for group in loss.groups)
    is_preview = all(crawlers.purpose_of(name) in ("social", "ads") for name in loss.names)
    return crawlers.feeds_search_or_ai(loss.names[0]) or (only_slows and not is_preview)


def _looks_deliberate(file: RobotsText, loss: _Loss) -> bool:
    shared, own = file.robots.rules_for(crawlers.DEFAULT), file.robots.rules_of(loss.groups)
    if not shared.allows("/") or not shared.allows(EVERY_URL) or loss.is_for_special_index:
        return True
    is_for_ai = any(crawlers.purpose_of(name) in crawlers.AI_PURPOSES for name in loss.names)
    has_rules = any(group.rule_lines for group in loss.groups)
    if has_rules and all(rule.allow and rule.matches_everything for rule in own.rules):
        return not is_for_ai and not loss.has_delay
    blocking = {rule.glob for rule in shared.rules if not rule.allow}
    if sum(not own.allows(glob) for glob in blocking) >= max(_FEWEST_REPEATED, len(blocking) / 2):
        return True
    lost = RuleSet(loss.lost)
    narrowed = {lost.decide(rule.glob) for rule in own.rules if not rule.allow}
    return narrowed.issuperset(loss.lost)


def _problem(file: RobotsText, loss: _Loss, *, minor: bool) -> Problem:
    robots, names, lost = file.robots, loss.names, loss.lost
    # The best example is an admin area, and then a rule that is a URL as it is written.
    first = min(lost, key=lambda rule: (not blocks_admin_area(rule), rule.pattern.rstrip("*$") != lost[rule]))
    heading = robots.heading_for(names[0])
    assert heading
    if len(names) > 1:
        cause = f"{join(names, most=3)} have their own group, so they ignore"
    elif robots.token_for(names[0]) == names[0].lower():
        cause = f"{names[0]} has its own group, so it ignores"
    else:
        cause = f"{names[0]} obeys the group for {quote(heading.value)}, so it ignores"
    total = len({rule.line for rule in robots.rules_for(crawlers.DEFAULT).rules})
    rules = "rule" if total == 1 else count(total, "rule")
    problem = Problem(
        heading.span,
        f'{cause} the {rules} under "User-agent: *" and can crawl {shorten(lost[first], 60)}',
        related=file.related(first.line, "blocked for other crawlers"),
        minor=minor,
        merge_key=("inheritance", *(rule.line.number for rule in lost if not minor)),
        facts=[(name.lower(), rule.pattern) for name in names[:_MOST_TOLD_APART] for rule in lost],
    )
    if minor:
        return problem._replace(help="if that is not intended, copy the missing rules into this group")
    return _with_advice(problem, file, loss)


def _with_advice(problem: Problem, file: RobotsText, loss: _Loss) -> Problem:
    """There is no automatic fix, as only the author knows which rules the crawler should have."""
    shared = file.robots.rules_for(crawlers.DEFAULT)
    is_for_search = any(map(crawlers.may_be_search, loss.names))
    # An empty group is often a ban that lost its rule, but that is no guess to make for a search engine.
    if not is_for_search and not any(group.body or "*" in group.tokens for group in loss.groups):
        ban = spell(file.language, "Disallow", "/")
        return problem._replace(help=f"the group is empty; if it is meant as a ban, add {ban}")
    lost = RuleSet(loss.lost)
    has_exceptions = any(rule.allow and lost.decide(rule.glob) for rule in shared.rules)
    may_lose_assets = is_for_search and any(map(may_block_assets, loss.lost))
    if len(loss.lost) <= _MOST_SPELLED_OUT and not has_exceptions and not may_lose_assets:
        paths = [decode(rule.line.value) for rule in loss.lost]
        return problem._replace(options=[Advice("", AddRule("Disallow", paths, last_line(loss.groups[0])))])
    if all(map(blocks_admin_area, loss.lost)):
        return problem._replace(
            help='copy the rules for admin areas from "*" into this group, with their Allow lines'
        )
    advice = 'copy into this group the rules from "*" that should also apply to it'
    return problem._replace(help=advice + sparing_assets(loss.names, shared))

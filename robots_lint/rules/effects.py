"""Rules about what the file does to URLs, found by proof."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from robots_lint.analysis.assets import names_assets
from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.proofs import blocks_site, is_needed, is_overridden
from robots_lint.analysis.search import decide, natural_url
from robots_lint.engine.findings import OFF, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.names import is_in_staging_folder, says_not_live
from robots_lint.text import join, quote

GOOD = "User-agent: *\nDisallow: /admin"
_BLOCK_LIST = 10  # names
# What a closed site often leaves open: single files and pages, wildcards, sign-in, and paths for machines.
_NO_SECTION = (
    r"(?i)\.\w{1,11}[?*$]*$|^[^*]*\$$|^[/*]*(?:[^\w/*%~@]|_|$)|sitemap|favicon|robots|health|site-association"
    r"|^/(?:api|og|images?|img|icons?|fonts?|uploads|feeds?|rss|atom|status|ping|log-?in|sign-?in|o?auth)\b"
)


@rule(
    "blocks-everything",
    WARNING,
    bad="User-agent: *\nDisallow: /",
    good=GOOD,
    compares=True,
    never_hidden=True,
    production_only=True,
)
def blocks_everything(file: RobotsText) -> Iterator[Problem]:
    """The site or its home page is blocked for search engines.

    On a live site this stops crawling, and pages drop out of search. A few exceptions such as `Allow: /ads.txt`
    do not change that. It is not reported if the file allows whole sections such as `/blog/`, if an expectation
    says that `/` or `/*` is blocked, or if the file is not used in production, as with `robots.staging.txt` or
    a template's staging branch. It is a notice where Googlebot and Bingbot have their own open groups, where
    a short file blocks only Bingbot by name, and in a folder named for staging. On a live site it is an error,
    unless the repository's file is closed too.
    """
    robots = file.robots
    if says_not_live(file.name) and not file.is_deployed:
        return
    blocked: dict[PathRule, list[str]] = {}
    for agent in ("Googlebot", "Bingbot", crawlers.DEFAULT):
        rules = robots.rules_for(agent)
        is_meant = agent in file.closed or (
            crawlers.DEFAULT in file.closed and rules is robots.rules_for(crawlers.DEFAULT)
        )
        deciding = closing_rule(rules)
        if deciding and not is_meant and not _bing_may_stop_early(robots, agent, deciding):
            blocked.setdefault(deciding, []).append(agent)
    for deciding, agents in blocked.items():
        is_whole = blocks_site(robots.rules_for(agents[0]))
        if is_whole:
            what = "the whole site"
        else:
            what = "nearly the whole site" if deciding.matches_everything else "the home page"
        names = [name.replace(crawlers.DEFAULT, "other crawlers") for name in agents]
        if agents == [crawlers.DEFAULT]:
            names = ["every crawler without its own group"]
        yield Problem(
            deciding.line.span,
            f"{quote(file.content(deciding.line))} blocks {what} for {join(names)}",
            _how_to_open(file, deciding, agents, "/*" if is_whole else "/"),
            minor=agents == [crawlers.DEFAULT]
            or (agents == ["Bingbot"] and _bans_bing_by_name(robots))
            or (is_in_staging_folder(file.label) and not file.is_deployed),
            facts=[(agent, "") for agent in agents],
        )


def closing_rule(rules: RuleSet) -> PathRule | None:
    """The rule that blocks the home page, unless the rules are plainly a list of open sections."""
    deciding = rules.decide("/")
    if deciding is None or deciding.allow:
        return None
    if deciding.matches_everything and any(_opens_a_section(rules, rule) for rule in rules.rules):
        return None
    return deciding


def _opens_a_section(rules: RuleSet, rule: PathRule) -> bool:
    if not rule.allow or re.search(_NO_SECTION, rule.pattern) or names_assets(rule.pattern):
        return False
    return any(map(rules.allows, regions(rule.glob)))


def _bans_bing_by_name(robots: RobotsFile) -> bool:
    """In a long list of bans, the name was probably pasted with the others."""
    names = {token for group in robots.groups_for("Bingbot") for token in group.tokens}
    return names <= {"bingbot", "msnbot"} and len(robots.by_token) < _BLOCK_LIST


def _bing_may_stop_early(robots: RobotsFile, agent: str, deciding: PathRule) -> bool:
    """Bing is reported to end a group at Crawl-delay. `accidental-group-merge` says so."""
    heading = robots.heading_for(agent, deciding)
    if agent != "Bingbot" or heading is None:
        return False
    group = next(group for group in robots.groups_for(agent) if heading in group.agents)
    delays = (line for line in group.records if line.name.lower() == b"crawl-delay")
    return any(heading < line < group.agents[-1] for line in delays)


def _how_to_open(file: RobotsText, deciding: PathRule, agents: list[str], urls: str) -> str:
    """A gap between a group's User-agent lines suggests that its author saw two groups."""
    robots = file.robots
    heading = robots.heading_for(agents[0], deciding)
    group = next(group for group in robots.groups_for(agents[0]) if heading in group.agents)
    if heading and any(b.number - a.number > 1 for a, b in pairwise(group.agents) if b > heading):
        return (
            f"give {quote(heading.value)} (line {robots.place(heading)}) its own rules; "
            f"without any, it shares this group with {quote(group.agents[-1].value, 40)}"
        )
    others = set(map(robots.rules_for, robots.named))
    is_for_all = crawlers.DEFAULT in agents and not any(
        rules.allows("/") or (urls != "/" and not blocks_site(rules)) for rules in others
    )
    who = "*" if is_for_all else ", ".join(agents)
    claim = f'expect = ["{urls} must be blocked for {who}"]'
    step = "remove the rule"
    if len(group.rule_lines) == 1 and group is not robots.groups[-1]:
        step = f"replace the rule with {file.language.empty_rule}"  # or the group would merge with the next
    return f"{step}; if it is intended, add this to robots-lint.toml: {claim}"


def _dead_lines(
    file: RobotsText, is_dead: Callable[[RuleSet, PathRule, Budget], bool]
) -> Iterator[tuple[PathRule, RuleSet]]:
    """The lines whose patterns are dead for every agent of their group."""
    budget = file.budget()
    for group in file.robots.read_groups:
        rule_sets = file.rule_sets_with(group)
        for line, same_line in groupby(group.rules, lambda rule: rule.line):
            patterns = list(same_line)
            try:
                share = budget.share(QUESTION_STEPS)
                dead = all(is_dead(rules, pattern, share) for rules in rule_sets for pattern in patterns)
            except Undecided:
                continue
            if dead and rule_sets and regions(patterns[0].glob) and line.number not in file.stray:
                yield patterns[0], rule_sets[0]


def _is_plain_conflict(dead: PathRule, rules: RuleSet) -> bool:
    opposite = not dead.allow, dead.pattern
    return rules.has(opposite) and any(
        other.key == opposite and not other.is_implied for other in rules.near(dead.pieces[0])
    )


@rule(
    "overridden-rule",
    WARNING,
    bad="User-agent: *\nAllow: /docs\nDisallow: /docs*",
    good="User-agent: *\nAllow: /docs$\nDisallow: /docs",
    hides=("redundant-rule",),
    compares=True,
)
def overridden_rule(file: RobotsText) -> Iterator[Problem]:
    """A rule never applies, because opposite rules win on every URL that it matches.

    The longest pattern wins, counting its `*` and `$`, and Allow wins a tie. The order of the lines does not
    matter.
    """
    if len({line.kind for line in file.paths}) < 2:
        return
    allows = RuleSet(rule for group in file.robots.read_groups for rule in group.rules if rule.allow)

    def is_dead(rules: RuleSet, rule: PathRule, budget: Budget) -> bool:
        # Only an Allow that takes in a whole Disallow can override it, and most files have few.
        is_covered = rule.allow or all(decide(allows, url, budget) for url in regions(rule.glob))
        return is_covered and is_overridden(rules, rule, budget)

    for dead, rules in _dead_lines(file, is_dead):
        url = regions(dead.glob)[0]
        winner = rules.decide(url)
        if winner is None or _is_plain_conflict(dead, rules):
            continue
        if rules is file.robots.rules_for("Googlebot") and winner is closing_rule(rules):
            continue  # blocks-everything reports it
        example = natural_url(url, lambda candidate: rules.decide(candidate) is winner)  # noqa: B023 - called at once
        if winner.is_implied:
            reason = f"also counts as {quote('Allow: ' + winner.pattern)}"
        elif len(winner.pattern) > len(dead.pattern):
            reason = "is longer"
        else:
            reason = "is as long, and Allow wins a tie"
        yield Problem(
            dead.line.span,
            f"{quote(file.content(dead.line))} never applies: {file.robots.cite(winner.line)} {reason}, "
            f"so {example} is {'allowed' if winner.allow else 'blocked'}",
            "remove the rule that you do not mean",
            related=file.related(winner.line, "the rule that wins"),
        )


@rule("redundant-rule", OFF, bad=GOOD + "\nDisallow: /admin/users", good=GOOD, compares=True)
def redundant_rule(file: RobotsText) -> Iterator[Problem]:
    """A rule has no effect: removing it changes nothing.

    Two rules can each make the other redundant, so remove one at a time and check again.
    """
    for dead, rules in _dead_lines(file, lambda rules, rule, budget: not is_needed(rules, rule, budget)):
        if _is_plain_conflict(dead, rules):
            continue
        other = rules.decide(regions(dead.glob)[0], ignoring=dead.line.number)
        # Where one of two twins must stay, it is the first.
        if other and other.key == dead.key and not other.is_implied and other.line > dead.line:
            continue
        cause = (
            f"{file.robots.cite(other.line)} already covers its URLs"
            if other
            else "its URLs are allowed anyway"
        )
        yield Problem(
            dead.line.span,
            f"{quote(file.content(dead.line))} has no effect: {cause}",
            f"remove the rule; if it is the last of its group, leave {file.language.empty_rule}",
            related=file.related(other.line, "decides without it") if other else None,
        )

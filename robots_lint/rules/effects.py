"""Rules about what the file does to URLs, found by proof."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.proofs import EVERY_URL, blocks_site, is_needed, is_overridden
from robots_lint.analysis.search import decide, natural_url
from robots_lint.engine.findings import OFF, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.names import says_not_live
from robots_lint.text import join, quote

GOOD = "User-agent: *\nDisallow: /admin"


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
    """Every URL is blocked for Googlebot, Bingbot or unnamed crawlers.

    On a live site this ends crawling, and pages drop out of search. The rule is silent where an
    expectation claims that `/*` is blocked, or the file's name says staging, dev, test, qa or the like. In a
    template or a program, it fires only where production is closed, and names the setting of the deploy that
    closes it. It is silent on a file that the release replaces, and fires on one that the release copies.
    It is a notice where Googlebot and Bingbot have open groups of their own. On a live file it is an error, also
    where only the home page is blocked, unless the repository shows that production is closed too.
    """
    robots = file.robots
    if says_not_live(file.name) and not file.is_deployed:
        return
    obeying: dict[RuleSet, list[str]] = {}
    for agent in ("Googlebot", "Bingbot", crawlers.DEFAULT):
        obeying.setdefault(robots.rules_for(agent), []).append(agent)
    blocked: dict[PathRule, list[str]] = {}
    for rules, agents in obeying.items():
        deciding = rules.decide(EVERY_URL)
        unnamed_closed = crawlers.DEFAULT in file.closed and rules is robots.rules_for(crawlers.DEFAULT)
        if deciding and not unnamed_closed and blocks_site(rules):
            for agent in agents:
                if agent not in file.closed:
                    blocked.setdefault(deciding, []).append(agent)
    for deciding, agents in blocked.items():
        names = [name.replace(crawlers.DEFAULT, "crawlers without a group of their own") for name in agents]
        yield Problem(
            deciding.line.span,
            f"{quote(file.content(deciding.line))} blocks the whole site for {join(names)}",
            _how_to_open(robots, deciding, agents),
            minor=agents == [crawlers.DEFAULT],
            facts=[(agent, "") for agent in agents],
        )


def _how_to_open(robots: RobotsFile, deciding: PathRule, agents: list[str]) -> str:
    """A gap between a group's User-agent lines suggests that its author saw two groups."""
    heading = robots.heading_for(agents[0], deciding)
    group = next(group for group in robots.groups_for(agents[0]) if heading in group.agents)
    if heading and any(b.number - a.number > 1 for a, b in pairwise(group.agents) if b > heading):
        return (
            f"only a rule ends a group, so {quote(heading.value)} (line {robots.place(heading)}) shares this one with "
            f"{quote(group.agents[-1].value)}; if it should not, give it rules of its own"
        )
    is_for_all = crawlers.DEFAULT in agents and all(
        map(blocks_site, set(map(robots.rules_for, robots.named)))
    )
    who = "*" if is_for_all else ", ".join(agents)
    claim = f'expect = ["/* must be blocked for {who}"]'
    return f"narrow or remove the rule; if you mean it, say so in robots-lint.toml: {claim}"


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
    """Every URL that a rule matches gets the opposite verdict from other rules.

    The longest pattern wins, counted with its `*` and `$`, and Allow wins a tie. Order does not matter.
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
            'remove this rule, or make it the longer one; "*" and "$" count towards the length',
            related=file.related(winner.line, "the rule that wins"),
        )


@rule("redundant-rule", OFF, bad=GOOD + "\nDisallow: /admin/users", good=GOOD, compares=True)
def redundant_rule(file: RobotsText) -> Iterator[Problem]:
    """Removing a rule changes no verdict.

    Two rules can each make the other redundant, so remove one at a time and check again.
    """
    for dead, rules in _dead_lines(file, lambda rules, rule, budget: not is_needed(rules, rule, budget)):
        if _is_plain_conflict(dead, rules):
            continue
        other = rules.decide(regions(dead.glob)[0], ignoring=dead.line.number)
        # Where one of two twins must stay, it is the first.
        if other and other.key == dead.key and not other.is_implied and other.line > dead.line:
            continue
        cause = f"{file.robots.cite(other.line)} decides its URLs" if other else "its URLs are allowed anyway"
        yield Problem(
            dead.line.span,
            f"{quote(file.content(dead.line))} changes no verdict: {cause}",
            f"remove the rule; if it is the last of its group, leave {file.language.empty_rule}",
            related=file.related(other.line, "decides without it") if other else None,
        )

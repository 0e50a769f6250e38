"""The ways to give a named group the rules that it loses from `*`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import mean_the_same
from robots_lint.analysis.search import find_witness
from robots_lint.engine.findings import Advice, Fix
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import JoinedRuleSet, RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group
from robots_lint.rules.context import QUESTION_STEPS, Context
from robots_lint.sources.source import NEXT, NEXT_SITEMAP
from robots_lint.text import quote

_FEW = 3
_ASSETS = re.compile(r"\.(?:css|js)\b")


class Loss(NamedTuple):
    groups: tuple[Group, ...]
    names: list[str]  # the crawlers that matter most come first
    lost: dict[PathRule, str]  # each with a URL that shows it
    copy: list[Line]  # the lines that would give them back; empty where a copy would not

    @property
    def those(self) -> str:
        return "that rule" if len(self.lost) == 1 else "those rules"

    @property
    def or_meant(self) -> str:
        if len(self.lost) > _FEW:
            return 'say that it is meant, with "# robots-lint: ignore[group-drops-rules]" on this line'
        return "say that it is meant, with an Allow for each such path"


def lines_to_copy(shared: RuleSet, own: RuleSet, lost: dict[PathRule, str], budget: Budget) -> list[Line]:
    """The lost rules, and the exceptions to them that open nothing which the group itself blocks."""
    if any(
        (opener := own.decide(url)) and len(opener.pattern) >= len(rule.pattern) for rule, url in lost.items()
    ):
        return []  # a copy would lose to the group's own Allow
    copied = RuleSet(lost)
    exceptions = [
        rule
        for rule in shared.rules
        if rule.allow and not rule.matches_everything and not own.has(rule.key)
        if find_witness(rule.glob, copied, False, budget) and not find_witness(rule.glob, own, False, budget)
    ]
    return sorted({rule.line for rule in (*lost, *exceptions)})


def ways_to_restore(file: Context, loss: Loss, has_room: bool, budget: Budget) -> Iterator[Advice]:
    robots, group = file.robots, loss.groups[0]
    obeying = {name.lower() for name in file.obeying[loss.groups]} | group.tokens.keys()

    def only_blocks(agent: str, now: str) -> bool:
        return now == "blocked" and agent in obeying

    if not loss.copy:
        return
    anchor = max([*group.agents[-1:], *(group.rule_lines or group.body)[-1:]])
    copy = Fix(
        False,
        'copy the rules from "*"',
        (file.insertion(anchor, file.newline.join(map(file.content, loss.copy))),),
    )
    if not any(each.body for each in loss.groups):
        advice = f"remove the group, or repeat {loss.those} here"
        # An empty group is often a ban that lost its rule, but that is no guess to make for a search engine.
        if "*" not in obeying and all(crawlers.job_of(name) != "search" for name in obeying):
            advice = f'to shut it out, add "Disallow: /" to this group; else {advice}'
        yield Advice(advice, copy, only_blocks, by_hand=True)
        return
    if clash := _beaten_allow(file, loss, budget) or _narrowed(file, loss):
        yield Advice(
            f"repeat {loss.those} here, but mind that {clash}; or {loss.or_meant}",
            copy,
            only_blocks,
            by_hand=True,
        )
        return
    headings = [line for line in group.agents if line != group.tokens.get("*")]
    if len(loss.copy) > _FEW and file.kind not in (NEXT, NEXT_SITEMAP) and _can_share(file, loss, budget):
        stars = [each.tokens["*"] for each in robots.groups_for(crawlers.DEFAULT) if each not in loss.groups]
        names = file.newline.join(map(file.content, headings))
        fix = Fix(
            False, 'add the name to the group for "*"', tuple(file.insertion(star, names) for star in stars)
        )
        added = quote(file.content(headings[0])) if len(headings) == 1 else "this group's User-agent lines"
        where = f"line {robots.place(stars[0])}" if len(stars) == 1 else "each such line"
        advice = f'add {added} below "User-agent: *" ({where}), so that both groups apply; or {loss.or_meant}'
        yield Advice(advice, fix, only_blocks)
    yield Advice(f"repeat {loss.those} here, or {loss.or_meant}", copy, only_blocks, by_hand=not has_room)


def _beaten_allow(file: Context, loss: Loss, budget: Budget) -> str:
    """Where a copied rule would block what the group opens on purpose."""
    robots = file.robots
    allows = [
        rule for rule in robots.rules_of(loss.groups).rules if rule.allow and not rule.matches_everything
    ]
    # A folder of styles or scripts is the worst to lose, so that is the one to name.
    allows.sort(key=lambda rule: not _ASSETS.search(rule.pattern))
    folders = RuleSet(rule for rule in loss.lost if rule.pattern.endswith("/"))
    try:
        for copied, allow in product((folders, RuleSet(loss.lost)), allows):
            longer = partial(_is_longer, len(allow.pattern))
            url = find_witness(allow.glob, copied, False, budget.share(QUESTION_STEPS), worth_trying=longer)
            if url and (winner := copied.decide(url)) and longer(winner):
                return f"{robots.cite(winner.line)} would then win over {robots.cite(allow.line)}"
    except Undecided:
        return "they may win over this group's Allow lines"
    return ""


def _narrowed(file: Context, loss: Loss) -> str:
    """Where the group has a narrower form of a lost rule, which suggests that the rest is open on purpose."""
    copied = RuleSet(loss.lost)
    for own in file.robots.rules_of(loss.groups).rules:
        if not own.allow and (wider := copied.decide(own.glob)):
            return (
                f"{file.robots.cite(own.line)} may be narrower than {file.robots.cite(wider.line)} on purpose"
            )
    return ""


def _is_longer(length: int, rule: PathRule) -> bool:
    return len(rule.pattern) > length


def _can_share(file: Context, loss: Loss, budget: Budget) -> bool:
    """Whether obeying `*` as well says the same as a copy of the lost rules."""
    robots = file.robots
    stars, own, lines = robots.groups_for(crawlers.DEFAULT), robots.rules_of(loss.groups), set(loss.copy)
    shared = robots.rules_of(stars)
    # A Crawl-delay under `*` would come along.
    if any(len(group.body) > len(group.rule_lines) for group in stars):
        return False
    copy = RuleSet(rule for rule in shared.rules if rule.line in lines)
    try:
        return mean_the_same(
            JoinedRuleSet([own, shared]), JoinedRuleSet([own, copy]), budget.share(4 * QUESTION_STEPS)
        )
    except Undecided:
        return False

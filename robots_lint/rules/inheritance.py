"""The rule about named groups that lose what `*` says."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocks_everything, lost_url, mean_the_same
from robots_lint.analysis.search import find_witness
from robots_lint.engine.advice import (
    Advice,
    Fix,
    spell,
)
from robots_lint.engine.findings import WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.intent import BRANDS
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import JoinedRuleSet, RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import DEVICE_TOKENS, near_miss
from robots_lint.rules.assets import needed_by_google
from robots_lint.text import join, quote

_MOST_TOLD_APART = 10  # crawlers of one group, as old or new losers of a rule
_ROOM_FOR_COPIES = 2000  # bytes, on top of the file's own size
_FEW = 3
_ASSETS = re.compile(r"\.(?:css|js)\b")


class _Loss(NamedTuple):
    groups: tuple[Group, ...]
    names: list[str]  # the crawlers that matter most come first
    lost: dict[PathRule, str]  # each with a URL that shows it
    copy: list[Line]  # the lines that would give them back; empty where a copy would not

    @property
    def those(self) -> str:
        return "that rule" if len(self.lost) == 1 else "those rules"

    def or_meant(self, file: RobotsText) -> str:
        if len(self.lost) > _FEW:
            comment = f"{file.language.comment} robots-lint: ignore[group-drops-rules]"
            return f'say that it is meant, with "{comment}" on this line'
        return "say that it is meant, with an Allow for each such path"


@rule(
    "group-drops-rules",
    WARNING,
    bad="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /search",
    good="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /admin\nDisallow: /search",
    compares=True,
)
def group_drops_rules(file: RobotsText) -> Iterator[Problem]:
    """A named group lets its crawler reach URLs that `*` blocks.

    Groups do not inherit: a crawler with a group of its own ignores every rule under `*`. To open a
    path on purpose, give the group an Allow for it. It is a warning for search and AI crawlers, and for a
    group that only sets a Crawl-delay. For preview, ad and other crawlers it is a notice. The rule is silent
    where `*` blocks everything, and for control tokens and crawlers that never obey `*`.
    """
    if not file.robots.named:
        return
    budget = file.budget()
    losses = list(_losses(file, budget))
    copied = sum(line.end - line.start + 1 for loss in losses for line in loss.copy)
    has_room = copied <= len(file.robots.data) + _ROOM_FOR_COPIES
    # Of the groups that lose the same rules, the first is the one that the finding stands on.
    losses.sort(
        key=lambda loss: (loss.names[0] not in ("Googlebot", "Bingbot"), "Googlebot-" in loss.names[0])
    )
    for loss in losses:
        problem = _problem(file, loss)
        if loss.copy and not problem.minor:
            problem = problem._replace(options=list(_ways_to_restore(file, loss, has_room, budget)))
        yield problem


def _losses(file: RobotsText, budget: Budget) -> Iterator[_Loss]:
    robots = file.robots
    shared = robots.rules_for(crawlers.DEFAULT)
    blocking = [rule for rule in shared.rules if not rule.allow and rule.line.number not in file.stray]
    reported = set()
    try:
        if not blocking or blocks_everything(shared, budget):
            return
        for groups, obeying in file.obeying.items():
            if groups[0] in reported or groups == robots.groups_for(crawlers.DEFAULT):
                continue
            own, wanted = robots.rules_of(groups), blocking
            if "Googlebot" in obeying:
                needed = needed_by_google(file, shared)
                wanted = [rule for rule in blocking if rule not in needed]
            lost = _lost(shared, wanted, own, budget)
            names = [name for name in obeying if _would_obey_star(name)] if lost else []
            if names and not any(file.meant_as_rule(line) for group in groups for line in group.records):
                reported.add(groups[0])
                yield _Loss(
                    groups, _worth_naming(file, names), lost, _lines_to_copy(shared, own, lost, budget)
                )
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


def _problem(file: RobotsText, loss: _Loss) -> Problem:
    robots, names, lost = file.robots, loss.names, loss.lost
    ranked = sorted(lost, key=lambda rule: rule.pattern.rstrip("*$") != lost[rule] or "//" in lost[rule])
    first, example = ranked[0], lost[ranked[0]]
    rules = join([robots.cite(rule.line) for rule in ranked[:3]] + [""] * (len(lost) - 3), most=3)
    heading = robots.heading_for(names[0])
    assert heading
    who = join([_introduced(file, name) for name in names])
    minor = not (crawlers.feeds_search_or_ai(names[0]) or _only_slows(loss))
    advice = f"repeat {loss.those} here"
    if not loss.copy:
        advice += " and remove the Allow that opens everything"
    if minor:
        advice = f"nothing to do if this is meant; otherwise {advice}"
    else:
        advice += f", or {loss.or_meant(file)}"
    return Problem(
        heading.span,
        f'{who} may fetch {example}, as groups do not inherit and this one lacks {rules} from "*"',
        advice,
        related=file.related(first.line, "blocked for other crawlers"),
        minor=minor,
        merge_key=("inheritance", *(rule.line.number for rule in lost)),
        facts=[(name.lower(), rule.pattern) for name in names[:_MOST_TOLD_APART] for rule in lost],
    )


def _introduced(file: RobotsText, name: str) -> str:
    heading = file.robots.heading_for(name)
    if heading is None or file.robots.token_for(name) == name.lower():
        return name
    return f"{name} (which answers to {quote(heading.value)})"


def _only_slows(loss: _Loss) -> bool:
    """Whoever sets a delay, and blocks nothing, hardly means to open more."""
    body = [line for group in loss.groups for line in group.body]
    has_delay = any(line.name.lower() == b"crawl-delay" for line in body)
    is_preview = all(crawlers.purpose_of(name) in ("social", "ads") for name in loss.names)
    return has_delay and not is_preview and not any(group.rule_lines for group in loss.groups)


def _lines_to_copy(shared: RuleSet, own: RuleSet, lost: dict[PathRule, str], budget: Budget) -> list[Line]:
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


def _ways_to_restore(file: RobotsText, loss: _Loss, has_room: bool, budget: Budget) -> Iterator[Advice]:
    robots, group = file.robots, loss.groups[0]
    obeying = {name.lower() for name in file.obeying[loss.groups]} | group.tokens.keys()

    def only_blocks(agent: str, now: str) -> bool:
        return now == "blocked" and agent in obeying

    anchor = max([*group.agents[-1:], *(group.rule_lines or group.body)[-1:]])
    copy = Fix(
        False,
        'copy the rules from "*"',
        (file.insertion(anchor, file.newline.join(map(file.content, loss.copy))),),
    )
    if not any(own.body for own in loss.groups):
        advice = f"remove the group, or repeat {loss.those} here"
        # An empty group is often a ban that lost its rule, but that is no guess to make for a search engine.
        if "*" not in obeying and all(crawlers.purpose_of(name) != "search" for name in obeying):
            advice = (
                f"to shut it out, add {spell(file.language, 'Disallow', '/')} to this group; else {advice}"
            )
        yield Advice(advice, copy, may_change=only_blocks, by_hand=True)
        return
    if clash := _beaten_allow(file, loss, budget) or _narrowed(file, loss):
        yield Advice(
            f"repeat {loss.those} here, but mind that {clash}; or {loss.or_meant(file)}",
            copy,
            may_change=only_blocks,
            by_hand=True,
        )
        return
    headings = [line for line in group.agents if line != group.tokens.get("*")]
    if len(loss.copy) > _FEW and not file.language.keys and _can_share(file, loss, budget):
        stars = [
            shared.tokens["*"] for shared in robots.groups_for(crawlers.DEFAULT) if shared not in loss.groups
        ]
        names = file.newline.join(map(file.content, headings))
        fix = Fix(
            False, 'add the name to the group for "*"', tuple(file.insertion(star, names) for star in stars)
        )
        added = quote(file.content(headings[0])) if len(headings) == 1 else "this group's User-agent lines"
        where = f"line {robots.place(stars[0])}" if len(stars) == 1 else "each such line"
        advice = f'add {added} below "User-agent: *" ({where}), so that both groups apply; or {loss.or_meant(file)}'
        yield Advice(advice, fix, may_change=only_blocks)
    yield Advice(
        f"repeat {loss.those} here, or {loss.or_meant(file)}",
        copy,
        may_change=only_blocks,
        by_hand=not has_room,
    )


def _beaten_allow(file: RobotsText, loss: _Loss, budget: Budget) -> str:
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


def _narrowed(file: RobotsText, loss: _Loss) -> str:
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


def _can_share(file: RobotsText, loss: _Loss, budget: Budget) -> bool:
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

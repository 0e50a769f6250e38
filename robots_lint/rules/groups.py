"""Rules about which crawlers a rule ends up applying to."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocks_everything, lost_url
from robots_lint.analysis.search import find_witness
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import AGENT, ALLOW, DISALLOW, Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import DEVICE_TOKENS, near_miss
from robots_lint.rules.context import QUESTION_STEPS, Context
from robots_lint.rules.findings import ERROR, WARNING, Fix
from robots_lint.rules.registry import Problem, rule
from robots_lint.sources.source import NEXT, NEXT_SITEMAP
from robots_lint.text import join, quote


@rule(
    "rule-outside-group",
    ERROR,
    bad="Disallow: /admin\nUser-agent: *",
    good="User-agent: *\nDisallow: /admin",
    compares=True,
    never_hidden=True,
)
def rule_outside_group(file: Context) -> Iterator[Problem]:
    """Allow or Disallow stands before any User-agent line.

    Such a rule belongs to no group, and every crawler ignores it.
    """
    outside = []
    for line in file.robots.lines:
        if line.kind == AGENT:
            break
        if line.kind in (ALLOW, DISALLOW) and line.number not in file.stray:
            outside.append(line)
    if outside:
        rules = "this rule" if len(outside) == 1 else f"this rule and the next {len(outside) - 1:,}"
        yield Problem(
            outside[0].span,
            f"no User-agent line comes first, so crawlers ignore {rules}",
            'put "User-agent: *" above it, or move it into a group',
        )


@rule(
    "accidental-group-merge",
    WARNING,
    bad="User-agent: Yeti\nCrawl-delay: 5\n\nUser-agent: GPTBot\nDisallow: /",
    good="User-agent: Yeti\nCrawl-delay: 5\nDisallow:\n\nUser-agent: GPTBot\nDisallow: /",
    compares=True,
)
def accidental_group_merge(file: Context) -> Iterator[Problem]:
    """Only Crawl-delay, Sitemap or another such record stands between two User-agent lines.

    Only Allow and Disallow end a run of User-agent lines, so Google gives the first agent the rules of
    the second. Bing and Yandex are reported to end the run at Crawl-delay. In Next.js the same happens to a
    rule that prints no Allow or Disallow, as with `disallow: ""`.
    """
    yield from _merged_entries(file)
    for group in file.robots.groups:
        patterns = [line for line in group.rule_lines if line.value]
        if not patterns or not group.records or group.records[0] > group.agents[-1]:
            continue
        blocking = [line for line in patterns if line.kind == DISALLOW]
        last_names = {line.value.lower() for line in group.agents[-1:]}
        above: list[Line] = []
        for line, following in zip(group.agents, group.agents[1:], strict=False):
            above.append(line)
            index = bisect_left(group.records, following)
            if index == 0 or (record := group.records[index - 1]) < line:
                continue
            victims = [agent for agent in above if agent.value.lower() not in last_names]
            above = []
            # Allow alone changes nothing for an agent that has no other rules.
            harmful = blocking or any(_has_other_groups(file, agent) for agent in victims)
            if victims and harmful and not file.meant_as_rule(record):
                place = file.robots.place(record)
                advice = f'end the group with an empty "Disallow:" after line {place}, or give it rules'
                if last_names == {b"*"}:
                    advice = f'end the group after line {place} with its own copy of the rules under "*"'
                yield Problem(
                    victims[-1].span,
                    f"{quote(record.name)} does not end a group, so Google gives "
                    f"{join([quote(agent.value) for agent in victims])} the rules of "
                    f"{quote(group.agents[-1].value)}, such as {file.robots.cite((blocking or patterns)[0])}",
                    advice,
                    Fix(False, 'add an empty "Disallow:"', (file.insertion(record, b"Disallow:"),)),
                    (following, "the group runs on"),
                )


def _merged_entries(file: Context) -> Iterator[Problem]:
    """A serialiser ends each entry with a blank line, which ends no group."""
    for group in file.robots.groups if file.kind in (NEXT, NEXT_SITEMAP) else ():
        blocking = [line for line in group.rule_lines if line.value and line.kind == DISALLOW]
        for line, following in pairwise(group.agents if blocking else ()):
            has_record = bisect_left(group.records, line) != bisect_left(group.records, following)
            if following.number > line.number + 1 and not has_record and line.value != group.agents[-1].value:
                yield Problem(
                    line.span,
                    f"no rule is printed for {quote(line.value)}, so it runs on into the group for "
                    f"{quote(group.agents[-1].value)} and gets {file.robots.cite(blocking[0])}",
                    'give it an empty "Disallow:"',
                    related=(following, "the group runs on"),
                )


def _has_other_groups(file: Context, agent: Line) -> bool:
    return len(file.robots.by_token.get(agent.value.decode("latin-1").lower(), ())) > 1


@rule(
    "group-drops-rules",
    WARNING,
    bad="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /search",
    good="User-agent: *\nDisallow: /admin\n\nUser-agent: Googlebot\nDisallow: /admin\nDisallow: /search",
    compares=True,
)
def group_drops_rules(file: Context) -> Iterator[Problem]:
    """A named group lets its crawler reach URLs that `*` blocks.

    Groups do not inherit: a crawler with a group of its own ignores every rule under `*`. To open a
    path on purpose, give the group an Allow for it. The rule is silent where `*` blocks everything,
    and for control tokens and crawlers that never obey `*`.
    """
    robots, budget = file.robots, file.budget()
    if not robots.named:
        return
    shared = robots.rules_for(crawlers.DEFAULT)
    blocking = [rule for rule in shared.rules if not rule.allow and rule.line.number not in file.stray]
    agents: dict[tuple[Group, ...], list[str]] = {}
    for name in robots.named:
        agents.setdefault(robots.groups_for(name), []).append(name)
    reported = set()
    try:
        if not blocking or blocks_everything(shared, budget):
            return
        for groups, names in agents.items():
            if groups[0] in reported or groups == robots.groups_for(crawlers.DEFAULT):
                continue
            own = robots.rules_of(groups)
            lost = _lost(shared, blocking, own, budget)
            names = [name for name in names if _would_obey_star(name)] if lost else []
            if names and not any(file.meant_as_rule(line) for group in groups for line in group.records):
                reported.add(groups[0])
                yield _dropped(file, groups[0], names, lost, _lines_to_copy(shared, own, lost, budget))
    except Undecided:
        return


def _would_obey_star(name: str) -> bool:
    if crawler := crawlers.KNOWN.get(name.lower()):
        return "*" in crawler.fallbacks and not crawler.control and crawler.caveat != crawlers.IGNORES
    return name.lower() not in DEVICE_TOKENS and not near_miss(name)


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


def _dropped(
    file: Context, group: Group, names: list[str], lost: dict[PathRule, str], copy: list[Line]
) -> Problem:
    first, example = next(iter(lost.items()))
    rules = join([file.robots.cite(rule.line) for rule in list(lost)[:3]] + [""] * (len(lost) - 3), most=3)
    repeat = f"repeat {'that rule' if len(lost) == 1 else 'those rules'} here"
    repeat += "" if copy else " and remove the Allow that opens everything"
    anchor = max([*group.agents[-1:], *(group.rule_lines or group.body)[-1:]])
    block = file.newline.join(map(file.content, copy))
    return Problem(
        group.tokens[names[0].lower()].span,
        f'{join(names)} may fetch {example}, as groups do not inherit and this one lacks {rules} from "*"',
        f"{repeat}, or add an Allow for what you mean to open",
        Fix(False, 'copy the rules from "*"', (file.insertion(anchor, block),)) if copy else None,
        (first.line, "blocked for other crawlers"),
    )

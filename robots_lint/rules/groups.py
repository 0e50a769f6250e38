"""Rules about where a group starts and ends."""

import itertools
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.advice import (
    Advice,
    Edit,
    Fix,
    no_change,
    spell,
)
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import AGENT, ALLOW, DISALLOW, Line
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import named_by
from robots_lint.text import join, quote

_END_AT_A_DELAY = (("bingbot", "Bing"), ("msnbot", "Bing"), ("yandex", "Yandex"))
# A fix that copied more would bloat the file.
_MOST_COPIED = 50
_MOST_ADVISED = 20  # each may need its own copy


@rule(
    "rule-outside-group",
    ERROR,
    bad="Disallow: /admin\nUser-agent: *",
    good="User-agent: *\nDisallow: /admin",
    compares=True,
    never_hidden=True,
)
def rule_outside_group(file: RobotsText) -> Iterator[Problem]:
    """Allow or Disallow stands before any User-agent line.

    Such a rule belongs to no group, and every crawler ignores it. It is a notice for `Allow: /`, which is
    what holds anyway.
    """
    outside = []
    for line in file.robots.lines:
        if line.kind == AGENT:
            break
        if line.kind in (ALLOW, DISALLOW) and line.number not in file.stray:
            outside.append(line)
    if outside:
        rules = "this rule" if len(outside) == 1 else f"this rule and the next {len(outside) - 1:,}"
        heading = Edit(outside[0].start, outside[0].start, b"User-agent: *" + file.newline)
        advice = f"put {spell(file.language, 'User-agent', '*')} above it, or move it into a group"
        yield Problem(
            outside[0].span,
            f"no User-agent line comes first, so crawlers ignore {rules}",
            "move it into the group of the crawlers that it is for, or remove it",
            minor=all(line.kind == ALLOW and line.value == b"/" for line in outside)
            and file.robots.rules_for("Googlebot").decide("/") is None,
            facts=[(file.content(line), "") for line in outside],
            options=[Advice(advice, Fix(False, "", (heading,)), by_hand=True)],
        )


@rule(
    "accidental-group-merge",
    WARNING,
    bad="User-agent: Yeti\nCrawl-delay: 5\n\nUser-agent: GPTBot\nDisallow: /",
    good="User-agent: Yeti\nCrawl-delay: 5\nDisallow:\n\nUser-agent: GPTBot\nDisallow: /",
    compares=True,
)
def accidental_group_merge(file: RobotsText) -> Iterator[Problem]:
    """Only Crawl-delay, Sitemap or another such record stands between two User-agent lines.

    Only Allow and Disallow end a run of User-agent lines, so Google gives the first agent the rules of
    the second. Bing and Yandex are reported to end the run at Crawl-delay. In Next.js the same happens to a
    rule that prints no Allow or Disallow, as with `disallow: ""`. It is a notice where another crawler
    runs on into `*`, whose rules it would get anyway.
    """
    yield from _merged_entries(file)
    advised = itertools.count()
    for group in file.robots.groups:
        patterns = [line for line in group.rule_lines if line.value]
        if not patterns or not group.records or group.records[0] > group.agents[-1]:
            continue
        blocking = [line for line in patterns if line.kind == DISALLOW]
        last_names = {line.value.lower() for line in group.agents[-1:]}
        above: list[Line] = []
        for line, following in pairwise(group.agents):
            above.append(line)
            index = bisect_left(group.records, following)
            if index == 0 or (record := group.records[index - 1]) < line:
                continue
            victims = [agent for agent in above if agent.value.lower() not in last_names]
            above = []
            # Allow alone changes nothing for an agent that has no other rules.
            harmful = blocking or any(_has_other_groups(file, agent) for agent in victims)
            if victims and harmful and not file.meant_as_rule(record):
                problem = _runs_on(file, group, victims, record, (blocking or patterns)[0])
                if next(advised) < _MOST_ADVISED:
                    problem = problem._replace(options=[_ending(file, group, _tokens(victims), record)])
                yield problem._replace(related=file.related(following, "the group runs on"))


def _tokens(agents: list[Line]) -> set[str]:
    return {token.lower() for agent in agents for token in named_by(agent.value)}


def _runs_on(file: RobotsText, group: Group, victims: list[Line], record: Line, example: Line) -> Problem:
    robots, names = file.robots, join([quote(agent.value) for agent in victims])
    tokens = _tokens(victims)
    joins_all = "*" in group.tokens and "*" not in tokens
    rules = f"the rules of {quote(group.agents[-1].value)}, such as {robots.cite(example)}"
    message = f"{quote(record.name)} does not end a group, so {names} {'gets' if len(victims) == 1 else 'get'} {rules}"
    # Most who write this want the rules under "*" to apply, and by the standard they do.
    engine = next(
        (name for start, name in _END_AT_A_DELAY if any(token.startswith(start) for token in tokens)), ""
    )
    is_doubted = bool(engine) and joins_all and record.name.lower() == b"crawl-delay"
    if is_doubted:
        message = (
            f"by the standard, {message}; but {engine} is reported to end it there, and then obeys no rule"
        )
    return Problem(
        victims[-1].span,
        message,
        f"end the group after line {robots.place(record)} with the rules that {names} should obey",
        minor=joins_all and not is_doubted and not blocks_site(robots.rules_of((group,))),
        merge_key=("runs on", group),
        facts=[(agent.value.lower(), "") for agent in victims],
    )


def _ending(file: RobotsText, group: Group, tokens: set[str], record: Line) -> Advice:
    """A group of its own inherits nothing, so it needs the rules that the crawler would have had under `*`."""
    robots = file.robots
    end = f"end the group after line {robots.place(record)} with"
    shared = []
    if "*" not in tokens:
        shared = sorted({path_rule.line for path_rule in robots.rules_for(crawlers.DEFAULT).rules})
    is_closed = blocks_site(robots.rules_of((group,)))

    def is_victim(agent: str, now: str) -> bool:
        return not tokens.isdisjoint(crawlers.chain(agent))

    empty_rule = file.language.empty_rule
    if not any(line.kind == DISALLOW for line in shared):
        opening = Fix(False, 'add an empty "Disallow:"', (file.insertion(record, b"Disallow:"),))
        advice = f"if those URLs should be open to it, {end} {empty_rule}; else give it rules of its own"
        return Advice(advice, opening, may_change=is_victim, by_hand="*" in tokens and not is_closed)
    lines = file.newline.join(map(file.content, shared))
    copy = Fix(False, 'copy the rules from "*"', (file.insertion(record, lines),))
    advice = f'{end} its own copy of the rules under "*"'
    if is_closed:
        advice += f", or with {empty_rule} to let it fetch everything"
    may_change = no_change if "*" in group.tokens else is_victim
    return Advice(advice, copy, may_change=may_change, by_hand=len(shared) > _MOST_COPIED)


def _merged_entries(file: RobotsText) -> Iterator[Problem]:
    """A serialiser ends each entry with a blank line, which ends no group."""
    if not file.language.keys:
        return
    for group in file.robots.groups:
        blocking = [line for line in group.rule_lines if line.value and line.kind == DISALLOW]
        if not blocking:
            continue
        for line, following in pairwise(group.agents):
            has_record = bisect_left(group.records, line) != bisect_left(group.records, following)
            if following.number > line.number + 1 and not has_record and line.value != group.agents[-1].value:
                yield Problem(
                    line.span,
                    f"no rule is printed for {quote(line.value)}, so it runs on into the group for "
                    f"{quote(group.agents[-1].value)} and gets {file.robots.cite(blocking[0])}",
                    f"give it {file.language.empty_rule}",
                    related=file.related(following, "the group runs on"),
                )


def _has_other_groups(file: RobotsText, agent: Line) -> bool:
    return len(file.robots.by_token.get(agent.value.decode("latin-1").lower(), ())) > 1

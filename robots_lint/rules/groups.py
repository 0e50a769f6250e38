"""Rules about where a group starts and ends."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from robots_lint.analysis.assets import sparing_assets
from robots_lint.analysis.overlap import regions
from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.advice import Advice, Edit, Fix, spell
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import AGENT, ALLOW, DISALLOW, SITEMAP, Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import named_by
from robots_lint.text import count, join, quote

_WHOLE_SITE = (b"/", b"/*", b"*")
_END_AT_A_DELAY = (("bingbot", "Bing"), ("msnbot", "Bing"), ("yandex", "Yandex"))


@rule(
    "rule-outside-group",
    ERROR,
    bad="Disallow: /admin\nUser-agent: *",
    good="User-agent: *\nDisallow: /admin",
    compares=True,
    never_hidden=True,
)
def rule_outside_group(file: RobotsText) -> Iterator[Problem]:
    """An Allow or Disallow comes before the first User-agent line.

    It belongs to no group, so every crawler ignores it. It is a notice for `Allow: /`, which is the default
    anyway.
    """
    outside = []
    for line in file.robots.lines:
        if line.kind == AGENT:
            break
        if line.kind in (ALLOW, DISALLOW) and line.number not in file.stray:
            outside.append(line)
    if outside:
        rules = "this rule" if len(outside) == 1 else f"these {len(outside):,} rules"
        heading = Edit(outside[0].start, outside[0].start, b"User-agent: *" + file.newline)
        advice = f"add {spell(file.language, 'User-agent', '*')} above this line"
        yield Problem(
            outside[0].span,
            f"crawlers ignore {rules}, because there is no User-agent line above",
            "move it below the User-agent line of the crawlers that it is for",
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
    """Two groups merge, because the first has no Allow or Disallow.

    Only Allow and Disallow end a list of User-agent lines. Blank lines, Crawl-delay and Sitemap do not, so
    Google gives the first crawler the rules of the second. Bing and Yandex are reported to end the group at
    Crawl-delay. In Next.js the same happens to an entry that prints no rule, as with `disallow: ""`. It is a
    notice where a crawler merges into `*`, whose rules it would get anyway.
    """
    yield from _merged_entries(file)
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
                problem = _with_ending(problem, file, group, _tokens(victims), record)
                yield problem._replace(related=file.related(following, "the next User-agent line"))


def _tokens(agents: list[Line]) -> set[str]:
    return {token.lower() for agent in agents for token in named_by(agent.value)}


def _runs_on(file: RobotsText, group: Group, victims: list[Line], record: Line, example: Line) -> Problem:
    robots, tokens = file.robots, _tokens(victims)
    names, last = (
        join([quote(agent.value, 40) for agent in victims], most=2),
        quote(group.agents[-1].value, 40),
    )
    joins_all = "*" in group.tokens and "*" not in tokens
    engines = [name for start, name in _END_AT_A_DELAY if any(token.startswith(start) for token in tokens)]
    is_doubted = bool(engines) and record.name.lower() == b"crawl-delay"
    message = (
        f"{quote(record.name)} does not end a group, so {names} {'gets' if len(victims) == 1 else 'get'} "
        f"the rules for {last}, such as {robots.cite(example)}"
    )
    if is_doubted:
        message = (
            f"by the standard, {names} shares the rules for {last}, such as {quote(file.content(example), 40)}; "
            f"{engines[0]} is reported to end the group at Crawl-delay and obey no rule"
        )
    return Problem(
        victims[-1].span,
        message,
        minor=joins_all and not is_doubted and not blocks_site(robots.rules_of((group,))),
        merge_key=("runs on", group),
        facts=[(agent.value.lower(), "") for agent in victims],
    )


def _with_ending(problem: Problem, file: RobotsText, group: Group, tokens: set[str], record: Line) -> Problem:
    """A group of its own inherits nothing, so it needs the rules that the crawler would have had under `*`."""
    robots = file.robots
    end = f"end the group after line {robots.place(record)} with"
    problem = problem._replace(help=f"{end} its own Allow or Disallow rules")
    shared = robots.rules_for(crawlers.DEFAULT)
    if "*" in tokens:
        if not blocks_site(robots.rules_of((group,))):
            return problem
    elif blocks_site(shared):
        return problem
    elif any(not path_rule.allow for path_rule in shared.rules):
        advice = f'{end} a copy of the rules under "User-agent: *"'
        return problem._replace(help=advice + sparing_assets(tokens, shared))

    def is_victim(agent: str, now: str) -> bool:
        return not tokens.isdisjoint(crawlers.chain(agent))

    opening = Fix(False, 'add an empty "Disallow:"', (file.insertion(record, b"Disallow:"),))
    return problem._replace(
        options=[Advice(f"{end} {file.language.empty_rule}", opening, may_change=is_victim)]
    )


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
                    f"no rule is printed for {quote(line.value)}, so it joins the group for "
                    f"{quote(group.agents[-1].value)} and gets {file.robots.cite(blocking[0])}",
                    f"give it {file.language.empty_rule}",
                    related=file.related(following, "the next User-agent line"),
                )


def _has_other_groups(file: RobotsText, agent: Line) -> bool:
    return len(file.robots.by_token.get(agent.value.decode("latin-1").lower(), ())) > 1


@rule(
    "rule-in-wrong-group",
    WARNING,
    bad="User-agent: *\nDisallow: /admin\n\nUser-agent: MJ12bot\nDisallow: /\n\nDisallow: /checkout/",
    good="User-agent: *\nDisallow: /admin\nDisallow: /checkout/\n\nUser-agent: MJ12bot\nDisallow: /",
    hides=("redundant-rule",),
    compares=True,
)
def rule_in_wrong_group(file: RobotsText) -> Iterator[Problem]:
    """A Disallow looks meant for all crawlers, but is in one crawler's group.

    Blank lines, comments and Sitemap lines do not end a group, so a rule that is added at the end of the file
    belongs to the last User-agent line. It is reported where that group already blocks the whole site, where
    it follows a gap in a group that allows everything or only sets a Crawl-delay, or where it follows a Sitemap
    line. It is not reported where `*` blocks the path too.
    """
    robots = file.robots
    if "*" not in robots.by_token:
        return
    shared = robots.rules_for(crawlers.DEFAULT)
    for group in robots.groups:
        if "*" in group.tokens:
            continue
        added = {line for line in _added_later(file, group) if line.number not in file.stray}
        missed = [
            path_rule
            for path_rule in group.rules
            if path_rule.line in added and _is_missed(path_rule, shared)
        ]
        if missed:
            owner = group.agents[-1]
            rules = "this rule is" if len(missed) == 1 else f"{count(len(missed), 'rule')} from here on are"
            yield Problem(
                missed[0].line.span,
                f"{rules} in the group for {quote(owner.value, 40)} (line {robots.place(owner)}), "
                f"so other crawlers can still crawl {quote(missed[0].line.value, 60)}",
                'if it is for all crawlers, move it up into the group for "User-agent: *"',
                related=file.related(owner, "the group starts"),
                facts=[(path_rule.pattern, "") for path_rule in missed],
            )


def _is_missed(path_rule: PathRule, shared: RuleSet) -> bool:
    if path_rule.allow or path_rule.matches_everything:
        return False
    return any(map(shared.allows, regions(path_rule.glob)))


def _added_later(file: RobotsText, group: Group) -> list[Line]:
    """The rules that follow what looks like the end of a group."""
    body = [line for line in group.body if line > group.agents[-1] and line.kind != SITEMAP]
    if len(body) < 2:
        return []
    is_last = group is file.robots.groups[-1]
    # In a double-spaced file, a gap means nothing.
    spacing = body[0].number - group.agents[-1].number
    after_gap = next((b for a, b in pairwise(body) if b.number - a.number > spacing), None)
    above = [line for line in group.rule_lines if after_gap is None or line < after_gap]
    first = above[0] if above else None
    if first and first.kind == DISALLOW and first.value in _WHOLE_SITE and (after_gap or is_last):
        opened = RuleSet(path_rule for path_rule in group.rules if path_rule.allow)
        return [path_rule.line for path_rule in group.rules if not opened.decide(path_rule.glob)]
    if not is_last:
        return []
    if after_gap and all(line.value in (b"", *_WHOLE_SITE) for line in above):
        return [line for line in body if line >= after_gap]
    sitemap = next((line for line in group.records if line.kind == SITEMAP and line > body[0]), None)
    return [line for line in body if sitemap and line > sitemap]

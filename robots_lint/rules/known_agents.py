"""Rules about groups for crawlers that will not act on them."""

from collections.abc import Iterator
from contextlib import suppress

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocked_by_one
from robots_lint.engine.findings import NOTICE, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import HABIT, rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.crawlers import Crawler
from robots_lint.protocol.lines import DISALLOW, Line
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import DEVICE_TOKENS
from robots_lint.rules.agents import example, name_on
from robots_lint.text import quote, shorten


@rule("device-agent", WARNING, bad=example("Googlebot-Mobile"), good=example("Googlebot"))
def device_agent(file: RobotsText) -> Iterator[Problem]:
    """A group is for Google's mobile or desktop crawler only.

    Both use the name `Googlebot`, so robots.txt cannot tell them apart. It is a notice where the group blocks
    the whole site or nothing that Googlebot can crawl, or has other names too, and where
    Googlebot has its own group.
    """
    budget = file.budget()
    for line in file.agents:
        if name_on(line).lower() not in DEVICE_TOKENS:
            continue
        group = file.group_of[line.number]
        url = _open_to_googlebot(file, group, budget.share(QUESTION_STEPS))
        message = f'Google ignores {quote(line.value)}: its mobile and desktop crawlers both use the name "Googlebot"'
        if url:
            message += f", and can crawl {shorten(url, 60)}"
        # Without its only name, a group's rules would fall to the group above.
        is_alone = len(group.agents) == 1
        advice = "remove this group with its rules" if is_alone else "remove this line"
        has_own_group = "googlebot" in file.robots.by_token
        matters = is_alone and url and not has_own_group and file.robots.rules_of((group,)).allows("/")
        if matters:
            advice += ', but first copy any that should apply on every device to the group for "*"'
        yield Problem(line.value_span, message, advice, minor=not matters)


def _open_to_googlebot(file: RobotsText, group: Group, budget: Budget) -> str | None:
    """A URL that the group blocks and Googlebot can fetch."""
    robots = file.robots
    if file.comparable:
        with suppress(Undecided):
            return blocked_by_one(robots.rules_of((group,)), robots.rules_for("Googlebot"), budget)
    return "these URLs"


def _held_back(file: RobotsText) -> Iterator[tuple[Line, Crawler]]:
    """The lines that name a known crawler in a group which blocks something."""
    for group in file.robots.groups:
        if not file.comparable or any(line.kind == DISALLOW and line.value for line in group.rule_lines):
            for line in filter(file.robots.is_literal, group.agents):
                if crawler := crawlers.KNOWN.get(name_on(line).lower()):
                    yield line, crawler


@rule("retired-agent", NOTICE, bad=example("anthropic-ai"), good=example("ClaudeBot"))
def retired_agent(file: RobotsText) -> Iterator[Problem]:
    """A group blocks a retired crawler, but the file does not name its replacement.

    The line does no harm, but the operator's current crawler uses another name and ignores this group.
    """
    for line, crawler in _held_back(file):
        successor = crawler.note.rpartition(" ")[2]
        if crawler.purpose == crawlers.RETIRED and successor.lower() not in file.robots.by_token:
            yield Problem(
                line.value_span,
                f"{crawler.token} is retired, and its replacement {successor} ignores this group",
                f'add "{successor}" to this group if the rules are for it too',
            )


@rule(
    "agent-ignores-robots", NOTICE, bad=example("Google-Safety"), good=example("Googlebot"), merges_from=HABIT
)
def agent_ignores_robots(file: RobotsText) -> Iterator[Problem]:
    """A group blocks a crawler that does not always obey robots.txt.

    Its operator says so, or others have reported it. Only the server can keep such a crawler out.
    """
    for line, crawler in _held_back(file):
        if crawler.caveat:
            yield Problem(
                line.value_span,
                f"{crawlers.caveat(crawler.token)}, so this group might not stop it",
                "block its requests at the server or the CDN",
                merge_key="disobedient",
            )

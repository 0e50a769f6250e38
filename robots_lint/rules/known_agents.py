"""Rules about groups for crawlers that will not act on them."""

from collections.abc import Iterator
from contextlib import suppress

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocked_by_one
from robots_lint.engine.advice import (
    Advice,
    Edit,
    Fix,
    rewrite,
)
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
from robots_lint.text import quote


@rule("device-agent", WARNING, bad=example("Googlebot-Mobile"), good=example("Googlebot"))
def device_agent(file: RobotsText) -> Iterator[Problem]:
    """A group is for Google's phone or desktop crawler alone.

    Both obey the token `Googlebot`, and robots.txt cannot tell them apart. It is a notice where the group
    blocks nothing that Googlebot may fetch.
    """
    budget = file.budget()
    for line in file.agents:
        if name_on(line).lower() not in DEVICE_TOKENS:
            continue
        group = file.group_of[line.number]
        url = _open_to_googlebot(file, group, budget.share(QUESTION_STEPS))
        message = f'no crawler obeys {quote(line.value)}: Google\'s phone and desktop crawlers both obey "Googlebot"'
        what = "this line"
        edits: tuple[Edit, ...] = (file.removal(line),)
        # Without its only name, a group's rules would fall to the group above.
        if len(group.agents) == 1:
            what, edits = "this group with its rules", file.group_removal(group)
        remove = f"robots.txt cannot tell the two apart, so remove {what}; no verdict changes"
        options = [Advice(remove, Fix(False, "", edits), may_change=_is_device, by_hand=True)]
        if url:
            message += f", and may fetch {url}"
            rename = f'to keep both away from these URLs, write "Googlebot"; otherwise remove {what}'
            renaming = rewrite(line.value_span, "Googlebot")
            options.insert(0, Advice(rename, renaming, may_change=_only_blocks, by_hand=True))
        advice = "robots.txt cannot tell the two apart, so this name can go"
        yield Problem(line.value_span, message, advice, options=options, minor=not url)


def _open_to_googlebot(file: RobotsText, group: Group, budget: Budget) -> str | None:
    """A URL that the group blocks and Googlebot can fetch."""
    robots = file.robots
    if file.comparable:
        with suppress(Undecided):
            return blocked_by_one(robots.rules_of((group,)), robots.rules_for("Googlebot"), budget)
    return "these URLs"


def _is_device(agent: str, now: str) -> bool:
    return agent in DEVICE_TOKENS


def _only_blocks(agent: str, now: str) -> bool:
    return now == "blocked" or agent in DEVICE_TOKENS


def _held_back(file: RobotsText) -> Iterator[tuple[Line, Crawler]]:
    """The lines that name a known crawler in a group which blocks something."""
    for group in file.robots.groups:
        if not file.comparable or any(line.kind == DISALLOW and line.value for line in group.rule_lines):
            for line in filter(file.robots.is_literal, group.agents):
                if crawler := crawlers.KNOWN.get(name_on(line).lower()):
                    yield line, crawler


@rule("retired-agent", NOTICE, bad=example("anthropic-ai"), good=example("ClaudeBot"))
def retired_agent(file: RobotsText) -> Iterator[Problem]:
    """A group blocks a crawler that its operator has retired, and the file does not name its successor.

    The line does no harm, but the operator's current crawler answers to another token.
    """
    for line, crawler in _held_back(file):
        successor = crawler.note.rpartition(" ")[2]
        if crawler.purpose == crawlers.RETIRED and successor.lower() not in file.robots.by_token:
            yield Problem(
                line.value_span,
                f"{crawler.token} is retired, so no crawler looks for this name",
                f"it was {crawler.note}; add that name if the rules are for it too",
            )


@rule(
    "agent-ignores-robots", NOTICE, bad=example("Google-Safety"), good=example("Googlebot"), merges_from=HABIT
)
def agent_ignores_robots(file: RobotsText) -> Iterator[Problem]:
    """A group blocks a crawler that may not obey robots.txt.

    Its operator says so, or it is reported not to obey. Only the server can keep such a crawler out.
    """
    for line, crawler in _held_back(file):
        if crawler.caveat:
            yield Problem(
                line.value_span,
                f"{crawlers.caveat(crawler.token)}, so this group may not hold it back",
                "to be sure, refuse its requests at the server or the CDN",
                merge_key="disobedient",
            )

"""The Disallow that closes a crawl trap, and the proof that it breaks no expectation."""

from robots_lint.check.results import Options, judge
from robots_lint.expectations.evaluate import PASSED, Outcome
from robots_lint.logs.traps import Trap
from robots_lint.project.project import Project, Target
from robots_lint.protocol.crawlers import chain
from robots_lint.protocol.lines import DISALLOW
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.languages import reword
from robots_lint.sources.environments import PRODUCTION
from robots_lint.text import join, quote

_ENOUGH = 0.8  # of a trap's URLs, for a Disallow to be worth offering
_UNLINK = "stop linking to the combinations"


def advice(trap: Trap, token: str, project: Project, target: Target | None) -> str:
    robots = target.source.decided().robots if target else RobotsFile(b"")
    obstacle = ""
    for patterns in trap.remedies:
        rules = _with(robots, token, patterns).rules_for(token)
        closed = sum(not rules.allows(url) for url in trap.urls)
        if closed < _ENOUGH * len(trap.urls) or not all(map(rules.allows, trap.spared)):
            continue
        lines = join([f'"Disallow: {pattern}"' for pattern in patterns])
        if target is None:
            return f"add {lines} to robots.txt, and {_UNLINK}"
        outcomes = _judge_alone(project, target, token, patterns)
        broken = [each for each in outcomes if each.claim.allowed and each.status != PASSED]
        if not broken:
            proof = "; that is proved to break no expectation" if outcomes else ""
            return reword(f"add {lines} {_where(target, robots, token)}{proof}", target.source.kind)
        sentence = broken[0].sentence(broken[0].expectation.agents.text)
        obstacle = obstacle or f"{lines} could break the expectation {quote(sentence)}"
    return f"{_UNLINK}; {obstacle or 'no simple Disallow blocks them and spares the pages around them'}"


def _new_group(token: str) -> str:
    return "*" if "*" in chain(token) else token


def _where(target: Target, robots: RobotsFile, token: str) -> str:
    if heading := robots.heading_for(token):
        return f"to the group at {target.source.label}:{robots.place(heading)}"
    return f"to {target.source.label}, in a new group for {quote(_new_group(token))}"


def _with(robots: RobotsFile, token: str, patterns: list[str], *, alone: bool = False) -> RobotsFile:
    """The file's groups with the new lines in the crawler's; `alone` empties every other Disallow."""
    new = [f"Disallow: {pattern}".encode() for pattern in patterns]
    own = robots.groups_for(token)[:1]
    lines = [] if own else [f"User-agent: {_new_group(token)}".encode(), *new]
    for group in robots.read_groups:
        lines += [robots.literal[slice(*line.span)] for line in group.agents]
        lines += new if group in own else ()
        lines += (
            b"Disallow:" if alone and line.kind == DISALLOW else robots.literal[slice(*line.span)]
            for line in group.rule_lines
        )
    return RobotsFile(b"\n".join(lines))


def _judge_alone(project: Project, target: Target, token: str, patterns: list[str]) -> list[Outcome]:
    """A Disallow can break only a claim that URLs are allowed.

    Judged without the other Disallow lines, it cannot hide behind one that breaks such a claim already.
    """
    source = target.source
    edited = _with(source.decided().robots, token, patterns, alone=True)
    variants = [each._replace(robots=edited) if each.can_be(PRODUCTION) else each for each in source.variants]
    return judge(project, target, source._replace(variants=tuple(variants)), Options()).outcomes

"""Findings for the claims that do not hold: where, why, and what to do."""

from collections.abc import Iterator

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.findings import ERROR, Finding, Related, place
from robots_lint.expectations.claims import ALLOWED, BLOCKED, LISTED, written
from robots_lint.expectations.evaluate import FAILED, PASSED, UNDECIDED, Breach, Outcome
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import Line
from robots_lint.protocol.patterns import PathRule, from_glob, matches
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.rules.languages import reword
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import says_not_live
from robots_lint.sources.source import CHECK_THE_BUILD, region_of
from robots_lint.text import count, join, quote, shorten

# Whoever mends the file needs every name that it lacks, and a block list has some hundreds.
_MOST_NAMES = 500


def failures(outcome: Outcome) -> Iterator[Finding]:
    """One finding for each cause, naming all the crawlers that share it."""
    origin, reason = outcome.claim.origin, outcome.expectation.reason
    related = (
        (Related(origin.path, origin.find_line(), f"expected: {reason}" if reason else "expected"),)
        if origin
        else ()
    )
    for finding in _findings(outcome.variant.robots, outcome):
        # The branch matters where the source has others.
        when = outcome.variant.when and not outcome.cause
        message = f"{finding.message} {outcome.variant.branch}" if when else finding.message
        yield finding._replace(
            message=message, help=reword(finding.help, outcome.source.kind), related=related
        )


def _findings(robots: RobotsFile, outcome: Outcome) -> Iterator[Finding]:
    undecided = [verdict.agent for verdict in outcome.verdicts if verdict.status == UNDECIDED]
    if undecided:
        yield _undecided(robots, outcome, undecided)
    if outcome.cause and outcome.status == FAILED:
        message = f"{outcome.sentence(outcome.expectation.agents.text)}, but {outcome.cause.reason}"
        region = region_of(outcome.source.positions, outcome.cause.span)
        yield place(outcome.path, region, ERROR, "expectation-failed", message, outcome.cause.advice)
    elif outcome.claim.expected == LISTED and outcome.status == FAILED:
        span = robots.sitemaps[0].span if robots.sitemaps else (0, 0)
        message = f"{outcome.sentence('')}, but no Sitemap line has it"
        advice = f"add {quote('Sitemap: ' + outcome.claim.text)}"
        yield place(outcome.path, outcome.variant.region(span), ERROR, "expectation-failed", message, advice)
    causes: dict[tuple[Breach, Line | None], list[str]] = {}
    for verdict in outcome.verdicts:
        for breach in verdict.breaches:
            groups = robots.groups_for(verdict.agent)
            line = breach.rule.line if breach.rule else groups[0].agents[0] if groups else None
            causes.setdefault((breach, line), []).append(verdict.agent)
    for (breach, line), agents in causes.items():
        message = f"{outcome.sentence(join(agents, most=12))}, but {_what_happens(robots, outcome, breach)}"
        label, advice = _cause(robots, outcome, breach, agents)
        advice = _about_the_environment(outcome, breach, agents[0]) or advice + _about_a_list(outcome, agents)
        finding = place(
            outcome.path,
            outcome.variant.region(line.span if line else (0, 0)),
            ERROR,
            "expectation-failed",
            message,
            advice,
        )
        yield finding._replace(label=label)


def _another_branch_serves(outcome: Outcome, url: str, agent: str) -> bool:
    """A branch that closes the site blocks any URL, but is not the one that production should take."""
    is_production = outcome.expectation.environment in (None, PRODUCTION)
    branches = (each.robots.rules_for(agent) for each in outcome.source.variants if not each.doubt)
    return any(
        rules.allows(url) == outcome.claim.allowed and not (is_production and blocks_site(rules))
        for rules in branches
    )


def _about_a_list(outcome: Outcome, agents: list[str]) -> str:
    """Shared block lists hold search crawlers too."""
    listed = () if outcome.claim.allowed else outcome.expectation.agents.listed
    names = [name for name in agents if name.lower() in listed and crawlers.job_of(name) == "search"]
    if not names:
        return ""
    left_out = quote(", ".join(f"!{name}" for name in names))
    return f"; that also ends search crawling by {join(names)}, unless you add {left_out} to the agents"


def _about_the_environment(outcome: Outcome, breach: Breach, agent: str) -> str:
    """Where the environment takes the wrong branch, or has none of its own, the rule is not what to mend."""
    source, environment = outcome.source, outcome.expectation.environment or PRODUCTION
    if (
        outcome.variant.switch
        and source.has_switch
        and _another_branch_serves(outcome, breach.examples[0], agent)
    ):
        start = outcome.variant.switch[0]
        where = (
            f"on line {source.positions.line_of(start)}" if start >= 0 else "in the file that it comes from"
        )
        return f"{environment} takes this branch; mend the condition {where}, or else these rules"
    if (
        says_not_live(source.label.rpartition("/")[2])
        and outcome.expectation.environment is None
        and outcome.claim.allowed
    ):
        return (
            "by its name this is not the live file, so keep it closed: give the expectation `files` that name "
            'the live one, or end it with "in production"'
        )
    if (
        environment != PRODUCTION
        and not source.has_switch
        and not says_not_live(source.label.rpartition("/")[2])
    ):
        return (
            f"this source is the same in every environment; give it a switch, or add a robots.{environment}.txt "
            'and end the other expectations with "in production"'
        )
    return ""


def _undecided(robots: RobotsFile, outcome: Outcome, agents: list[str]) -> Finding:
    variant = outcome.variant
    if doubt := outcome.cause:
        region, why, advice = (
            region_of(variant.positions, doubt.span),
            doubt.reason,
            doubt.advice_for(outcome.expectation.environment or PRODUCTION),
        )
    elif outcome.claim.expected == LISTED:
        region = variant.region(robots.template.first_printing_tag.span if robots.template else (0, 0))
        why, advice = "the Sitemap lines are not known without a build", CHECK_THE_BUILD
    else:
        heading = robots.heading_for(agents[0])
        region = variant.region(heading.span if heading else (0, 0))
        why = "the patterns overlap in too many ways to try"
        advice = 'use fewer "*" in the expectation or in this group\'s rules'
    message = f"{outcome.sentence(join(agents))}, but that cannot be decided: {why}"
    return place(outcome.path, region, ERROR, "expectation-undecided", message, advice)


def _what_happens(robots: RobotsFile, outcome: Outcome, breach: Breach) -> str:
    verdict = BLOCKED if outcome.claim.allowed else ALLOWED
    by = f" by {robots.cite(breach.rule.line)}" if breach.rule else ""
    examples = [shorten(url, 300) for url in breach.examples]
    if not outcome.claim.url_list:
        others = join([robots.cite(rule.line) for rule in breach.others], most=len(breach.others))
        return f"{examples[0]} is {verdict}{by}" + f"; likewise {others}" * bool(others)
    such_as = ", such as " if breach.size > len(examples) else ": "
    verb = "is" if breach.size == 1 else "are"
    return f"{breach.size:,} of {count(outcome.checked, 'URL')} {verb} {verdict}{by}{such_as}{join(examples)}"


def _cause(robots: RobotsFile, outcome: Outcome, breach: Breach, agents: list[str]) -> tuple[str, str]:
    """A label for the line, and advice."""
    agent, url, rule = agents[0], breach.examples[0], breach.rule
    heading = robots.heading_for(agent, rule)
    who = "a crawler that the file does not name" if agent == crawlers.DEFAULT else agent
    if url == ROBOTS_PATH:
        return "", "/robots.txt itself is always allowed (RFC 9309); drop this claim"
    if rule and heading:
        label = f"{who} obeys the group for {quote(heading.value)} (line {robots.place(heading)})"
        wide = "*" in outcome.claim.glob or outcome.claim.url_list
        excuse = f"; if this is meant, {_how_to_accept(outcome, rule)}" if wide else ""
        if rule.allow:
            return (
                label,
                f"the longest match wins: narrow or remove this Allow, or add a longer Disallow{excuse}",
            )
        return label, f"remove or narrow this rule, or add an Allow that is at least as long{excuse}"
    return _no_rule_matches(robots, outcome, url, agents, who)


def _how_to_accept(outcome: Outcome, rule: PathRule) -> str:
    """An exception that took in the whole claim would leave nothing claimed."""
    if matches(rule.pieces, outcome.claim.glob or "/*") or not outcome.claim.allowed:
        return "list it under `except`" if rule.allow else "change the expectation"
    baseline = outcome.expectation.baseline
    for_all = " (which counts for all of its crawlers)" * any(
        each.status == PASSED for each in outcome.verdicts
    )
    copy = f", or make the same change in {baseline.label}" if baseline else ""
    return f"add {quote(written(rule.glob))} to the expectation's `except`{for_all}{copy}"


def _no_rule_matches(
    robots: RobotsFile, outcome: Outcome, url: str, agents: list[str], who: str
) -> tuple[str, str]:
    agent, glob = agents[0], outcome.claim.glob or url
    needed = quote("Disallow: " + from_glob(glob if glob[0] == "/" else "/" + glob).removesuffix("$"))
    heading = robots.heading_for(agent)
    for_all = crawlers.DEFAULT in agents
    own_group = f"give {join(agents, most=_MOST_NAMES)} a group with {needed}"
    if heading is None:
        if robots.why_unreadable:
            return "", f"{robots.why_unreadable}; save it as plain UTF-8 text"
        if "*" not in crawlers.chain(agent):
            return "", f'{agent} never obeys "*"; {own_group}'
        return "", f"no group applies to {who}; " + (
            f'add "User-agent: *" and {needed}' if for_all else own_group
        )
    obeys = "obeys" if robots.token_for(agent) in ("*", agent.lower()) else "falls back to"
    label = f"{who} {obeys} this group alone, and no rule in it matches"
    shared = robots.rules_for(crawlers.DEFAULT).decide(url)
    if shared and not shared.allow:
        return label, f'groups do not inherit from "*"; repeat {robots.cite(shared.line)} here'
    meant = {name.lower() for name in agents} | ({"*"} if for_all else set())
    if all(line.value.decode("latin-1").lower() in meant for line in robots.groups_for(agent)[0].agents):
        return label, f"add {needed} to this group"
    # The rule would hit this group's other crawlers too.
    if glob in ("/*", "*"):
        return label, f"{own_group}; in this group, it would shut the others out too"
    return (
        label,
        f"add {needed} here if it is for all of this group's crawlers; else {own_group} and these rules",
    )

"""The rules about expectations: where a claim does not hold, why, and what to do."""

import os
from collections.abc import Hashable, Iterable, Iterator

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.advice import AddGroup, AddRule, Advice, last_line, spell, word_group
from robots_lint.engine.findings import ERROR, NOTICE, Related
from robots_lint.engine.problem import TOP, Problem
from robots_lint.engine.registry import rule
from robots_lint.expectations.claims import ALLOWED, BLOCKED, LISTED, written
from robots_lint.expectations.evaluate import FAILED, PASSED, UNDECIDED, Breach, Outcome
from robots_lint.expectations.judgement import Judgement
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import ALLOW, Line
from robots_lint.protocol.patterns import PathRule, from_glob, matches
from robots_lint.protocol.robots import RobotsFile, StrictFile, generous_lines
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.rules.sources import source_undecided
from robots_lint.sources.environments import PRODUCTION, reasons_of
from robots_lint.sources.names import says_not_live
from robots_lint.sources.source import CHECK_THE_BUILD
from robots_lint.text import count, decode, join, quote, shorten

_GOOD = "User-agent: *\nDisallow: /admin"
EXAMPLE = 'expect = ["/admin/* must be blocked for Googlebot"]'


@rule(
    "expectation-failed",
    ERROR,
    on=Judgement,
    bad=_GOOD + "\nAllow: /admin/help",
    good=_GOOD,
    config=EXAMPLE,
    hides=("blocks-everything",),
)
def expectation_failed(judgement: Judgement) -> Iterator[Problem]:
    """The file breaks an expectation.

    The finding gives an example URL, and points at the line that decides it. Expectations that fail because
    the site is closed, or the file is not served, are reported together. This rule cannot be suppressed or
    lowered.
    """
    failed = (outcome for outcome in judgement.outcomes if outcome.status == FAILED)
    yield from _once_for_each_cause(
        _stated(outcome, problem) for outcome in failed for problem in _failures(outcome)
    )


@rule(
    "expectation-undecided",
    ERROR,
    on=Judgement,
    bad="User-agent: *\nDisallow: {{ admin_path }}",
    good=_GOOD,
    config=EXAMPLE,
    hides=("source-undecided", "template-syntax", "file-not-served"),
)
def expectation_undecided(judgement: Judgement) -> Iterator[Problem]:
    """An expectation cannot be proved or disproved.

    The rules depend on a value or a condition that is not known, or patterns with very many `*` overlap in
    too many ways to check. Expectations with the same cause are reported together. This rule cannot be
    suppressed or lowered.
    """
    problems = []
    for outcome in judgement.outcomes:
        if agents := [verdict.agent for verdict in outcome.verdicts if verdict.status == UNDECIDED]:
            problems.append(_stated(outcome, _undecided(outcome, agents)))
    yield from _once_for_each_cause(problems)


def _once_for_each_cause(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A `merge_key` is the cause. Configs stay apart, as each has its own `fail-on`."""
    causes: dict[Hashable, list[Problem]] = {}
    for number, problem in enumerate(problems):
        config = problem.related.path if problem.related else ""
        causes.setdefault((problem.merge_key or number, config), []).append(problem)
    for first, *others in causes.values():
        more = f"; the same goes for {count(len(others), 'more expectation')}" if others else ""
        yield first._replace(message=first.message + more, merge_key=None)


@rule(
    "missing-file",
    ERROR,
    on=Judgement,
    bad=_GOOD,
    good=_GOOD,
    config='files = ["public/robots.txt"]',
    names=("static/robots.txt", "public/robots.txt"),
)
def missing_file(judgement: Judgement) -> Iterator[Problem]:
    """An expectation or a `files` entry matches no file.

    A site without a robots.txt is open to every crawler, so a deleted or renamed file must not pass. This
    rule cannot be suppressed or lowered.
    """
    for expectation, error in judgement.evaluation.not_in_git:
        assert expectation.origin  # a sentence on the command line names no list
        message = f"{error.name} is not in git, so a fresh clone cannot check this expectation"
        yield Problem(expectation.origin.place, message, error.advice)


@source_undecided.also(on=Judgement)
def _left_to_the_build(judgement: Judgement) -> Iterator[Problem]:
    for outcome in judgement.evaluation.left_to_the_build:
        # A source with a doubt has its notice already.
        if outcome.cause and outcome.cause not in (outcome.variant.doubt, outcome.source.serving.doubt):
            message = (
                f"{outcome.sentence()} is checked only on the built file, as here {outcome.cause.reason}"
            )
            yield Problem(outcome.cause.span, message, outcome.cause.advice)
            return


@rule(
    "google-only-reading",
    NOTICE,
    on=Judgement,
    bad="User-agent: *\nDisallow: /\nAllow: /index.html",
    good="User-agent: *\nDisallow: /\nAllow: /index.html\nAllow: /$",
    config='expect = ["/ must be allowed for Bingbot"]',
)
def google_only_reading(judgement: Judgement) -> Iterator[Problem]:
    """An expectation for another crawler holds only because Google's parser is lenient.

    Google accepts some typos and a missing colon, cuts a name at its version or first space, and treats
    `Allow: /index.html` as also allowing `/`. RFC 9309 does not require this, so other crawlers can decide
    differently.
    """
    strict: dict[RobotsFile, StrictFile] = {}
    reported: set[tuple[RobotsFile, Line]] = set()
    for outcome in judgement.outcomes:
        robots = outcome.variant.robots
        if outcome.status != PASSED or outcome.claim.expected == LISTED or not robots.is_read_generously:
            continue
        others = [verdict.agent for verdict in outcome.verdicts if not crawlers.is_googles(verdict.agent)]
        if not others:
            continue
        if robots not in strict:
            strict[robots] = StrictFile(robots)
        verdicts = outcome.on_text(strict[robots], judgement.read_list).verdicts
        lost = [verdict for verdict in verdicts if verdict.status == FAILED and verdict.agent in others]
        if lost and (url := lost[0].counterexample):
            line = _generous_line(robots, lost[0].agent, url)
            if (robots, line) not in reported:
                reported.add((robots, line))
                yield _rests_on_google(outcome, line, [verdict.agent for verdict in lost], url)


def _generous_line(robots: RobotsFile, agent: str, url: str) -> Line:
    generous, deciding = generous_lines(robots), robots.rules_for(agent).decide(url)
    suspects = [deciding and deciding.line, robots.heading_for(agent, deciding)]
    return next((line for line in suspects if line and line in generous), next(iter(generous)))


def _rests_on_google(outcome: Outcome, line: Line, agents: list[str], url: str) -> Problem:
    robots = outcome.variant.robots
    reading = generous_lines(robots)[line]
    field, _, value = reading.partition(": ")
    names = join([agent.replace(crawlers.DEFAULT, "other crawlers") for agent in agents])
    problem = Problem(
        line.span,
        f"{outcome.sentence(names)} holds because Google reads {quote(robots.text(line.span))} as {quote(reading)}; "
        f"a stricter crawler finds {url} {BLOCKED if outcome.claim.allowed else ALLOWED}",
        variant=outcome.variant,
    )
    if line.kind == ALLOW and line.is_exact:
        return problem._replace(options=[Advice("", AddRule(field, [value], line))])
    return problem._replace(help=f"write {spell(outcome.source.language, field, value)}")


def _stated(outcome: Outcome, problem: Problem) -> Problem:
    """Add where the expectation is stated, and the branch if the source has others."""
    if origin := outcome.claim.origin:
        reason = outcome.expectation.reason
        problem = problem._replace(
            related=Related(*origin.place, f"expected: {reason}" if reason else "expected")
        )
    if outcome.variant.when and not outcome.cause:
        problem = problem._replace(message=f"{problem.message} {outcome.variant.branch}")
    return problem


def _sentence_for(outcome: Outcome, agents: list[str]) -> str:
    """In the user's words, such as `@search`, if it is about all of those crawlers."""
    if len(agents) == len(outcome.verdicts):
        return outcome.sentence()
    ordered = sorted(agents, key=lambda agent: agent == crawlers.DEFAULT)
    return outcome.sentence(
        join([agent.replace(crawlers.DEFAULT, "other crawlers") for agent in ordered], most=12)
    )


def _undecided(outcome: Outcome, agents: list[str]) -> Problem:
    variant, robots = outcome.variant, outcome.variant.robots
    opening = f"{_sentence_for(outcome, agents)}, but that cannot be decided"
    if doubt := outcome.cause:
        advice = doubt.advice_for(outcome.environment)
        cause = doubt.span, doubt.reason, advice
        return Problem(doubt.span, f"{opening}: {doubt.reason}", advice, merge_key=cause, at=doubt.at)
    if outcome.claim.expected == LISTED:
        span = robots.template.first_printing_tag.span if robots.template else TOP
        message = f"{opening}: the Sitemap lines are not known without a build"
        return Problem(span, message, CHECK_THE_BUILD, merge_key="sitemaps", variant=variant)
    heading = robots.heading_for(agents[0])
    return Problem(
        heading.span if heading else TOP,
        f"{opening}: the patterns overlap in too many ways to try",
        'use fewer "*" in the expectation or in this group\'s rules',
        variant=variant,
    )


def _failures(outcome: Outcome) -> Iterator[Problem]:
    """One problem for each cause, naming all the crawlers that share it."""
    robots = outcome.variant.robots
    if cause := outcome.cause:
        message = f"{outcome.sentence()}, but {cause.reason}"
        yield Problem(cause.span, message, cause.advice, merge_key=(cause.span, cause.reason), at=cause.at)
    elif outcome.claim.expected == LISTED:
        yield Problem(
            robots.sitemaps[0].span if robots.sitemaps else TOP,
            f"{outcome.sentence()}, but no Sitemap line has it",
            options=[Advice("", AddRule("Sitemap", [outcome.claim.text], place=""))],
            variant=outcome.variant,
        )
    causes: dict[tuple[Breach, Line | None], list[str]] = {}
    for verdict in outcome.verdicts:
        for breach in verdict.breaches:
            causes.setdefault((breach, _line_to_blame(robots, breach, verdict.agent)), []).append(
                verdict.agent
            )
    for (breach, line), agents in causes.items():
        message = f"{_sentence_for(outcome, agents)}, but {_what_happens(outcome, breach)}"
        problem = Problem(line.span if line else TOP, message, variant=outcome.variant)
        if breach.rule and not breach.rule.allow and breach.rule.matches_everything:
            problem = problem._replace(merge_key=(breach.rule, outcome.environment, outcome.variant.when))
        problem = _with_cause(problem, outcome, breach, agents)
        if advice := _about_the_environment(outcome, breach, agents[0]):
            yield problem._replace(help=advice, options=())
        else:
            yield problem.with_remark(_about_a_block_list(outcome, agents))


def _line_to_blame(robots: RobotsFile, breach: Breach, agent: str) -> Line | None:
    if breach.rule:
        return breach.rule.line
    groups = robots.groups_for(agent)
    return groups[0].agents[0] if groups else None


def _what_happens(outcome: Outcome, breach: Breach) -> str:
    robots = outcome.variant.robots
    verdict = BLOCKED if outcome.claim.allowed else ALLOWED
    if breach.rule:
        verdict += f" by {robots.cite(breach.rule.line)}"
    examples = [shorten(url, 300) for url in breach.examples]
    if outcome.claim.url_list:
        such_as = ", such as " if breach.size > len(examples) else ": "
        verb = "is" if breach.size == 1 else "are"
        return f"{breach.size:,} of {count(outcome.checked, 'URL')} {verb} {verdict}{such_as}{join(examples)}"
    if breach.others:
        others = join([robots.cite(other.line) for other in breach.others], most=len(breach.others))
        return f"{examples[0]} is {verdict}; also {others}"
    return f"{examples[0]} is {verdict}"


def _who(agent: str) -> str:
    return "a crawler without its own group" if agent == crawlers.DEFAULT else agent


def _with_cause(problem: Problem, outcome: Outcome, breach: Breach, agents: list[str]) -> Problem:
    """Add a label for the line, and advice."""
    robots, url, deciding = outcome.variant.robots, breach.examples[0], breach.rule
    heading = robots.heading_for(agents[0], deciding)
    if url == ROBOTS_PATH:
        return problem._replace(
            help="/robots.txt itself is always allowed (RFC 9309); remove this expectation"
        )
    language = outcome.source.language
    if language.first_rule and not outcome.claim.allowed:
        rule = spell(language, "Disallow", _patterns_for(outcome, url)[0])
        return problem._replace(
            label="this writes a robots.txt with its defaults", help=language.first_rule % rule
        )
    if heading is None:
        return _with_new_group(problem, outcome, url, agents)
    if deciding is None:
        obeys = "obeys" if robots.token_for(agents[0]) in ("*", agents[0].lower()) else "falls back to"
        label = f"{_who(agents[0])} {obeys} only this group, and no rule in it matches"
        return problem._replace(label=label, options=list(_ways_to_block(outcome, url, agents)))
    advice = "remove or narrow this rule"
    if deciding.allow:
        advice = "remove or narrow this Allow"
    if "*" in outcome.claim.glob or outcome.claim.url_list:
        advice += f"; if it is intended, {_how_to_accept(outcome, deciding)}"
    label = f"{_who(agents[0])} obeys the group for {quote(heading.value)} (line {robots.place(heading)})"
    return problem._replace(label=label, help=advice)


def _how_to_accept(outcome: Outcome, deciding: PathRule) -> str:
    """An exception that took in the whole claim would leave nothing claimed."""
    if matches(deciding.pieces, outcome.claim.glob or "/*") or not outcome.claim.allowed:
        return "list it under `except`" if deciding.allow else "change the expectation"
    advice = f"add {quote(written(deciding.glob))} to the expectation's `except`"
    if any(verdict.status == PASSED for verdict in outcome.verdicts):
        advice += " (which counts for all of its crawlers)"
    if baseline := outcome.expectation.baseline:
        advice += f", or make the same change in {baseline.label}"
    return advice


def _patterns_for(outcome: Outcome, url: str) -> list[str]:
    """People block a prefix. One URL alone is the second choice, for where the prefix breaks another claim."""
    glob = outcome.claim.glob or url
    exact = from_glob(glob if glob.startswith("/") else "/" + glob)
    return list(dict.fromkeys([exact.removesuffix("$"), exact]))


def _tokens(agents: list[str]) -> list[str]:
    return [agent.replace(crawlers.DEFAULT, "*") for agent in agents]


def _with_new_group(problem: Problem, outcome: Outcome, url: str, agents: list[str]) -> Problem:
    if unreadable := outcome.variant.robots.why_unreadable:
        return problem._replace(help=f"{unreadable}; save it as plain UTF-8 text")
    why, tokens = f"no group applies to {_who(agents[0])}; ", _tokens(agents)
    if "*" not in crawlers.chain(agents[0]):
        why = f'{agents[0]} never obeys "*"; '
    elif "*" in tokens:
        tokens = ["*"]
    options = [Advice(why, AddGroup(tokens, [pattern])) for pattern in _patterns_for(outcome, url)]
    return problem._replace(options=options)


def _ways_to_block(outcome: Outcome, url: str, agents: list[str]) -> Iterator[Advice]:
    """For crawlers whose group has no rule for a URL."""
    robots, patterns, tokens = outcome.variant.robots, _patterns_for(outcome, url), _tokens(agents)
    groups = robots.groups_for(agents[0])
    end = last_line(groups[0])
    shared = robots.rules_for(crawlers.DEFAULT).decide(url)
    if shared and not shared.allow:
        place = f"(line {robots.place(shared.line)}) here"
        repeat = AddRule("Disallow", [decode(shared.line.value)], end, place, "repeat")
        yield Advice('groups do not inherit from "*"; ', repeat)
    meant = {token.lower() for token in tokens}
    if all(decode(line.value).lower() in meant for line in groups[0].agents):
        yield from (Advice("", AddRule("Disallow", [pattern], end)) for pattern in patterns)
    elif patterns == ["/"]:
        yield Advice("", AddGroup(tokens, patterns), "; in this group, it would block the other crawlers too")
    else:
        rules = [line for group in groups for line in group.rule_lines]
        own_groups = [AddGroup(tokens, [pattern], rules) for pattern in patterns]
        for own in own_groups:
            otherwise = f", if it is for all of this group's crawlers; else {word_group(own, outcome.source.language)}"
            yield Advice("", AddRule("Disallow", own.disallow, end, "here"), otherwise)
        yield from (Advice("", own) for own in own_groups)


def _about_a_block_list(outcome: Outcome, agents: list[str]) -> str:
    """Shared block lists hold search crawlers too."""
    listed = outcome.expectation.agents.listed
    names = [name for name in agents if name.lower() in listed and crawlers.purpose_of(name) == "search"]
    if outcome.claim.allowed or not names:
        return ""
    left_out = quote(", ".join(f"!{name}" for name in names))
    return f"; that also ends search crawling by {join(names)}, unless you add {left_out} to the agents"


def _about_the_environment(outcome: Outcome, breach: Breach, agent: str) -> str:
    """Where the environment takes the wrong branch, or has none of its own, the rule is not what to fix."""
    source, environment, switch = outcome.source, outcome.environment, outcome.variant.switch
    if outcome.variant.firmly_deployed(environment):
        switch = switch or outcome.variant.fork
    is_for_staging = says_not_live(os.path.basename(source.label))
    if switch and source.has_switch and _another_branch_serves(outcome, breach.examples[0], agent):
        where = "in the file that it comes from"
        if switch[0] >= 0:
            where = f"on line {source.positions.line_of(switch[0])}"
        if deployed := outcome.variant.firmly_deployed(environment):
            return f"{environment} takes this branch, as {reasons_of(deployed)}; change that, or the condition {where}"
        return f"{environment} takes this branch; fix the condition {where}"
    if is_for_staging and outcome.expectation.environment is None and outcome.claim.allowed:
        return "this file is named for staging, so point the expectation's `files` at the live file"
    is_production_too = any(
        variant.can_be(PRODUCTION) for variant in source.variants
    )  # a live preview is not
    if environment != PRODUCTION and is_production_too and not source.has_switch and not is_for_staging:
        return f"this file is the same in every environment; add a condition to it, or a robots.{environment}.txt"
    return ""


def _another_branch_serves(outcome: Outcome, url: str, agent: str) -> bool:
    """A branch that closes the site blocks any URL, but is not the one that production should take."""
    branches = (variant.robots.rules_for(agent) for variant in outcome.source.variants if not variant.doubt)
    return any(
        rules.allows(url) == outcome.claim.allowed
        and not (outcome.environment == PRODUCTION and blocks_site(rules))
        for rules in branches
    )

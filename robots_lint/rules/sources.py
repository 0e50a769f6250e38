"""Rules about a source as a whole: whether it builds, whether it is served, and its switch."""

import re
from collections.abc import Iterator

from robots_lint.analysis.proofs import extent
from robots_lint.engine.findings import ERROR, NOTICE, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.files.paths import shown
from robots_lint.protocol import crawlers
from robots_lint.sources.environments import PRODUCTION, STAGING, explain_build_mode
from robots_lint.sources.source import TEMPLATE, Doubt, Serving, Source, Variant

# Another switch, such as one for maintenance, is not meant to close previews.
_ABOUT_PREVIEWS = r"(?i)env|stag|context|mode|index|robots|crawl|seo|prod|live|preview"

_GOOD = "User-agent: *\nDisallow: /admin"
_WITH_A_TAG = _GOOD + "\nSitemap: {{ site.url }}/sitemap.xml"
_PROGRAM = 'export default () => ({{ rules: {{ userAgent: "*", disallow: {} }} }})'
_SWITCH = "User-agent: *\n{{% if env {} %}}\nDisallow: /\n{{% endif %}}"


@rule(
    "file-not-served",
    WARNING,
    on=Serving,
    bad=_GOOD,
    good=_GOOD,
    names=("robots.txt", "docs/robots.txt"),
    beside={"mkdocs.yml": "site_name: Example"},
)
def file_not_served(serving: Serving) -> Iterator[Problem]:
    """The framework does not serve this file at `/robots.txt`.

    The file is in the wrong folder, the config does not enable it, a layout wraps it, a middleware redirects
    the request, or the site has a base path. Every expectation fails on it, and mistakes in its lines are
    only notices. If something else does serve it, name the file under `served-by` in the config. It is a
    notice where code that cannot be analysed handles `/robots.txt`.
    """
    if serving.reason and serving.advice and not serving.rival:
        yield Problem(serving.span, serving.never_served, serving.advice, at=serving.at)
    elif doubt := serving.doubt:
        message = f"cannot tell what crawlers get at /robots.txt: {doubt.reason}"
        yield Problem(
            doubt.span,
            message,
            f"to prove expectations, {doubt.advice_for(PRODUCTION)}",
            minor=True,
            at=doubt.at,
        )


@rule(
    "competing-sources",
    WARNING,
    on=Serving,
    bad=_GOOD,
    good=_GOOD,
    names=("static/robots.txt", "layouts/robots.txt"),
    beside={"hugo.toml": "enableRobotsTXT = true", "layouts/robots.txt": _GOOD},
)
def competing_sources(serving: Serving) -> Iterator[Problem]:
    """Two files in one site produce `/robots.txt`.

    The finding is on the file that is not served. Expectations are checked on the one that is.
    """
    if serving.rival and serving.reason:
        message = f"two files produce /robots.txt, and crawlers do not get this one: {serving.reason}"
        yield Problem(serving.span, message, serving.advice)
    elif serving.rival:
        message = f"this file and {shown(serving.rival)} both produce /robots.txt, so both are checked"
        yield Problem(serving.span, message, serving.advice)


@rule(
    "syntax-error",
    ERROR,
    on=Source,
    bad=_PROGRAM.format('["/admin"'),
    good=_PROGRAM.format('["/admin"]'),
    names=("app/robots.ts", "app/robots.ts"),
)
def syntax_error(source: Source) -> Iterator[Problem]:
    """A template or a program has a syntax error.

    Its build fails, and no expectation can be checked on it.
    """
    if error := source.syntax_error:
        yield Problem(
            error.span, f"the file cannot be parsed, so its build fails: {error.reason}", error.advice
        )


@rule(
    "unrendered-template",
    WARNING,
    on=Source,
    bad=_WITH_A_TAG,
    good="---\n---\n" + _WITH_A_TAG,
    beside={"_config.yml": "url: https://example.com"},
)
def unrendered_template(source: Source) -> Iterator[Problem]:
    """A file has template tags, but the framework serves it without rendering them.

    Crawlers read the tags as plain text. Jekyll renders a file only if it starts with front matter, and other
    frameworks never render their static folder.
    """
    tags = source.loose_tags
    if tags and tags.copier:
        yield Problem(
            tags.span,
            f"{tags.copier} copies this file unchanged, so crawlers read its template tags as plain text",
            f"{tags.cure}, unless another step of the build renders it",
        )


@rule("template-syntax", NOTICE, on=Source, bad=_WITH_A_TAG, good=_GOOD)
def template_syntax(source: Source) -> Iterator[Problem]:
    """A template's output cannot be worked out, or no build is known to render it.

    Its literal lines are still checked. For built output, raise this rule to `error` to catch placeholders
    that were never rendered.
    """
    if source.kind != TEMPLATE or source.syntax_error:
        return
    if doubts := _doubts(source):
        doubt, environment = next(iter(doubts.items()))
        message = (
            f"cannot tell what this template prints, so only its literal lines are checked: {doubt.reason}"
        )
        yield Problem(doubt.span, message, f"to prove expectations, {doubt.advice_for(environment)}")
    elif tags := source.loose_tags:
        effect = "does not affect its rules"
        if tags.print_rules:
            effect = "is checked branch by branch"
        advice = "make sure that the build renders it, or crawlers will read the tags as plain text"
        yield Problem(tags.span, f"this file has template syntax that {effect}", advice)


@rule(
    "source-undecided",
    NOTICE,
    on=Source,
    bad=_PROGRAM.format("process.env.HIDDEN"),
    good=_PROGRAM.format('"/admin"'),
    names=("app/robots.ts", "app/robots.ts"),
)
def source_undecided(source: Source) -> Iterator[Problem]:
    """A program's rules cannot be known without running it.

    Its literal rules are checked, but no expectation can be proved. Set the unknown value under
    `[environments]` in the config, or check the built file.
    """
    if source.is_text or source.syntax_error:
        return
    for doubt, environment in _doubts(source).items():
        message = f"its rules cannot all be checked: {doubt.reason}"
        yield Problem(doubt.span, message, f"to prove expectations, {doubt.advice_for(environment)}")


def _doubts(source: Source) -> dict[Doubt, str]:
    """Those that an environment can meet, each with the first such environment."""
    doubts: dict[Doubt, str] = {}
    for variant in source.variants:
        environment = next(iter(variant.settings or ()), PRODUCTION)
        if variant.doubt and variant.doubt != source.serving.doubt and variant.can_be(environment):
            doubts.setdefault(variant.doubt, environment)
    return doubts


@rule(
    "staging-left-open",
    WARNING,
    on=Source,
    bad=_SWITCH.format('== "dev"'),
    good=_SWITCH.format('!= "production"'),
    names=("robots.txt.j2", "robots.txt.j2"),
)
def staging_left_open(source: Source) -> Iterator[Problem]:
    """The source blocks crawlers in some environments, but not in staging or previews.

    A staging site that can be crawled ends up in search results beside the real one. This is also reported
    where the repository's deploy config gives previews the value that opens the site.
    """
    if problem := _opened_by_deploy(source):
        yield problem
        return
    staging = [variant for variant in source.variants if variant.takes_staging]
    if not staging or any(variant.doubt or _is_closed(variant) for variant in staging):
        return
    closed = next((variant for variant in source.variants if variant.switch and _is_closed(variant)), None)
    if closed is None or closed.switch is None:
        return
    advice = "test for production instead, and close the site in every other environment"
    if closed.is_known_to_be(PRODUCTION):
        advice = "invert the condition, as it closes production"
    elif not closed.can_be(STAGING) or explain_build_mode(STAGING, (closed.settings or {}).get(STAGING, ())):
        advice = (
            "every deployed build has the same value there; test one that your host sets for each deployment, "
            "such as VERCEL_ENV or CONTEXT"
        )
    message = (
        f'the site is closed only when {closed.when}, so an environment called "staging" or "preview" is open'
    )
    yield Problem(closed.switch, message, advice)


def _opened_by_deploy(source: Source) -> Problem | None:
    previews = source.candidates(STAGING)
    causes = [
        found for found in previews[0].firmly_deployed(STAGING) if re.search(_ABOUT_PREVIEWS, found.name)
    ]
    if not causes or any(variant.doubt or _is_closed(variant) for variant in previews):
        return None
    closed = next(filter(_is_closed, source.variants), None)
    if closed is None or closed.is_known_to_be(PRODUCTION):
        return None
    message = f"previews can be crawled: the site is closed only when {closed.when}, and for them {causes[0].reason}"
    advice = f"give {causes[0].name} a value in previews that closes the site"
    return Problem(closed.switch or closed.fork or (0, 0), message, advice)


def _is_closed(variant: Variant) -> bool:
    return not variant.doubt and extent(variant.robots.rules_for(crawlers.DEFAULT)) == "everything"

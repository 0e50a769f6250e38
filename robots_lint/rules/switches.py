"""The rule about a source's switch on the environment."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.proofs import extent
from robots_lint.files.paths import shown
from robots_lint.protocol import crawlers
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.source import PLAIN, TEMPLATE, Source, Variant


class Flaw(NamedTuple):
    rule: str
    span: tuple[int, int]
    message: str
    advice: str


def flaws_of(source: Source) -> Iterator[Flaw]:
    serving, tags = source.serving, source.loose_tags
    if serving.rival:
        message = f"two sources make /robots.txt, this one and {shown(serving.rival)}, so both are checked"
        if serving.reason:
            message = f"two sources make /robots.txt, and this one loses: {serving.reason}"
        yield Flaw("competing-sources", serving.span, message, serving.advice)
    elif serving.advice:
        yield Flaw(
            "file-not-served", serving.span, f"crawlers never get this file: {serving.reason}", serving.advice
        )
    doubts = {variant.doubt: variant for variant in source.variants if variant.doubt}
    if error := source.syntax_error:
        message = f"the file cannot be parsed, so its build fails: {error.reason}"
        yield Flaw("syntax-error", error.span, message, error.advice)
    elif tags and tags.copier:
        message = (
            f"{tags.copier} copies this file as it stands, so crawlers read its template tags as plain text"
        )
        yield Flaw(
            "unrendered-template",
            tags.span,
            message,
            f"{tags.cure}, unless another step of the build renders it",
        )
    elif source.kind not in (PLAIN, TEMPLATE):
        for doubt, variant in doubts.items():
            name = next(iter(variant.settings or ()), PRODUCTION)
            if variant.can_be(name):
                message = f"its rules cannot all be checked: {doubt.reason}"
                yield Flaw(
                    "source-undecided",
                    doubt.span,
                    message,
                    f"to prove expectations, {doubt.advice_for(name)}",
                )
    elif doubts and source.kind == TEMPLATE:
        doubt = next(iter(doubts))
        message = f"this template is undecided, so only its literal lines are checked: {doubt.reason}"
        yield Flaw(
            "template-syntax", doubt.span, message, f"to prove expectations, {doubt.advice_for(PRODUCTION)}"
        )
    elif tags:
        effect = (
            "is checked branch by branch"
            if tags.print_rules
            else "changes no verdict, so everything else is checked"
        )
        advice = "make sure that the build renders it; crawlers would read the tags as plain text"
        yield Flaw("template-syntax", tags.span, f"this file has template syntax that {effect}", advice)
    yield from filter(None, [staging_left_open(source)])


def _is_closed(variant: Variant) -> bool:
    return not variant.doubt and extent(variant.robots.rules_for(crawlers.DEFAULT)) == "everything"


def staging_left_open(source: Source) -> Flaw | None:
    staging = [variant for variant in source.variants if variant.takes_staging]
    if not staging or any(variant.doubt or _is_closed(variant) for variant in staging):
        return None
    closed = next((variant for variant in source.variants if variant.switch and _is_closed(variant)), None)
    if closed is None or closed.switch is None:
        return None
    advice = "test for production instead, and close the site in every other environment"
    if closed.is_known_to_be(PRODUCTION):
        advice = "the test seems to be inverted, as it closes production; turn it round"
    elif not closed.can_be(STAGING):
        advice = (
            "the site's own config gives every build the same value; test the build's environment instead"
        )
    return Flaw(
        "staging-left-open",
        closed.switch,
        f'the site is closed only when {closed.when}, so an environment called "staging" or "preview" is open',
        advice,
    )

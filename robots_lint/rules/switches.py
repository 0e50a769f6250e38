"""The rule about a source's switch on the environment."""

from robots_lint.analysis.proofs import extent
from robots_lint.protocol import crawlers
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.source import Flaw, Source, Variant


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

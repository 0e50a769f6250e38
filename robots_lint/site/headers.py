"""noindex, as a meta tag, a header or a host's settings for headers give it."""

from robots_lint.engine.problem import Place
from robots_lint.site.model import Noindex, NoindexRule
from robots_lint.site.patterns import PathPattern

ROBOTS_HEADER = "x-robots-tag"
IN_A_HEADER = "an X-Robots-Tag header"

# Any other word before a colon names a crawler.
_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def says_noindex(value: str) -> bool:
    """Whether directives tell Google not to index. A crawler's name applies to those after it."""
    is_for_google = True
    for part in value.lower().split(","):
        name, colon, rest = part.partition(":")
        words = part.replace(";", " ").split()
        if colon:
            *words, name = name.split() or [""]
            if name in _WITH_A_VALUE:
                words += rest.split()[1:]
            elif not name[-1:].isdigit():  # as the hour of a date is
                is_for_google, words = name == "googlebot", rest.split()
        if is_for_google and ("noindex" in words or "none" in words):
            return True
    return False


def header_rule(pattern: PathPattern, value: str, place: Place) -> NoindexRule:
    """Where the pattern is not exact, whether a path has the noindex is unknown."""
    if says_noindex(value) and pattern.is_exact:
        return NoindexRule(pattern, Noindex(IN_A_HEADER, place))
    return NoindexRule(pattern, None)

"""noindex, as a meta tag, a header or a host's settings for headers give it."""

import re
from collections.abc import Iterator

from robots_lint.engine.problem import Place
from robots_lint.site.model import Noindex, NoindexRule
from robots_lint.site.patterns import PathPattern, host_pattern, matches_host

ROBOTS_HEADER = "x-robots-tag"
IN_A_HEADER = "an X-Robots-Tag header"

# Any other word before a colon names a crawler.
_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_ABSOLUTE_URL = r"(?i)https?://([^/]*)(.*)"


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
    """For a setting that replaces the header. A noindex that may not cover a path is unknown there."""
    if says_noindex(value) and pattern.is_exact:
        return NoindexRule(pattern, Noindex(IN_A_HEADER, place))
    return NoindexRule(pattern, None)


def read_headers_file(text: str, label: str, host: str) -> Iterator[NoindexRule]:
    """The `_headers` of Netlify and Cloudflare Pages. Blocks for another host, as for previews, are left out."""
    pattern = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        name, _, value = line.lower().partition(":")
        if line.startswith(("/", "*")):
            pattern = host_pattern(line)
        elif absolute := re.match(_ABSOLUTE_URL, line):
            pattern = host_pattern(absolute[2]) if host and matches_host(absolute[1], host) else None
        elif pattern and name.strip() == ROBOTS_HEADER and says_noindex(value):
            yield NoindexRule(pattern, Noindex(IN_A_HEADER, Place(label, number)))
        elif pattern and name.startswith("!") and name[1:].strip() == ROBOTS_HEADER:
            yield NoindexRule(pattern, None)

"""noindex, as a meta tag or the `_headers` file of Netlify and Cloudflare Pages gives it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.protocol.patterns import matches
from robots_lint.protocol.urls import normalise

_HEADER = "x-robots-tag"
# Any other word before a colon names a crawler.
_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_PLACEHOLDER = r":[A-Za-z]\w*"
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


class HeaderBlock(NamedTuple):
    """A path of `_headers` that sets or removes noindex."""

    pattern: str
    noindex: bool

    @property
    def example(self) -> str:
        return re.sub(_PLACEHOLDER, "x", self.pattern).replace("*", "")

    def matches(self, file: str) -> bool:
        # Before the first star, a placeholder stands for the name at its own depth.
        start, star, rest = self.pattern.partition("*")
        names, wanted = file.split("/"), start.split("/")
        for depth, (name, part) in enumerate(zip(names, wanted, strict=False)):
            if name and ":" in part and matches(re.split(_PLACEHOLDER, part), name):
                wanted[depth] = name
        glob = "/".join(wanted) + star + re.sub(_PLACEHOLDER, "*", rest)
        return matches(glob.split("*"), file)


def read_blocks(text: str, host: str) -> Iterator[HeaderBlock]:
    """Blocks for another host, such as that of the previews, are left out."""
    pattern = None
    for line in map(str.strip, text.splitlines()):
        name, _, value = line.lower().partition(":")
        if line.startswith(("/", "*")):
            pattern = normalise("/" + line.removeprefix("/"))
        elif absolute := re.match(_ABSOLUTE_URL, line):
            is_ours = host and matches(re.sub(_PLACEHOLDER, "*", absolute[1].lower()).split("*"), host)
            pattern = normalise(absolute[2] or "/") if is_ours else None
        elif pattern and name.strip() == _HEADER and says_noindex(value):
            yield HeaderBlock(pattern, noindex=True)
        elif pattern and name.startswith("!") and name[1:].strip() == _HEADER:
            yield HeaderBlock(pattern, noindex=False)


def sends_noindex(blocks: list[HeaderBlock], file: str) -> bool:
    """The last block that matches decides."""
    for block in reversed(blocks):
        if block.matches(file):
            return block.noindex
    return False

"""The URLs that a page refers to, resolved as a browser resolves them.

`urljoin` would collapse `a//b`, keep backslashes, and cost more than parsing the page.
"""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

from robots_lint.protocol.urls import normalise, origin_of

_BLANKS = "".join(map(chr, range(0x21)))
_DROPPED = str.maketrans("", "", "\t\r\n")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:").match
_WHOLE = re.compile(r"(?is)(https?:)?[/\\]{2,}([^/\\?]*)[/\\]?(.*)").match
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|[^,]*)").match
_REMEMBERED = 1 << 15
_LONGEST_REMEMBERED = 500
_AT_THE_ROOT = sys.maxsize
_AT_THE_FILE = -1

# By origin and depth, references that mean the same on every page of that depth.
Met = dict[tuple[str, int], set[str]]


class Url(NamedTuple):
    origin: str  # empty for the site's own; without its scheme where the page's scheme is meant
    path: str  # normalised, with its query

    @property
    def file(self) -> str:
        return self.path.partition("?")[0]


class _Reference(NamedTuple):
    """A reference, as far as it can be read without its page."""

    origin: str | None  # None for that of the base
    steps: int  # how many folders it goes up, or _AT_THE_ROOT, or _AT_THE_FILE
    rest: str


class Base:
    """What relative references start from."""

    def __init__(self, url: Url) -> None:
        self._origin, self._file, names = url.origin, url.file, url.file.split("/")[:-1]
        self._folder, self._depth = "/".join(names), len(names) - 1

    def resolve(self, reference: str) -> Url | None:
        """None for what fetches nothing more, or nothing by HTTP: `#top`, `mailto:`, `data:`."""
        parsed = _parse(reference)
        return parsed and self._join(parsed)

    def _join(self, parsed: _Reference) -> Url:
        origin, steps, rest = parsed
        if steps == _AT_THE_FILE:
            return _on(self._origin, self._file + rest)
        folder = "" if steps >= self._depth else self._folder.rsplit("/", steps)[0]
        return _on(origin or self._origin, f"{folder}/{rest}")

    def resolve_new(self, references: set[str], met: Met) -> set[Url]:
        """Leaves out those that are in `met`, and adds to it. Most links of a page are those of the site's menu."""
        shared = met.setdefault((self._origin, self._depth), set())
        if len(shared) > _REMEMBERED:
            shared.clear()
        urls = set()
        for reference in references - shared:
            if parsed := _parse(reference):
                urls.add(self._join(parsed))
            if len(reference) < _LONGEST_REMEMBERED and (parsed is None or parsed.steps >= self._depth):
                shared.add(reference)
        return urls


ROOT = Base(Url("", "/"))


def _parse(reference: str) -> _Reference | None:
    text = reference.partition("#")[0].strip(_BLANKS)
    if not text.isprintable():
        text = text.translate(_DROPPED)
    if not text:
        return None
    if text[0] in "/\\" or ":" in text:
        if whole := _WHOLE(text):
            origin = _origin(whole[1], whole[2])
            return _Reference(origin, _AT_THE_ROOT, whole[3]) if origin else None
        if text[0] in "/\\":
            return _Reference(None, _AT_THE_ROOT, text[1:])
        if _SCHEME(text):
            return None
    if text[0] == "?":
        return _Reference(None, _AT_THE_FILE, text)
    steps = 0
    while text.startswith("../", 3 * steps):
        steps += 1
    return _Reference(None, steps, text[3 * steps :])


@lru_cache(_REMEMBERED)
def _origin(scheme: str | None, authority: str) -> str | None:
    origin = origin_of(f"{scheme or 'https:'}//{authority}")
    return origin.removeprefix("https:") if origin and not scheme else origin


@lru_cache(_REMEMBERED)
def _on(origin: str, reference: str) -> Url:
    path, mark, query = reference.partition("?")
    path = path.replace("\\", "/")
    return Url(origin, normalise((_without_dots(path) if "/." in path else path) + mark + query))


def _without_dots(path: str) -> str:
    """A step up from the root stays at the root."""
    steps = path.split("/")[1:]
    kept: list[str] = []
    for step in steps:
        if step == "..":
            del kept[-1:]
        elif step != ".":
            kept.append(step)
    return "/" + "/".join(kept + [""] * (steps[-1] in (".", "..")))


def srcset(value: str) -> list[str]:
    """The URLs of a `srcset`. One may hold commas, as those of image services do."""
    urls, position = [], 0
    value = value.rstrip(_BLANKS + ",")
    while found := _CANDIDATE(value, position):
        urls.append(found[1])
        position = found.end()
    return urls

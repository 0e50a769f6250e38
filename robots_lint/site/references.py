"""The URLs that a page refers to, resolved as a browser resolves them.

`urljoin` would collapse `a//b` and keep backslashes. A WHATWG library such as ada-url would percent-encode
quotes, angle brackets and braces, which the matcher keeps: `Disallow: /*{` would no longer match `/a{b}`.
"""

import re
import sys
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from robots_lint.protocol.urls import normalise, origin_of
from robots_lint.site.model import Url

_BLANKS = bytes(range(0x21)).decode()  # the controls and the space
_DROPPED = str.maketrans("", "", "\t\r\n")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:").match
_WITH_A_HOST = re.compile(r"(?is)(?:(https?:)[/\\]*|[/\\]{2,})([^/\\?]*)[/\\]?(.*)").match
_SLASHES = ("/", "\\")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|[^,]*)").match
_COMMENT_OR_FONT_FACE = re.compile(r"(?is)/\*.*?(?:\*/|\Z)|@font-face([^}]*)").findall
_CSS_URL = re.compile(r"""(?i)url\(\s*(?:"([^"]*)|'([^']*)|([^\s)]*))""").findall
_REMEMBERED = 1 << 15
_LONGEST_REMEMBERED = 500
_AT_THE_ROOT = sys.maxsize
_AT_THE_FILE = -1

# By origin and depth, references that mean the same on every page of that depth.
SeenLinks = dict[tuple[str, int], set[str]]


class _Reference(NamedTuple):
    """A reference, as far as it can be read without its page's path."""

    origin: str | None  # None for that of the base
    steps: int  # how many folders it goes up, or _AT_THE_ROOT, or _AT_THE_FILE
    rest: str


class BaseUrl:
    """What relative references start from. Where its scheme is not known, it is taken to be https."""

    def __init__(self, url: Url) -> None:
        self._origin, self._file = url.origin, url.file
        self._scheme = "http:" if url.origin.startswith("http:") else "https:"
        self._folder = url.file.rpartition("/")[0]
        self._depth = self._folder.count("/")

    def resolve(self, reference: str) -> Url | None:
        """None for what fetches nothing more, or nothing by HTTP: `#top`, `mailto:`, `data:`."""
        parsed = _parse(reference, self._scheme)
        return self._join(parsed) if parsed else None

    def _join(self, parsed: _Reference) -> Url:
        origin, steps, rest = parsed
        if steps == _AT_THE_FILE:
            return _to_url(self._origin, self._file + rest)
        folder = "" if steps >= self._depth else self._folder.rsplit("/", steps)[0]
        return _to_url(origin or self._origin, f"{folder}/{rest}")

    def resolve_new(self, references: set[str], seen: SeenLinks) -> set[Url]:
        """Leaves out those that are in `seen`, and adds to it. Most links of a page are those of the site's menu."""
        shared = seen.setdefault((self._origin, self._depth), set())
        if len(shared) > _REMEMBERED:
            shared.clear()
        urls = set()
        for reference in references - shared:
            if parsed := _parse(reference, self._scheme):
                urls.add(self._join(parsed))
            if len(reference) < _LONGEST_REMEMBERED and (parsed is None or parsed.steps >= self._depth):
                shared.add(reference)
        return urls


ROOT = BaseUrl(Url("", "/"))


def _parse(reference: str, own_scheme: str) -> _Reference | None:
    text = reference.strip(_BLANKS).partition("#")[0]
    if not text.isprintable():
        text = text.translate(_DROPPED)
    if ":" in text and (scheme := _SCHEME(text)):
        rest = text[scheme.end() :]
        # The page's own scheme changes nothing: on an https page, `https:a` is `a`.
        if scheme[0].lower() != own_scheme or _starts_with_a_host(rest):
            return _parse_with_host(text)
        text = rest
    if not text:
        return None
    if _starts_with_a_host(text):
        return _parse_with_host(text)
    if text[0] in _SLASHES:
        return _Reference(None, _AT_THE_ROOT, text[1:])
    if text[0] == "?":
        return _Reference(None, _AT_THE_FILE, text)
    steps = 0
    while text.startswith("../", 3 * steps):
        steps += 1
    return _Reference(None, steps, text[3 * steps :])


def _starts_with_a_host(text: str) -> bool:
    return text[:1] in _SLASHES and text[1:2] in _SLASHES


def _parse_with_host(text: str) -> _Reference | None:
    found = _WITH_A_HOST(text)
    if found is None:
        return None
    scheme, authority, rest = found.groups()
    origin = _origin(scheme, authority)
    return _Reference(origin, _AT_THE_ROOT, rest) if origin else None


@lru_cache(_REMEMBERED)
def _origin(scheme: str | None, authority: str) -> str | None:
    host, colon, port = authority.rpartition("@")[2].partition(":")
    host = unquote(host)
    if re.search(r"[/?#:@]", host):
        return None
    origin = origin_of(f"{scheme or 'https:'}//{host}{colon}{port}")
    if origin and not scheme:
        return origin.removeprefix("https:")
    return origin


@lru_cache(_REMEMBERED)
def _to_url(origin: str, reference: str) -> Url:
    path, mark, query = normalise(reference).partition("?")
    path = path.replace("\\", "/")
    if "/." in path or "/%2E" in path:
        path = _without_dots(path)
    return Url(origin, path + mark + query)


def _without_dots(path: str) -> str:
    """A step up from the root stays at the root. A dot counts also where it is percent-encoded."""
    kept: list[str] = []
    for step in path.split("/")[1:]:
        dots = step.replace("%2E", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(step)
    if dots in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


def srcset(value: str) -> list[str]:
    """The URLs of a `srcset`. One may hold commas, as those of image services do."""
    urls, position = [], 0
    value = value.rstrip(_BLANKS + ",")
    while found := _CANDIDATE(value, position):
        urls.append(found[1])
        position = found.end()
    return urls


def font_urls(css: str) -> list[str]:
    """The URLs in the `@font-face` rules of a stylesheet."""
    return ["".join(found) for rule in _COMMENT_OR_FONT_FACE(css) for found in _CSS_URL(rule)]

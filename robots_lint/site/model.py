"""A built site as its rules see it. Every run loads this module, so it imports none of the readers."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.protocol.urls import same_origin

if TYPE_CHECKING:
    from robots_lint.site.folder import SiteFolder
    from robots_lint.site.headers import HeaderBlock

# Google says 2 MB, and not which of the two. It counts the headers too, so this is the smaller.
CUT = 2_000_000

# The kinds of file that a page needs.
STYLESHEET = "stylesheet"
SCRIPT = "script"
PRELOAD = "preloaded file"
IMAGE = "image"
FAVICON = "favicon"
OG_IMAGE = "og:image"
TWITTER_IMAGE = "twitter:image"

_PAGE_EXTENSIONS = (".html", ".htm")
_INDEXES = ("index.html", "index.htm")


class Url(NamedTuple):
    origin: str  # empty for the site's own; without its scheme where the page's scheme is meant
    path: str  # normalised, with its query

    @property
    def file(self) -> str:
        return self.path.partition("?")[0]


class Page(NamedTuple):
    needs: dict[str, tuple[Url, ...]]  # by kind
    canonical: Url | None
    alternates: tuple[tuple[str, Url], ...]  # each hreflang link's language and URL
    language: str
    noindex: bool
    redirects: bool  # at once, by a meta refresh


class ParsedPage(NamedTuple):
    page: Page
    links: set[Url]
    data_blocks: int  # of JSON-LD
    is_garbled: bool  # a URL had bytes that are not of the page's encoding, and is left out


class Oversize(NamedTuple):
    """A page that goes on past the cut."""

    seen: ParsedPage
    whole: ParsedPage | None  # None past the limit for a page
    line: int  # of the cut


class Site(NamedTuple):
    """All paths are normalised, and on the site's own origin."""

    folder: "SiteFolder"
    origin: str | None
    pages: dict[str, Page]  # by the path of their file
    paths: dict[str, str]  # for each of those, the path that the site uses for it
    links: dict[str, str]  # each path that a link leads to, with the first page that has the link
    listed: dict[str, str]  # each path in a sitemap, with that sitemap's file
    headers: "list[HeaderBlock]"
    oversize: dict[str, Oversize]
    notes: list[str]  # on what could not be checked

    def own(self, urls: Iterable[Url | None]) -> list[str]:
        return [url.path for url in urls if url and is_on(url, self.origin)]


def is_on(url: Url, origin: str | None) -> bool:
    return not url.origin or (origin is not None and _is_same(url.origin, origin))


@lru_cache(4096)
def _is_same(written: str, origin: str) -> bool:
    scheme = origin.partition("//")[0] if written.startswith("//") else ""
    return same_origin(scheme + written, origin)


def is_page(name: str) -> bool:
    return name.lower().endswith(_PAGE_EXTENSIONS)


def addresses(name: str) -> tuple[str, ...]:
    """The paths at which hosts serve a page, the usual one first."""
    folder, _, last = name.rpartition("/")
    if last not in _INDEXES:
        return name, name.rpartition(".")[0]
    if not folder:
        return "/", name
    return folder + "/", folder, name

"""What is known of a site's URLs, from its source, its build or its server.

Any fact can be unknown, which is each field's default, and an unknown fact gives no finding.
Every run with a site loads this module, so it imports none of the readers.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from robots_lint.engine.problem import Place
from robots_lint.protocol.urls import same_origin
from robots_lint.site.patterns import EVERY_PATH, PathPattern

# Google says 2 MB, and not which of the two. It counts the headers too, so this is the smaller.
CUT = 2_000_000

# The kinds of file that a page needs.
STYLESHEET = "stylesheet"
SCRIPT = "script"
PRELOAD = "preloaded file"
FONT = "font"
IMAGE = "image"
FAVICON = "favicon"
OG_IMAGE = "og:image"
TWITTER_IMAGE = "twitter:image"

ELSEWHERE = ""  # as the target of an alias: one that is not known
MOST_ROUTES = 1_000  # with a wildcard; past that, any URL may exist

_ANY_PAGE = "any/page"  # a path that only a rule for the whole site matches
_MOST_REDIRECTS = 10  # that Googlebot follows
_IS_ERROR_PAGE = re.compile(r"/[45]\d\d(?:/|\.html?)?$").search


class Url(NamedTuple):
    origin: str  # empty for the site's own; without its scheme where the page's scheme is meant
    path: str  # normalised, with its query

    @property
    def file(self) -> str:
        return self.path.partition("?")[0]


class Noindex(NamedTuple):
    where: str  # such as "a meta tag"
    place: Place
    advice: str = ""  # where the reader knows better than to remove it


class NoindexRule(NamedTuple):
    """A setting for many URLs, such as a host's header or a layout's metadata."""

    pattern: PathPattern
    noindex: Noindex | None  # None takes back what an earlier rule set


class Page(NamedTuple):
    """A page that exists."""

    place: Place | None = None  # its file or its URL
    is_read: bool = False  # its HTML was, so it needs nothing but `needs`
    needs: Mapping[str, Sequence[Url]] = {}  # by kind
    canonical: Url | None = None
    alternates: Sequence[tuple[str, Url]] = ()  # each hreflang link's language and URL
    language: str = ""
    noindex: Noindex | None = None
    redirects: bool = False  # at once, by a meta refresh
    needs_sign_in: bool = False  # by signs in its code, so a crawler is unlikely to get its content


class OpenRoute(NamedTuple):
    """URLs that a server may answer, such as those of /blog/[slug] or of a rewrite."""

    pattern: PathPattern
    is_page: bool = False  # it answers with HTML or not at all


class Oversize(NamedTuple):
    """A page, a stylesheet or a script that goes on past the cut."""

    place: Place  # of the cut
    size: int | None
    lost: Sequence[str] | None = None  # what a page has beyond the cut, such as "2 links"


class Site(NamedTuple):
    """All paths are normalised, and on the site's own origin."""

    origins: Sequence[str] = ()  # its address first; then any other that stands for it, such as a preview's
    home: str = "/"  # /docs/ for a site under that path
    is_production: bool = True

    # What exists.
    pages: Mapping[str, Page] = {}  # by the path that the site uses for each
    files: Collection[str] = ()  # that are no pages
    aliases: Mapping[str, str] = {}  # paths that redirect to another, or are served from the same file
    routes: Sequence[OpenRoute] = ()
    gone: Collection[str] = ()  # seen not to exist
    is_complete: bool = False  # nothing exists under `home` but the above
    is_sample: bool = False  # of a server, which has any number of other pages

    # What the site says of its URLs.
    links: Collection[str] = ()  # on the pages that Googlebot can fetch
    listed: Mapping[str, Place] = {}  # in a sitemap
    sitemaps: Sequence[str] = ()  # those that no index lists
    not_sitemaps: Mapping[str, str] = {}  # what was found instead of one, such as "an HTML page"
    noindex_rules: Sequence[NoindexRule] = ()  # the last that matches decides
    locales: Collection[str] = ()  # that its settings name, as they stand in paths
    fonts: Mapping[str, Sequence[Url]] = {}  # by the stylesheet that names them
    oversize: Mapping[str, Oversize] = {}

    def own(self, urls: Iterable[Url | None]) -> list[str]:
        return [url.path for url in urls if url and is_on(url, self.origins)]

    def with_routes(self, routes: Iterable[OpenRoute]) -> "Site":
        """A site can have thousands of redirects, so those of a single path are looked up, not matched."""
        aliases, patterns = dict(self.aliases), list(self.routes)
        for route in routes:
            if not route.pattern.is_literal:
                patterns.append(route)
            elif not self.has(route.pattern.example):
                aliases.setdefault(route.pattern.example, ELSEWHERE)
        if len(patterns) > MOST_ROUTES:
            patterns = [OpenRoute(EVERY_PATH)]
        return self._replace(aliases=aliases, routes=patterns)

    def follow(self, path: str) -> str:
        """Where a request ends up."""
        for _ in range(_MOST_REDIRECTS):
            path = self.aliases.get(path, path)
        return path

    def has(self, path: str) -> bool:
        return path in self.pages or path in self.files

    def may_answer(self, path: str, *, as_page: bool = True) -> bool:
        """Whether something known can answer. Without `as_page`, a route that gives only HTML does not count."""
        file = self.follow(self.follow(path).partition("?")[0])
        if file == ELSEWHERE or self.has(file):
            return True
        # Servers redirect to add or drop a trailing slash.
        bare = file.removesuffix("/")
        if self.aliases.get(bare) == ELSEWHERE:
            return True
        patterns = (route.pattern for route in self.routes if as_page or not route.is_page)
        return any(pattern.matches(file) or pattern.matches(bare) for pattern in patterns)

    def is_gone(self, path: str, *, as_page: bool = True) -> bool:
        """Whether a URL surely does not exist."""
        if self.follow(path) in self.gone:
            return True
        return self.is_complete and path.startswith(self.home) and not self.may_answer(path, as_page=as_page)

    @property
    def noindex_everywhere(self) -> Noindex | None:
        """By a setting for every path."""
        return self.noindex_of(self.home + _ANY_PAGE) if self.noindex_of(self.home) else None

    def noindex_of(self, path: str) -> Noindex | None:
        file = path.partition("?")[0]
        page = self.pages.get(path)
        if page is None and not self.is_sample:  # a file is the same with any query
            page = self.pages.get(file)
        if page and page.noindex:
            return page.noindex
        for rule in reversed(self.noindex_rules):
            if rule.pattern.matches(file):
                return rule.noindex
        return None


def is_on(url: Url, origins: Sequence[str]) -> bool:
    return not url.origin or any(_is_same(url.origin, origin) for origin in origins)


@lru_cache(4096)
def _is_same(written: str, origin: str) -> bool:
    scheme = origin.partition("//")[0] if written.startswith("//") else ""
    return same_origin(scheme + written, origin)


def is_content(path: str, page: Page) -> bool:
    """Redirects and error pages are not in the index, whatever they say."""
    return not page.redirects and not _IS_ERROR_PAGE(path)

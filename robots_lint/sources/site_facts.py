"""What a framework's files show of its site in one environment, as plain values. Each default means unknown.

A path has no base path, no locale and no trailing slash, and is not percent-encoded.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from robots_lint.errors import Position
from robots_lint.protocol.urls import origin_of, web_host

SITEMAP_XML = "sitemap.xml"

# The hosts that starters and templates come with.
_IS_PLACEHOLDER = re.compile(
    r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|example\.(?:com|org|net))$|.*\b(?:your|my-?(?:site|website|domain)\b)"
).match
# Next.js resolves share images against metadataBase, so that can be their host.
_IS_FOR_FILES = re.compile(r"https?://(?:og|img|images?|cdn|static|assets)\.[^.]+\.").match


class NoindexSetting(NamedTuple):
    at: Position
    where: str  # such as "the root layout's metadata"


class RouteFile(NamedTuple):
    path: (
        str  # without groups; dynamic steps as /blog/[slug], /docs/[...path], /docs/[[...path]] or /[[lang]]
    )
    name: str  # of its file, from the site's folder
    is_page: bool = True  # else it can answer with anything, as an endpoint or a redirect can
    has_slash: bool | None = None  # None where the host decides
    has_locales: bool = False  # it is served under each of the site's prefixes

    is_read: bool = False  # only then are the next three known
    noindex: NoindexSetting | None = None
    share_images: Sequence[str] = ()  # its og:image URLs as written, with those that it inherits
    needs_sign_in: bool = False  # it seems to send a visitor who is not signed in elsewhere


# For a site that has pages which no file names.
ANY_PAGE = RouteFile("/[[...path]]", "")


class SiteFacts(NamedTuple):
    folder: str = ""  # the site's own
    address: str | None = None  # an origin
    likely_origins: Sequence[str] = ()  # a URL there is meant as the site's own, as with a variable's default
    base_path: str = ""
    locale_prefixes: Sequence[str] = ("",)  # such as "" and "/de"

    routes: Sequence[RouteFile] = ()
    static_folder: str | None = None  # whose files are served as they are
    sitemaps: Sequence[str] = ()  # the paths that its generators write; an index, and not its children
    is_complete: bool = False  # no plugin, middleware or server can add a URL to these and to `rewrites`

    listed: Sequence[tuple[str, Position]] = ()  # the URLs that a sitemap program gives
    noindex: NoindexSetting | None = None  # for every page

    # In the shape that next.config and vercel.json share, with the base path and the locale in each `source`.
    rewrites: Sequence[dict[str, object]] = ()  # and redirects
    headers: Sequence[dict[str, object]] = ()
    header_lines: Sequence[Position] = ()  # of each X-Robots-Tag among them, in order

    def with_address(self, url: object, *, is_sure: bool = True) -> "SiteFacts":
        origin = origin_of(url) if isinstance(url, str) else None
        if origin is None or _IS_FOR_FILES(origin):
            return self
        if is_sure and not is_placeholder(origin):
            return self._replace(address=origin)
        return self._replace(likely_origins=list(dict.fromkeys([*self.likely_origins, origin])))


def is_placeholder(url: str) -> bool:
    """Whether no site is deployed at this address, so that the deploy must give another."""
    host = web_host(url)
    return host is None or _IS_PLACEHOLDER(host) is not None


def names_another_host(expression: str) -> bool:
    """Whether an address that the source computes seems not to be the site's own."""
    return (
        re.search(r"(?i)(?<![a-z])api|cdn|backend|cms|asset|storage|bucket|feed|docs|blog", expression)
        is not None
    )

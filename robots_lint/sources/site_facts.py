"""What a framework's files show of its site in one environment, as plain values. Each default means unknown.

A path has no base path, no locale and no trailing slash, and is not percent-encoded.
"""

from collections.abc import Sequence
from typing import NamedTuple

from robots_lint.errors import Position


class RouteFile(NamedTuple):
    path: (
        str  # without groups; dynamic steps as /blog/[slug], /docs/[...path], /docs/[[...path]] or /[[lang]]
    )
    at: Position
    is_page: bool = True  # else it can answer with anything, as an endpoint can
    has_slash: bool | None = None  # None where both answer, or the host decides
    share_images: Sequence[str] = ()  # its og:image URLs as written, with those that it inherits


class NoindexSetting(NamedTuple):
    """For a path and all below it."""

    path: str
    at: Position
    where: str  # such as "the root layout's metadata"
    says_noindex: bool = True  # False where it replaces an outer noindex, or may


class SiteFacts(NamedTuple):
    folder: str = ""  # the site's own
    address: str | None = None  # an origin
    base_path: str = ""
    locale_prefixes: Sequence[str] = ("",)  # under each of which every page is served, such as "" and "/de"

    routes: Sequence[RouteFile] = ()
    static_folder: str | None = None  # whose files are served as they are
    sitemaps: Sequence[str] = ()  # the paths that its generators write; an index, and not its children
    is_complete: bool = False  # no plugin, middleware or server can add a URL to these and to `rewrites`

    listed: Sequence[tuple[str, Position]] = ()  # the URLs that a sitemap program gives
    noindex: Sequence[NoindexSetting] = ()  # outer ones first

    # In the shape that next.config and vercel.json share, with the base path and the locale in each `source`.
    rewrites: Sequence[dict[str, object]] = ()  # and redirects
    headers: Sequence[dict[str, object]] = ()
    header_lines: Sequence[Position] = ()  # of each X-Robots-Tag among them, in order

"""A `Site` from what a framework's files show, with no build."""

import io
import os
import posixpath
from collections.abc import Iterator

from robots_lint.engine.problem import Place
from robots_lint.errors import Position
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.protocol.urls import normalise
from robots_lint.site.hosts import HostSettings, routes_of, rules_of_headers
from robots_lint.site.model import (
    MOST_ROUTES,
    OG_IMAGE,
    TWITTER_IMAGE,
    Noindex,
    NoindexRule,
    OpenRoute,
    Page,
    Site,
    is_on,
)
from robots_lint.site.patterns import EVERY_PATH, file_pattern, source_pattern
from robots_lint.site.references import ROOT
from robots_lint.sources.site_facts import SITEMAP_XML, NoindexSetting, RouteFile, SiteFacts


def site_from_source(snapshot: Snapshot, facts: SiteFacts, address: str | None = None) -> Site:
    """`address` is the config's `site`."""
    origins = [origin for origin in (address, facts.address, *facts.likely_origins) if origin]
    urls = ((ROOT.resolve(text), at) for text, at in facts.listed)
    sitemaps = [normalise(facts.base_path + path) for path in facts.sitemaps]
    site = Site(
        list(dict.fromkeys(origins)),
        home=normalise(facts.base_path + "/"),
        files=dict.fromkeys(sitemaps),
        is_complete=facts.is_complete,
        listed={url.path: _place(at) for url, at in urls if url and is_on(url, origins)},
        sitemaps=sitemaps,
        noindex_rules=list(_noindex_rules(facts)),
        locales=[prefix[1:] for prefix in facts.locale_prefixes if prefix],
    )
    site = _with_route_files(site, facts).with_routes(routes_of(list(facts.rewrites)))
    return HostSettings(snapshot, site).read(facts.folder, facts.static_folder)


def _place(at: Position) -> Place:
    return Place(at.name, at.line or 1)


def _noindex(setting: NoindexSetting | None) -> Noindex | None:
    return Noindex(setting.where, _place(setting.at)) if setting else None


def _noindex_rules(facts: SiteFacts) -> Iterator[NoindexRule]:
    yield from rules_of_headers(list(facts.headers), map(_place, facts.header_lines))
    # Last, as no header takes back a tag.
    if facts.noindex:
        yield NoindexRule(EVERY_PATH, _noindex(facts.noindex))


def _with_route_files(site: Site, facts: SiteFacts) -> Site:
    pages, files, aliases, routes = {}, dict.fromkeys(site.files), {}, []
    redirected = [
        source_pattern(str(entry["source"])) for entry in facts.rewrites if entry.get("is_redirect")
    ]
    redirected = [pattern for pattern in redirected[:MOST_ROUTES] if pattern.is_exact]
    folder = shown(facts.folder)
    for route in facts.routes:
        for prefix in facts.locale_prefixes if route.has_locales else [""]:
            bare = normalise(facts.base_path + prefix + route.path).removesuffix("/")
            # Where either spelling may be the one, a rule for the folder is not said to miss the page.
            path, other = (bare, bare + "/") if bare and route.has_slash is False else (bare + "/", bare)
            if "[" in route.path:
                routes.append(OpenRoute(file_pattern(bare), route.is_page))
            if not route.is_page or (
                route.is_read and any(pattern.matches(bare or "/") for pattern in redirected)
            ):
                files[bare or "/"] = None
            elif route.share_images or route.noindex or "[" not in route.path:
                pages[path] = _page(route, folder)
                aliases[other] = path
    aliases.pop("", None)
    return site._replace(pages=pages, files=files, aliases=aliases).with_routes(routes)


def _page(route: RouteFile, folder: str) -> Page:
    images = [url for text in route.share_images if (url := ROOT.resolve(text))]
    needs = dict.fromkeys((OG_IMAGE, TWITTER_IMAGE), images) if images else {}
    place = Place(posixpath.normpath(f"{folder}/{route.name}"))
    return Page(place=place, needs=needs, noindex=_noindex(route.noindex), needs_sign_in=route.needs_sign_in)


def with_static_files(site: Site, snapshot: Snapshot, folder: str | None) -> Site:
    """Only the top of the folder is listed, as a commit must not wait for a walk of every image."""
    if folder is None:
        return site
    files, routes = dict.fromkeys(site.files), []
    for name in snapshot.names(folder):
        path = site.home + normalise(name)
        if snapshot.is_folder(os.path.join(folder, name)):
            routes.append(OpenRoute(file_pattern(f"{path}/[[...rest]]")))
        else:
            files[path] = None
        # A host may serve about.html at /about.
        if name.endswith(".html"):
            routes.append(OpenRoute(file_pattern(path.removesuffix(".html")), is_page=True))
    site = site._replace(files=files).with_routes(routes)
    # Beside a generator, the file is what an earlier build wrote.
    return _with_static_sitemap(site, snapshot, folder) if site.is_complete and not site.sitemaps else site


def _with_static_sitemap(site: Site, snapshot: Snapshot, folder: str) -> Site:
    file = os.path.join(folder, SITEMAP_XML)
    if not snapshot.is_file(file) or snapshot.is_private(file) or snapshot.resolve(file) != file:
        return site
    from robots_lint.site.sitemaps import parse_sitemap

    sitemap = parse_sitemap(io.BytesIO(snapshot.read_start(file)), shown(file))
    origins = site.origins or [url.origin for url in sitemap.urls][:1]
    listed = {
        url.path: Place(sitemap.label, line) for url, line in sitemap.urls.items() if is_on(url, origins)
    }
    return site._replace(origins=origins, listed=listed, sitemaps=[site.home + SITEMAP_XML])

"""A `Site` from what a framework's files show, with no build."""

import os
from collections.abc import Iterator

from robots_lint.engine.problem import Place
from robots_lint.errors import Position
from robots_lint.files.snapshot import Snapshot
from robots_lint.protocol.urls import normalise
from robots_lint.site.hosts import HostSettings, routes_of, rules_of_headers
from robots_lint.site.model import OG_IMAGE, TWITTER_IMAGE, Noindex, NoindexRule, OpenRoute, Page, Site, is_on
from robots_lint.site.patterns import file_pattern
from robots_lint.site.references import ROOT
from robots_lint.sources.site_facts import RouteFile, SiteFacts


def site_from_source(snapshot: Snapshot, folder: str, facts: SiteFacts, address: str | None = None) -> Site:
    """`folder` is the framework's, and `address` the config's `site`."""
    origin = address or facts.address
    origins = [origin] if origin else []
    urls = ((ROOT.resolve(text), at) for text, at in facts.listed)
    sitemaps = [normalise(facts.base_path + path) for path in facts.sitemaps]
    site = Site(
        origins,
        home=normalise(facts.base_path + "/"),
        files=dict.fromkeys(sitemaps),
        is_complete=facts.is_complete,
        listed={url.path: _place(at) for url, at in urls if url and is_on(url, origins)},
        sitemaps=sitemaps,
        noindex_rules=list(_noindex_rules(facts)),
        locales=[prefix[1:] for prefix in facts.locale_prefixes if prefix],
    )
    site = _with_route_files(site, facts).with_routes(routes_of(list(facts.rewrites)))
    site = HostSettings(snapshot, site).read(folder, facts.static_folder)
    return _with_static_files(site, snapshot, facts.static_folder)


def _place(at: Position) -> Place:
    return Place(at.name, at.line or 1)


def _noindex_rules(facts: SiteFacts) -> Iterator[NoindexRule]:
    for setting in facts.noindex:
        noindex = Noindex(setting.where, _place(setting.at)) if setting.says_noindex else None
        for prefix in facts.locale_prefixes:
            path = facts.base_path + prefix + setting.path.removesuffix("/")
            yield NoindexRule(file_pattern(f"{path}/[[...rest]]"), noindex)
    yield from rules_of_headers(list(facts.headers), map(_place, facts.header_lines))


def _with_route_files(site: Site, facts: SiteFacts) -> Site:
    pages, files, aliases, routes = {}, dict.fromkeys(site.files), {}, []
    for route in facts.routes:
        for prefix in facts.locale_prefixes if route.is_page else [""]:
            bare = normalise(facts.base_path + prefix + route.path).removesuffix("/")
            # Where either spelling may be the one, a rule for the folder is not said to miss the page.
            path, other = (bare, bare + "/") if bare and route.has_slash is False else (bare + "/", bare)
            if "[" in route.path:
                routes.append(OpenRoute(file_pattern(bare), route.is_page))
            if not route.is_page:
                files[bare] = None
            elif route.share_images or "[" not in route.path:
                pages[path] = _page(route)
                aliases[other] = path
    aliases.pop("", None)
    return site._replace(pages=pages, files=files, aliases=aliases).with_routes(routes)


def _page(route: RouteFile) -> Page:
    images = [url for text in route.share_images if (url := ROOT.resolve(text))]
    needs = dict.fromkeys((OG_IMAGE, TWITTER_IMAGE), images) if images else {}
    return Page(place=_place(route.at), needs=needs)


def _with_static_files(site: Site, snapshot: Snapshot, folder: str | None) -> Site:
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
            routes.append(OpenRoute(file_pattern(path.removesuffix(".html"))))
    return site._replace(files=files).with_routes(routes)

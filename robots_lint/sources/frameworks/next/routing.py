"""What Next.js does with a request before and after it looks for a file: redirects, the middleware and rewrites."""

import re
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import FrameworkSite, as_list, as_string, as_strings, as_table
from robots_lint.sources.frameworks.js_config import is_unknown
from robots_lint.sources.frameworks.layers import Layer, Stage, base_path, may_intercept, turns_away
from robots_lint.sources.frameworks.next.config import (
    CONFIG,
    build_script,
    is_export,
    may_have_page_extension,
    router_folder,
)
from robots_lint.sources.frameworks.next.files import files_at
from robots_lint.sources.frameworks.versions import installed_version
from robots_lint.sources.middleware.layers import (
    Destination,
    Middleware,
    destination_of,
    matcher_covers,
    middleware_layers,
    only_changes_the_host,
    sent_elsewhere,
)
from robots_lint.text import encode

_MIDDLEWARE_EXTENSIONS = (".ts", ".js", ".tsx", ".jsx", ".page.ts", ".page.js")
# A route can cover /robots.txt only by its name or by a pattern in its first segment.
_SOURCE = re.compile(
    r"""(destination\W{1,9})?["'`](/(?:robots|[\w.-]{0,20}[:({])[^"'`\n]{0,500})["'`](,\s{0,99}headers)?"""
)
_SUBSTITUTION = re.compile(r"\$\{[^}]{0,200}\}")


class _Phase(NamedTuple):
    """A list of routes in the config."""

    key: str
    part: str  # of the rewrites
    words: str
    stage: Stage


_REDIRECTS = _Phase("redirects", "", "a redirect", Stage.MIDDLEWARE)
_REWRITES = (
    _Phase("rewrites", "beforeFiles", "a beforeFiles rewrite", Stage.MIDDLEWARE),
    _Phase("rewrites", "afterFiles", "a rewrite", Stage.FALLBACK),
    _Phase("rewrites", "fallback", "a fallback rewrite", Stage.FALLBACK),
)


class _Route(NamedTuple):
    source: str
    destination: Destination | None  # None where it is not known
    is_certain: bool


def routing_layers(site: FrameworkSite) -> list[Layer]:
    """In the order in which Next.js tries them."""
    if under_base := CONFIG.base_path_layers(site, "basePath"):
        return _under_base_path(site, under_base)
    layers = _phase_layers(site, _REDIRECTS, "") + own_middleware_layers(site)
    for phase in _REWRITES:
        layers += _phase_layers(site, phase, "")
    comes_first = any(layer.stage is Stage.MIDDLEWARE for layer in layers)
    return [] if comes_first and is_export(site) else layers


def _under_base_path(site: FrameworkSite, under_base: list[Layer]) -> list[Layer]:
    """Only a route with `basePath: false` sees /robots.txt, and there is no file for a rewrite to lose to."""
    if CONFIG.values(site, "output") == ["export"]:
        return under_base
    base = base_path(CONFIG.values(site, "basePath")[0])
    for phase in (_REDIRECTS, *_REWRITES):
        route = _first_routes(site, phase, base)[0]
        if (
            route
            and route.is_certain
            and route.destination
            and route.destination.path == f"{base}/robots.txt"
        ):
            return []
        if layers := _phase_layers(site, phase._replace(stage=Stage.MIDDLEWARE), base):
            return layers
    return under_base


def _phase_layers(site: FrameworkSite, phase: _Phase, base: str) -> list[Layer]:
    routes = _first_routes(site, phase, base)
    route = next(filter(None, routes), None)
    if route is None:
        return []
    name = CONFIG.name(site)
    subject, span = f"{phase.words} in {name}", _place_of(site, phase, route.source)
    if route.destination is None or not route.is_certain or len(set(routes)) > 1:
        return [may_intercept(name, span, f"{subject} can intercept /robots.txt", stage=phase.stage)]
    advice = "remove it" if "robots" in route.source else "leave /robots.txt out of its `source`"
    destination = route.destination._replace(path=route.destination.path.removeprefix(base))
    if destination == Destination("", "/robots.txt", is_redirect=False):
        return []
    return sent_elsewhere(
        site, turns_away(name, span, subject, advice, stage=phase.stage), destination, files_at
    )


def _first_routes(site: FrameworkSite, phase: _Phase, base: str) -> list[_Route | None]:
    """For each list that the config can give, the route that takes /robots.txt."""
    written = _written_sources(site)
    if not written:
        return [None]
    site.explained.add(CONFIG.name(site))
    found = []
    for result in CONFIG.result(site, phase.key):
        routes = as_table(result).get(phase.part)
        if phase.part in ("", "afterFiles") and isinstance(result, list):
            routes = result
        if (is_unknown(result) or is_unknown(routes)) and "/robots.txt" in written:
            routes = [{"source": "/robots.txt"}]
        taking = (_taking(as_table(route), phase, base) for route in as_list(routes))
        found.append(next(filter(None, taking), None))
    return found


def _written_sources(site: FrameworkSite) -> list[str]:
    """The strings in the config that can cover /robots.txt. Routes can take seconds to work out without need."""
    if not CONFIG.name(site):
        return []
    from robots_lint.protocol.urls import ROBOTS_PATH
    from robots_lint.sources.middleware.patterns import match_path

    if _SOURCE not in site.memo:
        code = _SUBSTITUTION.sub("computed", site.folder.code_with_imports(CONFIG.name(site)))
        sources = {
            string.replace("\\\\", "\\")
            for is_destination, string, is_for_headers in _SOURCE.findall(code)
            if not is_destination and not is_for_headers
        }
        site.memo[_SOURCE] = [
            source for source in sources if match_path(source, ROBOTS_PATH, "i").is_match is not False
        ]
    return as_strings(site.memo[_SOURCE])


def _taking(route: dict[str, object], phase: _Phase, base: str) -> _Route | None:
    """A route whose source is computed is taken to be about other URLs."""
    from robots_lint.sources.middleware.patterns import filled_in, match_route

    source = as_string(route.get("source"))
    if not source or (base and route.get("basePath") is not False):
        return None
    match = match_route(route, "i")
    if match.is_match is False:
        return None
    address = filled_in(as_string(route.get("destination")), match.parameters)
    destination = destination_of(address, is_redirect=phase.key == "redirects")
    is_conditional = match.is_match is None and ("has" in route or "missing" in route)
    names_a_host = any(as_table(condition).get("type") == "host" for condition in as_list(route.get("has")))
    if (
        phase.key == "redirects"
        and is_conditional
        and only_changes_the_host(destination, names_a_host=names_a_host)
    ):
        return None
    return _Route(source, destination, bool(match.is_match))


def _place_of(site: FrameworkSite, phase: _Phase, source: str) -> Span:
    key = CONFIG.span(site, phase.key)
    data = site.folder.read(CONFIG.name(site))
    written = re.compile(rb"""(?<=["'`])%s(?=["'`])""" % re.escape(encode(source.replace("\\", "\\\\"))))
    found = written.search(data, max(key[0], 0)) or written.search(data)
    return found.span() if found else key


def own_middleware_layers(site: FrameworkSite) -> list[Layer]:
    name = middleware_file(site)
    if not name:
        return []
    export = name.rpartition("/")[2].partition(".")[0]
    advice = "let /robots.txt through, or leave it out of the middleware's `matcher`"
    return middleware_layers(
        site, Middleware(name, "callNext", (export, "default"), advice, files_at, covers=matcher_covers)
    )


def middleware_file(site: FrameworkSite) -> str:
    """Version 16 brought the name proxy. Webpack loads only the file beside the routes, and Turbopack either."""
    is_in_src = all(router_folder(site, router).startswith("src/") for router in ("app", "pages"))
    has_routes = not is_in_src or site.folder.has_folder("src/app") or site.folder.has_folder("src/pages")
    beside = "src/" if is_in_src and has_routes else ""
    for folder in (beside, "" if beside else "src/"):
        for stem in ("proxy", "middleware"):
            name = site.folder.first([folder + stem], _MIDDLEWARE_EXTENSIONS)
            if not name or (stem == "proxy" and not _may_be_version_16(site)):
                continue
            if (folder == beside or _uses_turbopack(site)) and may_have_page_extension(site, name):
                return name
    return ""


def _may_be_version_16(site: FrameworkSite) -> bool:
    version = installed_version(site, "next")
    return version is None or version.major >= 16


def _uses_turbopack(site: FrameworkSite) -> bool:
    flag = re.search(r"\bnext build\b[^\n&;]{0,200}?--(webpack|turbo)", build_script(site))
    return flag[1] == "turbo" if flag else _may_be_version_16(site)

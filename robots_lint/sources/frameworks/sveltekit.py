"""SvelteKit: static/robots.txt or a route, and the `handle` hook in front of the route."""

import posixpath
import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    FrameworkSite,
    as_string,
)
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, turns_away
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url, exported_values
from robots_lint.sources.frameworks.site_files import (
    GROUP,
    RouteNames,
    always_redirects,
    folders_down_to,
    read_for_signs,
    routes_in,
    with_base_path,
    with_config_address,
    with_sitemaps,
)
from robots_lint.sources.middleware.layers import Middleware, middleware_layers
from robots_lint.sources.site_facts import ANY_PAGE, RouteFile, SiteFacts
from robots_lint.sources.source import Serving

_NAME = "SvelteKit"
_PACKAGE = "@sveltejs/kit"
_STATIC_ADAPTER = "@sveltejs/adapter-static"
_CONFIG = JsConfig("svelte.config")
_PLUGIN_OPTIONS = JsConfig(
    "vite.config",
    arguments=({"mode": "production", "command": "build"},),
    within=("plugins", "@sveltejs/kit/vite"),
)
_ROUTES = RouteNames(r"(.*)/\+page(?:@[^/]*)?\.(?:svelte|md|svx)", r"(.*)/\+server\.[jt]s", silent=GROUP)
_HAS_PLUGIN_OPTIONS = re.compile(rb"\bsveltekit\s{0,9}\(\s{0,99}[^\s)]")


def _setting(site: FrameworkSite, key: str) -> tuple[JsConfig, str]:
    """The config that counts, and the key there. Options in Vite's config replace all of svelte.config."""
    if _HAS_PLUGIN_OPTIONS.search(site.folder.read(_PLUGIN_OPTIONS.name(site))):
        return _PLUGIN_OPTIONS, key
    return _CONFIG, f"kit.{key}"


def _folder(site: FrameworkSite, name: str, default: str) -> str:
    config, key = _setting(site, f"files.{name}")
    return config.folder(site, key, default)


def _in_source(site: FrameworkSite, name: str, default: str) -> str:
    return _folder(site, name, posixpath.join(_folder(site, "src", "src"), default))


def _static_folders(site: FrameworkSite) -> list[str]:
    return [_folder(site, "assets", "static")]


def _is_released(site: FrameworkSite) -> bool:
    """Whether it is known to be version 1 or later. Those before were called 1.0.0-next."""
    return bool(site.major_version(_PACKAGE)) and "next" not in as_string(site.packages[_PACKAGE])


def _route_in(site: FrameworkSite, folder: str) -> str:
    """Groups and optional parameters add nothing to the URL. Before version 1 there was no +server."""
    stems = (
        ["robots.txt/+server"]
        if _is_released(site)
        else ["robots.txt/+server", "robots.txt", "robots.txt/index"]
    )
    if name := site.folder.first([f"{folder}/{stem}" for stem in stems], SCRIPT_EXTENSIONS):
        return name
    names = site.folder.names(folder) if site.folder.has_folder(folder) else []
    found = (_route_in(site, f"{folder}/{name}") for name in names if name.startswith(("(", "[[", "[...")))
    return next(filter(None, found), "")


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    routes = _in_source(site, "routes", "routes")
    route = _route_in(site, routes)
    is_prerendered = bool(route) and _is_prerendered(site, route)
    how = (
        "the build fails, as it prerenders this route beside {}"
        if is_prerendered
        else "SvelteKit serves {} instead"
    )
    static = _STATIC.layers(site, how)
    yield from static
    if route:
        yield answers(route)
    # Neither the adapter nor the hook has a say in a file that the build writes.
    if route and not static and not is_prerendered:
        route_id = posixpath.dirname(route).removeprefix(routes)
        yield from _dropped_by_adapter(site, route) or _hook_layers(site, route_id)
    elif not route and not static and _hook_file(site) in site.mentions:
        yield from _hook_layers(site, "")
    config, key = _setting(site, "paths.base")
    yield from config.base_path_layers(site, key)


def _is_prerendered(site: FrameworkSite, route: str) -> bool:
    """A +server file does not take that from a layout."""
    if b"prerender" not in site.folder.read(route):
        return False
    return exported_values(site, route, "prerender") in ([True], ["auto"])


def _dropped_by_adapter(site: FrameworkSite, route: str) -> list[Layer]:
    if _STATIC_ADAPTER not in site.packages or "+server." not in route:
        return []
    from robots_lint.sources.javascript.configs import PackageCall

    config, key = _setting(site, "adapter")
    adapters = config.values(site, key)
    if not all(
        isinstance(adapter, PackageCall) and adapter.package == _STATIC_ADAPTER for adapter in adapters
    ):
        return []
    reason = (
        "adapter-static writes only prerendered routes, and a +server file does not take that from a layout"
    )
    return [turns_away(route, (0, 0), reason, "add `export const prerender = true`", stage=Stage.CONFIG)]


def _hook_file(site: FrameworkSite) -> str:
    stem = _in_source(site, "hooks.server", "hooks.server")
    return site.folder.first([stem, f"{stem}/index"], ("", ".js", ".ts"))


def _hook_layers(site: FrameworkSite, route_id: str) -> list[Layer]:
    name = _hook_file(site)
    return (
        middleware_layers(site, Middleware(name, "callSvelteKit", ("handle",), route=route_id))
        if name
        else []
    )


def _handler(site: FrameworkSite, name: str) -> HandlerRules:
    """The version that brought +server files dropped `get` and `{ body }`."""
    if "+server." in name:
        return HandlerRules(("GET", "fallback"), refused_exports=("get", "default"), is_on_demand=True)
    return HandlerRules(("GET", "get"), takes_body=True)


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is not ROUTE_HANDLER:
        return None
    routes = _in_source(site, "routes", "routes")
    in_place = re.fullmatch(
        rf"{re.escape(routes)}/(?:(?:\(|\[\[|\[\.\.\.)[^/]+/)*robots\.txt(/\+server|/index)?(\.\w+)",
        file.name,
    )
    if not in_place:
        return at_another_url(site, _NAME, _CONFIG, (_in_source(site, "hooks.universal", "hooks"),))
    if in_place[1] == "/+server" or not _is_released(site):
        return None
    reason = "SvelteKit takes a handler only from a +server file"
    return not_served(site, reason, f"move it to {routes}/robots.txt/+server{in_place[2]}")


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    routes = list(routes_in(site, _in_source(site, "routes", "routes"), _ROUTES, has_slash=False))
    if not routes:  # before version 1 they had other names
        return facts
    config, key = _setting(site, "paths.base")
    facts = with_base_path(facts._replace(routes=[*routes, ANY_PAGE]), config, site, key)
    config, key = _setting(site, "prerender.origin")
    facts = with_config_address(facts, config, site, key)
    return with_sitemaps(site, facts, [], "sitemap", "super-sitemap")


def _read_page(site: FrameworkSite, route: RouteFile) -> RouteFile:
    """The nearest `trailingSlash` counts, and that of a universal file before that of a server file."""
    folders = folders_down_to(route.name, _in_source(site, "routes", "routes"))
    stems = [f"{folders[-1]}/+page", *(f"{folder}/+layout" for folder in reversed(folders))]
    scripts = [site.folder.first([stem + kind], (".js", ".ts")) for stem in stems for kind in ("", ".server")]
    for name in scripts:
        if b"trailingSlash" in site.folder.read(name):
            values = exported_values(site, name, "trailingSlash")
            route = route._replace(has_slash=False if values in (["never"], ["ignore"]) else None)
            break
    if any(always_redirects(site.folder.read(name)) for name in scripts[:2]):
        return route._replace(is_page=False)
    return read_for_signs(site, route, [f"{folder}/+layout.svelte" for folder in folders])


_STATIC = StaticFolder("static", ("", "src", "public"), _static_folders)

SVELTEKIT = Framework(
    _NAME,
    packages=(_PACKAGE,),
    programs=(ROUTE_HANDLER,),
    output_folders=(".svelte-kit",),
    config=_CONFIG,
    static=_STATIC,
    layers=_layers,
    judge=_judge,
    handler=_handler,
    site_urls=_site_urls,
    read_page=_read_page,
)

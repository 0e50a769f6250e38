"""Astro: an endpoint in src/pages/, or public/robots.txt."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkSite,
    as_list,
    as_string,
    as_strings,
)
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, also_answers, answers, turns_away
from robots_lint.sources.frameworks.plugins import Plugin
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url, exported_values
from robots_lint.sources.frameworks.site_files import (
    RouteNames,
    only_value,
    read_for_signs,
    routes_in,
    with_base_path,
    with_config_address,
    with_sitemaps,
)
from robots_lint.sources.frameworks.versions import installed_version
from robots_lint.sources.middleware.layers import Middleware, middleware_layers
from robots_lint.sources.site_facts import ANY_PAGE, RouteFile, SiteFacts
from robots_lint.sources.source import Serving
from robots_lint.text import encode

_NAME = "Astro"
_EXTENSIONS = (".mjs", ".js", ".ts", ".mts", ".cjs", ".cts")
CONFIG = JsConfig("astro.config", extensions=_EXTENSIONS)
_SITEMAP = Plugin("@astrojs/sitemap", CONFIG, "integrations")
_SITEMAP_OPTIONS = JsConfig("astro.config", extensions=_EXTENSIONS, within=(_SITEMAP.key, _SITEMAP.package))
_ROUTES = RouteNames(r"(.*?)(?:/index)?\.(?:astro|html|mdx?)", r"(.*?)(?:/index)?\.[jt]s", hidden="/_")


def _folder(site: FrameworkSite, key: str, default: str) -> str:
    return CONFIG.folder(site, key, default, start=CONFIG.folder(site, "root", "."))


def _static_folders(site: FrameworkSite) -> list[str]:
    return [_folder(site, "publicDir", "public")]


def _source_folder(site: FrameworkSite) -> str:
    return _folder(site, "srcDir", "src")


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    yield from own_layers(site)
    yield from CONFIG.base_path_layers(site, "base")


def own_layers(site: FrameworkSite) -> list[Layer]:
    """The static file and the endpoint."""
    static = _STATIC.layers(site, "Astro serves {} instead")
    endpoint = site.folder.first(
        [posixpath.join(_source_folder(site), "pages/robots.txt")], SCRIPT_EXTENSIONS
    )
    if not endpoint:
        return static
    if not static:
        return [*_endpoint_layers(site, endpoint), *_middleware_layers(site, endpoint)]
    return _both(site, static[0], endpoint)


def _middleware_layers(site: FrameworkSite, endpoint: str) -> list[Layer]:
    stem = posixpath.join(_source_folder(site), "middleware")
    name = site.folder.first([stem, f"{stem}/index"], SCRIPT_EXTENSIONS)
    if not name or _is_prerendered(site, endpoint):
        return []
    return middleware_layers(site, Middleware(name, "callAstro", ("onRequest",)))


def _both(site: FrameworkSite, static: Layer, endpoint: str) -> list[Layer]:
    """A prerendered endpoint wins up to version 5, and the static file from 6 on."""
    version = installed_version(site, "astro")
    if version and version.major >= 6:
        return [static, answers(endpoint)]
    if version is None or not _is_prerendered(site, endpoint):
        return [static, also_answers(endpoint)]
    return [*_endpoint_layers(site, endpoint), static]


def _is_prerendered(site: FrameworkSite, endpoint: str) -> bool:
    """Otherwise the adapter and the host decide between the two."""
    is_static_site = all(output in (None, "static", "hybrid") for output in CONFIG.values(site, "output"))
    if b"prerender" not in site.folder.read(endpoint):
        return is_static_site
    flags = exported_values(site, endpoint, "prerender")
    return flags == [True] or (flags == [None] and is_static_site)


def _endpoint_layers(site: FrameworkSite, endpoint: str) -> list[Layer]:
    source = answers(endpoint, "Astro builds {} over it")
    found = re.search(rb"\b(?:function|const|let|as)\s{1,9}(get)\b", site.folder.read(endpoint))
    version = found and installed_version(site, "astro")
    if not found or not version or version.major < 4:
        return [source]
    if [name for name in ("get", "GET", "ALL") if exported_values(site, endpoint, name) != [None]] != ["get"]:
        return [source]
    reason = "Astro has not called a lower-case `get` since version 4, and sends an HTML page instead"
    return [turns_away(endpoint, found.span(1), reason, "rename it to `GET`", stage=Stage.FILES), source]


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is not ROUTE_HANDLER or "[" in file.name:
        return None
    source = _source_folder(site)
    if posixpath.splitext(file.name)[0] == posixpath.join(source, "pages/robots.txt"):
        return None
    return at_another_url(site, _NAME, CONFIG, (f"{source}/middleware", f"{source}/middleware/index"))


def _handler(site: FrameworkSite, name: str) -> HandlerRules:
    """Version 3 deprecated the lower-case names and `{ body }`, and version 4 removed them."""
    rules = HandlerRules(("GET", "ALL"))
    with suppress(CannotTell):
        rules = rules._replace(is_on_demand=not _is_prerendered(site, name))
        version = installed_version(site, "astro")
        if version and version.major < 4:
            return rules._replace(exports=("GET", "get", "ALL"), takes_body=True)
    return rules


def _constants(site: FrameworkSite) -> dict[str, bytes]:
    """The site's URL, which Astro gives an endpoint. A deploy is taken to replace a local one."""
    url = as_string(only_value(CONFIG, site, "site"))
    if not re.fullmatch(r"https?://[\w.:-]+/?", url) or re.search(r"//(?:localhost|127\.)", url):
        return {}
    return {"context.site": encode(url.removesuffix("/") + "/"), "import.meta.env.SITE": encode(url)}


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    from robots_lint.sources.deploy.deployments import build_commands

    facts = with_base_path(with_config_address(facts, CONFIG, site, "site"), CONFIG, site, "base")
    # Otherwise a page is a folder, and the host decides. A server answers both spellings.
    slash, kind, output = (CONFIG.values(site, key) for key in ("trailingSlash", "build.format", "output"))
    is_bare = (
        slash == ["never"] or kind == ["file"] or (output == ["server"] and slash in ([None], ["ignore"]))
    )
    routes = routes_in(
        site, posixpath.join(_source_folder(site), "pages"), _ROUTES, False if is_bare else None
    )
    locales = [locale for value in CONFIG.values(site, "i18n.locales") for locale in as_strings(value)]
    facts = facts._replace(
        routes=[*routes, ANY_PAGE], locale_prefixes=["", *(f"/{locale}" for locale in locales)]
    )
    # Starlight adds the integration by itself, and so may any theme that depends on it.
    if not _SITEMAP.is_named(site) and "@astrojs/starlight" not in site.packages:
        is_inherited = _SITEMAP.package not in site.packages and installed_version(site, _SITEMAP.package)
        return (
            facts
            if is_inherited or _may_add_routes(site)
            else with_sitemaps(site, facts, [], _SITEMAP.package)
        )
    if not CONFIG.may_set(site, "site") and not any(
        "--site" in " ".join(run.words) for run in build_commands(site)
    ):
        return with_sitemaps(site, facts, [], _SITEMAP.package)  # the integration then writes nothing
    stem = "sitemap"
    if "filenameBase" in site.folder.code_with_imports(CONFIG.name(site)):
        stem = as_string(only_value(_SITEMAP_OPTIONS, site, "filenameBase")) or stem
    parts = RouteFile(f"/{stem}-[part].xml", "", is_page=False)
    facts = facts._replace(routes=[*facts.routes, parts])
    return with_sitemaps(site, facts, [f"/{stem}-index.xml"], _SITEMAP.package)


def _may_add_routes(site: FrameworkSite) -> bool:
    """An integration that is not Astro's own can, as that of a CMS does."""
    integrations = (
        item for value in CONFIG.values(site, "integrations") for item in as_list(value) or [value]
    )
    return any(item and not getattr(item, "package", "").startswith("@astrojs/") for item in integrations)


_STATIC = StaticFolder("public", ("", "src", "src/pages", "static"), _static_folders)

ASTRO = Framework(
    _NAME,
    packages=("astro",),
    programs=(ROUTE_HANDLER,),
    config=CONFIG,
    static=_STATIC,
    layers=_layers,
    judge=_judge,
    handler=_handler,
    constants=_constants,
    site_urls=_site_urls,
    read_page=read_for_signs,
)

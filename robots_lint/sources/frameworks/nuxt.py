"""Nuxt: public/robots.txt, or a server route."""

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
    as_table,
    words_in,
)
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, turns_away
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.frameworks.site_files import (
    GROUP,
    RouteNames,
    only_value,
    read_for_signs,
    routes_in,
    with_base_path,
    with_config_address,
    with_sitemaps,
)
from robots_lint.sources.middleware.layers import Middleware, middleware_layers
from robots_lint.sources.site_facts import ANY_PAGE, SITEMAP_XML, RouteFile, SiteFacts
from robots_lint.sources.source import Serving

_NAME = "Nuxt"
CONFIG = JsConfig("nuxt.config")
# With these, a deploy keeps a site out of search.
SITE_VARIABLES = (
    "NUXT_SITE_ENV",
    "NUXT_SITE_INDEXABLE",
    "NUXT_PUBLIC_SITE_ENV",
    "NUXT_PUBLIC_SITE_INDEXABLE",
)
_PAGES = RouteNames(r"(.*?)(?:/index)?(?:\.client|\.server)?\.(?:vue|[jt]sx)", hidden="/-", silent=GROUP)
_HANDLER = r"(?:/index)?(?:\.get)?\.m?[jt]s"
_SERVER_ROUTES = RouteNames("(?!)", f"(/api/.*?){_HANDLER}")
_SITEMAP_MODULES = ("@nuxtjs/sitemap", "nuxt-simple-sitemap", "@nuxtjs/seo")


def _is_version_2(site: FrameworkSite) -> bool:
    return site.major_version("nuxt") == 2


def _static_folders(site: FrameworkSite) -> list[str]:
    if _is_version_2(site) or CONFIG.may_set(site, "nitro.publicAssets"):
        return []
    # Whether it is in srcDir or beside it depends on the version and on which folders exist.
    starts = ["", *as_strings(CONFIG.values(site, "srcDir"))]
    return [CONFIG.folder(site, "dir.public", "public", start) for start in starts]


def route_of(site: FrameworkSite) -> str:
    """The name of the server route for /robots.txt; empty for none."""
    return site.folder.first(["server/routes/robots.txt.get", "server/routes/robots.txt"], SCRIPT_EXTENSIONS)


def _is_left_out(site: FrameworkSite) -> bool:
    """Whether the build is static, and nothing lists /robots.txt for it."""
    commands = set(re.findall(r"\bnux[ti] (build|generate)\b", site.scripts))
    return commands == {"generate"} and "robots." not in site.folder.code_with_imports(CONFIG.name(site))


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    if _is_version_2(site):
        if site.folder.has_file("static/robots.txt"):
            yield answers("static/robots.txt")
        return
    static = _STATIC.layers(site, "Nuxt serves {} instead")
    yield from static
    if route := route_of(site):
        if _is_left_out(site):
            reason = "`nuxt generate` leaves out a server route that is not prerendered"
            advice = 'add "/robots.txt" to nitro.prerender.routes'
            yield turns_away(route, (0, 0), reason, advice, stage=Stage.FILES)
        yield answers(route)
    if route and not static:
        yield from _middleware_layers(site)
    is_overridden = CONFIG.may_set(site, "$production.app.baseURL")
    yield from CONFIG.base_path_layers(site, "$production.app.baseURL" if is_overridden else "app.baseURL")


def _middleware_layers(site: FrameworkSite) -> Iterator[Layer]:
    """They run in the order of their names, and not for a route that the config has prerendered."""
    folder = "server/middleware"
    if not site.folder.has_folder(folder) or {"prerender", "/robots.txt"} <= CONFIG.words(site):
        return
    for name in site.folder.names(folder):
        if name.endswith(SCRIPT_EXTENSIONS):
            yield from middleware_layers(site, Middleware(f"{folder}/{name}", "callNitro", ("default",)))


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if _is_version_2(site) or file.program is not ROUTE_HANDLER or "[" in file.name:
        return None
    if any(CONFIG.may_set(site, key) for key in ("srcDir", "serverDir")):
        return None
    return at_another_url(site, _NAME, CONFIG)


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    if _is_version_2(site):
        return facts
    facts = with_base_path(with_config_address(facts, CONFIG, site, "site.url"), CONFIG, site, "app.baseURL")
    source = CONFIG.folder(site, "srcDir", "app" if site.folder.has_folder("app/pages") else "")
    # A server answers both spellings, and links have no slash. Of a static build, the host decides.
    has_slash = None if "generate" in site.scripts and "build" not in site.scripts else False
    if "trailingSlash" in CONFIG.words(site):
        has_slash = None
    pages = routes_in(site, posixpath.join(source, "pages"), _PAGES, has_slash)
    routes = [*(page._replace(has_locales=True) for page in pages), ANY_PAGE]
    for server in dict.fromkeys(["server", posixpath.join(source, "server")]):
        routes += routes_in(site, server, _SERVER_ROUTES)
        routes += routes_in(site, f"{server}/routes", _SERVER_ROUTES._replace(endpoint=f"(.*?){_HANDLER}"))
    return _with_sitemap(site, facts._replace(routes=routes, locale_prefixes=_locale_prefixes(site)))


def _locale_prefixes(site: FrameworkSite) -> list[str]:
    """Only those that are sure: paths can be translated, and a locale can have a domain of its own."""
    words = CONFIG.words(site)
    if "@nuxtjs/i18n" not in words or not words.isdisjoint(
        ("customRoutes", "differentDomains", "domain", "domains")
    ):
        return [""]
    with suppress(CannotTell):
        strategy, default = (only_value(CONFIG, site, f"i18n.{key}") for key in ("strategy", "defaultLocale"))
        locales = as_list(only_value(CONFIG, site, "i18n.locales"))
        codes = as_strings([as_table(locale).get("code", locale) for locale in locales])
        if strategy == "no_prefix" or not codes or CONFIG.may_set(site, "i18n.pages"):
            return [""]
        if strategy in (None, "prefix_except_default"):
            return ["" if code == default else f"/{code}" for code in codes]
        return [*([] if strategy == "prefix" else [""]), *(f"/{code}" for code in codes)]
    return [""]


def _with_sitemap(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """With several sitemaps, as with locales, /sitemap.xml redirects to their index."""
    if CONFIG.may_set(site, "extends") or site.folder.has_folder("layers"):
        return facts
    if not any(package in site.packages for package in _SITEMAP_MODULES):
        return with_sitemaps(site, facts, [])
    name = as_string(only_value(CONFIG, site, "sitemap.sitemapName")) or SITEMAP_XML
    if CONFIG.may_set(site, "sitemap.sitemaps") or any("i18n" in package for package in site.packages):
        return facts._replace(sitemaps=["/sitemap_index.xml"])
    return with_sitemaps(site, facts, [f"/{name.lstrip('/')}"], *_SITEMAP_MODULES)


def _read_page(site: FrameworkSite, route: RouteFile) -> RouteFile:
    """Its layout, and the config's rules for routes, can say noindex too."""
    source = route.name.rpartition("pages/")[0]
    layout = re.search(r"layout: ?[\"']([\w-]+)", site.folder.text(route.name))
    rules = (rule for value in CONFIG.values(site, "routeRules") for rule in as_table(value).items())
    for pattern, rule in rules:
        is_covered = pattern == route.path or (
            pattern.endswith("*") and f"{route.path}/".startswith(pattern.rstrip("*"))
        )
        if is_covered and words_in(rule) & {"robots", "index", "redirect", "x-robots-tag"}:
            return route._replace(is_page=False)
    return read_for_signs(site, route, [f"{source}layouts/{layout[1]}.vue"] if layout else [])


_STATIC = StaticFolder("public", ("", "src", "static", "app", "app/public"), _static_folders)

NUXT = Framework(
    _NAME,
    packages=("nuxt",),
    programs=(ROUTE_HANDLER,),
    output_folders=(".output",),
    config=CONFIG,
    static=_STATIC,
    layers=_layers,
    judge=_judge,
    site_urls=_site_urls,
    read_page=_read_page,
    handler=lambda site, name: HandlerRules(("default",), takes_text=True, is_on_demand=True),
)

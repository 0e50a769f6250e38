"""Nuxt: public/robots.txt, or a server route."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite, as_strings
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, turns_away
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.middleware.layers import Middleware, middleware_layers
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


_STATIC = StaticFolder("public", ("", "src"), _static_folders)

NUXT = Framework(
    _NAME,
    packages=("nuxt",),
    programs=(ROUTE_HANDLER,),
    output_folders=(".output",),
    config=CONFIG,
    static=_STATIC,
    layers=_layers,
    judge=_judge,
    handler=lambda site, name: HandlerRules(("default",), takes_text=True, is_on_demand=True),
)

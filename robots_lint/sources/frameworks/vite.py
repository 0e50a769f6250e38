"""Vite alone, and the frameworks that are plugins in its config: Remix and React Router."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_table,
)
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, base_path, may_intercept, turns_away
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving

CONFIG = JsConfig("vite.config", arguments=({"mode": "production", "command": "build"},))
_LISTED_ROUTE = r"""(?m)^[ \t]{0,2}route\(["']/?robots\.txt["'], ["']([^"']+)["']"""


def _detect(folder: FrameworkFolder) -> bool:
    """Libraries and tests use Vite too, and have no page."""
    if not folder.has("index.html"):
        return False
    package = as_table(folder.data("package.json"))
    return any("vite" in as_table(package.get(key)) for key in ("dependencies", "devDependencies"))


def _static_folders(site: FrameworkSite) -> list[str]:
    return [CONFIG.folder(site, "publicDir", "public", start=CONFIG.folder(site, "root", "."))]


def _pages_base_path(base: object) -> str:
    """A relative base or an absolute URL moves only the assets."""
    return base_path(base) if re.match("/[^/]", as_string(base)) else ""


def _copying_turned_off(site: FrameworkSite) -> str:
    """The key that keeps the public folder out of the build; empty for none."""
    keys = ["publicDir"]
    # Build options that come from a package are no reason for doubt.
    if "copyPublicDir" in CONFIG.words(site) or False in CONFIG.values(site, "build.copyPublicDir"):
        keys.append("build.copyPublicDir")
    return next((key for key in keys if CONFIG.decide(site, key, lambda value: value in (False, ""))), "")


def _public_layers(site: FrameworkSite, other_way: str) -> Iterator[Layer]:
    """`other_way` says what can serve the file though Vite does not copy it."""
    static = _STATIC.layers(site)
    if static and (key := _copying_turned_off(site)):
        name, span = CONFIG.name(site), CONFIG.span(site, key)
        reason = f"`{key}` in {name} turns off the copying of the public folder"
        if other_way:
            yield may_intercept(name, span, f"{reason}, but {other_way}", stage=Stage.FILES)
        else:
            yield turns_away(name, span, reason, "remove that setting", stage=Stage.FILES)
    yield from static


def _vite_layers(site: FrameworkSite) -> Iterator[Layer]:
    may_copy = any(re.search(r"\bpublic\b|robots\.", text) for text in (site.scripts, *CONFIG.words(site)))
    yield from _public_layers(site, "a script or a plugin may copy it" if may_copy else "")
    yield from CONFIG.base_path_layers(site, "base", _pages_base_path)


def app_layers(site: FrameworkSite) -> Iterator[Layer]:
    """For a framework that has a server of its own."""
    return _public_layers(site, "the app's server may read that folder itself")


def _judge_remix(site: FrameworkSite, file: SiteFile) -> Serving | None:
    # A dot in a route's name is a slash, so this name answers /robots/txt.
    if not re.fullmatch(r"app/routes/robots\.txt\.\w+", file.name) or "routes" in CONFIG.words(site):
        return None
    return at_another_url(site, "Remix", CONFIG, ("app/routes",))


def _react_router_layers(site: FrameworkSite) -> Iterator[Layer]:
    """A route that is nested in the list, and so may have a prefix, is left to the search for routes."""
    yield from app_layers(site)
    name = site.folder.first(["app/routes"], SCRIPT_EXTENSIONS)
    route = re.search(_LISTED_ROUTE, site.folder.text(name))
    if route and (handler := site.folder.first([site.folder.name_of(f"app/{route[1]}")])):
        site.explained.add(name)
        yield answers(handler, reader=ROUTE_HANDLER)


def _judge_react_router(site: FrameworkSite, file: SiteFile) -> Serving | None:
    """A file is a route only if the list of routes names it, or takes every file."""
    name = site.folder.first(["app/routes"], SCRIPT_EXTENSIONS)
    if (
        not file.program
        or not name
        or re.search("(?i)robots|flatRoutes|routes?-?adapter|autoRoutes", site.folder.code_with_imports(name))
    ):
        return None
    entry = f'route("robots.txt", "{file.name.removeprefix("app/")}")'
    return not_served(site, f"{name} does not list it", f"add {entry} to that list")


_STATIC = StaticFolder("public", ("", "src", "src/public", "static"), _static_folders)
# With a default export, a route is a page of HTML.
_LOADER = HandlerRules(("loader",), refused_exports=("default",), is_on_demand=True)

VITE = Framework(
    "Vite",
    detect=_detect,
    is_fallback=True,
    config=CONFIG,
    static=_STATIC,
    layers=_vite_layers,
)
REACT_ROUTER = Framework(
    "React Router",
    packages=("@react-router/dev",),
    programs=(ROUTE_HANDLER,),
    config=CONFIG,
    static=_STATIC._replace(mistaken_for=("", "app")),
    layers=_react_router_layers,
    judge=_judge_react_router,
    handler=lambda site, name: _LOADER._replace(takes_text=True),
)
REMIX = REACT_ROUTER._replace(
    name="Remix", packages=("@remix-run/react",), judge=_judge_remix, handler=lambda site, name: _LOADER
)

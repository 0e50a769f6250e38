"""Vite alone, and the frameworks that are plugins in its config: Remix and React Router."""

import re

from robots_lint.sources.frameworks.folder import (
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_table,
)
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import base_path
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import CHECK_THE_BUILD, Serving

_CONFIG = JsConfig("vite.config", arguments=({"mode": "production", "command": "build"},))


def _detect(folder: FrameworkFolder) -> bool:
    """Libraries and tests use Vite too, and have no page."""
    if not folder.has("index.html"):
        return False
    package = as_table(folder.data("package.json"))
    return any("vite" in as_table(package.get(key)) for key in ("dependencies", "devDependencies"))


def _static_folders(site: FrameworkSite) -> list[str]:
    return [_CONFIG.folder(site, "publicDir", "public", start=_CONFIG.folder(site, "root", "."))]


def _pages_base_path(base: object) -> str:
    """A relative base or an absolute URL moves only the assets."""
    return base_path(base) if re.match("/[^/]", as_string(base)) else ""


def _copying_turned_off(site: FrameworkSite) -> str:
    """The setting that keeps the public folder out of the build, in words; else empty."""
    keys = ["publicDir"]
    # Build options that come from a package are no reason for doubt.
    if "copyPublicDir" in _CONFIG.words(site) or False in _CONFIG.values(site, "build.copyPublicDir"):
        keys.append("build.copyPublicDir")
    for key in keys:
        if _CONFIG.decide(site, key, lambda value: value in (False, "")):
            return f"`{key}` in {_CONFIG.name(site)} turns off the copying of the public folder"
    return ""


def _judge_vite(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if not file.is_static:
        return None
    reason = _copying_turned_off(site)
    if not reason:
        return _CONFIG.judge_base_path(site, "base", _pages_base_path)
    if any(re.search(r"\bpublic\b|robots\.", text) for text in (site.scripts, *_CONFIG.words(site))):
        raise CannotTell(f"{reason}, but a script or a plugin may copy it", CHECK_THE_BUILD)
    return not_served(site, reason, "remove that setting")


def _judge_react_router(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.is_static and (reason := _copying_turned_off(site)):
        raise CannotTell(f"{reason}, but the app's server may read that folder itself", "remove that setting")
    return None


def _judge_remix(site: FrameworkSite, file: SiteFile) -> Serving | None:
    # A dot in a route's name is a slash, so this name answers /robots/txt.
    if not re.fullmatch(r"app/routes/robots\.txt\.\w+", file.name) or "routes" in _CONFIG.words(site):
        return _judge_react_router(site, file)
    return at_another_url(site, "Remix", _CONFIG, ("app/routes",))


# With a default export, a route is a page of HTML.
_LOADER = HandlerRules(("loader",), refused_exports=("default",))

VITE = Framework(
    "Vite",
    detect=_detect,
    is_fallback=True,
    config=_CONFIG,
    static=StaticFolder("public", ("", "src", "static"), _static_folders),
    judge=_judge_vite,
)
REACT_ROUTER = Framework(
    "React Router",
    packages=("@react-router/dev",),
    programs=(ROUTE_HANDLER,),
    config=_CONFIG,
    static=StaticFolder("public", ("", "app"), _static_folders),
    judge=_judge_react_router,
    handler=lambda site, name: _LOADER._replace(takes_text=True),
)
REMIX = REACT_ROUTER._replace(
    name="Remix", packages=("@remix-run/react",), judge=_judge_remix, handler=lambda site, name: _LOADER
)

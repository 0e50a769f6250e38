"""Vite alone, and the frameworks that are plugins in its config: Remix and React Router."""

import re

from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite, as_string, as_table
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import base_path
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving

_CONFIG = JsConfig("vite.config", arguments=({"mode": "production", "command": "build"},))


def _detect(folder: FrameworkFolder) -> bool:
    """Libraries and tests use Vite too, and have no page."""
    if not folder.has("index.html"):
        return False
    package = as_table(folder.data("package.json"))
    return any("vite" in as_table(package.get(key)) for key in ("dependencies", "devDependencies"))


def _static_folders(site: FrameworkSite) -> list[str]:
    if False in _CONFIG.values(site, "publicDir"):
        return []
    return [_CONFIG.folder(site, "publicDir", "public", start=_CONFIG.folder(site, "root", "."))]


def _pages_base_path(base: object) -> str:
    """A relative base or an absolute URL moves only the assets."""
    return base_path(base) if re.match("/[^/]", as_string(base)) else ""


def _judge_vite(site: FrameworkSite, file: SiteFile) -> Serving | None:
    return _CONFIG.judge_base_path(site, "base", _pages_base_path) if file.is_static else None


def _judge_remix(site: FrameworkSite, file: SiteFile) -> Serving | None:
    """A dot in a route's name is a slash, so this name answers /robots/txt."""
    if not re.fullmatch(r"app/routes/robots\.txt\.\w+", file.name) or "routes" in _CONFIG.words(site):
        return None
    return at_another_url(site, "Remix", _CONFIG, ("app/routes",))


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
)
REMIX = REACT_ROUTER._replace(name="Remix", packages=("@remix-run/react",), judge=_judge_remix)

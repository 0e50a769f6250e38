"""SvelteKit: static/robots.txt, or a route."""

import posixpath
import re

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import beaten
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving

_NAME = "SvelteKit"
_CONFIG = JsConfig("svelte.config")
# In the routes folder. Groups and optional parameters add nothing to the URL; before version 1 there was no +server.
_ROUTE = r"(?:\([^/]+\)/|\[[^/]+\]/)*robots\.txt(?:/\+server|/index)?\.\w+"


def _static_folders(site: FrameworkSite) -> list[str]:
    return [_CONFIG.folder(site, "kit.files.assets", "static")]


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is ROUTE_HANDLER:
        return _judge_route(site, file.name)
    return _judge_base_path(site) if file.is_static else None


def _judge_route(site: FrameworkSite, name: str) -> Serving | None:
    source = _CONFIG.folder(site, "kit.files.src", "src")
    routes = _CONFIG.folder(site, "kit.files.routes", posixpath.join(source, "routes"))
    if not re.fullmatch(f"{re.escape(routes)}/{_ROUTE}", name):
        return at_another_url(site, _NAME, _CONFIG, (f"{source}/hooks",))
    static_file = posixpath.join(_static_folders(site)[0], "robots.txt")
    if not site.folder.has(static_file):
        return _judge_base_path(site)
    if JsConfig(name, extensions=("",), export="prerender").values(site, "") == [True]:
        return beaten(site, static_file, "the build fails, as it prerenders this route beside {}")
    return beaten(site, static_file, "SvelteKit serves {} instead")


def _judge_base_path(site: FrameworkSite) -> Serving | None:
    return _CONFIG.judge_base_path(site, "kit.paths.base")


SVELTEKIT = Framework(
    _NAME,
    packages=("@sveltejs/kit",),
    programs=(ROUTE_HANDLER,),
    output_folders=(".svelte-kit",),
    config=_CONFIG,
    static=StaticFolder("static", ("", "src", "public"), _static_folders),
    judge=_judge,
)

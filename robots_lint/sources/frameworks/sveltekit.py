"""SvelteKit: static/robots.txt, or a route."""

import posixpath
import re

from robots_lint.sources.frameworks.folder import FrameworkSite, as_string
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import beaten, not_served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving

_NAME = "SvelteKit"
_PACKAGE = "@sveltejs/kit"
_CONFIG = JsConfig("svelte.config")
# In the routes folder. Groups and optional parameters add nothing to the URL; before version 1 there was no +server.
_ROUTE = r"(?:\([^/]+\)/|\[[^/]+\]/)*robots\.txt(?:/\+server|/index)?\.\w+"


def _static_folders(site: FrameworkSite) -> list[str]:
    return [_CONFIG.folder(site, "kit.files.assets", "static")]


def _is_released(site: FrameworkSite) -> bool:
    """Whether it is known to be version 1 or later. Those before were called 1.0.0-next."""
    return bool(site.major_version(_PACKAGE)) and "next" not in as_string(site.packages[_PACKAGE])


def _handler(site: FrameworkSite, name: str) -> HandlerRules:
    """The version that brought +server files dropped `get` and `{ body }`."""
    if "+server." in name:
        return HandlerRules(("GET",), refused_exports=("get", "default"))
    return HandlerRules(("GET", "get"), takes_body=True)


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is ROUTE_HANDLER:
        return _judge_route(site, file.name)
    return _judge_base_path(site) if file.is_static else None


def _judge_route(site: FrameworkSite, name: str) -> Serving | None:
    source = _CONFIG.folder(site, "kit.files.src", "src")
    routes = _CONFIG.folder(site, "kit.files.routes", posixpath.join(source, "routes"))
    if not re.fullmatch(f"{re.escape(routes)}/{_ROUTE}", name):
        return at_another_url(site, _NAME, _CONFIG, (f"{source}/hooks",))
    if "+server." not in name and _is_released(site):
        reason = "SvelteKit takes a handler only from a +server file"
        return not_served(
            site, reason, f"move it to {routes}/robots.txt/+server{posixpath.splitext(name)[1]}"
        )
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
    packages=(_PACKAGE,),
    programs=(ROUTE_HANDLER,),
    output_folders=(".svelte-kit",),
    config=_CONFIG,
    static=StaticFolder("static", ("", "src", "public"), _static_folders),
    judge=_judge,
    handler=_handler,
)

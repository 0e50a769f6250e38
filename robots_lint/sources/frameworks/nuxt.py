"""Nuxt: public/robots.txt, or a server route."""

import posixpath
import re

from robots_lint.sources.frameworks.folder import FrameworkSite, as_strings
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import beaten
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving

_NAME = "Nuxt"
_CONFIG = JsConfig("nuxt.config")
_ROUTE = r"server/routes/robots\.txt(?:\.get)?\.\w+"


def _is_version_2(site: FrameworkSite) -> bool:
    return site.major_version("nuxt") == 2


def _static_folders(site: FrameworkSite) -> list[str]:
    if _is_version_2(site) or _CONFIG.may_set(site, "nitro.publicAssets"):
        return []
    # Whether it is in srcDir or beside it depends on the version and on which folders exist.
    starts = ["", *as_strings(_CONFIG.values(site, "srcDir"))]
    return [_CONFIG.folder(site, "dir.public", "public", start) for start in starts]


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if _is_version_2(site):
        return None
    if file.program is ROUTE_HANDLER:
        if not re.fullmatch(_ROUTE, file.name):
            return _judge_other_route(site, file.name)
        static_file = site.folder.first(
            [posixpath.join(name, "robots.txt") for name in _static_folders(site)]
        )
        # That module renames the static file.
        if static_file and "@nuxtjs/robots" not in site.packages:
            return beaten(site, static_file, "Nuxt serves {} instead")
    elif not file.is_static:
        return None
    if _CONFIG.may_set(site, "$production.app.baseURL"):
        return _CONFIG.judge_base_path(site, "$production.app.baseURL")
    return _CONFIG.judge_base_path(site, "app.baseURL")


def _judge_other_route(site: FrameworkSite, name: str) -> Serving | None:
    if "[" in name or any(_CONFIG.may_set(site, key) for key in ("srcDir", "serverDir")):
        return None
    return at_another_url(site, _NAME, _CONFIG)


NUXT = Framework(
    _NAME,
    packages=("nuxt",),
    programs=(ROUTE_HANDLER,),
    output_folders=(".output",),
    config=_CONFIG,
    static=StaticFolder("public", ("", "src"), _static_folders),
    judge=_judge,
    handler=lambda site, name: HandlerRules(("default",), takes_text=True),
)

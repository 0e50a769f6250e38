"""Astro: an endpoint in src/pages/, or public/robots.txt."""

import posixpath
import re

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite, as_string
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import beaten
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving
from robots_lint.text import encode

_NAME = "Astro"
_CONFIG = JsConfig("astro.config", extensions=(".mjs", ".js", ".ts", ".mts", ".cjs", ".cts"))


def _folder(site: FrameworkSite, key: str, default: str) -> str:
    return _CONFIG.folder(site, key, default, start=_CONFIG.folder(site, "root", "."))


def _static_folders(site: FrameworkSite) -> list[str]:
    return [_folder(site, "publicDir", "public")]


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if not file.is_static and file.program is not ROUTE_HANDLER:
        return None
    source = _folder(site, "srcDir", "src")
    endpoint = posixpath.join(source, "pages/robots.txt")
    # Where both exist, the endpoint wins up to version 5, and the static file from 6 on.
    static_wins = (site.major_version("astro") or 0) >= 6
    if file.is_static:
        rival = site.folder.first([endpoint], SCRIPT_EXTENSIONS)
        if rival and not static_wins:
            return beaten(site, rival, "Astro builds {} over it")
    elif posixpath.splitext(file.name)[0] == endpoint:
        static_file = posixpath.join(_static_folders(site)[0], "robots.txt")
        if static_wins and site.folder.has_file(static_file):
            return beaten(site, static_file, "Astro serves {} instead")
    elif "[" not in file.name:
        return at_another_url(site, _NAME, _CONFIG, (f"{source}/middleware", f"{source}/middleware/index"))
    return _CONFIG.judge_base_path(site, "base")


def _handler(site: FrameworkSite, name: str) -> HandlerRules:
    """Version 3 deprecated the lower-case names and `{ body }`, and version 4 removed them."""
    version = site.major_version("astro")
    if version is not None and version < 4:
        return HandlerRules(("GET", "get", "ALL"), takes_body=True)
    return HandlerRules(("GET", "ALL"))


def _samples(site: FrameworkSite) -> dict[str, bytes]:
    """The site's URL, which Astro gives an endpoint."""
    urls = _CONFIG.values(site, "site")
    origin = re.fullmatch(r"(https?://[\w.:-]+)/?", as_string(urls[0]))
    if not origin or len(urls) > 1:
        return {}
    return {"context.site": encode(origin[1] + "/"), "import.meta.env.SITE": encode(origin[1])}


ASTRO = Framework(
    _NAME,
    packages=("astro",),
    programs=(ROUTE_HANDLER,),
    config=_CONFIG,
    static=StaticFolder("public", ("", "src", "static"), _static_folders),
    judge=_judge,
    handler=_handler,
    samples=_samples,
)

"""Packages that write or serve robots.txt, and whose options are not read."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Layer, Stage, unreadable
from robots_lint.sources.frameworks.vite import CONFIG

# A script uses one of these by naming it in a string.
_NAMED = """astro-robots astro-ai-robots-txt eleventy-plugin-robotstxt express-robots express-robots-middleware
    express-robots-txt gatsby-plugin-robots generate-robotstxt gridsome-plugin-robots-txt gulp-robots hapi-robots
    metalsmith-robots nuxt-robots-module robotstxt-webpack-plugin sitemap-ts vite-plugin-robots vite-plugin-robots-ts
    vite-plugin-robots-txt vite-plugin-sitemap vite-robots-txt vite-ssg-sitemap vuepress-plugin-robots""".split()
# These run once they are installed.
_LOADED = ("hexo-generator-robotstxt", "hexo-generator-robots")
_STRING = re.compile(rf"""["'`]({"|".join(_NAMED)})["'`]""".encode())
_TURNED_OFF = rb"generateRobotsTxt: ?false"


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    for package in _LOADED:
        if package in site.packages:
            start = max(site.folder.read("package.json").find(package.encode()), 0)
            yield _layer("package.json", start, package)
    for name in site.mentions:
        code = site.folder.read(name) if name.endswith(SCRIPT_EXTENSIONS) else b""
        if _STRING.search(code) and not re.search(_TURNED_OFF, code):
            yield from _uses_in(site, name, code)


def _uses_in(site: FrameworkSite, name: str, code: bytes) -> Iterator[Layer]:
    from robots_lint.sources.javascript.syntax import Module, descendants

    for node in descendants(Module(site.folder.locate(name), code).root):
        found = _STRING.fullmatch(node.text or b"") if node.type in ("string", "template_string") else None
        # In Vite's own config that one is read.
        if found and not (found[1] == b"vite-plugin-sitemap" and _is_in_vite_config(site, name)):
            yield _layer(name, node.start_byte, found[1].decode())
            return


def _is_in_vite_config(site: FrameworkSite, name: str) -> bool:
    return site.folder.text(name) in site.folder.code_with_imports(CONFIG.name(site))


def _layer(name: str, start: int, package: str) -> Layer:
    reason = f"{name} uses {package}, which makes a robots.txt from options that are not read"
    return unreadable(name, (start, start + len(package)), reason, stage=Stage.AFTER_BUILD)


OTHER_PLUGINS = Framework("other plugins", extends=(EVERY_SITE,), words=(*_NAMED, *_LOADED), layers=_layers)

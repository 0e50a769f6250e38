"""VitePress. Its site is the folder that holds .vitepress/, and it copies the public/ beside its pages."""

import posixpath
from collections.abc import Iterator

from robots_lint.sources.frameworks.copying import docs_layers
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer

_CONFIG = JsConfig(".vitepress/config/index", ".vitepress/config")


def _static_folders(site: FrameworkSite) -> list[str]:
    """Themes and plugins wrap the config in their own calls, and leave alone the keys that it does not name."""
    words = _CONFIG.words(site)
    pages = _CONFIG.folder(site, "srcDir", ".") if "srcDir" in words else ""
    if "publicDir" in words:
        return [_CONFIG.folder(site, "vite.publicDir", "public", start=pages)]
    return [posixpath.join(pages, "public")]


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    names = [posixpath.join(folder, "robots.txt") for folder in _static_folders(site)]
    yield from docs_layers(site.folder, names, "VitePress copies {} instead")
    if "base" in _CONFIG.words(site):
        yield from _CONFIG.base_path_layers(site, "base")


VITEPRESS = Framework(
    "VitePress",
    files=(".vitepress",),
    config=_CONFIG,
    static=StaticFolder("public", ("", ".vitepress", ".vitepress/public", "static"), _static_folders),
    layers=_layers,
)

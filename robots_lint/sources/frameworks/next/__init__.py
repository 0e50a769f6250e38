"""Next.js: public/robots.txt, app/robots.ts or a handler, and what takes the request before them."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, HandlerRules, SiteFile, StaticFolder
from robots_lint.sources.frameworks.layers import Layer
from robots_lint.sources.frameworks.next.config import (
    CONFIG,
    CONFIG_EXTENSIONS,
    NAME,
    has_page_extension,
    router_folder,
)
from robots_lint.sources.frameworks.next.files import image_layers, metadata_file, own_layers
from robots_lint.sources.frameworks.next.metadata import METADATA_FILE
from robots_lint.sources.frameworks.next.routing import own_middleware_layers, routing_layers
from robots_lint.sources.frameworks.next.site import read_page, site_settings, site_urls
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.source import Serving


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    yield from image_layers(site)
    yield from own_layers(site)
    if name := metadata_file(site):
        has_page_extension(site, name)  # which raises if that is not known
    yield from routing_layers(site)


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program is METADATA_FILE and re.match(r"(?:src/)?app/", file.name):
        return _judge_metadata_file(site, file.name)
    # A dynamic segment may match /robots.txt.
    if file.program is not ROUTE_HANDLER or "[" in file.name or CONFIG.may_set(site, "rewrites"):
        return None
    return None if own_middleware_layers(site) else at_another_url(site, NAME, CONFIG)


def _judge_metadata_file(site: FrameworkSite, name: str) -> Serving | None:
    app, extension = router_folder(site, "app"), name.rpartition(".")[2]
    if name.rpartition("/")[0] != app:
        return not_served(site, f"Next.js looks for it only in {app}/ itself", f"move it to {app}/")
    if has_page_extension(site, name):
        return not_served(site, f"Next.js takes {metadata_file(site)} instead", "keep one of them")
    if not CONFIG.may_set(site, "pageExtensions"):
        return not_served(site, f"Next.js ignores a .{extension} file in app/", "rename it to .js or .ts")
    return not_served(
        site, f'pageExtensions in {CONFIG.name(site)} lacks "{extension}"', "add it to that list"
    )


def _handler(site: FrameworkSite, name: str) -> HandlerRules | None:
    """Before version 15, the build runs a plain GET handler."""
    if not re.match("(?:src/)?app/", name):
        return None
    version = site.major_version("next")
    is_dynamic = b"force-dynamic" in site.folder.read(name)
    return HandlerRules(("GET",), is_on_demand=is_dynamic or version is None or version >= 15)


NEXT_JS = Framework(
    NAME,
    packages=("next",),
    files=tuple(f"next.config{extension}" for extension in CONFIG_EXTENSIONS),
    programs=(METADATA_FILE, ROUTE_HANDLER),
    output_folders=(".next", "out"),
    config=CONFIG,
    static=StaticFolder("public", ("", "src", "src/public", "static")),
    layers=_layers,
    judge=_judge,
    handler=_handler,
    site_settings=site_settings,
    site_urls=site_urls,
    read_page=read_page,
)

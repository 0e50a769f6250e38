"""Laravel: public/robots.txt, and behind it a route and the view that it renders."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite, as_table
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.layers import Layer

_PUBLIC = StaticFolder("public", ("",))
_CONTROLLER = re.compile(r"\b(\w+Controller)\b")


def _requires_laravel(folder: FrameworkFolder) -> bool:
    if not folder.has("composer.json"):
        return False
    return "laravel/framework" in as_table(as_table(folder.data("composer.json")).get("require"))


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    from robots_lint.sources.servers.code import without_comments
    from robots_lint.sources.servers.views import first_route, view_layers, views_in

    yield from _PUBLIC.layers(site, "Laravel serves {} instead")
    route = first_route(site, "routes/")
    if route and (controller := _CONTROLLER.search(route.handler)):
        route = route._replace(handler=without_comments(site, f"app/Http/Controllers/{controller[1]}.php"))
    yield from view_layers(site, route, views_in(site, "resources/views/"), "routes/web.php")


LARAVEL = Framework(
    "Laravel",
    files=("artisan",),
    detect=_requires_laravel,
    template_names=tuple(
        f"{stem}.blade.php" for stem in ("robots", "robots.txt", "robots-txt", "robots_txt")
    ),
    static=_PUBLIC,
    layers=_layers,
)

"""TanStack Start: a server route, or public/robots.txt."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, ProgramType, SiteFile
from robots_lint.sources.frameworks.layers import Layer, also_answers, answers
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER, at_another_url
from robots_lint.sources.frameworks.vite import CONFIG, VITE, app_layers
from robots_lint.sources.source import Serving

if TYPE_CHECKING:
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.symbolic.values import Text

_NAME = "TanStack Start"
_FOLDERS = ("src/routes", "app/routes")
_ROUTE_NAMES = ("robots[.]txt", "robots[.txt]", "[robots.txt]", "robots[.]txt/route", "robots[.]txt/index")


def _entry(interpreter: "Interpreter") -> "Text":
    from robots_lint.sources.javascript.calls import REQUEST
    from robots_lint.sources.javascript.objects import UNDEFINED, Record
    from robots_lint.sources.javascript.responses import call_on_demand, text_of_result
    from robots_lint.sources.symbolic.values import Unsupported, unknown

    value = interpreter.export("Route")
    for key in ("server", "handlers"):
        value = value.read(key) if isinstance(value, Record) else UNDEFINED
        if isinstance(value, Record) and (value.rest or "middleware" in value):
            raise Unsupported(value.span, "a middleware of the route may change the response")
    if not isinstance(value, Record) or not {"GET", "ANY"} & value.keys():
        raise Unsupported((0, 0), "its `Route` has no `server.handlers.GET` that is written out")
    handler = value.read("GET" if "GET" in value else "ANY")
    return text_of_result(interpreter.run, *call_on_demand(interpreter, handler, [unknown(REQUEST, (0, 0))]))


_SERVER_ROUTE = ProgramType(ROUTE_HANDLER.kind, _entry)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    """The host decides between a static file and a route."""
    static = list(app_layers(site))
    yield from static
    stems = [f"{folder}/{name}" for folder in _FOLDERS for name in _ROUTE_NAMES]
    if route := site.folder.first(stems, SCRIPT_EXTENSIONS):
        layer = also_answers(route) if static else answers(route)
        yield layer._replace(reader=_SERVER_ROUTE)


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    found = re.fullmatch(r"(?:src|app)/routes/(?:robots\.txt|([a-z][\w-]*/)+robots\[\.\]txt)\.\w+", file.name)
    if not found or "virtualRouteConfig" in CONFIG.words(site):
        return None
    if found[1]:
        return at_another_url(site, _NAME, CONFIG)
    reason = f"{_NAME} reads a dot in a route's name as a slash, so this answers /robots/txt"
    return not_served(site, reason, f"rename it to robots[.]txt.{file.name.rpartition('.')[2]}")


TANSTACK_START = Framework(
    _NAME,
    packages=("@tanstack/react-start", "@tanstack/solid-start", "@tanstack/vue-start"),
    programs=(ROUTE_HANDLER,),
    output_folders=(".output",),
    config=CONFIG,
    static=VITE.static,
    layers=_layers,
    judge=_judge,
)

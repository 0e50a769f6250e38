"""The layers of a site's Python applications."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import (
    Effect,
    Layer,
    Stage,
    also_answers,
    may_intercept,
    unreadable,
)
from robots_lint.sources.python.apps import unused_layers
from robots_lint.sources.python.django import DjangoProject
from robots_lint.sources.python.files import PythonFiles, limited_depth
from robots_lint.sources.python.routers import RoutedApps
from robots_lint.sources.python.terms import PythonProgram

_HAS_ROUTE = re.compile(
    r"""(?:route|get|add_url_rule|Route)\(\s*(?:\w+ ?= ?)?["'][\w/-]{0,200}/robots\.txt/?["']"""
)
_USES_ROUTERS = re.compile(
    r"(?im)^[ \t]*(?:from|import) (?:flask|quart|fastapi|starlette)\b|^[ \t]*@\w*(?:app|bp|router)\."
)
_USES_DJANGO = re.compile(r"(?m)^[ \t]*from django\b")


def python_layers(site: FrameworkSite, has_routers: bool) -> list[Layer]:
    """`has_routers` says that the site's requirements name Flask, FastAPI or Starlette."""
    names = [name for name in site.mentions if name.endswith(".py")]
    try:
        with limited_depth():
            layers = _combined(site, list(_applications(site, names, has_routers)))
    except CannotTell as unknown:
        site.explained.update(names)
        name = unknown.name or "".join(names[:1])
        layer = (unreadable if name else may_intercept)(name, unknown.span, unknown.reason, stage=Stage.FILES)
        layers = [layer._replace(advice=f"call robots_lint.assert_response in a test, {layer.advice}")]
    if not site.has_pages_of_its_own:
        return layers
    # Beside a front end with its own static folder, it is not known which of the two gets the request.
    return [_beside_others(layer)._replace(stage=Stage.FALLBACK) for layer in layers]


def _applications(site: FrameworkSite, names: list[str], has_routers: bool) -> Iterator[list[Layer]]:
    program, codes = PythonProgram(PythonFiles(site.folder)), {name: site.folder.text(name) for name in names}
    if site.folder.has("manage.py") or any(map(_USES_DJANGO.search, codes.values())):
        yield list(DjangoProject(site, program).layers())
    routed = [name for name, code in codes.items() if _HAS_ROUTE.search(code) and _USES_ROUTERS.search(code)]
    if routed or (has_routers and not program.settings):
        yield from RoutedApps(site, program, routed).layers()


def _combined(site: FrameworkSite, applications: list[list[Layer]]) -> list[Layer]:
    """Several applications are several hosts, so each is checked."""
    applications = [layers for layers in applications if layers]
    if len(applications) == 1:
        layers = applications[0]
        return [*layers, *unused_layers(site, layers[0].name)] if layers[0].is_source else layers
    obstacles = [layers[0] for layers in applications if not layers[0].is_source]
    winners = [next((layer for layer in layers if layer.is_source), None) for layers in applications]
    return [*obstacles, *map(_beside_others, filter(None, winners))]


def _beside_others(layer: Layer) -> Layer:
    if layer.effect is not Effect.ANSWERS:
        return layer
    return also_answers(layer.name, advice="")._replace(reader=layer.reader)

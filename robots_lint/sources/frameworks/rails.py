"""Rails: public/robots.txt, and behind it a route and the view that its action renders."""

import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.layers import Effect, Layer, Stage, may_intercept

_PUBLIC = StaticFolder("public", ("",))
_ROUTES = "config/routes.rb"
_BASE_CONTROLLER = "app/controllers/application_controller.rb"
_LOGIN = re.compile(r"(?m)before_action :(?:authenticate_\w+!|require_login) *$")
_PREFIX = re.compile(r"""(?m)^  (?:namespace |scope ["']/?\w)[^\n]*(?:\n(?!  end)[^\n]*)*\Z""")
_ACTION = re.compile(r"""["']([\w/]+)#(\w+)["']""")
_SERVES_NO_FILES = re.compile(
    r"(?m)^[ \t]*config\.(?:public_file_server\.enabled|serve_static_\w+) *= *false\b"
)
_ANSWERS_ITSELF = re.compile(r"\b(?:plain|text|body|inline):|:text *=>|\b(?:send_data|redirect_to)\b")


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    public = _PUBLIC.layers(site, "Rails serves {} instead")
    dynamic = _route_layers(site)
    if not (
        public and dynamic and _SERVES_NO_FILES.search(site.folder.text("config/environments/production.rb"))
    ):
        yield from (*public, *dynamic)
        return
    # A server in front may still send the file, so both are checked.
    yield from dynamic
    yield public[0]._replace(effect=Effect.ALSO_ANSWERS, advice="")


def _route_layers(site: FrameworkSite) -> list[Layer]:
    from robots_lint.sources.servers.code import block_from, without_comments
    from robots_lint.sources.servers.views import first_route, view_layers, views_in

    views, route = views_in(site, "app/views/"), first_route(site, "config/routes")
    action = _ACTION.search(route.handler) if route else None
    if not route or not action:
        return view_layers(site, route, views, _ROUTES)
    if re.match(r"\s{4}", route.handler) and _PREFIX.search(
        without_comments(site, route.name)[: route.span[0]][-5000:]
    ):
        return view_layers(site, route._replace(handler=""), [], _ROUTES)  # it can be under that prefix
    controller_name = f"app/controllers/{action[1]}_controller.rb"
    site.explained.add(controller_name)
    controller = without_comments(site, controller_name)
    method = re.search(rf"\bdef {action[2]}\b", controller)
    body = block_from(controller, method.start()) if method else ""
    own_view = site.folder.first([f"app/views/{action[1]}/{action[2]}"], (".text.erb", ".txt.erb"))
    if _ANSWERS_ITSELF.search(body):
        views, body = [], controller  # it can read a file in another method
    elif own_view and "render" not in body:
        views = [own_view]
    layers = view_layers(site, route._replace(handler=body), views, _ROUTES)
    login = _LOGIN.search(without_comments(site, _BASE_CONTROLLER))
    if login and "< ApplicationController" in controller and "skip_before_action" not in controller:
        reason = f"{_BASE_CONTROLLER} asks for a login, and {controller_name} does not skip that"
        return [may_intercept(_BASE_CONTROLLER, login.span(), reason, stage=Stage.FILES), *layers]
    return layers


RAILS = Framework("Rails", files=(_ROUTES,), view_engines={"views": "rails"}, static=_PUBLIC, layers=_layers)

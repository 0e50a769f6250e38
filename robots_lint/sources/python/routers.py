"""Flask, FastAPI and Starlette: the routes that name /robots.txt, their prefixes, and the folders at the root."""

import ast
import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, answers
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.names import ROBOTS_TXT, is_in_built_folder
from robots_lint.sources.python.apps import (
    AppFolders,
    closed_context,
    files_named,
    files_with,
    refusal,
    unrouted_layers,
    view_layers,
)
from robots_lint.sources.python.logins import login_layers
from robots_lint.sources.python.registrations import (
    APPLICATIONS,
    FLASK_APPS,
    SetUpCall,
    flask_config,
    registrations_in,
)
from robots_lint.sources.python.terms import PythonProgram, Term
from robots_lint.sources.python.values import data_of, path_of, string_of
from robots_lint.sources.python.views import Rendered, SentText, read_view
from robots_lint.sources.templates.facts import Facts

_URL = f"/{ROBOTS_TXT}"
_ROUTERS = ("Blueprint", "APIRouter", "Router")
_SET_UP = (
    *(f"{name}(" for name in (*APPLICATIONS, "StaticFiles", ".middleware")),
    *("register_blueprint", "include_router", "before_request", "before_app_request"),
)
# What Flask, Jinja and the usual extensions give every template, and the words with which a project adds to that.
_OWN_CONTEXT = """config request session g url_for get_flashed_messages current_user csrf_token
    loop range dict namespace cycler joiner self""".split()
_ADDS_CONTEXT = ("context_processor", "template_global", "jinja_env", "jinja_options")
_CHECKS_ACCESS = re.compile(r"(?i)auth|login|user|token|key|verif")
_CATCH_ALL = re.compile(r"/\{\w+(?::path|:str)?\}")
# With both, a file can send any path at the root.
_ANY_PATH = ('"/<', "'/<", '"/{', "'/{", "WhiteNoise", "SharedData", "errorhandler(404", "static_url_path")
_SENDS_FILES = re.compile(r"""send_|FileResponse|WhiteNoise|SharedData|static_url_path ?= ?["']/?["']""")


class _PlacedRoute(NamedTuple):
    route: SetUpCall
    url: str
    owners: list[Term]  # the routers that it is in, and last the application, as far as they are known
    entry: Term  # the call that adds it, or its outermost router, to the application

    @property
    def calls(self) -> list[Term]:
        """Whose options apply to the route, the nearest first."""
        return [self.route.call, *self.owners[:-1], self.entry, self.owners[-1]]

    @property
    def is_flask(self) -> bool:
        return any(owner.callee in (*FLASK_APPS, "Blueprint") for owner in self.owners)


class RoutedApps:
    def __init__(self, site: FrameworkSite, program: PythonProgram, names: list[str]) -> None:
        """`names` are the files that may have a route for /robots.txt."""
        self._site, self._program, self._names = site, program, names

    def _registrations(self, names: list[str]) -> list[SetUpCall]:
        modules = (self._program.module(self._program.files.file(name)) for name in names)
        return [found for module in modules for found in registrations_in(module.namespace)]

    @cached_property
    def _set_up(self) -> list[SetUpCall]:
        return self._registrations(files_with(self._site, _SET_UP))

    def layers(self) -> Iterator[list[Layer]]:
        """A list for each file with a route, since each can be another application's."""
        routes = [
            found
            for found in self._registrations(self._names)
            if found.view and found.path.endswith((_URL, f"{_URL}/"))
        ]
        self._site.explained.update(route.call.file.name for route in routes)
        placed = [one for route in routes for one in self._placed(route, route.path, [], route.call)]
        at_root = [one for one in placed if one.url.rstrip("/") == _URL]
        first_in_file = {one.route.call.file: one for one in reversed(at_root)}
        for one in reversed(first_in_file.values()):
            yield list(self._route_layers(one))
        if at_root:
            return
        if static := [layer for found in self._set_up for layer in self._static_layers(found)]:
            app = next((found.call for found in self._set_up if found.call.callee in APPLICATIONS), None)
            yield [*self._login_layers([app] if app else [], "static"), static[0]]
        elif not self._may_send_any_file():
            yield list(self._unrouted_layers(placed))
        elif placed:
            why = f"is at {placed[0].url}, and what answers /robots.txt is not known"
            raise placed[0].route.call.not_followed(why)

    def _placed(self, route: SetUpCall, url: str, owners: list[Term], entry: Term) -> Iterator[_PlacedRoute]:
        """Goes up from a route through each router that it is in."""
        written = entry.receiver
        owner = written.follow() if written else entry
        includes = self._includes(owner)
        if not includes:
            is_named_app = written is None or written.code.lower().endswith(("app", "application"))
            if written and owner.callee not in APPLICATIONS and not is_named_app:
                raise written.not_followed("has a route for robots.txt, and its prefix is not known")
            yield _PlacedRoute(route, url, [*owners, owner], entry)
        for found in includes:
            prefixes = [_prefix(found.call), _prefix(owner)]
            if owner.callee == "Blueprint" and "url_prefix" in found.call.keywords:
                prefixes.pop()  # the registration's replaces the blueprint's own
            yield from self._placed(route, found.path + "".join(prefixes) + url, [*owners, owner], found.call)

    def _includes(self, owner: Term) -> list[SetUpCall]:
        """The calls that add a router, or mount an application, in another."""
        if owner.callee not in (*_ROUTERS, "FastAPI", "Starlette"):
            return []
        children = [(found, found.child.follow()) for found in self._set_up if found.child]
        own = [found for found, child in children if child.node is owner.node]
        if own or owner.callee not in _ROUTERS:
            return own
        # It can be one of those that are added in a loop.
        possible = [found for found, child in children if not isinstance(child.node, ast.Call)]
        if not possible or any(_prefix(found.call) for found in possible):
            raise owner.not_followed("has a route for robots.txt, and nothing in sight adds it at the root")
        return possible[:1]

    def _route_layers(self, placed: _PlacedRoute) -> Iterator[Layer]:
        route = placed.route
        if not route.is_certain:
            raise route.call.not_followed("is added under a condition")
        for dependencies in filter(None, (call.keywords.get("dependencies") for call in placed.calls)):
            if _CHECKS_ACCESS.search(dependencies.code):
                raise dependencies.not_followed("can refuse the request for /robots.txt")
        if not placed.is_flask:
            yield from self._earlier_layers(placed)
        assert route.view
        blueprints = [string_of(owner.argument(0)) for owner in placed.owners if owner.callee == "Blueprint"]
        names = [*reversed(blueprints), getattr(route.view.follow().node, "name", "")]
        yield from self._login_layers(placed.owners, ".".join(filter(None, names)))
        view = read_view(route.view)
        if isinstance(view.answer, SentText) and view.answer.bare and _sends_json(placed):
            reason = "FastAPI sends a bare string as one quoted line of JSON"
            yield refusal(view.answer.bare, reason, "add response_class=PlainTextResponse to the route")
        yield from view_layers(self._site, view, self._folders(placed.owners), partial(self._render, placed))

    def _login_layers(self, owners: list[Term], endpoint: str) -> Iterator[Layer]:
        """A blueprint's `before_request` is for its own routes, and another application's for none of these."""
        for found in self._set_up:
            if not found.middleware:
                continue
            node = found.call.node.func if isinstance(found.call.node, ast.Call) else found.call.node
            owner = found.call.at(getattr(node, "value", node)).follow()
            is_for_all = "before_app_request" in found.call.code or owner.callee not in (
                *APPLICATIONS,
                *_ROUTERS,
            )
            if is_for_all or any(owner.node is own.node for own in owners):
                yield from login_layers(found.middleware, endpoint)

    def _earlier_layers(self, placed: _PlacedRoute) -> Iterator[Layer]:
        """Starlette takes the first route or mount that matches."""
        entry = placed.entry
        for found in self._registrations([entry.file.name]):
            receiver = found.call.receiver
            is_of_app = receiver is None or receiver.follow().node is placed.owners[-1].node
            if not is_of_app or found.call.span >= entry.span:
                continue
            if found.view and _CATCH_ALL.fullmatch(found.path):
                raise found.call.not_followed("matches /robots.txt before the route that names it")
            if found.child and found.call.callee.lower() == "mount" and not found.path:
                yield from list(self._static_layers(found)) or [self._empty_mount(found.call, found.child)]

    def _empty_mount(self, call: Term, mounted: Term) -> Layer:
        if mounted.follow().callee != "StaticFiles" or files_named(self._site, ROBOTS_TXT):
            raise call.not_followed("takes every request before the route for /robots.txt")
        reason = f'the folder that {call.file.label} mounts at "/" takes every request first, and has no robots.txt'
        return refusal(call, reason, "move the mount below the routes")

    def _static_layers(self, found: SetUpCall) -> Iterator[Layer]:
        """For an application or a mount that has a folder at the root."""
        call, folder = found.call, None
        if call.callee in FLASK_APPS and _static_url(call) == "":
            folder = self._folders([call]).static[0]
        elif found.child and not found.path and (files := found.child.follow()).callee == "StaticFiles":
            folder = path_of(files.argument(0, "directory"))
        if folder is None:
            return
        starts = (self._site.folder.path, os.path.dirname(call.file.path))
        names = [self._site.folder.name_of(os.path.join(start, folder, ROBOTS_TXT)) for start in starts]
        if (name := self._site.folder.first(names)) and not is_in_built_folder(name):
            yield answers(name, "{} is mounted at the root first", reader=Placement(copier="the application"))

    def _may_send_any_file(self) -> bool:
        for found in self._set_up:
            is_mount = found.call.callee.lower() == "mount" and not found.path
            if is_mount or (found.call.callee in FLASK_APPS and not _static_url(found.call)):
                return True
        names = files_with(self._site, _ANY_PATH)
        return any(_SENDS_FILES.search(self._site.folder.text(name)) for name in names)

    def _unrouted_layers(self, strays: list[_PlacedRoute]) -> Iterator[Layer]:
        apps = [found.call for found in self._set_up if found.call.callee in APPLICATIONS]
        if strays:
            call = strays[0].route.call
            reason = f"the route in {call.file.label} is at {strays[0].url}, and crawlers ask for /robots.txt"
            yield refusal(call, reason, "add the route to the application itself, with no prefix")
            yield from (layer for layer in self._route_layers(strays[0]) if layer.is_source)
        elif apps:
            yield from unrouted_layers(self._site, apps[0], apps[0].callee)

    def _folders(self, owners: list[Term]) -> AppFolders:
        """An application's templates come before a blueprint's."""
        app = owners[-1]
        if app.callee not in FLASK_APPS:
            return AppFolders(self._site.folder.path, [None], [None])
        static = _flask_folder(app, "static")
        return AppFolders(
            os.path.dirname(app.file.path), [static, None], [_flask_folder(app, "template"), None]
        )

    def _render(self, placed: _PlacedRoute, rendered: Rendered, name: str) -> tuple[str, Callable[[], Facts]]:
        config = flask_config(placed.owners[-1])
        variables: dict[str, object] = {"config": config} if config else {}
        for key, value in rendered.context.items():
            setting = re.fullmatch(r"""\w+\.config(?:\[|\.get\()["'](\w+)["'][\])]""", value.follow().code)
            variables[key] = config[setting[1]] if setting and setting[1] in config else data_of(value)
        if placed.is_flask and rendered.is_complete and not files_with(self._site, _ADDS_CONTEXT):
            variables = closed_context(self._site.folder.text(name), _OWN_CONTEXT, variables)
        return "jinja", lambda: Facts(variables, only_production=True)


def _prefix(call: Term) -> str:
    term = call.keywords.get("url_prefix") or call.keywords.get("prefix")
    if term is None or term.truth() is False:
        return ""
    prefix = string_of(term)
    if prefix is None:
        raise term.not_followed("is the prefix of the route for robots.txt, and is computed")
    return prefix.rstrip("/")


def _sends_json(placed: _PlacedRoute) -> bool:
    for call in placed.calls:
        if chosen := call.keywords.get("response_class") or call.keywords.get("default_response_class"):
            return "JSON" in chosen.code
    app = placed.owners[-1]
    if app.callee not in APPLICATIONS and b"fastapi" in placed.route.call.file.data:
        raise placed.route.call.not_followed("returns a bare string, which FastAPI sends as JSON by default")
    return app.callee == "FastAPI"


def _flask_folder(app: Term, kind: str) -> str | None:
    term = app.keywords.get(f"{kind}_folder")
    folder = path_of(term) if term else {"static": "static", "template": "templates"}[kind]
    return None if folder is None else os.path.join(os.path.dirname(app.file.path), folder)


def _static_url(app: Term) -> str | None:
    """Empty for the root; None where it is not known."""
    term = app.argument(1, "static_url_path")
    if term is None or (isinstance(term.node, ast.Constant) and term.node.value is None):
        folder = app.keywords.get("static_folder")
        return "" if string_of(folder) == "" else "/static"
    url = string_of(term)
    return None if url is None else url.rstrip("/")

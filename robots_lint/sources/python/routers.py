"""Flask, FastAPI and Starlette: the routes that name /robots.txt, their prefixes, and the folders at the root."""

import ast
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, may_intercept
from robots_lint.sources.python.apps import (
    AppFolders,
    closed_context,
    files_named,
    files_with,
    refusal,
    served_folder,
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
from robots_lint.sources.python.terms import FUNCTIONS, PythonProgram, Term
from robots_lint.sources.python.values import data_of, path_of, string_of
from robots_lint.sources.python.views import Rendered, SentFile, SentText, read_view, require_success
from robots_lint.sources.servers.evidence import container_text, label_of
from robots_lint.sources.templates.facts import Facts

_URL = f"/{ROBOTS_TXT}"
_ROUTERS = ("Blueprint", "APIRouter", "Router")
_SET_UP = (
    *(f"{name}(" for name in (*APPLICATIONS, "StaticFiles", "WhiteNoise", ".middleware")),
    *("register_blueprint", "include_router", "before_request", "before_app_request", "static_url_path"),
)
# What Flask, Jinja and the usual extensions give every template, and the words with which a project adds to that.
_OWN_CONTEXT = """config request session g url_for get_flashed_messages current_user csrf_token
    loop range dict namespace cycler joiner self""".split()
_ADDS_CONTEXT = ("context_processor", "template_global", "jinja_env", "jinja_options")
_CHECKS_ACCESS = re.compile(r"(?i)Depends\([^)]*(?:auth|login|user|token|key|verif)")
# Flask-BasicAuth's login for every view, and a dispatcher that puts the application under a prefix.
_WRAPS_THE_APP = re.compile(
    rb"""(?m)^[^#\n]{0,200}?(BASIC_AUTH_FORCE\W{1,9}True"""
    rb"""|DispatcherMiddleware\([^{]{0,200}\{[^}]{0,200}/\w[\w/-]*["']: *app(?:\.wsgi_app)?\s*[,}])"""
)
_ENTRIES = ("app", "main", "wsgi", "asgi", "run", "server", "index", "__init__")
_UNREAD_OPTIONS = ("dependencies", "subdomain", "host")
_CATCH_ALL = r"""/(?:\{(\w+)(?::path|:str)?\}|<(?:path:|string:|any\([^)]*robots\.txt[^)]*\):)?(\w+)>)"""


class _PlacedRoute(NamedTuple):
    route: SetUpCall
    url: str
    owners: list[Term]  # the routers that it is in, and last the application, as far as they are known
    entries: list[Term]  # the calls that add it to each of those

    @property
    def calls(self) -> list[Term]:
        """Whose options apply to the route, the nearest first."""
        return [call for pair in zip(self.entries, self.owners, strict=True) for call in pair]

    @property
    def position(self) -> list[Span]:
        """Starlette takes the first route or mount that matches."""
        return [entry.span for entry in reversed(self.entries)]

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

    @cached_property
    def _wildcards(self) -> list[_PlacedRoute]:
        """The routes and mounts at the root that take /robots.txt among other paths, in their order."""
        names = files_with(self._site, ('"/<', "'/<", '"/{', "'/{"))
        names = [name for name in names if re.search(f"{_CATCH_ALL}[\"']", self._site.folder.text(name))]
        routes = [found for found in self._registrations(names) if found.view]
        mounts = [found for found in self._set_up if found.call.callee.lower() == "mount"]
        placed: list[_PlacedRoute] = []
        for found in (*routes, *mounts):
            with suppress(CannotTell):  # a prefix that is not known is seldom empty
                placed += self._placed(found, found.path, [], [found.call])
        at_root = [one for one in placed if re.fullmatch(_CATCH_ALL if one.route.view else "", one.url)]
        return sorted(at_root, key=lambda one: one.position)

    def layers(self) -> Iterator[list[Layer]]:
        """A list for each file with a route, since each can be another application's."""
        routes = self._registrations(self._names)
        routes = [found for found in routes if found.view and found.path.rstrip("/").endswith(_URL)]
        self._site.explained.update(route.call.file.name for route in routes)
        placed = [one for route in routes for one in self._placed(route, route.path, [], [route.call])]
        first_in_file = {one.route.call.file: one for one in reversed(placed) if one.url.rstrip("/") == _URL}
        for one in reversed(first_in_file.values()):
            yield [*self._earlier_layers(one), *self._route_layers(one)]
        if not first_in_file:
            yield list(self._unnamed_layers(placed))

    def _placed(
        self, route: SetUpCall, url: str, owners: list[Term], entries: list[Term]
    ) -> Iterator[_PlacedRoute]:
        """Goes up from a route through each router that it is in."""
        written = entries[-1].receiver
        owner = written.follow() if written else entries[-1]
        includes = self._includes(owner)
        if not includes:
            is_named_app = written is None or written.code.lower().endswith(("app", "application"))
            if written and owner.callee not in APPLICATIONS and not is_named_app:
                raise written.not_followed("has a route for robots.txt, and its prefix is not known")
            yield _PlacedRoute(route, url, [*owners, owner], entries)
        for found in includes:
            prefixes = [found.path, _prefix(found.call), _prefix(owner)]
            if owner.callee == "Blueprint" and "url_prefix" in found.call.keywords:
                prefixes.pop()  # the registration's replaces the blueprint's own
            added = route._replace(is_certain=route.is_certain and found.is_certain)
            yield from self._placed(added, "".join(prefixes) + url, [*owners, owner], [*entries, found.call])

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
        return [possible[0]._replace(is_certain=True)]

    def _route_layers(self, placed: _PlacedRoute) -> Iterator[Layer]:
        route = placed.route
        assert route.view
        if not route.is_certain:
            raise placed.entries[-1].not_followed("adds the route for /robots.txt only under a condition")
        if route.call.file is not placed.owners[0].file and not self._may_be_loaded(route.call.file.name):
            raise route.call.not_followed("is in a file that nothing imports")
        if self._is_after_the_start(route.call):
            raise route.call.not_followed("comes after the line that starts the server")
        if parameter := _required_parameter(placed, route.view.follow()):
            raise parameter.not_followed("is a required query parameter, so FastAPI answers 422")
        options = (call.keywords.get(key) for call in placed.calls for key in _UNREAD_OPTIONS)
        if option := next(filter(None, options), None):
            raise option.not_followed("can keep the request for /robots.txt from its route")
        if _CHECKS_ACCESS.search(route.view.follow().code):
            raise route.view.not_followed("has a dependency that can ask for a login")
        require_success(route.call.keywords.get("status_code"))
        blueprints = [string_of(owner.argument(0)) for owner in placed.owners if owner.callee == "Blueprint"]
        names = [*reversed(blueprints), getattr(route.view.follow().node, "name", "")]
        yield from self._login_layers(placed.owners, ".".join(filter(None, names)))
        found = re.fullmatch(_CATCH_ALL, placed.url)
        captured = {found[1] or found[2]: route.call.made(ast.Constant(ROBOTS_TXT))} if found else {}
        view = read_view(route.view, captured)
        if found and not (isinstance(view.answer, SentFile) and view.answer.name == ROBOTS_TXT):
            raise route.call.not_followed("takes /robots.txt among other paths")
        if isinstance(view.answer, SentText) and view.answer.bare and _sends_json(placed):
            reason = "FastAPI sends a bare string as one quoted line of JSON"
            yield refusal(view.answer.bare, reason, "add response_class=PlainTextResponse to the route")
        yield from view_layers(self._site, view, self._folders(placed.owners), partial(self._render, placed))

    def _is_after_the_start(self, route: Term) -> bool:
        """That matters only where the file is run as a script."""
        if not re.search(rb"(?m)^if __name__ ==.*\s+app\.run\(", route.file.data[: route.span[0]]):
            return False
        script = re.escape(os.path.basename(route.file.name).lower())
        return re.search(rf"python3?\W+{script}", container_text(self._site)) is not None

    def _may_be_loaded(self, name: str) -> bool:
        stem = os.path.basename(name).removesuffix(".py")
        return stem in _ENTRIES or bool(files_with(self._site, (f" {stem}", f".{stem}")))

    def _login_layers(self, owners: list[Term], endpoint: str) -> Iterator[Layer]:
        """A blueprint's `before_request` is for its own routes, and another application's for none of these."""
        for name in files_with(self._site, ("BASIC_AUTH_FORCE", "DispatcherMiddleware(")):
            if wrapper := _WRAPS_THE_APP.search(self._site.folder.read(name)):
                reason = f"{label_of(self._site, name)} can put the whole application behind a login or under a prefix"
                yield may_intercept(name, wrapper.span(1), reason, stage=Stage.FILES)
        for found in self._set_up:
            if not found.middleware:
                continue
            node = found.call.node.func if isinstance(found.call.node, ast.Call) else found.call.node
            owner = found.call.at(getattr(node, "value", node)).follow()
            is_known = owner.callee in (*APPLICATIONS, *_ROUTERS) and "before_app_" not in found.call.code
            if not is_known or any(owner.node is own.node for own in owners):
                yield from login_layers(found.middleware, endpoint)

    def _earlier_layers(self, placed: _PlacedRoute) -> Iterator[Layer]:
        """What gets the request before a route that names it."""
        if placed.is_flask:
            wrappers = [found for found in self._set_up if found.call.callee == "WhiteNoise"]
            yield from (layer for found in wrappers for layer in self._static_layers(found))
            return
        for other in self._wildcards:
            if other.owners[-1].node is placed.owners[-1].node and other.position < placed.position:
                yield from list(self._static_layers(other.route)) or [self._taken_by(other.route)]

    def _taken_by(self, found: SetUpCall) -> Layer:
        call, is_a_folder = found.call, found.child and found.child.follow().callee == "StaticFiles"
        if not is_a_folder or files_named(self._site, ROBOTS_TXT):
            raise call.not_followed("takes /robots.txt before the route that names it")
        reason = f'the folder that {call.file.label} mounts at "/" takes every request first, and has no robots.txt'
        return refusal(call, reason, "move the mount below the routes")

    def _static_layers(self, found: SetUpCall) -> Iterator[Layer]:
        """For an application, a blueprint, a wrapper or a mount that has a folder at the root."""
        call, folder = (found.child or found.call).follow(), None
        if call.callee in (*FLASK_APPS, "Blueprint") and _has_static_at_root(call):
            folder = _flask_folder(call, "static")
        elif call.callee in ("StaticFiles", "WhiteNoise") and not found.path:
            folder = path_of(call.argument(call.callee == "WhiteNoise", "directory", "root"))
        if folder is not None:
            starts = (self._site.folder.path, os.path.dirname(call.file.path))
            folders = [os.path.join(start, folder) for start in starts]
            yield from served_folder(self._site, folders, call.callee)

    def _unnamed_layers(self, strays: list[_PlacedRoute]) -> Iterator[Layer]:
        """For a site in which no route at the root names /robots.txt. `strays` are those at other URLs."""
        apps = [found.call for found in self._set_up if found.call.callee in APPLICATIONS]
        first = self._wildcards[0] if self._wildcards else None
        static = [layer for found in self._set_up for layer in self._static_layers(found)]
        if static and not (first and first.route.view and not first.is_flask):
            yield from (*self._login_layers(apps[:1], "static"), static[0])
            return
        if first and first.route.view:
            with suppress(CannotTell):
                yield from list(self._route_layers(first))
                self._site.explained.add(first.route.call.file.name)
                return
        is_sure = not first and not any(map(_has_static_at_root, apps))
        if strays:
            call = strays[0].route.call
            if not is_sure:
                raise call.not_followed(f"is at {strays[0].url}, and what answers /robots.txt is not known")
            reason = f"the route in {call.file.label} is at {strays[0].url}, and crawlers ask for /robots.txt"
            yield refusal(call, reason, "add the route to the application itself, with no prefix")
            yield from (layer for layer in self._route_layers(strays[0]) if layer.is_source)
        elif apps:
            yield from unrouted_layers(self._site, apps[0], is_sure=is_sure)

    def _folders(self, owners: list[Term]) -> AppFolders:
        """An application's folders come before a blueprint's."""
        if owners[-1].callee not in FLASK_APPS:
            return AppFolders(self._site.folder.path, [None], [None])
        static = [_flask_folder(owner, "static") for owner in reversed(owners)]
        templates = [_flask_folder(owner, "template") for owner in reversed(owners)]
        return AppFolders(os.path.dirname(owners[-1].file.path), static, templates)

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


def _required_parameter(placed: _PlacedRoute, view: Term) -> Term | None:
    """FastAPI looks in the query for one with no default and no type, such as a bare `request`."""
    is_fastapi = placed.owners[-1].callee == "FastAPI" and placed.route.call.callee in ("get", "api_route")
    if not is_fastapi or not isinstance(view.node, FUNCTIONS):
        return None
    parameters = view.node.args.args[: len(view.node.args.args) - len(view.node.args.defaults)]
    bare = [one for one in parameters if not one.annotation and f"{{{one.arg}" not in placed.url]
    return view.at(bare[0]) if bare else None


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


def _has_static_at_root(app: Term) -> bool:
    url = app.keywords.get("static_url_path") or app.keywords.get("static_folder")
    return string_of(url) in ("", "/") and "url_prefix" not in app.keywords

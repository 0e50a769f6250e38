"""An application of Express, Hono or Fastify: what it registers, in order, and what meets /robots.txt."""

import os
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.calls import REQUEST
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.node import NodeCalls
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Native,
    Record,
    RegExp,
    Reply,
    Scope,
    Thrown,
    awaited,
)
from robots_lint.sources.javascript.responses import NodeResponse, call_on_demand, text_of_result
from robots_lint.sources.javascript.syntax import Module, parameters
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown, Unsupported, literal, plain, unknown
from robots_lint.text import decode


class ServerKind(NamedTuple):
    name: str
    makes_app: str  # a pattern for the keys of the functions that do
    is_in_order: bool = True  # or else a route beats a static folder and a wildcard, wherever it stands
    takes_context: bool = False  # a handler gets one argument and returns a Response
    sends_result: bool = False  # a handler that gets `(req, res)` can also return the text


_KINDS = (
    ServerKind("Express", r"express (?:default|\*|\*\.default|(?:default\.|\*\.)?Router)"),
    ServerKind("Hono", r"(?:hono(?:/\w+)?|@hono/zod-openapi) (?:\*\.)?\w*Hono", takes_context=True),
    ServerKind(
        "Fastify", r"fastify (?:\*\.)?(?:default|\*|[fF]astify)", is_in_order=False, sends_result=True
    ),
)
_MAKES_STATIC = re.compile(
    r"express (?:\w+\.|\*\.)?static|(?:serve-static|sirv) (?:default|\*)|\S*hono\S* serveStatic"
)
_STATIC_PLUGIN = re.compile(r"@?fastify[/-]static .*")
_PLUGIN_WRAPPER = re.compile(r"(?:fastify-plugin|express-async-handler) .*|hono/factory createMiddleware")
_ROUTES = ("get", "all")
_OTHER_METHODS = (
    "post put patch delete options head set enable disable engine addHook onError notFound".split()
)
_ANY_PATH = re.compile(r"/?\*\w*|/\{\*\w+\}|/\(\.\*\)|/:\w+\??")
_MAY_REGISTER = re.compile(rb"(?i)robots|static|sirv")
_READS_A_FILE = re.compile(rb"sendFile|readFile")
_CAN_REFUSE = re.compile(rb"(?i)redirect|status|\.(?:send|end|json|text|code)\(|throw|next\(\w")
_TESTS_LOGIN = re.compile(
    r"(?i)auth|session|token|user(?!.?agent)|api.?key|secret|passw|log(?:ged)?_?in|cookie|verif|jwt"
)
# By its package or its name, of a middleware whose code is not seen.
_LOCKS_THE_SITE = re.compile(
    r"(?i)basic.?auth|bearer.?auth|\bjw[tk]\b|authenticate\b|(?:require|ensure)s?_?(?:auth|log|user)|proxy"
)
_MOST_DEPTH = 10  # of applications that are mounted in each other


class Role(Enum):
    """In Fastify's order."""

    MIDDLEWARE = auto()  # it gets /robots.txt, and can pass it on
    ROUTE = auto()  # for /robots.txt
    STATIC = auto()
    CATCH_ALL = auto()  # it answers every request that gets that far
    MOUNT = auto()


class Registration(NamedTuple):
    role: Role
    path: str | None  # None where it is not known
    value: object  # the handler, the folder or the mounted application
    module: Module
    span: Span


class App(NamedTuple):
    kind: ServerKind
    value: Unknown
    registrations: list[Registration]


class AppCalls(NodeCalls):
    def __init__(self, interpreter: Interpreter, folder: str) -> None:
        super().__init__(interpreter, folder)
        self._apps: dict[str, App] = {}  # by the key of their value
        self._static_folders: dict[str, str] = {}
        self._callbacks: list[object] = []
        self._unwrapped: list[object] = []  # a Fastify plugin among these works on the application around it
        self._started: set[str] = set()  # the keys of the applications that get requests

    def load(self, path: str) -> tuple[ServerKind, list[Registration]] | None:
        """Run the server's file. Gives what its application has, in the order that a request meets it."""
        main = self.interpreter.main
        if path == main.path:
            self.interpreter.export("default")
        else:
            specifier = "./" + os.path.relpath(path, os.path.dirname(main.path)).replace(os.sep, "/")
            self.interpreter.require(specifier, main.root, Scope(main))
        self.need_code_with(_MAY_REGISTER)
        entries = [entry for app in self._apps.values() for entry in app.registrations]
        mounted = {entry.value.value.key for entry in entries if isinstance(entry.value, App)}
        # A router that is not mounted in sight has no known path.
        tops = [
            key for key, app in self._apps.items() if key not in mounted and "Router" not in app.value.name
        ]
        tops = [key for key in tops if key in self._started] or tops
        if len(tops) != 1:
            return None
        return self._apps[tops[0]].kind, self._in_order(self._apps[tops[0]])

    def _in_order(self, app: App) -> list[Registration]:
        entries = list(self._flattened(app, "", 0))
        if not app.kind.is_in_order:
            entries.sort(key=lambda entry: entry.role.value)
        return entries

    def _flattened(self, app: App, prefix: str | None, depth: int) -> Iterator[Registration]:
        for entry in app.registrations:
            self._run.budget.spend(1)
            path = None if prefix is None or entry.path is None else (prefix + entry.path).rstrip("/")
            is_private_hook = entry.role is Role.MIDDLEWARE and app.value.name == "plugin"
            if is_private_hook and all(other.role is Role.MIDDLEWARE for other in app.registrations):
                continue
            if not isinstance(entry.value, App):
                yield entry._replace(path=path)
            elif depth < _MOST_DEPTH:
                yield from self._flattened(entry.value, path, depth + 1)

    def path_function(self, function: Unknown, args: list[object]) -> object:
        for kind in _KINDS:
            if re.fullmatch(kind.makes_app, function.key):
                return self._new_app(kind, function.key).value
        if _MAKES_STATIC.fullmatch(function.key) and args:
            middleware = self._heap.fresh(function)
            self._static_folders[middleware.key] = self._static_folder(args[0])
            return middleware
        if _PLUGIN_WRAPPER.fullmatch(function.key) and args:
            self._unwrapped.append(args[0])
            return args[0]
        return super().path_function(function, args)

    def _new_app(self, kind: ServerKind, name: str) -> App:
        value = Unknown(name, NOWHERE, f"<app {len(self._apps)}>")
        self._apps[value.key] = App(kind, value, [])
        return self._apps[value.key]

    def _static_folder(self, setting: object) -> str:
        """Empty where it is not known."""
        if not isinstance(setting, Record):
            return self.locate(setting)
        if setting.rest or "rewriteRequestPath" in setting:
            return ""
        return self.locate(*(setting.read(key) for key in ("root", "path") if key in setting))

    def member(self, owner: Unknown, name: str, value: Unknown, module: Module) -> object:
        app = self._apps.get(owner.key)
        if name in ("listen", "fetch"):
            self._started.add(owner.key)
        if app and name in (*_ROUTES, *_OTHER_METHODS, "use", "route", "register", "basePath"):
            return Native(partial(self._call, app, name, module))
        return super().member(owner, name, value, module)

    def _call(self, app: App, method: str, module: Module, args: list[object], span: Span) -> object:
        args = [awaited(self._run.known(arg)) for arg in args]
        self._callbacks += args

        def add(role: Role, path: str | None, value: object) -> None:
            app.registrations.append(Registration(role, path, value, module, span))

        if method == "get" and len(args) == 1:  # Express reads a setting so
            return self._heap.fresh(unknown("a setting of the application", span))
        if method == "basePath" and args:
            inner = self._new_app(app.kind, "basePath")
            add(Role.MOUNT, plain(args[0]), inner)
            return inner.value
        if method == "register" and args:
            found = self._plugin(app, args)
        elif method == "addHook" and args[1:] and plain(args[0]) in ("onRequest", "preHandler"):
            found = [(Role.MIDDLEWARE, "", args[1])]
        elif method == "route" and len(args) == 1:
            found = self._route_options(args[0])
        elif method in (*_ROUTES, "use", "route") and args:
            found = self._handlers(app, method, args)
        else:
            found = []
        for role, path, value in found:
            add(role, path, value)
        is_express_route = method == "route" and len(args) == 1 and not isinstance(args[0], Record)
        return self._heap.fresh(app.value) if is_express_route else app.value

    def _handlers(self, app: App, method: str, args: list[object]) -> list[tuple[Role, str | None, object]]:
        has_path = method != "use" or (len(args) > 1 and self._may_be_path(args[0]))
        paths = _paths(args[0]) if has_path else [""]
        handlers = args[1:] if has_path else args
        found: list[tuple[Role, str | None, object]] = []
        for path in paths:
            prefix = path and re.sub(r"/?\*$", "", path)
            for handler in handlers:
                key = handler.key if isinstance(handler, Unknown) else ""
                if key in self._apps:
                    found.append((Role.MOUNT, prefix, self._apps[key]))
                elif key in self._static_folders:
                    found.append((Role.STATIC, prefix, self._static_folders[key]))
                elif "robots" in self.origins.get(key, ""):
                    found.append((Role.ROUTE, "/robots.txt", handler))
                elif path and path.endswith("/robots.txt"):
                    # What stands before a route's last handler, or is only used, is taken for middleware.
                    is_route = handler is handlers[-1] and (method != "use" or isinstance(handler, Function))
                    found.append((Role.ROUTE if is_route else Role.MIDDLEWARE, path, handler))
                elif _takes_any_path(method, path):
                    found.append(
                        (Role.CATCH_ALL if is_last(app.kind, handler) else Role.MIDDLEWARE, "", handler)
                    )
        return found

    def _may_be_path(self, value: object) -> bool:
        if isinstance(value, Unknown):
            return not any(value.key in known for known in (self.origins, self._apps, self._static_folders))
        return not isinstance(value, Function)

    def _route_options(self, options: object) -> list[tuple[Role, str | None, object]]:
        """Fastify's long form."""
        if not isinstance(options, Record):
            return []
        path = plain(options.read("url")) or plain(options.read("path")) or ""
        is_get = "GET" in _paths(options.read("method"))
        return (
            [(Role.ROUTE, path, options.read("handler"))] if is_get and path.endswith("/robots.txt") else []
        )

    def _plugin(self, app: App, args: list[object]) -> list[tuple[Role, str | None, object]]:
        plugin, options = [*args, Record()][:2]
        if not isinstance(options, Record):
            return []
        prefix = "" if options.read("prefix") is UNDEFINED else plain(options.read("prefix"))
        if isinstance(plugin, Record):  # from `import()`
            plugin = plugin.read("default")
        if isinstance(plugin, Unknown) and _STATIC_PLUGIN.fullmatch(plugin.key):
            return (
                []
                if options.read("serve") is False
                else [(Role.STATIC, prefix, self._static_folder(options))]
            )
        if not isinstance(plugin, Function):
            return []
        is_shared = any(plugin is other for other in self._unwrapped)
        inner, done = (
            app if is_shared else self._new_app(app.kind, "plugin"),
            Native(lambda args, span: UNDEFINED),
        )
        self._callbacks = [value for value in self._callbacks if value is not plugin]
        self.interpreter.call_and_await(plugin, [inner.value, options, done])
        return [] if is_shared else [(Role.MOUNT, prefix, inner)]

    def answer(self, kind: ServerKind, handler: object) -> Text | None:
        """None where it passes the request on. A file that is sent is one unknown value.

        Raises Unsupported where crawlers get no text.
        """
        # Other handlers can have run before, and changed what this one prints.
        others = [value for value in self._callbacks if value is not handler]
        self._heap.escape(others, unknown("another handler", (0, 0), volatile=True))
        self.interpreter.packages = self if may_read_a_file(handler) else None
        passes: list[Span] = []
        pass_on = Native(lambda args, span: passes.append(span))
        if kind.takes_context:
            result, span = call_on_demand(self.interpreter, handler, [_hono_context(), pass_on])
            return None if passes else text_of_result(self._run, result, span)
        response = NodeResponse(self.interpreter)
        end = response.value["end"]
        assert isinstance(end, Native)
        if not kind.sends_result:  # Fastify's starts from the folder of a plugin
            response.value["sendFile"] = Native(lambda args, span: end.call([self._sent_file(args)], span))
        request = unknown(REQUEST, (0, 0))
        result, span = call_on_demand(self.interpreter, handler, [request, response.value, pass_on])
        if kind.sends_result and isinstance(result, Text | Unknown):
            end.call([result], span)
        return None if passes and not response.has_ended else response.text(span)

    def looks_like_a_guard(self, middleware: object) -> bool:
        """By its code, or else by its package or its name. With four parameters, a function handles errors."""
        if isinstance(middleware, Function):
            return len(parameters(middleware.node)) < 4 and bool(
                _CAN_REFUSE.search(middleware.node.text or b"")
            )
        words = (
            f"{self.origins.get(middleware.key)} {middleware.name}" if isinstance(middleware, Unknown) else ""
        )
        return _LOCKS_THE_SITE.search(words) is not None and not re.search("robots|/api", words)

    def may_refuse(self, kind: ServerKind, middleware: Function) -> bool:
        """Whether it can turn away a crawler for its path, or because it has not logged in.

        One that does so for another reason, such as the scheme or a rate limit, is taken to let it through.
        """
        passes: list[bool] = []
        pass_on = Native(
            lambda args, span: passes.append(not args or not isinstance(args[0], Record | Unknown))
        )
        response, request, before = (
            NodeResponse(self.interpreter),
            _crawlers_request(),
            len(self._run.conditions),
        )
        args = [_hono_context(request), pass_on] if kind.takes_context else [request, response.value, pass_on]
        self.interpreter.packages = None  # so that none of its code is put off
        try:
            self.interpreter.call_and_await(middleware, args)
            is_refused = response.has_ended if kind.sends_result else not any(passes)
        except Thrown:
            is_refused = b"throw" in (middleware.node.text or b"")  # else the request lacks what it reads
        except Unsupported:
            return _TESTS_LOGIN.search(decode(middleware.node.text or b"")) is not None
        tested = [condition.subject.name for condition in self._run.conditions[before:]]
        if not tested:  # it may have given `next` to code that is not followed
            return is_refused and (
                response.has_ended or bool(passes) or not self._heap.has_escaped(response.value)
            )
        return is_refused and any(map(_TESTS_LOGIN.search, tested))

    def _sent_file(self, args: list[object]) -> Unknown:
        roots = [arg.read("root") for arg in args[1:] if isinstance(arg, Record) and "root" in arg]
        name = plain(args[0]) if args else None
        if roots and name:
            return self.content_of(self.locate(roots[0], literal(name.lstrip("/"), NOWHERE)))
        return self.content_of(self.locate(*args[:1]))


def may_read_a_file(handler: object) -> bool:
    return isinstance(handler, Function) and _READS_A_FILE.search(handler.node.text or b"") is not None


def _paths(value: object) -> list[str | None]:
    items = value if isinstance(value, list) else [value]
    return [
        re.sub(r"^\^|\$$|\\", "", item.source) if isinstance(item, RegExp) else plain(item) for item in items
    ]


def _takes_any_path(method: str, path: str | None) -> bool:
    if method == "use" and path in ("", "/"):
        return True
    return path is not None and _ANY_PATH.fullmatch(path) is not None


def is_last(kind: ServerKind, handler: object) -> bool:
    """A handler with no `next` parameter cannot pass the request on."""
    return isinstance(handler, Function) and len(parameters(handler.node)) <= (1 if kind.takes_context else 2)


def _crawlers_request() -> Record:
    """With the keys of Express, Fastify and Hono. A crawler has no session, and sends no credentials."""

    def header(args: list[object], span: Span) -> object:
        name = (plain(args[0]) if args else None) or "a header"
        return UNDEFINED if _TESTS_LOGIN.search(name) else unknown(name, span)

    request = Record(dict.fromkeys(("path", "url", "originalUrl"), literal("/robots.txt", NOWHERE)))
    request.update(
        method=literal("GET", NOWHERE), user=UNDEFINED, session=Record(), cookies=Record(), query=Record()
    )
    request.update(
        get=Native(header), header=Native(header), isAuthenticated=Native(lambda args, span: False)
    )
    request["headers"] = headers = Record(authorization=UNDEFINED, cookie=UNDEFINED)
    request.rest = headers.rest = unknown(REQUEST, (0, 0))
    return request


def _hono_context(request: Record | None = None) -> Record:
    context, status = Record(req=request) if request else Record(), [UNDEFINED]

    def reply(args: list[object], span: Span) -> Reply:
        body, given = [*args, UNDEFINED, UNDEFINED][:2]
        if isinstance(given, Record):
            given = given.read("status")
        return Reply(body, status[-1] if given is UNDEFINED else given, span)

    context["text"] = context["body"] = Native(reply)
    context["status"] = Native(lambda args, span: status.extend(args[:1]))
    context["header"] = Native(lambda args, span: UNDEFINED)
    context.rest = unknown(REQUEST, (0, 0))
    return context

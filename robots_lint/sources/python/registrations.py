"""The calls that set up an application of Flask, FastAPI or Starlette."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.sources.python.bindings import statements_in
from robots_lint.sources.python.terms import FUNCTIONS, PythonScope, Term
from robots_lint.sources.python.values import data_of, string_of

FLASK_APPS = ("Flask", "Quart")
APPLICATIONS = (*FLASK_APPS, "FastAPI", "Starlette")
_DECORATORS = ("route", "get", "api_route")
_ADDS_ROUTE = ("add_url_rule", "add_api_route", "add_route", "Route")
_ADDS_ROUTER = ("register_blueprint", "include_router")
_DECORATES_MIDDLEWARE = re.compile(r"\.(?:before_(?:app_)?request$|middleware\()")
_ADDS_MIDDLEWARE = ("add_middleware", "before_request", "before_app_request")
_MOUNTS = ("mount", "Mount")


class SetUpCall(NamedTuple):
    """A route, a router or a mount that is added, or else the making of an application or a blueprint."""

    call: Term
    is_certain: bool  # that it runs
    path: str = ""  # without the closing slash of a mount
    view: Term | None = None
    child: Term | None = None  # the router, or what is mounted
    middleware: Term | None = None  # a function that gets each request first


def registrations_in(namespace: PythonScope) -> Iterator[SetUpCall]:
    """In order, with those inside functions, such as a factory."""
    for statement, tests in statements_in(namespace.body):
        term = Term(statement, namespace)
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            found = [
                _route(term.at(call), term) for call in statement.decorator_list if _word(call) in _DECORATORS
            ]
            found += [
                SetUpCall(term.at(decorator), True, middleware=term)
                for decorator in statement.decorator_list
                if _DECORATES_MIDDLEWARE.search(term.at(decorator).code)
            ]
            found += registrations_in(term.entered())
        elif isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return):
            found = list(_calls_in(term, statement))
        else:
            continue
        for registration in filter(None, found):
            runs = namespace.holds(tests)
            if runs is not False:
                yield registration._replace(is_certain=bool(runs) and registration.is_certain)


def _word(node: ast.AST) -> str:
    """The last word of what a call calls, as it is written."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _calls_in(term: Term, node: ast.AST, prefix: str = "") -> Iterator[SetUpCall | None]:
    """`prefix` is that of the Mount whose list of routes this is."""
    word, call = _word(node), term.at(node)
    if word in (*APPLICATIONS, "Blueprint"):
        yield SetUpCall(call, True)
    elif word in _ADDS_ROUTER:
        yield SetUpCall(call, True, child=call.argument(0, "blueprint", "router"))
    elif word in _ADDS_MIDDLEWARE and call.arguments:
        given = call.arguments[0].follow()
        function = (given.member("dispatch") or given).follow()
        if isinstance(function.node, FUNCTIONS):
            yield SetUpCall(call, True, middleware=function)
    elif word == "WhiteNoise" and "prefix" not in call.keywords:
        yield SetUpCall(call, True, child=call)
    elif word in _ADDS_ROUTE:
        view = (
            call.argument(2, "view_func") if word == "add_url_rule" else call.argument(1, "endpoint", "route")
        )
        yield _route(call, view, prefix)
    elif word in _MOUNTS and (path := string_of(call.argument(0, "path"))) is not None:
        prefix += path.rstrip("/")
        yield SetUpCall(call, True, prefix, child=call.argument(1, "app"))
    for child in ast.iter_child_nodes(node):
        yield from _calls_in(term, child, prefix)


def _route(call: Term, view: Term | None, prefix: str = "") -> SetUpCall | None:
    path, methods = string_of(call.argument(0, "rule", "path")), call.keywords.get("methods")
    if path is None or view is None:
        return None
    if methods and isinstance(listed := data_of(methods), list) and "GET" not in str(listed).upper():
        return None
    return SetUpCall(call, True, prefix + path, view)


def flask_config(app: Term) -> dict[str, object]:
    """What the code beside the application puts into its config, since the last step that can set anything."""
    config: dict[str, object] = {}
    if app.callee not in FLASK_APPS:
        return config
    for statement, tests in statements_in(app.namespace.body):
        if isinstance(statement, FUNCTIONS) and any(
            _config_values(app.at(node)) != {} for node in ast.walk(statement)
        ):
            return {}  # it can be called at any time
        values = _config_values(app.at(statement))
        if values is None:
            config.clear()
        elif tests:
            config = {key: value for key, value in config.items() if key not in values}
        else:
            config |= {key: data_of(value) for key, value in values.items()}
    return config


def _config_values(statement: Term) -> dict[str, Term] | None:
    match statement.node:
        case ast.Assign([ast.Subscript(ast.Attribute(attr="config"), key)], value):
            name = string_of(statement.at(key))
            return {name: statement.at(value)} if name else None
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(attr="config"), method)) as node):
            call = statement.at(node)
            if method == "from_object" and call.arguments:
                return _constants_of(call.arguments[0].follow())
            entries = call.arguments[0].entries() if call.arguments else {}
            if method not in ("update", "from_mapping") or entries is None or "" in call.keywords:
                return None
            return entries | call.keywords
    return {}


def _constants_of(holder: Term) -> dict[str, Term] | None:
    """The names in capitals of a class and its bases, or of a module."""
    if not isinstance(holder.node, ast.ClassDef | ast.Module):
        return None
    constants: dict[str, Term] = {}
    for base in reversed(getattr(holder.node, "bases", ())):
        constants |= _constants_of(holder.at(base).follow()) or {}
    names = {node.id for node in ast.walk(holder.node) if isinstance(node, ast.Name) and node.id.isupper()}
    return constants | {name: member for name in names if (member := holder.member(name))}

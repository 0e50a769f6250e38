"""What a server of Express, Hono or Fastify answers. What is not found here is left to the search for routes."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from robots_lint.files.paths import ROBOTS_TXT, is_within
from robots_lint.protocol.lines import Positions, Span
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_string,
)
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, may_intercept, turns_away
from robots_lint.sources.frameworks.routes import ROUTE_HANDLER
from robots_lint.sources.frameworks.servers import server_entries
from robots_lint.sources.javascript.apps import (
    AppCalls,
    Registration,
    Role,
    ServerKind,
    is_last,
    may_read_a_file,
)
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.node import ServerModules, outcomes
from robots_lint.sources.javascript.objects import Function
from robots_lint.sources.javascript.reader import read_program
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.names import is_in_built_folder
from robots_lint.sources.servers.code import has_unread_route, routes_in, sends_a_checked_file
from robots_lint.sources.servers.evidence import (
    is_built,
    label_of,
    loose_files,
    plain_files,
    takes_the_url,
    unsent_layers,
)
from robots_lint.sources.source import ALWAYS_FAILS, Setup, Source, undecided
from robots_lint.sources.symbolic.run import Outlook
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unsupported

_Result = TypeVar("_Result")
_Question = Callable[[AppCalls, ServerKind, list[Registration]], _Result]

_STATIC_CALL = re.compile(r"[sS]tatic\w*\(|sirv\(|autoload|sendFile\([^\n]{0,200}\.(?:params|path|url)\b")


class _Step(NamedTuple):
    """A registration, without the values of one run."""

    role: Role
    url: str | None  # None where it is not known, or the handler passes the request on
    name: str  # of the file that registers it
    span: Span | None
    path: str  # of its folder, or of the file that it sends; empty if there is none or it is not known
    handler: str  # the name of the file with its function
    code: bytes | None  # of a middleware


def app_layers(site: FrameworkSite) -> Iterator[Layer]:
    unread = []
    for entry in server_entries(site.folder):
        if error := Module(site.folder.locate(entry), site.folder.read(entry)).syntax_error:
            label = label_of(site, entry)
            raise CannotTell(f"{label} cannot be parsed: {error.reason}", f"fix {label}", entry, error.span)
        runs = _runs(site, entry, Outlook(site.environment), partial(_steps, site))
        if not runs and _may_send_files(site, entry):
            unread.append(entry)
        if all(run is None for run in runs):
            continue
        if runs[0] is None or len(set(map(_up_to_the_route, runs))) > 1:
            return
        _explain(site, runs)
        if not site.explained.issuperset(name for name in site.mentions if name.endswith(SCRIPT_EXTENSIONS)):
            _explain(site, _runs(site, entry, Outlook(), partial(_steps, site)))  # of other environments
        yield from _layers(site, entry, max(filter(None, runs), key=len, default=()))
        return
    if unread:
        reason = f"the server in {label_of(site, unread[0])} is too large or too complex to follow"
        yield may_intercept(unread[0], (0, 0), reason)


def _may_send_files(site: FrameworkSite, entry: str) -> bool:
    """Beside a framework, a server without a static folder is an API."""
    code = site.folder.code_with_imports(entry)
    is_a_server = re.search(r"""["'](?:express|hono|fastify)["']""", code) is not None
    return is_a_server and (not is_built(site) or _STATIC_CALL.search(code) is not None)


def _up_to_the_route(steps: tuple[_Step, ...] | None) -> tuple[_Step, ...]:
    """Those that can take /robots.txt."""
    found = [
        step for step in steps or () if step.url in ("", ROBOTS_PATH) and step.role is not Role.MIDDLEWARE
    ]
    routes = [number for number, step in enumerate(found) if step.role is Role.ROUTE]
    return tuple(found[: routes[0] + 1] if routes else found)


def _explain(site: FrameworkSite, runs: list[tuple[_Step, ...] | None]) -> None:
    site.explained.update(step.name for run in runs for step in run or () if step.role is Role.ROUTE)


def _runs(
    site: FrameworkSite, entry: str, outlook: Outlook, question: _Question[_Result]
) -> list[_Result | None]:
    """None for a run that makes no application."""
    folder, path = site.folder, site.folder.locate(entry)

    def evaluate(interpreter: Interpreter) -> _Result | None:
        calls = AppCalls(interpreter, folder.path)
        app = calls.load(path)
        return question(calls, *app) if app else None

    modules = ServerModules(folder.snapshot, folder.root, path)
    return outcomes(path, folder.read(entry), modules, outlook, evaluate)


def _steps(
    site: FrameworkSite, calls: AppCalls, kind: ServerKind, found: list[Registration]
) -> tuple[_Step, ...]:
    found = [one for one in found if one.role is not Role.MIDDLEWARE or calls.looks_like_a_guard(one.value)]
    return tuple(_step(site, calls, kind, one) for one in found)


def _may_refuse(site: FrameworkSite, entry: str, step: _Step) -> bool:
    """Each middleware is run alone, since the conditions of all would multiply."""

    def question(calls: AppCalls, kind: ServerKind, found: list[Registration]) -> bool:
        functions = [one.value for one in found if isinstance(one.value, Function)]
        return any(calls.may_refuse(kind, one) for one in functions if one.node.text == step.code)

    return not step.code or set(_runs(site, entry, Outlook(site.environment), question)) != {False}


def _step(site: FrameworkSite, calls: AppCalls, kind: ServerKind, registration: Registration) -> _Step:
    role, url, value, module, span = registration
    path, handler = as_string(value), ""
    if role is Role.ROUTE and isinstance(value, Function):
        handler = site.folder.name_of(value.scope.module.path)
        if may_read_a_file(value) or not is_last(kind, value):
            with suppress(Unsupported):
                text = calls.answer(kind, value)
                path = calls.file_of(text)
                url = None if text is None else url
    code = value.node.text if role is Role.MIDDLEWARE and isinstance(value, Function) else None
    if role is Role.CATCH_ALL and may_read_a_file(value):
        role = Role.MIDDLEWARE  # it sends a page, and so does not hand the request to a framework
    name = site.folder.name_of(module.path)
    return _Step(role, url, name, None if span == NOWHERE else span, path, handler, code)


def _layers(site: FrameworkSite, entry: str, steps: tuple[_Step, ...]) -> Iterator[Layer]:
    # A server stands in front of a framework, but its static folder can hold what that one built.
    stage = Stage.MIDDLEWARE if is_built(site) else Stage.FILES
    steps_in_reach = [step for step in steps if step.url in ("", ROBOTS_PATH)]
    first, has_answered = None, False  # `first` can take the request before a route or a folder does
    for step in steps_in_reach:
        layer, is_handed_on = None, step.role is Role.CATCH_ALL and is_built(site)  # to the framework
        has_file = is_handed_on and "next" in site.packages
        if step.role is Role.ROUTE:
            layer = _route_layer(site, entry, step, stage)
        elif step.role is Role.STATIC:
            layer = _static_layer(site, step)
            has_file = bool(layer or (_may_be_built(site, step.path) and plain_files(site)))
            stage = Stage.FALLBACK if has_file else stage
        elif not (is_handed_on or first or has_answered) and _may_refuse(site, entry, step):
            first = step
        if first and not has_answered and (layer or has_file):
            yield _comes_first(site, first)
        if is_handed_on:
            return
        yield from filter(None, [layer])
        has_answered = has_answered or has_file or bool(layer)
    if not has_answered and _is_all_seen(site, entry, steps):
        yield from _not_at_the_root(site, entry, steps, first)


def _comes_first(site: FrameworkSite, step: _Step) -> Layer:
    reason = f"a middleware in {label_of(site, step.name)} gets /robots.txt first, and can redirect or refuse a crawler"
    return may_intercept(step.name, step.span, reason)


def _may_be_built(site: FrameworkSite, folder: str) -> bool:
    name = site.folder.name_of(folder)
    may_be_made = is_built(site) or "build" in site.scripts or not is_within(folder, site.folder.path)
    return not folder or is_in_built_folder(f"{name}/") or (may_be_made and not site.folder.has_folder(name))


def _static_layer(site: FrameworkSite, step: _Step) -> Layer | None:
    path = step.path if step.path.endswith(".txt") else os.path.join(step.path, ROBOTS_TXT)
    name = site.folder.name_of(path)
    if not step.path or not _is_in_project(site, path) or is_in_built_folder(name):
        return None
    return answers(name, f"{label_of(site, step.name)} sends {{}} first")


def _is_in_project(site: FrameworkSite, path: str) -> bool:
    return is_within(path, site.folder.root) and site.folder.has_file(path)


def _route_layer(site: FrameworkSite, entry: str, step: _Step, stage: Stage) -> Layer | None:
    if step.path:
        if is_in_built_folder(site.folder.name_of(step.path)) and os.path.basename(step.path) == ROBOTS_TXT:
            return None
        if _is_in_project(site, step.path):
            wins = f"{label_of(site, step.name)} sends {{}} instead"
            return answers(site.folder.name_of(step.path), wins, stage=max(stage, Stage.FILES))
    # The evaluator may not find a file whose name is in plain sight.
    if not step.handler or any(
        sends_a_checked_file(site, route.handler) for route in routes_in(site, step.name)
    ):
        site.explained.discard(step.name)
        return None if step.handler else takes_the_url(site, step.name, step.span, "a route", stage)
    reader = partial(_read_handler, site.folder, site.folder.locate(entry), step)
    return answers(step.handler, "the route in {} answers first", stage=stage, reader=reader)


def _read_handler(folder: FrameworkFolder, entry: str, step: _Step, data: bytes, setup: Setup) -> Source:
    modules = ServerModules(folder.snapshot, folder.root, entry)
    evaluate = partial(_handler_text, folder.path, entry, step.url)
    reading = read_program(evaluate, folder.locate(step.handler), data, modules, setup.environments, {})
    if not reading.variants:
        reading = undecided(Positions(data), ALWAYS_FAILS)
    return reading._replace(kind=ROUTE_HANDLER.kind)


def _handler_text(folder: str, entry: str, url: str | None, interpreter: Interpreter) -> Text | None:
    """The interpreter is that of the handler's file. None for a run in which the route is not registered."""
    calls = AppCalls(interpreter, folder)
    app = calls.load(entry)
    if app is None:
        raise Unsupported((0, 0), "the application that it belongs to is not known without running it")
    for role, path, handler, *_ in app[1]:
        is_own = isinstance(handler, Function) and handler.scope.module is interpreter.main
        if role is Role.ROUTE and path == url and is_own:
            text = calls.answer(app[0], handler)
            if text is not None:
                calls.need_code_behind(text)
            return text
    return None


def _is_all_seen(site: FrameworkSite, entry: str, steps: tuple[_Step, ...]) -> bool:
    """Whether there is no other route or static folder that can answer."""
    folders = [step for step in steps if step.role is Role.STATIC]
    if len(_STATIC_CALL.findall(site.folder.code_with_imports(entry))) > len(folders):
        return False
    return not has_unread_route(site) and all(
        step.url or not _may_be_built(site, step.path) for step in folders
    )


def _not_at_the_root(
    site: FrameworkSite, entry: str, steps: tuple[_Step, ...], first: _Step | None
) -> list[Layer]:
    folder = next((step for step in steps if step.role is Role.STATIC), None)
    if is_built(site):  # without a static folder, the server is an API beside the site
        return [_comes_first(site, first)] if first and folder else []
    for step in steps:
        layer, prefix = None, (step.url or "").removesuffix(ROBOTS_PATH)
        if prefix and step.role is Role.STATIC:
            layer = _static_layer(site, step)
        elif prefix and step.role is Role.ROUTE:
            layer = _route_layer(site, entry, step, Stage.FILES)
        if layer and set(plain_files(site)) <= {layer.name} and not site.outside_mentions:
            reason = (
                f"{label_of(site, step.name)} serves it under {prefix}/, and crawlers ask for /robots.txt"
            )
            advice = "serve it at /robots.txt too"
            return [turns_away(step.name, step.span, reason, advice, stage=Stage.FILES), layer]
    if any(step.role is Role.ROUTE for step in steps):
        return []
    name, span = (folder.name, folder.span) if folder else (entry, None)
    return unsent_layers(site, name, span, loose_files(site))

"""One call of a middleware, and what comes of it."""

import os
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, partial
from typing import NamedTuple, TypeGuard

from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.javascript.configs import ConfigValue
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Native,
    Provided,
    Record,
    Thrown,
    is_nullish,
    to_text,
)
from robots_lint.sources.javascript.responses import has_text, status_number
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.middleware import web
from robots_lint.sources.middleware.layers import Destination, Middleware
from robots_lint.sources.middleware.patterns import match_path
from robots_lint.sources.symbolic.run import NULLISH, TRUTHY, Run
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown, Unsupported, literal, plain, unknown
from robots_lint.text import decode

# A deployed site cannot sign anyone in without these.
_CREDENTIALS = re.compile(
    r".*env[. ](?:\w*(?:SUPABASE|CLERK)_\w*(?:URL|KEY)|(?:NEXTAUTH|AUTH|JWT|SESSION)_SECRET)"
)


class Handling(Enum):
    PASSES = auto()
    SENDS_ELSEWHERE = auto()
    REFUSES = auto()
    ANSWERS = auto()


class MiddlewareResult(NamedTuple):
    handling: Handling
    destination: Destination | None = None
    refusal: str = ""  # as in "answers /robots.txt with status 401"
    # It says nothing of the site if the request can also end otherwise, as with a rate limit.
    is_incidental: bool = False
    hosts: tuple[str, ...] = ()  # what the request's host was found to be, or to start or end with


@cache
def _models() -> Module:
    path = os.path.join(os.path.dirname(__file__), "models.js")
    with open(path, "rb") as file:
        return Module(path, file.read())


def _provided(keys: Record, function: object) -> Provided:
    """A constructor that is given more keys stays that of the same kind."""
    if isinstance(function, Provided):
        return Provided(function.kind, keys, function.function)
    return Provided("", keys, function)


def _callable(function: object) -> object:
    return Native(lambda args, span: function) if isinstance(function, Unknown) else function


def _matches_path(source: object, path: object) -> object:
    is_known = plain(source) is not None and plain(path) is not None
    found = match_path(plain(source) or "", plain(path) or "", "i").is_match if is_known else None
    return unknown("whether a route covers it", NOWHERE, volatile=True) if found is None else found


class _Models:
    """Gives the evaluator what models.js has for a global or an import."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, run = interpreter, interpreter.run
        self._packages: dict[str, object] = {}
        self._natives = {
            "provided": web.native(_provided, 2),
            "callable": web.native(_callable, 1),
            "matchesPath": web.native(_matches_path, 2),
            "isUrl": web.native(lambda value: isinstance(value, web.WebUrl), 1),
            "anotherAsset": web.native(
                lambda: unknown("the response for another request", NOWHERE, volatile=True), 0
            ),
            "requestUrl": web.native(partial(web.request_url, run), 0),
            "requestHeaders": web.native(partial(web.request_headers, run), 0),
            "cookieJar": web.native(web.cookie_jar, 0),
            "NativeUrl": Provided("URL", {}, web.native(partial(web.parse_url, run), 2)),
            "NativeHeaders": Provided("Headers", {}, web.native(partial(web.WebHeaders, run), 1)),
            "NativeResponse": Provided(web.RESPONSE, {}, Native(partial(web.new_response, run))),
        }

    def export(self, name: str) -> object:
        return self._interpreter.export_of(_models(), name)

    def provide(self, specifier: str, name: str) -> object:
        """The specifier of a global is empty."""
        if not specifier and name in self._natives:
            return self._natives[name]
        if specifier not in self._packages:
            self._packages[specifier] = self._load(specifier or "globals")
        package = self._packages[specifier]
        if not isinstance(package, Record):
            return NOT_MODELLED
        return Provided(specifier, package) if name == "*" else package.get(name, NOT_MODELLED)

    def _load(self, specifier: str) -> object:
        maker = self.export(specifier)
        if not isinstance(maker, Function):
            return None
        return self._interpreter.run_function(maker, [], UNDEFINED, is_awaited=True)


class _Call:
    def __init__(self, middleware: Middleware, interpreter: Interpreter) -> None:
        self._run, self._models = interpreter.run, _Models(interpreter)
        self._heap = interpreter.heap
        interpreter.provide = self._models.provide
        caller = self._models.export(middleware.caller)
        exports = (interpreter.export(name) for name in middleware.exports)
        handler = next((value for value in exports if value is not UNDEFINED), UNDEFINED)
        self.response: object = None  # stays None where there is no handler
        self.has_failed = False
        self.span = interpreter.head(handler)
        if handler is UNDEFINED:
            return
        try:
            self.response, _ = interpreter.call_and_await(
                caller, [handler, literal(middleware.route, NOWHERE)]
            )
        except Thrown as thrown:
            self.response, self.has_failed = thrown.value, not _is_response(thrown.value)
            if thrown.mistake and self.has_failed:
                raise
        self.response = self._run.settled(self.response)
        made_at = self.response["madeAt"] if _is_response(self.response) else self.response
        if isinstance(made_at, Text | Unknown) and made_at.span != NOWHERE:
            self.span = made_at.span

    def result(self) -> MiddlewareResult | Unknown:
        response = self.response
        if response is None:
            return MiddlewareResult(Handling.PASSES)
        if self.has_failed:
            return MiddlewareResult(Handling.REFUSES, None, "throws an error for /robots.txt", True)
        if isinstance(response, Unknown):
            return response
        if not _is_response(response):
            raise Unsupported(self.span, "it returns something other than a Response")
        headers = response["headers"]
        fields = headers.fields if isinstance(headers, web.WebHeaders) else {}
        status = status_number(self._run, response["status"])
        if not is_nullish(fields.get("x-middleware-rewrite")):
            return self._with_status(self._sent_to(fields["x-middleware-rewrite"], is_redirect=False), status)
        if not is_nullish(fields.get("x-middleware-next")):
            return self._with_status(MiddlewareResult(Handling.PASSES), status)
        if not is_nullish(fields.get("location")) and (status is None or 300 <= status < 400):
            return self._sent_to(fields["location"], is_redirect=True)
        if status is None:
            raise Unsupported(self.span, "the status that it answers with is not known without running it")
        refusal = plain(response.get("refusal"))
        if refusal or not has_text(status):
            refusal = refusal or f"answers /robots.txt with status {status}"
            return MiddlewareResult(Handling.REFUSES, None, refusal, status == 429)
        body = response["body"]
        if isinstance(body, Provided):
            return MiddlewareResult(Handling.PASSES)
        return body if isinstance(body, Unknown) else MiddlewareResult(Handling.ANSWERS)

    def _with_status(
        self, result: MiddlewareResult | Unknown, status: int | None
    ) -> MiddlewareResult | Unknown:
        """Whether the crawler gets that status depends on the host, and on what answers."""
        if status != 200 and result == MiddlewareResult(Handling.PASSES):
            raise Unsupported(self.span, f"it passes the request on with status {status or 'unknown'}")
        return result

    def _sent_to(self, address: object, *, is_redirect: bool) -> MiddlewareResult | Unknown:
        url = web.parse_url(self._run, address)
        path = self._run.settled(url["pathname"])
        if isinstance(path, Unknown):
            return path
        is_own_host = isinstance(url.host, Unknown) and url.host.key == web.HOST.key
        host = (
            "" if is_own_host or not isinstance(url.host, Text) or url.host.holes else decode(url.host.data)
        )
        destination = Destination(host, decode(to_text(self._run, path, NOWHERE).data), is_redirect)
        if destination.path != ROBOTS_PATH:
            return MiddlewareResult(Handling.SENDS_ELSEWHERE, destination)
        if is_own_host and not is_redirect:
            # Code that was given a URL object may have changed its path.
            return self._heap.given_away.get("URL") or MiddlewareResult(Handling.PASSES)
        is_incidental = is_redirect and _depends_on_the_request(self._run)
        return MiddlewareResult(Handling.SENDS_ELSEWHERE, destination, is_incidental=is_incidental)


def _is_response(value: object) -> TypeGuard[Provided]:
    return isinstance(value, Provided) and value.kind == web.RESPONSE


def _depends_on_the_request(run: Run) -> bool:
    """Of a crawler's request only the host and the scheme are unknown, and what a proxy says of them."""
    return any(not condition.subject.key.startswith("process.env") for condition in run.conditions)


def _lacks_credentials(run: Run) -> bool:
    """As in a fresh clone, for which many templates have a branch."""
    return any(
        _CREDENTIALS.fullmatch(condition.subject.key)
        and (condition.question.test, condition.outcome) in ((TRUTHY, False), (NULLISH, True))
        for condition in run.conditions
    )


def _hosts_of(run: Run) -> Iterator[str]:
    for question, outcome, subject, _ in run.conditions:
        if outcome and re.search("(?i)host|domain", subject.name) and "env." not in subject.name:
            tested = re.search(
                r"""\.(?:startsWith|endsWith|includes)\(["'`]([\w.-]+)["'`]\)$""", subject.name
            )
            word = tested[1] if tested else question.operand
            if isinstance(word, str):
                yield word if "." in word[:-1] else f"{word.removesuffix('.')}.example.com"


def result_of_call(middleware: Middleware, interpreter: Interpreter) -> ConfigValue:
    call = _Call(middleware, interpreter)
    result = call.result()
    if isinstance(result, MiddlewareResult):
        result = result._replace(is_incidental=result.is_incidental or _lacks_credentials(interpreter.run))
        if result.handling is not Handling.PASSES:
            result = result._replace(hosts=tuple(_hosts_of(interpreter.run)))
    return ConfigValue(result, call.span)


def text_of_call(middleware: Middleware, interpreter: Interpreter) -> Text | None:
    """The entry of a middleware that answers with a text itself. None for a run in which it does not."""
    call = _Call(middleware, interpreter)
    if call.result() != MiddlewareResult(Handling.ANSWERS) or not isinstance(call.response, Provided):
        return None
    body = call.response["body"]
    return Text() if is_nullish(body) else to_text(interpreter.run, body, call.span)

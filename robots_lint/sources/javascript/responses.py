"""What a handler answers with: the Response that it returns, or what it writes to Node's `res`."""

from collections.abc import Callable

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.calls import REQUEST
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Native,
    Provided,
    Record,
    Reply,
    Thrown,
    is_nullish,
    to_text,
)
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown, Unsupported, literal, plain, unknown

# Those of Node, Express, Fastify and Next.js. A crawler reads the text whatever the headers say.
_HEADER_METHODS = (
    "setHeader appendHeader removeHeader set append header headers type contentType vary".split()
)


class NodeResponse:
    """Give `value` to a handler as its `res`, and then ask for `text`."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._run, self._heap = interpreter.run, interpreter.heap
        self._parts: list[Text] = []
        self._status_span = NOWHERE
        self._sent_status: object = UNDEFINED
        self.has_ended = False
        methods: dict[str, Callable[[list[object], Span], object]] = {
            **dict.fromkeys(_HEADER_METHODS, lambda args, span: self.value),
            **dict.fromkeys(("status", "code", "writeHead"), self._set_status),
            **dict.fromkeys(("send", "end"), self._end),
            "write": self._write,
            "sendStatus": self._send_status,
            "redirect": lambda args, span: self._send_status([302], span),
        }
        # Any other method lets it escape, and so leaves the answer unknown.
        self.value: Record = Record(
            {name: Native(method) for name, method in methods.items()}, statusCode=200
        )
        self.value.rest = unknown("res", (0, 0), volatile=True)

    def _set_status(self, args: list[object], span: Span) -> Record:
        self.value["statusCode"], self._status_span = args[0] if args else UNDEFINED, span
        return self.value

    def _send_status(self, args: list[object], span: Span) -> Record:
        self._set_status(args, span)
        return self._end([], span)

    def _write(self, args: list[object], span: Span) -> Record:
        if self.has_ended:
            return self.value
        if not self._parts:  # the status goes out with the first write
            self._sent_status = self.value.read("statusCode")
        body = self._run.settled(args[0]) if args else UNDEFINED
        self._parts.append(Text() if is_nullish(body) else _body_text(self._run, body, span))
        return self.value

    def _end(self, args: list[object], span: Span) -> Record:
        self._write(args, span)
        self.has_ended = True
        return self.value

    def text(self, span: Span) -> Text:
        """`span` is the handler's. Raises Unsupported unless crawlers get a text."""
        if self._heap.has_escaped(self.value) and self.value.rest:
            cause = self.value.rest
            raise Unsupported(cause.span, f"`{cause.name[:80]}` may change the response")
        if not self.has_ended:
            raise Unsupported(span, "its handler never ends the response", "call res.end(text)")
        status_span = max(self._status_span, self.value.key_spans.get("statusCode", NOWHERE))
        refuse_other_status(self._run, self._sent_status, span if status_span == NOWHERE else status_span)
        return self._run.join(self._parts, span)


def node_request() -> Provided:
    request = Provided("req", {"method": literal("GET", NOWHERE)})
    request.rest = unknown(REQUEST, (0, 0))
    return request


def call_on_demand(interpreter: Interpreter, handler: object, args: list[object]) -> tuple[object, Span]:
    """An error stops a build, which then serves nothing. But one in a running server is an answer."""
    try:
        return interpreter.call_and_await(handler, args)
    except Thrown as thrown:
        if thrown.mistake or isinstance(thrown.value, Reply):
            raise
        span = thrown.value.span if isinstance(thrown.value, Unknown) else (0, 0)
        reason = f"its handler throws an error, and so answers with status 500, {_effect_of(500)}"
        raise Unsupported(span, reason, "return a text in this case too") from None


def text_of_result(run: Run, result: object, span: Span) -> Text:
    """The text of what a handler returns."""
    result = run.settled(result)
    if isinstance(result, Record):  # the endpoints of Astro and SvelteKit once returned `{ status, body }`
        refuse_other_status(run, result.read("status"), span if result.span == NOWHERE else result.span)
        result = result.read("body")
    elif isinstance(result, Reply):
        refuse_other_status(run, result.status, span if result.span == NOWHERE else result.span)
        result = Text() if is_nullish(result.body) else result.body
    return _body_text(run, result, span)


def _body_text(run: Run, body: object, span: Span) -> Text:
    if not isinstance(body, Text | Unknown):
        raise Unsupported(span, "its handler returns something other than text")
    return to_text(run, body, span)


def status_number(run: Run, status: object) -> int | None:
    """None where it is not known."""
    status = run.settled(status)
    if (digits := plain(status)) and digits.isascii() and digits.isdecimal() and len(digits) == 3:
        return int(digits)
    if status is UNDEFINED:
        return 200
    return status if type(status) is int else None


def has_text(status: int) -> bool:
    return 200 <= status < 300 and status not in (204, 205)  # these two cannot have a body


def refuse_other_status(run: Run, status: object, span: Span) -> None:
    """Crawlers obey the text only if it comes with a status of success."""
    number = status_number(run, status)
    if number is None:
        raise Unsupported(span, "the status that it answers with is not known without running it")
    if not has_text(number):
        raise Unsupported(
            span, f"it answers with status {number}, {_effect_of(number)}", "answer with status 200"
        )


def _effect_of(status: int) -> str:
    if status == 429 or status >= 500:
        return "so crawlers ignore its text, and Google stops crawling the site"
    if 300 <= status < 400:
        return "so crawlers follow the redirect instead of reading its text"
    return "so crawlers get no rules and can crawl everything"

"""URL, Headers and Response, as a middleware uses them. Code that is not followed is taken not to change them."""

import posixpath
import re
from collections.abc import Callable

from robots_lint.protocol.lines import Span
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Native,
    Provided,
    Record,
    is_nullish,
    to_text,
)
from robots_lint.sources.javascript.strings import ORIGIN_KEYS
from robots_lint.sources.middleware.patterns import crawler_header, is_header_known
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown, literal, plain, unknown

RESPONSE = "Response"
_PROTOCOL = Unknown("protocol", NOWHERE, ORIGIN_KEYS[0])
HOST = Unknown("host", NOWHERE, ORIGIN_KEYS[1])

_HOLE = b"\x01"
# An unknown start, as in `${origin}/path`, is taken for an origin.
_URL = re.compile(rb"(?:([\w\x01]+:|\x01+)?//([^/?#]*)|(\x01+)(?=/))?([^?#]*)(\?[^#]*)?")


def native(function: Callable[..., object], count: int) -> Native:
    """The function gets exactly that many arguments."""
    return Native(lambda args, span: function(*[*args, *[UNDEFINED] * count][:count]))


def _constant(value: object) -> Native:
    return native(lambda: value, 0)


def _text(string: str) -> Text:
    return literal(string, NOWHERE)


class WebUrl(Provided):
    def __init__(self, run: Run, parts: dict[str, object]) -> None:
        super().__init__("URL", parts)
        self._run = run
        self["toString"] = self["toJSON"] = native(lambda: self.read("href"), 0)
        self["clone"] = native(lambda: WebUrl(run, dict(self)), 0)
        self["searchParams"] = Provided("URLSearchParams")
        if plain(parts["search"]) == "":
            nothing = {"get": None, "has": False, "set": UNDEFINED, "append": UNDEFINED, "delete": UNDEFINED}
            methods = {name: _constant(value) for name, value in nothing.items()}
            self["searchParams"] = Provided(
                "URLSearchParams",
                methods | {"toString": _constant(Text()), "getAll": native(list, 0), "size": 0},
            )

    def read(self, key: str) -> object:
        if key == "origin":
            return self._joined(self["protocol"], _text("//"), self.host)
        if key == "href" and key not in self:
            return self._joined(self.read("origin"), self["pathname"], self["search"])
        if key in ("host", "hostname"):
            return self.host
        return super().read(key)

    @property
    def host(self) -> object:
        return self.get("hostname", self["host"])

    def _joined(self, *parts: object) -> Text:
        return self._run.join([to_text(self._run, part, NOWHERE) for part in parts], NOWHERE)


def _whole(text: Text) -> object:
    """A text that is only an unknown value is that value, so that tests of the two agree."""
    return text.holes[0] if len(text.pieces) == 1 and text.holes else text


def request_url(run: Run) -> WebUrl:
    parts: dict[str, object] = {"protocol": _PROTOCOL, "host": HOST}
    parts |= {"pathname": _text(ROBOTS_PATH), "search": Text(), "hash": Text(), "basePath": Text()}
    return WebUrl(run, parts)


def parse_url(run: Run, address: object, base: object = UNDEFINED) -> WebUrl:
    """Without a base, a relative address is on the request's own host."""
    address = run.known(address)
    text = to_text(run, address.read("href") if isinstance(address, WebUrl) else address, NOWHERE)
    masked = b"".join(_HOLE * len(piece.data) if piece.hole else piece.data for piece in text.pieces)
    found = _URL.match(masked)
    assert found
    url = request_url(run) if is_nullish(base) else parse_url(run, base)
    path = text.cut(*found.span(4))
    if found[1]:
        url["protocol"] = _whole(text.cut(*found.span(1)))
    if found[2] or found[3]:
        url["host"] = _whole(text.cut(*found.span(2 if found[2] else 3)))
    if found[4].startswith(_HOLE):
        url["host"] = url["pathname"] = path.holes[0]
    elif found[4].startswith(b"/"):
        url["pathname"] = path
    elif found[4]:
        folder = posixpath.dirname(plain(url["pathname"]) or "").rstrip("/")
        url["pathname"] = run.join([_text(f"{folder}/"), path], NOWHERE)
    elif found[2]:
        url["pathname"] = _text("/")
    url["search"] = text.cut(*found.span(5)) if found[5] else Text()
    return WebUrl(run, dict(url))


def _request_header(name: str) -> object:
    if not is_header_known(name):
        return HOST if name in ("host", "x-forwarded-host") else unknown(name, NOWHERE)
    value = crawler_header(name)
    return None if value is None else _text(value)


class WebHeaders(Provided):
    def __init__(self, run: Run, initial: object = UNDEFINED) -> None:
        setter = native(self._set, 2)
        super().__init__("Headers", {"get": native(self._get, 1), "set": setter, "append": setter})
        self["has"] = native(self._has, 1)
        self["delete"] = native(lambda name: self._set(name, None), 1)
        self._run = run
        self.fields: dict[str, object] = {}
        self.default: Callable[[str], object] = lambda name: None
        if isinstance(initial, WebHeaders):
            self.fields, self.default = dict(initial.fields), initial.default
        elif isinstance(initial, Record):
            self.fields = {name.lower(): initial.read(name) for name in initial}

    def _get(self, name: object) -> object:
        word = plain(self._run.known(name))
        if word is None:
            return unknown("a header", NOWHERE, volatile=True)
        return self.fields[word.lower()] if word.lower() in self.fields else self.default(word.lower())

    def _has(self, name: object) -> object:
        value = self._get(name)
        return value if isinstance(value, Unknown) else value is not None

    def _set(self, name: object, value: object) -> object:
        self.fields[(plain(self._run.known(name)) or "").lower()] = value
        return UNDEFINED


def request_headers(run: Run) -> WebHeaders:
    headers = WebHeaders(run)
    headers.default = _request_header
    return headers


def cookie_jar(absent: object = UNDEFINED) -> Provided:
    """A crawler sends no cookies, and keeps none."""
    results = {"get": absent, "has": False, "toString": Text(), "set": UNDEFINED, "delete": UNDEFINED}
    methods = {name: _constant(value) for name, value in results.items()}
    return Provided("cookies", methods | {"getAll": native(list, 0), "size": 0})


def new_response(run: Run, args: list[object], span: Span) -> Provided:
    body, options = (run.settled(value) for value in [*args, UNDEFINED, UNDEFINED][:2])
    response = Provided(RESPONSE, {"body": body, "status": 200, "headers": WebHeaders(run)})
    if isinstance(options, Unknown):
        response["status"] = options.derive(f"{options.name}.status", options.span, ".status")
    elif isinstance(options, Record):
        response["headers"] = WebHeaders(run, options.read("headers"))
        if options.read("status") is not UNDEFINED:
            response["status"] = options.read("status")
    response["cookies"] = cookie_jar()
    # As any text, it is given its place in the source when it gets there from another file.
    response["madeAt"] = literal(RESPONSE, span)
    return response

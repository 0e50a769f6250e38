"""The HTTP client. It is the only module that opens a connection, and is loaded only for a URL."""

import http.client
import io
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from functools import partial
from threading import Lock, Thread
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote, urljoin
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from robots_lint import __version__
from robots_lint.errors import InputError
from robots_lint.files.snapshot import too_large
from robots_lint.live.address import SiteAddress, can_redirect, is_loopback
from robots_lint.live.response import MOST_REDIRECTS, HttpAnswer, Response, answer_of, response_of
from robots_lint.protocol.urls import origin_of, same_origin, split_url, web_host, without_values
from robots_lint.sources.reading import LIMIT
from robots_lint.text import decode, encode, quote

OWN_AGENT = "robots-lint"
AT_A_TIME = 4
REQUEST_SECONDS = 20.0
RUN_SECONDS = 120.0  # after --wait
SECONDS_PER_PAGE = 1.0  # for a run that asks for very many
PAUSES = (1.0, 2.0)  # before each new try, where a busy server does not say how long to wait
LONGEST_PAUSE = 10.0
POLL_SECONDS = 0.5

_BUSY = (429, 503)
_STARTING = (502, 503, 504)
_CHUNK = 1 << 16
_HEADERS = {
    "user-agent": f"{OWN_AGENT}/{__version__}",
    "accept": "text/html,*/*;q=0.8",
    "accept-encoding": "gzip",
}

_Value = TypeVar("_Value")


class HttpReply(NamedTuple):
    answer: HttpAnswer
    headers: list[tuple[str, str]]  # as they came, so a name can repeat
    body: bytes  # unpacked; empty unless it is a success and of a type that is wanted
    is_cut: bool  # soon after the limit


class NoAnswer(InputError):
    """`is_lasting` says that waiting for the site to start would not help."""

    def __init__(self, url: str, cause: str, advice: str = "", *, is_lasting: bool = False) -> None:
        super().__init__(
            f"cannot get {quote(without_values(url))}: {cause}" + (f"; {advice}" if advice else "")
        )
        self.cause, self.is_lasting = cause, is_lasting


def in_background(work: Callable[[], _Value]) -> "futures.Future[_Value]":
    """Unlike an executor's thread, this one can be given up on, and does not hold the process at its exit."""
    future: futures.Future[_Value] = futures.Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


class Client:
    def __init__(self, address: SiteAddress, wait: float = 0, pages: int = 0) -> None:
        self.address, self.run_seconds = address, max(RUN_SECONDS, pages * SECONDS_PER_PAGE)
        self._ready_by = time.monotonic() + wait
        self._deadline = self._ready_by + self.run_seconds
        self._resume_at = 0.0
        self._managers: dict[str, urllib3.PoolManager] = {}
        self._lock = Lock()

    def close(self) -> None:
        for manager in self._managers.values():
            manager.clear()

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def get_robots(self) -> Response:
        """As a crawler gets it. These are the only redirects that can leave the origin."""
        url, answers = self.address.robots_url, []
        while True:
            reply = self.get(url, LIMIT, waits=True)
            answers.append(reply.answer)
            if not reply.answer.is_redirect or len(answers) > MOST_REDIRECTS:
                break
            url = self._next_hop(url, reply.answer)
        if reply.is_cut:
            raise too_large(self.address.robots_url, LIMIT, "a robots.txt once unpacked")
        return response_of(answers, reply.body, self.address.robots_url)

    def _next_hop(self, url: str, redirect: HttpAnswer) -> str:
        target, location = redirect_target(url, redirect.header("location")), redirect.quoted_location
        if target is None:
            raise NoAnswer(url, f"it redirects to {location}, which is not an http or https URL")
        if origin_of(target) == origin_of(url):
            return target
        source_ips, target_ips = (self._in_time(end, partial(self._resolve, end)) for end in (url, target))
        if not can_redirect(source_ips, target_ips):
            raise NoAnswer(url, f"it redirects to the private address {location}, which is not followed")
        return target

    def _resolve(self, url: str) -> list[str]:
        host = (web_host(url) or "").strip("[]")
        try:
            return [str(found[4][0]) for found in socket.getaddrinfo(host, None)]
        except (OSError, UnicodeError):
            if _proxy_for(url):
                return [host]
            raise NoAnswer(url, "its host name is not found") from None

    def get(self, url: str, limit: int, *, only_type: str = "", waits: bool = False) -> HttpReply:
        """One URL, with no redirect followed. With `waits`, a site that is still starting gets its time."""
        ask = partial(self._ask, url, limit, only_type)
        while waits and time.monotonic() < self._ready_by:
            try:
                reply = ask()
                if reply.answer.status not in _STARTING:
                    return self._backing_off(reply, ask)
            except NoAnswer as error:
                if error.is_lasting:
                    raise
            time.sleep(POLL_SECONDS)
        return self._backing_off(ask(), ask)

    def _backing_off(self, reply: HttpReply, ask: Callable[[], HttpReply]) -> HttpReply:
        """A pause holds for all requests, as it is the server that is busy."""
        for usual_pause in PAUSES:
            if reply.answer.status not in _BUSY:
                break
            pause = max(usual_pause, _retry_after(reply.answer))
            resume_at = time.monotonic() + min(pause, LONGEST_PAUSE)
            self._resume_at = max(self._resume_at, resume_at)
            if pause > LONGEST_PAUSE or resume_at >= self._deadline:
                break
            reply = ask()
        return reply

    def _ask(self, url: str, limit: int, only_type: str) -> HttpReply:
        while (pause := min(self._resume_at, self._deadline) - time.monotonic()) > 0:
            time.sleep(pause)
        return self._in_time(url, partial(self._exchange, url, limit, only_type))

    def _in_time(self, url: str, work: Callable[[], _Value]) -> _Value:
        """urllib3's timeout is for each read, so a server that trickles its answer would never meet it."""
        try:
            if not self.is_out_of_time:
                return in_background(work).result(min(REQUEST_SECONDS, self._deadline - time.monotonic()))
        except futures.TimeoutError:
            if not self.is_out_of_time:
                raise _too_slow(url) from None
        raise NoAnswer(url, f"the run reached its limit of {self.run_seconds:g} seconds")

    def _exchange(self, url: str, limit: int, only_type: str) -> HttpReply:
        ends_at = time.monotonic() + REQUEST_SECONDS
        try:
            response = self._request(url)
            try:
                headers = list(self._headers_of(response))
                answer, body = answer_of(response.status, headers), b""
                content_type = answer.header("content-type").lower()
                if answer.is_success and (only_type in content_type or not content_type):
                    _refuse_unknown_compression(url, answer)
                    body = _read_past(limit, response, url, ends_at)
            finally:
                response.close()  # a connection whose answer was read to its end is back in the pool by now
                response.release_conn()
        except exceptions.HTTPError as error:
            raise _explained(url, error) from None
        return HttpReply(answer, headers, body, is_cut=len(body) > limit)

    def _headers_of(self, response: urllib3.BaseHTTPResponse) -> Iterator[tuple[str, str]]:
        for name, text in response.headers.items():
            # http.client reads a header's bytes as Latin-1, and a Location can be in UTF-8.
            value = decode(text.encode("latin-1"))
            yield name, self.address.without_query(value) if name.lower() == "location" else value

    def _request(self, url: str) -> urllib3.BaseHTTPResponse:
        address, headers = self.address, _HEADERS
        if same_origin(origin_of(url) or "", address.origin):
            url, headers = address.with_query(url), {**headers, **address.headers}
        send = partial(
            self._manager(url).urlopen,
            "GET",
            url,
            # For a proxy, urllib3 adds "Accept" and "Host" unless they are there in just that letter case.
            headers={name.title(): encode(value).decode("latin-1") for name, value in headers.items()},
            redirect=False,
            preload_content=False,
            pool_timeout=REQUEST_SECONDS,
        )
        try:
            return send()
        except exceptions.ProtocolError:  # a server can close an idle connection just as it is used again
            return send()

    def _manager(self, url: str) -> urllib3.PoolManager:
        origin = origin_of(url) or ""
        with self._lock:
            if origin not in self._managers:
                self._managers[origin] = _new_manager(origin)
            return self._managers[origin]


def redirect_target(url: str, location: str) -> str | None:
    """The absolute URL, without any password. None where a crawler cannot follow it."""
    try:
        target = urljoin(url, location.replace(" ", "%20"))
    except ValueError:
        return None
    origin = origin_of(target)
    return origin and origin + split_url(target)[1]


def _refuse_unknown_compression(url: str, answer: HttpAnswer) -> None:
    """An object store sends a file as it was uploaded, whatever was asked for. urllib3 would pass it on packed."""
    encoding = answer.header("content-encoding").lower().rpartition(",")[2].strip()
    if answer.is_compressed and encoding not in urllib3.HTTPResponse.CONTENT_DECODERS:
        cause = f"its body is compressed as {quote(encoding)}, although only gzip was asked for"
        raise NoAnswer(url, cause, is_lasting=True)


def _read_past(limit: int, response: urllib3.BaseHTTPResponse, url: str, ends_at: float) -> bytes:
    body = io.BytesIO()
    while body.tell() <= limit and (chunk := response.read1(_CHUNK)):
        body.write(chunk)
        if time.monotonic() > ends_at:
            raise _too_slow(url)
    return body.getvalue()


def _retry_after(answer: HttpAnswer) -> float:
    try:
        return urllib3.Retry().parse_retry_after(answer.header("retry-after"))
    except (exceptions.InvalidHeader, ValueError, OverflowError):
        return 0


class _FinalResponse(http.client.HTTPResponse):
    """http.client would take 103 Early Hints, which Rails and Node can send, for the answer itself."""

    def begin(self) -> None:
        super().begin()
        while self.status in (102, 103):
            self.headers = None  # type: ignore[assignment]
            super().begin()


class _PlainPool(urllib3.HTTPConnectionPool):
    class ConnectionCls(HTTPConnection):
        response_class = _FinalResponse


class _TlsPool(urllib3.HTTPSConnectionPool):
    class ConnectionCls(HTTPSConnection):
        response_class = _FinalResponse


def _proxy_for(url: str) -> str | None:
    if is_loopback(url) or proxy_bypass(split_url(url)[0]):
        return None
    proxies = getproxies()
    proxy = proxies.get(url.partition(":")[0]) or proxies.get("all")
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    return proxy


def _new_manager(origin: str) -> urllib3.PoolManager:
    # A request that was given up on keeps its place in the pool, so the server never has more than its share.
    options: dict[str, Any] = {
        "maxsize": AT_A_TIME,
        "block": True,
        "retries": False,
        "timeout": REQUEST_SECONDS,
    }
    if origin.startswith("https:"):
        # Or each connection would load the certificates.
        options["ssl_context"] = ssl.create_default_context()
    proxy = _proxy_for(origin)
    if proxy is None:
        manager = urllib3.PoolManager(**options)
    elif web_host(proxy):
        credentials = unquote(split_url(proxy)[0].rpartition("@")[0])
        headers = urllib3.make_headers(
            proxy_basic_auth=credentials or None, proxy_basic_auth_encoding="utf-8"
        )
        manager = urllib3.ProxyManager(proxy, proxy_headers=headers, **options)
    else:
        raise NoAnswer(origin, "the proxy variable is not an http or https URL", is_lasting=True)
    manager.pool_classes_by_scheme = {"http": _PlainPool, "https": _TlsPool}
    return manager


def _too_slow(url: str) -> NoAnswer:
    return NoAnswer(url, f"no complete answer came within {REQUEST_SECONDS:g} seconds")


def _explained(url: str, error: exceptions.HTTPError) -> NoAnswer:
    """In our own words, as urllib3's hold the URL with its query."""
    inner = error.__cause__ or error.__context__
    if isinstance(error, exceptions.ProxyError):
        return NoAnswer(url, "the proxy cannot be reached, or refuses", "check HTTPS_PROXY and NO_PROXY")
    if isinstance(error, exceptions.NameResolutionError):
        return NoAnswer(url, "its host name is not found")
    if isinstance(error, exceptions.NewConnectionError):
        reason = str(getattr(inner, "strerror", None) or "no connection").lower()
        return NoAnswer(url, reason, "check that the site runs there; --wait SECONDS gives it time to start")
    if isinstance(error, exceptions.TimeoutError | exceptions.EmptyPoolError):
        return _too_slow(url)
    if isinstance(inner, ssl.SSLCertVerificationError):
        cause = f"its certificate is not valid ({inner.verify_message.rstrip('.')})"
        return NoAnswer(url, cause, "to trust one of your own, set SSL_CERT_FILE", is_lasting=True)
    if isinstance(error, exceptions.SSLError):
        is_closed = isinstance(inner, ssl.SSLEOFError)  # as by a container's port, before its server listens
        return NoAnswer(url, "TLS failed", "check that the port serves https", is_lasting=not is_closed)
    if isinstance(error, exceptions.DecodeError):
        return NoAnswer(url, "its body is not compressed as Content-Encoding says", is_lasting=True)
    if isinstance(error, exceptions.LocationValueError):
        return NoAnswer(url, "its host name is not valid", is_lasting=True)
    if isinstance(inner, OSError):
        return NoAnswer(url, "the server reset or closed the connection")
    if isinstance(inner, http.client.IncompleteRead) or "prematurely" in str(error):
        return NoAnswer(url, "the answer is cut short")
    return NoAnswer(url, "the answer is not valid HTTP", is_lasting=True)

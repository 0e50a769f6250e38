"""The fields of a line that matter, the names that logs give them, and the request that they make up."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from robots_lint.logs.requests import FETCHES, NO_STATUS, LogRequest, cached
from robots_lint.logs.times import TimeReader
from robots_lint.protocol.urls import host_of, normalise

# nginx's variables, W3C's fields and JSON's keys, as `plain_name` writes them. The first that a log has is used.
_NAMES = {
    "start": "linestart",  # our own: see `_host_and_address`
    "host": "xhostheader host httphost requesthost clientrequesthost cshost vhost domain servername",
    "address": "clientip remoteaddr remoteip remoteaddress clientaddr clientaddress cip ip ipaddress client remote",
    "real_ip": """httpcfconnectingip requestcfconnectingip cfconnectingip httptrueclientip trueclientip
        httpfastlyclientip httpxrealip xrealip realip proxyprotocoladdr clienthost""",
    "forwarded": """httpxforwardedfor xforwardedfor requestxforwardedfor csxforwardedfor proxyaddxforwardedfor
        forwardedfor xforwardfor xff""",
    "time": """timeiso8601 timelocal edgestarttimestamp edgeendtimestamp startutc timestamp ts time datetime
        starttime msec date""",
    "method": "requestmethod method clientrequestmethod csmethod httpmethod verb",
    "target": """request requestline requesturi clientrequesturi requestpath requesturl originalurl uri url path
        clientrequestpath csuristem documenturi""",
    "query": "args querystring csuriquery requestquery query",
    "status": "status statuscode edgeresponsestatus downstreamstatus scstatus responsestatus responsecode httpstatus",
    "agent": "httpuseragent useragent clientrequestuseragent requestuseragent csuseragent agent ua",
}
NAMES = {field: names.split() for field, names in _NAMES.items()}
REQUIRED = {"time": "the time", "target": "the URL", "status": "the status", "agent": "the user agent"}

_ESCAPE = re.compile(r"\\(?:(?:x|u00)([0-9A-Fa-f]{2})|([btnvfr]))")
_CONTROLS = {"b": "08", "t": "09", "n": "0A", "v": "0B", "f": "0C", "r": "0D"}
_PLAIN_REQUEST = re.compile(r"([A-Z]+) (/[!$&-\[\]-~]*) HTTP/")  # with nothing to decode or normalise
_REQUEST_LINE = re.compile(r"([A-Z]+) (.*)", re.DOTALL)
_ABSOLUTE_URL = re.compile(r"(?is)https?://([^/?]*)/?(.*)")

NumberedLine = tuple[int, str]


class Batch(NamedTuple):
    """What a format makes of some lines. Those of browsers are dropped."""

    requests: list[LogRequest]
    without_agent: list[NumberedLine]
    unread: list[NumberedLine]


class LogFormat(Protocol):
    def read(self, lines: Iterable[NumberedLine]) -> Batch: ...


def plain_name(name: str) -> str:
    """`http_user_agent` and `httpUserAgent` are one name."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def choose_names(present: Sequence[str]) -> dict[str, str]:
    """For each field, the best of these plain names, or an empty one."""
    return {field: next((name for name in names if name in present), "") for field, names in NAMES.items()}


def unescape(target: str) -> str:
    """What was sent, with the server's `\\xNN` as a crawler would have encoded that byte."""

    def restore(found: re.Match[str]) -> str:
        code = found[1] or _CONTROLS[found[2]]
        return chr(int(code, 16)) if 0x20 < int(code, 16) < 0x7F else "%" + code

    return _ESCAPE.sub(restore, target)


def _host_and_address(start: str) -> tuple[str, str]:
    """From the words before the time in the combined format. Syslog and Docker put more words in front."""
    words = start.replace(", ", ",").split(None, 12) or [""]
    if "-" not in words[1:]:
        return "", words[0]
    index = words.index("-", 1) - 1
    if index > 0 and re.fullmatch(r"[\w.-]+:\d+|[\w-]+\.[\w.-]+", words[index - 1]):
        return host_of(words[index - 1]), words[index]
    return "", words[index]


class RequestMaker:
    """`decode` undoes what the server did to a URL in order to log it."""

    def __init__(self, decode: Callable[[str], str]) -> None:
        self._decode = decode
        self._times = TimeReader()
        self._host_and_address = cached(_host_and_address)
        self._host_name = cached(lambda host: "" if host in ("-", "_") else host_of(host))

    def make(self, line: int, text: str, crawler: str, values: Sequence[str]) -> LogRequest | None:
        """`values` are in the order of NAMES, and empty where they are not logged. None for a bad time or URL."""
        start, host, address, real_ip, forwarded, time, method, target, query, status, _ = values
        minute = self._times.minute(time)
        if minute is None:
            return None
        if start:
            host, address = self._host_and_address(start)
        elif host:
            host = self._host_name(host)
        if real_ip or forwarded:
            address = f"{real_ip},{forwarded},{address}"
        if len(status) != 3:
            status = NO_STATUS if status == "-" else status.zfill(3)
        if plain := _PLAIN_REQUEST.match(target):
            return LogRequest(line, text, crawler, host, address, minute, plain[1], plain[2], status)
        if request := _REQUEST_LINE.match(target):
            method, target = request[1], request[2].rpartition(" HTTP/")[0] or request[2]
        elif query not in ("", "-") and "?" not in target:
            target += "?" + query.removeprefix("?")
        method = "GET" if method in ("", "-") else method.upper()
        host, url = _host_and_path(host, self._decode(target))
        if not url and method in FETCHES and target != "*":  # the field that was read is not the URL
            return None
        return LogRequest(line, text, crawler, host, address, minute, method, url, status)


def _host_and_path(host: str, target: str) -> tuple[str, str]:
    """The path is normalised. It is empty where none was asked for, as by `OPTIONS *`."""
    if target.startswith("/"):
        return host, normalise(target)
    if absolute := _ABSOLUTE_URL.match(target):
        return host_of(absolute[1]), normalise("/" + absolute[2])
    return host, ""

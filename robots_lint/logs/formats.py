"""The log formats. Each reads a batch of lines, and leaves those that are not its own to the next.

Most lines are visitors', so each format looks at the user agent first, and takes apart only crawlers' lines.
"""

import json
import re
from collections.abc import Iterable
from operator import itemgetter
from typing import Any, NamedTuple, Protocol
from urllib.parse import unquote

from robots_lint.logs import times
from robots_lint.logs.requests import LogRequest, Memo, crawler_named
from robots_lint.protocol.urls import host_of, normalise

NumberedLine = tuple[int, str]

_NO_STATUS = "000"  # the client left before the answer
_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]{2})|([btnvfr]))")
_IS_PLAIN_REQUEST = re.compile(r"([A-Z]+) (/[!$&-\[\]-~]*) HTTP/").match  # with nothing to normalise
_CONTROLS = {"b": "08", "t": "09", "n": "0A", "v": "0B", "f": "0C", "r": "0D"}


class Batch(NamedTuple):
    requests: list[LogRequest]
    unread: list[NumberedLine]


class LogFormat(Protocol):
    def read(self, lines: Iterable[NumberedLine]) -> Batch: ...


def _unescaped(target: str) -> str:
    """What was sent, with the server's `\\xNN` as a crawler would have encoded that byte."""

    def restore(found: re.Match[str]) -> str:
        code = found[1] or _CONTROLS[found[2]]
        return chr(int(code, 16)) if 0x20 < int(code, 16) < 0x7F else "%" + code

    return _ESCAPE.sub(restore, target)


def _with_nginx_escapes(line: str) -> str:
    """Apache's escapes become nginx's, so that every quote ends a field."""
    return line.replace("\\\\", "\\x5C").replace('\\"', "\\x22")


def _locate(host: str, target: str) -> tuple[str, str]:
    """The host and the normalised path. The path is empty where none was asked for, as by `OPTIONS *`."""
    if target[:1] == "/":
        return host, normalise(target)
    if absolute := re.match(r"(?is)https?://([^/?]*)/?(.*)", target):
        return host_of(absolute[1]), normalise("/" + absolute[2])
    return host, ""


def _request_line(host: str, request: str) -> tuple[str, str, str]:
    """The method, the host and the path."""
    if plain := _IS_PLAIN_REQUEST(request):
        return plain[1], host, plain[2]
    method, _, rest = request.partition(" ")
    target = rest.rpartition(" HTTP/")[0] or rest
    if "\\" in target:
        target = _unescaped(target)
    return method, *_locate(host, target)


def _client(head: str) -> tuple[str, str]:
    """The host and the address among the words before the time. Syslog and Docker put more words in front."""
    words = [word.rstrip(",") for word in head.split(None, 12)] or [""]
    # The address comes right before the first "-", unless the line starts with a list of forwarded addresses.
    if "-" not in words[1:] or head.split()[0].endswith(","):
        return "", words[0]
    index = words.index("-", 1) - 1
    if index > 0 and re.fullmatch(r"[\w.-]+:\d+|[\w-]+\.[\w.-]+", words[index - 1]):
        return host_of(words[index - 1]), words[index]
    return "", words[index]


class Combined:
    """Apache's and nginx's combined, with or without a host in front and more fields behind."""

    _match = re.compile(
        r"([^[]*(?:\[[^[]*)*?)\[(\d\d/.../\d\d\d\d:\d\d):([0-5]\d):[\d.]+ ([+-]\d\d\d\d)\] "
        r'"([^"]*)" (\d\d\d) [^ ]+ "[^"]*" "([^"]*)"',
        re.ASCII,
    ).match

    def __init__(self) -> None:
        self._crawlers, self._clients = Memo(crawler_named), Memo(_client)
        self._hours = Memo(times.from_clf)

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        match, crawlers, clients, hours = self._match, self._crawlers, self._clients, self._hours
        requests: list[LogRequest] = []
        unread: list[NumberedLine] = []
        for number, line in lines:
            found = match(_with_nginx_escapes(line) if "\\" in line else line)
            if found is None:
                unread.append((number, line))
            elif crawler := crawlers[found[7]]:
                head, hour, minute, zone, request, status, _ = found.groups()
                host, address = clients[head]
                method, host, url = _request_line(host, request)
                if (start := hours[hour + zone]) is None:
                    unread.append((number, line))
                else:
                    time = start + int(minute)
                    requests.append(LogRequest(number, crawler, host, address, time, method, url, status))
        return Batch(requests, unread)


class Balancer:
    """AWS's Application Load Balancer. The Classic one lacks only the first field."""

    _match = re.compile(
        r"(?:\w+ )?(\d{4}-\d\d-\d\dT\d\d:\d\d)[\d:.]+Z [^ ]+ ([^ ]+) (?:[^ ]+ ){4}(\d\d\d|-) (?:[^ ]+ ){3}"
        r'"([^"]*)" "([^"]*)"',
        re.ASCII,
    ).match

    def __init__(self) -> None:
        self._crawlers, self._minutes = Memo(crawler_named), Memo(times.from_iso)

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        requests: list[LogRequest] = []
        unread: list[NumberedLine] = []
        for number, line in lines:
            found = self._match(line)
            if found is None or (minute := self._minutes[found[1]]) is None:
                unread.append((number, line))
            elif crawler := self._crawlers[found[5]]:
                method, host, url = _request_line("", found[4])
                address, status = found[2].rpartition(":")[0], found[3].replace("-", _NO_STATUS)
                requests.append(LogRequest(number, crawler, host, address, minute, method, url, status))
        return Batch(requests, unread)


class W3C:
    """IIS, which separates by spaces, and CloudFront, which separates by tabs and encodes each value again."""

    NEEDED = ("date", "time", "cs-uri-stem", "sc-status", "cs(user-agent)")
    _OPTIONAL = ("c-ip", "cs-method", "cs-uri-query", "x-host-header", "cs-host")

    def __init__(self) -> None:
        self.fields: list[str] = []
        self._pick: itemgetter[tuple[int, ...]] | None = None
        self._crawlers = Memo(lambda agent: crawler_named(unquote(unquote(agent)).replace("+", " ")))
        self._minutes = Memo(times.from_iso)

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        batch = Batch([], [])
        for number, line in lines:
            if line[:8].lower() == "#fields:":
                self._declare(line[8:].lower().split())
            if not self._add(number, line, batch.requests):
                batch.unread.append((number, line))
        return batch

    def _declare(self, fields: list[str]) -> None:
        self.fields = fields
        places = [fields.index(name) if name in fields else -1 for name in (*self.NEEDED, *self._OPTIONAL)]
        self._pick = itemgetter(*places) if set(self.NEEDED) <= set(fields) else None

    def _add(self, number: int, line: str, requests: list[LogRequest]) -> bool:
        is_encoded = "\t" in line
        values = line.split("\t") if is_encoded else line.split()
        if self._pick is None or len(values) != len(self.fields):
            return False
        values.append("-")  # what a field that is not logged picks
        date, time, path, status, agent, address, method, query, host, other_host = self._pick(values)
        minute = self._minutes[f"{date}T{time[:5]}"]
        if minute is None or not (len(status) <= 3 and status.isascii() and status.isdigit()):
            return False
        if crawler := self._crawlers[agent]:
            target = path if query == "-" else f"{path}?{query}"
            host = other_host if host == "-" else host
            if is_encoded:
                target = unquote(target, errors="surrogateescape")
            host, url = _locate("" if host == "-" else host_of(host), target)
            method = "GET" if method == "-" else method
            requests.append(LogRequest(number, crawler, host, address, minute, method, url, status.zfill(3)))
        return True


class _JsonRequest(NamedTuple):
    agent: str
    host: str
    address: str
    method: str
    target: str


class JsonLines:
    """Caddy, and Cloudflare's Logpush."""

    def __init__(self) -> None:
        self._crawlers = Memo(crawler_named)

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        batch = Batch([], [])
        for number, line in lines:
            try:
                is_read = line.lstrip()[:1] == "{" and self._add(number, json.loads(line), batch.requests)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                is_read = False
            if not is_read:
                batch.unread.append((number, line))
        return batch

    def _add(self, number: int, record: dict[str, Any], requests: list[LogRequest]) -> bool:
        if "request" in record:
            # Caddy's error log repeats the request.
            if record.get("logger", "").startswith("http.log.error"):
                return False
            entry, time, status = _caddy(record["request"]), record["ts"], record["status"]
        else:
            entry, status = _cloudflare(record), record["EdgeResponseStatus"]
            time = record.get("EdgeStartTimestamp") or record["EdgeEndTimestamp"]
        minute = times.from_json(time)
        if minute is None or not all(isinstance(field, str) for field in entry) or status not in range(1000):
            return False
        if crawler := self._crawlers[entry.agent]:
            host, url = _locate(host_of(entry.host), entry.target)
            code = f"{status:03.0f}"
            requests.append(LogRequest(number, crawler, host, entry.address, minute, entry.method, url, code))
        return True


def _caddy(request: dict[str, Any]) -> _JsonRequest:
    address = request.get("client_ip") or request.get("remote_ip") or request.get("remote_addr", "")
    agent = request["headers"].get("User-Agent", [""])[0]
    return _JsonRequest(agent, request.get("host", ""), address, request["method"], request["uri"])


def _cloudflare(record: dict[str, Any]) -> _JsonRequest:
    target_key = "ClientRequestURI" if "ClientRequestURI" in record else "ClientRequestPath"
    return _JsonRequest(
        record["ClientRequestUserAgent"],
        record.get("ClientRequestHost", ""),
        record.get("ClientIP", ""),
        record.get("ClientRequestMethod", "GET"),
        record[target_key],
    )

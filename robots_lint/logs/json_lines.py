"""Logs with a JSON object on each line, read by the usual names of their fields."""

import json
import re
from collections.abc import Iterable

from robots_lint.logs.fields import (
    NAMES,
    REQUIRED,
    Batch,
    NumberedLine,
    RequestMaker,
    choose_names,
    plain_name,
)
from robots_lint.logs.requests import cached, crawler_named, is_misplaced

# The objects that hold more of the request's fields, as in Caddy, Vercel, Google Cloud and pino.
_PARTS = ("request", "req", "httprequest", "http", "headers", "proxy", "response", "res")
_DEEPEST = 3
_KNOWN_NAMES = frozenset(["logger", "requestid", *(name for names in NAMES.values() for name in names)])


class JsonFormat:
    def __init__(self) -> None:
        self._crawler_named = cached(crawler_named)
        self._plain_name = cached(plain_name)
        self._choose_names = cached(lambda names: choose_names(names.split()))
        self._maker = RequestMaker(decode=str)
        self._last_request = ""

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        batch = Batch([], [], [])
        for number, line in lines:
            values = self._values(_record(line))
            fields = self._fields(values)
            if not _is_request(fields) or values.get("logger", "").startswith("http.log.error"):
                batch.unread.append((number, line))
                continue
            crawler = self._crawler_named(fields["agent"])
            if crawler is None or (not crawler and is_misplaced(fields["agent"], line)):
                batch.without_agent.append((number, line))
            elif crawler and not self._is_repeat(values.get("requestid", ""), fields):
                if request := self._maker.make(number, line, crawler, list(fields.values())):
                    batch.requests.append(request)
                else:
                    batch.unread.append((number, line))
        return batch

    def missing_fields(self, line: str) -> list[str] | None:
        """In words. None if the line is no JSON object."""
        record = _record(line)
        if not record:
            return None
        fields = self._fields(self._values(record))
        return [words for field, words in REQUIRED.items() if not fields[field]]

    def _values(self, record: dict[str, object], depth: int = 1) -> dict[str, str]:
        """By plain name. An inner value wins: Vercel's `proxy.host` is the site's, and `host` the deployment's."""
        values: dict[str, str] = {}
        inner: dict[str, str] = {}
        for key, value in record.items():
            name = self._plain_name(key)
            if isinstance(value, dict):
                if name in _PARTS and depth < _DEEPEST:
                    inner |= self._values(value, depth + 1)
            elif name in _KNOWN_NAMES and value is not None:
                values[name] = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        return values | inner

    def _fields(self, values: dict[str, str]) -> dict[str, str]:
        names = self._choose_names(" ".join(name for name, value in values.items() if value not in ("", "-")))
        return {field: values.get(name, "") for field, name in names.items()}

    def _is_repeat(self, request_id: str, fields: dict[str, str]) -> bool:
        """Vercel repeats a request with each line that its function prints."""
        if len(request_id) <= 1:
            return False
        previous, self._last_request = self._last_request, request_id + fields["target"] + fields["status"]
        return previous == self._last_request


def _is_request(fields: dict[str, str]) -> bool:
    return bool(fields["time"] and fields["target"] and re.fullmatch("[0-9]{1,3}", fields["status"]))


def _record(line: str) -> dict[str, object]:
    """Empty if the line has none. Syslog and `docker compose logs` put words in front of it."""
    start = line.find("{")
    if start < 0:
        return {}
    try:
        record: dict[str, object] = json.loads(line[start:])
    except (ValueError, RecursionError):
        return {}
    return record


def docker_log_line(line: str) -> str | None:
    """The server's own line, if this is how Docker stores one."""
    inner = _record(line).get("log") if '"log"' in line else None
    return inner.rstrip("\r\n") if isinstance(inner, str) else None

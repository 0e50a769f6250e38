"""A crawler's request, whatever the format of its log."""

import re
from collections.abc import Callable
from typing import TypeVar

from robots_lint.protocol.crawlers import KNOWN
from robots_lint.protocol.tokens import DEVICE_TOKENS, header_token

FETCHES = ("GET", "HEAD")

# What the published ranges say of an address. For an impostor they give its network, such as "203.0.113.0/24".
VERIFIED = "verified"
UNVERIFIED = ""

# Cubot makes phones.
_ROBOT = r"bot(?<!cubot)|crawl|spider"
_MAY_BE_A_CRAWLER = "|".join([_ROBOT, "https?://", *(token for token in KNOWN if "bot" not in token)])
_NAME = r"[A-Za-z0-9][\w-]*[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]*)*"
_LONGEST_NAME = 40
_LONGEST_HEADER = 1000
_BYTES_PER_ENTRY = 150  # of a Memo, beside its key

_T = TypeVar("_T")


class LogRequest:
    """A log has millions, and slots are made and read in half the time of a named tuple."""

    __slots__ = ("address", "crawler", "host", "line", "method", "minute", "status", "url")

    def __init__(
        self,
        line: int,
        crawler: str,
        host: str,
        address: str,
        minute: int,
        method: str,
        url: str,
        status: str,
    ) -> None:
        self.line = line
        self.crawler = crawler
        self.host = host
        self.address = address
        self.minute = minute  # since 1970, in UTC
        self.method = method
        self.url = url  # a normalised path; empty where none was asked for
        self.status = status


class Memo(dict[str, _T]):
    """A cache for the few values that a log repeats on line after line.

    Unlike `lru_cache`, it is bounded by the size of its keys, which a visitor chooses.
    """

    def __init__(self, compute: Callable[[str], _T], most_bytes: int = 2_000_000) -> None:
        self._compute, self._most_bytes, self._bytes = compute, most_bytes, 0

    def __missing__(self, key: str) -> _T:
        if self._bytes > self._most_bytes:
            self.clear()
            self._bytes = 0
        self._bytes += key.__sizeof__() + _BYTES_PER_ENTRY
        value = self[key] = self._compute(key)
        return value


def crawler_named(header: str) -> str:
    """The token of a User-Agent header.

    Empty for a browser, an app or a script: a crawler says "bot", or links to its operator.
    """
    header = header[:_LONGEST_HEADER]
    if not re.search(_MAY_BE_A_CRAWLER, header.lower()):
        return ""
    token = header_token(header) or ""
    name = token.lower()
    if name in KNOWN:
        return token
    if name in DEVICE_TOKENS:
        return "Googlebot"
    if len(token) > _LONGEST_NAME or not re.fullmatch(_NAME, token):
        return ""
    says_so = re.search(_ROBOT, name) or re.search(r"[+ (;]https?://", header)
    return token if says_so else ""

"""A crawler's request, whatever the format of its log."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from robots_lint.protocol.crawlers import KNOWN
from robots_lint.protocol.tokens import DEVICE_TOKENS, header_token

FETCHES = ("GET", "HEAD")
NO_STATUS = "000"  # the connection was closed without an answer

# Cubot makes phones.
_ROBOT = r"bot(?<!cubot)|crawl|spider"
_MAY_BE_A_CRAWLER = "|".join([_ROBOT, "https?://", *(token for token in KNOWN if "bot" not in token)])
_NAME = r"[A-Za-z0-9][\w-]*[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]*)*"
# What is logged in place of an agent, and what the fields beside it hold: a URL, a host, an address, a number.
_NO_AGENT = r"-?|REDACTED|Amazon CloudFront|(?:[\w-]+:/)?/\S*|[\da-f.:, ]+|[\w-]+(?:\.[\w-]+)+(?::\d+)?"
CRAWLER_VERSION = r"[Bb]ot/\d+\."
ANY_AGENT = rf"Mozilla/\d|{CRAWLER_VERSION}"
_LONGEST_NAME = 40
_LONGEST_HEADER = 1000
_BYTES_PER_ENTRY = 150  # of a cache, beside its key

_T = TypeVar("_T")


class LogRequest:
    """A log has millions, and slots are made and read in half the time of a named tuple."""

    __slots__ = ("address", "crawler", "host", "line", "method", "minute", "status", "text", "url")

    def __init__(
        self,
        line: int,
        text: str,
        crawler: str,
        host: str,
        address: str,
        minute: int,
        method: str,
        url: str,
        status: str,
    ) -> None:
        self.line = line
        self.text = text  # the whole line
        self.crawler = crawler
        self.host = host
        self.address = address  # any forwarded addresses, and then the connection's, with commas between
        self.minute = minute  # since 1970, in UTC
        self.method = method
        self.url = url  # a normalised path; empty where none was asked for
        self.status = status


class Sender(NamedTuple):
    """What a crawler's address lists say of a request."""

    is_verified: bool = False
    impostor: str = ""  # a network such as "203.0.113.0/24", if the address is not the crawler's


VERIFIED, UNVERIFIED = Sender(is_verified=True), Sender()


def cached(compute: Callable[[str], _T], most_bytes: int = 2_000_000) -> Callable[[str], _T]:
    """For the few values that a log repeats on line after line.

    Unlike `lru_cache`, it is bounded by the size of its keys, which a visitor chooses.
    """
    return _BoundedCache(compute, most_bytes).__getitem__


class _BoundedCache(dict[str, _T]):
    def __init__(self, compute: Callable[[str], _T], most_bytes: int) -> None:
        self._compute, self._most_bytes, self._bytes = compute, most_bytes, 0

    def __missing__(self, key: str) -> _T:
        if self._bytes > self._most_bytes:
            self.clear()
            self._bytes = 0
        self._bytes += key.__sizeof__() + _BYTES_PER_ENTRY
        value = self[key] = self._compute(key)
        return value


def is_misplaced(agent: str, line: str) -> bool:
    """Whether the line has a user agent in another field than the one that was read as it."""
    return bool(re.search(ANY_AGENT, line)) and not re.search(ANY_AGENT, agent)


def crawler_named(header: str) -> str | None:
    """The token of a User-Agent header, or None if it is no such header.

    Empty for a browser, an app or a script: a crawler says "bot", or links to its operator.
    """
    header = header[:_LONGEST_HEADER]
    if re.fullmatch(_NO_AGENT, header):
        return None
    if " " not in header:  # W3C logs encode the spaces, and CloudFront's older ones do so twice
        header = unquote(unquote(header)).replace("+", " ")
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

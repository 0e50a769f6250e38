"""One log, in any of the formats or a mix of them."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from robots_lint.errors import InputError
from robots_lint.logs.formats import W3C, Balancer, Combined, JsonLines, LogFormat, NumberedLine
from robots_lint.logs.lines import batches
from robots_lint.logs.requests import FETCHES, LogRequest
from robots_lint.text import encoding_of, join

_FORMATS = "combined, vhost_combined, W3C (IIS, CloudFront), ALB, and the JSON lines of Caddy and Cloudflare"
_LACKING = {
    r'\d{4}\] "[^"]*" \d{3} [\d-]+\s*$': (
        "it is in the common format, which has no user agent; have the server write the combined format"
    ),
    r'"(?:ClientRequest|Edge)\w+":': (
        "Cloudflare's lines need ClientRequestUserAgent, ClientRequestURI, EdgeResponseStatus and EdgeStartTimestamp"
    ),
}
_CAUSES = _LACKING | {
    r'^\d{4}/\d\d/\d\d [\d:]+ \[\w+\]|^\[\w{3} \w{3} [^]]*\] \[|"logger": ?"http\.log\.error': (
        "it is from an error log, and the access log is needed"
    ),
    r"\thandled request\t": "it is in Caddy's console format; set `format json` in the log directive",
    r'"creationTime"|"ipv[46]Prefix"': "it is from a list of address ranges, which goes after --ranges",
    r"(?i)^user-agent\s*:": "it is from a robots.txt, which goes after --robots",
}
_W3C_ROW = r"\d{4}-\d\d-\d\d[ \t]\d\d:\d\d:\d\d[ \t]"
_LOOKED_AT = 5  # unreadable lines, for a cause
_LONGEST_LOOK = 4000


class Log:
    """No message quotes a line, since it may be a visitor's."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines = 0  # that are neither blank nor comments
        self.unreadable = 0
        self.first_unreadable = 0
        self._cause = ""
        self._w3c = W3C()
        self._formats: list[LogFormat] = [Combined(), JsonLines(), Balancer(), self._w3c]

    @property
    def cause(self) -> str:
        """Why a line could not be read."""
        return self._cause or f"the formats are {_FORMATS}"

    @property
    def lacks_fields(self) -> bool:
        """Whether lines that cannot be read are an access log's anyway."""
        return self._cause in _LACKING.values() or bool(self.unreadable and self._w3c.fields)

    def read(self, stream: IO[bytes]) -> Iterator[list[LogRequest]]:
        """The requests that claim to be crawlers', a batch at a time."""
        number = 1
        for lines in batches(stream, self.name):
            yield self.read_lines(lines, number)
            number += len(lines)
        self._w3c, self._formats = W3C(), []  # their caches would add up over many logs
        if not self.lines:
            raise InputError(f"{self.name} is empty: it holds no request")
        if self.unreadable == self.lines:
            raise InputError(f"no line of {self.name} can be read: {self.cause}")

    def read_lines(self, lines: list[str], first: int = 1) -> list[LogRequest]:
        requests: list[LogRequest] = []
        offered: Iterable[NumberedLine] = enumerate(lines, first)
        left = len(lines)
        taken = {}
        for log_format in self._formats:
            found, unread = log_format.read(offered)
            requests += found
            taken[log_format] = left - len(unread)
            offered, left = unread, len(unread)
        if max(taken.values()) < len(lines) - left:  # several formats are mixed
            requests.sort(key=lambda request: request.line)
        # The next batch is most likely in the same format.
        self._formats.sort(key=lambda log_format: taken[log_format], reverse=True)
        self.lines += len(lines)
        self._count_unread(unread)
        return requests

    def _count_unread(self, unread: list[NumberedLine]) -> None:
        for number, line in unread:
            if line.lstrip()[:1] in ("", "#"):
                self.lines -= 1
                continue
            self.unreadable += 1
            if self.unreadable <= _LOOKED_AT and not self._cause:
                self._cause = self._why_unreadable(line[:_LONGEST_LOOK])
                if self._cause or not self.first_unreadable:
                    self.first_unreadable = number

    def _why_unreadable(self, line: str) -> str:
        if re.match(_W3C_ROW, line):
            if not self._w3c.fields:
                return "a W3C log needs its #Fields line"
            missing = [name for name in W3C.NEEDED if name not in self._w3c.fields]
            if missing:
                return f"the #Fields line lacks {join(missing, 5)}"
            return "it does not fit the #Fields line"
        return next((cause for pattern, cause in _CAUSES.items() if re.search(pattern, line)), "")


def is_log(head: bytes) -> bool:
    """Whether the start of an unpacked file has a line of an access log, even of one that lacks a field."""
    log = Log("")
    log.read_lines(head.decode(encoding_of(head[:4]), "replace").splitlines())
    return log.lines > log.unreadable or log.lacks_fields


def crawled_urls(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """A log as a URL list: what crawlers fetched with success, after the number of its line.

    Few logs say the scheme, so a URL with a host is given as https.
    """
    for requests in Log(name).read(stream):
        for request in requests:
            is_success = request.status[0] == "2" or request.status == "304"
            if request.url and request.method in FETCHES and is_success:
                origin = f"https://{request.host}" if request.host else ""
                yield request.line, origin + request.url

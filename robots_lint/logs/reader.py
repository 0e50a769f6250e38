"""One log, in any of the formats or a mix of them, and why some of its lines cannot be read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from robots_lint.errors import InputError
from robots_lint.files.decoding import encoding_of
from robots_lint.logs import text_lines
from robots_lint.logs.fields import LogFormat, NumberedLine
from robots_lint.logs.json_lines import JsonFormat, docker_log_line
from robots_lint.logs.lines import HOLE, batches
from robots_lint.logs.requests import ANY_AGENT, CRAWLER_VERSION, FETCHES, LogRequest
from robots_lint.text import count, join

_GIVE_THE_FORMAT = "give the server's log_format with `robots-lint logs --log-format`"
_UNKNOWN_FORMAT = f"it is not in the combined, W3C, ALB or JSON format; {_GIVE_THE_FORMAT}"
_WRONG_FORMAT = "it does not fit --log-format; copy the log_format that this log's access_log line names"
_MISPLACED_AGENT = f"its user agent is not in the expected field; {_GIVE_THE_FORMAT}"
_COMMON_FORMAT = (
    "it is in the common format, which has no user agent; have the server write the combined format"
)
_NO_REQUEST = "it is from an error log or other output, and not from an access log"
_CAUSES = {
    r'\d{4}\] "[^"]*" \d{3} [\d-]+\s*$': _COMMON_FORMAT,
    r"\thandled request\t": "it is in Caddy's console format; set `format json` in the log directive",
    r'"creationTime"|"ipv[46]Prefix"': "it is from a list of address ranges, which goes after --ranges",
    r"(?i)^user-agent\s*:": "it is from a robots.txt, which goes after --robots",
    r"^\s*(?:\[\s*\{|[\[{]\s*$)": "the JSON is not one object a line; for an array, pipe in `jq -c '.[]' FILE`",
    r'\d{4}/\d\d/\d\d [\d:]{8} \[\w+\]|^\[\w{3} \w{3} [^]]*\] \[|"logger": ?"http\.log\.error'
    r"|^/docker-entrypoint\.sh|^\d\d-[\w-]+\.sh: ": _NO_REQUEST,
}
_W3C_ROW = r"\d{4}-\d\d-\d\d[ \t]\d\d:\d\d:\d\d[ \t]"
_LONGEST_LOOK = 4000
_FEW_LINES = 3
_BATCHES_AT_ONCE = 32  # counting has a cost for each crawler of each batch


class Log:
    """`log_formats` take the place of the built-in text formats. No message quotes a line: it can be a person's."""

    def __init__(self, name: str, log_formats: Sequence[str] = ()) -> None:
        self.name = name
        self.lines = 0  # that are neither blank nor comments
        self.unreadable = 0
        self.first_unreadable = 0
        self.cause = ""  # why that line cannot be read
        self._other_output = 0  # the unreadable lines that are known to be no requests
        self._without_agent = self._crawler_lines = self._unreadable_crawler_lines = 0
        self._w3c, self._json = text_lines.W3CFormat(), JsonFormat()
        self._formats: list[LogFormat] = [*map(text_lines.from_option, log_formats), self._json]
        self._usual_cause = _WRONG_FORMAT
        if not log_formats:
            self._formats = [text_lines.combined(), self._json, *text_lines.load_balancers(), self._w3c]
            self._usual_cause = _UNKNOWN_FORMAT

    @property
    def is_access_log(self) -> bool:
        """Whether a line was read, or is an access log's but for a field."""
        if self.lines > self.unreadable or self.cause in (_COMMON_FORMAT, _MISPLACED_AGENT):
            return True
        return self.unreadable > 0 and self._w3c.has_fields

    def describe_unreadable(self) -> str:
        lines = f"{self.unreadable:,} of {count(self.lines, 'line')} in {self.name}"
        return f"{lines} cannot be read, such as line {self.first_unreadable}: {self.cause}"

    def read(self, stream: IO[bytes]) -> Iterator[list[LogRequest]]:
        """The requests that claim to be crawlers', a few batches at a time."""
        number = 1
        requests: list[LogRequest] = []
        for index, lines in enumerate(batches(stream, self.name), 1):
            requests += self.read_lines(lines, number)
            number += len(lines)
            if index % _BATCHES_AT_ONCE == 0:
                yield requests
                requests = []
        yield requests
        self._refuse_if_mostly_unread()

    def read_lines(self, lines: list[str], first: int = 1) -> list[LogRequest]:
        self.lines += len(lines)
        requests: list[LogRequest] = []
        wrapped = []
        for number, line in self._try_formats(enumerate(lines, first), requests):
            if (inner := docker_log_line(line)) is None:
                self._count_unread(number, line)
            else:
                wrapped.append((number, inner))
        for number, line in self._try_formats(wrapped, requests):
            self._count_unread(number, line)
        self._crawler_lines += len(requests)
        return requests

    def _try_formats(
        self, lines: Iterable[NumberedLine], requests: list[LogRequest]
    ) -> Iterable[NumberedLine]:
        """Adds to `requests`, and gives the lines that no format reads."""
        for log_format in self._formats:
            if not lines:
                break
            found, without_agent, lines = log_format.read(lines)
            is_mixed = bool(requests and found)
            requests += found
            if is_mixed:
                requests.sort(key=lambda request: request.line)
            for number, line in without_agent:
                if re.search(ANY_AGENT, line):
                    self._count_unreadable(number, line, _MISPLACED_AGENT)
                else:
                    self._without_agent += 1
        return lines

    def _count_unread(self, number: int, line: str) -> None:
        if line.lstrip()[:1] in ("", "#"):
            self.lines -= 1
        else:
            self._count_unreadable(number, line, self._why_unreadable(line))

    def _count_unreadable(self, number: int, line: str, cause: str) -> None:
        self.unreadable += 1
        if cause == _NO_REQUEST:
            self._other_output += 1
        elif re.search(CRAWLER_VERSION, line):
            self._unreadable_crawler_lines += 1
        if not self.cause or self._helpfulness(cause) > self._helpfulness(self.cause):
            self.cause, self.first_unreadable = cause, number

    def _helpfulness(self, cause: str) -> int:
        return {_NO_REQUEST: 0, self._usual_cause: 1}.get(cause, 2)

    def _why_unreadable(self, line: str) -> str:
        if self._w3c in self._formats and re.match(_W3C_ROW, line):
            return self._w3c.fault
        for pattern, cause in _CAUSES.items():
            if re.search(pattern, line[:_LONGEST_LOOK]):
                return cause
        missing = self._json.missing_fields(line)
        if missing is None:
            return self._usual_cause
        if not missing:
            return "its time, URL or status is not valid"
        if "the status" in missing and "the user agent" in missing and not re.search(ANY_AGENT, line):
            return _NO_REQUEST
        return f"its JSON has no usual key for {join(missing)}; log that, or {_GIVE_THE_FORMAT}"

    def _refuse_if_mostly_unread(self) -> None:
        """The few lines that were read would give a clean report on a log that nobody has looked at."""
        read = self.lines - self.unreadable
        if not self.lines:
            raise InputError(f"{self.name} is empty: it holds no request")
        if not read:
            raise InputError(f"no line of {self.name} can be read: {self.cause}")
        hides_crawlers = self._unreadable_crawler_lines > max(self._crawler_lines, _FEW_LINES)
        if self.unreadable - self._other_output > read or hides_crawlers:
            raise InputError(self.describe_unreadable())
        if 2 * self._without_agent > read:
            raise InputError(
                f"{self.name} has no user agent on {self._without_agent:,} of {count(read, 'line')}, so crawlers "
                "cannot be found; have the server or CDN log and pass on the User-Agent header, "
                "or filter out health checks"
            )


def is_log(head: bytes) -> bool:
    """From the start of an unpacked file."""
    if head.startswith(HOLE):
        return True
    log = Log("")
    log.read_lines(head.decode(encoding_of(head), "replace").splitlines())
    return log.is_access_log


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

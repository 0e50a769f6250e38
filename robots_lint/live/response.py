"""The answer to a request for /robots.txt, and reading one from what `curl -siL` prints.

That is a block of headers for each answer on the way, then the last answer's body.
"""

import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from robots_lint.engine.problem import TOP
from robots_lint.errors import InputError, Position
from robots_lint.files.decoding import decoded, encoding_of
from robots_lint.files.snapshot import MIB, too_large
from robots_lint.protocol.content import STATUS_LINE, wide_encoding
from robots_lint.protocol.lines import BOM, Positions, Span
from robots_lint.protocol.urls import without_values
from robots_lint.sources.reading import LIMIT, refuse_many_lines
from robots_lint.text import count, decode, encode, quote

WHAT = "a response"
HEADERS_LIMIT = MIB
MOST_REDIRECTS = 5  # that Google follows

_STATUS = re.compile(STATUS_LINE)
# A tool that writes CRLF for each LF doubles the CR of a header.
_EMPTY_LINE = re.compile(rb"\n\r{0,2}\n")
_HEADER = re.compile(rb"(?m)^([\w-]+):([^\r\n]*)")
_LOCATION = re.compile(rb"(?im)^(location:[ \t]*)([^\r\n]*)")
_NO_TEXT = "[\0-\x08\x0e-\x1f]|^.{0,3}[\udc80-\udcff]"
_MOST_TRAILERS = 20
_NOT_THE_FILE = {
    206: "holds only a part of the file; run curl without --range",
    304: "holds no file, as the request was conditional; run curl without --time-cond or --etag-compare",
    407: "holds the answer of a proxy that wants a password, and not the site's",
}


class HttpHeader(NamedTuple):
    value: str
    span: Span


class HttpAnswer(NamedTuple):
    """One block: a status line and its headers."""

    status: int
    reason: bytes
    span: Span  # of the status line
    headers: dict[str, HttpHeader]  # by name in lower case
    end: int  # past the empty line

    def header(self, name: str) -> str:
        return self.headers[name].value if name in self.headers else ""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400 and bool(self.header("location"))

    @property
    def quoted_location(self) -> str:
        return quote(without_values(self.header("location")))

    @property
    def is_tunnel(self) -> bool:
        """Whether this is how a proxy says "Connection established"."""
        return self.status == 200 and self.reason.lower().startswith(b"connect")

    @property
    def is_compressed(self) -> bool:
        return bool(re.search("(?i)gzip|deflate|br|zstd|compress", self.header("content-encoding")))

    @property
    def length(self) -> int | None:
        stated = re.match("[0-9]{1,18}", self.header("content-length"))
        if stated is None or self.header("transfer-encoding"):
            return None
        return int(stated[0])


class Response(NamedTuple):
    head: bytes  # every block that curl printed; spans count from its start
    redirects: tuple[HttpAnswer, ...]
    last: HttpAnswer
    body: bytes  # unpacked; empty unless the last answer is a success
    is_recoded: bool  # a shell has decoded the bytes and saved them anew


def answer_of(status: int, headers: Iterable[tuple[str, str]]) -> HttpAnswer:
    """One that a client has parsed. It has no text, so what is said of it is said of the file as a whole."""
    return HttpAnswer(status, b"", TOP, {name.lower(): HttpHeader(value, TOP) for name, value in headers}, 0)


def response_of(answers: Sequence[HttpAnswer], body: bytes, name: str) -> Response:
    """From a client's answers, and the last one's body, unpacked. Lines count as in the file itself."""
    last = answers[-1]
    if last.status < 200 or last.status in _NOT_THE_FILE:
        raise InputError(f"{name} answers {last.status}, which does not show what crawlers get")
    refuse_many_lines(name, body)
    return Response(b"", tuple(answer for answer in answers if answer.is_redirect), last, body, False)


def read_response(data: bytes, name: str) -> Response:
    """Raises InputError where the capture does not show what crawlers get."""
    if len(data) > LIMIT:
        raise too_large(name, LIMIT, WHAT)
    is_recoded = not encoding_of(data).startswith("utf-8")
    if is_recoded:
        with decoded(io.BytesIO(data), name, newline="") as text:
            data = encode(text.read())
    data = data.removeprefix(BOM)
    answers = _answers(data, name)
    last = answers[-1]
    redirects = tuple(answer for answer in answers if answer.is_redirect)
    head = _LOCATION.sub(_without_secrets, data[: last.end])
    if len(redirects) > MOST_REDIRECTS:
        return Response(head, redirects, last, b"", is_recoded)
    try:
        _refuse_unfinished(last)
        body = _body(last, data[last.end :], head) if last.is_success else b""
    except _Unusable as fault:
        line = Positions(head).line_of(last.span[0])
        raise InputError(f"the response {fault}", Position(name, line)) from None
    if last.is_compressed:
        body = _unpack(last, body, name)
    refuse_many_lines(name, body)
    return Response(head, redirects, last, body, is_recoded)


def _without_secrets(header: re.Match[bytes]) -> bytes:
    """A finding shows this line. Its length stays, so that spans do."""
    size = len(header[2])
    return header[1] + encode(without_values(decode(header[2])))[:size].ljust(size)


class _Unusable(Exception):
    """Ends the sentence "the response ..."."""


def _answers(data: bytes, name: str) -> list[HttpAnswer]:
    start = len(data) - len(data.lstrip())
    if start == len(data):
        raise InputError(f"{name} is empty, so curl got no answer; add -S to see its error")
    if not _STATUS.match(data, start):
        first = quote(data[start : start + 200].splitlines()[0])
        raise InputError(
            f'{name} starts with {first}, not with a status line such as "HTTP/2 200"; '
            "run curl with -siL (curl.exe in PowerShell)"
        )
    answers: list[HttpAnswer] = []
    while (status := _STATUS.match(data, start)) and (not answers or _leads_on(answers[-1])):
        empty_line = _EMPTY_LINE.search(data, start, HEADERS_LIMIT)
        if empty_line is None:
            if len(data) > HEADERS_LIMIT:
                raise too_large(f"the head of {name}", HEADERS_LIMIT, "a response's headers")
            raise InputError(f"{name} is cut short: no empty line ends its headers")
        headers = {
            decode(line[1]).lower(): HttpHeader(decode(line[2].strip()), line.span())
            for line in _HEADER.finditer(data, start, empty_line.start())
        }
        span = start, start + len(status[0].rstrip())
        start = empty_line.end()
        answers.append(HttpAnswer(int(status[1]), status[2].strip(), span, headers, start))
    return answers


def _leads_on(answer: HttpAnswer) -> bool:
    """Whether a status line right after this block starts another block, and not a body."""
    if answer.is_success:
        # Some proxies answer CONNECT with a plain "OK", but then with no content.
        return answer.is_tunnel or not (answer.header("content-type") or answer.length)
    return answer.status < 200 or answer.is_redirect or answer.status in (401, 407)


def _refuse_unfinished(last: HttpAnswer) -> None:
    if last.is_redirect:
        raise _Unusable(
            f"ends at a redirect to {last.quoted_location}; "
            "run curl with -L, and if you did, with -S to see why it stopped"
        )
    if 100 <= last.status < 200 or last.is_tunnel:
        raise _Unusable("ends before the site's answer; run curl with -S to see why it stopped")
    if last.status in _NOT_THE_FILE:
        raise _Unusable(_NOT_THE_FILE[last.status])


def _body(last: HttpAnswer, body: bytes, head: bytes) -> bytes:
    length = last.length
    if not body and length != 0 and last.status != 204:
        raise _Unusable("has no body, and does not say that the file is empty; run curl with -i, not -I")
    if last.header("transfer-encoding") and re.match(rb"[0-9a-fA-F]+\r?\n", body) and b"\n0\r\n" in body:
        raise _Unusable("still has its chunk sizes; run curl without --raw")
    # Content-Length counts what was sent, which --compressed has unpacked.
    if length is not None and not last.is_compressed:
        # Where the headers have lost their CRs, so may the body.
        lost = 0 if head.endswith(b"\r\n") else body.count(b"\n")
        if len(body) + lost < length:
            raise _Unusable(
                f"is cut short, with {len(body):,} of the {count(length, 'byte')} that Content-Length gives; "
                "run curl again, with -S, and if this stays, fix the server"
            )
        if _STATUS.match(body, length):
            raise _Unusable("is followed by another; give curl one URL")
    return _without_trailers(last, body)


def _without_trailers(last: HttpAnswer, body: bytes) -> bytes:
    """curl prints them right after the body, even in the middle of its last line."""
    names = [encode(name.lower()) for name in re.findall(r"[\w-]+", last.header("trailer"))[:_MOST_TRAILERS]]
    while names:
        start = body.rfind(b"\n", 0, -1) + 1
        line = body[start:].lower()
        place, name = max((line.rfind(name + b":"), name) for name in names)
        if place < 0:
            break
        body = body[: start + place]
        names.remove(name)
    return body


def _unpack(last: HttpAnswer, body: bytes, name: str) -> bytes:
    """With --compressed, curl unpacks the body and still prints the header."""
    from robots_lint.files.unpacking import unpacked  # every run loads this module, and few need gzip

    with unpacked(io.BytesIO(body), f"the body of {name}", LIMIT, WHAT) as stream:
        body = stream.read()
    if re.search(_NO_TEXT, decode(body[:1024] + body[-1:])) and not wide_encoding(body):
        encoding = quote(last.header("content-encoding"))
        raise InputError(f"the body of {name} is still compressed as {encoding}; run curl with --compressed")
    return body

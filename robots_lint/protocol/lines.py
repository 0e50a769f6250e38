"""Bytes to lines, split into name and value the way Google splits them."""

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from robots_lint.text import decode

Span = tuple[int, int]  # byte offsets: the start, and one past the end

BOM = b"\xef\xbb\xbf"
FILE_LIMIT = 512_000
LINE_LIMIT = 16_663

AGENT = "user-agent"
ALLOW = "allow"
DISALLOW = "disallow"
SITEMAP = "sitemap"
OTHER = "other"
UNREADABLE = "unreadable"
COMMENT = "comment"

# Google takes any name that starts with one of these.
SPELLINGS = {
    AGENT: (b"user-agent", b"useragent", b"user agent"),
    ALLOW: (b"allow",),
    DISALLOW: (b"disallow", b"dissallow", b"dissalow", b"disalow", b"diasllow", b"disallaw"),
    SITEMAP: (b"sitemap", b"site-map"),
}

# Every field that some crawler reads, by its name in lower case.
FIELDS = {
    name.lower().encode(): name
    for name in (
        *("User-agent", "Allow", "Disallow", "Sitemap", "Crawl-delay", "Clean-param", "Host"),
        *("Request-rate", "Visit-time", "Content-Signal", "Content-Usage"),
        *("License", "Schemamap", "Agentmap"),
    )
}
_SITE_FIELDS = (b"clean-param", b"host", b"license", b"schemamap", b"agentmap")


class Line(NamedTuple):
    """A line that is not blank. Positions are byte offsets into the file."""

    number: int
    kind: str
    name: bytes
    value: bytes
    has_colon: bool
    start: int
    content_start: int
    content_end: int  # before any comment and the white space ahead of it
    end: int  # before the line ending
    next_start: int

    @property
    def name_span(self) -> Span:
        return self.content_start, self.content_start + len(self.name)

    @property
    def value_span(self) -> Span:
        return self.content_end - len(self.value), self.content_end

    @property
    def is_exact(self) -> bool:
        """Whether a standard field is written as the standard has it."""
        return self.has_colon and self.name.lower() == self.kind.encode()

    @property
    def speaks_of_site(self) -> bool:
        """Whether this record counts for every crawler, whichever group it is in."""
        return self.kind == SITEMAP or self.name.lower() in _SITE_FIELDS

    @property
    def span(self) -> Span:
        return self.content_start, self.content_end


class Positions:
    """Byte offsets as lines and columns, both from 1. A byte order mark takes no column."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def _starts(self) -> Sequence[int]:
        skipped = bom_length(self._data)
        lengths = map(len, self._data[skipped:].splitlines(keepends=True)[:-1])
        return array("q", accumulate(lengths, initial=skipped))

    def line_of(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset), 1)

    def place_of(self, offset: int) -> tuple[int, int]:
        line = self.line_of(offset)
        return line, len(decode(self._data[self._starts[line - 1] : offset])) + 1

    def text_of(self, line: int) -> str:
        bounds = [*self._starts[line - 1 : line + 1], len(self._data), len(self._data)]
        return decode(self._data[bounds[0] : bounds[1]].rstrip(b"\r\n"))


def bom_length(data: bytes) -> int:
    """Google skips a byte order mark, even an unfinished one."""
    return next(size for size in (3, 2, 1, 0) if data.startswith(BOM[:size]))


def parse_lines(data: bytes) -> list[Line]:
    lines = []
    start = bom_length(data)
    for number, raw in enumerate(data[start:].splitlines(keepends=True), 1):
        if not raw.isspace():
            lines.append(parse_line(raw, number, start))
        start += len(raw)
    return lines


def parse_line(raw: bytes, number: int, start: int) -> Line:
    text = raw.rstrip(b"\r\n")
    read = text[:LINE_LIMIT].partition(b"\0")[0].partition(b"#")[0].rstrip()
    content = read.lstrip()
    name, colon, value = content.partition(b":")
    if not colon:
        words = [word for word in content.replace(b"\t", b" ").split(b" ") if word]
        name, value = words if len(words) == 2 else (b"", b"")
    name = name.rstrip()
    if name:
        kind, value = _kind(name), value.lstrip()
    else:
        kind = UNREADABLE if content else COMMENT
        value = b""
    content_end = start + len(read)
    return Line(
        number,
        kind,
        name,
        value,
        bool(colon),
        start,
        content_end - len(content),
        content_end,
        start + len(text),
        start + len(raw),
    )


@lru_cache(maxsize=64)
def _kind(name: bytes) -> str:
    name = name.lower()
    return next((kind for kind, starts in SPELLINGS.items() if name.startswith(starts)), OTHER)

"""What the start of a file says about it, and decoding. A robots.txt is not decoded, as crawlers read its bytes."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from robots_lint.errors import InputError

GZIP_START = b"\x1f\x8b"
# How text starts in each encoding: with a byte order mark, or else with an ASCII character.
_STARTS = {
    "utf-32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "utf-16": rb"\xff\xfe|\xfe\xff",
    "utf-8-sig": rb"\xef\xbb\xbf",
    "utf-32-le": rb"[^\0]\0\0\0",
    "utf-32-be": rb"\0\0\0[^\0]",
    "utf-16-le": rb"[^\0]\0",
    "utf-16-be": rb"\0[^\0]",
}
_FIRST_DIRECTIVE = rb"(?i)\s*(?:#[^\r\n]*[\r\n]\s*)*(?:user-agent|sitemap|(?:dis)?allow)[ \t]*:"


def encoding_of(data: bytes) -> str:
    """The codec of a file, from its first four bytes."""
    head = data[:4]
    if head.isascii() and b"\0" not in head:
        return "utf-8"
    return next((codec for codec, start in _STARTS.items() if re.match(start, head)), "utf-8")


def starts_with_directive(data: bytes) -> bool:
    """Whether the first line that is not blank or a comment is a directive of robots.txt."""
    return re.match(_FIRST_DIRECTIVE, data) is not None


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


@contextmanager
def decoded(stream: IO[bytes], name: str, newline: str | None = None) -> Iterator[IO[str]]:
    """The text of a file in UTF-8, UTF-16 or UTF-32. A byte that is no UTF-8 becomes a surrogate."""
    encoding = encoding_of(peek(stream, 4))
    try:
        with io.TextIOWrapper(stream, encoding, "surrogateescape", newline) as text:
            yield text
    except UnicodeError:
        raise InputError(f"{name} is not valid {encoding.upper()}; save it as UTF-8") from None


def to_text(data: bytes, name: str) -> str:
    with decoded(io.BytesIO(data), name) as text:
        return text.read()

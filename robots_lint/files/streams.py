"""Unpacking and decoding, for every file but robots.txt, which crawlers read as bytes."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from robots_lint.errors import InputError
from robots_lint.files.snapshot import too_large
from robots_lint.text import encoding_of

_GZIP = b"\x1f\x8b"


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


@contextmanager
def unpacked(stream: IO[bytes], name: str, limit: int, what: str) -> Iterator[IO[bytes]]:
    """The content of a file that may be gzipped. One that is too large is refused before any work on it."""
    try:
        if peek(stream, 2) == _GZIP:
            stream = cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb"))
        stream.seek(limit)
        if stream.read(1):
            raise too_large(name, limit, what)
        stream.seek(0)
        yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from None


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

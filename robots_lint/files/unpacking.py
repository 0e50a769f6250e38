"""Unpacking a file that may be gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from robots_lint.errors import InputError
from robots_lint.files.decoding import GZIP_START, peek
from robots_lint.files.snapshot import too_large

_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error)


def unpacked_head(stream: IO[bytes], size: int) -> bytes:
    """The start of a file that may be gzipped, however large it is. Empty where it is damaged."""
    try:
        return (gzip.GzipFile(fileobj=stream, mode="rb") if peek(stream, 2) == GZIP_START else stream).read(
            size
        )
    except _DAMAGE:
        return b""
    finally:
        stream.seek(0)


@contextmanager
def unpacked(stream: IO[bytes], name: str, limit: int, what: str) -> Iterator[IO[bytes]]:
    """The content of a file that may be gzipped. One that is too large is refused before any work on it."""
    try:
        if peek(stream, 2) == GZIP_START:
            stream = cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb"))
        stream.seek(limit)
        if stream.read(1):
            raise too_large(name, limit, what)
        stream.seek(0)
        yield stream
    except _DAMAGE as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from None

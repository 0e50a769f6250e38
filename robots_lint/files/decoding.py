"""Decoding, for every file but robots.txt, which crawlers read as bytes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from robots_lint.errors import InputError
from robots_lint.text import encoding_of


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

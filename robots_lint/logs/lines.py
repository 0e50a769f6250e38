"""The lines of a log, in batches. It never seeks, so it can read a pipe of any length."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO, Any, cast

from robots_lint.errors import InputError, Position
from robots_lint.files.decoding import GZIP_START, encoding_of
from robots_lint.files.snapshot import MIB

LONGEST_LINE = MIB  # characters
# After `copytruncate`, a server that does not append writes on at its old place, behind NUL bytes.
HOLE = b"\0\0\0\0"

_BATCH = 1 << 15  # characters; so few stay in the processor's cache
_OTHER_PACKINGS = {
    b"BZh": ("bzip2", "bzcat"),
    b"\xfd7zX": ("xz", "xzcat"),
    b"\x28\xb5\x2f\xfd": ("zstd", "zstdcat"),
    b"PK\x03\x04": ("zip", "unzip -p"),
}


class _Peeked(io.RawIOBase):
    """A stream whose first bytes are known, and still to be read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.head = self._pending = stream.read(4)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._stream.read(len(buffer))
        self._pending = b""
        buffer[: len(data)] = data
        return len(data)


def batches(stream: IO[bytes], name: str) -> Iterator[list[str]]:
    done, rest = 0, ""
    try:
        text = _text(stream, name)
        while block := text.read(_BATCH):
            if "\0" in block:
                block = block.replace("\0", "")
            lines = block.split("\n")
            lines[0] = rest + lines[0]
            if len(lines[0]) > LONGEST_LINE:
                limit = f"the line is longer than {LONGEST_LINE // MIB} MiB, the limit for a line of a log"
                raise InputError(limit, Position(name, done + 1))
            rest = lines.pop()
            done += len(lines)
            yield lines
    except EOFError:
        raise InputError(
            f"{name} is a gzip file that is cut off; copy it again, or pipe in what `gzip -dc` can save of it"
        ) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from None
    except UnicodeError:
        raise InputError(f"{name} is not valid {text.encoding.upper()}; save it as UTF-8") from None
    if rest:
        yield [rest]


def _text(stream: IO[bytes], name: str) -> io.TextIOWrapper:
    content = _Peeked(stream)
    if content.head.startswith(GZIP_START):
        content = _Peeked(cast("IO[bytes]", gzip.GzipFile(fileobj=io.BufferedReader(content), mode="rb")))
    for magic, (packing, command) in _OTHER_PACKINGS.items():
        if content.head.startswith(magic):
            raise InputError(
                f"{name} is packed with {packing}; pipe it in: {command} FILE | robots-lint logs -"
            )
    return io.TextIOWrapper(io.BufferedReader(content), encoding_of(content.head), "surrogateescape")

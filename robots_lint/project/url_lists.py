"""Streaming the URLs of a sitemap, a plain list or a spreadsheet export."""

from __future__ import annotations

import codecs
import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import IO

from robots_lint.errors import InputError
from robots_lint.project import files
from robots_lint.project.sitemap_xml import read_sitemap
from robots_lint.project.url_tables import read_table
from robots_lint.protocol.content import wide_encoding
from robots_lint.protocol.urls import site_path, split_url
from robots_lint.text import quote

LIMIT = 200 * files.MIB
DEEPEST_INDEX = 3
_CHUNK = 1 << 16


def read_urls(path: str, site: str | None, root: str | None) -> Iterator[tuple[str, str]]:
    """Each URL as written and as a normalised path. Files must lie within `root`, if it is given."""
    empty = True
    for entry in _read(path, site, root, (), set()):
        empty = False
        yield entry
    if empty:
        raise InputError(f"{files.name_of(path)} holds no URL, so it claims nothing")


def _read(
    path: str, site: str | None, root: str | None, indexes: tuple[str, ...], seen: set[str]
) -> Iterator[tuple[str, str]]:
    name = files.name_of(path)
    if root and path != files.STDIN:
        files.confine(path, root)
    seen.add(os.path.realpath(path))
    children: dict[str, str] = {}  # each file, with the path of its URL
    for line, url, is_child in _entries(name, _chunks(path)):
        try:
            if not is_child:
                yield url, site_path(url, site)
            elif len(indexes) == DEEPEST_INDEX:
                raise InputError(f"sitemap indexes are nested more than {DEEPEST_INDEX} deep, the limit")
            else:
                child, address = _find_child(url, path, (*indexes, os.path.realpath(path))), split_url(url)[1]
                if children.setdefault(child, address).removesuffix(".gz") != address.removesuffix(".gz"):
                    raise InputError(
                        f"the child sitemap {quote(url)} is missing; {files.shown(child)} is another one"
                    )
        except InputError as error:
            raise error.at(f"{name}:{line}") from None
    for child in children:
        if os.path.realpath(child) not in seen:
            beside = root or os.path.realpath(os.path.dirname(os.path.abspath(path)))
            yield from _read(child, site, beside, (*indexes, os.path.realpath(path)), seen)


def _find_child(url: str, index: str, ancestors: tuple[str, ...]) -> str:
    """The file for a child sitemap: the longest tail of its path that exists beside the index."""
    from urllib.parse import unquote

    path, _, query = split_url(url)[1].partition("?")
    names = [
        name for name in unquote(path).replace("\\", "/").split("/") if name.strip(".") and "\0" not in name
    ]
    if query and names:
        # Children that differ in their query alone must not be taken for one file.
        names[-1] += "?" + query.replace("/", "%2F")
    folder = os.path.dirname(os.path.abspath(index))
    for start in range(max(len(names) - 20, 0), len(names)):
        tail = os.path.join(folder, *names[start:])
        for candidate in (tail, tail + ".gz", tail.removesuffix(".gz")):
            if os.path.lexists(candidate) and not os.path.isdir(candidate):
                if os.path.realpath(candidate) in ancestors:
                    raise InputError(
                        f"the child sitemap {quote(url)} is missing, or leads back to an index above it"
                    )
                return candidate
    wanted = files.shown(os.path.join(folder, *names[-1:]))
    raise InputError(
        f"the child sitemap {quote(url)} is missing; it was looked for beside the index, as {wanted}"
    )


def _entries(name: str, chunks: Iterator[bytes]) -> Iterator[tuple[int, str, bool]]:
    head = next(chunks, b"")
    if not head.strip():
        raise InputError(f"{name} is empty and holds no URL, so it claims nothing")
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook or a zip archive; save the sheet as CSV")
    codec = wide_encoding(head)
    start = head.decode(codec or "utf-8-sig", "replace").lstrip()
    if start.startswith("<") and not codec:
        codec = _declared_encoding(start)
    text = _decode(name, chain([head], chunks), codec or "utf-8-sig")
    if start.startswith("<"):
        return read_sitemap(name, text)
    return ((line, url, False) for line, url in read_table(name, text))


def _declared_encoding(start: str) -> str | None:
    """A one-byte encoding that an XML declaration names. Editors leave `UTF-16` behind when they convert."""
    declaration = start[:100].partition("?>")[0].lower().replace("'", '"')
    declared = declaration.partition('encoding="')[2].partition('"')[0]
    if declared.startswith(("iso-8859-", "windows-125")):
        try:
            return codecs.lookup(declared).name
        except (LookupError, ValueError):
            return None
    return None


def _decode(name: str, chunks: Iterator[bytes], codec: str) -> Iterator[str]:
    # Bytes that are no UTF-8 matter only inside a URL, where the readers refuse them.
    decoder = codecs.getincrementaldecoder(codec)("surrogateescape")
    try:
        yield from map(decoder.decode, chunks)
        yield decoder.decode(b"", True)
    except UnicodeError:
        raise InputError(f"{name} is not valid {codec.upper()}; save it as UTF-8") from None


class _Rewound:
    """A stream whose first bytes have been looked at."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = head, rest

    def read(self, size: int = -1) -> bytes:
        head, self._head = self._head[:size], self._head[size:]
        return head + self._rest.read(size - len(head))

    def seek(self, offset: int) -> None:
        raise OSError("cannot seek")


def _chunks(path: str) -> Iterator[bytes]:
    name = files.name_of(path)
    too_large = files.too_large(name, LIMIT, "a URL list or sitemap once unpacked")
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == files.STDIN else stack.enter_context(open(path, "rb"))
            if path != files.STDIN and os.path.getsize(path) > LIMIT:
                raise too_large
            magic = file.read(2)
            rewound = _Rewound(magic, file)
            source = gzip.GzipFile(fileobj=rewound) if magic == b"\x1f\x8b" else rewound
            if source is not rewound and path != files.STDIN and _unpacked_size(path) > LIMIT:
                raise too_large
            size = 0
            for chunk in iter(partial(source.read, _CHUNK), b""):
                size += len(chunk)
                if size > LIMIT:
                    raise too_large
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from None
    except OSError as error:
        raise files.cannot_read(path, error) from None


def _unpacked_size(path: str) -> int:
    """Unpacking is many times faster than checking, so an oversized file is refused before any work."""
    size = 0
    if os.path.isfile(path):
        with gzip.open(path) as file:
            while size <= LIMIT and (chunk := file.read(files.MIB)):
                size += len(chunk)
    return size

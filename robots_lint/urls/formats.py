"""The rows of one file that lists URLs, whatever its format. The content tells which it is."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, NamedTuple

from robots_lint.analysis.costs import REQUESTS
from robots_lint.errors import InputError
from robots_lint.files.decoding import decoded, encoding_of, peek
from robots_lint.files.snapshot import too_large
from robots_lint.files.unpacking import unpacked, unpacked_head
from robots_lint.urls.sitemap_xml import read_sitemap
from robots_lint.urls.table_headers import find_header, starts_with_url
from robots_lint.urls.tables import ListRow, UrlColumn, read_table

_HEAD = 1 << 16
_FIRST_LINES = 20
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Listing(NamedTuple):
    name: str
    rows: Iterator[ListRow]
    unit: str = ""  # what the rows count, if anything
    is_index: bool = False  # its rows are child sitemaps
    is_zipped: bool = False
    is_log: bool = False


@contextmanager
def opened(file: IO[bytes], name: str, column: str | None, limit: int) -> Iterator[Listing]:
    """`column` is the title of the URL column, if the user names one."""
    if peek(file, 4) not in _ZIP:
        with _listing(file, name, UrlColumn(column, is_required=True), limit) as listing:
            yield listing
        return
    from robots_lint.urls.archives import listed_in

    # A config's one `column` may well be meant for another list than this.
    with (
        listed_in(file, name, column) as (member, label),
        _listing(member, label, UrlColumn(column, is_required=False), limit) as listing,
    ):
        yield listing._replace(is_zipped=True)


@contextmanager
def _listing(file: IO[bytes], name: str, column: UrlColumn, limit: int) -> Iterator[Listing]:
    start = unpacked_head(file, _HEAD)
    if start.startswith(_OLD_OFFICE):
        raise InputError(f"{name} is an old or an encrypted workbook; save the sheet as CSV")
    if start.startswith(_ZIP):
        raise InputError(f"{name} is an archive or a workbook inside another archive; unpack it first")
    if _is_log(start, name, column.title):
        yield _log_listing(file, name, limit)
        return
    with (
        unpacked(file, name, limit, "a URL list or sitemap once unpacked") as content,
        decoded(content, name) as text,
    ):
        head = text.read(_HEAD).lstrip()
        text.seek(0)
        if not head:
            raise InputError(f"{name} is empty and holds no URL")
        if head.startswith("<"):
            yield _sitemap_listing(name, text)
        else:
            rows, unit = read_table(name, text, column)
            yield Listing(name, rows, unit)


def _is_log(start: bytes, name: str, column: str | None) -> bool:
    """A list is not a log, even if one of its cells or comments quotes a line of one."""
    text = start.decode(encoding_of(start), "replace")
    lines = text.splitlines()[:_FIRST_LINES]
    if text.lstrip().startswith("<") or starts_with_url(lines) or find_header(name, lines, column):
        return False
    from robots_lint.logs.reader import is_log

    return is_log(start)


def _log_listing(file: IO[bytes], name: str, limit: int) -> Listing:
    from robots_lint.logs.reader import crawled_urls

    # A log can be of any length, but only the start of a pipe was kept.
    if isinstance(file, io.BytesIO) and file.getbuffer().nbytes > limit:
        raise too_large(name, limit, "a piped list; name the log's file instead")
    rows = ((line, url, "1") for line, url in crawled_urls(file, name))
    return Listing(name, rows, REQUESTS, is_log=True)


def _sitemap_listing(name: str, text: IO[str]) -> Listing:
    entries = read_sitemap(name, text)
    first = next(entries, None)
    if first is None:
        return Listing(name, iter(()))
    _, _, is_child = first
    rows = ((line, url, "") for line, url, _ in chain([first], entries))
    return Listing(name, rows, is_index=is_child)

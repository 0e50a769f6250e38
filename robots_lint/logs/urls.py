"""A log as a URL list: what crawlers fetched with success."""

from collections.abc import Iterator
from typing import IO

from robots_lint.logs.formats import FETCHES
from robots_lint.logs.reader import Log
from robots_lint.text import encoding_of


def is_log(head: bytes) -> bool:
    """Whether the start of an unpacked file has a line of an access log, even of one that lacks a field."""
    log = Log("")
    log.read_lines(head.decode(encoding_of(head[:4]), "replace").splitlines())
    return log.lines > log.unreadable or log.lacks_fields


def crawled_urls(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """Each line's number and URL. Few logs say the scheme, so a URL with a host is given as https."""
    for requests in Log(name).read(stream):
        for line, _, host, _, _, method, url, status in requests:
            if url and method in FETCHES and (status[0] == "2" or status == "304"):
                yield line, f"https://{host}{url}" if host else url

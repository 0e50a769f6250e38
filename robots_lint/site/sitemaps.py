"""What a sitemap lists, or what is there instead of one."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.decoding import decoded
from robots_lint.files.unpacking import unpacked
from robots_lint.site.model import Url
from robots_lint.site.references import ROOT
from robots_lint.urls import feeds
from robots_lint.urls.reading import LIMIT
from robots_lint.urls.sitemap_xml import read_sitemap

MOST_URLS = 50_000  # the protocol's limit

_HEAD = 1 << 16
_IS_HTML = re.compile(r"(?i)<(?:!doctype html|html|head|body)\b").search
_HAS_THE_ROOT = re.compile(rf"<(?:\w{{1,50}}:)?(?:urlset|sitemapindex|{'|'.join(feeds.ROOTS)})\b").search
_IS_A_LIST = re.compile(r"(?i)https?://").match


class Sitemap(NamedTuple):
    label: str
    urls: dict[Url, int]  # each with its line; hreflang links too
    children: dict[Url, int]
    instead: str = ""  # what it is, if it is no sitemap
    fault: str = ""  # why it could not be read to its end


def parse_sitemap(stream: IO[bytes], label: str) -> Sitemap:
    """XML, a feed or a list of URLs, gzipped or not."""
    sitemap = Sitemap(label, {}, {})
    try:
        with (
            unpacked(stream, label, LIMIT, "a sitemap once unpacked") as content,
            decoded(content, label) as text,
        ):
            head = text.read(_HEAD).lstrip()
            if instead := _what_else(head):
                return sitemap._replace(instead=instead)
            text.seek(0)
            for line, written, is_child in _entries(text, label, is_xml=head.startswith("<")):
                if url := ROOT.resolve(written):
                    (sitemap.children if is_child else sitemap.urls).setdefault(url, line)
    except InputError as error:
        return sitemap._replace(fault=str(error))
    return sitemap


def _what_else(head: str) -> str:
    if not head:
        return "empty"
    root = _HAS_THE_ROOT(head)
    if _IS_HTML(head[: root.start()] if root else head):
        return "an HTML page"
    if _IS_A_LIST(head) or (root and head.startswith("<")):
        return ""
    return "not a sitemap, a feed or a list of URLs"


def _entries(text: IO[str], label: str, *, is_xml: bool) -> Iterator[tuple[int, str, bool]]:
    alternates: dict[str, None] = {}

    def add_alternate(url: str) -> None:
        if len(alternates) < MOST_URLS:
            alternates[url] = None

    if is_xml:
        entries = read_sitemap(label, text, add_alternate)
    else:
        entries = ((number, line, False) for number, line in enumerate(text, 1) if _IS_A_LIST(line.strip()))
    yield from islice(entries, MOST_URLS)
    yield from [(1, url, False) for url in alternates]
    if next(entries, None):
        raise InputError(f"{label} has more than {MOST_URLS:,} URLs, the most that a sitemap can have")

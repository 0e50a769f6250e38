"""The sitemaps of a built site: those that robots.txt names, and those that are in its folder."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.decoding import decoded
from robots_lint.files.paths import shown
from robots_lint.files.unpacking import unpacked
from robots_lint.site.folder import SiteFolder
from robots_lint.site.model import Url
from robots_lint.site.references import ROOT
from robots_lint.urls.reading import LIMIT, read_urls
from robots_lint.urls.sitemap_xml import read_sitemap

_HAS_THE_NAME = re.compile(r"(?i)sitemap[^/]*\.xml(?:\.gz)?$").search
_HAS_THE_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex)\b").search
_HEAD = 1 << 16


class Sitemap(NamedTuple):
    label: str
    urls: list[Url]
    children: list[Url]
    alternates: dict[str, None]  # the hreflang links, as they are written
    fault: str = ""  # why it could not be read to its end


def by_name(folder: SiteFolder) -> list[Url]:
    """A packed copy beside a sitemap says the same."""
    names = [name for name in folder.files if _HAS_THE_NAME(name[-300:])]
    return [Url("", name) for name in names if not (name.endswith(".gz") and name[:-3] in folder.files)]


def read(folder: SiteFolder, file: str) -> Sitemap:
    sitemap = Sitemap(shown(file), [], [], {})
    try:
        for text, is_child in _entries(folder, file, sitemap.alternates):
            url = ROOT.resolve(text)
            if url and is_child:
                sitemap.children.append(url)
            elif url:
                sitemap.urls.append(url)
    except InputError as error:
        return sitemap._replace(fault=str(error))
    return sitemap


def _entries(folder: SiteFolder, file: str, alternates: dict[str, None]) -> Iterator[tuple[str, bool]]:
    name = shown(file)
    with (
        folder.snapshot.open(file) as packed,
        unpacked(packed, name, LIMIT, "a sitemap once unpacked") as content,
        decoded(content, name) as text,
    ):
        # Children are found by their URLs, as a crawler finds them, and one that is missing stops no other.
        if _HAS_THE_ROOT(text.read(_HEAD)):
            text.seek(0)
            for _, url, is_child in read_sitemap(name, text, alternates.setdefault):
                yield url, is_child
            return
    for url, _ in read_urls(folder.snapshot, file, None, None):
        yield url, False

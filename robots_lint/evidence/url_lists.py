"""Streaming the URLs of a sitemap, a plain list or a spreadsheet export."""

import os
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from robots_lint.errors import InputError, NotInGit, Position
from robots_lint.evidence.sitemap_xml import read_sitemap
from robots_lint.evidence.unpacking import unpacked
from robots_lint.evidence.url_tables import read_table
from robots_lint.files.decoding import decoded, peek
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import LARGEST_FILE, Snapshot
from robots_lint.protocol.urls import site_path, split_url
from robots_lint.text import quote

LIMIT = LARGEST_FILE
DEEPEST_INDEX = 3
_HEAD = 1 << 16


def read_urls(snapshot: Snapshot, path: str, site: str | None, root: str | None) -> Iterator[tuple[str, str]]:
    """Each URL as written and as a normalised path. Files must lie within `root`, if it is given."""
    empty = True
    for entry in _Reader(snapshot, site, skim=False).read(path, root, ()):
        empty = False
        yield entry
    if empty:
        raise InputError(f"{shown(path)} holds no URL, so it claims nothing")


def files_of(snapshot: Snapshot, path: str, root: str) -> frozenset[str]:
    """The files that reading a list would open, up to its first fault."""
    with snapshot.recording() as opened, suppress(InputError):
        list(_Reader(snapshot, None, skim=True).read(path, root, ()))
    return frozenset(opened)


class _Reader:
    """With `skim`, only sitemap indexes are read past their first entry."""

    def __init__(self, snapshot: Snapshot, site: str | None, *, skim: bool) -> None:
        self._snapshot, self._site, self._skim = snapshot, site, skim
        self._seen: set[str] = set()

    def read(self, path: str, root: str | None, indexes: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        if root and path != STDIN:
            self._snapshot.confine(path, root)
        indexes += (self._snapshot.resolve(path),)
        self._seen.add(indexes[-1])
        children: dict[str, str] = {}  # each file, with the path of its URL
        for line, url, is_child in self._entries(path):
            try:
                if is_child:
                    self._add_child(children, url, path, indexes)
                elif self._skim:
                    return
                else:
                    yield url, site_path(url, self._site)
            except InputError as error:
                raise error.at(Position(shown(path), line)) from None
        beside = root or os.path.dirname(self._snapshot.locate(path))
        for child in children:
            if self._snapshot.resolve(child) not in self._seen:
                yield from self.read(child, beside, indexes)

    def _add_child(self, children: dict[str, str], url: str, index: str, indexes: tuple[str, ...]) -> None:
        if len(indexes) > DEEPEST_INDEX:
            raise InputError(f"sitemap indexes are nested more than {DEEPEST_INDEX} deep, the limit")
        missing, address = f"the child sitemap {quote(url)} is missing", split_url(url)[1]
        candidates = _candidates(address, os.path.dirname(os.path.abspath(index)))
        snapshot = self._snapshot
        child = next(
            (path for path in candidates if snapshot.has(path) and not snapshot.is_folder(path)), None
        )
        if child is None:
            for path in filter(os.path.isfile, candidates):
                raise NotInGit(shown(path), snapshot.why_absent(snapshot.resolve(path)))
            raise InputError(f"{missing}; it was looked for beside the index, as {shown(candidates[-3])}")
        if snapshot.resolve(child) in indexes:
            raise InputError(f"{missing}, or leads back to an index above it")
        if children.setdefault(child, address).removesuffix(".gz") != address.removesuffix(".gz"):
            raise InputError(f"{missing}; {shown(child)} is another one")

    def _entries(self, path: str) -> Iterator[tuple[int, str, bool]]:
        name = shown(path)
        with (
            self._snapshot.open(path) as file,
            unpacked(file, name, LIMIT, "a URL list or sitemap once unpacked") as content,
        ):
            if peek(content, 4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                raise InputError(f"{name} is a workbook or a zip archive; save the sheet as CSV")
            with decoded(content, name) as text:
                head = text.read(_HEAD).lstrip()
                text.seek(0)
                if not head:
                    raise InputError(f"{name} is empty and holds no URL, so it claims nothing")
                if head.startswith("<"):
                    yield from read_sitemap(name, text)
                else:
                    yield from ((line, url, False) for line, url in read_table(name, text))


def _candidates(address: str, folder: str) -> list[str]:
    """Where a child sitemap may stand: each tail of its path, the longest first, with and without `.gz`."""
    path, _, query = address.partition("?")
    names = [
        name for name in unquote(path).replace("\\", "/").split("/") if name.strip(".") and "\0" not in name
    ]
    if query and names:
        # Children that differ in their query alone must not be taken for one file.
        names[-1] += "?" + query.replace("/", "%2F")
    tails = [os.path.join(folder, *names[start:]) for start in range(max(len(names) - 20, 0), len(names))]
    return [path for tail in tails or [folder] for path in (tail, tail + ".gz", tail.removesuffix(".gz"))]

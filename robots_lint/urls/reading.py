"""Streaming the URLs of a sitemap, a feed, a plain list, an export or an access log."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Generic, Protocol, TypeVar
from urllib.parse import unquote

from robots_lint.analysis.costs import CLICKS, Visits
from robots_lint.errors import InputError, NotInGit, Position
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import LARGEST_FILE, Snapshot
from robots_lint.protocol.urls import site_path, split_url
from robots_lint.text import count, quote
from robots_lint.urls.formats import Listing, opened
from robots_lint.urls.hosts import Hosts, name_hosts
from robots_lint.urls.weights import read_count

LIMIT = LARGEST_FILE
DEEPEST_INDEX = 3
_ROWS_OF_AN_EXPORT = 1000

Note = Callable[[str], None]
_Item = TypeVar("_Item")


class Watch(Protocol):
    """May show the progress of a list as it passes it on."""

    def __call__(self, name: str, urls: Iterable[_Item], /) -> Iterable[_Item]: ...


def unwatched(name: str, urls: Iterable[_Item], /) -> Iterable[_Item]:
    return urls


def read_urls(
    snapshot: Snapshot,
    path: str,
    site: str | None,
    root: str | None,
    note: Note = lambda text: None,
    *,
    column: str | None = None,
    watch: Watch = unwatched,
    any_host: bool = False,
) -> Iterator[tuple[str, str]]:
    """Each URL as written and as a normalised path. Files must lie within `root`, if it is given.

    An export or a log may hold other hosts than `site`, which are left out with a note. In other lists they
    are an error, unless `any_host`. `watch` sees a log's requests, before they are made distinct.
    """
    reader = _Urls(snapshot, path, site, note, watch, any_host)
    reader.column = column
    yield from reader.read(path, root, ())
    if reader.is_empty:
        raise InputError(reader.off_site() or f"{shown(path)} holds no URL, so it claims nothing")
    reader.note_hosts()


def read_visits(
    snapshot: Snapshot,
    path: str,
    site: str | None,
    root: str | None,
    note: Note,
    units: set[str],
    column: str | None,
) -> Iterator[Visits]:
    """Each row on the site's host with its weight. What the list counts is added to `units`."""
    reader = _Weighed(snapshot, path, site, note)
    reader.column = column
    yield from reader.read(path, root, ())
    units.update(reader.units)
    if reader.is_empty and not reader.hosts.left_out:
        raise InputError(f"{shown(path)} holds no URL")
    reader.note_hosts()
    if not site and len(hosts := reader.hosts.seen(own=True)) > 1:
        note(f"{shown(path)} has URLs on {name_hosts(hosts)}, and all count; set `site` to keep to one host")


def files_of(snapshot: Snapshot, path: str, root: str) -> frozenset[str]:
    """The files that reading a list would open, up to its first fault."""
    with snapshot.recording() as files, suppress(InputError):
        list(_Reader(snapshot, path, None, lambda text: None).read(path, root, ()))
    return frozenset(files)


class _Reader(Generic[_Item]):
    """Follows sitemap indexes. Only its subclasses read the entries of other files."""

    def __init__(self, snapshot: Snapshot, path: str, site: str | None, note: Note) -> None:
        self._snapshot, self._name, self._site, self._note = snapshot, shown(path), site, note
        self.column: str | None = None
        self._seen: set[str] = set()
        self.hosts, self.is_empty = Hosts(site), True

    def read(self, path: str, root: str | None, indexes: tuple[str, ...]) -> Iterator[_Item]:
        if root and path != STDIN:
            self._snapshot.confine(path, root)
        indexes += (self._snapshot.resolve(path),)
        self._seen.add(indexes[-1])
        children: dict[str, str] = {}  # each file, with the path of its URL
        with self._snapshot.open(path) as file, opened(file, shown(path), self.column, LIMIT) as listing:
            if listing.is_index:
                for line, url, _ in listing.rows:
                    try:
                        self._add_child(children, url, path, indexes)
                    except InputError as error:
                        raise error.at(Position(listing.name, line)) from None
            else:
                entries = self._entries(listing)
                for first in islice(entries, 1):
                    self.is_empty = False
                    yield first
                yield from entries
        beside = root or os.path.dirname(self._snapshot.locate(path))
        for child in children:
            if self._snapshot.resolve(child) not in self._seen:
                yield from self.read(child, beside, indexes)

    def _entries(self, listing: Listing) -> Iterator[_Item]:
        return iter(())

    def _on_site(self, listing: Listing) -> Iterator[tuple[int, str, str, str]]:
        """The rows of the site's own host, each with its path after its URL."""
        line = 0
        for line, url, weight in listing.rows:
            try:
                if path := self.hosts.own_path(url):
                    yield line, url, path, weight
            except InputError as error:
                # Anyone can send a request with a nonsensical host.
                if not listing.is_log:
                    raise error.at(Position(listing.name, line)) from None
        if listing.is_log and not line:
            raise InputError(f"{listing.name} is a log in which no crawler fetched a URL with success")

    def off_site(self) -> str:
        """What was left out for its host; empty if nothing was."""
        if not self.hosts.left_out:
            return ""
        site, others = quote(self.hosts.site or ""), name_hosts(self.hosts.seen(own=False))
        if self.is_empty:
            return f"{self._name} has no URL on the site {site}, only on {others}"
        rows = count(self.hosts.left_out, "row")
        return f"{self._name}: left out {rows} for {others}, as the site is {site}"

    def note_hosts(self) -> None:
        if self.hosts.left_out:
            self._note(self.off_site())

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


class _Urls(_Reader[tuple[str, str]]):
    def __init__(
        self, snapshot: Snapshot, path: str, site: str | None, note: Note, watch: Watch, any_host: bool
    ) -> None:
        super().__init__(snapshot, path, site, note)
        self._watch, self._any_host = watch, any_host

    def _entries(self, listing: Listing) -> Iterator[tuple[str, str]]:
        if not listing.is_log:
            return self._rows(listing)
        from robots_lint.urls.totals import Totals

        requests = self._watch(listing.name, self._rows(listing))
        return ((path, path) for path, _, _ in Totals((path, 0, 0) for _, path in requests))

    def _rows(self, listing: Listing) -> Iterator[tuple[str, str]]:
        site = None if self._any_host else self._site
        if listing.is_log or listing.is_zipped or (listing.unit and site):
            yield from ((url, path) for _, url, path, _ in self._on_site(listing))
            return
        for line, url, _ in listing.rows:
            try:
                yield url, site_path(url, site)
            except InputError as error:
                raise error.at(Position(listing.name, line)) from None


class _Weighed(_Reader[Visits]):
    def __init__(self, snapshot: Snapshot, path: str, site: str | None, note: Note) -> None:
        super().__init__(snapshot, path, site, note)
        self.units: set[str] = set()

    def _entries(self, listing: Listing) -> Iterator[Visits]:
        unit, rows = listing.unit, 0
        self.units.update(filter(None, [unit]))
        for line, _, path, cell in self._on_site(listing):
            rows += 1
            try:
                weight = read_count(cell, unit) if unit else 0
            except InputError as error:
                raise error.at(Position(listing.name, line)) from None
            yield (path, weight, 0) if unit == CLICKS else (path, 0, weight)
        rows += self.hosts.left_out
        if unit == CLICKS and rows == _ROWS_OF_AN_EXPORT:
            self._note(
                f"{listing.name} has {rows:,} rows, the most that Search Console exports; a change may hit more"
            )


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

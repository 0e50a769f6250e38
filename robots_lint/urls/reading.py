"""Streaming the URLs of a sitemap, a feed, a plain list, an export or an access log."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Generic, TypeVar
from urllib.parse import unquote

from robots_lint.analysis.costs import CLICKS, Visits
from robots_lint.errors import InputError, NotInGit, Position
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import LARGEST_FILE, Snapshot
from robots_lint.progress import Watch, unwatched
from robots_lint.protocol.urls import host_of, host_of_origin, same_host, site_path, split_url
from robots_lint.text import count, join, quote
from robots_lint.urls.formats import Listing, opened
from robots_lint.urls.weights import read_count

LIMIT = LARGEST_FILE
DEEPEST_INDEX = 3
_ROWS_OF_AN_EXPORT = 1000
_MOST_REMEMBERED_HOSTS = 1000
_MOST_FOLDERS = 20  # of a child sitemap's URL

Note = Callable[[str], None]
_OwnRow = tuple[int, str, str, str]  # a line's number, its URL, that URL's path, and its count as written
_Row = TypeVar("_Row")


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
    hosts = _Hosts(shown(path), site)
    required_site = None if any_host else site

    def urls_in(listing: Listing) -> Iterator[tuple[str, str]]:
        if listing.is_log:
            return _distinct(watch(listing.name, hosts.own_rows(listing)))
        if listing.is_zipped or (listing.unit and required_site):
            return ((url, url_path) for _, url, url_path, _ in hosts.own_rows(listing))
        return _all_on_site(listing, required_site)

    urls = _ListReader(snapshot, column, urls_in).read(path, root)
    first = next(urls, None)
    if first is None:
        raise InputError(hosts.describe_left_out() or f"{shown(path)} holds no URL")
    yield first
    yield from urls
    if hosts.left_out:
        note(hosts.describe_left_out())


def _all_on_site(listing: Listing, site: str | None) -> Iterator[tuple[str, str]]:
    for line, url, _ in listing.rows:
        try:
            yield url, site_path(url, site)
        except InputError as error:
            raise error.at(Position(listing.name, line)) from None


def _distinct(requests: Iterable[_OwnRow]) -> Iterator[tuple[str, str]]:
    from robots_lint.urls.totals import Totals

    totals = Totals((path, 0, 0) for _, _, path, _ in requests)
    return ((path, path) for path, _, _ in totals)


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
    hosts = _Hosts(shown(path), site)

    def visits_in(listing: Listing) -> Iterator[Visits]:
        if listing.unit:
            units.add(listing.unit)
        return _visits(listing, hosts, note)

    yield from _ListReader(snapshot, column, visits_in).read(path, root)
    if hosts.left_out:
        note(hosts.describe_left_out())
    elif not hosts.kept:
        raise InputError(f"{shown(path)} holds no URL")
    if not site and len(seen := hosts.seen(own=True)) > 1:
        note(
            f"{shown(path)} has URLs on {_name_hosts(seen)}, and all are counted; set `site` to count one host"
        )


def _visits(listing: Listing, hosts: "_Hosts", note: Note) -> Iterator[Visits]:
    unit = listing.unit
    for line, _, path, cell in hosts.own_rows(listing):
        try:
            weight = read_count(cell, unit) if unit else 0
        except InputError as error:
            raise error.at(Position(listing.name, line)) from None
        yield (path, weight, 0) if unit == CLICKS else (path, 0, weight)
    rows = hosts.kept + hosts.left_out
    if unit == CLICKS and rows == _ROWS_OF_AN_EXPORT:
        note(
            f"{listing.name} has {rows:,} rows, the most that Search Console exports; a change can affect more"
        )


def files_of(snapshot: Snapshot, path: str, root: str) -> frozenset[str]:
    """The files that reading a list would open, up to its first error."""
    reader: _ListReader[None] = _ListReader(snapshot, None, lambda listing: ())
    with snapshot.recording() as files, suppress(InputError):
        list(reader.read(path, root))
    return frozenset(files)


class _Hosts:
    """Tells the site's rows from those of other hosts. Without a site, every host counts as its own."""

    def __init__(self, list_name: str, site: str | None) -> None:
        self._list_name = list_name
        self._site_host = host_of_origin(site) if site else ""
        self._is_own: dict[str, bool] = {"": True}  # by authority
        self.kept = self.left_out = 0

    def own_rows(self, listing: Listing) -> Iterator[_OwnRow]:
        line = 0
        for line, url, cell in listing.rows:
            try:
                authority, path = split_url(url)
            except InputError as error:
                if listing.is_log:  # anyone can send a request with a nonsensical host
                    continue
                raise error.at(Position(listing.name, line)) from None
            if self._is_site(authority):
                self.kept += 1
                yield line, url, path, cell
            else:
                self.left_out += 1
        if listing.is_log and not line:
            raise InputError(f"{listing.name} is a log in which no crawler fetched a URL with success")

    def _is_site(self, authority: str) -> bool:
        is_own = self._is_own.get(authority)
        if is_own is None:
            is_own = not self._site_host or same_host(host_of(authority), self._site_host)
            if len(self._is_own) < _MOST_REMEMBERED_HOSTS:
                self._is_own[authority] = is_own
        return is_own

    def seen(self, *, own: bool) -> list[str]:
        authorities = [authority for authority, is_own in self._is_own.items() if authority and is_own == own]
        return list(dict.fromkeys(map(host_of, authorities)))

    def describe_left_out(self) -> str:
        """Empty if no row was left out."""
        if not self.left_out:
            return ""
        site, others = quote(self._site_host), _name_hosts(self.seen(own=False))
        if not self.kept:
            return f"{self._list_name} has no URL on the site {site}, only on {others}"
        return (
            f"{self._list_name}: left out {count(self.left_out, 'row')} for {others}, as the site is {site}"
        )


def _name_hosts(hosts: list[str]) -> str:
    return join([quote(host) for host in hosts], most=3)


class _ListReader(Generic[_Row]):
    """Follows sitemap indexes, and has `entries` read every other file."""

    def __init__(
        self, snapshot: Snapshot, column: str | None, entries: Callable[[Listing], Iterable[_Row]]
    ) -> None:
        self._snapshot, self._column, self._entries = snapshot, column, entries
        self._opened: set[str] = set()

    def read(self, path: str, root: str | None, parents: tuple[str, ...] = ()) -> Iterator[_Row]:
        """`parents` are the indexes that lead to this file."""
        snapshot = self._snapshot
        if root and path != STDIN:
            snapshot.confine(path, root)
        real = snapshot.resolve(path)
        self._opened.add(real)
        with (
            snapshot.quoting(path),
            snapshot.open(path) as file,
            opened(file, shown(path), self._column, LIMIT) as listing,
        ):
            if not listing.is_index:
                yield from self._entries(listing)
                return
            children = self._children(listing, path, (*parents, real))
        for child in children:
            if snapshot.resolve(child) not in self._opened:
                yield from self.read(child, root or os.path.dirname(snapshot.locate(path)), (*parents, real))

    def _children(self, index: Listing, path: str, parents: tuple[str, ...]) -> list[str]:
        addresses: dict[str, str] = {}  # for each file, the path of its URL
        for line, url, _ in index.rows:
            try:
                child = self._find_child(url, os.path.dirname(os.path.abspath(path)), parents)
                address = split_url(url)[1].removesuffix(".gz")
                if addresses.setdefault(child, address) != address:
                    raise _missing_child(url, f"; {shown(child)} is another one")
            except InputError as error:
                raise error.at(Position(index.name, line)) from None
        return list(addresses)

    def _find_child(self, url: str, folder: str, parents: tuple[str, ...]) -> str:
        if len(parents) > DEEPEST_INDEX:
            raise InputError(f"sitemap indexes are nested more than {DEEPEST_INDEX} deep, the limit")
        snapshot, places = self._snapshot, _places_for(split_url(url)[1], folder)
        candidates = [path for place in places for path in (place, place + ".gz", place.removesuffix(".gz"))]
        for path in candidates:
            if snapshot.has(path) and not snapshot.is_folder(path):
                if snapshot.resolve(path) in parents:
                    raise _missing_child(url, ", or leads back to an index above it")
                return path
        if only_on_disk := next(filter(os.path.isfile, candidates), None):
            raise NotInGit(shown(only_on_disk), snapshot.why_absent(snapshot.resolve(only_on_disk)))
        raise _missing_child(url, f"; it was looked for beside the index, as {shown(places[-1])}")


def _missing_child(url: str, detail: str) -> InputError:
    return InputError(f"the child sitemap {quote(url)} is missing{detail}")


def _places_for(address: str, folder: str) -> list[str]:
    """Where a child sitemap can be: at each tail of its URL's path, the longest first."""
    path, _, query = address.partition("?")
    parts = unquote(path).replace("\\", "/").split("/")
    names = [name for name in parts if name.strip(".") and "\0" not in name][-_MOST_FOLDERS:]
    if not names:
        return [folder]
    if query:
        # Children that differ in their query alone must not be taken for one file.
        names[-1] += "?" + query.replace("/", "%2F")
    return [os.path.join(folder, *names[start:]) for start in range(len(names))]

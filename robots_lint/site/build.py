"""A `Site` from the files of a build."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from urllib.parse import unquote

from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.progress import Watch
from robots_lint.protocol.robots import RobotsFile
from robots_lint.site.folder import SiteFolder
from robots_lint.site.model import CUT, SCRIPT, STYLESHEET, Site, Url, is_on
from robots_lint.site.next_build import NextBuild, is_next_build
from robots_lint.site.reading import LARGEST_PAGE, SiteReader
from robots_lint.site.rules.listings import why_no_sitemap
from robots_lint.site.static_build import StaticBuild
from robots_lint.text import shorten

_USUAL_FILE = MIB // 8
_PAGE_ENDING = re.compile(r"(?:/|(?:/index)?\.html?)$")
_IS_SITEMAP_NAME = re.compile(r"(?i)sitemap[^/]*\.xml(?:\.gz)?$").search


def open_build(snapshot: Snapshot, folder: str) -> SiteFolder:
    return NextBuild(snapshot, folder) if is_next_build(snapshot, folder) else StaticBuild(snapshot, folder)


def page_paths(snapshot: Snapshot, folder: str) -> list[str]:
    """The normalised path of each page. No page is read."""
    return list(open_build(snapshot, folder).page_files())


class BuildReader:
    def __init__(self, folder: SiteFolder, robots: RobotsFile) -> None:
        self.folder, self.reader = folder, SiteReader(robots)

    def read(self, address: str | None, watch: Watch) -> Site:
        """`address` is the config's `site`."""
        folder, reader = self.folder, self.reader
        for link in folder.outside:
            reader.leave_out(f"links that lead out of {folder.label} are not followed", shown(link))
        folder.settle_prefix()
        urls = (url for path, file in folder.page_files().items() for url in self._read_page(path, file))
        for _ in watch(folder.label, urls):
            pass  # the pages are read as their URLs are drawn
        if not reader.pages:
            reader.note(f"{folder.label} has no HTML page; is it the folder that is published?")
        self._read_sitemaps(self._sitemaps_by_name(), [])
        origin = address or self._guess_origin()
        origins = [origin] if origin else []
        self._read_sitemaps(reader.named_sitemaps, origins)
        self._read_resources(origins)
        self._note_other_origins(origins)
        is_complete = not folder.outside and (bool(address) or self._is_confirmed(origins))
        site = reader.site(origins)._replace(home=folder.prefix + "/", is_complete=is_complete)
        site = self._with_other_spellings(folder.with_hosting(site))
        for path in site.own(reader.named_sitemaps):
            if not folder.find(path) and not why_no_sitemap(site, path):
                reader.leave_out(f"sitemaps that are not in {folder.label} are not checked", shorten(path))
        return site

    def _with_other_spellings(self, site: Site) -> Site:
        """A server decodes a URL, so a sitemap's /a%27b is the file a'b. Many also serve about.html at /about/."""
        wanted = [*site.listed, *site.own(self.reader.named_sitemaps)]
        unknown = [path for path in wanted if not site.has(site.follow(path))]
        if not unknown:
            return site
        known = {unquote(path): path for path in chain(site.aliases, site.files, site.pages)}
        aliases = dict(site.aliases)
        for path in unknown:
            decoded = unquote(path.partition("?")[0])
            found = known.get(decoded) or known.get(decoded.removesuffix("/"))
            if found and found != path:
                aliases[path] = found
        return site._replace(aliases=aliases)

    def _read_file(self, file: str, limit: int) -> tuple[bytes, int]:
        """Up to one byte past the limit, and the file's size."""
        # Asking for the limit outright would allocate as much for every file.
        with self.folder.snapshot.open(file) as stream:
            start = stream.read(_USUAL_FILE)
            if len(start) < _USUAL_FILE:
                return start, len(start)
            return start + stream.read(limit + 1 - len(start)), stream.seek(0, io.SEEK_END)

    def _read_page(self, path: str, file: str) -> Iterable[Url]:
        """Gives the URLs that the page adds, as a measure of progress."""
        parsed = self.reader.read_page(path, shown(file), *self._read_file(file, LARGEST_PAGE))
        return chain([Url("", path)], parsed.links, *parsed.page.needs.values())

    def _read_resources(self, origins: list[str]) -> None:
        for kind in (STYLESHEET, SCRIPT):
            urls = {url for page in self.reader.pages.values() for url in page.needs.get(kind, ())}
            by_file: dict[str, list[str]] = {}
            for url in sorted(urls):
                if is_on(url, origins) and (file := self.folder.find(url.path)):
                    by_file.setdefault(file, []).append(url.path)
            for file, paths in by_file.items():
                self.reader.read_resource(
                    paths, shown(file), *self._read_file(file, CUT), is_css=kind == STYLESHEET
                )

    def _sitemaps_by_name(self) -> Iterator[Url]:
        files = self.folder.files
        for name in files:
            # A packed copy beside a sitemap says the same.
            is_copy = name.endswith(".gz") and name[:-3] in files
            # One that is blocked and that nothing names, as in an archived section, reaches no crawler.
            if _IS_SITEMAP_NAME(name[-300:]) and not is_copy and self.reader.rules.allows(name):
                yield Url("", name)

    def _read_sitemaps(self, urls: Iterable[Url], origins: list[str]) -> None:
        """Children are found by their URLs, as a crawler finds them, and one that is missing stops no other."""
        sitemaps = self.reader.sitemaps
        pending = [*urls, *(child for sitemap in sitemaps.values() for child in sitemap.children)]
        seen = {self.folder.find(path) for path in sitemaps}
        for url in pending:
            file = self.folder.find(url.path)
            if file and file not in seen and is_on(url, origins):
                seen.add(file)
                with self.folder.snapshot.open(file) as stream:
                    pending += self.reader.read_sitemap(url.path, shown(file), stream).children

    def _listed_urls(self) -> Iterator[Url]:
        for sitemap in self.reader.sitemaps.values():
            yield from chain(sitemap.urls, sitemap.children)

    def _own_canonicals(self) -> list[Url]:
        """The canonical links that lead to their own page."""
        canonicals = ((path, page.canonical) for path, page in self.reader.pages.items())
        return [url for path, url in canonicals if url and _stem(url.path) == _stem(path)]

    def _guess_origin(self) -> str | None:
        """A Sitemap line may name another host, so it counts for most where the folder has its file."""
        named, canonicals = self.reader.named_sitemaps, self._own_canonicals()
        at_hand = [url for url in named if self.folder.find(url.path)]
        origins = {url.origin for url in at_hand}
        confirmed = (url for url in canonicals if url.origin in origins)
        for urls in (confirmed, at_hand, canonicals, named, self._listed_urls()):
            if origin := _commonest(urls):
                return origin
        return None

    def _is_confirmed(self, origins: list[str]) -> bool:
        """A Sitemap line may name another host, so that line alone does not show whose files these are."""
        urls = chain(self._listed_urls(), self._absolute_urls())
        named = (url for url in self.reader.named_sitemaps if self.folder.find(url.path))
        return any(url.origin and is_on(url, origins) for url in chain(named, urls))

    def _absolute_urls(self) -> Iterator[Url]:
        """Those that a page needs or points to, and whose path is one of the site's."""
        urls: set[Url | None] = set()
        for page in self.reader.pages.values():
            urls.update(*page.needs.values(), [page.canonical], (url for _, url in page.alternates))
        pages = set(map(_stem, self.reader.pages))
        yield from (
            url
            for url in urls
            if url and url.origin and (_stem(url.path) in pages or self.folder.find(url.path))
        )

    def _note_other_origins(self, origins: list[str]) -> None:
        label, built_for = self.folder.label, _commonest(self._own_canonicals())
        if origins and built_for and not is_on(Url(built_for, "/"), origins):
            self.reader.note(
                f"the canonical links in {label} lead to {built_for}, but the site is taken to be {origins[0]}, "
                "so they are not checked; build the site for that origin, or correct `site` in the config"
            )
        if not origins and any(self._absolute_urls()):
            self.reader.note(
                f"nothing in {label} tells the site's origin, so absolute URLs in its pages are not checked; "
                "set `site` in the config"
            )


def _commonest(urls: Iterable[Url]) -> str | None:
    votes = Counter(url.origin for url in urls if url.origin.startswith("http"))
    return votes.most_common(1)[0][0] if votes else None


def _stem(path: str) -> str:
    """What the addresses of one page share."""
    return _PAGE_ENDING.sub("", path)

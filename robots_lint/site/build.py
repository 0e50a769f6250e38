"""A `Site` from the files of a build."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from urllib.parse import unquote

from robots_lint.errors import InputError
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB
from robots_lint.protocol.robots import RobotsFile
from robots_lint.site.folder import SiteFolder, addresses, is_page
from robots_lint.site.model import CUT, SCRIPT, STYLESHEET, Site, Url, is_on
from robots_lint.site.nesting import is_too_tangled
from robots_lint.site.origin import choose_paths, claimed_prefix, commonest, guess_origin, own_canonicals
from robots_lint.site.pages import parse_page
from robots_lint.site.reading import LARGEST_PAGE, SiteReader
from robots_lint.site.static_host import with_host_settings
from robots_lint.text import shorten

_USUAL_FILE = MIB // 8
_SAMPLE = 9  # pages, to tell whether the site is under a path
_IS_SITEMAP_NAME = re.compile(r"(?i)sitemap[^/]*\.xml(?:\.gz)?$").search

WatchPages = Callable[[str, Iterable[Url]], Iterable[Url]]  # may show progress


class BuildReader:
    """Reads a folder that a static host serves. A framework with a server of its own overrides what differs."""

    def __init__(self, folder: SiteFolder, robots: RobotsFile) -> None:
        self.folder, self.reader = folder, SiteReader(robots)

    def read(self, address: str | None, watch: WatchPages) -> Site:
        """`address` is the config's `site`."""
        folder, reader = self.folder, self.reader
        for link in folder.outside:
            reader.leave_out(f"links that lead out of {folder.label} are not followed", shown(link))
        if prefix := self.find_prefix():
            folder.move_under(prefix)
        urls = (url for path, file in self.page_files().items() for url in self._read_page(path, file))
        for _ in watch(folder.label, urls):
            pass  # the pages are read as their URLs are drawn
        self._read_sitemaps(self._sitemaps_by_name(), [])
        origin = address or self._guess_origin()
        origins = [origin] if origin else []
        self._read_sitemaps(reader.named_sitemaps, origins)
        self._read_resources(origins)
        self._note_other_origins(origins)
        site = reader.site(origins)._replace(
            home=prefix + "/", is_complete=bool(address) or self._is_confirmed(origins)
        )
        site = self._with_other_spellings(self.with_hosting(site))
        for path in site.own(reader.named_sitemaps):
            if not folder.find(path) and not site.is_gone(path, as_page=False):
                reader.leave_out(f"sitemaps that are not in {folder.label} are not checked", shorten(path))
        return site

    def find_prefix(self) -> str:
        """The path that canonical links put before every page, as /docs in a project's site on GitHub Pages."""
        files = self.folder.files
        names = [name for name in files if is_page(name)]
        claims = []
        for name in names[:: len(names) // _SAMPLE + 1]:
            with suppress(InputError):
                html = self.folder.snapshot.read_start(files[name], CUT)
                if not is_too_tangled(html):
                    claims.append(claimed_prefix(name, parse_page(html, name, name).page))
        prefixes = [claim for claim in claims if claim is not None]
        if len(prefixes) < 2 or len(set(prefixes)) > 1:
            return ""
        if any(name.startswith(prefixes[0] + "/") for name in files):
            return ""
        return prefixes[0]

    def page_files(self) -> dict[str, str]:
        """By the usual path of each page."""
        return {addresses(name)[0]: file for name, file in self.folder.files.items() if is_page(name)}

    def with_hosting(self, site: Site) -> Site:
        """Add where each file is served, and what else answers."""
        folder = self.folder
        if not site.pages:
            self.reader.note(f"{folder.label} has no HTML page; is it the folder that is published?")
        by_name = {name: site.pages[addresses(name)[0]] for name in folder.files if is_page(name)}
        paths = choose_paths(by_name, site.links, site.listed)
        moved = {addresses(name)[0]: path for name, path in paths.items()}
        pages = {paths[name]: page for name, page in by_name.items()}
        aliases = {
            other: path for name, path in paths.items() for other in addresses(name) if other not in pages
        }
        site = site._replace(
            pages=pages,
            files=dict.fromkeys(name for name in folder.files if not is_page(name)),
            aliases=aliases,
            oversize={moved.get(path, path): oversize for path, oversize in site.oversize.items()},
        )
        return with_host_settings(site, folder)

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

    def _guess_origin(self) -> str | None:
        canonicals = own_canonicals(self.reader.pages)
        return guess_origin(self.folder, self.reader.named_sitemaps, canonicals) or commonest(
            self._listed_urls()
        )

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
        pages = {path for name in self.reader.pages for path in addresses(name)}
        yield from (
            url for url in urls if url and url.origin and (url.path in pages or self.folder.find(url.path))
        )

    def _note_other_origins(self, origins: list[str]) -> None:
        label, built_for = self.folder.label, commonest(own_canonicals(self.reader.pages))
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

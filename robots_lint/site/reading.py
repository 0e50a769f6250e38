"""Reading a built site, once, into all that its rules look at."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import web_host
from robots_lint.site import sitemaps
from robots_lint.site.folder import SiteFolder
from robots_lint.site.headers import HeaderBlock, read_blocks
from robots_lint.site.model import CUT, Oversize, Page, Site, Url, addresses, is_on, is_page
from robots_lint.site.nesting import DEEPEST, MOST_ATTRIBUTES, is_too_tangled
from robots_lint.site.origin import choose_paths, claimed_prefix, commonest, guess_origin, own_canonicals
from robots_lint.site.pages import parse_page
from robots_lint.site.references import ROOT, SeenLinks
from robots_lint.text import decode, join, shorten

LARGEST_PAGE = 20 * MIB
MOST_TAGS = 1_000_000
LARGEST_HEADERS = MIB

_USUAL_PAGE = MIB // 8
_SAMPLE = 9  # pages, to tell whether the site is under a path

WatchPages = Callable[[str, Iterable[Url]], Iterable[Url]]  # may show progress


def read_site(folder: SiteFolder, robots: RobotsFile, origin: str | None, watch: WatchPages) -> Site:
    return _SiteReader(folder, robots).read(origin, watch)


class _SiteReader:
    def __init__(self, folder: SiteFolder, robots: RobotsFile) -> None:
        self._folder, self._rules = folder, robots.rules_for("Googlebot")
        self._named_sitemaps = [url for line in robots.sitemaps if (url := ROOT.resolve(decode(line.value)))]
        self._pages: dict[str, Page] = {}
        self._links: dict[Url, str] = {}
        self._seen_links: SeenLinks = {}
        self._oversize: dict[str, Oversize] = {}
        self._sitemaps: dict[str, sitemaps.Sitemap] = {}
        self._left_out: dict[str, list[str]] = {}  # names, by what to say of them
        self._notes: list[str] = []

    def read(self, configured: str | None, watch: WatchPages) -> Site:
        folder = self._folder
        for link in folder.outside:
            self._leave_out(f"links that lead out of {folder.label} are not followed", shown(link))
        if prefix := self._find_prefix():
            folder.move_under(prefix)
        urls = (url for name in folder.files if is_page(name) for url in self._read_page(name))
        for _ in watch(folder.label, urls):
            pass  # the pages are read as their URLs are drawn
        if not self._pages:
            self._notes.append(f"{folder.label} has no HTML page; is it the folder that is published?")
        origin = self._find_origin(configured)
        links = {url.path: page for url, page in self._links.items() if is_on(url, origin)}
        listed = self._listed(origin)
        paths = choose_paths(self._pages, links.keys() | listed.keys())
        headers = self._headers(origin)
        notes = [f"{what}: {join(names, 3)}" for what, names in self._left_out.items()] + self._notes
        links = {path: paths[name] for path, name in sorted(links.items())}
        return Site(folder, origin, self._pages, paths, links, listed, headers, self._oversize, notes)

    def _leave_out(self, what: str, name: str) -> None:
        self._left_out.setdefault(what, []).append(name)

    def _find_prefix(self) -> str:
        """The path that canonical links put before every page, as /docs in a project's site on GitHub Pages."""
        names = [name for name in self._folder.files if is_page(name)]
        claims = []
        for name in names[:: len(names) // _SAMPLE + 1]:
            with suppress(InputError):
                html = self._folder.snapshot.read_start(self._folder.files[name], CUT)
                if not is_too_tangled(html):
                    claims.append(claimed_prefix(name, parse_page(html, name).page))
        prefixes = [claim for claim in claims if claim is not None]
        if len(prefixes) < 2 or len(set(prefixes)) > 1:
            return ""
        if any(name.startswith(prefixes[0] + "/") for name in self._folder.files):
            return ""
        return prefixes[0]

    def _read_page(self, name: str) -> Iterable[Url]:
        """Gives the URLs that the page adds, as a measure of progress."""
        file = self._folder.files[name]
        # Asking for the limit outright would allocate as much for every page.
        with self._folder.snapshot.open(file) as stream:
            html = stream.read(_USUAL_PAGE)
            if len(html) == _USUAL_PAGE:
                html += stream.read(LARGEST_PAGE + 1 - len(html))
        is_large = len(html) > CUT
        is_whole = not is_large or (len(html) <= LARGEST_PAGE and html.count(b"<") <= MOST_TAGS)
        if not is_whole:
            html = html[:CUT]
            what = f"of a page over {LARGEST_PAGE // MIB} MiB or {MOST_TAGS:,} tags, only 2 MB are read"
            self._leave_out(what, shown(file))
        if is_too_tangled(html):
            self._leave_out(
                f"pages that nest elements over {DEEPEST:,} deep, leave very many open, or give a tag over "
                f"{MOST_ATTRIBUTES:,} attributes are not read",
                shown(file),
            )
            html = b""
        path = addresses(name)[0]
        parsed = parse_page(html, path, None if is_large else self._seen_links)
        if is_large:
            seen = parse_page(html[:CUT], path) if is_whole else parsed
            line = html.count(b"\n", 0, CUT) + 1
            self._oversize[name] = Oversize(seen, parsed if is_whole and html else None, line)
        if parsed.is_garbled:
            what = "URLs that are not in their page's encoding are not checked; correct <meta charset> in"
            self._leave_out(what, shown(file))
        self._pages[name] = parsed.page
        self._links.update(dict.fromkeys(parsed.links.difference(self._links), name))
        return chain([Url("", path)], parsed.links, *parsed.page.needs.values())

    def _find_origin(self, configured: str | None) -> str | None:
        folder, canonicals = self._folder, own_canonicals(self._pages)
        origin = (
            configured
            or guess_origin(folder, self._named_sitemaps, canonicals)
            or commonest(self._found_urls())
        )
        built_for = commonest(canonicals)
        if built_for and not is_on(Url(built_for, "/"), origin):
            self._notes.append(
                f"the canonical links in {folder.label} lead to {built_for}, but the site is taken to be {origin}, "
                "so they are not checked; build the site for that origin, or correct `site` in the config"
            )
        if origin is None and self._has_absolute_urls():
            self._notes.append(
                f"nothing in {folder.label} tells the site's origin, so absolute URLs in its pages are not checked; "
                "set `site` in the config"
            )
        return origin

    def _has_absolute_urls(self) -> bool:
        """Whether a page needs or points to an absolute URL whose path is one of the site's."""
        urls: set[Url | None] = set()
        for page in self._pages.values():
            urls.update(*page.needs.values(), [page.canonical], (url for _, url in page.alternates))
        pages = {path for name in self._pages for path in addresses(name)}
        return any(url and url.origin and (url.path in pages or self._folder.find(url.path)) for url in urls)

    def _found_urls(self) -> Iterator[Url]:
        for url in sitemaps.by_name(self._folder):
            yield from self._sitemap(self._folder.files[url.path]).urls

    def _sitemap(self, file: str) -> sitemaps.Sitemap:
        if file not in self._sitemaps:
            self._sitemaps[file] = sitemaps.read(self._folder, file)
        return self._sitemaps[file]

    def _listed(self, origin: str | None) -> dict[str, str]:
        # A sitemap that is blocked and that nothing names, as in an archived section, reaches no crawler.
        found = [url for url in sitemaps.by_name(self._folder) if self._rules.allows(url.path)]
        pending = [*(url for url in self._named_sitemaps if is_on(url, origin)), *found]
        listed: dict[str, str] = {}
        seen: set[str] = set()
        for url in pending:
            file = self._folder.find(url.path)
            if (file or url.path) in seen:
                continue
            seen.add(file or url.path)
            if file is None:
                what = f"sitemaps that are not in {self._folder.label} are not checked"
                self._leave_out(what, shorten(url.path))
                continue
            sitemap = self._sitemap(file)
            alternates = [alternate for text in sitemap.alternates if (alternate := ROOT.resolve(text))]
            entries = [*sitemap.urls, *sitemap.children, *alternates]
            own = [entry.path for entry in entries if is_on(entry, origin)]
            listed.update({path: sitemap.label for path in own if path not in listed})
            pending += (child for child in sitemap.children if is_on(child, origin))
            if sitemap.fault:
                self._notes.append(f"a sitemap is not checked to its end: {sitemap.fault}")
            elif entries and not own:
                self._leave_out(
                    f"sitemaps with no URL of {origin or 'this site'} are not checked", sitemap.label
                )
        return listed

    def _headers(self, origin: str | None) -> list[HeaderBlock]:
        file = self._folder.files.get(self._folder.prefix + "/_headers")
        if file is None:
            return []
        text = to_text(self._folder.snapshot.read(file, LARGEST_HEADERS, "a _headers file"), shown(file))
        return list(read_blocks(text, web_host(origin or "") or ""))

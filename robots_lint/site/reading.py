"""Turning pages, stylesheets and sitemaps into the facts of a `Site`, whether files or a server gave them."""

from collections.abc import Sequence
from typing import IO

from robots_lint.engine.problem import Place
from robots_lint.files.snapshot import MIB
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.robots import RobotsFile
from robots_lint.site.model import CUT, Oversize, Page, Site, Url, is_on
from robots_lint.site.nesting import DEEPEST, MOST_ATTRIBUTES, is_too_tangled
from robots_lint.site.pages import ParsedPage, lost_parts, parse_page
from robots_lint.site.references import ROOT, BaseUrl, SeenLinks, font_urls
from robots_lint.site.sitemaps import Sitemap, parse_sitemap
from robots_lint.text import decode, join

LARGEST_PAGE = 20 * MIB
MOST_TAGS = 1_000_000


class SiteReader:
    """A `label` is the file or the URL that output shows. A `size` is that of the whole, if it is known."""

    def __init__(self, robots: RobotsFile) -> None:
        self.rules = robots.rules_for(GOOGLEBOT)
        self.named_sitemaps = [url for line in robots.sitemaps if (url := ROOT.resolve(decode(line.value)))]
        self.pages: dict[str, Page] = {}
        self.links: set[Url] = set()
        self.sitemaps: dict[str, Sitemap] = {}
        self.oversize: dict[str, Oversize] = {}
        self._fonts: dict[str, list[Url]] = {}
        self._seen_links: SeenLinks = {}
        self._left_out: dict[str, list[str]] = {}  # names, by what to say of them
        self._notes: list[str] = []

    def note(self, text: str) -> None:
        self._notes.append(text)

    def leave_out(self, what: str, name: str) -> None:
        self._left_out.setdefault(what, []).append(name)

    @property
    def notes(self) -> list[str]:
        """On what could not be checked."""
        return [f"{what}: {join(names, 3)}" for what, names in self._left_out.items()] + self._notes

    def read_page(self, path: str, label: str, html: bytes, size: int | None) -> ParsedPage:
        """Its links are those that no earlier page had, at least; none if Googlebot cannot fetch it."""
        is_large = len(html) > CUT
        is_whole = size == len(html)
        if is_large and (len(html) > LARGEST_PAGE or html.count(b"<") > MOST_TAGS):
            html, is_whole = html[:CUT], False
            what = f"of a page over {LARGEST_PAGE // MIB} MiB or {MOST_TAGS:,} tags, only 2 MB are read"
            self.leave_out(what, label)
        if is_large:
            self.oversize[path] = _oversize(label, html, size)
        if is_too_tangled(html):
            self.leave_out(
                f"pages that nest elements over {DEEPEST:,} deep, leave very many open, or give a tag over "
                f"{MOST_ATTRIBUTES:,} attributes are not read",
                label,
            )
            self.pages[path] = Page()
            return ParsedPage(Page(), set(), 0, is_garbled=False)
        is_crawled = self.rules.allows(path)
        parsed = parse_page(html, path, label, self._seen_links if is_crawled and not is_large else None)
        if is_large:
            seen = parse_page(html[:CUT], path, label)
            if is_whole:
                self.oversize[path] = self.oversize[path]._replace(lost=lost_parts(seen, parsed))
            parsed = parsed._replace(page=parsed.page._replace(noindex=seen.page.noindex))
        if parsed.is_garbled:
            what = "URLs that are not in their page's encoding are not checked; correct <meta charset> in"
            self.leave_out(what, label)
        if not is_crawled:
            parsed = parsed._replace(links=set())
        self.pages[path] = parsed.page
        self.links |= parsed.links
        return parsed

    def read_resource(
        self, paths: list[str], label: str, start: bytes, size: int | None, *, is_css: bool
    ) -> None:
        """A stylesheet or a script, at paths that differ in their query. `start` goes past the cut, if it can."""
        if len(start) > CUT:
            self.oversize |= dict.fromkeys(paths, _oversize(label, start, size))
        if is_css:
            base = BaseUrl(Url("", paths[0]))
            if fonts := [url for text in font_urls(decode(start[:CUT])) if (url := base.resolve(text))]:
                self._fonts |= dict.fromkeys(paths, fonts)

    def read_sitemap(self, path: str, label: str, stream: IO[bytes]) -> Sitemap:
        sitemap = self.sitemaps[path] = parse_sitemap(stream, label)
        return sitemap

    def site(self, origins: Sequence[str]) -> Site:
        """Each reader adds what it knows of the URLs that it has not read."""
        listed: dict[str, Place] = {}
        children = set()
        for sitemap in self.sitemaps.values():
            entries = sitemap.urls | sitemap.children
            own = {url.path: line for url, line in entries.items() if is_on(url, origins)}
            listed |= {path: Place(sitemap.label, line) for path, line in own.items() if path not in listed}
            children |= {url.path for url in sitemap.children}
            if sitemap.fault:
                self.note(f"a sitemap is not checked to its end: {sitemap.fault}")
            elif entries and not own:
                address = origins[0] if origins else "this site"
                self.leave_out(f"sitemaps with no URL of {address} are not checked", sitemap.label)
        others = {path: sitemap.instead for path, sitemap in self.sitemaps.items() if sitemap.instead}
        return Site(
            origins,
            pages=self.pages,
            links=dict.fromkeys(sorted(url.path for url in self.links if is_on(url, origins))),
            listed=listed,
            sitemaps=[path for path in self.sitemaps if path not in children and path not in others],
            not_sitemaps=others,
            fonts=self._fonts,
            oversize=self.oversize,
        )


def _oversize(label: str, start: bytes, size: int | None) -> Oversize:
    return Oversize(Place(label, start.count(b"\n", 0, CUT) + 1), size)

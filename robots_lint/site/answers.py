"""A `Site` from the answers of a running server. Only part of it is read, so what was not seen is unknown."""

import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from robots_lint.engine.problem import Place
from robots_lint.protocol.robots import RobotsFile
from robots_lint.site.headers import IN_A_HEADER, ROBOTS_HEADER, says_noindex
from robots_lint.site.model import SCRIPT, STYLESHEET, Noindex, Page, Site, Url, is_on
from robots_lint.site.reading import SiteReader
from robots_lint.site.references import BaseUrl

_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)
_HTML = ("text/html", "application/xhtml+xml")


class Fetched(NamedTuple):
    """One answer, with no redirect followed."""

    path: str  # normalised, with its query
    label: str  # its URL, as output may show it
    status: int
    headers: Sequence[tuple[str, str]]
    body: bytes  # without its Content-Encoding
    is_whole: bool = True

    def values(self, name: str) -> list[str]:
        return [value.strip() for key, value in self.headers if key.lower() == name]

    @property
    def media_type(self) -> str:
        return "".join(self.values("content-type")[-1:]).partition(";")[0].strip().lower()

    @property
    def size(self) -> int | None:
        return len(self.body) if self.is_whole else None


class Leads(NamedTuple):
    """The site's own paths that an answer names."""

    redirect: str | None = None
    pages: Sequence[str] = ()
    sitemaps: Sequence[str] = ()
    resources: Sequence[str] = ()  # stylesheets and scripts


class AnswerReader:
    """`origin` is the one that is asked. Without the site's `address`, the home page's canonical link tells it."""

    def __init__(self, robots: RobotsFile, origin: str, address: str | None = None) -> None:
        self.origin, self.address = origin, address
        self.reader = SiteReader(robots)
        self._files: set[str] = set()
        self._aliases: dict[str, str] = {}
        self._gone: set[str] = set()
        self._first_body: bytes | None = None
        self._fallbacks: set[str] = set()

    @property
    def origins(self) -> list[str]:
        return [self.address, self.origin] if self.address else [self.origin]

    def own(self, urls: Iterable[Url]) -> list[str]:
        origins = self.origins
        return [url.path for url in urls if is_on(url, origins)]

    def named_sitemaps(self) -> list[str]:
        """Ask after the home page is added, as that may tell the site's address."""
        return self.own(self.reader.named_sitemaps)

    def bare_folders(self) -> list[str]:
        """/admin for `Disallow: /admin/`. A page there is seldom linked, and the rule misses it."""
        rules = self.reader.rules
        folders = (rule.pattern.rstrip("*") for rule in rules.rules if not rule.allow)
        paths = (folder[:-1] for folder in folders if folder.endswith("/") and "*" not in folder)
        return [path for path in dict.fromkeys(paths) if path.startswith("/") and rules.allows(path)]

    def add_page(self, answer: Fetched) -> Leads:
        """The home page comes first."""
        if answer.status != 200:
            return self._add_other_status(answer)
        in_header = None
        if any(map(says_noindex, answer.values(ROBOTS_HEADER))):
            in_header = Noindex(IN_A_HEADER, Place(answer.label))
        if answer.media_type not in _HTML:
            if in_header:  # Google indexes a PDF as it does a page
                self.reader.pages[answer.path] = Page(Place(answer.label), noindex=in_header)
            else:
                self._files.add(answer.path)
            return Leads()
        parsed = self.reader.read_page(answer.path, answer.label, answer.body, answer.size)
        page = parsed.page
        if self._first_body is None:
            self._first_body = answer.body
            self._adopt_address(page)
        elif answer.body == self._first_body:
            self._fallbacks.add(answer.path)
        self.reader.pages[answer.path] = page._replace(noindex=page.noindex or in_header)
        if not self.reader.rules.allows(answer.path):
            return Leads()
        resources = [*page.needs.get(STYLESHEET, ()), *page.needs.get(SCRIPT, ())]
        return Leads(pages=sorted(self.own(parsed.links)), resources=sorted(self.own(resources)))

    def add_sitemap(self, answer: Fetched) -> Leads:
        if answer.status != 200:
            return self._add_other_status(answer)
        sitemap = self.reader.read_sitemap(answer.path, answer.label, io.BytesIO(answer.body))
        return Leads(pages=self.own(sitemap.urls), sitemaps=self.own(sitemap.children))

    def add_resource(self, answer: Fetched) -> Leads:
        if answer.status != 200:
            return self._add_other_status(answer)
        self._files.add(answer.path)
        is_css = answer.media_type == "text/css"
        self.reader.read_resource([answer.path], answer.label, answer.body, answer.size, is_css=is_css)
        return Leads()

    def _adopt_address(self, home: Page) -> None:
        canonical = home.canonical
        if (
            not self.address
            and canonical
            and canonical.origin.startswith("http")
            and not self.own([canonical])
        ):
            self.address = canonical.origin

    def _add_other_status(self, answer: Fetched) -> Leads:
        """Any but a redirect or a plain "not found" says nothing of the URL."""
        if answer.status in _GONE:
            self._gone.add(answer.path)
        if answer.status not in _REDIRECTS:
            return Leads()
        base = BaseUrl(Url(self.origin, answer.path))
        target = base.resolve("".join(answer.values("location")[:1]))
        if target is None or not self.own([target]) or target.path == answer.path:
            return Leads()
        self._aliases[answer.path] = target.path
        return Leads(redirect=target.path)

    def site(self, *, is_production: bool = True, noindex_advice: str = "") -> Site:
        """`noindex_advice` names a likely cause, such as a host that marks its previews."""
        # A single-page application answers any URL with its home page, which shows nothing about that URL.
        pages = {path: page for path, page in self.reader.pages.items() if path not in self._fallbacks}
        for path, page in pages.items():
            if page.noindex:
                pages[path] = page._replace(noindex=page.noindex._replace(advice=noindex_advice))
        return self.reader.site(self.origins)._replace(
            is_production=is_production,
            is_sample=True,
            pages=pages,
            files=self._files,
            aliases=self._aliases,
            gone=self._gone,
        )

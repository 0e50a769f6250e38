"""What one page of HTML says to crawlers, and what it needs fetched."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.engine.problem import Place
from robots_lint.site.headers import says_noindex
from robots_lint.site.model import (
    FAVICON,
    FONT,
    IMAGE,
    OG_IMAGE,
    PRELOAD,
    SCRIPT,
    STYLESHEET,
    TWITTER_IMAGE,
    Noindex,
    Page,
    Url,
)
from robots_lint.site.references import BaseUrl, SeenLinks, font_urls, srcset
from robots_lint.text import count

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_BY_REL = {
    "stylesheet": STYLESHEET,
    "modulepreload": SCRIPT,
    **dict.fromkeys(("icon", "apple-touch-icon", "apple-touch-icon-precomposed"), FAVICON),
}
_PRELOADED = {"style": STYLESHEET, "script": SCRIPT, "image": IMAGE, "font": FONT}
_PREVIEWS = {
    **dict.fromkeys(("og:image", "og:image:url", "og:image:secure_url"), OG_IMAGE),
    **dict.fromkeys(("twitter:image", "twitter:image:src"), TWITTER_IMAGE),
}
_IS_RUN = re.compile(r"\Z|module\Z|(?:text|application)/(?:x-)?(?:java|ecma)script").match
_REDIRECTS = re.compile(r"0*(?:\.\d*)?\s*[;,]\s*\S").match
_NOINDEX_TAG = re.compile(
    rb"(?i)<meta\b(?=[^<>]{0,300}(?:robots|googlebot))[^<>]{0,300}(?:noindex|none)"
).search
_UNDECODED = "\ufffd"

_Attributes = dict[str, str | None]


class ParsedPage(NamedTuple):
    page: Page
    links: set[Url]
    data_blocks: int  # of JSON-LD
    is_garbled: bool  # a URL had bytes that are not of the page's encoding, and is left out


def parse_page(html: bytes, path: str, label: str, seen: SeenLinks | None = None) -> ParsedPage:
    """With `seen`, which a site's pages share, links that an earlier page had may be left out."""
    from selectolax.lexbor import LexborHTMLParser

    try:
        tree = LexborHTMLParser(html, encoding=True)
    except UnicodeError:
        # Its <meta charset> names a codec of Python's, such as punycode, which browsers ignore.
        tree = LexborHTMLParser(html)
    return _PageReader(tree, path).read(html, label, {} if seen is None else seen)


def lost_parts(seen: ParsedPage, whole: ParsedPage) -> list[str]:
    """What a whole page has that its start lacks."""
    numbers = {
        "hreflang link": len(whole.page.alternates) - len(seen.page.alternates),
        "JSON-LD block": whole.data_blocks - seen.data_blocks,
        "link": len(whole.links - seen.links),
    }
    for kind in (STYLESHEET, SCRIPT, IMAGE):
        numbers[kind] = len(whole.page.needs.get(kind, ())) - len(seen.page.needs.get(kind, ()))
    lost = []
    if whole.page.noindex and not seen.page.noindex:
        lost.append("its noindex")
    if whole.page.canonical != seen.page.canonical:
        lost.append("its canonical link")
    return lost + [count(number, noun) for noun, number in numbers.items() if number > 0]


def _noindex_tag(html: bytes, label: str) -> Noindex:
    """The parser keeps no positions."""
    tag = _NOINDEX_TAG(html)
    line = html.count(b"\n", 0, tag.start()) + 1 if tag else 1
    return Noindex("a meta tag", Place(label, line))


def _word(attributes: _Attributes, name: str) -> str:
    return (attributes.get(name) or "").strip().lower()


class _PageReader:
    def __init__(self, tree: LexborHTMLParser, path: str) -> None:
        self._tree = tree
        self._own = self._base = BaseUrl(Url("", path))
        self._wanted: dict[tuple[str, BaseUrl], set[str]] = {}
        self._canonicals: list[Url] = []
        self._alternates: list[tuple[str, Url]] = []
        self._noindex = self._redirects = self._is_garbled = False
        self._data_blocks = 0

    def read(self, html: bytes, label: str, seen: SeenLinks) -> ParsedPage:
        bases = [node.attributes["href"] for node in self._tree.tags("base") if "href" in node.attributes]
        if bases and (url := self._resolve(bases[0], self._own)):
            self._base = BaseUrl(url)
        handlers = {
            "meta": self._meta,
            "link": self._link,
            "script": self._script,
            "img": self._image,
            "source": self._source,
            "video": self._video,
        }
        for tag, handle in handlers.items():
            for node in self._tree.tags(tag):
                handle(node.attributes)
        for node in self._tree.tags("style"):
            self._need(FONT, *font_urls(node.text()))
        hrefs = {node.attributes.get("href") or "" for node in self._tree.tags("a")}
        links = self._base.resolve_new(self._decoded(hrefs), seen)
        needs = {}
        for (kind, base), references in self._wanted.items():
            urls = {url for reference in self._decoded(references) if (url := base.resolve(reference))}
            if urls:
                needs[kind] = tuple(urls)
        # Twitter falls back on Open Graph.
        if OG_IMAGE in needs:
            needs.setdefault(TWITTER_IMAGE, needs[OG_IMAGE])
        page = Page(
            Place(label),
            is_read=True,
            needs=needs,
            canonical=self._canonicals[0] if self._canonicals else None,
            alternates=tuple(self._alternates),
            language=_word(self._tree.root.attributes if self._tree.root else {}, "lang"),
            noindex=_noindex_tag(html, label) if self._noindex else None,
            redirects=self._redirects,
        )
        return ParsedPage(page, links, self._data_blocks, self._is_garbled)

    def _decoded(self, references: set[str]) -> set[str]:
        if _UNDECODED not in "".join(references):
            return references
        self._is_garbled = True
        return {reference for reference in references if _UNDECODED not in reference}

    def _resolve(self, reference: str | None, base: BaseUrl) -> Url | None:
        if reference and self._decoded({reference}):
            return base.resolve(reference)
        return None

    def _need(self, kind: str, *references: str | None, base: BaseUrl | None = None) -> None:
        self._wanted.setdefault((kind, base or self._base), set()).update(filter(None, references))

    def _meta(self, meta: _Attributes) -> None:
        name, content = _word(meta, "name"), meta.get("content") or ""
        if name in ("robots", "googlebot"):
            self._noindex |= says_noindex(content)
        elif kind := _PREVIEWS.get(_word(meta, "property")) or _PREVIEWS.get(name):
            self._need(kind, content, base=self._own)  # Open Graph ignores <base>
        elif _word(meta, "http-equiv") == "refresh":
            self._redirects |= bool(_REDIRECTS(content.strip()))

    def _link(self, link: _Attributes) -> None:
        href = link.get("href")
        for rel in _word(link, "rel").split():
            if rel in _BY_REL:
                self._need(_BY_REL[rel], href)
            elif rel == "preload":
                kind = _PRELOADED.get(_word(link, "as"), PRELOAD)
                self._need(kind, href, *srcset(link.get("imagesrcset") or ""))
            elif rel == "canonical" and (url := self._resolve(href, self._base)):
                self._canonicals.append(url)
            elif rel == "alternate" and link.get("hreflang") and (url := self._resolve(href, self._base)):
                self._alternates.append((_word(link, "hreflang"), url))

    def _script(self, script: _Attributes) -> None:
        kind = _word(script, "type")
        if kind == "application/ld+json":
            self._data_blocks += 1
        if _IS_RUN(kind) and "nomodule" not in script:
            self._need(SCRIPT, script.get("src"))

    def _image(self, image: _Attributes) -> None:
        is_counter = image.get("width") in ("0", "1") and image.get("height") in ("0", "1")
        if not is_counter:
            self._need(IMAGE, image.get("src"), *srcset(image.get("srcset") or ""))

    def _source(self, source: _Attributes) -> None:
        self._need(IMAGE, *srcset(source.get("srcset") or ""))

    def _video(self, video: _Attributes) -> None:
        self._need(IMAGE, video.get("poster"))

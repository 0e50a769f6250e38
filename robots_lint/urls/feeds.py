"""The links of the items of an RSS or Atom feed, which search engines take as a sitemap."""

from collections.abc import Mapping
from urllib.parse import urljoin

from robots_lint.errors import InputError
from robots_lint.protocol.urls import is_address
from robots_lint.text import quote

ROOTS = ("rss", "RDF", "feed")
_ATOM_PAGE = ("alternate", "http://www.iana.org/assignments/relation/alternate")


class Feed:
    """Follows the elements below the root. The feed's own link, enclosures and comments are not pages."""

    def __init__(self, root: str, attributes: Mapping[str, str]) -> None:
        prefix, colon, kind = root.rpartition(":")
        self._is_atom = kind == "feed"
        self._item = {"feed": [f"{prefix}{colon}entry"], "rss": ["channel", "item"], "RDF": ["item"]}[kind]
        self._link = f"{prefix}{colon}link" if self._is_atom else "link"
        self._open: list[str] = []
        self._bases = [attributes.get("xml:base", "")]
        self._links: list[str] = []
        self._guid = ""
        self._is_permalink = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> bool:
        """Whether the element's text is wanted."""
        in_item = self._open == self._item
        self._open.append(tag)
        self._bases.append(self._resolve(attributes.get("xml:base", "")))
        if in_item and self._is_atom:
            if tag == self._link and attributes.get("rel", "alternate") in _ATOM_PAGE:
                self._add(attributes.get("href", ""))
            return False
        self._is_permalink = tag == "guid" and attributes.get("isPermaLink", "true").lower() == "true"
        return in_item and (tag == self._link or self._is_permalink)

    def end(self, text: str | None) -> list[str]:
        """The URLs of an item, at its end. `text` is that of an element whose text was wanted."""
        found = []
        if text is not None and self._open[-1] == self._link:
            self._add(text)
        elif text is not None:
            # Many feeds leave out isPermaLink="false" on an id that is no URL.
            self._guid = text if is_address(text) else ""
        elif self._open == self._item:
            if self._guid and not self._links:
                self._links.append(self._guid)
            found = self._links
            self._links, self._guid = [], ""
        self._open.pop()
        self._bases.pop()
        return found

    def _add(self, link: str) -> None:
        if link.strip():
            self._links.append(self._resolve(link.strip()))

    def _resolve(self, link: str) -> str:
        if is_address(link):
            return link
        try:
            return urljoin(self._bases[-1], link)
        except ValueError:
            raise InputError(f"{quote(link)} or the xml:base above it is not a valid URL") from None

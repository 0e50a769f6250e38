"""The `<loc>` entries of an XML sitemap or sitemap index, or the links of a feed."""

import re
from collections.abc import Callable, Iterator
from typing import IO
from xml.parsers import expat

from robots_lint.errors import InputError, Position
from robots_lint.files.snapshot import MIB
from robots_lint.text import encode, quote
from robots_lint.urls import feeds

_ENTRIES = {"urlset": "url", "sitemapindex": "sitemap"}
_DEEPEST = 100
_TOO_DEEP = f"elements are nested more than {_DEEPEST} deep"
_CHUNK = 1 << 16
_INVALID_TOKEN_HINT = '; save it as UTF-8, and write "&" in a URL as "&amp;"'
# Only these declarations are heeded, as editors leave "UTF-16" behind when they convert a file.
_DECLARES_ONE_BYTE = r"(?i)<\?xml[^>]*encoding=.(?:iso-8859-(?:[1-9]|1[013-6])|windows-125[0-8])\W"


class _SitemapReader:
    def __init__(self, encoding: str | None, alternate: Callable[[str], object]) -> None:
        self._alternate = alternate
        self.found: list[tuple[int, str, bool]] = []
        self.parser = expat.ParserCreate(encoding)
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.StartDoctypeDeclHandler = self._doctype
        self._depth = 0
        self._entry = self._loc = ""
        self._is_index = self._in_entry = self._has_loc = False
        self.text: list[str] = []

    def _doctype(self, name: str, *_: object) -> None:
        if name.lower() == "html":
            raise InputError("this is an HTML page, not a sitemap")
        raise InputError("XML with a DTD is refused; a sitemap needs none")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth == 1:
            self._start_root(tag, attributes)
        elif self._depth == 2:
            self._in_entry, self._has_loc = tag == self._entry, False
            if not self._in_entry and tag.rpartition(":")[2].lower() in ("url", "sitemap", "loc"):
                raise InputError(f"found <{tag}> where <{self._entry}> belongs")
        elif self._depth == 3 and self._in_entry and tag == self._loc:
            self.parser.CharacterDataHandler = self.text.append
        elif self._depth == 3 and "hreflang" in attributes and "href" in attributes:
            self._alternate(attributes["href"])
        elif self._depth > _DEEPEST:
            raise InputError(_TOO_DEEP)

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        prefix, colon, root = tag.rpartition(":")
        if root in feeds.ROOTS:
            _FeedReader(self, feeds.Feed(tag, attributes)).take_over()
            return
        if root not in _ENTRIES:
            raise InputError(
                f"the root element is {quote(tag)}, but a sitemap's is urlset or sitemapindex, "
                "and a feed's is rss or feed"
            )
        # An image's or a video's <loc> has another prefix, and lies deeper.
        self._entry, self._loc = prefix + colon + _ENTRIES[root], prefix + colon + "loc"
        self._is_index = root == "sitemapindex"

    def _end(self, tag: str) -> None:
        if self._in_entry and self._depth == 3 and tag == self._loc:
            self.found.append((self.parser.CurrentLineNumber, "".join(self.text).strip(), self._is_index))
            self.parser.CharacterDataHandler = None
            self.text.clear()
            self._has_loc = True
        elif self._in_entry and self._depth == 2 and not self._has_loc:
            raise InputError(f"this <{tag}> has no <{self._loc}>")
        self._depth -= 1


class _FeedReader:
    """Handles all that is below the root of a feed."""

    def __init__(self, reader: _SitemapReader, feed: feeds.Feed) -> None:
        self._reader, self._parser, self._feed = reader, reader.parser, feed
        self._wanted: list[bool] = []  # for each open element, whether its text is

    def take_over(self) -> None:
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._wanted) >= _DEEPEST:
            raise InputError(_TOO_DEEP)
        self._wanted.append(self._feed.start(tag, attributes))
        if self._wanted[-1]:
            self._parser.CharacterDataHandler = self._reader.text.append

    def _end(self, _: str) -> None:
        if not self._wanted:
            return
        text = None
        if self._wanted.pop():
            text, self._parser.CharacterDataHandler = "".join(self._reader.text).strip(), None
            self._reader.text.clear()
        self._reader.found += ((self._parser.CurrentLineNumber, url, False) for url in self._feed.end(text))


def read_sitemap(
    name: str, text: IO[str], alternate: Callable[[str], object] = lambda url: None
) -> Iterator[tuple[int, str, bool]]:
    """Each entry's line, its URL, and whether it is a child sitemap. `alternate` gets the hreflang links."""
    # Templates leave blank lines above the declaration, which XML forbids and Google forgives.
    head = text.read(_CHUNK)
    chunk = head.lstrip()
    skipped, fed = head.count("\n") - chunk.count("\n"), 0
    reader = _SitemapReader(None if re.match(_DECLARES_ONE_BYTE, chunk) else "utf-8", alternate)
    parser = reader.parser
    while True:
        data = encode(chunk)
        fed += len(data)
        try:
            parser.Parse(data, not chunk)
            if fed - parser.CurrentByteIndex > 2 * MIB or sum(map(len, reader.text)) > MIB:
                raise InputError("a single tag or URL is longer than 1 MiB, the limit")
        except expat.ExpatError as error:
            hint = _INVALID_TOKEN_HINT if "invalid token" in str(error) else ""
            position = Position(name, error.lineno + skipped)
            raise InputError(f"invalid XML: {expat.ErrorString(error.code)}{hint}", position) from None
        except InputError as error:
            raise error.at(Position(name, parser.CurrentLineNumber + skipped)) from None
        yield from ((line + skipped, url, is_child) for line, url, is_child in reader.found)
        reader.found.clear()
        if not chunk:
            return
        chunk = text.read(_CHUNK)

"""The `<loc>` entries of an XML sitemap or sitemap index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from robots_lint.errors import InputError
from robots_lint.project.files import MIB
from robots_lint.text import quote

_ENTRIES = {"urlset": "url", "sitemapindex": "sitemap"}
_DEEPEST = 100


class _Reader:
    def __init__(self) -> None:
        self.found: list[tuple[int, str, bool]] = []
        self.parser = expat.ParserCreate()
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

    def _start(self, tag: str, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            prefix, colon, root = tag.rpartition(":")
            if root not in _ENTRIES:
                raise InputError(
                    f"the root element is {quote(tag)}, but a sitemap's is urlset or sitemapindex"
                )
            # An image's or a video's <loc> has another prefix, and lies deeper.
            self._entry, self._loc = prefix + colon + _ENTRIES[root], prefix + colon + "loc"
            self._is_index = root == "sitemapindex"
        elif self._depth == 2:
            self._in_entry, self._has_loc = tag == self._entry, False
            if not self._in_entry and tag.rpartition(":")[2].lower() in ("url", "sitemap", "loc"):
                raise InputError(f"found <{tag}> where <{self._entry}> belongs")
        elif self._depth == 3 and self._in_entry and tag == self._loc:
            self.parser.CharacterDataHandler = self.text.append
        elif self._depth > _DEEPEST:
            raise InputError(f"elements are nested more than {_DEEPEST} deep")

    def _end(self, tag: str) -> None:
        if self._in_entry and self._depth == 3 and tag == self._loc:
            self.found.append((self.parser.CurrentLineNumber, "".join(self.text).strip(), self._is_index))
            self.parser.CharacterDataHandler = None
            self.text.clear()
            self._has_loc = True
        elif self._in_entry and self._depth == 2 and not self._has_loc:
            raise InputError(f"this <{tag}> has no <{self._loc}>")
        self._depth -= 1


def read_sitemap(name: str, chunks: Iterable[str]) -> Iterator[tuple[int, str, bool]]:
    """Each entry's line, its URL, and whether it is a child sitemap."""
    reader = _Reader()
    parser = reader.parser
    skipped = fed = 0
    try:
        for chunk in chunks:
            if not fed:
                # Templates leave blank lines above the declaration, which XML forbids and Google forgives.
                skipped += chunk[: len(chunk) - len(chunk.lstrip())].count("\n")
                chunk = chunk.lstrip()
            parser.Parse(chunk)
            fed += len(chunk)
            if fed - parser.CurrentByteIndex > 2 * MIB or sum(map(len, reader.text)) > MIB:
                raise InputError("a single tag or URL is longer than 1 MiB, the limit")
            yield from ((line + skipped, url, is_child) for line, url, is_child in reader.found)
            reader.found.clear()
        parser.Parse("", True)
        yield from ((line + skipped, url, is_child) for line, url, is_child in reader.found)
    except expat.ExpatError as error:
        hint = '; write "&" in a URL as "&amp;"' if "invalid token" in str(error) else ""
        raise InputError(
            f"{name}:{error.lineno + skipped}: invalid XML: {expat.ErrorString(error.code)}{hint}"
        ) from None
    except UnicodeError:
        raise InputError(f"{name} is not valid UTF-8; save it as UTF-8") from None
    except InputError as error:
        if str(error).startswith((name, "cannot read")):
            raise
        raise error.at(f"{name}:{parser.CurrentLineNumber + skipped}") from None

"""The rule about characters that come with pasted text and break a directive unseen."""

from collections.abc import Iterator
from unicodedata import name

from robots_lint.engine.advice import rewrite
from robots_lint.engine.findings import ERROR
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import EVERYTHING, rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.lines import ALLOW, COMMENT, DISALLOW, LINE_LIMIT, OTHER, SITEMAP, UNREADABLE, Line
from robots_lint.text import decode, encode, in_full

_SPACES = "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_BREAKS = "\u0085\u2028\u2029"
_ZERO_WIDTH = "\0\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_JOINERS = "\u200c\u200d"
_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
_COLON = "\uff1a"
_CONTROLS = "".join(map(chr, [*range(1, 9), *range(14, 32), 127]))
_UNSEEN = _SPACES + _BREAKS + _ZERO_WIDTH + _CONTROLS

_REPLACEMENTS = dict.fromkeys(_ZERO_WIDTH + _JOINERS + _QUOTES + _CONTROLS, "")
_REPLACEMENTS |= dict.fromkeys(_SPACES + _BREAKS, " ") | {_COLON: ":"}


@rule(
    "invisible-character",
    ERROR,
    bad="User-agent: *\nDisallow:<U+00A0>/admin",
    good="User-agent: *\nDisallow: /admin",
    hides=EVERYTHING,
)
def invisible_character(file: RobotsText) -> Iterator[Problem]:
    """A directive contains an invisible or look-alike character.

    No-break spaces, zero-width spaces, a byte order mark inside the file, a full-width colon and curly quotes
    come with pasted text. Crawlers read them as part of the name or the value.
    """
    data = file.robots.data
    if data.isascii() and data.decode().translate({9: 32, 10: 32, 13: 32}).isprintable():
        return
    for line in file.robots.lines:
        end = min(line.end, line.start + LINE_LIMIT)
        # The parser's content stops at a NUL; the author's does not.
        content = data[line.content_start : end].partition(b"#")[0].rstrip()
        text = decode(content)
        if text.isascii() and text.isprintable():
            continue
        places = [] if looks_blank(text) or file.robots.has_tags(line) else _offenders(line, text)
        if places:
            start = line.content_start + len(encode(text[: places[0]]))
            meant = _cleaned(text, places)
            effect = "skip this line" if line.kind in (OTHER, UNREADABLE, COMMENT) else "misread this line"
            yield Problem(
                (start, start + len(encode(text[places[0]]))),
                f"{_describe(text[places[0]])} makes crawlers {effect}",
                f"type the line again: {in_full(meant)}",
                rewrite((line.content_start, line.content_start + len(content)), meant),
            )


def looks_blank(text: str) -> bool:
    return not text.strip(_UNSEEN + _JOINERS + " \t")


def _offenders(line: Line, text: str) -> list[int]:
    """The positions of such characters in a line's content.

    Joiners, curly quotes and the full-width colon are normal inside the URLs of many languages.
    """
    in_url = len(text)
    if line.kind in (ALLOW, DISALLOW, SITEMAP) and line.has_colon and line.name.isascii() and "/" in text:
        in_url = text.index("/")
    found = [
        index
        for index, char in enumerate(text)
        if char in _UNSEEN or (char in _REPLACEMENTS and index < in_url)
    ]
    last = len(text) - 1
    closes_quote = text[last] in _QUOTES and any(text[index] in _QUOTES for index in found)
    if last > in_url and (closes_quote or text[last] in _JOINERS):
        found.append(last)
    return found


def _cleaned(text: str, places: list[int]) -> str:
    chars = list(text)
    for index in places:
        chars[index] = _REPLACEMENTS[text[index]]
    return "".join(chars).strip(" ")


def _describe(char: str) -> str:
    title = "byte order mark" if char == "\ufeff" else name(char, "control").lower()
    return f"U+{ord(char):04X} ({title})"

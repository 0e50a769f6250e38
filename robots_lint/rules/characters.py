"""Characters that come with pasted text and break a directive unseen."""

from unicodedata import name

from robots_lint.protocol.lines import ALLOW, DISALLOW, SITEMAP, Line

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


def looks_blank(text: str) -> bool:
    return not text.strip(_UNSEEN + _JOINERS + " \t")


def offenders(line: Line, text: str) -> list[int]:
    """Where in a line's content such characters stand.

    Joiners, curly quotes and the full-width colon have a place inside the URLs of many languages.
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


def cleaned(text: str, places: list[int]) -> str:
    chars = list(text)
    for index in places:
        chars[index] = _REPLACEMENTS[text[index]]
    return "".join(chars).strip(" ")


def describe(char: str) -> str:
    return (
        f"U+{ord(char):04X} ({'byte order mark' if char == chr(0xFEFF) else name(char, 'control').lower()})"
    )

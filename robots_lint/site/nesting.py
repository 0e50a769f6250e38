"""How deeply a page nests its elements, and how many attributes a tag has. A parser's time grows with their squares."""

import re
from collections import Counter

DEEPEST = 1_000
MOST_ATTRIBUTES = 5_000

_SMALL = 64_000  # bytes, which are quickly parsed whatever they hold
_LONG_TAG = re.compile(rb"<[A-Za-z][^<>]{%d,}" % (2 * MOST_ATTRIBUTES)).finditer
_FEW_TAGS = 4 * DEEPEST
_MANY_TAGS = 10 * DEEPEST
_TAG = re.compile(
    rb"(?is)<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1|\Z)|(/?)([a-z][\w-]{0,30})([^<>]*)>?)"
).finditer
# These have no end tag, or the next of their kind closes them.
_NEVER_NESTED = frozenset(
    b"""a area base br col colgroup dd dt embed hr img input li link meta optgroup option p param rp rt source
    tbody td tfoot th thead tr track wbr""".split()
)
# While one of these is left open, a parser makes a copy of it in every block that follows.
_COPIED = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_MOST_COPIES = 5_000_000


def is_too_tangled(html: bytes) -> bool:
    if _is_too_deep(html):
        return True
    return len(html) > _SMALL and any(_is_crowded(tag) for tag in _LONG_TAG(html))


def _is_crowded(tag: re.Match[bytes]) -> bool:
    outside_values = b" ".join(tag[0].replace(b"'", b'"').split(b'"')[::2])
    return len(outside_values.split()) > MOST_ATTRIBUTES


def _is_too_deep(html: bytes) -> bool:
    tags = html.count(b"<")
    # An ordinary page has too few tags to be slow, or closes nearly all of them.
    if tags < _FEW_TAGS or (tags < _MANY_TAGS and tags - 2 * html.count(b"</") < DEEPEST):
        return False
    unclosed: Counter[bytes] = Counter()
    depth = copied = copies = 0
    for tag in _TAG(html):
        name = (tag[3] or b"").lower()
        copies += copied
        # Only in SVG and MathML does "/>" close an element.
        is_closed = (unclosed[b"svg"] or unclosed[b"math"]) and name and tag[4].endswith(b"/")
        if name and name not in _NEVER_NESTED and not is_closed:
            is_end_tag = bool(tag[2])
            step = -min(unclosed[name], 1) if is_end_tag else 1
            unclosed[name] += step
            depth += step
            if name in _COPIED:
                copied += step
        if depth > DEEPEST or copies > _MOST_COPIES:
            return True
    return False

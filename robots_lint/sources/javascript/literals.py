"""String literals and regular expressions."""

import re

from tree_sitter import Node

from robots_lint.sources.javascript.objects import Pattern
from robots_lint.sources.symbolic.values import NOWHERE, Piece
from robots_lint.text import decode, encode

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
# One character, perhaps repeated, or an anchor. There are no repeated groups, so nothing backtracks far.
_ATOM = r"(?:\\[sSdwnrt]|\\[^\w]|\[\^?(?:[^\]\[\\]|\\[sSdwnrt]|\\[^\w])+\]|[^\\\[\](){}*+?|])"
_ATOM += r"(?:[*+?]|\{\d{1,2}(?:,\d{0,2})?\})?"


def string_pieces(node: Node, *, in_source: bool) -> list[Piece] | None:
    """The pieces of a fragment or an escape; None for an escape that is not modelled."""
    data, span = node.text or b"", node.byte_range if in_source else NOWHERE
    if node.type == "string_fragment":
        if b"\r" not in data:
            return [Piece(data, span, exact=in_source)]
        # In a template literal, every line end is a line feed.
        parts = ((match[0], node.start_byte + match.start()) for match in re.finditer(rb"\r\n?|[^\r]+", data))
        return [
            Piece(
                b"\n" if part[:1] == b"\r" else part,
                (at, at + len(part)) if in_source else span,
                in_source and part[:1] != b"\r",
            )
            for part, at in parts
        ]
    escape = decode(data[1:])
    if escape[0] in "xu":
        number = int(escape[1:].strip("{}") or "d800", 16)
        return None if 0xD800 <= number <= 0xDFFF or number > 0x10FFFF else [Piece(encode(chr(number)), span)]
    if escape[0].isdigit() and escape != "0":
        return None
    return [Piece(b"" if escape[0] in "\r\n" else encode(_ESCAPES.get(escape, escape)), span)]


def to_regex(pattern: Pattern) -> re.Pattern[bytes] | None:
    """Python's form of a regular expression that means the same in both languages on ASCII text; else None."""
    if not pattern.source.isascii() or len(pattern.source) > 200 or set(pattern.flags) - set("gim"):
        return None
    branches: list[list[str]] = [[]]
    for token in re.findall(rf"{_ATOM}|.", pattern.source):
        if token == "|":
            branches.append([])
        elif re.fullmatch(_ATOM, token):
            # Python's "$" would also match before a last line feed.
            branches[-1].append(r"\Z" if token == "$" and "m" not in pattern.flags else token)
        else:
            return None
    if any(sum(bool(re.search(r"[^\\][*+?}]$", token)) for token in branch) > 1 for branch in branches):
        return None
    flags = re.IGNORECASE * ("i" in pattern.flags) | re.MULTILINE * ("m" in pattern.flags)
    try:
        return re.compile("|".join(map("".join, branches)).encode(), flags)
    except (re.error, FutureWarning):
        return None

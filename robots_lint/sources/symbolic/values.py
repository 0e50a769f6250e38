"""The values of a template or a program: text that knows where it came from, and what cannot be known.

Numbers, booleans, None, lists and dicts are Python's own.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.text import decode, encode, shorten

NOWHERE = (-1, -1)  # of text from another file, until the source uses it
ABSENT = object()


class Unsupported(Exception):
    """The source does something that the reader does not model."""

    def __init__(self, span: Span, reason: str, advice: str = "") -> None:
        self.span, self.reason, self.advice = span, reason, advice


class Unknown(NamedTuple):
    name: str  # the expression, for people
    span: Span
    key: str  # equal keys stand for equal values
    sample: bytes | None = None  # its likely text, which is shown but never trusted
    settle: Callable[[], object] | None = None  # finds the value by testing conditions, if one depends on it
    committed: object = ABSENT  # what the site's own config or data says
    volatile: bool = False  # it differs each time, so no environment can settle it
    opaque: bool = False  # it may print whole lines
    may_be_unset: bool = False  # nothing in sight sets it, so its name proves nothing
    why: str = "is not known without running it"
    is_false: bool = False  # this run has found it so

    @property
    def reason(self) -> str:
        """Why a source that depends on it is undecided."""
        return f"`{shorten(self.name, 80)}` {self.why}"

    def derive(self, name: str, span: Span, step: str) -> "Unknown":
        return Unknown(name, span, self.key + step, volatile=self.volatile, opaque=self.opaque, why=self.why)


def unknown(name: str, span: Span, *, volatile: bool = False, opaque: bool = False) -> Unknown:
    name = " ".join(name.split())
    return Unknown(name, span, name, volatile=volatile, opaque=opaque)


class Piece(NamedTuple):
    data: bytes
    span: Span  # in the source
    exact: bool = False  # the source has these very bytes there
    hole: Unknown | None = None  # what the bytes stand in for

    def cut(self, start: int, end: int) -> "Piece":
        data = self.data[start:end]
        span = (self.span[0] + start, self.span[0] + start + len(data)) if self.exact else self.span
        return Piece(data, span, self.exact, self.hole)


class Text:
    __slots__ = ("data", "holes", "pieces", "starts")

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces = [piece for piece in pieces if piece.data or piece.hole]
        self.data = b"".join(piece.data for piece in self.pieces)
        self.starts = list(accumulate((len(piece.data) for piece in self.pieces), initial=0))
        self.holes = [piece.hole for piece in self.pieces if piece.hole]

    def piece_at(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self.pieces)) - 1

    def cut(self, start: int, end: int) -> "Text":
        """An empty hole on the edge is kept, as it may belong to either side."""
        pieces = []
        for number in range(max(self.piece_at(start - 1), 0), self.piece_at(end) + 1):
            piece, shift = self.pieces[number], self.starts[number]
            overlaps = shift < end and start < shift + len(piece.data)
            if overlaps or (not piece.data and start <= shift <= end):
                pieces.append(piece.cut(max(start - shift, 0), max(end - shift, 0)))
        return Text(pieces)

    def stripped(self, *, left: bool = True, right: bool = True, characters: bytes | None = None) -> "Text":
        start = len(self.data) - len(self.data.lstrip(characters)) if left else 0
        return self.cut(start, max(len(self.data.rstrip(characters)), start) if right else len(self.data))

    @property
    def span(self) -> Span:
        return self.pieces[-1].span if self.pieces else NOWHERE


def literal(data: bytes | str, span: Span) -> Text:
    return Text([Piece(encode(data) if isinstance(data, str) else data, span)])


def hole(value: Unknown, form: str) -> Text:
    """An unknown value as text. `form` is how the source's language would print it."""
    shown = value.sample
    if shown is None:
        shown = encode(form.format(shorten(value.name, 80)).replace("#", ""))
    return Text([Piece(b" ".join(shown.splitlines()), value.span, hole=value)])


def describe(value: object, depth: int = 0) -> str:
    """A key for a value, from which those of unknown results are made."""
    if isinstance(value, Unknown):
        return f"<{hash(value.key)}>"
    if isinstance(value, Text) and value.holes:
        return repr([describe(piece.hole) if piece.hole else piece.data for piece in value.pieces])
    if isinstance(value, Text):
        return repr(value.data)
    if isinstance(value, list | dict) and len(value) < 50 and depth < 2:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return str([(key, describe(item, depth + 1)) for key, item in items])
    if value is None or isinstance(value, int | float | str):
        return repr(value)
    return f"#{id(value)}"


def result_of(name: str, span: Span, operation: str, operands: Iterable[object]) -> Unknown:
    """What an operation gives that is not modelled, or whose operands are not known."""
    operands = list(operands)
    texts = [operand for operand in operands if isinstance(operand, Text)]
    unknowns = [operand for operand in operands if isinstance(operand, Unknown)]
    unknowns += [value for text in texts for value in text.holes]
    has_lines = any(b"\n" in text.data.strip() for text in texts)
    return Unknown(
        " ".join(name.split()),
        span,
        f"{operation}({','.join(map(describe, operands))})",
        volatile=any(value.volatile for value in unknowns),
        opaque=has_lines or any(value.opaque for value in unknowns),
    )


def sample_of(value: object) -> bytes | None:
    """The likely text of a value, if each unknown part has one."""
    if isinstance(value, Unknown):
        return value.sample
    if isinstance(value, Text) and all(part.sample is not None for part in value.holes):
        return value.data
    return None


def is_unknown(value: object) -> bool:
    """Whether it is unknown, or a text with an unknown part."""
    return isinstance(value, Unknown) or (isinstance(value, Text) and bool(value.holes))


def plain(value: object) -> str | None:
    """The string of a text that is wholly known."""
    return decode(value.data) if isinstance(value, Text) and not value.holes else None

"""From the text that a run gives to a variant: its holes, its doubts, and the map back to the source."""

from robots_lint.protocol.lines import (
    AGENT,
    ALLOW,
    DISALLOW,
    FIELDS,
    SITEMAP,
    Line,
    Positions,
    Span,
    parse_lines,
)
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.template import OPAQUE, OUTPUT, Tag, Template
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt, Variant
from robots_lint.sources.symbolic.values import Piece, Text, Unknown, Unsupported

RULE_KINDS = (AGENT, ALLOW, DISALLOW)
_MARK = b"\x01"


class TextMap:
    """Where the bytes of a text are in its source."""

    def __init__(self, text: Text, positions: Positions) -> None:
        self._text, self._positions = text, positions

    def _part(self, start: int, end: int, offset: int) -> Span:
        number = self._text.piece_at(offset)
        shift = self._text.starts[number]
        span = self._text.pieces[number].cut(max(start - shift, 0), end - shift).span
        return max(span[0], 0), max(span[1], 0)

    def to_source(self, span: Span) -> Span:
        """A line that is put together from several places gets the place of its value."""
        start, end = span
        if end == 0 or not self._text.pieces:
            return 0, 0
        first, last = self._part(start, end, start), self._part(start, end, max(end - 1, start))
        line_of = self._positions.line_of
        if first[0] <= last[0] and line_of(first[0]) == line_of(last[0]):
            return first[0], max(first[1], last[1])
        return last

    def line_in_source(self, line: Line) -> int:
        return self._positions.line_of(self.to_source(line.span)[0])

    def literal_span(self, span: Span) -> Span | None:
        """The bytes of the source that are this part of the text, if it is written there literally."""
        number = self._text.piece_at(span[0])
        piece, shift = self._text.pieces[number], self._text.starts[number]
        is_inside = piece.exact and span[1] - shift <= len(piece.data)
        return piece.cut(span[0] - shift, span[1] - shift).span if is_inside else None


def is_other_record(line: Line) -> bool:
    """Whether it is a record that no verdict depends on, such as Sitemap."""
    return line.kind not in RULE_KINDS and (line.kind == SITEMAP or line.name.lower() in FIELDS)


def harmful_hole(text: Text) -> Unknown | None:
    """An unknown value is harmless only in a comment, or as the value of a record that is no rule."""
    if not text.holes:
        return None
    marked = Text(Piece(_MARK, piece.span, hole=piece.hole) if piece.hole else piece for piece in text.pieces)
    for line in parse_lines(marked.data):
        if not is_other_record(line) and (holes := marked.cut(*line.span).holes):
            return holes[0]
    return next((hole for hole in text.holes if hole.opaque), None)


def doubt_about(subject: Unknown) -> Doubt:
    settable = not subject.volatile and not subject.opaque
    return Doubt(subject.span, subject.reason, CHECK_THE_BUILD, subject.name if settable else "")


def to_variant(text: Text, passed_over: Unsupported | None, positions: Positions) -> Variant:
    harmful = harmful_hole(text)
    doubt = doubt_about(harmful) if harmful else None
    if passed_over:
        doubt = Doubt(passed_over.span, passed_over.reason, passed_over.advice or CHECK_THE_BUILD)
    if doubt and doubt.span[0] < 0:
        doubt = doubt._replace(span=(0, 0))
    source_map = TextMap(text, positions)
    robots = RobotsFile(text.data, _holes(text, doubt is not None), source_map.line_in_source)
    return Variant(robots, positions, doubt, source_map)


def _holes(text: Text, computes_rules: bool) -> Template | None:
    tags = [
        Tag(start, start + len(piece.data), OPAQUE if piece.hole.opaque else OUTPUT)
        for start, piece in zip(text.starts, text.pieces, strict=False)
        if piece.hole and piece.data
    ]
    if not tags:
        return None
    masked = b"".join(b"x" * len(piece.data) if piece.hole else piece.data for piece in text.pieces)
    template = Template(tags, masked, parse_lines(masked), set(), computes_rules)
    return template._replace(
        computed_lines={line.number for line in template.lines if template.tags_in(*line.span)}
    )

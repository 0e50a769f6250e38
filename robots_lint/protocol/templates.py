"""What a template's literal text says, and whether its tags can change a verdict."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter

from robots_lint.protocol.lines import COMMENT, Line, Positions, parse_lines
from robots_lint.protocol.template_outputs import always_gives, trimmed_span
from robots_lint.protocol.template_tags import BRANCH, CLOSES, OPAQUE, OPENS, OUTPUT, SILENT, Tag

# Ansible and Twig drop the line end after a tag; plain Jinja, Liquid and Django keep it.
_TRIMMING_NAMES = (".j2", ".twig")


class Template:
    def __init__(self, data: bytes, tags: list[Tag], name: str) -> None:
        self.tags = tags
        self._starts = [tag.start for tag in tags]
        self._ends = [tag.end for tag in tags]
        # The file with its tags blanked out, byte for byte, so that positions hold.
        self.masked = _mask(data, tags, trimmed=False)
        # A line end inside a tag ends no line of the output, but people count it.
        positions = Positions(data)
        self.lines = [
            line._replace(number=positions.line_of(line.content_start)) for line in parse_lines(self.masked)
        ]
        self.computed_lines = {line.number for line in self.lines if self._is_computed(line)}
        self.computed_lines |= self._joined_by_trimming(data)
        self.branches = any(tag.role in (OPENS, BRANCH, CLOSES, OPAQUE) for tag in tags)
        may_trim = name.endswith(_TRIMMING_NAMES) or data.startswith(b"#jinja2:")
        self.computes_rules = not always_gives(self.lines, data, tags, may_trim)

    @property
    def first_printing_tag(self) -> Tag:
        return next((tag for tag in self.tags if tag.role != SILENT), self.tags[0])

    def tags_in(self, start: int, end: int) -> list[Tag]:
        return self.tags[bisect_right(self._ends, start) : bisect_left(self._starts, end)]

    def _is_computed(self, line: Line) -> bool:
        if line.kind == COMMENT:
            return False
        comment = self.masked.find(b"#", line.content_end, line.end)
        before = self.tags_in(line.start, line.content_start)
        after = self.tags_in(line.content_end, comment if comment >= 0 else line.end)
        return (
            bool(self.tags_in(*line.span))
            or any(tag.role == OPAQUE for tag in after)
            or (not line.value and any(tag.role != SILENT for tag in (*before, *after)))
        )

    def _joined_by_trimming(self, data: bytes) -> set[int]:
        """Lines that are only parts of one, as in a value whose arms stand on lines of their own."""
        starts = [line.start for line in parse_lines(_mask(data, self.tags, trimmed=True))]
        whole = {line.number: bisect_right(starts, line.content_start) for line in self.lines}
        parts = Counter(whole.values())
        return {number for number, index in whole.items() if parts[index] > 1}


def _mask(data: bytes, tags: list[Tag], *, trimmed: bool) -> bytes:
    masked = bytearray(data)
    for tag in tags:
        start, end = trimmed_span(data, tag) if trimmed else tag[:2]
        masked[start:end] = b" " * (end - start)
        if tag.role == OUTPUT:
            masked[tag.start] = masked[tag.end - 1] = ord("x")
    return bytes(masked)

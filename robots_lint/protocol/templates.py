"""What a template's literal text says, and whether its tags can change a verdict."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from robots_lint.protocol.lines import AGENT, ALLOW, COMMENT, DISALLOW, SITEMAP, Line, Positions, parse_lines
from robots_lint.protocol.template_tags import BRANCH, CLOSES, OPAQUE, OPENS, OUTPUT, SILENT, Tag


class Template:
    def __init__(self, data: bytes, tags: list[Tag]) -> None:
        self.tags = tags
        masked = bytearray(data)
        for start, end, role in tags:
            masked[start:end] = b" " * (end - start)
            if role == OUTPUT:
                masked[start] = masked[end - 1] = ord("x")
        # The file with its tags blanked out, byte for byte, so that positions hold.
        self.masked = bytes(masked)
        # A line end inside a tag ends no line of the output, but people count it.
        positions = Positions(data)
        self.lines = [
            line._replace(number=positions.line_of(line.content_start)) for line in parse_lines(self.masked)
        ]
        self._starts = [tag.start for tag in tags]
        self._ends = [tag.end for tag in tags]
        self.computed_lines = {line.number for line in self.lines if self._is_computed(line)}
        self.branches = any(tag.role in (OPENS, BRANCH, CLOSES, OPAQUE) for tag in tags)
        self.computes_rules = not self._leaves_rules_alone(data)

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

    def _leaves_rules_alone(self, data: bytes) -> bool:
        if any(line.kind != SITEMAP for line in self.lines if line.number in self.computed_lines):
            return False
        depth = 0
        for tag in self.tags:
            depth += (tag.role == OPENS) - (tag.role == CLOSES)
            if tag.role == OPAQUE or depth < (tag.role == BRANCH):
                return False
        # A block or a trimmed line end matters if the rules differ with every block kept or dropped.
        literal = _directives(self.lines)
        return depth == 0 and all(
            _directives(parse_lines(self._outline(data, keep))) == literal for keep in (True, False)
        )

    def _outline(self, data: bytes, keep_blocks: bool) -> bytes:
        parts = []
        position = depth = 0
        for start, end, role in self.tags:
            text = data[position:start]
            if keep_blocks or depth == 0:
                trims = data[start : start + 1] == b"{" and data[start + 2 : start + 3] in (b"-", b"~")
                parts += [text.rstrip() if trims else text, b"x" * (role == OUTPUT)]
            depth += (role == OPENS) - (role == CLOSES)
            position = _after_trimming(data, end)
        return b"".join([*parts, data[position:]])


def _after_trimming(data: bytes, end: int) -> int:
    """Where the text resumes after a tag that may swallow the white space behind it."""
    closer = data[max(end - 3, 0) : end]
    if closer in (b"-}}", b"-%}", b"-#}", b"~}}"):
        swallowed = re.compile(rb"\s*").match(data, end)
    elif closer == b"-%>" or closer.endswith(b"?>"):
        swallowed = re.compile(rb"\r?\n").match(data, end)
    else:
        return end
    return swallowed.end() if swallowed else end


def _directives(lines: list[Line]) -> list[tuple[str, bytes]]:
    return [(line.kind, line.value) for line in lines if line.kind in (AGENT, ALLOW, DISALLOW)]

"""The parts of a text that are not robots.txt yet: template tags, and what they leave unknown."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from robots_lint.protocol.lines import Line, Span

SILENT = "silent"  # front matter, comments and assignments: they print nothing
OUTPUT = "output"  # prints a value
OPENS = "opens"
BRANCH = "branch"
CLOSES = "closes"
OPAQUE = "opaque"  # code that may print anything


class Tag(NamedTuple):
    start: int
    end: int
    role: str

    @property
    def span(self) -> Span:
        return self.start, self.end


class Template(NamedTuple):
    tags: list[Tag]
    masked: bytes  # the text with its tags blanked out, byte for byte, so that positions hold
    lines: list[Line]
    computed_lines: set[int]  # the numbers of the lines that a tag has a part in
    computes_rules: bool

    @property
    def branches(self) -> bool:
        return any(tag.role in (OPENS, BRANCH, CLOSES, OPAQUE) for tag in self.tags)

    @property
    def first_printing_tag(self) -> Tag:
        return next((tag for tag in self.tags if tag.role != SILENT), self.tags[0])

    def tags_in(self, start: int, end: int) -> list[Tag]:
        first = bisect_right(self.tags, start, key=attrgetter("end"))
        return self.tags[first : bisect_left(self.tags, end, key=attrgetter("start"))]

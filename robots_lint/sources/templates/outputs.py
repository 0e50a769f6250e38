"""The shapes that a template's output can take, with each printed value left as a mark."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from robots_lint.protocol.lines import AGENT, ALLOW, DISALLOW, FIELDS, SITEMAP, Line, parse_lines
from robots_lint.protocol.template import BRANCH, CLOSES, OPAQUE, OPENS, OUTPUT, Tag

_VALUE = b"\x01"
_MOST_SHAPES = 1024
_MOST_BYTES = 4_000_000  # of all shapes together
_RULES = (AGENT, ALLOW, DISALLOW)


def always_gives(lines: list[Line], data: bytes, tags: list[Tag], may_trim_blocks: bool) -> bool:
    """Whether every choice of arms gives these lines' groups and rules. In doubt, no."""
    arms = _count_arms(tags)
    if arms is None or any(tag.role == OPAQUE for tag in tags):
        return False
    shapes = prod(count + 1 for count in arms[:_MOST_SHAPES])
    if shapes > _MOST_SHAPES or (arms and shapes * len(data) > _MOST_BYTES):
        return False
    wanted = [(line.kind, line.value) for line in lines if line.kind in _RULES]
    for trim_blocks, *choices in product({False, may_trim_blocks}, *(range(count + 1) for count in arms)):
        text = b"".join(_shape(data, tags, choices, bool(trim_blocks)))
        shape = parse_lines(text)
        if [(line.kind, line.value) for line in shape if line.kind in _RULES] != wanted:
            return False
        if not all(
            _is_harmless(line) for line in shape if _VALUE in text[line.content_start : line.content_end]
        ):
            return False
    return True


def _is_harmless(line: Line) -> bool:
    """Outside comments, a printed value is harmless only as the value of a record that is no rule."""
    return line.kind not in _RULES and (line.kind == SITEMAP or line.name.lower() in FIELDS)


def _count_arms(tags: list[Tag]) -> list[int] | None:
    """The arms of each block, in the order in which they open; None if they do not nest."""
    arms: list[int] = []
    inside: list[int] = []
    for tag in tags:
        if tag.role == OPENS:
            inside.append(len(arms))
            arms.append(1)
        elif tag.role in (BRANCH, CLOSES) and not inside:
            return None
        elif tag.role == BRANCH:
            arms[inside[-1]] += 1
        elif tag.role == CLOSES:
            inside.pop()
    return None if inside else arms


def _shape(data: bytes, tags: list[Tag], choices: list[int], trim_blocks: bool) -> Iterator[bytes]:
    """The output where each block takes its chosen arm, counted from 1, or with 0 none."""
    chosen = iter(choices)
    ahead: list[int] = []  # for each open block, how many arms ahead the chosen one is
    position = 0
    for tag in tags:
        start, end = trimmed_span(data, tag, trim_blocks)
        if not any(ahead):
            yield data[position:start] + _VALUE * (tag.role == OUTPUT)
        position = end
        if tag.role == OPENS:
            ahead.append(next(chosen) - 1)
        elif tag.role == BRANCH:
            ahead[-1] -= 1
        elif tag.role == CLOSES:
            ahead.pop()
    yield data[position:]


def trimmed_span(data: bytes, tag: Tag, trim_blocks: bool = False) -> tuple[int, int]:
    """A tag, with the white space that it swallows on either side."""
    start, end = tag.start, tag.end
    if data[start : start + 1] == b"{" and data[start + 2 : start + 3] in (b"-", b"~"):
        while data[start - 1 : start].isspace():
            start -= 1
    closer = data[max(end - 3, 0) : end]
    if closer in (b"-}}", b"-%}", b"-#}", b"~}}"):
        swallowed = re.compile(rb"\s*").match(data, end)
    elif closer == b"-%>" or closer.endswith(b"?>") or (trim_blocks and closer.endswith((b"%}", b"#}"))):
        swallowed = re.compile(rb"\r?\n").match(data, end)
    else:
        swallowed = None
    return start, swallowed.end() if swallowed else end

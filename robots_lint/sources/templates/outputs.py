"""The shapes that a template's output can take, with each printed value left as a mark."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.protocol.lines import Line, Span, parse_lines
from robots_lint.protocol.template import BRANCH, CLOSES, OPAQUE, OPENS, OUTPUT, Tag
from robots_lint.sources.symbolic.rendering import RULE_KINDS, is_other_record

_VALUE = b"\x01"
_MOST_BYTES = 4_000_000  # of all shapes together


class _Differs(Exception):
    """Some choice of arms gives other rules."""


class _Shape(NamedTuple):
    """The output so far. Choices of arms that come to the same are one, so that independent blocks do not multiply."""

    rule_count: int
    open_line: bytes


def always_gives(lines: list[Line], data: bytes, tags: list[Tag], may_trim_blocks: bool) -> bool:
    """Whether every choice of arms gives these lines' groups and rules. In doubt, no."""
    if any(tag.role == OPAQUE for tag in tags):
        return False
    checker = _Checker([(line.kind, line.value) for line in lines if line.kind in RULE_KINDS], len(data))
    try:
        for trim_blocks in {False, may_trim_blocks}:
            checker.check(_parts(data, tags, trim_blocks))
    except (_Differs, Undecided):
        return False
    return True


def _parts(data: bytes, tags: list[Tag], trim_blocks: bool) -> Iterator[tuple[bytes, str]]:
    """Each text between the tags of blocks, with the role of the tag after it."""
    position, texts = 0, []
    for tag in tags:
        start, end = trimmed_span(data, tag, trim_blocks)
        texts.append(data[position:start])
        position = end
        if tag.role == OUTPUT:
            texts.append(_VALUE)
        elif tag.role in (OPENS, BRANCH, CLOSES):
            yield b"".join(texts), tag.role
            texts = []
    yield b"".join([*texts, data[position:], b"\n"]), ""


class _Checker:
    def __init__(self, rules: list[tuple[str, bytes]], size: int) -> None:
        self._rules, self._budget = rules, Budget(_MOST_BYTES + 2 * size)

    def check(self, parts: Iterator[tuple[bytes, str]]) -> None:
        shapes = {_Shape(0, b"")}
        blocks: list[
            tuple[set[_Shape], set[_Shape]]
        ] = []  # for each open one, the shapes before and after it
        for text, role in parts:
            shapes = {self._extend(shape, text) for shape in shapes}
            if role == OPENS:
                blocks.append((shapes, set(shapes)))  # no arm has to run
            elif role and not blocks:
                raise _Differs
            elif role == BRANCH:
                before, after = blocks[-1]
                after |= shapes
                shapes = before
            elif role == CLOSES:
                shapes = shapes | blocks.pop()[1]
        if blocks or any(shape.rule_count != len(self._rules) for shape in shapes):
            raise _Differs

    def _extend(self, shape: _Shape, text: bytes) -> _Shape:
        text, count = shape.open_line + text, shape.rule_count
        self._budget.spend(20 + len(text))
        end = max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
        for line in parse_lines(text[:end]):
            if _VALUE in text[line.content_start : line.content_end] and not is_other_record(line):
                raise _Differs
            if line.kind in RULE_KINDS:
                if self._rules[count : count + 1] != [(line.kind, line.value)]:
                    raise _Differs
                count += 1
        return _Shape(count, text[end:].lstrip(b" \t"))


def trimmed_span(data: bytes, tag: Tag, trim_blocks: bool = False) -> Span:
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

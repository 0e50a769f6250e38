"""Making edits to a file's bytes."""

from bisect import bisect_left, insort
from collections.abc import Iterable

from robots_lint.engine.findings import Edit, Fix


def edits_of(fixes: Iterable[Fix]) -> list[Edit]:
    return sorted((edit for fix in fixes for edit in fix.edits), key=lambda edit: (edit.start, edit.end))


def apply(data: bytes, edits: list[Edit]) -> bytes:
    parts, position = [], 0
    for edit in edits:
        parts += [data[position : edit.start], edit.replacement]
        position = edit.end
    return b"".join([*parts, data[position:]])


class Claimed:
    """The bytes that the fixes of one batch touch."""

    def __init__(self) -> None:
        self._spans: list[tuple[int, int]] = []

    def take(self, fix: Fix) -> bool:
        """False for a fix that touches the bytes of an earlier one."""
        spans = [(edit.start, edit.end) for edit in fix.edits]
        if any(map(self._collides, spans)):
            return False
        for span in spans:
            insort(self._spans, span)
        return True

    def _collides(self, span: tuple[int, int]) -> bool:
        index = bisect_left(self._spans, span)
        near = self._spans[max(index - 1, 0) : index + 1]
        return any(span[0] < end and start < span[1] for start, end in near)

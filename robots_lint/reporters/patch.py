"""The unified diff that `--diff` prints."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import accumulate

from robots_lint.check.report import FixedFile
from robots_lint.engine.advice import Edit
from robots_lint.reporters.escaping import defused
from robots_lint.text import decode, encode


def render_patch(fixed: FixedFile) -> tuple[bytes, bool]:
    """The patch, and whether it is exact: a line that a terminal or a runner would obey is escaped."""
    lines = [decode(line) for line in _lines(fixed)]
    safe = [defused(line) for line in lines]
    return encode("".join(safe)), safe == lines


class _KnownMatches(SequenceMatcher[bytes]):
    """The edits say which lines stayed. Searching for them would take quadratic time where lines repeat."""

    def __init__(self, old: list[bytes], new: list[bytes], rounds: list[list[Edit]]) -> None:
        super().__init__(None, (), ())
        starts = list(accumulate(map(len, old), initial=0))[:-1]
        for edits in rounds:
            starts = _moved(starts, edits)
        numbers = {start: number for number, start in enumerate(accumulate(map(len, new[:-1]), initial=0))}
        self._blocks = [Match(0, 0, 0)]
        for number, start in enumerate(starts):
            last, found = self._blocks[-1], numbers.get(start, -1)
            if new and found >= last.b + last.size and new[found] == old[number]:
                if (number, found) == (last.a + last.size, last.b + last.size):
                    self._blocks[-1] = last._replace(size=last.size + 1)
                else:
                    self._blocks.append(Match(number, found, 1))
        self._blocks.append(Match(len(old), len(new), 0))

    def get_matching_blocks(self) -> list[Match]:
        return self._blocks


def _moved(offsets: list[int], edits: list[Edit]) -> list[int]:
    """Where offsets are after sorted edits; -1 for those that an edit replaces."""
    ends = [edit.end for edit in edits]
    shifts = list(accumulate((len(edit.replacement) - edit.end + edit.start for edit in edits), initial=0))
    moved = []
    for offset in offsets:
        done = bisect_right(ends, offset)
        is_replaced = offset < 0 or (done < len(edits) and edits[done].start <= offset)
        moved.append(-1 if is_replaced else offset + shifts[done])
    return moved


def _lines(fixed: FixedFile) -> Iterator[bytes]:
    name = encode(fixed.source.label)
    old, new = (io.BytesIO(data).readlines() for data in (fixed.source.data, fixed.new))
    yield from (b"--- a/%s\n" % name, b"+++ b/%s\n" % name)
    for hunk in _KnownMatches(old, new, fixed.rounds).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        yield b"@@ -%s +%s @@\n" % (_range(old_start, old_end), _range(new_start, new_end))
        for tag, a, b, c, d in hunk:
            sides = [(b" ", old[a:b])] if tag == "equal" else [(b"-", old[a:b]), (b"+", new[c:d])]
            for line in (mark + line for mark, lines in sides for line in lines):
                yield from (
                    (line,) if line.endswith(b"\n") else (line + b"\n", b"\\ No newline at end of file\n")
                )


def _range(start: int, end: int) -> bytes:
    return b"%d" % end if end - start == 1 else b"%d,%d" % (start + (end > start), end - start)

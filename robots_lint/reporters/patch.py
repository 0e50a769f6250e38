"""The unified diff that `--diff` prints."""

from __future__ import annotations

import difflib
import io
from collections.abc import Iterator

from robots_lint.report import FixedFile
from robots_lint.reporters.escaping import plain
from robots_lint.text import decode, encode


def render_patch(fixed: FixedFile) -> tuple[bytes, bool]:
    """The patch, and whether it is exact: a line that a terminal or a runner would obey is escaped."""
    lines = [decode(line) for line in _lines(fixed)]
    safe = [_defused(line) for line in lines]
    return encode("".join(safe)), safe == lines


def _lines(fixed: FixedFile) -> Iterator[bytes]:
    name = encode(fixed.path)
    old, new = (io.BytesIO(data).readlines() for data in (fixed.old, fixed.new))
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name):
        yield line
        if not line.endswith(b"\n"):
            yield from (b"\n", b"\\ No newline at end of file\n")


def _defused(line: str) -> str:
    text = line.removesuffix("\n").removesuffix("\r")
    has_control = any((char < " " and char != "\t") or "\x7f" <= char <= "\x9f" for char in text)
    if has_control or "##[" in text or "##vso[" in text or text.lstrip().startswith("::"):
        return plain(text) + line[len(text) :]
    return line

"""Finding where a tag ends, and the white space that it swallows."""

import re

from robots_lint.sources.symbolic.values import Span
from robots_lint.sources.templates.nodes import Malformed

ALL_SPACE = b" \t\r\n\f\v"
LINE_SPACE = b" \t"


def tag_end(data: bytes, opener: Span, closer: bytes, *, quotes: bool = False) -> int:
    """Where the closer starts. With `quotes`, one inside a string does not count."""
    strings = rb"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`""" * quotes
    for match in re.compile(re.escape(closer) + strings, re.DOTALL).finditer(data, opener[1]):
        if match[0] == closer:
            return match.start()
    raise Malformed(opener, f'this tag is never closed with "{closer.decode()}"')


def back_over(data: bytes, position: int, floor: int, space: bytes) -> int:
    return floor + len(data[floor:position].rstrip(space)) if position > floor else position


def on_over(data: bytes, position: int, space: bytes) -> int:
    while position < len(data) and data[position] in space:
        position += 1
    return position


def past_line_end(data: bytes, position: int) -> int:
    return position + (2 if data.startswith(b"\r\n", position) else data.startswith(b"\n", position))

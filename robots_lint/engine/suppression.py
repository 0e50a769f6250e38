"""Suppression comments: `# robots-lint: ignore[name]` and `# robots-lint: ignore-file[name]`."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from robots_lint.protocol.lines import COMMENT, Positions, Span
from robots_lint.sources.source import Source
from robots_lint.text import decode

_COMMENT = (
    rb"(?i)(?:#|//|/\*|\{\{--)[ \t]*robots-lint[ \t]*:[ \t]*"
    rb"(?:(ignore(?:-file)?)[ \t]*\[([^\[\]#]*)\]|(?=ignore|disable))"
)
_STARTS_A_COMMENT = rb"#|//|/\*|\{#|<%#|\{\{-? ?/\*|\{\{--|\{%-? ?#"
WHOLE_FILE = 0


class Suppression(NamedTuple):
    """One name in a comment."""

    rule: str  # empty where the comment names none
    line: int  # that it covers, or WHOLE_FILE
    span: Span


class Suppressions:
    """The comments of one file, and which of them have silenced something."""

    def __init__(self, entries: Iterable[Suppression] = (), sign: str = "#", *, is_own: bool = True) -> None:
        self.entries = list(entries)
        self.is_own = is_own  # False where they come from the file's source, which answers for them
        self.sign = sign  # that starts a comment in this file
        self.rules_run: Collection[str] = ()  # a comment for any other rule may be needed in another run
        self._keys = {(entry.rule, entry.line) for entry in self.entries}
        self._used: set[tuple[str, int]] = set()

    def silences(self, rule: str, line: int) -> bool:
        hits = self._keys & {(rule, line), (rule, WHOLE_FILE)}
        self._used |= hits
        return bool(hits)

    def is_used(self, entry: Suppression) -> bool:
        return (entry.rule, entry.line) in self._used

    def rules_for_whole_file(self) -> list[str]:
        return [entry.rule for entry in self.entries if entry.line == WHOLE_FILE]


class _CommentedLine(NamedTuple):
    number: int
    is_comment: bool  # it holds nothing else
    span: Span  # where a comment can be


def comments_in_source(source: Source) -> Suppressions:
    variant = source.variants[0]
    if variant.source_map is not None or not source.is_text:
        return comments_in_code(source.data, source.language.comment)
    lines = (
        _CommentedLine(line.number, line.kind == COMMENT, (line.content_end, line.end))
        for line in variant.robots.lines
    )
    return Suppressions(_entries(variant.robots.literal, lines))


def comments_in_code(data: bytes, sign: str = "#") -> Suppressions:
    """A template, a program or a config can use the comments of its own language."""
    positions = Positions(data)
    lines = (
        _CommentedLine(
            positions.line_of(line.start()), bool(re.match(_STARTS_A_COMMENT, line[0])), line.span()
        )
        for line in re.finditer(rb"\S[^\r\n]*", data)
    )
    return Suppressions(_entries(data, lines), sign)


def _entries(data: bytes, lines: Iterable[_CommentedLine]) -> Iterator[Suppression]:
    """`lines` are those that are not blank."""
    if b"robots-lint" not in data.lower():
        return
    pattern = re.compile(_COMMENT)
    # From the bottom up, so that a comment alone on its line knows the directive below it.
    below, covered = None, 0
    for line in reversed(list(lines)):
        if not line.is_comment:
            covered = line.number
        elif below is None or below.number != line.number + 1:
            covered = line.number + 1
        below = line
        for match in pattern.finditer(data, *line.span):
            scope = WHOLE_FILE if (match[1] or b"").lower() == b"ignore-file" else covered
            names = [name.strip() for name in decode(match[2] or b"").split(",") if name.strip()]
            for name in dict.fromkeys(names or [""]):
                yield Suppression(name, scope, match.span())

"""Suppression comments: `# robots-lint: ignore[name]` and `# robots-lint: ignore-file[name]`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from robots_lint.protocol.lines import COMMENT
from robots_lint.rules.registry import ALWAYS_ERRORS, RULES, Problem
from robots_lint.sources.source import PLAIN, TEMPLATE, Source
from robots_lint.text import decode, did_you_mean, quote

_COMMENT = (
    rb"(?i)(?:#|//|/\*|\{\{--)[ \t]*robots-lint[ \t]*:[ \t]*"
    rb"(?:(ignore(?:-file)?)[ \t]*\[([^\[\]#]*)\]|(?=ignore|disable))"
)
_STARTS_A_COMMENT = rb"#|//|/\*|\{#|<%#|\{\{-? ?/\*|\{\{--|\{%-? ?#"
_WHOLE_FILE = 0


class _Entry(NamedTuple):
    rule: str  # empty where the comment names none
    target: int  # a line's number, or _WHOLE_FILE
    span: tuple[int, int]


class Suppressions:
    def __init__(self, source: Source) -> None:
        self._entries = list(_entries(source)) if b"robots-lint" in source.data.lower() else []
        self._keys = {(entry.rule, entry.target) for entry in self._entries}
        self._used: set[tuple[str, int]] = set()

    def silences(self, rule: str, line: int) -> bool:
        hits = self._keys & {(rule, line), (rule, _WHOLE_FILE)}
        self._used |= hits
        return bool(hits)

    def unused(self, ran: Collection[str]) -> Iterator[Problem]:
        """A comment for a rule that did not run is left alone: another run may need it."""
        for entry in self._entries:
            name, target, span = entry.rule, entry.target, entry.span
            if not name:
                yield Problem(span, "this comment names no rule, so it silences nothing", _FORM)
            elif name not in RULES:
                hint = did_you_mean(name, RULES)
                yield Problem(
                    span, f"there is no rule {quote(name)}{hint}", "`robots-lint rules` lists the names"
                )
            elif name in ALWAYS_ERRORS:
                yield Problem(
                    span, f"{name} cannot be suppressed", "change or remove the expectation instead"
                )
            elif name in ran and (name, target) not in self._used:
                where = "in this file" if target == _WHOLE_FILE else f"on line {target}"
                yield Problem(
                    span, f"there is no {name} finding {where} to silence", "remove the name or the comment"
                )


_FORM = 'write "# robots-lint: ignore[rule-name] reason"'


class _Line(NamedTuple):
    number: int
    is_comment: bool
    comment_span: tuple[int, int]


def _lines(source: Source) -> tuple[bytes, list[_Line]]:
    """The text to search, and its lines that are not blank. A template or a program may use its own comments."""
    variant = source.variants[0]
    if variant.source_map is None and source.kind in (PLAIN, TEMPLATE):
        lines = variant.robots.lines
        return variant.robots.literal, [
            _Line(line.number, line.kind == COMMENT, (line.content_end, line.end)) for line in lines
        ]
    found = re.finditer(rb"\S[^\r\n]*", source.data)
    return source.data, [
        _Line(source.positions.line_of(line.start()), bool(re.match(_STARTS_A_COMMENT, line[0])), line.span())
        for line in found
    ]


def _entries(source: Source) -> Iterator[_Entry]:
    pattern, (text, lines) = re.compile(_COMMENT), _lines(source)
    # From the bottom up, so that a comment alone on its line knows the directive below it.
    below, target = None, 0
    for line in reversed(lines):
        if not line.is_comment:
            target = line.number
        elif below is None or below.number != line.number + 1:
            target = line.number + 1
        below = line
        for match in pattern.finditer(text, *line.comment_span):
            scope = _WHOLE_FILE if (match[1] or b"").lower() == b"ignore-file" else target
            names = [name.strip() for name in decode(match[2] or b"").split(",") if name.strip()]
            for name in dict.fromkeys(names or [""]):
                yield _Entry(name, scope, match.span())

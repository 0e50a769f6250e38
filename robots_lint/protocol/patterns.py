"""Allow and Disallow patterns.

A *glob* is a pattern in the form that is easiest to reason about: it must match a URL from start to
end, and `*` is its only special character. The pattern `/a` is the glob `/a*`, and `/a$` is `/a`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from robots_lint.protocol.lines import ALLOW, Line
from robots_lint.protocol.urls import escape

_LINES = 1 << 32


class PathRule(NamedTuple):
    """One pattern of an Allow or Disallow line. Of two that match, the higher rank decides."""

    rank: int
    allow: bool
    pattern: str
    pieces: tuple[str, ...]  # the glob, split at its stars
    line: Line

    @property
    def glob(self) -> str:
        return "*".join(self.pieces)

    @property
    def matches_everything(self) -> bool:
        return self.glob in ("/*", "*", "*/*")

    @property
    def is_implied(self) -> bool:
        """Whether this is the folder's pattern that `Allow: /dir/index.html` brings along."""
        return self.pattern != to_pattern(self.line.value)

    @property
    def key(self) -> tuple[bool, str]:
        """What the rule means, wherever it is."""
        return self.allow, self.pattern


def path_rules(line: Line) -> list[PathRule]:
    """The line's pattern, and the second one that Google reads into `Allow: /dir/index.html`."""
    if not line.value:
        return []
    pattern = to_pattern(line.value)
    rules = [make_rule(pattern, line)]
    if line.kind == ALLOW:
        folder, slash, last = pattern.rpartition("/")
        if slash and last.startswith("index.htm"):
            rules.append(make_rule(folder + "/$", line))
    return rules


def make_rule(pattern: str, line: Line) -> PathRule:
    allow = line.kind == ALLOW
    # The longest pattern wins, then Allow; the earliest line is the one to show.
    rank = (2 * len(pattern) + allow) * _LINES - line.number
    return PathRule(rank, allow, pattern, tuple(to_glob(pattern).split("*")), line)


def to_pattern(value: bytes) -> str:
    if value.isascii() and b"%" not in value:
        return value.decode()
    return escape(value, blanks=False)


def to_glob(pattern: str) -> str:
    return squeeze(pattern[:-1] if pattern.endswith("$") else pattern + "*")


def from_glob(glob: str) -> str:
    """The shortest pattern that matches what the glob matches."""
    if not glob.endswith("*"):
        return glob + "$"
    if glob.endswith("$*"):  # without the star, this dollar sign would be an anchor
        return glob
    return glob[:-1]


def squeeze(glob: str) -> str:
    while "**" in glob:
        glob = glob.replace("**", "*")
    return glob


def matches(pieces: Sequence[str], url: str) -> bool:
    """Whether a glob matches. The leftmost place of each piece is the best, so nothing backtracks."""
    if len(pieces) == 1:
        return url == pieces[0]
    position, end = len(pieces[0]), len(url) - len(pieces[-1])
    if position > end or not url.startswith(pieces[0]) or not url.endswith(pieces[-1]):
        return False
    for piece in pieces[1:-1]:
        position = url.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True

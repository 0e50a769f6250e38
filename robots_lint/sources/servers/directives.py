"""The nesting of a web server's config. It is no parser: any text gives a tree, and nothing is checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.protocol.lines import Span

MOST_DEPTH = 50  # deeper blocks count as part of the one around them

_QUOTED = r""""(?:[^"\\]|\\.){0,20000}"|'(?:[^'\\]|\\.){0,20000}'"""
_TAG = r"\{\{[^{}\n]{0,200}\}\}|\$\{\w{1,200}\}|<%=[^%\n]{0,200}%>"
_NGINX = (
    rf"(?P<skip>#[^\n]*|\{{%[^\n]*|<%[^=][^\n]*)|(?P<word>{_QUOTED}|(?:{_TAG}|[^\s;{{}}])+)"
    r"|(?P<open>\{)|(?P<close>\})|;"
)
_CADDY = rf"(?P<skip>#[^\n]*)|(?P<open>\{{(?!\S))|(?P<close>\}}(?!\S))|(?P<word>{_QUOTED}|`[^`]*`|\S+)|\n"
_APACHE = (
    rf"(?P<skip>#[^\n]*|\\\r?\n)|(?P<close></\w+>)|(?P<open>>(?=[ \t]*\r?\n))|(?P<word>{_QUOTED}|[^\s>]+)|\n"
)


class ServerDirective(NamedTuple):
    name: str  # in lower case
    arguments: list[str]  # without their quotes
    span: Span
    block: list["ServerDirective"]

    @property
    def words(self) -> list[str]:
        return [self.name, *self.arguments]

    def all(self, *names: str) -> list["ServerDirective"]:
        """Those of these names that are right inside it."""
        return [inner for inner in self.block if inner.name in names]

    def values(self, *names: str) -> list[str]:
        return [argument for inner in self.all(*names) for argument in inner.arguments]

    def walk(self) -> Iterator["ServerDirective"]:
        for inner in self.block:
            yield inner
            yield from inner.walk()


def read_nginx(text: str, start: int) -> ServerDirective:
    return _tree(re.compile(_NGINX, re.DOTALL).finditer(text + ";", start))


def read_caddy(text: str) -> ServerDirective:
    return _tree(re.finditer(_CADDY, text + "\n", re.DOTALL))


def read_apache(text: str) -> ServerDirective:
    """The name of a section starts with `<`."""
    return _tree(re.finditer(_APACHE, text + "\n", re.DOTALL))


def _tree(tokens: Iterator[re.Match[str]]) -> ServerDirective:
    root = ServerDirective("", [], (0, 0), [])
    open_blocks, words = [root], list[re.Match[str]]()
    for token in tokens:
        if token.lastgroup == "word":
            words.append(token)
        if token.lastgroup in ("word", "skip"):
            continue
        directive = _directive(words) if words else ServerDirective("", [], token.span(), [])
        if words or token.lastgroup == "open":
            open_blocks[min(len(open_blocks), MOST_DEPTH) - 1].block.append(directive)
        if token.lastgroup == "open":
            open_blocks.append(directive)
        elif token.lastgroup == "close" and len(open_blocks) > 1:
            open_blocks.pop()
        words = []
    return root


def _directive(words: list[re.Match[str]]) -> ServerDirective:
    arguments = [word[0].strip("\"'`") for word in words[1:]]
    return ServerDirective(words[0][0].lower(), arguments, (words[0].start(), words[-1].end()), [])

"""Where a tag ends, the white space that it swallows, and the tokens of its code."""

import re
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.values import Piece, Text
from robots_lint.sources.templates.dialects import BLADE, DJANGO, EJS, GO, LIQUID, RUBY, TWIG, Dialect
from robots_lint.sources.templates.nodes import Expr, Malformed
from robots_lint.text import decode

ALL_SPACE = b" \t\r\n\f\v"
LINE_SPACE = b" \t"

STRING = "string"
NUMBER = "number"
WORD = "word"
SIGN = "sign"

_QUOTED = rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`"""
_WORDS = {
    GO: rb"[$.]?[A-Za-z_][\w.]*|\$[\w.]*|\.",
    LIQUID: rb"[A-Za-z_][\w-]*\??",
    RUBY: rb"@?[A-Za-z_]\w*[?!]?(?!=)|@?[A-Za-z_]\w*",
}
_SIGNS = rb"===|!==|==|!=|<>|<=|>=|&&|\|\||\?\?|\?\.|&\.|->|::|:=|=>|\.\.|\S"
_NUMBER = rb"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?![\w.])"
# The quotation marks of each language, each with what starts a computed part of such a string.
_QUOTES = {
    GO: {'"': b"", "`": b""},
    RUBY: {'"': b"#{", "'": b""},
    TWIG: {'"': b"#{", "'": b""},
    BLADE: {'"': b"$", "'": b""},
    EJS: {'"': b"", "'": b"", "`": b"${"},
}
_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"\\": b"\\", b'"': b'"', b"'": b"'"}


def tag_end(data: bytes, opener: Span, closer: bytes, *, quotes: bool = False) -> int:
    """Where the closer starts. With `quotes`, one inside a string does not count."""
    pattern = re.escape(closer)
    if quotes:
        pattern += rb"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"""
    for match in re.compile(pattern, re.DOTALL).finditer(data, opener[1]):
        if match[0] == closer:
            return match.start()
    raise Malformed(opener, f'this tag is never closed with "{closer.decode()}"')


def back_over(data: bytes, position: int, floor: int, space: bytes) -> int:
    return floor + len(data[floor:position].rstrip(space)) if position > floor else position


def on_over(data: bytes, position: int, space: bytes) -> int:
    while position < len(data) and data[position] in space:
        position += 1
    return position


def starts_line(data: bytes, position: int) -> bool:
    return position == 0 or data[position - 1 : position] == b"\n"


def past_line_end(data: bytes, position: int) -> int:
    if data.startswith(b"\r\n", position):
        return position + 2
    return position + 1 if data.startswith(b"\n", position) else position


class NotUnderstood(Exception):
    """The code is outside what is modelled, which is not to say that it is wrong."""


class Token(NamedTuple):
    kind: str
    text: str
    span: Span


class Tokens:
    def __init__(self, data: bytes, span: Span, dialect: Dialect) -> None:
        self.data, self.span, self.dialect = data, span, dialect
        quoted = rb""""[^"]*"|'[^']*'""" if dialect is LIQUID else _QUOTED
        word = _WORDS.get(dialect, rb"[A-Za-z_$][\w$]*")
        pattern = rb"(?s)(?P<string>%s)|(?P<number>%s)|(?P<word>%s)|(?P<sign>%s)" % (
            quoted,
            _NUMBER,
            word,
            _SIGNS,
        )
        matches = re.compile(pattern).finditer(data, *span)
        self.tokens = [Token(match.lastgroup or SIGN, decode(match[0]), match.span()) for match in matches]
        self._next = 0

    def __bool__(self) -> bool:
        return self._next < len(self.tokens)

    def peek(self, ahead: int = 0) -> Token:
        at = self._next + ahead
        return self.tokens[at] if at < len(self.tokens) else Token("", "", (self.span[1], self.span[1]))

    def take(self, kind: str | None = None) -> Token:
        token = self.peek()
        if not self or kind not in (None, token.kind):
            raise NotUnderstood
        self._next += 1
        return token

    def accept(self, *texts: str) -> bool:
        """Takes these tokens, if they come next."""
        if any(self.peek(ahead).text != text for ahead, text in enumerate(texts)):
            return False
        self._next += len(texts)
        return True

    def expect(self, *texts: str) -> None:
        if not self.accept(*texts):
            raise NotUnderstood

    def end(self) -> None:
        if self:
            raise NotUnderstood

    def since(self, start: int) -> Span:
        return start, self.tokens[self._next - 1].span[1]

    def unknown(self) -> Expr:
        """All the tokens, as code that is not understood."""
        if not self.tokens:
            return Expr("unknown", self.span)
        return Expr("unknown", (self.tokens[0].span[0], self.tokens[-1].span[1]))

    def constant(self) -> Expr:
        token = self.take()
        if token.kind == NUMBER and "." in token.text:
            return Expr("constant", token.span, float(token.text))
        if token.kind == NUMBER:
            return Expr("constant", token.span, int(token.text))
        if token.kind != STRING:
            raise NotUnderstood
        return self.string((token.span[0] + 1, token.span[1] - 1), token.text[0])._replace(span=token.span)

    def string(self, span: Span, mark: str) -> Expr:
        """The text between two quotation marks."""
        (start, end), dialect = span, self.dialect
        interpolation = _QUOTES.get(dialect, {'"': b"", "'": b""}).get(mark)
        if interpolation is None or (interpolation and interpolation in self.data[start:end]):
            raise NotUnderstood
        if dialect is GO and mark == "`":
            return Expr("constant", span, Text([self._exact(start, end)]))
        if dialect in (GO, EJS) and mark != "`" and b"\n" in self.data[start:end]:
            raise NotUnderstood
        keeps_backslash = dialect is DJANGO or (dialect in (RUBY, BLADE) and mark == "'")
        pieces = []
        for escape in re.compile(rb"(?s)\\(.?)").finditer(self.data, start, end):
            if keeps_backslash and escape[1] not in (b"\\", mark.encode()):
                continue
            is_other_quote = escape[1] in (b'"', b"'") and escape[1] != mark.encode()
            # Ruby's Liquid has no escapes, and LiquidJS has.
            if escape[1] not in _ESCAPES or is_other_quote or dialect is LIQUID:
                raise NotUnderstood
            pieces += [self._exact(start, escape.start()), Piece(_ESCAPES[escape[1]], escape.span())]
            start = escape.end()
        return Expr("constant", span, Text([*pieces, self._exact(start, end)]))

    def _exact(self, start: int, end: int) -> Piece:
        return Piece(self.data[start:end], (start, end), exact=True)

"""The tokens of the code inside a tag."""

import re
from typing import NamedTuple

from robots_lint.sources.symbolic.values import Piece, Span, Text
from robots_lint.sources.templates.dialects import BLADE, DJANGO, GO, LIQUID, RUBY, TWIG, Dialect
from robots_lint.sources.templates.nodes import Expr
from robots_lint.text import decode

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
_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"\\": b"\\", b'"': b'"', b"'": b"'"}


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
        pattern = rb"(?s)(?P<string>%s)|(?P<number>\d{1,15}(?!\w|\.\d))|(?P<word>%s)|(?P<sign>%s)" % (
            quoted,
            word,
            _SIGNS,
        )
        matches = re.compile(pattern).finditer(data, *span)
        self._tokens = [Token(match.lastgroup or SIGN, decode(match[0]), match.span()) for match in matches]
        self._next = 0

    def __bool__(self) -> bool:
        return self._next < len(self._tokens)

    def peek(self, ahead: int = 0) -> Token:
        at = self._next + ahead
        return self._tokens[at] if at < len(self._tokens) else Token("", "", (self.span[1], self.span[1]))

    def take(self, kind: str | None = None) -> Token:
        token = self.peek()
        if not self or kind not in (None, token.kind):
            raise NotUnderstood
        self._next += 1
        return token

    def accept(self, *texts: str) -> bool:
        """Takes these tokens, if they come next."""
        found = all(self.peek(ahead).text == text for ahead, text in enumerate(texts))
        self._next += len(texts) * found
        return found

    def expect(self, *texts: str) -> None:
        if not self.accept(*texts):
            raise NotUnderstood

    def end(self) -> None:
        if self:
            raise NotUnderstood

    def since(self, start: int) -> Span:
        return start, self._tokens[self._next - 1].span[1]

    def unknown(self) -> Expr:
        """All the tokens as one unknown value. The renderer checks whether they name its variables."""
        words = tuple(token.text.partition(".")[0] or "." for token in self._tokens if token.kind == WORD)
        has_lines = any(token.kind == STRING and re.search(r"\n|\\n", token.text) for token in self._tokens)
        span = (self._tokens[0].span[0], self._tokens[-1].span[1]) if self._tokens else self.span
        return Expr("unknown", span, (words, has_lines))

    def constant(self) -> Expr:
        token = self.take()
        if token.kind == NUMBER:
            return Expr("constant", token.span, int(token.text))
        if token.kind != STRING:
            raise NotUnderstood
        return self.string((token.span[0] + 1, token.span[1] - 1), token.text[0])._replace(span=token.span)

    def string(self, span: Span, mark: str) -> Expr:
        """The text between two quotation marks."""
        (start, end), dialect = span, self.dialect
        interpolation = (
            {RUBY: "#{", TWIG: "#{", BLADE: "$"}.get(dialect)
            if mark == '"'
            else "${" * (mark == "`" and dialect is not GO)
        )
        if interpolation and interpolation.encode() in self.data[start:end]:
            raise NotUnderstood
        is_raw = dialect is LIQUID or (dialect is GO and mark == "`")
        keeps_backslash = dialect is DJANGO or (dialect in (RUBY, BLADE) and mark == "'")
        pieces = []
        for escape in () if is_raw else re.compile(rb"(?s)\\(.)").finditer(self.data, start, end):
            if keeps_backslash and escape[1] not in (b"\\", mark.encode()):
                continue
            if escape[1] not in _ESCAPES:
                raise NotUnderstood
            pieces += [self._exact(start, escape.start()), Piece(_ESCAPES[escape[1]], escape.span())]
            start = escape.end()
        return Expr("constant", span, Text([*pieces, self._exact(start, end)]))

    def _exact(self, start: int, end: int) -> Piece:
        return Piece(self.data[start:end], (start, end), exact=True)

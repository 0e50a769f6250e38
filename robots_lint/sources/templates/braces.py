"""Templates with `{{ }}` and `{% %}`: Jinja, Django, Twig, Nunjucks and Liquid."""

import re
from typing import NamedTuple

from robots_lint.sources.symbolic.values import Span
from robots_lint.sources.templates.dialects import DJANGO, JINJA, LIQUID, NUNJUCKS, TWIG, Dialect
from robots_lint.sources.templates.expressions import Parser, parse_expression
from robots_lint.sources.templates.nodes import (
    Assign,
    Builder,
    Capture,
    Expr,
    For,
    If,
    Literal,
    Malformed,
    Node,
    Opaque,
    Output,
    Scoped,
    bodies,
    negate,
)
from robots_lint.sources.templates.scanning import (
    ALL_SPACE,
    LINE_SPACE,
    back_over,
    on_over,
    past_line_end,
    tag_end,
)
from robots_lint.sources.templates.tokens import WORD, NotUnderstood
from robots_lint.text import decode

_CLOSERS = {b"{{": b"}}", b"{%": b"%}", b"{#": b"#}"}
_SILENT = ("load", "header", "expires")
# They print an address, and so are harmless in a Sitemap line.
_PRINT_A_VALUE = ("url", "static", "link", "post_url", "now")
_BLOCKS = ("if", "unless", "case", "for", "capture", "set", "with", "autoescape", "block")


class Trimming(NamedTuple):
    after_blocks: bool = False  # the line end after `{% %}` and `{# #}` goes
    before_blocks: bool = False  # so does the indentation before them
    last_line_end: bool = False
    blank_blocks: bool = False  # Ruby's Liquid prints nothing for a block of white space


def parse_braces(data: bytes, start: int, dialect: Dialect, trimming: Trimming) -> list[Node]:
    return _Parser(data, start, dialect, trimming).parse()


class _Parser:
    def __init__(self, data: bytes, start: int, dialect: Dialect, trimming: Trimming) -> None:
        self._data, self._dialect, self._trimming, self._tree = data, dialect, trimming, Builder(start)
        self._marks = {DJANGO: b"", TWIG: b"-~", JINJA: b"-+"}.get(dialect, b"-")

    def parse(self) -> list[Node]:
        data, dialect = self._data, self._dialect
        # Django's tags end on their own line, or are none.
        pattern = {LIQUID: rb"\{[{%]", DJANGO: rb"\{(?:\{(?=.{0,999}\}\})|%(?=.{0,999}%\})|#(?=.{0,999}#\}))"}
        opener = re.compile(pattern.get(dialect, rb"\{[{%#]"))
        while match := opener.search(data, self._tree.position):
            span, code = self._tag(match.start())
            if match[0] == b"{{":
                self._tree.add(Output(self._value(code), span, dialect is not LIQUID))
            elif match[0] == b"{%":
                self._statement(span, code)
        dropped = re.search(rb"\r?\n\Z", data[-2:]) if self._trimming.last_line_end else None
        nodes = self._tree.finish(len(data) - (len(dropped[0]) if dropped else 0))
        if self._trimming.blank_blocks:
            self._drop_blank_blocks(nodes)
        return nodes

    def _tag(self, start: int, *, keeps_text: bool = True) -> tuple[Span, Span]:
        """The spans of the tag and of its code. The text before it is added, less what the tag trims."""
        data, floor, kind = self._data, self._tree.position, self._data[start : start + 2]
        has_strings = kind != b"{#" and self._dialect not in (LIQUID, DJANGO)
        close = tag_end(data, (start, start + 2), _CLOSERS[kind], quotes=has_strings)
        left, right = (
            mark if mark and mark in self._marks else b""
            for mark in (data[start + 2 : close][:1], data[start + 3 : close][-1:])
        )
        is_block, before, after = kind != b"{{", start, close + 2
        if left in (b"-", b"~"):
            before = back_over(data, start, floor, ALL_SPACE if left == b"-" else LINE_SPACE)
        elif is_block and not left and self._trimming.before_blocks:
            indent = back_over(data, start, floor, LINE_SPACE)
            before = indent if data[max(indent - 1, 0) : indent] in (b"", b"\n") else start
        if right in (b"-", b"~"):
            after = on_over(data, after, ALL_SPACE if right == b"-" else LINE_SPACE)
        elif is_block and not right and self._trimming.after_blocks:
            after = past_line_end(data, after)
        self._tree.text(before if keeps_text else floor, after)
        return (start, close + 2), (start + 2 + len(left), close - len(right))

    def _skip_to_end(self, word: str, span: Span, *, keeps_text: bool) -> None:
        end = re.compile(rb"\{%%[-~+]?\s*end%s\s*[-~+]?%%\}" % word.encode()).search(
            self._data, self._tree.position
        )
        if end is None:
            raise Malformed(span, f'this "{word}" is never ended')
        self._tag(end.start(), keeps_text=keeps_text)

    def _statement(self, span: Span, code: Span) -> None:
        head = re.compile(rb"\s*(#|\w*)").match(self._data, *code)
        assert head
        word, rest, tree = decode(head[1]), (head.end(), code[1]), self._tree
        if word in ("comment", "doc", "raw", "verbatim"):
            self._skip_to_end(word, span, keeps_text=word in ("raw", "verbatim"))
        elif word in ("if", "unless"):
            tree.open_if(word, span, self._expr(rest) if word == "if" else negate(self._expr(rest)))
        elif word in ("elif", "elsif", "elseif", "else"):
            if word != "else" and (word == "elsif") != (self._dialect is LIQUID):
                raise Malformed(span, f'this language has no "{word}"')
            tree.branch(span, None if word == "else" else self._expr(rest))
        elif word == "empty":
            tree.branch(span)
        elif word == "case":
            tree.open_case(word, span, self._expr(rest))
        elif word.startswith("end") and word[3:] in _BLOCKS:
            tree.close(span, word[3:])
        elif word == "echo":
            tree.add(Output(self._value(rest), span))
        elif word not in (*_SILENT, "#"):
            self._other(word, span, Parser(self._data, rest, self._dialect))

    def _expr(self, span: Span) -> Expr:
        return parse_expression(self._data, span, self._dialect)

    def _rest(self, tokens: Parser) -> Expr:
        return self._value((tokens.peek().span[0], tokens.span[1]))

    def _value(self, span: Span) -> Expr:
        """Outside a condition, Ruby's Liquid skips what follows the first operand, and LiquidJS does not."""
        expr = first = self._expr(span)
        while first.op == "call" and str(first.value).isidentifier():
            first = first.args[0]
        if self._dialect is LIQUID and first.op in ("and", "or", "not", "equals", "contains", "call"):
            return Parser(self._data, span, LIQUID).unknown()
        return expr

    def _other(self, word: str, span: Span, tokens: Parser) -> None:
        tree = self._tree
        try:
            if word == "for":
                self._loop(span, tokens)
            elif word == "when":
                values = [tokens.constant()]
                while tokens.accept(",") or tokens.accept("or"):
                    values.append(tokens.constant())
                tokens.end()
                tree.when(span, values)
            elif word in ("set", "assign", "capture"):
                self._assign(word, span, tokens)
            elif word == "with":
                name = tokens.take(WORD).text
                tokens.expect("=")
                value = Assign(name, tokens.whole(), declares=True)
                tree.open(word, span, Scoped)
                tree.add(value)
            elif word == "autoescape" or (word == "block" and self._dialect is not LIQUID):
                # Another template may fill a block, so only an unnamed one is taken as it stands.
                tree.add(Opaque(span) if word == "block" else Scoped([]))
                tree.open(word, span, Scoped)
            elif named := re.search(rb"\sas\s+(\w+)\s*$", self._data[slice(*tokens.span)]):
                tree.add(Assign(decode(named[1]), tokens.unknown(), declares=True))
            else:
                tree.add(
                    Output(tokens.unknown()._replace(span=span), span)
                    if word in _PRINT_A_VALUE
                    else Opaque(span)
                )
        except NotUnderstood:
            tree.add(Opaque(span))
            if word in ("for", "with"):
                tree.open_if(word, span, tokens.unknown())

    def _loop(self, span: Span, tokens: Parser) -> None:
        names = [tokens.take(WORD).text]
        while tokens.accept(","):
            names.append(tokens.take(WORD).text)
        tokens.expect("in")
        items = self._rest(tokens)
        if items.op == "choose":  # `for x in xs if test` filters the items
            items = tokens.unknown()
        self._tree.open("for", span, lambda body: For(tuple(names), items, body, []))

    def _assign(self, word: str, span: Span, tokens: Parser) -> None:
        name = tokens.take(WORD).text
        if not tokens:
            self._tree.open(word, span, lambda body: Capture(name, body))
            return
        tokens.expect("=")
        self._tree.add(
            Assign(name, self._rest(tokens), declares=self._dialect not in (LIQUID, TWIG, NUNJUCKS))
        )

    def _drop_blank_blocks(self, nodes: list[Node]) -> bool:
        """Whether the nodes can print only white space."""
        is_blank = True
        for node in nodes:
            inner = [self._drop_blank_blocks(body) for body in bodies(node)]
            if isinstance(node, If | For) and all(inner):
                for body in bodies(node):
                    body[:] = [each for each in body if not isinstance(each, Literal)]
            elif isinstance(node, Literal):
                is_blank &= self._data[node.start : node.end].isspace()
            else:
                is_blank &= isinstance(node, Assign | Capture)
        return is_blank

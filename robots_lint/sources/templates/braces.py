"""Templates with `{{ }}` and `{% %}`: Jinja, Django, Twig, Nunjucks and Liquid."""

import re
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.values import describe
from robots_lint.sources.templates.dialects import DJANGO, JINJA, LIQUID, TWIG, Dialect
from robots_lint.sources.templates.expressions import parse_expression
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
from robots_lint.sources.templates.tokens import (
    ALL_SPACE,
    LINE_SPACE,
    WORD,
    NotUnderstood,
    Tokens,
    back_over,
    on_over,
    past_line_end,
    starts_line,
    tag_end,
)
from robots_lint.sources.templates.vocabulary import FILTER
from robots_lint.text import decode

_CLOSERS = {b"{{": b"}}", b"{%": b"%}", b"{#": b"#}"}
_OPENERS = {
    LIQUID: rb"\{[{%]",
    # Django's tags end on their own line, or are none.
    DJANGO: rb"\{(?:\{(?=.{0,999}\}\})|%(?=.{0,999}%\})|#(?=.{0,999}#\}))",
}
_TRIM_MARKS = {DJANGO: (), TWIG: (b"-", b"~"), JINJA: (b"-", b"+")}
_ELSE_IF = ("elif", "elsif", "elseif")
_SILENT = ("load", "header", "expires", "#")
_PRINT_A_VALUE = ("url", "static", "link", "post_url", "now")  # and so are harmless in a Sitemap line
_NOT_FOLLOWED = ("include", "include_relative", "render", "import", "from", "break", "continue")
_BLOCKS = ("if", "unless", "case", "for", "capture", "set", "with", "autoescape", "block")


class Trimming(NamedTuple):
    after_blocks: bool = False  # the line end after `{% %}` and `{# #}` goes
    before_blocks: bool = False  # so does the indentation before them
    last_line_end: bool = False
    blank_blocks: bool = False  # Ruby's Liquid prints nothing for a block of white space


def parse_braces(data: bytes, start: int, dialect: Dialect, trimming: Trimming, tags: str) -> list[Node]:
    """`tags` has the words of those that the engine has and the reader knows, but for `if`, `else` and `for`."""
    return _TagParser(data, start, dialect, trimming, {"if", "else", "for", *tags.split()}).parse()


class _TagParser:
    def __init__(self, data: bytes, start: int, dialect: Dialect, trimming: Trimming, tags: set[str]) -> None:
        self._data, self._dialect, self._trimming, self._tags = data, dialect, trimming, tags
        self._tree = Builder(start)

    def parse(self) -> list[Node]:
        data, dialect = self._data, self._dialect
        opener = re.compile(_OPENERS.get(dialect, rb"\{[{%#]"))
        while match := opener.search(data, self._tree.position):
            span, code = self._tag(match.start())
            if match[0] == b"{{":
                self._tree.add(Output(self._value(code), span, dialect is not LIQUID))
            elif match[0] == b"{%":
                self._statement(span, code)
        end = len(data)
        if self._trimming.last_line_end:
            end = len(data.removesuffix(b"\n").removesuffix(b"\r"))
        nodes = self._tree.finish(end)
        if self._trimming.blank_blocks:
            self._drop_blank_blocks(nodes)
        return nodes

    def _trim_mark(self, character: bytes) -> bytes:
        return character if character in _TRIM_MARKS.get(self._dialect, (b"-",)) else b""

    def _tag(self, start: int, *, keeps_text: bool = True) -> tuple[Span, Span]:
        """The spans of the tag and of its code. The text before it is added, less what the tag trims."""
        data, floor, kind = self._data, self._tree.position, self._data[start : start + 2]
        has_strings = kind != b"{#" and self._dialect not in (LIQUID, DJANGO)
        close = tag_end(data, (start, start + 2), _CLOSERS[kind], quotes=has_strings)
        left = self._trim_mark(data[start + 2 : close][:1])
        right = self._trim_mark(data[start + 3 : close][-1:])
        is_block, before, after = kind != b"{{", start, close + 2
        if left in (b"-", b"~"):
            before = back_over(data, start, floor, ALL_SPACE if left == b"-" else LINE_SPACE)
        elif is_block and not left and self._trimming.before_blocks:
            indent = back_over(data, start, floor, LINE_SPACE)
            before = indent if starts_line(data, indent) else start
        if right in (b"-", b"~"):
            after = on_over(data, after, ALL_SPACE if right == b"-" else LINE_SPACE)
        elif is_block and not right and self._trimming.after_blocks:
            after = past_line_end(data, after)
        self._tree.text(before if keeps_text else floor, after)
        return (start, close + 2), (start + 2 + len(left), close - len(right))

    def _skip_to_end(self, word: str, span: Span, *, keeps_text: bool) -> None:
        end_tag = re.compile(rb"\{%%[-~+]?\s*end%s\s*[-~+]?%%\}" % word.encode())
        end = end_tag.search(self._data, self._tree.position)
        if end is None:
            raise Malformed(span, f'this "{word}" is never ended')
        self._tag(end.start(), keeps_text=keeps_text)

    def _statement(self, span: Span, code: Span) -> None:
        head = re.compile(rb"\s*(#|\w*)").match(self._data, *code)
        assert head
        word, rest, tree = decode(head[1]), (head.end(), code[1]), self._tree
        has_more = bool(self._data[slice(*rest)].strip())
        if word in _ELSE_IF and word not in self._tags:
            raise Malformed(span, f'this language has no "{word}"')
        if word.removeprefix("end") not in self._tags:
            tree.add(Opaque(span))
        elif word in ("comment", "doc", "raw", "verbatim"):
            self._skip_to_end(word, span, keeps_text=word in ("raw", "verbatim"))
        elif word in ("if", "unless"):
            test = self._condition(rest)
            tree.open_if(word, span, test if word == "if" else negate(test))
        elif word in _ELSE_IF:
            tree.branch(span, self._condition(rest))
        elif word in ("else", "empty"):
            # Django's loops have `empty` in place of `else`, and `else if` is no language's.
            is_empty_due = self._dialect is DJANGO and tree.inside == "for"
            if has_more or is_empty_due != (word == "empty"):
                tree.add(Opaque(span))
            tree.branch(span)
        elif word == "case":
            tree.open_case(word, span, self._value(rest))
        elif word.startswith("end") and word[3:] in _BLOCKS:
            tree.close(span, word[3:])
        elif word == "echo":
            tree.add(Output(self._value(rest), span))
        elif word in _PRINT_A_VALUE:
            self._outside_value(word, span, code)
        elif word not in _SILENT:
            tokens = Tokens(self._data, rest, self._dialect)
            try:
                self._other(word, span, tokens)
            except NotUnderstood:
                tree.add(Opaque(span))
                if word in ("for", "with"):
                    tree.open_if(word, span, tokens.unknown())
                elif word == "when":
                    tree.when(span, [tokens.unknown()])

    def _condition(self, span: Span) -> Expr:
        return parse_expression(self._data, span, self._dialect, is_condition=True)

    def _value(self, span: Span) -> Expr:
        return parse_expression(self._data, span, self._dialect)

    def _rest(self, tokens: Tokens) -> Expr:
        return self._value((tokens.peek().span[0], tokens.span[1]))

    def _outside_value(self, word: str, span: Span, code: Span) -> None:
        value = Expr("outside", code, word)
        if named := re.compile(rb"\sas\s+(\w+)\s*$").search(self._data, *code):
            self._tree.add(Assign(decode(named[1]), value, declares=True))
        else:
            self._tree.add(Output(value, span))

    def _other(self, word: str, span: Span, tokens: Tokens) -> None:
        tree = self._tree
        if word == "for":
            self._loop(span, tokens)
        elif word == "when":
            values = [tokens.constant()]
            while tokens.accept(",") or tokens.accept("or"):
                values.append(tokens.constant())
            tokens.end()
            if len({describe(value.value) for value in values}) < len(
                values
            ):  # the engines differ on a repeat
                raise NotUnderstood
            tree.when(span, values)
        elif word in ("set", "assign", "capture"):
            self._assign(word, span, tokens)
        elif word == "with":
            name = tokens.take(WORD).text
            tokens.expect("=")
            tree.open(word, span, Scoped)
            tree.add(Assign(name, self._rest(tokens), declares=True))
        elif word == "autoescape":
            tree.open(word, span, Scoped)
        elif word == "block":  # another template can fill it
            tree.add(Opaque(span, is_whole=True))
            tree.open(word, span, Scoped)
        else:
            tree.add(Opaque(span, is_whole=word in _NOT_FOLLOWED))

    def _loop(self, span: Span, tokens: Tokens) -> None:
        names = [tokens.take(WORD).text]
        while self._dialect is not LIQUID and tokens.accept(","):
            names.append(tokens.take(WORD).text)
        tokens.expect("in")
        items = self._rest(tokens)
        # `for x in xs if test` filters the items, and Ruby's Liquid skips a filter here.
        if items.op == "choose" or (self._dialect is LIQUID and items.op == FILTER):
            items = tokens.unknown()
        self._tree.open("for", span, lambda body: For(tuple(names), items, body, []))

    def _assign(self, word: str, span: Span, tokens: Tokens) -> None:
        name = tokens.take(WORD).text
        if name.lower() in self._dialect.literals:
            raise NotUnderstood
        if word != "assign" and not tokens:
            self._tree.open(word, span, lambda body: Capture(name, body))
            return
        tokens.expect("=")
        self._tree.add(Assign(name, self._rest(tokens), declares=self._dialect is JINJA))

    def _drop_blank_blocks(self, nodes: list[Node]) -> bool:
        """Whether the nodes can print only white space."""
        is_blank = True
        for node in nodes:
            inner = [self._drop_blank_blocks(body) for body in bodies(node)]
            if isinstance(node, If | For) and all(inner):
                for body in bodies(node):
                    body[:] = [child for child in body if not isinstance(child, Literal)]
            elif isinstance(node, Literal):
                is_blank &= self._data[node.start : node.end].isspace()
            else:
                is_blank &= isinstance(node, Assign | Capture)
        return is_blank

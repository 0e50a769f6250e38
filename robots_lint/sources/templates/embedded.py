"""Templates with `<% %>`: ERB and EJS."""

import re
from collections.abc import Iterator

from robots_lint.protocol.lines import Span
from robots_lint.sources.templates.dialects import EJS, RUBY
from robots_lint.sources.templates.expressions import parse_expression
from robots_lint.sources.templates.nodes import (
    Assign,
    Builder,
    Expr,
    For,
    Node,
    Opaque,
    Output,
    Scoped,
    negate,
)
from robots_lint.sources.templates.tokens import (
    LINE_SPACE,
    back_over,
    on_over,
    past_line_end,
    starts_line,
    tag_end,
)
from robots_lint.sources.templates.vocabulary import ATTRIBUTE, FUNCTION, METHOD
from robots_lint.text import decode

_INCLUDES = rb"\s*(?:render|yield|partial|include|content_for|capture|concat)\b"


def parse_erb(data: bytes, start: int, *, as_rails: bool) -> list[Node]:
    """Rails drops a line that holds only a statement. Plain ERB trims only where a tag has a dash."""
    tree = Builder(start)
    while match := re.compile(rb"<%(==?|[-#%]?)").search(data, tree.position):
        begin, mark = match.start(), match[1]
        close = tag_end(data, match.span(), b"%>")
        if mark == b"%":
            tree.text(begin + 2, match.end())
            continue
        span = begin, close + 2
        has_dash = close > match.end() and data[close - 1 : close] == b"-"
        trim = _trimmed_by_rails if as_rails else _trimmed_by_erb
        tree.text(*trim(data, span, tree.position, mark, has_dash))
        code = match.end(), close - 1 if has_dash else close
        if mark[:1] == b"=":
            if re.compile(rb"(?s).*\sdo\b").match(data, *code):
                tree.add(Opaque(span))
            elif re.compile(_INCLUDES).match(data, *code):
                tree.add(Opaque(span, is_whole=True))
            else:
                tree.add(Output(parse_expression(data, code, RUBY), span))
            _open_unknown_block(tree, data, span, code)
        elif mark != b"#":
            for statement in _statements(data, code, b"#"):
                _ruby_statement(tree, data, span, statement)
    return tree.finish(len(data))


def _trimmed_by_rails(data: bytes, tag: Span, floor: int, mark: bytes, has_dash: bool) -> Span:
    """A tag, with the white space that it swallows."""
    blanks = on_over(data, tag[1], LINE_SPACE)
    next_line = past_line_end(data, blanks)
    if next_line == blanks:
        return tag
    if mark[:1] == b"=":
        return (tag[0], next_line) if has_dash else tag
    indent = back_over(data, tag[0], floor, LINE_SPACE)
    return (indent, next_line) if starts_line(data, indent) else tag


def _trimmed_by_erb(data: bytes, tag: Span, floor: int, mark: bytes, has_dash: bool) -> Span:
    start, end = tag
    indent = back_over(data, start, floor, LINE_SPACE)
    if mark == b"-" and (starts_line(data, indent) or indent == floor):
        start = indent
    return start, past_line_end(data, end) if has_dash else end


def _statements(data: bytes, code: Span, comment: bytes) -> Iterator[Span]:
    """A statement ends at a comment, a semicolon or a line's end, unless a bracket or an operator holds it open."""
    tokens = re.compile(
        rb"(?s)(?P<end>%s[^\n]*|;|\sthen\b|\n(?![ \t]*[-+.?:&|,\[(`]))" % comment
        + rb"|(?P<open>[\[(])|(?P<close>[\])])|(?:&&|\|\||[-+.:,=\\])\s*"
        + rb"""|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`?"""
    )
    start, depth = code[0], 0
    for token in tokens.finditer(data, *code):
        if token["open"]:
            depth += 1
        elif token["close"]:
            depth -= 1
        elif token["end"] and depth <= 0:
            yield start, token.start()
            start = token.end()
    yield start, code[1]


def _shape(data: bytes, code: Span, pattern: bytes) -> re.Match[bytes] | None:
    """A statement is short. That bounds the work of these patterns."""
    start = min(on_over(data, code[0], b" \t\r\n"), code[1])
    end = back_over(data, code[1], start, b" \t\r\n;")
    return re.compile(pattern, re.DOTALL).fullmatch(data, start, end) if end - start < 20_000 else None


def _receiver(data: bytes, expr: Expr) -> Expr:
    """What stands before `.each`. In `a || b.each`, the loop is over a part of that, which is not followed."""
    code = data[slice(*expr.span)]
    is_bracketed = code.startswith(b"(") and code.find(b")") == len(code) - 1
    if is_bracketed or expr.op in ("variable", "list", "item", ATTRIBUTE, METHOD, FUNCTION):
        return expr
    return Expr("unknown", expr.span)


def _ruby_statement(tree: Builder, data: bytes, span: Span, code: Span) -> None:
    def expr(match: re.Match[bytes], group: int) -> Expr:
        return parse_expression(data, match.span(group), RUBY, is_condition=True)

    if _shape(data, code, b""):
        return
    if found := _shape(data, code, rb"(if|unless|elsif|case|when)\b([^;\n]*)"):
        word, value = decode(found[1]), expr(found, 2)
        if word == "elsif":
            tree.branch(span, value)
        elif word == "case":
            tree.open_case(word, span, value)
        elif word == "when":
            parts = re.compile(rb"[^,]+").finditer(data, *found.span(2))
            tree.when(span, [parse_expression(data, part.span(), RUBY) for part in parts])
        else:
            tree.open_if(word, span, value if word == "if" else negate(value))
    elif _shape(data, code, rb"else"):
        tree.branch(span)
    elif _shape(data, code, rb"end|\}"):
        tree.close(span)
    elif found := _shape(data, code, rb"([^;]+)\.(?:find_)?each\s*(?:do|\{)\s*\|([\w, ]+)\|"):
        names, items = tuple(decode(found[2]).replace(",", " ").split()), _receiver(data, expr(found, 1))
        tree.open("do", span, lambda body: For(names, items, body, []))
    elif found := _shape(
        data,
        code,
        rb"(@?\w+)\s*=(?![=~]|.*\b(?:end|do|if|unless|case|begin|and|or|not)\b(?![\"'/]))\s*([^;\n]+|(?:%w)?\[[^;\]]*\])",
    ):
        tree.add(Assign(decode(found[1]), expr(found, 2), declares=False))
    else:
        tree.add(Opaque(span))
        _open_unknown_block(tree, data, span, code)


def _open_unknown_block(tree: Builder, data: bytes, span: Span, code: Span) -> None:
    if _shape(data, code, rb".*(?:\sdo|\{)(?:\s*\|[\w, ]*\|)?|(?:for|while|until|begin)\b.*"):
        tree.open("do", span, Scoped)


def parse_ejs(data: bytes, start: int) -> list[Node]:
    tree = Builder(start)
    while match := re.compile(rb"<%([-=_#%]?)").search(data, tree.position):
        begin, mark = match.start(), match[1]
        if mark == b"%":
            tree.text(begin + 2, match.end())
            continue
        close = tag_end(data, match.span(), b"%>")
        trim = data[max(close - 1, match.end()) : close]
        after = on_over(data, close + 2, LINE_SPACE) if trim == b"_" else close + 2
        before = back_over(data, begin, tree.position, LINE_SPACE) if mark == b"_" else begin
        trims = trim in (b"-", b"_")
        tree.text(before, past_line_end(data, after) if trims else after)
        span, code = (begin, close + 2), (match.end(), close - 1 if trims else close)
        if mark in (b"=", b"-"):
            if re.compile(_INCLUDES).match(data, *code):
                tree.add(Opaque(span, is_whole=True))
            else:
                tree.add(Output(parse_expression(data, code, EJS), span, mark == b"="))
        elif mark != b"#":
            for statement in _statements(data, code, b"//"):
                _script_statement(tree, data, span, statement)
    return tree.finish(len(data))


def _script_statement(tree: Builder, data: bytes, span: Span, code: Span) -> None:
    def expr(match: re.Match[bytes], group: int | str) -> Expr:
        return parse_expression(data, match.span(group), EJS)

    loops = (
        rb"for\s*\((?:const|let|var)\s+(?P<name>\w+)\s+of\s(?P<items>[^;]+)\)\s*\{",
        rb"(?P<items>[^;]+)\.forEach\(\s*(?:function\s*)?\(?\s*(?P<name>\w+)\s*\)?\s*(?:=>\s*)?\{",
    )
    if found := _shape(data, code, rb"(\}\s*else\s+)?if\s*\(([^;{}]*)\)\s*\{"):
        if found[1]:
            tree.branch(span, expr(found, 2))
        else:
            tree.open_if("{", span, expr(found, 2))
    elif _shape(data, code, rb"\}\s*else\s*\{"):
        tree.branch(span)
    elif found := _shape(data, code, rb"\}\s*(\)?)"):
        tree.close(span, "(" if found[1] else "{")
    elif found := _shape(data, code, loops[0]) or _shape(data, code, loops[1]):
        name, items = decode(found["name"]), expr(found, "items")
        is_callback = found.re.pattern == loops[1]
        if is_callback:
            items = _receiver(data, items)
        tree.open("(" if is_callback else "{", span, lambda body: For((name,), items, body, []))
    elif found := _shape(data, code, rb"(?:(const|let|var)\s+)?(\w+)\s*=(?!=)\s*([^;\n{}]+|\[[^;\]]*\])"):
        if found[1] == b"var" and tree.is_within("("):  # it belongs to the callback, which is not modelled
            tree.add(Opaque(span))
        declares = found[1] in (b"const", b"let")
        tree.add(Assign(decode(found[2]), expr(found, 3), declares, is_constant=found[1] == b"const"))
    elif not _shape(data, code, b""):
        tree.add(Opaque(span))
        if _shape(data, code, rb"[^}].*\{"):
            tree.open("(" if _shape(data, code, rb".*(?:=>|function\b.*)\s*\{") else "{", span, Scoped)

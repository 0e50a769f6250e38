"""Laravel's Blade templates."""

import re

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.values import literal
from robots_lint.sources.templates.dialects import BLADE
from robots_lint.sources.templates.expressions import parse_expression
from robots_lint.sources.templates.nodes import (
    Assign,
    Builder,
    Expr,
    For,
    Malformed,
    Node,
    Opaque,
    Output,
    negate,
)
from robots_lint.sources.templates.tokens import ALL_SPACE, LINE_SPACE, on_over, past_line_end, tag_end
from robots_lint.sources.templates.vocabulary import FUNCTION
from robots_lint.text import decode

ENVIRONMENT = "app()->environment()"

_CLOSERS = {b"{{--": b"--}}", b"{!!": b"!!}", b"{{": b"}}", b"<?": b"?>"}
_CONDITIONS = ("if", "unless", "isset", "empty", "production", "env")
_LOOPS = ("foreach", "forelse")
_DIRECTIVES = (*_CONDITIONS, *_LOOPS, "else", "elseif", "php")
# Those that take no arguments, and are not modelled.
_BARE_DIRECTIVES = (
    "auth endauth guest endguest elseauth elseguest break continue default verbatim endverbatim once endonce csrf"
).split()


def parse_blade(data: bytes, start: int) -> list[Node]:
    # Laravel trims the start of what a view prints.
    tree = Builder(on_over(data, start, ALL_SPACE))
    opener = re.compile(rb"\{\{--|\{!!|\{\{|<\?(?=php|=)|@\{\{|\B@(@?\w+)")
    position = start
    while match := opener.search(data, max(position, tree.position)):
        begin, position = match.span()
        if match[0] == b"@{{" or match[0].startswith(b"@@"):
            tree.text(begin, begin + 1)
        elif match[1]:
            _directive(tree, data, match)
        else:
            close = tag_end(data, match.span(), _CLOSERS[match[0]])
            span = begin, close + len(_CLOSERS[match[0]])
            tree.text(begin, span[1])
            if match[0] == b"<?":
                tree.add(Opaque(span))
            elif match[0] != b"{{--":
                tree.add(Output(parse_expression(data, (position, close), BLADE), span, match[0] == b"{{"))
    return tree.finish(len(data))


def _arguments(data: bytes, position: int) -> Span | None:
    """What stands between a directive's brackets."""
    start, depth = on_over(data, position, LINE_SPACE), 0
    if not data.startswith(b"(", start):
        return None
    for match in re.compile(rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[()]""").finditer(data, start):
        depth += {b"(": 1, b")": -1}.get(match[0], 0)
        if depth == 0:
            return start + 1, match.start()
    raise Malformed((start, start + 1), "this bracket is never closed")


def _directive(tree: Builder, data: bytes, match: re.Match[bytes]) -> None:
    word = decode(match[1]).lower()
    code = _arguments(data, match.end())
    is_known = word.removeprefix("end") in _DIRECTIVES
    follows_text = data[data.rfind(b"\n", 0, match.start()) + 1 : match.start()].strip()
    if not is_known and follows_text and code is None and word not in _BARE_DIRECTIVES:
        return  # it is printed as it stands, unless the application defines it
    span = match.start(), code[1] + 1 if code else match.end()
    if word == "php" and code is None:
        code = span[1], tag_end(data, span, b"@endphp")
        span = span[0], code[1] + len(b"@endphp")
    # A directive becomes a PHP tag, which swallows the line end after it.
    tree.text(span[0], past_line_end(data, span[1]))
    if word == "else" or (word == "empty" and code is None):
        tree.branch(span)
    elif is_known and word.startswith("end"):
        tree.close(span, None if word == "endif" and tree.inside in _CONDITIONS else word[3:])
    elif word == "production":
        tree.open_if(word, span, _is_environment(span, Expr("constant", span, literal("production", span))))
    elif not is_known or code is None:
        tree.add(Opaque(span, is_whole=word.startswith("include")))
    elif word == "php":
        _assignments(tree, data, span, code)
    elif word in _LOOPS:
        _loop(tree, data, word, span, code)
    elif word == "elseif":
        tree.branch(span, parse_expression(data, code, BLADE))
    else:
        value = parse_expression(data, code, BLADE)
        tests = {"unless": negate(value), "env": _is_environment(span, value), "if": value}
        tree.open_if(word, span, tests.get(word) or Expr(FUNCTION, code, word, (value,)))


def _is_environment(span: Span, names: Expr) -> Expr:
    return Expr("environment", span, None, (names,))


def _loop(tree: Builder, data: bytes, word: str, span: Span, code: Span) -> None:
    found = re.compile(rb"\sas\s+(?:(\$\w+)\s*=>\s*)?(\$\w+)\s*$").search(data, *code)
    if found is None:
        tree.add(Opaque(span))
        tree.open(word, span, lambda body: For((), Expr("unknown", code), body, []))
        return
    items = parse_expression(data, (code[0], found.start()), BLADE)
    names, index = (decode(found[2]),), decode(found[1] or b"")
    tree.open(word, span, lambda body: For(names, items, body, [], index))


def _assignments(tree: Builder, data: bytes, span: Span, code: Span) -> None:
    for statement in re.compile(rb"[^;\s][^;]*").finditer(data, *code):
        # `and` and `or` bind less tightly than `=`.
        found = re.compile(rb"(?s)(\$\w+)\s*=(?!=|.*\s(?:and|or)\s)").match(data, *statement.span())
        if found is None:
            tree.add(Opaque(span))
            continue
        value = parse_expression(data, (found.end(), statement.end()), BLADE)
        tree.add(Assign(decode(found[1]), value, declares=False))

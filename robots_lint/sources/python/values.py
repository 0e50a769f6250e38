"""The text, the path or the plain data that a term stands for."""

import ast
import os
import re
from collections.abc import Sequence

from robots_lint.protocol.lines import Span
from robots_lint.sources.python.bindings import Action
from robots_lint.sources.python.files import PythonFile
from robots_lint.sources.python.terms import Term
from robots_lint.sources.symbolic.run import LONGEST_TEXT
from robots_lint.sources.symbolic.values import Piece, Text, hole, plain, unknown
from robots_lint.sources.templates.facts import UNKNOWN

_STRIPS = {"strip": (True, True), "lstrip": (True, False), "rstrip": (False, True)}
_UNESCAPED = re.compile(rb"""[^\\"'{}\t\r\n\x80-\xff]*""")
_LOOKAHEAD = 2000  # bytes of code between one line of a literal and the next
_SAME_PATH = ("abspath", "realpath", "normpath", "str", "fspath", "resolve", "absolute", "as_posix")
_JOINS = ("join", "Path", "PurePath", "joinpath", "safe_join")


def text_of(term: Term, home: PythonFile | None = None, use: Span = (0, 0)) -> Text:
    """With a hole for each part that is not followed. Spans are in `home`, where other files' text is at its use."""
    home = home or term.file
    use = term.span if term.file is home else use
    written, term = term, term.follow()
    parts = _parts(term, home, term.span if term.file is home else use)
    if parts is None:
        return hole(unknown(written.code, use, volatile=True), "{{{}}}")
    size = sum(len(part.data) for part in parts)
    if size > LONGEST_TEXT:
        raise written.not_followed("is longer than 1 MiB, the limit")
    home.files.spend(size // 256 + sum(len(part.pieces) for part in parts) // 8)
    return Text(piece for part in parts for piece in part.pieces)


def string_of(term: Term | None) -> str | None:
    return plain(text_of(term)) if term else None


def _parts(term: Term, home: PythonFile, use: Span) -> list[Text] | None:
    def text(part: Term | ast.AST) -> Text:
        return text_of(part if isinstance(part, Term) else term.at(part), home, use)

    match term.node:
        case ast.Constant(value=str() | bytes() as value):
            data = _encoded(value) if isinstance(value, str) else value
            return [_placed(data, home, use) if term.file is home else Text([Piece(data, use)])]
        case ast.Constant(value=int() as number) if abs(number) < 1 << 64:
            return [Text([Piece(_encoded(number), use)])]
        case ast.JoinedStr(values=values):
            return _f_string(term, values, home, use)
        case ast.BinOp(left, ast.Add(), right):
            return [text(left), text(right)]
        case ast.Call():
            return _call_parts(term, home, use)
    events = term.history()
    actions = [event.action for event in events if event.is_certain]
    if actions == [Action.SETS, *[Action.APPENDS] * (len(events) - 1)] and len(events) > 1:
        return [text(event.value) for event in events]
    return None


def _call_parts(call: Term, home: PythonFile, use: Span) -> list[Text] | None:
    method, receiver, arguments = call.callee, call.receiver, call.arguments
    if method == "dedent" and len(arguments) == 1:
        return _dedented(text_of(arguments[0], home, use))
    if receiver is None or method not in ("join", "encode", *_STRIPS):
        return None
    text = text_of(receiver, home, use)
    if method == "encode":
        return [text] if not arguments or string_of(arguments[0]) in ("utf-8", "utf8", "ascii") else None
    if method in _STRIPS:
        left, right = _STRIPS[method]
        return None if arguments else [text.stripped(left=left, right=right)]
    items = arguments[0].items() if arguments and not text.holes else None
    if items is None or not all(item.is_certain for item in items):
        return None
    return [part for item in items for part in (text, text_of(item.term, home, use))][1:]


def _encoded(value: object) -> bytes:
    """An escape can give half of a surrogate pair."""
    return str(value).encode(errors="replace")


def _placed(data: bytes, file: PythonFile, span: Span) -> Text:
    """Each line of a literal is looked for in its code, as far as it can be written there without an escape."""
    pieces, (position, end) = [], span
    lines = data.splitlines(keepends=True)
    file.files.spend(len(lines))
    for line in lines:
        start = _UNESCAPED.match(line)
        assert start
        found = file.data.find(start[0], position, min(end, position + len(line) + _LOOKAHEAD))
        if found < 0:
            pieces.append(Piece(line, (position, position)))
            continue
        position = found + start.end()
        pieces += [
            Piece(start[0], (found, position), exact=True),
            Piece(line[start.end() :], (position, position)),
        ]
    return Text(pieces)


def _f_string(term: Term, values: Sequence[ast.expr], home: PythonFile, use: Span) -> list[Text]:
    """Before Python 3.12, its parts have no places of their own, so its literal text is placed as a whole."""
    literal = b"\0\n".join(_encoded(node.value) for node in values if isinstance(node, ast.Constant))
    placed = _placed(literal, home, use) if term.file is home else Text([Piece(literal, use)])
    parts, position = [], 0
    for node in values:
        if isinstance(node, ast.Constant):
            end = position + len(_encoded(node.value))
            parts.append(placed.cut(position, end))
            position = end + 2
        else:
            assert isinstance(node, ast.FormattedValue)
            is_plain = node.conversion == -1 and node.format_spec is None
            parts.append(text_of(term.at(node.value if is_plain else node), home, use))
    return parts


def _dedented(text: Text) -> list[Text]:
    lines = list(re.finditer(rb"([ \t]*)([^\n]*)\n?", text.data))
    margin = min((len(line[1]) for line in lines if line[2]), default=0)
    return [text.cut(line.start() + margin if line[2] else line.end(1), line.end()) for line in lines]


def path_of(term: Term | None) -> str | None:
    """As it is written, so absolute where it starts from `__file__`."""
    if term is None:
        return None
    term = term.follow()
    match term.node:
        case ast.Name(id="__file__"):
            return term.file.path
        case ast.Attribute(value=owner, attr="parent"):
            return _above(path_of(term.at(owner)), 1)
        case ast.Attribute(value=owner, attr="root_path") if (
            app := term.at(owner).follow()
        ).callee == "Flask":
            return os.path.dirname(app.file.path)
        case ast.Subscript(ast.Attribute(owner, "parents"), ast.Constant(int() as levels)):
            return _above(path_of(term.at(owner)), levels + 1)
        case ast.BinOp(left, ast.Div(), right):
            return _joined([term.at(left), term.at(right)])
        case ast.BinOp(left, ast.Add(), right):
            start, end = path_of(term.at(left)), string_of(term.at(right))
            return None if start is None or end is None else start + end
        case ast.Call():
            return _called_path(term)
    return string_of(term)


def _called_path(call: Term) -> str | None:
    operands = call.arguments
    if call.receiver and not call.receiver.dotted:
        operands = [call.receiver, *operands]
    if call.callee == "dirname" and operands:
        return _above(path_of(operands[0]), 1)
    if call.callee in _SAME_PATH and operands:
        return path_of(operands[0])
    return _joined(operands) if call.callee in _JOINS and operands else None


def _above(path: str | None, levels: int) -> str | None:
    return None if path is None else os.path.normpath(os.path.join(path, *[os.pardir] * min(levels, 50)))


def _joined(terms: list[Term]) -> str | None:
    parts = [part for part in map(path_of, terms) if part is not None]
    return os.path.join(*parts) if len(parts) == len(terms) else None


def data_of(term: Term) -> object:
    """For a template: a constant, or a list or a dict of such; else UNKNOWN."""
    term = term.follow()
    if isinstance(term.node, ast.Constant) and isinstance(term.node.value, str | int):
        return term.node.value
    if (entries := term.entries()) is not None:
        return {key: data_of(value) for key, value in entries.items()}
    items = term.items()
    if all(item.is_certain and not item.is_a_list for item in items):
        return [data_of(item.term) for item in items]
    return UNKNOWN

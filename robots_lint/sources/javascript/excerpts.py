"""Reading a few exports of a file that is mostly about something else, such as a page's metadata."""

import re
from collections.abc import Collection, Sequence
from typing import TypeVar

from tree_sitter import Node

from robots_lint.sources.javascript.configs import ConfigValue
from robots_lint.sources.javascript.objects import Record, Spread, to_text
from robots_lint.sources.javascript.syntax import (
    Module,
    bound_names,
    children,
    code,
    descendants,
    has_token,
    unwrapped,
)
from robots_lint.sources.site_facts import names_another_host
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown
from robots_lint.text import decode

_Item = TypeVar("_Item")

_NAMES = ("identifier", "shorthand_property_identifier")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_WORDS = re.compile(rb"[\w$]+")
_IS_AN_ADDRESS = re.compile(r"(?i)url|site|origin|domain|host|base").search


def only_for_exports(path: str, data: bytes, exports: Collection[str], keys: Collection[str]) -> bytes:
    """The file with all blanked out that these keys of these exports do not need, such as most of its imports.

    An export is an object, or a function that returns one. Empty where the file has none.
    """
    module = Module(path, data)
    if module.syntax_error:
        return data
    excerpt = bytearray(data)
    statements = {node: _subjects(node) for node in children(module.root)}
    needed, is_found = set(exports), False
    while more := [node for node, names in statements.items() if not needed.isdisjoint(names)]:
        is_found = True
        for node in more:
            if not set(statements.pop(node)).isdisjoint(exports):
                _blank_other_keys(excerpt, node, keys)
            if node.type != "import_statement":
                needed |= _words(excerpt[node.start_byte : node.end_byte])
    for node in statements:
        _blank(excerpt, node.start_byte, node.end_byte)
    return bytes(excerpt) if is_found else b""


def _words(text: bytearray) -> set[str]:
    return {decode(bytes(word)) for word in _WORDS.findall(text)}


def _blank(excerpt: bytearray, start: int, end: int) -> None:
    excerpt[start:end] = b" " * (end - start)


def _blank_other_keys(excerpt: bytearray, export: Node, keys: Collection[str]) -> None:
    """In the objects that a function returns, and then the constants that only they used."""
    function = export.child_by_field_name("declaration")
    body = function.child_by_field_name("body") if function else None
    if body is None:
        return
    returns = [node for node in descendants(body, _FUNCTIONS) if node.type == "return_statement"]
    for value in (unwrapped(value) for node in returns for value in children(node)):
        for entry in children(value) if value.type == "object" else []:
            name = entry if entry.type in _NAMES else entry.child_by_field_name("key")
            if name and name.type in (*_NAMES, "property_identifier") and code(name) not in keys:
                comma = entry.next_sibling
                _blank(excerpt, entry.start_byte, (comma if comma and comma.type == "," else entry).end_byte)
    used: set[str] = set()
    for node in reversed(children(body)):
        if node.type == "lexical_declaration" and used.isdisjoint(bound_names(node)):
            _blank(excerpt, node.start_byte, node.end_byte)
        used |= _words(excerpt[node.start_byte : node.end_byte])


def _subjects(statement: Node) -> list[str]:
    """The names that it declares, or else those that it may change."""
    if has_token(statement, "default"):
        return []
    declared = bound_names(statement.child_by_field_name("declaration") or statement)
    return declared or [code(node) for node in descendants(statement) if node.type in _NAMES]


def member(run: Run, value: object, *keys: str) -> object:
    """None where something on the way is no object."""
    for key in keys:
        value = run.settled(value)
        if not isinstance(value, Record):
            return value if isinstance(value, Unknown) else None
        value = value.read(key)
    return run.known(value)


def items(run: Run, value: object) -> list[object]:
    """Those that are known, of a list or of a single value."""
    value = run.known(value)
    found = map(run.known, value if isinstance(value, list) else [value])
    return [item for item in found if not isinstance(item, Spread)]


def likely_url(run: Run, value: object) -> str:
    """Empty unless its path is known. A start that is not known, but is named as an address, is the site's own."""
    if not isinstance(value, Text | Unknown):
        return ""
    url = ""
    for number, piece in enumerate(to_text(run, value, NOWHERE).pieces):
        if piece.hole is None or (number == 0 and piece.hole.sample):
            url += decode(piece.data)
        elif "?" in url:
            break
        elif number > 0 or not _IS_AN_ADDRESS(piece.hole.name) or names_another_host(piece.hole.name):
            return ""
    return url if url.startswith(("/", "http")) else ""


def in_every_run(answers: Sequence[ConfigValue], kind: type[_Item]) -> list[_Item]:
    """The items that all answers list. Empty if any answer is not known."""
    first, *others = (answer.value if isinstance(answer.value, list) else [] for answer in answers)
    shared = set(first).intersection(*others)
    return [item for item in first if item in shared and isinstance(item, kind)]

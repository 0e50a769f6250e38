"""The value of a JavaScript expression, but for operators and calls."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import partial
from itertools import pairwise

from tree_sitter import Node

from robots_lint.sources.javascript.literals import string_pieces
from robots_lint.sources.javascript.modules import Module, children, code, field, mutates
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Lazy,
    Members,
    PackageResult,
    Pattern,
    Record,
    Scope,
    Spread,
    anchored,
    is_nullish,
    to_text,
)
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import (
    NOWHERE,
    Span,
    Text,
    Unknown,
    Unsupported,
    literal,
    plain,
    result_of,
    unknown,
)
from robots_lint.text import shorten

_WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "await_expression",
)
_FUNCTIONS = ("arrow_function", "function_expression", "function")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}


class Expressions(ABC):
    """A node's type names the method that evaluates it, with `_` in front."""

    def __init__(self, run: Run, main: Module, samples: Mapping[str, bytes]) -> None:
        self.run, self.main, self._samples = run, main, samples
        self.reads_config = False
        self.packages: dict[str, str] = {}  # by the key of an unknown value
        self.package_results: dict[str, PackageResult] = {}

    @abstractmethod
    def equal(self, a: object, b: object, node: Node, scope: Scope) -> bool: ...

    def span(self, node: Node, scope: Scope) -> Span:
        return node.byte_range if scope.module is self.main else NOWHERE

    def unsupported(
        self, node: Node, scope: Scope, why: str = "is code that the reader does not follow"
    ) -> Unsupported:
        return Unsupported(self.span(node, scope), f"`{shorten(' '.join(code(node).split()), 80)}` {why}")

    def result(self, node: Node, scope: Scope, operation: str, operands: list[object]) -> Unknown:
        return result_of(code(node), self.span(node, scope), operation, operands)

    def value(self, node: Node, scope: Scope) -> object:
        self.run.budget.spend(1)
        kind = node.type
        if kind in _WRAPPERS or kind == "type_assertion":
            return self.value(children(node)[-1 if kind == "type_assertion" else 0], scope)
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind in _FUNCTIONS:
            return Function(node, scope)
        method = getattr(self, f"_{kind}", self._other)
        if not self.run.has_settings or kind in ("string", "object", "array", "template_string"):
            return method(node, scope)
        return self.run.named(code(node), self.span(node, scope), lambda: method(node, scope))

    def _other(self, node: Node, scope: Scope) -> object:
        if mutates(node) or scope.module.mutates:
            raise self.unsupported(node, scope)
        return unknown(code(node), self.span(node, scope), volatile=True, opaque=True)

    def _number(self, node: Node, scope: Scope) -> object:
        text = code(node)
        if (
            not text.replace(".", "", 1).isdigit()
            or len(text) > 15
            or (text[0] == "0" and text[1:2].isdigit())
        ):
            return self.result(node, scope, text, [])
        return int(float(text)) if float(text).is_integer() else float(text)

    def _regex(self, node: Node, scope: Scope) -> object:
        flags = node.child_by_field_name("flags")
        return Pattern(code(field(node, "pattern")), code(flags) if flags else "")

    def _string(self, node: Node, scope: Scope) -> Text:
        texts = []
        for part in children(node):
            if part.type == "template_substitution":
                texts.append(to_text(self.run, self.value(children(part)[0], scope), self.span(part, scope)))
            elif (pieces := string_pieces(part, in_source=scope.module is self.main)) is not None:
                texts.append(Text(pieces))
            else:
                raise self.unsupported(part, scope)
        return self.run.join(texts, self.span(node, scope))

    _template_string = _string

    def _identifier(self, node: Node, scope: Scope) -> object:
        name = code(node)
        owner = scope.owner(name)
        if owner is None:
            return unknown(name, self.span(node, scope))._replace(may_be_unset=True)
        value = owner.variables[name]
        if not isinstance(value, Lazy):
            return value
        value = value.get()
        return anchored(self.run, value, node.byte_range) if scope.module is self.main else value

    _shorthand_property_identifier = _identifier

    def _meta_property(self, node: Node, scope: Scope) -> object:
        return unknown(code(node), self.span(node, scope))

    def items(self, nodes: list[Node], scope: Scope) -> list[object]:
        items: list[object] = []
        for node in nodes:
            if node.type != "spread_element":
                items.append(self.value(node, scope))
                continue
            inner = children(node)[0]
            value = self.run.settled(self.value(inner, scope))
            if isinstance(value, list):
                self.run.budget.spend(len(value) // 4)
                items += value
            else:
                items.append(
                    Spread(value if isinstance(value, Unknown) else self.result(inner, scope, "...", [value]))
                )
        return items

    def _array(self, node: Node, scope: Scope) -> object:
        # An empty place between commas is an item too.
        marks = [child.type for child in node.children if child.type != "comment"]
        if any(a in ("[", ",") and b == "," for a, b in pairwise(marks)):
            return self._other(node, scope)
        return self.items(children(node), scope)

    def key(self, node: Node, scope: Scope) -> str | Unknown:
        if node.type in (
            "property_identifier",
            "shorthand_property_identifier",
            "shorthand_property_identifier_pattern",
        ):
            return code(node)
        value = self.run.settled(
            self.value(children(node)[0] if node.type == "computed_property_name" else node, scope)
        )
        name = plain(to_text(self.run, value, NOWHERE))
        return (
            (value if isinstance(value, Unknown) else self.result(node, scope, "key", [value]))
            if name is None
            else name
        )

    def _object(self, node: Node, scope: Scope) -> object:
        record = Record()
        record.span = self.span(node, scope)
        for entry in children(node):
            if entry.type == "spread_element":
                self._spread_into(
                    record, self.run.settled(self.value(children(entry)[0], scope)), entry, scope
                )
                continue
            key = self.key(
                entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry, scope
            )
            if isinstance(key, Unknown):
                record.forget(key._replace(opaque=False))
                continue
            record.key_spans[key] = self.span(entry.child_by_field_name("key") or entry, scope)
            if entry.type == "method_definition":
                is_getter = any(child.type in ("get", "set", "*") for child in entry.children)
                record[key] = self._other(entry, scope) if is_getter else Function(entry, scope)
            else:
                value = entry.child_by_field_name("value") or entry
                record[key] = self.run.named(key, self.span(value, scope), partial(self.value, value, scope))
        return record

    def _spread_into(self, record: Record, value: object, node: Node, scope: Scope) -> None:
        if isinstance(value, Unknown) or (isinstance(value, Record) and value.rest):
            record.forget(value if isinstance(value, Unknown) else value.rest or unknown("", NOWHERE))
        if isinstance(value, Record):
            record.update(value)
            record.key_spans.update(value.key_spans)
        elif isinstance(value, list) or (isinstance(value, Text) and value.data):
            raise self.unsupported(node, scope)

    def _member_expression(self, node: Node, scope: Scope) -> object:
        return self.member(
            self.value(field(node, "object"), scope), code(field(node, "property")), node, scope
        )

    def _subscript_expression(self, node: Node, scope: Scope) -> object:
        owner, key = self.value(field(node, "object"), scope), self.key(field(node, "index"), scope)
        if not isinstance(key, Unknown):
            return self.member(owner, key, node, scope)
        if isinstance(owner, Record) and not owner.rest:  # a table by environment
            found = (name for name in owner if self.equal(key, literal(name, NOWHERE), node, scope))
            return owner.read(next(found, "\0"))
        return self.result(node, scope, "[]", [owner, key])

    def member(self, owner: object, name: str, node: Node, scope: Scope) -> object:
        owner, span = self.run.known(owner), self.span(node, scope)
        if isinstance(owner, Record):
            return owner.read(name)
        if isinstance(owner, Unknown):
            if name == "href" and owner.key.startswith("new URL"):
                return owner
            label = f"{owner.name}.{name}"
            return owner.derive(label, span, f".{name}")._replace(sample=self._samples.get(label))
        if is_nullish(owner) and "?." in code(node):
            return UNDEFINED
        if type(owner) is list and not any(isinstance(item, Spread) for item in owner):
            if name.isdecimal() or name == "length":
                return (
                    len(owner)
                    if name == "length"
                    else owner[int(name)]
                    if int(name[:9]) < len(owner)
                    else UNDEFINED
                )
        elif name == "length" and (text := plain(owner)) is not None and text.isascii():
            return len(text)
        return self.result(node, scope, f".{name}", [owner])


def distinct(items: list[object]) -> Members | None:
    """A Set of known strings; None for other items."""
    words = {plain(item): item for item in reversed(items)}
    return None if None in words else Members(words[word] for word in dict.fromkeys(map(plain, items)))

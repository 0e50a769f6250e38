"""The value of a JavaScript expression, but for operators and calls."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from tree_sitter import Node

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.heap import Heap
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    UNINITIALISED,
    Function,
    Import,
    Members,
    Namespace,
    NotFollowed,
    Record,
    RegExp,
    Reply,
    Scope,
    Spread,
    Thrown,
    Variable,
    anchored,
    is_nullish,
    is_object,
    is_whole,
    to_index,
    to_number,
    to_text,
    variable_of,
)
from robots_lint.sources.javascript.packages import PackageCalls
from robots_lint.sources.javascript.syntax import (
    FUNCTIONS,
    TRANSPARENT,
    Module,
    array_slots,
    children,
    code,
    constant_literals,
    contains,
    field,
    has_token,
    key_of,
    unwrapped,
)
from robots_lint.sources.javascript.uses import uses_this
from robots_lint.sources.symbolic.run import TRUTHY, Run
from robots_lint.sources.symbolic.values import (
    NOWHERE,
    Piece,
    Text,
    Unknown,
    Unsupported,
    literal,
    plain,
    result_of,
    unknown,
)
from robots_lint.text import decode, encode, shorten

SHORT_CIRCUIT = object()  # what is left of a chain after `?.` has met null or undefined

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
INHERITED_KEYS = """__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString
    valueOf""".split()
_CALLED_IMPLICITLY = ("toString", "valueOf", "toJSON")
_PLAIN_KEYS = (
    "property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
)


class Expressions(ABC):
    """A node's type names the method that evaluates it, with `_` in front."""

    def __init__(self, run: Run, main: Module, constants: Mapping[str, bytes]) -> None:
        self.run, self.main, self._constants = run, main, constants
        self.heap = Heap(run.budget, self.expose)
        self.packages: PackageCalls | None = None  # only for a config
        # Only for a middleware: the model of a package's export, or of a global, or else NOT_MODELLED.
        self.provide: Callable[[str, str], object] | None = None
        self.package_names: set[str] = set()  # those that are imported
        self._constant_literals: set[Node] = set()  # those under `as const`
        # For each `try` that the run is inside: `heap.changes` at the last place where unknown code may have thrown.
        self.open_tries: list[int | None] = []
        self.called: set[Node] = set()  # the functions that have run
        # For a choice that was put off, by its `settle`: the operators, of "||" and "??", that are sure to keep it.
        self.passed_tests: dict[object, set[str]] = {}

    @abstractmethod
    def equal(self, a: object, b: object, node: Node, scope: Scope) -> bool: ...

    @abstractmethod
    def expose(self, specifier: str, importer: Module, cause: Unknown) -> None: ...

    @abstractmethod
    def global_value(self, node: Node, scope: Scope) -> object: ...

    @abstractmethod
    def call_chain(self, node: Node, scope: Scope) -> object: ...

    def span(self, node: Node, scope: Scope) -> Span:
        return self.main.span_of(node) if scope.module is self.main else NOWHERE

    def placed(self, value: object, node: Node, scope: Scope) -> object:
        """A value from another file, which from here on stands where the source uses it."""
        return anchored(self.run, value, self.span(node, scope)) if scope.module is self.main else value

    def unsupported(self, node: Node, scope: Scope, why: str) -> Unsupported:
        return Unsupported(self.span(node, scope), f"`{shorten(' '.join(code(node).split()), 80)}` {why}")

    def error(self, node: Node, scope: Scope, why: str) -> Thrown:
        """An error that JavaScript itself throws."""
        value = self.heap.fresh(unknown("the error", self.span(node, scope)))
        return Thrown(value, self.unsupported(node, scope, f"throws an error, as {why}"))

    def result(self, node: Node, scope: Scope, operation: str, operands: list[object]) -> Unknown:
        """Of an operation that changes nothing, and gives no part of its operands."""
        result = result_of(code(node), self.span(node, scope), operation, operands)
        return self.heap.fresh(result) if any(map(is_object, operands)) else result

    def not_followed(self, node: Node, scope: Scope) -> Unknown:
        """The cause of all that this code leaves unknown."""
        cause = unknown(code(node)[:200], self.span(node, scope))
        return cause._replace(why="is code that the reader does not follow")

    def give_up_on(self, values: list[object], node: Node, scope: Scope) -> Unknown:
        """This code can do anything to the values, so they are unknown from here on."""
        return self.heap.escape(values, self.not_followed(node, scope))

    def skip(self, node: Node, scope: Scope, cause: Unknown) -> Unknown:
        """Go on as if the code had done anything that it can."""
        if scope.module is self.main and contains(node, "throw_statement"):
            raise Unsupported(cause.span, cause.reason)
        if not scope.function.is_awaited and contains(node, "await_expression"):
            raise NotFollowed(cause)
        reach = self.heap.reach().add_code(node, scope)
        if self.provide and reach.may_end_a_request:
            raise Unsupported(cause.span, cause.reason)
        cause = self.heap.release(reach, cause)
        self.may_throw(node, scope)
        return self.heap.fresh(cause)

    def may_throw(self, node: Node, scope: Scope) -> None:
        """Unknown code is taken not to throw, unless the program is ready for it to."""
        if not self.open_tries or self.open_tries[-1] == self.heap.changes:  # the `catch` would see the same
            return
        self.open_tries[-1] = self.heap.changes
        question = unknown(f"whether {code(node)[:200]} throws", self.span(node, scope), volatile=True)
        if not self.run.ask(question, TRUTHY):
            raise Thrown(self.heap.fresh(question))

    def value(self, node: Node, scope: Scope) -> object:
        self.run.budget.spend(1)
        kind = node.type
        if kind in TRANSPARENT:
            self._constant_literals.update(constant_literals(node))
            return self.value(unwrapped(node), scope)
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind in FUNCTIONS:
            return self._function(node, scope)
        method = getattr(self, f"_{kind}", self._other)
        if not self.run.has_settings or kind in ("string", "object", "array", "template_string"):
            return method(node, scope)
        return self.run.named(code(node), self.span(node, scope), lambda: method(node, scope))

    def _other(self, node: Node, scope: Scope) -> object:
        return self.skip(node, scope, self.not_followed(node, scope))

    def _function(self, node: Node, scope: Scope) -> Function:
        name = node.child_by_field_name("name")
        if name is None:
            return Function(node, scope)
        function = Function(node, scope.inner())
        function.scope.variables[code(name)] = Variable(function, is_constant=True)
        return function

    def _number(self, node: Node, scope: Scope) -> object:
        text = code(node).replace("_", "")
        if not re.fullmatch(r"(?:0|[1-9]\d{0,14})?(?:\.\d{0,15})?", text):
            return self.result(node, scope, text, [])
        return to_number(float(text))

    def _regex(self, node: Node, scope: Scope) -> object:
        flags = node.child_by_field_name("flags")
        return RegExp(code(field(node, "pattern")), code(flags) if flags else "")

    def _string(self, node: Node, scope: Scope) -> object:
        texts = []
        for part in children(node):
            span = self.span(part, scope)
            if part.type == "template_substitution":
                texts.append(to_text(self.run, self.value(children(part)[0], scope), span))
            elif part.type == "string_fragment":
                texts.append(_fragment(part.text or b"", span))
            elif (escaped := _unescaped(decode(part.text or b""))) is not None:
                texts.append(literal(escaped, span))
            else:
                return self._other(node, scope)
        return self.run.join(texts, self.span(node, scope))

    _template_string = _string

    def _identifier(self, node: Node, scope: Scope) -> object:
        binding = scope.find(code(node))
        if binding is None:
            return self.global_value(node, scope)
        value = variable_of(binding).read()
        if value is UNINITIALISED:
            raise self.error(node, scope, "it is used before its declaration has run")
        if isinstance(value, Unknown):
            value = self.heap.current(value)
        return self.placed(value, node, scope) if isinstance(binding, Import) else value

    _shorthand_property_identifier = _this = _identifier

    def _meta_property(self, node: Node, scope: Scope) -> object:
        return unknown(code(node), self.span(node, scope))

    def _sequence_expression(self, node: Node, scope: Scope) -> object:
        return [self.value(part, scope) for part in children(node)][-1]

    def items(self, nodes: list[Node], scope: Scope) -> list[object]:
        items: list[object] = []
        for node in nodes:
            if node.type == "spread_element":
                inner = children(node)[0]
                items += self.iterated(self.value(inner, scope), inner, scope)
            else:
                items.append(self.value(node, scope))
        return items

    def iterated(self, value: object, node: Node, scope: Scope) -> list[object]:
        """The items of anything that a loop can run over. For a list, it is the list itself."""
        value = self.run.settled(value)
        if isinstance(value, list):
            self.run.budget.spend(len(value) // 4)
            return value
        if isinstance(value, Record) and value.rest:
            value = value.rest
        if isinstance(value, Text):
            value = self.result(node, scope, "...", [value])
        if not isinstance(value, Unknown):
            raise self.error(node, scope, "it is not a list")
        self.may_throw(node, scope)
        return [Spread(value)]

    def _array(self, node: Node, scope: Scope) -> object:
        if None in array_slots(node):
            return self._other(node, scope)
        items = self.items(children(node), scope)
        if node in self._constant_literals:
            self.heap.note_constant(items)
        return items

    def key(self, node: Node, scope: Scope) -> str | Unknown:
        if node.type in _PLAIN_KEYS:
            return code(node)
        if node.type == "computed_property_name":
            node = children(node)[0]
        value = self.run.settled(self.value(node, scope))
        if isinstance(value, Unknown):
            return value
        text = to_text(self.run, value, NOWHERE)
        self.heap.inspect([text])
        name = plain(text)
        return self.result(node, scope, "key", [text]) if name is None else name

    def _object(self, node: Node, scope: Scope) -> object:
        record = Record()
        record.span = self.span(node, scope)
        if node in self._constant_literals:
            self.heap.note_constant(record)
        for entry in children(node):
            if entry.type == "spread_element":
                self.spread_entry(record, entry, scope)
                continue
            name = key_of(entry)
            key, value = self.key(name, scope), entry.child_by_field_name("value") or entry
            if entry.type != "method_definition":
                self.store(record, key, self.property_value(key, value, scope), name, scope)
            elif has_token(entry, "get", "set"):
                self._define_accessor(record, key, Function(entry, scope))
            else:
                self.store(record, key, Function(entry, scope), name, scope)
        return record

    def property_value(self, key: str | Unknown, node: Node, scope: Scope) -> object:
        if isinstance(key, Unknown):
            return self.value(node, scope)
        return self.run.named(key, self.span(node, scope), lambda: self.value(node, scope))

    def _define_accessor(self, record: Record, key: str | Unknown, accessor: Function) -> None:
        cause = self.not_followed(accessor.node, accessor.scope)
        reach = self.heap.reach().add_values([accessor])
        if isinstance(key, Unknown) or uses_this(accessor.node):
            reach.add_values([record])
        else:
            reach.properties.append((record, key))
        self.heap.release(reach, cause)

    def store(self, record: Record, key: str | Unknown, value: object, node: Node, scope: Scope) -> None:
        """Set a property."""
        span = self.span(node, scope)
        if not self.heap.admits(record, [value], span):
            return
        if isinstance(key, Unknown):
            self.heap.escape([record, value], key._replace(opaque=False))
        elif key in record.escaped_keys and self.packages is None:
            raise self.unsupported(
                node, scope, "is set, but code that the reader does not follow controls it"
            )
        elif key in record.escaped_keys:
            self.give_up_on([value], node, scope)
        elif key == "__proto__" or (key == "then" and isinstance(value, Function | Unknown)):
            self.give_up_on([record, value], node, scope)
        else:
            record[key], record.key_spans[key] = value, span
            if key in _CALLED_IMPLICITLY and isinstance(value, Function):
                reached = record if uses_this(value.node) else value
                self.give_up_on([reached], value.node, value.scope)

    def spread_entry(self, record: Record, entry: Node, scope: Scope) -> None:
        self.copy_into(record, self.value(children(entry)[0], scope), entry, scope)

    def copy_into(self, record: Record, source: object, node: Node, scope: Scope) -> None:
        source = self.run.settled(source)
        if self.packages:
            source = self.packages.as_config(source)
        if isinstance(source, Unknown) and source.is_false:
            return
        if isinstance(source, list) or (isinstance(source, Text) and source.pieces):
            self.give_up_on([record, source], node, scope)
            return
        rest = source.rest if isinstance(source, Record) else source
        if isinstance(rest, Unknown) and self.heap.admits(record, [], self.span(node, scope)):
            # An old value may still be there, and can be changed through the key without being seen.
            self.heap.escape(filter(is_object, record.values()), rest)
            record.clear()
            record.rest = rest
        if not isinstance(source, Record):
            return
        for key, value in list(source.items()):
            if isinstance(source, Namespace):
                value = self.placed(source.read(key), node, scope)
            self.store(record, key, value, node, scope)
            record.key_spans[key] = source.key_spans.get(key, NOWHERE)
        record.escaped_keys.update(source.escaped_keys)

    def _member_expression(self, node: Node, scope: Scope) -> object:
        value = self.chain(node, scope)
        return UNDEFINED if value is SHORT_CIRCUIT else value

    _subscript_expression = _call_expression = _member_expression

    def chain(self, node: Node, scope: Scope) -> object:
        """The value of a property or a call, or SHORT_CIRCUIT."""
        if node.type == "call_expression":
            return self.call_chain(node, scope)
        owner = self.owner_in(node, scope)
        if owner is SHORT_CIRCUIT:
            return owner
        return self.member(owner, self.key_in(node, scope), node, scope)

    def link(self, node: Node, scope: Scope) -> object:
        """The same for what comes before a `.` or a `(`, which can be any expression."""
        while node.type == "non_null_expression":
            node = children(node)[0]
        if node.type not in ("member_expression", "subscript_expression", "call_expression"):
            return self.value(node, scope)
        self.run.budget.spend(1)
        if not self.run.has_settings:
            return self.chain(node, scope)
        return self.run.named(code(node), self.span(node, scope), lambda: self.chain(node, scope))

    def owner_in(self, node: Node, scope: Scope) -> object:
        owner = self.run.known(self.link(field(node, "object"), scope))
        if is_nullish(owner) and node.child_by_field_name("optional_chain"):
            return SHORT_CIRCUIT
        return owner

    def key_in(self, node: Node, scope: Scope) -> str | Unknown:
        if name := node.child_by_field_name("property"):
            return code(name)
        return self.key(field(node, "index"), scope)

    def member(self, owner: object, key: str | Unknown, node: Node, scope: Scope) -> object:
        owner = self.run.known(owner)
        if is_nullish(owner):
            raise self.error(
                node, scope, f"it reads a property of {'null' if owner is None else 'undefined'}"
            )
        if isinstance(key, Unknown):
            return self._member_by_unknown_key(owner, key, node, scope)
        if isinstance(owner, Unknown):
            return self._member_of_unknown(owner, key, node, scope)
        if isinstance(owner, Record) and (key in owner or key not in INHERITED_KEYS):
            value = owner.read(key)
            if isinstance(value, Unknown):
                value = self.heap.current(value)
            if value is UNINITIALISED:
                raise self.error(node, scope, "it is used before its declaration has run")
            return self.placed(value, node, scope) if isinstance(owner, Namespace) else value
        if key in ("__proto__", "constructor"):  # through these, the built-in objects can be changed
            return Unknown(code(node), self.span(node, scope), "Object", volatile=True)
        if isinstance(owner, list):
            return self._member_of_list(owner, key, node, scope)
        if isinstance(owner, Reply) and key == "status":
            return owner.status
        if key == "length" and (text := plain(owner)) is not None and text.isascii():
            self.heap.inspect([owner])
            return len(text)
        self.heap.inspect([owner])
        # A known URL is kept as its text. No string has these properties.
        if key in ("href", "origin") and (url := re.match(r"(https?://[^/]*).*", plain(owner) or "")):
            return literal(url[0] if key == "href" else url[1], self.span(node, scope))
        return self.result(node, scope, f".{key}", [owner])

    def _member_of_list(self, items: list[object], key: str, node: Node, scope: Scope) -> object:
        index = to_index(key)
        if is_whole(items) and key == ("size" if isinstance(items, Members) else "length"):
            return len(items)
        if index is not None and isinstance(items, Members):
            return UNDEFINED
        if index is not None and is_whole(items[: index + 1]):
            return items[index] if index < len(items) else UNDEFINED
        if index is not None:
            return self.some_item(items, node, scope)
        return self.result(node, scope, f".{key}", [items])

    def some_item(self, container: Record | list[object], node: Node, scope: Scope) -> Unknown:
        """One of its items, through which any of them can now be changed."""
        items = container.values() if isinstance(container, Record) else container
        causes = (item.cause for item in items if isinstance(item, Spread))
        cause = next(causes, None) or self.result(node, scope, "[]", [container])
        return self.heap.fresh(self.heap.escape(items, cause))

    def _member_by_unknown_key(self, owner: object, key: Unknown, node: Node, scope: Scope) -> object:
        names = owner.known_keys() if isinstance(owner, Record) else None
        # A table by environment. A key that is a number or a boolean would not equal its name.
        if names is not None and isinstance(owner, Record) and not any(map(_may_be_no_string, names)):
            for name in names:
                if self.equal(key, literal(name, NOWHERE), node, scope):
                    return owner.read(name)
            return UNDEFINED
        if isinstance(owner, Record | list):
            return self.some_item(owner, node, scope)
        return self.result(node, scope, "[]", [owner, key])

    def _member_of_unknown(self, owner: Unknown, key: str, node: Node, scope: Scope) -> object:
        if key == "href" and owner.key.startswith("new URL"):
            return owner
        name = f"{owner.name}.{key}"
        if name in self._constants:
            return literal(self._constants[name], self.span(node, scope))
        value = owner.derive(name, self.span(node, scope), f".{key}")
        if value.key in self.heap.assigned:
            return self.heap.assigned[value.key]
        if self.packages:
            return self.packages.member(owner, key, value, scope.module)
        if "(" in owner.key and not node.child_by_field_name("optional_chain"):  # a result may be undefined
            self.may_throw(node, scope)
        return self.heap.current(value)


def _may_be_no_string(key: str) -> bool:
    return key in ("true", "false", "null", "undefined") or key.lstrip("-")[:1].isdigit()


def _fragment(data: bytes, span: Span) -> Text:
    """In a template literal, every line end is a line feed."""
    whole = Piece(data, span, exact=span != NOWHERE)
    pieces = []
    for match in re.finditer(rb"\r\n?|[^\r]+", data):
        piece = whole.cut(*match.span())
        pieces.append(Piece(b"\n", piece.span) if match[0].startswith(b"\r") else piece)
    return Text(pieces)


def _unescaped(sequence: str) -> bytes | None:
    """None for an octal escape and for half of a surrogate pair."""
    escape = sequence[1:]
    if re.fullmatch(r"[xu]\{?[0-9a-fA-F]+\}?", escape):
        number = int(escape[1:].strip("{}"), 16)
        return None if 0xD800 <= number <= 0xDFFF or number > 0x10FFFF else encode(chr(number))
    if escape[:1] in ("\r", "\n", "\u2028", "\u2029"):
        return b""
    if len(escape) != 1 or escape in "123456789xu":
        return None
    return encode(_ESCAPES.get(escape, escape))

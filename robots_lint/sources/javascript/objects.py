"""JavaScript's values, beyond those that it shares with templates, and its variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple, NoReturn

from tree_sitter import Node

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.syntax import CLASSES, Module, has_token
from robots_lint.sources.symbolic.run import NULLISH, Run, WouldGuess
from robots_lint.sources.symbolic.values import (
    NOWHERE,
    Piece,
    Text,
    Unknown,
    Unsupported,
    hole,
    literal,
    unknown,
)

FORM = "${{{}}}"
LARGEST_INTEGER = 2**53  # that a number holds exactly
UNDEFINED = object()
UNINITIALISED = object()  # a `let` or `const` before its declaration has run
NOT_MODELLED = object()  # from a built-in function, for arguments whose result is not worked out


class Thrown(Exception):
    """The program throws. With `mistake` it does not mean to, as when it reads a property of undefined."""

    def __init__(self, value: object = UNDEFINED, mistake: Unsupported | None = None) -> None:
        self.value, self.mistake = value, mistake


class NotFollowed(Exception):
    """The code is not modelled. The statement or function around it is skipped, and what that can reach escapes."""

    def __init__(self, cause: Unknown) -> None:
        self.cause = cause


class Needed(Exception):
    """Code that was postponed matters after all, so the reading must start again and run it in its place."""

    def __init__(self, node: Node) -> None:
        self.node = node


class Postponed(NamedTuple):
    """In place of the value of code that has conditions of its own, which cost nothing until it is read."""

    node: Node
    run: Run

    def demand(self) -> NoReturn:
        if self.run.may_guess:
            raise Needed(self.node)
        raise WouldGuess


class Variable:
    def __init__(self, value: object = UNINITIALISED, *, is_constant: bool = False) -> None:
        self.value, self.is_constant = value, is_constant
        self.escape: Unknown | None = None  # the code that may assign to it at any time
        self.watchers: list[Callable[[], None]] = []  # they let a new value escape as far as the old one did

    def read(self) -> object:
        if isinstance(self.value, Postponed):
            self.value.demand()
        return self.escape or self.value


class Import(NamedTuple):
    """A name for a variable of another file."""

    resolve: Callable[[], Variable]


def variable_of(binding: Variable | Import) -> Variable:
    return binding.resolve() if isinstance(binding, Import) else binding


class Scope:
    def __init__(self, module: Module, parent: Scope | None = None, *, is_function: bool = False) -> None:
        self.module, self.parent = module, parent
        self.function: Scope = self if is_function or parent is None else parent.function
        self.variables: dict[str, Variable | Import] = {}
        self.is_awaited = True  # of a function: its caller does nothing else until it has finished

    def inner(self) -> Scope:
        return Scope(self.module, self)

    def find(self, name: str) -> Variable | Import | None:
        scope: Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope.variables[name] if scope else None


class Record(dict[str, object]):
    """An object. With `rest`, it may have any other key too. Get a value with `read`."""

    rest: Unknown | None = None
    span = NOWHERE

    @cached_property
    def key_spans(self) -> dict[str, Span]:
        """Where each key is written in the source."""
        return {}

    @cached_property
    def escaped_keys(self) -> set[str]:
        """Those that code which is not followed may set or delete at any time."""
        return set()

    def read(self, key: str) -> object:
        if key not in self and self.rest:
            return self.rest.derive(f"{self.rest.name}.{key}", self.rest.span, f".{key}")
        value = self.get(key, UNDEFINED)
        if isinstance(value, Postponed):
            value.demand()
        return value.read() if isinstance(value, Variable) else value

    def known_keys(self) -> list[str] | None:
        """In JavaScript's order, which puts array indexes first. None where the keys are not known."""
        if self.rest or self.escaped_keys:
            return None
        for value in self.values():
            if isinstance(value, Postponed):  # it may stand for a spread that does not give this key
                value.demand()
        indexes = sorted((key for key in self if to_index(key) is not None), key=int)
        return indexes + [key for key in self if to_index(key) is None]


class Namespace(Record):
    """The exports of a file. Its values are the variables themselves."""

    def known_keys(self) -> list[str] | None:
        return None  # their order depends on the bundler


class Provided(Record):
    """An object of a platform or a package, of which some keys are modelled. No unknown code changes it."""

    def __init__(self, kind: str, keys: Mapping[str, object] = {}, function: object = UNDEFINED) -> None:
        super().__init__(keys)
        self.kind = kind  # the same for a class and its instances
        self.function = function  # what a call of it runs, with or without `new`
        self.rest = unknown(kind or "an object of a package", NOWHERE, volatile=True)


class Members(list[object]):
    """A Set."""


class Spread(NamedTuple):
    """In a list: any number of items that are not known."""

    cause: Unknown


# These are equal only to themselves. Importing dataclasses would add a tenth to a short run.
class Function:
    """Also a class or a generator, which are never run."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self.node, self.scope = node, scope

    @property
    def is_followed(self) -> bool:
        return self.node.type not in CLASSES and not has_token(self.node, "*")


class Native:
    """A function that is modelled in Python. It gets the arguments and the place of the call."""

    def __init__(self, call: Callable[[list[object], Span], object]) -> None:
        self.call = call


class Promise:
    def __init__(self, value: object) -> None:
        self.value = value


class Reply:
    """A Response."""

    def __init__(self, body: object, status: object, span: Span) -> None:
        self.body, self.status, self.span = body, status, span


class RegExp:
    def __init__(self, source: str, flags: str) -> None:
        self.source, self.flags = source, flags


def to_index(key: str) -> int | None:
    is_index = key.isascii() and key.isdecimal() and len(key) < 10 and key == str(int(key))
    return int(key) if is_index else None


def is_nullish(value: object) -> bool:
    return value is None or value is UNDEFINED


def is_object(value: object) -> bool:
    """Whether it is known to be a thing that can be changed, or that can change others."""
    return isinstance(value, list | Record | Function | Promise | Reply | RegExp)


def is_whole(items: list[object]) -> bool:
    return not any(isinstance(item, Spread) for item in items)


def awaited(value: object) -> object:
    return value.value if isinstance(value, Promise) else value


def holds(run: Run, value: object) -> bool:
    value = run.settled(value)
    if isinstance(value, Text):
        if any(not piece.hole for piece in value.pieces):
            return True
        return any(_prints_something(run, part) for part in value.holes)
    if isinstance(value, Unknown) and value.is_false:
        return False
    return run.truthy(value, _is_true)


def _is_true(value: object) -> bool:
    return bool(value) if isinstance(value, int | float) else not is_nullish(value)


def _prints_something(run: Run, value: object) -> bool:
    """Even an unset variable does, as "undefined"."""
    value = run.settled(value)
    if isinstance(value, Unknown):
        return holds(run, value) or run.ask(value, NULLISH)
    return holds(run, to_text(run, value, NOWHERE))


def to_text(run: Run, value: object, span: Span) -> Text:
    value = run.known(value)
    if isinstance(value, Text):
        return value
    if isinstance(value, Unknown):
        return hole(value, FORM)
    if isinstance(value, Spread):
        return hole(value.cause, FORM)
    if type(value) is list:
        return joined(run, value, literal(",", span), span)
    if is_nullish(value):
        return literal("null" if value is None else "undefined", span)
    # Beyond these bounds, the two languages start to write exponents at different sizes.
    if isinstance(value, int) or (isinstance(value, float) and 0.001 < abs(value) < 1e15):
        return literal(str(value).lower(), span)
    if isinstance(value, Promise):
        return literal("[object Promise]", span)
    has_own_text = isinstance(value, Record) and (
        bool(value.rest) or "toString" in value or "valueOf" in value
    )
    name = "a number" if isinstance(value, float) else "an object"
    return hole(unknown(name, span, volatile=True, opaque=has_own_text), FORM)


def from_python(value: object, span: Span) -> object:
    """Plain data, as JSON has it."""
    if isinstance(value, dict):
        return Record({key: from_python(item, span) for key, item in value.items()})
    if isinstance(value, list):
        return [from_python(item, span) for item in value]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return to_number(value) if abs(value) < LARGEST_INTEGER else unknown("a number", span, volatile=True)
    return literal(value, span) if isinstance(value, str) else value


def to_number(number: float) -> float:
    """JavaScript prints 2.0 as 2."""
    return int(number) if float(number).is_integer() else number


def joined(run: Run, items: list[object], separator: Text, span: Span) -> Text:
    run.budget.spend(len(items))
    texts = []
    for item in items:
        if isinstance(item, Spread) and b"\n" in separator.data:  # unknown items are then whole lines
            item = item.cause._replace(opaque=True)
        item = run.known(item)
        texts += [separator, Text() if is_nullish(item) else to_text(run, item, span)]
    return run.join(texts[1:], span)


def anchored(run: Run, value: object, span: Span, seen: set[int] | None = None) -> object:
    """What comes from another file stands where the source uses it. Objects are changed in place."""
    run.budget.spend(1)
    if isinstance(value, Text):
        return Text(_anchored_piece(piece, span) for piece in value.pieces)
    if isinstance(value, Unknown):
        return _anchored_unknown(value, span)
    if isinstance(value, Spread):
        return Spread(_anchored_unknown(value.cause, span))
    seen = set() if seen is None else seen
    if id(value) in seen:
        return value
    seen.add(id(value))
    if isinstance(value, Reply):
        value.body = anchored(run, value.body, span, seen)
    elif isinstance(value, Promise):
        value.value = anchored(run, value.value, span, seen)
    elif isinstance(value, list):
        value[:] = [anchored(run, item, span, seen) for item in value]
    elif isinstance(value, Record):
        value.update({key: anchored(run, item, span, seen) for key, item in value.items()})
        if value.rest:
            value.rest = _anchored_unknown(value.rest, span)
    return value


def _anchored_unknown(value: Unknown, span: Span) -> Unknown:
    return value._replace(span=span) if value.span == NOWHERE else value


def _anchored_piece(piece: Piece, span: Span) -> Piece:
    if piece.span != NOWHERE:
        return piece
    return Piece(piece.data, span, hole=piece.hole and piece.hole._replace(span=span))

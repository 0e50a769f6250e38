"""JavaScript's values, beyond those that it shares with templates, and its variables."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from robots_lint.sources.javascript.modules import Module
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Piece, Span, Text, Unknown, hole, literal, unknown

FORM = "${{{}}}"


class _Undefined:
    pass


UNDEFINED = _Undefined()


class Record(dict[str, object]):
    """An object. With `rest`, it may have any other key too."""

    rest: Unknown | None = None
    span = NOWHERE

    @cached_property
    def key_spans(self) -> dict[str, Span]:
        """Where each key is written in the source."""
        return {}

    def read(self, key: str) -> object:
        if key not in self and self.rest:
            return self.rest.derive(f"{self.rest.name}.{key}", self.rest.span, f".{key}")
        return self.get(key, UNDEFINED)

    def forget(self, cause: Unknown) -> None:
        self.clear()
        self.rest = cause


class Members(list[object]):
    """A Set."""


class Spread(NamedTuple):
    """In a list: any number of items that are not known."""

    cause: Unknown


class Reply(NamedTuple):
    """A Response with the status 200."""

    body: object


class PackageResult(NamedTuple):
    """What a config gets from calling a package."""

    package: str
    name: str
    arguments: list[object]
    config: object  # what it is taken to be where a config is expected


class Pattern(NamedTuple):
    source: str
    flags: str


class Lazy:
    """A constant that is worked out when it is first used, so that the unused ones add no conditions."""

    def __init__(self, compute: Callable[[], object]) -> None:
        self._compute: Callable[[], object] | None = compute
        self._value: object = unknown("a constant that needs itself", NOWHERE, volatile=True)

    def get(self) -> object:
        if self._compute:
            compute, self._compute = self._compute, None
            self._value = compute()
        return self._value


class Scope:
    def __init__(self, module: Module, parent: Scope | None = None, *, is_function: bool = False) -> None:
        self.module, self.parent = module, parent
        self.function: Scope = self if is_function or parent is None else parent.function
        self.variables: dict[str, object] = {}

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope


class Function(NamedTuple):
    node: Node
    scope: Scope


def is_nullish(value: object) -> bool:
    return value is None or value is UNDEFINED


def holds(run: Run, value: object) -> bool:
    def is_true(known: object) -> bool:
        if isinstance(known, Text):
            return bool(known.data)
        return bool(known) if isinstance(known, int | float) else not is_nullish(known)

    return run.truthy(value, is_true)


def to_text(run: Run, value: object, span: Span) -> Text:
    value = run.known(value)
    if isinstance(value, Text):
        return value
    if isinstance(value, Unknown | Spread):
        return hole(value if isinstance(value, Unknown) else value.cause, FORM)
    if isinstance(value, list) and not isinstance(value, Members):
        return joined(run, value, literal(",", span), span)
    if (
        is_nullish(value)
        or isinstance(value, int)
        or (isinstance(value, float) and 0.001 < abs(value) < 1e15)
    ):
        return literal(
            "undefined" if value is UNDEFINED else "null" if value is None else str(value).lower(), span
        )
    return hole(unknown("an object", span, volatile=True), FORM)


def joined(run: Run, items: list[object], separator: Text, span: Span) -> Text:
    run.budget.spend(len(items))
    texts = [Text() if is_nullish(item) else to_text(run, item, span) for item in items]
    if b"\n" in separator.data:
        # Unknown items may be many lines.
        texts = [
            hole(item.cause._replace(opaque=True), FORM) if isinstance(item, Spread) else text
            for item, text in zip(items, texts, strict=True)
        ]
    return run.join([each for text in texts for each in (separator, text)][1:], span)


def anchored(run: Run, value: object, span: Span, seen: set[int] | None = None) -> object:
    """What comes from another file stands where the source uses it. Lists and objects are changed in place."""
    run.budget.spend(1)
    if isinstance(value, Text):
        return Text(_anchored_piece(piece, span) for piece in value.pieces)
    if isinstance(value, Unknown):
        return value._replace(span=span) if value.span == NOWHERE else value
    if isinstance(value, Spread):
        return Spread(value.cause._replace(span=span)) if value.cause.span == NOWHERE else value
    if isinstance(value, Reply):
        return Reply(anchored(run, value.body, span, seen))
    seen = set() if seen is None else seen
    if isinstance(value, list | Record) and id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, list):
            value[:] = [anchored(run, item, span, seen) for item in value]
        else:
            value.update({key: anchored(run, item, span, seen) for key, item in value.items()})
    return value


def _anchored_piece(piece: Piece, span: Span) -> Piece:
    if piece.span != NOWHERE:
        return piece
    return Piece(piece.data, span, hole=piece.hole and piece.hole._replace(span=span))


def let_escape(value: object, cause: Unknown, depth: int = 0) -> None:
    """Code that is not read may change what it is given."""
    inner = (
        list(value.values() if isinstance(value, Record) else value)
        if isinstance(value, list | Record)
        else []
    )
    if isinstance(value, Record):
        value.forget(cause)
    elif isinstance(value, list):
        value[:] = [Spread(cause)]
    for item in inner:
        let_escape(item, cause, depth + 1)

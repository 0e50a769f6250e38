"""Giving values to variables and properties, also through destructuring patterns."""

from collections.abc import Callable

from tree_sitter import Node

from robots_lint.sources.javascript.built_ins import BuiltIns
from robots_lint.sources.javascript.calls import REQUEST
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    UNINITIALISED,
    Function,
    Import,
    Members,
    Namespace,
    NotFollowed,
    Record,
    Scope,
    is_nullish,
    is_whole,
    to_index,
    to_text,
)
from robots_lint.sources.javascript.syntax import array_slots, children, code, field, unwrapped
from robots_lint.sources.symbolic.values import Unknown

_PROPERTIES = ("member_expression", "subscript_expression")
_WITH_DEFAULT = (
    "required_parameter",
    "optional_parameter",
    "assignment_pattern",
    "object_assignment_pattern",
)


class Bindings(BuiltIns):
    def assign(self, target: Node, compute: Callable[[], object], scope: Scope) -> object:
        """The owner of a property is worked out before its new value."""
        target = unwrapped(target)
        if target.type not in _PROPERTIES:
            value = compute()
            self.bind(target, value, scope, is_new=False)
            return value
        owner, key = self.owner_in(target, scope), self.key_in(target, scope)
        value = compute()
        self._set_property(owner, key, value, target, scope)
        return value

    def bind(self, pattern: Node, value: object, scope: Scope, *, is_new: bool) -> None:
        """With `is_new` it is a declaration, which may give a constant its value."""
        pattern = unwrapped(pattern)
        if pattern.type in ("identifier", "shorthand_property_identifier_pattern", "type_identifier"):
            self._set_variable(pattern, value, scope, is_new=is_new)
        elif pattern.type in _WITH_DEFAULT:
            default = pattern.child_by_field_name("value") or pattern.child_by_field_name("right")
            if default and (value is UNDEFINED or (isinstance(value, Unknown) and self.is_missing(value))):
                value = self.value(default, scope)
            self.bind(
                pattern.child_by_field_name("pattern") or field(pattern, "left"), value, scope, is_new=is_new
            )
        elif pattern.type == "object_pattern":
            self._bind_properties(pattern, value, scope, is_new=is_new)
        elif pattern.type == "array_pattern":
            self.bind_items(array_slots(pattern), self.iterated(value, pattern, scope), scope, is_new=is_new)
        elif pattern.type in _PROPERTIES:
            self.assign(pattern, lambda: value, scope)
        else:
            raise NotFollowed(self.not_followed(pattern, scope))

    def _set_variable(self, name: Node, value: object, scope: Scope, *, is_new: bool) -> None:
        variable = scope.find(code(name))
        if variable is None:
            raise self.unsupported(name, scope, "is not declared")
        if isinstance(variable, Import) or (variable.is_constant and not is_new):
            raise self.error(name.parent or name, scope, "it assigns to a constant")
        if variable.value is UNINITIALISED and not is_new and not variable.escape:
            raise self.error(name, scope, "it is used before its declaration has run")
        self.heap.set_variable(variable, value)

    def bind_items(
        self, patterns: list[Node | None], items: list[object], scope: Scope, *, is_new: bool
    ) -> None:
        items = list(items)
        for index, pattern in enumerate(patterns):
            if pattern is None:
                continue
            inner = pattern.child_by_field_name("pattern") or pattern
            if inner.type != "rest_pattern":
                self.bind(pattern, self.member(items, str(index), pattern, scope), scope, is_new=is_new)
            elif is_whole(items[:index]):
                self.bind(children(inner)[0], items[index:], scope, is_new=is_new)
            else:
                self.bind(children(inner)[0], self.some_item(items, pattern, scope), scope, is_new=is_new)

    def _bind_properties(self, pattern: Node, owner: object, scope: Scope, *, is_new: bool) -> None:
        if is_nullish(owner):
            raise self.error(pattern, scope, "it takes null or undefined apart")
        taken: list[str | Unknown] = []
        for entry in children(pattern):
            if entry.type == "rest_pattern":
                self.bind(children(entry)[0], self._without(owner, taken, entry, scope), scope, is_new=is_new)
                continue
            key = self.key(
                entry.child_by_field_name("key") or entry.child_by_field_name("left") or entry, scope
            )
            taken.append(key)
            value = self.member(owner, key, entry, scope)
            self.bind(entry.child_by_field_name("value") or entry, value, scope, is_new=is_new)

    def _without(self, owner: object, keys: list[str | Unknown], node: Node, scope: Scope) -> Record:
        rest = Record()
        self.copy_into(rest, owner, node, scope)
        for key in keys:
            self._remove(rest, key, node, scope)
        return rest

    def _remove(self, record: Record, key: str | Unknown, node: Node, scope: Scope) -> None:
        if isinstance(key, Unknown):
            self.heap.escape([record], key)
        elif self.heap.admits(record, [], self.span(node, scope)) and key not in record.escaped_keys:
            record.pop(key, None)

    def delete(self, target: Node, scope: Scope) -> object:
        if target.type in _PROPERTIES:
            owner, key = self.owner_in(target, scope), self.key_in(target, scope)
            if isinstance(owner, Record) and not isinstance(owner, Namespace):
                self._remove(owner, key, target, scope)
                return True
        return self._other(target.parent or target, scope)

    def _set_property(
        self, owner: object, key: str | Unknown, value: object, node: Node, scope: Scope
    ) -> None:
        if self.packages:
            owner = self.packages.as_config(owner)
        whole = node.parent or node
        if is_nullish(owner) or isinstance(owner, Namespace):
            raise self.error(whole, scope, "that property cannot be set")
        if isinstance(owner, Record):
            self.store(owner, key, value, node.child_by_field_name("property") or node, scope)
        elif isinstance(owner, Unknown):
            self._set_on_unknown(owner, key, value, whole, scope)
        elif isinstance(owner, Function):  # its properties are never known, so it need not escape itself
            self.give_up_on([value], whole, scope)
        elif not isinstance(owner, list):
            raise self.unsupported(whole, scope, "sets a property of a value that is not a plain object")
        elif not self._set_on_list(owner, key, value, node, scope):
            self.give_up_on([owner, value], whole, scope)

    def _set_on_list(
        self, items: list[object], key: str | Unknown, value: object, node: Node, scope: Scope
    ) -> bool:
        """False where it is not modelled."""
        if isinstance(key, Unknown) or isinstance(items, Members) or not is_whole(items):
            return False
        self.heap.admits(items, [value], self.span(node, scope))
        index = to_index(key)
        if index is not None and index <= len(items):
            items[index : index + 1] = [value]
            return True
        if key == "length" and type(value) is int and 0 <= value <= len(items):
            del items[value:]
            return True
        return False

    def _set_on_unknown(
        self, owner: Unknown, key: str | Unknown, value: object, node: Node, scope: Scope
    ) -> None:
        is_status = isinstance(key, str) and key in ("status", "statusCode")
        if owner.key.startswith(REQUEST) and is_status and value != 200:
            raise self.unsupported(node, scope, "may change the response")
        cause = self.give_up_on([value], node, scope)
        if "(" in owner.key:
            self.heap.recall(owner)
            self.heap.note_change(owner)
        elif isinstance(key, Unknown):
            self.heap.assign_unknown(owner.key, self.heap.fresh(cause), cause)
        elif owner.key == "process.env":
            self.heap.assign_unknown(f"{owner.key}.{key}", to_text(self.run, value, cause.span), cause)
        else:
            self.heap.assign_unknown(f"{owner.key}.{key}", self.heap.fresh(cause), cause)

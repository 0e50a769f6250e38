"""Putting off code whose conditions may not matter, since each condition doubles the number of runs.

Such code is tried without guessing. Where it would have to guess, it is skipped, and what it gives is `Postponed`. If
that is ever read, the reading starts again with the code marked as needed, so it always runs in its proper place.
"""

from collections.abc import Callable, Mapping
from functools import partial

from tree_sitter import Node

from robots_lint.sources.javascript.objects import Needed, Postponed, Record, Scope, Variable, is_object
from robots_lint.sources.javascript.statements import Statements
from robots_lint.sources.javascript.syntax import (
    Module,
    bound_names,
    can_jump_out,
    children,
    code,
    field,
    key_of,
    unwrapped,
)
from robots_lint.sources.symbolic.run import Run, WouldGuess
from robots_lint.sources.symbolic.values import Unknown

_MOST_NEEDED = 50
_LONG_LITERAL = 50  # nodes
_BRANCHING = ("if_statement", "switch_statement", "expression_statement", "for_in_statement")


class NeededCode:
    """What must run in its place. Each addition starts the reading again, so past a limit all code is needed."""

    def __init__(self) -> None:
        self._nodes: set[Node] = set()

    def add(self, node: Node) -> None:
        self._nodes.add(node)

    def __contains__(self, node: object) -> bool:
        return node in self._nodes or len(self._nodes) > _MOST_NEEDED


class Postponing(Statements):
    """A program's top level is put off if that changes nothing. In a config, any part is."""

    def __init__(self, run: Run, main: Module, constants: Mapping[str, bytes], needed: NeededCode) -> None:
        super().__init__(run, main, constants)
        self._needed = needed
        # In a config: code that was put off though it changes things, by the start of the keys that it left unknown.
        self.skipped_changes: dict[str, Node] = {}

    def skipped_code_behind(self, unknowns: list[Unknown]) -> list[Node]:
        """The postponed code that has left any of these values unknown, or a condition of this run."""
        keys = [value.key for value in (*unknowns, *(condition.subject for condition in self.run.conditions))]
        return [
            node for start, node in self.skipped_changes.items() if any(key.startswith(start) for key in keys)
        ]

    def _can_postpone(self, scope: Scope) -> bool:
        return not self.open_tries and (self.packages is not None or scope.parent is None)

    def attempt(self, node: Node, scope: Scope, evaluate: Callable[[], object]) -> object:
        """What `evaluate` gives for the node, or Postponed."""
        if not self._can_postpone(scope):
            return evaluate()
        may_guess, self.run.may_guess = self.run.may_guess, node in self._needed
        try:
            return evaluate()
        except WouldGuess:
            pass
        finally:
            self.run.may_guess = may_guess
        # Only now, since finding what the code can reach may need an import that was put off too.
        return self._postponed(node, scope)

    def _postponed(self, node: Node, scope: Scope) -> Postponed:
        reach = self.heap.reach().add_code(node, scope)
        if node.type == "variable_declarator":
            own = [scope.find(name) for name in bound_names(node)]
            reach.variables = [variable for variable in reach.variables if variable not in own]
        cause = self.not_followed(node, scope)._replace(key=f"<postponed {node.id}>")
        if reach.can_change_things and self.packages is None:
            raise Needed(node)
        if self.provide and scope.parent and reach.may_end_a_request:
            raise Needed(node)
        if reach.can_change_things or reach.read_containers or reach.unknowns:
            self.skipped_changes[cause.key] = node
        self.heap.release(reach, cause)
        return Postponed(node, self.run)

    def execute(self, node: Node, scope: Scope) -> None:
        if node.type in _BRANCHING and self._can_postpone(scope) and not can_jump_out(node):
            self.attempt(node, scope, partial(super().execute, node, scope))
        else:
            super().execute(node, scope)

    def declare(self, declarator: Node, scope: Scope) -> None:
        evaluate = partial(super().declare, declarator, scope)
        outcome = self.attempt_unless_data(declarator, field(declarator, "value"), scope, evaluate)
        if not isinstance(outcome, Postponed):
            return
        for name in bound_names(declarator):
            variable = scope.find(name)
            assert isinstance(variable, Variable)
            self.heap.set_variable(variable, outcome)

    def attempt_unless_data(
        self, node: Node, value: Node, scope: Scope, evaluate: Callable[[], object]
    ) -> object:
        """A long literal in an imported file is seldom used, and would cost its steps in every run."""
        is_imported = scope.parent is None and scope.module is not self.main
        is_literal = unwrapped(value).type in ("object", "array") and value.descendant_count > _LONG_LITERAL
        if not is_imported or not is_literal or node in self._needed:
            return self.attempt(node, scope, evaluate)
        if scope.module.is_json:  # it has nothing to look for, and can be very long
            return Postponed(node, self.run)
        if not self.heap.reach().add_code(value, scope).can_change_things:
            return self._postponed(node, scope)
        return self.attempt(node, scope, evaluate)

    def property_value(self, key: str | Unknown, node: Node, scope: Scope) -> object:
        return self.attempt(node, scope, partial(super().property_value, key, node, scope))

    def spread_entry(self, record: Record, entry: Node, scope: Scope) -> None:
        spread = partial(super().spread_entry, record, entry, scope)
        keys = _possible_keys(children(entry)[0]) if self.packages else None
        if keys is None or any(is_object(record.get(key)) for key in keys):
            spread()
        elif isinstance(outcome := self.attempt(entry, scope, spread), Postponed):
            record.update(dict.fromkeys(keys, outcome))


def _possible_keys(node: Node) -> list[str] | None:
    """Of `test && {a}` or `test ? {a} : {b}`. None where the syntax does not tell."""
    node = unwrapped(node)
    if node.type in ("undefined", "null"):
        return []
    if node.type == "binary_expression" and code(field(node, "operator")) == "&&":
        return _possible_keys(field(node, "right"))
    if node.type == "ternary_expression":
        first, second = _possible_keys(field(node, "consequence")), _possible_keys(field(node, "alternative"))
        return None if first is None or second is None else first + second
    names = [key_of(entry) for entry in children(node)]
    if node.type != "object" or not all(name.type.endswith("property_identifier") for name in names):
        return None
    return [code(name) for name in names]

"""JavaScript's operators."""

import re
from abc import abstractmethod

from tree_sitter import Node

from robots_lint.sources.javascript.expressions import Expressions
from robots_lint.sources.javascript.modules import code, descendants, field
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Record,
    Scope,
    holds,
    is_nullish,
    to_text,
)
from robots_lint.sources.symbolic.run import NULLISH, TRUTHY
from robots_lint.sources.symbolic.values import (
    Text,
    Unknown,
    literal,
)

_EFFECTS = (
    "call_expression",
    "new_expression",
    "assignment_expression",
    "augmented_assignment_expression",
    "update_expression",
)
_ORDERINGS = {"<": float.__lt__, ">": float.__gt__, "<=": float.__le__, ">=": float.__ge__}
_LARGEST_INTEGER = 2**53


class Operators(Expressions):
    @abstractmethod
    def assign(self, pattern: Node, value: object, scope: Scope, target: Scope | None) -> None: ...

    def _ternary_expression(self, node: Node, scope: Scope) -> object:
        is_true = holds(self.run, self.value(field(node, "condition"), scope))
        return self.value(field(node, "consequence" if is_true else "alternative"), scope)

    def _unary_expression(self, node: Node, scope: Scope) -> object:
        operator = code(field(node, "operator"))
        if operator == "delete":
            raise self.unsupported(node, scope)
        value = self.run.known(self.value(field(node, "argument"), scope))
        if operator in ("!", "void"):
            return not holds(self.run, value) if operator == "!" else UNDEFINED
        if operator == "-" and type(value) is int and value:
            return -value
        kinds = {
            Text: "string",
            bool: "boolean",
            int: "number",
            float: "number",
            Function: "function",
            type(UNDEFINED): "undefined",
        }
        if operator == "typeof" and not isinstance(value, Unknown):
            return literal(kinds.get(type(value), "object"), self.span(node, scope))
        return self.result(node, scope, operator, [value])

    def _binary_expression(self, node: Node, scope: Scope) -> object:
        operator, left = code(field(node, "operator")), self.value(field(node, "left"), scope)
        return self.operate(operator, left, node, scope)

    def operate(self, operator: str, left: object, node: Node, scope: Scope) -> object:
        right = field(node, "right")
        if operator == "&&":
            return self.value(right, scope) if holds(self.run, left) else self._falsy(left)
        if operator in ("||", "??"):
            return self._fallback(operator, left, node, scope)
        a, b = self.run.known(left), self.run.known(self.value(right, scope))
        if operator in ("===", "!==", "==", "!="):
            return self.equal(a, b, node, scope, strict=len(operator) == 3) == (operator[0] == "=")
        if operator == "+" and (isinstance(a, Text) or isinstance(b, Text)):
            span = self.span(node, scope)
            return self.run.join([to_text(self.run, a, span), to_text(self.run, b, span)], span)
        if type(a) is int and type(b) is int and max(abs(a), abs(b)) ** 2 < _LARGEST_INTEGER:
            if operator in _ORDERINGS:
                return _ORDERINGS[operator](float(a), float(b))
            if operator in ("+", "-", "*"):
                return a + b if operator == "+" else a - b if operator == "-" else a * b
        return self.result(node, scope, operator, [a, b])

    def _falsy(self, value: object) -> object:
        """A false value spreads into nothing and prints no rule, whichever it is."""
        value = self.run.settled(value)
        return value._replace(is_false=True) if isinstance(value, Unknown) else value

    def _fallback(self, operator: str, left: object, node: Node, scope: Scope) -> object:
        def is_kept(value: object) -> bool:
            if operator == "||":
                return holds(self.run, value)
            return not (self.run.ask(value, NULLISH) if isinstance(value, Unknown) else is_nullish(value))

        right = field(node, "right")
        if isinstance(self.run.known(left), Unknown) and not any(
            each.type in _EFFECTS for each in descendants(right)
        ):
            return self.run.fallback(
                left, self.value(right, scope), is_kept, code(node), self.span(node, scope)
            )
        left = self.run.settled(left)
        return left if is_kept(left) else self.value(right, scope)

    def equal(self, a: object, b: object, node: Node, scope: Scope, *, strict: bool = True) -> bool:
        a, b = self.run.settled(a), self.run.settled(b)
        if any(isinstance(side, Text) for side in (a, b)) and any(map(is_nullish, (a, b))):
            return False
        is_variable = any(
            isinstance(side, Unknown) and re.fullmatch(r"process\.env\.\w+", side.key) for side in (a, b)
        )
        if is_variable and any(isinstance(side, int | float) for side in (a, b)):  # it is a string, or unset
            return not strict and self.run.ask(self.result(node, scope, "==", [a, b]), TRUTHY)
        left, right = (None if side is UNDEFINED else side for side in (a, b))
        answer = self.run.equal(left, right, code(node), self.span(node, scope))
        if answer is not None:
            return answer
        if isinstance(a, Text) and isinstance(b, Text):
            return a.data == b.data
        if is_nullish(a) or is_nullish(b):
            return a is b or (not strict and is_nullish(a) and is_nullish(b))
        if type(a) is type(b):
            return a is b if isinstance(a, list | Record | Function) else a == b
        return not strict and self.run.ask(
            self.result(node, scope, "==", [a, b])._replace(volatile=True), TRUTHY
        )

    def _assignment_expression(self, node: Node, scope: Scope) -> object:
        value = self.value(field(node, "right"), scope)
        self.assign(field(node, "left"), value, scope, None)
        return value

    def _augmented_assignment_expression(self, node: Node, scope: Scope) -> object:
        left = field(node, "left")
        if any(each.type in _EFFECTS for each in descendants(left)):
            raise self.unsupported(node, scope)
        value = self.operate(code(field(node, "operator"))[:-1], self.value(left, scope), node, scope)
        self.assign(left, value, scope, None)
        return value

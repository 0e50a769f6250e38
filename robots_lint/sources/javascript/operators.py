"""JavaScript's operators."""

import math
import operator
import re
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress

from tree_sitter import Node

from robots_lint.sources.javascript.expressions import Expressions
from robots_lint.sources.javascript.objects import (
    LARGEST_INTEGER,
    UNDEFINED,
    Function,
    Native,
    NotFollowed,
    Promise,
    Provided,
    Record,
    Scope,
    Thrown,
    awaited,
    holds,
    is_nullish,
    is_object,
    to_number,
    to_text,
)
from robots_lint.sources.javascript.strings import is_request_host
from robots_lint.sources.javascript.syntax import children, code, contains, field, unwrapped
from robots_lint.sources.symbolic.run import NULLISH, TRUTHY
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported, literal, plain

_EFFECTS = """call_expression new_expression assignment_expression augmented_assignment_expression update_expression
    await_expression delete""".split()
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}
_ORDERINGS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_TYPE_NAMES = {
    Text: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    Function: "function",
    Native: "function",
}
_ENVIRONMENT_VARIABLE = re.compile(r"process\.env\.\w+")
_ONLY_IN_BROWSERS = ("window", "document")


class Operators(Expressions):
    @abstractmethod
    def assign(self, target: Node, compute: Callable[[], object], scope: Scope) -> object: ...

    @abstractmethod
    def delete(self, target: Node, scope: Scope) -> object: ...

    def _ternary_expression(self, node: Node, scope: Scope) -> object:
        is_true = holds(self.run, self.value(field(node, "condition"), scope))
        return self.value(field(node, "consequence" if is_true else "alternative"), scope)

    def _await_expression(self, node: Node, scope: Scope) -> object:
        operand = children(node)[0]
        value = self.value(operand, scope)
        if not scope.function.is_awaited:  # the rest of the function runs at some later time
            raise NotFollowed(self.not_followed(node, scope))
        if isinstance(value, Promise | Unknown) and unwrapped(operand).type != "call_expression":
            self.may_throw(node, scope)
        return awaited(value)

    def _unary_expression(self, node: Node, scope: Scope) -> object:
        sign, operand = code(field(node, "operator")), unwrapped(field(node, "argument"))
        if sign == "delete":
            return self.delete(operand, scope)
        if sign == "typeof":
            return self._type_of(operand, node, scope)
        value = self.run.known(self.value(operand, scope))
        if sign == "!":
            return not holds(self.run, value)
        if sign == "void":
            return UNDEFINED
        if sign == "-" and type(value) is int and value:
            return -value
        return self.result(node, scope, sign, [value])

    def _type_of(self, operand: Node, node: Node, scope: Scope) -> object:
        span = self.span(node, scope)
        if operand.type == "identifier" and scope.find(code(operand)) is None:
            if code(operand) in _ONLY_IN_BROWSERS:
                return literal("undefined", span)
            return self.result(node, scope, f"typeof {code(operand)}", [])
        value = self.run.known(self.value(operand, scope))
        if isinstance(value, Unknown):
            return self.result(node, scope, "typeof", [value])
        if value is UNDEFINED:
            return literal("undefined", span)
        return literal(_TYPE_NAMES.get(type(value), "object"), span)

    def _binary_expression(self, node: Node, scope: Scope) -> object:
        sign, left = code(field(node, "operator")), self.value(field(node, "left"), scope)
        if sign == "&&":
            return self.value(field(node, "right"), scope) if holds(self.run, left) else self._falsy(left)
        if sign in ("||", "??"):
            return self._fallback(sign, left, node, scope)
        return self._operate(sign, left, self.value(field(node, "right"), scope), node, scope)

    def _operate(self, sign: str, a: object, b: object, node: Node, scope: Scope) -> object:
        a, b = self.run.known(a), self.run.known(b)
        if sign in ("===", "==", "!==", "!="):
            return self.equal(a, b, node, scope, strict=len(sign) == 3) == sign.startswith("=")
        if sign == "+" and any(isinstance(side, Text) or type(side) is list for side in (a, b)):
            span = self.span(node, scope)
            return self.run.join([to_text(self.run, a, span), to_text(self.run, b, span)], span)
        self.heap.inspect([a, b])
        if sign == "in" and isinstance(b, Record) and plain(a) in (b.known_keys() or ()):
            return True
        if sign == "instanceof" and isinstance(b, Provided) and not isinstance(a, Unknown):
            return isinstance(a, Provided) and a.kind == b.kind
        if isinstance(a, int | float) and isinstance(b, int | float):
            if sign in _ORDERINGS:
                return _ORDERINGS[sign](a, b)
            if sign in _ARITHMETIC and (b or sign not in "/%"):
                number = _ARITHMETIC[sign](float(a), float(b))
                if abs(number) < LARGEST_INTEGER:
                    return to_number(number)
        return self.result(node, scope, sign, [a, b])

    def _falsy(self, value: object) -> object:
        """A false value spreads into nothing and prints no rule, whichever it is."""
        value = self.run.settled(value)
        if isinstance(value, Text):
            return Text()
        return value._replace(is_false=True) if isinstance(value, Unknown) else value

    def is_missing(self, value: object) -> bool:
        value = self.run.settled(value)
        return self.run.ask(value, NULLISH) if isinstance(value, Unknown) else is_nullish(value)

    def _keeps(self, sign: str, value: object) -> bool:
        """Whether `||`, `??` or `&&` gives its left side."""
        if sign == "??":
            return not self.is_missing(value)
        return holds(self.run, value) == (sign == "||")

    def _fallback(self, sign: str, left: object, node: Node, scope: Scope) -> object:
        right, left = field(node, "right"), self.run.known(left)
        if is_request_host(left):
            return left
        if isinstance(left, Unknown) and sign in self.passed_tests.get(left.settle, ()):
            return left
        if isinstance(left, Unknown) and not contains(right, *_EFFECTS):
            # If the right side fails, then it matters whether it is reached.
            with suppress(Thrown, Unsupported):
                return self._later_choice(sign, left, self.value(right, scope), node, scope)
        left = self.run.settled(left)
        return left if self._keeps(sign, left) else self.value(right, scope)

    def _later_choice(self, sign: str, left: Unknown, right: object, node: Node, scope: Scope) -> object:
        span = self.span(node, scope)
        choice = self.run.fallback(left, right, lambda value: self._keeps(sign, value), code(node), span)
        if isinstance(choice, Unknown) and choice.settle and choice.settle is not left.settle:
            passed = set(self.passed_tests.get(right.settle, ())) if isinstance(right, Unknown) else {"??"}
            if isinstance(right, Text) and any(not piece.hole for piece in right.pieces):
                passed.add("||")
            self.passed_tests[choice.settle] = passed if sign == "||" else passed - {"||"}
        return choice

    def equal(self, a: object, b: object, node: Node, scope: Scope, *, strict: bool = True) -> bool:
        a, b = self.run.settled(_unprinted(a, b)), self.run.settled(_unprinted(b, a))
        self.heap.inspect([a, b])
        for one, other in ((a, b), (b, a)):
            if isinstance(one, Text) and (is_nullish(other) or (strict and not _may_be_string(other))):
                return False
            if _is_environment_variable(one) and not _may_be_string(other) and other is not UNDEFINED:
                if strict:
                    return False
                if other is not None:
                    return self.run.ask(self.result(node, scope, "==", [a, b]), TRUTHY)
            if isinstance(one, Unknown) and (is_object(other) or (strict and other is None)):
                return self.run.ask(self.result(node, scope, "===", [a, b]), TRUTHY)
        left, right = (None if side is UNDEFINED else side for side in (a, b))
        answer = self.run.equal(left, right, code(node), self.span(node, scope))
        if answer is not None:
            return answer
        if isinstance(a, Text) and isinstance(b, Text):
            return a.data == b.data
        if is_nullish(a) and is_nullish(b):
            return a is b or not strict
        if is_nullish(a) or is_nullish(b) or (is_object(a) and is_object(b)):
            return a is b
        if isinstance(a, int | float) and isinstance(b, int | float):
            return a == b and (not strict or isinstance(a, bool) == isinstance(b, bool))
        return not strict and self.run.ask(self.heap.fresh(self.result(node, scope, "==", [a, b])), TRUTHY)

    def _assignment_expression(self, node: Node, scope: Scope) -> object:
        return self.assign(field(node, "left"), lambda: self.value(field(node, "right"), scope), scope)

    def _augmented_assignment_expression(self, node: Node, scope: Scope) -> object:
        target, right = field(node, "left"), field(node, "right")
        sign = code(field(node, "operator")).removesuffix("=")
        if contains(target, *_EFFECTS):  # it would run twice below
            return self._other(node, scope)
        old = self.value(target, scope)
        if sign not in ("||", "??", "&&"):
            return self.assign(
                target, lambda: self._operate(sign, old, self.value(right, scope), node, scope), scope
            )
        if self._keeps(sign, old):
            return old
        return self.assign(target, lambda: self.value(right, scope), scope)

    def _update_expression(self, node: Node, scope: Scope) -> object:
        target = field(node, "argument")
        old = None if contains(target, *_EFFECTS) else self.value(target, scope)
        if type(old) is not int:
            return self._other(node, scope)
        new = old + 1 if code(field(node, "operator")) == "++" else old - 1
        self.assign(target, lambda: new, scope)
        return old if target.start_byte == node.start_byte else new


def _unprinted(value: object, other: object) -> object:
    """`String(process.env.X) === "word"` is a test of the variable itself."""
    only_part = value.pieces[0].hole if isinstance(value, Text) and len(value.pieces) == 1 else None
    is_word = plain(other) not in (None, "undefined")
    return only_part if is_word and _is_environment_variable(only_part) else value


def _may_be_string(value: object) -> bool:
    return isinstance(value, Text | Unknown)


def _is_environment_variable(value: object) -> bool:
    """Such a value is a string, or undefined."""
    return isinstance(value, Unknown) and bool(_ENVIRONMENT_VARIABLE.fullmatch(value.key))

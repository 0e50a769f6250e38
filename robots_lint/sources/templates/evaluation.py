"""The value of an expression in a template, but for members and calls."""

import re
from collections import ChainMap
from collections.abc import Callable

from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.symbolic.run import NULLISH, TRUTHY, Run
from robots_lint.sources.symbolic.values import (
    ABSENT,
    Text,
    Unknown,
    hole,
    is_unknown,
    literal,
    plain,
    result_of,
    unknown,
)
from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.blade import ENVIRONMENT
from robots_lint.sources.templates.engines import Engine
from robots_lint.sources.templates.facts import Facts
from robots_lint.sources.templates.nodes import Expr, Symbol, Undefined
from robots_lint.text import decode, shorten

_NUMBER = rb"\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*"
_RUBY_STRINGS = r"Rails\.env|ENV\W.*[\])]"  # which never equal a symbol
_ENVIRONMENT_VARIABLE = r"ENV\W|(?:get)?env\(|process\.env\b"


def has_unknown(value: object) -> bool:
    return any(map(is_unknown, value)) if isinstance(value, list) else is_unknown(value)


class Evaluator:
    """An `Expr.op` names one of its methods, with `_` in front."""

    def __init__(self, run: Run, data: bytes, engine: Engine, facts: Facts) -> None:
        self.run, self.data, self.engine, self.facts = run, data, engine, facts
        self.dialect = engine.dialect
        self.scope: ChainMap[str, object] = ChainMap({})

    def source(self, span: Span) -> str:
        return " ".join(decode(self.data[span[0] : span[1]]).split())

    def value(self, expr: Expr) -> object:
        self.run.budget.spend(1)
        method = getattr(self, f"_{expr.op}")
        if not self.run.has_settings or expr.op == "constant":
            return method(expr)
        return self.named(self.source(expr.span), expr.span, lambda: method(expr))

    def named(self, name: str, span: Span, evaluate: Callable[[], object]) -> object:
        """A value that `[environments]` can give by this name, unless the site's own files give it."""
        is_site_known = self.run.environment_name == PRODUCTION or not self.facts.only_production

        def compared() -> object:
            value = evaluate()
            if not (is_site_known and isinstance(value, Unknown)):
                return value
            for label in (name, value.name):
                if isinstance(value.committed, Text | int | list) and self.run.setting(label) is not None:
                    self.run.compare_with_setting(label, value.committed, span)
                    return value.committed
            return value

        return self.run.named(name, span, compared)

    def from_site(self, value: object, name: str, span: Span) -> object:
        """A list from the site's own files is no constant of the source, so `[environments]` has a say."""
        if isinstance(value, list) and self.run.setting(name) is not None:
            return unknown(name, span)._replace(committed=value)
        return value

    def give_up(self, span: Span, why: str = "", advice: str = "") -> Unknown:
        """Code that is not modelled can change any variable or fail the build, so the whole run is undecided."""
        code = self.source(span)
        why = why or f"is not something that the reader knows {self.dialect.name} to do with such values"
        self.run.pass_over(span, f"`{shorten(code, 80)}` {why}", advice)
        return unknown(code, span, volatile=True)

    def result(self, expr: Expr, operands: list[object]) -> Unknown:
        return result_of(self.source(expr.span), expr.span, f"{expr.op} {expr.value}", operands)

    def not_modelled(self, expr: Expr, operands: list[object]) -> Unknown:
        """The value of an operation that changes nothing. On operands that are all known, it can be a type error."""
        if any(map(has_unknown, operands)):
            return self.result(expr, operands)
        return self.give_up(expr.span)

    def holds(self, value: object) -> bool:
        return self.run.truthy(value, self._is_true)

    def _is_true(self, value: object) -> bool:
        false = self.dialect.false
        if value is None or isinstance(value, bool) or false == dialects.NONE:
            return value is not None and value is not False
        if isinstance(value, Text):
            return bool(value.data) and not (false == dialects.PHP and value.data == b"0")
        return bool(value) or (false == dialects.SCRIPT and isinstance(value, list | dict))

    def is_nothing(self, value: object) -> bool:
        value = self.run.settled(value)
        if not isinstance(value, Unknown):
            return value is None
        if re.match(_ENVIRONMENT_VARIABLE, value.name):
            return self.run.ask(value, NULLISH)
        return not self.run.is_set(value, "set")

    def operand(self, expr: Expr) -> object:
        """A value to compute with or to print: there, what the site's config says is taken as it stands."""
        value = self.run.known(self.value(expr))
        if not isinstance(value, Unknown) or value.committed is ABSENT or isinstance(value.committed, dict):
            return value
        return value.committed

    def to_text(self, value: object, span: Span) -> Text:
        if isinstance(value, Text):
            return value
        if type(value) is int:
            return literal(str(value), span)
        if value is None and self.dialect.prints_nothing:
            return literal("", span)
        if isinstance(value, bool):
            return literal(self.dialect.printed_true if value else self.dialect.printed_false, span)
        if isinstance(value, list):
            value = self.give_up(span, "prints a list, which the reader does not follow")
        if not isinstance(value, Unknown):
            value = result_of(self.source(span), span, "print", [value])
        return hole(value._replace(span=span), self.dialect.form)

    def _constant(self, expr: Expr) -> object:
        return expr.value

    def _unknown(self, expr: Expr) -> object:
        """Code that was not understood, and so has made the template undecided already."""
        return unknown(self.source(expr.span), expr.span, volatile=True)

    def _outside(self, expr: Expr) -> object:
        """What a tag such as `{% url "sitemap" %}` gives."""
        return unknown(self.source(expr.span), expr.span)

    def _unfollowed(self, expr: Expr) -> object:
        """A table or a keyword argument, which is followed no further than its values."""
        return self.result(expr, [self.value(arg) for arg in expr.args])._replace(volatile=True)

    def _variable(self, expr: Expr) -> object:
        name = str(expr.value)
        if name in self.scope:
            return self.scope[name]
        return self.from_site(self.facts.variable(name, expr.span), name, expr.span)

    def _list(self, expr: Expr) -> object:
        return [self.value(arg) for arg in expr.args]

    def _not(self, expr: Expr) -> object:
        return not self.holds(self.value(expr.args[0]))

    def _and(self, expr: Expr) -> object:
        return self._logic(expr, stops_at=False)

    def _or(self, expr: Expr) -> object:
        return self._logic(expr, stops_at=True)

    def _logic(self, expr: Expr, *, stops_at: bool) -> object:
        left = self.value(expr.args[0])
        if not self.dialect.logic_gives_operands:
            return stops_at if self.holds(left) == stops_at else self.holds(self.value(expr.args[1]))
        if stops_at and expr.args[1].op == "constant":
            return self.fallback(expr, left, self.holds)
        return left if self.holds(left) == stops_at else self.value(expr.args[1])

    def _either(self, expr: Expr) -> object:
        return self.fallback(expr, self.value(expr.args[0]), self.holds)

    def _otherwise(self, expr: Expr) -> object:
        return self.fallback(expr, self.value(expr.args[0]), lambda value: not self.is_nothing(value))

    def fallback(self, expr: Expr, left: object, is_kept: Callable[[object], bool]) -> object:
        """`left`, or else the second operand."""
        return self.run.fallback(left, self.value(expr.args[1]), is_kept, self.source(expr.span), expr.span)

    def _choose(self, expr: Expr) -> object:
        test, then, otherwise = expr.args
        if self.dialect is dialects.GO:  # `cond` is a function, so either operand can fail the build
            values = [self.value(then), self.value(otherwise)]
            return values[0] if self.holds(self.value(test)) else values[1]
        return self.value(then if self.holds(self.value(test)) else otherwise)

    def _equals(self, expr: Expr) -> object:
        a, b = self.value(expr.args[0]), self.value(expr.args[1])
        return self.equal(expr, a, b, is_strict=expr.value in ("===", "!=="))

    def equal(self, expr: Expr, a: object, b: object, *, is_strict: bool = False) -> bool:
        is_loose = self.dialect.is_loose and not is_strict
        for side, other in ((a, b), (b, a)):
            if not isinstance(side, Unknown):
                continue
            if isinstance(other, Symbol) and re.fullmatch(_RUBY_STRINGS, side.name):
                return False
            if other is None and isinstance(self.run.settled(side), Unknown):
                return self._equals_nothing(expr, side, is_loose=is_loose)
        answer = self.run.equal(a, b, self.source(expr.span), expr.span)
        if answer is None:
            answer = self._known_equal(self.run.settled(a), self.run.settled(b), is_loose=is_loose)
        if answer is None:
            return self.run.ask(self.result(expr, [a, b])._replace(volatile=True), TRUTHY)
        return answer

    def _equals_nothing(self, expr: Expr, value: Unknown, *, is_loose: bool) -> bool:
        if is_loose and self.dialect.false == dialects.PHP:
            return not self.holds(value)
        if self.dialect is dialects.JINJA or (self.dialect.false == dialects.SCRIPT and not is_loose):
            # Here an undefined variable is not null.
            is_defined = self.run.is_set(value, "defined")
            if "undefined" in (self.source(arg.span) for arg in expr.args):
                return not is_defined
            return is_defined and self.is_nothing(value)
        return self.is_nothing(value)

    def _known_equal(self, a: object, b: object, *, is_loose: bool) -> bool | None:
        """None where the language's rule for such operands is not modelled."""
        if isinstance(a, Text) and isinstance(b, Text):
            if type(a) is not type(b):
                return False
            are_numbers = re.fullmatch(_NUMBER, a.data) and re.fullmatch(_NUMBER, b.data)
            if are_numbers and is_loose and self.dialect.false == dialects.PHP:
                return float(a.data) == float(b.data)
            return a.data == b.data
        is_script = self.dialect.false == dialects.SCRIPT
        if a is None and b is None and is_script and not is_loose:
            return None  # one can be null, and the other undefined
        if type(a) is type(b):
            return None if isinstance(a, list | dict) else a == b
        has_word = any(re.match(r"[A-HJ-Za-z/]", plain(side) or "") for side in (a, b))
        if is_script and has_word and bool in (type(a), type(b)):
            return False  # in JavaScript, a word other than Infinity is no number
        if not is_loose and any(side is None or isinstance(side, Text) for side in (a, b)):
            return False
        return None

    def _compare(self, expr: Expr) -> object:
        a, b = operands = [self.operand(arg) for arg in expr.args]
        if not (type(a) is int and type(b) is int):
            return self.not_modelled(expr, operands)
        return {"<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b}[str(expr.value)]

    def _contains(self, expr: Expr) -> object:
        whole, part = self.operand(expr.args[0]), self.value(expr.args[1])
        if isinstance(whole, list):
            self.run.budget.spend(len(whole))
            is_strict = self.dialect.false == dialects.SCRIPT
            return any(self.equal(expr, part, item, is_strict=is_strict) for item in whole)
        if whole is None and self.dialect in (dialects.LIQUID, dialects.GO):
            return False
        text, piece = plain(whole), plain(self.run.known(part))
        if text is None or piece is None:
            return self.not_modelled(expr, [whole, part])
        return piece in text

    def _environment(self, expr: Expr) -> object:
        """Laravel's name of the environment, or whether it is one of the operands."""
        names: list[object] = []
        for value in map(self.value, expr.args):
            names += value if isinstance(value, list) else [value]
        subject = unknown(ENVIRONMENT, expr.span)
        if not expr.args:
            return subject
        if any("*" in (plain(name) or "*") for name in names):
            return self.result(expr, names)
        return any(self.equal(expr, subject, name) for name in names)

    def _typeof(self, expr: Expr) -> object:
        value = self.operand(expr.args[0])
        if isinstance(value, Unknown) and not self.run.is_set(value, "defined"):
            return literal("undefined", expr.span)
        if isinstance(value, Text):
            return literal("string", expr.span)
        return self.result(expr, [value])

    def _join_texts(self, expr: Expr) -> object:
        return self._joined(expr, [self.operand(arg) for arg in expr.args])

    def _joined(self, expr: Expr, operands: list[object]) -> object:
        if self.dialect.false == dialects.SCRIPT and any(operand is None for operand in operands):
            return self.give_up(expr.span)  # JavaScript writes "null" or "undefined"
        texts = [self.to_text(operand, arg.span) for operand, arg in zip(operands, expr.args, strict=True)]
        return self.run.join(texts, expr.span)

    def _plus(self, expr: Expr) -> object:
        a, b = operands = [self.operand(arg) for arg in expr.args]
        is_script = self.dialect.false == dialects.SCRIPT
        if type(a) is int and type(b) is int:
            return a + b
        if isinstance(a, list) and isinstance(b, list) and not is_script:
            self.run.budget.spend(len(a) + len(b))
            return [*a, *b]
        if isinstance(a, Symbol | Undefined) or isinstance(b, Symbol | Undefined):
            return self.give_up(expr.span)
        if not (isinstance(a, Text) or isinstance(b, Text)):
            return self.not_modelled(expr, operands)
        if is_script or all(isinstance(operand, Text | Unknown) for operand in operands):
            return self._joined(expr, operands)
        return self.give_up(expr.span)

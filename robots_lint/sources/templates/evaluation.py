"""The value of an expression in a template, but for calls."""

import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable
from typing import cast

from robots_lint.sources.environments import PRODUCTION, is_production, names_environment
from robots_lint.sources.symbolic.run import NULLISH, TRUTHY, Run
from robots_lint.sources.symbolic.values import (
    ABSENT,
    Span,
    Text,
    Unknown,
    hole,
    literal,
    plain,
    result_of,
    unknown,
)
from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.blade import ENVIRONMENT
from robots_lint.sources.templates.dialects import Dialect
from robots_lint.sources.templates.facts import Facts
from robots_lint.sources.templates.nodes import Expr
from robots_lint.text import decode, shorten

_NUMBER = rb"\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*"
_RUBY_STRINGS = r"Rails\.env|ENV\W.*[\])]"  # which never equal a symbol


class Evaluator(ABC):
    """An `Expr.op` names one of its methods, with `_` in front."""

    def __init__(self, run: Run, data: bytes, dialect: Dialect, facts: Facts) -> None:
        self.run, self.data, self.dialect, self._facts = run, data, dialect, facts
        self.scope: ChainMap[str, object] = ChainMap({})

    @abstractmethod
    def _apply(self, expr: Expr, name: str, args: list[object]) -> object: ...

    def source(self, span: Span) -> str:
        return " ".join(decode(self.data[span[0] : span[1]]).split())

    def value(self, expr: Expr) -> object:
        self.run.budget.spend(1)
        method = getattr(self, f"_{expr.op}")
        if not self.run.has_settings or expr.op == "constant":
            return method(expr)
        return self.named(self.source(expr.span), expr.span, lambda: method(expr))

    def holds(self, value: object) -> bool:
        return self.run.truthy(value, self._is_true)

    def _is_true(self, value: object) -> bool:
        false = self.dialect.false
        if value is None or isinstance(value, bool) or false == dialects.NONE:
            return value is not None and value is not False
        if isinstance(value, Text):
            return bool(value.data) and not (false == dialects.PHP and value.data == b"0")
        return bool(value) or (false == dialects.SCRIPT and isinstance(value, list))

    def operand(self, expr: Expr) -> object:
        """A value to compute with or to print: there, what the site's config says is taken as it stands."""
        value = self.run.known(self.value(expr))
        is_committed = isinstance(value, Unknown) and value.committed is not ABSENT
        return (
            value.committed
            if isinstance(value, Unknown) and is_committed and not isinstance(value.committed, dict)
            else value
        )

    def to_text(self, value: object, span: Span) -> Text:
        if isinstance(value, Text):
            return value
        if type(value) is int or (value is None and self.dialect.prints_nothing):
            return literal("" if value is None else str(value), span)
        if not isinstance(value, Unknown):
            value = result_of(self.source(span), span, "print", value if isinstance(value, list) else [value])
        return hole(value._replace(span=span), self.dialect.form)

    def _result(self, expr: Expr, args: list[object]) -> Unknown:
        return result_of(self.source(expr.span), expr.span, f"{expr.op} {expr.value}", args)

    def _constant(self, expr: Expr) -> object:
        return expr.value

    def _unknown(self, expr: Expr) -> object:
        words, has_lines = cast("tuple[tuple[str, ...], bool]", expr.value)
        own = [self.scope[word] for word in words if word in self.scope]
        text = self.source(expr.span)
        if (
            any(isinstance(value, list | Text) for value in own)
            and self.dialect is not dialects.GO
            and self.dialect is not dialects.LIQUID
        ):
            self.run.pass_over(expr.span, f"`{shorten(text, 80)}` is code that the reader does not follow")
        result = result_of(text, expr.span, text, own)
        return result._replace(opaque=result.opaque or has_lines)

    def _variable(self, expr: Expr) -> object:
        name = str(expr.value)
        if name in self.scope:
            return self.scope[name]
        return self._from_site(self._facts.variable(name, expr.span), name, expr.span)

    def _from_site(self, value: object, name: str, span: Span) -> object:
        """A value that the site's own config or data can give."""
        if isinstance(value, list) and self.run.setting(name) is not None:
            return unknown(name, span)._replace(committed=value)
        return value

    def named(self, name: str, span: Span, evaluate: Callable[[], object]) -> object:
        """A value that `[environments]` can give by this name, unless the site's own files give it."""
        is_site_known = self.run.environment_name == PRODUCTION or not self._facts.only_production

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

    def _list(self, expr: Expr) -> object:
        return [self.value(arg) for arg in expr.args]

    def _attribute(self, expr: Expr) -> object:
        return self._member(expr, self.value(expr.args[0]), str(expr.value))

    def _item(self, expr: Expr) -> object:
        owner, key = self.value(expr.args[0]), self.operand(expr.args[1])
        if isinstance(owner, list) and type(key) is int and key < len(owner):
            return owner[key]
        name = plain(key)
        return self._result(expr, [owner, key]) if name is None else self._member(expr, owner, name)

    def _member(self, expr: Expr, owner: object, name: str) -> object:
        if isinstance(owner, dict) and name in owner:
            return owner[name]
        if name.endswith("?") and self.dialect is dialects.RUBY:
            return self._ask_ruby(expr, owner, name[:-1])
        if isinstance(owner, Unknown):
            # A variable of the template's own hides the name that says what is read.
            is_local = (
                expr.args[0].op == "variable" and expr.args[0].value in self.scope and not owner.volatile
            )
            label = f"{owner.name}.{name}" if is_local else self.source(expr.span)
            return self._from_site(self._facts.member(owner, name, label, expr.span), label, expr.span)
        if (
            self.dialect in (dialects.EJS, dialects.NUNJUCKS) and name != "length"
        ):  # JavaScript's only such property
            return self._result(expr, [owner])
        return self._apply(expr, name, [owner])

    def _ask_ruby(self, expr: Expr, owner: object, word: str) -> object:
        subject = self.run.settled(owner)
        if word == "any" and isinstance(subject, list):
            return any(map(self.holds, subject))
        if word in ("present", "any", "blank", "empty", "nil"):
            is_missing = self._is(
                expr,
                subject,
                "none" if word == "nil" else "blank" if word in ("present", "blank") else "empty",
            )
            return is_missing != (word in ("present", "any")) if isinstance(is_missing, bool) else is_missing
        if (
            isinstance(owner, Unknown)
            and names_environment(owner.name)
            and word != "local"
            and is_production(word) is not None
        ):
            return self._equal(expr, owner, literal(word, expr.span))
        return self._result(expr, [subject])

    def _is(self, expr: Expr, value: object, test: str) -> object:
        if isinstance(value, Unknown):
            if test in ("none", "null", "defined", "undefined"):
                return self.run.ask(value, NULLISH) != (test == "defined")
            # Where "" is true, being empty is another question than being false.
            subject = (
                value._replace(key=value.key + " filled") if self.dialect.false == dialects.NONE else value
            )
            return (
                not self.run.ask(subject, TRUTHY)
                if test in ("empty", "blank")
                else self._result(expr, [value])
            )
        text = plain(value)
        if test in ("none", "null") or (test in ("defined", "undefined") and value is not None):
            return value is None if test[0] == "n" else test == "defined"
        # Whether Liquid takes "" for blank depends on its version, and on Jekyll's plugins.
        is_disputed = test == "blank" and self.dialect is dialects.LIQUID and (text == "" or value == [])
        if (
            test in ("empty", "blank")
            and not is_disputed
            and (isinstance(value, list) or (text is not None and (text.strip() or not text)))
        ):
            return not (value if isinstance(value, list) else text)
        return self._result(expr, [value])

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
            return self._fallback(expr, left, TRUTHY)
        return left if self.holds(left) == stops_at else self.value(expr.args[1])

    def _either(self, expr: Expr) -> object:
        return self._fallback(expr, self.value(expr.args[0]), TRUTHY)

    def _otherwise(self, expr: Expr) -> object:
        return self._fallback(expr, self.value(expr.args[0]), NULLISH)

    def _fallback(self, expr: Expr, left: object, test: str) -> object:
        def is_kept(value: object) -> bool:
            return self.holds(value) if test == TRUTHY else not self._is_nothing(value)

        return self.run.fallback(left, self.value(expr.args[1]), is_kept, self.source(expr.span), expr.span)

    def _is_nothing(self, value: object) -> bool:
        value = self.run.settled(value)
        return self.run.ask(value, NULLISH) if isinstance(value, Unknown) else value is None

    def _choose(self, expr: Expr) -> object:
        return self.value(expr.args[1 if self.holds(self.value(expr.args[0])) else 2])

    def _equals(self, expr: Expr) -> object:
        return self._equal(expr, self.value(expr.args[0]), self.value(expr.args[1]))

    def _is_symbol(self, value: object) -> bool:
        return isinstance(value, Text) and self.data[slice(*value.span)] == b":" + value.data

    def _equal(self, expr: Expr, a: object, b: object) -> bool:
        is_string = any(
            isinstance(side, Unknown) and re.fullmatch(_RUBY_STRINGS, side.name) for side in (a, b)
        )
        if is_string and any(map(self._is_symbol, (a, b))):
            return False
        answer = self.run.equal(a, b, self.source(expr.span), expr.span)
        if answer is not None:
            return answer
        a, b = self.run.settled(a), self.run.settled(b)
        if isinstance(a, Text) and isinstance(b, Text):
            # PHP compares "1" and "01" as numbers.
            are_numbers = self.dialect.false == dialects.PHP and all(
                re.fullmatch(_NUMBER, side.data) for side in (a, b)
            )
            return a.data == b.data or (are_numbers and float(a.data) == float(b.data))
        words = (re.match(r"[A-Za-z/]", plain(side) or "") for side in (a, b))
        if self.dialect.false == dialects.SCRIPT and bool in (type(a), type(b)) and any(words):
            return False  # in JavaScript, a word is no number
        is_alike = type(a) is type(b) and not isinstance(a, list | dict)
        if is_alike or (
            not self.dialect.is_loose and any(side is None or isinstance(side, Text) for side in (a, b))
        ):
            return a == b
        return self.run.ask(self._result(expr, [a, b])._replace(volatile=True), TRUTHY)

    def _contains(self, expr: Expr) -> object:
        return self._has(expr, self.operand(expr.args[0]), self.value(expr.args[1]))

    def _has(self, expr: Expr, whole: object, part: object) -> object:
        if isinstance(whole, list):
            self.run.budget.spend(len(whole))
            return any(self._equal(expr, part, item) for item in whole)
        text, piece = plain(whole), plain(self.run.known(part))
        return self._result(expr, [whole, part]) if text is None or piece is None else piece in text

    def _environment(self, expr: Expr) -> object:
        names = [
            each for arg in map(self.value, expr.args) for each in (arg if isinstance(arg, list) else [arg])
        ]
        subject = unknown(ENVIRONMENT, expr.span)
        if any("*" in (plain(name) or "*") for name in names):
            return self._result(expr, names)
        return any(self._equal(expr, subject, name) for name in names) if names else subject

    def _join_texts(self, expr: Expr) -> object:
        return self.run.join([self.to_text(self.operand(arg), arg.span) for arg in expr.args], expr.span)

    def _plus(self, expr: Expr) -> object:
        a, b = args = [self.operand(arg) for arg in expr.args]
        if type(a) is int and type(b) is int:
            return a + b
        if isinstance(a, list) and isinstance(b, list) and self.dialect in (dialects.JINJA, dialects.RUBY):
            return self._apply(expr, "concat", args)
        if all(isinstance(side, Text | Unknown) for side in args) and any(
            isinstance(side, Text) for side in args
        ):
            return self.run.join([self.to_text(side, expr.span) for side in args], expr.span)
        return self._result(expr, args)

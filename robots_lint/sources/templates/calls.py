"""Calls in a template: of functions, filters and methods."""

import re
from contextlib import suppress

from robots_lint.sources.symbolic.run import EQUALS, NULLISH
from robots_lint.sources.symbolic.values import (
    Text,
    Unknown,
    literal,
    plain,
    sample_of,
    unknown,
)
from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.evaluation import Evaluator
from robots_lint.sources.templates.functions import Functions, NotModelled
from robots_lint.sources.templates.nodes import Expr
from robots_lint.text import shorten

_READS_A_VARIABLE = ("getenv", "os.Getenv", "env", "config", "get", "fetch")
_MAKES_AN_ADDRESS = ("absURL", "absLangURL", "absolute_url")
_ROOTED = r"(?a)/(?:[\w-]+(?:\.\w+)?(?:/|$))*"
_CONTAINS = ("include?", "includes", "str_contains", "strings.Contains")


class Calls(Evaluator):
    def _function(self, expr: Expr) -> object:
        if expr.value in ("isset", "empty") and len(expr.args) == 1:
            value = self.value(expr.args[0])
            return not (self._is_nothing(value) if expr.value == "isset" else self.holds(value))
        if expr.value == "in_array" and len(expr.args) == 2:
            return self._contains(expr._replace(args=expr.args[::-1]))
        return self._call(expr)

    def _method(self, expr: Expr) -> object:
        name, owner = str(expr.value), expr.args[0]
        is_app = self.dialect is dialects.BLADE and self.source(owner.span).lower().lstrip("\\") in (
            "app()",
            "app",
        )
        if is_app and name in ("environment", "isProduction", "isLocal"):
            asked = Expr("constant", expr.span, literal(name[2:].lower(), expr.span))
            return self._environment(expr._replace(args=expr.args[1:] if name == "environment" else (asked,)))
        result = self._call(expr)
        if (
            isinstance(result, Unknown)
            and isinstance(self.value(owner), list | Text)
            and not name.endswith("?")
        ):
            self.run.pass_over(
                expr.span, f"`{shorten(result.name, 80)}` is code that the reader does not follow"
            )
        return result

    def _call(self, expr: Expr) -> object:
        name = str(expr.value)
        if name.startswith("is "):
            return self._is(expr, self.run.settled(self.value(expr.args[0])), name[3:])
        if name in ("default", "d") and len(expr.args) == 2:
            return self._default(expr)
        if (
            name == "bool"
            and len(expr.args) == 1
            and isinstance(value := self.value(expr.args[0]), bool | Unknown)
        ):
            return value
        if name == "ternary" and len(expr.args) == 3:
            return self._choose(expr)
        if name in _READS_A_VARIABLE and (variable := self._read_variable(expr)):
            return variable
        if name in _CONTAINS and len(expr.args) == 2:
            return self._contains(expr)
        return self._apply(expr, name, [self.operand(arg) for arg in expr.args])

    def _default(self, expr: Expr) -> object:
        """Jinja's and Nunjucks' replaces only what is undefined, and Hugo's keeps false."""

        def is_kept(value: object) -> bool:
            if self.dialect in (dialects.JINJA, dialects.NUNJUCKS):
                return not (isinstance(value, Unknown) and self.run.ask(value, NULLISH))
            if isinstance(value, Unknown):
                # Hugo keeps false, which only a second question tells from nothing.
                return self.holds(value) or (
                    self.dialect is dialects.GO and self.run.ask(value, EQUALS, False)
                )
            if value is False:
                return self.dialect is dialects.GO
            if type(value) is int and self.dialect in (dialects.LIQUID, dialects.TWIG):
                return True
            return bool(value.data if isinstance(value, Text) else value)

        left, right = map(self.value, expr.args)
        if expr.args[0].op == "choose" and plain(left) == "":  # without `else`, it may be undefined
            return self._result(expr, [left, right])._replace(volatile=True)
        return self.run.fallback(left, right, is_kept, self.source(expr.span), expr.span)

    def _read_variable(self, expr: Expr) -> object:
        """`getenv "X"`, `env('X', 'default')`, `ENV.fetch("X")` and the like."""
        args = expr.args[1:] if expr.op == "method" else expr.args
        name = plain(args[0].value) if 0 < len(args) < 3 else None
        if name is None or (expr.op == "method" and not isinstance(self.value(expr.args[0]), Unknown)):
            return None
        label = re.sub(r",.*\)$", ")", self.source(expr.span)) if len(args) == 2 else self.source(expr.span)
        variable = unknown(label, expr.span)
        return (
            variable
            if len(args) == 1
            else self._fallback(expr._replace(args=(args[0], args[1])), variable, NULLISH)
        )

    def _apply(self, expr: Expr, name: str, args: list[object]) -> object:
        functions = Functions(self.run, expr.span, self.dialect.name)
        if name in ("append", "prepend", "print", "printf") and not any(
            isinstance(arg, list) for arg in args
        ):
            args = [self.to_text(arg, expr.span) if isinstance(arg, Unknown) else arg for arg in args]
        # On a method, these mean something else, such as a change in place.
        if args and not (
            expr.op in ("method", "attribute") and name in ("append", "prepend", "concat", "replace", "merge")
        ):
            with suppress(NotModelled):
                return functions.apply(name, args)
        if (
            name == self._facts.path_function
            and len(args) == 1
            and re.fullmatch(_ROOTED, plain(args[0]) or "")
        ):
            return args[0]
        result = self._result(expr, args)
        if (
            name in ("safe", "raw", "safeHTML", "safeURL", "to_s", "string")
            and len(args) == 1
            and isinstance(args[0], Unknown)
        ):
            return args[0]
        sample = sample_of(args[0]) if args else None
        if name in _MAKES_AN_ADDRESS and sample is not None and self._facts.address:
            is_whole = sample.startswith((b"http://", b"https://"))
            return result._replace(
                sample=sample if is_whole else self._facts.address + b"/" + sample.lstrip(b"/")
            )
        return result

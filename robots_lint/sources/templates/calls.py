"""Members and calls in a template: attributes, items, methods, functions, filters and tests."""

import re
from contextlib import suppress

from robots_lint.sources.environments import is_production
from robots_lint.sources.symbolic.run import EQUALS, TRUTHY
from robots_lint.sources.symbolic.values import Text, Unknown, literal, plain, sample_of, unknown
from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.evaluation import Evaluator
from robots_lint.sources.templates.facts import CompleteTable
from robots_lint.sources.templates.functions import OPERAND_COUNTS, Functions, NotModelled
from robots_lint.sources.templates.nodes import Expr, Symbol, Undefined
from robots_lint.sources.templates.vocabulary import (
    ATTRIBUTE,
    FUNCTION,
    METHOD,
    OUTSIDE,
    PURE,
    hugo_has_field,
    model_of,
)
from robots_lint.sources.variable_names import names_environment

NOT_FOLLOWED = "is code that the reader does not follow"

_ROOTED_PATH = r"(?a)/(?:[\w-]+(?:\.\w+)?(?:/|$))*"
# The methods of an application's own objects that are taken to change nothing.
_READING_METHOD = (
    r"(?i)(?:get|is|has|to|build|format|strftime|iso|fetch|dig|param|config|items|keys|values|now|today).*"
    r"|.*(?:\?|url|uri|path|host|enabled|active)"
)
# Ruby, Django and Twig call a method without brackets.
_CHANGING_ATTRIBUTE = r"pop|popitem|shift|clear|.*!"


class CallEvaluator(Evaluator):
    def _attribute(self, expr: Expr) -> object:
        owner, name = self.value(expr.args[0]), str(expr.value)
        if self.dialect is dialects.RUBY and name.endswith("?"):
            return self._ask_ruby(expr, owner, name[:-1])
        if re.fullmatch(_CHANGING_ATTRIBUTE, name) and self.dialect not in (dialects.GO, dialects.LIQUID):
            return self.give_up(expr.span, NOT_FOLLOWED)
        if isinstance(owner, Unknown) and isinstance(owner.committed, Text | int):
            owner = owner.committed
        if isinstance(owner, Unknown | dict):
            return self._member(expr, owner, name)
        if owner is None and self.dialect in (dialects.LIQUID, dialects.GO):
            return None
        model = model_of(self.dialect, ATTRIBUTE, name)
        return self._apply(expr, model, [owner]) if model else self.give_up(expr.span)

    def _item(self, expr: Expr) -> object:
        owner, key = self.value(expr.args[0]), self.operand(expr.args[1])
        if isinstance(owner, list) and type(key) is int and 0 <= key < len(owner):
            return owner[key]
        name = plain(key)
        if name is not None and isinstance(owner, Unknown | dict):
            return self._member(expr, owner, name)
        return self.not_modelled(expr, [owner, key])

    def _member(self, expr: Expr, owner: "Unknown | dict[str, object]", name: str) -> object:
        if isinstance(owner, dict):
            if name in owner:
                return owner[name]
            if self.dialect is dialects.LIQUID and isinstance(owner, CompleteTable) and name != "size":
                return None
            return self.result(expr, [owner])._replace(volatile=True)
        if expr.args[0].op == FUNCTION and self._model(expr.args[0]) in ("address", "path"):
            return self.give_up(expr.span)  # it gives a string
        if self.dialect is dialects.GO and not hugo_has_field(owner.key.lower(), name):
            if name in ("Scratch", "Store"):
                return self.give_up(expr.span, NOT_FOLLOWED)
            advice = "write hugo.IsServer" if name == "IsServer" else ""
            return self.give_up(
                expr.span, "is no field of current Hugo that the reader knows, so the build can fail", advice
            )
        label = self.source(expr.span)
        # A variable of the template's own hides the name that says what is read.
        if expr.args[0].op == "variable" and expr.args[0].value in self.scope and not owner.volatile:
            label = f"{owner.name}.{name}"
        return self.from_site(self.facts.member(owner, name, label, expr.span), label, expr.span)

    def _ask_ruby(self, expr: Expr, owner: object, word: str) -> object:
        subject = self.run.settled(owner)
        if word == "any" and isinstance(subject, list):
            return any(map(self.holds, subject))
        if word == "nil":
            return self.is_nothing(subject)
        if word in ("present", "blank") and (subject is None or isinstance(subject, bool)):
            return bool(subject) == (word == "present")
        if word in ("present", "blank", "empty") or (word == "any" and isinstance(subject, Unknown)):
            is_empty = self._is_empty(expr, subject, "empty" if word == "empty" else "blank")
            return is_empty != (word in ("present", "any")) if isinstance(is_empty, bool) else is_empty
        is_name = isinstance(owner, Unknown) and names_environment(owner.name)
        if isinstance(subject, Text) and self.source(expr.args[0].span) == "Rails.env":
            is_name = True  # the config gave its value
        if is_name and word != "local" and is_production(word) is not None:
            return self.equal(expr, owner, literal(word, expr.span))
        return self.not_modelled(expr, [subject])

    def _test(self, expr: Expr) -> object:
        value, model = self.run.settled(self.value(expr.args[0])), self._model(expr)
        if model in ("empty", "blank"):
            return self._is_empty(expr, value, model)
        if model == "none":
            return self.equal(expr, value, None) if self.dialect is dialects.JINJA else self._is_null(value)
        if model in ("defined", "undefined") and value is not None:
            return self._is_defined(value) == (model == "defined")
        return self.not_modelled(expr, [value])

    def _is_null(self, value: object) -> bool:
        if self.dialect is dialects.NUNJUCKS and not self._is_defined(value):
            return False
        return self.is_nothing(value)

    def _is_defined(self, value: object) -> bool:
        if isinstance(value, Unknown):
            return self.run.is_set(value, "defined")
        return not isinstance(value, Undefined)

    def _is_empty(self, expr: Expr, value: object, test: str) -> object:
        if isinstance(value, Unknown):
            if self.dialect.false == dialects.NONE:  # "" is true, so being empty is another question
                value = value._replace(key=value.key + " filled")
            return not self.run.ask(value, TRUTHY)
        content = value if isinstance(value, list) else plain(value)
        if content is None:
            return self.result(expr, [value])._replace(volatile=True)
        is_blank = not (content if isinstance(content, list) else content.strip())
        if test == "empty":
            return not content
        # What Liquid takes for blank depends on its version, and on Jekyll's plugins.
        if is_blank and self.dialect is dialects.LIQUID:
            return self.result(expr, [value])._replace(volatile=True)
        return is_blank

    def _model(self, expr: Expr) -> str:
        """A name that the language lacks has made the template undecided already, unless the config gives its value."""
        return model_of(self.dialect, expr.op, str(expr.value)) or OUTSIDE

    def _filter(self, expr: Expr) -> object:
        return self._call(expr, self._model(expr))

    def _function(self, expr: Expr) -> object:
        return self._call(expr, self._model(expr))

    def _method(self, expr: Expr) -> object:
        name, receiver = str(expr.value), expr.args[0]
        is_app = self.dialect is dialects.BLADE and re.fullmatch(
            r"app\(\)|\\?App", self.source(receiver.span)
        )
        if is_app and name == "environment":
            return self._environment(expr._replace(args=expr.args[1:]))
        if is_app and name in ("isProduction", "isLocal"):
            asked = Expr("constant", expr.span, literal(name[2:].lower(), expr.span))
            return self._environment(expr._replace(args=(asked,)))
        if model := model_of(self.dialect, METHOD, name):
            return self._call(expr, model)
        owner = self.operand(receiver)
        if not isinstance(owner, Unknown):
            return self.give_up(expr.span, NOT_FOLLOWED)
        if self.dialect is dialects.GO:
            self._member(expr, owner, name)
        elif not re.fullmatch(_READING_METHOD, name) and self.run.setting(self.source(expr.span)) is None:
            return self.give_up(expr.span, NOT_FOLLOWED)
        if name in ("get", "fetch") and (variable := self._read_variable(expr, expr.args[1:])) is not None:
            return variable
        return self.result(expr, [owner, *map(self.operand, expr.args[1:])])

    def _call(self, expr: Expr, model: str) -> object:
        if len(expr.args) not in OPERAND_COUNTS.get(model, [len(expr.args)]):
            return self.not_modelled(expr, [self.operand(arg) for arg in expr.args])
        if model == "default":
            return self._default(expr)
        if model == "ternary":
            return self._choose(expr)
        if model == "contains":
            return self._contains(expr)
        if model == "in_array" and not isinstance(self.operand(expr.args[1]), list | Unknown):
            return self.give_up(expr.span)
        if model == "in_array":
            return self._contains(expr._replace(args=expr.args[::-1]))
        if model == "isset" and expr.args[0].op not in ("variable", "item", ATTRIBUTE):
            return self.give_up(expr.span)
        if model == "isset":
            return not self.is_nothing(self.value(expr.args[0]))
        if model == "empty":
            return not self.holds(self.value(expr.args[0]))
        if model == "variable":
            variable = self._read_variable(expr, expr.args)
            return self.give_up(expr.span, NOT_FOLLOWED) if variable is None else variable
        return self._apply(expr, model, [self.operand(arg) for arg in expr.args])

    def _default(self, expr: Expr) -> object:
        """Jinja's and Nunjucks' replaces only what is undefined, unless a third operand is true. Hugo's keeps false."""
        only_undefined = self.dialect in (dialects.JINJA, dialects.NUNJUCKS)
        if len(expr.args) == 3:
            if not only_undefined or expr.args[2].op != "constant":
                return self.give_up(expr.span)
            only_undefined = not self.holds(expr.args[2].value)

        def is_kept(value: object) -> bool:
            if only_undefined:
                return self._is_defined(value)
            if isinstance(value, Unknown) and self.dialect is dialects.GO:
                # Only a second question tells false from nothing.
                return self.holds(value) or self.run.ask(value, EQUALS, False)
            if value is False:
                return self.dialect is dialects.GO
            if self.dialect in (dialects.LIQUID, dialects.TWIG) and isinstance(value, Text | list | int):
                return plain(value) != "" and value != []
            return self.holds(value)

        return self.fallback(expr, self.value(expr.args[0]), is_kept)

    def _read_variable(self, expr: Expr, args: tuple[Expr, ...]) -> object:
        """`getenv "X"`, `env('X', 'default')`, `ENV.fetch("X")` and the like. None where it has another shape."""
        name = plain(self.operand(args[0])) if len(args) in (1, 2) else None
        if name is None:
            return None
        if self.dialect is dialects.GO and not (len(args) == 1 and self.facts.allows_getenv(name)):
            why = "fails the build, unless Hugo's security policy lets it read that variable"
            advice = "use a name that starts with HUGO_, or list it as getenv under [security.funcs] in Hugo's config"
            return self.give_up(expr.span, why, advice)
        label = self.source(expr.span)
        if args[0].op != "constant":
            return self.result(expr, [literal(name, expr.span)])
        if len(args) == 1:
            return unknown(label, expr.span)
        variable = unknown(re.sub(r",.*\)$", ")", label), expr.span)
        return self.fallback(expr._replace(args=args), variable, lambda value: not self.is_nothing(value))

    def _apply(self, expr: Expr, model: str, operands: list[object]) -> object:
        if model == OUTSIDE:
            return self.result(expr, operands)
        if model in ("address", "path"):
            return self._url(expr, model, operands[0])
        if model in ("same", "safe", "flag") and isinstance(operands[0], Unknown):
            return operands[0]
        if model in ("append", "prepend", "print", "printf"):
            operands = [
                self.to_text(operand, expr.span) if isinstance(operand, Unknown) else operand
                for operand in operands
            ]
        has_symbol = model != "same" and any(isinstance(operand, Symbol) for operand in operands)
        if (
            not model.startswith(PURE)
            and not has_symbol
            and len(operands) in OPERAND_COUNTS.get(model, [len(operands)])
        ):
            with suppress(NotModelled):
                return getattr(Functions(self.run, expr.span, self.dialect), model)(*operands)
        return self.not_modelled(expr, operands)

    def _url(self, expr: Expr, model: str, path: object) -> object:
        """A path under the site's base path, or with `address` an absolute URL."""
        if not isinstance(path, Text | Unknown):
            return self.give_up(expr.span)
        if expr.value == self.facts.path_function and re.fullmatch(_ROOTED_PATH, plain(path) or ""):
            return path
        result, sample = self.result(expr, [path]), sample_of(path)
        if model == "path" or sample is None or not self.facts.address:
            return result
        if not sample.startswith((b"http://", b"https://")):
            sample = self.facts.address + b"/" + sample.lstrip(b"/")
        return result._replace(sample=sample)

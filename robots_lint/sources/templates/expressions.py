"""Expressions with operators between their operands, as all the languages but Go's have them."""

import re
from collections.abc import Callable

from robots_lint.sources.symbolic.values import Span, literal
from robots_lint.sources.templates.dialects import (
    BLADE,
    DJANGO,
    EJS,
    JINJA,
    LIQUID,
    NUNJUCKS,
    RUBY,
    TWIG,
    Dialect,
)
from robots_lint.sources.templates.nodes import Expr, negate
from robots_lint.sources.templates.tokens import NUMBER, STRING, WORD, NotUnderstood, Tokens

_CONSTANTS = {"true": True, "false": False, "nil": None, "null": None, "none": None, "undefined": None}
_COMPARISONS = ("==", "===", "!=", "!==", "<>", "<", ">", "<=", ">=", "in", "contains")
_HAS_FILTERS = (JINJA, DJANGO, TWIG, NUNJUCKS)


def parse_expression(data: bytes, span: Span, dialect: Dialect) -> Expr:
    """What is not understood becomes an unknown value."""
    parser = Parser(data, span, dialect)
    try:
        return parser.whole()
    except NotUnderstood:
        return parser.unknown()


class Parser(Tokens):
    def whole(self) -> Expr:
        expr = self._liquid_filters() if self.dialect is LIQUID else self.expression()
        self.accept(";")
        self.end()
        return expr

    def _make(self, op: str, first: Expr, *rest: Expr, value: object = None) -> Expr:
        return Expr(op, self.since(first.span[0]), value, (first, *rest))

    def _liquid_filters(self) -> Expr:
        expr = self._liquid_logic()
        while self.accept("|"):
            name, args = self.take(WORD).text, list[Expr]()
            while self.accept("," if args else ":"):
                args.append(self._postfix())
            expr = self._make("call", expr, *args, value=name)
        return expr

    def _liquid_logic(self) -> Expr:
        """Liquid has no precedence: it groups from the right."""
        left = self._comparison()
        op = next((word for word in ("and", "or") if self.accept(word)), None)
        return self._make(op, left, self._liquid_logic()) if op else left

    def expression(self) -> Expr:
        expr = self._chain(self._or, {"??": "otherwise"})
        if self.dialect in (JINJA, NUNJUCKS) and self.accept("if"):
            test = self._or()
            other = (
                self.expression()
                if self.accept("else")
                else Expr("constant", test.span, literal("", test.span))
            )
            return Expr("choose", self.since(expr.span[0]), None, (test, expr, other))
        if self.dialect is not RUBY and self.accept("?", ":"):
            return self._make("either", expr, self.expression())
        if self.accept("?"):
            then = self.expression()
            self.expect(":")
            return self._make("choose", expr, then, self.expression())
        return expr

    def _chain(self, operand: Callable[[], Expr], operators: dict[str, str]) -> Expr:
        left = operand()
        while self.peek().text in operators:
            left = self._make(operators[self.take().text], left, operand())
        return left

    def _words(self, sign: str, word: str) -> dict[str, str]:
        # In Ruby and PHP the words bind less than the signs, so the two are not mixed.
        uses_signs = self.dialect in (RUBY, BLADE, EJS) and re.search(
            rb"&&|\|\||\?\s", self.data[slice(*self.span)]
        )
        return {sign if uses_signs else word: word}

    def _or(self) -> Expr:
        return self._chain(self._and, self._words("||", "or"))

    def _and(self) -> Expr:
        return self._chain(self._not, self._words("&&", "and"))

    def _not(self, negations: int = 0) -> Expr:
        start = self.peek().span[0]
        if self.dialect is not TWIG and self.accept("not"):
            inner = self._not(negations + 1)
            return Expr("not", self.since(start), None, (inner,))
        return self._comparison(negations)

    def _comparison(self, negations: int = 0) -> Expr:
        left = self._concatenation()
        if negations and self.dialect is NUNJUCKS and self.peek().text in _COMPARISONS[:-2]:
            # Nunjucks compiles `not a == b` to JavaScript's `!a == b`. The caller's `not` is undone.
            is_odd = negations % 2
            test = self._compare(self.take().text, negate(left if is_odd else negate(left)))
            return negate(test) if is_odd else test
        if self.accept("not", "in"):
            return negate(self._compare("in", left))
        if self.peek().text in _COMPARISONS:
            return self._compare(self.take().text, left)
        for word in ("starts", "ends"):
            if self.accept(word, "with"):
                return self._make("call", left, self._concatenation(), value=f"{word}with")
        return left

    def _compare(self, sign: str, left: Expr) -> Expr:
        if self.dialect is LIQUID and self.peek().text in ("blank", "empty") and sign in ("==", "!="):
            test = self._make("call", left, value=f"is {self.take().text}")
            return test if sign == "==" else negate(test)
        right = self._concatenation()
        if sign in ("in", "contains"):
            return self._make("contains", left, right)._replace(
                args=(right, left) if sign == "in" else (left, right)
            )
        if sign[0] in "<>" and sign != "<>":
            return self._make("call", left, right, value=sign)
        test = self._make("equals", left, right)
        return test if sign[0] == "=" else negate(test)

    def _concatenation(self) -> Expr:
        signs = {"." if self.dialect is BLADE else "~": "join_texts"}
        return self._chain(
            self._unary, signs | ({"+": "plus"} if self.dialect in (JINJA, NUNJUCKS, RUBY, EJS) else {})
        )

    def _unary(self) -> Expr:
        start = self.peek().span[0]
        if self.accept("!") or (self.dialect is TWIG and self.accept("not")):
            inner = self._unary()
            return Expr("not", self.since(start), None, (inner,))
        expr = self._postfix()
        if self.dialect in _HAS_FILTERS and self.accept("is"):
            negated = self.accept("not")
            expr = self._make("call", expr, value=f"is {self.take(WORD).text.lower()}")
            return negate(expr) if negated else expr
        return expr

    def _postfix(self) -> Expr:
        expr = self._primary()
        while True:
            if self.peek().text in (("->", "::") if self.dialect is BLADE else (".", "?.", "&.", "::")):
                self.take()
                expr = self._member(expr, self.take().text)
            elif self.accept("["):
                expr = self._make("item", expr, *self._list("]", 1))
            elif self.dialect in _HAS_FILTERS and self.accept("|"):
                name = self.take(WORD).text
                args = (
                    self._list(")")
                    if self.accept("(")
                    else [self._primary()]
                    if self._django_argument()
                    else []
                )
                expr = self._make("call", expr, *args, value=name)
            else:
                return expr

    def _django_argument(self) -> bool:
        return self.dialect in (DJANGO, JINJA) and self.accept(":")

    def _member(self, owner: Expr, name: str) -> Expr:
        if self.accept("("):
            return self._make("method", owner, *self._list(")"), value=name)
        if self.dialect is RUBY and self.peek().kind == STRING:
            return self._make("method", owner, self._primary(), value=name)
        return self._make("attribute", owner, value=name)

    def _list(self, closer: str, size: int | None = None) -> list[Expr]:
        items = []
        while not self.accept(closer):
            items.append(self.expression())
            if self.peek().text != closer:
                self.expect(",")
        if size not in (None, len(items)):
            raise NotUnderstood
        return items

    def _primary(self) -> Expr:
        start = self.peek().span[0]
        if self.dialect in (RUBY, TWIG) and self.peek().text[:1] == '"' and "#{" in self.peek().text:
            return self._interpolated()
        if self.peek().kind in (STRING, NUMBER):
            return self.constant()
        if self.accept("[") or self.accept("array", "("):
            items = self._list("]" if self.data[start : start + 1] == b"[" else ")")
            return Expr("list", self.since(start), None, tuple(items))
        if self.accept("("):
            items = self._list(")")
            return (
                items[0]._replace(span=self.since(start))
                if len(items) == 1
                else Expr("list", self.since(start), None, tuple(items))
            )
        if self.dialect is RUBY and self.peek().text in (":", "%"):
            return self._ruby_words(start)
        self.accept("\\")
        word = self.take(WORD)
        if word.text.lower() in _CONSTANTS:
            return Expr("constant", word.span, _CONSTANTS[word.text.lower()])
        if self.accept("("):
            args = self._list(")")
            return Expr("function", self.since(start), word.text, tuple(args))
        return Expr("variable", word.span, word.text)

    def _interpolated(self) -> Expr:
        """A string such as `"#{root_url}sitemap.xml"`."""
        whole = self.take(STRING).span
        start, end, parts = whole[0] + 1, whole[1] - 1, list[Expr]()
        for found in re.compile(rb"#\{([^{}#]*)\}").finditer(self.data, start, end):
            parts += [
                self.string((start, found.start()), '"'),
                Parser(self.data, found.span(1), self.dialect).whole(),
            ]
            if self.data[found.start() - 1 : found.start()] == b"\\":
                raise NotUnderstood
            start = found.end()
        return Expr("join_texts", whole, None, (*parts, self.string((start, end), '"')))

    def _ruby_words(self, start: int) -> Expr:
        """A symbol, or a list such as `%w[a b]`."""
        if self.accept(":"):
            word = self.take(WORD)
            return Expr("constant", word.span, literal(word.text, self.since(start)))
        words = re.compile(rb"""%w(?:\[([^][\\"'`]*)\]|\(([^()\\"'`]*)\))""").match(
            self.data, start, self.span[1]
        )
        if words is None:
            raise NotUnderstood
        while self and self.peek().span[0] < words.end():
            self.take()
        found = re.compile(rb"\S+").finditer(self.data, *words.span(words.lastindex or 0))
        return Expr(
            "list",
            words.span(),
            None,
            tuple(Expr("constant", m.span(), literal(m[0], m.span())) for m in found),
        )

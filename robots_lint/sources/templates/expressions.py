"""Expressions with operators between their operands, as all the languages but Go's have them."""

import re
from collections.abc import Callable

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.values import Piece, literal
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
from robots_lint.sources.templates.nodes import LITERALS, Expr, Symbol, Undefined, negate
from robots_lint.sources.templates.tokens import NUMBER, SIGN, STRING, WORD, NotUnderstood, Token, Tokens
from robots_lint.sources.templates.vocabulary import ATTRIBUTE, FILTER, FUNCTION, METHOD, TEST

_EQUALITIES = ("==", "===", "!=", "!==", "<>")
_ORDERINGS = ("<", ">", "<=", ">=")


def parse_expression(data: bytes, span: Span, dialect: Dialect, *, is_condition: bool = False) -> Expr:
    """What is not understood becomes an unknown value."""
    parser = ExpressionParser(data, span, dialect)
    try:
        return parser.whole(is_condition=is_condition)
    except NotUnderstood:
        return parser.unknown()


class ExpressionParser(Tokens):
    def whole(self, *, is_condition: bool) -> Expr:
        """Liquid and Django have operators only in a condition, and Liquid has filters only outside one."""
        self._refuse_unclear()
        if self.dialect is LIQUID:
            expr = self._liquid_logic() if is_condition else self._liquid_filters()
        elif self.dialect is DJANGO and not is_condition:
            expr = self._postfix()
        elif self.dialect is JINJA and is_condition:
            expr = self._or()
        else:
            expr = self._expression()
        if self.dialect is RUBY and not is_condition and self.peek().text in ("if", "unless"):
            expr = self._ruby_modifier(expr)
        self._operator(";")
        self.end()
        return expr

    def _refuse_unclear(self) -> None:
        """Refuses another language's signs, and mixtures whose precedence is not modelled."""
        texts = {token.text for token in self.tokens if token.kind != STRING}
        signs = {token.text for token in self.tokens if token.kind == SIGN}
        if not signs <= self.dialect.operators and not (self.dialect is RUBY and "%" in signs):
            raise NotUnderstood
        words = texts & {"and", "or", "not"}
        if self.dialect in (RUBY, BLADE) and words and (texts & {"&&", "||", "?", "??"} or len(words) > 1):
            raise NotUnderstood
        if self.dialect is RUBY and any(token.text == "not" for token in self.tokens[1:]):
            raise NotUnderstood
        if self.dialect is EJS and "??" in texts and texts & {"&&", "||"}:
            raise NotUnderstood
        if self.dialect is DJANGO:
            code = re.sub(rb""""[^"]*"|'[^']*'""", b"x", self.data[slice(*self.span)])
            if re.search(rb"\w[=!<>]|[=<>]\w|\s[.:]|[.:]\s", code):  # it splits a tag at spaces
                raise NotUnderstood

    def _operator(self, *texts: str) -> bool:
        """Takes these tokens, if they come next and the language has them."""
        return texts[0] in self.dialect.operators and self.accept(*texts)

    def _make(self, op: str, first: Expr, *rest: Expr, value: object = None) -> Expr:
        return Expr(op, self.since(first.span[0]), value, (first, *rest))

    def _ruby_modifier(self, expr: Expr) -> Expr:
        word, test = self.take().text, self._expression()
        nothing = Expr("constant", test.span, None)
        return Expr(
            "choose", self.since(expr.span[0]), None, (test if word == "if" else negate(test), expr, nothing)
        )

    def _liquid_filters(self) -> Expr:
        expr = self._postfix()
        while self.accept("|"):
            name, args = self.take(WORD).text, list[Expr]()
            while self.accept("," if args else ":"):
                args.append(self._postfix())
            expr = self._make(FILTER, expr, *args, value=name)
        return expr

    def _liquid_logic(self) -> Expr:
        """Liquid has no precedence: it groups from the right."""
        left = self._comparison()
        if self.peek().text not in ("and", "or"):
            return left
        return self._make(self.take().text, left, self._liquid_logic())

    def _expression(self) -> Expr:
        expr = self._chain(self._or, {"??": "otherwise"})
        if self._operator("if"):
            test = self._or()
            other = Expr(
                "constant", test.span, Undefined() if self.dialect is JINJA else literal("", test.span)
            )
            if self.accept("else"):
                other = self._expression() if self.dialect is JINJA else self._or()
            return Expr("choose", self.since(expr.span[0]), None, (test, expr, other))
        if self.dialect in (TWIG, BLADE) and self.accept("?", ":"):
            return self._make("either", expr, self._expression())
        if not self._operator("?"):
            return expr
        then = self._expression()
        self.expect(":")
        # PHP refuses a chain of them without brackets.
        return self._make("choose", expr, then, self._or() if self.dialect is BLADE else self._expression())

    def _chain(self, operand: Callable[[], Expr], ops: dict[str, str]) -> Expr:
        left = operand()
        while (text := self.peek().text) in ops and self._operator(text):
            left = self._make(ops[text], left, operand())
        return left

    def _or(self) -> Expr:
        return self._chain(self._and, {"||": "or", "or": "or"})

    def _and(self) -> Expr:
        return self._chain(self._not, {"&&": "and", "and": "and"})

    def _not(self, negations: int = 0) -> Expr:
        start = self.peek().span[0]
        if self.dialect is not TWIG and self._operator("not"):
            inner = self._not(negations + 1)
            return Expr("not", self.since(start), None, (inner,))
        return self._comparison(negations)

    def _comparison(self, negations: int = 0) -> Expr:
        left, sign = self._concatenation(), self.peek().text
        if negations and self.dialect is NUNJUCKS:
            if left.op in ("join_texts", "plus"):
                raise NotUnderstood
            if sign in _EQUALITIES + _ORDERINGS:
                # Nunjucks compiles `not a == b` to JavaScript's `!a == b`. The caller's `not` is undone.
                is_odd = negations % 2
                test = self._compare(self.take().text, negate(left if is_odd else negate(left)))
                return negate(test) if is_odd else test
        if "in" in self.dialect.operators and self.accept("not", "in"):
            return negate(self._compare("in", left))
        if sign in (*_EQUALITIES, *_ORDERINGS, "in", "contains") and self._operator(sign):
            return self._compare(sign, left)
        if sign in ("starts", "ends") and self._operator(sign, "with"):
            return self._make(METHOD, left, self._concatenation(), value=f"{sign} with")
        if self.dialect is NUNJUCKS:
            return self._test(left)
        return left

    def _compare(self, sign: str, left: Expr) -> Expr:
        if self.dialect is LIQUID and self.peek().text in ("blank", "empty") and sign in ("==", "!="):
            test = self._make(TEST, left, value=self.take().text)
            return test if sign == "==" else negate(test)
        right = self._concatenation()
        if sign == "in":
            return Expr("contains", self.since(left.span[0]), None, (right, left))
        if sign == "contains":
            return self._make("contains", left, right)
        if sign in _ORDERINGS:
            return self._make("compare", left, right, value=sign)
        test = self._make("equals", left, right, value=sign)
        return test if sign[0] == "=" else negate(test)

    def _concatenation(self) -> Expr:
        if self.dialect is BLADE:
            return self._chain(self._unary, {".": "join_texts"})
        if self.dialect is JINJA:
            return self._chain(lambda: self._chain(self._unary, {"~": "join_texts"}), {"+": "plus"})
        return self._chain(self._unary, {"~": "join_texts", "+": "plus"})

    def _unary(self) -> Expr:
        start = self.peek().span[0]
        if self._operator("!") or (self.dialect is TWIG and self.accept("not")):
            inner = self._unary()
            return Expr("not", self.since(start), None, (inner,))
        if self._operator("typeof"):
            inner = self._unary()
            return Expr("typeof", self.since(start), None, (inner,))
        if self.dialect is TWIG:  # its `??` binds more tightly than any other operator
            return self._test(self._chain(self._postfix, {"??": "otherwise"}))
        expr = self._postfix()
        return expr if self.dialect is NUNJUCKS else self._test(expr)

    def _test(self, expr: Expr) -> Expr:
        if not self._operator("is"):
            return expr
        is_negated = self.accept("not")
        test = self._make(TEST, expr, value=self.take(WORD).text)
        return negate(test) if is_negated else test

    def _postfix(self) -> Expr:
        expr = self._primary()
        dots = ("->", "::") if self.dialect is BLADE else (".", "?.", "&.", "::")
        while True:
            if self.peek().text in dots:
                self.take()
                expr = self._member(expr)
            elif self.accept("["):
                key = self._postfix() if self.dialect is LIQUID else self._expression()
                self.expect("]")
                expr = self._make("item", expr, key)
            elif self.dialect is not LIQUID and self._operator("|"):
                name = self.take(WORD).text
                expr = self._make(FILTER, expr, *self._filter_arguments(), value=name)
                if self.dialect is not TWIG and self.peek().text in (".", "["):
                    raise NotUnderstood  # the others need brackets around a filter for that
            else:
                return expr

    def _filter_arguments(self) -> list[Expr]:
        if self.accept("("):
            return self._list(")")
        if self.dialect is not DJANGO or not self.accept(":"):
            return []
        argument = self._primary()
        while self.accept("."):
            argument = self._member(argument)
        return [argument]

    def _member(self, owner: Expr) -> Expr:
        name = self.take(NUMBER if self.peek().kind == NUMBER else WORD).text
        if owner.op == "constant" and self.dialect in (NUNJUCKS, DJANGO, LIQUID):
            raise NotUnderstood
        if self.accept("("):
            return self._make(METHOD, owner, *self._list(")"), value=name)
        if self.dialect is RUBY and self.peek().kind == STRING:
            return self._make(METHOD, owner, self._primary(), value=name)
        return self._make(ATTRIBUTE, owner, value=name)

    def _list(self, closer: str) -> list[Expr]:
        items = []
        while not self.accept(closer):
            items.append(self._entry(closer))
            if self.peek().text != closer:
                self.expect(",")
        return items

    def _entry(self, closer: str) -> Expr:
        """An item of a list, an argument, or an entry of a table."""
        start, sign = self.peek().span[0], self.peek(1).text
        has_keyword = (
            closer == ")" and self.peek().kind == WORD and sign == (":" if self.dialect is RUBY else "=")
        )
        if not has_keyword and not (closer == "}" and sign == ":"):
            item = self._expression()
            if self.dialect is RUBY and item.op in ("and", "or") and self._has_words(start):
                raise NotUnderstood
            return self._make("unfollowed", item, self._expression()) if self.accept("=>") else item
        key = self.take().text
        self.take()
        value = self._expression()
        return Expr("unfollowed", self.since(start), key, (value,))

    def _has_words(self, start: int) -> bool:
        """Whether `and` or `or` stands in the code since then, which Ruby does not allow in a list."""
        return re.search(rb"\s(?:and|or)\s", self.data[slice(*self.since(start))]) is not None

    def _primary(self) -> Expr:
        token = self.peek()
        start = token.span[0]
        if self.dialect in (RUBY, TWIG) and token.text[:1] == '"' and "#{" in token.text:
            return self._interpolated()
        if token.kind in (STRING, NUMBER):
            return self.constant()
        if self.dialect is not LIQUID and self.accept("["):
            return self._collection("list", start, "]")
        if self.dialect is BLADE and self.accept("array", "("):
            return self._collection("list", start, ")")
        if self._operator("{"):
            return self._collection("unfollowed", start, "}")
        if self.accept("("):
            return self._bracketed(start)
        if self.dialect is RUBY and token.text in (":", "%"):
            return self._ruby_words(start)
        self._operator("\\")
        self._operator("new")
        word = self.take(WORD)
        if word.text in self.dialect.literals:
            return Expr("constant", word.span, LITERALS[word.text.lower()])
        if self.accept("("):
            return self._collection(FUNCTION, start, ")")._replace(value=word.text)
        if (
            self.dialect is RUBY
            and self.peek().kind == WORD
            and word.text.endswith(("_url", "_path", "url_for"))
        ):
            return self._ruby_command(word)
        if self.dialect is BLADE and not word.text.startswith("$") and self.peek().text != "::":
            raise NotUnderstood
        if self.dialect is LIQUID and word.text in ("empty", "blank"):
            raise NotUnderstood
        return Expr("variable", word.span, word.text)

    def _ruby_command(self, word: Token) -> Expr:
        """A call without brackets, as in `sitemap_url format: :xml`."""
        if self.peek(1).text != ":":
            return Expr("variable", word.span, word.text)
        args = [self._entry(")")]
        while self.accept(","):
            args.append(self._entry(")"))
        return Expr(FUNCTION, self.since(word.span[0]), word.text, tuple(args))

    def _collection(self, op: str, start: int, closer: str) -> Expr:
        items = self._list(closer)
        if op == "list" and any(item.op == "unfollowed" for item in items):
            op = "unfollowed"  # PHP's arrays can have keys
        return Expr(op, self.since(start), None, tuple(items))

    def _bracketed(self, start: int) -> Expr:
        """An expression in brackets, or one of Jinja's tuples."""
        first = self._expression()
        if self.accept(")"):
            return first._replace(span=self.since(start))
        if self.dialect is not JINJA:
            raise NotUnderstood
        self.expect(",")
        rest = self._list(")")
        return Expr("list", self.since(start), None, (first, *rest))

    def _interpolated(self) -> Expr:
        """A string such as `"#{root_url}sitemap.xml"`."""
        whole = self.take(STRING).span
        start, end, parts = whole[0] + 1, whole[1] - 1, list[Expr]()
        for found in re.compile(rb"#\{([^{}#]*)\}").finditer(self.data, start, end):
            if self.data[found.start() - 1 : found.start()] == b"\\":
                raise NotUnderstood
            parts.append(self.string((start, found.start()), '"'))
            parts.append(ExpressionParser(self.data, found.span(1), self.dialect).whole(is_condition=False))
            start = found.end()
        return Expr("join_texts", whole, None, (*parts, self.string((start, end), '"')))

    def _ruby_words(self, start: int) -> Expr:
        """A symbol, or a list such as `%w[a b]`."""
        if self.accept(":"):
            word = self.take(WORD)
            return Expr("constant", word.span, Symbol([Piece(word.text.encode(), self.since(start))]))
        pattern = re.compile(rb"""%w(?:\[([^][\\"'`]*)\]|\(([^()\\"'`]*)\))""")
        words = pattern.match(self.data, start, self.span[1])
        if words is None:
            raise NotUnderstood
        while self and self.peek().span[0] < words.end():
            self.take()
        found = re.compile(rb"\S+").finditer(self.data, *words.span(words.lastindex or 0))
        items = tuple(Expr("constant", word.span(), literal(word[0], word.span())) for word in found)
        return Expr("list", words.span(), None, items)

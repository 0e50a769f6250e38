"""Go templates, as Hugo has them."""

import re

from robots_lint.protocol.lines import Span
from robots_lint.sources.templates.dialects import GO
from robots_lint.sources.templates.nodes import (
    DOT,
    LITERALS,
    Assign,
    Builder,
    Expr,
    For,
    Malformed,
    Node,
    Opaque,
    Output,
    Scoped,
    negate,
)
from robots_lint.sources.templates.tokens import (
    ALL_SPACE,
    NUMBER,
    STRING,
    WORD,
    NotUnderstood,
    Tokens,
    back_over,
    on_over,
    tag_end,
)
from robots_lint.sources.templates.vocabulary import ATTRIBUTE, FUNCTION, HUGO_OBJECTS, METHOD

_INCLUDES = (
    "template",
    "partial",
    "partialCached",
    "partials.Include",
    "readFile",
    "os.ReadFile",
    "break",
    "continue",
    "return",
)
# Go's functions take their main operand last, so that it can be piped in. Ours take it first.
_TAKES_IT_LAST = ("default", "strings.TrimSuffix", "strings.TrimPrefix")
_OPERATORS = {("not", 1): "not", ("in", 2): "contains", ("cond", 3): "choose", ("index", 2): "item"}


def parse_go(data: bytes, start: int) -> list[Node]:
    tree = Builder(start)
    while (begin := data.find(b"{{", tree.position)) >= 0:
        trims = bool(re.match(rb"-\s", data[begin + 2 : begin + 4]))
        code = begin + 4 if trims else begin + 2
        is_comment = data.startswith(b"/*", code)
        inner = tag_end(data, (begin, code), b"*/") if is_comment else code
        close = tag_end(data, (begin, inner), b"}}", quotes=not is_comment)
        trims_after = bool(re.match(rb"\s-", data[close - 2 : close]))
        before = back_over(data, begin, tree.position, ALL_SPACE) if trims else begin
        tree.text(before, on_over(data, close + 2, ALL_SPACE) if trims_after else close + 2)
        end = close - 2 if trims_after else close
        if not is_comment:
            _action(tree, (begin, close + 2), _PipelineParser(data, (code, max(code, end)), GO))
        elif end != inner + 2:
            raise Malformed((begin, close + 2), 'a comment must end with "*/}}" or "*/ -}}"')
    return tree.finish(len(data))


def _action(tree: Builder, span: Span, tokens: "_PipelineParser") -> None:
    is_else = tokens.accept("else")
    word = tokens.peek().text
    if word in ("if", "with", "range"):
        tokens.take()
        names = tokens.declared()
        value = tokens.rest()
        binds = DOT if word == "with" else ""
        if names:
            binds = names[-1]
        if word == "range":
            index = names[0] if len(names) == 2 else ""
            tree.open(word, span, lambda body: For((DOT, *names[-1:]), value, body, [], index))
        elif is_else:
            tree.branch(span, value, binds)
        else:
            tree.open_if(word, span, value, binds)
        if word == "with" and names:
            tree.add(Assign(DOT, Expr("variable", span, binds), declares=True))
    elif (is_else and tokens) or (word == "end" and len(tokens.tokens) > 1):
        raise Malformed(span, "this tag has more words than it takes")
    elif is_else:
        tree.branch(span)
    elif word == "end":
        tree.close(span)
    elif word in ("define", "block"):
        tree.add(Opaque(span, is_whole=True))
        tree.open(word, span, Scoped)
    elif any(name in _INCLUDES for name in tokens.words()):
        tree.add(Opaque(span, is_whole=True))
    elif word.startswith("$") and tokens.peek(1).text in (":=", "="):
        tokens.take()
        declares = tokens.take().text == ":="
        tree.add(Assign(word, tokens.rest(), declares))
    else:
        tree.add(Output(tokens.rest(), span))


class _PipelineParser(Tokens):
    def words(self) -> list[str]:
        return [token.text for token in self.tokens if token.kind == WORD]

    def declared(self) -> list[str]:
        """Takes `$x :=` or `$i, $x :=`, and gives the names."""
        names = [self.peek().text, self.peek(2).text]
        if self.accept(names[0], ":="):
            return names[:1]
        return names if self.accept(names[0], ",", names[1], ":=") else []

    def rest(self) -> Expr:
        tokens = _PipelineParser(self.data, (self.peek().span[0], self.span[1]), GO)
        try:
            expr = tokens._pipeline()
            tokens.end()
        except NotUnderstood:
            return tokens.unknown()
        return expr

    def _pipeline(self) -> Expr:
        start = self.peek().span[0]
        expr = self._command(start, [])
        while self.accept("|"):
            expr = self._command(start, [expr])
        return expr

    def _command(self, start: int, piped: list[Expr]) -> Expr:
        name, head, args = self.peek().text, self._operand(), []
        while self and self.peek().text not in ("|", ")"):
            if self.peek().span[0] == self.since(start)[1]:  # operands need a space between them
                raise NotUnderstood
            args.append(self._operand())
        args += piped
        span = self.since(start)
        if name == "nil":
            raise NotUnderstood
        if not args:
            return head
        if head.op == ATTRIBUTE and (name[0] in "$.(" or name.partition(".")[0] in HUGO_OBJECTS):
            return Expr(METHOD, span, head.value, (*head.args, *args))
        if not name[0].isalpha():
            raise NotUnderstood
        return _call(name, span, args)

    def _operand(self) -> Expr:
        start = self.peek().span[0]
        if self.peek().kind in (STRING, NUMBER):
            return self.constant()
        if self.accept("("):
            expr = self._pipeline()
            self.expect(")")
            is_chained = self.peek().text.startswith(".") and self.peek().span[0] == self.since(start)[1]
            fields = self.take().text.split(".")[1:] if is_chained else []
            end = self.since(start)[1] - sum(len(field) + 1 for field in fields)
        else:
            word = self.take(WORD)
            if word.text in GO.literals:
                return Expr("constant", word.span, LITERALS[word.text])
            if word.text == "slice":
                return Expr("list", word.span)
            root, *fields = word.text.split(".")
            end = start + len(root)
            expr = Expr("variable", (start, end), root or DOT)
        for field in filter(None, fields):
            end += len(field) + 1
            expr = Expr(ATTRIBUTE, (start, end), field, (expr,))
        return expr


def _call(name: str, span: Span, args: list[Expr]) -> Expr:
    if name in ("and", "or") and len(args) == 1:
        return args[0]
    if name in ("and", "or"):
        return Expr(name, span, None, (args[0], _call(name, span, args[1:])))
    if name in ("eq", "ne") and len(args) > 1:
        test = Expr("equals", span, None, tuple(args))
        if len(args) > 2:
            test = Expr("contains", span, None, (Expr("list", span, None, tuple(args[1:])), args[0]))
        return test if name == "eq" else negate(test)
    if name == "slice":
        return Expr("list", span, None, tuple(args))
    if op := _OPERATORS.get((name, len(args))):
        return Expr(op, span, None, tuple(args))
    if name in _TAKES_IT_LAST:
        args = [args[-1], *args[:-1]]
    return Expr(FUNCTION, span, name, tuple(args))

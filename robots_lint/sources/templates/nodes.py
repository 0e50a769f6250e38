"""The tree that every template language is parsed into."""

from collections.abc import Callable
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.values import Text

DOT = "."  # Go's variable for the current value
# The words that are literals in some language.
LITERALS = {"true": True, "false": False, "nil": None, "null": None, "none": None, "undefined": None}


class Symbol(Text):
    """One of Ruby's, which prints as its name but equals no string."""


class Undefined(Text):
    """What Jinja's `a if b` gives where b is false. It prints as nothing."""


class Malformed(Exception):
    """The template has a syntax error."""

    def __init__(self, span: Span, reason: str, unread: Span | None = None) -> None:
        """`unread` is code that was not understood, and that may have opened or ended a block."""
        self.span, self.reason, self.unread = span, reason, unread


class Expr(NamedTuple):
    """`op` names a method of the renderer. `value` is a constant, or a variable's, key's or function's name."""

    op: str
    span: Span
    value: object = None
    args: "tuple[Expr, ...]" = ()


class Literal(NamedTuple):
    start: int
    end: int


class Output(NamedTuple):
    expr: Expr
    span: Span
    escapes: bool = False


class Opaque(NamedTuple):
    """Code that can print or change anything."""

    span: Span
    is_whole: bool = (
        False  # it is a valid statement, such as an include, and so harmless where it does not run
    )


class Assign(NamedTuple):
    name: str
    expr: Expr
    declares: bool  # the variable is new in the innermost scope
    is_constant: bool = False


class Arm(NamedTuple):
    test: Expr | None  # None for `else`
    body: "list[Node]"
    binds: str = ""  # a variable that gets the test's value, as with Go's `with`


class If(NamedTuple):
    arms: list[Arm]
    is_case: bool = False


class For(NamedTuple):
    names: tuple[str, ...]  # of the item
    items: Expr
    body: "list[Node]"
    otherwise: "list[Node]"
    counter: str = ""


class Capture(NamedTuple):
    name: str
    body: "list[Node]"


class Scoped(NamedTuple):
    body: "list[Node]"


Node = Literal | Output | Opaque | Assign | If | For | Capture | Scoped


class _Open(NamedTuple):
    word: str
    span: Span
    node: Node
    outer: list[Node]
    subject: Expr | None


class Builder:
    """Puts a tree together from tags in the order of the source."""

    def __init__(self, start: int) -> None:
        self._body: list[Node] = []
        self._open: list[_Open] = []
        self._unread: Span | None = None
        self.position = start

    def add(self, node: Node) -> None:
        if isinstance(node, Opaque):
            self._unread = self._unread or node.span
        self._body.append(node)

    def text(self, end: int, resume: int) -> None:
        """The text up to `end` is printed, and the next starts at `resume`."""
        if end > self.position:
            self.add(Literal(self.position, end))
        self.position = max(resume, self.position)

    @property
    def inside(self) -> str:
        return self._open[-1].word if self._open else ""

    def is_within(self, word: str) -> bool:
        return any(block.word == word for block in self._open)

    def open(
        self, word: str, span: Span, make: Callable[[list[Node]], Node], subject: Expr | None = None
    ) -> None:
        """`make` gets the block's body, still empty."""
        body: list[Node] = []
        node = make(body)
        self._body.append(node)
        self._open.append(_Open(word, span, node, self._body, subject))
        self._body = body

    def open_if(self, word: str, span: Span, test: Expr | None, binds: str = "") -> None:
        self.open(word, span, lambda body: If([Arm(test, body, binds)]))

    def open_case(self, word: str, span: Span, subject: Expr) -> None:
        self.open(word, span, lambda body: If([], is_case=True), subject)

    def branch(self, span: Span, test: Expr | None = None, binds: str = "") -> None:
        node = self._open[-1].node if self._open else None
        if isinstance(node, If) and not any(arm.test is None for arm in node.arms):
            self._body = []
            node.arms.append(Arm(test, self._body, binds))
        elif isinstance(node, For) and test is None:
            self._body = node.otherwise
        else:
            raise Malformed(span, "this branch belongs to no open condition", self._unread)

    def when(self, span: Span, values: list[Expr]) -> None:
        subject = self._open[-1].subject if self._open else None
        if subject is None:
            raise Malformed(span, "this branch belongs to no open case", self._unread)
        self.branch(span, Expr("contains", span, None, (Expr("list", span, None, tuple(values)), subject)))

    def close(self, span: Span, word: str | None = None) -> None:
        if not self._open:
            raise Malformed(span, "this ends no block", self._unread)
        if word not in (None, self.inside):
            raise Malformed(span, f'this does not end the open "{self.inside}"', self._unread)
        self._body = self._open.pop().outer

    def finish(self, end: int) -> list[Node]:
        if self._open:
            raise Malformed(self._open[-1].span, f'this "{self.inside}" is never ended', self._unread)
        self.text(end, end)
        return self._body


def negate(expr: Expr) -> Expr:
    return Expr("not", expr.span, None, (expr,))


def bodies(node: Node) -> list[list[Node]]:
    if isinstance(node, If):
        return [arm.body for arm in node.arms]
    if isinstance(node, For):
        return [node.body, node.otherwise]
    return [node.body] if isinstance(node, Capture | Scoped) else []

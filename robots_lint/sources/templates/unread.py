"""Code that makes a template undecided wherever it stands: an engine can refuse it in a branch that never runs."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import flagged_environment
from robots_lint.sources.templates.calls import NOT_FOLLOWED
from robots_lint.sources.templates.dialects import EJS, GO, Dialect
from robots_lint.sources.templates.functions import OPERAND_COUNTS
from robots_lint.sources.templates.nodes import (
    DOT,
    LITERALS,
    Assign,
    Expr,
    For,
    If,
    Node,
    Opaque,
    Output,
    bodies,
)
from robots_lint.sources.templates.vocabulary import FILTER, FUNCTION, HUGO_OBJECTS, TEST, model_of


class Unread(NamedTuple):
    span: Span
    why: str
    is_settable: bool = False  # the application can define it, which a value in the config vouches for


def find_unread(nodes: list[Node], dialect: Dialect) -> list[Unread]:
    return list(_in_block(nodes, dialect, {}))


def _in_block(nodes: list[Node], dialect: Dialect, outer: dict[str, bool]) -> Iterator[Unread]:
    """`outer` has the variables that are declared around the block, each with whether it is a constant."""
    declared, own = dict(outer), set()
    for node in nodes:
        inner = declared
        if isinstance(node, Opaque) and not node.is_whole:
            yield Unread(node.span, NOT_FOLLOWED)
        elif isinstance(node, Output):
            yield from _in_expression(node.expr, dialect, declared)
        elif isinstance(node, Assign):
            yield from _in_expression(node.expr, dialect, declared)
            is_declared_twice = dialect is EJS and node.declares and node.name in own
            if is_declared_twice or (not node.declares and declared.get(node.name, dialect is GO)):
                yield Unread(node.expr.span, f"cannot be assigned to `{node.name}`, so the build fails")
            if node.declares:
                declared[node.name] = node.is_constant
                own.add(node.name)
        elif isinstance(node, If):
            inner = dict(declared)
            for arm in node.arms:
                if arm.test:
                    yield from _in_expression(arm.test, dialect, inner)
                inner[arm.binds] = False
        elif isinstance(node, For):
            yield from _in_expression(node.items, dialect, declared)
            yield from _in_block(
                node.body, dialect, declared | dict.fromkeys((*node.names, node.counter), False)
            )
            yield from _in_block(node.otherwise, dialect, declared)
            continue
        for body in bodies(node):
            yield from _in_block(body, dialect, inner)


def _in_expression(expr: Expr, dialect: Dialect, declared: dict[str, bool]) -> Iterator[Unread]:
    name = str(expr.value)
    if expr.op == "unknown":
        yield Unread(expr.span, f"is not {dialect.name} code that the reader follows")
    elif expr.op == "variable" and dialect is GO:
        if name not in declared and name not in (DOT, "$", *HUGO_OBJECTS):
            yield Unread(expr.span, "is no variable or function that the reader knows, so the build can fail")
    elif expr.op == "variable" and name.lower() in LITERALS:
        yield Unread(expr.span, f"is no literal in {dialect.name}, but an undefined variable")
    elif expr.op in (FILTER, FUNCTION, TEST):
        model = model_of(dialect, expr.op, name)
        is_flag = dialect is not GO and not expr.args and flagged_environment(name)
        if model is None and not is_flag:
            why = f'uses a {expr.op} that the reader does not know in {dialect.name}, "{name}", so the build can fail'
            yield Unread(expr.span, why, is_settable=dialect is not GO)
        elif expr.op != TEST and len(expr.args) not in OPERAND_COUNTS.get(model or "", [len(expr.args)]):
            yield Unread(
                expr.span, f'gives "{name}" a number of arguments that the reader does not know it to take'
            )
    for arg in expr.args:
        yield from _in_expression(arg, dialect, declared)

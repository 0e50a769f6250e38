"""Code that makes a template undecided wherever it stands: an engine can refuse it in a branch that never runs."""

from collections import ChainMap
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.templates.calls import NOT_FOLLOWED
from robots_lint.sources.templates.dialects import EJS, GO, Dialect
from robots_lint.sources.templates.functions import OPERAND_COUNTS
from robots_lint.sources.templates.nodes import (
    DOT,
    LITERALS,
    Assign,
    Capture,
    Expr,
    For,
    If,
    Node,
    Opaque,
    Output,
    Scoped,
)
from robots_lint.sources.templates.vocabulary import FILTER, FUNCTION, HUGO_OBJECTS, TEST, model_of
from robots_lint.sources.variable_names import flagged_environment


class Unread(NamedTuple):
    span: Span
    why: str
    is_settable: bool = False  # the application can define it, which a value in the config vouches for


# The variables that are declared, block by block, each with whether it is a constant.
_Declared = ChainMap[str, bool]


def find_unread(nodes: list[Node], dialect: Dialect) -> list[Unread]:
    return list(_in_block(nodes, dialect, ChainMap()))


def _in_block(nodes: list[Node], dialect: Dialect, outer: _Declared) -> Iterator[Unread]:
    declared = outer.new_child()
    for node in nodes:
        if isinstance(node, Opaque) and not node.is_whole:
            yield Unread(node.span, NOT_FOLLOWED)
        elif isinstance(node, Output):
            yield from _in_expression(node.expr, dialect, declared)
        elif isinstance(node, Assign):
            yield from _in_assignment(node, dialect, declared)
        elif isinstance(node, If):
            bound = declared.new_child()
            for arm in node.arms:
                if arm.test:
                    yield from _in_expression(arm.test, dialect, bound)
                bound[arm.binds] = False
                yield from _in_block(arm.body, dialect, bound)
        elif isinstance(node, For):
            yield from _in_expression(node.items, dialect, declared)
            bound = declared.new_child(dict.fromkeys((*node.names, node.counter), False))
            yield from _in_block(node.body, dialect, bound)
            yield from _in_block(node.otherwise, dialect, declared)
        elif isinstance(node, Capture | Scoped):
            yield from _in_block(node.body, dialect, declared)


def _in_assignment(node: Assign, dialect: Dialect, declared: _Declared) -> Iterator[Unread]:
    yield from _in_expression(node.expr, dialect, declared)
    if node.declares:
        is_refused = dialect is EJS and node.name in declared.maps[0]
        declared[node.name] = node.is_constant
    else:
        is_refused = declared.get(node.name, False) or (dialect is GO and node.name not in declared)
    if is_refused:
        yield Unread(node.expr.span, f"cannot be assigned to `{node.name}`, so the build fails")


def _in_expression(expr: Expr, dialect: Dialect, declared: _Declared) -> Iterator[Unread]:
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

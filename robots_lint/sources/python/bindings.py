"""What the statements of a module, a class or a function do to each name."""

import ast
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

STAR = "*"
_CHANGING_METHODS = "remove pop clear sort reverse update setdefault write writelines set_data".split()
_BODY_ATTRIBUTES = ("status", "status_code", "content", "data", "body", "response")

# The tests on the way to a statement, each with the outcome that leads there. None is a loop or a handler.
Tests = tuple[tuple[ast.expr, bool] | None, ...]


class Action(Enum):
    SETS = auto()
    APPENDS = auto()  # a list or a text
    PREPENDS = auto()
    CHANGES = auto()  # in a way that is not followed
    CHANGES_ITEMS = auto()  # which matters in a list or a dict, and not in a response


class NameBinding(NamedTuple):
    action: Action
    value: ast.AST  # an expression, a definition or an import of this one name
    end: tuple[int, int]  # the line and the column from which it holds
    tests: Tests


def statements_in(body: Sequence[ast.stmt], tests: Tests = ()) -> Iterator[tuple[ast.stmt, Tests]]:
    """In order, with those inside blocks, but not those inside definitions."""
    for statement in body:
        yield statement, tests
        if isinstance(statement, ast.If):
            yield from statements_in(statement.body, (*tests, (statement.test, True)))
            yield from statements_in(statement.orelse, (*tests, (statement.test, False)))
        elif isinstance(statement, ast.With | ast.AsyncWith):
            yield from statements_in(statement.body, tests)
        elif isinstance(statement, ast.Try):
            yield from statements_in([*statement.body, *statement.orelse, *statement.finalbody], tests)
            for handler in statement.handlers:
                yield from statements_in(handler.body, (*tests, None))
        elif isinstance(statement, ast.For | ast.AsyncFor | ast.While):
            yield from statements_in([*statement.body, *statement.orelse], (*tests, None))
        elif isinstance(statement, ast.Match):
            for case in statement.cases:
                yield from statements_in(case.body, (*tests, None))


def bindings_in(body: Sequence[ast.stmt]) -> dict[str, list[NameBinding]]:
    bindings: dict[str, list[NameBinding]] = {}
    for statement, tests in statements_in(body):
        end = (statement.end_lineno or 0, statement.end_col_offset or 0)
        if hasattr(statement, "body"):
            end = (statement.lineno, statement.col_offset)
        for name, action, value in _actions(statement):
            bindings.setdefault(name, []).append(NameBinding(action, value, end, tests))
    return bindings


def _actions(statement: ast.stmt) -> Iterator[tuple[str, Action, ast.AST]]:
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, Action.SETS, statement
            for node in ast.walk(statement):
                if isinstance(node, ast.Global):
                    yield from ((shared, Action.CHANGES, node) for shared in node.names)
        case ast.Import(names=aliases):
            for alias in aliases:
                one = ast.copy_location(ast.Import([alias]), statement)
                yield alias.asname or alias.name.partition(".")[0], Action.SETS, one
        case ast.ImportFrom(module=module, names=aliases, level=level):
            for alias in aliases:
                named = ast.copy_location(ast.ImportFrom(module, [alias], level), statement)
                yield alias.asname or alias.name, Action.SETS, named
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                yield from _assignment(target, Action.SETS, value)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _assignment(target, Action.SETS, value)
        case ast.AugAssign(target=target, op=operator, value=value):
            yield from _assignment(
                target, Action.APPENDS if isinstance(operator, ast.Add) else Action.CHANGES, value
            )
        case ast.For(target=target) | ast.AsyncFor(target=target) | ast.Delete(targets=[target]):
            yield from _assignment(target, Action.CHANGES, statement)
        case ast.With(items=items) | ast.AsyncWith(items=items):
            for item in items:
                yield from _assignment(item.optional_vars, Action.SETS, item.context_expr)
        case ast.Expr(value=ast.Call() as call):
            yield from _call(call)


def _assignment(
    target: ast.AST | None, action: Action, value: ast.AST
) -> Iterator[tuple[str, Action, ast.AST]]:
    match target:
        case ast.Name(id=name):
            yield name, action, value
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from _assignment(part, Action.CHANGES, value)
        case ast.Subscript(value=owner):
            yield from _assignment(owner, Action.CHANGES_ITEMS, value)
        case ast.Attribute(value=ast.Name(id=name), attr=attribute) if attribute in _BODY_ATTRIBUTES:
            yield name, Action.CHANGES, value


def _list_of(item: ast.expr) -> ast.expr:
    return ast.copy_location(ast.List([item], ast.Load()), item)


def _call(call: ast.Call) -> Iterator[tuple[str, Action, ast.AST]]:
    match call:
        case ast.Call(ast.Attribute(owner, "append"), [item]):
            yield from _assignment(owner, Action.APPENDS, _list_of(item))
        case ast.Call(ast.Attribute(owner, "extend"), [items]):
            yield from _assignment(owner, Action.APPENDS, items)
        case ast.Call(ast.Attribute(owner, "insert"), [ast.Constant(0), item]):
            yield from _assignment(owner, Action.PREPENDS, _list_of(item))
        case ast.Call(ast.Attribute(owner, "insert"), [_, item]):
            yield from _assignment(owner, Action.APPENDS, _list_of(item))
            yield from _assignment(owner, Action.CHANGES_ITEMS, call)
        case ast.Call(ast.Attribute(owner, method)) if method in _CHANGING_METHODS:
            yield from _assignment(owner, Action.CHANGES, call)
        case _:
            for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
                if isinstance(argument, ast.Name):
                    yield argument.id, Action.CHANGES_ITEMS, call

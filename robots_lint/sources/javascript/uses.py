"""What a piece of code can do with the variables around it, told from its syntax alone."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from robots_lint.sources.javascript.syntax import (
    CLASSES,
    FUNCTIONS,
    TRANSPARENT,
    block_declarations,
    bound_names,
    children,
    code,
    field,
    has_token,
    parameters,
    unwrapped,
    var_names,
)


class Access(Enum):
    READ = auto()  # it is only compared, tested or printed
    ITEMS = auto()  # what is inside it is taken out
    CALL = auto()  # the last key is a method, which is called without a callback that gets its owner
    WRITE = auto()
    ANY = auto()  # it is handed on, so anything can happen to it


class Use(NamedTuple):
    """`a.b.c = 1` is Use("a", ("b", "c"), WRITE)."""

    name: str
    keys: tuple[str, ...]
    access: Access


class _Visit(NamedTuple):
    node: Node
    access: Access
    keys: tuple[str, ...] = ()


_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "this")
_ONLY_TYPES = """type_annotation type_alias_declaration interface_declaration type_arguments type_parameters
    ambient_declaration function_signature string""".split()
_PATTERNS = ("object_pattern", "array_pattern", "rest_pattern")
TAKES_CALLBACK = """map flatMap filter forEach some every find findIndex findLast findLastIndex""".split()
# By the type of the parent and the field of the child, where "" stands for any child.
_ACCESS = {
    ("assignment_expression", "left"): Access.WRITE,
    ("augmented_assignment_expression", "left"): Access.WRITE,
    ("update_expression", "argument"): Access.WRITE,
    ("variable_declarator", "name"): Access.WRITE,
    ("for_in_statement", "left"): Access.WRITE,
    ("pair_pattern", "value"): Access.WRITE,
    ("assignment_pattern", "left"): Access.WRITE,
    ("object_assignment_pattern", "left"): Access.WRITE,
    **{(kind, ""): Access.WRITE for kind in _PATTERNS},
    ("for_in_statement", "right"): Access.ITEMS,
    ("spread_element", ""): Access.ITEMS,
    ("if_statement", "condition"): Access.READ,
    ("while_statement", "condition"): Access.READ,
    ("ternary_expression", "condition"): Access.READ,
    ("switch_statement", "value"): Access.READ,
    ("template_substitution", ""): Access.READ,
    ("computed_property_name", ""): Access.READ,
}


@lru_cache(4096)
def uses_of(root: Node) -> list[Use]:
    """Of the variables that it does not declare in a block or function of its own."""
    found: dict[Use, None] = {}
    pending = [(_Visit(root, Access.ANY), frozenset[str]())]
    while pending:
        visit, own_names = pending.pop()
        if visit.node.type not in _NAMES:
            if declared := _declared_in(visit.node):
                own_names = own_names.union(declared)
            pending += [(inner, own_names) for inner in _parts(visit)]
        elif code(visit.node) not in own_names:
            found[Use(code(visit.node), visit.keys, visit.access)] = None
    return list(found)


def uses_this(function: Node) -> bool:
    return any(use.name == "this" for use in uses_of(function))


def _declared_in(node: Node) -> list[str]:
    if node.type in FUNCTIONS:
        names = [name for parameter in parameters(node) for name in bound_names(parameter)]
        return names + var_names(field(node, "body"))
    if node.type in ("statement_block", "switch_body", "for_statement"):
        return [name for name, _ in block_declarations(node)]
    if node.type == "for_in_statement" and has_token(node, "let", "const"):
        return bound_names(field(node, "left"))
    if node.type == "catch_clause" and (parameter := node.child_by_field_name("parameter")):
        return bound_names(parameter)
    return ["this"] if node.type in CLASSES else []


def _parts(visit: _Visit) -> Iterator[_Visit]:
    node, kind = visit.node, visit.node.type
    if kind in TRANSPARENT:
        yield visit._replace(node=unwrapped(node))
    elif kind == "member_expression":
        yield _Visit(field(node, "object"), visit.access, (code(field(node, "property")), *visit.keys))
    elif kind == "subscript_expression":
        yield _Visit(field(node, "index"), Access.READ)
        changes_owner = not visit.keys and visit.access in (Access.WRITE, Access.CALL)
        yield _Visit(field(node, "object"), Access.ANY if changes_owner else Access.ITEMS)
    elif kind == "call_expression":
        yield from _call_parts(node)
    elif kind in ("binary_expression", "unary_expression"):
        access = _operand_access(code(field(node, "operator")), visit)
        yield from (_Visit(operand, access) for operand in children(node))
    elif kind not in _ONLY_TYPES:
        default = _ACCESS.get((kind, ""), Access.ANY)
        for number, child in enumerate(node.children):
            if child.is_named:
                # Looking a field up takes time in step with the number of children.
                name = node.field_name_for_child(number) if node.child_count < 16 else ""
                yield _Visit(child, _ACCESS.get((kind, name or ""), default))


def _operand_access(operator: str, visit: _Visit) -> Access:
    if operator == "delete":
        return Access.WRITE
    gives_an_operand = operator in ("&&", "||", "??")
    return Access.ANY if gives_an_operand and visit.access is not Access.READ else Access.READ


def _call_parts(call: Node) -> Iterator[_Visit]:
    callee, listed = unwrapped(field(call, "function")), field(call, "arguments")
    arguments = children(listed)
    if callee.type == "member_expression" and _hands_out_owner(code(field(callee, "property")), arguments):
        yield _Visit(field(callee, "object"), Access.ANY)
    else:
        yield _Visit(callee, Access.CALL)
    if listed.type == "template_string":  # a tag gets the values themselves
        arguments = [inner for part in arguments for inner in children(part)]
    only_prints = (callee.text or b"").startswith((b"console.", b"JSON.stringify"))
    for argument in arguments:
        yield _Visit(argument, Access.READ if only_prints else Access.ANY)


def _hands_out_owner(method: str, arguments: list[Node]) -> bool:
    """A callback of `map` and the like gets the whole list as its third argument."""
    if method not in TAKES_CALLBACK or not arguments or code(arguments[0]) == "Boolean":
        return False
    return arguments[0].type != "arrow_function" or takes_third_argument(arguments[0])


def takes_third_argument(function: Node) -> bool:
    listed = parameters(function)
    has_rest = any(code(parameter).startswith("...") for parameter in listed)
    return len(listed) > 2 or has_rest or any(use.name == "arguments" for use in uses_of(function))

"""A parsed JavaScript or TypeScript file, and what can be told from its syntax alone."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from robots_lint.protocol.lines import Span
from robots_lint.sources.source import Doubt
from robots_lint.text import decode, quote

DECLARATIONS = ("lexical_declaration", "variable_declaration")
CLASSES = ("class", "class_declaration", "abstract_class_declaration")
FUNCTION_DECLARATIONS = ("function_declaration", "generator_function_declaration")
FUNCTIONS = (
    *FUNCTION_DECLARATIONS,
    "arrow_function",
    "function_expression",
    "generator_function",
    "method_definition",
)
# They have the value of the expression inside them.
TRANSPARENT = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "type_assertion",
    "instantiation_expression",
)
_DECLARING = (*DECLARATIONS, "function_signature", "class_declaration", "enum_declaration", "internal_module")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_TYPESCRIPT = (".ts", ".mts", ".cts")
_JSON_START = b"export default "
_CACHED_NODES = 4096  # every run asks about the same nodes again


@cache
def _parser(has_markup: bool) -> Parser:
    if has_markup:
        return Parser(Language(tree_sitter_typescript.language_tsx()))
    return Parser(Language(tree_sitter_typescript.language_typescript()))


class Module:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data
        self.is_json = path.endswith(".json")
        self.is_typescript = path.endswith((*_TYPESCRIPT, ".tsx"))
        # The grammar does not take a lone CR for a line's end, as JavaScript does.
        text = re.sub(rb"\r(?!\n)", b"\n", data)
        if self.is_json:
            text = _JSON_START + text
        self.root = _parser(not path.endswith(_TYPESCRIPT)).parse(text).root_node

    @cached_property
    def syntax_error(self) -> Doubt | None:
        node = self.root
        if not node.has_error:
            return self._stray_await()
        while not (node.is_error or node.is_missing):
            inner = next((child for child in node.children if child.has_error), None)
            if inner is None:
                break
            node = inner
        if node.is_missing:
            return Doubt(self.span_of(node), f"{quote(node.type)} is missing", "fix the syntax")
        start, end = self.span_of(node)
        first_line = decode(re.split(rb"\n|\r(?!\n)", self.data[start:end])[0])
        return Doubt(self.span_of(node), f"{quote(first_line)} is unexpected", "fix the syntax")

    def _stray_await(self) -> Doubt | None:
        """The grammar allows `await` anywhere."""
        for match in re.finditer(rb"\bawait\b", self.data):
            word = node = self.root.descendant_for_byte_range(*match.span())
            if word is None or word.type != "await":
                continue
            while node and node.type not in FUNCTIONS:
                node = node.parent
            if node and not has_token(node, "async"):
                return Doubt(word.byte_range, '"await" is in a function that is not async', "add `async`")
        return None

    def span_of(self, node: Node) -> Span:
        shift = len(_JSON_START) if self.is_json else 0
        return max(node.start_byte - shift, 0), max(node.end_byte - shift, 0)

    def drops_import(self, statement: Node, names: list[str]) -> bool:
        """TypeScript removes an import whose names are never used as values, and so never runs that file."""
        return self.is_typescript and not any(_is_used_as_value(self, statement, name) for name in names)


@lru_cache(_CACHED_NODES)
def _is_used_as_value(module: Module, statement: Node, name: str) -> bool:
    for match in re.finditer(re.escape(name.encode()), module.data):
        if statement.start_byte <= match.start() < statement.end_byte:
            continue
        node = module.root.descendant_for_byte_range(*match.span())
        if (
            node is None
            or node.type not in ("identifier", "shorthand_property_identifier")
            or code(node) != name
        ):
            continue
        user = node.parent
        while user and user.type == "member_expression":
            user = user.parent
        if user and user.type not in ("type_query", "nested_type_identifier"):
            return True
    return False


def children(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [child for child in node.named_children if child.type != "comment"]


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, (node.type, name)
    return child


def code(node: Node) -> str:
    return decode(node.text or b"")


def has_token(node: Node, *tokens: str) -> bool:
    return any(child.type in tokens for child in node.children)


def key_of(entry: Node) -> Node:
    """Of an entry of an object literal."""
    return entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry


def unwrapped(node: Node) -> Node:
    while node.type in TRANSPARENT:
        node = children(node)[-1 if node.type == "type_assertion" else 0]
    return node


@lru_cache(_CACHED_NODES)
def constant_literals(node: Node, is_constant: bool = False) -> list[Node]:
    """The arrays and objects that `as const` makes read-only in an expression."""
    if node.type in TRANSPARENT:
        inner = children(node)[-1 if node.type == "type_assertion" else 0]
        if node.type == "as_expression":
            return constant_literals(inner, True) if has_token(node, "const") else []
        return constant_literals(inner, is_constant)
    if not is_constant or node.type not in ("array", "object"):
        return []
    parts = [part.child_by_field_name("value") or part for part in children(node)]
    return [node, *(literal for part in parts for literal in constant_literals(part, True))]


def descendants(node: Node, skipping: tuple[str, ...] = ()) -> Iterator[Node]:
    """Without what is inside nodes of the types in `skipping`."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if current.type not in skipping:
            pending += reversed(current.children)


@lru_cache(_CACHED_NODES)
def contains(node: Node, *kinds: str) -> bool:
    """Whether running it can reach a node of one of these types, without calling a function."""
    return any(inner.type in kinds for inner in descendants(node, FUNCTIONS))


@lru_cache(_CACHED_NODES)
def can_jump_out(statement: Node) -> bool:
    """Whether it has a `return`, or a `break` or `continue` that belongs to a statement around it."""
    if contains(statement, "return_statement"):
        return True
    inside = list(descendants(statement, FUNCTIONS))
    labels = {code(field(node, "label")) for node in inside if node.type == "labeled_statement"}
    outside_loops = set(descendants(statement, FUNCTIONS + _LOOPS))
    outside_switches = set(descendants(statement, (*FUNCTIONS, *_LOOPS, "switch_statement")))
    for node in inside:
        if node.type not in ("break_statement", "continue_statement"):
            continue
        if label := node.child_by_field_name("label"):
            if code(label) not in labels:
                return True
        elif node in (outside_switches if node.type == "break_statement" else outside_loops):
            return True
    return False


def array_slots(node: Node) -> list[Node | None]:
    """The items of an array or array pattern, with None for an empty place between commas."""
    slots: list[Node | None] = []
    is_filled = False
    for child in node.children:
        if child.type == ",":
            if not is_filled:
                slots.append(None)
            is_filled = False
        elif child.is_named and child.type != "comment":
            slots.append(child)
            is_filled = True
    return slots


def parameters(function: Node) -> list[Node]:
    if single := function.child_by_field_name("parameter"):
        return [single]
    listed = children(function.child_by_field_name("parameters"))
    # TypeScript can give `this` a type, as if it were a parameter.
    return [node for node in listed if (node.child_by_field_name("pattern") or node).type != "this"]


def bound_names(node: Node) -> list[str]:
    """The variables that a declaration, a parameter or a pattern makes."""
    if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
        return [code(node)]
    if node.type in (*DECLARATIONS, "object_pattern", "array_pattern", "rest_pattern"):
        return [name for child in children(node) for name in bound_names(child)]
    if node.type == "pair_pattern":
        return bound_names(field(node, "value"))
    for name in ("name", "pattern", "left"):
        if inner := node.child_by_field_name(name):
            return bound_names(inner)
    return []


def statements_of(block: Node) -> list[Node]:
    if block.type == "switch_body":
        return [statement for case in children(block) for statement in case_body(case)]
    return children(block)


def case_body(case: Node) -> list[Node]:
    return [node for node in case.children_by_field_name("body") if node.type != "comment"]


@lru_cache(_CACHED_NODES)
def block_declarations(block: Node) -> list[tuple[str, Node]]:
    """The names that belong to this block alone, each with its declaration."""
    found = []
    for statement in statements_of(block):
        node = statement.child_by_field_name("declaration") or statement
        if node.type in ("lexical_declaration", "enum_declaration", *CLASSES, *FUNCTION_DECLARATIONS):
            found += [(name, node) for name in bound_names(node)]
    return found


@lru_cache(_CACHED_NODES)
def var_names(body: Node) -> list[str]:
    """The names that `var` declares anywhere in a function's body or a file."""
    if not re.search(rb"\bvar\b", body.text or b""):
        return []
    names = []
    for node in descendants(body, (*FUNCTIONS, "ambient_declaration")):
        if node.type == "variable_declaration":
            names += bound_names(node)
        elif node.type == "for_in_statement" and has_token(node, "var"):
            names += bound_names(field(node, "left"))
    return names


@lru_cache(_CACHED_NODES)
def ambient_names(root: Node) -> list[str]:
    """The names that TypeScript's `declare` says are defined elsewhere, and those of its namespaces."""
    names = []
    for node in children(root):
        if node.type in ("export_statement", "expression_statement"):
            names += ambient_names(node)
        elif node.type in ("internal_module", "module"):
            names.append(code(field(node, "name")).partition(".")[0])
        elif node.type == "import_alias":
            names.append(code(children(node)[0]))
        elif node.type == "ambient_declaration":
            declarations = [inner for inner in descendants(node) if inner.type in _DECLARING]
            names += [name for inner in declarations for name in bound_names(inner)]
    return names

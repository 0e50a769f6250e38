"""What import and export statements say, from their syntax alone."""

from collections.abc import Iterator

from tree_sitter import Node

from robots_lint.sources.javascript.syntax import Module, children, code, field, has_token
from robots_lint.sources.javascript.uses import uses_of


def imports_in(module: Module) -> Iterator[tuple[Node, str, str]]:
    """Each statement that takes a name from another file, with that name there and here."""
    for node in children(module.root):
        if node.type == "import_statement" and not has_token(node, "type"):
            yield from (
                (node, *names) for names in imported_names(node) if not module.drops_import(node, [names[1]])
            )
        elif node.type == "export_statement" and has_token(node, "from") and not module.is_typescript:
            yield from ((node, *names) for names in exported_names(node))


def may_be_type(module: Module, name: str) -> bool:
    """Whether an imported name is only handed on, or hidden by a variable wherever it looks like a value."""
    if not module.is_typescript:
        return False
    statements = [node for node in children(module.root) if not has_token(node, "import", "export_clause")]
    return not any(use.name == name for node in statements for use in uses_of(node))


def is_for_effect(node: Node) -> bool:
    return node.type == "import_statement" and children(node)[0].type == "string"


def specifier_of(node: Node) -> str:
    return code(node.child_by_field_name("source") or field(children(node)[0], "source"))[1:-1]


def _renamings(clause: Node) -> list[tuple[str, str]]:
    names = []
    for specifier in children(clause):
        name = field(specifier, "name")
        if not has_token(specifier, "type"):
            names.append(
                (code(name).strip("\"'"), code(specifier.child_by_field_name("alias") or name).strip("\"'"))
            )
    return names


def imported_names(node: Node) -> list[tuple[str, str]]:
    """Each export that is imported, with its local name."""
    clause = children(node)[0]
    if clause.type == "import_require_clause":
        return [("default", code(children(clause)[0]))]
    if clause.type != "import_clause":
        return []
    names = []
    for part in children(clause):
        if part.type == "identifier":
            names.append(("default", code(part)))
        elif part.type == "namespace_import":
            names.append(("*", code(children(part)[0])))
        else:
            names += _renamings(part)
    return names


def exported_names(node: Node) -> list[tuple[str, str]]:
    for part in children(node):
        if part.type == "export_clause":
            return _renamings(part)
        if part.type == "namespace_export":
            return [("*", code(part.children[-1]))]
    return []

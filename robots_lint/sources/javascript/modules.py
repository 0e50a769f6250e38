"""Parsing JavaScript and TypeScript, and finding the project's own files that they import."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import SKIPPED, is_within, upwards
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt
from robots_lint.text import decode, quote

LIMIT = MIB
MOST_IMPORTS = 50
TOO_LARGE = Doubt((0, 0), "it is larger than 1 MiB, the limit for a program", CHECK_THE_BUILD)

MUTATORS = frozenset(
    "push pop shift unshift splice sort reverse fill copyWithin add set delete clear assign defineProperty".split()
)
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".json")
_DEEPEST_EXTENDS = 5


@cache
def _parser(has_markup: bool) -> Parser:
    grammar = (
        tree_sitter_typescript.language_tsx if has_markup else tree_sitter_typescript.language_typescript
    )
    return Parser(Language(grammar()))


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, (node.type, name)
    return child


def code(node: Node) -> str:
    return decode(node.text or b"")


def descendants(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += reversed(current.children)


def mutates(node: Node) -> bool:
    """Whether the code could change a variable or an object. Setting a module's exports does not count."""
    for each in descendants(node):
        kind = each.type
        if kind == "assignment_expression":
            if not re.fullmatch(r"module\.exports|(?:module\.)?exports\.\w+", code(field(each, "left"))):
                return True
        elif kind in ("augmented_assignment_expression", "update_expression", "delete") or (
            kind == "property_identifier"
            and code(each) in MUTATORS
            and (each.parent or each).type == "member_expression"
        ):
            return True
    return False


class Module:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data
        self.is_data = path.endswith(".json")
        # The grammar does not take a lone CR for a line's end, as JavaScript does.
        code = b"export default " * self.is_data + re.sub(rb"\r(?!\n)", b"\n", data)
        self.root = _parser(not path.endswith((".ts", ".mts", ".cts"))).parse(code).root_node

    @cached_property
    def mutates(self) -> bool:
        return mutates(self.root)

    @cached_property
    def syntax_error(self) -> Doubt | None:
        error = self.error
        if error is None:
            return None
        if error.is_missing:
            return Doubt(error.byte_range, f"{quote(error.type)} is missing", "fix the syntax")
        first_line = code(error).partition("\n")[0]
        return Doubt(error.byte_range, f"{quote(first_line)} is unexpected", "fix the syntax")

    @property
    def error(self) -> Node | None:
        """The first place with a syntax error."""
        node = self.root
        while node.has_error and not (node.is_error or node.is_missing):
            inner = next((child for child in node.children if child.has_error), None)
            if inner is None:
                break
            node = inner
        return node if node.has_error else None


class Modules:
    """Only files within `root` are read, and none of the dependencies."""

    def __init__(self, snapshot: Snapshot, root: str) -> None:
        self._snapshot, self._root = snapshot, root
        self._found: dict[tuple[str, str], Module | None] = {}
        self._parsed: dict[str, Module] = {}

    def find(self, specifier: str, importer: str) -> Module | None:
        key = specifier, os.path.dirname(importer)
        if key not in self._found:
            self._found[key] = None
            with suppress(InputError):
                self._found[key] = self._load(*key)
        return self._found[key]

    def _load(self, specifier: str, folder: str) -> Module | None:
        for base in (
            [os.path.join(folder, specifier)]
            if specifier.startswith(".")
            else self._aliased(specifier, folder)
        ):
            # TypeScript writes "./a.js" for a.ts.
            stems = (base, os.path.join(base, "index"), re.sub(r"\.[cm]?jsx?$", "", base))
            paths = [base] * base.endswith(_ENDINGS) + [
                stem + ending for stem in stems for ending in _ENDINGS
            ]
            path = next(filter(self._is_own, paths), None)
            if path is None:
                continue
            real = self._snapshot.resolve(path)
            if real not in self._parsed and len(self._parsed) < MOST_IMPORTS:
                self._parsed[real] = Module(real, self._snapshot.read(real, LIMIT, "an imported file"))
            module = self._parsed.get(real)
            return None if module is None or module.error else module
        return None

    def _is_own(self, path: str) -> bool:
        real = self._snapshot.resolve(path) if "\0" not in path else ""
        is_inside = is_within(real, self._root) and set(SKIPPED).isdisjoint(
            real[len(self._root) :].split(os.sep)
        )
        return is_inside and self._snapshot.is_file(real)

    def _aliased(self, specifier: str, folder: str) -> list[str]:
        """Where the nearest tsconfig.json sends a name; and SvelteKit's and Nuxt's own aliases."""
        above = [each for each in upwards(folder) if is_within(each, self._root)]
        paths = (os.path.join(each, name) for each in above for name in ("tsconfig.json", "jsconfig.json"))
        config = next(filter(self._is_own, paths), None)
        found = list(self._by_config(specifier, config, _DEEPEST_EXTENDS)) if config else []
        for prefix, inner in (("$lib", "src/lib"), ("~~/", "")):
            if specifier.startswith(prefix):
                package = next(
                    (each for each in above if self._is_own(os.path.join(each, "package.json"))), self._root
                )
                found.append(os.path.join(package, inner + specifier.removeprefix(prefix)))
        return found

    def _by_config(self, specifier: str, path: str, depth: int) -> Iterator[str]:
        config, folder = (
            _json_with_comments(to_text(self._snapshot.read(path, LIMIT, "a tsconfig"), path)),
            os.path.dirname(path),
        )
        options = _table(config.get("compilerOptions"))
        base = os.path.join(folder, str(options.get("baseUrl", "")))
        # The pattern with the longest fixed start wins.
        for pattern, targets in sorted(
            _table(options.get("paths")).items(), key=lambda item: -len(item[0].partition("*")[0])
        ):
            start, star, end = pattern.partition("*")
            if isinstance(targets, list) and (
                specifier.startswith(start) and specifier.endswith(end) if star else specifier == start
            ):
                middle = specifier[len(start) : len(specifier) - len(end)]
                yield from (os.path.join(base, str(target).replace("*", middle)) for target in targets)
                return
        parent = os.path.join(folder, str(config.get("extends", "")).removesuffix(".json") + ".json")
        if "paths" not in options and depth and self._is_own(parent):
            yield from self._by_config(specifier, parent, depth - 1)
        if "baseUrl" in options:
            yield os.path.join(base, specifier)


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _json_with_comments(text: str) -> dict[str, object]:
    """A tsconfig is a JavaScript object, so its parser can say where the comments and spare commas are."""
    leaves = [
        node
        for node in descendants(Module(".json", text.encode("utf-8", "replace")).root)
        if not node.child_count
    ]
    tokens = [code(leaf) for leaf in leaves if leaf.type != "comment"][2:]
    kept = (
        token
        for token, following in zip(tokens, [*tokens[1:], ""], strict=False)
        if token != "," or following not in ("]", "}")
    )
    try:
        return _table(json.loads("".join(kept)))
    except (ValueError, RecursionError):
        return {}

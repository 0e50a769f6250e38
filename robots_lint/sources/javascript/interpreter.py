"""One run through a module and those that it imports."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from robots_lint.sources.javascript.modules import Module, Modules, children, code, descendants, field
from robots_lint.sources.javascript.objects import UNDEFINED, Function, Lazy, Record, Scope, anchored
from robots_lint.sources.javascript.statements import DECLARATIONS, Jump, Statements
from robots_lint.sources.source import DroppedKey
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Span, Unknown, Unsupported, unknown
from robots_lint.text import quote

_BOUND_NAMES = ("identifier", "shorthand_property_identifier_pattern")


class _Instance(NamedTuple):
    scope: Scope
    exports: dict[str, Callable[[], object]]
    reexported: list[str]  # the modules of `export * from`
    common_js: Record  # its `module`


class Interpreter(Statements):
    """Without `modules`, all that is imported is unknown."""

    def __init__(self, run: Run, main: Module, modules: Modules | None, samples: Mapping[str, bytes]) -> None:
        super().__init__(run, main, samples)
        self._modules = modules
        self.dropped_keys: list[DroppedKey] = []
        self._instances: dict[Module, _Instance | None] = {}

    def exported(self, module: Module, name: str, seen: tuple[Module, ...] = ()) -> object:
        """UNDEFINED where the module has no such export."""
        instance = self._instance(module)
        if instance is None or module in seen:
            return unknown(name, NOWHERE)._replace(key=f"{module.path} {name}")
        if name in instance.exports:
            return instance.exports[name]()
        for specifier in instance.reexported if name != "default" else ():
            value = self._import(specifier, name, module, (*seen, module))
            if value is not UNDEFINED:
                return value
        exports = instance.common_js["exports"]
        if name == "default" and not instance.exports:
            return exports
        whole = self.exported(module, "default") if module.is_data else exports
        return (
            whole.read(name)
            if isinstance(whole, Record)
            else self.member(whole, name, module.root, instance.scope)
        )

    def namespace(self, module: Module) -> Record:
        instance = self._instance(module)
        record = Record({name: self.exported(module, name) for name in instance.exports} if instance else {})
        record.rest = (
            unknown(module.path, NOWHERE)
            if not instance or instance.reexported or not instance.exports
            else None
        )
        return record

    def require(self, specifier: str, scope: Scope, node: Node) -> object:
        module = self._find(specifier, scope.module)
        instance = module and self._instance(module)
        if not module or not instance:
            if not specifier.startswith("."):
                self.packages[code(node)] = specifier
            return unknown(code(node), self.span(node, scope))
        value = (
            self.namespace(module)
            if instance.exports and not module.is_data
            else self.exported(module, "default")
        )
        return anchored(self.run, value, node.byte_range) if scope.module is self.main else value

    def _find(self, specifier: str, importer: Module) -> Module | None:
        return self._modules.find(specifier, importer.path) if self._modules else None

    def _import(
        self, specifier: str, name: str, importer: Module, seen: tuple[Module, ...] = (), local: str = ""
    ) -> object:
        module = self._find(specifier, importer)
        if module is None:
            label, is_own = (
                local if name in ("default", "*") else name,
                specifier.startswith((".", "@/", "~/")),
            )
            value = Unknown(label, NOWHERE, f"{specifier} {name}")
            if not is_own:
                self.packages[value.key] = specifier
            why = f"comes from {quote(specifier)}, which is missing or cannot be read"
            return value._replace(may_be_unset=True, why=why) if is_own else value
        found = self.namespace(module) if name == "*" else self.exported(module, name, seen)
        # An import that finds nothing fails the build, unless the file that was found is not the one that is meant.
        is_missing = (
            found is UNDEFINED and local and name not in getattr(self._instances[module], "exports", ())
        )
        return Unknown(local, NOWHERE, f"{module.path} {name}", may_be_unset=True) if is_missing else found

    def _instance(self, module: Module) -> _Instance | None:
        if module not in self._instances:
            scope, common_js = Scope(module), Record(exports=Record())
            scope.variables |= {"module": common_js, "exports": common_js["exports"]}
            instance = self._instances[module] = _Instance(scope, {}, [], common_js)
            try:
                self._run_module(instance)
            except (Unsupported, Jump):
                if module is self.main:
                    raise
                self._instances[module] = None
        return self._instances[module]

    def _run_module(self, instance: _Instance) -> None:
        scope, nodes = instance.scope, children(instance.scope.module.root)
        self.hoist([node.child_by_field_name("declaration") or node for node in nodes], scope)
        for node in nodes:
            if node.type == "import_statement":
                self._bind_imports(node, scope)
        for node in nodes:
            if node.type == "export_statement":
                self._export(node, instance)
            elif node.type != "import_statement":
                self._top_level(node, scope)

    def _top_level(self, node: Node, scope: Scope) -> None:
        # Where nothing changes, the order of working constants out cannot matter.
        if node.type not in DECLARATIONS or scope.module.mutates:
            return self.execute(node, scope)
        for declarator in children(node):
            own = Scope(scope.module, scope)
            declared = Lazy(partial(self.declare, declarator, scope, own))
            for name in _declared_names(declarator):
                scope.variables[name] = Lazy(partial(_read_after, declared, own, name))
        return None

    def _bind_imports(self, node: Node, scope: Scope) -> None:
        source = node.child_by_field_name("source")
        # A file that is imported for no name is there for what it does.
        module = source and len(children(node)) == 1 and self._find(code(source)[1:-1], scope.module)
        if module and module.mutates and not self._instance(module):
            raise self.unsupported(node, scope)
        for clause in (each for each in children(node) if source and each.type == "import_clause"):
            for part in children(clause):
                names = [
                    ("default" if part.type == "identifier" else "*", code((children(part) or [part])[0]))
                ]
                for name, local in map(_renaming, children(part)) if part.type == "named_imports" else names:
                    specifier = code(source or node)[1:-1]
                    scope.variables[local] = Lazy(
                        partial(self._import, specifier, name, scope.module, (), local)
                    )

    def _export(self, node: Node, instance: _Instance) -> None:
        scope, exports = instance.scope, instance.exports
        declaration, value, source = map(node.child_by_field_name, ("declaration", "value", "source"))
        is_default = any(child.type == "default" for child in node.children)
        if declaration:
            self._top_level(declaration, scope)
            for name in _declared_names(declaration):
                exports["default" if is_default else name] = partial(_variable, scope, name)
        elif value:
            exports["default"] = Lazy(partial(self.value, value, scope)).get
            if scope.module.mutates:
                exports["default"]()
        elif clauses := [each for each in children(node) if each.type == "export_clause"]:
            for name, outer in map(_renaming, children(clauses[0])):
                imported = source and partial(
                    self._import, code(source)[1:-1], name, scope.module, (scope.module,), name
                )
                exports[outer] = imported or partial(_variable, scope, name)
        elif source and len(children(node)) == 1:
            instance.reexported.append(code(source)[1:-1])
        elif not source:
            raise self.unsupported(node, scope)

    def export(self, name: str) -> object:
        """An export of the source; UNDEFINED where it has none of that name."""
        return self.exported(self.main, name)

    def exported_object(self) -> tuple[object, Span]:
        """The default export, or else all named exports, and where it stands."""
        value, span = self.export("default"), self._head(None)
        if value is UNDEFINED:
            value = self.namespace(self.main)
        return anchored(self.run, self.run.settled(value), span), span

    def call_and_await(self, function: object, args: list[object]) -> tuple[object, Span]:
        """What the framework gets from a function of the source, and where that function stands."""
        span = self._head(function)
        return anchored(self.run, self._call_entry(function, args), span), span

    def drop_key(self, record: Record, key: str, framework: str, meant: str = "") -> None:
        """Note that the framework never prints this key."""
        span = record.key_spans.get(key, NOWHERE)
        self.dropped_keys.append(
            DroppedKey(self._head(None) if span == NOWHERE else span, key, framework, meant)
        )

    def _head(self, function: object) -> Span:
        """Where text stands that comes from no place in the source."""
        exports = [node for node in self.main.root.children if node.type == "export_statement"]
        start = exports[-1].start_byte if exports else 0
        if isinstance(function, Function) and function.scope.module is self.main:
            start = function.node.start_byte
        return start, start + len(self.main.data[start:].partition(b"\n")[0].rstrip())

    def _call_entry(self, function: object, args: list[object]) -> object:
        """What the framework gets from a function that the module exports."""
        if isinstance(function, Function):
            return self.run_function(function, args)
        if isinstance(function, Unknown):
            return function._replace(opaque=True)
        raise Unsupported((0, 0), "it exports no function that makes robots.txt")


def _renaming(specifier: Node) -> tuple[str, str]:
    name = field(specifier, "name")
    return code(name), code(specifier.child_by_field_name("alias") or name)


def _declared_names(node: Node) -> list[str]:
    if node.type in DECLARATIONS:
        return [name for declarator in children(node) for name in _declared_names(declarator)]
    pattern = node.child_by_field_name("name")
    # A name in a pattern's default value is used there, not declared.
    defaults = [each.child_by_field_name("right") for each in descendants(pattern)] if pattern else []
    used = {each.id for default in defaults if default for each in descendants(default)}
    return (
        [code(each) for each in descendants(pattern) if each.type in _BOUND_NAMES and each.id not in used]
        if pattern
        else []
    )


def _read_after(declared: Lazy, scope: Scope, name: str) -> object:
    unfinished = declared.get()
    return scope.variables.get(name, unfinished)


def _variable(scope: Scope, name: str) -> object:
    value = scope.variables.get(name, UNDEFINED)
    return value.get() if isinstance(value, Lazy) else value

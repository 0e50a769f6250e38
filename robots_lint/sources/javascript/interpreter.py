"""One run through a file and those that it imports."""

import os
import re
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from robots_lint.errors import Position
from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.calls import is_awaited_at
from robots_lint.sources.javascript.imports import (
    exported_names,
    imported_names,
    imports_in,
    is_for_effect,
    may_be_type,
    specifier_of,
)
from robots_lint.sources.javascript.modules import Modules, Unreadable
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Import,
    Namespace,
    NotFollowed,
    Record,
    Scope,
    Variable,
    anchored,
    awaited,
    variable_of,
)
from robots_lint.sources.javascript.postponing import NeededCode, Postponing
from robots_lint.sources.javascript.resolving import specifiers_in
from robots_lint.sources.javascript.statements import Jump
from robots_lint.sources.javascript.syntax import (
    Module,
    ambient_names,
    bound_names,
    children,
    code,
    has_token,
)
from robots_lint.sources.source import DroppedKey
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Unknown, Unsupported, unknown
from robots_lint.text import quote

# What Node, Deno, Bun, Svelte and the edge runtimes define.
_GLOBALS = frozenset(
    """$derived $state AbortController AbortSignal AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array
    BigUint64Array Blob Boolean BroadcastChannel Buffer Bun CompressionStream CustomEvent DOMException DataView Date
    DecompressionStream Deno EdgeRuntime Error EvalError Event EventTarget File FinalizationRegistry Float32Array
    Float64Array FormData Function Headers Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math
    MessageChannel NaN Netlify Number Object PerformanceObserver Promise Proxy RangeError ReadableStream
    ReferenceError Reflect RegExp Request Response Set SharedArrayBuffer String Symbol SyntaxError TextDecoder
    TextDecoderStream TextEncoder TextEncoderStream TransformStream TypeError URIError URL URLPattern URLSearchParams
    Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly WebSocket WritableStream
    __dirname __filename atob btoa caches clearImmediate clearInterval clearTimeout console crypto decodeURI
    decodeURIComponent encodeURI encodeURIComponent escape eval fetch global globalThis isFinite isNaN navigator
    parseFloat parseInt performance process queueMicrotask require self setImmediate setInterval setTimeout
    structuredClone unescape""".split()
)
_BUNDLER_CONSTANT = re.compile(r"__[A-Z_]+__")
# Nuxt imports these, and all of the project's own utilities, without a word.
_AUTO_IMPORTS = re.compile(rb"\b(?:define(?:Cached)?E|cachedE|e)ventHandler\b")
_SCRIPT = re.compile(r"(?:.*/)?[^.]*(?:\.[cm]?[jt]sx?)?")  # a specifier that names no style sheet or image


class _Instance(NamedTuple):
    scope: Scope
    exports: dict[str, Variable | Import]
    reexported: list[str]  # the specifiers of `export * from`
    common_js: Record  # its `module`

    @property
    def is_es_module(self) -> bool:
        return bool(self.exports or self.reexported)


class _NotExported(Variable):
    """What an import finds where the file has no such export, or only a type of that name."""


class Interpreter(Postponing):
    """A framework's entry uses `run`, `export`, `exported_object`, `call_and_await` and `drop_key`."""

    def __init__(
        self, run: Run, main: Module, modules: Modules, constants: Mapping[str, bytes], needed: NeededCode
    ) -> None:
        super().__init__(run, main, constants, needed)
        self._modules = modules
        self._instances: dict[Module, _Instance] = {}
        self._exposed: dict[Module, Unknown] = {}
        self._resolving: set[tuple[Module, str]] = set()
        self._used_exports: set[str] = set()
        self._open_files = 0  # those that are half run
        self.dropped_keys: list[DroppedKey] = []
        self.included_lines: dict[int, Position] = {}  # for `Variant.included_lines`

    def export(self, name: str) -> object:
        """An export of the source; UNDEFINED where it has none of that name."""
        self._used_exports.add(name)
        return self.export_of(self.main, name)

    def export_of(self, module: Module, name: str) -> object:
        variable = self._exported(module, name)
        return variable.read() if variable else UNDEFINED

    def default_of(self, specifier: str) -> object:
        """The default export of a file that the framework loads beside the source."""
        return self._imported(specifier, "default", specifier, self.main).read()

    def exported_object(self) -> tuple[object, Span]:
        """The default export, or else all named exports, and where it stands."""
        value, span = awaited(self.export("default")), self.head(None)
        if value is UNDEFINED:
            value = Record({name: self.export(name) for name in self._namespace(self.main)})
        return anchored(self.run, self.run.settled(value), span), span

    def call_and_await(self, function: object, args: list[object]) -> tuple[object, Span]:
        """What the framework gets from a function of the source, and where that function stands."""
        span = self.head(function)
        if isinstance(function, Unknown):
            return anchored(self.run, self.heap.escape(args, function)._replace(opaque=True), span), span
        if not isinstance(function, Function) or not function.is_followed:
            raise Unsupported((0, 0), "it exports no function that makes robots.txt")
        try:
            value = self.run_function(function, args, UNDEFINED, is_awaited=True)
        except NotFollowed as failure:
            raise Unsupported(failure.cause.span, failure.cause.reason) from None
        return anchored(self.run, awaited(value), span), span

    def drop_key(self, record: Record, key: str, framework: str, meant: str = "") -> None:
        """Note that the framework never prints this key."""
        span = record.key_spans.get(key, NOWHERE)
        self.dropped_keys.append(
            DroppedKey(self.head(None) if span == NOWHERE else span, key, framework, meant)
        )

    def head(self, function: object) -> Span:
        """Where text stands that comes from no place in the source."""
        exports = [node for node in self.main.root.children if node.type == "export_statement"]
        start = exports[-1].start_byte if exports else 0
        if isinstance(function, Function) and function.scope.module is self.main:
            start = function.node.start_byte
        return start, start + len(self.main.data[start:].partition(b"\n")[0].rstrip())

    def top_level_values(self) -> tuple[list[object], list[object]]:
        """Of the source: what it exports beside what the framework has taken, and all its variables."""
        instance = self._instances.get(self.main)
        if instance is None:
            return [], []
        exports: Mapping[str, object] = instance.exports
        common_js = instance.common_js.read("exports")
        if not exports and isinstance(common_js, Record) and "default" not in self._used_exports:
            exports = common_js
        values = {
            name: value.value if isinstance(value, Variable) else value for name, value in exports.items()
        }
        taken = {id(values[name]) for name in self._used_exports if name in values}
        others = [value for value in values.values() if id(value) not in taken]
        variables = instance.scope.variables.values()
        return others, [variable.value for variable in variables if isinstance(variable, Variable)]

    def global_value(self, node: Node, scope: Scope) -> object:
        name = code(node)
        if name in self.heap.assigned:
            return self.heap.assigned[name]
        if self.provide and (model := self.provide("", name)) is not NOT_MODELLED:
            return model
        value = unknown(name, self.span(node, scope))
        if self.packages:
            return self.packages.global_value(name, scope.module) or value
        if name in _GLOBALS or _BUNDLER_CONSTANT.fullmatch(name) or _AUTO_IMPORTS.search(self.main.data):
            return value._replace(may_be_unset=True)
        guard = re.compile(rf"typeof {re.escape(name)}\(")
        is_guarded = any(guard.search(condition.subject.key) for condition in self.run.conditions)
        if is_guarded or name in ambient_names(scope.module.root):
            return value._replace(may_be_unset=True)
        raise self.unsupported(
            node, scope, f"is not declared{self._place(scope)}, so using it throws an error"
        )

    def require(self, specifier: str, node: Node, scope: Scope) -> object:
        module, is_dynamic_import = self._load(specifier, scope.module), code(node).startswith("import")
        if isinstance(module, Unreadable):
            if module.is_missing and (not is_dynamic_import or is_awaited_at(node, scope)):
                raise self.error(node, scope, "the file is missing")
            self.may_throw(node, scope)
            value = unknown(code(node), self.span(node, scope))
            return self._unread(module, specifier, "*", value._replace(key=f"{specifier} *"))
        instance = self._instances[module]
        if is_dynamic_import or (instance.is_es_module and not module.is_json):
            return self._namespace(module)
        variable = (
            instance.exports["default"] if module.is_json else Variable(instance.common_js.read("exports"))
        )
        return self.placed(variable_of(variable).read(), node, scope)

    def expose(self, specifier: str, importer: Module, cause: Unknown) -> None:
        """Code that is not followed may load this file, and change what it and its imports export."""
        module = self._modules.find(specifier, importer.path)
        if isinstance(module, Unreadable):
            module = module.module or module
        if isinstance(module, Unreadable) or module in self._exposed:
            return
        self._exposed[module] = cause
        if module in self._instances:
            self._escape_exports(module)
        for inner in specifiers_in(module.data):
            self.expose(inner, module, cause)

    def expose_all(self, cause: Unknown) -> None:
        """A file whose name is not known is loaded, and it may import any other."""
        for module in [module for module in self._instances if module is not self.main]:
            self._exposed.setdefault(module, cause)
            self._escape_exports(module)

    def _escape_exports(self, module: Module) -> None:
        instance = self._instances[module]
        variables = [variable_of(binding) for binding in instance.exports.values()]
        self.heap.escape([*variables, instance.common_js.read("exports")], self._exposed[module])

    def _load(self, specifier: str, importer: Module) -> Module | Unreadable:
        module = self._modules.find(specifier, importer.path)
        if isinstance(module, Module):
            self._instance(module)
        elif module.module:
            self.expose(specifier, importer, Unknown(specifier, NOWHERE, specifier, why=module.why))
        return module

    def _unread(self, failure: Unreadable, specifier: str, name: str, value: Unknown) -> object:
        if self.provide and (model := self.provide(specifier, name)) is not NOT_MODELLED:
            return model
        if failure.why:
            return value._replace(
                may_be_unset=True, why=f"comes from {quote(specifier)}, which {failure.why}"
            )
        self.package_names.add(specifier)
        return self.packages.imported(specifier, name, value) if self.packages else value

    def _imported(self, specifier: str, name: str, local: str, importer: Module) -> Variable:
        module = self._load(specifier, importer)
        label = local if name in ("default", "*") else name
        if isinstance(module, Unreadable):
            return Variable(
                self._unread(module, specifier, name, Unknown(label, NOWHERE, f"{specifier} {name}"))
            )
        if name == "*":
            return Variable(self._namespace(module))
        missing = Unknown(label, NOWHERE, f"{module.path} {name}", may_be_unset=True)
        return self._exported(module, name) or _NotExported(
            missing._replace(why=f"is not exported by {quote(specifier)}")
        )

    def _exported(self, module: Module, name: str) -> Variable | None:
        instance = self._instance(module)
        if (module, name) in self._resolving:  # files that export it from each other
            return None
        self._resolving.add((module, name))
        try:
            if name in instance.exports:
                return variable_of(instance.exports[name])
            if module.is_json:
                return _property(variable_of(instance.exports["default"]).read(), name)
            if instance.is_es_module:
                return None if name == "default" else self._reexported(instance, name)
        finally:
            self._resolving.discard((module, name))
        exports = instance.common_js.read("exports")
        is_compiled = isinstance(exports, Record) and "__esModule" in exports
        return Variable(exports) if name == "default" and not is_compiled else _property(exports, name)

    def _reexported(self, instance: _Instance, name: str) -> Variable | None:
        importer, unread = instance.scope.module, None
        for specifier in instance.reexported:
            self.run.budget.spend(1)
            module = self._load(specifier, importer)
            if isinstance(module, Unreadable):
                unread = unread or self._imported(specifier, name, name, importer)
            elif variable := self._exported(module, name):
                return variable
        return unread

    def _namespace(self, module: Module) -> Namespace:
        namespace, pending, seen = Namespace(), [module], {module}
        while pending:
            instance = self._instance(pending.pop())
            names = list(instance.exports)
            if not instance.is_es_module or module.is_json:
                names = ["default"]
                namespace.rest = unknown(os.path.basename(module.path), NOWHERE)
                if isinstance(exports := instance.common_js.read("exports"), Record):
                    names += exports
            for name in names:
                if variable := self._exported(module, name):
                    namespace[name] = variable
            for specifier in instance.reexported:
                inner = self._load(specifier, instance.scope.module)
                if isinstance(inner, Unreadable):
                    namespace.rest = unknown(specifier, NOWHERE)
                elif inner not in seen:
                    seen.add(inner)
                    pending.append(inner)
        return namespace

    def _instance(self, module: Module) -> _Instance:
        """The file is run when it is first asked for."""
        if module in self._instances:
            return self._instances[module]
        scope, common_js = Scope(module), Record(exports=Record())
        scope.variables |= {"module": Variable(common_js), "exports": Variable(common_js.read("exports"))}
        if module.path.endswith((".cjs", ".cts")):
            scope.variables["this"] = Variable(common_js.read("exports"))
        instance = self._instances[module] = _Instance(scope, {}, [], common_js)
        # A file that is half run cannot be put off.
        may_guess, self.run.may_guess = self.run.may_guess, True
        self._open_files += 1
        try:
            self._run_module(instance)
            if self._open_files == 1:  # earlier, it could run the files of a cycle out of their order
                self._check_imports()
        except (Jump, NotFollowed):
            raise Unsupported(
                (0, 0), f"{quote(os.path.basename(module.path))} is left before its end"
            ) from None
        finally:
            self.run.may_guess = may_guess
            self._open_files -= 1
        if module in self._exposed:
            self._escape_exports(module)
        return instance

    def _check_imports(self) -> None:
        """A name that is imported but not exported fails the build, whether or not a run gets to it."""
        for module, instance in list(self._instances.items()):
            if module in self._modules.linked:
                continue
            for node, name, local in imports_in(module):
                source = self._modules.find(specifier_of(node), module.path)
                if isinstance(source, Unreadable) or source.is_json:
                    continue
                variable = self._imported(specifier_of(node), name, local, module)
                if isinstance(variable, _NotExported) and not may_be_type(module, local):
                    raise self._import_failure(node, instance.scope, f"has no export `{name}`")
            self._modules.linked.add(module)

    def _import_failure(self, node: Node, scope: Scope, why: str) -> Unsupported:
        reason = f"it cannot be loaded: an import{self._place(scope)} names {quote(specifier_of(node))}, which {why}"
        return Unsupported(self.span(node, scope), reason, "fix the import")

    def _place(self, scope: Scope) -> str:
        return "" if scope.module is self.main else f" in {quote(os.path.basename(scope.module.path))}"

    def _run_module(self, instance: _Instance) -> None:
        scope, root = instance.scope, instance.scope.module.root
        self.hoist_vars(root, scope)
        self.hoist(root, scope)
        statements = [node for node in children(root) if not has_token(node, "type")]
        imports = []
        for node in statements:
            if node.type == "import_statement" and self._link_imports(node, scope):
                imports.append(node)
        for node in statements:
            if node.type == "export_statement" and self._link_exports(node, instance):
                imports.append(node)
        for node in sorted(imports, key=lambda node: node.start_byte):
            self._run_import(node, scope)
        for node in statements:
            if node.type == "export_statement":
                self._run_export(node, instance)
            else:
                self.execute(node, scope)

    def _run_import(self, node: Node, scope: Scope) -> None:
        specifier = specifier_of(node)
        module = self._load(specifier, scope.module)
        if isinstance(module, Module):
            return
        if module.is_missing:
            raise self._import_failure(node, scope, module.why)
        if module.why and is_for_effect(node) and _SCRIPT.fullmatch(specifier):
            raise self.unsupported(node, scope, f"is run for its effect, but it {module.why}")

    def _link_imports(self, node: Node, scope: Scope) -> bool:
        """Whether the imported file is run."""
        names = imported_names(node)
        for name, local in names:
            scope.variables[local] = Import(
                partial(self._imported, specifier_of(node), name, local, scope.module)
            )
        return is_for_effect(node) or not scope.module.drops_import(node, [local for _, local in names])

    def _link_exports(self, node: Node, instance: _Instance) -> bool:
        """Whether it imports a file."""
        scope, exports = instance.scope, instance.exports
        declaration, source = node.child_by_field_name("declaration"), node.child_by_field_name("source")
        names = exported_names(node)
        if declaration:
            declared = bound_names(declaration) or ambient_names(node)
            names = [(name, "default" if has_token(node, "default") else name) for name in declared]
        elif has_token(node, "default"):
            exports["default"] = Variable()
        for name, outer in names:
            if source:
                exports[outer] = Import(
                    partial(self._imported, specifier_of(node), name, outer, scope.module)
                )
            elif name in scope.variables:
                exports[outer] = scope.variables[name]
            elif name in ambient_names(scope.module.root):
                exports[outer] = Variable(self.heap.fresh(unknown(name, NOWHERE)))
        if source and len(children(node)) == 1:
            instance.reexported.append(specifier_of(node))
        is_only_types = has_token(node, "export_clause") and not names
        return source is not None and not is_only_types

    def _run_export(self, node: Node, instance: _Instance) -> None:
        if declaration := node.child_by_field_name("declaration"):
            self.execute(declaration, instance.scope)
        elif has_token(node, "="):  # TypeScript's way to write `module.exports =`
            instance.common_js["exports"] = self.value(children(node)[-1], instance.scope)
        elif has_token(node, "default"):
            value = children(node)[-1]
            variable = variable_of(instance.exports["default"])
            evaluate = partial(self.value, value, instance.scope)
            self.heap.set_variable(variable, self.attempt_unless_data(value, value, instance.scope, evaluate))


def _property(owner: object, name: str) -> Variable | None:
    if isinstance(owner, Unknown):
        return Variable(owner.derive(f"{owner.name}.{name}", owner.span, f".{name}"))
    if not isinstance(owner, Record):  # the properties of a function are not known
        return Variable(unknown(name, NOWHERE, volatile=True))
    if name not in owner and not owner.rest:
        return None
    value = owner[name] if name in owner else owner.read(name)
    return value if isinstance(value, Variable) else Variable(value)

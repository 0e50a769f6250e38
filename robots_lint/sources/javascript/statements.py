"""JavaScript's statements, and the binding of its variables."""

from tree_sitter import Node

from robots_lint.sources.javascript.calls import Calls
from robots_lint.sources.javascript.modules import children, code, descendants, field, mutates
from robots_lint.sources.javascript.objects import UNDEFINED, Function, Record, Scope, Spread, holds
from robots_lint.sources.symbolic.run import NULLISH, TRUTHY
from robots_lint.sources.symbolic.values import Unknown, unknown

DECLARATIONS = ("lexical_declaration", "variable_declaration")

_WITHOUT_EFFECT = """empty_statement function_declaration type_alias_declaration interface_declaration hash_bang_line
    ambient_declaration function_signature debugger_statement""".split()
_DEEPEST_CALL = 30


class Jump(Exception):
    """A `return`, `break` or `continue` on its way out."""

    def __init__(self, kind: str, value: object = UNDEFINED) -> None:
        self.kind, self.value = kind, value


class Thrown(Exception):
    """The program throws an error."""


class Statements(Calls):
    """A statement's type names the method that runs it, with `_run_` in front."""

    _depth = 0

    def run_function(self, function: Function, args: list[object]) -> object:
        node, scope = function.node, Scope(function.scope.module, function.scope, is_function=True)
        if self._depth >= _DEEPEST_CALL:
            raise self.unsupported(node, scope, "calls functions more deeply than the reader follows")
        self._depth += 1
        try:
            single = node.child_by_field_name("parameter")
            self._bind_each(
                [single] if single else children(node.child_by_field_name("parameters")), args, scope, scope
            )
            body = field(node, "body")
            if body.type != "statement_block":
                return self.value(body, scope)
            self.run_all(children(body), scope)
        except Jump as jump:
            return jump.value
        finally:
            self._depth -= 1
        return UNDEFINED

    def hoist(self, nodes: list[Node], scope: Scope) -> None:
        for node in nodes:
            if node.type == "function_declaration":
                scope.variables[code(field(node, "name"))] = Function(node, scope)

    def run_all(self, nodes: list[Node], scope: Scope) -> None:
        self.hoist(nodes, scope)
        for node in nodes:
            self.execute(node, scope)

    def execute(self, node: Node, scope: Scope) -> None:
        self.run.budget.spend(1)
        method = getattr(self, f"_run_{node.type}", None)
        if method:
            method(node, scope)
        elif node.type not in _WITHOUT_EFFECT:
            raise self.unsupported(node, scope)

    def _run_statement_block(self, node: Node, scope: Scope) -> None:
        self.run_all(children(node), Scope(scope.module, scope))

    def _run_expression_statement(self, node: Node, scope: Scope) -> None:
        self.value(children(node)[0], scope)

    def _run_lexical_declaration(self, node: Node, scope: Scope) -> None:
        for declarator in children(node):
            self.declare(declarator, scope, scope if node.type == "lexical_declaration" else scope.function)

    _run_variable_declaration = _run_lexical_declaration

    def declare(self, declarator: Node, scope: Scope, target: Scope) -> None:
        pattern, initial = field(declarator, "name"), declarator.child_by_field_name("value")
        name = code(pattern)
        if (
            initial is None
            and name in target.variables
            and (declarator.parent or declarator).type == "variable_declaration"
        ):
            return  # `var` again
        value = self.run.named(
            name, self.span(pattern, scope), lambda: self.value(initial, scope) if initial else UNDEFINED
        )
        # A call's result is better known by its variable's name, as with `const env = createEnv(...)`.
        if (
            isinstance(value, Unknown)
            and pattern.type == "identifier"
            and value.name.endswith(")")
            and len(value.name) > 40
        ):
            value = value._replace(name=name)
        self.assign(pattern, value, scope, target)

    def _run_enum_declaration(self, node: Node, scope: Scope) -> None:
        entries = children(field(node, "body"))
        values = {
            code(field(each, "name")): self.value(field(each, "value"), scope)
            for each in entries
            if each.type == "enum_assignment"
        }
        record = scope.variables[code(field(node, "name"))] = Record(values)
        record.rest = (
            None
            if len(values) == len(entries)
            else unknown(code(field(node, "name")), self.span(node, scope))
        )

    def _run_class_declaration(self, node: Node, scope: Scope) -> None:
        scope.variables[code(field(node, "name"))] = self._other(node, scope)

    def _run_return_statement(self, node: Node, scope: Scope) -> None:
        raise Jump("return", self.value(children(node)[0], scope) if children(node) else UNDEFINED)

    def _run_break_statement(self, node: Node, scope: Scope) -> None:
        raise self.unsupported(node, scope) if children(node) else Jump(node.children[0].type)

    _run_continue_statement = _run_break_statement

    def _run_throw_statement(self, node: Node, scope: Scope) -> None:
        thrown = children(node)[0]
        if thrown.type == "new_expression" and code(field(thrown, "constructor")).endswith("Error"):
            raise Thrown
        raise self.unsupported(node, scope, "may answer with another status than 200")

    def _run_if_statement(self, node: Node, scope: Scope) -> None:
        if holds(self.run, self.value(field(node, "condition"), scope)):
            self.execute(field(node, "consequence"), scope)
        elif otherwise := node.child_by_field_name("alternative"):
            self.execute(children(otherwise)[0], scope)

    def _run_switch_statement(self, node: Node, scope: Scope) -> None:
        value, cases = self.value(field(node, "value"), scope), children(field(node, "body"))
        tests = ((number, case.child_by_field_name("value")) for number, case in enumerate(cases))
        start = next(
            (n for n, test in tests if test and self.equal(value, self.value(test, scope), test, scope)), None
        )
        if start is None:
            start = next((n for n, case in enumerate(cases) if case.type == "switch_default"), len(cases))
        body = [
            each
            for case in cases[start:]
            for each in case.children_by_field_name("body")
            if each.type != "comment"
        ]
        try:
            self.run_all(body, Scope(scope.module, scope))
        except Jump as jump:
            if jump.kind != "break":
                raise

    def _run_for_in_statement(self, node: Node, scope: Scope) -> None:
        subject = field(node, "right")
        items = self.run.settled(self.value(subject, scope))
        if (
            code(field(node, "operator")) != "of"
            or not isinstance(items, list)
            or any(isinstance(each, Spread) for each in items)
        ):
            raise self.unsupported(
                subject, scope, "is not known without running it, so neither is the loop over it"
            )
        kind = node.child_by_field_name("kind")
        for item in items:
            inner = Scope(scope.module, scope)
            self.assign(
                field(node, "left"), item, inner, kind and (scope.function if kind.type == "var" else inner)
            )
            try:
                self.execute(field(node, "body"), inner)
            except Jump as jump:
                if jump.kind == "break":
                    return
                if jump.kind != "continue":
                    raise

    def _run_try_statement(self, node: Node, scope: Scope) -> None:
        body, handler = field(node, "body"), node.child_by_field_name("handler")
        may_throw = any(each.type in ("call_expression", "new_expression") for each in descendants(body))
        # It could stop after any of its changes.
        if handler is None or node.child_by_field_name("finalizer") or (may_throw and mutates(body)):
            raise self.unsupported(node, scope)
        cause = unknown(f"whether {code(body)[:200]} throws", self.span(body, scope), volatile=True)
        try:
            if not may_throw or self.run.ask(cause, TRUTHY):
                return self.execute(body, scope)
        except Thrown:
            pass
        inner = Scope(scope.module, scope)
        if parameter := handler.child_by_field_name("parameter"):
            self.assign(parameter, cause, inner, inner)
        return self.execute(field(handler, "body"), inner)

    def assign(self, pattern: Node, value: object, scope: Scope, target: Scope | None) -> None:
        """`target` gets new variables; without it, existing ones are changed."""
        kind = pattern.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            (target or scope.owner(code(pattern)) or scope.function).variables[code(pattern)] = value
        elif kind in (
            "required_parameter",
            "optional_parameter",
            "assignment_pattern",
            "object_assignment_pattern",
        ):
            default = pattern.child_by_field_name("value") or pattern.child_by_field_name("right")
            if default and (
                value is UNDEFINED or (isinstance(value, Unknown) and self.run.ask(value, NULLISH))
            ):
                value = self.value(default, scope)
            self.assign(
                pattern.child_by_field_name("pattern") or field(pattern, "left"), value, scope, target
            )
        elif kind == "object_pattern":
            self._bind_members(pattern, value, scope, target)
        elif kind == "array_pattern" and ",," not in "".join(code(pattern).split()).replace("[,", ",,"):
            if type(value) is not list or any(isinstance(item, Spread) for item in value):
                value = [
                    self.member(value, str(number), pattern, scope)
                    for number in range(len(children(pattern)))
                ]
                if any(each.type == "rest_pattern" for each in children(pattern)):
                    raise self.unsupported(pattern, scope)
            self._bind_each(children(pattern), value, scope, target)
        elif kind in ("member_expression", "subscript_expression"):
            owner = self.value(field(pattern, "object"), scope)
            key = self.key(pattern.child_by_field_name("property") or field(pattern, "index"), scope)
            if not isinstance(owner, Record) or isinstance(key, Unknown):
                raise self.unsupported(pattern.parent or pattern, scope)
            owner[key] = value
        else:
            raise self.unsupported(pattern, scope)

    def _bind_each(
        self, patterns: list[Node], values: list[object], scope: Scope, target: Scope | None
    ) -> None:
        for number, pattern in enumerate(patterns):
            inner = pattern.child_by_field_name("pattern") or pattern
            if inner.type == "rest_pattern":
                self.assign(children(inner)[0], values[number:], scope, target)
            else:
                self.assign(pattern, values[number] if number < len(values) else UNDEFINED, scope, target)

    def _bind_members(self, pattern: Node, value: object, scope: Scope, target: Scope | None) -> None:
        taken = []
        for entry in children(pattern):
            if entry.type == "rest_pattern":
                is_known = isinstance(value, Record) and not value.rest
                rest = (
                    Record((k, v) for k, v in value.items() if k not in taken)
                    if isinstance(value, Record) and is_known
                    else None
                )
                self.assign(
                    children(entry)[0],
                    self.result(entry, scope, "...", [value]) if rest is None else rest,
                    scope,
                    target,
                )
                continue
            key = self.key(
                entry.child_by_field_name("key") or entry.child_by_field_name("left") or entry, scope
            )
            if isinstance(key, Unknown):
                raise self.unsupported(entry, scope)
            taken.append(key)
            self.assign(
                entry.child_by_field_name("value") or entry,
                self.member(value, key, entry, scope),
                scope,
                target,
            )

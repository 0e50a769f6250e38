"""JavaScript's statements."""

from collections.abc import Callable

from tree_sitter import Node

from robots_lint.sources.javascript.bindings import Bindings
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Members,
    NotFollowed,
    Record,
    Scope,
    Thrown,
    Variable,
    holds,
    is_nullish,
    is_whole,
)
from robots_lint.sources.javascript.syntax import (
    FUNCTION_DECLARATIONS,
    block_declarations,
    bound_names,
    can_jump_out,
    case_body,
    children,
    code,
    contains,
    field,
    has_token,
    parameters,
    unwrapped,
    var_names,
)
from robots_lint.sources.javascript.uses import uses_of
from robots_lint.sources.symbolic.values import Unknown, literal, unknown

_WITHOUT_EFFECT = """empty_statement function_declaration generator_function_declaration type_alias_declaration
    interface_declaration hash_bang_line ambient_declaration function_signature debugger_statement
    import_statement""".split()
_DEEPEST_CALL = 30
_MOST_ROUNDS = 10_000  # of one loop
_MOST_GUESSED_ROUNDS = 4  # of a loop that goes on while an unknown condition holds


class Jump(Exception):
    """A `return`, `break` or `continue` on its way out."""

    def __init__(self, kind: str, value: object = UNDEFINED) -> None:
        self.kind, self.value = kind, value


class Statements(Bindings):
    """A statement's type names the method that runs it, with `_run_` in front."""

    _open_calls: tuple[int, ...] = ()  # for each, how many conditions had been guessed when it began

    def run_function(
        self, function: Function, args: list[object], this: object, *, is_awaited: bool
    ) -> object:
        node, scope = function.node, Scope(function.scope.module, function.scope, is_function=True)
        scope.is_awaited = is_awaited
        guesses = len(self.run.conditions)
        if len(self._open_calls) >= _DEEPEST_CALL:
            if guesses > self._open_calls[_DEEPEST_CALL // 2]:  # an unknown value says where it ends
                raise NotFollowed(self.not_followed(node, scope))
            raise self.unsupported(node, scope, "is called too deeply to follow, and may never return")
        body, patterns = field(node, "body"), parameters(node)
        scope.variables |= {name: Variable() for pattern in patterns for name in bound_names(pattern)}
        if node.type != "arrow_function":
            scope.variables["this"] = Variable(this)
            if b"arguments" in (node.text or b"") and any(use.name == "arguments" for use in uses_of(node)):
                cause = self.heap.escape(args, unknown("arguments", self.span(node, scope)))
                scope.variables["arguments"] = Variable(self.heap.fresh(cause))
        self.called.add(node)
        self._open_calls += (guesses,)
        try:
            self.bind_items(list(patterns), args, scope, is_new=True)
            if body.type != "statement_block":
                return self.value(body, scope)
            self.hoist_vars(body, scope)
            self._run_block(body, scope)
        except Jump as jump:
            return jump.value
        finally:
            self._open_calls = self._open_calls[:-1]
        return UNDEFINED

    def hoist_vars(self, body: Node, scope: Scope) -> None:
        for name in var_names(body):
            scope.variables.setdefault(name, Variable(UNDEFINED))

    def hoist(self, block: Node, scope: Scope) -> None:
        earlier: dict[str, Node] = {}
        for name, declaration in block_declarations(block):
            first = earlier.setdefault(name, declaration)
            if first != declaration and "lexical_declaration" in (first.type, declaration.type):
                raise self.unsupported(
                    declaration, scope, f"is a syntax error, as `{name}` is already declared"
                )
            if declaration.type in FUNCTION_DECLARATIONS:
                scope.variables[name] = Variable(Function(declaration, scope))
            else:
                scope.variables[name] = Variable(is_constant=has_token(declaration, "const"))

    def _run_block(self, block: Node, scope: Scope) -> None:
        self.hoist(block, scope)
        for node in children(block):
            self.execute(node, scope)

    def execute(self, node: Node, scope: Scope) -> None:
        self.run.budget.spend(1)
        if node.type in _WITHOUT_EFFECT:
            return
        try:
            getattr(self, f"_run_{node.type}", self._run_other)(node, scope)
        except NotFollowed as failure:
            if can_jump_out(node):
                raise
            self.skip(node, scope, failure.cause)

    def _run_other(self, node: Node, scope: Scope) -> None:
        if node.type == "with_statement":
            raise self.unsupported(node, scope, "can do anything")
        raise NotFollowed(self.not_followed(node, scope))

    def _run_statement_block(self, node: Node, scope: Scope) -> None:
        self._run_block(node, scope.inner())

    def _run_expression_statement(self, node: Node, scope: Scope) -> None:
        self.value(children(node)[0], scope)

    def _run_lexical_declaration(self, node: Node, scope: Scope) -> None:
        for declarator in children(node):
            if declarator.child_by_field_name("value"):
                self.declare(declarator, scope)
            elif node.type == "lexical_declaration":
                self.bind(field(declarator, "name"), UNDEFINED, scope, is_new=True)

    _run_variable_declaration = _run_lexical_declaration

    def declare(self, declarator: Node, scope: Scope) -> None:
        pattern, initial = field(declarator, "name"), field(declarator, "value")
        name = code(pattern)
        value = self.run.named(name, self.span(pattern, scope), lambda: self.value(initial, scope))
        # A long call's result is better known by its variable's name, as with `const env = createEnv(...)`.
        is_long_call = isinstance(value, Unknown) and value.name.endswith(")") and len(value.name) > 40
        if isinstance(value, Unknown) and is_long_call and pattern.type == "identifier":
            value = value._replace(name=name)
        self.bind(pattern, value, scope, is_new=True)

    def _run_enum_declaration(self, node: Node, scope: Scope) -> None:
        record, name = Record(), field(node, "name")
        for entry in children(field(node, "body")):
            value = entry.child_by_field_name("value")
            if value and value.type == "string":
                key = field(entry, "name")
                self.store(record, self.key(key, scope), self.value(value, scope), key, scope)
            else:
                record.rest = unknown(code(name), self.span(node, scope))
        self.bind(name, record, scope, is_new=True)

    def _run_class_declaration(self, node: Node, scope: Scope) -> None:
        self.bind(field(node, "name"), self._class(node, scope), scope, is_new=True)

    _run_abstract_class_declaration = _run_class_declaration

    def _class(self, node: Node, scope: Scope) -> Function:
        value = Function(node, scope)
        # Its static parts, its decorators and the expression for its base run at once.
        base = [part for part in children(node) if part.type == "class_heritage" and "(" in code(part)]
        if base or any(word in (node.text or b"") for word in (b"static", b"@")):
            self.give_up_on([value], node, scope)
        return value

    def _run_return_statement(self, node: Node, scope: Scope) -> None:
        operands = children(node)
        raise Jump("return", self.value(operands[0], scope) if operands else UNDEFINED)

    def _run_break_statement(self, node: Node, scope: Scope) -> None:
        raise Jump(node.children[0].type)

    _run_continue_statement = _run_break_statement

    def _run_throw_statement(self, node: Node, scope: Scope) -> None:
        thrown = children(node)[0]
        value = self.value(thrown, scope)
        if thrown.type == "new_expression" and code(field(thrown, "constructor")).endswith("Error"):
            raise Thrown(value)
        # Frameworks take a thrown redirect or Response for the answer.
        raise Thrown(value, self.unsupported(node, scope, "ends it without a text"))

    def _run_if_statement(self, node: Node, scope: Scope) -> None:
        if holds(self.run, self.value(field(node, "condition"), scope)):
            self.execute(field(node, "consequence"), scope)
        elif otherwise := node.child_by_field_name("alternative"):
            self.execute(children(otherwise)[0], scope)

    def _run_switch_statement(self, node: Node, scope: Scope) -> None:
        value, body = self.value(field(node, "value"), scope), field(node, "body")
        scope = scope.inner()
        self.hoist(body, scope)
        cases = children(body)
        try:
            for case in cases[self._first_case(value, cases, scope) :]:
                for statement in case_body(case):
                    self.execute(statement, scope)
        except Jump as jump:
            if jump.kind != "break":
                raise

    def _first_case(self, value: object, cases: list[Node], scope: Scope) -> int:
        default = len(cases)
        for number, case in enumerate(cases):
            test = case.child_by_field_name("value")
            if test is None:
                default = number
            elif self.equal(value, self.value(test, scope), test, scope):
                return number
        return default

    def _run_round(self, loop: Node, scope: Scope) -> bool:
        """False where the loop is left."""
        try:
            self.execute(field(loop, "body"), scope)
        except Jump as jump:
            if jump.kind == "return":
                raise
            return jump.kind == "continue"
        return True

    def _unknown_loop(self, subject: Node, scope: Scope) -> NotFollowed:
        cause = self.not_followed(subject, scope)
        return NotFollowed(
            cause._replace(why="is not known without running it, so neither is the loop over it")
        )

    def _run_for_in_statement(self, node: Node, scope: Scope) -> None:
        subject, target = field(node, "right"), field(node, "left")
        if has_token(node, "await"):
            raise NotFollowed(self.not_followed(node, scope))
        value = self.run.settled(self.value(subject, scope))
        current_items = self._loop_items(node, value, scope)
        index = 0
        while (items := current_items()) is not None and is_whole(items[index : index + 1]):
            if index >= len(items):
                return
            inner = scope.inner()
            if has_token(node, "let", "const"):
                is_constant = has_token(node, "const")
                inner.variables = {name: Variable(is_constant=is_constant) for name in bound_names(target)}
            self.bind(target, items[index], inner, is_new=has_token(node, "let", "const", "var"))
            if not self._run_round(node, inner):
                return
            index += 1
            if self.heap.has_escaped(value):
                break
        raise self._unknown_loop(subject, scope)

    def _loop_items(self, loop: Node, value: object, scope: Scope) -> Callable[[], list[object] | None]:
        """It gives None where the items are not known, as when the loop changes the set or object that it runs over."""
        if code(field(loop, "operator")) == "of":
            items = self.iterated(value, field(loop, "right"), scope)
            before = list(items)
            return lambda: None if isinstance(items, Members) and items != before else items
        keys = value.known_keys() if isinstance(value, Record) else None
        if keys is None or not isinstance(value, Record):
            return lambda: [] if is_nullish(value) else None
        names: list[object] = [literal(key, self.span(loop, scope)) for key in keys]
        return lambda: names if value.known_keys() == keys else None

    def _run_for_statement(self, node: Node, scope: Scope) -> None:
        """Also `while` and `do`."""
        scope = scope.inner()
        self.hoist(node, scope)
        start, test, step = map(node.child_by_field_name, ("initializer", "condition", "increment"))
        if start:
            self._run_part(start, scope)
        has_exit = contains(node, "break_statement", "return_statement", "throw_statement")
        if not has_exit and (test is None or code(unwrapped(test)) in ("true", "1", ";")):
            raise self.unsupported(node, scope, "never ends")
        guessed_rounds = 0
        for number in range(_MOST_ROUNDS):
            guesses = len(self.run.conditions)
            is_tested = test and test.type != "empty_statement" and (number or node.type != "do_statement")
            value = self.run.settled(self._run_part(test, scope)) if test and is_tested else True
            if isinstance(value, Unknown):
                break
            if not holds(self.run, value) or not self._run_round(node, scope):
                return
            guessed_rounds += len(self.run.conditions) > guesses
            if guessed_rounds > _MOST_GUESSED_ROUNDS:
                break
            scope = _next_round(scope)
            if step:
                self.value(step, scope)
        else:
            raise self.unsupported(node, scope, f"has not ended after {_MOST_ROUNDS:,} rounds")
        raise NotFollowed(self.not_followed(node, scope))

    _run_while_statement = _run_do_statement = _run_for_statement

    def _run_part(self, part: Node, scope: Scope) -> object:
        """A part of a loop's head, which is a statement or an expression."""
        if part.type == "expression_statement":
            part = children(part)[0]
        if part.type.endswith(("_declaration", "_statement")):
            getattr(self, f"_run_{part.type}", self.execute)(part, scope)
            return UNDEFINED
        return self.value(part, scope)

    def _run_try_statement(self, node: Node, scope: Scope) -> None:
        finalizer = node.child_by_field_name("finalizer")
        try:
            self._run_and_catch(node, scope)
        except (Thrown, Jump):
            if finalizer:
                self.execute(field(finalizer, "body"), scope)
            raise
        if finalizer:
            self.execute(field(finalizer, "body"), scope)

    def _run_and_catch(self, node: Node, scope: Scope) -> None:
        self.open_tries.append(None)
        try:
            self.execute(field(node, "body"), scope)
            return
        except Thrown as thrown:
            handler, error = node.child_by_field_name("handler"), thrown.value
            if handler is None:
                raise
        finally:
            self.open_tries.pop()
        inner = scope.inner()
        if parameter := handler.child_by_field_name("parameter"):
            inner.variables = {name: Variable() for name in bound_names(parameter)}
            self.bind(parameter, error, inner, is_new=True)
        self.execute(field(handler, "body"), inner)


def _next_round(scope: Scope) -> Scope:
    """Each round of a `for` has its own copy of the variables of its head, which its closures keep."""
    copy = Scope(scope.module, scope.parent)
    for name, variable in scope.variables.items():
        assert isinstance(variable, Variable)
        copy.variables[name] = Variable(variable.escape or variable.value, is_constant=variable.is_constant)
    return copy

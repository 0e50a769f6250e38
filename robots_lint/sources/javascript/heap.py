"""What becomes of the things that code which is not followed can reach: they escape, and are unknown from then on.

An escape is for good, since that code may keep a reference and use it later.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

from tree_sitter import Node

from robots_lint.analysis.budget import Budget
from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.objects import (
    UNINITIALISED,
    Function,
    Namespace,
    Promise,
    Provided,
    Record,
    Reply,
    Scope,
    Spread,
    Variable,
    is_object,
    variable_of,
)
from robots_lint.sources.javascript.resolving import specifiers_in
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.javascript.uses import Access, Use, uses_of, uses_this
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported

# Methods of arrays and sets that leave their owner as it is.
_READING_METHODS = """at concat entries every filter find findIndex findLast findLastIndex flat flatMap forEach has
    includes indexOf join keys lastIndexOf map slice some toReversed toSorted toString values""".split()
# The globals whose behaviour is modelled, so that nothing is known once a program changes them.
_MODELLED_GLOBALS = re.compile(
    r"(?:globalThis\.|global\.)?(?:Array|Boolean|JSON|Object|Promise|RegExp|Response|Set|String)(?:\.prototype)?(?:\.\w+)?"
)
_SETS_ENV = re.compile(rb"process\.env\[|assign\(process\.env")
_ENDS_A_REQUEST = re.compile(rb"\bthrow\b|\bsendRedirect\b|\.end\(")
_RULE = re.compile(rb"(?i)(?:allow|user-agent)[ \t]{0,9}:")


class Reach:
    """All that some code or values lead to. Finding it changes nothing."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._seen: set[int] = set()
        self._pending: list[object] = []
        self.variables: list[Variable] = []  # it can assign to them
        self.containers: list[Record | list[object]] = []  # it can change them in any way
        self.properties: list[tuple[Record, str]] = []  # it can set just these
        self.globals: list[str] = []  # it can assign to them, as in "process.env.NAME"
        self.imports: list[tuple[str, Module]] = []  # what it can load, and from where
        self.read_variables: list[tuple[Variable, Use]] = []  # it can get at their later values
        self.read_containers: list[object] = []  # it can get at what is put into them later
        self.kinds: set[str] = set()  # of the Provided objects
        self.texts: list[Text] = []
        self.unknowns: list[Unknown] = []
        self.nodes: list[tuple[Node, Scope]] = []

    @property
    def can_change_things(self) -> bool:
        return bool(self.variables or self.containers or self.properties or self.globals or self.imports)

    @property
    def may_end_a_request(self) -> bool:
        """As SvelteKit's `redirect()` does, with no `return`."""
        return any(_ENDS_A_REQUEST.search(node.text or b"") for node, _ in self.nodes)

    @property
    def has_rules(self) -> bool:
        """Whether what comes of it may be whole lines of a robots.txt."""
        data = [text.data for text in self.texts] + [node.text or b"" for node, _ in self.nodes]
        unknowns = self.unknowns + [hole for text in self.texts for hole in text.holes]
        return any(_RULE.search(part) for part in data) or any(value.opaque for value in unknowns)

    def add_values(self, values: Iterable[object]) -> "Reach":
        self._pending += values
        while self._pending:
            self._budget.spend(1)
            self._visit(self._pending.pop())
        return self

    def add_code(self, node: Node, scope: Scope) -> "Reach":
        self._scan(node, scope)
        return self.add_values(())

    def add_use(self, variable: Variable, use: Use) -> "Reach":
        self._follow(variable.value, use)
        return self.add_values(())

    def _visit(self, value: object) -> None:
        if isinstance(value, Text):
            self.texts.append(value)
        elif isinstance(value, Unknown):
            self.unknowns.append(value)
            if value.key.endswith(".prototype"):
                self.globals.append(value.key)
        if id(value) in self._seen or not (is_object(value) or isinstance(value, Variable)):
            return
        self._seen.add(id(value))
        if isinstance(value, Variable):
            self._use(value, Use("", (), Access.ANY))
        elif isinstance(value, Function):
            self._scan(value.node, value.scope)
        elif isinstance(value, Promise):
            self._pending.append(value.value)
        elif isinstance(value, Reply):
            self._pending.append(value.body)
        elif isinstance(value, Record | list):
            self._pending += _contents(value)
            if isinstance(value, Provided):
                self.kinds.add(value.kind)
            elif not isinstance(value, Namespace):
                self.containers.append(value)

    def _scan(self, node: Node, scope: Scope) -> None:
        self.nodes.append((node, scope))
        self.imports += [(specifier, scope.module) for specifier in specifiers_in(node.text or b"")]
        uses = uses_of(node)
        self._budget.spend(len(uses) // 4 + (node.end_byte - node.start_byte) // 1000)
        for use in uses:
            if binding := scope.find(use.name):
                self._use(variable_of(binding), use)
            elif use.access is Access.WRITE:
                self.globals.append(".".join((use.name, *use.keys)))
            elif use.access is Access.ANY and use.keys == ("prototype",):
                self.globals.append(use.name)
            elif use == Use("process", ("env",), Access.ANY) and _SETS_ENV.search(node.text or b""):
                self.globals.append("process.env")
            elif use.name == "eval":
                self.globals.append("Object")

    def _use(self, variable: Variable, use: Use) -> None:
        if use.access is Access.WRITE and not use.keys:
            self.variables.append(variable)
            self._pending.append(variable.value)
            return
        if use.access is not Access.READ:
            self.read_variables.append((variable, use))
        self._follow(variable.value, use)

    def _follow(self, value: object, use: Use) -> None:
        """Go down the keys of a use, and note what it can do to the value at their end."""
        acts_on_owner = use.access in (Access.WRITE, Access.CALL) and bool(use.keys)
        keys = use.keys[:-1] if acts_on_owner else use.keys
        for key in keys:
            if isinstance(value, list) and key == "length":
                return
            if not isinstance(value, Record):
                self._pending.append(value)
                return
            if use.access is not Access.READ:
                self.read_containers.append(value)
            value = _slot(value, key)
        if acts_on_owner:
            self._act_on(value, use.keys[-1], use.access)
        elif use.access is Access.ITEMS and isinstance(value, Record | list):
            self._take_items(value)
        elif use.access is not Access.READ:
            self._pending.append(value)
        elif isinstance(value, Record | list):
            self.texts += [item for item in _contents(value) if isinstance(item, Text)]
        elif isinstance(value, Text):
            self.texts.append(value)

    def _act_on(self, owner: object, key: str, access: Access) -> None:
        if isinstance(owner, list) and access is Access.CALL and key in _READING_METHODS:
            self._take_items(owner)
            return
        if not isinstance(owner, Record):
            self._pending.append(owner)
            return
        member = _slot(owner, key)
        self._pending.append(member)
        if access is Access.WRITE:
            self.properties.append((owner, key))
        elif isinstance(member, Function) and not uses_this(member.node):
            self.read_containers.append(owner)
        elif not isinstance(owner, Namespace):
            self._pending.append(owner)

    def _take_items(self, container: Record | list[object]) -> None:
        self.read_containers.append(container)
        self._pending += _contents(container)


def _contents(container: Record | list[object]) -> list[object]:
    return list(container.values() if isinstance(container, Record) else container)


def _slot(record: Record, key: str) -> object:
    value = record.get(key)
    return value.value if isinstance(value, Variable) else value


class Heap:
    """Every change to a variable or an object goes through here."""

    def __init__(self, budget: Budget, expose: Callable[[str, Module, Unknown], None]) -> None:
        self._budget = budget
        self._expose = expose  # lets the exports of an imported file escape
        self._serials = count()
        self.changes = 0  # a count of them, to tell that nothing has happened between two places
        # By `id`. Each holds its object, so that no other gets that id.
        self._escaped: dict[int, tuple[object, Unknown]] = {}
        self._watched: dict[int, tuple[object, Unknown]] = {}
        self._frozen: dict[int, object] = {}
        self._constant: dict[int, object] = {}  # declared `as const`
        # Each result, and what it may hold.
        self._lent: list[tuple[Unknown, list[Record | list[object]]]] = []
        self._watching: set[tuple[Variable, Use]] = set()
        self._changed_keys: set[str] = set()
        self.assigned: dict[str, object] = {}  # properties of unknown values, by their keys
        # The keys of unknown values that have escaped, with the cause.
        self.handed_out: dict[str, Unknown] = {}
        self.given_away: dict[str, Unknown] = {}  # the same for the kinds of Provided objects
        self.inspected: set[Span] = set()  # literals that are used for more than being printed

    def reach(self) -> Reach:
        return Reach(self._budget)

    def fresh(self, cause: Unknown) -> Unknown:
        """A value of which nothing is known, not even that it equals another with the same cause."""
        return cause._replace(
            key=f"{cause.key}@{next(self._serials)}", volatile=True, sample=None, settle=None
        )

    def escape(self, values: Iterable[object], cause: Unknown) -> Unknown:
        return self.release(self.reach().add_values(values), cause)

    def lend(self, values: list[object], result: Unknown, *, only_reads: bool, is_typed: bool) -> Unknown:
        """Like `escape`, for a package's function. What it cannot change, or by its types must not, stays known."""
        reach, by_callbacks = self.reach().add_values(values), self.reach()
        for node, scope in reach.nodes:
            by_callbacks.add_code(node, scope)
        at_risk = set(map(id, by_callbacks.containers))

        def is_safe(container: object) -> bool:
            is_read_only = id(container) in self._frozen or (is_typed and id(container) in self._constant)
            return (only_reads or is_read_only) and id(container) not in at_risk

        if safe := list(filter(is_safe, reach.containers)):
            reach.containers = [container for container in reach.containers if not is_safe(container)]
            self._lent.append((result, safe))
        return self.release(reach, result)

    def recall(self, changed: Unknown) -> None:
        """The program changes a part of a package's result, which may be an object that it lent."""
        for result, containers in self._lent:
            self._budget.spend(1)
            if changed.key.startswith(result.key):
                self.escape([item for item in containers if not self.has_escaped(item)], result)

    def release(self, reach: Reach, cause: Unknown) -> Unknown:
        """Let it all escape. Gives the cause, marked if it may print whole lines."""
        if reach.has_rules:
            cause = cause._replace(opaque=True)
        if reach.can_change_things:
            self.changes += 1
        self.inspect(reach.texts)
        self.handed_out |= {value.key: cause for value in reach.unknowns}
        self.given_away |= dict.fromkeys(reach.kinds, cause)
        for name in reach.globals:
            self.assign_unknown(name, self.fresh(cause), cause)
        for variable in reach.variables:
            variable.escape = variable.escape or self.fresh(cause)
        for record, key in reach.properties:
            record[key] = self.fresh(cause)
            record.escaped_keys.add(key)
        for container in reach.containers:
            self._forget(container, self.fresh(cause))
        for owner in reach.read_containers:
            self._watched[id(owner)] = owner, cause
        for variable, use in reach.read_variables:
            if (variable, use) not in self._watching:
                self._watching.add((variable, use))
                variable.watchers.append(partial(self._release_use, variable, use, cause))
        for specifier, importer in reach.imports:
            self._expose(specifier, importer, cause)
        for value in reach.unknowns:
            if value.key.endswith(".options"):  # zod's name for the very list that it was given
                self.recall(value)
        return cause

    def _release_use(self, variable: Variable, use: Use, cause: Unknown) -> None:
        self.release(self.reach().add_use(variable, use), cause)

    def _forget(self, container: Record | list[object], cause: Unknown) -> None:
        if id(container) in self._escaped:
            return
        self._escaped[id(container)] = container, cause
        container.clear()
        if isinstance(container, Record):
            container.rest = cause
        else:
            container.append(Spread(cause))

    def has_escaped(self, container: object) -> bool:
        return id(container) in self._escaped

    def inspect(self, values: Iterable[object]) -> None:
        for value in values:
            if isinstance(value, Text):
                self.inspected.update(piece.span for piece in value.pieces if piece.exact)

    def freeze(self, container: object) -> None:
        self._frozen[id(container)] = container

    def note_constant(self, container: object) -> None:
        self._constant[id(container)] = container

    def set_variable(self, variable: Variable, value: object) -> None:
        if variable.value is not UNINITIALISED:
            self.changes += 1
        if variable.escape:
            variable.escape = self.fresh(self.escape([value], variable.escape))
            return
        variable.value = value
        for watcher in list(variable.watchers):
            watcher()

    def admits(self, container: object, values: list[object], span: Span) -> bool:
        """Call it before changing an object. False where the change must not be made, as the object is unknown."""
        if id(container) in self._frozen:
            raise Unsupported(span, "it changes a frozen object, which throws an error in most files")
        self.changes += 1
        seen = self._escaped.get(id(container)) or self._watched.get(id(container))
        if seen:
            self.escape(values, seen[1])
        return not self.has_escaped(container)

    def assign_unknown(self, key: str, value: object, cause: Unknown) -> None:
        """Set a property of something that is not the program's own."""
        if _MODELLED_GLOBALS.fullmatch(key):
            raise Unsupported(cause.span, f"`{cause.name[:80]}` may change how JavaScript itself behaves")
        earlier = self.assigned.get(key)
        if isinstance(earlier, Unknown) and earlier.volatile:  # it has escaped
            value = self.fresh(earlier)
        self.changes += 1
        self.assigned[key] = value

    def note_change(self, value: Unknown) -> None:
        self._changed_keys.add(value.key)

    def current(self, value: Unknown) -> Unknown:
        """What was learnt about an unknown object no longer holds once it has been changed."""
        while value.key in self._changed_keys:
            self._budget.spend(1)
            value = value._replace(key=value.key + "'", sample=None)
        return value

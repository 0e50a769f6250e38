"""A term is a piece of code with the names that it can see. Following it leads to the code that gives its value."""

import ast
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import CannotTell
from robots_lint.sources.python.bindings import STAR, Action, NameBinding, Tests, bindings_in
from robots_lint.sources.python.files import PythonFile, PythonFiles
from robots_lint.sources.source import CHECK_THE_BUILD
from robots_lint.text import decode, shorten

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_CONTAINERS = (ast.List, ast.Dict, ast.BinOp)
_DJANGO_SETTINGS = "django.conf.settings"
_THE_END = (1 << 30, 0)


class PythonProgram:
    """The code of one site."""

    def __init__(self, files: PythonFiles) -> None:
        self.files = files
        self.settings: Term | None = None  # the module behind Django's `settings`
        self.trusts_settings = True  # False where the deploy may give them other values
        self._modules: dict[PythonFile, Term] = {}

    def module(self, file: PythonFile) -> "Term":
        if file not in self._modules:
            self._modules[file] = Term(file.tree, PythonScope(self, file, file.tree.body))
        return self._modules[file]


class PythonScope:
    def __init__(
        self,
        program: PythonProgram,
        file: PythonFile,
        body: list[ast.stmt],
        outer: "PythonScope | None" = None,
        parameters: Mapping[str, "Term | None"] = {},
    ) -> None:
        self.program, self.file, self.body = program, file, body
        self.outer, self.parameters = outer, parameters

    @cached_property
    def _bindings(self) -> dict[str, list[NameBinding]]:
        return bindings_in(self.body)

    def holds(self, tests: Tests) -> bool | None:
        is_known = None not in tests
        for test, wanted in filter(None, tests):
            truth = Term(test, self).truth()
            if truth is (not wanted):
                return False
            is_known = is_known and truth is not None
        return is_known or None

    def history(
        self, name: str, before: tuple[int, int] = _THE_END, seen: tuple["PythonScope", ...] = ()
    ) -> list["_Event"]:
        """What happens to a name here, from the last time that it is surely set."""
        events: list[_Event] = []
        bindings = [*self._bindings.get(name, ()), *self._bindings.get(STAR, ())]
        self.program.files.spend(len(bindings))
        for binding in sorted(bindings, key=lambda binding: binding.end, reverse=True):
            found = self._events(binding, name, seen) if binding.end <= before else []
            runs = self.holds(binding.tests) if found else False
            if runs is not False:
                events[:0] = [event._replace(is_certain=event.is_certain and bool(runs)) for event in found]
                if events[0].action is Action.SETS and events[0].is_certain:
                    break
        return events

    def _events(self, binding: NameBinding, name: str, seen: tuple["PythonScope", ...]) -> list["_Event"]:
        value = binding.value
        if not isinstance(value, ast.ImportFrom) or value.names[0].name != STAR:
            return [_Event(binding.action, Term(value, self))]
        file = self.file.imported(value.module or "", value.level)
        other = self.program.module(file).namespace if file else self
        return [] if other in (self, *seen) else other.history(name, seen=(*seen, self))

    def has_unseen_import(self) -> bool:
        """Whether it takes all the names of a module that is not in the repository, such as local_settings."""
        self.program.files.spend()
        for binding in self._bindings.get(STAR, ()):
            assert isinstance(binding.value, ast.ImportFrom)
            file = self.file.imported(binding.value.module or "", binding.value.level)
            if file is None or self.program.module(file).namespace.has_unseen_import():
                return True
        return False


class _Event(NamedTuple):
    action: Action
    value: "Term"
    is_certain: bool = True


class ListItem(NamedTuple):
    term: "Term"
    is_certain: bool = True  # that the list has it
    is_a_list: bool = False  # it is a part of the list that is not followed, with any number of items


class Term(NamedTuple):
    node: ast.AST
    namespace: PythonScope

    @property
    def file(self) -> PythonFile:
        return self.namespace.file

    @property
    def span(self) -> Span:
        return self.file.span(self.node)

    @property
    def code(self) -> str:
        start, end = self.span
        return " ".join(decode(self.file.data[start : min(end, start + 500)]).split())

    def at(self, node: ast.AST) -> "Term":
        return Term(node, self.namespace)

    def made(self, node: ast.expr) -> "Term":
        """Other code that stands in the place of this."""
        return self.at(ast.fix_missing_locations(ast.copy_location(node, self.node)))

    def not_followed(self, why: str = "is not known without running it") -> CannotTell:
        reason = f"`{shorten(self.code, 60)}` in {self.file.label} {why}"
        return CannotTell(reason, CHECK_THE_BUILD, self.file.name, self.span)

    def follow(self) -> "Term":
        """What is not in the repository, or has no single value, ends as a Name with its dotted path."""
        self.namespace.program.files.spend()
        match self.node:
            case ast.Name() | ast.Attribute() | ast.Import() | ast.ImportFrom():
                return self._follow_name()
            case ast.Await(value=value):
                return self.at(value).follow()
            case ast.IfExp(test, body, otherwise) if (truth := self.at(test).truth()) is not None:
                return self.at(body if truth else otherwise).follow()
        return self

    def _follow_name(self) -> "Term":
        events = self.history()
        if not events:
            return self._from_outside()
        first, *later = events
        if first.action is not Action.SETS or not first.is_certain:
            return self
        if any(event.action is not Action.CHANGES_ITEMS for event in later):
            return self
        value = first.value.follow()
        return self if later and isinstance(value.node, _CONTAINERS) else value

    def _from_outside(self) -> "Term":
        match self.node:
            case ast.Attribute(value=owner, attr=name) if path := self.at(owner).dotted:
                return self._named(f"{path}.{name}")
            case ast.ImportFrom(module=module, names=[alias]):
                return self._named(f"{module}.{alias.name}")
            case ast.Import(names=[alias]):
                path = alias.name if alias.asname else alias.name.partition(".")[0]
                file = self.file.imported(path)
                return self.namespace.program.module(file) if file else self._named(path)
        return self

    def _named(self, path: str) -> "Term":
        return self.made(ast.Name(path, ast.Load()))

    def history(self) -> list[_Event]:
        """Of a name, an attribute or an imported name; empty for any other term."""
        match self.node:
            case ast.Name(id=name, lineno=line, col_offset=column):
                namespace: PythonScope | None = self.namespace
                before = (line, column)
                while namespace:
                    events = namespace.history(name, before)
                    if events or name in namespace.parameters:
                        argument = namespace.parameters.get(name)
                        return events or ([_Event(Action.SETS, argument)] if argument else [])
                    namespace, before = namespace.outer, _THE_END
            case ast.Attribute(value=owner, attr=name):
                return self.at(owner).follow().member_history(name)
            case ast.ImportFrom(module=module, names=[alias], level=level):
                if file := self.file.imported(module or "", level):
                    if file is self.file and (submodule := file.submodule(alias.name)):
                        return [_Event(Action.SETS, self.namespace.program.module(submodule))]
                    return self.namespace.program.module(file).member_history(alias.name)
        return []

    def member_history(self, name: str) -> list[_Event]:
        program = self.namespace.program
        match self.node:
            case ast.Module():
                if events := self.namespace.history(name):
                    return events
                submodule = self.file.submodule(name)
                return [_Event(Action.SETS, program.module(submodule))] if submodule else []
            case ast.ClassDef(body=body, bases=bases):
                events = PythonScope(program, self.file, body, self.namespace).history(name)
                for base in bases:
                    events = events or self.at(base).follow().member_history(name)
                return events
            case ast.Name(id=path) if path == _DJANGO_SETTINGS and program.settings:
                events = program.settings.member_history(name)
                if program.trusts_settings or not events or _is_a_path(events[0].value):
                    return events
        return []

    def member(self, name: str) -> "Term | None":
        """A name of this module or class, as its own code would write it. None if it has none."""
        events = self.member_history(name)
        if not events:
            return None
        place = events[-1].value
        holder = PythonScope(self.namespace.program, place.file, [], parameters={"": self})
        return Term(place.made(ast.Attribute(ast.Name("", ast.Load()), name, ast.Load())).node, holder)

    def entered(self, arguments: Mapping[str, "Term"] = {}) -> PythonScope:
        """The namespace of this function's body."""
        function = self.node
        assert isinstance(function, FUNCTIONS)
        names = [argument.arg for argument in ast.walk(function.args) if isinstance(argument, ast.arg)]
        if isinstance(function, ast.Lambda):
            body: list[ast.stmt] = [ast.copy_location(ast.Return(function.body), function)]
        else:
            body = function.body
        parameters = {name: arguments.get(name) for name in names}
        return PythonScope(self.namespace.program, self.file, body, self.namespace, parameters)

    @property
    def dotted(self) -> str:
        """The path of what comes from outside the repository; else empty."""
        node = self.follow().node
        return node.id if isinstance(node, ast.Name) else ""

    @property
    def callee(self) -> str:
        """The last word of the library's function or of the method that this calls; else empty."""
        if not isinstance(self.node, ast.Call):
            return ""
        function = self.at(self.node.func).follow().node
        if isinstance(function, ast.Attribute):
            return function.attr
        return function.id.rpartition(".")[2] if isinstance(function, ast.Name) else ""

    @property
    def receiver(self) -> "Term | None":
        """The object whose method this calls."""
        if isinstance(self.node, ast.Call) and isinstance(self.node.func, ast.Attribute):
            return self.at(self.node.func.value)
        return None

    @property
    def arguments(self) -> list["Term"]:
        return [self.at(node) for node in self.node.args] if isinstance(self.node, ast.Call) else []

    @property
    def keywords(self) -> dict[str, "Term"]:
        """Those given with `**` are under an empty name."""
        keywords = self.node.keywords if isinstance(self.node, ast.Call) else []
        return {keyword.arg or "": self.at(keyword.value) for keyword in keywords}

    def argument(self, position: int, *names: str) -> "Term | None":
        found = [*self.arguments[position : position + 1], *filter(None, map(self.keywords.get, names))]
        return found[0] if found else None

    def truth(self) -> bool | None:
        """Known only for a constant, as with a flag in the settings."""
        term = self.follow()
        match term.node:
            case ast.Constant(value=value):
                return bool(value)
            case ast.UnaryOp(ast.Not(), operand):
                truth = term.at(operand).truth()
                return None if truth is None else not truth
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
                match term.at(left).follow().node, term.at(right).follow().node:
                    case ast.Constant(value=one), ast.Constant(value=other):
                        return (one == other) == isinstance(operator, ast.Eq)
        return None

    def entries(self) -> dict[str, "Term"] | None:
        """Of a dict that is written out."""
        term = self.follow()
        if term.callee == "dict" and not term.arguments and "" not in term.keywords:
            return term.keywords
        if not isinstance(term.node, ast.Dict):
            return None
        pairs = zip(term.node.keys, term.node.values, strict=True)
        entries = {str(key.value): term.at(value) for key, value in pairs if isinstance(key, ast.Constant)}
        return entries if len(entries) == len(term.node.keys) else None

    def items(self) -> list[ListItem]:
        """Of a list, through `+`, `*`, `+=` and its methods."""
        term = self.follow()
        match term.node:
            case ast.List(elts=nodes) | ast.Tuple(elts=nodes) | ast.Set(elts=nodes):
                self.namespace.program.files.spend(len(nodes))
                return [item for node in nodes for item in term._items_of_element(node)]
            case ast.BinOp(left, ast.Add(), right):
                return term.at(left).items() + term.at(right).items()
            case ast.Call(args=[inner]) if term.callee in ("list", "tuple"):
                return term.at(inner).items()
        events = term.history()
        return _items_after(events) if events else [ListItem(term, is_a_list=True)]

    def _items_of_element(self, node: ast.expr) -> list[ListItem]:
        return self.at(node.value).items() if isinstance(node, ast.Starred) else [ListItem(self.at(node))]


def _is_a_path(term: Term) -> bool:
    return isinstance(term.node, ast.Call | ast.BinOp | ast.Attribute)


def _items_after(events: list[_Event]) -> list[ListItem]:
    items: list[ListItem] = []
    for action, value, is_certain in events:
        if action in (Action.CHANGES, Action.CHANGES_ITEMS):
            items = [item._replace(is_certain=False) for item in items]
            continue
        new, kept = value.items(), {item.term.node for item in items if item.is_certain}
        new = [
            item._replace(is_certain=item.is_certain and (is_certain or item.term.node in kept))
            for item in new
        ]
        if action is Action.SETS:
            nodes = {item.term.node for item in new}
            items = [item._replace(is_certain=False) for item in items if item.term.node not in nodes]
        items = items + new if action is Action.APPENDS else new + items
    return items

"""The values that a key of a framework's config file can have."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import Environment
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.lists import flattened
from robots_lint.sources.javascript.modules import TOO_LARGE, Modules, TooManyImports
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Needed,
    Record,
    Spread,
    Thrown,
    from_python,
)
from robots_lint.sources.javascript.packages import STAND_IN, PackageCalls
from robots_lint.sources.javascript.postponing import NeededCode
from robots_lint.sources.javascript.resolving import LIMIT
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.source import ALWAYS_FAILS, CHECK_THE_BUILD, Doubt
from robots_lint.sources.symbolic.exploring import (
    TOO_DEEP,
    TOO_MANY_STEPS,
    TooMuch,
    each_run,
    outer_conditions,
)
from robots_lint.sources.symbolic.rendering import doubt_about
from robots_lint.sources.symbolic.run import NULLISH, Outlook, Run
from robots_lint.sources.symbolic.values import ABSENT, NOWHERE, Text, Unknown, Unsupported, plain
from robots_lint.sources.symbolic.wording import JAVASCRIPT, Branch, describe_paths, simplify, toml_lines_for

_STEPS = 300_000  # for one question
_NOT_DATA = Doubt((0, 0), "it is not plain data", CHECK_THE_BUILD)
_DEEPEST_VALUE = 8  # an object may contain itself


class PackageCall(NamedTuple):
    """A call such as `sitemap({...})`. What it returns is not known."""

    package: str
    name: str  # of the function, as the config writes it
    arguments: list[object]


class ConfigValue(NamedTuple):
    """One value that a key can have."""

    # A str, bool, number, None, list, dict or PackageCall; ABSENT; or a Doubt, also inside a list or dict.
    value: object
    span: Span = (0, 0)  # of the key in the config
    when: str = ""  # the conditions that lead to it
    settings: tuple[str, ...] = ()  # lines for an [environments] table that would pick it


def config_object(
    interpreter: Interpreter, packages: PackageCalls, value: object, arguments: Sequence[object]
) -> object:
    """A config may be a function, which may give another."""
    value = packages.as_config(value)
    for _ in range(_DEEPEST_VALUE):
        if not isinstance(value, Function):
            return value
        result, _ = interpreter.call_and_await(
            value, [from_python(argument, NOWHERE) for argument in arguments]
        )
        value = packages.as_config(result)
    raise Unsupported((0, 0), "its function gives only more functions")


class _ConfigRun:
    def __init__(self, run: Run, main: Module, modules: Modules, needed: NeededCode) -> None:
        self._run, self._interpreter = run, Interpreter(run, main, modules, {}, needed)
        self._packages = self._interpreter.packages = PackageCalls(run, self._interpreter.heap, main)
        self.unknowns: list[Unknown] = []  # those in the answer

    def value_at(
        self, keys: Sequence[str], export: str, arguments: Sequence[object], call: bool
    ) -> ConfigValue:
        value, span = self._interpreter.export(export), (0, 0)
        for depth, key in enumerate(keys):
            value = self._object(value, arguments) if depth == 0 else self._packages.as_config(value)
            if isinstance(value, Unknown):
                return ConfigValue(self._doubt(value), span)
            if isinstance(value, list):
                value = self._plugin_options(value, key)
                continue
            if not isinstance(value, Record):
                return ConfigValue(ABSENT)
            if value.key_spans.get(key, NOWHERE) != NOWHERE:
                span = value.key_spans[key]
            value = value.read(key)
        if call and isinstance(value, Function):
            value, _ = self._interpreter.call_and_await(value, [])
        return ConfigValue(self._to_python(value), span)

    def _plugin_options(self, plugins: list[object], package: str) -> object:
        """In a list, a key is the name of a package, and stands for what its function is called with."""
        not_known: object = UNDEFINED
        for plugin in map(self._run.settled, flattened(self._run, plugins)):
            plugin = plugin.cause if isinstance(plugin, Spread) else plugin
            call = self._packages.results.get(plugin.key) if isinstance(plugin, Unknown) else None
            if call and call.package == package:
                return call.arguments[0] if call.arguments else UNDEFINED
            if isinstance(plugin, Unknown) and not call:
                not_known = plugin
        return not_known

    def method_calls(self) -> ConfigValue:
        self._object(
            self._interpreter.export("default"), [Unknown("the config's argument", (0, 0), STAND_IN)]
        )
        if cause := self._interpreter.heap.handed_out.get(STAND_IN):
            return ConfigValue(self._doubt(cause._replace(volatile=True)))
        return ConfigValue([(name, self._to_python(args)) for name, args in self._packages.method_calls])

    def answer(self, question: Callable[[Interpreter], ConfigValue]) -> ConfigValue:
        found = question(self._interpreter)
        return found._replace(value=self._doubt(found.value)) if isinstance(found.value, Unknown) else found

    def _object(self, value: object, arguments: Sequence[object]) -> object:
        return config_object(self._interpreter, self._packages, value, arguments)

    def _doubt(self, value: Unknown) -> Doubt:
        self.unknowns.append(value)
        return doubt_about(value._replace(span=max(value.span, (0, 0))))

    def _to_python(self, value: object, depth: int = 0) -> object:
        self._run.budget.spend(1)
        value = self._run.settled(value.cause if isinstance(value, Spread) else value)
        if value is UNDEFINED or (isinstance(value, Unknown) and self._run.given(value, NULLISH)):
            return ABSENT
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, Text):
            return self._string(value)
        inner = partial(self._to_python, depth=depth + 1)
        if isinstance(value, Unknown):
            result = self._packages.results.get(value.key)
            if result is None or depth > _DEEPEST_VALUE:
                return self._doubt(value)
            return PackageCall(result.package, result.function.name, [inner(arg) for arg in result.arguments])
        if type(value) is list and depth <= _DEEPEST_VALUE:
            return [inner(item) for item in value]
        if isinstance(value, Record) and value.rest:
            return self._doubt(value.rest)
        if isinstance(value, Record) and depth <= _DEEPEST_VALUE:
            return {key: inner(value.read(key)) for key in value}
        return _NOT_DATA

    def _string(self, text: Text) -> object:
        parts = []
        for piece in text.pieces:
            part = self._run.settled(piece.hole) if piece.hole else Text([piece])
            if isinstance(part, Unknown):
                return self._doubt(part)
            if not isinstance(part, Text):
                return _NOT_DATA
            word = self._string(part) if piece.hole else plain(part)
            if not isinstance(word, str):
                return word
            parts.append(word)
        return "".join(parts)

    def suspects(self) -> tuple[set[Node], set[Node]]:
        """The code that was put off and that has left the answer unknown: certainly, and perhaps."""
        certain = set(self._interpreter.skipped_code_behind(self.unknowns))
        subjects = (condition.subject for condition in self._run.conditions)
        if any(value.volatile for value in (*self.unknowns, *subjects)):
            return certain, set(self._interpreter.skipped_changes.values())
        return certain, set()


class ScriptConfig:
    """A config in JavaScript, TypeScript or JSON. If it exports a function, that is called with `arguments`."""

    def __init__(
        self, path: str, data: bytes, modules: Modules, arguments: Sequence[object] = (), steps: int = _STEPS
    ) -> None:
        self._main = modules.parse_main(path, data) if len(data) <= LIMIT else None
        self._modules, self._arguments, self._steps = modules, arguments, steps
        self.syntax_error = self._main.syntax_error if self._main else None

    def values(
        self, keys: Sequence[str], environment: Environment, export: str = "default", *, call: bool = False
    ) -> list[ConfigValue]:
        """Never empty. With `call`, a function at the last key stands for its result, as Next.js's `rewrites` does."""
        return self._answers(lambda run: run.value_at(keys, export, self._arguments, call), environment)

    def answers(
        self, question: Callable[[Interpreter], ConfigValue], environment: Environment
    ) -> list[ConfigValue]:
        """The distinct answers to a question that is put to each run. An unknown one becomes a Doubt."""
        return self._answers(lambda run: run.answer(question), environment)

    def method_calls(self, environment: Environment) -> list[tuple[str, list[object]]] | Doubt:
        """The name and arguments of each call that the exported function can make on its argument."""
        calls = []
        for answer in self._answers(_ConfigRun.method_calls, environment):
            if isinstance(answer.value, Doubt):
                return answer.value
            assert isinstance(answer.value, list)
            calls += [call for call in answer.value if call not in calls]
        return calls

    def _answers(
        self, ask: Callable[[_ConfigRun], ConfigValue], environment: Environment
    ) -> list[ConfigValue]:
        """Each try is right, but may leave the answer unknown. The next one runs more of what was put off."""
        if self._main is None:
            return [ConfigValue(TOO_LARGE)]
        if error := self.syntax_error:
            return [ConfigValue(error._replace(reason=f"it has a syntax error: {error.reason}"), error.span)]
        needed = NeededCode()
        budget, modules = Budget(self._steps), self._modules
        while True:
            try:
                answers, suspects = self._try(self._main, modules, ask, Outlook(environment), budget, needed)
            except Needed as more:
                needed.add(more.node)
                continue
            except TooManyImports as limit:
                modules = modules.unread(str(limit))
                continue
            except TooMuch as limit:
                return [_failure(str(limit))]
            except Undecided:
                return [_failure(TOO_MANY_STEPS)]
            except RecursionError:
                return [_failure(TOO_DEEP)]
            if all(node in needed for node in suspects):
                return answers or [ConfigValue(ALWAYS_FAILS)]
            for node in suspects:
                needed.add(node)

    def _try(
        self,
        main: Module,
        modules: Modules,
        ask: Callable[[_ConfigRun], ConfigValue],
        outlook: Outlook,
        budget: Budget,
        needed: NeededCode,
    ) -> tuple[list[ConfigValue], set[Node]]:
        found: dict[str, tuple[ConfigValue, list[Branch]]] = {}
        possible: set[Node] = set()
        has_doubts = False
        for run in each_run(outlook, budget):
            config_run = _ConfigRun(run, main, modules, needed)
            answer = _answer(ask, config_run)
            if answer and run.doubt:
                answer = _failure(run.doubt.reason, run.doubt.span)
            certain, perhaps = config_run.suspects()
            if not all(node in needed for node in certain):
                return [], certain
            possible |= perhaps
            has_doubts = has_doubts or bool(config_run.unknowns)
            if answer:
                branch = outer_conditions(run.conditions)
                found.setdefault(repr(answer.value), (answer, []))[1].append(branch)
        answers = [_described(*entry) for entry in found.values()]
        if len(answers) == 1 and not has_doubts:
            return answers, set()
        return answers, possible


def _answer(ask: Callable[[_ConfigRun], ConfigValue], run: _ConfigRun) -> ConfigValue | None:
    """None where the config refuses to load."""
    try:
        return ask(run)
    except Unsupported as failure:
        return _failure(failure.reason, failure.span, failure.advice)
    except Thrown as thrown:
        return _failure(thrown.mistake.reason, thrown.mistake.span) if thrown.mistake else None


def _failure(reason: str, span: Span = (0, 0), advice: str = "") -> ConfigValue:
    return ConfigValue(Doubt(max(span, (0, 0)), reason, advice or CHECK_THE_BUILD))


def _described(answer: ConfigValue, branches: list[Branch]) -> ConfigValue:
    branches = simplify(branches)
    return answer._replace(when=describe_paths(branches, JAVASCRIPT), settings=toml_lines_for(branches[0]))

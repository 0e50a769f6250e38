"""The values that a key of a framework's config file can have."""

from collections.abc import Sequence
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import PRODUCTION, Environment
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.modules import LIMIT, TOO_LARGE, Module, Modules
from robots_lint.sources.javascript.objects import UNDEFINED, Function, Record, Spread
from robots_lint.sources.javascript.statements import Jump, Thrown
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt
from robots_lint.sources.symbolic.rendering import doubt_about
from robots_lint.sources.symbolic.run import Outlook, Run
from robots_lint.sources.symbolic.values import ABSENT, NOWHERE, Text, Unknown, Unsupported, literal, plain
from robots_lint.sources.symbolic.wording import JAVASCRIPT, describe_paths, settings_for, simplify

_MOST_RUNS = 256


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


class ScriptConfig:
    """A config in JavaScript or TypeScript. If it exports a function, that is called with `arguments`."""

    def __init__(self, path: str, data: bytes, modules: Modules, arguments: Sequence[object] = ()) -> None:
        self._module = Module(path, data) if len(data) <= LIMIT else None
        self._modules, self._arguments = modules, arguments
        self.syntax_error = self._module.syntax_error if self._module else None

    def values(
        self, keys: Sequence[str], environment: Environment, export: str = "default"
    ) -> list[ConfigValue]:
        """Never empty."""
        if self._module is None:
            return [ConfigValue(TOO_LARGE)]
        if error := self.syntax_error:
            return [ConfigValue(error._replace(reason=f"it has a syntax error: {error.reason}"), error.span)]
        found: list[ConfigValue] = []
        paths = []
        script: list[bool] = []
        budget = Budget(600_000)
        for _ in range(_MOST_RUNS):
            run = Run(Outlook(environment, environment.name == PRODUCTION), script, budget)
            interpreter = Interpreter(run, self._module, self._modules, {})
            interpreter.reads_config = True
            try:
                value = self._read(interpreter, keys, export)
            except Unsupported as unsupported:
                value = ConfigValue(Doubt(unsupported.span, unsupported.reason, CHECK_THE_BUILD))
            except (Thrown, Jump):
                value = None
            except (Undecided, RecursionError):
                break
            if value:
                known = [other.value for other in found]
                if value.value not in known:
                    found.append(value)
                    paths.append([run.conditions])
                else:
                    paths[known.index(value.value)].append(run.conditions)
            script = [condition.outcome for condition in run.conditions]
            if True not in script:
                if not found:
                    return [ConfigValue(Doubt((0, 0), "it always ends with an error", CHECK_THE_BUILD))]
                return [
                    value._replace(when=describe_paths(ways, JAVASCRIPT), settings=settings_for(ways[0]))
                    for value, ways in zip(found, map(simplify, paths), strict=True)
                ]
            script = [*script[: len(script) - 1 - script[::-1].index(True)], False]
        return [ConfigValue(Doubt((0, 0), "it has too many conditions", CHECK_THE_BUILD))]

    def _read(self, interpreter: Interpreter, keys: Sequence[str], export: str) -> ConfigValue:
        value, span = interpreter.export(export), (0, 0)
        for key in keys:
            value = self._unwrapped(interpreter, value)
            if isinstance(value, Unknown):
                break
            if not isinstance(value, Record):
                return ConfigValue(ABSENT)
            span = max(value.key_spans.get(key, span), (0, 0))
            value = value.read(key)
        return ConfigValue(_to_python(interpreter, value), span)

    def _unwrapped(self, interpreter: Interpreter, value: object) -> object:
        value = interpreter.run.settled(value)
        if isinstance(value, Function):
            arguments = [_from_python(argument) for argument in self._arguments]
            return self._unwrapped(interpreter, interpreter.call_and_await(value, arguments)[0])
        call = interpreter.package_results.get(value.key) if isinstance(value, Unknown) else None
        return self._unwrapped(interpreter, call.config) if call and call.config is not value else value


def _from_python(value: object) -> object:
    if isinstance(value, dict):
        return Record({key: _from_python(item) for key, item in value.items()})
    return literal(value, NOWHERE) if isinstance(value, str) else value


def _to_python(interpreter: Interpreter, value: object) -> object:
    value = interpreter.run.settled(value.cause if isinstance(value, Spread) else value)
    if value is UNDEFINED:
        return ABSENT
    if isinstance(value, Text):
        return doubt_about(value.holes[0]) if value.holes else plain(value)
    if isinstance(value, Unknown):
        if call := interpreter.package_results.get(value.key):
            return PackageCall(
                call.package, call.name, [_to_python(interpreter, arg) for arg in call.arguments]
            )
        return doubt_about(value._replace(span=max(value.span, (0, 0))))
    if isinstance(value, list):
        return [_to_python(interpreter, item) for item in value]
    if isinstance(value, Record):
        if value.rest:
            return doubt_about(value.rest)
        return {key: _to_python(interpreter, item) for key, item in value.items()}
    if value is None or isinstance(value, int | float):
        return value
    return Doubt((0, 0), "it is not plain data", CHECK_THE_BUILD)

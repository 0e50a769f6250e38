"""The variants of a program: what it exports, and what the framework makes of that."""

from collections.abc import Callable, Mapping
from functools import partial

from robots_lint.errors import Position
from robots_lint.protocol.lines import Line, Positions
from robots_lint.sources.environments import Environment
from robots_lint.sources.javascript.calls import REQUEST
from robots_lint.sources.javascript.fixable import GuardedMap, LiteralUses
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.modules import TOO_LARGE, Modules, TooManyImports
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Needed,
    Reply,
    Thrown,
)
from robots_lint.sources.javascript.postponing import NeededCode
from robots_lint.sources.javascript.resolving import LIMIT
from robots_lint.sources.javascript.responses import refuse_other_status, text_of_result
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt, DroppedKey, Source, undecided
from robots_lint.sources.symbolic.exploring import TooMuch, explore
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Text, unknown
from robots_lint.sources.symbolic.wording import JAVASCRIPT

# What a framework makes of a program in one run; None where it makes no robots.txt.
Entry = Callable[[Interpreter], Text | None]

_HANDLERS = ("GET", "loader", "get", "ALL", "default")


def read_program(
    entry: Entry,
    path: str,
    data: bytes,
    modules: Modules,
    environments: Mapping[str, Environment],
    constants: Mapping[str, bytes],
) -> Source:
    positions = Positions(data)
    if len(data) > LIMIT:
        return undecided(positions, TOO_LARGE)
    main = modules.parse_main(path, data)
    if main.syntax_error:
        doubt = main.syntax_error._replace(reason="it has a syntax error")
        return undecided(positions, doubt)._replace(syntax_error=main.syntax_error)
    needed = NeededCode()
    while True:
        try:
            return _Runs(entry, main, modules, constants, needed).reading(positions, environments)
        except Needed as more:
            needed.add(more.node)
        except TooManyImports as limit:
            modules = modules.unread(str(limit))
        except TooMuch as limit:
            if not modules.has_read_files:
                return undecided(positions, Doubt((0, 0), str(limit), CHECK_THE_BUILD))
            # Imported files may be large or have many conditions, yet give no more than the site's address.
            modules = modules.unread(f"with its imports {limit}")


class _Runs:
    """One try at all the runs of a program."""

    def __init__(
        self, entry: Entry, main: Module, modules: Modules, constants: Mapping[str, bytes], needed: NeededCode
    ) -> None:
        self._entry, self._main, self._modules, self._constants, self._needed = (
            entry,
            main,
            modules,
            constants,
            needed,
        )
        self._dropped_keys: set[DroppedKey] = set()
        self._included_lines: dict[bytes, dict[int, Position]] = {}  # by text
        self._literal_uses = LiteralUses(main)

    def reading(self, positions: Positions, environments: Mapping[str, Environment]) -> Source:
        found = explore(self._evaluate, positions, environments, JAVASCRIPT)
        shared = self._literal_uses.shared_spans()
        variants = [
            variant._replace(
                source_map=variant.source_map and GuardedMap(variant.source_map, shared),
                included_lines=self._included_lines.get(variant.robots.data, {}),
            )
            for variant in found
        ]
        for variant in variants:
            if variant.included_lines:
                variant.robots.place = partial(_place, variant.included_lines, variant.robots.place)
        return Source(tuple(variants), dropped_keys=tuple(sorted(self._dropped_keys)))

    def _evaluate(self, run: Run) -> Text | None:
        interpreter, text = Interpreter(run, self._main, self._modules, self._constants, self._needed), None
        try:
            text = self._entry(interpreter)
        except Thrown as thrown:
            if isinstance(thrown.value, Reply):
                refuse_other_status(run, thrown.value.status, thrown.value.span)
            if thrown.mistake:
                raise thrown.mistake from None
        finally:
            self._dropped_keys.update(interpreter.dropped_keys)
            self._literal_uses.add_run(interpreter, text)
        if text and interpreter.included_lines:
            self._included_lines[text.data] = interpreter.included_lines
        return text


def _place(included: Mapping[int, Position], own_place: Callable[[Line], int], line: Line) -> int:
    """A line that is taken from another file goes by its number there."""
    return (included[line.number].line or 1) if line.number in included else own_place(line)


def route_handler(interpreter: Interpreter) -> Text:
    """The entry for a file whose handler answers a request, where its framework is not known."""
    exports = (interpreter.export(name) for name in _HANDLERS)
    handler = next((value for value in exports if value is not UNDEFINED), UNDEFINED)
    result, span = interpreter.call_and_await(handler, [unknown(REQUEST, (0, 0))])
    return text_of_result(interpreter.run, result, span)

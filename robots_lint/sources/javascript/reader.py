"""The variants of a program: what it exports, and what the framework makes of that."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from robots_lint.protocol.lines import Positions
from robots_lint.sources.environments import Environment
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.modules import LIMIT, TOO_LARGE, Module, Modules
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Record,
    Reply,
    holds,
    is_nullish,
    to_text,
)
from robots_lint.sources.javascript.serialisers import print_next, print_next_sitemap
from robots_lint.sources.javascript.statements import Jump, Thrown
from robots_lint.sources.source import (
    CHECK_THE_BUILD,
    NEXT,
    NEXT_SITEMAP,
    ROUTE,
    Doubt,
    DroppedKey,
    Reading,
    undecided,
)
from robots_lint.sources.symbolic.exploring import TooMuch, explore
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported, unknown
from robots_lint.sources.symbolic.wording import JAVASCRIPT

# What a framework makes of a program in one run; None where it makes no robots.txt.
Entry = Callable[[Interpreter], Text | None]

_HANDLERS = ("GET", "loader", "get", "ALL", "default")


def read_program(
    entry: Entry | str,
    path: str,
    data: bytes,
    modules: Modules,
    environments: Mapping[str, Environment],
    samples: Mapping[str, bytes],
) -> Reading:
    positions = Positions(data)
    if len(data) > LIMIT:
        return undecided(positions, TOO_LARGE)
    main = Module(path, data)
    if main.syntax_error:
        doubt = main.syntax_error._replace(reason="it has a syntax error")
        return undecided(positions, doubt)._replace(syntax_error=main.syntax_error)
    make_text = _ENTRIES[entry] if isinstance(entry, str) else entry

    def reading(imports: Modules | None) -> Reading:
        dropped_keys: set[DroppedKey] = set()

        def evaluate(run: Run) -> Text | None:
            interpreter = Interpreter(run, main, imports, samples)
            try:
                return make_text(interpreter)
            except Thrown:
                return None
            except Jump:
                raise Unsupported((0, 0), "it leaves the module before its end") from None
            finally:
                dropped_keys.update(interpreter.dropped_keys)

        variants = explore(evaluate, positions, environments, JAVASCRIPT)
        return Reading(variants, dropped_keys=tuple(sorted(dropped_keys)))

    # Imported files may have many conditions of their own, yet give no more than the site's address.
    with suppress(TooMuch):
        return reading(modules)
    try:
        return reading(None)
    except TooMuch as limit:
        return undecided(positions, Doubt((0, 0), str(limit), CHECK_THE_BUILD))


def _next(interpreter: Interpreter) -> Text:
    return print_next(interpreter.run, *interpreter.call_and_await(interpreter.export("default"), []))


def route_handler(interpreter: Interpreter) -> Text:
    exports = (interpreter.export(name) for name in _HANDLERS)
    handler = next((each for each in exports if each is not UNDEFINED), UNDEFINED)
    result, span = interpreter.call_and_await(handler, [unknown("context", (0, 0))])
    # Astro's endpoints once returned `{ body }`.
    body = (
        result.body
        if isinstance(result, Reply)
        else result.read("body")
        if isinstance(result, Record)
        else result
    )
    if not isinstance(body, Text | Unknown | list) or (
        isinstance(body, list) and not isinstance(result, Reply)
    ):
        raise Unsupported(span, "its handler returns something else than text")
    return to_text(interpreter.run, body, span)


def _next_sitemap(interpreter: Interpreter) -> Text | None:
    run = interpreter.run
    config, span = interpreter.exported_object()
    options = run.settled(config.read("robotsTxtOptions")) if isinstance(config, Record) else config
    if isinstance(options, Unknown):
        return to_text(run, options, span)
    if not isinstance(config, Record):
        raise Unsupported(span, "it exports something else than an object")
    if not holds(run, config.read("generateRobotsTxt")):
        return None
    options = options if isinstance(options, Record) else Record()
    text = print_next_sitemap(run, config, options, span)
    transform = options.read("transformRobotsTxt")
    return (
        text
        if is_nullish(transform)
        else to_text(run, interpreter.call_and_await(transform, [config, text])[0], span)
    )


_ENTRIES: dict[str, Callable[[Interpreter], Text | None]] = {
    NEXT: _next,
    ROUTE: route_handler,
    NEXT_SITEMAP: _next_sitemap,
}

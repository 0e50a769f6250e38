"""The variants of a program: what it exports, and what the framework makes of that."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from robots_lint.protocol.lines import Positions
from robots_lint.sources.environments import Environment
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.modules import LIMIT, Module, Modules, code
from robots_lint.sources.javascript.objects import (
    UNDEFINED,
    Function,
    Record,
    Reply,
    anchored,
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
    Reading,
    undecided,
)
from robots_lint.sources.symbolic.exploring import TooMuch, explore
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Span, Text, Unknown, Unsupported, unknown
from robots_lint.sources.symbolic.wording import JAVASCRIPT
from robots_lint.text import quote

_HANDLERS = ("GET", "loader", "get", "ALL", "default")


def read_program(
    kind: str,
    path: str,
    data: bytes,
    modules: Modules,
    environments: Mapping[str, Environment],
    samples: Mapping[str, bytes],
) -> Reading:
    positions = Positions(data)
    if len(data) > LIMIT:
        return undecided(
            positions, Doubt((0, 0), "it is larger than 1 MiB, the limit for a program", CHECK_THE_BUILD)
        )
    main = Module(path, data)
    if error := main.error:
        what = (
            f"{quote(error.type)} is missing"
            if error.is_missing
            else f"{quote(code(error).partition(chr(10))[0])} is unexpected"
        )
        doubt = Doubt(error.byte_range, "it has a syntax error", "fix the syntax")
        return undecided(positions, doubt)._replace(syntax_error=doubt._replace(reason=what))

    def reading(imports: Modules | None) -> Reading:
        def evaluate(run: Run) -> Text | None:
            with suppress(Thrown):
                try:
                    return _ENTRIES[kind](Interpreter(run, main, imports, samples))
                except Jump:
                    raise Unsupported((0, 0), "it leaves the module before its end") from None
            return None

        return Reading(explore(evaluate, positions, environments, JAVASCRIPT))

    # Imported files may have many conditions of their own, yet give no more than the site's address.
    with suppress(TooMuch):
        return reading(modules)
    try:
        return reading(None)
    except TooMuch as limit:
        return undecided(positions, Doubt((0, 0), str(limit), CHECK_THE_BUILD))


def _head(interpreter: Interpreter, function: object) -> Span:
    """Where text stands that comes from no place in the source."""
    is_own = isinstance(function, Function) and function.scope.module is interpreter.main
    exports = [node for node in interpreter.main.root.children if node.type == "export_statement"]
    start = (
        function.node.start_byte
        if isinstance(function, Function) and is_own
        else exports[-1].start_byte
        if exports
        else 0
    )
    return start, start + len(interpreter.main.data[start:].partition(b"\n")[0].rstrip())


def _result(interpreter: Interpreter, function: object, args: list[object]) -> tuple[object, Span]:
    span = _head(interpreter, function)
    return anchored(interpreter.run, interpreter.call_entry(function, args), span), span


def _next(interpreter: Interpreter) -> Text:
    return print_next(
        interpreter.run, *_result(interpreter, interpreter.exported(interpreter.main, "default"), [])
    )


def _route(interpreter: Interpreter) -> Text:
    exports = (interpreter.exported(interpreter.main, name) for name in _HANDLERS)
    handler = next((each for each in exports if each is not UNDEFINED), UNDEFINED)
    result, span = _result(interpreter, handler, [unknown("context", (0, 0))])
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
    run, main = interpreter.run, interpreter.main
    config, span = interpreter.exported(main, "default"), _head(interpreter, None)
    config = anchored(run, interpreter.namespace(main) if config is UNDEFINED else run.settled(config), span)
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
        else to_text(run, _result(interpreter, transform, [config, text])[0], span)
    )


_ENTRIES: dict[str, Callable[[Interpreter], Text | None]] = {
    NEXT: _next,
    ROUTE: _route,
    NEXT_SITEMAP: _next_sitemap,
}

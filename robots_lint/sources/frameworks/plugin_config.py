"""One run of a framework's config, from which a plugin's options are read and printed."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar
from urllib.parse import quote

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.printer import Printer
from robots_lint.sources.javascript.configs import ConfigValue, config_object
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.objects import (
    FORM,
    UNDEFINED,
    Needed,
    Record,
    Spread,
    anchored,
    awaited,
    holds,
    is_nullish,
    to_text,
)
from robots_lint.sources.javascript.packages import PackageCalls
from robots_lint.sources.symbolic.rendering import harmful_hole
from robots_lint.sources.symbolic.values import (
    NOWHERE,
    Text,
    Unknown,
    Unsupported,
    hole,
    literal,
    plain,
    unknown,
)

_Answer = TypeVar("_Answer")

_KEPT_BY_ENCODE_URI = ";,/?:@&=+$!*'()#"
_DEEPEST_LIST = 8  # a list may contain itself


class NotKnown(Exception):
    """A value that decides what the plugin does is not known."""

    def __init__(self, value: Unknown) -> None:
        self.value = value


class PluginConfig(Printer):
    """Its `span` is the plugin's own place in the config, once that is found."""

    def __init__(self, interpreter: Interpreter, package: str, arguments: Sequence[object]) -> None:
        super().__init__(interpreter, package, (0, 0))
        self.interpreter, self.package = interpreter, package
        if interpreter.packages is None:
            interpreter.packages = PackageCalls(self.run, interpreter.heap, interpreter.main)
        self._packages = interpreter.packages
        self._root = config_object(interpreter, self._packages, interpreter.export("default"), arguments)

    def setting(self, *keys: str) -> object:
        """Of the framework's config."""
        return self.read(self._root, *keys)

    def read(self, value: object, *keys: str) -> object:
        for key in keys:
            record = self.known(value)
            value = record.read(key) if isinstance(record, Record) else UNDEFINED
        return value

    def known(self, value: object) -> object:
        value = self.run.settled(value.cause if isinstance(value, Spread) else value)
        if isinstance(value, Unknown):
            raise NotKnown(value)
        return value

    def record(self, value: object) -> Record:
        """Empty for a value that is not set."""
        value = self.known(value)
        if is_nullish(value):
            return Record()
        if not isinstance(value, Record):
            raise self.refusal("it is given something other than an object")
        return value

    def keys_of(self, value: object) -> list[str]:
        record = self.record(value)
        if record.rest:
            raise NotKnown(record.rest)
        return list(record)

    def word(self, value: object) -> str | None:
        """The string that decides something; None for any other kind of value."""
        value = self.known(value)
        if isinstance(value, Text) and value.holes:
            raise NotKnown(value.holes[0])
        return plain(value)

    def holds(self, value: object) -> bool:
        return holds(self.run, value)

    def as_text(self, value: object) -> Text:
        return to_text(self.run, value, self.span)

    def joined(self, *parts: str | Text) -> Text:
        return self.run.join(
            [self.string(part) if isinstance(part, str) else part for part in parts], self.span
        )

    def string_at(self, text: str, span: Span | None) -> Text:
        return literal(text, span if span and span != NOWHERE else self.span)

    def imported(self, name: str) -> object:
        """The default export of a file of the site, which stands at the plugin."""
        return anchored(self.run, self.known(self.interpreter.default_of(f"./{name}")), self.span)

    def variable(self, name: str) -> Unknown:
        return unknown(f"process.env.{name}", self.span)

    def refusal(self, why: str, advice: str = "") -> Unsupported:
        return Unsupported(self.span, f"what {self.package} writes is not known, as {why}", advice)

    def entries(self, *keys: str) -> list[object]:
        """Those of the config's list of plugins."""
        value = awaited(self.setting(*keys))
        return [] if is_nullish(value) else [self.run.known(entry) for entry in self.items(value)]

    def options_of_call(self, key: str) -> Record | None:
        """For a plugin that is listed as a call. None where it is not listed."""
        entries = [entry for entry in self._flattened(self.setting(key)) if isinstance(entry, Unknown)]
        calls = {name: call for name, call in self._packages.results.items() if call.package == self.package}
        own = [entry for entry in entries if entry.key in calls]
        if not own:
            # A package's plugin cannot be this one, unless it was given this one.
            self.refuse_unknown(
                [entry for entry in entries if calls or entry.key not in self._packages.results]
            )
            if calls:
                raise self.refusal(f"it is called, but not in `{key}`", f"list it in `{key}`")
            return None
        self.found_at(own[-1].span, key)
        if len({entry.key for entry in own}) > 1:
            raise self.refusal("it is listed twice", "remove one of the two")
        return self.options([*calls[own[0].key].arguments, UNDEFINED][0])

    def refuse_unknown(self, entries: Sequence[object]) -> None:
        """For a list in which the plugin was not found."""
        for entry in entries:
            self.known(entry)

    def found_at(self, span: Span, key: str) -> None:
        """A plugin from another file stands at the key that lists it."""
        if span == NOWHERE:
            span = self.record(self._root).key_spans.get(key, NOWHERE)
        start = max(span[0], 0)
        first_line = self.interpreter.main.data[start : max(span[1], 0)].partition(b"\n")[0]
        self.span = start, start + len(first_line.rstrip())

    def options(self, value: object) -> Record:
        return self.record(anchored(self.run, self.known(value), self.span))

    def _flattened(self, value: object, depth: int = 0) -> Iterator[object]:
        self.run.budget.spend(1)
        value = self.run.settled(awaited(value.cause if isinstance(value, Spread) else value))
        if isinstance(value, Record) and value.rest:
            yield value.rest.derive(value.rest.name, value.rest.span, " with other keys")
        elif isinstance(value, list) and depth < _DEEPEST_LIST:
            for item in value:
                yield from self._flattened(item, depth + 1)
        else:
            yield value

    def trimmed(self, value: object) -> Text:
        text = self.as_text(value)
        return text if text.holes else text.stripped()

    def without_last_slash(self, value: object) -> Text:
        text = self.as_text(value)
        if text.data.endswith(b"/") and not text.pieces[-1].hole:
            return text.cut(0, len(text.data) - 1)
        return text

    def without_last_line_end(self) -> Text:
        text = self.text
        return text.cut(0, len(text.data) - 1)

    def policies(self, policies: object, fields: Sequence[str]) -> None:
        """As generate-robotstxt prints them. `fields` gives the order of "Allow" and "Disallow"."""
        for number, item in enumerate(self.items(policies)):
            policy = self.table(item)
            if policy is None:
                continue
            self.drop_other_keys(policy, ("userAgent", "allow", "disallow", "crawlDelay", "cleanParam"))
            if number:
                self.blank()
            self.lines("User-agent", policy.read("userAgent"), policy)
            for field in fields:
                paths = self.run.known(policy.read(field.lower()))
                if isinstance(paths, Text | list | Unknown) and (
                    field == "Disallow" or self.is_truthy(paths)
                ):
                    self.lines(field, paths, policy)
            if self.is_truthy(policy.read("crawlDelay")):
                self.lines("Crawl-delay", policy.read("crawlDelay"), policy)
            for parameter in self.items_if_truthy(policy.read("cleanParam")):
                self.lines("Clean-param", parameter, policy)

    def lines(self, field: str, values: object, near: object = None) -> None:
        """An empty list prints an empty line of the field. Paths go through encodeURI."""
        for value in self.items(values) or [Text()]:
            text = to_text(self.run, value, self.place(near))
            if field in ("Allow", "Disallow"):
                text = _encode_uri(text)
            self.line(f"{field}: " if text.pieces else f"{field}:", text, near)

    def origin_of(self, url: object) -> Text:
        """An absolute URL without its path."""
        text = self.as_text(url)
        found = re.match(rb"[a-z]{1,9}://[^/?#]*", text.data)
        return text.cut(0, found.end()) if found and not text.holes else self.without_last_slash(text)


def _encode_uri(text: Text) -> Text:
    pieces = []
    for piece in text.pieces:
        data = piece.data if piece.hole else quote(piece.data, _KEPT_BY_ENCODE_URI).encode()
        pieces.append(piece if data == piece.data else piece._replace(data=data, exact=False))
    return Text(pieces)


def answer(
    package: str,
    arguments: Sequence[object],
    question: Callable[[PluginConfig], _Answer],
    interpreter: Interpreter,
) -> ConfigValue:
    """For `JsConfig.ask`."""
    config = PluginConfig(interpreter, package, arguments)
    try:
        return ConfigValue(question(config), config.span)
    except NotKnown as failure:
        return ConfigValue(failure.value, config.span)


def printed(
    package: str,
    arguments: Sequence[object],
    prints: Callable[[PluginConfig], Text | None],
    interpreter: Interpreter,
) -> Text | None:
    """The entry of a config as a source."""
    config = PluginConfig(interpreter, package, arguments)
    try:
        text = prints(config)
    except NotKnown as failure:
        text = hole(failure.value, FORM)
    # Code that was put off can be why a value is not known. The reading then starts again, and runs it.
    unknowns = [condition.subject for condition in config.run.conditions]
    if text and (cause := harmful_hole(text)):
        unknowns.append(cause)
    for start, node in interpreter.skipped_changes.items():
        if any(value.volatile or value.key.startswith(start) for value in unknowns):
            raise Needed(node)
    return text and config.as_text(anchored(config.run, text, config.span))

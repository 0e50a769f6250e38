"""JSON, TOML and YAML. Frameworks read YAML with different libraries, which disagree on words such as `no`."""

import json
import re
from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple

from robots_lint.sources.frameworks.folder import CannotTell

# A value that is set but is not modelled: a date, a fraction, or a number that libraries read differently.
UNMODELLED = object()

# An alias counts as a copy of its value, so code that walks the result takes time in step with these limits.
MOST_CHARACTERS = 4_000_000
DEEPEST = 100

_INTEGER = r"[-+]?(?:0|[1-9][0-9]{0,17})"
_OTHER_NUMBER = (
    r"[-+]?(?:[0-9][0-9_,:]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?|[-+]?0[xob][0-9a-fA-F_]+"
    r"|[-+]?\.(?i:inf|nan)|[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?(?:[Tt ][0-9:. +Z-]+)?"
)
_STANDARD_TAG = "tag:yaml.org,2002:"


class _YamlRules(NamedTuple):
    true: str = "true|True|TRUE"
    false: str = "false|False|FALSE"
    null: str = "|~|null|Null|NULL"
    allows_duplicates: bool = False  # the last one wins
    merge_overwrites: bool = False  # `<<` replaces the keys above it
    runs_tags: bool = False  # a tag such as !ENV computes the value; elsewhere it is ignored


_YAML_READERS = {
    "go-yaml": _YamlRules(merge_overwrites=True),
    "js-yaml": _YamlRules(runs_tags=True),
    "psych": _YamlRules(
        "(?i)true|yes|on", "(?i)false|no|off", "(?i)|~|null", allows_duplicates=True, merge_overwrites=True
    ),
    "pyyaml": _YamlRules(
        "true|True|TRUE|yes|Yes|YES|on|On|ON",
        "false|False|FALSE|no|No|NO|off|Off|OFF",
        allows_duplicates=True,
        runs_tags=True,
    ),
}


def parse_data(text: str, language: str, yaml_reader: str, label: str, first_line: int = 1) -> object:
    """Tables with strings for keys, lists and scalars. `yaml_reader` is the library that the framework uses."""
    try:
        if language == "json":
            return json.loads(text)
        if language == "toml":
            return import_module("tomli").loads(text)
        return _YamlDocument(_YAML_READERS[yaml_reader], first_line).read(text)
    except ValueError as error:
        raise CannotTell(f"{label} cannot be parsed: {error}", f"fix {label}") from None
    except RecursionError:
        raise CannotTell(f"{label} is nested more deeply than the reader allows", f"fix {label}") from None


class _YamlDocument:
    """Builds the first document from the parser's events.

    PyYAML's own composer would refuse an anchor that is defined twice, and in C it overflows the stack on deep nesting.
    """

    def __init__(self, rules: _YamlRules, first_line: int) -> None:
        self._yaml = import_module("yaml")
        self._rules, self._first_line = rules, first_line
        self._events: Iterator[Any] = iter(())
        self._anchors: dict[str, tuple[object, int]] = {}  # each value with its size
        self._size = 0

    def read(self, text: str) -> object:
        yaml = self._yaml
        # Only the C parser takes a tab for white space, as the frameworks' parsers do.
        loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
        try:
            self._events = yaml.parse(text, loader)
            first = next((event for event in self._events if isinstance(event, yaml.NodeEvent)), None)
            if first is None:
                return None
            value = self._value(first, 0)
            # The parser meets text that cannot follow the value only when it looks for the next document.
            list(islice(self._events, 2))
            return value
        except yaml.MarkedYAMLError as error:
            raise self._error(error.problem, error.problem_mark) from None
        except (yaml.YAMLError, UnicodeError):
            raise ValueError("it has a control character, or is not UTF-8") from None

    def _error(self, problem: str, mark: Any) -> ValueError:
        return ValueError(f"{problem} (line {mark.line + self._first_line})")

    def _value(self, event: Any, depth: int) -> object:
        if isinstance(event, self._yaml.AliasEvent):
            return self._alias(event)
        if depth > DEEPEST:
            raise self._error(f"it is nested more than {DEEPEST} levels deep, the limit", event.start_mark)
        size_before = self._size
        self._size += 1
        value: object
        if isinstance(event, self._yaml.ScalarEvent):
            self._size += len(event.value)
            value = self._scalar(event)
        elif isinstance(event, self._yaml.SequenceStartEvent):
            value = [self._value(child, depth + 1) for child in self._children()]
        else:
            value = self._table(depth + 1)
        if self._rules.runs_tags and event.tag and not event.tag.startswith(_STANDARD_TAG):
            value = UNMODELLED
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), self._yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: Any) -> object:
        if event.anchor not in self._anchors:
            raise self._error("an alias has no anchor before it", event.start_mark)
        value, size = self._anchors[event.anchor]
        self._size += size
        if self._size > MOST_CHARACTERS:
            problem = f"its aliases expand to more than {MOST_CHARACTERS:,} characters, the limit"
            raise self._error(problem, event.start_mark)
        return value

    def _scalar(self, event: Any) -> object:
        text, rules = event.value, self._rules
        is_typed = event.tag in (f"{_STANDARD_TAG}{name}" for name in ("bool", "null", "int", "float"))
        if not is_typed and (event.style or event.tag):
            return text
        for pattern, value in ((rules.true, True), (rules.false, False), (rules.null, None)):
            if re.fullmatch(pattern, text):
                return value
        if re.fullmatch(_INTEGER, text):
            return int(text)
        return UNMODELLED if re.fullmatch(_OTHER_NUMBER, text) else text

    def _table(self, depth: int) -> dict[str, object]:
        table: dict[str, object] = {}
        own_keys = set()
        for key_event in self._children():
            key, value = self._value(key_event, depth), self._value(next(self._events), depth)
            if key == "<<":
                self._merge(table, value)
                continue
            # No template can look up a key that is a list or a table, as in `title: {{ name }}`.
            if not isinstance(key_event, self._yaml.ScalarEvent) and not isinstance(key, str):
                continue
            if isinstance(key, bool):
                name = "true" if key else "false"
            else:
                name = key if isinstance(key, str) else key_event.value
            if name in own_keys and not self._rules.allows_duplicates:
                raise self._error("a key is defined twice", key_event.start_mark)
            own_keys.add(name)
            table[name] = value
        return table

    def _merge(self, table: dict[str, object], value: object) -> None:
        merged: dict[str, object] = {}
        for source in reversed(value) if isinstance(value, list) else [value]:
            if isinstance(source, dict):
                merged.update(source)
        for key, item in merged.items():
            if self._rules.merge_overwrites or key not in table:
                table[key] = item

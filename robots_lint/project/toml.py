"""TOML values that know where they are, so that every error can name its line."""

import re
from collections.abc import Collection
from functools import cached_property
from types import TracebackType
from typing import NamedTuple

import tomli

from robots_lint.errors import InputError, Position
from robots_lint.expectations.claims import Origin
from robots_lint.files.decoding import to_text
from robots_lint.project.toml_lines import KeyPath, key_lines
from robots_lint.text import did_you_mean, join, quote


class Document:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text

    @cached_property
    def lines(self) -> dict[KeyPath, int]:
        return key_lines(self.text)


class Value(NamedTuple):
    """As a context manager, it puts its place in front of any InputError raised inside."""

    data: object
    key: KeyPath
    document: Document

    @property
    def origin(self) -> Origin:
        return Origin(self.document.name, self._line)

    def _line(self) -> int:
        paths = (self.key[:length] for length in range(len(self.key), 0, -1))
        return next((self.document.lines[path] for path in paths if path in self.document.lines), 1)

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, InputError):
            error.at(self.origin.position)

    def error(self, message: str) -> InputError:
        return InputError(message, self.origin.position)

    def wrong(self, wanted: str) -> InputError:
        name = next((part for part in reversed(self.key) if isinstance(part, str)), "")
        return self.error(f"{quote(name)} must be {wanted}")

    def table(
        self, keys: Collection[str] | None = None, top_level: Collection[str] = ()
    ) -> "dict[str, Value]":
        """The entries, by their keys in lower case. `top_level` keys are refused as misplaced."""
        if not isinstance(self.data, dict):
            raise self.wrong("a table")
        entries: dict[str, Value] = {}
        for written, data in self.data.items():
            key = written.strip().lower()
            entry = Value(data, (*self.key, key), self.document)
            if key in entries:
                raise entry.error(f"{quote(written)} is given twice, in different letter case")
            if key in top_level and not {key, key.removesuffix("s")} & set(keys or ()):
                raise entry.error(f"{quote(written)} belongs at the top, above the first [table] header")
            if keys is not None and key not in keys:
                hint = did_you_mean(key, keys, f"the keys here are {join(list(keys), most=20)}")
                raise entry.error(f"unknown key {quote(written)}{hint}")
            entries[key] = entry
        return entries

    def items(self) -> "list[Value]":
        """The items of a list; one value alone counts as a list of one."""
        if not isinstance(self.data, list):
            return [self]
        return [Value(data, (*self.key, index), self.document) for index, data in enumerate(self.data)]

    def text(self) -> str:
        if not isinstance(self.data, str):
            raise self.wrong("a string in quotes")
        if not self.data.strip():
            raise self.wrong("more than an empty string")
        return self.data.strip()


def load(name: str, data: bytes) -> Value:
    text = to_text(data, name)
    if not text.isascii() and (invalid := re.search("[\udc80-\udcff]", text)):
        position = Position(name, text.count("\n", 0, invalid.start()) + 1)
        raise InputError("this line is not valid UTF-8; save the file as UTF-8", position)
    try:
        return Value(tomli.loads(text), (), Document(name, text))
    except tomli.TOMLDecodeError as error:
        hint = _hint(error.msg, text.split("\n")[error.lineno - 1])
        raise InputError(
            f"invalid TOML: {error.msg}{hint}", Position(name, error.lineno, error.colno)
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"invalid TOML: {error}", Position(name)) from None


def _hint(message: str, line: str) -> str:
    if "expect" in line and ("mmutable" in message or "overwrite" in message):
        return "; a file has either one `expect = [...]` list, which may hold inline tables, or [[expect]] tables"
    if any(char in line for char in "\u2018\u2019\u201c\u201d"):
        return "; this line has curly quotes, and TOML needs straight ones"
    if line.startswith("```"):
        return "; remove the Markdown fence"
    if "\u00a0" in line:
        return "; this line has a no-break space"
    return ""

"""The filters, functions and methods that are modelled, over known values. Each takes its main operand first."""

import re
from collections.abc import Callable

from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.strings import replace, split
from robots_lint.sources.symbolic.values import Span, Text, literal


class NotModelled(Exception):
    """The operands are of a kind that the function is not modelled for."""


def _text(value: object) -> Text:
    if not isinstance(value, Text):
        raise NotModelled
    return value


def _known(value: object) -> Text:
    if _text(value).holes:
        raise NotModelled
    return _text(value)


def _items(value: object) -> list[object]:
    if not isinstance(value, list):
        raise NotModelled
    return value


def _recased(value: object, change: Callable[[bytes], bytes]) -> Text:
    text = _known(value)
    if not text.data.isascii():
        raise NotModelled
    return literal(change(text.data), text.span)


class Functions:
    def __init__(self, run: Run, span: Span, language: str) -> None:
        self._run, self._span, self._language = run, span, language

    def apply(self, name: str, args: list[object]) -> object:
        method, arities = _TABLE.get(name, ("", ()))
        if not method or (arities and len(args) not in arities):
            raise NotModelled
        return getattr(self, method)(*args)

    def same(self, value: object) -> object:
        return _text(value)

    def lower(self, value: object) -> Text:
        return _recased(value, bytes.lower)

    def upper(self, value: object) -> Text:
        return _recased(value, bytes.upper)

    def trim(self, value: object, characters: object = None) -> Text:
        return _known(value).stripped(characters=None if characters is None else _known(characters).data)

    def trim_suffix(self, value: object, suffix: object) -> Text:
        return _known(value).cut(0, len(_known(value).data.removesuffix(_known(suffix).data)))

    def append(self, value: object, other: object) -> object:
        if self._language == "go":
            return [*_items(other), value] if isinstance(other, list) else [*_items(value), other]
        return self._run.join([_text(value), _text(other)], self._span)

    def prepend(self, value: object, other: object) -> Text:
        return self._run.join([_text(other), _text(value)], self._span)

    def concat(self, *values: object) -> object:
        if isinstance(values[0], list):
            self._run.budget.spend(sum(len(_items(value)) for value in values))
            return [item for value in values for item in _items(value)]
        return self._run.join([_text(value) for value in values], self._span)

    def printf(self, form: object, *values: object) -> Text:
        parts = split(_known(form), re.compile(rb"%[sv]"), self._run)
        if len(parts) != len(values) + 1 or any(b"%" in part.data for part in parts):
            raise NotModelled
        pairs = zip(parts, [*map(_text, values), Text()], strict=True)
        return self._run.join([text for pair in pairs for text in pair], self._span)

    def replace(self, value: object, old: object, new: object) -> Text:
        if not _known(old).data or b"\\" in _text(new).data:
            raise NotModelled
        return replace(_known(value), re.compile(re.escape(_known(old).data)), _text(new), self._run)

    def split(self, value: object, separator: object) -> list[object]:
        mark, is_ruby = _known(separator).data, self._language in ("liquid", "ruby")
        if not mark:
            raise NotModelled
        # Ruby splits at any white space for a space, and drops empty fields at the end.
        if is_ruby and mark == b" ":
            return [part for part in split(_known(value), re.compile(rb"\s+"), self._run) if part.data]
        parts = split(_known(value), re.compile(re.escape(mark)), self._run)
        while is_ruby and parts and not parts[-1].data:
            parts.pop()
        return list(parts)

    def join(self, values: object, separator: object) -> Text:
        texts = [text for value in _items(values) for text in (_text(separator), _text(value))]
        return self._run.join(texts[1:], self._span)

    def length(self, value: object) -> int:
        return len(value) if isinstance(value, list) else len(_recased(value, bytes).data)

    def starts_with(self, value: object, start: object) -> bool:
        return _known(value).data.startswith(_known(start).data)

    def ends_with(self, value: object, end: object) -> bool:
        return _known(value).data.endswith(_known(end).data)

    def greater(self, a: object, b: object) -> bool:
        if not (isinstance(a, int) and isinstance(b, int)):
            raise NotModelled
        return a > b

    def less(self, a: object, b: object) -> bool:
        return self.greater(b, a)


# Each method, with the numbers of operands that it takes (none listed: any), and its names in the languages.
_NAMES = {
    ("same", (1,)): "safe raw safeHTML safeURL html_safe to_s string freeze toString",
    ("lower", (1,)): "lower downcase toLowerCase strtolower strings.ToLower",
    ("upper", (1,)): "upper upcase toUpperCase strtoupper strings.ToUpper",
    ("trim", (1, 2)): "trim strip strings.TrimSpace strings.Trim",
    ("trim_suffix", (2,)): "strings.TrimSuffix",
    ("append", (2,)): "append",
    ("prepend", (2,)): "prepend",
    ("concat", ()): "print concat merge",
    ("printf", ()): "printf",
    ("replace", (3,)): "replace",
    ("split", (2,)): "split",
    ("join", (2,)): "join delimit",
    ("length", (1,)): "length size len count",
    ("starts_with", (2,)): "startswith startsWith start_with? hasPrefix strings.HasPrefix str_starts_with",
    ("ends_with", (2,)): "endswith endsWith end_with? hasSuffix strings.HasSuffix str_ends_with",
    ("greater", (2,)): "> gt",
    ("less", (2,)): "< lt",
}
_TABLE = {name: method for method, names in _NAMES.items() for name in names.split()}

"""The filters, functions and methods that are modelled, over known values. Each takes its main operand first."""

import re

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Text, literal
from robots_lint.sources.templates.dialects import EJS, LIQUID, NUNJUCKS, RUBY, Dialect

# The models by the numbers of operands that they take. One that is not listed takes any number.
_MODELS_BY_OPERANDS = {
    (1,): "same safe lower upper trim length count first last flag address path isset empty pure_1",
    (1, 2): "strip join",
    (
        2,
    ): "trim_characters trim_prefix trim_suffix append prepend push concat merge split join_with starts_with "
    "ends_with contains substring in_array greater less pure_2",
    (2, 3): "default",
    (3,): "replace ternary",
}
OPERAND_COUNTS = {model: counts for counts, models in _MODELS_BY_OPERANDS.items() for model in models.split()}

_DEFAULT_SEPARATORS = {LIQUID: " ", EJS: ","}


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


def _ascii(value: object) -> Text:
    """The languages differ in what they take for a letter, a space or one character, but not on these bytes."""
    if re.search(rb"[^ -~\t\r\n]", _known(value).data):
        raise NotModelled
    return _text(value)


def _items(value: object) -> list[object]:
    if not isinstance(value, list):
        raise NotModelled
    return value


class Functions:
    def __init__(self, run: Run, span: Span, dialect: Dialect) -> None:
        self._run, self._span, self._dialect = run, span, dialect

    def _join(self, *values: object) -> Text:
        return self._run.join([_text(value) for value in values], self._span)

    def same(self, value: object) -> Text:
        return self._join(value)

    def safe(self, value: object) -> Text:
        """A mark that a text is not to be escaped is only followed where the text is printed at once."""
        if any(character in _text(value).data for character, _ in self._dialect.escapes):
            raise NotModelled
        return _text(value)

    def flag(self, value: object) -> bool:
        """Ansible's."""
        if type(value) is bool:
            return value
        word = _known(value).data.lower()
        if word not in b"true yes on 1 false no off 0".split():
            raise NotModelled
        return word in b"true yes on 1".split()

    def lower(self, value: object) -> Text:
        return literal(_ascii(value).data.lower(), _text(value).span)

    def upper(self, value: object) -> Text:
        return literal(_ascii(value).data.upper(), _text(value).span)

    def trim(self, value: object) -> Text:
        return _ascii(value).stripped()

    def trim_characters(self, value: object, characters: object) -> Text:
        if b".." in _ascii(characters).data:  # a range, to PHP
            raise NotModelled
        return _known(value).stripped(characters=_text(characters).data)

    def strip(self, value: object, *characters: object) -> Text:
        return self.trim_characters(value, *characters) if characters else self.trim(value)

    def trim_prefix(self, value: object, prefix: object) -> Text:
        data = _known(value).data
        return _text(value).cut(len(data) - len(data.removeprefix(_known(prefix).data)), len(data))

    def trim_suffix(self, value: object, suffix: object) -> Text:
        return _known(value).cut(0, len(_known(value).data.removesuffix(_known(suffix).data)))

    def append(self, value: object, other: object) -> Text:
        return self._join(value, other)

    def prepend(self, value: object, other: object) -> Text:
        return self._join(other, value)

    def push(self, value: object, values: object) -> list[object]:
        """Hugo's `append`, which takes the list last, and adds the items of another."""
        added = value if isinstance(value, list) else [value]
        return self.merge(values, added)

    def merge(self, values: object, others: object) -> list[object]:
        self._run.budget.spend(len(_items(values)) + len(_items(others)))
        return [*_items(values), *_items(others)]

    def concat(self, value: object, other: object) -> object:
        if isinstance(value, list) or self._dialect is LIQUID:
            return self.merge(value, other)
        return self._join(value, other)

    def print(self, *values: object) -> Text:
        return self._join(*values)

    def printf(self, *operands: object) -> Text:
        if not operands:
            raise NotModelled
        parts = self._run.split(_known(operands[0]), re.compile(rb"%[sv]"))
        if len(parts) != len(operands) or any(b"%" in part.data for part in parts):
            raise NotModelled
        texts: list[object] = [parts[0]]
        for value, part in zip(operands[1:], parts[1:], strict=True):
            texts += [value, part]
        return self._join(*texts)

    def replace(self, value: object, old: object, new: object) -> Text:
        if not _known(old).data or b"\\" in _text(new).data:
            raise NotModelled
        return self._run.replace(_known(value), re.compile(re.escape(_known(old).data)), _text(new))

    def split(self, value: object, separator: object) -> list[object]:
        mark, is_ruby = _known(separator).data, self._dialect in (LIQUID, RUBY)
        if not mark:
            raise NotModelled
        parts = self._run.split(_known(value), re.compile(re.escape(mark)))
        # Ruby splits at any white space for a space, and drops empty fields at the end.
        if is_ruby and mark == b" ":
            return [part for part in self._run.split(_known(value), re.compile(rb"\s+")) if part.data]
        while is_ruby and parts and not parts[-1].data:
            parts.pop()
        return list(parts)

    def join(self, values: object, *separator: object) -> Text:
        if not separator and self._dialect is NUNJUCKS:  # the filter and the method differ
            raise NotModelled
        default = literal(_DEFAULT_SEPARATORS.get(self._dialect, ""), self._span)
        return self.join_with(values, separator[0] if separator else default)

    def join_with(self, values: object, separator: object) -> Text:
        texts = [text for value in _items(values) for text in (_text(separator), value)]
        return self._join(*texts[1:])

    def length(self, value: object) -> int:
        return len(value) if isinstance(value, list) else len(_ascii(value).data)

    def count(self, values: object) -> int:
        return len(_items(values))

    def first(self, values: object) -> object:
        if not _items(values):
            raise NotModelled
        return _items(values)[0]

    def last(self, values: object) -> object:
        return self.first(_items(values)[-1:])

    def substring(self, value: object, part: object) -> bool:
        return _known(part).data in _known(value).data

    def starts_with(self, value: object, start: object) -> bool:
        return _known(value).data.startswith(_known(start).data)

    def ends_with(self, value: object, end: object) -> bool:
        return _known(value).data.endswith(_known(end).data)

    def greater(self, a: object, b: object) -> bool:
        if not (type(a) is int and type(b) is int):
            raise NotModelled
        return a > b

    def less(self, a: object, b: object) -> bool:
        return self.greater(b, a)

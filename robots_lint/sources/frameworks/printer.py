"""Prints robots.txt from the objects that a program gives, as a framework does."""

from collections.abc import Collection, Sequence

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.objects import FORM, Record, Spread, holds, is_nullish, to_text
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported, hole, literal
from robots_lint.text import within_edits


class Printer:
    """`span` is where text stands that has no place of its own in the source."""

    def __init__(self, interpreter: Interpreter, framework: str, span: Span) -> None:
        self._interpreter, self._framework = interpreter, framework
        self.run, self.span = interpreter.run, span
        self._lines: list[Text] = []

    @property
    def text(self) -> Text:
        return self.run.join(self._lines, self.span)

    def line(self, name: str, value: object, near: object = None) -> None:
        """The line stands in the source where its value does; one without a value, where `near` does."""
        text = to_text(self.run, value, self.place(near))
        if text.pieces:
            start, end = text.pieces[0].span
            name_span = (start, start)
        else:
            name_span = start, end = self.place(near)
        self._lines += [literal(name, name_span), text, literal("\n", (end, end))]

    def blank(self) -> None:
        self._lines.append(literal("\n", self.span))

    def place(self, near: object) -> Span:
        return near.span if isinstance(near, Record) and near.span[0] >= 0 else self.span

    def string(self, text: str, near: object = None) -> Text:
        """A value that the framework supplies."""
        return literal(text, self.place(near))

    def table(self, value: object) -> Record | None:
        """The value as an object. One that is not known prints a line that may be anything."""
        value = self.run.settled(value)
        if isinstance(value, Record):
            return value
        if isinstance(value, Spread):
            value = value.cause
        if not isinstance(value, Unknown):
            raise Unsupported(self.span, "it gives something other than an object of rules")
        self.line("", hole(value, FORM))
        return None

    def items(self, value: object) -> list[object]:
        """The items of a list, or else the value alone."""
        value = self.run.known(value)
        return value if type(value) is list else [value]  # a Set is a subclass, and no array

    def items_if_truthy(self, value: object) -> list[object]:
        return self.items(value) if self.is_truthy(value) else []

    def items_if_set(self, value: object) -> list[object]:
        return [] if is_nullish(value) else self.items(value)

    def is_truthy(self, value: object) -> bool:
        """An unknown value needs no variant of its own: it is harmless or undecided either way."""
        value = self.run.known(value)
        if isinstance(value, Unknown):
            return not value.is_false
        return bool(value.pieces) if isinstance(value, Text) else holds(self.run, value)

    def drop_other_keys(self, record: Record, known: Sequence[str]) -> None:
        """Report each key that the framework does not read."""
        for key in list(record):
            if key not in known:
                self.drop_key(record, key, typo_of(key, known))

    def drop_key(self, record: Record, key: str, meant: str = "") -> None:
        self._interpreter.drop_key(record, key, self._framework, meant)


def typo_of(key: str, known: Collection[str]) -> str:
    """The known key that is closest, if one is close; letter case, `-` and `_` do not count."""
    written = key[:100].lower().replace("-", "").replace("_", "")
    for edits in (0, 1, 2):
        for candidate in known:
            # Two edits turn too many other words into a short one, such as "path" into "other".
            if (edits < 2 or len(candidate) > 5) and within_edits(written, candidate.lower(), edits):
                return candidate
    return ""

"""Advice as data: the edit that it comes to, and its words in the language of a source."""

import json
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from robots_lint.protocol.lines import Line, Span
from robots_lint.protocol.robots import Group, RobotsFile
from robots_lint.sources.source import Language
from robots_lint.text import decode, encode, in_full, join

# Whoever fixes the file needs every name that it lacks, and a block list has some hundreds.
_MOST_NAMES = 500
_LONGEST_LIST = 5  # of a program's values that are written out beside a new one


class Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes


class Fix(NamedTuple):
    """`safe` is a rule's belief; the fixer proves it before anything is written."""

    safe: bool
    description: str
    edits: tuple[Edit, ...]


class AddRule(NamedTuple):
    """New Allow, Disallow or Sitemap lines."""

    field: str
    values: Sequence[str]
    below: Line | None = None  # a rule or the last User-agent line of the group; None for the end of the file
    place: str = "to this group"  # the same, in words
    verb: str = "add"


class AddGroup(NamedTuple):
    """A new group at the end of the file."""

    agents: Sequence[str]
    disallow: Sequence[str]
    copied: Sequence[Line] = ()  # the rules that its crawlers obey now, and would otherwise lose


class RemoveRule(NamedTuple):
    line: Line


def last_line(group: Group) -> Line:
    """The line below which a new rule goes."""
    return (group.rule_lines or group.agents)[-1]


def any_change(agent: str, now: str) -> bool:
    return True


def only_opens(agent: str, now: str) -> bool:
    return now == "allowed"


class Advice(NamedTuple):
    """One way to fix a problem. It reads `before`, the step, `after`; a Fix has no words of its own."""

    before: str
    step: Fix | AddRule | AddGroup | RemoveRule
    after: str = ""  # starts with a comma or a semicolon
    # Whether a crawler, by its token in lower case, can find URLs newly "allowed" or "blocked".
    may_change: Callable[[str, str], bool] = any_change
    by_hand: bool = False  # only the author can tell whether it is meant, so --unsafe-fixes leaves it
    states_proof: bool = False  # it says so where it is proved to break no expectation

    @property
    def fix(self) -> Fix | None:
        """What --unsafe-fixes can apply."""
        return self.step if isinstance(self.step, Fix) and not self.by_hand else None

    def edits(self, robots: RobotsFile) -> Sequence[Edit]:
        step = self.step
        if isinstance(step, Fix):
            return step.edits
        if isinstance(step, RemoveRule):
            # An empty rule keeps the group from running on into the next.
            return [Edit(*step.line.span, b"Disallow:")]
        end = len(robots.data)
        if isinstance(step, AddGroup):
            lines = [f"User-agent: {agent}" for agent in step.agents]
            lines += (robots.text(line.span) for line in step.copied)
            lines += (f"Disallow: {path}" for path in step.disallow)
            if robots.groups and not robots.groups[-1].rule_lines:
                lines.insert(0, "Disallow:")
        else:
            lines = [f"{step.field}: {value}" for value in step.values]
            end = step.below.end if step.below else end
        return [Edit(end, end, encode("\n".join(["", *lines])))]

    def in_words(self, language: Language, robots: RobotsFile, caution: str = "") -> str:
        step = self.step
        if isinstance(step, AddRule):
            words = _word_addition(step, language, robots)
        elif isinstance(step, AddGroup):
            words = word_group(step, language)
        elif isinstance(step, RemoveRule):
            words = "remove the rule"
        else:
            words = ""
        return self.before + words + caution + self.after


def spell(language: Language, field: str, *values: str) -> str:
    """Directives as a source writes them."""
    if field not in language.keys:
        return join([in_full(f"{field}: {value}") for value in values], most=len(values))
    value = values[0] if len(values) == 1 else list(values)
    return f"{language.keys[field]}: {json.dumps(value, ensure_ascii=False)}"


def word_group(step: AddGroup, language: Language) -> str:
    rules = spell(language, "Disallow", *step.disallow)
    if list(step.agents) == ["*"]:
        return f"add {spell(language, 'User-agent', '*')} and {rules}"
    words = f"give {join(step.agents, most=_MOST_NAMES)} a group with {rules}"
    return f"{words} and these rules" if step.copied else words


def _word_addition(step: AddRule, language: Language, robots: RobotsFile) -> str:
    """A program has one key for all values of a field. A second key would replace the first."""
    present = _values_beside(step, robots) if step.field in language.keys else []
    if not present:
        return f"{step.verb} {spell(language, step.field, *step.values)} {step.place}".rstrip()
    # Some Sitemap lines may be the framework's own, and not in the list.
    is_written_out = step.below is not None and len(present) <= _LONGEST_LIST
    items = [in_full(value) for value in present] if is_written_out else ["..."]
    new = [in_full(value) for value in step.values]
    addition = f"{step.verb} {join(new, most=len(new))} {step.place}".rstrip()
    return f"{addition}, as in {language.keys[step.field]}: [{', '.join([*items, *new])}]"


def _values_beside(step: AddRule, robots: RobotsFile) -> list[str]:
    lines = robots.sitemaps
    if step.below:
        lines = next(group.rule_lines for group in reversed(robots.groups) if group.agents[0] <= step.below)
    return [decode(line.value) for line in lines if line.kind == step.field.lower() and line.value]


def rewrite(span: Span, text: bytes | str, *, safe: bool = False) -> Fix:
    replacement = encode(text) if isinstance(text, str) else text
    return Fix(safe, f"write {in_full(replacement)}", (Edit(*span, replacement),))


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def apply(data: bytes, edits: Iterable[Edit]) -> bytes:
    parts, position = [], 0
    for edit in in_order(edits):
        parts += [data[position : edit.start], edit.replacement]
        position = edit.end
    return b"".join([*parts, data[position:]])


class EditedBytes:
    """The bytes that the edits of one batch touch."""

    def __init__(self) -> None:
        self._spans: list[Span] = []

    def take(self, edits: Sequence[Edit]) -> bool:
        """False for edits that touch the bytes of earlier ones."""
        spans = [(edit.start, edit.end) for edit in edits]
        if any(map(self._collides, spans)):
            return False
        for span in spans:
            insort(self._spans, span)
        return True

    def _collides(self, span: Span) -> bool:
        index = bisect_left(self._spans, span)
        near = self._spans[max(index - 1, 0) : index + 1]
        return any(span[0] < end and start < span[1] for start, end in near)

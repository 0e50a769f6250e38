"""What a lint rule is, and the list of them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from robots_lint.engine.findings import LEVELS, Advice, Fix
from robots_lint.errors import InputError
from robots_lint.protocol.lines import Line
from robots_lint.rules.context import Context
from robots_lint.text import did_you_mean, join, quote

Check = Callable[[Context], Iterable["Problem"]]

EVERYTHING = ("*",)
# A slip or two are best shown on their own lines. More are a habit, and one finding.
HABIT = 3
# A run that could silence these could pass by accident.
ALWAYS_ERRORS = ("expectation-failed", "expectation-undecided", "missing-file")


class Problem(NamedTuple):
    """What a rule yields. The linter adds the rule's name, its level and the path."""

    span: tuple[int, int]
    message: str
    help: str
    fix: Fix | None = None
    related: tuple[Line, str] | None = None
    final: bool = False  # nothing else about the file is worth saying
    minor: bool = False  # no real crawler does other than the author meant, which makes it a notice
    kin: Hashable = None  # problems that share this are one mistake, and become one finding
    # What it is about, and a detail, where the line and the message would not tell a known problem from a new one.
    facts: Sequence[tuple[Hashable, Hashable]] = ()
    options: Sequence[Advice] = ()  # the first that works takes the place of `help`


class LintRule(NamedTuple):
    name: str
    level: str  # of all but its minor problems
    text: str  # a summary, a blank line, the explanation
    bad: str
    good: str
    check: Check | None = None  # None where the finding comes from outside the linter
    hides: tuple[str, ...] = ()  # later rules that would report the same mistake on the same line
    compares: bool = False  # needs the lines to be one file, not the arms of an `if` or of a merge
    never_hidden: bool = False
    production_only: bool = False  # what it finds is normal in another environment
    config: str = ""  # TOML that the examples need
    names: tuple[str, str] = ("robots.txt", "robots.txt")  # of the bad and the good example
    beside: Mapping[str, str] = {}  # other files that the examples need
    arguments: str = ""  # what follows `robots-lint` to make the rule run
    merges_from: int = 2  # so many kindred problems become one finding

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].split())

    @property
    def explanation(self) -> str:
        return " ".join(self.text.partition("\n\n")[2].split())

    @property
    def examples(self) -> list[tuple[str, str]]:
        """Titles and texts, as the command and the docs show them."""
        bad, good = (f" ({name})" if set(self.names) != {"robots.txt"} else "" for name in self.names)
        config = [("With this config", self.config)] if self.config else []
        return [
            *config,
            *((f"With this {name}", text) for name, text in self.beside.items()),
            (f"Bad{bad}", self.bad),
            (f"Good{good}", self.good),
        ]


RULES: dict[str, LintRule] = {}


def rule(
    name: str,
    level: str,
    *,
    bad: str,
    good: str,
    hides: tuple[str, ...] = (),
    compares: bool = False,
    never_hidden: bool = False,
    production_only: bool = False,
    config: str = "",
    names: tuple[str, str] = ("robots.txt", "robots.txt"),
    merges_from: int = 2,
) -> Callable[[Check], Check]:
    """Register a check. Its docstring and examples feed `robots-lint rules`, the docs and a test."""

    def register(check: Check) -> Check:
        text = check.__doc__ or ""
        RULES[name] = LintRule(
            name, level, text, bad, good, check, hides, compares, never_hidden, production_only, config, names
        )._replace(merges_from=merges_from)
        return check

    return register


def find_rule(name: str) -> LintRule:
    if name not in RULES:
        hint = did_you_mean(name, RULES, "`robots-lint rules` lists them")
        raise InputError(f"unknown rule {quote(name)}{hint}")
    return RULES[name]


def check_level(name: str, level: str) -> None:
    """Refuse a setting that names no rule or no level, or that could let a claim pass unseen."""
    find_rule(name)
    if level not in LEVELS:
        hint = did_you_mean(level, LEVELS, f"use {join(LEVELS, last='or')}")
        raise InputError(f"unknown level {quote(level)} for {name}{hint}")
    if name in ALWAYS_ERRORS and level != "error":
        raise InputError(f"{name} cannot be lowered or ignored; change or remove the expectation instead")

"""What a rule is, and the list of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any

from robots_lint.engine.findings import ERROR, LEVELS
from robots_lint.engine.problem import Problem
from robots_lint.engine.robots_text import RobotsText
from robots_lint.errors import InputError
from robots_lint.text import did_you_mean, join, quote

# It takes the input that its rule names with `on`.
Check = Callable[[Any], Iterable[Problem]]

EVERYTHING = ("*",)
# A mistake or two are best shown on their own lines. More are a habit, and one finding.
HABIT = 3

# A run that could silence these could pass by accident.
ALWAYS_ERRORS = ("expectation-failed", "expectation-undecided", "missing-file")
GUARD_RULES = ("risky-change", "change-not-accepted", "base-not-found")

# Loaded in this order, and only until the rule or the kind of input that is wanted is there.
_RULE_MODULES = (
    *("rules", "expectations.rules", "project.rules", "project.losses"),
    *("site.rules", "live.rules", "logs.rules", "guard.rules", "check.comparing"),
)


class Rule:
    """As a decorator, it registers its check. The docstring and the examples feed `rules`, the docs and tests."""

    def __init__(
        self,
        name: str,
        level: str,  # of all but its minor and its grave problems
        *,
        bad: str,
        good: str,
        on: type = RobotsText,
        hides: tuple[str, ...] = (),  # later rules that would report the same mistake on the same line
        compares: bool = False,  # needs the lines to be one file, not the arms of an `if` or of a merge
        never_hidden: bool = False,
        production_only: bool = False,  # what it finds is normal in another environment
        merges_from: int = 2,  # so many problems with one `merge_key` become one finding
        config: str = "",  # TOML that the examples need
        names: tuple[str, str] = ("robots.txt", "robots.txt"),  # of the bad and the good example
        beside: Mapping[str, str] | None = None,  # other files that the examples need
        arguments: str = "",  # what follows `robots-lint` to make the rule run
    ) -> None:
        self.name, self.level, self.on = name, level, on
        self.hides, self.compares, self.never_hidden = hides, compares, never_hidden
        self.production_only, self.merges_from = production_only, merges_from
        self.bad, self.good, self.config, self.names = bad, good, config, names
        self.beside, self.arguments = beside or {}, arguments
        self.text = ""  # a summary, a blank line, the explanation

    def __call__(self, check: Check) -> "Rule":
        self.text = check.__doc__ or ""
        _RULES[self.name] = self
        self.also(on=self.on)(check)
        return self

    def also(self, *, on: type) -> Callable[[Check], Check]:
        """Register a check that finds the same kind of mistake in another input."""

        def register(check: Check) -> Check:
            _CHECKS.setdefault(on, []).append((self, check))
            return check

        return register

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].split())

    @property
    def explanation(self) -> str:
        return " ".join(self.text.partition("\n\n")[2].split())

    @property
    def examples(self) -> list[tuple[str, str]]:
        """Titles and texts, as the command and the docs show them."""
        examples = [("With this config", self.config)] if self.config else []
        examples += ((f"With this {name}", text) for name, text in self.beside.items())
        if set(self.names) == {"robots.txt"}:
            return [*examples, ("Bad", self.bad), ("Good", self.good)]
        return [*examples, (f"Bad ({self.names[0]})", self.bad), (f"Good ({self.names[1]})", self.good)]


rule = Rule

# Problems, each with the rule that found it.
Found = list[tuple[Rule, Problem]]

_RULES: dict[str, Rule] = {}
_CHECKS: dict[type, list[tuple[Rule, Check]]] = {}


def checks_on(kind: type) -> list[tuple[Rule, Check]]:
    """In the order of their registration."""
    _load(lambda: kind in _CHECKS)
    return _CHECKS[kind]


def problems_in(subject: object, is_on: Callable[[Rule], bool]) -> Iterator[tuple[Rule, Problem]]:
    """Run each rule that takes this kind of input."""
    for registered, check in checks_on(type(subject)):
        if is_on(registered):
            yield from ((registered, problem) for problem in check(subject))


def _load(is_enough: Callable[[], bool]) -> None:
    for module in _RULE_MODULES:
        if not is_enough():
            import_module(f"robots_lint.{module}")


def all_rules() -> dict[str, Rule]:
    _load(lambda: False)
    return dict(sorted(_RULES.items()))


def is_rule(name: str) -> bool:
    _load(lambda: name in _RULES)
    return name in _RULES


def find_rule(name: str) -> Rule:
    if not is_rule(name):
        hint = did_you_mean(name, _RULES, "`robots-lint rules` lists them")
        raise InputError(f"unknown rule {quote(name)}{hint}")
    return _RULES[name]


def check_level(name: str, level: str) -> None:
    """Refuse a setting that names no rule or no level, or that could let a claim pass unseen."""
    find_rule(name)
    if level not in LEVELS:
        hint = did_you_mean(level, LEVELS, f"use {join(LEVELS, last='or')}")
        raise InputError(f"unknown level {quote(level)} for {name}{hint}")
    if name in ALWAYS_ERRORS and level != ERROR:
        raise InputError(f"{name} cannot be lowered or ignored; change or remove the expectation instead")

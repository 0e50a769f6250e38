"""One way through a source. Each condition that cannot be known falls as a script says, and is noted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from robots_lint.analysis.budget import Budget
from robots_lint.files.snapshot import MIB
from robots_lint.sources.environments import (
    Environment,
    Setting,
    bare_name,
    flagged_environment,
    is_build_mode,
    is_slip,
    names_environment,
)
from robots_lint.sources.symbolic.values import (
    ABSENT,
    Span,
    Text,
    Unknown,
    Unsupported,
    literal,
    plain,
    result_of,
    sample_of,
)

TRUTHY = "truthy"
NULLISH = "nullish"
EQUALS = "equals"

LONGEST_TEXT = MIB
_TRUE_WORDS = ("true", "1", "yes", "on")
_FALSE_WORDS = ("false", "0", "no", "off", "")

Operand = str | bool | int | float | None


class Question(NamedTuple):
    key: str
    test: str
    operand: Operand


class Condition(NamedTuple):
    question: Question
    outcome: bool
    subject: Unknown
    inner: bool  # no environment can settle it, as with a loop over pages

    @property
    def environment(self) -> str | None:
        """The name that it compares the environment's with, if it plainly does."""
        return _tested_name(self.subject, self.question.test, self.question.operand)


def _tested_name(subject: Unknown, test: str, operand: Operand) -> str | None:
    if subject.volatile:
        return None
    if test == TRUTHY or operand is True or (isinstance(operand, str) and operand in _TRUE_WORDS):
        return flagged_environment(subject.name)
    is_variable = bare_name(subject.name) not in ("", "env", "toUpperCase", "upper", "upcase")
    is_name = names_environment(subject.name) or (is_variable and operand in ("production", "prod"))
    return operand if test == EQUALS and isinstance(operand, str) and is_name else None


class Outlook(NamedTuple):
    """What a run may take for granted."""

    environment: Environment | None = None
    trusts_build_mode: bool = True  # False where a preview is told by another variable, as NODE_ENV cannot
    is_named_staging: bool = False  # it is the one environment called "staging", not any but production


class Run:
    def __init__(self, outlook: Outlook, script: Sequence[bool], budget: Budget) -> None:
        self._outlook, self._environment, self._script = outlook, outlook.environment, script
        self.budget = budget
        self.environment_name = outlook.environment.name if outlook.environment else ""
        self.has_settings = bool(outlook.environment and outlook.environment.settings)
        self.conditions: list[Condition] = []
        self.guesses = 0  # how often an answer rested on the script
        self.unknown_loops = 0  # how many the run is inside
        self.doubt: Unsupported | None = None  # the first thing that was passed over
        self._answers: dict[str, dict[Question, bool]] = {}

    def apart(self) -> "Run":
        """A run on the same budget whose conditions are not noted."""
        return Run(self._outlook, (), self.budget)

    def pass_over(self, span: Span, reason: str) -> None:
        self.doubt = self.doubt or Unsupported(span, reason)

    def join(self, texts: Sequence[Text], span: Span) -> Text:
        size = sum(len(text.data) for text in texts)
        if size > LONGEST_TEXT:
            raise Unsupported(span, "its text is longer than 1 MiB, the limit")
        self.budget.spend(1 + size // 256 + sum(len(text.pieces) for text in texts) // 8)
        return Text(piece for text in texts for piece in text.pieces)

    def known(self, value: object) -> object:
        """The value, as far as the environment and the conditions so far tell it."""
        if not isinstance(value, Unknown):
            return value
        setting = self._setting(value)
        if setting is not None and not isinstance(setting, bool):
            return _to_value(setting, value.span)
        for question, outcome in self._answers.get(value.key, {}).items():
            if outcome and question.test == EQUALS and isinstance(question.operand, str):
                self.guesses += 1
                return literal(question.operand, value.span)
        is_scalar = value.committed is not ABSENT and not isinstance(value.committed, dict)
        return value.committed if is_scalar and self._environment and setting is None else value

    def settled(self, value: object) -> object:
        """The same, with conditions tested where that tells more."""
        value = self.known(value)
        while isinstance(value, Unknown) and value.settle and self._setting(value) is None:
            value = self.known(value.settle())
        return value

    def named(self, name: str, span: Span, evaluate: Callable[[], object]) -> object:
        """A value that the config may give by this name. What the source itself fixes is never overridden."""
        guesses, value = self.guesses, evaluate()
        setting = self._environment.setting(name) if self._environment else None
        if setting is None or (self.guesses == guesses and not isinstance(value, Unknown)):
            return value
        if isinstance(value, Unknown) and isinstance(setting, bool):
            return value._replace(name=name)
        return _to_value(setting, span)

    def fallback(
        self, value: object, other: object, is_kept: Callable[[object], bool], name: str, span: Span
    ) -> object:
        """`value`, or else `other`. A URL with a default needs no variant of its own, so the test is put off."""

        def choose() -> object:
            settled = self.settled(value)
            return settled if is_kept(settled) else other

        value = self.known(value)
        if (
            not isinstance(value, Unknown)
            or value.committed is not ABSENT
            or self.given(value, TRUTHY) is not None
        ):
            return choose()
        result = result_of(name, span, "or", [value, other])
        if result.opaque or not isinstance(other, Text | Unknown):
            return choose()
        sample = sample_of(other) if value.sample is None else value.sample
        return result._replace(name=value.name, sample=sample, settle=choose)

    def _setting(self, subject: Unknown) -> Setting | None:
        return self._environment.setting(subject.name) if self._environment and not subject.volatile else None

    def truthy(self, value: object, when_known: Callable[[object], bool]) -> bool:
        value = self.settled(value)
        if isinstance(value, Text) and value.holes:
            if any(piece.data and not piece.hole for piece in value.pieces):
                return True
            value = (
                value.holes[0]
                if len(value.holes) == 1
                else result_of("the text", value.span, "text", [value])
            )
        if isinstance(value, Unknown):
            return bool(value.committed) if isinstance(value.committed, dict) else self.ask(value, TRUTHY)
        return when_known(value)

    def equal(self, a: object, b: object, name: str, span: Span) -> bool | None:
        """None where both are known, and so the language's own rules apply."""
        a, b = self.settled(a), self.settled(b)
        if not any(isinstance(side, Unknown) or (isinstance(side, Text) and side.holes) for side in (a, b)):
            return None
        for subject, other in ((a, b), (b, a)):
            if isinstance(subject, Unknown):
                if other is None:
                    return self.ask(subject, NULLISH)
                operand = other if isinstance(other, int | float) else plain(other)
                if operand is not None:
                    return self.ask(subject, EQUALS, operand)
        return self.ask(result_of(name, span, "==", [a, b]), TRUTHY)

    def ask(self, subject: Unknown, test: str, operand: Operand = None) -> bool:
        answer = self.given(subject, test, operand)
        if answer is not None:
            return answer
        self.guesses += 1
        question = Question(subject.key, test, operand)
        answers = self._answers.setdefault(subject.key, {})
        answer = None if subject.volatile else answers.get(question, _implied(question, answers))
        if answer is None:
            number = len(self.conditions)
            self.budget.spend(number)  # each is later compared with those before it
            answer = answers[question] = self._script[number] if number < len(self._script) else True
            inner = subject.volatile or self.unknown_loops > 0
            self.conditions.append(Condition(question, answer, subject, inner))
        return answer

    def given(self, subject: Unknown, test: str, operand: Operand = None) -> bool | None:
        """The environment's answer, if it has one."""
        environment, setting = self._environment, self._setting(subject)
        if environment is None or subject.volatile:
            return None
        if isinstance(setting, bool):
            words = _TRUE_WORDS if setting else _FALSE_WORDS
            if test == EQUALS:
                return (
                    str(operand).lower() in words
                    if not setting or str(operand).lower() in _TRUE_WORDS + _FALSE_WORDS
                    else None
                )
            return setting == (test == TRUTHY)
        answer = self._by_name(environment, subject, test, operand)
        may_be_unset = subject.may_be_unset or is_slip(subject.name)
        return None if may_be_unset and answer == (test != NULLISH) else answer

    def _by_name(
        self, environment: Environment, subject: Unknown, test: str, operand: Operand
    ) -> bool | None:
        if is_build_mode(subject.name) and not self._outlook.trusts_build_mode:
            return None
        if name := _tested_name(subject, test, operand):
            if self._outlook.is_named_staging:
                return name == environment.name
            return environment.is_called(name, subject.name if name == operand else "")
        if test == NULLISH and (flag := flagged_environment(subject.name)) and environment.is_called(flag):
            return False
        is_set = environment.is_called("production") or self._outlook.is_named_staging
        return test == TRUTHY if test != EQUALS and is_set and names_environment(subject.name) else None


def _implied(question: Question, answers: dict[Question, bool]) -> bool | None:
    """What earlier answers about the same value leave for this one."""
    for earlier, outcome in answers.items():
        is_nothing = (earlier.test, outcome) in ((NULLISH, True), (TRUTHY, False))
        is_something = outcome and (
            earlier.test == TRUTHY or (earlier.test == EQUALS and bool(earlier.operand))
        )
        if is_nothing and (question.test == TRUTHY or (question.test == EQUALS and question.operand)):
            return False
        if is_something and question.test != EQUALS:
            return question.test == TRUTHY
    return None


def _to_value(setting: Setting, span: Span) -> object:
    if isinstance(setting, tuple):
        return [literal(item, span) for item in setting]
    return literal(setting, span) if isinstance(setting, str) else setting

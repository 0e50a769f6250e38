"""One path through a source. A script gives the outcome of each condition that cannot be known."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from robots_lint.analysis.budget import Budget
from robots_lint.files.snapshot import MIB
from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import Deployed, Environment, Setting, is_production
from robots_lint.sources.source import toml_key
from robots_lint.sources.symbolic.values import (
    ABSENT,
    Text,
    Unknown,
    Unsupported,
    is_unknown,
    literal,
    plain,
    result_of,
    sample_of,
)
from robots_lint.sources.variable_names import (
    bare_name,
    flagged_environment,
    is_build_mode,
    is_misspelled,
    names_environment,
    variable_use,
)
from robots_lint.text import shorten

TRUTHY = "truthy"
NULLISH = "nullish"
EQUALS = "equals"

LONGEST_TEXT = MIB
_TRUE_WORDS = ("true", "1", "yes", "on")
_FALSE_WORDS = ("false", "0", "no", "off", "")
_PRINTED_VALUES = ("undefined", "null", "nil", "true", "false")

Operand = str | bool | int | float | None


class WouldGuess(Exception):
    """The run met a new condition while `Run.may_guess` was off."""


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
    """What a run knows in advance: the environment that it is for, if any."""

    environment: Environment | None = None
    is_named_staging: bool = False  # it is the one environment called "staging", not any but production

    def setting(self, subject: Unknown) -> Setting | None:
        if self.environment is None or subject.volatile:
            return None
        return self.environment.setting(subject.name)

    def deployed(self, subject: Unknown) -> Deployed | None:
        deploy = self.environment and self.environment.deploy
        use = variable_use(subject.key) if deploy and not subject.volatile else None
        return deploy(use) if deploy and use else None

    def assumes(self, subject: Unknown, test: str, operand: Operand) -> bool:
        """Whether only the name of the subject gives the answer."""
        is_given = self.setting(subject) is not None or self.deployed(subject)
        return not is_given and self.answer(subject, test, operand) is not None

    def answer(self, subject: Unknown, test: str, operand: Operand) -> bool | None:
        """The environment's answer, if it has one."""
        if self.environment is None or subject.volatile:
            return None
        setting = self.setting(subject)
        if isinstance(setting, bool):
            return _flag_answer(setting, test, operand)
        if deployed := self.deployed(subject):
            # A value that is set is known, and so is never asked about.
            return test == NULLISH if deployed.is_firm and deployed.value is None else None
        answer = self._answer_by_name(self.environment, subject, test, operand)
        says_it_is_set = answer == (test != NULLISH)
        if says_it_is_set and (subject.may_be_unset or is_misspelled(subject.name)):
            return None
        return answer

    def _answer_by_name(
        self, environment: Environment, subject: Unknown, test: str, operand: Operand
    ) -> bool | None:
        name = _tested_name(subject, test, operand)
        if is_build_mode(subject.name) and not is_production(environment.name):
            # A deployed site can be built in production mode or in one of its own, but never in a developer's.
            return False if self.is_named_staging and name in ("development", "dev", "test") else None
        if name and self.is_named_staging:
            return name == environment.name
        if name:
            return environment.is_called(name, subject.name if name == operand else "")
        flag = flagged_environment(subject.name)
        if test == NULLISH and flag and environment.is_called(flag):
            return False
        has_a_name = environment.is_called("production") or self.is_named_staging
        if test != EQUALS and has_a_name and names_environment(subject.name):
            return test == TRUTHY
        return None


def _flag_answer(flag: bool, test: str, operand: Operand) -> bool | None:
    """In the config, `true` stands for any value that is set, and `false` for one that is off or unset."""
    if test != EQUALS:
        return flag == (test == TRUTHY)
    word = str(operand).lower()
    if word in _TRUE_WORDS + _FALSE_WORDS:
        return flag == (word in _TRUE_WORDS)
    return None if flag else False


class Run:
    def __init__(self, outlook: Outlook, script: Sequence[bool], budget: Budget) -> None:
        self._outlook, self._environment, self._script = outlook, outlook.environment, script
        self.budget = budget
        self.environment_name = outlook.environment.name if outlook.environment else ""
        self.has_settings = bool(outlook.environment and outlook.environment.settings)
        self.conditions: list[Condition] = []
        self.may_guess = True
        self.guesses = 0  # how often an answer rested on the script
        self.unknown_loops = 0  # how many the run is inside
        self.doubt: Unsupported | None = None  # the first thing that was passed over
        # With these three, the explorer can tell that another environment would have run the same way.
        self.consulted: list[tuple[Unknown, str, Operand]] = []  # the arguments of `given`
        self.variables: dict[str, Unknown] = {}  # by key, those that it read and that a deploy can set
        self.reads_site_config = False
        self._answers: dict[str, dict[Question, bool]] = {}

    def apart(self) -> "Run":
        """A run on the same budget whose conditions are not noted."""
        run = Run(self._outlook, (), self.budget)
        run.consulted, run.variables = self.consulted, self.variables
        return run

    def pass_over(self, span: Span, reason: str, advice: str = "") -> None:
        self.doubt = self.doubt or Unsupported(span, reason, advice)

    def join(self, texts: Sequence[Text], span: Span) -> Text:
        size = sum(len(text.data) for text in texts)
        if size > LONGEST_TEXT:
            raise Unsupported(span, "its text is longer than 1 MiB, the limit")
        self.budget.spend(1 + size // 256 + sum(len(text.pieces) for text in texts) // 8)
        return Text(piece for text in texts for piece in text.pieces)

    def split(self, text: Text, separator: re.Pattern[bytes], most: int | None = None) -> list[Text]:
        parts, position = [], 0
        for match in islice(separator.finditer(text.data), most):
            self.budget.spend(2)
            parts.append(text.cut(position, match.start()))
            position = match.end()
        return [*parts, text.cut(position, len(text.data))]

    def replace(self, text: Text, pattern: re.Pattern[bytes], new: Text) -> Text:
        first, *rest = self.split(text, pattern)
        texts = [first]
        for part in rest:
            texts += [new, part]
        return self.join(texts, text.span)

    def known(self, value: object) -> object:
        """The value, as far as the environment and the conditions so far tell it."""
        if not isinstance(value, Unknown):
            return value
        setting, deployed = self._outlook.setting(value), self._deployed(value)
        if setting is not None and not isinstance(setting, bool):
            return _to_value(setting, value.span)
        if deployed and deployed.is_firm and deployed.value is not None:
            return _to_value(deployed.value, value.span)
        for question, outcome in self._answers.get(value.key, {}).items():
            if outcome and question.test == EQUALS and isinstance(question.operand, str):
                self.guesses += 1
                return literal(question.operand, value.span)
        is_scalar = value.committed is not ABSENT and not isinstance(value.committed, dict)
        if is_scalar and self._environment and setting is None and deployed is None:
            return value.committed
        return value

    def _deployed(self, value: Unknown) -> Deployed | None:
        """What the deploy gives it. Where the config disagrees, neither is taken on trust."""
        if value.volatile or not variable_use(value.key):
            return None
        self.variables[value.key] = value
        deployed, setting = self._outlook.deployed(value), self._outlook.setting(value)
        if deployed and deployed.is_firm and setting is not None:
            given = "" if deployed.value is None else deployed.value
            said = f"{deployed.origin} says {_written(given)}" if deployed.origin else deployed.reason
            self._compare(value.name, setting, given, value.span, said)
        return deployed

    def settled(self, value: object) -> object:
        """The same, with conditions tested where that tells more."""
        value = self.known(value)
        while isinstance(value, Unknown) and value.settle and self._outlook.setting(value) is None:
            value = self.known(value.settle())
        return value

    def setting(self, name: str) -> Setting | None:
        return self._environment.setting(name) if self._environment else None

    def named(self, name: str, span: Span, evaluate: Callable[[], object]) -> object:
        """A value that the config can give by this name. What the source itself fixes is never overridden."""
        guesses, value = self.guesses, evaluate()
        setting = self.setting(name)
        if setting is not None and isinstance(value, Unknown):
            self._deployed(value)
        if setting is None or (self.guesses == guesses and not isinstance(value, Unknown)):
            return value
        if isinstance(value, Unknown) and isinstance(setting, bool):
            return value._replace(name=name)
        return _to_value(setting, span)

    def compare_with_setting(self, name: str, committed: object, span: Span) -> None:
        said = f"the site's own config or data says {_written(committed)}"
        self._compare(name, self.setting(name), committed, span, said)

    def _compare(self, name: str, setting: Setting | None, committed: object, span: Span, said: str) -> None:
        if setting is None or _agrees(setting, committed):
            return
        table = f"[environments.{self.environment_name}]"
        reason = f"{table} says {toml_key(name)} = {_written(setting)}, but {said}"
        self.pass_over(span, reason, f"correct the one that is wrong, or remove the line from {table}")

    def fallback(
        self, value: object, other: object, is_kept: Callable[[object], bool], name: str, span: Span
    ) -> object:
        """`value`, or else `other`. A URL with a default needs no variant of its own, so the test is put off."""

        def choose() -> object:
            settled = self.settled(value)
            return settled if is_kept(settled) else other

        value = self.known(value)
        if not isinstance(value, Unknown):
            return choose()
        if value.committed is not ABSENT or self.given(value, TRUTHY) is not None:
            return choose()
        result = result_of(name, span, "or", [value, other])
        if result.opaque or not isinstance(other, Text | Unknown):
            return choose()
        sample = sample_of(other) if value.sample is None else value.sample
        return result._replace(name=value.name, sample=sample, settle=choose)

    def truthy(self, value: object, when_known: Callable[[object], bool]) -> bool:
        value = self.settled(value)
        if isinstance(value, Text) and value.holes:
            if any(piece.data and not piece.hole for piece in value.pieces):
                return True
            whole = result_of("the text", value.span, "text", [value])
            value = value.holes[0] if len(value.holes) == 1 else whole
        if not isinstance(value, Unknown):
            return when_known(value)
        if isinstance(value.committed, dict):
            return bool(value.committed)
        return self.ask(value, TRUTHY)

    def equal(self, a: object, b: object, name: str, span: Span) -> bool | None:
        """None where both are known, and so the language's own rules apply."""
        a, b = self.settled(a), self.settled(b)
        if not (is_unknown(a) or is_unknown(b)):
            return None
        for subject, other in ((a, b), (b, a)):
            if isinstance(subject, Text) and len(subject.pieces) == 1 and _is_a_name(plain(other)):
                subject = self.settled(subject.holes[0])  # as in String(stage) === "dev"
                if (word := plain(subject)) is not None:
                    return word == plain(other)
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
            if not self.may_guess:
                raise WouldGuess
            number = len(self.conditions)
            self.budget.spend(number)  # each is later compared with those before it
            answer = answers[question] = self._script[number] if number < len(self._script) else True
            inner = subject.volatile or self.unknown_loops > 0
            self.conditions.append(Condition(question, answer, subject, inner))
        return answer

    def given(self, subject: Unknown, test: str, operand: Operand = None) -> bool | None:
        """The environment's answer, if it has one."""
        self.consulted.append((subject, test, operand))
        return self._outlook.answer(subject, test, operand)

    def is_set(self, subject: Unknown, word: str) -> bool:
        """Whether a variable is "defined", or "set" and so not null either, in a language where false is both."""
        if self._outlook.setting(subject) is not None or self.given(subject, NULLISH) is False:
            return True
        answers = self._answers.setdefault(subject.key, {})
        nullish = Question(subject.key, NULLISH, None)
        if not subject.volatile and answers.get(nullish, _implied(nullish, answers)) is False:
            self.guesses += 1
            return True
        answer = self.ask(subject.derive(f"{subject.name} is {word}", subject.span, f" {word}"), TRUTHY)
        if not answer or word == "set":
            answers[nullish] = not answer
        return answer


def _is_a_name(word: str | None) -> bool:
    """A word that only an equal string prints as."""
    return bool(word and re.fullmatch("[a-z][a-z_-]*", word)) and word not in _PRINTED_VALUES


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


def _as_data(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    if isinstance(value, str | int):
        return value
    text = plain(value)
    return "..." if text is None else text


def _written(value: object) -> str:
    return shorten(json.dumps(_as_data(value), ensure_ascii=False), 80)


def _agrees(setting: Setting, committed: object) -> bool:
    data = _as_data(committed)
    if isinstance(setting, bool):
        return setting == (bool(data) and str(data).lower() not in _FALSE_WORDS)
    if isinstance(data, bool):
        return str(setting).lower() in (_TRUE_WORDS if data else _FALSE_WORDS)
    if isinstance(setting, tuple) and isinstance(data, list):
        return list(setting) == [str(item) for item in data]
    return str(setting) == str(data)

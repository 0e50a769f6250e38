"""The little of shell that is read: where a command starts and ends, its words, and `NAME=value`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

UNKNOWN_TEXT = "\0"  # stands in a word or a value for a part that only running it would tell
_LONGEST_VALUE = 4096  # a value that is made from itself doubles with each line

_TOKEN = re.compile(
    r"""\#[^\n]*|\\\r?\n|(?P<operator>&&|\|\||[|;&\n()])|(?P<word>\d?[<>]+&?|"""
    r"""(?:\$\([^()]*\)|`[^`]*`|'[^']*'|"(?:[^"\\]|\\.)*"?|\\[^\r\n]|[^\s|;&()<>"\\])+)""",
    re.DOTALL,
)
_REFERENCE = r"\$\{(?P<braced>\w+)(?::?-(?P<default>[^{}$]*))?\}|\$(?P<bare>\w+)|(?P<computed>[$`])"
_PART = re.compile(rf"""\\(?P<escaped>.)|(?P<quote>["'])|{_REFERENCE}""", re.DOTALL)
_OPENERS = ("if", "case", "for", "while", "until", "{")
_CLOSERS = ("fi", "esac", "done", "}")
_KEYWORDS = (*_OPENERS, *_CLOSERS, "then", "else", "elif", "do", "!")
_TESTS = ("[", "[[", "test", "grep")


class VariableValue(NamedTuple):
    text: str
    path: str  # of the file that sets it
    is_default: bool = False  # whoever starts the build can give another value, as for a Dockerfile's ARG


Variables = Mapping[str, VariableValue]


class ShellCommand(NamedTuple):
    """Its words are as written, with their quotes. A bracket that starts or ends a subshell is a command too."""

    words: list[str]
    is_certain: bool  # it runs whenever its script does


def split_script(script: str) -> Iterator[ShellCommand]:
    depth, follows_test, has_heredoc = 0, False, False
    for words, operator in _statements(script):
        while words and words[0] in _KEYWORDS:
            keyword = words.pop(0)
            depth += (keyword in _OPENERS) - (keyword in _CLOSERS)
        if words[:1] == ["function"] and "{" in words:
            depth += 1
        is_certain = depth <= 0 and not follows_test and not has_heredoc
        if words:
            yield ShellCommand(words, is_certain)
        if operator in ("(", ")"):
            yield ShellCommand([operator], is_certain)
        has_heredoc = has_heredoc or "<<" in words  # its lines look like commands
        if operator == "||" or (operator == "&&" and words and words[0] in _TESTS):
            follows_test = True
        elif operator in ("\n", ";") and words:
            follows_test = False


def _statements(script: str) -> Iterator[tuple[list[str], str]]:
    words: list[str] = []
    for token in _TOKEN.finditer(script):
        if token["word"]:
            words.append(token["word"])
        elif token["operator"]:
            yield words, token["operator"]
            words = []
    yield words, "\n"


def split_words(text: str) -> list[str]:
    return [word for words, _ in _statements(text) for word in words]


def expand(word: str, variables: Variables) -> str:
    """The word without its quotes, and with the values of the variables in it."""
    quote = ""

    def replace(part: re.Match[str]) -> str:
        nonlocal quote
        if part["quote"] and quote in ("", part["quote"]):
            quote = "" if quote else part["quote"]
            return ""
        if part["quote"] or quote == "'":
            return part[0]
        if part["escaped"]:
            return part["escaped"]
        variable = variables.get(part["braced"] or part["bare"] or "")
        if variable is None:
            return UNKNOWN_TEXT
        return variable.text or part["default"] or ""

    if len(word) > _LONGEST_VALUE:
        return UNKNOWN_TEXT
    text = _PART.sub(replace, word)
    return text if len(text) <= _LONGEST_VALUE else UNKNOWN_TEXT


def is_assignment(word: str) -> bool:
    return re.match(r"[A-Za-z_]\w*=", word) is not None


def assigned(word: str, variables: Variables, path: str) -> dict[str, VariableValue]:
    """What `NAME=value` sets."""
    name, _, value = word.partition("=")
    used = [variables[used] for used in re.findall(r"\$\{?(\w+)", value) if used in variables]
    is_default = any(variable.is_default for variable in used)
    return {name: VariableValue(expand(value, variables), path, is_default)}


def option(words: tuple[str, ...], *names: str) -> str | None:
    """The last value that a command's words give to the option with these names."""
    values = options(words, *names)
    return values[-1] if values else None


def options(words: tuple[str, ...], *names: str) -> list[str]:
    values = []
    for word, following in zip(words, (*words[1:], UNKNOWN_TEXT), strict=False):
        name, equals, value = word.partition("=")
        if name in names:
            values.append(value if equals else following)
    return values

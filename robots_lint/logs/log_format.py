"""nginx's `log_format`, as a regular expression.

Each variable ends at the first place where the text after it can start. So there is one way to match a line, and
the time is linear in its length.
"""

import re
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.logs.fields import NAMES, REQUIRED, choose_names, plain_name
from robots_lint.text import join

_LONGEST_FORMAT = 5000
_VARIABLE = r"\$(\w+|\{\w+\})"
_WORD_OF_CONFIG = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|#.*|([^\s;]+)|;"""
_STARTS_AS_CONFIG = (
    r"""(?:#.*\s+)*log_format\s|(?:[\w-]+\s+)?(?:escape=\w+\s+)?'|(?:[\w-]+\s+)?escape=|(?s:.*)["'];$"""
)
_CONFIG_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_SHAPES = {
    "timelocal": r"\d\d/[^ ]{17,27} [+-]....",
    "timeiso8601": r"\d\d\d\d-\d\d-\d\d[T \t][\d:.]{5,18}(?:Z|[+-]\d\d:?\d\d|)",
    "remoteport": r"\d{1,5}(?![\w:.])",
}
_STATUS = r"\d\d\d|0|-"
# These can hold any character, but for a quote.
_FREE_TEXT = ("linestart", "remoteuser", "remoteaddr", "httpuseragent")
# Such as "192.0.2.1, 10.0.0.7", or "502 : 200" for two upstream servers.
_LIST = r"[^ ]*(?:(?:(?<=,) | : )[^ ]*)*(?<!,)(?! : )"
# The only ones that can have spaces and no quotes, and so must be found from the end of the line.
_BARE_AGENT = r".{0,1000}"


class LinePattern(NamedTuple):
    pattern: re.Pattern[str]
    groups: list[int]  # for each field of NAMES, its place among a match's groups


def from_config(pasted: str) -> str:
    """The format itself, from as much of the directive as was copied out of nginx.conf."""
    text = pasted.strip()
    if len(text) > _LONGEST_FORMAT:
        raise InputError(f"is longer than {_LONGEST_FORMAT:,} characters, the limit")
    if "$" not in text:
        raise InputError(
            "has no variable such as $status; give nginx's log_format, in single quotes so that the shell keeps each $"
        )
    if not re.match(_STARTS_AS_CONFIG, text):
        return text.replace("\\t", "\t")
    parts = []
    for word in re.finditer(_WORD_OF_CONFIG, text):
        if word[0] == ";":
            break
        if word[3] is None:
            parts.append(word[1] or word[2] or "")
        elif "$" in word[3]:  # and so not the directive's name, the format's name or `escape=`
            parts.append(word[3])
    return re.sub(r"""\\([tnr"'\\])""", lambda found: _CONFIG_ESCAPES.get(found[1], found[1]), "".join(parts))


def compile_format(log_format: str, optional_end: str = "") -> LinePattern:
    """A line can have more fields after those of the format."""
    pieces = re.split(_VARIABLE, re.sub(r"\$\{?is_args\}?\$\{?(?:args|query_string)\}?", "", log_format))
    texts, variables = pieces[::2], [plain_name(name) for name in pieces[1::2]]
    required = len(variables)
    if optional_end:
        before, name, after = re.split(_VARIABLE, optional_end)
        texts, variables = [*texts, after], [*variables, plain_name(name)]
    chosen = choose_names(variables)
    if missing := [words for field, words in REQUIRED.items() if not chosen[field]]:
        raise InputError(f"has no field for {join(missing)}")
    captured = [name for name in dict.fromkeys(variables) if name in chosen.values()]
    pattern, needs_end = "()" + re.escape(texts[0]), False
    for index, name in enumerate(variables):
        text_after = texts[index + 1]
        next_name = variables[index + 1] if index + 1 < len(variables) else ""
        value = _value_pattern(name, text_after, next_name, texts[index])
        needs_end = needs_end or value == _BARE_AGENT
        is_captured = name in captured and variables.index(name) == index
        part = (f"({value})" if is_captured else f"(?:{value})") + re.escape(text_after)
        pattern += part if index < required else f"(?:{re.escape(before)}{part}|)"
    if needs_end:
        pattern += "$"
    groups = [captured.index(name) + 1 if name else 0 for name in chosen.values()]
    return LinePattern(re.compile(pattern, re.ASCII), groups)


def _value_pattern(name: str, text_after: str, next_name: str, text_before: str) -> str:
    if name in _SHAPES:
        return _SHAPES[name]
    if name in NAMES["status"]:
        return _STATUS
    if not text_after and next_name:
        return _touching(name, next_name)
    if not text_after and (name in (*_FREE_TEXT, "request") or not text_before.endswith(" ")):
        return ".*"
    end = text_after[:1] or " "
    if end == " " and name == "request":
        return r"[^ ]* [^ ]* HTTP/[\d.]+"
    if end == " " and (name in NAMES["forwarded"] or name.startswith("upstream")):
        return _LIST
    if text_after == " " and name == "httpuseragent":
        return _BARE_AGENT
    run = f"[^{re.escape(end)}]*"
    if end == '"' or name not in _FREE_TEXT:
        return run
    stop = re.escape(text_after) + _SHAPES.get(next_name, "")
    # `(?:|x+)` means `x*`, and is much quicker where there is no x.
    return f"{run}(?:|(?:(?!{stop}){re.escape(end)}{run})+)"


def _touching(name: str, next_name: str) -> str:
    """The pattern for a variable with no text between it and the next, as in `$host$request_uri`."""
    if name in NAMES["host"] and next_name in NAMES["target"]:
        return "[^/]*"
    if any(other in names for names in NAMES.values() for other in (name, next_name)):
        raise InputError("has two variables with nothing between them, so they cannot be told apart")
    return ""

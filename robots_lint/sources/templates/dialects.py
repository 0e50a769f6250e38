"""How the template languages differ in what can be written, and in what a value means."""

from typing import NamedTuple

# Which values are false, besides false and nothing.
EMPTY = "empty"  # "", 0 and []
PHP = "php"  # those, and "0"
SCRIPT = "script"  # "" and 0
NONE = "none"

_COMPARING = "== != < > <= >="
_BRACKETS = "( ) [ ] ,"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Dialect(NamedTuple):
    name: str
    false: str
    literals: frozenset[str]  # its words for true, false and nothing
    operators: frozenset[str]  # those that the reader parses, as signs or words
    form: str = "{{{{ {} }}}}"  # how an unknown value is shown
    prints_nothing: bool = True  # whether nil prints as ""
    printed_true: str = "true"
    printed_false: str = "false"
    is_loose: bool = False  # "1" can equal 1
    scopes_arms: bool = False  # a variable that an `if` declares ends with it
    scopes_loops: bool = True
    logic_gives_operands: bool = True  # `a or b` is a or b, not true or false
    loop_variable: str = ""
    # What it prints for each character that HTML escapes. Empty where that depends on its settings.
    escapes: tuple[tuple[bytes, bytes], ...] = ()


def _escapes(double_quote: bytes, single_quote: bytes) -> tuple[tuple[bytes, bytes], ...]:
    return (b"&", b"&amp;"), (b"<", b"&lt;"), (b">", b"&gt;"), (b'"', double_quote), (b"'", single_quote)


JINJA = Dialect(
    "Jinja",
    EMPTY,
    _words("true false none True False None"),
    _words(f"{_COMPARING} {_BRACKETS} {{ }} : = . | ~ + and or not in is if"),
    prints_nothing=False,
    printed_true="True",
    printed_false="False",
    loop_variable="loop",
)
DJANGO = Dialect(
    "Django",
    EMPTY,
    _words("True False None"),
    _words(f"{_COMPARING} : . | and or not in is"),
    prints_nothing=False,
    printed_true="True",
    printed_false="False",
    logic_gives_operands=False,
    loop_variable="forloop",
)
TWIG = Dialect(
    "Twig",
    PHP,
    _words("true false null none TRUE FALSE NULL NONE"),
    _words(f"{_COMPARING} {_BRACKETS} {{ }} : . | ~ ? ?? and or not in is starts ends"),
    printed_true="1",
    printed_false="",
    is_loose=True,
    logic_gives_operands=False,
    loop_variable="loop",
)
NUNJUCKS = Dialect(
    "Nunjucks",
    SCRIPT,
    _words("true false none null"),
    JINJA.operators | _words("=== !=="),
    is_loose=True,
    loop_variable="loop",
    escapes=(*_escapes(b"&quot;", b"&#39;"), (b"\\", b"&#92;")),
)
LIQUID = Dialect(
    "Liquid",
    NONE,
    _words("true false nil null"),
    _words(f"{_COMPARING} [ ] , : . | and or contains"),
    scopes_loops=False,
    logic_gives_operands=False,
    loop_variable="forloop",
)
GO = Dialect("Hugo", EMPTY, _words("true false nil"), _words("( ) |"), prints_nothing=False, scopes_arms=True)
RUBY = Dialect(
    "ERB",
    NONE,
    _words("true false nil"),
    _words(f"{_COMPARING} {_BRACKETS} : :: => . &. + ! ? && || % ; and or not"),
    "<%= {} %>",
)
EJS = Dialect(
    "EJS",
    SCRIPT,
    _words("true false null undefined"),
    _words(f"{_COMPARING} {_BRACKETS} === !== : . ?. + ! ? ?? && || ; typeof new"),
    "<%= {} %>",
    is_loose=True,
    scopes_arms=True,
    escapes=_escapes(b"&#34;", b"&#39;"),
)
BLADE = Dialect(
    "Blade",
    PHP,
    _words("true false null True False Null TRUE FALSE NULL"),
    _words(f"{_COMPARING} {_BRACKETS} === !== <> : :: -> => . ! ? ?? && || \\ ; and or"),
    printed_true="1",
    printed_false="",
    is_loose=True,
    scopes_loops=False,
    logic_gives_operands=False,
    loop_variable="$loop",
    escapes=_escapes(b"&quot;", b"&#039;"),
)

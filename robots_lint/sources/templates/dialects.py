"""How the template languages differ in what a value means."""

from typing import NamedTuple

# Which values are false, besides false and nothing.
EMPTY = "empty"  # "", 0 and []
PHP = "php"  # those, and "0"
SCRIPT = "script"  # "" and 0
NONE = "none"


class Dialect(NamedTuple):
    name: str
    false: str
    form: str = "{{{{ {} }}}}"  # how an unknown value is shown
    prints_nothing: bool = True  # whether nil prints as ""
    is_loose: bool = False  # "1" may equal 1
    scopes_arms: bool = False  # a variable that an `if` declares ends with it
    scopes_loops: bool = True
    logic_gives_operands: bool = True  # `a or b` is a or b, not true or false
    escapes: tuple[bytes, bytes] | None = None  # what " and ' become in HTML; None where escaping is in doubt


JINJA = Dialect("jinja", EMPTY, prints_nothing=False)
DJANGO = Dialect("django", EMPTY, prints_nothing=False, logic_gives_operands=False)
TWIG = Dialect("twig", PHP, is_loose=True, logic_gives_operands=False)
NUNJUCKS = Dialect("nunjucks", SCRIPT, is_loose=True, escapes=(b"&quot;", b"&#39;"))
LIQUID = Dialect("liquid", NONE, scopes_loops=False, logic_gives_operands=False)
GO = Dialect("go", EMPTY, prints_nothing=False, scopes_arms=True)
RUBY = Dialect("ruby", NONE, "<%= {} %>")
EJS = Dialect("ejs", SCRIPT, "<%= {} %>", is_loose=True, scopes_arms=True, escapes=(b"&#34;", b"&#39;"))
BLADE = Dialect(
    "blade",
    PHP,
    is_loose=True,
    scopes_loops=False,
    logic_gives_operands=False,
    escapes=(b"&quot;", b"&#039;"),
)

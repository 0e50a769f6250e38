"""The template engines, and how to tell which one renders a file."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from robots_lint.sources.templates import dialects
from robots_lint.sources.templates.blade import parse_blade
from robots_lint.sources.templates.braces import Trimming, parse_braces
from robots_lint.sources.templates.dialects import Dialect
from robots_lint.sources.templates.embedded import parse_ejs, parse_erb
from robots_lint.sources.templates.go import parse_go
from robots_lint.sources.templates.nodes import Node


class Engine(NamedTuple):
    dialect: Dialect
    parse: Callable[[bytes, int], list[Node]]
    escapes: bool = True  # False where it is known not to escape what it prints
    has_front_matter: bool = False


def _braces(
    dialect: Dialect, trimming: Trimming, *, escapes: bool = True, has_front_matter: bool = False
) -> Engine:
    return Engine(
        dialect, partial(parse_braces, dialect=dialect, trimming=trimming), escapes, has_front_matter
    )


ENGINES = {
    "hugo": Engine(dialects.GO, parse_go),
    "jekyll": _braces(dialects.LIQUID, Trimming(blank_blocks=True), has_front_matter=True),
    "shopify": _braces(dialects.LIQUID, Trimming(blank_blocks=True)),
    "liquidjs": _braces(dialects.LIQUID, Trimming(), has_front_matter=True),
    "jinja": _braces(dialects.JINJA, Trimming(last_line_end=True)),
    "ansible": _braces(dialects.JINJA, Trimming(after_blocks=True), escapes=False),
    "jinja-stripped": _braces(dialects.JINJA, Trimming(after_blocks=True, before_blocks=True)),
    "django": _braces(dialects.DJANGO, Trimming()),
    "twig": _braces(dialects.TWIG, Trimming(after_blocks=True)),
    "nunjucks": _braces(dialects.NUNJUCKS, Trimming(), has_front_matter=True),
    "rails": Engine(dialects.RUBY, partial(parse_erb, as_rails=True), has_front_matter=True),
    "erb": Engine(dialects.RUBY, partial(parse_erb, as_rails=False), has_front_matter=True),
    "ejs": Engine(dialects.EJS, parse_ejs, has_front_matter=True),
    "blade": Engine(dialects.BLADE, parse_blade),
}

_ANY_JINJA = ("jinja", "ansible", "jinja-stripped")
_BY_ENDING = {
    **dict.fromkeys((".j2", ".jinja", ".jinja2"), _ANY_JINJA),
    **dict.fromkeys((".njk", ".nunjucks"), ("nunjucks",)),
    ".liquid": ("liquidjs", "jekyll"),
    ".twig": ("twig",),
    ".erb": ("rails", "erb"),
    ".ejs": ("ejs",),
    ".blade.php": ("blade",),
    ".gotmpl": ("hugo",),
}
_BY_CONTENT = (
    (rb"\{\{-?\s*(?:end|else)\s*-?\}\}|\{\{-?\s*\.Site\b", ("hugo",)),
    (
        rb"\A(?:\xef\xbb\xbf)?---[^{]*\{[{%]|\{%-?\s*(?:elsif|unless|assign|capture|case)\b",
        ("jekyll", "liquidjs"),
    ),
    (rb"\{%-?\s*elseif\b", ("twig",)),
    (rb"\{%[-+]?\s*(?:if|for|set)\b", _ANY_JINJA),
    (rb"<%-?\s*end\b", ("rails", "erb")),
)


class Choice(NamedTuple):
    """The engines that may render a file. Its rules are known only if all of them give the same."""

    names: tuple[str, ...]
    is_sure: bool  # of the language, so that a syntax error is one


def choose_engines(name: str, data: bytes, by_framework: str) -> Choice:
    by_ending = next((names for ending, names in _BY_ENDING.items() if name.endswith(ending)), ())
    if by_framework == "ansible" and data.startswith(b"#jinja2:"):
        return Choice(_ANY_JINJA, True)
    if by_framework == "django" and not by_ending:
        # A Django site may render with Jinja, which alone has these.
        is_jinja = re.search(rb"\{[{%]-|-[%}]\}|\{%\s*set\b|\{[{%][^}\n\"']*\(", data)
        return Choice(_ANY_JINJA if is_jinja else ("django",), False)
    if by_framework and (not by_ending or ENGINES[by_framework].dialect is ENGINES[by_ending[0]].dialect):
        return Choice((by_framework,), True)
    by_content = (names for pattern, names in _BY_CONTENT if re.search(pattern, data))
    return Choice(by_ending or next(by_content, ()), bool(by_ending))

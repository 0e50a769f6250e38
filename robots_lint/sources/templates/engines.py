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
    dialect: Dialect, trimming: Trimming, tags: str, *, escapes: bool = True, has_front_matter: bool = False
) -> Engine:
    parse = partial(parse_braces, dialect=dialect, trimming=trimming, tags=tags)
    return Engine(dialect, parse, escapes, has_front_matter)


# The tags that the reader knows. Jekyll has Liquid 4, and the others have the tags of Liquid 5 too.
_LIQUID_4 = "elsif unless case when assign capture comment raw include break continue"
_LIQUID_5 = f"{_LIQUID_4} echo render #"
_JINJA = "elif set with raw autoescape block include import from"
_DJANGO = "elif empty with comment verbatim autoescape block include load url static now"

ENGINES = {
    "hugo": Engine(dialects.GO, parse_go),
    "jekyll": _braces(
        dialects.LIQUID,
        Trimming(blank_blocks=True),
        f"{_LIQUID_4} include_relative link post_url",
        has_front_matter=True,
    ),
    "shopify": _braces(dialects.LIQUID, Trimming(blank_blocks=True), f"{_LIQUID_5} doc"),
    "liquidjs": _braces(dialects.LIQUID, Trimming(), _LIQUID_5, has_front_matter=True),
    "jinja": _braces(dialects.JINJA, Trimming(last_line_end=True), _JINJA),
    "ansible": _braces(dialects.JINJA, Trimming(after_blocks=True), _JINJA, escapes=False),
    "jinja-stripped": _braces(dialects.JINJA, Trimming(after_blocks=True, before_blocks=True), _JINJA),
    "django": _braces(dialects.DJANGO, Trimming(), _DJANGO),
    "twig": _braces(
        dialects.TWIG, Trimming(after_blocks=True), "elseif set verbatim block include header expires"
    ),
    "nunjucks": _braces(
        dialects.NUNJUCKS,
        Trimming(),
        "elif elseif set raw verbatim block include import from",
        has_front_matter=True,
    ),
    "rails": Engine(dialects.RUBY, partial(parse_erb, as_rails=True), has_front_matter=True),
    "erb": Engine(dialects.RUBY, partial(parse_erb, as_rails=False), has_front_matter=True),
    "ejs": Engine(dialects.EJS, parse_ejs, has_front_matter=True),
    "blade": Engine(dialects.BLADE, parse_blade),
}

_ANY_JINJA = ("jinja", "ansible", "jinja-stripped")
_BY_EXTENSION = {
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
    (rb"\{%\s*(?:load|url|static|empty)\b", ("django",)),
    (rb"\{%[-+]?\s*(?:if|for|set)\b", _ANY_JINJA),
    (rb"<%-?\s*end\b", ("rails", "erb")),
)


class EngineChoice(NamedTuple):
    """The engines that can render a file. Its rules are known only if all of them give the same."""

    names: tuple[str, ...]
    is_sure: bool  # of the language, so that a syntax error is one


def choose_engines(name: str, data: bytes, by_framework: str) -> EngineChoice:
    by_extension = next((names for extension, names in _BY_EXTENSION.items() if name.endswith(extension)), ())
    if by_framework == "ansible" and data.startswith(b"#jinja2:"):
        return EngineChoice(_ANY_JINJA, True)
    if by_framework == "django" and not by_extension:
        return EngineChoice(("django",), False)  # a Django site can render with Jinja
    if by_framework and (
        not by_extension or ENGINES[by_framework].dialect is ENGINES[by_extension[0]].dialect
    ):
        return EngineChoice((by_framework,), True)
    by_content = (names for pattern, names in _BY_CONTENT if re.search(pattern, data))
    return EngineChoice(by_extension or next(by_content, ()), bool(by_extension))

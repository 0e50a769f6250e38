"""A layer: something that a request for /robots.txt meets on its way into a site.

A layer that passes the request on is left out. Each of the others answers, turns the request away,
or cannot be read. `answer.py` puts them in order.
"""

import re
from collections.abc import Callable
from enum import Enum, IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import CannotTell, as_string
from robots_lint.sources.source import Setup, Source

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.framework import ProgramType
    from robots_lint.sources.frameworks.placement import Placement

    # How a file becomes the text: as a program, as a template, or by a function of its content.
    SourceReader = ProgramType | Placement | Callable[[bytes, Setup], Source]

ASK_THE_SITE = 'check the running site with --url, or name the file that is served with served-by = "..."'
KEEP_ONE = "keep one of them, with all the rules"


class Stage(IntEnum):
    """From the outside in. Within a stage, layers keep the order in which their framework gives them."""

    DECLARED = auto()  # `served-by` in the config
    HOST = auto()  # a web server, or the host's own redirects
    MIDDLEWARE = auto()  # and the framework's redirects, and its rewrites that come before files
    CONFIG = auto()  # a base path, or a config that cannot be read. Built output shows what came of these
    AFTER_BUILD = auto()  # a plugin, a script or a deploy step that writes over what the build made
    FILES = auto()  # static files, handlers and templates
    FALLBACK = auto()  # what answers only where there is no file


class Effect(Enum):
    ANSWERS = auto()
    ALSO_ANSWERS = auto()  # it can be served in place of the layer before it, so both are checked
    IS_MERGED = auto()  # the layer before it includes its rules
    TURNS_AWAY = auto()  # crawlers get no robots.txt
    UNREADABLE = auto()  # it makes a robots.txt that cannot be read
    MAY_INTERCEPT = auto()  # it makes none, and can keep the request from those that do


class Layer(NamedTuple):
    """Make one with the functions below."""

    effect: Effect
    stage: Stage
    name: str  # of the file that shows it, from the site's folder; empty for none
    reason: str
    advice: str
    span: Span | None = None  # in that file; by default where it first names robots.txt
    reader: "SourceReader | None" = None  # by default, the file's name and its framework choose one
    is_by_deploy: bool = False  # a command of the deploy puts it in the place of any other file

    @property
    def is_source(self) -> bool:
        return self.effect in (Effect.ANSWERS, Effect.ALSO_ANSWERS, Effect.IS_MERGED)


def answers(
    name: str,
    wins: str = "{} is served instead",
    *,
    stage: Stage = Stage.FILES,
    reader: "SourceReader | None" = None,
    advice: str = KEEP_ONE,
) -> Layer:
    """`wins` and `advice` are for a source behind it, and `{}` is this one. With no advice, that loses on purpose."""
    return Layer(Effect.ANSWERS, stage, name, wins, advice, reader=reader)


def also_answers(name: str, *, stage: Stage = Stage.FILES, advice: str = "keep one of them") -> Layer:
    """With no advice, the two are no rivals, as with a committed copy of what the build writes."""
    return Layer(Effect.ALSO_ANSWERS, stage, name, "", advice)


def merged(name: str, reason: str, *, stage: Stage = Stage.FILES) -> Layer:
    """`{}` in the reason is the source that includes this one."""
    return Layer(Effect.IS_MERGED, stage, name, reason, "")


def turns_away(name: str, span: Span | None, reason: str, advice: str, *, stage: Stage) -> Layer:
    return Layer(Effect.TURNS_AWAY, stage, name, reason, advice, span)


def unreadable(name: str, span: Span | None, reason: str, *, stage: Stage) -> Layer:
    """Where the site has no other source, this file is reported as its source."""
    return Layer(Effect.UNREADABLE, stage, name, reason, ASK_THE_SITE, span)


def may_intercept(name: str, span: Span | None, reason: str, *, stage: Stage = Stage.MIDDLEWARE) -> Layer:
    return Layer(Effect.MAY_INTERCEPT, stage, name, reason, ASK_THE_SITE, span)


def cannot_tell(unknown: CannotTell) -> Layer:
    advice = f"{unknown.advice}; or {ASK_THE_SITE}"
    return Layer(Effect.MAY_INTERCEPT, Stage.CONFIG, unknown.name, unknown.reason, advice, unknown.span)


def base_path(setting: object) -> str:
    """The path that a setting such as "docs/" or an absolute URL puts a site under; empty for the root."""
    path = re.sub(r"^(?:https?:)?//[^/]*", "", as_string(setting)).strip("/")
    return "" if path in ("", ".") else f"/{path}"


def under_base_path(config_name: str, span: Span | None, base: str) -> Layer:
    reason = f"{config_name} puts the site under {base}/, and crawlers ask only for /robots.txt"
    advice = (
        f'put the rules into the robots.txt at the root of the host, each starting with "{base}/"; '
        'if a rewrite serves this one there, name it with served-by = "..." in the config'
    )
    return turns_away(config_name, span, reason, advice, stage=Stage.CONFIG)

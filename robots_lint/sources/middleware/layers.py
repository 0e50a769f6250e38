"""The layers of a middleware, and of anything else that sends /robots.txt to another URL."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.files.paths import shown
from robots_lint.protocol.lines import Span
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import ProgramType
from robots_lint.sources.frameworks.layers import (
    Effect,
    Layer,
    Stage,
    answers,
    may_intercept,
    turns_away,
    unreadable,
)
from robots_lint.sources.source import Doubt
from robots_lint.text import encode, shorten

if TYPE_CHECKING:
    from robots_lint.sources.javascript.configs import ConfigValue, ScriptConfig

_LET_IT_PASS = "let /robots.txt through before any other test"
_URL = re.compile(r"(?:https?://([^/?#]*))?([^#]*?)(?:\?\w.*)?(?:#.*)?", re.DOTALL)


class Destination(NamedTuple):
    host: str  # empty for the site's own
    path: str
    is_redirect: bool  # or else a rewrite

    def __str__(self) -> str:
        verb = "redirects" if self.is_redirect else "rewrites"
        return f"{verb} /robots.txt to {shorten(self.host + self.path, 60)}"


def destination_of(address: str, *, is_redirect: bool) -> Destination | None:
    url = _URL.fullmatch(address)
    return Destination(url[1] or "", url[2] or "/", is_redirect) if url and address else None


def only_changes_the_host(destination: Destination | None, *, names_a_host: bool) -> bool:
    """For a redirect with a condition: as from www to the bare domain, or from a retired host to a page."""
    if destination and destination.path == ROBOTS_PATH:
        return True
    return names_a_host and (destination is None or bool(destination.host))


# What a site has at a path, if it is something that can be a robots.txt.
FilesAt = Callable[[FrameworkSite, str], list[Layer]]


class Middleware(NamedTuple):
    name: str  # of its file
    caller: str  # the function of models.js that stands for its framework
    exports: tuple[str, ...]  # the names that its framework looks for
    advice: str = _LET_IT_PASS
    files_at: FilesAt | None = None
    route: str = ""  # the id of the route behind it
    # Whether it gets /robots.txt, given the name of its file; None where that is not known.
    covers: Callable[[FrameworkSite, str], bool | None] = lambda site, name: True


def sent_elsewhere(
    site: FrameworkSite, sender: Layer, destination: Destination, files_at: FilesAt | None
) -> list[Layer]:
    """`sender` is the layer for the case that nothing is there, and its reason names what sends the request."""
    reason = f"{sender.reason} {destination}"
    is_meant = "robots" in destination.path.lower()
    if destination.is_redirect and not is_meant:
        return [sender._replace(reason=reason)]
    may_loop = destination.path.rstrip("/") == ROBOTS_PATH
    if destination.host or may_loop or (is_meant and files_at is None):
        return [unreadable(sender.name, sender.span, f"{reason}, which is not read", stage=sender.stage)]
    found = files_at(site, destination.path) if files_at else []
    if not found:
        return [sender._replace(reason=f"{reason}, which is no robots.txt")]
    if found[0].effect is not Effect.ANSWERS:
        return [unreadable(sender.name, sender.span, f"{reason}, which is not read", stage=sender.stage)]
    return [found[0]._replace(stage=sender.stage, reason=f"{sender.reason} sends /robots.txt to {{}}")]


def middleware_layers(site: FrameworkSite, middleware: Middleware) -> list[Layer]:
    """Empty for one that passes the request on."""
    label = shown(site.folder.locate(middleware.name))
    site.explained.add(middleware.name)
    data = encode(site.folder.text(middleware.name))
    is_covered = middleware.covers(site, middleware.name)
    layers = [] if is_covered is False else _layers_of_call(site, middleware, data, label)
    if layers and is_covered is None and layers[0].effect is not Effect.MAY_INTERCEPT:
        reason = f"it is not known whether the matcher of {label} covers /robots.txt"
        return [may_intercept(middleware.name, layers[0].span, reason)]
    return layers


def _script(site: FrameworkSite, name: str, data: bytes) -> "ScriptConfig":
    from robots_lint.sources.javascript.configs import ScriptConfig
    from robots_lint.sources.javascript.modules import Modules

    return ScriptConfig(site.folder.locate(name), data, Modules(site.folder.snapshot, site.folder.root))


def exported_config(site: FrameworkSite, name: str) -> list[object]:
    """The values that it can have."""
    script = _script(site, name, encode(site.folder.text(name)))
    return [option.value for option in script.values([], site.environment, "config")]


def matcher_covers(site: FrameworkSite, name: str) -> bool | None:
    """Next.js and Vercel read the one statement `export const config`, and run nothing for that."""
    from robots_lint.sources.javascript.syntax import Module, bound_names, children
    from robots_lint.sources.middleware.patterns import match_route
    from robots_lint.sources.symbolic.values import ABSENT

    data = encode(site.folder.text(name))
    exports = (node for node in children(Module(name, data).root) if node.type == "export_statement")
    declarations = filter(None, (node.child_by_field_name("declaration") for node in exports))
    config = next((node for node in declarations if "config" in bound_names(node)), None)
    if config is None:
        return None if b"matcher:" in data else True
    script = _script(site, name, b"export " + (config.text or b""))
    matcher, *others = (option.value for option in script.values(["matcher"], site.environment, "config"))
    if others:
        return None
    if matcher is ABSENT:
        return True
    matches = {match_route(route).is_match for route in (matcher if isinstance(matcher, list) else [matcher])}
    if True in matches:
        return True
    return None if None in matches else False


def _layers_of_call(site: FrameworkSite, middleware: Middleware, data: bytes, label: str) -> list[Layer]:
    from robots_lint.sources.middleware.reader import result_of_call

    script = _script(site, middleware.name, data)
    options = script.answers(partial(result_of_call, middleware), site.environment)
    telling = [option for option in options if not _is_incidental(site, option.value)]
    outcomes = [(option, _layers_of(site, middleware, label, option)) for option in telling or options]
    taking = [(option, layers[0]) for option, layers in outcomes if layers]
    if not taking:
        return []
    option, layer = taking[0]
    is_unanimous = len(taking) == len(outcomes) and all(
        (other.effect, other.name) == (layer.effect, layer.name) for _, other in taking
    )
    if is_unanimous or layer.effect is Effect.MAY_INTERCEPT:
        return [layer]
    return [_depending(site, middleware.name, label, option, outcomes)]


def _is_incidental(site: FrameworkSite, result: object) -> bool:
    """What it does on another host, such as admin.example.com, says nothing of the site either."""
    from robots_lint.sources.middleware.reader import MiddlewareResult
    from robots_lint.sources.servers.evidence import is_for_other_sites

    if not isinstance(result, MiddlewareResult):
        return False
    if result.destination and result.destination.is_redirect and result.destination.host:
        # As from status.example.com to example.com/status.
        below = f".{result.destination.host}"
        if any(host.endswith(below) and host != f"www{below}" for host in result.hosts):
            return True
    return result.is_incidental or is_for_other_sites(site, result.hosts)


def _depending(
    site: FrameworkSite,
    name: str,
    label: str,
    option: "ConfigValue",
    outcomes: "list[tuple[ConfigValue, list[Layer]]]",
) -> Layer:
    """A middleware that takes the request on a condition that is not known."""
    condition = f"when {shorten(option.when, 70)}" if option.when else "on a condition that is not known"
    layer = may_intercept(name, option.span, f"{label} takes /robots.txt {condition}")
    settings = next((other.settings for other, layers in outcomes if not layers), ())
    if len(settings) != 1:
        return layer
    environment = site.environment.name
    advice = f"if {environment} never takes this branch, add {settings[0]} under [environments.{environment}]"
    return layer._replace(advice=f"{advice} in the config; or {layer.advice}")


def _layers_of(site: FrameworkSite, middleware: Middleware, label: str, option: "ConfigValue") -> list[Layer]:
    from robots_lint.sources.middleware.reader import Handling, MiddlewareResult, text_of_call

    result, name = option.value, middleware.name
    if isinstance(result, Doubt):
        span: Span = result.span if result.span[1] > 0 else option.span
        return [may_intercept(name, span, f"{label} can intercept /robots.txt: {result.reason}")]
    assert isinstance(result, MiddlewareResult)
    if result.handling is Handling.PASSES:
        return []
    if result.handling is Handling.ANSWERS:
        program = ProgramType("route", partial(text_of_call, middleware))
        return [answers(name, "{} answers first", stage=Stage.MIDDLEWARE, reader=program)]
    sender = turns_away(name, option.span, label, middleware.advice, stage=Stage.MIDDLEWARE)
    if result.destination:
        return sent_elsewhere(site, sender, result.destination, middleware.files_at)
    return [sender._replace(reason=f"{label} {result.refusal}")]

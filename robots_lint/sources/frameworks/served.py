"""What answers /robots.txt for a site in an environment, and what that means for each of its files."""

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.errors import Position
from robots_lint.files.paths import shown
from robots_lint.protocol.lines import Positions, Span
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework, SiteFile
from robots_lint.sources.frameworks.layers import Effect, Layer, Stage, answers, cannot_tell
from robots_lint.sources.frameworks.mentions import first_mention, with_mentions
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.names import says_not_live
from robots_lint.sources.source import Doubt, Serving

_SERVED_BY = "served-by in the config says that {} is served"


class Answer(NamedTuple):
    """The layers of a site, the outermost first."""

    layers: list[Layer]

    @property
    def sources(self) -> list[Layer]:
        """The first is the one that crawlers get, unless there is an obstacle."""
        return [layer for layer in self.layers if layer.is_source]

    @property
    def obstacle(self) -> Layer | None:
        """What takes the request before any source can answer."""
        if self.layers and not self.layers[0].is_source:
            return self.layers[0]
        return None

    @property
    def stand_in(self) -> Layer | None:
        """What makes the robots.txt of a site that has no source to read."""
        if self.sources:
            return None
        return next((layer for layer in self.layers if layer.effect is Effect.UNREADABLE), None)

    def layers_of(self, name: str) -> list[Layer]:
        return [layer for layer in self.sources if layer.name == name]


def what_answers(site: FrameworkSite) -> Answer:
    """The one place that decides what a site serves. Each site and environment is worked out once."""
    folder, environment = site.folder, site.environment
    key = (
        folder.path,
        folder.root,
        site.searched,
        environment.name,
        repr(environment.settings),
        site.served_by,
    )
    return folder.snapshot.remember(key, lambda: _answer(with_mentions(site)))


def _answer(site: FrameworkSite) -> Answer:
    layers = _declared(site)
    if site.unknown:
        layers.append(cannot_tell(site.unknown))
    for framework in with_plugins(site):
        try:
            # What it gave before it failed still counts.
            for layer in _layers(site, framework):
                layers.append(layer)
                site.explained.add(layer.name)
        except CannotTell as unknown:
            layers.append(cannot_tell(unknown))
    return Answer(sorted(layers, key=lambda layer: layer.stage))


def with_plugins(site: FrameworkSite) -> list[Framework]:
    names = {EVERY_SITE, *(framework.name for framework in site.frameworks)}
    plugins = [plugin for plugin in FRAMEWORKS if names.intersection(plugin.extends)]
    # A plugin that is a fallback speaks for what the others have left unexplained.
    last = [plugin for plugin in plugins if plugin.is_fallback]
    return [*(plugin for plugin in plugins if not plugin.is_fallback), *site.frameworks, *last]


def _layers(site: FrameworkSite, framework: Framework) -> Iterator[Layer]:
    if framework.layers:
        yield from framework.layers(site)
    elif framework.static:
        yield from framework.static.layers(site)


def _declared(site: FrameworkSite) -> list[Layer]:
    """A file that is in no site speaks for each one that has none of its own."""
    own, loose = [], []
    for path in filter(site.folder.snapshot.is_file, site.served_by):
        home = find_site(site.folder.snapshot, path, site.folder.root)
        if home is None:
            loose.append(path)
        elif home.path == site.path:
            own.append(path)
    names = [site.folder.name_of(path) for path in own or loose]
    layers = [answers(name, _SERVED_BY, stage=Stage.DECLARED, advice="") for name in names]
    return [*layers[:1], *(layer._replace(effect=Effect.ALSO_ANSWERS) for layer in layers[1:])]


def serving_of(site: FrameworkSite, file: SiteFile) -> Serving | None:
    """None for a file on which the layers have no bearing."""
    answer = what_answers(site)
    if own := answer.layers_of(file.name):
        return _of_a_source(site, answer, own[0])
    if not answer.layers or says_not_live(posixpath.basename(file.name)):
        return None
    first = answer.layers[0]
    if file.is_built and not file.program:
        return _behind(site, first, file.name) if answer.obstacle and first.stage < Stage.CONFIG else None
    if first.stage is Stage.DECLARED:
        return _beaten_by(site, first)
    return None


def assumed_serving(site: FrameworkSite, file: SiteFile) -> Serving:
    """For a file that no framework speaks of. In a site with no known source, it is the likely one."""
    answer = what_answers(site)
    is_for_this_site = not file.is_built and not says_not_live(posixpath.basename(file.name))
    if answer.sources or not is_for_this_site:
        return Serving(site.path)
    # A base path says nothing of a file that is kept apart, which can be meant for the root of the host.
    in_the_way = [
        layer
        for layer in answer.layers
        if layer.effect is not Effect.TURNS_AWAY or layer.stage < Stage.CONFIG
    ]
    return _behind(site, in_the_way[0], file.name) if in_the_way else Serving(site.path)


def _of_a_source(site: FrameworkSite, answer: Answer, own: Layer) -> Serving:
    winner = answer.sources[0]
    if own.effect is Effect.IS_MERGED:
        return _beaten_by(site, winner._replace(reason=own.reason, advice=""))
    position = answer.sources.index(own)
    if any(layer.effect is Effect.ANSWERS for layer in answer.sources[1 : position + 1]):
        return _beaten_by(site, winner)
    if answer.obstacle:
        return _behind(site, answer.obstacle, own.name)
    serving = Serving(site.path, is_live=True, basis=_basis(site, answer, own))
    if own.is_by_deploy:
        return serving._replace(by_deploy=serving.basis)
    if own is not winner and own.advice:
        return serving._replace(rival=site.folder.locate(winner.name), advice=own.advice)
    return serving


def _basis(site: FrameworkSite, answer: Answer, winner: Layer) -> str:
    """Why it is the one that answers, for people."""
    rivals = [layer.name for layer in answer.sources if layer.name != winner.name]
    if winner.stage is Stage.DECLARED or winner.is_by_deploy or (rivals and winner.effect is Effect.ANSWERS):
        return winner.reason.replace("{}", "it")
    return f"{site.frameworks[0].name} serves it" if site.frameworks else "the server sends it"


def _beaten_by(site: FrameworkSite, winner: Layer) -> Serving:
    path = site.folder.locate(winner.name)
    reason = winner.reason.replace("{}", shown(path))
    return Serving(site.path, reason, winner.advice, rival=path if winner.advice else "", winner=path)


def _behind(site: FrameworkSite, obstacle: Layer, name: str) -> Serving:
    """The serving of the file of this name, which the request may never reach."""
    span, at = _place(site, obstacle, name)
    is_outside = obstacle.stage < Stage.CONFIG
    if obstacle.effect is Effect.TURNS_AWAY:
        return Serving(site.path, obstacle.reason, obstacle.advice, span, at, is_after_the_build=is_outside)
    doubt = Doubt(span, obstacle.reason, obstacle.advice, at=at)
    serving = Serving(site.path, doubt=doubt, is_live=bool(site.path), is_after_the_build=is_outside)
    return serving._replace(by_deploy=obstacle.reason) if obstacle.is_by_deploy else serving


def _place(site: FrameworkSite, layer: Layer, name: str) -> tuple[Span, Position | None]:
    """Where a layer is: a span of the file of this name, or else a line of another."""
    try:
        data = site.folder.read(layer.name)
    except CannotTell:
        data = b""
    span = layer.span or first_mention(data)
    if layer.name in (name, ""):
        return span, None
    label = shown(os.path.join(site.folder.path, layer.name))
    return (0, 0), Position(label, Positions(data).line_of(max(span[0], 0)))

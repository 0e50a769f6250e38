"""What answers /robots.txt for a site in an environment: its layers, in the order that a request meets them."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Effect, Layer, Stage, answers, cannot_tell
from robots_lint.sources.frameworks.mentions import with_mentions
from robots_lint.sources.frameworks.registry import FRAMEWORKS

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
        if framework.config:
            framework.config.require_valid_syntax(site)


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

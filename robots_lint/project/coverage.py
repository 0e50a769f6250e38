"""Which expectations cover a path, whether or not a file is there."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from robots_lint.expectations.claims import Expectation
from robots_lint.files.paths import is_within, shown, upwards
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.project.globs import PathGlob
from robots_lint.sources.names import is_in_sample_folder


class Stated(NamedTuple):
    """An expectation, by its place in a config."""

    config: Config
    number: int

    @property
    def key(self) -> tuple[str, int]:
        return self.config.path, self.number

    @property
    def expectation(self) -> Expectation:
        return self.config.expectations[self.number].expectation


class _Naming(NamedTuple):
    glob: PathGlob
    config: Config
    number: int | None  # of the expectation; None for the top-level `files`


class Coverage:
    """`files` entries are filed under the folder where they start, so a path meets only its own."""

    def __init__(self, configs: Configs) -> None:
        self._configs = configs
        self.in_play: dict[Config, int] = {}  # all that apply to any file, numbered in the order found
        self._by_base: dict[str, list[_Naming]] = {}

    def add(self, configs: Iterable[Config]) -> None:
        for config in configs:
            if config not in self.in_play:
                self.in_play[config] = len(self.in_play)
                entries = [_Naming(glob, config, None) for glob in (*config.files, *config.served_by)]
                for number, scoped in enumerate(config.expectations):
                    entries += (_Naming(glob, config, number) for glob in scoped.files)
                for entry in entries:
                    self._by_base.setdefault(entry.glob.base, []).append(entry)

    def _above(self, path: str) -> tuple[Config, ...]:
        # A config that git ignores is in no listing, and governs all the same.
        above = self._configs.above(os.path.dirname(path))
        self.add(above)
        return above

    def _namings(self, path: str) -> list[_Naming]:
        self._above(path)
        entries = (entry for base in upwards(path) for entry in self._by_base.get(base, ()))
        return [entry for entry in entries if entry.glob.matches(path)]

    def config_for(self, path: str) -> Config | None:
        """The config whose settings apply."""
        return next(iter([*self._above(path), *self.unscoped_configs(path)]), None)

    def unscoped_configs(self, path: str) -> list[Config]:
        """The configs whose expectations without `files` apply to a path.

        They are the nearest above it, and any that names it from elsewhere, as with `../dist/robots.txt`.
        """
        above = self._above(path)
        naming = dict.fromkeys(entry.config for entry in self._namings(path) if entry.number is None)
        from_elsewhere = [config for config in naming if config not in above]
        if above and (above[0] in naming or not above[0].excludes(path)):
            return [above[0], *from_elsewhere]
        return from_elsewhere

    def is_sample(self, path: str, pointed_at: Collection[str]) -> bool:
        """Whether a file is in a folder such as examples/, and neither the user nor a config points into that."""
        if not is_in_sample_folder(path.replace(os.sep, "/")):
            return False
        config = self.config_for(path)
        starts = [self._configs.root_for(os.path.dirname(path)), *self._configs.searched, *pointed_at]
        starts += [config.folder] if config else []
        for entry in self._namings(path):
            starts.append(path if entry.glob.names(path) else entry.glob.base)
        start = max((start for start in starts if is_within(path, start)), key=len, default=path)
        return is_in_sample_folder(shown(path, start))

    def covering(self, path: str) -> list[Stated]:
        found = {
            Stated(entry.config, entry.number) for entry in self._namings(path) if entry.number is not None
        }
        found.update(
            Stated(config, number) for config in self.unscoped_configs(path) for number in config.unscoped
        )
        return sorted(found, key=lambda stated: (self.in_play[stated.config], stated.number))

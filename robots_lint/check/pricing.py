"""Which lists say what a change to a source costs."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from robots_lint.analysis.costs import Traffic, Visits
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN, shown
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.site.urls import page_paths
from robots_lint.urls.reading import Note, Watch, read_visits
from robots_lint.urls.traffic import Listed, ListedTraffic


class Asked(NamedTuple):
    """What the command line names. Lists or a site take the place of a config's `traffic`."""

    lists: Sequence[str] = ()
    site_dir: str | None = None
    column: str | None = None

    @property
    def names_urls(self) -> bool:
        return bool(self.lists) or self.site_dir is not None


class Pricing:
    """The traffic for each config. What was asked for must be readable; a config's own lists need not be."""

    def __init__(self, configs: Configs, note: Note, watch: Watch, asked: Asked | None = None) -> None:
        self._configs, self._note, self._watch, self._asked = configs, note, watch, asked or Asked()
        self._disk = Disk()
        self._found: dict[Config | None, Traffic | None] = {}

    def traffic_for(self, config: Config | None) -> Traffic | None:
        if config not in self._found:
            self._found[config] = self._named(config) if self._asked.names_urls else self._configured(config)
        return self._found[config]

    def _named(self, config: Config | None) -> Traffic:
        for path in self._asked.lists:
            self._configs.confine_named(path)
        lists = self._lists(self._asked.lists, config, None)
        if (folder := self._asked.site_dir) is not None:
            self._configs.confine_named(folder)
            lists.append(Listed(shown(folder), partial(self._pages, folder)))
        traffic = ListedTraffic(lists, self._watch)
        traffic.units()  # so that a wrong list is refused even where nothing has changed
        return traffic

    def _configured(self, config: Config | None) -> Traffic | None:
        if config is None or not config.traffic:
            return None
        paths, root = [place.path for place in config.traffic], self._configs.root_for(config.folder)
        return ListedTraffic(self._lists(paths, config, root), self._watch, forgive=self._note)

    def _lists(self, paths: Sequence[str], config: Config | None, root: str | None) -> list[Listed]:
        site, column = (
            config.site if config else None,
            self._asked.column or (config.column if config else None),
        )
        # A list that is named twice would double its clicks.
        distinct = {path if path == STDIN else os.path.realpath(path): path for path in paths}
        return [
            Listed(shown(path), partial(self._visits, path, column, site, root)) for path in distinct.values()
        ]

    def _visits(
        self, path: str, column: str | None, site: str | None, root: str | None, units: set[str]
    ) -> Iterator[Visits]:
        # Traffic decides nothing, so it need not be in git.
        snapshot = self._configs.snapshot if root and self._configs.snapshot.has(path) else self._disk
        return read_visits(snapshot, path, site, root, self._note, units, column)

    def _pages(self, folder: str, _: set[str]) -> Iterator[Visits]:
        paths = list(page_paths(self._disk, folder))
        if not paths:
            self._note(f"{shown(folder)} has no HTML page to count")
        return ((path, 0, 0) for path in paths)

"""The lists that say what a change to a source costs. They are read once, and only if something has changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from robots_lint.analysis.costs import Traffic, Visits
from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN, shown
from robots_lint.progress import Watch
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.site.build import page_paths
from robots_lint.urls.reading import Note, read_visits
from robots_lint.urls.totals import Totals


class NamedLists(NamedTuple):
    """What the command line names. Lists or a site take the place of a config's `traffic`."""

    lists: Sequence[str] = ()
    site_dir: str | None = None
    column: str | None = None

    @property
    def has_urls(self) -> bool:
        return bool(self.lists) or self.site_dir is not None


class _TrafficList(NamedTuple):
    name: str
    read: Callable[[set[str]], Iterable[Visits]]  # adds the units that the list counts to its argument


class _Counts(NamedTuple):
    totals: Totals
    units: frozenset[str]


class _ListedTraffic:
    """With `forgive`, a list that cannot be read is reported there, and the others are still counted."""

    def __init__(self, lists: Sequence[_TrafficList], watch: Watch, forgive: Note | None = None) -> None:
        self._lists, self._watch, self._forgive = lists, watch, forgive

    def units(self) -> frozenset[str] | None:
        return self._merged.units if self._merged else None

    def visits(self) -> Iterable[Visits]:
        return self._watch("what the change hits", self._merged.totals if self._merged else ())

    @cached_property
    def _merged(self) -> _Counts | None:
        lists = list(self._read_lists())
        if len(lists) < 2:
            return next(iter(lists), None)
        visits = self._watch("the lists against each other", chain(*(counts.totals for counts in lists)))
        return _Counts(Totals(visits), frozenset().union(*(counts.units for counts in lists)))

    def _read_lists(self) -> Iterator[_Counts]:
        for name, read in self._lists:
            units: set[str] = set()
            try:
                totals = Totals(self._watch(name, read(units)))
            except (InputError, OSError) as error:
                if self._forgive is None:
                    raise
                self._forgive(f"a traffic file is not counted: {error}")
                continue
            if totals:
                yield _Counts(totals, frozenset(units))


class Pricing:
    """The traffic for each config. A named list must be readable; a config's own lists need not be."""

    def __init__(self, configs: Configs, note: Note, watch: Watch, named: NamedLists | None = None) -> None:
        self._configs, self._note, self._watch, self._named = configs, note, watch, named or NamedLists()
        self._disk = Disk()
        self._traffic: dict[Config | None, Traffic | None] = {}

    def traffic_for(self, config: Config | None) -> Traffic | None:
        if config not in self._traffic:
            find = self._from_command_line if self._named.has_urls else self._from_config
            self._traffic[config] = find(config)
        return self._traffic[config]

    def _from_command_line(self, config: Config | None) -> Traffic:
        for path in self._named.lists:
            self._configs.confine_named(path)
            self._disk.trust_file(path)
        lists = self._lists(self._named.lists, config, None)
        if (folder := self._named.site_dir) is not None:
            self._configs.confine_named(folder)
            lists.append(_TrafficList(shown(folder), partial(self._pages, folder)))
        traffic = _ListedTraffic(lists, self._watch)
        traffic.units()  # so that a wrong list is refused even where nothing has changed
        return traffic

    def _from_config(self, config: Config | None) -> Traffic | None:
        if config is None or not config.traffic:
            return None
        paths, root = [place.path for place in config.traffic], self._configs.root_for(config.folder)
        return _ListedTraffic(self._lists(paths, config, root), self._watch, forgive=self._note)

    def _lists(self, paths: Sequence[str], config: Config | None, root: str | None) -> list[_TrafficList]:
        # A list that is named twice would double its clicks.
        distinct = {path if path == STDIN else self._disk.resolve(path): path for path in paths}
        return [
            _TrafficList(shown(path), partial(self._visits, path, config, root)) for path in distinct.values()
        ]

    def _visits(
        self, path: str, config: Config | None, root: str | None, units: set[str]
    ) -> Iterator[Visits]:
        snapshot = self._configs.snapshot
        # Traffic decides nothing, so it need not be in git.
        if not snapshot.has(path) or (root is None and self._disk.has(path)):
            snapshot = self._disk
        site = config.site if config else None
        column = self._named.column or (config.column if config else None)
        return read_visits(snapshot, path, site, root, self._note, units, column)

    def _pages(self, folder: str, _: set[str]) -> Iterator[Visits]:
        paths = page_paths(self._disk, folder)
        if not paths:
            self._note(f"{shown(folder)} has no HTML page to count")
        return ((path, 0, 0) for path in paths)

"""A project: what discovery finds in one snapshot."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.expectations.claims import Expectation, UrlList
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.config import Config, Remark
from robots_lint.project.configs import Configs
from robots_lint.project.coverage import Coverage
from robots_lint.sources.names import is_backup, is_for_staging
from robots_lint.sources.source import Setup, Source


class Request(NamedTuple):
    """What the command line asks for."""

    paths: Sequence[str] = ()
    config: str | None = None
    sentences: Sequence[str] = ()
    stdin_name: str | None = None
    folder: str | None = None  # searched as well as the paths; by default the current one, if there are none
    levels: Mapping[str, str] = {}
    site_dir: str | None = None  # takes the place of the configs' own
    reads_sites: bool = False  # whether built sites are checked, which the hook never does


class Ask(NamedTuple):
    """An expectation that is put to a source."""

    expectation: Expectation
    config: Config | None  # None for --expect
    number: int
    is_answered: bool = False  # another file answers for it, should this source be undecided

    @property
    def key(self) -> tuple[str, int]:
        return self.config.path if self.config else "", self.number

    def handed_on(self, source: Source | None) -> "Ask":
        """For the file that is made of a source. A name that the source has is no typo, though that file lacks it."""
        ask, agents = self._replace(is_answered=False), self.expectation.agents
        if source is None or not agents.tokens:
            return ask
        try:
            agents.check([variant.robots for variant in source.variants])
        except InputError:
            return ask
        names = frozenset(map(str.lower, (*agents.tokens, *agents.left_out)))
        return ask._replace(expectation=self.expectation._replace(agents=agents._replace(listed=names)))


class Target(NamedTuple):
    """A source, with all that is asked of it."""

    source: Source
    config: Config | None  # whose settings apply
    setup: Setup
    asks: list[Ask]
    ignored: list[str]  # rules, by [per-file-ignores]

    @property
    def configs(self) -> set[Config]:
        return set(filter(None, [self.config, *(ask.config for ask in self.asks)]))


class Built(NamedTuple):
    """The folder of a built site."""

    folder: str
    config: Config | None  # whose settings and expectations apply, even from outside the folder


class Project(NamedTuple):
    snapshot: Snapshot
    request: Request
    configs: Configs
    coverage: Coverage
    targets: dict[str, Target]  # by path, in order
    unreadable: dict[str, InputError]  # the files that would have been targets
    remarks: list[Remark]
    found: set[str]  # the targets that were asked for; any other is served in the place of one of these
    named: list[str]  # the files on the command line
    list_files: dict[str, frozenset[str]]  # for each URL list that was asked about, the files behind it
    built: Mapping[str, Built] = {}  # by the path of their robots.txt, whether or not it exists

    def read_list(self, config: Config, url_list: UrlList) -> Iterator[tuple[str, str]]:
        from robots_lint.urls.reading import read_urls

        root = self.configs.root_for(config.folder)
        return read_urls(
            self.snapshot,
            url_list.path,
            config.site,
            root,
            self.snapshot.notes.append,
            column=url_list.column,
        )

    def inputs_of(self, config: Config) -> set[str]:
        """The config itself, what it includes, its URL lists, and their child sitemaps."""
        from robots_lint.urls.reading import files_of

        paths = {url_list.path for url_list in config.url_lists}
        for path in paths.difference(self.list_files):
            self.list_files[path] = files_of(self.snapshot, path, self.configs.root_for(config.folder))
        return {config.real_path, *config.included}.union(*(self.list_files[path] for path in paths))

    def in_production(self) -> list[Target]:
        """The targets that are neither for staging nor backups, unless the command line names them."""
        return [
            target
            for path, target in self.targets.items()
            if self.named or not (is_for_staging(target.source) or is_backup(os.path.basename(path)))
        ]

    def require_readable(self) -> None:
        for error in self.unreadable.values():
            raise error

    def is_excluded(self, path: str) -> bool:
        return any(config.excludes(path) for config in self.configs.above(os.path.dirname(path)))

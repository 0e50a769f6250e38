"""A project: what discovery finds in one snapshot."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.engine.findings import OFF
from robots_lint.errors import InputError
from robots_lint.expectations.claims import BLOCKED, Expectation, UrlList
from robots_lint.expectations.judgement import Judgement
from robots_lint.files.snapshot import Snapshot
from robots_lint.progress import Watch, unwatched
from robots_lint.project.config import Config, levels_under
from robots_lint.project.configs import Configs
from robots_lint.project.coverage import Coverage
from robots_lint.project.globs import PathGlob
from robots_lint.protocol.lines import COMMENT
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import is_backup, is_for_staging
from robots_lint.sources.site_facts import SiteFacts
from robots_lint.sources.source import HANDLER, Setup, Source

if TYPE_CHECKING:
    from robots_lint.site.model import Site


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
    skipped: frozenset[str] = frozenset()  # folders that the search leaves out
    has_response: bool = False  # the live file is checked, in the place of the source


class Assignment(NamedTuple):
    """An expectation that a source is checked against."""

    expectation: Expectation
    config: Config | None  # None for --expect
    number: int
    # It is checked on the site's built file too, so this source can be undecided.
    is_on_the_build: bool = False

    @property
    def key(self) -> tuple[str, int]:
        return self.config.path if self.config else "", self.number

    @property
    def blocks_home_page(self) -> bool:
        claims = self.expectation.claims
        return any(claim.expected == BLOCKED and claim.glob in ("/", "/*", "*") for claim in claims)

    def for_output_of(self, source: Source | None) -> "Assignment":
        """For a source's built or served file. A crawler that the source names is no typo, even if missing there."""
        own, agents = self._replace(is_on_the_build=False), self.expectation.agents
        if source is None or not agents.tokens:
            return own
        try:
            agents.check([variant.robots for variant in source.variants])
        except InputError:
            return own
        agents = agents._replace(is_spelling_checked=True)
        return own._replace(expectation=self.expectation._replace(agents=agents))


class Target(NamedTuple):
    """A source, with its config and its expectations."""

    source: Source
    config: Config | None  # whose settings apply
    setup: Setup
    assignments: list[Assignment]
    ignored: list[str]  # rules, by [per-file-ignores]
    is_sample: bool = False  # it is in a folder such as examples/, and so is no site
    facts: SiteFacts | None = None  # what its source shows of the site around it
    read_site: "Callable[[], Site | None]" = lambda: None  # from those facts; most commits never need it

    @property
    def address(self) -> str | None:
        """The site's origin, by the config or else by its framework's."""
        if self.config and self.config.site:
            return self.config.site
        return self.facts.address if self.facts else None

    def with_serving_overruled(self, levels: Mapping[str, str]) -> "Target":
        """Turning a rule about serving off says that the file is served after all, as by a rewrite or a script."""
        serving = self.source.serving
        rule = "competing-sources" if serving.rival else "file-not-served"
        levels = levels_under(self.config, levels)
        if not (serving.advice or serving.doubt) or not (rule in self.ignored or levels.get(rule) == OFF):
            return self
        is_unread = self.source.kind == HANDLER
        if serving.may_be_replaced:
            serving = serving._replace(by_deploy="")
        overruled = serving._replace(
            is_overruled=True, winner="", doubt=None, is_made=True, is_unrelated=is_unread, elsewhere=()
        )
        return self._replace(source=self.source._replace(serving=overruled))

    def with_assignments(self, more: Iterable[Assignment]) -> "Target":
        """Each expectation counts once, and one in `more` replaces its own."""
        by_key = {assignment.key: assignment for assignment in (*self.assignments, *more)}
        return self._replace(assignments=list(by_key.values()))

    @property
    def configs(self) -> set[Config]:
        return set(filter(None, [self.config, *(assignment.config for assignment in self.assignments)]))


class Built(NamedTuple):
    """The folder of a built site."""

    folder: str
    config: Config | None  # whose settings and expectations apply, even from outside the folder


class Gaps(NamedTuple):
    """What discovery looked for and did not find."""

    unmatched: list[tuple[Config, PathGlob]]  # `files` entries
    without_robots: list[Config]  # whose expectations have no file to cover
    unbuilt: list[tuple[Config, str]]  # with a `site-dir` that is not built, each with what is wrong
    possible_configs: list[str]  # files that may have been meant as configs
    # All that --expect would be checked on, if none of it is the site's own.
    not_this_site: Sequence[str] = ()


class Project(NamedTuple):
    snapshot: Snapshot
    request: Request
    configs: Configs
    coverage: Coverage
    targets: dict[str, Target]  # by path, in order
    unreadable: dict[str, InputError]  # the files that would have been targets
    gaps: Gaps
    found: set[str]  # the targets that were asked for; any other is served in the place of one of these
    named: list[str]  # the files on the command line
    list_files: dict[str, frozenset[str]]  # for each URL list that was asked about, the files behind it
    built: Mapping[str, Built] = {}  # by the path of their robots.txt, whether or not it exists
    pointed_at: Collection[str] = ()  # the named files, and the robots.txt of built sites

    def is_sample(self, path: str) -> bool:
        return self.coverage.is_sample(path, self.pointed_at)

    def judge(self, target: Target, watch: Watch = unwatched) -> Judgement:
        configs = {url_list: config for config in target.configs for url_list in config.url_lists}
        return Judgement(
            target.source,
            [assignment.expectation for assignment in target.assignments],
            lambda url_list, site: self._read_list(configs[url_list], url_list),
            [assignment.expectation for assignment in target.assignments if assignment.is_on_the_build],
            watch,
        )

    def _read_list(self, config: Config, url_list: UrlList) -> Iterator[tuple[str, str]]:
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

    def environments_for(self, path: str) -> list[str]:
        return list(self.configs.setup(self.coverage.config_for(path), path).environments)

    def live_targets(self) -> list[Target]:
        """Those that can be what the live site serves. A copy, as in a build's folder, is no second one."""
        targets = [self.targets[path] for path in self.named if path in self.targets]
        if not targets:
            targets = [
                target
                for path, target in self.targets.items()
                if not (
                    target.is_sample or is_for_staging(target.source) or is_backup(os.path.basename(path))
                )
            ]
            targets = [target for target in targets if not target.source.serving.lost] or targets
        distinct: dict[tuple[Config | None, Hashable], Target] = {}
        for target in sorted(targets, key=lambda target: not target.source.serving.is_live):
            key = target.config, _directives(target.source)
            distinct[key] = distinct.get(key, target).with_assignments(target.assignments)
        return list(distinct.values())

    def require_readable(self) -> None:
        if self.unreadable:
            raise next(iter(self.unreadable.values()))

    def is_excluded(self, path: str) -> bool:
        return any(config.excludes(path) for config in self.configs.above(os.path.dirname(path)))


def _directives(source: Source) -> Hashable:
    """Equal for two sources that say the same in production. An undecided one is like no other."""
    variants = source.candidates(PRODUCTION)
    if any(variant.doubt for variant in variants):
        return source.path
    return tuple(
        tuple((line.name, line.value) for line in variant.robots.lines if line.kind != COMMENT)
        for variant in variants
    )

"""From a snapshot to a project: which files are checked, and what is asked of each."""

import os
import re
from contextlib import suppress

from robots_lint.errors import InputError, NotInClone, Position
from robots_lint.expectations.claims import parse_sentence
from robots_lint.files.paths import STDIN, STDIN_NAME, is_within, shown, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.assigning import assign
from robots_lint.project.config import Config
from robots_lint.project.configs import CONFIG_NAMES, Configs
from robots_lint.project.coverage import Coverage
from robots_lint.project.globs import PathGlob
from robots_lint.project.project import Assignment, Built, Gaps, Project, Request, Target
from robots_lint.protocol.content import has_agent_line
from robots_lint.sources.loading import read_source, unseen_source
from robots_lint.sources.names import (
    ROBOTS_TXT,
    is_backup,
    is_program,
    is_robots_template,
    may_be_source,
    program_kind,
)
from robots_lint.sources.reading import text_source
from robots_lint.sources.source import Setup

_MAY_MATTER = re.compile(r"(?i)rob|pyproject|next-sitemap").search


def discover(snapshot: Snapshot, request: Request, earlier: Project | None = None) -> Project:
    """A file of the `earlier` project stays a target, even if it no longer looks like a robots.txt."""
    return _Search(Configs(snapshot, request.config), earlier.targets if earlier else {}, ()).run(request)


def discover_earlier(snapshot: Snapshot, request: Request) -> Project:
    """The project before a change. What was broken then is left out, as the change may mend it."""
    paths = [(request.stdin_name or STDIN_NAME) if path == STDIN else path for path in _paths(request)]
    configs = Configs(snapshot, request.config, forgiving=True)
    return _Search(configs, {}, (InputError,)).run(request._replace(paths=paths, stdin_name=None))


def discover_with(configs: Configs, request: Request) -> Project:
    return _Search(configs, {}, ()).run(request)


def empty_target(snapshot: Snapshot, request: Request, path: str) -> tuple[Project, Target]:
    """What is expected of a file that is not there."""
    search = _Search(Configs(snapshot, request.config), {}, ())
    search.absent = snapshot.locate(path)
    project = search.run(request._replace(paths=[STDIN], stdin_name=path))
    return project, project.targets[search.absent]


def _paths(request: Request) -> list[str]:
    if request.stdin_name is None or STDIN in request.paths:
        return list(request.paths)
    if request.paths:
        raise InputError('--stdin-filename needs "-" among the paths')
    return [STDIN]


class _Search:
    def __init__(
        self, configs: Configs, known: dict[str, Target], forgiven: tuple[type[Exception], ...]
    ) -> None:
        self._snapshot, self._configs, self._coverage = configs.snapshot, configs, Coverage(configs)
        self._known, self._forgiven = known, forgiven
        self._found: set[str] = set()
        self._named: list[str] = []
        self._by_name: set[str] = set()
        self._piped = ""
        self.absent = ""  # a path that is read as an empty file
        self._unreadable: dict[str, InputError] = {}
        self._gaps = Gaps([], [], [], [])
        self._needing_a_file: dict[Config, None] = {}
        self._searched_for_configs: set[str] = set()
        self._walks: dict[str, list[str]] = {}
        self._naming_a_site: dict[Config, None] = {}
        self._built: dict[str, Built] = {}

    def run(self, request: Request) -> Project:
        paths = _paths(request)
        if request.folder or not paths:
            self._scan(request.folder or self._configs.cwd, whole_config=True)
        for path in paths:
            with suppress(*self._forgiven):
                self._add_path(path, request.stdin_name)
        if request.reads_sites and (request.site_dir is not None or self._naming_a_site):
            with suppress(*self._forgiven):
                self._add_sites(request.site_dir)
        targets = self._targets(request)
        self._require_files(request)
        return Project(
            self._snapshot,
            request,
            self._configs,
            self._coverage,
            targets,
            self._unreadable,
            self._gaps,
            self._found,
            self._named,
            {},
            self._built,
        )

    def _add_sites(self, named: str | None) -> None:
        from robots_lint.project.built import find_sites

        self._built, unbuilt = find_sites(self._configs, named, self._naming_a_site)
        self._gaps.unbuilt.extend(unbuilt)
        for path, built in self._built.items():
            self._coverage.add(filter(None, [built.config]))
            if self._snapshot.has(path):
                self._found.add(path)

    def _add_path(self, path: str, stdin_name: str | None) -> None:
        if not path:
            raise InputError("a path is empty")
        if path == STDIN:
            self._piped = self._snapshot.locate(stdin_name or STDIN_NAME)
            return self._add_named(self._piped)
        self._configs.confine_named(path)
        if self._snapshot.is_folder(path):
            return self._scan(self._snapshot.resolve(path), whole_config=False)
        if not path.endswith(".toml"):
            return self._add_named(self._snapshot.locate(path))
        config = self._configs.named(path)
        if os.path.basename(path) not in CONFIG_NAMES and not self._configs.is_alone:
            raise InputError(f"{shown(path)} is not named as a config; pass it with --config")
        return self._scan(config.folder, whole_config=True, nested=False)

    def _add_named(self, path: str) -> None:
        self._named.append(path)
        self._by_name.add(path)
        self._found.add(path)
        self._look_for_configs_above(path)

    def _look_for_configs_above(self, path: str) -> None:
        folder = os.path.dirname(path)
        root = self._configs.root_for(folder)
        for above in (above for above in upwards(folder) if is_within(above, root)):
            if above not in self._searched_for_configs:
                self._searched_for_configs.add(above)
                for name in filter(_MAY_MATTER, self._snapshot.names(above)):
                    self._gaps.possible_configs.append(os.path.join(above, name))

    def _scan(self, folder: str, *, whole_config: bool, nested: bool = True) -> None:
        """With `whole_config`, what the folder's config names outside the folder is added too."""
        above, root = self._configs.above(folder), self._configs.root_for(folder)
        configs = dict.fromkeys(above)
        if folder != root:
            self._look_for_configs_above(folder)
        for path in sorted(self._snapshot.listing(folder, _MAY_MATTER)):
            if self._is_excluded(path, folder):
                continue
            governing = self._configs.above(os.path.dirname(path))
            if nested or governing == above:
                configs |= dict.fromkeys(governing)
                self._gaps.possible_configs.append(path)
                if may_be_source(path) and self._is_robots(path, root):
                    self._found.add(path)
        self._coverage.add(configs)
        for config in configs:
            is_only = config is self._configs.only
            inside = is_within(config.folder, folder) and not is_only
            for glob in config.named:
                with suppress(*self._forgiven):
                    if inside or (whole_config and config in above[:1]):
                        self._add_glob(glob, config, None)
                    elif is_within(glob.base, folder) or (glob.rest and is_within(folder, glob.base)):
                        self._add_glob(glob, config, folder)
            if inside or is_only:
                self._needing_a_file[config] = None
            if config.site_dir and (
                inside or (whole_config and config in above[:1]) or is_within(config.site_dir.path, folder)
            ):
                self._naming_a_site[config] = None

    def _is_excluded(self, path: str, folder: str) -> bool:
        """From the top down, so that a config in an excluded folder is never read."""
        steps = [above for above in upwards(os.path.dirname(path)) if is_within(above, folder)]
        return any(
            # Whoever runs inside an excluded folder means to check it.
            glob.matches(path) and not glob.matches(folder)
            for step in reversed(steps)
            for config in self._configs.above(step)[: None if step == folder else 1]
            for glob in config.exclude
        )

    def _is_robots(self, path: str, root: str, *, by_name: bool = False) -> bool:
        snapshot = self._snapshot
        if not snapshot.has(path) or snapshot.is_folder(path):
            return False
        try:
            snapshot.confine(path, root)
            name = os.path.basename(path)
            if (
                by_name
                or name == ROBOTS_TXT
                or is_robots_template(name)
                or (path in self._known and not is_program(name))
            ):
                self._by_name.update([path] * by_name)
                return True
            start = snapshot.read_start(path) if snapshot.is_file(path) else b""
            return bool(program_kind(path, start, named=False)) if is_program(name) else has_agent_line(start)
        except NotInClone:
            return False
        except InputError as error:
            self._unreadable[path] = error
            return True

    def _add_glob(self, glob: PathGlob, config: Config, within: str | None) -> None:
        root = self._configs.root_for(config.folder)
        try:
            self._snapshot.confine(glob.base, root)
        except InputError as error:
            raise error.at(glob.origin.position) from None
        candidates = [glob.base]
        if self._snapshot.is_folder(glob.base):
            if glob.base not in self._walks:
                self._walks[glob.base] = list(self._snapshot.walk(glob.base, root))
            # An exclude gives way only to a glob that starts inside it.
            excluded = [other for other in config.exclude if not other.matches(glob.base)]
            candidates = [
                path
                for path in self._walks[glob.base]
                if (glob.names(path) or (may_be_source(path) and glob.matches(path)))
                and not any(other.matches(path) for other in excluded)
            ]
        found = [path for path in candidates if self._is_robots(path, root, by_name=glob.names(path))]
        self._found.update(path for path in found if within is None or is_within(path, within))
        if not found:
            self._gaps.unmatched.append((config, glob))

    def _require_files(self, request: Request) -> None:
        live = (path for path in self._found if not is_backup(os.path.basename(path)))
        served = {config for path in live for config in self._coverage.keepers(path)}
        # A built site answers for itself, whether or not this run reads it.
        served |= {built.config for built in self._built.values() if built.config}
        served |= {config for config in self._needing_a_file if config.site_dir and request.site_dir is None}
        for config in self._needing_a_file:
            if config.unscoped and config not in served:
                self._gaps.without_robots.append(config)

    def _targets(self, request: Request) -> dict[str, Target]:
        targets, pending = {}, sorted(self._found)
        for path in pending:
            with suppress(*self._forgiven):
                target = self._target(path, request)
                if target is None:
                    continue
                serving = target.source.serving
                if serving.is_unrelated and path not in self._by_name:
                    self._found.discard(path)
                    continue
                targets[path] = target
                if (
                    serving.winner
                    and target.assignments
                    and serving.winner not in self._found
                    and serving.winner not in pending[len(self._found) :]
                ):
                    pending.append(serving.winner)
        if self._built:
            from robots_lint.project.built import as_built

            targets = as_built(targets, self._built)
        return assign(dict(sorted(targets.items())), self._built, self._by_name)

    def _target(self, path: str, request: Request) -> Target | None:
        config = self._built[path].config if path in self._built else self._coverage.config_for(path)
        setup, ignored = self._configs.setup(config, path), config.ignored(path) if config else []
        extra = _parse_sentences(request, config, setup)
        if path in self._unreadable:
            return None
        try:
            if path == self.absent:
                source = text_source(b"", shown(path), templates=False)._replace(path=path)
            else:
                source = read_source(self._snapshot, path, setup, piped=path == self._piped)
        except NotInClone as error:
            self._snapshot.notes.append(f"{error}, so it is not checked")
            if not self._configs.unseen.isdisjoint(upwards(path)):
                return None
            source = unseen_source(path, str(error))
        except InputError as error:
            self._unreadable[path] = error
            return None
        covering = self._coverage.covering(path)
        assignments = [Assignment(stated.expectation, stated.config, stated.number) for stated in covering]
        return Target(source, config, setup, [*assignments, *extra], ignored).taken_at_its_word(
            request.levels
        )


def _parse_sentences(request: Request, config: Config | None, setup: Setup) -> list[Assignment]:
    sets, site = (config.sets, config.site) if config else ({}, None)
    try:
        parsed = [
            parse_sentence(sentence, sets, site, None, setup.environments) for sentence in request.sentences
        ]
    except InputError as error:
        raise error.at(Position("--expect")) from None
    return [Assignment(expectation, None, number) for number, expectation in enumerate(parsed)]

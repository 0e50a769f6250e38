"""From a snapshot to a project: which files are checked, and what is asked of each."""

import os
import re
from collections.abc import Collection
from contextlib import suppress

from robots_lint.errors import InputError, NotInClone, Position
from robots_lint.expectations.claims import parse_sentence
from robots_lint.files.paths import CONFIG_NAMES, ROBOTS_TXT, STDIN, STDIN_NAME, is_within, shown, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.assigning import assign
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.project.coverage import Coverage
from robots_lint.project.globs import PathGlob
from robots_lint.project.project import Assignment, Built, Gaps, Project, Request, Target
from robots_lint.project.source_site import with_site_facts
from robots_lint.protocol.content import has_agent_line
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.mentions import mentions_below
from robots_lint.sources.loading import read_source, unseen_source
from robots_lint.sources.names import (
    is_backup,
    is_in_output_folder,
    is_misnamed,
    is_program,
    is_robots_template,
    is_web_page,
    may_be_source,
    program_kind,
    source_words,
)
from robots_lint.sources.reading import LIMIT, sources_near, text_source
from robots_lint.sources.source import HANDLER, Setup, Source


def discover(snapshot: Snapshot, request: Request, earlier: Project | None = None) -> Project:
    """A file of the `earlier` project stays a target, even if it no longer looks like a robots.txt."""
    known = earlier.targets if earlier else ()
    return _Search(Configs(snapshot, request.config), request, known=known).run()


def discover_earlier(snapshot: Snapshot, request: Request) -> Project:
    """The project before a change. What was broken then is left out, as the change may fix it."""
    stdin_name = request.stdin_name or STDIN_NAME
    paths = [stdin_name if path == STDIN else path for path in _paths(request)]
    configs = Configs(snapshot, request.config, forgiving=True)
    return _Search(configs, request._replace(paths=paths, stdin_name=None)).run()


def empty_target(snapshot: Snapshot, request: Request, path: str) -> tuple[Project, Target]:
    """What is expected of a file that is not there."""
    request = request._replace(paths=[STDIN], stdin_name=path)
    project = _Search(Configs(snapshot, request.config), request, stdin_is_empty=True).run()
    return project, project.targets[snapshot.locate(path)]


def _paths(request: Request) -> list[str]:
    if request.stdin_name is None or STDIN in request.paths:
        return list(request.paths)
    if request.paths:
        raise InputError('--stdin-filename needs "-" among the paths')
    return [STDIN]


class _Search:
    def __init__(
        self, configs: Configs, request: Request, *, known: Collection[str] = (), stdin_is_empty: bool = False
    ) -> None:
        self._snapshot, self._configs, self._coverage = configs.snapshot, configs, Coverage(configs)
        self._request, self._known, self._stdin_is_empty = request, known, stdin_is_empty
        self._forgiven = (InputError,) if configs.forgiving else ()
        # A quick test of a name. Those of the configs have "rob" in them too.
        words = "|".join(map(re.escape, [*source_words(), "pyproject"]))
        self._may_matter = re.compile(f"(?i){words}").search

        self._found: set[str] = set()
        self._named: list[str] = []  # on the command line
        self._by_name: set[str] = set()  # there, or under a config's `files`
        self._pointed_at: list[str] = []  # those on the command line, and the robots.txt of built sites
        self._piped = ""  # the path that standard input stands in for
        self._unreadable: dict[str, InputError] = {}
        self._gaps = Gaps([], [], [], [])
        self._built: dict[str, Built] = {}
        self._needing_a_file: dict[Config, None] = {}
        self._naming_a_site: dict[Config, None] = {}
        self._searched_for_configs: set[str] = set()
        self._walks: dict[str, list[str]] = {}

    def run(self) -> Project:
        request = self._request
        paths = _paths(request)
        if request.folder or not paths:
            self._scan(request.folder or self._configs.cwd, whole_config=True)
        for path in paths:
            with suppress(*self._forgiven):
                self._add_path(path)
        if request.reads_sites and (request.site_dir is not None or self._naming_a_site):
            with suppress(*self._forgiven):
                self._add_sites()
        targets = self._targets()
        self._require_files(targets)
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
            self._pointed_at,
        )

    def _add_sites(self) -> None:
        from robots_lint.project.built import find_sites

        self._built, unbuilt = find_sites(self._configs, self._request.site_dir, self._naming_a_site)
        self._gaps.unbuilt.extend(unbuilt)
        for path, built in self._built.items():
            self._coverage.add(filter(None, [built.config]))
            self._pointed_at.append(path)
            if self._snapshot.has(path):
                self._found.add(path)

    def _add_path(self, path: str) -> None:
        if not path:
            raise InputError("a path is empty")
        if path == STDIN:
            self._piped = self._snapshot.locate(self._request.stdin_name or STDIN_NAME)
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
        self._pointed_at.append(path)
        self._by_name.add(path)
        self._found.add(path)
        self._look_for_configs_above(path)

    def _look_for_configs_above(self, path: str) -> None:
        folder = os.path.dirname(path)
        root = self._configs.root_for(folder)
        for above in upwards(folder):
            if is_within(above, root) and above not in self._searched_for_configs:
                self._searched_for_configs.add(above)
                for name in filter(self._may_matter, self._snapshot.names(above)):
                    self._gaps.possible_configs.append(os.path.join(above, name))

    def _scan(self, folder: str, *, whole_config: bool, nested: bool = True) -> None:
        """With `whole_config`, what the folder's config names outside the folder is added too."""
        above, root = self._configs.above(folder), self._configs.root_for(folder)
        configs = dict.fromkeys(above)
        if folder != root:
            self._look_for_configs_above(folder)
        self._configs.searched.append(folder)

        def is_searched(path: str) -> bool:
            if not self._request.skipped.isdisjoint(upwards(path)) or self._is_excluded(path, folder):
                return False
            return nested or self._configs.above(os.path.dirname(path)) == above

        for path in filter(is_searched, sorted(self._snapshot.listing(folder, self._may_matter))):
            configs |= dict.fromkeys(self._configs.above(os.path.dirname(path)))
            self._gaps.possible_configs.append(path)
            is_compiled = is_program(os.path.basename(path)) and is_in_output_folder(shown(path, folder))
            if may_be_source(path) and not is_compiled and self._is_robots(path, root):
                self._found.add(path)
        self._coverage.add(configs)
        for mention in filter(is_searched, mentions_below(self._snapshot, folder)):
            if not self._coverage.is_sample(mention, self._pointed_at):
                setup = self._configs.setup(self._coverage.config_for(mention), mention)
                near = sources_near(self._snapshot, mention, setup)
                self._found.update(path for path in near if is_within(path, folder) and is_searched(path))
        for config in configs:
            is_only = config is self._configs.only
            is_inside = is_within(config.folder, folder) and not is_only
            if is_inside or is_only:
                self._needing_a_file[config] = None
            is_whole = is_inside or (whole_config and config is self._configs.nearest(folder))
            self._add_what_it_names(config, None if is_whole else folder)

    def _add_what_it_names(self, config: Config, within: str | None) -> None:
        """A config's `files` and `site-dir`; with `within`, only those in that folder."""
        for glob in config.named:
            if within is None or is_within(glob.base, within) or (glob.rest and is_within(within, glob.base)):
                with suppress(*self._forgiven):
                    self._add_glob(glob, config, within)
        if config.site_dir and (within is None or is_within(config.site_dir.path, within)):
            self._naming_a_site[config] = None

    def _is_excluded(self, path: str, folder: str) -> bool:
        """From the top down, so that a config in an excluded folder is never read."""
        steps = [above for above in upwards(os.path.dirname(path)) if is_within(above, folder)]
        for step in reversed(steps):
            # Whoever runs inside an excluded folder means to check it.
            globs = (glob for config in self._configs.above(step) for glob in config.exclude)
            if any(glob.matches(path) and not glob.matches(folder) for glob in globs):
                return True
        return False

    def _is_robots(self, path: str, root: str, *, by_name: bool = False) -> bool:
        if not self._snapshot.has(path) or self._snapshot.is_folder(path):
            return False
        try:
            self._snapshot.confine(path, root)
            if by_name:
                self._by_name.add(path)
            return by_name or self._looks_like_robots(path)
        except NotInClone:
            return True  # nothing rules it out
        except InputError as error:
            self._unreadable[path] = error
            return True

    def _looks_like_robots(self, path: str) -> bool:
        name = os.path.basename(path)
        if name == ROBOTS_TXT or (path in self._known and not is_program(name)):
            return True
        start = self._snapshot.read_start(path) if self._snapshot.is_file(path) else b""
        if is_robots_template(name):
            return has_agent_line(start) or not is_web_page(name, start)
        return bool(program_kind(path, start, named=False)) if is_program(name) else has_agent_line(start)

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

    def _require_files(self, targets: dict[str, Target]) -> None:
        served = {
            config
            for path in self._found
            for config in self._coverage.unscoped_configs(path)
            if self._speaks_for(config.folder, path, targets.get(path))
        }
        cwd = self._configs.cwd
        if self._request.sentences and not self._request.paths and self._found:
            others = [path for path in self._found if not self._speaks_for(cwd, path, targets.get(path))]
            if len(others) == len(self._found):
                self._gaps = self._gaps._replace(not_this_site=sorted(others))
        # A built site answers for itself, whether or not this run reads it.
        served |= {built.config for built in self._built.values() if built.config}
        if self._request.site_dir is None:
            served |= {config for config in self._needing_a_file if config.site_dir}
        for config in self._needing_a_file:
            if config.unscoped and config not in served:
                self._gaps.without_robots.append(config)

    def _speaks_for(self, folder: str, path: str, target: Target | None) -> bool:
        """Whether a file can be the robots.txt that is looked for in a folder: no backup, sample or other site's."""
        if is_backup(os.path.basename(path)) or self._coverage.is_sample(path, self._pointed_at):
            return False
        if target is None or target.source.serving.site in ("", folder) or path in self._by_name:
            return True
        site = find_site(self._snapshot.public, os.path.join(folder, ROBOTS_TXT), folder)
        return site is None or not site.has_pages_of_its_own or path in self._built

    def _targets(self) -> dict[str, Target]:
        targets, pending, queued = {}, sorted(self._found), set(self._found)
        for path in pending:
            target = None
            with suppress(*self._forgiven):
                target = self._target(path)
            if target is None:
                continue
            serving = target.source.serving
            if serving.is_unrelated and path not in self._by_name:
                self._found.discard(path)
                continue
            targets[path] = target
            # The expectations are judged on the source that is served in its place.
            for assignment in target.assignments:
                winner = serving.in_environment(assignment.expectation.environment).winner
                if winner and winner not in queued:
                    queued.add(winner)
                    pending.append(winner)
        for path in _doubled_stand_ins(targets):
            if path not in self._by_name:
                del targets[path]
                self._found.discard(path)
        if self._built:
            from robots_lint.project.built import as_built

            targets = as_built(targets, self._built)
        return assign(dict(sorted(targets.items())), self._built, self._by_name)

    def _target(self, path: str) -> Target | None:
        config = self._built[path].config if path in self._built else self._coverage.config_for(path)
        setup = self._configs.setup(config, path)
        from_sentences = _parse_sentences(self._request, config, setup)
        if path in self._unreadable:
            return None
        try:
            source = self._read(path, setup)
        except InputError as error:
            self._unreadable[path] = error
            return None
        if source is None:
            return None
        covering = self._coverage.covering(path)
        assignments = [Assignment(stated.expectation, stated.config, stated.number) for stated in covering]
        ignored = config.ignored(path) if config else []
        if self._coverage.is_sample(path, self._pointed_at):
            source = source._replace(serving=source.serving._replace(doubt=None))
            return Target(source, config, setup, [], ignored, is_sample=True)
        if is_misnamed(os.path.basename(path)) and self._is_named_in_code(path):
            source = source._replace(serving=source.serving._replace(is_named_in_code=True))
        target = Target(source, config, setup, [*assignments, *from_sentences], ignored)
        return with_site_facts(self._snapshot, target.with_serving_overruled(self._request.levels))

    def _is_named_in_code(self, path: str) -> bool:
        """Whether a route or a server's config for robots.txt also has this file's name."""
        name = re.compile(rb"""[/'"`]%s['"`;\s]""" % re.escape(os.fsencode(os.path.basename(path))))
        mentions = mentions_below(self._snapshot, self._configs.root_for(os.path.dirname(path)))
        programs = (other for other in sorted(self._found) if is_program(os.path.basename(other)))
        for mention in (*mentions, *programs):
            with suppress(InputError):
                if name.search(self._snapshot.read(mention, LIMIT, "a source file")):
                    return True
        return False

    def _read(self, path: str, setup: Setup) -> Source | None:
        """None where a partial clone lacks both the source and its config, as for another team's application."""
        if path == self._piped and self._stdin_is_empty:
            return text_source(b"", shown(path), templates=False)._replace(path=path)
        unseen_config = self._configs.why_unseen(path)
        try:
            source = read_source(self._snapshot, path, setup, piped=path == self._piped)
        except NotInClone as error:
            self._snapshot.notes.append(f"{error}, so it is not checked")
            return None if unseen_config else unseen_source(path, str(error))
        if unseen_config:
            raise InputError(
                f"cannot tell what is expected of {shown(path)}: {unseen_config}; add it to the sparse checkout"
            )
        return source


def _doubled_stand_ins(targets: dict[str, Target]) -> list[str]:
    """A handler that cannot be read stands for its site only until a file there is in doubt because of it."""
    sources = [target.source for target in targets.values() if not target.is_sample]
    doubts = [source.serving.doubt for source in sources if source.kind != HANDLER]
    reported = {doubt.at.name for doubt in doubts if doubt and doubt.at}
    return [source.path for source in sources if source.kind == HANDLER and source.label in reported]


def _parse_sentences(request: Request, config: Config | None, setup: Setup) -> list[Assignment]:
    sets, site = (config.sets, config.site) if config else ({}, None)
    try:
        parsed = [
            parse_sentence(sentence, sets, site, None, setup.environments) for sentence in request.sentences
        ]
    except InputError as error:
        raise error.at(Position("--expect")) from None
    return [Assignment(expectation, None, number) for number, expectation in enumerate(parsed)]

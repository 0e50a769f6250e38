"""Which files a run checks, and which expectations cover each."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from robots_lint._typing import TYPE_CHECKING, NamedTuple
from robots_lint.errors import InputError
from robots_lint.project import files
from robots_lint.project.workspace import CONFIG_NAMES, CONFIG_SLIPS, Workspace, git_root
from robots_lint.protocol.content import has_agent_line
from robots_lint.protocol.names import ROBOTS_TXT, is_backup, may_be_robots
from robots_lint.text import quote

if TYPE_CHECKING:
    from robots_lint.expectations.claims import Expectation, Origin
    from robots_lint.project.config import Config
    from robots_lint.project.globs import PathGlob

SKIPPED = ("node_modules", ".git", ".hg", ".svn", ".jj", ".venv", "venv", ".tox", ".nox", "__pycache__")


class Target:
    """A file to check, under its absolute path. Without `lint`, only its expectations are."""

    def __init__(
        self, path: str, config: Config | None, expectations: list[Expectation], stdin: bool, lint: bool
    ) -> None:
        self.path, self.name = path, files.shown(path)
        self.config, self.expectations = config, expectations
        self.stdin, self.lint = stdin, lint
        self.source = files.STDIN if stdin else os.path.realpath(path)  # the same for links to one file


class Missing(NamedTuple):
    origin: Origin
    message: str
    help: str


def walk(folder: str, links_within: str | None = None) -> Iterator[str]:
    """Links to folders are followed only if they stay in `links_within`, and not inside another link."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if name not in SKIPPED and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        yield from (os.path.join(parent, name) for name in sorted(names))
        for link in filter(os.path.islink, (os.path.join(parent, name) for name in folders)):
            real = os.path.realpath(link)
            if links_within and files.is_within(real, links_within) and not files.is_within(parent, real):
                yield from walk(link)


class Selection:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.configs: dict[Config, None] = {}  # all that have a say, in the order found
        self.missing: list[Missing] = []
        self.named: list[str] = []  # the files given on the command line
        self.scanned: list[tuple[str, list[PathGlob]]] = []  # folders, with the globs excluded below them
        self._paths: dict[str, None] = {}
        self._stdin: str | None = None

    def add(self, paths: Sequence[str], stdin_name: str | None = None) -> Selection:
        if stdin_name is not None and files.STDIN not in paths:
            if paths:
                raise InputError('--stdin-filename needs "-" among the paths')
            paths = [files.STDIN]
        if not paths:
            self.scan(self.workspace.cwd, whole_config=True)
        for path in paths:
            if path == files.STDIN:
                self._stdin = files.locate(stdin_name or files.STDIN_NAME)
                self._add_named(self._stdin)
                continue
            if not path:
                raise InputError("a path is empty")
            self.workspace.confine_named(path)
            if os.path.isdir(path):
                self.scan(os.path.realpath(path), whole_config=False)
            elif path.endswith(".toml"):
                self._add_config(path)
            else:
                self._add_named(files.locate(path))
        return self

    def _add_named(self, path: str) -> None:
        self.named.append(path)
        self._paths[path] = None

    def _add_config(self, path: str) -> None:
        config = self.workspace.named_config(path)
        if os.path.basename(path) not in CONFIG_NAMES and not self.workspace.only:
            raise InputError(f"{files.shown(path)} is not named as a config; pass it with --config")
        self.scan(config.folder, whole_config=True, nested=False)

    def scan(self, folder: str, *, whole_config: bool, nested: bool = True) -> None:
        """With `whole_config`, what the folder's config names outside the folder is added too."""
        listing = self.list_files(folder)
        above = self.workspace.configs_above(folder)
        # Whoever runs inside an excluded folder means to check it.
        excluded = [glob for config in above for glob in config.exclude if not glob.matches(folder)]
        below = [] if self.workspace.only else self._nested_configs(folder, listing, excluded)
        self.scanned.append((folder, excluded))
        configs = [*above, *(below if nested else ())]
        self.configs |= dict.fromkeys(configs)
        active = self.active(configs)
        root = self.workspace.root_for(folder)
        for path in listing:
            if not may_be_robots(os.path.basename(path)) or any(glob.matches(path) for glob in excluded):
                continue
            if (nested or self.workspace.governing(path) not in below) and self._is_robots(path, root):
                self._paths[path] = None
        for config in active:
            inside = files.is_within(config.folder, folder) or config is self.workspace.only
            for glob in config.named:
                if (inside and config is not self.workspace.only) or (whole_config and config in above[:1]):
                    self._add_glob(glob, config, None)
                elif files.is_within(glob.base, folder) or (glob.rest and files.is_within(folder, glob.base)):
                    self._add_glob(glob, config, folder)
            if inside:
                self._require_a_file(config)

    def _nested_configs(self, folder: str, listing: list[str], excluded: list[PathGlob]) -> list[Config]:
        found: dict[Config, None] = {}
        for path in sorted(
            (path for path in listing if path.endswith(CONFIG_NAMES + CONFIG_SLIPS)), key=os.path.dirname
        ):
            if os.path.dirname(path) == folder or any(glob.matches(path) for glob in excluded):
                continue
            config = self.workspace.config_in(os.path.dirname(path))
            if config and config not in found:
                found[config] = None
                excluded += config.exclude
        return list(found)

    def _is_robots(self, path: str, root: str, *, by_name: bool = False) -> bool:
        if not self.is_present(path) or os.path.isdir(path) or not self.is_wanted(path):
            return False
        files.confine(path, root)
        if by_name or os.path.basename(path) == ROBOTS_TXT:
            return True
        return os.path.exists(path) and (has_agent_line(files.read_start(path)) or self.was_robots(path))

    def _add_glob(self, glob: PathGlob, config: Config, within: str | None) -> None:
        root = self.workspace.root_for(config.folder)
        try:
            files.confine(glob.base, root)
        except InputError as error:
            raise error.at(str(glob.origin)) from None
        candidates = [glob.base]
        if os.path.isdir(glob.base):
            # An exclude gives way only to a glob that starts inside it.
            excluded = [other for other in config.exclude if not other.matches(glob.base)]
            candidates = [
                path
                for path in walk(glob.base, root)
                if (glob.names(path) or (may_be_robots(os.path.basename(path)) and glob.matches(path)))
                and not any(other.matches(path) for other in excluded)
            ]
        found = [path for path in candidates if self._is_robots(path, root, by_name=glob.names(path))]
        self._paths |= dict.fromkeys(
            path for path in found if within is None or files.is_within(path, within)
        )
        message = f"{quote(glob.text)} matches no file"
        if not found and not any(
            (m.origin.path, m.message) == (glob.origin.path, message) for m in self.missing
        ):
            self.missing.append(Missing(glob.origin, message, self.advice(glob.base)))

    def _require_a_file(self, config: Config) -> None:
        origins = [
            origin
            for scoped in config.expectations
            if not scoped.files and (origin := scoped.expectation.origin)
        ]
        live = (path for path in self._paths if not is_backup(os.path.basename(path)))
        if origins and not any(self._governs(config, path) for path in live):
            what = (
                "this expectation" if len(origins) == 1 else f"this expectation and {len(origins) - 1:,} more"
            )
            message = f"there is no robots.txt for {what}, and without one crawlers may fetch everything"
            self.missing.append(Missing(origins[0], message, self.advice(None)))

    def covering(self, path: str) -> list[Expectation]:
        return [
            scoped.expectation
            for config in self.active(list(self.configs))
            for scoped in config.expectations
            if (
                any(glob.matches(path) for glob in scoped.files)
                if scoped.files
                else self._governs(config, path)
            )
        ]

    def _governs(self, config: Config, path: str) -> bool:
        """Whether a config's expectations without `files` apply to a file."""
        if self._adopts(config, path):
            return True
        excluded = any(glob.matches(path) for glob in config.exclude)
        named = any(glob.matches(path) for glob in config.files)
        return self.workspace.governing(path) is config and (named or not excluded)

    def _adopts(self, config: Config, path: str) -> bool:
        """Whether a config names a file that is not below it: `../dist/robots.txt`, or one in a submodule."""
        named = any(glob.matches(path) for glob in config.files)
        return named and config not in self.workspace.configs_above(os.path.dirname(path))

    def targets(self) -> list[Target]:
        found = []
        for path in sorted(self._paths):
            # A config that git ignores is in no listing, and governs all the same.
            self.configs |= dict.fromkeys(self.workspace.configs_above(os.path.dirname(path)))
            stdin = path == self._stdin
            config = self.workspace.governing(path) or next(
                (c for c in self.configs if self._adopts(c, path)), None
            )
            found.append(Target(path, config, self.covering(path), stdin, self.is_linted(path)))
        return found

    # A commit narrows what follows; see `staged.py`.

    def list_files(self, folder: str) -> list[str]:
        if root := git_root(folder):
            from robots_lint.project.git import Git, GitError

            try:
                git = Git(root)
                listing = git.files(folder)
                if folder == root or not git.ignores(folder):
                    return listing
            except GitError:
                pass  # no git, or a repository that it distrusts
        return list(walk(folder))

    def active(self, configs: list[Config]) -> list[Config]:
        return configs

    def is_present(self, path: str) -> bool:
        return os.path.lexists(path)

    def is_wanted(self, path: str) -> bool:
        return True

    def was_robots(self, path: str) -> bool:
        return False

    def is_linted(self, path: str) -> bool:
        return True

    def advice(self, path: str | None) -> str:
        return "restore or build the file, or check the paths under `files` and `exclude`"

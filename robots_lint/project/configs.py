"""Which configs are above a file, and where the project ends."""

import os

from robots_lint.errors import InputError, NotInClone
from robots_lint.files.paths import (
    CONFIG_NAMES,
    LOCK_NAME,
    PYPROJECT,
    STDIN,
    current_folder,
    git_root,
    is_within,
    shown,
    upwards,
)
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.config import LIMIT, Config, project_root, read_config
from robots_lint.protocol.urls import is_address
from robots_lint.sources.source import Setup

_REFUSED_TYPOS = ("robots_lint.toml", ".robots_lint.toml", "robotslint.toml", "robot-lint.toml")


def mentions_this_tool(pyproject: bytes) -> bool:
    """In any encoding, and with a likely typo. Any other pyproject.toml is left alone, even a broken one."""
    return b"robotlint" in pyproject.lower().translate(None, b"\0-_s")


class Configs:
    """With `only`, that file alone governs everything. If `forgiving`, a broken config counts as none."""

    def __init__(self, snapshot: Snapshot, only: str | None = None, *, forgiving: bool = False) -> None:
        self.snapshot, self.cwd = snapshot, current_folder()
        self.is_alone, self.forgiving = only is not None, forgiving
        self.unseen: dict[str, NotInClone] = {}  # the folders whose config a partial clone lacks
        self.left_out: list[str] = []  # configs that only the disk has
        self.searched: list[str] = []  # the folders in which the run looks for sources
        self._by_path: dict[str, Config | None] = {}
        self._above: dict[str, tuple[Config, ...]] = {}
        self.only: Config | None = None
        try:
            self.only = None if only is None else self.named(only)
        except InputError:
            if not forgiving:
                raise

    def named(self, path: str) -> Config:
        if path != STDIN:
            self.confine_named(path)
            path = self.snapshot.locate(path)
        config = self._load(path)
        if config is None:
            raise InputError(f"{shown(path)} has no [tool.robots-lint] table")
        return config

    def above(self, folder: str) -> tuple[Config, ...]:
        """The nearest first, up to the root of the git work tree."""
        if self.is_alone:
            return (self.only,) if self.only else ()
        if folder not in self._above:
            parent = os.path.dirname(folder)
            is_top = parent == folder or os.path.exists(os.path.join(folder, ".git"))
            outer = () if is_top else self.above(parent)
            self._above[folder] = (*self._find_in(folder, nested=bool(outer)), *outer)
        return self._above[folder]

    def in_folder(self, folder: str) -> Config | None:
        nearest = self.nearest(folder)
        return nearest if nearest and nearest.folder == folder else None

    def nearest(self, folder: str) -> Config | None:
        return next(iter(self.above(folder)), None)

    def governing(self, path: str) -> Config | None:
        folder = self.cwd if path == STDIN else os.path.dirname(self.snapshot.locate(path))
        return self.nearest(folder)

    def why_unseen(self, path: str) -> NotInClone | None:
        """The error for a config above the path that a partial clone lacks."""
        return next((self.unseen[folder] for folder in upwards(path) if folder in self.unseen), None)

    @property
    def root(self) -> str:
        """The root of the current folder's project. The lock is there."""
        return self.root_for(self.cwd)

    def root_for(self, folder: str) -> str:
        """The git work tree; else the config's, the lock's or the current folder, whichever holds most."""
        if root := git_root(folder):
            return root
        config = self.nearest(folder)
        locked = (place for place in upwards(self.cwd) if os.path.isfile(os.path.join(place, LOCK_NAME)))
        candidates = [next(locked, self.cwd), config.folder if config else folder]
        return min((root for root in candidates if is_within(folder, root)), key=len, default=folder)

    def setup(self, config: Config | None, path: str) -> Setup:
        """The settings with which a file is read under this config."""
        root = self.root_for(os.path.dirname(self.snapshot.locate(path)))
        if config is None:
            is_searched = any(is_within(os.path.abspath(path), folder) for folder in self.searched)
            return Setup(root, is_project=is_searched or git_root(root) is not None)
        served_by = tuple(glob.base for glob in config.served_by)
        folder = config.folder if is_within(os.path.abspath(path), config.folder) else ""
        return Setup(root, config.templates, config.environments, served_by, folder)

    def confine_named(self, path: str) -> None:
        """A path on the command line may be anywhere, but a link in the project must stay in it."""
        if is_address(path):  # which may hold a password, and so is not quoted
            raise InputError(
                "this takes a file, and nothing is fetched for a URL; to check a site, use --url"
            )
        absolute = os.path.abspath(path)
        is_in_project = is_within(absolute, git_root(self.cwd) or self.cwd)
        if is_in_project and self.snapshot.resolve(absolute) != absolute:
            self.snapshot.confine(absolute, self.root)
        self.snapshot.trust_file(absolute)

    def _load(self, path: str) -> Config | None:
        if path not in self._by_path:
            data = self.snapshot.read(path, LIMIT, "a config")
            is_ours = os.path.basename(path) != PYPROJECT or mentions_this_tool(data)
            with self.snapshot.quoting(path):
                self._by_path[path] = read_config(self.snapshot, path, data) if is_ours else None
        return self._by_path[path]

    def _find_in(self, folder: str, *, nested: bool) -> list[Config]:
        try:
            return self._only_config_in(folder, nested)
        except InputError:
            if self.forgiving:
                return []
            raise

    def _only_config_in(self, folder: str, nested: bool) -> list[Config]:
        loaded = (self._try_name(os.path.join(folder, name), nested) for name in CONFIG_NAMES)
        found = [config for config in loaded if config]
        if len(found) > 1:
            raise InputError(f"both {found[0].label} and {found[1].label} configure robots-lint; keep one")
        if not found:
            for name in _REFUSED_TYPOS:
                if self.snapshot.is_file(path := os.path.join(folder, name)):
                    raise InputError(f'{shown(path)} is never read; did you mean "robots-lint.toml"?')
        return found

    def _try_name(self, path: str, nested: bool) -> Config | None:
        folder, name = os.path.split(path)
        # A git-ignored config must not override a committed one above it.
        if not self.snapshot.kind(path) or (nested and self.snapshot.is_built(path)):
            if name != PYPROJECT and os.path.isfile(path):
                self.left_out.append(path)
            return None
        self.snapshot.confine(path, project_root(folder))
        try:
            return self._load(path)
        except NotInClone as error:
            self.unseen[folder] = error
            if name != PYPROJECT:
                self.snapshot.notes.append(f"{error}, so it is not read")
            return None

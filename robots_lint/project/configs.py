"""Which configs stand above a file, and where the project ends."""

import os
from collections.abc import Iterator

from robots_lint.errors import InputError, NotInClone
from robots_lint.files.paths import STDIN, current_folder, git_root, is_within, shown, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.config import LIMIT, PYPROJECT, Config, read_config
from robots_lint.sources.source import Setup

CONFIG_NAMES = ("robots-lint.toml", ".robots-lint.toml", PYPROJECT)

_REFUSED_TYPOS = ("robots_lint.toml", ".robots_lint.toml", "robotslint.toml", "robot-lint.toml")


class Configs:
    """With `only`, that file alone governs everything. If `forgiving`, a broken config counts as none."""

    def __init__(self, snapshot: Snapshot, only: str | None = None, *, forgiving: bool = False) -> None:
        self.snapshot, self.cwd = snapshot, current_folder()
        self.is_alone, self._forgiving = only is not None, forgiving
        self.unseen: set[str] = set()  # folders whose config a partial clone lacks
        self.left_out: list[str] = []  # configs that only the disk has
        self._by_path: dict[str, Config | None] = {}
        self._above: dict[str, tuple[Config, ...]] = {}
        self.only: Config | None = None
        try:
            self.only = None if only is None else self.named(only)
        except InputError:
            if not forgiving:
                raise

    def disregard(self, path: str) -> None:
        """Go on as if this config were not there."""
        self._by_path[path] = None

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
            top = git_root(folder)
            found: tuple[Config, ...] = ()
            for above in reversed([path for path in upwards(folder) if top is None or is_within(path, top)]):
                if above not in self._above:
                    self._above[above] = (*self._find_in(above, nested=bool(found)), *found)
                found = self._above[above]
        return self._above[folder]

    def in_folder(self, folder: str) -> Config | None:
        return next((config for config in self.above(folder)[:1] if config.folder == folder), None)

    def governing(self, path: str) -> Config | None:
        folder = self.cwd if path == STDIN else os.path.dirname(self.snapshot.locate(path))
        return next(iter(self.above(folder)), None)

    def root_for(self, folder: str) -> str:
        """The git work tree; else the config's or the current folder, whichever holds more."""
        if root := git_root(folder):
            return root
        candidates = [self.cwd, *(config.folder for config in self.above(folder)[:1]), folder]
        return min((root for root in candidates if is_within(folder, root)), key=len)

    def setup(self, config: Config | None, path: str) -> Setup:
        """How a config has a file read."""
        root = self.root_for(os.path.dirname(self.snapshot.locate(path)))
        return Setup(root, config.templates, config.environments) if config else Setup(root)

    def confine_named(self, path: str) -> None:
        """A path on the command line may be anywhere, but a link in the project must stay in it."""
        if path.lower().startswith(("http://", "https://")):
            raise InputError(
                f"{path} is a URL, and nothing is fetched; pipe it in: curl -siL URL | robots-lint --response -"
            )
        absolute = os.path.abspath(path)
        if self.snapshot.resolve(absolute) != absolute and is_within(
            absolute, git_root(self.cwd) or self.cwd
        ):
            self.snapshot.confine(absolute, self.root_for(self.cwd))

    def _load(self, path: str) -> Config | None:
        if path not in self._by_path:
            data = self.snapshot.read(path, LIMIT, "a config")
            # Other people's pyproject.toml is none of our business, even when it is broken.
            bare = data.lower().translate(None, b"\0-_s")
            is_ours = os.path.basename(path) != PYPROJECT or b"robotlint" in bare
            self._by_path[path] = read_config(self.snapshot, path, data) if is_ours else None
        return self._by_path[path]

    def _find_in(self, folder: str, *, nested: bool) -> list[Config]:
        try:
            found = list(self._load_all(folder, nested))
            if len(found) > 1:
                raise InputError(
                    f"both {found[0].label} and {found[1].label} configure robots-lint; keep one"
                )
            for name in _REFUSED_TYPOS:
                if not found and self.snapshot.is_file(path := os.path.join(folder, name)):
                    raise InputError(f'{shown(path)} is never read; did you mean "robots-lint.toml"?')
        except InputError:
            if self._forgiving:
                return []
            raise
        return found

    def _load_all(self, folder: str, nested: bool) -> Iterator[Config]:
        for name in CONFIG_NAMES:
            path = os.path.join(folder, name)
            if path in self._by_path and self._by_path[path] is None:
                continue
            # A config that no clone has must not take files away from one that they all have.
            if not self.snapshot.kind(path) or (nested and self.snapshot.is_built(path)):
                self.left_out += [path] if name != PYPROJECT and os.path.isfile(path) else []
                continue
            self.snapshot.confine(
                path, git_root(folder) or (self.cwd if is_within(folder, self.cwd) else folder)
            )
            try:
                yield from filter(None, [self._load(path)])
            except NotInClone as error:
                self.unseen.add(folder)
                self.snapshot.notes += [] if name == PYPROJECT else [f"{error}, so it is not read"]

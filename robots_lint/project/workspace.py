"""Where the project ends, and which configs stand above a file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator

from robots_lint._typing import TYPE_CHECKING
from robots_lint.errors import InputError
from robots_lint.project import files
from robots_lint.protocol.robots import RobotsFile

if TYPE_CHECKING:
    from robots_lint.project.config import Config

CONFIG_NAMES = ("robots-lint.toml", ".robots-lint.toml", "pyproject.toml")
CONFIG_SLIPS = ("robots_lint.toml", ".robots_lint.toml", "robotslint.toml", "robot-lint.toml")
CONFIG_LIMIT = 5 * files.MIB


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def git_root(folder: str) -> str | None:
    """Found without running git, which would cost a third of a run."""
    return next((above for above in _upwards(folder) if os.path.exists(os.path.join(above, ".git"))), None)


def left_with_its_config(path: str, deleted: Iterable[str]) -> bool:
    """Whether a lost file's config went too, as when a whole app is removed."""
    folders = (os.path.dirname(gone) for gone in deleted if os.path.basename(gone) in CONFIG_NAMES)
    return any(
        files.is_within(path, folder)
        and not any(os.path.exists(os.path.join(folder, name)) for name in CONFIG_NAMES[:2])
        for folder in folders
    )


class Workspace:
    """With `config`, that file alone governs everything."""

    def __init__(self, config: str | None = None) -> None:
        self.cwd = os.path.realpath(os.getcwd())
        self._configs: dict[str, Config | None] = {}
        self._by_folder: dict[str, Config | None] = {}
        self.only: Config | None = None
        if config is not None:
            self.only = self.named_config(config)

    def disregard(self, path: str) -> None:
        """Go on as if this config were not there."""
        self._configs[path] = None

    def named_config(self, path: str) -> Config:
        if path != files.STDIN:
            self.confine_named(path)
            path = files.locate(path)
        config = self._load(path)
        if config is None:
            raise InputError(f"{files.shown(path)} has no [tool.robots-lint] table")
        return config

    def _load(self, path: str) -> Config | None:
        if path not in self._configs:
            data = files.read(path, CONFIG_LIMIT, "a config")
            # Other people's pyproject.toml is none of our business, even when it is broken.
            bare = data.lower().translate(None, b"\0-_s")
            if os.path.basename(path) == "pyproject.toml" and b"robotlint" not in bare:
                self._configs[path] = None
            else:
                from robots_lint.project.config import read_config

                self._configs[path] = read_config(path, data)
        return self._configs[path]

    def config_in(self, folder: str) -> Config | None:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find_in(folder)
        return self._by_folder[folder]

    def _find_in(self, folder: str) -> Config | None:
        found = []
        for name in CONFIG_NAMES:
            path = os.path.join(folder, name)
            if path not in self._configs:
                if not os.path.lexists(path):
                    continue
                files.confine(
                    path, git_root(folder) or (self.cwd if files.is_within(folder, self.cwd) else folder)
                )
            if config := self._load(path):
                found.append(config)
        if len(found) > 1:
            first, second = (files.shown(config.path) for config in found[:2])
            raise InputError(f"both {first} and {second} configure robots-lint; keep one")
        for slip in () if found else CONFIG_SLIPS:
            if os.path.isfile(path := os.path.join(folder, slip)):
                raise InputError(f'{files.shown(path)} is never read; did you mean "robots-lint.toml"?')
        return found[0] if found else None

    def configs_above(self, folder: str) -> list[Config]:
        """The nearest first, up to the root of the git work tree."""
        if self.only:
            return [self.only]
        top = git_root(folder)
        folders = (above for above in _upwards(folder) if top is None or files.is_within(above, top))
        return [config for above in folders if (config := self.config_in(above))]

    def governing(self, path: str) -> Config | None:
        folder = self.cwd if path == files.STDIN else os.path.dirname(files.locate(path))
        return next(iter(self.configs_above(folder)), None)

    def root_for(self, folder: str) -> str:
        """The git work tree; else the config's or the current folder, whichever holds more."""
        if root := git_root(folder):
            return root
        candidates = [self.cwd, *(config.folder for config in self.configs_above(folder)[:1]), folder]
        return min((root for root in candidates if files.is_within(folder, root)), key=len)

    def confine_named(self, path: str) -> None:
        """A path on the command line may be anywhere, but a link in the project must stay in it."""
        if path.lower().startswith(("http://", "https://")):
            raise InputError(
                f"{path} is a URL, and nothing is fetched; pipe it in: curl -fsSL URL | robots-lint -"
            )
        absolute = os.path.abspath(path)
        root = git_root(self.cwd) or self.cwd
        if os.path.realpath(absolute) != absolute and files.is_within(absolute, root):
            files.confine(absolute, git_root(self.cwd) or self.root_for(self.cwd))

    def read_robots(self, path: str, warn: Callable[[str], None]) -> RobotsFile:
        """A file named on the command line whose verdicts are wanted, read as its config says."""
        if path != files.STDIN:
            self.confine_named(path)
        robots = self.parse(path, files.read(path))
        robots.require_verdicts(files.name_of(path))
        if robots.why_unreadable:
            warn(f"note: {files.name_of(path)}: {robots.why_unreadable}")
        return robots

    def parse(self, path: str, data: bytes) -> RobotsFile:
        config = self.governing(path)
        return RobotsFile(data, templates=config is None or config.templates, name=path)

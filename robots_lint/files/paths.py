"""Paths. Inside the program they are absolute; people see them from the current folder."""

import os
import re
from collections.abc import Iterator

STDIN = "-"
STDIN_NAME = "<stdin>"
ROBOTS_TXT = "robots.txt"
PYPROJECT = "pyproject.toml"
CONFIG_NAMES = ("robots-lint.toml", ".robots-lint.toml", PYPROJECT)
LOCK_NAME = "robots-lint.lock"  # at the root of the repository
SKIPPED = ("node_modules", ".git", ".hg", ".svn", ".jj", ".venv", "venv", ".tox", ".nox", "__pycache__")

_IGNORED_BY_MACOS = "[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]"  # in file names


def shown(path: str, start: str = os.curdir) -> str:
    """A path as output gives it: relative, and with `/` on every system."""
    if path == STDIN:
        return STDIN_NAME
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:  # on another drive
        return path.replace(os.sep, "/")


def current_folder() -> str:
    return os.path.realpath(os.getcwd())


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def upwards(path: str) -> Iterator[str]:
    """The path, and each folder above it."""
    yield path
    while path != (path := os.path.dirname(path)):
        yield path


def git_root(folder: str) -> str | None:
    """Found without running git, which would cost a third of a run."""
    return next((above for above in upwards(folder) if os.path.exists(os.path.join(above, ".git"))), None)


def is_in_git_folder(path: str, project: str) -> bool:
    """Whether a path is in .git, by any name that macOS or Windows takes for it."""
    if is_within(path, project):
        path = path[len(project) :]
    if not path.isascii():
        path = re.sub(_IGNORED_BY_MACOS, "", path)
    # Windows drops dots and spaces at the end of a name, and what follows a colon names a stream.
    names = path.lower().replace("\\", "/").split("/")
    return any(name.partition(":")[0].rstrip(". ") in (".git", "git~1") for name in names)

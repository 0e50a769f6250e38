"""Paths. Inside the program they are absolute; people see them from the current folder."""

import os
from collections.abc import Iterator

STDIN = "-"
STDIN_NAME = "<stdin>"
SKIPPED = ("node_modules", ".git", ".hg", ".svn", ".jj", ".venv", "venv", ".tox", ".nox", "__pycache__")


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


def is_sparse(root: str) -> bool:
    """Whether a work tree is a sparse checkout; this too is told without running git."""
    folder = os.path.join(root, ".git")
    if os.path.isfile(folder):
        with open(folder, "rb") as pointer:
            folder = os.path.join(root, os.fsdecode(pointer.read(4096)).removeprefix("gitdir:").strip())
    return os.path.isfile(os.path.join(folder, "info", "sparse-checkout"))

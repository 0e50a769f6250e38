"""The snapshot of the disk, and what else only the disk knows of a file."""

import io
import os
import stat
import sys
from typing import IO

from robots_lint.errors import GitError, InputError
from robots_lint.files.paths import STDIN, git_root
from robots_lint.files.snapshot import FILE, FOLDER, LARGEST_FILE, LINK, SPECIAL, Snapshot, Wanted

_KINDS = {stat.S_IFREG: FILE, stat.S_IFDIR: FOLDER, stat.S_IFLNK: LINK}


class Disk(Snapshot):
    def __init__(self) -> None:
        super().__init__()
        self._piped: dict[str, bytes] = {}

    def kind(self, path: str) -> str | None:
        try:
            return _KINDS.get(stat.S_IFMT(os.lstat(path).st_mode), SPECIAL)
        except OSError:
            return None

    def link_target(self, link: str) -> str:
        return os.readlink(link)

    def resolve(self, path: str) -> str:
        return os.path.realpath(path)

    def names(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder)
        except OSError:
            return []

    def listing(self, folder: str, wanted: Wanted) -> list[str]:
        """What git tracks or would track; a walk outside git, and in a folder that it ignores."""
        if root := git_root(folder):
            from robots_lint.files.git import Git

            git = Git(root)
            try:
                if folder == root or not git.ignores(folder):
                    return [git.path(name) for name in git.candidates(folder) if wanted(name)]
            except GitError as error:
                self.notes.append(f"files that git ignores are checked too, as {error}")
        return [path for path in self.walk(folder) if wanted(path)]

    def stream(self, path: str) -> IO[bytes]:
        if path != STDIN and os.path.isfile(path):
            return open(path, "rb")
        # A pipe can be read only once, and not sought in.
        if path not in self._piped:
            self._piped[path] = _drain(path)
        return io.BytesIO(self._piped[path])


def _drain(path: str) -> bytes:
    if path != STDIN:
        with open(path, "rb") as pipe:
            return pipe.read(LARGEST_FILE + 1)
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return sys.stdin.buffer.read(LARGEST_FILE + 1)


def why_unwritable(path: str) -> str:
    """Why replacing a file would do more than change its text; empty if it would not."""
    if not os.path.isfile(path):
        return ""
    status = os.stat(path)
    if not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        return "the file is read-only"
    return "the file has other hard links, which would keep the old text" if status.st_nlink > 1 else ""


def holds(path: str, data: bytes) -> bool:
    """Whether the disk has a regular file with just this content."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(data) + 1) == data

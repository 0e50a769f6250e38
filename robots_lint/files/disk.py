"""The snapshot of the disk, and what else only the disk knows of a file."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from robots_lint.errors import GitError, InputError
from robots_lint.files.paths import STDIN, current_folder, git_root, is_within, upwards
from robots_lint.files.snapshot import (
    FILE,
    FOLDER,
    LARGEST_FILE,
    LINK,
    MOST_LINKS,
    SPECIAL,
    Search,
    Snapshot,
    Wanted,
)

if TYPE_CHECKING:
    from robots_lint.files.git import IndexEntry, WorkFiles

_KINDS = {stat.S_IFREG: FILE, stat.S_IFDIR: FOLDER, stat.S_IFLNK: LINK}
_LONGEST_LINK_TEXT = 260
_LINK_TEXT = rb'[^\0-\x1f"<>:|?*]+'


class Disk(Snapshot):
    def __init__(self) -> None:
        super().__init__()
        self._piped: dict[str, bytes] = {}
        self._git_lists: dict[tuple[str, str], WorkFiles | GitError] = {}  # by root and folder

    def kind(self, path: str) -> str | None:
        try:
            status = os.lstat(path)
        except OSError:
            return None
        kind = _KINDS.get(stat.S_IFMT(status.st_mode), SPECIAL)
        if kind == FILE and 0 < status.st_size <= _LONGEST_LINK_TEXT and self._is_placeholder(path):
            return LINK
        return kind

    def _is_placeholder(self, path: str) -> bool:
        """With core.symlinks=false, as on Windows, git checks a link out as a file that holds its target."""
        try:
            with open(path, "rb") as file:
                if not re.fullmatch(_LINK_TEXT, file.read()):
                    return False
            entry = self.index_entry(path)
        except (OSError, GitError):
            return False
        return entry is not None and entry.is_link

    def link_target(self, link: str) -> str:
        if os.path.islink(link):
            return os.readlink(link)
        with open(link, "rb") as placeholder:
            return os.fsdecode(placeholder.read())

    def resolve(self, path: str) -> str:
        real = os.path.realpath(path)
        for _ in range(MOST_LINKS):
            # The system has followed its own links, and stopped at the first placeholder.
            link = self._deepest_link(real)
            if link is None:
                break
            target = os.path.join(os.path.dirname(link), self.link_target(link))
            real = os.path.realpath(target + real[len(link) :])
        return real

    def _deepest_link(self, path: str) -> str | None:
        """The last part of the path that exists, if it is a link."""
        for step in upwards(path):
            if kind := self.kind(step):
                return step if kind == LINK else None
        return None

    def names(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder)
        except OSError:
            return []

    def listing(self, folder: str, wanted: Wanted) -> list[str]:
        """What git tracks or would track; a walk outside git, and in a folder that it ignores."""
        if root := git_root(folder):
            try:
                files = self.work_files(root, folder)
                if files.lines or folder == root or not files.git.ignores(folder):
                    return [files.git.path(name) for name in files.lines if wanted(name)]
                self.trust_folder(folder)
            except GitError as error:
                self.notes.append(f"files that git ignores are checked too, as {error}")
        return [path for path in self.walk(folder) if wanted(path)]

    def search(self, folder: str, search: Search) -> list[str]:
        if root := git_root(folder):
            with suppress(GitError):
                files = self.work_files(root, folder)
                if files.lines:
                    return files.search(search)
        return super().search(folder, search)

    def work_files(self, root: str, folder: str) -> WorkFiles:
        """What git tracks or would track below a folder. Git is asked once, also for the folders in it."""
        from robots_lint.files.git import Git

        if (root, folder) not in self._git_lists:
            try:
                if above := self._listed_above(root, folder):
                    self._git_lists[root, folder] = self.work_files(root, above).below(folder)
                else:
                    self._git_lists[root, folder] = Git(root).work_files(folder)
            except GitError as error:
                self._git_lists[root, folder] = error
        answer = self._git_lists[root, folder]
        if isinstance(answer, GitError):
            raise answer
        return answer

    def _listed_above(self, root: str, folder: str) -> str | None:
        return next((above for above in upwards(folder) if (root, above) in self._git_lists), None)

    def _work_files_around(self, path: str) -> WorkFiles | None:
        """A list that would have this path; None outside git. After a search, git need not be asked again."""
        root = git_root(os.path.dirname(path))
        if root is None:
            return None
        return self.work_files(root, self._listed_above(root, os.path.dirname(path)) or root)

    def index_entry(self, path: str) -> IndexEntry | None:
        files = self._work_files_around(path)
        return files.index_entry(path) if files else None

    def is_ignored(self, path: str) -> bool:
        try:
            files = self._work_files_around(path)
        except GitError:
            # Nothing says what is ignored, and secrets are mostly kept in hidden files.
            return os.path.basename(path).startswith(".")
        if files is None:
            return False
        if not files.has(path):
            return True
        # A repository inside the project can itself be ignored.
        return not is_within(current_folder(), files.git.root) and self.is_ignored(files.git.root)

    def stream(self, path: str) -> IO[bytes]:
        if path != STDIN and os.path.isfile(real := self.resolve(path)):
            return open(real, "rb")
        # A pipe can be read only once, and cannot seek.
        if path not in self._piped:
            self._piped[path] = self._drain(path)
        return io.BytesIO(self._piped[path])

    def _drain(self, path: str) -> bytes:
        if path == STDIN:
            if sys.stdin is None:
                raise InputError("standard input is closed")
            return sys.stdin.buffer.read(LARGEST_FILE + 1)
        # A file here is a placeholder that leads nowhere, and the error must be its target's.
        with open(self.resolve(path) if os.path.isfile(path) else path, "rb") as pipe:
            return pipe.read(LARGEST_FILE + 1)


def why_unwritable(path: str) -> str:
    """Why replacing a file would do more than change its text; empty if it would not."""
    if not os.path.isfile(path):
        return ""
    status = os.stat(path)
    if not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        return "the file is read-only"
    if status.st_nlink > 1:
        return "the file has other hard links, which would keep the old text"
    return ""


def has_content(path: str, data: bytes) -> bool:
    """Whether the disk has a regular file with just this content."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(data) + 1) == data


def checkout() -> Snapshot:
    """The snapshot that a command reads: the disk, and in a sparse checkout also the files that it leaves out."""
    root = git_root(current_folder())
    if root is None or not _is_sparse(root):
        return Disk()
    from robots_lint.files.git import Git
    from robots_lint.files.tracked import work_tree

    try:
        return work_tree(Git(root), Disk())
    except GitError as error:
        raise GitError(f"this is a sparse checkout, so git is needed for the other files; {error}") from None


def _is_sparse(root: str) -> bool:
    """Found without running git."""
    folder = os.path.join(root, ".git")
    if os.path.isfile(folder):
        with open(folder, "rb") as pointer:
            folder = os.path.join(root, os.fsdecode(pointer.read(4096)).removeprefix("gitdir:").strip())
    return os.path.isfile(os.path.join(folder, "info", "sparse-checkout"))

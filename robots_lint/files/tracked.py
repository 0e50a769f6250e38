"""The snapshots that git keeps: a commit, the index, and the work tree as git sees it."""

from __future__ import annotations

import errno
import hashlib
import io
import os
import tempfile
from bisect import bisect_left
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple

from robots_lint.errors import GitError, NotInClone
from robots_lint.files.disk import Disk
from robots_lint.files.git import LINK_MODE, ON_DISK, SUBMODULE_MODE, Entries, Git
from robots_lint.files.paths import STDIN, git_root, is_within, shown, upwards
from robots_lint.files.snapshot import (
    FILE,
    FOLDER,
    LARGEST_FILE,
    LINK,
    MIB,
    Search,
    Snapshot,
    Wanted,
    too_large,
)

_KINDS = {LINK_MODE: LINK, SUBMODULE_MODE: FOLDER}  # by mode


class _GitEntry(NamedTuple):
    mode: str
    object_type: str
    object_id: str


class Tracked(Snapshot):
    """Git's entries, and from the disk what git never holds: ignored files, and all outside the repository.

    `dropped` names were tracked in the snapshot before this one. Ignoring them does not make them built output.
    """

    def __init__(
        self, git: Git, disk: Disk, entries: Entries, dropped: Collection[str] = (), commit: str = ""
    ) -> None:
        super().__init__()
        self.git, self.disk, self.entries, self._dropped = git, disk, entries, dropped
        self.commit = commit  # the one that has its entries; empty where the index has them
        self.notes, self._trusted = disk.notes, disk._trusted
        self.missing: set[str] = set()  # the files that were asked for, and that a partial clone lacks
        self._inside = os.path.join(git.root, "")
        self._kinds: dict[str, str | None] = {}
        self._targets: dict[str, str] = {}
        self._resolved: dict[str, str] = {}
        self._submodules: dict[str, Snapshot] = {}

    def after(self, before: Tracked) -> Tracked:
        dropped = before.entries.keys() - self.entries.keys()
        return Tracked(self.git, self.disk, self.entries, dropped, self.commit)

    def with_disk(self, paths: Iterable[str]) -> Tracked:
        """This snapshot, but with these files as the disk has them."""
        names = (self._name(path) for path in paths if is_within(path, self._inside))
        entries = self.entries | dict.fromkeys(names, ON_DISK)
        return Tracked(self.git, self.disk, entries, self._dropped, self.commit)

    def differences(self, other: Tracked) -> set[str]:
        """The paths at which two snapshots differ, or only one has a file."""
        names = {name for name, _ in self.entries.items() ^ other.entries.items()}
        return {self.git.path(name) for name in names}

    def _name(self, path: str) -> str:
        return path[len(self._inside) :].replace(os.sep, "/")

    def _entry(self, path: str) -> _GitEntry | None:
        entry = self.entries.get(self._name(path)) if path.startswith(self._inside) else None
        return _GitEntry(*entry.split()) if entry else None

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.entries)

    def _below(self, folder: str) -> range:
        """Where a folder's entries are among the sorted names. "0" is the character after "/"."""
        name = self._name(folder)
        if not name:
            return range(len(self._sorted))
        return range(bisect_left(self._sorted, name + "/"), bisect_left(self._sorted, name + "0"))

    def _is_foreign(self, path: str) -> bool:
        """Whether a path lies outside the repository, or in another one inside it."""
        return not path.startswith(self._inside) or git_root(path) != self.git.root

    def _submodule_of(self, path: str) -> Snapshot | None:
        """The commit that this snapshot names for a submodule above the path; its checkout, if that lacks it."""
        if not self._submodule_folders:
            return None
        folder = next(
            (above for above in upwards(os.path.dirname(path)) if above in self._submodule_folders), None
        )
        if folder is None:
            return None
        if folder not in self._submodules:
            git = Git(folder, is_submodule=True)
            commit = git.find_commit(self._submodule_folders[folder])
            self._submodules[folder] = at_commit(git, self.disk, commit) if commit else self.disk
        return self._submodules[folder]

    @cached_property
    def _submodule_folders(self) -> dict[str, str]:
        """Those that are checked out, each with its commit."""
        commits = {
            self.git.path(name): _GitEntry(*entry.split()).object_id
            for name, entry in self.entries.items()
            if entry.startswith(SUBMODULE_MODE)
        }
        return {folder: commit for folder, commit in commits.items() if git_root(folder) == folder}

    def is_link_or_submodule(self, path: str) -> bool:
        entry = self._entry(path)
        return self.kind(path) == LINK or (entry is not None and entry.mode == SUBMODULE_MODE)

    def links_below(self, folder: str) -> list[str]:
        return self.listing(folder, lambda name: self.entries.get(name, "").startswith(LINK_MODE))

    def resolve(self, path: str) -> str:
        """Nothing in this snapshot changes, so each folder is resolved once."""
        if path not in self._resolved:
            folder, name = os.path.split(path)
            if not os.path.isabs(path) or name in ("", os.curdir, os.pardir) or os.pardir in folder:
                return super().resolve(path)
            located = os.path.join(self.resolve(folder), name)
            self._resolved[path] = super().resolve(located) if self.kind(located) == LINK else located
        return self._resolved[path]

    def kind(self, path: str) -> str | None:
        if path not in self._kinds:
            self._kinds[path] = self._find(path)
        return self._kinds[path]

    def _find(self, path: str) -> str | None:
        if not path.startswith(self._inside):
            return self.disk.kind(path)
        if inner := self._submodule_of(path):
            return inner.kind(path)
        if entry := self._entry(path):
            return _KINDS.get(entry.mode, FILE)
        if self._below(path):
            return FOLDER
        kind = self.disk.kind(path)
        # A folder that git lacks may still hold built output.
        if kind in (None, FOLDER) or self._name(path) in self.entries or self._is_foreign(path):
            return kind
        return kind if self.is_built(path) else None

    def is_own_folder(self, path: str) -> bool:
        real = self.resolve(path)
        return self.is_folder(real) and (
            bool(self._below(real)) or self._is_foreign(real) or self.is_built(real)
        )

    def is_built(self, path: str) -> bool:
        if not path.startswith(self._inside) or self._name(path) in self.entries:
            return False
        was_tracked = any(self._name(above) in self._dropped for above in upwards(path))
        return not was_tracked and not self.git.ignored.isdisjoint(upwards(path))

    def is_ignored(self, path: str) -> bool:
        if path.startswith(self._inside) and self._name(path) in self.entries:
            return False
        if inner := self._submodule_of(path):
            return inner.is_ignored(path)
        return self.is_built(path) or self.disk.is_ignored(path)

    def why_absent(self, path: str) -> str:
        if not path.startswith(self._inside) or self.kind(path):
            return ""
        ignored = self.git.ignores(path)
        if not os.path.isfile(path):
            return "build the file first; git ignores it, so the copy on disk is checked" if ignored else ""
        if ignored:
            return (
                "this change takes it out of git; if a build makes it now, skip the check for this one change"
            )
        return f"it is on disk but not in git; run `git add {shown(path)}`"

    def version(self, path: str) -> str | None:
        # A submodule's files have its commit.
        entry = next(filter(None, map(self._entry, upwards(path))), None)
        return entry.object_id if entry else None

    def link_target(self, link: str) -> str:
        entry = self._entry(link)
        if entry is None:
            return (self._submodule_of(link) or self.disk).link_target(link)
        if link not in self._targets:
            self._targets[link] = self._read_link(link, entry)
        return self._targets[link]

    def _read_link(self, link: str, entry: _GitEntry) -> str:
        if self.disk.kind(link) == LINK:
            target = self.disk.link_target(link)
            if _object_id(os.fsencode(target)) == entry.object_id:
                return target
        with self._blob(link, entry) as blob:
            return os.fsdecode(blob.read(4096)).replace("\0", "")

    def names(self, folder: str) -> list[str]:
        return list({*self.disk.names(folder), *self.tracked_names(folder)})

    def tracked_names(self, folder: str) -> list[str]:
        if not is_within(folder, self.git.root):
            return []
        names, below, start = [], self._below(folder), len(self._name(os.path.join(folder, "")))
        index = below.start
        while index < below.stop:
            name, slash, _ = self._sorted[index][start:].partition("/")
            names.append(name)
            index = self._below(os.path.join(folder, name)).stop if slash else index + 1
        return names

    def listing(self, folder: str, wanted: Wanted) -> list[str]:
        below = self._below(folder) if is_within(folder, self.git.root) else range(0)
        if not below and folder != self.git.root and self._is_foreign(folder):
            return self.disk.listing(folder, wanted)
        if not below and self.is_built(folder):
            self.trust_folder(folder)
            return [path for path in self.walk(folder) if wanted(path)]
        return [self.git.path(name) for name in self._sorted[below.start : below.stop] if wanted(name)]

    def search(self, folder: str, search: Search) -> list[str]:
        below = self._below(folder) if is_within(folder, self.git.root) else range(0)
        if not below:
            return super().search(folder, search)
        names = [name for name in self._sorted[below.start : below.stop] if search.covers(name)]
        matched = self._matching_entries(names, search)
        # A partial clone cannot search all of its entries, so for those the disk answers.
        on_disk = {name for name in names if self.entries[name] not in matched}
        if on_disk:
            on_disk.intersection_update(map(self._name, self.disk.search(self.git.root, search)))
        return [self.git.path(name) for name in names if matched.get(self.entries[name]) or name in on_disk]

    def _matching_entries(self, names: list[str], search: Search) -> dict[str, bool]:
        """Two snapshots share nearly all of their entries, so the second search is of a few files."""
        matched = self.git.searched.setdefault(search, {})
        new = [name for name in names if self.entries[name] != ON_DISK and self.entries[name] not in matched]
        if new:
            with suppress(GitError):
                found = set(self.git.grep(search, self.commit or "--cached", new))
                matched.update((self.entries[name], name in found) for name in new)
        return matched

    def stream(self, path: str) -> IO[bytes]:
        real = path if path == STDIN else self.resolve(path)
        if not real.startswith(self._inside):
            return self.disk.stream(path)
        if inner := self._submodule_of(real):
            return inner.stream(real)
        if self.kind(real) != FILE:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        entry = self._entry(real)
        if entry is None:
            return self.disk.stream(real)
        return self._checked_out(real, entry) or self._blob(real, entry)

    def _checked_out(self, path: str, entry: _GitEntry) -> IO[bytes] | None:
        """The disk's copy, if it is this entry. It is at hand, and has Git LFS and other filters applied."""
        if self.disk.kind(path) != FILE:
            return None
        with open(path, "rb") as file:
            start = file.read(min(os.fstat(file.fileno()).st_size, MIB))
        if _object_id(start) == entry.object_id:
            return io.BytesIO(start)
        return self.disk.stream(path) if self.git.id_of(path) == entry.object_id else None

    def _blob(self, path: str, entry: _GitEntry) -> IO[bytes]:
        try:
            size = self.git.size(entry.object_id)
        except GitError:
            self.missing.add(path)
            raise NotInClone(f"{shown(path)} is not in this partial clone") from None
        if size > LARGEST_FILE:
            raise too_large(shown(path), LARGEST_FILE, "any file")
        blob = tempfile.TemporaryFile()  # noqa: SIM115 - the caller closes it
        self.git.copy(entry.object_id, blob)
        blob.seek(0, io.SEEK_SET)
        return blob


def _object_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()


def at_commit(git: Git, disk: Disk, commit: str | None) -> Tracked:
    """None stands for the time before the first commit."""
    return Tracked(git, disk, git.tree(commit) if commit else {}, commit=commit or "")


def index(head: Tracked) -> Tracked:
    """What a commit would hold. Unlike a listing of the index, this leaves out what `git add -N` announces."""
    entries = head.entries | head.git.staged()
    return Tracked(head.git, head.disk, {name: entry for name, entry in entries.items() if entry is not None})


def work_tree(git: Git, disk: Disk, before: Tracked | None = None) -> Tracked:
    """The disk, with what a sparse checkout leaves out, and without what git has stopped tracking since `before`."""
    files = disk.work_files(git.root, git.root)
    tracked = {name for name, line in files.lines.items() if line}
    dropped = before.entries.keys() - tracked if before else set()
    entries = {name: ON_DISK for name in files.lines if name not in dropped}
    for name, entry in files.entries(only_skipped=True).items():
        if not disk.kind(git.path(name)):
            entries[name] = entry
    return Tracked(git, disk, entries, dropped)

"""A snapshot: the files as the disk, git's index or a commit has them."""

import copy
import errno
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO, NamedTuple, TypeVar, cast

from robots_lint.errors import IgnoredByGit, InputError, NotInClone, NotInGit, reason_of
from robots_lint.files.paths import SKIPPED, STDIN, is_in_git_folder, is_within, shown, upwards

MIB = 1 << 20
LARGEST_FILE = 200 * MIB

FILE = "file"
FOLDER = "folder"
LINK = "link"
SPECIAL = "special"  # a pipe or a device

MOST_LINKS = 40
_QUOTES_ONLY_URLS = r"""(?:[^"']|(?<=\w)'|"https?://[^"\s]*")*"""
_FROM_FIRST_QUOTE = r"""(?s)(?:"|(?<!\w)').*"""

# A quick test of a path's tail, so that a listing builds no path for the files that cannot matter.
Wanted = Callable[[str], object]

_Remembered = TypeVar("_Remembered")


class Search(NamedTuple):
    """For the files that hold any of these words, among those whose paths have one of these endings."""

    words: tuple[str, ...]
    endings: tuple[str, ...]
    folders: tuple[str, ...] = ()  # in which a file can have any name

    def covers(self, path: str) -> bool:
        return path.endswith(self.endings) or any(folder in path for folder in self.folders)


class Snapshot(ABC):
    """Each kind of snapshot answers the abstract questions; the rest is built on those."""

    def __init__(self) -> None:
        self.notes: list[str] = []  # how the snapshot falls short of what was asked for
        self._recordings: list[set[str]] = []
        self._trusted: set[str] = set()  # the files and ignored folders that the user has named
        self._opens_private = True
        self._remembered: dict[Hashable, tuple[object, set[str]]] = {}

    @abstractmethod
    def kind(self, path: str) -> str | None:
        """What is at a path that has no link among its folders; None for nothing."""

    @abstractmethod
    def link_target(self, link: str) -> str: ...

    @abstractmethod
    def names(self, folder: str) -> list[str]:
        """The names that can be in a folder; `kind` says whether each is."""

    @abstractmethod
    def listing(self, folder: str, wanted: Wanted) -> list[str]:
        """The files below a folder that belong to the project."""

    @abstractmethod
    def stream(self, path: str) -> IO[bytes]:
        """A file's content, seekable. Raises OSError."""

    @abstractmethod
    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the file at a path that has no link in it."""

    def search(self, folder: str, search: Search) -> list[str]:
        """The files of a listing that match. No result depends on the others, so nothing is recorded.

        Where git holds the files, it does this many times faster.
        """
        found, words = [], [word.encode() for word in search.words]
        for path in sorted(self.listing(folder, search.covers)):
            with suppress(OSError, InputError):
                if self.kind(path) == FILE:
                    with self.stream(path) as stream:
                        start = stream.read(MIB)
                    if any(word in start for word in words):
                        found.append(path)
        return found

    def version(self, path: str) -> str | None:
        """Equal in two snapshots if git holds the same file for both; None where git holds none."""
        return None

    def is_built(self, path: str) -> bool:
        """Whether the snapshot is git's, and has the file only because git ignores it on disk."""
        return False

    def why_absent(self, path: str) -> str:
        """Advice about a path that the snapshot lacks, where git is the reason."""
        return ""

    def is_private(self, path: str) -> bool:
        """Whether a file's text must stay out of the output.

        A git-ignored file can hold secrets, and a pull request can lead to it by a link, a config or an import.
        """
        if path == STDIN:
            return False
        real = self.resolve(path)
        return self._trusted.isdisjoint(upwards(real)) and self.kind(real) == FILE and self.is_ignored(real)

    def trust_file(self, path: str) -> None:
        """A file on the command line is the user's own choice, unless a link leads on from it."""
        absolute = os.path.abspath(path)
        if self.resolve(absolute) == absolute and self.kind(absolute) == FILE:
            self._trusted.add(absolute)

    def trust_folder(self, folder: str) -> None:
        """Whoever runs a search in an ignored folder means to check what is in it."""
        self._trusted.add(folder)

    @cached_property
    def public(self) -> "Snapshot":
        """This snapshot, but opening a private file raises IgnoredByGit. The two share their notes and recordings."""
        view = copy.copy(self)
        view._opens_private = False
        return view

    @contextmanager
    def quoting(self, path: str) -> Iterator[None]:
        """Wraps the parsing of a file. If it is private, an error keeps its place and loses what it quotes."""
        try:
            yield
        except InputError as error:
            if re.fullmatch(_QUOTES_ONLY_URLS, error.message) or not self.is_private(path):
                raise
            # The quoted text can hold quotes too, so all goes from the first.
            start = re.sub(_FROM_FIRST_QUOTE, "", error.message)
            message = f'{start}"..."' if start else "this line is not understood"
            ignored = shown(self.resolve(path))
            raise InputError(
                f"{message} (git ignores {ignored}, so its text is not shown)", *error.positions
            ) from None

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        """Collects the files that are opened or found meanwhile: what a result depends on."""
        self._recordings.append(set())
        try:
            yield self._recordings[-1]
        finally:
            self._recordings.pop()

    def remember(
        self, key: Hashable, work: Callable[[], _Remembered], *, is_input: bool = True
    ) -> _Remembered:
        """Do some work once. With `is_input`, whoever asks for its result depends on the files that it read."""
        if key not in self._remembered:
            outer = self._recordings[:]
            self._recordings.clear()
            try:
                with self.recording() as inputs:
                    self._remembered[key] = work(), inputs
            finally:
                self._recordings += outer
        result, inputs = self._remembered[key]
        if is_input:
            for recording in self._recordings:
                recording.update(inputs)
        return cast(_Remembered, result)

    def _record(self, path: str) -> None:
        for recording in self._recordings:
            recording.add(self.resolve(path))

    def resolve(self, path: str) -> str:
        """The path with every link followed."""
        drive, rest = os.path.splitdrive(os.path.abspath(path))
        resolved, pending, links = drive + os.sep, rest.split(os.sep)[::-1], 0
        while pending:
            step = os.path.normpath(os.path.join(resolved, pending.pop()))
            if links < MOST_LINKS and self.kind(step) == LINK:
                target = self.link_target(step).replace("/", os.sep)
                step = drive + os.sep if target.startswith(os.sep) else resolved
                pending += target.split(os.sep)[::-1]
                links += 1
            resolved = step
        return resolved

    def locate(self, path: str) -> str:
        """One spelling for each file: links among its folders are followed, but not the file itself."""
        if "\0" in path:
            raise InputError(f"{path}: a path cannot hold a NUL character")
        folder, name = os.path.split(os.path.abspath(path))
        return os.path.join(self.resolve(folder), name)

    def has(self, path: str) -> bool:
        """Whether anything is at a path, even a link that leads nowhere."""
        return self.kind(self.locate(path)) is not None

    def is_own_folder(self, path: str) -> bool:
        """Whether the folder belongs to this snapshot, and is not merely on disk."""
        return self.is_folder(path)

    def is_folder(self, path: str) -> bool:
        return self.kind(self.resolve(path)) == FOLDER

    def is_file(self, path: str) -> bool:
        found = self.kind(self.resolve(path)) == FILE
        if found:
            self._record(path)
        return found

    def confine(self, path: str, root: str) -> None:
        """Refuse a path that leaves the project, since its text could land in a public CI log."""
        real = self.resolve(path)
        if not is_within(real, root) or is_in_git_folder(real, root):
            raise InputError(f"{shown(path)} leads outside the project, so it is not read")
        if self.kind(real) == SPECIAL:
            raise InputError(f"{shown(path)} is not a regular file")

    def open(self, path: str) -> IO[bytes]:
        if not self._opens_private and self.is_private(path):
            self._record(path)
            raise IgnoredByGit(f"{shown(path)} is ignored by git and can hold secrets, so it is not read")
        try:
            stream = self.stream(path)
        except NotInClone:
            self._record(path)
            raise
        except OSError as error:
            raise self._cannot_read(path, error) from None
        self._record(path)
        return stream

    def _cannot_read(self, path: str, error: OSError) -> InputError:
        reason = reason_of(error)
        if self.is_folder(path):
            reason = "it is a folder"
        elif os.path.isfile(path) and (advice := self.why_absent(self.resolve(path))):
            return NotInGit(shown(path), advice)
        elif error.errno in (errno.ENOENT, errno.ELOOP) and self.has(path):
            reason = "it is a link that leads nowhere"
        return InputError(f"cannot read {shown(path)}: {reason}")

    def read(self, path: str, limit: int, what: str) -> bytes:
        data = self.read_start(path, limit + 1)
        if len(data) > limit:
            raise too_large(shown(path), limit, what)
        return data

    def read_start(self, path: str, size: int = MIB) -> bytes:
        with self.open(path) as stream:
            return stream.read(size)

    def walk(self, folder: str, links_within: str | None = None) -> Iterator[str]:
        """All files below a folder, ignored by git or not, except dependencies.

        Links to folders are followed only if they stay in `links_within`, and not inside another link.
        """
        pending = [(folder, self.resolve(folder), links_within)]
        while pending:
            parent, real_parent, within = pending.pop()
            for name in sorted(self.names(real_parent)):
                path, real = os.path.join(parent, name), os.path.join(real_parent, name)
                kind = self.kind(real)
                if kind == LINK and self.is_folder(real):
                    real = self.resolve(real)
                    if within and is_within(real, within) and not is_within(real_parent, real):
                        pending.append((path, real, None))
                elif kind == FOLDER:
                    if name not in SKIPPED and not self.kind(os.path.join(real, "pyvenv.cfg")):
                        pending.append((path, real, within))
                elif kind:
                    yield path


def too_large(name: str, limit: int, what: str) -> InputError:
    return InputError(f"{name} is larger than {limit // MIB} MiB, the limit for {what}")

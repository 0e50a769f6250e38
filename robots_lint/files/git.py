"""The few questions that are put to git. Its names run from the root of the work tree, with `/`."""

import os
import subprocess
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import IO, NamedTuple

from robots_lint.errors import GitError
from robots_lint.files.paths import current_folder, git_root, is_within, shown
from robots_lint.files.snapshot import Search
from robots_lint.text import quote

# For each name, its line of `git ls-tree`: mode, type and object id. A large tree is not worth splitting further.
Entries = dict[str, str]

ON_DISK = ""  # in place of an entry: the disk has the content
LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_DELETED = "000000"
_MOST_NAMED = 100  # files on one command line


def _entry(mode: str, object_id: str) -> str:
    return f"{mode} {'commit' if mode == SUBMODULE_MODE else 'blob'} {object_id}"


class IndexEntry(NamedTuple):
    mode: str
    object_id: str
    is_skipped: bool  # by a sparse checkout

    @property
    def is_link(self) -> bool:
        return self.mode == LINK_MODE

    @classmethod
    def parse(cls, line: str) -> "IndexEntry":
        tag, mode, object_id, _ = line.split()
        return cls(mode, object_id, tag == "S")


class WorkFiles(NamedTuple):
    """What the index holds below a folder, and what git would add there."""

    git: "Git"
    lines: dict[str, str]  # for each name, its line of `git ls-files --stage -t`; empty if it is untracked

    def has(self, path: str) -> bool:
        return shown(path, self.git.root) in self.lines

    def below(self, folder: str) -> "WorkFiles":
        start = f"{shown(folder, self.git.root)}/"
        return self._replace(
            lines={name: line for name, line in self.lines.items() if name.startswith(start)}
        )

    def search(self, search: Search) -> list[str]:
        """The paths that match on disk. With --untracked, git would skip a tracked file that it also ignores."""
        names = [name for name in self.lines if search.covers(name)]
        found = set()
        for where, group in (
            ("", [name for name in names if self.lines[name]]),
            ("--untracked", [name for name in names if not self.lines[name]]),
        ):
            if group:
                found.update(self.git.grep(search, where, group))
        return [self.git.path(name) for name in sorted(found) if name in self.lines]

    def index_entry(self, path: str) -> IndexEntry | None:
        line = self.lines.get(shown(path, self.git.root))
        return IndexEntry.parse(line) if line else None

    def entries(self, *, only_skipped: bool = False) -> Entries:
        """Those of the index; or only those that a sparse checkout leaves out."""
        entries = {}
        for name, line in self.lines.items():
            if line.startswith("S") or (line and not only_skipped):
                entry = IndexEntry.parse(line)
                entries[name] = _entry(entry.mode, entry.object_id)
        return entries


class Git:
    """Every command runs in the work tree's root, where GIT_DIR and GIT_INDEX_FILE mean what git meant."""

    def __init__(self, root: str, *, is_submodule: bool = False) -> None:
        self.root = root
        outer = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE") if is_submodule else ()
        self._env = {name: value for name, value in os.environ.items() if name not in outer}
        # A partial clone would otherwise fetch what it lacks.
        self._env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
        self.searched: dict[Search, dict[str, bool]] = {}  # whether each entry matched, for all snapshots

    @cached_property
    def _program(self) -> str:
        """Git's full path. Windows would look in the current folder first, where a repository can have its own."""
        name = "git.exe" if sys.platform == "win32" else "git"
        here = current_folder()
        # A repository of dotfiles, or one at the top of a container, does hold the real git.
        shared = (os.path.realpath(os.path.expanduser("~")), os.path.abspath(os.sep))
        projects = [folder for folder in (self.root, git_root(here) or here) if folder not in shared]
        for folder in filter(os.path.isabs, os.get_exec_path()):
            program = os.path.join(folder, name)
            if os.path.isfile(program) and os.access(program, os.X_OK):
                places = (os.path.realpath(folder), os.path.realpath(program))
                if not any(is_within(place, project) for place in places for project in projects):
                    return program
        raise GitError("git cannot be run: it is not on PATH, outside the project")

    def _run(
        self, *args: str, stdin: str = "", fine: tuple[int, ...] = (0,), output: IO[bytes] | None = None
    ) -> str:
        try:
            done = subprocess.run(
                [self._program, *args],
                cwd=self.root,
                env=self._env,
                input=os.fsencode(stdin),
                stdout=output or subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None
        if done.returncode not in fine:
            reason = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise GitError(f"git {args[0]} failed: {reason}")
        return os.fsdecode(done.stdout or b"")

    def _records(self, command: str, *args: str) -> list[str]:
        return self._run(command, "-z", *args).split("\0")[:-1]

    def path(self, name: str) -> str:
        return os.path.join(self.root, name.rstrip("/").replace("/", os.sep))

    def work_files(self, folder: str) -> WorkFiles:
        below = f":(literal){shown(folder, self.root)}"
        lines = {}
        for record in self._records(
            "ls-files", "--stage", "-t", "--others", "--exclude-standard", "--", below
        ):
            if record.startswith("? "):
                lines[record[2:].rstrip("/")] = ""
            else:
                line, _, name = record.partition("\t")
                lines[name] = line
        return WorkFiles(self, lines)

    def grep(self, search: Search, where: str, names: Sequence[str]) -> list[str]:
        """The names that match. `where` is a commit, --cached, --untracked, or empty for the disk."""
        # Git goes through each file once for each word, and one that holds another finds nothing more.
        needed = [
            word for word in search.words if not any(other in word for other in {*search.words} - {word})
        ]
        words = [argument for word in needed for argument in ("-e", word)]
        paths = [f"*{ending}" for ending in search.endings] + [f"*{folder}*" for folder in search.folders]
        if 0 < len(names) <= _MOST_NAMED:
            paths = [f":(literal){name}" for name in names]
        options = ("-z", "-l", "-a", "-F", "--no-color", "--no-textconv", "--no-recurse-submodules")
        found = self._run("grep", *options, *words, *filter(None, [where]), "--", *paths, fine=(0, 1))
        return [name.removeprefix(where and f"{where}:") for name in found.split("\0")[:-1]]

    @cached_property
    def ignored(self) -> set[str]:
        """The paths that are on disk and ignored; a folder covers all that is in it."""
        names = self._records("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
        return {self.path(name) for name in names}

    def ignores(self, path: str) -> bool:
        name = f"./{shown(path, self.root)}\0"
        return bool(self._run("check-ignore", "-z", "--stdin", stdin=name, fine=(0, 1, 128)))

    def edited(self) -> list[str]:
        """What differs on disk from the index, in content and not only in its time."""
        names = self._records("ls-files", "--modified")
        return [name for name in names if not os.path.exists(os.path.join(self.path(name), ".git"))]

    def tree(self, commit: str) -> Entries:
        records = (record.partition("\t") for record in self._records("ls-tree", "-r", commit))
        return {name: entry for entry, _, name in records}

    def staged(self) -> dict[str, str | None]:
        """The entries in which the index differs from HEAD; None for one that it drops."""
        records = self._records(
            "diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"
        )
        changes: dict[str, str | None] = {}
        for header, name in zip(records[::2], records[1::2], strict=True):
            _, mode, _, object_id, status = header.split()
            if status == "U":
                changes[name] = ON_DISK  # a file with a conflict has no entry yet
            elif mode == _DELETED:
                changes[name] = None
            else:
                changes[name] = _entry(mode, object_id)
        return changes

    def find_commit(self, ref: str) -> str | None:
        args = ("--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        return self._run("rev-parse", *args, fine=(0, 1)).strip() or None

    def commit(self, ref: str) -> str:
        if ".." in ref:
            raise GitError(f"{quote(ref)} is a range; give one commit, such as `git merge-base` prints")
        if found := self.find_commit(ref):
            return found
        raise GitError(f"this clone has no commit {quote(ref)}")

    def has_history(self, path: str) -> bool:
        """Whether any commit that leads to HEAD touches the path."""
        if self.find_commit("HEAD") is None:
            return False
        name = f":(literal){shown(path, self.root)}"
        return bool(self._run("rev-list", "--max-count=1", "--full-history", "HEAD", "--", name))

    def merge_base(self, a: str, b: str) -> str | None:
        return self._run("merge-base", a, b, fine=(0, 1)).strip() or None

    def remotes(self) -> list[str]:
        return self._run("remote").split()

    def last_shared(self, commit: str, remote: str) -> str | None:
        """The newest commit on the way back from this one that the remote is known to have."""
        unshared = self._run("rev-list", "--first-parent", commit, "--not", f"--remotes={remote}").split()
        return self.find_commit(f"{unshared[-1]}^") if unshared else commit

    def id_of(self, path: str) -> str:
        """The object id that a file would get, after git's line-end and other filters."""
        return self._run("hash-object", "--", path).strip()

    def size(self, object_id: str) -> int:
        return int(self._run("cat-file", "-s", object_id))

    def copy(self, object_id: str, output: IO[bytes]) -> None:
        self._run("cat-file", "blob", object_id, output=output)

"""The few questions that are put to git."""

from __future__ import annotations

import os
import subprocess

from robots_lint.errors import InputError
from robots_lint.project.files import ROBOTS_LIMIT, shown, too_large
from robots_lint.text import quote


class GitError(InputError):
    pass


class Git:
    """Every command runs in the work tree's root, where GIT_DIR and GIT_INDEX_FILE mean what git meant."""

    def __init__(self, root: str) -> None:
        self.root = root

    def _run(self, *args: str, stdin: bytes = b"", fine: tuple[int, ...] = (0,)) -> bytes:
        # A partial clone would otherwise fetch what it lacks.
        env = {**os.environ, "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
        try:
            done = subprocess.run(["git", *args], cwd=self.root, env=env, input=stdin, capture_output=True)
        except OSError as error:
            raise GitError(f"cannot run git: {error.strerror}") from None
        if done.returncode not in fine:
            reason = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise GitError(f"git {args[0]} failed: {reason}")
        return done.stdout

    def _paths(self, output: bytes) -> list[str]:
        names = dict.fromkeys(os.fsdecode(output).split("\0")[:-1])
        return [os.path.join(self.root, name.replace("/", os.sep)) for name in names]

    def files(self, folder: str, *, untracked: bool = True) -> list[str]:
        """What the index holds below a folder, and what git would add there."""
        others = ("--others", "--exclude-standard") if untracked else ()
        below = f":(literal){shown(folder, self.root)}"
        return self._paths(self._run("ls-files", "-z", "--cached", *others, "--", below))

    def ignores(self, path: str) -> bool:
        name = os.fsencode("./" + shown(path, self.root)) + b"\0"
        return bool(self._run("check-ignore", "-z", "--stdin", stdin=name, fine=(0, 1, 128)))

    def changed(self, span: str | None, *, deleted: bool = False) -> list[str]:
        """The paths that are staged, or that a range of commits touches."""
        only = ("--diff-filter=D",) if deleted else ()
        what = ("--end-of-options", span) if span else ("--cached",)
        return self._paths(self._run("diff", "--name-only", "--no-renames", "-z", *only, *what, "--"))

    def commit(self, ref: str) -> str:
        found = self._run(
            "rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}", fine=(0, 1)
        )
        if ".." in ref:
            raise GitError(f"{quote(ref)} is a range; give one commit, such as `git merge-base` prints")
        if not found:
            raise GitError(f"this clone has no commit {quote(ref)}")
        return found.decode().strip()

    def files_at(self, commit: str) -> list[str]:
        return self._paths(self._run("ls-tree", "-r", "-z", "--name-only", commit))

    def read(self, commit: str, path: str) -> bytes | None:
        """A file's content in a commit, following links that stay inside it."""
        name = shown(path, self.root)
        query = os.fsencode(f"{commit}:{name}\n")
        header = self._run("cat-file", "--batch-check", "--follow-symlinks", stdin=query).split()
        if len(header) != 3 or header[1] != b"blob" or not header[2].isdigit():
            return None
        if int(header[2]) > ROBOTS_LIMIT:
            raise GitError(str(too_large(f"{name} at {commit[:10]}", ROBOTS_LIMIT, "a robots.txt")))
        return self._run("cat-file", "blob", header[0].decode())

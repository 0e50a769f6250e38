"""A CI job's checkout: its history, and fetching what a shallow or partial clone lacks."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial

from robots_lint.errors import GitError
from robots_lint.files.git import Git

# How many more commits each fetch asks for. To git, the last number means all of them.
_DEEPENING = (50, 500, 5_000, 2**31 - 1)
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
    # Give up on a connection that is silent for two minutes.
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "120",
}


class Clone(Git):
    """A job's checkout, with the questions about its history."""

    def is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == "true"

    def parents(self, commit: str) -> list[str]:
        """Read from the commit itself, since a shallow clone hides them from every other command."""
        header = self._run("cat-file", "commit", commit).partition("\n\n")[0]
        return re.findall(r"(?m)^parent (\w+)$", header)

    def symbolic_ref(self, name: str, prefix: str) -> str:
        return self._run("symbolic-ref", "--quiet", name, fine=(0, 1)).strip().removeprefix(prefix)

    def certain_merge_base(self, other: str) -> str | None:
        """The merge base with HEAD. None also where the commits that a shallow clone lacks can hold a newer one."""
        base = self.merge_base("HEAD", other)
        if base is None or not self.is_shallow():
            return base
        is_cut_off = self._run("rev-list", "--max-parents=0", "HEAD", other, f"^{base}", "--")
        return None if is_cut_off else base


class FetchingClone(Clone):
    """The only git that reaches the origin. It adds commits, moves no ref, and never shortens the history."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self._env = {**os.environ, **_UNATTENDED}
        self.failure = ""  # why the origin last refused

    def _ask_origin(self, *args: str) -> str | None:
        try:
            return self._run(*args)
        except GitError as error:
            self.failure = str(error)
            return None

    def _fetch(self, commits: Sequence[str], *options: str) -> bool:
        quietly = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
        return self._ask_origin("fetch", *quietly, *options, "origin", *commits) is not None

    def _id_at_origin(self, ref: str) -> str | None:
        if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", ref):
            return ref
        name = re.sub(r"^(refs/remotes/)?origin/", "refs/heads/", ref)
        candidates = (name, f"refs/{name}", f"refs/tags/{name}", f"refs/heads/{name}")
        listing = self._ask_origin("ls-remote", "--", "origin", *candidates) or ""
        ids = {full_name: object_id for object_id, full_name in map(str.split, listing.splitlines())}
        return next((ids[candidate] for candidate in candidates if candidate in ids), None)

    def obtain(self, ref: str) -> str | None:
        """The commit that a ref names, fetched if it is missing."""
        if found := self.find_commit(ref):
            return found
        if ref.startswith(("HEAD~", "HEAD^")):
            return self._deepen_until(lambda: self.find_commit(ref))
        object_id = self._id_at_origin(ref)
        if object_id is None:
            return None
        if self.find_commit(object_id) is None:
            # --depth would make a full clone shallow.
            depth = ["--depth=1"] if self.is_shallow() else []
            self._fetch([object_id], *depth)
        return self.find_commit(object_id)

    def _deepen_until(self, find: Callable[[], str | None], *commits: str) -> str | None:
        """Fetch more history of HEAD and these commits until `find` has an answer."""
        for step in _DEEPENING:
            if not self.is_shallow() or not self._fetch([self.commit("HEAD"), *commits], f"--deepen={step}"):
                return None
            if found := find():
                return found
        return None

    def obtain_merge_base(self, ref: str) -> str | None:
        other = self.obtain(ref)
        if other is None:
            return None
        find = partial(self.certain_merge_base, other)
        return find() or self._deepen_until(find, other)

    def where_head_left(self, branch: str) -> str | None:
        tip: str | None = f"origin/{branch}"
        # A shallow checkout updates one ref, so in a runner's reused folder the others are an earlier job's.
        if self.is_shallow():
            tip = self._id_at_origin(f"refs/heads/{branch}")
        return self.obtain_merge_base(tip) if tip else None

    def obtain_changed_files(self, base: str) -> None:
        """A sparse checkout is a partial clone, which lacks the base's files until a diff needs them."""
        if self._run("config", "--type=bool", "remote.origin.promisor", fine=(0, 1)).strip() == "true":
            self._ask_origin("diff", "--shortstat", "--no-renames", "--no-textconv", base, "HEAD", "--")

"""What git is about to commit or push, whoever calls the hook."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robots_lint.files.disk import Disk
from robots_lint.files.git import Git
from robots_lint.files.tracked import Tracked, at_commit, index

# The `files` of .pre-commit-hooks.yaml. It is narrow because pre-commit splits a long list over several runs.
PASSED_NAMES = r"(?i)(^|/)([^/]*robots[^/]*|rob[a-z]*\.txt[^/]*|pyproject\.toml)$"

_PUSHED_REF = r"(?m)^.+ ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$"


class Proposal(NamedTuple):
    """A change that the hook is asked about."""

    before: Tracked
    after: Tracked
    passed: set[str] | None  # the files that the caller chose to have linted; None if it made no choice
    pushed: str = ""  # the name of what is pushed; empty for a commit


def proposals(git: Git, disk: Disk, names: Sequence[str]) -> Iterator[Proposal]:
    """One for a commit, and one for each ref of a push."""
    env = os.environ
    passed = set(map(disk.locate, names)) if names or "PRE_COMMIT" in env else None

    def between(old: str | None, new: str, pushed: str) -> Proposal:
        before = at_commit(git, disk, old)
        return Proposal(before, at_commit(git, disk, new).after(before), passed, pushed)

    is_push = "PRE_COMMIT_REMOTE_NAME" in env
    if (start := env.get("PRE_COMMIT_FROM_REF")) and (end := env.get("PRE_COMMIT_TO_REF")):
        old, new = git.commit(start), git.commit(end)
        # A push replaces what the remote has. Any other range stands for a branch's own changes.
        yield between(
            old if is_push else git.merge_base(old, new) or old, new, env.get("PRE_COMMIT_LOCAL_BRANCH", end)
        )
    elif is_push:  # of a whole history, for which pre-commit names the checkout's files
        branch, passed = env.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD", None
        yield between(None, git.commit(branch), branch)
    elif "GIT_EXEC_PATH" not in env or "GIT_INDEX_FILE" in env or "PRE_COMMIT" in env:
        yield _staged(git, disk, passed)
    else:
        # Git started this, and not for a commit. Its arguments are the remote's name and address.
        passed = None
        refs = list(re.finditer(_PUSHED_REF, "" if not sys.stdin or sys.stdin.isatty() else sys.stdin.read()))
        for new_id, name, old_id in [ref.groups() for ref in refs] or [("HEAD", "HEAD", "0" * 40)]:
            if tip := git.find_commit(new_id):
                yield between(git.find_commit(old_id) or git.last_shared(tip), tip, name)
        if not refs:  # the caller kept git's list to itself, so what is at stake is not known
            yield _staged(git, disk, None)


def _staged(git: Git, disk: Disk, passed: set[str] | None) -> Proposal:
    head = at_commit(git, disk, git.find_commit("HEAD"))
    after = index(head).after(head)
    if "PRE_COMMIT" in os.environ and "GIT_INDEX_FILE" not in os.environ:
        # `pre-commit run --all-files` asks about the work tree. For a commit, it sets unstaged edits aside.
        after = after.with_disk(map(git.path, git.edited()))
    return Proposal(head, after, passed)

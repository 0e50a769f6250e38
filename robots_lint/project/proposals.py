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
PASSED_NAMES = (
    r"(?i)(^|/)([^/]*robots[^/]*(/[^/]+\.[cm]?[jt]sx?)?"
    r"|rob[a-z]*\.txt[^/]*|next-sitemap[^/]*|pyproject\.toml)$"
)

_PUSHED_REF = r"(?m)^.+ ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$"
_NO_COMMIT = "0" * 40


class Proposal(NamedTuple):
    """A change that the hook is asked about."""

    before: Tracked
    after: Tracked
    passed: set[str]  # the files on the command line
    excluded: frozenset[str] = frozenset()  # from linting, by pre-commit's `exclude`
    caveat: str = ""  # what was judged, where that is not what is staged
    by_hand: bool = False  # `pre-commit run`, which may mean all files


def proposals(git: Git, disk: Disk, names: Sequence[str]) -> Iterator[Proposal]:
    """One for a commit, and one for each ref of a push."""
    env, passed = os.environ, set(map(disk.locate, names))
    is_push = "PRE_COMMIT_REMOTE_NAME" in env
    branch = env.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    if (start := env.get("PRE_COMMIT_FROM_REF")) and (end := env.get("PRE_COMMIT_TO_REF")):
        old, new = git.commit(start), git.commit(end)
        fork = at_commit(git, disk, git.merge_base(old, new) or old)
        # A push replaces what the remote has. Any other range stands for a branch's own changes.
        if is_push:
            proposal = _commits(at_commit(git, disk, old), new, passed, branch)
        else:
            proposal = _commits(fork, new, passed, end)
        yield _with_exclusions(proposal, fork)
    elif is_push:  # of a whole history
        proposal = _commits(at_commit(git, disk, None), git.commit(branch), passed, branch)
        yield _with_exclusions(proposal, proposal.before)
    elif "PRE_COMMIT" in env:
        proposal = _staged(git, disk, passed)
        proposal = _with_exclusions(proposal, proposal.before)
        yield proposal if "GIT_INDEX_FILE" in env else _by_hand(proposal)
    elif "GIT_INDEX_FILE" in env or "GIT_EXEC_PATH" not in env:
        yield _staged(git, disk, passed)
    else:  # git started this, and not for a commit
        yield from _pushes(git, disk, names, passed)


def _staged(git: Git, disk: Disk, passed: set[str]) -> Proposal:
    head = at_commit(git, disk, git.find_commit("HEAD"))
    return Proposal(head, index(head).after(head), passed)


def _commits(before: Tracked, commit: str, passed: set[str], name: str) -> Proposal:
    after = at_commit(before.git, before.disk, commit).after(before)
    # Of a checkout's other files, only built output affects a commit that is already made.
    passed = {path for path in passed if after.has(path) or not os.path.lexists(path)}
    return Proposal(
        before, after, passed, caveat=f"this is {name} as it is pushed, which may differ from the disk"
    )


def _with_exclusions(proposal: Proposal, since: Tracked) -> Proposal:
    """pre-commit passes each changed file of the manifest's names that the checkout has, unless it is excluded."""
    changed = (name for name, entry in proposal.after.entries.items() if entry != since.entries.get(name))
    paths = (since.git.path(name) for name in changed if re.search(PASSED_NAMES, name))
    return proposal._replace(excluded=frozenset(filter(os.path.lexists, paths)) - proposal.passed)


def _by_hand(proposal: Proposal) -> Proposal:
    """`pre-commit run --all-files` asks about the work tree. For a commit, pre-commit sets unstaged edits aside."""
    after = proposal.after
    untracked = (path for path in proposal.passed if not after.has(path))
    return proposal._replace(
        after=after.with_disk([*map(after.git.path, after.git.edited()), *untracked]), by_hand=True
    )


def _pushes(git: Git, disk: Disk, names: Sequence[str], passed: set[str]) -> Iterator[Proposal]:
    """Git gives a pre-push hook the refs on standard input, and the remote's name as an argument."""
    remotes = git.remotes()
    only_remote = remotes[0] if len(remotes) == 1 else None
    remote = next((name for name in names if name in remotes), only_remote)
    refs = re.findall(_PUSHED_REF, sys.stdin.read()) if sys.stdin and not sys.stdin.isatty() else []
    for new_id, name, old_id in refs or [("HEAD", "HEAD", _NO_COMMIT)]:
        if tip := git.find_commit(new_id):
            old = git.find_commit(old_id)
            if old is None and remote:
                old = git.last_shared(tip, remote)
            proposal = _commits(at_commit(git, disk, old), tip, passed, name)
            yield proposal if refs else proposal._replace(caveat="git named no ref to push, so this is HEAD")
    if not refs:
        yield _staged(git, disk, passed)._replace(
            caveat="git named no ref to push, so this is what is staged"
        )

"""The commit that a CI job compares with.

Each answer is a value for `--base`, or None where there is nothing to compare with. A base that cannot be found is
answered with a name that is no commit, so that the check reports it. None would hide it, and HEAD would read as
"no change".
"""

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from robots_lint.errors import GitError, InputError
from robots_lint.files.clone import Clone, FetchingClone
from robots_lint.files.paths import STDIN, current_folder, git_root

AUTO = "auto"

_NOT_CHECKED_OUT = (
    "this pull request is not being checked, because the job checked out the base branch; use the pull_request "
    "event with the default checkout, or give actions/checkout `ref: ${{ github.event.pull_request.head.sha }}`"
)


class GitHubEvent(NamedTuple):
    name: str
    payload: dict[str, Any]

    @classmethod
    def read(cls) -> "GitHubEvent":
        name, path = os.environ.get("GITHUB_EVENT_NAME", ""), os.environ.get("GITHUB_EVENT_PATH")
        if not path:
            return cls(name, {})
        try:
            with open(path, "rb") as file:
                return cls(name, json.load(file))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the event in GITHUB_EVENT_PATH: {error}") from None

    def get(self, dotted_key: str) -> Any:
        value: Any = self.payload
        for key in dotted_key.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def base(self) -> str | None:
        """The base as the event states it."""
        if self.name == "push":
            key = "before"
        elif self.name == "merge_group":
            key = "merge_group.base_sha"
        else:
            key = "pull_request.base.sha"
        return self.get(key) or None


class ActionBase(NamedTuple):
    ref: str | None
    fetch_failure: str = ""  # where that is why the base is missing


def action_base(event: GitHubEvent, asked: str | None, paths: Sequence[str]) -> ActionBase:
    """The Action's base, fetched if need be. `asked` is AUTO, a ref, or None for no comparison."""
    if asked == AUTO:
        asked = event.base
    root = _root(paths)
    if root is None:
        return ActionBase(asked)
    clone = FetchingClone(root)
    try:
        _refuse_base_checkout(event, clone)
        if asked is None:
            return ActionBase(None)
        ref = _event_base(event, clone, asked) if asked == event.base else _named_base(clone, asked)
        if ref is None:
            return ActionBase(None)
        commit = clone.find_commit(ref)
        if commit is None:
            return ActionBase(ref, clone.failure)
        clone.obtain_changed_files(commit)
    except GitError:
        # The check meets the same fault of git's, and reports it.
        return ActionBase(asked)
    return ActionBase(ref)


def _named_base(clone: FetchingClone, ref: str) -> str:
    """The user's name for it where that works, since the report shows it."""
    if clone.find_commit(ref):
        return ref
    return clone.obtain(ref) or ref


def _event_base(event: GitHubEvent, clone: FetchingClone, stated: str) -> str | None:
    if event.name == "push":
        return _push_base(event, clone, stated)
    if event.name == "merge_group":
        return clone.obtain(stated) or stated
    return _pull_request_base(event, clone, stated)


def _push_base(event: GitHubEvent, clone: FetchingClone, before: str) -> str | None:
    if event.get("deleted"):
        return None
    default_branch = event.get("repository.default_branch")
    is_default_branch = event.get("ref") == f"refs/heads/{default_branch}"
    if _is_zeros(before):
        if is_default_branch:
            return None
    elif clone.obtain(before) or is_default_branch or not event.get("forced"):
        return before
    return clone.where_head_left(default_branch) or _missing_merge_base(default_branch)


def _pull_request_base(event: GitHubEvent, clone: FetchingClone, stated: str) -> str:
    """The stated base can lag behind its branch, so it is the last resort."""
    head, branch = clone.commit("HEAD"), event.get("pull_request.base.ref")
    parents = clone.parents(head)
    if parents[1:] == [event.get("pull_request.head.sha")]:
        return clone.obtain(parents[0]) or parents[0]
    base = clone.where_head_left(branch)
    if base == head and not _is_pull_request_itself(event, head):
        raise InputError(_NOT_CHECKED_OUT)
    # Once the pull request is merged, its branch can be gone, or hold all of it.
    if base in (None, head):
        base = clone.obtain_merge_base(stated)
    return base or _missing_merge_base(branch)


def _refuse_base_checkout(event: GitHubEvent, clone: Clone) -> None:
    """By default this event checks out the base, where any pull request would pass."""
    if event.name != "pull_request_target":
        return
    head = clone.commit("HEAD")
    if head in (os.environ.get("GITHUB_SHA"), event.base) and not _is_pull_request_itself(event, head):
        raise InputError(_NOT_CHECKED_OUT)


def _is_pull_request_itself(event: GitHubEvent, commit: str) -> bool:
    return commit == event.get("pull_request.head.sha") or bool(event.get("pull_request.merged"))


def new_branch_base(base: str, paths: Sequence[str]) -> str | None:
    """Turn the zeros that a runner gives for a new branch into where it left the default branch. Nothing is fetched."""
    root = _root(paths) if _is_zeros(base) else None
    if root is None:
        return base
    clone = Clone(root)
    try:
        default_branch = os.environ.get("CI_DEFAULT_BRANCH") or clone.symbolic_ref(
            "refs/remotes/origin/HEAD", "refs/remotes/origin/"
        )
        if not default_branch:
            return base
        if default_branch == (
            os.environ.get("CI_COMMIT_BRANCH") or clone.symbolic_ref("HEAD", "refs/heads/")
        ):
            return None
        tip = clone.find_commit(f"origin/{default_branch}")
        merge_base = clone.certain_merge_base(tip) if tip else None
    except GitError:
        return base
    return merge_base or _missing_merge_base(default_branch)


def _is_zeros(commit: str) -> bool:
    return commit in ("0" * 40, "0" * 64)


def _missing_merge_base(branch: str) -> str:
    """No ref has a space in its name."""
    return f"merge base of {branch} and HEAD"


def _root(paths: Sequence[str]) -> str | None:
    """The repository that a check of these paths compares in."""
    first = next((path for path in paths if path != STDIN), current_folder())
    folder = first if os.path.isdir(first) else os.path.dirname(first)
    return git_root(os.path.realpath(folder))

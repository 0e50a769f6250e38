"""The snapshot that a command reads."""

import os

from robots_lint.errors import GitError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import current_folder, git_root
from robots_lint.files.snapshot import Snapshot


def checkout() -> Snapshot:
    """The disk; in a sparse checkout, with the files that it leaves out."""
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

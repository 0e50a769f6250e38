"""The snapshot that a command reads."""

from robots_lint.errors import GitError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import current_folder, git_root, is_sparse
from robots_lint.files.snapshot import Snapshot


def checkout() -> Snapshot:
    """The disk; in a sparse checkout, with the files that it leaves out."""
    disk, root = Disk(), git_root(current_folder())
    if root is None or not is_sparse(root):
        return disk
    from robots_lint.files.git import Git
    from robots_lint.files.tracked import work_tree

    try:
        return work_tree(Git(root), disk)
    except GitError:
        return disk

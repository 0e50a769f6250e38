"""The plan of a run with `--base`: the work tree, and what it has lost since a commit."""

import os

from robots_lint.check.plan import Base, Plan, plan_project, plan_run
from robots_lint.errors import GitError, NotInClone
from robots_lint.files.disk import Disk
from robots_lint.files.git import Git
from robots_lint.files.paths import STDIN, current_folder, git_root
from robots_lint.files.tracked import Tracked, at_commit, work_tree
from robots_lint.project.changes import require_fetched
from robots_lint.project.discovery import discover, discover_earlier
from robots_lint.project.project import Project, Request


def plan_since(request: Request, ref: str) -> Plan:
    disk = Disk()
    try:
        project, base = since(disk, request, ref)
    except NotInClone:
        raise
    except GitError as error:
        return plan_run(request)._replace(missing_base=str(error))
    return plan_project(project)._replace(base=base)


def since(disk: Disk, request: Request, ref: str) -> tuple[Project, Base]:
    """The project on disk, and at a commit."""
    first = next((path for path in request.paths if path != STDIN), current_folder())
    root = git_root(disk.resolve(first) if disk.is_folder(first) else disk.locate(first))
    if root is None:
        raise GitError("this folder is in no git repository")
    git = Git(root)
    before = at_commit(git, disk, git.commit(ref))
    named = [disk.locate(path) for path in (*request.paths, request.config) if path and path != STDIN]
    after = work_tree(git, disk, before).with_disk(path for path in named if _is_only_on_disk(git, path))
    earlier = discover_earlier(before, request)
    project = discover(after, request, earlier)
    if before.missing or after.missing:
        require_fetched(before, after, _changed_since(before))
    return project, Base(ref, earlier)


def _changed_since(commit: Tracked) -> set[str]:
    """The paths at which the work tree differs from a commit. This needs none of their content."""
    git = commit.git
    files = commit.disk.work_files(git.root, git.root)
    untracked = [name for name, line in files.lines.items() if not line]
    staged = Tracked(git, commit.disk, files.entries()).differences(commit)
    return staged.union(map(git.path, [*git.edited(), *untracked]))


def _is_only_on_disk(git: Git, path: str) -> bool:
    """A file on the command line is read even where git has stopped tracking it. Built output is read anyway."""
    return os.path.isfile(path) and not git.ignores(path)

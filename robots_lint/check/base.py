"""The plan of a run with `--base`: the work tree, and what it has lost since a commit."""

import os

from robots_lint.check.plan import Base, Plan, plan_project, plan_run
from robots_lint.errors import GitError
from robots_lint.files.disk import Disk
from robots_lint.files.git import Git
from robots_lint.files.paths import STDIN, current_folder, git_root
from robots_lint.files.tracked import at_commit, work_tree
from robots_lint.project.discovery import discover, discover_earlier
from robots_lint.project.project import Project, Request


def plan_since(request: Request, ref: str) -> Plan:
    disk = Disk()
    try:
        project, base = since(disk, request, ref)
    except GitError as error:
        return without_base(plan_run(request), error)
    return with_base(plan_project(project), base)


def with_base(plan: Plan, base: Base) -> Plan:
    return plan._replace(base=base)


def without_base(plan: Plan, error: GitError) -> Plan:
    """A base that cannot be found gets a note, and fails nothing."""
    note = f"cannot find the base commit, so changes for crawlers are not shown: {error}"
    return plan._replace(notes=[*plan.notes, note])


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
    return discover(after, request, earlier), Base(ref, earlier)


def _is_only_on_disk(git: Git, path: str) -> bool:
    """A file on the command line is read even where git has stopped tracking it. Built output is read anyway."""
    return os.path.isfile(path) and not git.ignores(path)

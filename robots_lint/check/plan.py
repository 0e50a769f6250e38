"""What a run checks, and the plan of a run on the work tree."""

from __future__ import annotations

import os
from typing import NamedTuple

from robots_lint.errors import GitError, InputError
from robots_lint.files.disk import Disk
from robots_lint.files.git import Git
from robots_lint.files.paths import STDIN, current_folder, git_root, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.files.tracked import at_commit, work_tree
from robots_lint.project.config import Remark
from robots_lint.project.discovery import discover, discover_earlier
from robots_lint.project.losses import lost
from robots_lint.project.project import Project, Request, Target
from robots_lint.sources.names import is_backup

NO_BASE = "the base cannot be had, so changes for crawlers are not shown: {}"


class Task(NamedTuple):
    """A target's expectations are always checked. `lint` says whether its rules run too."""

    target: Target
    lint: bool = True
    unchanged: Target | None = (
        None  # the same file under the earlier config: only what fails anew is reported
    )


class Base(NamedTuple):
    ref: str
    project: Project


class Plan(NamedTuple):
    project: Project
    tasks: list[Task]
    remarks: list[Remark]
    notes: list[str]
    base: Base | None = None
    is_hook: bool = False
    pushed: str = ""  # the ref, for a push


def plan_run(request: Request, ref: str | None) -> Plan:
    """With `ref`, a base that cannot be had gets a note, and fails nothing."""
    disk, base, notes = Disk(), None, []
    try:
        project, base = (discover(current(disk), request), None) if ref is None else since(disk, request, ref)
    except GitError as error:
        notes.append(NO_BASE.format(error))
        project = discover(current(disk), request)
    project.require_readable()
    refuse_backups(project)
    remarks = [*project.remarks, *(lost(base.project, project) if base else ())]
    return Plan(project, [Task(target) for target in project.targets.values()], remarks, notes, base)


def current(disk: Disk) -> Snapshot:
    """The disk; in a sparse checkout, with the files that it leaves out."""
    root = git_root(current_folder())
    try:
        return work_tree(Git(root), disk) if root and Git(root).is_sparse() else disk
    except GitError:
        return disk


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


def refuse_backups(project: Project) -> None:
    found = list(project.targets)
    if (
        project.request.sentences
        and not project.named
        and found
        and all(is_backup(os.path.basename(path)) for path in found)
    ):
        raise InputError(f"no robots.txt found for --expect; {shown(found[0])} looks like a backup")

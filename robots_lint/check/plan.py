"""What a run checks, and the plan of a run on the work tree."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.checkout import checkout
from robots_lint.files.paths import shown
from robots_lint.project.config import Remark
from robots_lint.project.discovery import discover
from robots_lint.project.project import Project, Request, Target
from robots_lint.rules.registry import Problem
from robots_lint.sources.names import is_backup
from robots_lint.sources.source import Source, Variant

# What evidence from outside the file shows about a source: each problem with its variant and its rule.
Inspect = Callable[[Source], Iterable[tuple[Variant, str, Problem]]]


class Task(NamedTuple):
    """A target's expectations are always checked. `lint` says whether its rules run too."""

    target: Target
    lint: bool = True
    unchanged: Target | None = (
        None  # the same file under the earlier config: only what fails anew is reported
    )
    inspect: Inspect = lambda source: ()
    known: Sequence[Hashable] = ()  # the facts of the base's problems, where only new ones are wanted
    copy_of: str | None = None  # the label of the source that a built file is a copy of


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
    caveat: str = ""  # to go with any finding
    before: Base | None = None  # what the hook's commit or push starts from
    extent: Sequence[str] = ()  # how much evidence was read, which even a clean run says


def plan_run(request: Request) -> Plan:
    return plan_project(discover(checkout(), request))


def plan_project(project: Project) -> Plan:
    project.require_readable()
    refuse_backups(project)
    return Plan(project, [Task(target) for target in project.targets.values()], project.remarks, [])


def refuse_backups(project: Project) -> None:
    found = list(project.targets)
    if (
        project.request.sentences
        and not project.named
        and found
        and all(is_backup(os.path.basename(path)) for path in found)
    ):
        raise InputError(f"no robots.txt found for --expect; {shown(found[0])} looks like a backup")

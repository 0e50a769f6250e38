"""The plan of the hook: the checks that a commit or a push touches."""

import re
from collections.abc import Iterator

from robots_lint.check.base import with_base, without_base
from robots_lint.check.plan import Base, Plan, Task, refuse_backups
from robots_lint.errors import GitError, InputError
from robots_lint.files.disk import Disk
from robots_lint.files.git import Git
from robots_lint.files.paths import STDIN, current_folder, git_root, is_within, shown
from robots_lint.files.tracked import at_commit
from robots_lint.project.changes import touched
from robots_lint.project.discovery import discover, discover_earlier
from robots_lint.project.project import Request, Target
from robots_lint.project.proposals import PASSED_NAMES, Proposal, proposals
from robots_lint.sources.names import may_be_source


def plan_hook(request: Request, ref: str | None) -> Iterator[Plan]:
    """The request's paths are the files that the caller passes. A push has a plan for each of its refs."""
    root = git_root(current_folder())
    if root is None:
        raise InputError("--pre-commit needs a git repository")
    for proposal in proposals(Git(root), Disk(), request.paths):
        plan = _plan_proposal(proposal, request._replace(folder=root))
        yield plan if ref is None else _against(plan, proposal, ref)


def _plan_proposal(proposal: Proposal, request: Request) -> Plan:
    passed, after = proposal.passed, proposal.after
    # The hook's own arguments can name built output, and a config that is kept out of git.
    outside = [path for path in sorted(passed) if may_be_source(path) and _is_outside_git(proposal, path)]
    own_config = [after.disk.locate(request.config)] if request.config and request.config != STDIN else []
    after = after.with_disk(
        path
        for path in (*outside, *own_config)
        if _is_outside_git(proposal, path) and not after.is_built(path)
    )
    request = request._replace(paths=outside)
    before = discover_earlier(proposal.before, request)
    project = discover(after, request, before)
    for path, error in project.unreadable.items():
        if path in passed or path not in before.unreadable or _differs(proposal, after.resolve(path)):
            raise error
    refuse_backups(project)

    change = touched(before, project)
    configs = change.configs | {config for config in project.coverage.in_play if config.path in passed}
    if proposal.by_hand:
        configs.update(project.coverage.in_play)
    paths = change.targets | (passed & project.targets.keys())
    paths |= {path for path, target in project.targets.items() if not configs.isdisjoint(target.configs)}
    configs.update(config for path in paths for config in project.targets[path].configs)
    # Nothing shows whether built output, or a sentence among the hook's arguments, has changed.
    paths |= {
        path for path, target in project.targets.items() if after.is_built(path) and configs & target.configs
    }
    tasks = [
        _task(proposal, target, before.targets.get(path)) if path in paths else Task(target, lint=False)
        for path, target in project.targets.items()
        if path in paths or (request.sentences and is_within(path, project.configs.cwd))
    ]
    notes = []
    if tasks and not proposal.caveat:
        notes = [
            f"{shown(path)} is not in git, so the hook does not read it" for path in project.configs.left_out
        ]
    start = Base("the base" if proposal.caveat else "HEAD", before)
    return Plan(project, tasks, notes, [], [], before=start, footnote=proposal.caveat, touched=configs)


def _is_outside_git(proposal: Proposal, path: str) -> bool:
    return proposal.before.version(path) is None and proposal.after.version(path) is None


def _differs(proposal: Proposal, path: str) -> bool:
    return proposal.before.version(path) != proposal.after.version(path)


def _task(proposal: Proposal, new: Target, old: Target | None) -> Task:
    path = new.source.path
    if path in proposal.excluded:
        return Task(new, lint=False)
    # A run by hand may be one on all files, but pre-commit passes only those of the usual names.
    is_asked_for = path in proposal.passed or (proposal.by_hand and not re.search(PASSED_NAMES, shown(path)))
    if (
        is_asked_for
        or proposal.after.is_built(path)
        or old is None
        or old.source.meaning != new.source.meaning
    ):
        return Task(new)
    source = new.source._replace(unwritable="this commit does not change the file")
    return Task(new._replace(source=source), earlier=old)


def _against(plan: Plan, proposal: Proposal, ref: str) -> Plan:
    git = proposal.before.git
    try:
        earlier = discover_earlier(
            at_commit(git, proposal.before.disk, git.commit(ref)), plan.project.request
        )
    except GitError as error:
        return without_base(plan, error)
    return with_base(plan, Base(ref, earlier))

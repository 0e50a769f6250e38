"""The plan of the hook: the checks that a commit or a push touches."""

import re
from collections.abc import Iterator

from robots_lint.check.plan import Base, Plan, Task, refuse_other_files
from robots_lint.errors import GitError, InputError
from robots_lint.files.disk import Disk
from robots_lint.files.git import Git
from robots_lint.files.paths import LOCK_NAME, STDIN, current_folder, git_root, is_within, shown
from robots_lint.files.tracked import at_commit
from robots_lint.project.changes import require_fetched, touched
from robots_lint.project.config import Config
from robots_lint.project.discovery import discover, discover_earlier
from robots_lint.project.project import Project, Request, Target
from robots_lint.project.proposals import PASSED_NAMES, Proposal, proposals
from robots_lint.project.reach import unaffected_folders
from robots_lint.sources.names import may_be_source


def plan_hook(request: Request, ref: str | None) -> Iterator[Plan]:
    """The request's paths are the files that the caller passes. A push has a plan for each of its refs."""
    root = git_root(current_folder())
    if root is None:
        raise InputError("--pre-commit needs a git repository")
    for proposed in proposals(Git(root), Disk(), request.paths):
        proposal, own_request = _with_own_arguments(proposed, request._replace(folder=root))
        changed = proposal.after.differences(proposal.before)
        if proposal.by_hand and not changed:
            plan = _plan_clean_tree(proposal, own_request)
        else:
            plan = _plan_change(proposal, own_request, changed, has_base=ref is not None)
        yield plan if ref is None else _against(plan, proposal, ref)


def _plan_clean_tree(proposal: Proposal, request: Request) -> Plan:
    """`pre-commit run --all-files` with nothing staged or edited has no base, so no finding is an old one."""
    project = discover(proposal.after, request)
    for path, error in project.unreadable.items():
        if _is_asked_for(proposal, path):
            raise error
    refuse_other_files(project)
    tasks = [
        Task(target, lint=_is_asked_for(proposal, path) or proposal.after.is_built(path))
        for path, target in project.targets.items()
    ]
    return Plan(project, tasks, _not_in_git(project), [], [])


def _plan_change(proposal: Proposal, request: Request, changed: set[str], *, has_base: bool) -> Plan:
    # The lock, and options such as --expect, affect every source, wherever the changed files are.
    lock_changed = proposal.after.git.path(LOCK_NAME) in changed
    if not (lock_changed or proposal.by_hand or request.sentences or request.config or has_base):
        skipped = unaffected_folders(proposal.before, proposal.after, changed | proposal.passed)
        request = request._replace(skipped=skipped)
    before = discover_earlier(proposal.before, request)
    project = discover(proposal.after, request, before)
    require_fetched(proposal.before, proposal.after, changed)
    for path, error in project.unreadable.items():
        is_changed = _differs(proposal, proposal.after.resolve(path))
        if is_changed or path in proposal.passed or path not in before.unreadable:
            raise error
    refuse_other_files(project)

    configs, paths = _to_check(proposal, before, project, everything=lock_changed)
    tasks = []
    for path, target in project.targets.items():
        if path in paths:
            tasks.append(_task(proposal, target, before.targets.get(path)))
        # An --expect among the hook's arguments can have changed without git showing it.
        elif request.sentences and is_within(path, project.configs.cwd):
            tasks.append(Task(target, lint=False))
    notes = _not_in_git(project) if tasks and not proposal.caveat else []
    start = Base("the base" if proposal.caveat else "HEAD", before)
    return Plan(project, tasks, notes, [], [], before=start, footnote=proposal.caveat, touched=configs)


def _not_in_git(project: Project) -> list[str]:
    return [f"{shown(path)} is not in git, so the hook does not read it" for path in project.configs.left_out]


def _with_own_arguments(proposal: Proposal, request: Request) -> tuple[Proposal, Request]:
    """The hook's own arguments can name built output, and a config that is kept out of git."""
    after = proposal.after
    sources = [
        path for path in sorted(proposal.passed) if may_be_source(path) and _is_outside_git(proposal, path)
    ]
    named = list(sources)
    if request.config and request.config != STDIN:
        named.append(after.disk.locate(request.config))
    from_disk = [path for path in named if _is_outside_git(proposal, path) and not after.is_built(path)]
    return proposal._replace(after=after.with_disk(from_disk)), request._replace(paths=sources)


def _to_check(
    proposal: Proposal, before: Project, after: Project, *, everything: bool
) -> tuple[set[Config], set[str]]:
    """The configs and the targets that the proposal affects."""
    change, targets = touched(before, after), after.targets
    configs = set(change.configs)
    configs.update(
        config for config in after.coverage.in_play if proposal.by_hand or config.path in proposal.passed
    )
    paths = set(targets) if everything else change.targets | (proposal.passed & targets.keys())
    paths.update(path for path, target in targets.items() if configs & target.configs)
    configs.update(config for path in paths for config in targets[path].configs)
    # Nothing shows whether built output has changed.
    paths.update(
        path for path, target in targets.items() if configs & target.configs and after.snapshot.is_built(path)
    )
    return configs, paths


def _is_outside_git(proposal: Proposal, path: str) -> bool:
    return proposal.before.version(path) is None and proposal.after.version(path) is None


def _differs(proposal: Proposal, path: str) -> bool:
    return proposal.before.version(path) != proposal.after.version(path)


def _is_asked_for(proposal: Proposal, path: str) -> bool:
    # A run by hand may be one on all files, but pre-commit passes only those of the usual names.
    return path in proposal.passed or (proposal.by_hand and not re.search(PASSED_NAMES, shown(path)))


def _task(proposal: Proposal, new: Target, old: Target | None) -> Task:
    path = new.source.path
    if path in proposal.excluded:
        return Task(new, lint=False)
    if old is None or old.source.meaning != new.source.meaning:
        return Task(new)
    if _is_asked_for(proposal, path) or proposal.after.is_built(path):
        return Task(new)
    source = new.source._replace(unwritable="this commit does not change the file")
    return Task(new._replace(source=source), earlier=old)


def _against(plan: Plan, proposal: Proposal, ref: str) -> Plan:
    git = proposal.before.git
    try:
        base = at_commit(git, proposal.before.disk, git.commit(ref))
    except GitError as error:
        return plan._replace(missing_base=str(error))
    earlier = discover_earlier(base, plan.project.request)
    require_fetched(base, proposal.after, proposal.after.differences(base))
    return plan._replace(base=Base(ref, earlier))

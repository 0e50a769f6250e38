"""`robots-lint accept`."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from robots_lint.analysis.diff import diff_files
from robots_lint.check.base import since
from robots_lint.check.plan import Options, Task
from robots_lint.check.report import Report
from robots_lint.check.tasks import run_task
from robots_lint.commands.parser import Parser
from robots_lint.engine.collector import Collector, Settings
from robots_lint.engine.registry import ALWAYS_ERRORS, problems_in
from robots_lint.errors import GitError, InputError
from robots_lint.files.disk import Disk, checkout
from robots_lint.files.git import Git
from robots_lint.files.paths import LOCK_NAME, git_root, is_within, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.files.writing import LOCK, OutputFile, write_files
from robots_lint.guard.change import SiteChange
from robots_lint.guard.lock import (
    Lock,
    LockedSite,
    LockFromTheFuture,
    lock_in,
    locked,
    recorded_sources,
    render_lock,
)
from robots_lint.guard.sites import all_closed, pair_up, sites_among
from robots_lint.project.changes import Versions
from robots_lint.project.configs import Configs
from robots_lint.project.discovery import discover
from robots_lint.project.losses import ProjectChange
from robots_lint.project.moves import went_with_its_site
from robots_lint.project.project import Project, Request
from robots_lint.protocol.content import has_agent_line
from robots_lint.reporters import console, text
from robots_lint.reporters.console import NO_COLOUR
from robots_lint.reporters.diffs import diff_lines
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import is_program, may_be_source
from robots_lint.sources.reading import LIMIT
from robots_lint.sources.source import Source
from robots_lint.text import count, quote

_EPILOG = """example:
  robots-lint accept && git add robots-lint.lock

Exit status: 0 done, 1 an expectation still fails, 2 bad usage or input."""
_MOST_LINES = 10  # about one site


def main(argv: list[str]) -> int:
    parser = Parser(
        "accept", f"Let a risky change through, by recording today's rules in {LOCK_NAME}.", _EPILOG
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a robots.txt, the code that makes it, or a folder; default: every site",
    )
    parser.add_config()
    parser.add_colour()
    args = parser.parse_intermixed_args(argv)
    project, head = _project_and_head(args.paths, args.config)
    project.require_readable()
    acceptance = _Acceptance(project, head, [project.snapshot.locate(path) for path in args.paths])
    path = os.path.join(project.configs.root, LOCK_NAME)
    data = render_lock(acceptance.new_lock())
    if acceptance.old and not acceptance.is_damaged and render_lock(acceptance.old) == data:
        console.say(f"nothing to accept: {shown(path)} is up to date")
    else:
        write_files([OutputFile(path, data, LOCK, force=True)])
        console.say(*acceptance.describe(), f"wrote {shown(path)}")
    if git_root(path) and Disk().is_ignored(path):
        console.warn(f"warning: git ignores {shown(path)}, so the hook and CI do not see it")
    elif git_root(path) and (unstaged := acceptance.unstaged()):
        console.say(f"to commit it with the change: {shlex.join(['git', 'add', *unstaged])}")
    report = _unmet(project, head, acceptance)
    if report.findings:
        console.write("\n" + text.render(report, console.style(args.color)))
    return int(bool(report.findings))


def _project_and_head(paths: Sequence[str], config: str | None) -> tuple[Project, Project | None]:
    """The whole repository, and the files that are named even if the search leaves them out."""
    snapshot = checkout()
    configs = Configs(snapshot, config)
    for path in paths:
        configs.confine_named(path)
    request = Request(
        [path for path in paths if _may_be_a_site(snapshot, path)],
        config,
        folder=configs.root,
    )
    try:
        project, base = since(Disk(), request, "HEAD")
    except GitError:
        return discover(snapshot, request), None
    return project, base.project


def _may_be_a_site(snapshot: Snapshot, path: str) -> bool:
    if not snapshot.is_file(path) or snapshot.is_ignored(snapshot.resolve(path)):
        return False
    if may_be_source(path) or is_program(os.path.basename(path)):
        return True
    return has_agent_line(snapshot.read(path, LIMIT, "a robots.txt"))


class _Acceptance:
    """`places` are the files and folders whose sites are accepted; none stands for all."""

    def __init__(self, project: Project, head: Project | None, places: list[str]) -> None:
        self._project, self._head, self._places, self._root = project, head, places, project.configs.root
        self._committed_lock: Lock | None = None
        with suppress(InputError):
            self._committed_lock = lock_in(head.snapshot, self._root) if head else None
        self.is_damaged = False
        try:
            self.old = lock_in(project.snapshot, self._root)
        except LockFromTheFuture:
            raise
        except InputError:
            self.old, self.is_damaged = self._committed_lock, True
            others = "as the last commit has them" if self.old else "unrecorded"
            rest = f", with the other sites {others}" if places else ""
            console.warn(f"note: {LOCK_NAME} is damaged, so it is rewritten{rest}")
        self._sites = sites_among(project, (target.source for target in project.targets.values()))
        self._committed = (
            sites_among(head, (target.source for target in head.targets.values())) if head else {}
        )
        recorded = recorded_sources(self.old, self._root) if self.old else {}
        # The lock has the last word on what was accepted. A site that it lacks is compared with its last commit.
        pairs = pair_up(project, head, recorded, self._sites)
        moved_on = {pair.new.path for pair in pairs if pair.old and pair.new}
        unrecorded = {
            path: old
            for path, old in self._committed.items()
            if path not in recorded and path not in moved_on
        }
        added = {pair.new.path: pair.new for pair in pairs if pair.new and not pair.old}
        self._pairs = [pair for pair in pairs if pair.old] + pair_up(project, head, unrecorded, added)

    def covers(self, path: str) -> bool:
        return not self._places or any(is_within(path, place) for place in self._places)

    def _is_accepted(self, pair: Versions) -> bool:
        return any(side and self.covers(side.path) for side in pair)

    def _name(self, source: Source) -> str:
        return shown(source.path, self._root)

    def new_lock(self) -> Lock:
        old = self.old or Lock({}, is_partial=True)
        # A removal stays on record until the file is back.
        sites = {name: site for name, site in old.sites.items() if self._places or not site.texts}
        accepted = [pair for pair in self._pairs if self._is_accepted(pair)]
        for pair in self._pairs:
            has_left = pair.new is None and went_with_its_site(pair.latest, self._head, self._project)
            if pair.old and (has_left or self._is_accepted(pair)):
                sites.pop(self._name(pair.old), None)
        for source in filter(None, (pair.new for pair in accepted)):
            if re.search(rb"(?m)^<{7} ", source.data):
                raise InputError(
                    f"{source.label} has a merge conflict; resolve it, and then accept the result"
                )
            sites[self._name(source)] = locked(
                source, self._project.environments_for(source.path), self._root
            )
        is_partial = old.is_partial and len(accepted) < len(self._pairs)
        lock = Lock(sites, is_partial)
        sites.update(dict.fromkeys(self._losses_to_record(lock, accepted), LockedSite()))
        return lock

    def _losses_to_record(self, lock: Lock, accepted: list[Versions]) -> Iterator[str]:
        """A site that is gone drops out. Where that would not show in the lock, its loss must be recorded."""
        committed = self._committed_lock
        lost = [pair.latest.path for pair in accepted if pair.new is None]
        known = [side.path for pair in self._pairs for side in pair if side]
        for place in self._places:
            if not any(is_within(path, place) for path in known):
                lost.append(self._removed_earlier(place))
        for name in (shown(path, self._root) for path in lost):
            would_show = name in committed.sites if committed else not lock.is_partial
            if not would_show:
                yield name

    def _removed_earlier(self, path: str) -> str:
        """A path that is no site. It can be accepted if a commit took it away."""
        target = self._project.targets.get(path)
        if (
            self._head
            and (target or not self._project.snapshot.has(path))
            and Git(self._root).has_history(path)
        ):
            return path
        if target and target.source.serving.lost:
            raise InputError(f"crawlers never get {shown(path)}, so there is nothing to accept")
        raise InputError(
            f"{quote(shown(path))} is not a site's robots.txt, and neither makes nor contains one"
        )

    def unstaged(self) -> list[str]:
        """The lock records the files on disk, so the commit needs those too."""
        git = Git(self._root)
        edited = set(map(git.path, git.edited()))
        lock = os.path.join(self._root, LOCK_NAME)
        sources = [path for path in self._sites if path in edited and self.covers(path)]
        is_staged = lock not in edited and git.work_files(self._root).lines.get(LOCK_NAME)
        return [] if is_staged and not sources else [shown(path) for path in (lock, *sources)]

    def describe(self) -> Iterator[str]:
        for pair in filter(self._is_accepted, self._pairs):
            old, new = pair
            if new is None:
                yield f"accepted {pair.latest.label}: crawlers no longer get it"
                continue
            lines = list(
                dict.fromkeys(_changes(SiteChange(old, new, "", self._project.environments_for(new.path))))
            )
            if lines:
                yield f"accepted {new.label}:"
                yield from (f"  {line}" for line in lines[:_MOST_LINES])
                if len(lines) > _MOST_LINES:
                    yield f"  and {count(len(lines) - _MOST_LINES, 'more change')}"
            elif not self.old or self._name(new) not in self.old.sites:
                is_shut = all_closed(new.candidates(PRODUCTION))
                yield f"recorded {new.label} as it is{', closed to search engines' if is_shut else ''}"


def _changes(change: SiteChange) -> Iterator[str]:
    yield from (f"risk: {problem.message}" for problem in change.risks)
    for branches in change.branches:
        diff = diff_files(branches.old.robots, branches.new.robots)
        if diff and (branches.new.doubt or branches.old.doubt):
            yield "not all of the rules are known, so the changes for crawlers are not shown"
        elif diff:
            where = change.where(branches).strip()
            yield from (f"{where}: {line}" if where else line for line in diff_lines(diff, NO_COLOUR))


def _unmet(project: Project, head: Project | None, acceptance: _Acceptance) -> Report:
    """To accept a change does not change what a config expects."""
    options = Options()
    results = [
        run_task(project, Task(target, lint=False), options)
        for path, target in project.targets.items()
        if acceptance.covers(path)
    ]
    collector = Collector(None, Settings())
    for subject in (project, ProjectChange(head or project, project)):
        for rule, problem in problems_in(subject, lambda rule: rule.name in ALWAYS_ERRORS):
            collector.add(rule, problem)
    findings = [
        finding for own in (*(result.collector for result in results), collector) for finding in own.findings
    ]
    sources = {result.linter.source.label: result.linter.source for result in results}
    return Report(
        files=list(sources),
        sources=sources,
        findings=[finding for finding in findings if finding.rule in ALWAYS_ERRORS],
        outcomes=[outcome for result in results for outcome in result.judgement.outcomes],
        notes=["`accept` never edits a config; if this change is intended, change the expectation too"],
    )

"""Running the guard: what each site is compared with, and under whose settings."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from robots_lint.check.plan import Options, Plan
from robots_lint.check.tasks import Result, closed_on_purpose
from robots_lint.engine.collector import Collector, Settings
from robots_lint.engine.findings import ERROR, LEVELS, Finding, reaches
from robots_lint.engine.registry import GUARD_RULES, problems_in
from robots_lint.engine.suppression import Suppressions, comments_in_source
from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import LOCK_NAME, is_within, shown
from robots_lint.guard.change import SiteChange
from robots_lint.guard.known_urls import known_urls
from robots_lint.guard.lock import Lock, as_source, lock_in, locked, recorded_sources
from robots_lint.guard.rules import ClosedWithoutBase, MissingBase, SiteLoss, base_not_found, risky_change
from robots_lint.guard.sites import all_closed, pair_up, sites_among
from robots_lint.project.changes import Versions, changed
from robots_lint.project.config import Config
from robots_lint.project.moves import went_with_its_site
from robots_lint.project.project import Project
from robots_lint.project.source_site import noindex_without_robots
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.loading import read_source
from robots_lint.sources.names import is_for_staging, may_be_source
from robots_lint.sources.source import Source

# What a lint rule would add about the same accident: anywhere in the file, or on the same line.
_REPEATS_IN_THE_FILE = """blocks-everything staging-left-open file-not-served source-undecided template-syntax
    crawl-change""".split()
_REPEATS_ON_THE_LINE = ("group-drops-rules", "blocks-assets", "sitemap-blocked", "site-noindex")
# The lock records a site under its robots.txt.
_ADD_A_FILE = "if this is intended, give the site a robots.txt in the same commit, as `robots-lint init` does"
_STRICT = 2
_MODES: dict[bool | str, int] = {False: 0, True: 1, "strict": _STRICT}


class Guarded(NamedTuple):
    """What the guard has to say."""

    collectors: list[tuple[Collector, str]]  # each with the `fail-on` level that holds for it
    accepted: list[str]  # the risks of this change that the lock accepts
    as_locked: set[str]  # the files that the lock records as they are: sources, and those that set noindex
    notes: list[str]

    def repeats_a_finding(self, note: str) -> bool:
        """Whether it says that a source is undecided, as a finding does already."""
        stopped = (finding.path for collector, _ in self.collectors for finding in collector.findings)
        return any(f": {path} is undecided: " in note for path in stopped)

    def without_repeats(self, findings: list[Finding], with_costs: set[str]) -> list[Finding]:
        """One accident is one finding. Changes stay where they say how much traffic is at stake."""
        risks = [
            finding
            for collector, _ in self.collectors
            for finding in collector.findings
            if finding.rule == risky_change.name
        ]
        files, lines = {risk.path for risk in risks}, {(risk.path, risk.line) for risk in risks}

        def is_repeat(finding: Finding) -> bool:
            if finding.rule in ("blocks-everything", "site-noindex") and finding.path in self.as_locked:
                return True
            if finding.severity == ERROR or (finding.rule == "crawl-change" and finding.path in with_costs):
                return False
            if finding.rule in _REPEATS_ON_THE_LINE:
                return (finding.path, finding.line) in lines
            return finding.rule in _REPEATS_IN_THE_FILE and finding.path in files

        return [finding for finding in findings if not is_repeat(finding)]


def guard(plan: Plan, results: list[Result], options: Options) -> Guarded:
    return _Guard(plan, results, options).run()


class _Guard:
    def __init__(self, plan: Plan, results: list[Result], options: Options) -> None:
        self._plan, self._project, self._options = plan, plan.project, options
        self._before = plan.earlier
        self._root = plan.project.configs.root
        self._lock_path = os.path.join(self._root, LOCK_NAME)
        # As the fixes of this run leave them.
        fixed = {result.linter.source.path: result.linter.source for result in results}
        self._sources = {
            path: fixed.get(path, target.source) for path, target in plan.project.targets.items()
        }
        self._collectors: list[tuple[Collector, str]] = []
        self._accepted: list[str] = []
        self._as_locked: set[str] = set()

    def run(self) -> Guarded:
        sites = sites_among(self._project, [*self._sources.values(), *self._newly_excluded()])
        paths = [*sites, *(self._before.targets if self._before else ()), self._lock_path]
        is_on = any(map(self._mode, paths))
        lock = lock_in(self._project.snapshot, self._root) if is_on else None
        if is_on and self._before:
            self._since_the_base(self._before, sites, lock)
        elif lock is not None:
            self._since_the_lock(sites, lock)
        elif self._plan.missing_base:
            self._without_base_or_lock(list(sites.values()))
        return Guarded(self._collectors, self._accepted, self._as_locked, list(self._notes(lock)))

    def _notes(self, lock: Lock | None) -> Iterator[str]:
        """A comparison that failed never reads as no change."""
        rules = {admitted.rule.name for collector, _ in self._collectors for admitted in collector.admitted}
        if self._plan.missing_base and base_not_found.name not in rules:
            effect = "changes for crawlers are not shown" if lock is None else f"{LOCK_NAME} is used instead"
            yield f"cannot find the base commit, so {effect}: {self._plan.missing_base}"
        if self._plan.before and rules - {base_not_found.name} and self._has_unstaged_lock(lock):
            yield f"{LOCK_NAME} has changes that are not in this commit; run `git add {shown(self._lock_path)}`"

    def _has_unstaged_lock(self, staged: Lock | None) -> bool:
        with suppress(InputError):
            return lock_in(Disk(), self._root) not in (None, staged)
        return False

    def _newly_excluded(self) -> Iterator[Source]:
        """A change that excludes a file is still judged on it."""
        project = self._project
        earlier = self._before.targets if self._before else {}
        for path, old in earlier.items():
            if path not in project.targets and project.snapshot.has(path) and project.is_excluded(path):
                with suppress(InputError):
                    project.snapshot.confine(path, old.setup.root)
                    yield read_source(project.snapshot, path, old.setup)

    def _since_the_base(self, before: Project, sites: dict[str, Source], lock: Lock | None) -> None:
        earlier_lock = None
        with suppress(InputError):  # the change may be what repairs it
            earlier_lock = lock_in(before.snapshot, self._root)
        earlier = {path: target.source for path, target in before.targets.items() if path in sites}
        earlier |= {pair.old.path: pair.old for pair in changed(before, self._project) if pair.old}
        for pair in pair_up(self._project, before, sites_among(before, earlier.values()), sites):
            name = shown(pair.latest.path, self._root)
            entry, earlier_entry = (own.sites.get(name) if own else None for own in (lock, earlier_lock))
            if lock is None:
                self._judge(pair, sites)
            elif pair.new is None:
                # The removal is accepted if its entry is deleted or marked as removed, or a first full lock lacks it.
                is_first = earlier_lock is None and not lock.is_partial
                is_new = entry != earlier_entry or is_first
                self._judge(pair, sites, is_accepted=is_new and not (entry and entry.texts))
            elif self._is_recorded(pair.new, lock):
                self._judge(pair, sites, is_accepted=True)
            elif entry and entry.texts and entry != earlier_entry:
                self._judge(Versions(as_source(name, entry, self._root), pair.new), sites, is_from_lock=True)
            else:
                self._judge(pair, sites)
        for old, new in noindex_without_robots(before, self._project):
            if self._mode(new.path) and self._is_searched(new.path):
                self._check(SiteChange(old, new, _ADD_A_FILE, [PRODUCTION]), Versions(old, new))

    def _since_the_lock(self, sites: dict[str, Source], lock: Lock) -> None:
        recorded = recorded_sources(lock, self._root)
        earlier = {path: source for path, source in recorded.items() if path in sites or self._is_gone(path)}
        unrecorded = []
        for pair in pair_up(self._project, None, earlier, sites):
            if pair.new is None:
                if self._is_searched(pair.latest.path):
                    self._judge(pair, sites)
            elif self._is_recorded(pair.new, lock):
                self._as_locked.update(_files_of(pair.new))
            elif pair.old or not lock.is_partial:
                self._judge(pair, sites, is_from_lock=True)
            else:
                unrecorded.append(pair.new)
        if self._plan.missing_base:
            self._without_base_or_lock(unrecorded)

    def _is_recorded(self, source: Source, lock: Lock) -> bool:
        entry = lock.sites.get(shown(source.path, self._root))
        return (
            entry is not None
            and entry.texts == locked(source, self._project.environments_for(source.path), self._root).texts
        )

    def _is_gone(self, path: str) -> bool:
        """Whether crawlers no longer get a file that the lock records. Another run may be the one to check it."""
        project = self._project
        if path in project.targets:
            return bool(project.targets[path].source.serving.lost)
        if project.is_excluded(path):
            return False
        # A file of another name is a source only while a config or the command line names it.
        return not project.snapshot.has(path) or (may_be_source(path) and self._is_searched(path))

    def _is_searched(self, path: str) -> bool:
        request, snapshot = self._project.request, self._project.snapshot
        places = [snapshot.resolve(place) for place in request.paths]
        if request.folder or not request.paths:
            places.append(request.folder or self._project.configs.cwd)
        return any(is_within(path, place) for place in places)

    def _without_base_or_lock(self, sites: list[Source]) -> None:
        guarded = [source for source in sites if self._mode(source.path)]
        if guarded:
            self._check(MissingBase(self._plan.missing_base, guarded[0].label), Versions(None, guarded[0]))
        for source in guarded:
            if not closed_on_purpose(self._project.targets[source.path]):
                self._check(ClosedWithoutBase(source, _how_to_accept(source)), Versions(None, source))

    def _judge(
        self,
        pair: Versions,
        sites: dict[str, Source],
        *,
        is_accepted: bool = False,
        is_from_lock: bool = False,
    ) -> None:
        old, new = pair
        if is_accepted and new:
            self._as_locked.update(_files_of(new))
        mode = max(self._mode(side.path) for side in pair if side)
        if not mode or (old and new and _is_the_same(old, new)):
            return
        subject: SiteChange | SiteLoss
        if new:
            config = self._project.coverage.config_for(new.path)
            advice = _how_to_accept(new)
            subject = SiteChange(
                old,
                new,
                f"it is compared with {LOCK_NAME}; {advice}" if is_from_lock else advice,
                self._project.environments_for(new.path),
                config.site if config else None,
                known_urls(self._project, new, self._before, old),
                is_strict=mode == _STRICT,
            )
        elif old and not self._is_replaced(old, sites):
            subject = SiteLoss(old, self._unserved(old), _how_to_accept(old))
        else:
            return
        if is_accepted:
            found = problems_in(subject, lambda rule: rule is risky_change)
            self._accepted += (f"{pair.latest.label}: {problem.message}" for _, problem in found)
        else:
            self._check(subject, pair)

    def _is_replaced(self, old: Source, sites: dict[str, Source]) -> bool:
        """Whether the site has another source for the same job, or is gone itself."""
        same_site = [source for source in sites.values() if source.serving.site == old.serving.site]
        if is_for_staging(old):
            switched = (source.candidates(STAGING) for source in same_site if source.has_switch)
            if any(map(all_closed, switched)):
                return True
        elif any(source.serving.is_live for source in same_site):
            return True
        return went_with_its_site(old, self._before, self._project)

    def _unserved(self, old: Source) -> Source | None:
        """The file itself, or where it has moved to, if crawlers do not get it there."""
        lost = [source for source in self._sources.values() if source.serving.lost]
        if self._before:
            lost = [
                source
                for source in lost
                if source.path == old.path or source.path not in self._before.targets
            ]
        return next((source for source in lost if old.serving.site in ("", source.serving.site)), None)

    def _check(self, subject: object, pair: Versions) -> None:
        """A change cannot loosen the settings that it is judged by, so the stricter of old and new hold."""
        sides = [(self._project, pair.new, pair.latest.path)]
        if self._before:
            sides.append((self._before, pair.old, (pair.old or pair.latest).path))
        configs = [project.coverage.config_for(path) for project, _, path in sides]
        levels, ignored = {}, []
        for name in GUARD_RULES:
            stated = [self._options.levels_for(config).get(name, "") for config in configs]
            if all(stated):
                levels[name] = max(stated, key=LEVELS.index)
            if all(
                _is_silenced(name, config, source, path)
                for config, (_, source, path) in zip(configs, sides, strict=True)
            ):
                ignored.append(name)
        collector = Collector(pair.new, Settings(levels, ignored, Suppressions()))
        for rule, problem in problems_in(subject, collector.settings.is_on):
            collector.add(rule, problem)
        fail_on = max(
            map(self._options.fail_on_for, configs),
            key=lambda level: sum(reaches(severity, level) for severity in LEVELS),
        )
        self._collectors.append((collector, fail_on))

    def _mode(self, path: str) -> int:
        """0 for off. Here too the stricter of the old and the new config holds."""
        configs = (project.coverage.config_for(path) for project in (self._project, self._before) if project)
        return max(_MODES[config.guard if config else True] for config in configs)


def _files_of(source: Source) -> list[str]:
    return [source.label, *(setting.at.name for setting in source.noindex.values())]


def _is_the_same(old: Source, new: Source) -> bool:
    same_noindex = old.noindex.keys() == new.noindex.keys()
    return same_noindex and old.meaning == new.meaning and old.serving.doubt == new.serving.doubt


def _is_silenced(rule: str, config: Config | None, source: Source | None, path: str) -> bool:
    if config and rule in config.ignored(path):
        return True
    return source is not None and rule in comments_in_source(source).rules_for_whole_file()


def _how_to_accept(source: Source) -> str:
    path = f"./{source.label}" if source.label.startswith("-") else source.label
    return f"if this is intended, run `{shlex.join([_program(), 'accept', path])}` and commit {LOCK_NAME}"


def _program() -> str:
    """pre-commit installs the hook in an environment of its own, which is not on the user's PATH."""
    own = os.path.dirname(sys.argv[0])
    others = os.pathsep.join(folder for folder in os.get_exec_path() if folder != own)
    if (
        "PRE_COMMIT" in os.environ
        and os.path.basename(sys.argv[0]).startswith("robots-lint")
        and not shutil.which("robots-lint", path=others)
    ):
        return sys.argv[0]
    return "robots-lint"

"""One run of `check`: lint, fix and evaluate the selected files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from robots_lint._typing import TYPE_CHECKING, NamedTuple
from robots_lint.errors import InputError
from robots_lint.expectations.claims import BLOCKED, Origin, parse_sentence
from robots_lint.expectations.evaluate import PASSED, Outcome, evaluate
from robots_lint.findings import ERROR, Finding
from robots_lint.linter import Lint, Settings
from robots_lint.project import files
from robots_lint.project.discovery import Missing, Selection, Target
from robots_lint.project.workspace import git_root
from robots_lint.protocol import crawlers
from robots_lint.protocol.names import ROBOTS_TXT, is_backup
from robots_lint.protocol.robots import RobotsFile
from robots_lint.report import FixedFile, Report

if TYPE_CHECKING:
    from robots_lint.project.config import Config
    from robots_lint.project.history import Versions

    Urls = Iterable[tuple[str, str]]


class Options(NamedTuple):
    sentences: Sequence[str] = ()
    levels: Mapping[str, str] = {}
    fail_on: str | None = None
    fix: bool = False
    unsafe: bool = False
    write: bool = True  # False leaves the files, and the findings, as they are
    base: str | None = None


class Checker:
    """`watch` gets each URL list with its name, and may show progress as it passes the URLs on."""

    def __init__(self, selection: Selection, options: Options, watch: Callable[[str, Urls], Urls]) -> None:
        self.selection, self.options, self._watch = selection, options, watch
        self.targets = [self._with_sentences(target) for target in selection.targets()]
        self.report = Report()
        self.report.root = git_root(selection.workspace.cwd)
        self.report.written = options.write
        self.lints: dict[Target, Lint] = {}
        self.stdin = b""  # after any fixes

    def _with_sentences(self, target: Target) -> Target:
        sets, site = (target.config.sets, target.config.site) if target.config else ({}, None)
        try:
            extra = [parse_sentence(sentence, sets, site) for sentence in self.options.sentences]
        except InputError as error:
            raise error.at("--expect") from None
        target.expectations += extra
        return target

    def run(self) -> Report:
        report = self.report
        found = [] if self.selection.named or not self.options.sentences else self.targets
        if found and all(is_backup(os.path.basename(target.path)) for target in found):
            raise InputError(f"no robots.txt found for --expect; {found[0].name} looks like a backup")
        # Everything is read, and every claim understood, before anything is written.
        contents = {
            target: files.read(files.STDIN if target.stdin else target.path) for target in self.targets
        }
        self.lints = {target: self._lint(target, data) for target, data in contents.items()}
        outcomes = {target: self._evaluate(target, lint.robots) for target, lint in self.lints.items()}
        if self.options.fix:
            self._fix_all(outcomes)
        if self.options.base is not None:
            from robots_lint.changes import add_changes

            by_path = {target.path: lint for target, lint in self.lints.items()}
            add_changes(report, self.options.base, self.selection, by_path, self._unlisted)
        self._collect(outcomes)
        return report

    def _unlisted(self, versions: Versions) -> Lint:
        path, selection = versions.path, self.selection
        target = Target(path, selection.workspace.governing(path), [], stdin=False, lint=False)
        self.lints[target] = self._lint(target, versions.new or b"")
        # Another file that an expectation covers must not hide the loss of this one.
        origins = (
            [] if versions.with_config else [each.origin for each in selection.covering(path) if each.origin]
        )
        if self.options.sentences:
            origins.append(Origin(target.name, lambda: 1))
        is_live = os.path.basename(path) == ROBOTS_TXT or not self.targets
        if (
            origins
            and is_live
            and all(missing.origin.path != origins[0].path for missing in selection.missing)
        ):
            message = f"{target.name} is gone, and an expectation covers it"
            advice = "restore it; if it is meant to go, name the remaining files under `files`"
            selection.missing.append(Missing(origins[0], message, advice))
        return self.lints[target]

    def _lint(self, target: Target, data: bytes) -> Lint:
        config = target.config
        robots = RobotsFile(data, templates=config is None or config.templates, name=target.name)
        closed = [
            token
            for expectation in target.expectations
            if not expectation.exceptions
            and any(claim.glob in ("/*", "*") and claim.expected == BLOCKED for claim in expectation.claims)
            for token in (*expectation.agents.tokens, *filter(expectation.agents.takes_named, robots.named))
        ]
        settings = Settings(self.options.levels, closed=closed)
        if config:
            ignored = [name for glob, names in config.ignores if glob.matches(target.path) for name in names]
            settings = Settings({**config.levels, **self.options.levels}, ignored, config.site, closed)
        lint = Lint(robots, target.name, settings)
        return lint.run() if target.lint else lint

    def _evaluate(self, target: Target, robots: RobotsFile) -> list[Outcome]:
        def read_list(path: str, site: str | None) -> Urls:
            from robots_lint.project.url_lists import read_urls

            owner = next(config for config in self.selection.configs if path in config.url_lists)
            root = self.selection.workspace.root_for(owner.folder)
            return self._watch(files.shown(path), read_urls(path, site, root))

        return list(evaluate(robots, target.name, target.expectations, read_list))

    def _fix_all(self, outcomes: dict[Target, list[Outcome]]) -> None:
        # Links to one file are fixed once, and must all keep their expectations.
        by_file: dict[str, list[Target]] = {}
        for target in self.targets:
            by_file.setdefault(target.source, []).append(target)
        for twins in by_file.values():
            if linted := [target for target in twins if target.lint]:
                self._fix(linted[0], twins, outcomes)

    def _fix(self, target: Target, twins: list[Target], outcomes: dict[Target, list[Outcome]]) -> None:
        from robots_lint.analysis.diff import diff_files
        from robots_lint.fixer import Fixer

        def keeps_expectations(robots: RobotsFile) -> bool:
            try:
                return all(
                    all(map(_still_holds, outcomes[twin], self._evaluate(twin, robots))) for twin in twins
                )
            except InputError:  # the fix renames an agent that an expectation spells the same way
                return False

        old = self.lints[target].robots
        fixer = Fixer(lambda data: self._lint(target, data), keeps_expectations, self.options.unsafe)
        lint, applied, withheld = fixer.run(self.lints[target])
        if applied:
            unsafe = any(finding.fix == "unsafe" for finding in applied)
            effect = diff_files(old, lint.robots) if unsafe else None
            self.report.fixed.append(FixedFile(target.name, old.data, lint.robots.data, applied, effect))
        if not self.options.write:
            return
        if applied and not target.stdin:
            files.write(target.path, lint.robots.data)
        lint.findings = [_withhold(finding, withheld.get(finding)) for finding in lint.findings]
        for twin in twins:
            self.lints[twin] = lint if twin is target else self._lint(twin, lint.robots.data)
            if applied:
                outcomes[twin] = self._evaluate(twin, self.lints[twin].robots)

    def _collect(self, outcomes: dict[Target, list[Outcome]]) -> None:
        report = self.report
        seen: dict[str, set[tuple[object, ...]]] = {}
        for target, lint in self.lints.items():
            if target.stdin:
                self.stdin = lint.robots.data
            # A link and its target would say everything twice.
            said = seen.setdefault(target.source, set())
            findings = [finding for finding in lint.findings if finding[1:8] not in said]
            if len(self.lints) > 1:
                said.update(finding[1:8] for finding in findings)
            for outcome in outcomes.setdefault(target, []):
                if outcome.status != PASSED:
                    from robots_lint.expectations.failures import failures

                    findings += failures(lint.robots, outcome)
            report.files.append(target.name)
            report.sources[target.name] = lint.robots.positions
            report.findings += findings
            report.outcomes += outcomes[target]
            report.suppressed += lint.suppressed
            report.fail_on[target.name] = self._fail_on(target.config)
            if target.lint and not target.expectations:
                self._note_uncovered(target)
        for origin, message, advice in self.selection.missing:
            line = origin.find_line()
            report.findings.append(
                Finding(origin.path, line, 1, line, 1, ERROR, "missing-file", message, advice)
            )
        report.fail_on |= {
            files.name_of(config.path): self._fail_on(config) for config in self.selection.configs
        }
        report.findings = sorted(dict.fromkeys(report.findings), key=lambda finding: finding[:3])
        blocked = (outcome for outcome in report.outcomes if outcome.claim.expected == BLOCKED)
        caveats = (crawlers.caveat(verdict.agent) for outcome in blocked for verdict in outcome.verdicts)
        report.caveats += [caveat for caveat in dict.fromkeys(caveats) if caveat]

    def _fail_on(self, config: Config | None) -> str:
        return self.options.fail_on or (config.fail_on if config else None) or ERROR

    def _note_uncovered(self, target: Target) -> None:
        """A slip in a path, or a nested config, must not look like a pass."""
        above = self.selection.workspace.configs_above(os.path.dirname(target.path))
        config = next((config for config in above if config.expectations), None)
        if config is None:
            return
        note = f"no expectation in {files.name_of(config.path)} covers {target.name}"
        if config is not target.config and target.config:
            if any(not scoped.files for scoped in config.expectations):
                self.report.caveats.append(f"{note}, which {files.name_of(target.config.path)} governs")
        elif target.name == files.STDIN_NAME:
            self.report.caveats.append(f"{note}; name the file that it stands for with --stdin-filename")
        elif target.stdin and not os.path.lexists(target.path):
            raise InputError(f"--stdin-filename: {note}, and there is no such file; is the path right?")
        elif target.path in self.selection.named or not any(other.expectations for other in self.targets):
            self.report.caveats.append(note)


def _still_holds(before: Outcome, after: Outcome) -> bool:
    held = {verdict.agent for verdict in before.verdicts if verdict.status == PASSED}
    return all(
        verdict.status == PASSED
        for verdict in after.verdicts
        if verdict.agent in held or before.status == PASSED
    )


def _withhold(finding: Finding, reason: str | None) -> Finding:
    return finding._replace(fix=None, fix_description=f"withheld, as {reason}") if reason else finding

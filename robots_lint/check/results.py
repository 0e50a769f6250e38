"""The result of one task: a source's findings, and the outcomes of its expectations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from robots_lint.check.plan import Task
from robots_lint.engine.findings import ERROR, Finding, reaches
from robots_lint.errors import NotInGit
from robots_lint.expectations.claims import BLOCKED, Origin, UrlList
from robots_lint.expectations.evaluate import UNDECIDED, Outcome, evaluate
from robots_lint.files.paths import shown
from robots_lint.project.config import Config, Remark
from robots_lint.project.project import Project, Target
from robots_lint.protocol.urls import is_off_site
from robots_lint.rules.linter import Lint, Settings
from robots_lint.rules.registry import Problem
from robots_lint.rules.switches import Flaw
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import Source, Variant

# Findings of one rule in one file. Millions would exhaust the memory, and tell nobody more.
MOST_KEPT = 25_000

Urls = Iterable[tuple[str, str]]


class Options(NamedTuple):
    levels: Mapping[str, str] = {}
    fail_on: str | None = None
    fix: bool = False
    unsafe: bool = False
    write: bool = True  # False leaves the files, and the findings, as they are
    watch: Callable[[str, Urls], Urls] = lambda name, urls: (
        urls
    )  # may show a list's progress as it passes it on

    new_only: bool = False

    def wants_new_only(self, config: Config | None) -> bool:
        return self.new_only or (config is not None and config.new_only)

    def fail_on_for(self, config: Config | None) -> str:
        return self.fail_on or (config.fail_on if config else None) or ERROR

    def settings_for(self, config: Config | None) -> Settings:
        return (
            Settings({**config.levels, **self.levels}, site=config.site) if config else Settings(self.levels)
        )


class Judgement(NamedTuple):
    outcomes: list[Outcome]
    remarks: list[Remark]  # on the URL lists that were read
    excused: list[Outcome]  # undecided here, but another file answers for them
    lenient: Sequence[
        tuple[Variant, Problem]
    ] = ()  # lines that a claim for another crawler needs read as Google does


class Result(NamedTuple):
    task: Task
    lint: Lint
    judgement: Judgement


def run_task(project: Project, task: Task, options: Options) -> Result:
    source = task.target.source
    lint, judgement = lint_task(task, source, options), judge(project, task.target, source, options)
    # A source with a doubt has its notice already.
    for outcome in [each for each in judgement.excused if each.cause and not each.variant.doubt][:1]:
        assert outcome.cause
        sentence = outcome.sentence(outcome.expectation.agents.text)
        message = f"{sentence} is left to the other files, as here {outcome.cause.reason}"
        lint.add_flaw(Flaw("source-undecided", outcome.cause.span, message, outcome.cause.advice))
    for variant, problem in judgement.lenient:
        lint.add(variant, "google-only-reading", problem)
    return Result(task, lint, judgement)


def lint_task(task: Task, source: Source, options: Options) -> Lint:
    """`source` is the task's own, or what a fix would make of it."""
    lint = Lint(source, settings_of(task.target, source, options)._replace(known=task.known))
    if task.lint:
        lint.run()
    for variant, rule, problem in task.inspect(source):
        lint.add(variant, rule, problem)
    if old := task.unchanged:
        earlier = Lint(old.source, settings_of(old, old.source, options)).run()
        known = set(_failing(earlier, options.fail_on_for(old.config)).values())
        failing = _failing(lint, options.fail_on_for(task.target.config))
        lint.findings, lint.offers = [finding for finding, key in failing.items() if key not in known], []
    return lint


def _failing(lint: Lint, fail_on: str) -> dict[Finding, tuple[str, int, int]]:
    failing = (finding for finding in lint.findings if reaches(finding.severity, fail_on))
    return {finding: (finding.rule, finding.line, finding.column) for finding in failing}


def settings_of(target: Target, source: Source, options: Options) -> Settings:
    named = [name for variant in source.variants for name in variant.robots.named]
    closed = [
        token
        for expectation in (ask.expectation for ask in target.asks)
        if not expectation.exceptions
        and expectation.environment in (None, PRODUCTION)
        and any(claim.glob in ("/*", "*") and claim.expected == BLOCKED for claim in expectation.claims)
        for token in (*expectation.agents.tokens, *filter(expectation.agents.takes_named, named))
    ]
    return options.settings_for(target.config)._replace(
        ignored=target.ignored, closed=closed, most_kept=MOST_KEPT
    )


def judge(project: Project, target: Target, source: Source, options: Options) -> Judgement:
    outcomes: list[Outcome] = []
    excused: list[Outcome] = []
    remarks: list[Remark] = []

    def read_list(
        config: Config | None, origin: Origin | None, url_list: UrlList, site: str | None
    ) -> Iterator[tuple[str, str]]:
        assert config and origin  # a sentence on the command line names no list
        for entry in options.watch(shown(url_list.path), project.read_list(config, url_list)):
            if site and is_off_site(entry[0], site):
                remarks.append(config.off_site(entry[0], origin))
                site = None
            yield entry

    for ask in target.asks:
        origin = ask.config.expectations[ask.number].origin if ask.config else None
        try:
            found = list(evaluate(source, [ask.expectation], partial(read_list, ask.config, origin)))
        except NotInGit as error:
            message = f"a clone could not check this expectation, as git lacks {error.name}"
            remarks += [Remark("missing-file", origin, message, error.advice, ask.config)] if origin else []
            continue
        for outcome in found:
            (excused if ask.is_answered and outcome.status == UNDECIDED else outcomes).append(outcome)
    return Judgement(outcomes, remarks, excused, _lenient(project, target, outcomes))


def _lenient(project: Project, target: Target, outcomes: list[Outcome]) -> list[tuple[Variant, Problem]]:
    outcomes = [each for each in outcomes if each.variant.robots.is_read_generously]
    if not outcomes:
        return []
    from robots_lint.expectations.leniency import resting_on_google

    configs = {path: config for config in target.configs for path in config.url_lists}
    return list(resting_on_google(outcomes, lambda path, site: project.read_list(configs[path], path)))

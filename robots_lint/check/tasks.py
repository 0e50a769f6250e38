"""Checking one source under its config: its findings, and the outcomes of its expectations."""

import os
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import robots_lint.project.rules  # noqa: F401 - one of them also takes a judgement
from robots_lint.check.plan import Options, Task
from robots_lint.engine.collector import Collector, Settings
from robots_lint.engine.findings import reaches
from robots_lint.engine.linter import Linter
from robots_lint.engine.problem import Place
from robots_lint.engine.registry import ALWAYS_ERRORS
from robots_lint.engine.suppression import comments_in_code, comments_in_source
from robots_lint.errors import InputError
from robots_lint.expectations.judgement import Judgement
from robots_lint.files.decoding import to_text
from robots_lint.project.config import Config
from robots_lint.project.project import Project, Target
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import is_program
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.site.model import Site

# Findings of one rule in one file. Millions would exhaust the memory, and tell nobody more.
MOST_KEPT = 25_000


class Result(NamedTuple):
    task: Task
    linter: Linter
    judgement: Judgement

    @property
    def collector(self) -> Collector:
        return self.linter.collector


def run_task(project: Project, task: Task, options: Options) -> Result:
    judgement = project.judge(task.target, options.watch)
    linter = lint_task(project, task, options, judgement)
    linter.check(judgement)
    return Result(task, linter, judgement)


def lint_task(project: Project, task: Task, options: Options, judgement: Judgement | None = None) -> Linter:
    """Run all rules but those on expectations, which are used here only to try advice."""
    settings = target_settings(project, task.target, options)
    settings = settings._replace(comments=task.comments, levels={**task.levels, **settings.levels})
    if task.lint and task.earlier:
        settings = settings._replace(old_facts=_old_facts(project, task, task.earlier, options))
    linter = Linter(task.target.source, settings, judgement)
    if task.lint:
        linter.lint()
    for subject in task.evidence or ():
        linter.check(subject)
    if task.site:
        _check_site(linter, task.site, task.built_from)
    elif task.lint and not _has_a_better_reader(project, task):
        _check_site(linter, task.target.read_site())
    return linter


def _has_a_better_reader(project: Project, task: Task) -> bool:
    """A build or a running server shows the site as it is, so it is not read from the source as well."""
    builds = (project.targets[path].source for path in project.built if path in project.targets)
    return task.evidence is not None or any(
        built.serving.site in ("", task.target.source.serving.site) for built in builds
    )


def _check_site(linter: Linter, site: "Site | None", built_from: str = "") -> None:
    if site:
        from robots_lint.site.view import views_of

        for view in views_of(site, linter.source, built_from):
            linter.check(view)


def _old_facts(project: Project, task: Task, earlier: Target, options: Options) -> list[Hashable]:
    """With new-only, all problems of the earlier version. Otherwise, all but those that only the new config fails."""
    settings = target_settings(project, earlier, options)._replace(most_kept=float("inf"))
    linter = Linter(earlier.source, settings, tries_advice=False).lint()
    _check_site(linter, earlier.read_site())
    # Only one lint rule depends on expectations, and only in a file with a line that Google reads generously.
    if any(variant.robots.is_read_generously for variant in earlier.source.variants):
        with suppress(InputError):
            linter.check(project.judge(earlier))
    problems = [old for old in linter.collector.admitted if old.rule.name not in ALWAYS_ERRORS]
    if not options.wants_new_only(task.target.config):
        now = Settings(options.levels_for(task.target.config))
        problems = [
            old
            for old in problems
            if reaches(old.finding.severity, options.fail_on_for(earlier.config))
            or not reaches(now.level(old.rule, old.problem), options.fail_on_for(task.target.config))
        ]
    return [fact for old in problems for fact in old.facts]


def config_settings(project: Project, config: Config | None, options: Options) -> Settings:
    return Settings(
        options.levels_for(config),
        is_suppressed_at=partial(_is_suppressed_at, project, config),
        most_kept=MOST_KEPT,
        site=config.site if config else None,
    )


def target_settings(project: Project, target: Target, options: Options) -> Settings:
    return config_settings(project, target.config, options)._replace(
        site=target.address,
        ignored=target.ignored,
        closed=closed_on_purpose(target),
        is_sample=target.is_sample,
    )


def closed_on_purpose(target: Target) -> list[str]:
    """The crawlers for which an expectation claims that the home page is blocked in production."""
    named = [name for variant in target.source.variants for name in variant.robots.named]
    closed: list[str] = []
    for expectation in (own.expectation for own in target.assignments if own.blocks_home_page):
        if not expectation.exceptions and expectation.environment in (None, PRODUCTION):
            closed += [*expectation.agents.tokens, *filter(expectation.agents.takes_named, named)]
    return closed


def _is_suppressed_at(project: Project, config: Config | None, rule: str, place: Place) -> bool:
    """By [per-file-ignores], or by a comment in a source, a config or code. A page or a log takes no comments."""
    path = os.path.abspath(place.path)
    if config and rule in config.ignored(path):
        return True
    if path in project.targets:
        return comments_in_source(project.targets[path].source).silences(rule, place.line)
    name = os.path.basename(path).lower()
    if (".toml" in name or is_program(name)) and project.snapshot.is_file(path):
        text = to_text(project.snapshot.read_start(path), place.path)
        return comments_in_code(encode(text)).silences(rule, place.line)
    return False

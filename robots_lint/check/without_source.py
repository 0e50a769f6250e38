"""Running the rules that take no source: on the configs, and on what a change takes away from the project."""

from collections.abc import Hashable, Iterable

from robots_lint.check.plan import Options, Plan
from robots_lint.check.tasks import config_settings
from robots_lint.engine.collector import Collector
from robots_lint.engine.problem import Place
from robots_lint.engine.registry import ALWAYS_ERRORS, problems_in
from robots_lint.project.config import Config
from robots_lint.project.project import Project

_ByConfig = dict[Config | None, Collector]


def check_without_source(plan: Plan, options: Options) -> _ByConfig:
    project, collectors = plan.project, _ByConfig()
    old_facts = _old_config_facts(plan, options)
    _collect(project, [(project, None), *plan.other_inputs], options, collectors, old_facts)
    for base in filter(None, (plan.before, plan.base)):
        from robots_lint.project.losses import ProjectChange

        # A change that deletes a config is judged by that config.
        _collect(
            project, [(ProjectChange(base.project, project), None)], options, collectors, [], base.project
        )
    return collectors


def _collect(
    project: Project,
    inputs: Iterable[tuple[object, Config | None]],
    options: Options,
    collectors: _ByConfig,
    old_facts: list[Hashable],
    earlier: Project | None = None,
) -> None:
    """Each problem goes to the collector of the config that it is in, or else that governs its file."""
    by_label = {config.label: config for config in (earlier or project).coverage.in_play}
    for subject, own_config in inputs:
        for rule, problem in problems_in(subject, lambda rule: True):
            assert isinstance(problem.where, Place)
            label = problem.where.path
            config = by_label.get(label) or own_config or project.configs.governing(label)
            if config not in collectors:
                settings = config_settings(project, config, options)
                collectors[config] = Collector(None, settings._replace(old_facts=old_facts))
            collectors[config].add(rule, problem)


def _old_config_facts(plan: Plan, options: Options) -> list[Hashable]:
    """The hook hides the old problems of a config that the commit does not touch. New-only hides all old lint."""
    before = plan.earlier
    if before is None:
        return []
    collectors = _ByConfig()
    _collect(before, [(before, None)], options, collectors, [])
    touched = {config.label for config in plan.touched}
    today = {config.label: config for config in plan.project.coverage.in_play}
    facts: list[Hashable] = []
    for config, collector in collectors.items():
        label = config.label if config else ""
        for old in collector.admitted:
            # A config that is never read may be meant for any source.
            is_touched = label in touched or (old.rule.name == "misnamed-config" and bool(plan.tasks))
            is_lint = old.rule.name not in ALWAYS_ERRORS
            if (plan.before and not is_touched) or (is_lint and options.wants_new_only(today.get(label))):
                facts += old.facts
    return facts

"""Running the lint rules on one variant."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from robots_lint.engine.findings import WARNING, reaches
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules import RULES
from robots_lint.rules.context import Context
from robots_lint.rules.registry import LintRule, Problem
from robots_lint.sources.source import Variant

# Google reads half of this. A trial of more would double the memory that the largest files take.
_LARGEST_TRIED = 1 << 20


class Run:
    """`context_for` gives a text the name and the settings of the variant's source."""

    def __init__(
        self, variant: Variant, context_for: Callable[[RobotsFile], Context], may_be_served: bool
    ) -> None:
        self._variant, self._context_for = variant, context_for
        self._context = context_for(variant.robots)
        self._compared = None if variant.doubt or not self._context.comparable else self._context
        self._tag_lines = variant.tag_lines
        template = variant.robots.template
        # Real URLs have such braces, and even as tags they leave the groups and the other rules as they are.
        if template and not self._compared and may_be_served and variant.robots.has_tags_in_paths_alone:
            literal = context_for(RobotsFile(variant.robots.data))
            self._compared = literal if literal.comparable else None
        self.ran: set[str] = set()

    def problems(self, rules: list[LintRule], *, with_trials: bool) -> Iterator[tuple[LintRule, Problem]]:
        rules = [rule for rule in rules if self._compared or not rule.compares]
        self.ran = {rule.name for rule in rules}
        found = self._until_final(
            _run(rules, self._context, self._compared or self._context, self._tag_lines)
        )
        data = self._variant.robots.literal
        if not with_trials or not self._context.comparable or len(data) > _LARGEST_TRIED:
            return found
        listed = list(found)
        if not any(each.options or (each.fix and not each.fix.safe and not each.final) for _, each in listed):
            return iter(listed)
        from robots_lint.rules.trials import vetted

        return iter(vetted(listed, data, partial(_warnings, self._context_for)))

    def _until_final(self, found: Iterator[tuple[LintRule, Problem]]) -> Iterator[tuple[LintRule, Problem]]:
        for rule, problem in found:
            if problem.final:
                self.ran = set()
            yield rule, problem


def _run(
    rules: list[LintRule], context: Context, compared: Context, tag_lines: Collection[int] = ()
) -> Iterator[tuple[LintRule, Problem]]:
    hidden: dict[int, set[str]] = {number: {"*"} for number in tag_lines}
    for rule in rules:
        assert rule.check
        for problem in rule.check(compared if rule.compares else context):
            line = context.robots.positions.line_of(problem.span[0])
            if not rule.never_hidden and not hidden.get(line, set()).isdisjoint(("*", rule.name)):
                continue
            yield rule, problem
            if problem.final:
                return
            if rule.hides:
                hidden.setdefault(line, set()).update(rule.hides)


def _warnings(
    context_for: Callable[[RobotsFile], Context], robots: RobotsFile
) -> list[tuple[LintRule, Problem]]:
    """By the default levels: to turn a rule off does not make harmful advice good."""
    context = context_for(robots)
    rules = [rule for rule in RULES.values() if rule.check and reaches(rule.level, WARNING)]
    return list(_run(rules, context, context))

"""Running rules: on each variant of a source, and on whatever else a run knows about it."""

import os
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from robots_lint.engine.collector import Collector, Settings
from robots_lint.engine.findings import WARNING, reaches
from robots_lint.engine.problem import TOP, Place, Problem, line_text
from robots_lint.engine.registry import Check, Found, Rule, checks_on, problems_in
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.lines import SITEMAP
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import PRODUCTION, reasons_of
from robots_lint.sources.names import is_backup, is_robots_template, says_not_live
from robots_lint.sources.source import Source, Variant

if TYPE_CHECKING:
    from robots_lint.engine.trial import Expectations, Trial

_Checks = list[tuple[Rule, Check]]


class Linter:
    """Runs rules on one source, tries their advice, and hands their problems to its collector."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        expectations: "Expectations | None" = None,
        *,
        tries_advice: bool = True,
    ) -> None:
        self.source, self.collector = source, Collector(source, settings)
        self._settings, self._expectations, self._tries_advice = settings, expectations, tries_advice
        self._trials: dict[int, Trial] = {}

    def lint(self) -> "Linter":
        """Run the rules that need nothing but the source."""
        source = self.source
        self.check(source.serving)
        self.check(source)
        # A layout's HTML around the text is the one mistake, and is reported as that.
        variants = [
            variant
            for variant in source.variants
            if not (source.serving.lost and variant.source_map and variant.robots.why_unreadable)
        ]
        found = [self._problems_of(variant) for variant in variants]
        if len(variants) == 1 and variants[0].source_map is None:
            self._collect(found[0], variants[0])
        else:
            for variant, own in _once_each(variants, found):
                self._collect(own, variant)
        if self.collector.comments.is_own:
            self.check(self.collector.comments)
        return self

    def check(self, subject: object) -> None:
        """Run the rules that take this input."""
        found = problems_in(subject, self._settings.is_on)
        for _, same_variant in groupby(found, lambda pair: id(pair[1].variant)):
            batch = list(same_variant)
            self._collect(batch, batch[0][1].variant)

    def _collect(self, found: Iterable[tuple[Rule, Problem]], variant: Variant | None) -> None:
        if variant and self._tries_advice and self._can_try(variant):
            found = list(found)
            if any(problem.options or _has_unsafe_fix(problem) for _, problem in found):
                found = self._trial_on(variant).advised(found)
        for rule, problem in found:
            if variant and problem.options and not problem.help:
                problem = problem._replace(
                    help=problem.options[0].in_words(self.source.language, variant.robots)
                )
            self.collector.add(rule, problem._replace(variant=variant))

    def _can_try(self, variant: Variant) -> bool:
        # Google reads half of this. A trial of more would double the memory that the largest files take.
        return len(variant.robots.data) <= 1 << 20 and not variant.robots.computed

    def _trial_on(self, variant: Variant) -> "Trial":
        from robots_lint.engine.trial import Trial

        if id(variant) not in self._trials:
            self._trials[id(variant)] = Trial(
                variant, self.source.language, partial(self._warnings_in, variant), self._expectations
            )
        return self._trials[id(variant)]

    def _text(self, robots: RobotsFile) -> RobotsText:
        settings, source = self._settings, self.source
        is_deployed = source.serving.is_copied
        return RobotsText(robots, source.label, settings.site, settings.closed, source.language, is_deployed)

    def _warnings_in(self, variant: Variant, robots: RobotsFile) -> Found | None:
        """By the default levels: to turn a rule off does not make harmful advice good. None in a merge conflict."""
        text = self._text(robots)
        checks = [
            (rule, check)
            for rule, check in checks_on(RobotsText)
            if reaches(rule.level, WARNING) and (variant.can_be(PRODUCTION) or not rule.production_only)
        ]
        return list(_run(checks, text, text)) if text.comparable else None

    def _problems_of(self, variant: Variant) -> Iterator[tuple[Rule, Problem]]:
        text = self._text(variant.robots)
        compared = self._text_to_compare(variant, text)
        serving = self.source.serving
        may_be_replaced = serving.lost or serving.may_be_replaced
        checks = [
            (rule, check)
            for rule, check in checks_on(RobotsText)
            if self._settings.is_on(rule)
            and (compared or not rule.compares)
            and not (rule.production_only and may_be_replaced)
        ]
        comments = self.collector.comments
        comments.rules_run = {*comments.rules_run, *(rule.name for rule, _ in checks)}
        # With no advice, it is left unused on purpose or merged into the file that is served.
        is_unread = bool(serving.lost and serving.advice) or (is_backup(text.name) and not text.is_deployed)
        for rule, problem in _run(checks, text, compared or text, variant.tag_lines):
            if is_unread and problem.where != TOP:
                problem = problem._replace(minor=True)
            if problem.final:
                comments.rules_run = ()
            yield rule, _blaming_deploy(problem, variant, self.source) if rule.production_only else problem

    def _text_to_compare(self, variant: Variant, text: RobotsText) -> RobotsText | None:
        """The text for the rules that relate lines to each other; None where the lines are not one file."""
        if text.comparable and not variant.doubt:
            return text
        # Real URLs have such braces, and even as tags they leave the groups and the other rules as they are.
        may_be_served = variant.source_map is None and not is_robots_template(os.path.basename(text.label))
        if may_be_served and variant.robots.has_tags_in_paths_alone:
            literal = self._text(RobotsFile(variant.robots.data))
            return literal if literal.comparable else None
        return None


def _blaming_deploy(problem: Problem, variant: Variant, source: Source) -> Problem:
    """Name the step or the setting that gives production this text."""
    if source.serving.is_copied:
        problem = problem._replace(message=f"{problem.message}, and {source.serving.by_deploy}")
        is_misplaced = says_not_live(os.path.basename(source.label))
        return (
            problem._replace(help="copy this file only in the deploy that it is for")
            if is_misplaced
            else problem
        )
    if not (variant.printed or variant.deployed):
        return problem
    if line_text(problem, variant.robots).lower().startswith(SITEMAP):
        causes = [found for found in variant.printed if found.reason not in variant.when]
        other_way = ""
        problem = problem._replace(mild=bool(variant.printed))  # the host can override the value
    else:
        causes, other_way = variant.firmly_deployed(PRODUCTION), ", or fix the condition"
    if not causes:
        return problem
    return problem._replace(
        message=f"{problem.message}, as {reasons_of(causes)}", help=causes[0].advice + other_way
    )


def _has_unsafe_fix(problem: Problem) -> bool:
    return problem.fix is not None and not problem.fix.safe and not problem.final


def _run(
    checks: _Checks, text: RobotsText, compared: RobotsText, tag_lines: Iterable[int] = ()
) -> Iterator[tuple[Rule, Problem]]:
    hidden: dict[int, set[str]] = {number: {"*"} for number in tag_lines}
    for rule, check in checks:
        for problem in check(compared if rule.compares else text):
            assert not isinstance(problem.where, Place)
            line = text.robots.positions.line_of(problem.where[0])
            if not rule.never_hidden and not hidden.get(line, set()).isdisjoint(("*", rule.name)):
                continue
            yield rule, problem
            if problem.final:
                return
            if rule.hides:
                hidden.setdefault(line, set()).update(rule.hides)


def _once_each(
    variants: list[Variant], found: list[Iterator[tuple[Rule, Problem]]]
) -> Iterator[tuple[Variant, Found]]:
    """A mistake that several variants, or several turns of a loop, share is one problem."""
    first: dict[Hashable, tuple[int, Rule, Problem]] = {}
    having: dict[
        Hashable, set[int]
    ] = {}  # the numbers of the variants that have each mistake, and each rule's name
    live = {number for number, variant in enumerate(variants) if variant.can_be(PRODUCTION)}
    for number, variant in enumerate(variants):
        for rule, problem in found[number]:
            if number in live or not rule.production_only:
                mistake = rule.name, _identity(variant, problem)
                first.setdefault(mistake, (number, rule, problem))
                having.setdefault(mistake, set()).add(number)
                having.setdefault(rule.name, set()).add(number)
    kept: list[Found] = [[] for _ in variants]
    for key, (number, rule, problem) in first.items():
        if rule.production_only and not live <= having[rule.name]:
            continue
        if variants[number].when and len(having[key]) < len(variants):
            branch = variants[number].branch
            merge_key = problem.merge_key and (problem.merge_key, branch)
            problem = problem._replace(message=f"{problem.message} ({branch})", merge_key=merge_key)
        kept[number].append((rule, problem))
    return zip(variants, kept, strict=True)


def _identity(variant: Variant, problem: Problem) -> Hashable:
    """One place in a source can print different mistakes, as a loop or an imported list does."""
    span = problem.where
    assert not isinstance(span, Place)
    region = variant.region(span)
    if problem.facts:
        return region, tuple(problem.facts)
    if span == TOP or variant.source_map is None or variant.source_map.literal_span(span):
        return region
    return region, line_text(problem, variant.robots)

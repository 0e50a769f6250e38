"""Running the lint rules on each variant of a source: select, run, merge, suppress, sort."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from robots_lint.rules import RULES
from robots_lint.rules.context import Context
from robots_lint.rules.findings import ERROR, OFF, Edit, Finding, Fix, Related, place
from robots_lint.rules.languages import reword
from robots_lint.rules.registry import LintRule, Problem
from robots_lint.rules.suppression import Suppressions
from robots_lint.rules.switches import staging_left_open
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import NEXT_SITEMAP, TEMPLATE, Flaw, Region, Source, Variant, region_of

# What could end a string or start a tag, if a fix wrote it into the source.
_SPECIAL = {TEMPLATE: rb"""[{}<>@"'\\]"""}
_SPECIAL_IN_A_PROGRAM = rb"""["'`\\\r\n]|\$\{"""


class Settings(NamedTuple):
    levels: Mapping[str, str] = {}
    ignored: Collection[str] = ()  # rules whose findings count as suppressed
    site: str | None = None
    closed: Collection[str] = ()
    most_kept: float = float("inf")  # findings of one rule

    def level(self, rule: str) -> str:
        # Whoever makes any template syntax an error means tags that are served most of all.
        is_strict = rule == "unrendered-template" and self.levels.get("template-syntax") == ERROR
        return self.levels.get(rule, ERROR if is_strict else RULES[rule].level)


class Offer(NamedTuple):
    finding: Finding
    fix: Fix  # of the source's own bytes


class Lint:
    """The findings of one source."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.findings: list[Finding] = []
        self.offers: list[Offer] = []  # in the order of the rules
        self.suppressed = 0
        self._totals: Counter[str] = Counter()
        self._suppressions = Suppressions(source)
        self._ran: set[str] = set()

    @property
    def not_kept(self) -> dict[str, int]:
        most = self.settings.most_kept
        return {rule: int(total - most) for rule, total in self._totals.items() if total > most}

    def run(self) -> "Lint":
        source = self.source
        for flaw in filter(None, (source.serving.flaw, *source.flaws, staging_left_open(source))):
            self.add_flaw(flaw)
        # A layout's HTML around the text is the one mistake, and is reported as that.
        variants = [
            each
            for each in source.variants
            if not (source.serving.lost and each.source_map and each.robots.why_unreadable)
        ]
        if len(variants) == 1 and variants[0].source_map is None:
            for rule, problem in self._problems(variants[0]):
                self.add(variants[0], rule.name, problem)
        else:
            self._run_on_each(variants)
        for problem in self._suppressions.unused(self._ran):
            self.add_flaw(Flaw("unused-suppression", problem.span, problem.message, problem.help))
        self.findings.sort()
        return self

    def _run_on_each(self, variants: list[Variant]) -> None:
        """A mistake that several variants, or several turns of a loop, share is one finding."""
        found: dict[tuple[str, Region], list[tuple[Variant, Problem]]] = {}
        for variant in variants:
            for rule, problem in self._problems(variant):
                found.setdefault((rule.name, variant.region(problem.span)), []).append((variant, problem))
        live = {id(variant) for variant in variants if variant.can_be(PRODUCTION)}
        fired_in: dict[str, set[int]] = {}
        for (name, _), cases in found.items():
            fired_in.setdefault(name, set()).update(id(variant) for variant, _ in cases)
        for (name, _), cases in found.items():
            if RULES[name].production_only:
                cases = [case for case in cases if id(case[0]) in live and live <= fired_in[name]]
            for variant, problem in cases[:1]:
                is_shared = len({id(each) for each, _ in cases}) == len(variants)
                branch = "" if is_shared or not variant.when else f" ({variant.branch})"
                self.add(variant, name, problem._replace(message=problem.message + branch))

    def _problems(self, variant: Variant) -> Iterator[tuple[LintRule, Problem]]:
        name = self.source.label.rpartition("/")[2]
        context = Context(variant.robots, name, self.settings.site, self.settings.closed, self.source.kind)
        hidden: dict[int, set[str]] = {number: {"*"} for number in variant.tag_lines}
        for rule in RULES.values():
            if rule.check is None or self.settings.level(rule.name) == OFF:
                continue
            if rule.production_only and self.source.serving.lost:
                continue
            if rule.compares and (variant.doubt or not context.comparable):
                continue
            self._ran.add(rule.name)
            for problem in rule.check(context):
                line = variant.robots.positions.line_of(problem.span[0])
                if not rule.never_hidden and not hidden.get(line, set()).isdisjoint(("*", rule.name)):
                    continue
                yield rule, problem
                if problem.final:
                    self._ran.clear()
                    return
                if rule.hides:
                    hidden.setdefault(line, set()).update(rule.hides)

    def add_flaw(self, flaw: Flaw) -> None:
        if finding := self._admit(
            flaw.rule, region_of(self.source.positions, flaw.span), flaw.message, flaw.advice
        ):
            self.findings.append(finding)

    def add(self, variant: Variant, rule: str, problem: Problem) -> None:
        finding = self._admit(
            rule, variant.region(problem.span), problem.message, reword(problem.help, self.source.kind)
        )
        if finding is None:
            return
        if problem.related:
            line, message = problem.related
            finding = finding._replace(related=(Related(finding.path, variant.robots.place(line), message),))
        if problem.fix and (fix := self._in_source(variant, problem.fix)):
            finding = finding._replace(fix="safe" if fix.safe else "unsafe", fix_description=fix.description)
            self.offers.append(Offer(finding, fix))
        self.findings.append(finding)

    def _admit(self, rule: str, region: Region, message: str, advice: str) -> Finding | None:
        level = self.settings.level(rule)
        if level == OFF:
            return None
        if self._suppressions.silences(rule, region.line) or rule in self.settings.ignored:
            self.suppressed += 1
            return None
        self._totals[rule] += 1
        is_kept = self._totals[rule] <= self.settings.most_kept
        return place(self.source.label, region, level, rule, message, advice) if is_kept else None

    def _in_source(self, variant: Variant, fix: Fix) -> Fix | None:
        """A fix is made only to literal text, and only where every variant is known, so that it can be proved."""
        if any(each.doubt for each in self.source.variants):
            return None
        if variant.source_map is None:
            return fix
        # next-sitemap's lists of paths often feed the sitemap too.
        special, edits = _SPECIAL.get(self.source.kind, _SPECIAL_IN_A_PROGRAM), []
        for edit in fix.edits:
            span = variant.source_map.literal_span((edit.start, edit.end))
            if span is None or re.search(special, edit.replacement) or self.source.kind == NEXT_SITEMAP:
                return None
            edits.append(Edit(*span, edit.replacement))
        return fix._replace(edits=tuple(edits))

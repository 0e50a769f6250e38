"""Running the lint rules on each variant of a source: select, run, suppress, merge, sort."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from robots_lint.engine.findings import ERROR, NOTICE, OFF, Edit, Finding, Fix, Related, place
from robots_lint.rules import RULES
from robots_lint.rules.context import Context
from robots_lint.rules.identity import Fact, Known, facts_of, merged, without_places
from robots_lint.rules.languages import reword
from robots_lint.rules.registry import LintRule, Problem
from robots_lint.rules.running import Run
from robots_lint.rules.suppression import Suppressions
from robots_lint.rules.switches import Flaw, flaws_of
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import is_robots_template
from robots_lint.sources.source import NEXT_SITEMAP, TEMPLATE, Region, Source, Variant, region_of

# What could end a string or start a tag, if a fix wrote it into the source.
_SPECIAL = {TEMPLATE: rb"""[{}<>@"'\\]"""}
_SPECIAL_IN_A_PROGRAM = rb"""["'`\\\r\n]|\$\{"""


class Settings(NamedTuple):
    levels: Mapping[str, str] = {}
    ignored: Collection[str] = ()  # rules whose findings count as suppressed
    site: str | None = None
    closed: Collection[str] = ()
    most_kept: float = float("inf")  # findings of one rule
    is_base: bool = False  # only the facts are wanted, for a later version's `known`
    known: Sequence[Hashable] = ()  # problems with these facts are counted, and not shown

    def level(self, rule: str, *, minor: bool = False) -> str:
        # Whoever makes any template syntax an error means tags that are served most of all.
        is_strict = rule == "unrendered-template" and self.levels.get("template-syntax") == ERROR
        default = ERROR if is_strict else RULES[rule].level
        return self.levels.get(rule, NOTICE if minor and default != OFF else default)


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
        self.old = 0  # the findings that the base has too
        self.facts: list[Hashable] = []
        self.totals: Counter[str] = Counter()  # problems by rule, before they are merged
        self._known = Known(settings.known)
        self._kindred: dict[Hashable, list[Finding]] = {}
        self._old_kindred: dict[Hashable, list[Finding]] = {}
        self._suppressions = Suppressions(source)
        self._ran: set[str] = set()

    @property
    def not_kept(self) -> dict[str, int]:
        most = self.settings.most_kept
        return {rule: int(total - most) for rule, total in self.totals.items() if total > most}

    def run(self) -> "Lint":
        source = self.source
        for flaw in flaws_of(source):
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
        self._merge()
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
                kin = problem.kin and (problem.kin, branch)
                self.add(variant, name, problem._replace(message=problem.message + branch, kin=kin))

    def _problems(self, variant: Variant) -> Iterator[tuple[LintRule, Problem]]:
        source, settings = self.source, self.settings
        name = source.label.rpartition("/")[2]
        run = Run(
            variant,
            lambda robots: Context(robots, source.label, settings.site, settings.closed, source.kind),
            may_be_served=variant.source_map is None and not is_robots_template(name),
        )
        rules = [
            rule
            for rule in RULES.values()
            if rule.check and settings.level(rule.name) != OFF
            if not (rule.production_only and source.serving.lost)
        ]
        yield from run.problems(rules, with_trials=not settings.is_base)
        self._ran = self._ran | run.ran if run.ran else set()

    def _merge(self) -> None:
        changes = merged(self._kindred.values(), self.source.positions)
        self.findings = list(filter(None, (changes.get(finding, finding) for finding in self.findings)))
        self.offers = [Offer(changes.get(offer.finding) or offer.finding, offer.fix) for offer in self.offers]
        self.old -= sum(
            finding is None for finding in merged(self._old_kindred.values(), self.source.positions).values()
        )

    def add_flaw(self, flaw: Flaw) -> None:
        region = region_of(self.source.positions, flaw.span)
        problem = Problem(flaw.span, flaw.message, flaw.advice)
        if finding := self._admit(flaw.rule, region, problem, lambda: [(without_places(flaw.message), "")]):
            self.findings.append(finding)

    def add(self, variant: Variant, rule: str, problem: Problem) -> None:
        problem = problem._replace(help=reword(problem.help, self.source.kind))
        finding = self._admit(
            rule, variant.region(problem.span), problem, lambda: facts_of(problem, variant.robots)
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
        if problem.kin is not None:
            self._kindred.setdefault((problem.kin, problem.minor), []).append(finding)

    def _admit(
        self, rule: str, region: Region, problem: Problem, facts: Callable[[], Sequence[Fact]]
    ) -> Finding | None:
        settings = self.settings
        level = settings.level(rule, minor=problem.minor)
        if level == OFF:
            return None
        if self._suppressions.silences(rule, region.line) or rule in settings.ignored:
            self.suppressed += 1
            return None
        finding = place(self.source.label, region, level, rule, problem.message, problem.help)
        keys = [(rule, problem.minor, fact) for fact in facts()] if settings.is_base or settings.known else []
        if settings.is_base:
            self.facts += keys
            return None
        if settings.known and self._known.excuses(keys):
            self.old += 1
            if problem.kin is not None:
                self._old_kindred.setdefault((problem.kin, problem.minor), []).append(finding)
            return None
        self.totals[rule] += 1
        return finding if self.totals[rule] <= settings.most_kept else None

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

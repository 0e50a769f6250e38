"""Running the lint rules on one file: select, run, suppress, sort."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from robots_lint.rules import RULES
from robots_lint.rules.context import Context
from robots_lint.rules.findings import OFF, Finding, Fix, Related, place
from robots_lint.rules.registry import Problem
from robots_lint.rules.suppression import Suppressions
from robots_lint.sources.source import Source, Variant


class Settings(NamedTuple):
    levels: Mapping[str, str] = {}
    ignored: Collection[str] = ()  # rules whose findings count as suppressed
    site: str | None = None
    closed: Collection[str] = ()
    most_kept: float = float("inf")  # findings of one rule

    def level(self, rule: str) -> str:
        return self.levels.get(rule, RULES[rule].level)


class Offer(NamedTuple):
    finding: Finding
    fix: Fix


class Lint:
    """The findings of one source."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.findings: list[Finding] = []
        self.offers: list[Offer] = []  # in the order of the rules
        self.suppressed = 0
        self._totals: Counter[str] = Counter()
        self._suppressions = {variant.robots: Suppressions(variant.robots) for variant in source.variants}

    @property
    def not_kept(self) -> dict[str, int]:
        most = self.settings.most_kept
        return {rule: int(total - most) for rule, total in self._totals.items() if total > most}

    def run(self) -> "Lint":
        for variant in self.source.variants:
            self._run(variant)
        self.findings.sort()
        return self

    def _run(self, variant: Variant) -> None:
        name = self.source.label.rpartition("/")[2]
        context = Context(variant.robots, name, self.settings.site, self.settings.closed)
        hidden: dict[int, set[str]] = {}
        ran = []
        for rule in RULES.values():
            if rule.check is None or self.settings.level(rule.name) == OFF:
                continue
            if rule.compares and (variant.doubt or not context.comparable):
                continue
            ran.append(rule.name)
            for problem in rule.check(context):
                line = variant.robots.positions.line_of(problem.span[0])
                if not rule.never_hidden and not hidden.get(line, set()).isdisjoint(("*", rule.name)):
                    continue
                self.add(variant, rule.name, problem)
                if problem.final:
                    return
                if rule.hides:
                    hidden.setdefault(line, set()).update(rule.hides)
        for problem in self._suppressions[variant.robots].unused(ran):
            self.add(variant, "unused-suppression", problem)

    def add(self, variant: Variant, rule: str, problem: Problem) -> None:
        level, label = self.settings.level(rule), self.source.label
        if level == OFF:
            return
        finding = place(label, variant.region(problem.span), level, rule, problem.message, problem.help)
        if self._suppressions[variant.robots].silences(rule, finding.line) or rule in self.settings.ignored:
            self.suppressed += 1
            return
        self._totals[rule] += 1
        if self._totals[rule] > self.settings.most_kept:
            return
        if problem.related:
            line, message = problem.related
            finding = finding._replace(related=(Related(label, line.number, message),))
        if problem.fix and not variant.doubt:
            kind = "safe" if problem.fix.safe else "unsafe"
            finding = finding._replace(fix=kind, fix_description=problem.fix.description)
            self.offers.append(Offer(finding, problem.fix))
        self.findings.append(finding)

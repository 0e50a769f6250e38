"""Running the lint rules on one file: select, run, suppress, sort."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from robots_lint._typing import NamedTuple
from robots_lint.findings import OFF, Finding, Fix, Related, place
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules import RULES
from robots_lint.rules.context import Context
from robots_lint.rules.registry import Problem
from robots_lint.suppression import Suppressions


class Settings(NamedTuple):
    levels: Mapping[str, str] = {}
    ignored: Collection[str] = ()  # rules whose findings count as suppressed
    site: str | None = None
    closed: Collection[str] = ()

    def level(self, rule: str) -> str:
        return self.levels.get(rule, RULES[rule].level)


class Lint:
    """The findings of one file. `path` is how they name it."""

    def __init__(self, robots: RobotsFile, path: str, settings: Settings) -> None:
        self.robots, self.path, self.settings = robots, path, settings
        self.findings: list[Finding] = []
        self.fixes: list[tuple[Finding, Fix]] = []  # in the order of the rules
        self.suppressed = 0
        self._suppressions = Suppressions(robots)

    def run(self) -> Lint:
        context = Context(self.robots, self.path.rpartition("/")[2], self.settings.site, self.settings.closed)
        hidden: dict[int, set[str]] = {}
        ran = []
        for rule in RULES.values():
            if rule.check is None or self.settings.level(rule.name) == OFF:
                continue
            if rule.compares and not context.comparable:
                continue
            ran.append(rule.name)
            for problem in rule.check(context):
                line = self.robots.positions.line_of(problem.span[0])
                if not rule.never_hidden and not hidden.get(line, set()).isdisjoint(("*", rule.name)):
                    continue
                self.add(rule.name, problem)
                if problem.final:
                    return self
                if rule.hides:
                    hidden.setdefault(line, set()).update(rule.hides)
        for problem in self._suppressions.unused(ran):
            self.add("unused-suppression", problem)
        self.findings.sort()
        return self

    def add(self, rule: str, problem: Problem) -> None:
        level = self.settings.level(rule)
        if level == OFF:
            return
        finding = place(self.robots, self.path, problem.span, level, rule, problem.message, problem.help)
        if self._suppressions.silences(rule, finding.line) or rule in self.settings.ignored:
            self.suppressed += 1
            return
        if problem.related:
            line, message = problem.related
            finding = finding._replace(related=(Related(self.path, line.number, message),))
        if problem.fix and not self.robots.computed:
            kind = "safe" if problem.fix.safe else "unsafe"
            finding = finding._replace(fix=kind, fix_description=problem.fix.description)
            self.fixes.append((finding, problem.fix))
        self.findings.append(finding)

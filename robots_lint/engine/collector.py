"""The one way from a problem to a finding: its level, its suppression, and whether it is old."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from robots_lint.engine.advice import Edit, Fix
from robots_lint.engine.findings import ERROR, NOTICE, OFF, WARNING, Finding, by_position
from robots_lint.engine.problem import TOP, Place, Problem, facts_of, line_text
from robots_lint.engine.registry import ALWAYS_ERRORS, Rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.engine.suppression import WHOLE_FILE, Suppressions, comments_in_source
from robots_lint.errors import Position
from robots_lint.sources.source import TEMPLATE, Region, Source, Variant, region_of
from robots_lint.text import join, quote

# What could end a string or start a tag, if a fix wrote it into the source.
_SPECIAL_IN_A_TEMPLATE = rb"""[{}<>@"'\\]"""
_SPECIAL_IN_A_PROGRAM = rb"""["'`\\\r\n]|\$\{"""
_MOST_QUOTED = 3
_MOST_RANGES = 6


def _nowhere(rule: str, place: Place) -> bool:
    return False


class Settings(NamedTuple):
    """What the config and the command line say about one source."""

    levels: Mapping[str, str] = {}
    ignored: Collection[str] = ()  # rules whose findings count as suppressed
    comments: Suppressions | None = None  # that count, if those are not the source's own
    is_suppressed_at: Callable[[str, Place], bool] = _nowhere  # for a rule's finding in another file
    old_facts: Sequence[Hashable] = ()  # problems with these facts are counted, and not shown
    most_kept: float = float("inf")  # findings of one rule
    site: str | None = None
    closed: Collection[str] = ()  # the crawlers for which an expectation claims that the home page is blocked
    is_sample: bool = False  # no crawler gets the file, so its findings are notices

    def is_on(self, rule: Rule) -> bool:
        return self.levels.get(rule.name, rule.level) != OFF

    def level(self, rule: Rule, problem: Problem) -> str:
        if rule.name in self.levels or rule.level == OFF:
            return self.levels.get(rule.name, OFF)
        # Whoever makes any template syntax an error means tags that are served most of all.
        is_raised = rule.name == "unrendered-template" and self.levels.get("template-syntax") == ERROR
        if self.is_sample and rule.name not in ALWAYS_ERRORS:
            return NOTICE
        if problem.grave or is_raised:
            return ERROR
        if problem.minor:
            return NOTICE
        return WARNING if problem.mild else rule.level


class Admitted(NamedTuple):
    """A problem with its finding."""

    rule: Rule
    problem: Problem
    finding: Finding
    fix: Fix | None = None  # of the source's own bytes

    @property
    def facts(self) -> list[Hashable]:
        """What a later version of the file must repeat, for its problem to count as this old one."""
        problem = self.problem
        facts = facts_of(problem, problem.variant.robots if problem.variant else None)
        return [(self.rule.name, problem.minor, fact) for fact in facts]


class Collector:
    """The findings about one source; without one, about a config. Some may be on other files, such as pages."""

    def __init__(self, source: Source | None, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.comments = settings.comments or (comments_in_source(source) if source else Suppressions())
        self.admitted: list[Admitted] = []
        self.suppressed = 0
        self.totals: Counter[str] = Counter()  # problems by rule, before they are merged
        self._old: list[Admitted] = []
        self._old_facts = Counter(settings.old_facts)

    def add(self, rule: Rule, problem: Problem) -> None:
        level = self.settings.level(rule, problem)
        if level == OFF:
            return
        if included := _included_line(problem):
            if rule.on is RobotsText:  # that file is linted by itself
                return
            problem = problem._replace(at=included)
        path, region = self._locate(problem)
        if self._is_suppressed(rule.name, problem, region.line):
            self.suppressed += 1
            return
        if problem.at:
            line = problem.at.line or 1
            path, region = problem.at.name, Region(line, 1, line, 1)
        related = (problem.related,) if problem.related else ()
        finding = Finding(
            path, *region, level, rule.name, problem.message, problem.help, None, related, problem.label
        )
        admitted = Admitted(rule, problem, finding)
        if self._old_facts and self._use_up(admitted.facts):
            self._old.append(admitted)
            return
        self.totals[rule.name] += 1
        if self.totals[rule.name] <= self.settings.most_kept or rule.name in ALWAYS_ERRORS:
            self.admitted.append(self._with_fix(admitted))

    def drop(self, problems: Sequence[Admitted]) -> None:
        """Take back problems that better evidence has settled."""
        dropped = {id(admitted) for admitted in problems}
        self.admitted = [admitted for admitted in self.admitted if id(admitted) not in dropped]
        self.totals.subtract(admitted.rule.name for admitted in problems)

    def withhold(self, reasons: Mapping[Finding, str]) -> None:
        """Say why fixes were not made. The findings may be those of a link to the same file."""
        by_place = {
            (finding.rule, finding.line, finding.column): reason for finding, reason in reasons.items()
        }
        for index, admitted in enumerate(self.admitted):
            finding = admitted.finding
            if admitted.fix and (reason := by_place.get((finding.rule, finding.line, finding.column))):
                self.admitted[index] = admitted._replace(finding=finding.without_fix(reason), fix=None)

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._merged(_without_echoes(self.admitted)), key=by_position)

    @property
    def old(self) -> int:
        """How many findings the base has too."""
        return len(self._merged(self._old))

    @property
    def not_kept(self) -> dict[str, int]:
        return dict(self.totals - Counter(admitted.rule.name for admitted in self.admitted))

    def _locate(self, problem: Problem) -> tuple[str, Region]:
        if isinstance(problem.where, Place):
            return problem.where.path, Region(problem.where.line, 1, problem.where.line, 1)
        assert self.source
        if problem.variant:
            return self.source.label, problem.variant.region(problem.where)
        return self.source.label, region_of(self.source.positions, problem.where)

    def _is_suppressed(self, rule: str, problem: Problem, line: int) -> bool:
        """What is silenced for all of a robots.txt is silenced for its pages and its logs too."""
        if rule in ALWAYS_ERRORS:
            return False
        if problem.at and self.settings.is_suppressed_at(rule, Place(problem.at.name, problem.at.line or 1)):
            return True
        if isinstance(problem.where, Place):
            if self.settings.is_suppressed_at(rule, problem.where):
                return True
            line = WHOLE_FILE
        return self.comments.silences(rule, line) or rule in self.settings.ignored

    def _use_up(self, facts: Sequence[Hashable]) -> bool:
        """Each problem of the earlier version excuses one of this version."""
        wanted = Counter(facts)
        if any(self._old_facts[fact] < number for fact, number in wanted.items()):
            return False
        self._old_facts.subtract(wanted)
        return True

    def _with_fix(self, admitted: Admitted) -> Admitted:
        problem, finding = admitted.problem, admitted.finding
        if not (self.source and problem.variant and problem.fix):
            return admitted
        fix = _in_source(self.source, problem.variant, problem.fix)
        if fix is None:
            return admitted
        if problem.withheld:
            return admitted._replace(finding=finding.without_fix(problem.withheld))
        finding = finding._replace(fix="safe" if fix.safe else "unsafe", fix_description=fix.description)
        return admitted._replace(finding=finding, fix=fix)

    def _merged(self, problems: Iterable[Admitted]) -> list[Finding]:
        findings = []
        mistakes: dict[Hashable, list[Admitted]] = {}
        for admitted in problems:
            if admitted.problem.merge_key is None:
                findings.append(admitted.finding)
            else:
                mistakes.setdefault((admitted.problem.merge_key, admitted.problem.minor), []).append(admitted)
        for first, *others in mistakes.values():
            if len(others) + 1 < first.rule.merges_from:
                findings += (admitted.finding for admitted in (first, *others))
            else:
                findings.append(self._as_one(first, [other for other in others if other.rule is first.rule]))
        return findings

    def _as_one(self, first: Admitted, others: list[Admitted]) -> Finding:
        finding = first.finding
        lines = sorted({other.finding.line for other in others} - {finding.line})
        # One line of a source can print many, as with a loop or an imported list.
        printed = [_printed(other.problem) for other in others if other.finding.line == finding.line]
        names = [quote(text, 50) for text in dict.fromkeys(printed) if text != _printed(first.problem)]
        also = [join(names, most=_MOST_QUOTED)] if names else []
        if lines:
            also.append(f"on {'line' if len(lines) == 1 else 'lines'} {_ranges(lines)}")
        if not also:
            return finding
        advice = finding.help
        if any(other.finding.help != advice for other in others):
            advice += "; do the same for the others"
        return finding._replace(message=f"{finding.message}; also {' and '.join(also)}", help=advice)


def _without_echoes(problems: list[Admitted]) -> list[Admitted]:
    """A broken expectation already says what a lint rule would say about the same line."""
    hidden = {
        (name, admitted.finding.path, admitted.finding.line)
        for admitted in problems
        if admitted.rule.name in ALWAYS_ERRORS
        for name in admitted.rule.hides
    }
    return [
        admitted
        for admitted in problems
        if (admitted.rule.name, admitted.finding.path, admitted.finding.line) not in hidden
    ]


def _included_line(problem: Problem) -> Position | None:
    """The line of another file that the problem's text is taken from."""
    variant = problem.variant
    if (
        variant is None
        or not variant.included_lines
        or isinstance(problem.where, Place)
        or problem.where == TOP
    ):
        return None
    return variant.included_lines.get(variant.robots.positions.line_of(problem.where[0]))


def _printed(problem: Problem) -> str:
    return line_text(problem, problem.variant.robots) if problem.variant else ""


def _ranges(lines: list[int]) -> str:
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    if len(runs) > _MOST_RANGES:
        ranges.append(f"and {sum(map(len, runs[_MOST_RANGES:])):,} more")
    return ", ".join(ranges)


def _in_source(source: Source, variant: Variant, fix: Fix) -> Fix | None:
    """A fix is made only to literal text, and only where every variant is known, so that it can be proved."""
    if not source.language.takes_fixes or any(other.doubt for other in source.variants):
        return None
    if variant.source_map is None:
        return fix
    special = _SPECIAL_IN_A_TEMPLATE if source.kind == TEMPLATE else _SPECIAL_IN_A_PROGRAM
    edits = []
    for edit in fix.edits:
        span = variant.source_map.literal_span((edit.start, edit.end))
        if span is None or re.search(special, edit.replacement):
            return None
        edits.append(Edit(*span, edit.replacement))
    return fix._replace(edits=tuple(edits))

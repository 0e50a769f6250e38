"""Advice on a rule that blocks too much. An edit is offered only if it suits the site's URLs."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import is_overridden
from robots_lint.engine.advice import AddRule, Advice, RemoveRule
from robots_lint.engine.robots_text import QUESTION_STEPS
from robots_lint.protocol.lines import ALLOW, DISALLOW
from robots_lint.protocol.matcher import JoinedRuleSet, RuleSet
from robots_lint.protocol.patterns import PathRule, make_rule
from robots_lint.site.view import SiteView
from robots_lint.text import count

MOST_LINES = 3  # that one piece of advice adds
_LONGEST = 80  # of a pattern; a longer one would be shown with a gap

PathsByCrawler = Mapping[str, Iterable[str]]  # paths, by the crawler that should get them


class WaysToOpen(NamedTuple):
    steps: list[AddRule | RemoveRule]
    otherwise: str  # what to say where there is no such step

    def as_advice(self, before: str = "", after: str = "") -> tuple[list[Advice], str]:
        return [Advice(before, step, after) for step in self.steps], before + self.otherwise + after


def extra_rules(beside: PathRule, patterns: Iterable[str], *, allow: bool) -> RuleSet:
    line = beside.line._replace(kind=ALLOW if allow else DISALLOW)
    return RuleSet(make_rule(pattern, line) for pattern in patterns)


def ways_to_open(
    view: SiteView, rule: PathRule, wanted: PathsByCrawler, *, by_type: bool = False
) -> WaysToOpen:
    """Edits that let the crawlers fetch what they want, and open no other page or file of the site."""
    paths = {path for own in wanted.values() for path in own}
    files = {path.partition("?")[0] for path in paths}
    others, closed = set(view.blocked.get(rule, ())) - paths, set(chain(*view.blocked.values())) - paths
    for by_rule in map(view.closed_files, wanted):
        others |= set(by_rule.get(rule, ())) - files
        closed |= set(chain(*by_rule.values())) - files
    is_removable = all(_is_open_without(view.rules(agent), rule, own) for agent, own in wanted.items())

    steps: list[AddRule | RemoveRule] = []
    # Where only part of the site is known, nothing shows what else a wide edit would open.
    is_all_known = not view.site.is_sample and not any(
        view.blocker(route.pattern.example) is rule for route in view.site.routes
    )
    if is_all_known and is_removable and not others and paths.issubset(view.blocked.get(rule, ())):
        steps.append(RemoveRule(rule.line))
    for candidate in _candidates(sorted(files), rule, by_type, is_all_known):
        # A pattern counts with its stars, so they can make it the longer one.
        patterns = [pattern.ljust(len(rule.pattern), "*") for pattern in candidate]
        if len(patterns) > MOST_LINES or any(
            len(pattern) > _LONGEST or "**" in pattern for pattern in patterns
        ):
            continue
        extra = extra_rules(rule, patterns, allow=True)
        if all(_opens_only(view.rules(agent), extra, rule, own, closed) for agent, own in wanted.items()):
            steps.append(AddRule("Allow", patterns, rule.line))
    if not is_removable:
        return WaysToOpen(steps, "narrow this rule, and the others of its group that match too")
    if others:
        return WaysToOpen(
            steps, f"narrow or remove the rule, which also blocks {count(len(others), 'other URL')}"
        )
    return WaysToOpen(steps, "narrow or remove the rule")


def _is_open_without(rules: RuleSet, rule: PathRule, paths: Iterable[str]) -> bool:
    return all(
        other is None or other.allow for other in (rules.decide(path, rule.line.number) for path in paths)
    )


def _opens_only(
    rules: RuleSet, extra: RuleSet, rule: PathRule, paths: Iterable[str], closed: set[str]
) -> bool:
    after = JoinedRuleSet([rules, extra])
    if not all(map(after.allows, paths)):
        return False
    if any(after.allows(path) and not rules.allows(path) for path in filter(extra.decide, closed)):
        return False
    try:
        return not is_overridden(after, rule, Budget(QUESTION_STEPS))
    except Undecided:
        return False


def _candidates(files: list[str], rule: PathRule, by_type: bool, by_folder: bool) -> Iterator[list[str]]:
    """Sets of patterns. A build may rename styles, scripts and images, so their type comes first."""
    folder = posixpath.commonpath([posixpath.dirname(file) for file in files]).rstrip("/") + "/"
    extensions = sorted({posixpath.splitext(file)[1] for file in files})
    if by_type and folder != "/" and all(extensions):
        types = [f"{folder}*{extension}" for extension in extensions]
        yield types
        if rule.pattern not in types:
            yield [pattern + "$" for pattern in types]  # *.js takes in *.json
    yield files
    yield [file + "$" for file in files]
    if by_type and rule.pattern.endswith("/") and all(file.startswith(rule.pattern) for file in files):
        # The names just below the rule's folder, as /_next/static/ and /_next/image.
        steps = (file.removeprefix(rule.pattern).partition("/") for file in files)
        yield sorted({rule.pattern + name + slash for name, slash, _ in steps})
    if by_folder:
        yield [folder]

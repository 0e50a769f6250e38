"""A site before and after a change: which of its texts are compared, and the risks between them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from robots_lint.analysis.proofs import is_closed
from robots_lint.engine.problem import TOP, Problem
from robots_lint.errors import Position
from robots_lint.files.paths import LOCK_NAME
from robots_lint.guard import risks
from robots_lint.guard.known_urls import KnownUrls
from robots_lint.guard.risks import Risk
from robots_lint.guard.sites import all_closed
from robots_lint.sources.environments import PRODUCTION, STAGING, is_production, reasons_of
from robots_lint.sources.names import is_for_staging
from robots_lint.sources.source import NO_SOURCE, Source, Variant
from robots_lint.text import shorten

# Each of these negates a condition.
_NEGATION = r"""(?i)^!|^not\b|!=|\b(?:false|0|no|off)["']?$"""


class _Branches(NamedTuple):
    """One text of an environment, before and after."""

    environment: str
    old: Variant
    new: Variant
    is_one_of_several: bool = False  # which of them the environment takes is not known


class SiteChange:
    """A site's source beside its earlier self, from the base or from the lock. None is no file."""

    def __init__(
        self,
        old: Source | None,
        new: Source,
        how_to_accept: str,
        environments: Sequence[str] = (PRODUCTION, STAGING),
        site: str | None = None,
        known_urls: Sequence[KnownUrls] = (),
        *,
        is_strict: bool = False,
    ) -> None:
        self.old, self.new, self.how_to_accept, self.is_strict = old, new, how_to_accept, is_strict
        self._environments, self._site, self._known_urls = environments, site, known_urls
        self._has_switch = new.has_switch or (old is not None and old.has_switch)

    @cached_property
    def branches(self) -> list[_Branches]:
        """Production comes first. A source without a switch is for the environment that its name says."""
        environments = self._environments
        if not self._has_switch:
            environments = [STAGING if is_for_staging(self.new) else PRODUCTION]
        return [pair for environment in environments for pair in self._pair_branches(environment)]

    def _pair_branches(self, environment: str) -> Iterator[_Branches]:
        """By their conditions; where a switch is renamed, added or removed, by whether they are closed."""
        asked = environment if self._has_switch else PRODUCTION
        old = self.old.candidates(asked) if self.old else list(NO_SOURCE.variants)
        if self.old and self.old.serving.may_be_replaced and not self.new.serving.may_be_replaced:
            old = list(NO_SOURCE.variants)  # crawlers get this file for the first time
        new = self.new.candidates(asked)
        was_open = [variant for variant in old if not is_closed(variant.robots)]
        now_closed = [variant for variant in new if is_closed(variant.robots)]
        if (
            was_open
            and now_closed
            and (_is_inverted(old, new) or (is_production(asked) and now_closed == new))
        ):
            yield _Branches(environment, was_open[0], now_closed[0], now_closed != new)
            return
        by_condition = {variant.when: variant for variant in old}
        for variant in new:
            same = by_condition.get(variant.when)
            if same is None and self.old is None and is_closed(variant.robots) and not all_closed(new):
                continue  # a new source with a switch has a closed branch on purpose
            yield _Branches(environment, same or _most_alike(variant, old), variant, len(new) > 1)
        # The only open or closed one of several branches is gone, and not just ruled out by the config.
        kinds = {is_closed(variant.robots) for variant in self.new.variants}
        gone = [variant for variant in old if is_closed(variant.robots) not in kinds]
        if len(old) > 1 and gone:
            yield _Branches(environment, gone[0], new[0])

    @cached_property
    def risks(self) -> list[Problem]:
        """Of the first branch that has any, since the others mostly repeat them."""
        if self.new.syntax_error:
            return []  # it has a finding of its own, and builds nothing
        if problem := self._newly_undecided():
            return [*self._noindex_changes(), problem]
        for branches in self.branches:
            if found := list(self._risks_in(branches)):
                if self._holds_in_every_branch(found[0], branches.environment):
                    branches = branches._replace(is_one_of_several=False)
                return [*self._noindex_changes(), *(self._problem(risk, branches) for risk in found)]
        return self._noindex_changes()

    def _noindex_changes(self) -> list[Problem]:
        """A noindex on every page closes a site as robots.txt does, and so matters only where that is open."""
        old, new = self.old, self.new
        if old is None:
            return []
        for environment in self._environments:
            was, now = old.noindex.get(environment), new.noindex.get(environment)
            if any(all_closed(source.candidates(environment)) for source in (old, new)):
                continue
            if now and not was and is_production(environment):
                message = f"this change puts noindex on every page, in {now.where}, so Google drops the site"
                return [Problem(TOP, message, f"remove it; or, {self.how_to_accept}", at=now.at)]
            if was and not now:
                message = f"this change removes the noindex of every page, so Google can list the {environment} site"
                at = None if was.at.name == LOCK_NAME else Position(was.at.name)
                return [Problem(TOP, message, self.how_to_accept, at=at)]
        return []

    def _holds_in_every_branch(self, risk: Risk, environment: str) -> bool:
        """If so, naming one condition in the message would suggest that the other branches are safe."""
        pairs = [pair for pair in self.branches if pair.environment == environment]
        if len(pairs) < len(self.new.candidates(environment)):
            return False
        return all(any(other.action == risk.action for other in self._risks_in(pair)) for pair in pairs)

    def _newly_undecided(self) -> Problem | None:
        old, new = self.old, self.new
        if old is None or old.serving.doubt:
            return None
        doubts = [
            pair.new.doubt
            for pair in self.branches
            if not any(variant.doubt for variant in old.candidates(pair.environment))
            and (is_production(pair.environment) or is_closed(pair.old.robots))
        ]
        doubt = next(filter(None, [new.serving.doubt, *doubts]), None)
        if doubt is None:
            return None
        message = f"after this change, what crawlers get is no longer known: {doubt.reason}"
        return Problem(
            doubt.span, message, f"{doubt.advice_for(PRODUCTION)}; or, {self.how_to_accept}", at=doubt.at
        )

    def _risks_in(self, branches: _Branches) -> Iterator[Risk]:
        old, new = branches.old.robots, branches.new.robots
        is_live = is_production(branches.environment)
        is_partly_known = bool(branches.old.doubt or branches.new.doubt)
        if is_partly_known and (not is_live or (new.template and new.template.branches)):
            return  # a literal line of a template that is not rendered can be in any of its branches
        if not is_live:
            yield from filter(None, [risks.opening(old, new)])
        elif risk := risks.closing(old, new):
            yield risk
        elif is_partly_known and not (old.read_groups and new.read_groups):
            yield from risks.broad_rules(old, new)
        elif not is_partly_known and (risk := risks.opening(old, new) or risks.emptying(old, new)):
            yield risk
        else:
            yield from risks.harmful_rules(old, new, self._site, self._known_urls)
            yield from risks.opened_admin_areas(old, new)
            yield from risks.last_sitemap_lost(old, new)

    def _problem(self, risk: Risk, branches: _Branches) -> Problem:
        subject = "change" if self.old else "new file"
        message, new = f"this {subject} {risk.action}{self.where(branches)}{risk.detail}", branches.new
        if is_closed(new.robots) and (causes := new.firmly_deployed(branches.environment)):
            message += f", as {reasons_of(causes)}"
        switch = new.switch or new.fork
        if self._swaps_branches(branches) and switch and switch[0] >= 0:
            return Problem(switch, message, self.how_to_accept)
        advice = self.how_to_accept
        if branches.is_one_of_several and is_closed(new.robots) and not (self.old and self.old.has_switch):
            advice = self._how_to_place_the_switch(branches.environment)
        return Problem(risk.line.span if risk.line else TOP, message, advice, variant=new)

    def _swaps_branches(self, branches: _Branches) -> bool:
        """Whether it now takes a text that another branch had, so that the condition is what changed."""
        rules, was = set(branches.new.rules), set(branches.old.rules)
        is_kept = any(set(variant.rules) == was for variant in self.new.variants)
        if branches.old.when == branches.new.when and not is_kept:
            return False  # the branch's own rules were edited
        earlier = self.old.variants if self.old else ()
        return rules != was and any(set(variant.rules) == rules for variant in earlier)

    def _how_to_place_the_switch(self, environment: str) -> str:
        others = (variant for variant in self.new.candidates(environment) if not is_closed(variant.robots))
        if (branch := next(others, None)) is None:
            return self.how_to_accept
        return f"if {environment} never takes this branch, {branch.advice_for(environment)}; or, {self.how_to_accept}"

    def where(self, branches: _Branches) -> str:
        if branches.is_one_of_several:
            return f" {shorten(branches.new.branch, 100)}"
        if self._has_switch or branches.environment != PRODUCTION:
            return f" in {branches.environment}"
        return ""


def _is_inverted(old: Sequence[Variant], new: Sequence[Variant]) -> bool:
    """Whether a switch that closed the site when it was on now closes it when it is off, or the reverse."""
    senses = []
    for variants in (old, new):
        closed = [variant for variant in variants if is_closed(variant.robots)]
        if len(variants) != 2 or len(closed) != 1:
            return False
        senses.append(len(re.findall(_NEGATION, closed[0].when)) % 2)
    return senses[0] != senses[1]


def _most_alike(variant: Variant, others: Sequence[Variant]) -> Variant:
    if len(others) == 1:
        return others[0]
    rules, closed = set(variant.rules), is_closed(variant.robots)
    return min(
        others,
        key=lambda other: (is_closed(other.robots) != closed, len(rules.symmetric_difference(other.rules))),
    )

"""The rules of the guard: a change that is risky, or in strict mode any change, must be accepted."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.diff import diff_files
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import TOP, Place, Problem
from robots_lint.engine.registry import rule
from robots_lint.guard import risks
from robots_lint.guard.change import SiteChange
from robots_lint.guard.sites import all_closed
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import is_for_staging
from robots_lint.sources.source import NO_SOURCE, Source
from robots_lint.text import count

_GOOD = "User-agent: *\nDisallow: /admin"


class SiteLoss(NamedTuple):
    """A source that a site no longer serves, with nothing in its place."""

    old: Source
    unserved: Source | None  # the same file, where it is still there
    how_to_accept: str


class MissingBase(NamedTuple):
    """The base commit cannot be found, and there is no lock."""

    why: str
    label: str  # of the first source


class ClosedWithoutBase(NamedTuple):
    source: Source
    how_to_accept: str


@rule(
    "risky-change",
    ERROR,
    on=SiteChange,
    bad="User-agent: *\nDisallow: /",
    good=_GOOD,
    arguments="--base HEAD",
)
def risky_change(change: SiteChange) -> Iterator[Problem]:
    """A change can drop the site from search or open what was closed, and has not been accepted.

    It closes the home page, puts noindex on every page, opens a closed site or an admin area, blocks pages that
    are known to matter, adds a rule that matches many URLs, or leaves the site without its robots.txt or its
    sitemap. If that is intended, `robots-lint accept` records it in `robots-lint.lock`. In the examples, the base
    holds the good file.
    """
    yield from change.risks


@risky_change.also(on=SiteLoss)
def _lost_site(loss: SiteLoss) -> Iterator[Problem]:
    old, advice = loss.old, loss.how_to_accept
    if is_for_staging(old):
        if all_closed(old.variants):
            yield Problem(
                Place(old.label),
                f"this change removes {old.label}, which keeps staging out of search",
                advice,
            )
        return
    cause = f"{old.label} is gone"
    if loss.unserved:
        cause = loss.unserved.serving.lost
        if loss.unserved.serving.advice:
            advice = f"{loss.unserved.serving.advice}; or, {advice}"
    message = f"this change leaves the site without its robots.txt, so crawlers can fetch everything: {cause}"
    at = loss.unserved.serving.at if loss.unserved else None
    yield Problem(Place((loss.unserved or old).label), message, advice, at=at)


@risky_change.also(on=ClosedWithoutBase)
def _closed_without_a_base(site: ClosedWithoutBase) -> Iterator[Problem]:
    variants = site.source.candidates(PRODUCTION)
    if is_for_staging(site.source) or any(variant.doubt for variant in variants) or not all_closed(variants):
        return
    if (risk := risks.closing(NO_SOURCE.variants[0].robots, variants[0].robots)) and risk.line:
        message = f"this file {risk.action}, and there is no base to show that it did so before"
        yield Problem(risk.line.span, message, site.how_to_accept, variant=variants[0])


@rule(
    "change-not-accepted",
    ERROR,
    on=SiteChange,
    bad=_GOOD + "\nDisallow: /account/",
    good=_GOOD,
    config='guard = "strict"',
    arguments="--base HEAD",
)
def change_not_accepted(change: SiteChange) -> Iterator[Problem]:
    """The config has `guard = "strict"`, and a change to what crawlers can fetch has not been accepted.

    Nothing suggests that the change is wrong. `robots-lint accept` records it in `robots-lint.lock`, where a
    reviewer sees it. In the examples, the base holds the good file.
    """
    if not change.is_strict or change.new.syntax_error or change.risks:
        return
    for branches in change.branches:
        old, new = branches.old, branches.new
        diff = diff_files(old.robots, new.robots)
        if not diff.changes and not diff.undecided:
            continue
        span, what = TOP, "the rules change in ways that are too many to compare"
        if diff.changes:
            first, *others = diff.changes
            span = next((line.span for line in new.robots.lines if line.number == first.place), TOP)
            what = f"{first.subject} is now {first.now} for {first.who}{change.where(branches)}"
            if others:
                what += f", with {count(len(others), 'more change')}"
        yield Problem(span, f"{what}; that is not in robots-lint.lock yet", change.how_to_accept, variant=new)
        return


@rule("base-not-found", WARNING, on=MissingBase, bad=_GOOD, good=_GOOD, arguments="--base main")
def base_not_found(missing: MissingBase) -> Iterator[Problem]:
    """The base commit is not in this clone, and there is no robots-lint.lock, so changes cannot be checked.

    A closed site is then an error, and other risky changes go unseen. The examples differ only in whether
    the clone has the branch `main`.
    """
    yield Problem(
        Place(missing.label),
        f"cannot find the base commit, so risky changes go unseen: {missing.why}",
        "fetch it, as with `fetch-depth: 0` on the checkout; or run `robots-lint accept` and commit "
        "robots-lint.lock, which is used when there is no base",
    )

"""The rules about a built robots.txt and the source that it comes from."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.diff import shut_out
from robots_lint.engine.problem import TOP, Place, Problem
from robots_lint.expectations.rules import missing_file
from robots_lint.site.agreement import diff_with, moved_sitemap
from robots_lint.site.view import GOOD, HOME_PAGE, site_rule
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import Source, Variant
from robots_lint.text import count, quote


class BuiltFile(NamedTuple):
    """A built site's robots.txt, beside its source."""

    built: Source
    source: Source
    variants: list[Variant]  # of the source that agree with it; none where it differs from all
    site: str | None  # the config's


class BuildWithoutRobots(NamedTuple):
    folder: str  # as output shows it
    source: Source | None  # that should have been built into it
    expected_at: Place | None  # the first expectation that needs the file


@site_rule(
    "built-differs",
    on=BuiltFile,
    bad="User-agent: *\nAllow: /",
    good=GOOD,
    beside={"public/robots.txt": GOOD, HOME_PAGE: "<h1>Home</h1>"},
)
def built_differs(file: BuiltFile) -> Iterator[Problem]:
    """The built robots.txt means something that no variant of its source does.

    The build is stale, a plugin or a later step overwrites the file, or the build was given another address
    for the Sitemap line. Comments, order and rules that change no verdict do not count. It is an error where
    only the built file closes the home page to a crawler of `@search` or `@social`.
    """
    built = file.built.variants[0]
    if not file.variants:
        yield _first_difference(file)
        return
    moves = [moved_sitemap(file.source, variant, built.robots, file.site) for variant in file.variants]
    if all(moves) and (moved := moves[0]):
        yield Problem(moved.line.span, f"the built file {moved.what_it_does}", moved.advice, variant=built)


def _first_difference(file: BuiltFile) -> Problem:
    """One stale build is one finding, however many lines it shows in."""
    source, built = file.source, file.built.variants[0]
    variants = [variant for variant in source.variants if variant.can_be(PRODUCTION)] or source.variants
    diff = min((diff_with(variant, built.robots) for variant in variants), key=lambda diff: len(diff.changes))
    found = [
        (change.place, f"{change.subject} is {change.now} for {change.who} here, but not there")
        for change in diff.changes
    ]
    for record in diff.other:
        text = quote(f"{record.field}: {record.value}")
        if record.change == "added":
            found.append((record.line, f"{text} is only here"))
        else:
            found.append((None, f"{text} is missing here"))
    (number, first), *others = found
    message = f"the built file does not say what {source.label} says: {first}"
    advice = "build the site again; if it still differs, a plugin or a later step overwrites the file"
    if others:
        message += f", with {count(len(others), 'more difference')}"
        advice += f"; `robots-lint diff {source.label} {file.built.label}` shows every difference"
    span = next((line.span for line in built.robots.lines if line.number == number), TOP)
    closes = all(shut_out(variant.robots, built.robots) for variant in variants)
    return Problem(span, message, advice, variant=built, grave=closes)


@built_differs.also(on=BuildWithoutRobots)
def _source_is_not_built(build: BuildWithoutRobots) -> Iterator[Problem]:
    if build.source and not build.expected_at:
        yield Problem(
            Place(build.source.label),
            f"this file is not in the built site: the folder {build.folder} has no robots.txt, "
            "so crawlers may fetch everything",
            "build the site again; if it is still missing, move this file to where the build copies from",
        )


@missing_file.also(on=BuildWithoutRobots)
def _expected_in_the_build(build: BuildWithoutRobots) -> Iterator[Problem]:
    if build.expected_at:
        yield Problem(
            build.expected_at,
            f"the folder {build.folder} has no robots.txt, and without one crawlers may fetch everything",
            "have the build write one, or check that this is the folder that is published",
        )

"""Checking one source that belongs to no project."""

from collections.abc import Collection

from robots_lint.engine.collector import Settings
from robots_lint.engine.findings import ERROR, Finding
from robots_lint.engine.linter import Linter
from robots_lint.expectations.claims import Expectation
from robots_lint.expectations.judgement import Judgement
from robots_lint.sources.source import Source


def lint_source(source: Source, ignored: Collection[str] = ()) -> list[Finding]:
    """The findings of the default rules, less the `ignored` ones."""
    return Linter(source, Settings(ignored=ignored)).lint().collector.findings


def unmet(source: Source, expectation: Expectation) -> list[Finding]:
    """The findings for an expectation that names no list of URLs; none if it holds."""
    judgement = Judgement(source, [expectation], lambda url_list, site: ())
    linter = Linter(source, Settings(), judgement)
    linter.check(judgement)
    return [finding for finding in linter.collector.findings if finding.severity == ERROR]

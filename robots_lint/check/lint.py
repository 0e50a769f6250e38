"""Checking one source that belongs to no project."""

from collections.abc import Collection

from robots_lint.engine.findings import Finding
from robots_lint.expectations.claims import Expectation
from robots_lint.expectations.evaluate import evaluate
from robots_lint.expectations.failures import failures
from robots_lint.rules.linter import Lint, Settings
from robots_lint.sources.source import Source


def lint_source(source: Source, ignored: Collection[str] = ()) -> list[Finding]:
    """The findings of the default rules, less the `ignored` ones."""
    return Lint(source, Settings(ignored=ignored)).run().findings


def unmet(source: Source, expectation: Expectation) -> list[Finding]:
    """The findings for an expectation that names no list of URLs; none if it holds."""
    outcomes = evaluate(source, [expectation], lambda urls, site: ())
    return [finding for outcome in outcomes for finding in failures(outcome)]

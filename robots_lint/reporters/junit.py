"""JUnit XML: a test case for each expectation and agent, and for each lint finding."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.check.report import Report
from robots_lint.expectations.evaluate import PASSED, Outcome, Verdict
from robots_lint.reporters.common import repository_path, with_help
from robots_lint.reporters.escaping import xml

_WITHOUT_URL = {"failed": "no Sitemap line has it", "undecided": "that cannot be decided"}


class _TestCase(NamedTuple):
    path: str
    name: str
    failure: str = ""  # its type; empty for a pass
    message: str = ""


def render(report: Report) -> str:
    cases = [*_expectations(report), *_findings(report)]
    totals = f'tests="{len(cases)}" failures="{sum(bool(case.failure) for case in cases)}" errors="0"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<testsuites name="robots-lint" {totals}>',
        f'  <testsuite name="robots-lint" {totals} skipped="0">',
    ]
    seen: Counter[str] = Counter()
    for case in cases:
        path, message = xml(repository_path(report, case.path)), xml(case.message)
        name = f"{path}: {xml(case.name)}"
        seen[name] += 1
        if seen[name] > 1:
            name += f" ({seen[name]})"
        body = f"<system-out>{message}</system-out>" if message else ""
        if case.failure:
            body = f'<failure type="{case.failure}" message="{message}">{message}</failure>'
        lines.append(f'    <testcase classname="{path}" name="{name}" file="{path}">{body}</testcase>')
    return "\n".join([*lines, "  </testsuite>", "</testsuites>", ""])


def _expectations(report: Report) -> Iterator[_TestCase]:
    for outcome in report.outcomes:
        for verdict in outcome.verdicts:
            sentence = outcome.sentence(verdict.agent)
            if verdict.status == PASSED:
                yield _TestCase(outcome.path, sentence)
                continue
            yield _TestCase(
                outcome.path,
                sentence,
                f"expectation-{verdict.status}",
                f"{sentence}, but {_why(outcome, verdict)}",
            )


def _why(outcome: Outcome, verdict: Verdict) -> str:
    causes = []
    for breach in verdict.breaches:
        rule = f"line {outcome.variant.robots.place(breach.rule.line)}" if breach.rule else "no rule matches"
        causes.append(f"{breach.examples[0]} ({rule})")
    if causes:
        return f"it fails for {', '.join(causes)}"
    return outcome.cause.reason if outcome.cause else _WITHOUT_URL[verdict.status]


def _findings(report: Report) -> Iterator[_TestCase]:
    """A finding below the `fail-on` level is a passed case that carries its message."""
    findings = [finding for finding in report.findings if not finding.rule.startswith("expectation-")]
    for finding in findings:
        message = f"{finding.severity}: {with_help(finding)}"
        failure = finding.rule if report.fails(finding) else ""
        yield _TestCase(finding.path, f"{finding.rule} at line {finding.line}", failure, message)
    flagged = {finding.path for finding in findings}
    yield from (_TestCase(path, "lint") for path in report.files if path not in flagged)

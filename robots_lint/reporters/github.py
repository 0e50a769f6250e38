"""GitHub annotations, as workflow commands."""

from robots_lint.check.report import Report
from robots_lint.engine.findings import Finding
from robots_lint.reporters.common import (
    by_urgency,
    describe_fix,
    describe_related,
    fold,
    left_out,
    repository_path,
)
from robots_lint.reporters.console import NO_COLOUR
from robots_lint.reporters.escaping import plain, workflow_data, workflow_property
from robots_lint.reporters.text import footer, header
from robots_lint.text import shorten

_LONGEST_MESSAGE = 4096


def render(report: Report) -> str:
    # Only the first ten annotations of each level count, so the most urgent go first.
    lines = [_annotation(report, finding, more) for finding, more in fold(by_urgency(report.findings))]
    lines += (command("notice", {"title": "robots-lint"}, [note]) for note in report.notes)
    return "\n".join([*header(report, NO_COLOUR), *lines, *footer(report, NO_COLOUR)]) + "\n"


def command(level: str, properties: dict[str, object], lines: list[str]) -> str:
    listed = ",".join(f"{name}={workflow_property(str(value))}" for name, value in properties.items())
    return f"::{level} {listed}::" + workflow_data(shorten("\n".join(map(plain, lines)), _LONGEST_MESSAGE))


def _annotation(report: Report, finding: Finding, more: int) -> str:
    path = repository_path(report, finding.path)
    properties: dict[str, object] = {"file": path, "line": finding.line, "endLine": finding.end_line}
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    # The log shows the message alone, so it names the place and the rule too.
    lines = [f"{path}:{finding.line}: [{finding.rule}] {finding.message}", finding.label]
    lines += (describe_related(related, repository_path(report, related.path)) for related in finding.related)
    lines += [f"help: {finding.help}", describe_fix(finding), left_out(finding, more) if more else ""]
    return command(finding.severity, properties | {"title": finding.rule}, [line for line in lines if line])

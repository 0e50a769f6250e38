"""The JSON report."""

from robots_lint.check.report import FileDiff, Report
from robots_lint.engine.findings import Finding
from robots_lint.reporters.diffs import diff_fields
from robots_lint.reporters.escaping import to_json


def render(report: Report) -> str:
    document: dict[str, object] = {
        "version": 1,
        "files": list(report.files),
        "findings": [_finding(finding) for finding in report.findings],
        "expectations": [
            {
                "path": outcome.path,
                "agent": verdict.agent,
                "url": outcome.claim.text,
                "environment": outcome.expectation.environment,
                "expected": outcome.claim.expected,
                "status": verdict.status,
                "counterexample": verdict.counterexample,
            }
            for outcome in report.outcomes
            for verdict in outcome.verdicts
        ],
        "suppressed": report.suppressed,
        "old": report.old,
        "notes": [*report.notes, *report.caveats],
    }
    if report.fixed:
        document["fixed"] = [
            {
                "path": fixed.source.label,
                "rules": [finding.rule for finding in fixed.applied],
                **diff_fields([FileDiff(fixed.source.label, fixed.effect)] if fixed.effect else []),
            }
            for fixed in report.fixed
        ]
    return to_json(document) + "\n"


def _finding(finding: Finding) -> dict[str, object]:
    fields = finding._asdict() | {"related": [related._asdict() for related in finding.related]}
    del fields["label"], fields["fix_description"]
    return fields

"""SARIF 2.1.0, for code scanning."""

from urllib.parse import quote

from robots_lint import __version__
from robots_lint.check.report import Report
from robots_lint.engine.findings import Finding
from robots_lint.engine.registry import Rule, find_rule
from robots_lint.reporters.common import by_urgency, repository_path, with_help
from robots_lint.reporters.escaping import masked, to_json
from robots_lint.text import encode, visible

_LEVELS = {"error": "error", "warning": "warning", "notice": "note", "off": "none"}
# GitHub refuses an upload with more.
MOST_RESULTS = 25_000
_BRACKETS = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    findings = report.findings
    if len(findings) > MOST_RESULTS:
        findings = by_urgency(findings)[:MOST_RESULTS]
    names = sorted({finding.rule for finding in findings})
    run: dict[str, object] = {
        "tool": {
            "driver": {
                "name": "robots-lint",
                "version": __version__,
                "rules": [_rule(find_rule(name)) for name in names],
            }
        },
        "columnKind": "unicodeCodePoints",
        "results": [_result(report, finding, names.index(finding.rule)) for finding in findings],
    }
    if more := len(report.findings) - len(findings):
        notice = {"level": "warning", "message": _message(f"{more:,} less urgent results are left out")}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notice]}]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return to_json({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.explanation}"},
        "help": {"text": f"{rule.explanation}\n\nBad:\n{rule.bad}\n\nGood:\n{rule.good}"},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets make a link and curly ones a placeholder."""
    return {"text": visible(masked(text)).translate(_BRACKETS)}


def _place(report: Report, path: str, region: dict[str, int]) -> dict[str, object]:
    uri = quote(encode(repository_path(report, path, follow_links=True)))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _result(report: Report, finding: Finding, index: int) -> dict[str, object]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": _LEVELS[finding.severity],
        "message": _message(with_help(finding)),
        "locations": [_place(report, finding.path, region)],
        "relatedLocations": [
            {"id": number, "message": _message(related.message)}
            | _place(report, related.path, {"startLine": related.line})
            for number, related in enumerate(finding.related, 1)
        ],
    }

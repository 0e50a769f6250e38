"""A GitLab Code Quality report."""

from collections import Counter
from hashlib import sha256

from robots_lint.check.report import Report
from robots_lint.reporters.common import repository_path, with_help
from robots_lint.reporters.escaping import to_json
from robots_lint.text import encode

_SEVERITIES = {"error": "major", "warning": "minor", "notice": "info"}


def render(report: Report) -> str:
    issues = []
    seen: Counter[str] = Counter()
    for finding in report.findings:
        path = repository_path(report, finding.path)
        source = report.sources.get(finding.path)
        line = source.positions.text_of(finding.line) if source else ""
        text = line[finding.column - 1 : finding.end_column - 1]
        # Without digits, as a message's line numbers change when lines move.
        wording = "".join(char for char in finding.message if not char.isdigit())
        identity = "\0".join((path, finding.rule, text, wording))
        seen[identity] += 1
        issues.append(
            {
                "description": with_help(finding),
                "check_name": finding.rule,
                "fingerprint": sha256(encode(f"{identity}\0{seen[identity]}")).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": path, "lines": {"begin": finding.line}},
            }
        )
    return to_json(issues) + "\n"

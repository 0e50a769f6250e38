"""Findings for a person at a terminal."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import category, east_asian_width

from robots_lint.check.report import FixedFile, Report
from robots_lint.engine.findings import LEVELS, Finding
from robots_lint.engine.registry import ALWAYS_ERRORS
from robots_lint.reporters.common import describe_fix, describe_related, fold, left_out
from robots_lint.reporters.console import NO_COLOUR, Style
from robots_lint.reporters.escaping import masked, plain
from robots_lint.text import count, visible

_BEFORE, _MARKED, _AFTER = 50, 80, 30  # characters of a long line that a snippet keeps
_WHOLE = 120
_LONG_RUN = 10  # findings
_BRIEF = 5  # changes, and files


def render(report: Report, style: Style = NO_COLOUR) -> str:
    lines = []
    for finding in report.findings:
        if finding.rule == "risky-change":
            lines += [*_finding(report, finding, 0, style), ""]
    lines += header(report, style)
    # A terminal shows the end of the output, so the worst of the rest goes there.
    others = (finding for finding in report.findings if finding.rule != "risky-change")
    for finding, more in fold(sorted(others, key=_gravity)):
        lines += [*_finding(report, finding, more, style), ""]
    if len(report.findings) > _LONG_RUN:
        lines += [*_by_rule(report, style), ""]
    lines += (plain(f"note: {note}") for note in report.notes)
    return "\n".join([*lines, *footer(report, style)]) + "\n"


def header(report: Report, style: Style) -> Iterator[str]:
    """What a commit changes for crawlers, in a few lines."""
    if not report.changes_in_brief:
        return
    from robots_lint.reporters.diffs import diff_lines

    for file in report.changes_in_brief[:_BRIEF]:
        diff, status = file.diff, f" ({file.status})" if file.status else ""
        shown = diff._replace(
            changes=diff.changes[:_BRIEF], other=diff.other[: max(_BRIEF - len(diff.changes), 0)]
        )
        yield style("bold", f"what changes for crawlers in {file.path}{status}{file.where}:")
        yield from (f"  {line}" for line in diff_lines(shown, style))
        if (more := len(diff.changes) + len(diff.other) - _BRIEF) > 0:
            yield f"  and {more:,} more; `robots-lint diff --base REF` shows them all"
    if (more := len(report.changes_in_brief) - _BRIEF) > 0:
        yield f"and {count(more, 'more file')}"
    yield ""


def _gravity(finding: Finding) -> tuple[int, bool]:
    return LEVELS.index(finding.severity), finding.rule in ALWAYS_ERRORS


def _by_rule(report: Report, style: Style) -> Iterator[str]:
    findings = Counter((_gravity(finding), finding.severity, finding.rule) for finding in report.findings)
    files = Counter(
        (severity, rule) for severity, rule, _ in {(f.severity, f.rule, f.path) for f in report.findings}
    )
    width = max(len(rule) for _, _, rule in findings)
    yield style("bold", f"{'level':9}{'rule':{width}}  findings  files")
    for (_, severity, rule), number in sorted(
        findings.items(), key=lambda item: (item[0][0], item[1], item[0])
    ):
        yield style(severity, f"{severity:9}") + f"{rule:{width}}  {number:8,}  {files[severity, rule]:5,}"


def footer(report: Report, style: Style) -> Iterator[str]:
    """What was fixed, the limits of the result, and the summary."""
    for fixed in report.fixed:
        yield from _fixed(fixed, report.written, style)
    yield from (plain(f"note: {caveat}") for caveat in report.caveats)
    if report.failed:
        yield style("error", report.summary())
    else:
        yield style("bold" if report.findings else "good", report.summary())


def _finding(report: Report, finding: Finding, more: int, style: Style) -> Iterator[str]:
    margin = " " * len(str(finding.line))
    yield style(finding.severity, f"{finding.severity}[{finding.rule}]") + style(
        "bold", f": {finding.message}"
    )
    yield style("frame", f"{margin}-->") + plain(f" {finding.path}:{finding.line}:{finding.column}")
    is_point = (finding.line, finding.column) == (finding.end_line, finding.end_column)
    if finding.path in report.sources and not is_point:
        source = report.sources[finding.path].positions.text_of(finding.line)
        end = finding.end_column - 1 if finding.end_line == finding.line else len(source)
        text, indent, length = snippet(masked(source), finding.column - 1, end)
        carets = style(finding.severity, f"{'^' * length} {finding.label}".rstrip())
        yield style("frame", f"{margin} |")
        yield style("frame", f"{finding.line} |") + f" {text}"
        yield style("frame", f"{margin} |") + f" {' ' * indent}{carets}"
    notes = [describe_related(related, related.path) for related in finding.related]
    notes.append(f"help: {finding.help}")
    if finding.fix_description:
        notes.append(f"fix: {describe_fix(finding)}")
    if more:
        notes.append(f"note: {left_out(finding, more)}")
    yield from (style("frame", f"{margin} =") + plain(f" {note}") for note in notes)


def _fixed(fixed: FixedFile, written: bool, style: Style) -> Iterator[str]:
    rules = Counter(finding.rule for finding in fixed.applied)
    listed = ", ".join(rule if number == 1 else f"{rule} ({number:,})" for rule, number in rules.items())
    verb = "fixed" if written else "would fix"
    yield style("good", verb) + plain(
        f" {count(len(fixed.applied), 'finding')} in {fixed.source.label}: {listed}"
    )
    if fixed.effect is not None:
        yield f"what the unsafe fixes {'change' if written else 'would change'} for crawlers:"
        from robots_lint.reporters.diffs import diff_lines

        yield from (f"  {line}" for line in diff_lines(fixed.effect, style))


def snippet(line: str, start: int, end: int) -> tuple[str, int, int]:
    """A line as a terminal shows it, and the cells before and under the characters from `start` to `end`."""
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(line) > _WHOLE:
        before = before if len(before) <= _BEFORE else "..." + before[3 - _BEFORE :]
        marked = marked if len(marked) <= _MARKED else f"{marked[: _MARKED - 23]}...{marked[-20:]}"
        after = after if len(after) <= _AFTER else after[: _AFTER - 3] + "..."
    shown = [visible(part.replace("\t", "    ")) for part in (before, marked, after)]
    # Breaking up "##[" adds a character, which the carets must count.
    for index in (0, 1, 2):
        lead = "".join(shown[:index])[-5:]
        for opener in ("##[", "##vso["):
            shown[index] = (lead + shown[index]).replace(opener, opener[:-1] + "\\[")[len(lead) :]
    return "".join(shown).rstrip(), _cells(shown[0]), max(_cells(shown[1]), 1)


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if category(char) in ("Mn", "Me") else 1 + (east_asian_width(char) in "WF") for char in text)

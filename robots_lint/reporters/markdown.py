"""Markdown, as for a job summary."""

from collections.abc import Iterable, Iterator, Sequence

from robots_lint.check.report import Report
from robots_lint.reporters.common import by_urgency, describe_related, repository_path
from robots_lint.reporters.diffs import NO_CHANGE, describe_record, describe_undecided
from robots_lint.reporters.escaping import markdown

# Past 1 MiB GitHub shows no summary at all, so the three tables share a little less.
_ROOM = 1_000_000
_ROOM_FOR_A_SIDE_TABLE = 250_000


def render(report: Report) -> str:
    head = [
        "## robots-lint",
        "",
        f"**{'Failed' if report.failed else 'Passed'}**: {markdown(report.summary())}",
        "",
    ]
    head += (f"Note: {markdown(note)}\n" for note in [*report.notes, *report.caveats][:50])
    changes = []
    if report.base is not None:
        title = f"What changes for crawlers since {markdown(report.base)}"
        priced = any(change.cost for file in report.diffs for change in file.diff.changes)
        columns = ["File", "Crawlers", "Now", "URLs such as", "Cause"]
        if priced:
            columns.insert(-1, "Cost")
        changes = _table(title, columns, _changes(report, priced), _ROOM_FOR_A_SIDE_TABLE)
        if not changes:
            words = (
                f"There is {NO_CHANGE}." if report.changed is False else "That is not known; see the notes."
            )
            changes = [f"### {title}", "", words, ""]
    columns = ["Status", "Expectation", "File", "Stated at", "Broken by"]
    expectations = _table("Expectations", columns, _expectations(report), _ROOM_FOR_A_SIDE_TABLE)
    room = _ROOM - sum(len(line.encode()) + 1 for line in (*head, *changes, *expectations))
    findings = _table("Findings", ("Level", "Place", "Rule", "Message", "Help"), _findings(report), room)
    return "\n".join([*head, *changes, *findings, *expectations])


def _table(title: str, columns: Sequence[str], rows: Iterable[tuple[str, ...]], room: int) -> list[str]:
    lines = []
    rows = iter(rows)
    for row in rows:
        line = f"| {' | '.join(map(markdown, row))} |"
        room -= len(line.encode()) + 1
        if room < 0:
            lines += [
                "",
                f"{1 + sum(1 for _ in rows):,} more rows are left out; `--format json` has them all.",
            ]
            break
        lines.append(line)
    header = [f"### {title}", "", f"| {' | '.join(columns)} |", "| --- " * len(columns) + "|"]
    return [*header, *lines, ""] if lines else []


def _findings(report: Report) -> Iterator[tuple[str, ...]]:
    for finding in by_urgency(report.findings):
        if finding.rule != "crawl-change":
            related = [
                describe_related(place, repository_path(report, place.path)) for place in finding.related
            ]
            where = f"{repository_path(report, finding.path)}:{finding.line}"
            yield finding.severity, where, finding.rule, "; ".join([finding.message, *related]), finding.help


def _changes(report: Report, priced: bool) -> Iterator[tuple[str, ...]]:
    blanks = [""] * (4 if priced else 3)
    for file in report.diffs:
        name = repository_path(report, file.path) + file.where
        if file.status:
            name += f" ({file.status})"
        for change in file.diff.changes:
            cost = [change.cost] if priced else []
            yield name, change.who, change.now, change.subject, *cost, change.cause
        yield from ((name, *blanks, describe_record(record)) for record in file.diff.other)
        if file.diff.undecided:
            yield name, *blanks, describe_undecided(file.diff)


def _expectations(report: Report) -> Iterator[tuple[str, ...]]:
    for outcome in sorted(report.outcomes, key=lambda outcome: outcome.status == "passed"):
        origin = outcome.claim.origin
        yield (
            outcome.status,
            outcome.sentence(),
            repository_path(report, outcome.path),
            f"{repository_path(report, origin.path)}:{origin.find_line()}" if origin else "--expect",
            next((url[:300] for verdict in outcome.verdicts if (url := verdict.counterexample)), ""),
        )

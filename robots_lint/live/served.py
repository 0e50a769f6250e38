"""How the live file differs from what the repository makes in production."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.diff import Change, Diff, name_agents
from robots_lint.analysis.records import RecordChange
from robots_lint.check.agreement import diff_with, sitemap_notes
from robots_lint.live.response import Response
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.registry import Problem
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import Source, Variant
from robots_lint.text import quote, shorten


class Differences(NamedTuple):
    problems: list[Problem]  # their spans are in the whole response
    notes: list[str]  # what could not be compared


def differences(source: Source, response: Response) -> Differences:
    """A difference that no served line causes stands on the status line."""
    served, start, elsewhere = RobotsFile(response.body), len(response.head), response.last.span
    candidates = source.candidates(PRODUCTION)
    diffs = [(each, diff_with(each, served)) for each in candidates if not each.doubt]
    variant, diff = min(diffs, key=lambda pair: _size(pair[1]), default=(None, None))
    if variant and not diff:
        return Differences(
            [], [*_limits(source, variant), *sitemap_notes(source, variant, served, "the live file")]
        )
    for doubt in filter(None, (each.doubt for each in candidates)):
        place = f"{source.label}:{source.positions.line_of(doubt.span[0])}"
        note = (
            f"the live file is not compared with {source.label}, which is undecided: {doubt.reason} ({place})"
        )
        return Differences([], [f"{note}; {doubt.advice_for(PRODUCTION)}"])
    assert variant and diff
    name = source.label + (f" ({variant.branch})" if len(candidates) > 1 else "")
    advice = _advice(source, served)
    spans = {line.number: (start + line.content_start, start + line.content_end) for line in served.lines}
    problems = [
        Problem(spans.get(change.place or 0, elsewhere), _verdict(change, name), advice)
        for change in diff.changes
    ]
    problems += (
        Problem(
            spans[record.line] if record.change == "added" else elsewhere, _record(record, source), advice
        )
        for record in diff.other
    )
    if diff.undecided:
        message = (
            f"the live file may differ from {name} for {name_agents(diff.undecided)}: "
            "the rules are not the same, and overlap in too many ways to try"
        )
        problems.append(Problem(elsewhere, message, advice))
    return Differences(problems, [])


def _size(diff: Diff) -> tuple[int, int, int]:
    return len(diff.undecided), len(diff.changes), len(diff.other)


def _limits(source: Source, match: Variant) -> Iterator[str]:
    """What a match does not show."""
    if any(each.doubt or each.rules != match.rules for each in source.candidates(PRODUCTION)):
        yield (
            f"the live file is what {source.label} makes {match.branch}, and production can be other variants "
            f"too; if this is the right one, {match.advice_for(PRODUCTION)}"
        )


def _advice(source: Source, served: RobotsFile) -> str:
    others = (each for each in source.variants if not each.can_be(PRODUCTION) and not each.doubt)
    for variant in others:
        diff = diff_with(variant, served)
        if not diff.changes and not diff.undecided:
            return (
                f"these are the rules that {source.label} makes {variant.branch}; "
                "give the build that is deployed production's settings"
            )
    if source.serving.lost:
        return f"crawlers never get {source.label}: {source.serving.lost}"
    return f"look for a CDN setting, a plugin, a cache or an old deploy; if this is meant, put it in {source.label}"


def _verdict(change: Change, name: str) -> str:
    is_blocked = change.now == "blocked"
    subject, other = change.subject, "allows" if is_blocked else "blocks"
    what = shorten(change.example, 200) if change.everything else "it"
    by = f" on line {change.old_line}" if change.old_line else ""
    return f"{subject} is {change.now} for {change.who} on the live site, but {name} {other} {what}{by}"


def _record(record: RecordChange, source: Source) -> str:
    text = quote(f"{record.field}: {record.value}") + (
        f" for {name_agents(record.agents)}" * bool(record.agents)
    )
    if record.change == "added":
        return f"the live file has {text}, and {source.label} does not"
    return f"the live file lacks {text}, which {source.label} has on line {record.line}"

"""Changes to Sitemap, Crawl-delay and the other records that decide no verdict."""

from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.protocol.lines import FIELDS, OTHER, SITEMAP, Line
from robots_lint.protocol.robots import Group, RobotsFile
from robots_lint.protocol.template import BRANCH, OPENS
from robots_lint.text import decode

_Records = dict[tuple[str, str], int]  # the line of each field and value


class RecordChange(NamedTuple):
    change: str  # "added" or "removed"
    field: str
    value: str
    agents: tuple[str, ...]  # empty for a record that speaks of the whole site
    line: int  # in the version that has the record


def record_changes(old: RobotsFile, new: RobotsFile, agents: list[str]) -> list[RecordChange]:
    changes = _between(_site_records(old), _site_records(new))
    by_tokens: dict[tuple[str | None, str | None], list[str]] = {}
    for agent in agents:
        by_tokens.setdefault((old.token_for(agent), new.token_for(agent)), []).append(agent)
    shared: dict[RecordChange, list[str]] = {}
    for (was, now), names in by_tokens.items():
        for change in _between(_group_records(old, was), _group_records(new, now)):
            shared.setdefault(change, []).extend(names)
    return changes + [change._replace(agents=tuple(names)) for change, names in shared.items()]


def _between(old: _Records, new: _Records) -> list[RecordChange]:
    removed = [
        RecordChange("removed", *record, (), line) for record, line in old.items() if record not in new
    ]
    added = [RecordChange("added", *record, (), line) for record, line in new.items() if record not in old]
    return removed + added


def _site_records(robots: RobotsFile) -> _Records:
    first_group = robots.groups[0].agents[0].start if robots.groups else len(robots.data)
    lines = [line for line in robots.read_lines if line.kind in (SITEMAP, OTHER)]
    records = _records(robots, [line for line in lines if line.speaks_of_site or line.start < first_group])
    # A condition around a Sitemap line changes no verdict, but it does change the file.
    if robots.template:
        for tag in robots.template.tags:
            if tag.role in (OPENS, BRANCH):
                record = "Template condition", robots.text(tag.span)
                records.setdefault(record, robots.positions.line_of(tag.start))
    return records


def _group_records(robots: RobotsFile, token: str | None) -> _Records:
    if not token:
        return {}
    groups = robots.by_token[token]
    return _records(robots, [line for group in groups for line in _meant_for(group, group.tokens[token])])


def _meant_for(group: Group, heading: Line) -> Iterator[Line]:
    """The crawlers that read Crawl-delay take the one that follows their own name."""
    last_delay = None
    for line in group.records:
        if line.name.lower() == b"crawl-delay":
            if line < heading:
                continue
            if last_delay and bisect(group.agents, last_delay) != bisect(group.agents, line):
                continue  # it follows a later name
            last_delay = line
        if not line.speaks_of_site:
            yield line


def _records(robots: RobotsFile, lines: list[Line]) -> _Records:
    records: _Records = {}
    for line in lines:
        name = b"sitemap" if line.kind == SITEMAP else line.name.lower()
        field = FIELDS.get(name) or decode(name).capitalize()
        records.setdefault((field, robots.text(line.value_span)), robots.place(line))
    return records

"""What changes for crawlers between two versions of a file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from robots_lint.analysis.assets import blocked_assets
from robots_lint.analysis.budget import Budget
from robots_lint.analysis.changed_urls import GroupPair, VerdictChange, VerdictChanges
from robots_lint.analysis.costs import CLICKS, Cost, Traffic, costs_of
from robots_lint.analysis.records import RecordChange, record_changes
from robots_lint.protocol import crawlers
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.lines import Line
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import without_values
from robots_lint.text import count, join, shorten

_STEPS = 2_000_000
_PROMINENT = ("search", "social")
_FEWEST_NAMES = 2


class Change(NamedTuple):
    """URLs whose verdict changes for one cause. The lines are those that decide `example`."""

    agents: tuple[str, ...]
    now: str
    example: str
    old_line: int | None
    new_line: int | None
    everything: bool  # no URL is left with the other verdict
    cause: str
    place: int | None  # the line of the new version that is most to blame
    who: str = ""  # `agents`, for people
    urls: int | None = None  # how many listed URLs it hits; None without a list
    weight: int | None = None  # their clicks or requests, where the list has them
    unit: str | None = None  # of `weight`
    top_urls: Mapping[str, int] | None = (
        None  # those with the most weight first, without their queries' values
    )
    blocks_assets: bool = False  # styles or scripts, which lists of pages do not have; False without a list

    @property
    def subject(self) -> str:
        return "everything" if self.everything else shorten(self.example, 200)

    @property
    def cost(self) -> str:
        """Such as "blocks 312 URLs with 18,400 clicks"; empty without a list."""
        if self.urls is None:
            return ""
        verb = "blocks" if self.now == "blocked" else "opens"
        if not self.urls:
            return (
                "blocks styles or scripts that pages need" if self.blocks_assets else f"{verb} no listed URL"
            )
        weight = f" with {count(self.weight or 0, self.unit.removesuffix('s'))}" if self.unit else ""
        assets = ", and styles or scripts that pages need" if self.blocks_assets else ""
        return f"{verb} {count(self.urls, 'URL')}{weight}{assets}"


def _prominence(agent: str) -> int:
    """Search crawlers, then social ones, then the rest. The unnamed include search crawlers."""
    purpose = "search" if crawlers.may_be_search(agent) else crawlers.purpose_of(agent)
    return _PROMINENT.index(purpose) if purpose in _PROMINENT else len(_PROMINENT)


def name_agents(agents: Sequence[str], unnamed: str = "unnamed crawlers") -> str:
    """A short list that says the most: it leaves out no search or social operator, and repeats one last."""
    seen: Counter[str] = Counter()
    repeats = {}  # how many of its operator's crawlers come before each
    for agent in sorted(agents, key=_prominence):
        operator = agent[:6].lower()
        repeats[agent] = seen[operator]
        seen[operator] += 1
    needed = [agent for agent in repeats if not repeats[agent] and _prominence(agent) < len(_PROMINENT)]
    ranked = sorted(repeats, key=lambda agent: repeats[agent])
    room = max(len(needed), _FEWEST_NAMES)
    if len(ranked) == room + 1:
        room += 1  # a name says more than "1 more"
    names = [*sorted(ranked[:room], key=_prominence), *ranked[room:]]
    return join([unnamed if name == crawlers.DEFAULT else name for name in names], most=room + 1)


def by_cost(change: Change) -> tuple[bool, bool, bool, int, int]:
    """A sort key: styles and scripts, which every page needs; then Googlebot's clicks; then other costs."""
    is_loss = change.now == "blocked" and bool(change.urls)
    return (
        not change.blocks_assets,
        change.unit != CLICKS,
        not is_loss,
        -(change.weight or 0),
        -(change.urls or 0),
    )


class Diff(NamedTuple):
    changes: list[Change]
    other: list[RecordChange]
    undecided: list[str]  # the crawlers for which changes may be missing

    def __bool__(self) -> bool:
        return bool(self.changes or self.other or self.undecided)


class _AffectedAgents(NamedTuple):
    """The crawlers that one cause hits alike."""

    verdict: VerdictChange
    agents: list[str]
    costs: list[Cost]  # for each of the agents


def shut_out(old: RobotsFile, new: RobotsFile) -> dict[str, Line]:
    """The search and link-preview crawlers that lose the home page, each with the line that blocks it."""
    lines = {}
    for agent in (agent for name in _PROMINENT for agent in crawlers.SETS[name]):
        deciding = new.rules_for(agent).decide("/")
        if deciding and not deciding.allow and old.rules_for(agent).allows("/"):
            lines[agent] = deciding.line
    return lines


def diff_files(
    old: RobotsFile, new: RobotsFile, also: Iterable[str] = (), traffic: Traffic | None = None
) -> Diff:
    agents = _agents(old, new, also)
    budget = Budget(_STEPS + 100 * (len(old.read_lines) + len(new.read_lines)))
    groups = {agent: GroupPair(old.groups_for(agent), new.groups_for(agent)) for agent in agents}
    found = {pair: VerdictChanges(old, new, pair, budget) for pair in dict.fromkeys(groups.values())}
    # Lists are read only where a verdict may have changed.
    changed = {pair: verdicts for pair, verdicts in found.items() if verdicts or not verdicts.is_complete}
    units = traffic.units() if traffic and changed else None
    costs = {}
    if traffic and units is not None:
        costs = costs_of(old, new, changed, traffic)
    rows: dict[tuple[Change, int, int], _AffectedAgents] = {}
    for agent, pair in groups.items():
        moved = old.token_for(agent) != new.token_for(agent)
        heading = new.heading_for(agent)
        for verdict, cost in _causes(found[pair], costs.get(pair, {}), moved):
            # Crawlers share a row only if its figures are true of each of them.
            key = _describe(verdict, old, new, heading, moved), cost.urls, cost.requests
            row = rows.setdefault(key, _AffectedAgents(verdict, [], []))
            row.agents.append(agent)
            row.costs.append(cost)
    # People read "unnamed" as obscure, so say when it includes Googlebot.
    google = GOOGLEBOT if GOOGLEBOT in agents else crawlers.DEFAULT
    if not old.named and not new.named:
        unnamed = "all crawlers (*)"
    elif google == GOOGLEBOT:
        unnamed = "unnamed crawlers"
    else:
        unnamed = "unnamed crawlers like Googlebot"
    assets = set() if units is None else _newly_blocking_assets(old, new)
    changes = []
    for (change, _, _), row in sorted(rows.items(), key=lambda item: _by_reach(item[1])):
        priced = _priced(change, row, google, units)
        if google in row.agents and row.verdict.new in assets:
            priced = priced._replace(blocks_assets=True)
        changes.append(priced._replace(agents=tuple(row.agents), who=name_agents(row.agents, unnamed)))
    undecided = [agent for agent, pair in groups.items() if not found[pair].is_complete]
    return Diff(sorted(changes, key=by_cost), record_changes(old, new, agents), undecided)


def _agents(old: RobotsFile, new: RobotsFile, also: Iterable[str]) -> list[str]:
    """Unnamed crawlers, named ones, and the known ones that fall back to a named one."""
    names = [crawlers.DEFAULT, *new.named, *old.named, *also]
    names += (
        crawler.token
        for crawler in crawlers.CRAWLERS
        if {old.token_for(crawler.token), new.token_for(crawler.token)} - {"*", None}
    )
    unique: dict[str, str] = {}
    for name in names:
        unique.setdefault(name.lower(), name)
    return sorted(unique.values(), key=_prominence)


def _causes(
    verdicts: VerdictChanges, costs: dict[VerdictChange, Cost], moved: bool
) -> Iterator[tuple[VerdictChange, Cost]]:
    found = verdicts.widest_first()
    # A crawler's new group that blocks everything is one cause, however many Allows it had before.
    if moved and found and found[0].everything and not found[0].allowed:
        yield found[0], Cost.total(costs.values())
    else:
        for verdict in found:
            yield verdict, costs.get(verdict, Cost())


def _by_reach(row: _AffectedAgents) -> tuple[int, tuple[bool, bool, int], int]:
    return _prominence(row.agents[0]), row.verdict.narrowness, -len(row.agents)


def _priced(change: Change, row: _AffectedAgents, google: str, units: frozenset[str] | None) -> Change:
    """Clicks are Google's, so only a change for Googlebot has any. `google` is the agent that represents it."""
    if units is None:
        return change
    cost, others = row.costs[0], units - {CLICKS}
    if CLICKS in units and google in row.agents:
        cost = row.costs[row.agents.index(google)]
        top = _top_urls((path, clicks) for path, clicks, _ in cost.busiest)
        return change._replace(urls=cost.urls, weight=cost.clicks, unit=CLICKS, top_urls=top)
    # Requests, views and sessions do not add up.
    if len(others) == 1:
        top = _top_urls((path, requests) for path, _, requests in cost.busiest)
        return change._replace(urls=cost.urls, weight=cost.requests, unit=min(others), top_urls=top)
    return change._replace(urls=cost.urls, top_urls=_top_urls((path, 0) for path, _, _ in cost.busiest))


def _top_urls(weights: Iterable[tuple[str, int]]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for path, weight in weights:
        totals[without_values(path)] += weight
    return dict(totals.most_common())


def _newly_blocking_assets(old: RobotsFile, new: RobotsFile) -> set[PathRule]:
    before = old.rules_for(GOOGLEBOT)
    return {rule for rule, urls in blocked_assets(new.rules_for(GOOGLEBOT)) if any(map(before.allows, urls))}


def _describe(
    verdict: VerdictChange, old: RobotsFile, new: RobotsFile, heading: Line | None, moved: bool
) -> Change:
    parts = [new.cite(verdict.new.line)] if verdict.new else []
    if verdict.old:
        parts.append(f"was {old.cite(verdict.old.line)}")
    if verdict.new is None:
        if heading is None:
            parts.append("no group applies now")
        elif not moved:
            parts.append("no rule matches now")
        elif heading.value[:1] == b"*":
            parts.append(f'the "*" group at line {new.place(heading)} applies now and has no rule for it')
        else:
            parts.append(f"the new group at line {new.place(heading)} has no rule for it")
    place = verdict.new.line if verdict.new else heading
    return Change(
        (),
        "allowed" if verdict.allowed else "blocked",
        verdict.example,
        old.place(verdict.old.line) if verdict.old else None,
        new.place(verdict.new.line) if verdict.new else None,
        verdict.everything,
        "; ".join(parts),
        place.number if place else None,
    )

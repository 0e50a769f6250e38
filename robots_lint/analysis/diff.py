"""What changes for crawlers between two versions of a file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import blocks_everything
from robots_lint.analysis.records import RecordChange, record_changes
from robots_lint.analysis.search import decide, find_witness, natural_url
from robots_lint.protocol import crawlers
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import Group, RobotsFile
from robots_lint.text import join, shorten

_STEPS_PER_RULE = 400_000
_STEPS = 2_000_000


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

    @property
    def subject(self) -> str:
        return "everything" if self.everything else shorten(self.example, 200)


def name_agents(agents: Sequence[str], unnamed: str = "unnamed crawlers") -> str:
    """Each operator once before any operator twice, so that a short list says the most."""
    seen: Counter[str] = Counter()
    ranked = []
    for agent in agents:
        ranked.append((seen[agent[:6].lower()], unnamed if agent == crawlers.DEFAULT else agent))
        seen[agent[:6].lower()] += 1
    return join([name for _, name in sorted(ranked, key=lambda item: item[0])], most=3)


class Diff(NamedTuple):
    changes: list[Change]
    other: list[RecordChange]
    undecided: list[str]  # the crawlers for which changes may be missing

    def __bool__(self) -> bool:
        return bool(self.changes or self.other or self.undecided)


class _Flip(NamedTuple):
    old: PathRule | None
    new: PathRule | None
    witness: str
    example: str
    everything: bool = False

    @property
    def allowed(self) -> bool:
        return self.new is None or self.new.allow

    @property
    def narrowness(self) -> tuple[bool, bool, int]:
        return not self.everything, "*" not in self.witness, len(self.witness.replace("*", ""))


def diff_files(old: RobotsFile, new: RobotsFile, also: Iterable[str] = ()) -> Diff:
    agents = _agents(old, new, also)
    budget = Budget(_STEPS + 100 * (len(old.read_lines) + len(new.read_lines)))
    compared: dict[tuple[tuple[Group, ...], tuple[Group, ...]], tuple[list[_Flip], bool]] = {}
    found: dict[Change, tuple[_Flip, list[str]]] = {}
    undecided = []
    for agent in agents:
        pair = old.groups_for(agent), new.groups_for(agent)
        if pair not in compared:
            compared[pair] = _compare(old, new, *pair, budget)
        flips, complete = compared[pair]
        if not complete:
            undecided.append(agent)
        moved = old.token_for(agent) != new.token_for(agent)
        # A crawler's new group that blocks everything is one cause, however many Allows it had before.
        shut_out = [flip for flip in flips[:1] if moved and flip.everything and not flip.allowed]
        heading = new.heading_for(agent)
        for flip in shut_out or flips:
            found.setdefault(_describe(flip, old, new, heading, moved), (flip, []))[1].append(agent)
    ordered = sorted(found.items(), key=lambda item: (item[1][0].narrowness, -len(item[1][1])))
    # People read "unnamed" as obscure, so say when it takes in Googlebot.
    unnamed = "unnamed crawlers" if "Googlebot" in agents else "unnamed crawlers like Googlebot"
    if not old.named and not new.named:
        unnamed = "all crawlers (*)"
    changes = [
        change._replace(agents=tuple(names), who=name_agents(names, unnamed))
        for change, (_, names) in ordered
    ]
    return Diff(changes, record_changes(old, new, agents), undecided)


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
    return list(unique.values())


def _compare(
    old: RobotsFile, new: RobotsFile, was: tuple[Group, ...], now: tuple[Group, ...], budget: Budget
) -> tuple[list[_Flip], bool]:
    """One flip for each added or removed rule that causes any, and whether the search finished."""
    flips: dict[tuple[PathRule | None, PathRule | None], _Flip] = {}
    complete = True
    try:
        budget.spend(sum(len(group.rule_lines) for group in (*was, *now)) // 2)
    except Undecided:
        return [], False
    before, after = old.rules_of(was), new.rules_of(now)
    for own, other in ((after, before), (before, after)):
        for rule in own.rules:
            if other.has(rule.key):
                continue
            try:
                for flip in _flips(rule, own, other, budget.share(_STEPS_PER_RULE)):
                    if own is before:
                        flip = flip._replace(old=flip.new, new=flip.old)
                    flips.setdefault((flip.old, flip.new), flip)
            except Undecided:
                complete = False
    marked = (flip._replace(everything=_is_total(flip, after, budget)) for flip in flips.values())
    return sorted(marked, key=lambda flip: flip.narrowness), complete


def _flips(rule: PathRule, own: RuleSet, other: RuleSet, budget: Budget) -> Iterator[_Flip]:
    """A URL that `rule` decides in its own version and that has the opposite verdict in the other."""
    witness = find_witness(
        rule.glob,
        other,
        not rule.allow,
        budget,
        accept=lambda url: decide(own, url, budget) is rule,
        worth_trying=lambda rival: rival.rank < rule.rank or not own.has(rival.key),
    )
    if witness is not None:
        rival = other.decide(witness)
        example = natural_url(witness, lambda url: own.decide(url) is rule and other.decide(url) is rival)
        yield _Flip(rival, rule, witness, example)


def _is_total(flip: _Flip, after: RuleSet, budget: Budget) -> bool:
    if flip.witness != "/*":
        return False
    try:
        share = budget.share(_STEPS_PER_RULE)
        return (
            not find_witness("/*", after, False, share) if flip.allowed else blocks_everything(after, share)
        )
    except Undecided:
        return False


def _describe(flip: _Flip, old: RobotsFile, new: RobotsFile, heading: Line | None, moved: bool) -> Change:
    parts = [new.cite(flip.new.line)] if flip.new else []
    if flip.old:
        parts.append(f"was {old.cite(flip.old.line)}")
    if flip.new is None:
        if heading is None:
            parts.append("no group applies now")
        elif not moved:
            parts.append("no rule matches now")
        elif heading.value[:1] == b"*":
            parts.append(f'the "*" group at line {new.place(heading)} applies now and has no rule for it')
        else:
            parts.append(f"the new group at line {new.place(heading)} has no rule for it")
    place = flip.new.line if flip.new else heading
    return Change(
        (),
        "allowed" if flip.allowed else "blocked",
        flip.example,
        old.place(flip.old.line) if flip.old else None,
        new.place(flip.new.line) if flip.new else None,
        flip.everything,
        "; ".join(parts),
        place.number if place else None,
    )

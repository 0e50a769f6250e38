"""Every path through a source, and the variants that they give."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.protocol.lines import SITEMAP, Positions, parse_lines
from robots_lint.sources.environments import (
    PRODUCTION,
    STAGING,
    STAGING_NAMES,
    Deployed,
    Environment,
    reasons_of,
)
from robots_lint.sources.source import Variant
from robots_lint.sources.symbolic.rendering import (
    RULE_KINDS,
    doubt_about,
    harmful_hole,
    is_other_record,
    to_variant,
)
from robots_lint.sources.symbolic.run import Condition, Operand, Outlook, Question, Run
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported, hole, unknown
from robots_lint.sources.symbolic.wording import Branch, Notation, describe_paths, simplify, toml_lines_for
from robots_lint.sources.variable_names import is_build_mode

MOST_VARIANTS = 64
TOO_DEEP = "it is nested more deeply than the reader allows"
TOO_MANY_STEPS = "it takes more steps than the reader allows"
_TOO_MANY_VARIANTS = f"it has more than {MOST_VARIANTS} variants"
_MOST_RUNS = 1024
_MOST_RUNS_IN_DOUBT = 16  # more runs through an undecided branch only find more lines to lint
_STEPS = 600_000

# Gives the text of one run, or None where the build stops with an error and serves nothing.
Evaluate = Callable[[Run], Text | None]

_Rules = tuple[tuple[str, bytes], ...]
_DeployedValues = list[tuple[Unknown, Deployed]]
_BranchKey = tuple[tuple[Question, bool], ...]


class TooMuch(Exception):
    """A limit on the reader's work was reached. The argument says which."""


class _Trace(NamedTuple):
    """A finished run."""

    conditions: list[Condition]
    text: Text
    passed_over: Unsupported | None
    rules: _Rules | None  # None where they are not known


class _Ending(NamedTuple):
    variant: Variant
    branches: list[Branch]


# By text and doubt.
_Endings = dict[tuple[bytes, str], _Ending]


def outer_conditions(conditions: list[Condition]) -> Branch:
    """The conditions that an environment can settle."""
    return [condition for condition in conditions if not condition.inner]


def _branch_key(conditions: list[Condition]) -> _BranchKey:
    return tuple((condition.question, condition.outcome) for condition in outer_conditions(conditions))


def each_run(
    outlook: Outlook, budget: Budget, is_exhausted: Callable[[_BranchKey], bool] = lambda key: False
) -> Iterator[Run]:
    """A run for each combination of conditions, which the caller evaluates before it takes the next.

    Each condition that a run meets first leaves its other outcome to a later run. The shortest scripts go first, as
    they leave the most. So a few dozen runs show that there are too many, which raises TooMuch.
    """
    pending: list[tuple[int, list[bool], _BranchKey]] = [(0, [], ())]
    count = 0
    while pending:
        _, script, key = heapq.heappop(pending)
        if is_exhausted(key):
            continue
        run = Run(outlook, script, budget)
        yield run
        count += 1
        outcomes = [condition.outcome for condition in run.conditions]
        for number in range(len(script), len(outcomes)):
            other_way = [*run.conditions[:number], run.conditions[number]._replace(outcome=False)]
            heapq.heappush(pending, (number + 1, [*outcomes[:number], False], _branch_key(other_way)))
        if count + len(pending) > _MOST_RUNS:
            pending = sorted(entry for entry in pending if not is_exhausted(entry[2]))
        if count + len(pending) > _MOST_RUNS:
            raise TooMuch(f"it has more than {_MOST_RUNS:,} combinations of conditions")


def _known_rules(text: Text, passed_over: Unsupported | None) -> _Rules | None:
    if passed_over or harmful_hole(text):
        return None
    return tuple((line.kind, line.value) for line in parse_lines(text.data) if line.kind in RULE_KINDS)


class _Exploration:
    """All the runs under one outlook. If a limit is passed, `limit` says which, and there are no endings."""

    def __init__(self, evaluate: Evaluate, outlook: Outlook, budget: Budget, positions: Positions) -> None:
        self._evaluate, self._outlook, self._budget, self._positions = evaluate, outlook, budget, positions
        self._traces: dict[_BranchKey, list[_Trace]] = {}
        self._undecided: set[_BranchKey] = set()
        self._consulted: dict[tuple[object, ...], tuple[Unknown, str, Operand]] = {}
        self._reads_site_config = False
        self.variables: dict[str, Unknown] = {}  # as in a run
        self.endings: _Endings = {}
        self.limit = ""
        try:
            self._run_all()
            self.endings = self._find_endings()
        except TooMuch as limit:
            self.limit = str(limit)
        except Undecided:
            self.limit = TOO_MANY_STEPS
        except RecursionError:
            self.limit = TOO_DEEP

    def stands_for(self, outlook: Outlook) -> bool:
        """Whether that outlook answers every question as this one did, and so would make the same runs."""
        if self._reads_site_config:
            return False
        if any(side.environment and side.environment.settings for side in (outlook, self._outlook)):
            return False
        if any(outlook.deployed(value) != self._outlook.deployed(value) for value in self.variables.values()):
            return False
        return all(
            outlook.answer(*asked) == self._outlook.answer(*asked) for asked in self._consulted.values()
        )

    def deployed(self, outlook: Outlook) -> _DeployedValues:
        """What the deploy says of the variables that the runs read, unless the config sets them."""
        unsettled = [value for value in self.variables.values() if outlook.setting(value) is None]
        return [(value, found) for value in unsettled if (found := outlook.deployed(value))]

    def assumed(self, outlook: Outlook) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(asked[0].name for asked in self._consulted.values() if outlook.assumes(*asked))
        )

    def _run_all(self) -> None:
        rule_sets: set[_Rules] = set()
        for run in each_run(self._outlook, self._budget, self._is_exhausted):
            trace = self._trace(run)
            if trace is None:
                continue
            key = _branch_key(run.conditions)
            traces = self._traces.setdefault(key, [])
            traces.append(trace)
            if trace.rules is None or trace.rules != traces[0].rules:
                self._undecided.add(key)
            elif not any(condition.inner for condition in run.conditions):
                rule_sets.add(trace.rules)
            if len(rule_sets) > MOST_VARIANTS:
                raise TooMuch(_TOO_MANY_VARIANTS)

    def _is_exhausted(self, key: _BranchKey) -> bool:
        return key in self._undecided and len(self._traces[key]) >= _MOST_RUNS_IN_DOUBT

    def _trace(self, run: Run) -> _Trace | None:
        try:
            text = self._evaluate(run)
        except Unsupported as unsupported:
            text, run.doubt = Text(), unsupported
        finally:
            self._reads_site_config |= run.reads_site_config
            self.variables |= run.variables
            for subject, test, operand in run.consulted:
                asked = subject.name, subject.key, subject.volatile, subject.may_be_unset, test, repr(operand)
                self._consulted[asked] = subject, test, operand
        if text is None:
            return None
        self._budget.spend(3 * text.data.count(b"\n"))
        return _Trace(run.conditions, text, run.doubt, _known_rules(text, run.doubt))

    def _find_endings(self) -> _Endings:
        groups = [sorted(traces, key=_source_order) for traces in self._traces.values()]
        groups.sort(key=lambda traces: _source_order(traces[0]))
        has_many_texts = len({traces[0].text.data for traces in groups}) > MOST_VARIANTS
        # Where there are too many texts to list, those that differ only outside the rules are one variant.
        merged: dict[object, list[list[_Trace]]] = {}
        for number, traces in enumerate(groups):
            is_decided = _branch_key(traces[0].conditions) not in self._undecided
            merged.setdefault(traces[0].rules if has_many_texts and is_decided else number, []).append(traces)
        endings: _Endings = {}
        for alike in merged.values():
            variant = self._merge([trace for traces in alike for trace in traces])
            key = variant.robots.data, variant.doubt.reason if variant.doubt else ""
            ending = endings.setdefault(key, _Ending(variant, []))
            ending.branches.extend(outer_conditions(traces[0].conditions) for traces in alike)
            if len(endings) > MOST_VARIANTS:
                raise TooMuch(_TOO_MANY_VARIANTS)
        return {key: ending._replace(branches=simplify(ending.branches)) for key, ending in endings.items()}

    def _variant(self, trace: _Trace) -> Variant:
        return to_variant(trace.text, trace.passed_over, self._positions)

    def _merge(self, traces: list[_Trace]) -> Variant:
        """One variant for several runs, which is decided only if their rules agree."""
        fullest = max(traces, key=lambda trace: len(trace.text.data))
        if len(traces) == 1 or all(trace.rules is None for trace in traces):
            return self._variant(fullest)
        forks = [_fork(trace, other) for trace, other in pairwise(traces) if trace.rules != other.rules]
        if not forks:
            sitemaps = {_sitemaps(trace.text) for trace in traces}
            text = _without_varying_values(fullest.text, [trace.text for trace in traces])
            return to_variant(text, None, self._positions)._replace(sitemaps_vary=len(sitemaps) > 1)
        # The outermost is to blame, but one that is in the source comes before the choice of an engine.
        _, cause = min(forks, key=lambda fork: (fork[1].span == (0, 0), fork[0]))
        doubt = doubt_about(cause._replace(volatile=True))
        doubted = next((trace for trace in traces if trace.rules is None), None)
        if doubted and cause.span == (0, 0):
            doubt = self._variant(doubted).doubt or doubt
        return self._variant(fullest)._replace(doubt=doubt)


def _source_order(trace: _Trace) -> list[bool]:
    """The run in which a condition holds comes before the one in which it fails."""
    return [not condition.outcome for condition in trace.conditions]


def _fork(trace: _Trace, other: _Trace) -> tuple[int, Unknown]:
    """The first condition in which two runs differ: its number, and what it tests."""
    pairs = enumerate(zip(trace.conditions, other.conditions, strict=False))
    return next((number, a.subject) for number, (a, b) in pairs if a.outcome != b.outcome)


def _sitemaps(text: Text) -> tuple[bytes, ...]:
    return tuple(line.value for line in parse_lines(text.data) if line.kind == SITEMAP)


def _without_varying_values(text: Text, all_texts: list[Text]) -> Text:
    """A comment, or a record such as Sitemap, that only some of the texts have gets an unknown value."""
    distinct = {other.data for other in all_texts}
    shared = set.intersection(*(set(data.splitlines()) for data in distinct))
    pieces, position = [], 0
    for line in parse_lines(text.data):
        comment = text.data.find(b"#", line.start, line.end)
        if is_other_record(line):
            start, end = line.value_span
        elif comment >= 0:
            start, end = comment + 1, line.end
        else:
            continue
        value = text.cut(start, end)
        if text.data[line.start : line.end] not in shared and not value.holes:
            pieces += text.cut(position, start).pieces
            pieces += hole(unknown("varies", value.span, volatile=True), "<{}>").pieces
            position = end
    return Text([*pieces, *text.cut(position, len(text.data)).pieces])


class _Explorer:
    """Explores a source under several outlooks, and never twice under two that give the same answers."""

    def __init__(self, evaluate: Evaluate, positions: Positions) -> None:
        self._evaluate, self._positions = evaluate, positions
        self.general = _Exploration(evaluate, Outlook(), Budget(_STEPS), positions)
        self._done = [self.general]
        self._budget = Budget(_STEPS)  # for all the environments together

    def under(self, outlook: Outlook) -> _Exploration:
        for exploration in self._done:
            if exploration.stands_for(outlook):
                return exploration
        self._done.append(_Exploration(self._evaluate, outlook, self._budget, self._positions))
        return self._done[-1]


def explore(
    evaluate: Evaluate, positions: Positions, environments: Mapping[str, Environment], notation: Notation
) -> tuple[Variant, ...]:
    """Raises TooMuch past a limit, unless production or an environment with values in the config is within it."""
    explorer = _Explorer(evaluate, positions)
    general = explorer.general
    conditions = _conditions([branch for ending in general.endings.values() for branch in ending.branches])
    configured = [
        name
        for name, environment in environments.items()
        if environment.settings or any(found.is_firm for _, found in general.deployed(Outlook(environment)))
    ]
    if not (general.limit or conditions or configured):
        return tuple(ending.variant for ending in general.endings.values())
    explored = {name: explorer.under(Outlook(environment)) for name, environment in environments.items()}
    if general.limit and all(explored[name].limit for name in (PRODUCTION, *configured)):
        raise TooMuch(general.limit)
    reached = {name: _endings_or_doubt(found, positions) for name, found in explored.items()}
    # Where the source does not name staging itself, one that is called so takes some other branch.
    tested_names = {condition.environment for condition in conditions if condition.environment}
    called_staging: _Endings = {}
    if tested_names and tested_names.isdisjoint(STAGING_NAMES):
        called_staging = explorer.under(Outlook(environments[STAGING], is_named_staging=True)).endings
    keys = dict.fromkeys([*general.endings, *(key for endings in reached.values() for key in endings)])
    deployed = {name: found.deployed(Outlook(environments[name])) for name, found in explored.items()}
    assumed = {name: found.assumed(Outlook(environments[name])) for name, found in explored.items()}
    variants = []
    for key in keys:
        own = {name: endings[key] for name, endings in reached.items() if key in endings}
        variant = _describe(general.endings.get(key), own, notation)
        if key not in general.endings and not any(environments[name].settings for name in own):
            variant = _describe_deployed(variant, general.endings, deployed[next(iter(own))], notation)
        variant = _with_deploy(variant, deployed, conditions)._replace(
            assumed={name: assumed[name] for name in own}
        )
        by_any_name = PRODUCTION not in own or list(called_staging) == [key]
        certain = [name for name in own if _is_certain(own[name], by_any_name and name != PRODUCTION)]
        variants.append(variant._replace(certain=frozenset(certain), takes_staging=key in called_staging))
    return tuple(variants)


def _conditions(branches: list[Branch]) -> list[Condition]:
    return [condition for branch in branches for condition in branch]


def _endings_or_doubt(exploration: _Exploration, positions: Positions) -> _Endings:
    if not exploration.limit:
        return exploration.endings
    variant = to_variant(Text(), Unsupported((0, 0), exploration.limit), positions)
    return {(b"", exploration.limit): _Ending(variant, [[]])}


def _describe(general: _Ending | None, own: dict[str, _Ending], notation: Notation) -> Variant:
    """A variant with the conditions that lead to it. `own` has its ending in each environment that can be it."""
    first = next(iter(own.values()), general)
    assert first
    branches = general.branches if general else []
    when = describe_paths(branches, notation)
    if general is None:
        when = f"the config's values for {' or '.join(own)} hold"
        if own_conditions := describe_paths(first.branches, notation):
            when += f", and {own_conditions}"
    forks = _conditions([ending.branches[0] for ending in own.values()]) or _conditions(branches)
    switches = [condition for condition in _conditions(branches) if condition.environment]
    return first.variant._replace(
        when=when,
        settings={name: toml_lines_for(ending.branches[0]) for name, ending in own.items()},
        fork=forks[0].subject.span if forks else None,
        switch=switches[0].subject.span if switches else None,
    )


def _describe_deployed(
    variant: Variant, general: _Endings, deployed: _DeployedValues, notation: Notation
) -> Variant:
    """A text with the deploy's values in it has the conditions of the one with the same rules and without them."""
    for ending in general.values():
        if ending.variant.rules == variant.rules and all(ending.branches):
            twin = _describe(ending, {}, notation)
            return variant._replace(when=twin.when, switch=twin.switch, fork=variant.fork or twin.fork)
    reasons = reasons_of(found for _, found in deployed if found.is_firm)
    return variant._replace(when=reasons) if reasons else variant


def _with_deploy(
    variant: Variant, deployed: Mapping[str, _DeployedValues], conditions: list[Condition]
) -> Variant:
    """Tell the variables that a condition tests from those that are only printed."""
    names = " ".join(condition.subject.name for condition in conditions)
    tested = {
        environment: tuple(
            dict.fromkeys(found for value, found in deployed[environment] if value.name in names)
        )
        for environment in variant.settings or ()
    }
    printed = [found for value, found in deployed[PRODUCTION] if found.is_firm and value.name not in names]
    return variant._replace(deployed=tested, printed=tuple(printed))


def _is_certain(ending: _Ending, by_any_name: bool) -> bool:
    """Staging is many builds, so with `by_any_name` it is known to be each variant that only their names tell apart."""
    if not all(ending.branches):
        return True
    return by_any_name and any(all(map(_tests_a_name, branch)) for branch in ending.branches)


def _tests_a_name(condition: Condition) -> bool:
    return bool(condition.environment) and not is_build_mode(condition.subject.name)

"""Every way through a source, and the variants that they come to."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.protocol.lines import SITEMAP, Positions
from robots_lint.sources.environments import PRODUCTION, STAGING, STAGING_NAMES, Environment, is_build_mode
from robots_lint.sources.source import Variant
from robots_lint.sources.symbolic.rendering import doubt_about, to_variant
from robots_lint.sources.symbolic.run import Condition, Outlook, Run
from robots_lint.sources.symbolic.values import Text, Unsupported
from robots_lint.sources.symbolic.wording import Notation, Path, describe_paths, settings_for, simplify

MOST_VARIANTS = 64
_MOST_RUNS = 1024
_STEPS = 600_000

# Gives the text of one run, or None where the build stops with an error and serves nothing.
Evaluate = Callable[[Run], Text | None]


class TooMuch(Exception):
    """A bound on the reader's work was reached. The argument says which."""


class _Ending(NamedTuple):
    variant: Variant
    paths: list[Path]


# By text and doubt.
_Endings = dict[tuple[bytes, str], _Ending]


class _Explorer:
    def __init__(self, evaluate: Evaluate, positions: Positions) -> None:
        self._evaluate, self._positions, self._budget = evaluate, positions, Budget(_STEPS)

    def _runs(self, outlook: Outlook) -> Iterator[tuple[list[Condition], Variant]]:
        script: list[bool] = []
        for _ in range(_MOST_RUNS):
            run = Run(outlook, script, self._budget)
            try:
                text = self._evaluate(run)
            except Unsupported as unsupported:
                text, run.doubt = Text(), unsupported
            if text is not None:
                self._budget.spend(3 * text.data.count(b"\n"))
                yield run.conditions, to_variant(text, run.doubt, self._positions)
            script = [condition.outcome for condition in run.conditions]
            if True not in script:
                return
            # The last condition that held now fails.
            script = [*script[: len(script) - 1 - script[::-1].index(True)], False]
        raise TooMuch(f"its conditions can fall in more than {_MOST_RUNS:,} ways")

    def endings(self, outlook: Outlook) -> _Endings:
        by_path: dict[tuple[object, ...], list[tuple[list[Condition], Variant]]] = {}
        for conditions, variant in self._runs(outlook):
            outer = tuple((each.question, each.outcome) for each in conditions if not each.inner)
            by_path.setdefault(outer, []).append((conditions, variant))
        endings: _Endings = {}
        for runs in by_path.values():
            variant = _merge_inner(runs)
            key = variant.robots.data, variant.doubt.reason if variant.doubt else ""
            ending = endings.setdefault(key, _Ending(variant, []))
            ending.paths.append([each for each in runs[0][0] if not each.inner])
        if len(endings) > MOST_VARIANTS:
            raise TooMuch(f"it has more than {MOST_VARIANTS} variants")
        return {key: ending._replace(paths=simplify(ending.paths)) for key, ending in endings.items()}


def _merge_inner(runs: list[tuple[list[Condition], Variant]]) -> Variant:
    """Runs that no environment can tell apart are one variant, which is decided only if they agree."""
    variants = [variant for _, variant in runs]
    fullest = max(variants, key=lambda variant: len(variant.robots.data))
    if all(variant.doubt for variant in variants):
        return fullest
    # A run parts from the one before it at the last inner condition that held there.
    partings = [
        max((number, each.subject) for number, each in enumerate(conditions) if each.outcome and each.inner)
        for (conditions, variant), (_, following) in pairwise(runs)
        if variant.rules != following.rules or bool(variant.doubt) != bool(following.doubt)
    ]
    if partings:
        # The outermost is to blame, but one that stands in the source comes before the choice of an engine.
        _, cause = min(partings, key=lambda parting: (parting[1].span == (0, 0), parting[0]))
        doubts = [variant.doubt for variant in variants if variant.doubt and cause.span == (0, 0)]
        return fullest._replace(doubt=doubts[0] if doubts else doubt_about(cause._replace(volatile=True)))
    sitemaps = {tuple(line.value for line in each.robots.lines if line.kind == SITEMAP) for each in variants}
    return variants[0]._replace(sitemaps_vary=len(sitemaps) > 1)


def explore(
    evaluate: Evaluate, positions: Positions, environments: Mapping[str, Environment], notation: Notation
) -> tuple[Variant, ...]:
    """Raises TooMuch past a bound."""
    try:
        return _variants(_Explorer(evaluate, positions), environments, notation)
    except Undecided:
        raise TooMuch("it takes more steps than the reader allows") from None
    except RecursionError:
        raise TooMuch("it is nested more deeply than the reader allows") from None


def _variants(
    explorer: _Explorer, environments: Mapping[str, Environment], notation: Notation
) -> tuple[Variant, ...]:
    general = explorer.endings(Outlook())
    conditions = [each for ending in general.values() for path in ending.paths for each in path]
    if not conditions and not any(each.settings for each in environments.values()):
        return tuple(ending.variant for ending in general.values())
    switches = [each for each in conditions if each.environment]
    by_build_mode = all(is_build_mode(each.subject.name) for each in switches)
    reached = {
        name: explorer.endings(Outlook(environment, name == PRODUCTION or by_build_mode))
        for name, environment in environments.items()
    }
    # Where the source does not name staging itself, one that is called so takes some other branch.
    unnamed = bool(switches) and not any(each.environment in STAGING_NAMES for each in switches)
    called_staging = explorer.endings(Outlook(environments[STAGING], by_build_mode, True)) if unnamed else {}
    variants = []
    for key in dict.fromkeys([*general, *(key for endings in reached.values() for key in endings)]):
        own = {name: endings[key] for name, endings in reached.items() if key in endings}
        paths = general[key].paths if key in general else []
        is_staging = len(called_staging) == 1 and key in called_staging
        certain = {
            name
            for name, ending in own.items()
            if _is_certain(ending, name != PRODUCTION and (PRODUCTION not in own or is_staging))
        }
        variants.append(
            (next(iter(own.values())) if own else general[key]).variant._replace(
                when=describe_paths(paths, notation)
                if paths
                else f"the config's values for {' or '.join(own)} hold",
                settings={name: settings_for(ending.paths[0]) for name, ending in own.items()},
                certain=frozenset(certain),
                fork=next((each.subject.span for ending in own.values() for each in ending.paths[0]), None),
                switch=next((each.subject.span for path in paths for each in path if each.environment), None),
                takes_staging=key in called_staging,
                by_build_mode=bool(switches) and by_build_mode,
            )
        )
    return tuple(variants)


def _is_certain(ending: _Ending, by_any_name: bool) -> bool:
    """Staging is many builds, so with `by_any_name` it is known to be each variant that only their names tell apart."""
    return any(not path or (by_any_name and all(each.environment for each in path)) for path in ending.paths)

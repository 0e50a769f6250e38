"""The lists that say what a change costs, read once and only if something has changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from robots_lint.analysis.costs import Visits
from robots_lint.errors import InputError
from robots_lint.urls.reading import Note, Watch
from robots_lint.urls.totals import Totals

# Given a place for the units that it finds, it reads one list.
ReadVisits = Callable[[set[str]], Iterable[Visits]]


class Listed(NamedTuple):
    name: str
    read: ReadVisits


class _Read(NamedTuple):
    totals: Totals
    units: frozenset[str]


class ListedTraffic:
    """With `forgive`, a list that cannot be read is reported there, and the others are still counted."""

    def __init__(self, lists: Sequence[Listed], watch: Watch, forgive: Note | None = None) -> None:
        self._lists, self._watch, self._forgive = lists, watch, forgive

    def units(self) -> frozenset[str] | None:
        return self._all.units if self._all else None

    def visits(self) -> Iterable[Visits]:
        return self._watch("what the change hits", self._all.totals if self._all else ())

    @cached_property
    def _all(self) -> _Read | None:
        found = list(self._each())
        if len(found) < 2:
            return next(iter(found), None)
        visits = self._watch("the lists against each other", chain(*(each.totals for each in found)))
        return _Read(Totals(visits), frozenset().union(*(each.units for each in found)))

    def _each(self) -> Iterator[_Read]:
        for listed in self._lists:
            units: set[str] = set()
            try:
                totals = Totals(self._watch(listed.name, listed.read(units)))
            except (InputError, OSError) as error:
                if self._forgive is None:
                    raise
                self._forgive(f"a traffic file is not counted: {error}")
            else:
                if totals:
                    yield _Read(totals, frozenset(units))

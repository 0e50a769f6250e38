"""Applying fixes: edit, prove, repeat."""

from collections.abc import Callable
from typing import NamedTuple

from robots_lint.analysis.diff import diff_files
from robots_lint.engine.findings import Edit, Finding
from robots_lint.protocol.lines import FILE_LIMIT
from robots_lint.rules.edits import Claimed, apply, edits_of
from robots_lint.rules.linter import Lint, Offer
from robots_lint.sources.source import Source, Variant

_ROUNDS = 100
# Each attempt reads the whole file again, so a large file gets fewer of them.
_BYTES_PER_SEARCH = 4_000_000

_UNPROVED = "it could not be proved safe"


class Fixed(NamedTuple):
    lint: Lint  # of the fixed file
    applied: list[Finding]
    withheld: dict[Finding, str]  # findings of the fixed file, each with the reason
    rounds: list[list[Edit]]  # each made to the result of the one before


class Fixer:
    """`relint` lints new content; `keeps_expectations` says whether those that held still do."""

    def __init__(
        self, relint: Callable[[bytes], Lint], keeps_expectations: Callable[[Source], bool], unsafe: bool
    ) -> None:
        self._relint, self._keeps_expectations, self._unsafe = relint, keeps_expectations, unsafe

    def run(self, lint: Lint) -> Fixed:
        """One rule's fixes at a time, since mending a line changes what later rules see."""
        applied: list[Finding] = []
        withheld: dict[Finding, str] = {}
        rounds: list[list[Edit]] = []
        for _ in range(_ROUNDS):
            withheld = {}
            batches: dict[tuple[str, bool], list[Offer]] = {}
            for offer in lint.offers:
                if offer.fix.safe or self._unsafe:
                    batches.setdefault((offer.finding.rule, offer.fix.safe), []).append(offer)
            for candidates in batches.values():
                after, accepted = self._search(lint, _disjoint(candidates), withheld)
                if accepted:
                    lint = after
                    applied += (offer.finding for offer in accepted)
                    rounds.append(_edits(accepted))
                    break
            else:
                break
        return Fixed(lint, applied, withheld, rounds)

    def _search(
        self, lint: Lint, candidates: list[Offer], withheld: dict[Finding, str]
    ) -> tuple[Lint, list[Offer]]:
        """As many of the candidates as pass together, found by halving."""
        best, accepted = lint, list[Offer]()
        batches = [candidates]
        for _ in range(24 + _BYTES_PER_SEARCH // (len(lint.source.data) + 10_000)):
            if not batches:
                break
            batch = batches.pop()
            trial = [*accepted, *batch]
            data = apply(lint.source.data, _edits(trial))
            if len(lint.source.data) <= FILE_LIMIT < len(data):
                withheld.update(
                    (offer.finding, "the file would outgrow what Google reads") for offer in batch
                )
                continue
            after = self._relint(data)
            objection = self._objection(lint, after, safe=batch[0].fix.safe)
            if objection is None:
                best, accepted = after, trial
            elif len(batch) == 1:
                withheld[batch[0].finding] = objection
            else:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        withheld.update((offer.finding, _UNPROVED) for batch in batches for offer in batch)
        return best, accepted

    def _objection(self, before: Lint, after: Lint, *, safe: bool) -> str | None:
        old, new = before.source, after.source
        if new.data == old.data or any(variant.doubt for variant in new.variants):
            return _UNPROVED
        if [variant.when for variant in old.variants] != [variant.when for variant in new.variants]:
            return _UNPROVED
        if not safe:
            return None if self._keeps_expectations(new) else "it would break an expectation"
        if objection := next(filter(None, map(_difference, old.variants, new.variants)), None):
            return objection
        if after.totals - before.totals or after.suppressed < before.suppressed:
            return "it would cause another finding or remove a suppressed one"
        return None


def _difference(old: Variant, new: Variant) -> str | None:
    difference = diff_files(old.robots, new.robots, also=[*old.robots.by_token, *new.robots.by_token])
    if difference.changes or difference.other:
        return "it would change what crawlers read"
    return _UNPROVED if difference.undecided else None


def _edits(offers: list[Offer]) -> list[Edit]:
    return edits_of(offer.fix for offer in offers)


def _disjoint(candidates: list[Offer]) -> list[Offer]:
    """The next round gets to the fixes that are dropped here."""
    claimed = Claimed()
    return [candidate for candidate in candidates if claimed.take(candidate.fix)]

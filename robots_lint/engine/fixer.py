"""Applying fixes: edit, prove, repeat."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from robots_lint.analysis.diff import diff_files
from robots_lint.engine.advice import Edit, EditedBytes, Fix, apply, in_order
from robots_lint.engine.findings import Finding
from robots_lint.engine.linter import Linter
from robots_lint.engine.trial import BREAKS_AN_EXPECTATION, Expectations
from robots_lint.protocol.lines import FILE_LIMIT
from robots_lint.sources.source import Source, Variant

_ROUNDS = 100
# Each attempt reads the whole file again, so a large file gets fewer of them.
_BYTES_PER_SEARCH = 4_000_000
_UNPROVED = "it could not be proved safe"


class Offer(NamedTuple):
    finding: Finding
    fix: Fix


class Fixed(NamedTuple):
    source: Source  # as the fixes leave it
    applied: list[Finding]
    withheld: dict[Finding, str]  # findings of the fixed file, each with the reason
    rounds: list[list[Edit]]  # each made to the result of the one before


def offers_of(linter: Linter, unsafe: bool) -> list[Offer]:
    """The fixes that a run can apply, in the order of the rules."""
    admitted = linter.collector.admitted
    return [Offer(entry.finding, entry.fix) for entry in admitted if entry.fix and (entry.fix.safe or unsafe)]


class Fixer:
    """`lint` lints the source after an edit. `expected` has the source, and each link to it, with its expectations."""

    def __init__(
        self, lint: Callable[[Source], Linter], expected: Sequence[tuple[Source, Expectations]], unsafe: bool
    ) -> None:
        self._lint, self._expected, self._unsafe = lint, expected, unsafe

    def run(self, linter: Linter) -> Fixed:
        """One rule's fixes at a time, since fixing a line changes what later rules see."""
        applied: list[Finding] = []
        withheld: dict[Finding, str] = {}
        rounds: list[list[Edit]] = []
        for _ in range(_ROUNDS):
            withheld = {}
            linter, accepted = self._round(linter, withheld)
            if not accepted:
                break
            applied += (offer.finding for offer in accepted)
            rounds.append(_edits(accepted))
        return Fixed(linter.source, applied, withheld, rounds)

    def _round(self, linter: Linter, withheld: dict[Finding, str]) -> tuple[Linter, list[Offer]]:
        """Apply the fixes of the first rule that has any that pass."""
        batches: dict[tuple[str, bool], list[Offer]] = {}
        for offer in offers_of(linter, self._unsafe):
            batches.setdefault((offer.finding.rule, offer.fix.safe), []).append(offer)
        for offers in batches.values():
            # The next round gets to those that overlap.
            edited = EditedBytes()
            after, accepted = self._search(
                linter, [offer for offer in offers if edited.take(offer.fix.edits)], withheld
            )
            if accepted:
                return after, accepted
        return linter, []

    def _search(
        self, before: Linter, candidates: list[Offer], withheld: dict[Finding, str]
    ) -> tuple[Linter, list[Offer]]:
        """As many of the candidates as pass together, found by halving."""
        best, accepted = before, list[Offer]()
        batches, old = [candidates], before.source
        for _ in range(24 + _BYTES_PER_SEARCH // (len(old.data) + 10_000)):
            if not batches:
                break
            batch = batches.pop()
            together = [*accepted, *batch]
            data = apply(old.data, _edits(together))
            if len(old.data) <= FILE_LIMIT < len(data):
                withheld.update(
                    (offer.finding, "the file would outgrow what Google reads") for offer in batch
                )
                continue
            after = self._lint(old.with_content(data))
            objection = self._objection(before, after, safe=batch[0].fix.safe)
            if objection is None:
                best, accepted = after, together
            elif len(batch) == 1:
                withheld[batch[0].finding] = objection
            else:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        withheld.update((offer.finding, _UNPROVED) for batch in batches for offer in batch)
        return best, accepted

    def _objection(self, before: Linter, after: Linter, *, safe: bool) -> str | None:
        old, new = before.source, after.source
        if new.data == old.data or any(variant.doubt for variant in new.variants):
            return _UNPROVED
        if [variant.when for variant in old.variants] != [variant.when for variant in new.variants]:
            return _UNPROVED
        if not safe:
            return BREAKS_AN_EXPECTATION if self._breaks_expectation(new) else None
        if objection := next(filter(None, map(_difference, old.variants, new.variants)), None):
            return objection
        had, has = before.collector, after.collector
        if has.totals - had.totals or has.suppressed < had.suppressed:
            return "it would cause another finding or remove a suppressed one"
        return None

    def _breaks_expectation(self, new: Source) -> bool:
        return any(
            expectations.broken_by(variant, edited.robots)
            for source, expectations in self._expected
            for variant, edited in zip(source.variants, new.variants, strict=False)
        )


def _difference(old: Variant, new: Variant) -> str | None:
    difference = diff_files(old.robots, new.robots, also=[*old.robots.by_token, *new.robots.by_token])
    if difference.changes or difference.other:
        return "it would change what crawlers read"
    return _UNPROVED if difference.undecided else None


def _edits(offers: list[Offer]) -> list[Edit]:
    return in_order(edit for offer in offers for edit in offer.fix.edits)

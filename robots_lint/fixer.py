"""Applying fixes: edit, prove, repeat."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable

from robots_lint._typing import NamedTuple
from robots_lint.analysis.diff import diff_files
from robots_lint.findings import Edit, Finding, Fix
from robots_lint.linter import Lint
from robots_lint.protocol.lines import FILE_LIMIT
from robots_lint.protocol.robots import RobotsFile

_ROUNDS = 100
# Each attempt reads the whole file again, so a large file gets fewer of them.
_BYTES_PER_SEARCH = 4_000_000

_Candidate = tuple[Finding, Fix]


class Fixed(NamedTuple):
    lint: Lint  # of the fixed file
    applied: list[Finding]
    withheld: dict[Finding, str]  # findings of the fixed file, each with the reason


class Fixer:
    """`relint` lints new content; `keeps_expectations` says whether those that held still do."""

    def __init__(
        self, relint: Callable[[bytes], Lint], keeps_expectations: Callable[[RobotsFile], bool], unsafe: bool
    ) -> None:
        self._relint, self._keeps_expectations, self._unsafe = relint, keeps_expectations, unsafe

    def run(self, lint: Lint) -> Fixed:
        """One rule's fixes at a time, since mending a line changes what later rules see."""
        applied: list[Finding] = []
        withheld: dict[Finding, str] = {}
        for _ in range(_ROUNDS):
            withheld = {}
            batches: dict[tuple[str, bool], list[_Candidate]] = {}
            for finding, fix in lint.fixes:
                if fix.safe or self._unsafe:
                    batches.setdefault((finding.rule, fix.safe), []).append((finding, fix))
            for candidates in batches.values():
                after, accepted = self._search(lint, _disjoint(candidates), withheld)
                if accepted:
                    lint = after
                    applied += (finding for finding, _ in accepted)
                    break
            else:
                break
        return Fixed(lint, applied, withheld)

    def _search(
        self, lint: Lint, candidates: list[_Candidate], withheld: dict[Finding, str]
    ) -> tuple[Lint, list[_Candidate]]:
        """As many of the candidates as pass together, found by halving."""
        best, accepted = lint, list[_Candidate]()
        batches = [candidates]
        for _ in range(24 + _BYTES_PER_SEARCH // (len(lint.robots.data) + 10_000)):
            if not batches:
                break
            batch = batches.pop()
            trial = [*accepted, *batch]
            data = apply(lint.robots.data, [edit for _, fix in trial for edit in fix.edits])
            if len(lint.robots.data) <= FILE_LIMIT < len(data):
                withheld.update((finding, "the file would outgrow what Google reads") for finding, _ in batch)
                continue
            after = self._relint(data)
            objection = self._objection(lint, after, safe=batch[0][1].safe)
            if objection is None:
                best, accepted = after, trial
            elif len(batch) == 1:
                withheld[batch[0][0]] = objection
            else:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        withheld.update((finding, "it could not be proved safe") for batch in batches for finding, _ in batch)
        return best, accepted

    def _objection(self, before: Lint, after: Lint, *, safe: bool) -> str | None:
        old, new = before.robots, after.robots
        if new.data == old.data or new.computed:
            return "it could not be proved safe"
        if not safe:
            return None if self._keeps_expectations(new) else "it would break an expectation"
        difference = diff_files(old, new, also=[*old.by_token, *new.by_token])
        if difference.changes or difference.other:
            return "it would change what crawlers read"
        if difference.undecided:
            return "it could not be proved safe"
        if _tally(after) - _tally(before) or after.suppressed < before.suppressed:
            return "it would cause another finding or remove a suppressed one"
        return None


def _tally(lint: Lint) -> Counter[str]:
    return Counter(finding.rule for finding in lint.findings)


def _disjoint(candidates: list[_Candidate]) -> list[_Candidate]:
    """Drop fixes that touch the bytes of an earlier one; the next round gets to them."""
    taken: list[tuple[int, int]] = []
    chosen = []
    for candidate in candidates:
        spans = [(edit.start, edit.end) for edit in candidate[1].edits]
        if not any(_collides(span, taken) for span in spans):
            chosen.append(candidate)
            for span in spans:
                insort(taken, span)
    return chosen


def _collides(span: tuple[int, int], taken: list[tuple[int, int]]) -> bool:
    index = bisect_left(taken, span)
    return any(span[0] < end and start < span[1] for start, end in taken[max(index - 1, 0) : index + 1])


def apply(data: bytes, edits: list[Edit]) -> bytes:
    parts, position = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += [data[position:start], replacement]
        position = end
    return b"".join([*parts, data[position:]])

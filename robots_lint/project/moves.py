"""Which deleted source an added one takes the place of."""

import os
from collections.abc import Callable, Hashable, Sequence

from robots_lint.sources.names import is_for_staging
from robots_lint.sources.source import Source

# Past so many edited files that may have moved, the rest count as deleted and added.
_MOST_NAMESAKES = 50


def find_moves(
    added: Sequence[Source],
    deleted: Sequence[Source],
    can_be_a_move: Callable[[Source, Source], bool] = lambda old, new: True,
    *,
    pairs_the_last: bool = False,
) -> dict[str, Source]:
    """For the path of an added source, the deleted one. The surest signs come first.

    With `pairs_the_last`, one of each that is left over is taken for a move too, however much it changed.
    """
    moves: dict[str, Source] = {}
    left = {old.path: old for old in deleted}
    for sign in (_site, _name_and_rules, _role_and_rules):
        by_sign: dict[Hashable, list[Source]] = {}
        for old in reversed(left.values()):
            by_sign.setdefault(sign(old), []).append(old)
        by_sign.pop(None, None)
        for new in added:
            same = by_sign.get(sign(new)) if by_sign and new.path not in moves else None
            if same and can_be_a_move(same[-1], new):
                moves[new.path] = left.pop(same.pop().path)
    for new in [new for new in added if new.path not in moves][:_MOST_NAMESAKES]:
        namesakes = [old for old in list(left.values())[:_MOST_NAMESAKES] if _name(old) == _name(new)]
        likeness = {old.path: _likeness(old, new) for old in namesakes if can_be_a_move(old, new)}
        if likeness and max(likeness.values()) >= 0.5:
            moves[new.path] = left.pop(max(likeness, key=lambda path: likeness[path]))
    unpaired = [new for new in added if new.path not in moves]
    if pairs_the_last and len(unpaired) == len(left) == 1:
        (new,), (old,) = unpaired, left.values()
        if is_for_staging(old) == is_for_staging(new) and can_be_a_move(old, new):
            moves[new.path] = old
    return moves


def _name(source: Source) -> str:
    return os.path.basename(source.path)


def _site(source: Source) -> Hashable:
    return source.serving.site if source.serving.is_live else None


def _rules(source: Source) -> frozenset[tuple[str, bytes]]:
    return frozenset(rule for variant in source.variants for rule in variant.rules)


def _name_and_rules(source: Source) -> Hashable:
    return _name(source), _rules(source)


def _role_and_rules(source: Source) -> Hashable:
    return is_for_staging(source), _rules(source)


def _likeness(old: Source, new: Source) -> float:
    old_rules, new_rules = _rules(old), _rules(new)
    return len(old_rules & new_rules) / max(min(len(old_rules), len(new_rules)), 1)

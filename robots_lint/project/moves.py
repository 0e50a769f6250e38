"""What has become of a deleted source: an added one takes its place, or it went with its application."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

from robots_lint.errors import InputError
from robots_lint.files.paths import is_within
from robots_lint.project.project import Project
from robots_lint.sources.names import is_for_staging, may_be_source
from robots_lint.sources.source import Source

# Past so many edited files that may have moved, the rest count as deleted and added.
_MOST_NAMESAKES = 50
_FILES_COMPARED = 20  # to recognise an application
# A file in one of these belongs to the application that holds the folder.
_SERVED_FOLDERS = ("public", "static", "templates", "www", "wwwroot", "htdocs")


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
        for source in reversed(left.values()):
            by_sign.setdefault(sign(source), []).append(source)
        by_sign.pop(None, None)
        for new in added:
            same = by_sign.get(sign(new), []) if by_sign and new.path not in moves else []
            for index in reversed(range(len(same))[-_MOST_NAMESAKES:]):
                if can_be_a_move(same[index], new):
                    moves[new.path] = left.pop(same.pop(index).path)
                    break
    for new in [new for new in added if new.path not in moves][:_MOST_NAMESAKES]:
        namesakes = [old for old in list(left.values())[:_MOST_NAMESAKES] if old.name == new.name]
        likeness = {old.path: _likeness(old, new) for old in namesakes if can_be_a_move(old, new)}
        if likeness and max(likeness.values()) >= 0.5:
            moves[new.path] = left.pop(max(likeness, key=lambda path: likeness[path]))
    unpaired = [new for new in added if new.path not in moves]
    if pairs_the_last and len(unpaired) == len(left) == 1:
        (new,), (old,) = unpaired, left.values()
        if is_for_staging(old) == is_for_staging(new) and can_be_a_move(old, new):
            moves[new.path] = old
    return moves


def _site(source: Source) -> Hashable:
    return source.serving.site if source.serving.is_live else None


def _rules(source: Source) -> frozenset[tuple[str, bytes]]:
    return frozenset(rule for variant in source.variants for rule in variant.rules)


def _name_and_rules(source: Source) -> Hashable:
    return source.name, _rules(source)


def _role_and_rules(source: Source) -> Hashable:
    return is_for_staging(source), _rules(source)


def _likeness(old: Source, new: Source) -> float:
    old_rules, new_rules = _rules(old), _rules(new)
    return len(old_rules & new_rules) / max(min(len(old_rules), len(new_rules)), 1)


def went_with_its_site(old: Source, before: Project | None, after: Project) -> bool:
    """Whether a whole application is gone, and not just its robots.txt."""
    folder = _vanished_folder(old, after)
    if folder is None or before is None:
        return folder is not None
    return bool(_other_files(before, folder)) and new_folder_of(old, before, after) is None


def new_folder_of(old: Source, before: Project, after: Project) -> str | None:
    """Where its application has moved to: the new folder that has most of the other files, unchanged."""
    folder = _vanished_folder(old, after)
    if folder is None:
        return None
    files = _other_files(before, folder)
    sample = files[:: len(files) // _FILES_COMPARED + 1]
    names = {os.path.basename(path) for path in sample}
    everything = after.snapshot.listing(after.configs.root, bool)
    added = [path for path in everything if os.path.basename(path) in names and not before.snapshot.has(path)]
    matches: Counter[str] = Counter()
    for path in sample:
        name, start = path.removeprefix(folder), _start_of(before, path)
        namesakes = [other for other in added if other.endswith(name)][:_MOST_NAMESAKES]
        matches.update(other.removesuffix(name) for other in namesakes if _start_of(after, other) == start)
    return next((place for place, number in matches.most_common(1) if 2 * number > len(sample)), None)


def _start_of(project: Project, path: str) -> bytes | None:
    with suppress(InputError, OSError):
        project.snapshot.confine(path, project.configs.root)
        with project.snapshot.stream(path) as stream:
            return stream.read(4096)
    return None


def _vanished_folder(old: Source, after: Project) -> str | None:
    """The folder of the source's application, if no file is left in it."""
    folder = old.serving.site or os.path.dirname(old.path)
    if not old.serving.site and os.path.basename(folder) in _SERVED_FOLDERS:
        folder = os.path.dirname(folder)
    if is_within(after.configs.root, folder):
        return None
    return None if any(map(after.snapshot.has, after.snapshot.listing(folder, bool))) else folder


def _other_files(project: Project, folder: str) -> list[str]:
    return [path for path in project.snapshot.listing(folder, bool) if not may_be_source(path)]

"""What a change does to a project: the checks that it touches, and the sources that it changes."""

import os
from collections import deque
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.paths import git_root, is_within
from robots_lint.project.config import Config
from robots_lint.project.discovery import discover_earlier
from robots_lint.project.project import Project, Request, Target
from robots_lint.sources.loading import read_source
from robots_lint.sources.names import is_misnamed, is_program
from robots_lint.sources.source import Source

# Past so many edited files that may have moved, the rest count as deleted and added.
_MOST_NAMESAKES = 50


class Touched(NamedTuple):
    configs: set[Config]
    targets: set[str]


class Versions(NamedTuple):
    """A source before and after. None stands for no file, which allows everything."""

    old: Source | None
    new: Source | None

    @property
    def latest(self) -> Source:
        source = self.new or self.old
        assert source
        return source


def touched(before: Project, after: Project) -> Touched:
    """A check is touched if it reads other files than before, or if one of those that it reads differs."""

    def differ(old: set[str] | frozenset[str], new: set[str] | frozenset[str]) -> bool:
        return old != new or any(
            before.snapshot.version(path) != after.snapshot.version(path) for path in new
        )

    earlier = {config.path: config for config in before.coverage.in_play}
    configs = {
        config
        for config in after.coverage.in_play
        if config.path not in earlier
        or differ(before.inputs_of(earlier[config.path]), after.inputs_of(config))
    }
    targets = {
        path
        for path, new in after.targets.items()
        if (old := before.targets.get(path)) is None
        or differ(old.source.inputs, new.source.inputs)
        or old.source.serving != new.source.serving
        or _asked(old) != _asked(new)
        or not configs.isdisjoint(new.configs)
    }
    return Touched(configs, targets)


def _asked(target: Target) -> object:
    return (
        target.config and target.config.path,
        {(assignment.key, assignment.is_on_the_build) for assignment in target.assignments},
        target.ignored,
    )


def gone(before: Project, after: Project) -> dict[str, Target]:
    """The earlier targets whose files are no more."""
    return {
        path: target
        for path, target in before.targets.items()
        if path not in after.targets and _is_asked_for(path)
        if not after.snapshot.has(path) or after.snapshot.is_folder(path) or _has_stopped(target, after)
    }


def _has_stopped(old: Target, after: Project) -> bool:
    """Whether a program is still there, but no longer makes a robots.txt."""
    return (
        is_program(os.path.basename(old.source.path))
        and not after.is_excluded(old.source.path)
        and old.source.path not in after.unreadable
    )


def changed(before: Project, after: Project) -> list[Versions]:
    """Each source with its earlier self, also across a move. Built output has no history, and is left out."""
    deleted = {path: target.source for path, target in gone(before, after).items()}
    found = [
        Versions(_earlier_self(before, target), target.source)
        for path, target in after.targets.items()
        if _is_asked_for(path) and not after.snapshot.is_built(path)
    ]
    # A file that stops or starts being served is, to crawlers, deleted or added.
    for number, versions in enumerate(found):
        old, new = versions.old, versions.latest
        if old and bool(old.serving.lost) != bool(new.serving.lost):
            deleted |= {} if old.serving.lost else {old.path: old}
            found[number] = Versions(None, new)
    found = [versions for versions in found if versions.old or not versions.latest.serving.lost]
    deleted = {path: source for path, source in deleted.items() if not source.serving.lost}
    added = [versions.latest for versions in found if versions.old is None]
    moves = _moves(added, _gone_anywhere(before, after) | deleted) if added else {}
    found = [versions._replace(old=versions.old or moves.get(versions.latest.path)) for versions in found]
    moved = {source.path for source in moves.values()}
    return found + [Versions(source, None) for path, source in deleted.items() if path not in moved]


def _is_asked_for(path: str) -> bool:
    """Crawlers never ask for a misnamed file, so to them it is no file."""
    return not is_misnamed(os.path.basename(path))


def _earlier_self(before: Project, target: Target) -> Source | None:
    path = target.source.path
    old = before.targets.get(path)
    if old and old.setup.templates == target.setup.templates:
        return old.source
    try:
        before.snapshot.confine(path, target.setup.root)
        return read_source(before.snapshot, path, target.setup)
    except InputError:
        return None


def _gone_anywhere(before: Project, after: Project) -> dict[str, Source]:
    """A file may have moved here from a folder that the run was not asked about."""
    root = git_root(before.configs.cwd)
    searched = before.request.folder or (None if before.request.paths else before.configs.cwd)
    if root is None or (searched and is_within(root, searched)):
        return {}
    whole = discover_earlier(before.snapshot, Request(config=before.request.config, folder=root))
    return {path: target.source for path, target in gone(whole, after).items()}


def _moves(added: list[Source], deleted: dict[str, Source]) -> dict[str, Source]:
    """For added files, the deleted source of the same site; else a namesake with half its lines."""
    by_site = {old.serving.site: old for old in deleted.values() if old.serving.is_live}
    replaced = {
        new.path: old for new in added if new.serving.is_live and (old := by_site.pop(new.serving.site, None))
    }
    taken = {old.path for old in replaced.values()}
    rest = {path: old for path, old in deleted.items() if path not in taken}
    return replaced | _namesakes([new for new in added if new.path not in replaced], rest)


def _namesakes(added: list[Source], deleted: dict[str, Source]) -> dict[str, Source]:
    twins: dict[tuple[str, bytes], deque[Source]] = {}
    for old in deleted.values():
        twins.setdefault((os.path.basename(old.path), old.data), deque()).append(old)
    moves = {
        new.path: same.popleft()
        for new in added
        if (same := twins.get((os.path.basename(new.path), new.data)))
    }
    rest = [old for same in twins.values() for old in same][:_MOST_NAMESAKES]
    for new in added:
        namesakes = [old for old in rest if os.path.basename(old.path) == os.path.basename(new.path)]
        likeness = {old.path: _likeness(old, new) for old in namesakes if new.path not in moves}
        if likeness and max(likeness.values()) >= 0.5:
            moves[new.path] = deleted[max(likeness, key=likeness.__getitem__)]
            rest = [old for old in rest if old is not moves[new.path]]
    return moves


def _likeness(a: Source, b: Source) -> float:
    lines_a, lines_b = set(a.data.splitlines()), set(b.data.splitlines())
    return len(lines_a & lines_b) / max(min(len(lines_a), len(lines_b)), 1)

"""What a change does to a project: the checks that it touches, and the sources that it changes."""

import os
from collections.abc import Set
from typing import NamedTuple

from robots_lint.errors import InputError, NotInClone
from robots_lint.files.paths import CONFIG_NAMES, git_root, is_within, shown
from robots_lint.files.tracked import Tracked
from robots_lint.project.config import Config
from robots_lint.project.discovery import discover_earlier
from robots_lint.project.moves import find_moves
from robots_lint.project.project import Project, Request, Target
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS
from robots_lint.sources.loading import read_source, unseen_source
from robots_lint.sources.names import is_misnamed, is_program, may_be_source
from robots_lint.sources.source import Source

IMPORTABLE = (*SCRIPT_EXTENSIONS, ".cts", ".json")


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


def require_fetched(before: Tracked, after: Tracked, changed: Set[str]) -> None:
    """After discovery: refuse to judge a change that can depend on a file that a partial clone lacks."""
    commit = before.commit[:12]
    for path in sorted(before.missing - after.missing):
        if path in changed:
            raise InputError(
                f"cannot compare with {commit}: this partial clone lacks that version of {shown(path)}; "
                f"`git diff {commit}` fetches what is needed"
            )
    for path in sorted(after.missing):
        if any(_can_depend_on(path, other) for other in changed):
            raise InputError(
                f"cannot tell what this change does: {shown(path)} is not in this partial clone; "
                "add its folder to the sparse checkout"
            )


def _can_depend_on(unread: str, changed: str) -> bool:
    folder, name = os.path.split(unread)
    if name in CONFIG_NAMES and may_be_source(changed):
        return True
    can_import = name.endswith(SCRIPT_EXTENSIONS) or name.startswith(("tsconfig", "jsconfig"))
    if can_import and changed.endswith(IMPORTABLE):
        return True
    return changed == unread or (name in CONFIG_NAMES and is_within(changed, folder))


def touched(before: Project, after: Project) -> Touched:
    """A check is touched if it reads other files than before, or if one of those that it reads differs."""

    def differ(old: Set[str], new: Set[str]) -> bool:
        return old != new or any(
            before.snapshot.version(path) != after.snapshot.version(path) for path in new
        )

    def is_touched(old: Target | None, new: Target) -> bool:
        if old is None or differ(old.source.inputs, new.source.inputs):
            return True
        return (old.source.serving, old.facts, _demands(old)) != (
            new.source.serving,
            new.facts,
            _demands(new),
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
        if is_touched(before.targets.get(path), new) or not configs.isdisjoint(new.configs)
    }
    return Touched(configs, targets)


def _demands(target: Target) -> object:
    """Equal for two versions of a source that have the same config, expectations and ignored rules."""
    return (
        target.config and target.config.path,
        {(assignment.key, assignment.is_on_the_build) for assignment in target.assignments},
        target.ignored,
    )


def gone(before: Project, after: Project) -> dict[str, Target]:
    """The earlier targets whose files are no more."""
    return {path: target for path, target in before.targets.items() if _is_gone(target.source, after)}


def _is_gone(source: Source, after: Project) -> bool:
    path = source.path
    if path in after.targets or not _has_the_right_name(path):
        return False
    if not after.snapshot.has(path) or after.snapshot.is_folder(path):
        return True
    # A program can still be there, but no longer make a robots.txt.
    is_text = source.is_text and not is_program(os.path.basename(path))
    return not is_text and not after.is_excluded(path) and path not in after.unreadable


def changed(before: Project, after: Project) -> list[Versions]:
    """Each source with its earlier self, also across a move. Built output has no history, and is left out."""
    deleted = {path: old.source for path, old in gone(before, after).items() if not old.source.serving.lost}
    found = []
    for path, target in after.targets.items():
        if not _has_the_right_name(path) or after.snapshot.is_built(path):
            continue
        old, new = _earlier_self(before, target), target.source
        # A file that stops or starts being served is, to crawlers, deleted or added.
        if old and bool(old.serving.lost) == bool(new.serving.lost):
            found.append(Versions(old, new))
        elif not new.serving.lost:
            found.append(Versions(None, new))
        elif old:
            deleted[path] = old
    # A file that the deploy now copies over another has taken that one's place.
    replaced = {after.targets[path].source.serving.winner: path for path in deleted if path in after.targets}
    for number, (_, new_source) in enumerate(found):
        if new_source and new_source.serving.is_copied and new_source.path in replaced:
            found[number] = Versions(deleted.pop(replaced[new_source.path]), new_source)
    added = [versions.latest for versions in found if versions.old is None]
    moves = find_moves(added, list((_gone_anywhere(before, after) | deleted).values())) if added else {}
    found = [versions._replace(old=versions.old or moves.get(versions.latest.path)) for versions in found]
    moved = {source.path for source in moves.values()}
    return found + [Versions(source, None) for path, source in deleted.items() if path not in moved]


def _has_the_right_name(path: str) -> bool:
    """Crawlers never ask for a misnamed file, so to them it is no file."""
    return not is_misnamed(os.path.basename(path))


def _earlier_self(before: Project, target: Target) -> Source | None:
    path = target.source.path
    old = before.targets.get(path)
    if old and old.setup.templates == target.setup.templates:
        return old.source
    if not target.source.is_text and not may_be_source(path) and path not in before.named:
        return None  # a config or a server, which made no robots.txt then
    try:
        before.snapshot.confine(path, target.setup.root)
        return read_source(before.snapshot, path, target.setup)
    except NotInClone as error:
        return unseen_source(path, str(error))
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

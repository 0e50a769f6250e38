"""Pairing today's files with their versions in an earlier commit."""

from __future__ import annotations

import os

from robots_lint._typing import NamedTuple
from robots_lint.project import files
from robots_lint.project.discovery import Selection
from robots_lint.project.git import Git, GitError
from robots_lint.project.workspace import CONFIG_NAMES, git_root, left_with_its_config
from robots_lint.protocol.content import has_agent_line
from robots_lint.protocol.names import ROBOTS_TXT, is_misnamed, may_be_robots


class Versions(NamedTuple):
    """None stands for no file, which allows everything."""

    path: str
    old: bytes | None
    new: bytes | None
    old_path: str = ""  # set where the file moved
    with_config: bool = False  # it was deleted together with a config above it


def versions_since(
    ref: str, selection: Selection, today: dict[str, bytes]
) -> tuple[list[Versions], list[str]]:
    """The versions of each file, and the files that git has no history of since it ignores them."""
    places = [*(folder for folder, _ in selection.scanned), *map(os.path.dirname, selection.named)]
    root = git_root(places[0])
    if root is None:
        raise GitError("this folder is in no git repository")
    git = Git(root)
    commit = git.commit(ref)
    # Crawlers never ask for a misnamed file, so to them it is no file.
    today = {path: data for path, data in today.items() if not is_misnamed(os.path.basename(path))}
    before = git.files_at(commit)
    unlisted = _no_longer_found(git, commit, before, selection, today)
    gone = {path: old for path, old in unlisted.items() if not os.path.exists(path) or git.ignores(path)}
    # A variant that lost its User-agent line is no longer discovered, but it has changed.
    emptied = [path for path in unlisted if path not in gone and _is_selected(path, selection)]
    found, ignored = [], []
    for path, new in today.items():
        old = git.read(commit, path) if files.is_within(path, root) else None
        if old is None and git.ignores(path):
            ignored.append(path)
        elif old is None and (source := _moved_from(path, new, gone)):
            found.append(Versions(path, gone.pop(source), new, source))
        else:
            found.append(Versions(path, old, new))
    for path in emptied:
        files.confine(path, root)
        found.append(Versions(path, unlisted[path], files.read(path)))
    configs = [path for path in before if os.path.basename(path) in CONFIG_NAMES and not os.path.exists(path)]
    for path, old in gone.items():
        if _is_selected(path, selection):
            found.append(Versions(path, old, None, with_config=left_with_its_config(path, configs)))
    return found, ignored


def _no_longer_found(
    git: Git, commit: str, before: list[str], selection: Selection, today: dict[str, bytes]
) -> dict[str, bytes]:
    """The commit's robots.txt files that are not among today's."""
    named = {*selection.named, *(glob.base for config in selection.configs for glob in config.named)}
    found = {}
    for path in before:
        name = os.path.basename(path)
        if path in today or is_misnamed(name) or not (may_be_robots(name) or path in named):
            continue
        data = git.read(commit, path)
        if data is not None and (name == ROBOTS_TXT or path in named or has_agent_line(data)):
            found[path] = data
    return found


def _is_selected(path: str, selection: Selection) -> bool:
    return path in selection.named or any(
        files.is_within(path, folder) and not any(glob.matches(path) for glob in excluded)
        for folder, excluded in selection.scanned
    )


def _moved_from(path: str, data: bytes, gone: dict[str, bytes]) -> str | None:
    """A vanished file of the same name that shares half its lines with this one."""
    lines = set(data.splitlines())

    def likeness(source: str) -> float:
        old = set(gone[source].splitlines())
        return len(lines & old) / max(min(len(lines), len(old)), 1)

    namesakes = [source for source in gone if os.path.basename(source) == os.path.basename(path)]
    best = max(namesakes, key=likeness, default=None)
    return best if best and likeness(best) >= 0.5 else None

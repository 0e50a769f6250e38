"""The paths and globs of a config. `*` stays within a name, and `**` crosses folders."""

import os
from typing import NamedTuple

from robots_lint.expectations.claims import Origin
from robots_lint.files.paths import is_within
from robots_lint.files.snapshot import Snapshot
from robots_lint.protocol.patterns import matches


class PathGlob(NamedTuple):
    text: str
    base: str  # the absolute path before the first name with a star
    rest: tuple[str, ...]
    origin: Origin

    def matches(self, path: str) -> bool:
        """Whether the glob matches the path or a folder above it."""
        if not is_within(path, self.base):
            return False
        names = [name for name in path[len(self.base) :].split(os.sep) if name]
        reached = {0}
        for part in self.rest:
            if part == "**":
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {i + 1 for i in reached if i < len(names) and matches(part.split("*"), names[i])}
            if not reached:
                return False
        return True

    def names(self, path: str) -> bool:
        """Whether the glob picks this file by its name, rather than as one of a folder's files."""
        if not self.rest:
            return path == self.base
        last = self.rest[-1]
        return (
            bool(last.strip("*")) and self.matches(path) and matches(last.split("*"), os.path.basename(path))
        )


def parse_glob(snapshot: Snapshot, text: str, folder: str, origin: Origin) -> PathGlob:
    parts = text.replace("\\", "/").split("/")
    fixed = next((index for index, part in enumerate(parts) if "*" in part), len(parts))
    base = snapshot.locate(os.path.join(folder, "/".join(parts[:fixed])))
    rest = tuple(part for part in parts[fixed:] if part)
    return PathGlob(text, snapshot.resolve(base) if snapshot.is_folder(base) else base, rest, origin)

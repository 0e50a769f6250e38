"""Which page of a site to read next, so that a small sample covers all of its sections."""

import re
from collections import deque
from collections.abc import Iterable

_LOCALE = re.compile(r"/[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=/)")
_PAGE_EXTENSIONS = ("html", "htm", "php", "asp", "aspx", "jsp")
_LONGEST_PATH = 2048  # that a sitemap can list


class Frontier:
    """Sections take turns. A section's listed pages and its linked ones count as two."""

    def __init__(self) -> None:
        self._known: set[tuple[str, bool]] = set()
        self._queues: dict[tuple[str, bool], deque[str]] = {}
        self._turns: deque[tuple[str, bool]] = deque()

    def add(self, paths: Iterable[str], *, are_listed: bool = False) -> None:
        for path in paths:
            if (path, are_listed) in self._known or len(path) > _LONGEST_PATH:
                continue
            self._known.add((path, are_listed))
            section = _section(path), are_listed
            if section not in self._queues:
                self._queues[section] = deque()
                self._turns.append(section)
            self._queues[section].append(path)

    def take(self) -> str | None:
        if not self._turns:
            return None
        section = self._turns.popleft()
        path = self._queues[section].popleft()
        if self._queues[section]:
            self._turns.append(section)
        else:
            del self._queues[section]
        return path

    def is_listed(self, path: str) -> bool:
        return (path, True) in self._known

    @property
    def paths(self) -> set[str]:
        return {path for path, _ in self._known}


def _section(path: str) -> str:
    """Downloads, and URLs with a query, can be endless and say little. So each kind is one section."""
    if "?" in path:
        return "?"
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    if dot and extension.isalnum() and extension.lower() not in _PAGE_EXTENSIONS:
        return "."
    if locale := _LOCALE.match(path):
        path = path[locale.end() :]
    folder, slash, _ = path.strip("/").partition("/")
    return folder if slash else "/"

"""Each distinct path of long lists with its clicks and requests, in bounded memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from robots_lint.analysis.costs import Visits
from robots_lint.errors import InputError

_ROOM = 24 << 20  # bytes
_BYTES_AN_ENTRY = 150


class Totals:
    """What outgrows its room moves to a temporary database, which SQLite keeps on disk and removes."""

    def __init__(self, visits: Iterable[Visits]) -> None:
        self._held: dict[str, tuple[int, int]] = {}
        self._database: sqlite3.Connection | None = None
        held, used = self._held, 0
        for path, clicks, requests in visits:
            if known := held.get(path):
                held[path] = known[0] + clicks, known[1] + requests
                continue
            held[path] = clicks, requests
            used += _BYTES_AN_ENTRY + len(path)
            if used > _ROOM:
                self._spill()
                used = 0
        if self._database:
            self._spill()

    def __del__(self) -> None:
        if self._database:
            self._database.close()

    def __bool__(self) -> bool:
        return bool(self._held or self._database)

    def __iter__(self) -> Iterator[Visits]:
        if self._database is None:
            yield from self._in_memory()
            return
        with _on_disk():
            yield from self._database.execute(
                "SELECT path, sum(clicks), sum(requests) FROM visits GROUP BY path"
            )

    def _in_memory(self) -> Iterator[Visits]:
        return ((path, clicks, requests) for path, (clicks, requests) in self._held.items())

    def _spill(self) -> None:
        with _on_disk():
            if self._database is None:
                self._database = sqlite3.connect("")
                self._database.execute("CREATE TABLE visits (path, clicks, requests)")
            with self._database:
                self._database.executemany("INSERT INTO visits VALUES (?, ?, ?)", self._in_memory())
        self._held.clear()


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise InputError(f"cannot count so many URLs in the folder for temporary files: {error}") from None

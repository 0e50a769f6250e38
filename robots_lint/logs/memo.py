"""A cache for the few values that a log repeats on line after line."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_COST_OF_AN_ENTRY = 150  # bytes, as the room is


class Memo(dict[str, Value]):
    """Unlike `lru_cache`, it is bounded by the size of its keys, which a visitor chooses."""

    def __init__(self, compute: Callable[[str], Value], room: int = 2_000_000) -> None:
        self._compute, self._room, self._used = compute, room, 0

    def __missing__(self, key: str) -> Value:
        if self._used > self._room:
            self.clear()
            self._used = 0
        self._used += key.__sizeof__() + _COST_OF_AN_ENTRY
        value = self[key] = self._compute(key)
        return value

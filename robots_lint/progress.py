"""How long work reports its progress, without knowing of any terminal."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

_Item = TypeVar("_Item")


class Watch(Protocol):
    """Passes on the items of a named list, and can show how many have passed."""

    def __call__(self, name: str, items: Iterable[_Item], /) -> Iterable[_Item]: ...


def unwatched(name: str, items: Iterable[_Item], /) -> Iterable[_Item]:
    return items

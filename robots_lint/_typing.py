"""The two names of `typing` that the package needs at run time.

Importing `typing` costs a third of a bare interpreter's start, and start-up is most of a run.
"""

from __future__ import annotations

from collections import namedtuple

__all__ = ["TYPE_CHECKING", "NamedTuple"]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class _Builder(type):
        def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, object]) -> type:
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = list(body["__annotations__"])
            defaults = [body.pop(field) for field in fields if field in body]
            built = namedtuple(name, fields, defaults=defaults)
            for key, member in body.items():
                setattr(built, key, member)
            return built

    class NamedTuple(metaclass=_Builder):
        pass

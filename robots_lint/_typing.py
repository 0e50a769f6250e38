"""The two names of `typing` that the package needs at run time.

Start-up is most of a run. Importing `typing`, and compiling a constructor for each named tuple as
`collections.namedtuple` does, would together cost over half of a bare interpreter's start.
"""

from __future__ import annotations

from collections import namedtuple

__all__ = ["TYPE_CHECKING", "NamedTuple"]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import NamedTuple
else:
    # Its fast field getters work on any tuple.
    _Widest = namedtuple("_Widest", list("abcdefghijklmnop"))

    class _Builder(type):
        def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, object]) -> type:
            fields = tuple(body.get("__annotations__", ()))
            defaults = {field: body[field] for field in fields if field in body}
            body |= {field: getattr(_Widest, _Widest._fields[index]) for index, field in enumerate(fields)}
            body |= {
                "__slots__": (),
                "__match_args__": fields,
                "_fields": fields,
                "_field_defaults": defaults,
            }
            return super().__new__(cls, name, bases, body)

    class NamedTuple(tuple, metaclass=_Builder):
        def __new__(cls, *values: object, **named: object) -> NamedTuple:
            if named or len(values) != len(cls._fields):
                rest, given = cls._fields[len(values) :], cls._field_defaults | named
                if len(values) > len(cls._fields) or not named.keys() <= set(rest) <= given.keys():
                    raise TypeError(f"{cls.__name__} takes the fields {', '.join(cls._fields)}")
                values += tuple(map(given.get, rest))
            return tuple.__new__(cls, values)

        def _asdict(self) -> dict[str, object]:
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, **changes: object) -> NamedTuple:
            return type(self)(*(self._asdict() | changes).values())

        def __getnewargs__(self) -> tuple[object, ...]:
            return tuple(self)

        def __repr__(self) -> str:
            return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"

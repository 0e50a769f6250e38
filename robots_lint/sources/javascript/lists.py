"""The methods of arrays and sets that are modelled. Each gives NOT_MODELLED for what it cannot work out."""

from collections.abc import Callable, Iterator

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.heap import Heap
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Members,
    Spread,
    holds,
    is_whole,
    joined,
    to_text,
)
from robots_lint.sources.javascript.strings import slice_bounds
from robots_lint.sources.javascript.uses import takes_third_argument
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Unknown, literal, plain

# All that exist, modelled or not.
ARRAY_METHODS = """at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap
    forEach includes indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice
    toReversed toSorted toSpliced unshift values with""".split()
SET_METHODS = """add clear delete difference entries forEach has intersection isDisjointFrom isSubsetOf isSupersetOf
    keys symmetricDifference union values""".split()

CHANGING_METHODS = "add clear copyWithin delete fill pop push reverse shift sort splice unshift".split()
_SEARCHING = ("find", "findIndex", "findLast", "findLastIndex", "some", "every", "forEach")


class _Changed(Exception):
    """A callback has shortened the list that it runs over, or let it escape."""


class ListCall:
    """One call of a method."""

    def __init__(
        self,
        run: Run,
        heap: Heap,
        span: Span,
        call: Callable[[object, list[object]], object],
        equal: Callable[[object, object], bool],
    ) -> None:
        self._run, self._heap, self._span, self._call, self._equal = run, heap, span, call, equal

    def result(self, items: list[object], name: str, args: list[object]) -> object:
        self._run.budget.spend(len(items) // 4)
        if name in CHANGING_METHODS and not self._heap.admits(items, args, self._span):
            return NOT_MODELLED
        try:
            if isinstance(items, Members):
                return self._of_set(items, name, args) if is_whole([*items, *args]) else NOT_MODELLED
            return self._of_array(items, name, args)
        except _Changed:
            return NOT_MODELLED

    def _of_set(self, members: Members, name: str, args: list[object]) -> object:
        if name == "clear":
            members.clear()
            return UNDEFINED
        if name not in ("add", "has", "delete", "forEach") or len(args) != 1:
            return NOT_MODELLED
        if name == "forEach":
            return self._visit_set(members, args[0])
        index = self._index_of(members, args[0])
        if name == "add":
            if index < 0:
                members.append(args[0])
            return members
        if name == "delete" and index >= 0:
            del members[index]
        return index >= 0

    def _visit_set(self, members: Members, callback: object) -> object:
        before = list(members)
        for member in before:
            self._call(callback, [member, member, members])
            if members != before:
                raise _Changed
        return UNDEFINED

    def _of_array(self, items: list[object], name: str, args: list[object]) -> object:
        """These also work where some of the items are not known."""
        if name in ("push", "unshift"):
            items[:] = [*items, *args] if name == "push" else [*args, *items]
            return len(items) if is_whole(items) else self._unknown_about(items)
        if name == "concat":
            return flattened(self._run, [items, *args])
        if not is_whole(args):
            return NOT_MODELLED
        if name in ("join", "toString"):
            has_separator = name == "join" and args and args[0] is not UNDEFINED
            separator = to_text(self._run, args[0], self._span) if has_separator else literal(",", self._span)
            return joined(self._run, items, separator, self._span)
        if name == "flat" and not args:
            return flattened(self._run, items)
        if name in ("map", "flatMap", "filter") and len(args) == 1:
            return self._transformed(items, name, args[0])
        return self._of_whole_array(items, name, args) if is_whole(items) else NOT_MODELLED

    def _unknown_about(self, items: list[object]) -> Unknown:
        return self._heap.fresh(next(item.cause for item in items if isinstance(item, Spread)))

    def _of_whole_array(self, items: list[object], name: str, args: list[object]) -> object:
        if name in ("includes", "indexOf") and len(args) == 1:
            index = self._index_of(items, args[0])
            return index if name == "indexOf" else index >= 0
        if name in _SEARCHING and len(args) == 1:
            return self._searched(items, name, args[0])
        if name in ("reduce", "reduceRight") and len(args) in (1, 2):
            visited = self._visited(items, backwards=name == "reduceRight")
            total = args[1] if len(args) == 2 else next(visited)[1]
            for index, item in visited:
                total = self._call(args[0], [total, item, index, items])
            return total
        if name == "at" and len(args) == 1 and type(args[0]) is int:
            return items[args[0]] if -len(items) <= args[0] < len(items) else UNDEFINED
        if name == "slice" and (bounds := slice_bounds(args, len(items))):
            return items[bounds[0] : bounds[1]]
        if name in ("pop", "shift"):
            return items.pop(-1 if name == "pop" else 0) if items else UNDEFINED
        if name == "splice":
            return _spliced(items, args)
        if name in ("reverse", "toReversed", "sort", "toSorted") and not args:
            return self._reordered(items, name)
        return NOT_MODELLED

    def _index_of(self, items: list[object], wanted: object) -> int:
        return next((index for index, item in enumerate(items) if self._equal(wanted, item)), -1)

    def _visited(self, items: list[object], *, backwards: bool = False) -> Iterator[tuple[int, object]]:
        indexes, had_escaped = range(len(items)), self._heap.has_escaped(items)
        for index in reversed(indexes) if backwards else indexes:
            yield index, items[index]
            if len(items) < len(indexes) or self._heap.has_escaped(items) != had_escaped:
                raise _Changed

    def _transformed(self, items: list[object], name: str, callback: object) -> list[object]:
        results: list[object] = []
        position: object = None  # stays None while the index is known
        for index, item in self._visited(items):
            if isinstance(item, Spread):
                # The callback runs any number of times here.
                reached = [callback, items] if _gets_the_list(callback) else [callback]
                cause = self._heap.escape(reached, item.cause)
                results.append(Spread(cause))
                position = self._heap.fresh(cause)
                continue
            value = self._call(callback, [item, position or index, items])
            if name == "map":
                results.append(value)
            elif name == "flatMap":
                results += flattened(self._run, [value])
            elif holds(self._run, value):
                results.append(item)
        return results

    def _searched(self, items: list[object], name: str, callback: object) -> object:
        for index, item in self._visited(items, backwards=name.startswith("findLast")):
            value = self._call(callback, [item, index, items])
            if name == "forEach" or holds(self._run, value) == (name == "every"):
                continue
            if name in ("some", "every"):
                return name == "some"
            return index if name.endswith("Index") else item
        return {"some": False, "every": True, "findIndex": -1, "findLastIndex": -1}.get(name, UNDEFINED)

    def _reordered(self, items: list[object], name: str) -> object:
        if name in ("reverse", "toReversed"):
            ordered = items[::-1]
        elif all(word is not None and word.isascii() for word in map(plain, items)):
            ordered = sorted(items, key=lambda item: plain(item) or "")
        else:
            return NOT_MODELLED
        if name.startswith("to"):
            return ordered
        items[:] = ordered
        return items


def _gets_the_list(callback: object) -> bool:
    if isinstance(callback, Function):
        return takes_third_argument(callback.node)
    return not (isinstance(callback, Unknown) and callback.key in ("Boolean", "String"))


def _spliced(items: list[object], args: list[object]) -> object:
    bounds = slice_bounds(args[:1], len(items))
    count = args[1] if len(args) > 1 else len(items)
    if not args or bounds is None or type(count) is not int:
        return NOT_MODELLED
    replaced = slice(bounds[0], bounds[0] + max(count, 0))
    removed = items[replaced]
    items[replaced] = args[2:]
    return removed


def flattened(run: Run, items: list[object]) -> list[object]:
    result: list[object] = []
    for item in map(run.known, items):
        if type(item) is list:
            result += item
        else:
            result.append(Spread(item) if isinstance(item, Unknown) else item)
    run.budget.spend(len(result) // 4)
    return result

"""The methods of strings and lists that are modelled."""

import re
from collections.abc import Callable

from robots_lint.sources.javascript.literals import to_regex
from robots_lint.sources.javascript.objects import UNDEFINED, Members, Pattern, Spread, holds, joined, to_text
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.strings import replace, split
from robots_lint.sources.symbolic.values import Span, Text, Unknown, literal, plain
from robots_lint.text import encode

NOT_MODELLED = object()

Call = Callable[[object, list[object]], object]
Equal = Callable[[object, object], bool]


def string_method(run: Run, text: Text, name: str, args: list[object], span: Span) -> object:
    words = [plain(run.known(arg)) for arg in args]
    if name in ("toString", "valueOf"):
        return text
    if name in ("trim", "trimStart", "trimEnd"):
        trimmed = text.stripped(left=name != "trimEnd", right=name != "trimStart")
        # JavaScript trims other white space too, such as the no-break space.
        edges = trimmed.data.decode("utf-8", "replace")
        return (
            trimmed
            if edges == edges.strip().strip("\ufeff") or trimmed.data != trimmed.data.strip()
            else NOT_MODELLED
        )
    if name == "concat":
        return run.join([text, *(to_text(run, arg, span) for arg in args)], span)
    if name in ("replace", "replaceAll") and len(args) == 2 and words[1] is not None and "$" not in words[1]:
        pattern, most = (
            _pattern(run, text, args[0]),
            None if name == "replaceAll" or "g" in getattr(args[0], "flags", "") else 1,
        )
        return replace(text, pattern, to_text(run, args[1], span), run, most) if pattern else NOT_MODELLED
    if name == "split" and words == ["\n"]:
        return list(split(text, re.compile(b"\n"), run))
    first = text.pieces[0] if text.pieces else None
    if (
        name == "startsWith"
        and len(words) == 1
        and words[0]
        and first
        and not first.hole
        and len(first.data) >= len(encode(words[0]))
    ):
        return first.data.startswith(encode(words[0]))
    return NOT_MODELLED if text.holes else _on_known_text(run, text, name, args, words)


def _on_known_text(run: Run, text: Text, name: str, args: list[object], words: list[str | None]) -> object:
    word = words[0] if len(words) == 1 else None
    if word is not None and name in ("includes", "startsWith", "endsWith"):
        data, part = text.data, encode(word)
        return {
            "includes": part in data,
            "startsWith": data.startswith(part),
            "endsWith": data.endswith(part),
        }[name]
    if word and name == "split":
        return list(split(text, re.compile(re.escape(encode(word))), run))
    if not text.data.isascii():
        return NOT_MODELLED
    if name in ("toLowerCase", "toUpperCase"):
        return literal(text.data.lower() if name == "toLowerCase" else text.data.upper(), text.span)
    if name == "slice" and (bounds := _bounds(args, len(text.data))):
        return text.cut(*bounds)
    return NOT_MODELLED


def _bounds(args: list[object], size: int) -> tuple[int, int] | None:
    if len(args) > 2 or not all(type(arg) is int for arg in args):
        return None
    start, end, _ = slice(*[*args, None, None][:2]).indices(size)
    return start, max(start, end)


def _pattern(run: Run, text: Text, value: object) -> re.Pattern[bytes] | None:
    """None where a match could depend on an unknown value, or on how the languages count characters."""
    word = plain(run.known(value))
    pattern = (
        to_regex(value)
        if isinstance(value, Pattern)
        else re.compile(re.escape(encode(word)))
        if word
        else None
    )
    if pattern is None or (
        isinstance(value, Pattern) and not (text.data.isascii() and b"\r" not in text.data)
    ):
        return None
    run.budget.spend(len(text.data) ** 2 // 2000 if isinstance(value, Pattern) else 1)
    if text.holes and (
        b"\n" not in text.data
        or any(text.cut(m.start(), m.start() + 1).holes for m in pattern.finditer(text.data) if m[0])
    ):
        return None
    return pattern


def list_method(
    run: Run, items: list[object], name: str, args: list[object], span: Span, call: Call, equal: Equal
) -> object:
    run.budget.spend(len(items) // 4)
    is_whole = not any(isinstance(item, Spread) for item in items)
    if isinstance(items, Members):
        if name == "add" and len(args) == 1 and is_whole:
            items.extend([] if any(equal(item, args[0]) for item in items) else args)
            return items
        name = {"has": "includes", "forEach": "forEach"}.get(name, "")
    if name == "join":
        return joined(
            run,
            items,
            to_text(run, args[0], span) if args and args[0] is not UNDEFINED else literal(",", span),
            span,
        )
    if name in ("concat", "flat") and (name == "concat" or not args):
        return flattened(run, [items, *args] if name == "concat" else items)
    if name in ("push", "unshift"):
        items[:] = [*items, *args] if name == "push" else [*args, *items]
        return len(items) if is_whole else UNDEFINED
    if name in ("map", "flatMap", "filter") and len(args) == 1:
        return _transformed(run, items, name, args[0], call, is_whole)
    return _on_whole_list(run, items, name, args, call, equal) if is_whole else NOT_MODELLED


def flattened(run: Run, items: list[object]) -> list[object]:
    known = map(run.known, items)
    result = [
        each
        for item in known
        for each in (item if type(item) is list else [Spread(item) if isinstance(item, Unknown) else item])
    ]
    run.budget.spend(len(result) // 4)
    return result


def _transformed(
    run: Run, items: list[object], name: str, function: object, call: Call, is_whole: bool
) -> list[object]:
    results: list[object] = []
    for number, item in enumerate(list(items)):
        if isinstance(item, Spread):
            results.append(item)
            continue
        spread = (
            next((each.cause for each in items if isinstance(each, Spread)), None) if not is_whole else None
        )
        value = call(function, [item, spread._replace(volatile=True) if spread else number, items])
        results += [item] * holds(run, value) if name == "filter" else [value]
    return flattened(run, results) if name == "flatMap" else results


def _on_whole_list(
    run: Run, items: list[object], name: str, args: list[object], call: Call, equal: Equal
) -> object:
    if name == "includes" and len(args) == 1:
        return any(equal(args[0], item) for item in items)
    if name in ("forEach", "some", "every", "find") and len(args) == 1:
        for number, item in enumerate(list(items)):
            value = call(args[0], [item, number, items])
            if name != "forEach" and holds(run, value) != (name == "every"):
                return item if name == "find" else name == "some"
        return {"some": False, "every": True}.get(name, UNDEFINED)
    if name == "slice" and (bounds := _bounds(args, len(items))):
        return items[bounds[0] : bounds[1]]
    words = [plain(item) or "\x80" for item in items]
    if name in ("sort", "toSorted") and not args and all(word.isascii() for word in words):
        ordered = sorted(items, key=lambda item: plain(item) or "")
        items[:] = ordered if name == "sort" else items
        return items if name == "sort" else ordered
    return NOT_MODELLED

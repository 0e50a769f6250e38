"""The methods of strings that are modelled. Each gives NOT_MODELLED for arguments that it cannot work out."""

import re
from collections.abc import Iterable
from itertools import islice

from robots_lint.protocol.lines import Span
from robots_lint.sources.javascript.objects import NOT_MODELLED, UNDEFINED, RegExp, to_text
from robots_lint.sources.javascript.regexes import compile_regex
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Text, Unknown, literal, plain
from robots_lint.text import decode, encode

# All that exist, modelled or not.
STRING_METHODS = """at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf
    localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice split startsWith
    substr substring toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft
    trimRight trimStart anchor big blink bold fixed fontcolor fontsize italics link small strike sub sup""".split()
# They give pieces of their string, so that a fix to a literal shows in their result.
REARRANGING = "toString valueOf trim trimStart trimEnd concat replace replaceAll split".split()

ORIGIN_KEYS = ("<protocol>", "<host>")  # of the unknown parts of a request's URL

_MOST_REPEATS = 1000

_Match = list[tuple[int, int] | None]  # the start and end of the whole, and then of each group


def string_method(run: Run, text: Text, name: str, args: list[object], span: Span) -> object:
    run.budget.spend(len(text.data) // 256 + len(text.pieces) // 8)
    if name in ("toString", "valueOf"):
        return text
    if name in ("trim", "trimStart", "trimEnd"):
        return _trimmed(text, left=name != "trimEnd", right=name != "trimStart")
    if name == "concat":
        return run.join([text, *(to_text(run, arg, span) for arg in args)], span)
    if name in ("replace", "replaceAll") and len(args) == 2 and isinstance(args[1], Text):
        return _replaced(run, text, args[0], args[1], every=name == "replaceAll")
    if name == "split" and len(args) == 1:
        return _split(run, text, args[0])
    if name == "split" and len(args) == 2 and type(args[1]) is int and args[1] >= 0:
        parts = _split(run, text, args[0])
        return parts[: args[1]] if isinstance(parts, list) else parts
    word = plain(args[0]) if len(args) == 1 else None
    if text.holes:
        return NOT_MODELLED if word is None else _test_of_known_parts(text, name, encode(word))
    if name == "match" and len(args) == 1 and isinstance(args[0], RegExp):
        return regex_match(run, args[0], text)
    if name == "repeat" and len(args) == 1 and type(args[0]) is int and 0 <= args[0] <= _MOST_REPEATS:
        return run.join([literal(text.data, text.span)] * args[0], span)
    if word is not None and name in ("includes", "startsWith", "endsWith"):
        string = decode(text.data)
        found = {
            "includes": word in string,
            "startsWith": string.startswith(word),
            "endsWith": string.endswith(word),
        }
        return found[name]
    # The two languages count other characters differently.
    return _ascii_method(text, name, args) if text.data.isascii() else NOT_MODELLED


def _test_of_known_parts(text: Text, name: str, word: bytes) -> object:
    first, last = text.pieces[0], text.pieces[-1]
    if name == "startsWith" and not first.hole and len(first.data) >= len(word):
        return first.data.startswith(word)
    if name == "endsWith" and not last.hole and len(last.data) >= len(word):
        return last.data.endswith(word)
    if name == "includes" and any(word in piece.data for piece in text.pieces if not piece.hole):
        return True
    is_path_in_url = word.startswith(b"/") and all(hole.key in ORIGIN_KEYS for hole in text.holes)
    return False if name in ("includes", "endsWith") and is_path_in_url else NOT_MODELLED


def is_request_host(value: object) -> bool:
    """The host that a crawler asks for is not known. But it is never empty, is in lower case, and has no port."""
    return isinstance(value, Unknown) and value.key == ORIGIN_KEYS[1]


def _ascii_method(text: Text, name: str, args: list[object]) -> object:
    if name == "toLowerCase":
        return literal(text.data.lower(), text.span)
    if name == "toUpperCase":
        return literal(text.data.upper(), text.span)
    if name == "slice" and (bounds := slice_bounds(args, len(text.data))):
        return text.cut(*bounds)
    numbers = [max(arg, 0) for arg in args if type(arg) is int]
    if (
        name == "substring"
        and len(numbers) == len(args)
        and (bounds := slice_bounds([*sorted(numbers)], len(text.data)))
    ):
        return text.cut(*bounds)
    first = args[0] if len(args) == 1 else None
    if name == "lastIndexOf" and isinstance(first, Text) and not first.holes:
        return text.data.rfind(first.data)
    if name == "indexOf" and isinstance(first, Text) and not first.holes:
        return text.data.find(first.data)
    return NOT_MODELLED


def slice_bounds(args: list[object], size: int) -> tuple[int, int] | None:
    numbers = [arg for arg in args if type(arg) is int]
    if len(numbers) != len(args) or len(args) > 2:
        return None
    start = numbers[0] if numbers else 0
    end = numbers[1] if len(numbers) == 2 else size
    start, end, _ = slice(start, end).indices(size)
    return start, max(start, end)


def _trimmed(text: Text, *, left: bool, right: bool) -> object:
    trimmed = text.stripped(left=left, right=right)
    string = decode(trimmed.data)
    edges = []
    if left:
        edges.append(string[:1])
    if right:
        edges.append(string[-1:])
    # JavaScript trims other white space too, such as the no-break space.
    return NOT_MODELLED if any(edge.isspace() or edge == "\ufeff" for edge in edges) else trimmed


def regex_test(run: Run, pattern: RegExp, subject: object) -> object:
    # With the flag g, a test goes on from where the last one ended.
    if "g" in pattern.flags or not isinstance(subject, Text) or subject.holes:
        return NOT_MODELLED
    matches = _matches(run, subject, pattern, 1)
    return NOT_MODELLED if matches is None else bool(matches)


def regex_match(run: Run, pattern: RegExp, subject: Text) -> object:
    """What `match` and `exec` give for a pattern without the flag g, and for any that does not match."""
    matches = _matches(run, subject, pattern, 1)
    if matches == []:
        return None
    if matches is None or "g" in pattern.flags:
        return NOT_MODELLED
    return [subject.cut(*group) if group else UNDEFINED for group in matches[0]]


def _matches(run: Run, text: Text, pattern: object, most: int | None) -> list[_Match] | None:
    """None where a match could depend on an unknown value, or on how the languages count characters."""
    found: Iterable[_Match]
    if isinstance(pattern, RegExp):
        regex = compile_regex(pattern.source, pattern.flags)
        if regex is None or not text.data.isascii() or b"\r" in text.data:
            return None
        found = regex.matches(text.data, run.budget)
    elif word := plain(pattern):
        run.budget.spend(1 + len(text.data) * len(word) // 20_000)
        found = ([match.span()] for match in re.finditer(re.escape(encode(word)), text.data))
    else:
        return None
    matches = []
    for match in islice(found, most):
        run.budget.spend(2)
        matches.append(match)
    if not text.holes:
        return matches
    # An unknown value is taken to be part of one line, so edits to the lines around it can be followed.
    starts = (match[0][0] for match in matches if match[0] and match[0][0] < match[0][1])
    is_by_line = b"\n" in text.data or plain(pattern) == "\n"
    return matches if is_by_line and not any(_is_in_hole(text, start) for start in starts) else None


def _is_in_hole(text: Text, offset: int) -> bool:
    return text.pieces[text.piece_at(offset)].hole is not None


def _split(run: Run, text: Text, separator: object) -> object:
    if text.holes and plain(separator) != "\n":
        return NOT_MODELLED
    matches = _matches(run, text, separator, None)
    if matches is None:
        return NOT_MODELLED
    parts, position = [], 0
    for whole, *groups in matches:
        if groups or whole is None or whole[0] == whole[1]:
            return NOT_MODELLED
        parts.append(text.cut(position, whole[0]))
        position = whole[1]
    return [*parts, text.cut(position, len(text.data))]


def _replaced(run: Run, text: Text, pattern: object, replacement: Text, *, every: bool) -> object:
    is_global = isinstance(pattern, RegExp) and "g" in pattern.flags
    if every and isinstance(pattern, RegExp) and not is_global:  # it throws
        return NOT_MODELLED
    matches = _matches(run, text, pattern, None if every or is_global else 1)
    if matches is None:
        return NOT_MODELLED
    parts, position = [], 0
    for match in matches:
        inserted = _substituted(text, match, replacement)
        if inserted is None or match[0] is None:
            return NOT_MODELLED
        parts += [text.cut(position, match[0][0]), *inserted]
        position = match[0][1]
    return run.join([*parts, text.cut(position, len(text.data))], text.span)


def _substituted(text: Text, match: _Match, replacement: Text) -> list[Text] | None:
    """The replacement, with `$&` and `$1` filled in."""
    parts, position = [], 0
    for reference in re.finditer(rb"\$([&$`'<]|\d+)", replacement.data):
        name = reference[1].replace(b"&", b"0")
        if reference[1] == b"0" or not name.isdigit() or len(name) > 1 or int(name) >= len(match):
            return None
        group = match[int(name)]
        parts += [replacement.cut(position, reference.start()), text.cut(*group) if group else Text()]
        position = reference.end()
    return [*parts, replacement.cut(position, len(replacement.data))]

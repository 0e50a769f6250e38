"""Helpers for the sentences that people read."""

from collections.abc import Iterable, Sequence

# Words from robots.txt itself, which are spelled most like their opposites.
_SYNONYMS = dict.fromkeys(("disallow", "disallowed", "deny", "denied"), "blocked")
_LONGEST_COPIED = 2100  # more than the longest URL that sitemaps take


def decode(data: bytes) -> str:
    """Decode without loss: each invalid byte becomes one character, which `visible` can show."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "surrogatepass")


def visible(text: str) -> str:
    """Escape control characters, invisible ones and invalid bytes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _escape(char) for char in text)


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return ascii(char)[1:-1]


def shorten(text: str, width: int = 100) -> str:
    return text if len(text) <= width else f"{text[: width - 23]}...{text[-20:]}"


def quote(text: str | bytes, width: int = 100) -> str:
    return f'"{visible(shorten(decode(text) if isinstance(text, bytes) else text, width))}"'


def in_full(text: str | bytes) -> str:
    """Quote what is to be copied into a file. A shortened path would match nothing."""
    return quote(text, _LONGEST_COPIED)


def count(number: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("x") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def join(words: Sequence[str], most: int = 4, last: str = "and") -> str:
    """`a, b and c`, or `a, b and 5 more` when there are more than `most`."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def within_edits(a: str, b: str, edits: int) -> bool:
    """Whether so many insertions, deletions, changes or swaps of neighbours turn `a` into `b`."""
    if a == b:
        return True
    if edits == 0 or abs(len(a) - len(b)) > edits:
        return False
    same = 0
    while a[same : same + 1] == b[same : same + 1]:
        same += 1
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return any(within_edits(x, y, edits - 1) for x, y in rests)


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The tail of an error message about an unknown name."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(_SYNONYMS.get(word.lower(), word[:100].lower()), by_lower, n=1)
    if close:
        return f"; did you mean {quote(by_lower[close[0]])}?"
    return f"; {otherwise}" if otherwise else ""

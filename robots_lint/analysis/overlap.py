"""The URLs that two globs share, as more globs."""

from collections.abc import Iterator

from robots_lint.analysis.budget import Budget
from robots_lint.protocol.patterns import matches, squeeze
from robots_lint.protocol.urls import ROBOTS_PATH, normalise


def is_url(glob: str) -> bool:
    """Whether a crawler could send this text, stars and all, and rules would apply to it."""
    return glob[:1] == "/" and glob != ROBOTS_PATH and normalise(glob) == glob


def regions(glob: str) -> list[str]:
    """The glob's URLs, as globs that start with `/`: a leading star may swallow that slash or not."""
    forms = ("/" + glob, glob[1:]) if glob[:1] == "*" else (glob,)
    return [form for form in forms if is_url(form)]


def overlaps(a: str, b: str, budget: Budget) -> Iterator[str]:
    """Globs whose union is exactly what `a` and `b` both match.

    Both are walked at once. A star either ends or swallows the other side's next character.
    """
    last_a, last_b = a.rfind("*"), b.rfind("*")
    tail_a, tail_b = a[last_a + 1 :], b[last_b + 1 :]
    if not (tail_a.endswith(tail_b) or tail_b.endswith(tail_a)):
        return
    finish = 1 + (len(a) + len(b)) // 16
    shared: list[str] = []
    stack = [(0, 0, 0, "")]
    while stack:
        i, j, length, char = stack.pop()
        shared[length:] = char
        start = i
        while i <= last_a and j <= last_b and a[i] == b[j] != "*":
            i, j = i + 1, j + 1
        shared += a[start:i]
        budget.spend(1 + (i - start) // 8)
        if i > last_a or j > last_b:
            # One side has no star left, so its text is the only way to end.
            budget.spend(finish)
            text, glob = (a[i:], b[j:]) if i > last_a else (b[j:], a[i:])
            if matches(glob.split("*"), text):
                yield squeeze("".join(shared) + text)
            continue
        length = len(shared)
        if a[i] == b[j]:
            stack += [(i, j + 1, length, "*"), (i + 1, j, length, "*")]
        elif a[i] == "*":
            stack += [(i + 1, j, length, ""), (i, j + 1, length, b[j])]
        elif b[j] == "*":
            stack += [(i, j + 1, length, ""), (i + 1, j, length, a[i])]

"""A source line as a terminal shows it, and the place of the carets under it."""

from unicodedata import category, east_asian_width

from robots_lint.text import visible

_BEFORE, _MARKED, _AFTER = 50, 80, 30
_WHOLE = 120


def snippet(line: str, start: int, end: int) -> tuple[str, int, int]:
    """The text, and the cells before and under the characters from `start` to `end`."""
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(line) > _WHOLE:
        before = before if len(before) <= _BEFORE else "..." + before[3 - _BEFORE :]
        marked = marked if len(marked) <= _MARKED else f"{marked[: _MARKED - 23]}...{marked[-20:]}"
        after = after if len(after) <= _AFTER else after[: _AFTER - 3] + "..."
    shown = [visible(part.replace("\t", "    ")) for part in (before, marked, after)]
    # Breaking up "##[" adds a character, which the carets must count.
    for index in (0, 1, 2):
        lead = "".join(shown[:index])[-5:]
        for opener in ("##[", "##vso["):
            shown[index] = (lead + shown[index]).replace(opener, opener[:-1] + "\\[")[len(lead) :]
    return "".join(shown).rstrip(), width(shown[0]), max(width(shown[1]), 1)


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if category(char) in ("Mn", "Me") else 1 + (east_asian_width(char) in "WF") for char in text)

"""The column of clicks, requests, views or sessions in an export, whatever its language, and the numbers in it."""

import re
from typing import NamedTuple

from robots_lint.analysis.costs import CLICKS, REQUESTS
from robots_lint.errors import InputError
from robots_lint.text import quote

_CLICKS = """clicks klicks klick klikken klikk klik clics clic cliques kliknięcia kliknutí t\u0131klamalar
    клики クリック数 点击次数 點擊 클릭수""".split()
_UNITS = {"requests": REQUESTS, "hits": REQUESTS, "views": "views", "sessions": "sessions"}
_METRICS = 4  # clicks, impressions, CTR and position
_NOTHING = ("", "-", "\u2013")
_DIRECTION_MARKS = dict.fromkeys((0x61C, 0x200E, 0x200F))
# Counts are whole, so a mark before three digits never starts a fraction. India groups by two further up.
_COUNT = re.compile(
    r"(\d{1,12}|\d{1,3}(?:[.,'\u2019\u066c\s]\d{2,3}){0,2}[.,'\u2019\u066c\s]\d{3})(?:[.,]00?)?"
)


class Weights(NamedTuple):
    column: int
    unit: str


def find_weights(titles: list[str], urls: int, rows: list[list[str]]) -> Weights | None:
    """`urls` is the URL column, and `rows` a sample. A comparison has the later period first, and that counts."""
    words = [title.lower().replace("_", " ").split() for title in titles]
    clicks = [column for column, title in enumerate(words) if title and title[-1] in _CLICKS]
    if clicks:
        # "Clicks" alone goes before a title such as "Last 28 days Clicks".
        return Weights(min(clicks, key=lambda column: len(words[column]) > 1), CLICKS)
    if urls == 0 and _is_performance_report(titles, rows):
        return Weights(1, CLICKS)
    for column, title in enumerate(words):
        if unit := _UNITS.get(" ".join(title)):
            return Weights(column, unit)
    return None


def _is_performance_report(titles: list[str], rows: list[list[str]]) -> bool:
    """Search Console's layout in any language: for each period, two counts, a percentage and a position."""
    periods, rest = divmod(len(titles) - 1, _METRICS)
    full = [row for row in rows if len(row) == len(titles) and "://" in row[0]]
    if not periods or rest or not full:
        return False
    click_rate = 1 + 2 * periods
    return all(
        _COUNT.fullmatch(row[1].translate(_DIRECTION_MARKS)) and re.search("[%\u066a]", row[click_rate])
        for row in full
    )


def read_count(cell: str, unit: str) -> int:
    if len(cell) < 12 and cell.isdecimal():
        return int(cell)
    text = cell.translate(_DIRECTION_MARKS).strip()
    if text in _NOTHING:
        return 0
    if match := _COUNT.fullmatch(text):
        return int(re.sub(r"\D", "", match[1]))
    raise InputError(
        f"{quote(cell)} is not a whole number of {unit}; write it in full, such as 1234 or 1,234"
    )

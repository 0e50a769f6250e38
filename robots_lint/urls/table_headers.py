"""The header row of a table, and which of its columns has the URLs."""

import csv
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from robots_lint.errors import InputError, Position
from robots_lint.text import join, quote

DELIMITERS = ",;\t|"
NAME_THE_COLUMN = "name the URL column with --column or the config key `column`"

_HEADERS = ("url", "address", "page", "top pages", "urls", "pages", "loc", "page url", "landing page", "path")
_ANALYTICS_HEADERS = (
    "page path",
    "page path and screen class",
    "page path + query string",
    "page path + query string and screen class",
    "page location",
    "landing page + query string",
)
_BANNER_LINES = 20
_ANALYTICS_ROWS = 5  # further down, the next table can have begun

_IsTitle = Callable[[str], bool]


class HeaderRow(NamedTuple):
    above: int  # how many lines are above it
    delimiter: str
    titles: list[str]
    column: int  # of the URLs
    rows: list[list[str]]  # those of the sample that are below it and are not blank


def find_header(name: str, sample: list[str], column: str | None) -> HeaderRow | None:
    """By the title that the user names; else by a usual one; else, in any language, by the URLs below it."""
    if column and (header := _titled(name, sample, [_plain_title(column)])):
        return header
    if header := _titled(name, sample, _HEADERS + _ANALYTICS_HEADERS):
        return header
    return (
        _translated_analytics_header(name, sample)
        if _has_analytics_banner(sample)
        else _above_urls(name, sample)
    )


def is_from_analytics(header: HeaderRow, sample: list[str]) -> bool:
    return _plain_title(header.titles[header.column]) in _ANALYTICS_HEADERS or _has_analytics_banner(sample)


def _has_analytics_banner(sample: list[str]) -> bool:
    """Google Analytics starts an export with ruled comments, which give its dates as 20261101."""
    comments = "".join(line for line in sample[:_BANNER_LINES] if line.lstrip('"').startswith("#"))
    return "# -----" in comments and re.search(r"\b20\d{6}\b", comments) is not None


def has_title(header: HeaderRow, title: str) -> bool:
    return _plain_title(header.titles[header.column]) == _plain_title(title)


def looks_like_url(cell: str) -> bool:
    return cell[:8].lower().startswith(("/", "http://", "https://"))


def is_filled(line: str) -> bool:
    """Whether a line is neither blank nor a comment."""
    text = clean(line)
    return bool(text) and not text.startswith("#")


def starts_with_url(lines: list[str]) -> bool:
    first = next(filter(is_filled, lines), "")
    return looks_like_url(clean(first).lstrip('"'))


def cell_at(row: list[str], column: int | None) -> str:
    """Empty where the row is too short."""
    return row[column] if column is not None and column < len(row) else ""


def clean(cell: str) -> str:
    return cell.strip().strip("\ufeff\u200b").strip()


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [clean(cell) for cell in cells]


def _plain_title(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").split())


def _titled(name: str, sample: list[str], known: Collection[str]) -> HeaderRow | None:
    def is_title(cell: str) -> bool:
        return _plain_title(cell) in known

    found = _row_with_title(sample, is_title)
    if found is None:
        return None
    header = _header_at(sample, *found)
    named = [index for index, title in enumerate(header.titles) if is_title(title)]
    column = _column_with_urls(name, header, named)
    return header._replace(column=named[0] if column is None else column)


def _row_with_title(sample: list[str], is_title: _IsTitle) -> tuple[int, str] | None:
    """The last row that names a URL column before the URLs begin; a title may be such a word too."""
    found: tuple[int, str] | None = None
    urls_above = 0
    for index, line in enumerate(sample):
        splits = {delimiter: cells_of(line, delimiter) for delimiter in DELIMITERS}
        named = [delimiter for delimiter, cells in splits.items() if any(map(is_title, cells))]
        has_url = any(looks_like_url(cell) for cells in splits.values() for cell in cells)
        # A title may give the site's address, but what is below a table's header is data.
        urls_above += has_url
        if urls_above > 1 or (has_url and found and len(cells_of(sample[found[0]], found[1])) > 1):
            break
        if line.startswith("#"):  # a comment, unless it is the title of a column of row numbers
            below = next(filter(is_filled, sample[index + 1 :]), "")
            named = [mark for mark in named if _heads_a_url(splits[mark], cells_of(below, mark), is_title)]
        if named and not has_url:
            width, delimiter = max((len(splits[delimiter]), delimiter) for delimiter in named)
            if width > 1 or not urls_above:
                found = index, delimiter
    return found


def _heads_a_url(titles: list[str], cells: list[str], is_title: _IsTitle) -> bool:
    return any(is_title(title) and looks_like_url(cell) for title, cell in zip(titles, cells, strict=False))


def _above_urls(name: str, sample: list[str]) -> HeaderRow | None:
    """The row just above a column of absolute URLs. It must not be data, or a listed URL would be lost unseen."""
    filled = [index for index, line in enumerate(sample) if is_filled(line.strip(DELIMITERS + " \n"))]
    with_urls = [place for place, index in enumerate(filled) if _has_url(sample[index])]
    # The first may be a title that gives the site's address.
    for place in with_urls[:2]:
        if place == 0 or place - 1 in with_urls:
            continue
        index = filled[place - 1]
        delimiter = max(DELIMITERS, key=lambda mark: len(cells_of(sample[index], mark)))
        header = _header_at(sample, index, delimiter)
        above = (cells_of(sample[other], delimiter) for other in filled[: place - 1])
        if _width(header.titles) <= max([1, *map(_width, above)]) or any(map(_is_number, header.titles)):
            continue
        first = cells_of(sample[filled[place]], delimiter)
        column = _column_with_urls(name, header, range(len(header.titles)))
        if column is None or "://" not in cell_at(first, column):
            continue
        if "/" not in header.titles[column] and "." not in header.titles[column]:
            return header._replace(column=column)
    return None


def _translated_analytics_header(name: str, sample: list[str]) -> HeaderRow | None:
    """The last row without a number above the first URL. A grand total can be between."""
    titles = None
    for index, line in enumerate(sample):
        if not is_filled(line.lstrip('"').strip(DELIMITERS + " \r\n")):
            continue
        if _has_url(line):
            break
        delimiter = max(DELIMITERS, key=line.count)
        if not any(map(_is_number, cells_of(line, delimiter))):
            titles = index, delimiter
    if titles is None:
        return None
    header = _header_at(sample, *titles)
    first_rows = header._replace(rows=header.rows[:_ANALYTICS_ROWS])
    column = _column_with_urls(name, first_rows, range(len(header.titles)))
    return None if column is None else header._replace(column=column)


def _has_url(line: str) -> bool:
    return any(looks_like_url(cell) for delimiter in DELIMITERS for cell in cells_of(line, delimiter))


def _is_number(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell))


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _header_at(sample: list[str], index: int, delimiter: str) -> HeaderRow:
    rows = (cells_of(line, delimiter) for line in sample[index + 1 :])
    return HeaderRow(index, delimiter, cells_of(sample[index], delimiter), 0, list(filter(any, rows)))


def _column_with_urls(name: str, header: HeaderRow, columns: Collection[int]) -> int | None:
    """Which of these columns holds URLs, if any does."""
    holding = {index for row in header.rows for index, cell in enumerate(row) if looks_like_url(cell)}
    with_urls = [index for index in columns if index in holding]
    if len(with_urls) > 1:
        titles = [header.titles[index] for index in with_urls]
        advice = NAME_THE_COLUMN if len(set(map(_plain_title, titles))) > 1 else "rename all but one"
        raise InputError(
            f"the columns {join([quote(title) for title in titles])} all hold URLs; {advice}",
            Position(name, header.above + 1),
        )
    return with_urls[0] if with_urls else None

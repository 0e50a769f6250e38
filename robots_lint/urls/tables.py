"""URLs from a plain list, or from a column of a CSV or TSV export."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO, NamedTuple

from robots_lint.errors import InputError, Position
from robots_lint.files.snapshot import MIB
from robots_lint.protocol.urls import split_url
from robots_lint.text import join, quote
from robots_lint.urls.table_headers import (
    DELIMITERS,
    NAME_THE_COLUMN,
    HeaderRow,
    cell_at,
    cells_of,
    clean,
    find_header,
    has_title,
    is_filled,
    is_from_analytics,
    looks_like_url,
    starts_with_url,
)
from robots_lint.urls.weights import find_weights

_NOT_PAGES = ("total", "totals", "grand total", "(not set)", "(other)")
_SAMPLE = 100
_COMPARED_LINES = 20
_SECOND_URL = re.compile(r'[,;|]"?(?:/|[Hh][Tt][Tt][Pp][Ss]?://)')
_ONE_A_LINE = 'if each line is one URL, add a first line "URL"'
_ADD_HEADER = (
    'a table needs a header row with a column called "URL", "Address", "Page" or "Top pages", '
    f"or else {NAME_THE_COLUMN}"
)

# A line's number, its URL, and its clicks or requests as they are written.
ListRow = tuple[int, str, str]


class UrlColumn(NamedTuple):
    title: str | None  # as the user gives it; None leaves the choice to the header
    is_required: bool  # whether a table of several columns must have that title


def read_table(name: str, text: IO[str], column: UrlColumn) -> tuple[Iterator[ListRow], str]:
    """The rows, and what they count, if anything."""
    lines = _lines(name, text)
    sample = _sample(lines)
    header = find_header(name, sample, column.title)
    if header is None:
        return _checked(name, _plain_rows(name, sample, lines, column.title)), ""
    body: Iterable[str] = chain(sample[header.above + 1 :], lines)
    if is_from_analytics(header, sample):
        body = _analytics_rows(body, header)
    if len(header.titles) == 1:
        return _checked(name, _one_column(enumerate(body, header.above + 2), header.titles[0])), ""
    if column.title and column.is_required and not has_title(header, column.title):
        titles = join([quote(title) for title in header.titles if title], most=8)
        message = f"no column is called {quote(column.title)}; there are {titles}"
        raise InputError(message, Position(name, header.above + 1))
    count_column, unit = find_weights(header.titles, header.column, header.rows) or (None, "")
    rows = _table_rows(name, body, header, count_column, _uses_quotes(sample, header.delimiter))
    return _checked(name, rows), unit


def lists_pages(name: str, text: IO[str], column: str | None) -> bool:
    """Whether most rows have a URL. In an export's other tables, a query or a filter's value may be one too."""
    sample = _sample(_lines(name, text))
    header = find_header(name, sample, column)
    if header is None:
        return starts_with_url(sample)
    urls = sum(looks_like_url(cell_at(row, header.column)) for row in header.rows)
    return 2 * urls > len(header.rows) and (header.column == 0 or urls > 1)


def _sample(lines: Iterator[str]) -> list[str]:
    sample: list[str] = []
    for line in lines:
        sample.append(line)
        if len(sample) >= _SAMPLE and line.strip():
            break
    return sample


def _checked(name: str, rows: Iterable[ListRow]) -> Iterator[ListRow]:
    for row in rows:
        number, url, _ = row
        if not url.isprintable() and any(char < " " or "\ud800" <= char <= "\udfff" for char in url):
            raise InputError(f"{quote(url)} has a control character or is not UTF-8", Position(name, number))
        if " " in url and any(looks_like_url(word) or word[0] == "#" for word in url.split()[1:]):
            raise InputError(
                f"{quote(url)} is several URLs or has a comment; give each its own line",
                Position(name, number),
            )
        yield row


def _lines(name: str, text: IO[str]) -> Iterator[str]:
    for line in iter(partial(text.readline, MIB + 2), ""):
        if len(line) > MIB + 1:
            raise InputError(f"{name} has a line longer than 1 MiB, the limit")
        yield line


def _uses_quotes(sample: list[str], delimiter: str) -> bool:
    """Many programs write TSV without quoting, which shows in a cell such as `"Best" TVs`."""
    return delimiter != "\t" or not any(re.search(r'(?:^|\t)"[^"\t]*"[^"\t\r\n]', line) for line in sample)


def _analytics_rows(lines: Iterable[str], header: HeaderRow) -> Iterator[str]:
    """Blanks the export's other tables, and its rows for no page, such as the grand total and an app's screens."""
    is_own_table, follows_comment = True, False
    for line in lines:
        cells = cells_of(line, header.delimiter)
        is_comment = cell_at(cells, 0).startswith("#")
        is_page = not is_comment and "/" in cell_at(cells, header.column)
        if follows_comment and any(cells) and not (is_comment or is_page):
            is_own_table = cells == header.titles
        follows_comment = is_comment or (follows_comment and not any(cells))
        yield line if is_own_table and is_page else "\n"


def _table_rows(
    name: str, lines: Iterable[str], header: HeaderRow, count_column: int | None, uses_quotes: bool
) -> Iterator[ListRow]:
    before, delimiter, titles, column = header.above + 1, header.delimiter, header.titles, header.column
    # Strict, or one quote that is never closed would swallow the rest of the list unseen.
    reader = csv.reader(
        (line.rstrip(" \r\n") + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if uses_quotes else csv.QUOTE_NONE,
    )
    last, is_first = 0, True
    try:
        for row in reader:
            spans_lines, last = reader.line_num - last > 1, reader.line_num
            if spans_lines and any(_swallows_a_row(cell, delimiter) for cell in row):
                raise InputError(
                    'a quoted cell runs over other rows and ends here; write a quote in a cell as ""'
                )
            if url := _url_of(row, titles, column, delimiter):
                if is_first:
                    _require_url(url, titles[column])
                    is_first = False
                yield before + last, url, cell_at(row, count_column)
    except csv.Error as error:
        raise InputError(f"invalid CSV: {error}", Position(name, before + reader.line_num)) from None
    except InputError as error:
        raise error.at(Position(name, before + reader.line_num)) from None


def _require_url(url: str, title: str) -> None:
    try:
        split_url(url)
    except InputError as error:
        raise InputError(f"{error.message}; if {quote(title)} has no URLs, {NAME_THE_COLUMN}") from None


def _swallows_a_row(cell: str, delimiter: str) -> bool:
    """Two stray quotes make one cell of all that is between them."""
    rows = (line.split(delimiter) for line in cell.split("\n") if delimiter in line)
    return "\n" in cell and any(looks_like_url(part.strip()) for row in rows for part in row)


def _url_of(row: list[str], titles: list[str], column: int, delimiter: str) -> str:
    """Empty for a row that is no page: a blank one, a comment, a repeated header or a total."""
    url = clean(cell_at(row, column))
    if row and row[0].startswith("# ") and (column == 0 or "/" not in url):
        return ""
    if len(row) > len(titles) and any(cell.strip() for cell in row[len(titles) :]):
        raise InputError(
            f"this row has more cells than the header; put quotes around a cell that holds {quote(delimiter)}"
        )
    if column >= len(row) and any(looks_like_url(cell.strip()) for cell in row):
        raise InputError(f"this row ends before the column {quote(titles[column])}")
    return "" if url == titles[column] or url.lower() in _NOT_PAGES else url


def _one_column(lines: Iterable[tuple[int, str]], title: str) -> Iterator[ListRow]:
    for number, line in lines:
        url = clean(line)
        if url[:1] == '"' and url[-1] == '"':
            url = clean(url[1:-1].replace('""', '"'))
        is_total = bool(title) and url.lower() in _NOT_PAGES
        if url.strip(",;") and url[0] != "#" and url != title and not is_total:
            yield number, url, ""


def _refuse_table(name: str, sample: list[str], column: str | None) -> None:
    """A file without a header must have one URL a line."""
    advice = f"no header row has a column called {quote(column)}" if column else _ADD_HEADER
    filled = [(number, line.strip()) for number, line in enumerate(sample, 1) if is_filled(line)]
    if not filled:
        return
    number, first = filled[0]
    has_delimiter = any(delimiter in first for delimiter in DELIMITERS)
    if not starts_with_url([first]) and ("/" not in first or has_delimiter):
        message = f'{quote(first)} is not a URL or a path that starts with "/"; {advice}'
        raise InputError(message, Position(name, number))
    for delimiter in DELIMITERS + " ":
        rows = [cells_of(line, delimiter) for _, line in filled[:_COMPARED_LINES]]
        if min(map(len, rows)) > 1 and (len(rows) > 1 or delimiter == "\t" or rows[0][-1].isdigit()):
            raise InputError(
                f"every line has {quote(delimiter)}, which may end a cell or be part of "
                f"the URL; {advice}; {_ONE_A_LINE}",
                Position(name, number),
            )


def _plain_rows(name: str, sample: list[str], rest: Iterator[str], column: str | None) -> Iterator[ListRow]:
    _refuse_table(name, sample, column)
    for number, url, _ in _one_column(enumerate(chain(sample, rest), 1), ""):
        if _SECOND_URL.search(url):
            message = f"{quote(url)} looks like several URLs; give each its own line; {_ONE_A_LINE}"
            raise InputError(message, Position(name, number))
        yield number, url, ""

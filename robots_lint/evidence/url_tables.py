"""URLs from a plain list, or from a column of a CSV or TSV export."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

from robots_lint.errors import InputError, Position
from robots_lint.files.snapshot import MIB
from robots_lint.text import join, quote

_HEADERS = ("url", "address", "page", "top pages", "urls", "pages", "loc", "page url", "landing page", "path")
_NOT_PAGES = ("total", "totals", "grand total", "(not set)", "(other)")
_DELIMITERS = ",;\t|"
_SAMPLE = 100
_SECOND_URL = re.compile(r'[,;|]"?(?:/|[Hh][Tt][Tt][Pp][Ss]?://)')
_ONE_A_LINE = 'a first line "URL" alone says that each line is one URL'
_ADD_HEADER = 'a table needs a header row with a column called "URL", "Address", "Page" or "Top pages"'


def read_table(name: str, text: IO[str]) -> Iterator[tuple[int, str]]:
    lines = _lines(name, text)
    sample: list[str] = []
    for line in lines:
        sample.append(line)
        if len(sample) >= _SAMPLE and line.strip():
            break
    header = _find_header(sample)
    if header is None:
        rows = _plain(name, sample, lines)
    else:
        index, delimiter = header
        rest = chain(sample[index + 1 :], lines)
        titles = _cells(sample[index], delimiter)
        if len(titles) == 1:
            rows = _one_column(enumerate(rest, index + 2), titles[0])
        else:
            column = _choose_column(Position(name, index + 1), titles, sample[index + 1 :], delimiter)
            quoting = _quoting(sample, delimiter)
            rows = _column(name, rest, index + 1, delimiter, titles, column, quoting)
    for number, url in rows:
        if not url.isprintable() and any(char < " " or "\ud800" <= char <= "\udfff" for char in url):
            raise InputError(f"{quote(url)} has a control character or is not UTF-8", Position(name, number))
        if " " in url and any(_is_url(word) or word[0] == "#" for word in url.split()[1:]):
            raise InputError(
                f"{quote(url)} is several URLs or has a comment; give each its own line",
                Position(name, number),
            )
        yield number, url


def _lines(name: str, text: IO[str]) -> Iterator[str]:
    for line in iter(partial(text.readline, MIB + 2), ""):
        if len(line) > MIB + 1:
            raise InputError(f"{name} has a line longer than 1 MiB, the limit")
        yield line


def _is_url(cell: str) -> bool:
    return cell[:8].lower().startswith(("/", "http://", "https://"))


def _clean(cell: str) -> str:
    return cell.strip().strip("\ufeff\u200b").strip()


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [
            _clean(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        ]
    except csv.Error:
        return []


def _is_header(cell: str) -> bool:
    return " ".join(cell.lower().replace("_", " ").split()) in _HEADERS


def _find_header(sample: list[str]) -> tuple[int, str] | None:
    """The last row that names a URL column before the URLs begin; a title may be such a word too."""
    found: tuple[int, str] | None = None
    urls_above = 0
    for index, line in enumerate(sample):
        splits = {delimiter: _cells(line, delimiter) for delimiter in _DELIMITERS}
        named = [delimiter for delimiter, cells in splits.items() if any(map(_is_header, cells))]
        has_url = any(_is_url(cell) for cells in splits.values() for cell in cells)
        # A title may give the site's address, but what stands below a table's header is data.
        urls_above += has_url
        if urls_above > 1 or (has_url and found and len(_cells(sample[found[0]], found[1])) > 1):
            break
        if line.startswith("#"):  # a comment, unless it is the title of a column of row numbers
            below = next((other for other in sample[index + 1 :] if other.strip()[:1] not in "#"), "")
            named = [mark for mark in named if _heads_a_url(splits[mark], _cells(below, mark))]
        if named and not has_url:
            width, delimiter = max((len(splits[delimiter]), delimiter) for delimiter in named)
            found = (index, delimiter) if width > 1 or not urls_above else found
    return found


def _heads_a_url(titles: list[str], cells: list[str]) -> bool:
    return any(_is_header(title) and _is_url(cell) for title, cell in zip(titles, cells, strict=False))


def _choose_column(where: Position, titles: list[str], sample: list[str], delimiter: str) -> int:
    named = [index for index, title in enumerate(titles) if _is_header(title)]
    rows = [_cells(line, delimiter) for line in sample]
    with_urls = [
        index for index in named if any(_is_url(cell) for row in rows for cell in row[index : index + 1])
    ]
    if len(with_urls) > 1:
        names = join([quote(titles[index]) for index in with_urls])
        raise InputError(f"the columns {names} all hold URLs; remove or rename all but one", where)
    return (with_urls or named)[0]


def _quoting(sample: list[str], delimiter: str) -> bool:
    """Many programs write TSV without quoting, which shows in a cell such as `"Best" TVs`."""
    return delimiter != "\t" or not any(re.search(r'(?:^|\t)"[^"\t]*"[^"\t\r\n]', line) for line in sample)


def _column(
    name: str,
    lines: Iterable[str],
    before: int,
    delimiter: str,
    titles: list[str],
    column: int,
    quoting: bool,
) -> Iterator[tuple[int, str]]:
    # Strict, or one quote that is never closed would swallow the rest of the list unseen.
    reader = csv.reader(
        (line.rstrip(" \r\n") + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
    )
    last = 0
    try:
        for row in reader:
            spans_lines, last = reader.line_num - last > 1, reader.line_num
            if spans_lines and any(_swallows_a_row(cell, delimiter) for cell in row):
                raise InputError(
                    'a quoted cell runs over other rows and ends here; write a quote in a cell as ""'
                )
            if url := _url_of(row, titles, column, delimiter):
                yield before + last, url
    except csv.Error as error:
        raise InputError(f"invalid CSV: {error}", Position(name, before + reader.line_num)) from None
    except InputError as error:
        raise error.at(Position(name, before + reader.line_num)) from None


def _swallows_a_row(cell: str, delimiter: str) -> bool:
    """Two stray quotes make one cell of all that stands between them."""
    rows = (line.split(delimiter) for line in cell.split("\n") if delimiter in line)
    return "\n" in cell and any(_is_url(part.strip()) for row in rows for part in row)


def _url_of(row: list[str], titles: list[str], column: int, delimiter: str) -> str:
    """Empty for a row that is no page: a blank one, a comment, a repeated header or a total."""
    url = _clean(row[column]) if column < len(row) else ""
    if row and row[0].startswith("# ") and (column == 0 or "/" not in url):
        return ""
    if len(row) > len(titles) and any(cell.strip() for cell in row[len(titles) :]):
        raise InputError(
            f"this row has more cells than the header; put quotes around a cell that holds {quote(delimiter)}"
        )
    if column >= len(row) and any(_is_url(cell.strip()) for cell in row):
        raise InputError(f"this row ends before the column {quote(titles[column])}")
    return "" if url == titles[column] or url.lower() in _NOT_PAGES else url


def _one_column(lines: Iterable[tuple[int, str]], title: str) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        url = _clean(line)
        if url[:1] == '"' and url[-1] == '"':
            url = _clean(url[1:-1].replace('""', '"'))
        if url.strip(",;") and url[0] != "#" and url != title and not (title and url.lower() in _NOT_PAGES):
            yield number, url


def _plain(name: str, sample: list[str], rest: Iterator[str]) -> Iterator[tuple[int, str]]:
    filled = list(
        islice(((n, line.strip()) for n, line in enumerate(sample, 1) if line.strip()[:1] not in "#"), 20)
    )
    if filled and not _is_url(_clean(filled[0][1]).lstrip('"')):
        number, line = filled[0]
        if "/" not in line or any(delimiter in line for delimiter in _DELIMITERS):
            raise InputError(
                f'{quote(line)} is no URL or path starting with "/"; {_ADD_HEADER}', Position(name, number)
            )
    for delimiter in _DELIMITERS + " ":
        widths = {len(_cells(line, delimiter)) for _, line in filled}
        if (
            widths
            and min(widths) > 1
            and (len(filled) > 1 or delimiter == "\t" or _cells(filled[0][1], delimiter)[-1].isdigit())
        ):
            raise InputError(
                f"every line has {quote(delimiter)}, which may end a cell or be part of "
                f"the URL; {_ADD_HEADER}, and {_ONE_A_LINE}",
                Position(name, filled[0][0]),
            )
    for number, url in _one_column(enumerate(chain(sample, rest), 1), ""):
        if _SECOND_URL.search(url):
            message = f"{quote(url)} looks like several URLs; give each its own line; {_ONE_A_LINE}"
            raise InputError(message, Position(name, number))
        yield number, url

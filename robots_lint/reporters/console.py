"""Standard output and standard error: always UTF-8, in colour on a terminal, and quiet about a closed pipe."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TextIO, TypeVar

from robots_lint.errors import InputError, reason_of
from robots_lint.reporters.escaping import plain

Item = TypeVar("Item")

_PROGRESS_EVERY = 20_000
_PROGRESS_AFTER_SECONDS = 0.3
_CODES = {"error": "1;31", "warning": "1;33", "notice": "1;36", "good": "1;32", "frame": "1;34", "bold": "1"}
_CODES |= {"blocked": _CODES["error"], "allowed": _CODES["good"]}


class Style(NamedTuple):
    colour: bool = False

    def __call__(self, role: str, text: str) -> str:
        """Escape the text and paint it."""
        return f"\x1b[{_CODES[role]}m{plain(text)}\x1b[0m" if self.colour and text else plain(text)


NO_COLOUR = Style()


def write(text: str | bytes, *, errors: bool = False) -> None:
    """The caller escapes users' text. Bytes are a file's content, and go out as they are."""
    stream: TextIO | None = sys.stderr if errors else sys.stdout
    if stream is None:
        return
    try:
        stream.flush()
        rest = memoryview(text if isinstance(text, bytes) else text.encode("utf-8", "backslashreplace"))
        while rest:  # an unbuffered stream may take only a part
            rest = rest[stream.buffer.write(rest) or 0 :]
        stream.buffer.flush()
    except OSError as error:
        # The run goes on, so that its exit code stays true.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        closed_pipe = isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if not closed_pipe and not errors:
            raise InputError(f"cannot write the output: {reason_of(error)}") from None


def say(*lines: str, errors: bool = False) -> None:
    """Print lines that may hold users' text."""
    write("".join(plain(line) + "\n" for line in lines), errors=errors)


def warn(line: str) -> None:
    say(line, errors=True)


def style(choice: str, *, errors: bool = False) -> Style:
    if choice != "auto":
        return Style(choice == "always")
    return Style(is_terminal(sys.stderr if errors else sys.stdout) and not os.environ.get("NO_COLOR"))


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def with_progress(name: str, urls: Iterable[Item]) -> Iterable[Item]:
    def describe(number: int, url: Item) -> str:
        return "" if number % _PROGRESS_EVERY else f"checking {name[-50:]}: {number:,} URLs"

    return _showing(urls, describe)


def with_line_count(name: str, totals: Iterable[int]) -> Iterable[int]:
    return _showing(totals, lambda number, total: f"reading {name[-50:]}: {total:,} lines")


def with_request_count(name: str, requests: Iterable[Item]) -> Iterable[Item]:
    return _showing(requests, lambda number, request: f"reading {name[-50:]}: {number:,} URLs")


def _showing(items: Iterable[Item], describe: Callable[[int, Item], str]) -> Iterable[Item]:
    return _with_status_line(items, describe) if is_terminal(sys.stderr) else items


def _with_status_line(items: Iterable[Item], describe: Callable[[int, Item], str]) -> Iterator[Item]:
    start, shown = time.monotonic(), False
    try:
        for number, item in enumerate(items, 1):
            if (line := describe(number, item)) and time.monotonic() - start > _PROGRESS_AFTER_SECONDS:
                write(f"\r\x1b[K{plain(line)}", errors=True)
                shown = True
            yield item
    finally:
        if shown:
            write("\r\x1b[K", errors=True)

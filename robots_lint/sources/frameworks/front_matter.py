"""The YAML between two lines of dashes at the top of a page."""

import re
from typing import NamedTuple

from robots_lint.protocol.lines import bom_length
from robots_lint.sources.frameworks.folder import as_table, parse_data
from robots_lint.text import decode


class FrontMatter(NamedTuple):
    end: int
    text: bytes

    @property
    def table(self) -> dict[str, object]:
        return as_table(parse_data(decode(self.text), "yaml"))


def front_matter(data: bytes, *, takes_blank_lines: bool = False) -> FrontMatter | None:
    """Jekyll takes the blank lines below it too."""
    first = re.compile(rb"---\w*[ \t]*\r?\n").match(data, bom_length(data))
    space = rb"\s*" if takes_blank_lines else rb"[ \t\r]*"
    last = first and re.compile(rb"(?m)^(?:---|\.\.\.)" + space + rb"$\n?").search(data, first.end())
    return FrontMatter(last.end(), data[first.end() : last.start()]) if first and last else None

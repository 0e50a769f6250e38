"""The settings between two lines of dashes at the top of a page."""

import re
from contextlib import suppress
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.snapshot import Search
from robots_lint.protocol.lines import bom_length
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkFolder, as_table
from robots_lint.text import decode

_OPENER = rb"(---|\+\+\+)([a-z]*)[ \t]*(?:\r\n?|\n)"
_CLOSERS = {b"---": rb"---|\.\.\.", b"+++": rb"\+\+\+"}


class FrontMatter(NamedTuple):
    start: int  # after a byte order mark
    end: int  # where the page's text starts
    opener: bytes  # `---` or `+++`
    language: str  # that the first line names, as in `---js`
    closer: bytes
    text: bytes

    def table(self, yaml_reader: str, label: str) -> dict[str, object]:
        from robots_lint.sources.frameworks.data_files import parse_data

        label = f"the front matter of {label}"
        if self.language not in ("", "yaml", "json"):
            raise CannotTell(f"{label} is in {self.language}, which is not read", "write it in YAML")
        return as_table(parse_data(decode(self.text), self.language, yaml_reader, label, first_line=2))


def front_matter(data: bytes, *, takes_blank_lines: bool = False) -> FrontMatter | None:
    """With `takes_blank_lines`, those below it are part of it."""
    first = re.compile(_OPENER).match(data, bom_length(data))
    if not first:
        return None
    line_end = rb"(?:\s*[\r\n]|\s*\Z)" if takes_blank_lines else rb"[ \t]*(?:\r\n?|\n|\Z)"
    last = re.compile(rb"(?<=[\r\n])(%s)%s" % (_CLOSERS[first[1]], line_end)).search(data, first.end())
    if not last:
        return None
    text = data[first.end() : last.start()]
    return FrontMatter(first.start(), last.end(), first[1], decode(first[2]), last[1], text)


def pages_naming_robots_txt(folder: FrameworkFolder, extensions: tuple[str, ...]) -> list[str]:
    """Those whose front matter does, as a permalink would. A page of any name can have one."""
    from robots_lint.sources.names import is_in_sample_folder

    names = []
    for path in folder.snapshot.search(folder.path, Search(("robots.txt",), extensions)):
        with suppress(InputError):
            matter = front_matter(folder.snapshot.read_start(path))
            if matter and b"permalink" in matter.text and re.search(rb"(?<![\w-])robots\.txt", matter.text):
                names.append(folder.name_of(path))
    return [name for name in names if not is_in_sample_folder(name)]

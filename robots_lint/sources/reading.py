"""From a file to its source: the choice of a reader."""

import os
import re
from collections.abc import Callable
from itertools import islice

from robots_lint.errors import InputError
from robots_lint.files.paths import STDIN, STDIN_NAME, shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.content import is_http_response
from robots_lint.protocol.lines import bom_length
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.names import (
    is_in_built_folder,
    is_program,
    may_be_robots,
    may_have_tags,
    program_kind,
)
from robots_lint.sources.source import (
    Reading,
    Setup,
    Source,
    plain_reading,
)

LIMIT = 10 * MIB
# Google reads 512,000 bytes, which hold half as many lines at most.
MOST_LINES = 400_000

_STARTS_WITH_DIRECTIVE = rb"(?i)\s*(?:#[^\r\n]*[\r\n]\s*)*(?:user-agent|sitemap|(?:dis)?allow)[ \t]*:"
_CODE = rb"\A#!/|(?m:^(?:export (?:default|const|async|function)\b|module\.exports\b))"
_ASSIGNMENT = rb"""(?m)^[ \t]*[\w$][\w$. ]{0,80} = (?:[{\[(`]|\"\"\"|'''|@")"""
_MARKUP = rb"\{[{%]|<[%?!a-z]"


def parse_source(snapshot: Snapshot, path: str, data: bytes, setup: Setup, piped: bool) -> Source:
    label = shown(path)
    located = path if piped else snapshot.locate(path)
    _refuse_response(label, data, piped)
    kind = None if piped or _starts_like_robots(data) else program_kind(located, data, named=True)
    if kind is None:
        _refuse_unless_text(
            label, data, [] if piped else [os.path.basename(path), os.path.basename(snapshot.resolve(path))]
        )
    site = None if piped else find_site(snapshot, located, setup.root)
    if site or kind or may_have_tags(label, data):
        from robots_lint.sources.made import read_made

        is_served_text = piped or is_in_built_folder(shown(located, site.folder.path if site else setup.root))
        reading = read_made(snapshot, located, data, kind, site, setup, is_served_text)
    else:
        reading = plain_reading(RobotsFile(data))
    return _source(path, label, data, reading, lambda new: parse_source(snapshot, path, new, setup, piped))


def _source(
    path: str, label: str, data: bytes, reading: Reading, reread: Callable[[bytes], Source]
) -> Source:
    positions = reading.variants[0].positions
    return Source(path=path, label=label, data=data, positions=positions, reread=reread, **reading._asdict())


def text_source(data: bytes, label: str, *, templates: bool, is_served_text: bool = False) -> Source:
    """A source that is known by its name and content alone."""
    if templates and may_have_tags(label, data):
        from robots_lint.sources.made import read_text

        reading = read_text(label, data, None, None if is_served_text else Setup(""))
    else:
        reading = plain_reading(RobotsFile(data))
    return _source(label, label, data, reading, lambda new: text_source(new, label, templates=templates))


def source_of(robots: RobotsFile, label: str) -> Source:
    """A plain file that is already parsed."""
    return _source(
        label, label, robots.data, plain_reading(robots), lambda new: text_source(new, label, templates=False)
    )


def _starts_like_robots(data: bytes) -> bool:
    """`robots.pl` may be the Polish site's file, so the content has a say."""
    return re.match(_STARTS_WITH_DIRECTIVE, data[bom_length(data) : MIB]) is not None


def _refuse_response(label: str, data: bytes, piped: bool) -> None:
    """Refuse what `curl -i` prints, unless it has a robots.txt's name and so may be served as it is."""
    if is_http_response(data) and (piped or not may_be_robots(os.path.basename(label))):
        raise InputError(
            f"{STDIN_NAME if piped else label} is an HTTP response, with its headers; "
            f"check it with `robots-lint --response {STDIN if piped else label}`"
        )


def _refuse_unless_text(label: str, data: bytes, names: list[str]) -> None:
    if not _starts_like_robots(data) and (
        any(map(is_program, names))
        or re.search(_CODE, data)
        or (
            not any(map(may_be_robots, names[-1:]))
            and not re.search(_MARKUP, data)
            and re.search(_ASSIGNMENT, data)
        )
    ):
        raise InputError(
            f"{label} is a program or its data, and of no kind that is read; "
            "nothing is run, so check the file that it builds or serves"
        )
    refuse_many_lines(label, data)


def refuse_many_lines(label: str, data: bytes) -> None:
    if len(data) > 2 * MOST_LINES and next(islice(re.finditer(rb"\S[^\r\n]*", data), MOST_LINES, None), None):
        raise InputError(
            f"{label} has more than {MOST_LINES:,} lines that are not blank, the limit for a robots.txt"
        )

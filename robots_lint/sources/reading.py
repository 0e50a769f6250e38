"""From a file to its source: the choice of a reader."""

import os
import re
from itertools import islice

from robots_lint.errors import InputError
from robots_lint.files.disk import holds, why_unwritable
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.lines import Positions, bom_length
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.template import Template
from robots_lint.sources.names import is_program, may_be_robots
from robots_lint.sources.source import CHECK_THE_BUILD, PLAIN, TEMPLATE, Doubt, Source, Variant

LIMIT = 10 * MIB
# Google reads 512,000 bytes, which hold half as many lines at most.
MOST_LINES = 400_000

_STARTS_WITH_DIRECTIVE = rb"(?i)\s*(?:#[^\r\n]*[\r\n]\s*)*(?:user-agent|sitemap|(?:dis)?allow)[ \t]*:"
_CODE = rb"\A#!/|(?m:^(?:export (?:default|const|async|function)\b|module\.exports\b))"
_ASSIGNMENT = rb"""(?m)^[ \t]*[\w$][\w$. ]{0,80} = (?:[{\[(`]|\"\"\"|'''|@")"""
_MARKUP = rb"\{[{%]|<[%?!a-z]"


def read_source(snapshot: Snapshot, path: str, *, templates: bool, piped: bool = False) -> Source:
    """With `piped`, standard input stands in for the file."""
    label, real = shown(path), STDIN if piped else snapshot.resolve(path)
    with snapshot.recording() as inputs:
        data = snapshot.read(STDIN if piped else path, LIMIT, "a robots.txt")
    _refuse_unless_text(label, data, [] if piped else [os.path.basename(path), os.path.basename(real)])
    source = text_source(data, label, templates=templates)
    unwritable = "" if piped else _why_unwritable(path, data)
    return source._replace(path=path, real_path=real, inputs=frozenset(inputs), unwritable=unwritable)


def text_source(data: bytes, label: str, *, templates: bool) -> Source:
    """A source that is known by its name and content alone."""
    return source_of(
        RobotsFile(data, _template(data, label) if templates and may_have_tags(data) else None), label
    )


def source_of(robots: RobotsFile, label: str) -> Source:
    doubt = None
    if robots.template and robots.computed:
        doubt = Doubt(
            robots.template.first_printing_tag.span, "template tags compute the answer", CHECK_THE_BUILD
        )
    variant = Variant(robots, robots.positions, doubt)
    return Source(
        label, label, TEMPLATE if robots.template else PLAIN, robots.data, robots.positions, (variant,)
    )


def with_content(source: Source, data: bytes, *, templates: bool) -> Source:
    """The source as it would be after an edit."""
    edited = text_source(data, source.label, templates=templates)
    return source._replace(kind=edited.kind, data=data, positions=edited.positions, variants=edited.variants)


def may_have_tags(data: bytes) -> bool:
    """A quick test, which spares most files the template reader and its import."""
    return data.startswith((b"---", b"+++"), bom_length(data)) or b"{" in data or b"<" in data


def _template(data: bytes, label: str) -> Template | None:
    from robots_lint.sources.templates.masking import mask_template

    return mask_template(data, label)


def unseen_source(path: str, reason: str) -> Source:
    """Stands for a file that git knows of, but whose content this clone lacks."""
    doubt = Doubt((0, 0), reason, "add its folder to the sparse checkout")
    variant = Variant(RobotsFile(b""), Positions(b""), doubt)
    return Source(
        path, shown(path), PLAIN, b"", variant.positions, (variant,), path, frozenset([path]), reason
    )


def _refuse_unless_text(label: str, data: bytes, names: list[str]) -> None:
    # `robots.pl` may be the Polish site's file, so the content has a say.
    if not re.match(_STARTS_WITH_DIRECTIVE, data[bom_length(data) : MIB]) and (
        any(map(is_program, names))
        or re.search(_CODE, data)
        or (
            not any(map(may_be_robots, names[-1:]))
            and not re.search(_MARKUP, data)
            and re.search(_ASSIGNMENT, data)
        )
    ):
        raise InputError(
            f"{label} is a program or its data, not robots.txt text, and nothing is run; "
            "check the file that it builds or serves"
        )
    if len(data) > 2 * MOST_LINES and next(islice(re.finditer(rb"\S[^\r\n]*", data), MOST_LINES, None), None):
        raise InputError(
            f"{label} has more than {MOST_LINES:,} lines that are not blank, the limit for a robots.txt"
        )


def _why_unwritable(path: str, data: bytes) -> str:
    if not holds(path, data):
        return "the file on disk is not the one that was checked"
    return why_unwritable(path)

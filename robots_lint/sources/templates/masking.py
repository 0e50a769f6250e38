"""What a template's literal text says, and whether its tags can change a verdict."""

from bisect import bisect_right
from collections import Counter

from robots_lint.protocol.content import foreign_format, wide_encoding
from robots_lint.protocol.lines import COMMENT, Line, Positions, bom_length, parse_lines
from robots_lint.protocol.template import OPAQUE, OUTPUT, SILENT, Tag, Template
from robots_lint.sources.templates.outputs import always_gives, trimmed_span
from robots_lint.sources.templates.tags import find_tags

# Ansible and Twig drop the line end after a tag; plain Jinja, Liquid and Django keep it.
_TRIMMING_NAMES = (".j2", ".twig")


def mask_template(data: bytes, name: str) -> Template | None:
    """None for a file without tags."""
    tags = [] if wide_encoding(data) else find_tags(data, bom_length(data))
    masked = _mask(data, tags, trimmed=False)
    # The scripts of an HTML page are full of braces.
    if not tags or foreign_format(masked):
        return None
    # A line end inside a tag ends no line of the output, but people count it.
    positions = Positions(data)
    lines = [line._replace(number=positions.line_of(line.content_start)) for line in parse_lines(masked)]
    may_trim = name.endswith(_TRIMMING_NAMES) or data.startswith(b"#jinja2:")
    template = Template(tags, masked, lines, set(), not always_gives(lines, data, tags, may_trim))
    computed = {line.number for line in lines if _is_computed(template, line)}
    return template._replace(computed_lines=computed | _joined_by_trimming(template, data))


def _is_computed(template: Template, line: Line) -> bool:
    if line.kind == COMMENT:
        return False
    comment = template.masked.find(b"#", line.content_end, line.end)
    before = template.tags_in(line.start, line.content_start)
    after = template.tags_in(line.content_end, comment if comment >= 0 else line.end)
    return (
        bool(template.tags_in(*line.span))
        or any(tag.role == OPAQUE for tag in after)
        or (not line.value and any(tag.role != SILENT for tag in (*before, *after)))
    )


def _joined_by_trimming(template: Template, data: bytes) -> set[int]:
    """Lines that are only parts of one, as in a value whose arms stand on lines of their own."""
    starts = [line.start for line in parse_lines(_mask(data, template.tags, trimmed=True))]
    whole = {line.number: bisect_right(starts, line.content_start) for line in template.lines}
    parts = Counter(whole.values())
    return {number for number, index in whole.items() if parts[index] > 1}


def _mask(data: bytes, tags: list[Tag], *, trimmed: bool) -> bytes:
    masked = bytearray(data)
    for tag in tags:
        start, end = trimmed_span(data, tag) if trimmed else tag.span
        masked[start:end] = b" " * (end - start)
        if tag.role == OUTPUT:
            masked[tag.start] = masked[tag.end - 1] = ord("x")
    return bytes(masked)

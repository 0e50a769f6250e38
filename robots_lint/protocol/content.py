"""Telling robots.txt from the other things that get saved under its name."""

import re

from robots_lint.files.decoding import encoding_of
from robots_lint.protocol.lines import bom_length

STATUS_LINE = rb"HTTP/[0-9](?:\.[0-9])? ([0-9]{3})(?!\S)([^\r\n]*)"

_MAGIC = (b"PK\x03\x04", b"%PDF-", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\xd0\xcf\x11\xe0")
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_PAGE = rb"(?im)\A<(?:\?xml|[a-z][a-z0-9]*[\s/>])|^[ \t]*<(?:!doctype|html|head|body)[\s>]"


def wide_encoding(data: bytes) -> str | None:
    """The codec of UTF-16 or UTF-32 text, known by its mark or by its zero bytes."""
    codec, head = encoding_of(data), data[:400]
    # A stray NUL among the first bytes does not make a file UTF-16.
    is_sure = codec in ("utf-16", "utf-32") or head.count(0) > max(len(head), 8) / 3
    if is_sure and not codec.startswith("utf-8") and head.strip(b"\0"):
        return codec
    return None


def foreign_format(data: bytes) -> str | None:
    """`HTML`, `XML`, `RTF` or `binary` for content that is not a text of directives."""
    body = data[bom_length(data) :].lstrip()
    if body.startswith(b"{\\rtf"):
        return "RTF"
    head = body[:1024]
    if body.startswith(_MAGIC) or len(head) - len(head.translate(None, _CONTROLS)) > 2 + len(head) // 20:
        return "binary"
    if b"<" in body and re.search(_PAGE, body):
        is_xml = body.startswith(b"<?xml") and b"<html" not in head.lower()
        return "XML" if is_xml else "HTML"
    return None


def is_http_response(data: bytes) -> bool:
    """Whether it starts with a status line, as what `curl -i` prints does."""
    start = data[:200].translate(None, b"\0\xff\xfe\xef\xbb\xbf").lstrip()
    return start.startswith(b"HTTP/") and re.match(STATUS_LINE, start) is not None


def has_agent_line(data: bytes) -> bool:
    """Whether a User-agent line is here, perhaps in UTF-16 or right after a template tag."""
    text = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return re.search(rb"(?i)(?:^|[\r\n}>])[ \t]*user[-_ ]?agent(?:[ \t]*:|[ \t]+\*)", text) is not None

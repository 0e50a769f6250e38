"""Hiding the text of a git-ignored file that is read as a robots.txt, since it can hold secrets.

Every byte keeps its place, and every line its meaning to crawlers. So verdicts and the lines of findings stay
exact, and no message, snippet or patch can quote what was hidden.
"""

import re

from robots_lint.protocol.content import has_agent_line
from robots_lint.protocol.lines import AGENT, FIELDS, SPELLINGS, Line, parse_lines
from robots_lint.text import decode, within_edits

FILLER = b"x"

# What gives a line or a file its form, and says nothing of its content.
_FORM = (
    rb"[\0- #:]|\xef\xbb\xbf|\xff\xfe|\xfe\xff|\xc2\xa0"
    rb"|\{[{%]|[}%]\}|<%|%>|<\?(?:php|xml)|\?>|<!--|\{\\rtf|</?(?:!doctype|html|head|body)>?"
    rb"|^(?:[<=>]{7}|---|//|;|/\*)"
    rb"|robots-lint[ \t]*:[ \t]*ignore(?:-file)?[ \t]*\[[a-z, -]*\]"
)
_TEXT = re.compile(rb"(?is)(%s)|." % _FORM)
_PATH_OR_URL = re.compile(rb"(?i)(?:[/*]|https?://)\S*")
_WEB_URL = re.compile(rb"(?i)https?://\S+")
_NAMES = [*map(decode, FIELDS), "noindex", "nofollow"]


def redact(data: bytes) -> bytes:
    """The file with all but its directives and URLs overwritten."""
    is_robots_txt = has_agent_line(data)
    redacted = bytearray(data)
    for line in parse_lines(data):
        redacted[line.start : line.end] = _redact_line(data, line, is_robots_txt)
    return bytes(redacted)


def _redact_line(data: bytes, line: Line, is_robots_txt: bool) -> bytes:
    text, content = data[line.start : line.end], data[line.content_start : line.content_end]
    if _is_directive(line, is_robots_txt) or _WEB_URL.fullmatch(content):
        return text
    # A line of a key in Base64 can start with a slash too.
    if is_robots_txt and _PATH_OR_URL.fullmatch(content):
        return text
    hidden = bytearray(_TEXT.sub(lambda match: match[1] or FILLER, text))
    if line.kind in SPELLINGS:
        # Google matches names by prefix, and so obeys a line such as "ALLOWED_HOSTS: /a".
        prefix = next(name for name in SPELLINGS[line.kind] if line.name.lower().startswith(name))
        kept = [(line.content_start, line.content_start + len(prefix))]
        if line.kind == AGENT or line.value.startswith((b"/", b"*", b"http://", b"https://")):
            kept.append(line.value_span)
        for start, end in kept:
            hidden[start - line.start : end - line.start] = data[start:end]
    return bytes(hidden)


def _is_directive(line: Line, is_robots_txt: bool) -> bool:
    """Beside a User-agent line, a typo counts too. Elsewhere "host: db" is more likely a line of YAML."""
    name = line.name.lower()
    if name in SPELLINGS.get(line.kind, ()):
        return True
    if not is_robots_txt:
        return False
    typed = decode(name)
    return any(within_edits(typed, field, len(field) // 4 if len(field) > 4 else 0) for field in _NAMES)

"""Finding the tags of template languages. Nothing is rendered or run."""

import re

from robots_lint.protocol.template import BRANCH, CLOSES, OPAQUE, OPENS, OUTPUT, SILENT, Tag
from robots_lint.sources.frameworks.front_matter import front_matter

_CLOSERS = {b"{{": b"}}", b"{%": b"%}", b"{#": b"#}", b"<%": b"%>", b"<?": b"?>", b"${": b"}", b"%{": b"}"}
_OPENER = rb"\{[{%#]|<%|<\?(?:php|=|\s)|\$\{(?=[^}\r\n]{1,200}\})|%\{(?=~?\s*(?:if|else|for|end))"
# Comments that can hold their language's ordinary closer.
_LONG_COMMENTS = ((rb"\{\{-?\s?/\*", b"*/"), (rb"\{\{!?--", b"--"), (rb"<%--", b"--"))

_OPENING = b"if unless for case range with each autoescape spaceless tablerow while foreach".split()
_BRANCHING = b"else elif elsif elseif when empty".split()
_QUIET = b"assign set load".split()
_INCLUDING = (
    b"include include_relative render extends partial template block import from embed section yield".split()
)


def find_tags(data: bytes, start: int) -> list[Tag]:
    tags = _front_matter_tags(data)
    position = tags[0].end if tags else start
    absent: set[bytes] = set()  # so that many openers without a closer take linear time

    def after(closer: bytes, begin: int) -> int:
        """Where the next such closer ends; 0 if there is none."""
        found = -1 if closer in absent else data.find(closer, begin)
        if found < 0:
            absent.add(closer)
            return 0
        return found + len(closer)

    def block_end(word: bytes, begin: int) -> re.Match[bytes] | None:
        if word in absent:
            return None
        found = re.compile(rb"\{%-?\s*end" + word + rb"\s*-?%\}").search(data, begin)
        if found is None:
            absent.add(word)
        return found

    opener = re.compile(_OPENER)
    while match := opener.search(data, position):
        begin, mark = match.start(), match[0][:2]
        head = data[begin : begin + 8]
        inner = next((after(end, begin + 4) for pattern, end in _LONG_COMMENTS if re.match(pattern, head)), 0)
        end = after(_CLOSERS[mark], inner or begin + 2)
        if not end and head.startswith(b"<?php"):
            end = len(data)
        if not end:
            position = match.end()
            continue
        code = data[begin + 2 : end - len(_CLOSERS[mark])]
        word = _first_word(code)
        unprinted = word in (b"comment", b"capture", b"doc") or (word == b"set" and b"=" not in code)
        if mark == b"{%" and unprinted and (last := block_end(word, end)):
            tags.append(Tag(begin, last.end(), SILENT))
        elif mark == b"{%" and word in (b"raw", b"verbatim") and (last := block_end(word, end)):
            tags += [Tag(begin, end, SILENT), Tag(last.start(), last.end(), SILENT)]
        else:
            tags.append(Tag(begin, end, SILENT if inner else _role(mark, code, word)))
        if _may_hide_rules(data, tags[-1], position):
            tags[-1] = tags[-1]._replace(role=OPAQUE)
        position = tags[-1].end
    return tags


def _may_hide_rules(data: bytes, tag: Tag, floor: int) -> bool:
    """A stray `{{`, or a `{#` in a comment, may be no tag at all, and then the rules inside it count."""
    rule = re.compile(rb"(?i)[\r\n][ \t]*(?:user-agent|(?:dis)?allow)[ \t]*:")
    if not rule.search(data, tag.start, tag.end):
        return False
    return tag.role != SILENT or b"#" in b"".join(data[floor : tag.start + 1].splitlines()[-1:])


def _front_matter_tags(data: bytes) -> list[Tag]:
    matter = front_matter(data)
    # Rules between two decorative lines of dashes are still rules.
    if matter is None or re.search(rb"(?i)(?:^|[\r\n])[ \t]*user-agent[ \t]*:", matter.text):
        return []
    return [Tag(matter.start, len(data[: matter.end].rstrip(b"\r\n")), SILENT)]


def _first_word(code: bytes) -> bytes:
    match = re.match(rb"(?:php)?[-~+_\s]*([#/]?\w*)", code)
    return match[1] if match else b""


def _role(mark: bytes, code: bytes, word: bytes) -> str:
    body = code.strip(b"-~+ \t\r\n")
    if mark in (b"${", b"%{"):  # the second is Terraform's
        return OUTPUT if mark == b"${" else OPAQUE
    comment_sign = b"!" if mark == b"{{" else b"#"
    if mark == b"{#" or body.startswith(comment_sign):
        return SILENT
    if mark == b"<?":
        # PHP can print from inside any statement, so only a lone echo is understood.
        printing = code.startswith(b"=") or word in (b"echo", b"print")
        return OUTPUT if printing and b";" not in body.rstrip(b"; ") and b"\\n" not in body else OPAQUE
    if re.fullmatch(rb"(?!end$|else$|yield$)\w+(?:\s*\|.*|[.\[].*)?", body, re.DOTALL) and mark == b"{{":
        return OUTPUT  # a variable, even one that is called `section` or `template`
    if _first_word(body.lstrip(b"=")) in _INCLUDING or body.startswith(b">"):
        return OPAQUE
    if body.startswith(b"="):
        return OUTPUT
    if word == b"end" or word.startswith(b"/") or (mark == b"{%" and word.startswith(b"end")):
        return CLOSES
    if word in _OPENING or word.startswith(b"#"):
        return OPENS
    if word in _BRANCHING:
        return BRANCH
    if mark == b"<%":
        return OPENS if re.search(rb"\bdo(?: *\|[\w, ]*\|)?$", body[-200:]) else OPAQUE
    if mark == b"{%" and word in (b"liquid", b"macro"):
        return OPAQUE
    if mark == b"{%":
        return SILENT if word in _QUIET else OUTPUT
    return SILENT if re.match(rb"\$\w+\s*:?=", body) else OUTPUT

"""Keeping users' text as text: never a workflow command, a terminal escape or markup. And keeping secrets out."""

import json
import re
from collections.abc import Iterable

from robots_lint.text import visible

_MARKDOWN = {ord(char): "\\" + char for char in "\\`*_[]|~$"} | {38: "&amp;", 60: "&lt;", 62: "&gt;"}
_BARE_URL = r"""(?i)((?:https?://|www\.)[^\s`|\[<"\\]*[^\s`|\[<"\\.,;:)](?!`))"""
# Controls, line separators, marks that reorder text, invalid bytes, and what a runner takes for a command.
_OBEYED = (
    r"[\0-\x08\n-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|##(?:vso)?\[|^\s*::"
)
_JSON_STRING = r'"(?:[^"\\]|\\.)*"(:?)'
# A message can cut a long text short, so any piece of a secret of this length is masked.
_PIECE = 8
_SHORTEST_SECRET = 4  # a shorter one would mask common words and numbers
_secret_pieces: set[str] = set()


def hide(secrets: Iterable[str]) -> None:
    """Nothing prints a secret on purpose, but a server can send it back, as in the Location of a sign-in page."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            starts = range(max(len(secret) - _PIECE, 0) + 1)
            _secret_pieces.update(secret[start : start + _PIECE] for start in starts)


def forget_secrets() -> None:
    _secret_pieces.clear()


def masked(text: str) -> str:
    """The length stays, so that columns do."""
    if not _secret_pieces:
        return text
    characters = list(text)
    for size in set(map(len, _secret_pieces)):
        for start in range(len(text) - size + 1):
            if text[start : start + size] in _secret_pieces:
                characters[start : start + size] = "*" * size
    return "".join(characters)


def _masked_json(string: re.Match[str]) -> str:
    is_key = bool(string[1])
    return string[0] if is_key else json.dumps(masked(json.loads(string[0])), ensure_ascii=False)


def plain(text: str) -> str:
    """One line for a terminal or a CI log. Runners obey `##[` anywhere, and `::` at the start."""
    text = visible(masked(text)).replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    return "\\" + text if text.lstrip().startswith("::") else text


def defused(line: str) -> str:
    """A line of a file as it is, unless a terminal or a runner would obey it."""
    text = line.removesuffix("\n").removesuffix("\r")
    return plain(text) + line[len(text) :] if re.search(_OBEYED, text) else line


def workflow_data(text: str) -> str:
    """`text` must be made of `plain` lines."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def workflow_property(text: str) -> str:
    return workflow_data(plain(text)).replace(":", "%3A").replace(",", "%2C")


def markdown(text: str) -> str:
    """GitHub makes a link of a bare URL, backslashes and all, so URLs go into code spans."""
    parts = re.split(_BARE_URL, visible(masked(text)))
    escaped = (f"`{part}`" if index % 2 else part.translate(_MARKDOWN) for index, part in enumerate(parts))
    return "".join(escaped).replace("##vso\\[", "#\\#vso\\[")


def xml(text: str) -> str:
    return plain(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def to_json(value: object, indent: int | None = 2) -> str:
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    if _secret_pieces:
        text = re.sub(_JSON_STRING, _masked_json, text)
    # Invalid bytes have no JSON form, and the rest must not reach a terminal raw.
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    text = re.sub("[^\n -~]+", lambda match: json.dumps(match[0])[1:-1].replace("\x7f", "\\u007f"), text)
    return text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")

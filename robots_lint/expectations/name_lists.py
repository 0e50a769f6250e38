"""The names in a list of crawlers: the robots.json of ai.robots.txt, a robots.txt, or one name per line."""

import json
import re

from robots_lint.errors import InputError, Position
from robots_lint.expectations.agents import Agents, unique
from robots_lint.files.decoding import to_text
from robots_lint.protocol import crawlers
from robots_lint.protocol.content import has_agent_line
from robots_lint.protocol.lines import AGENT, parse_lines
from robots_lint.text import decode, encode, quote

MOST_NAMES = 10_000
_FORMS = "a list is the robots.json of ai.robots.txt, a robots.txt, or one name per line"
_HEADERS = "name,names,agent,agents,user-agent,user agent,user-agents,crawler,crawlers,bots".split(",")
_NO_NAME = r"[^ -~]|[<>{}#\"]|://|^\W|.{100}"


def read_names(data: bytes, label: str, set_name: str) -> Agents:
    """The names are taken as they are, spaces and near misses too, as the list's authors saw them in logs."""
    text = to_text(data, label)
    is_json = text.lstrip().startswith(("{", "["))
    found = _from_json(text, label) if is_json else _from_lines(text)
    names = {" ".join(name.split()): line for line, name in found if name.strip() not in ("", "*")}
    if not names:
        raise InputError(f"{label} names no crawler; {_FORMS}")
    if len(names) > MOST_NAMES:
        raise InputError(f"{label} has more than {MOST_NAMES:,} names, the limit for a set")
    for name, line in names.items():
        if re.search(_NO_NAME, name) and not has_agent_line(data):
            raise InputError(f"{quote(name)} is not a crawler's name; {_FORMS}", Position(label, line))
    tokens = unique(crawlers.canonical(name) for name in names)
    return Agents(f"@{set_name}", tokens, listed=frozenset(token.lower() for token in tokens))


def _from_json(text: str, label: str) -> list[tuple[int | None, str]]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{label} is invalid JSON: {error}") from None
    is_table = isinstance(value, dict) and all(isinstance(entry, dict) for entry in value.values())
    if not is_table and not (isinstance(value, list) and all(isinstance(entry, str) for entry in value)):
        raise InputError(f"{label} is JSON, but not an object with a key for each crawler; {_FORMS}")
    return [(None, name) for name in value]


def _from_lines(text: str) -> list[tuple[int | None, str]]:
    if has_agent_line(encode(text)):
        return [(line.number, decode(line.value)) for line in parse_lines(encode(text)) if line.kind == AGENT]
    lines = (
        (number, line.partition("#")[0].strip(" \t,;").strip('"'))
        for number, line in enumerate(text.split("\n"), 1)
    )
    names = [(number, name) for number, name in lines if name]
    for _, name in names:
        if re.search(r"[,;\t|]", name):
            raise InputError(
                f"{quote(name)} is several names or a row of a table; put each name on its own line"
            )
    if names and names[0][1].lower() in _HEADERS:
        del names[0]
    return list(names)

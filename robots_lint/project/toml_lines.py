"""The line of each key and list item in TOML text that tomli has accepted."""

import re

import tomli

KeyPath = tuple["str | int", ...]

_TOKEN = (
    r'''"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3,5}'''
    r"""|'''.*?'{3,5}|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|\#[^\n]*|[][{}=,.\n]|[^][{}=,.\s"'\#]+"""
)


def key_lines(text: str) -> dict[KeyPath, int]:
    """Keys are in lower case; an index stands for an item of a list."""
    lines: dict[KeyPath, int] = {}
    lengths: dict[KeyPath, int] = {}  # of the lists so far
    table: KeyPath = ()
    open_values: list[tuple[str, KeyPath]] = []
    key: list[str] = []
    value: KeyPath = ()
    state, line, brackets = "key", 1, 0
    for match in re.finditer(_TOKEN, text, re.DOTALL):
        token = match[0]
        if token[0] == "#" or token == ".":
            continue
        if token == "\n":
            if not open_values:
                state, key, brackets = "key", [], 0
        elif open_values and token in "]}":
            open_values.pop()
            state = "rest"
        elif token == ",":
            state = "item" if open_values[-1][0] == "[" else "key"
            key = []
        elif state == "key" and token == "[":
            brackets += 1
        elif state == "key" and token == "]":
            table, state = _header(key, brackets == 2, lengths), "rest"
            _note(lines, table, line)
        elif state == "key" and token == "=":
            parent = open_values[-1][1] if open_values else table
            value, state = (*parent, *key), "value"
            _note(lines, value, line)
        elif state == "key":
            name = tomli.loads(f"k={token}")["k"] if token[0] in "\"'" else token
            key.append(name.strip().lower())
        elif state != "rest":
            if state == "item":
                parent = open_values[-1][1]
                value = (*parent, lengths.get(parent, 0))
                lengths[parent] = lengths.get(parent, 0) + 1
                lines[value] = line
            if token in "[{":
                open_values.append((token, value))
            state, key = {"[": "item", "{": "key"}.get(token, "rest"), []
        line += token.count("\n")
    return lines


def _header(key: list[str], adds_item: bool, lengths: dict[KeyPath, int]) -> KeyPath:
    path: KeyPath = ()
    for index, name in enumerate(key, 1):
        path += (name,)
        if adds_item and index == len(key):
            lengths[path] = lengths.get(path, 0) + 1
        if path in lengths:
            path += (lengths[path] - 1,)
    return path


def _note(lines: dict[KeyPath, int], path: KeyPath, line: int) -> None:
    while path and path not in lines:
        lines[path] = line
        path = path[:-1]

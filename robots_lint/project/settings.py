"""The values of a config that need no other: switches, levels and environments."""

import re
from collections.abc import Iterator, Sequence

from robots_lint.engine.findings import FAIL_ON
from robots_lint.engine.registry import check_level
from robots_lint.project.toml import Value
from robots_lint.sources.environments import Environment, Setting
from robots_lint.sources.variable_names import setting_key
from robots_lint.text import did_you_mean, join, quote


def flag_of(value: Value) -> bool:
    if not isinstance(value.data, bool):
        raise value.wrong("true or false, without quotes")
    return value.data


def guard_of(value: Value) -> bool | str:
    if isinstance(value.data, bool):
        return value.data
    if isinstance(value.data, str) and value.data.strip().lower() == "strict":
        return "strict"
    raise value.wrong('true or false, without quotes, or "strict"')


def fail_on_of(value: Value) -> str:
    level = value.text().lower()
    if level not in FAIL_ON:
        hint = did_you_mean(level, FAIL_ON, f"use {join(FAIL_ON, last='or')}")
        raise value.error(f"unknown level {quote(level)} for fail-on{hint}")
    return level


def levels_of(value: Value, top_level: Sequence[str]) -> dict[str, str]:
    levels = {}
    for name, entry in value.table(top_level=top_level).items():
        if not isinstance(entry.data, str):
            raise entry.wrong('"off", "notice", "warning" or "error"')
        levels[name] = entry.text().lower()
        with entry:
            check_level(name, levels[name])
    return levels


def parse_environments(value: Value, top_level: Sequence[str]) -> dict[str, Environment]:
    environments = {}
    for name, entry in value.table(top_level=top_level).items():
        if not re.fullmatch(r"[\w-]+", name):
            raise entry.error(f"{quote(name)} cannot name an environment, as it is not a plain word")
        if not isinstance(entry.data, dict):
            raise entry.wrong("a table, such as [environments.production]")
        environments[name] = Environment(
            name, dict(_settings(entry.table(top_level=("expect", "fail-on")), ""))
        )
    return environments


def _settings(table: dict[str, Value], prefix: str) -> Iterator[tuple[str, Setting]]:
    """TOML reads `process.env.X = 1` as nested tables."""
    for key, entry in table.items():
        data = entry.data
        if isinstance(data, dict):
            yield from _settings(entry.table(), f"{prefix}{key}.")
        elif isinstance(data, list) and all(isinstance(item, str) for item in data):
            yield setting_key(prefix + key), tuple(data)
        elif isinstance(data, str | int):
            yield setting_key(prefix + key), data
        else:
            raise entry.wrong("a string, true, false, a whole number or a list of strings")

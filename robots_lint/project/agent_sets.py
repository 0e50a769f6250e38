"""The `[agents]` table of a config, and the agents of an expectation."""

from collections.abc import Callable, Collection

from robots_lint.expectations.agents import Agents, parse_agents, split_agents
from robots_lint.project.toml import Value
from robots_lint.protocol import crawlers
from robots_lint.protocol.tokens import is_token
from robots_lint.text import quote

_DEEPEST_SET = 20

# Given the config's value that names a file, and the name of the set, it reads the crawlers in that file.
ReadNames = Callable[[Value, str], Agents]


def agents_of(value: Value, sets: dict[str, Agents]) -> Agents:
    for item in value.items():
        with item:
            # On its own first, so that an error names the item's line.
            parse_agents([item.text(), "*"], sets)
    with value:
        return parse_agents([item.text() for item in value.items()], sets)


def sets_of(value: Value, top_level: Collection[str], read: ReadNames) -> dict[str, Agents]:
    entries = {name.removeprefix("@"): entry for name, entry in value.table(top_level=top_level).items()}
    sets: dict[str, Agents] = {}

    def define(name: str, within: tuple[str, ...]) -> None:
        entry = entries[name]
        if name in crawlers.SETS or name == "default" or not is_token(name):
            raise entry.error(f"{quote(name)} cannot name a set: it is built in, or is not a plain word")
        if name in within or len(within) > _DEEPEST_SET:
            raise entry.error(f"the set {quote(name)} contains itself, or is nested too deeply")
        if isinstance(entry.data, dict):
            sets[name] = _from_file(name, entry, read)
            return
        for word in (word for item in entry.items() for word in split_agents(item.text())):
            _, at, inner = word.lower().partition("@")
            if at and inner in entries and inner not in sets:
                define(inner, (*within, name))
        sets[name] = agents_of(entry, sets)

    # Lists first, so that any other set may leave one of their names out.
    for name in sorted(entries, key=lambda name: not isinstance(entries[name].data, dict)):
        define(name, ())
    return sets


def _from_file(name: str, entry: Value, read: ReadNames) -> Agents:
    table = entry.table(["from"])
    if "from" not in table:
        raise entry.wrong('a list of crawlers, or { from = "FILE" }')
    return read(table["from"], name)

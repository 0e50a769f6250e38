"""What the site's own config and data files say of the variables that a template reads."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.symbolic.values import Unknown, literal, unknown
from robots_lint.text import encode

UNKNOWN = object()  # in a table, a key that is set, but not by the site
_LONGEST_LIST = 5000


class Address(NamedTuple):
    """A setting that a build often overrides, as with the site's URL."""

    text: str


class Facts(NamedTuple):
    # Nested tables, with keys in lower case where the engine ignores case. A function is called on first use.
    variables: Mapping[str, object] = {}
    address: bytes = b""  # the site's, without a closing slash
    ignores_case: bool = False
    # The function that puts the site's base path before a path. A site that serves /robots.txt has none.
    path_function: str = ""
    built_in: str = ".*"  # a pattern for the variables that a build sets without a word in the config
    # Where an environment has a config of its own: its variables, in place of the above.
    by_environment: Mapping[str, Mapping[str, object]] = {}
    # Other builds often add a config of their own, as Jekyll's do with --config.
    only_production: bool = False
    switched_off: tuple[str, ...] = ()  # the environments whose config makes no robots.txt
    getenv_patterns: tuple[str, ...] = ("^HUGO_", "^CI$")  # Hugo's security.funcs.getenv

    def allows_getenv(self, name: str) -> bool:
        """Only plain patterns are tried, as a user's own could take for ever."""
        plain = r"\^?(?:[\w|$^]*|\([\w|]*\))(?:\.\*)?\$?"
        patterns = [pattern for pattern in self.getenv_patterns if re.fullmatch(plain, pattern[:200])]
        return any(re.search(pattern[:200], name[:200]) for pattern in patterns)

    def in_environment(self, name: str) -> "Facts":
        return self._replace(variables=self.by_environment.get(name, self.variables))

    def variable(self, name: str, span: Span) -> object:
        root = unknown("", span)._replace(committed=self.variables)
        # In Hugo, `.Site` and `$.Site` are `site`.
        return root if name in (".", "$") else self.member(root, name, name, span)

    def member(self, owner: Unknown, name: str, label: str, span: Span) -> object:
        is_data = owner.key.startswith(
            (".site.data", ".hugo.data")
        )  # Hugo keeps the case of a data file's keys
        key = name.lower() if self.ignores_case and not is_data else name
        found = owner.derive(label, span, f".{key}")._replace(
            may_be_unset=not re.fullmatch(self.built_in, label[:200])
        )
        table = owner.committed
        if not isinstance(table, dict) or key not in table:
            # A theme can add to the site's data, but hardly the same key in another case.
            keys = table if is_data and isinstance(table, dict) else ()
            is_nil = isinstance(table, CompleteTable) or any(
                str(other).lower() == key.lower() for other in keys
            )
            return found._replace(committed=None) if is_nil else found
        if callable(table[key]):
            table[key] = table[key]()
        data = table[key]
        if isinstance(data, Address):
            return found._replace(sample=encode(data.text))
        value = data if isinstance(data, dict) else _to_value(data, found, 0)
        if isinstance(value, list) or value is found:
            return value
        return found._replace(committed=value)


class CompleteTable(dict[str, object]):
    """A table to which nothing else adds, so that a key which it lacks is nil."""


def _to_value(data: object, otherwise: Unknown, depth: int) -> object:
    if isinstance(data, str):
        return literal(data, otherwise.span)
    if isinstance(data, list) and depth < 3 and len(data) <= (_LONGEST_LIST if depth == 0 else 20):
        return [_to_value(item, otherwise._replace(volatile=True), depth + 1) for item in data]
    if isinstance(data, dict) and len(data) <= 20 and depth < 3:
        changing = otherwise._replace(volatile=True)
        return CompleteTable({key: _to_value(item, changing, depth + 1) for key, item in data.items()})
    return data if data is None or isinstance(data, int) else otherwise

"""Which first names of a site's paths are locales, as `de` in /de/preise/."""

import re
from collections.abc import Iterable, Mapping

from robots_lint.site.model import Page

_LOOKS_LIKE_A_LOCALE = r"(?i)[a-z]{2,3}(?:[-_][a-z0-9]{2,4}){0,2}"
# Codes that are seldom anything else. Others, such as /it/, /id/ and /my/, count only if the site says so.
_PLAIN = frozenset("ar bg da de el en es fi fr he hu ja ko nl pl pt ro ru sk sv th tr uk vi zh".split())
_WITH_A_REGION = r"([a-z]{2})(?:-(?:[a-z]{2}|han[st]|419))?"


def first_name(path: str) -> str:
    if not path.startswith("/"):
        return ""
    return path[1:].partition("/")[0].partition("?")[0]


def find_locales(pages: Mapping[str, Page], paths: Iterable[str]) -> set[str]:
    """`pages` are by their paths."""
    declared = {(first_name(path), page.language) for path, page in pages.items()}
    declared |= {(first_name(url.path), code) for page in pages.values() for code, url in page.alternates}
    agreeing = {name for name, code in declared if not set(_parts(name)).isdisjoint(_parts(code))}
    first_names = {first_name(path) for path in paths}
    names = [name for name in first_names if re.fullmatch(_LOOKS_LIKE_A_LOCALE, name)]
    return {name for name in names if name in agreeing or _is_plain(name)}


def _parts(code: str) -> list[str]:
    return code.lower().replace("_", "-").split("-")


def _is_plain(name: str) -> bool:
    found = re.fullmatch(_WITH_A_REGION, "-".join(_parts(name)))
    return found is not None and found[1] in _PLAIN

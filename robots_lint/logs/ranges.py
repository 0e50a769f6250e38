"""The address lists that crawlers' operators publish."""

import json
import os
import re
from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.crawlers import KNOWN, is_control
from robots_lint.protocol.tokens import is_token, near_miss
from robots_lint.protocol.urls import is_address
from robots_lint.text import quote

LIMIT = 5 * MIB

# No crawler is named inside a list. Each name here takes along the known tokens that extend it.
# Storebot-Google moved from the first list to the second in December 2026, and a log can be from before or after.
_GOOGLE = ("Googlebot", "Storebot-Google", "Google-InspectionTool", "GoogleOther", "Google-CloudVertexBot")
_PUBLISHED = {
    "common-crawlers": _GOOGLE,
    "special-crawlers": ("AdsBot-Google", "Mediapartners-Google", "APIs-Google", "Storebot-Google"),
    "user-triggered-fetchers": ("FeedFetcher-Google", "Google-Read-Aloud", "Google-Site-Verification"),
    "user-triggered-fetchers-google": ("FeedFetcher-Google", "Google-Read-Aloud", "Google-Site-Verification"),
    "user-triggered-agents": ("Google-Agent",),
    "searchbot": ("OAI-SearchBot",),
    "adsbot": ("OAI-AdsBot",),
}
_RENAMED = {"googlebot": "common-crawlers"}

Network = IPv4Network | IPv6Network


class RangeList(NamedTuple):
    label: str
    stem: str  # its published name, if it has one
    tokens: frozenset[str]  # in lower case
    networks: list[Network]
    created: str  # a date, or empty


def are_complete(token: str, lists: Iterable[RangeList]) -> bool:
    """Whether an address outside these lists cannot be the crawler's. Google spreads some crawlers over two."""
    given = {_RENAMED.get(ranges.stem, ranges.stem) for ranges in lists}
    published = {stem for stem, names in _PUBLISHED.items() if token in map(str.lower, names)}
    return "" in given or published <= given


def read_ranges(snapshot: Snapshot, argument: str) -> RangeList:
    """`argument` is `FILE` or `CRAWLER=FILE`."""
    token, equals, path = argument.partition("=")
    if not (equals and is_token(token)) or snapshot.has(argument):
        token, path = "", argument
    if not path:
        raise InputError(f"--ranges takes FILE or CRAWLER=FILE, not {quote(argument)}")
    if is_address(path):
        raise InputError("--ranges takes a file, not a URL; download it first: curl -fsSLO URL")
    label = shown(path)
    networks, created = _parse(to_text(snapshot.read(path, LIMIT, "a list of ranges"), label), label)
    stem = "" if token else _published_name(path)
    return RangeList(label, stem, _tokens(token, stem, label), networks, created)


def _published_name(path: str) -> str:
    """A browser numbers a second download, and people add the date."""
    return re.sub(r"(?:[\s\d()_.-]|json|txt)*$", "", os.path.basename(path)[-200:].lower())


def _tokens(token: str, stem: str, label: str) -> frozenset[str]:
    if meant := token and near_miss(token):
        raise InputError(f"--ranges: unknown crawler {quote(token)}; did you mean {quote(meant)}?")
    if not (token or stem in _PUBLISHED or stem in KNOWN):
        raise InputError(
            f"the name of {label} does not say whose list it is; write it as in Googlebot={label}"
        )
    names = [name.lower() for name in _PUBLISHED.get(_RENAMED.get(stem, stem), [token or stem])]
    prefixes = tuple(f"{name}-" for name in names)
    variants = [known for known in KNOWN if known.startswith(prefixes) and not is_control(known)]
    return frozenset([*names, *variants])


def _parse(text: str, label: str) -> tuple[list[Network], str]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        why = "it is a web page" if text.lstrip().startswith("<") else str(error)
        raise InputError(f"{label} is not the JSON that operators publish: {why}") from None
    entries = document.get("prefixes") if isinstance(document, dict) else None
    if not entries or not isinstance(entries, list):
        raise InputError(f"{label} has no prefixes, so every request would look fake")
    created = re.match(r"\d{4}-\d\d-\d\d", str(document.get("creationTime")))
    return [_network(entry, label) for entry in entries], created[0] if created else ""


def _network(entry: object, label: str) -> Network:
    prefix = entry
    if isinstance(entry, dict):
        prefix = entry.get("ipv4Prefix") or entry.get("ipv6Prefix")
    try:
        return ip_network(str(prefix).strip(), strict=False)
    except ValueError:
        raise InputError(f"{label}: {quote(json.dumps(entry))} is not an IPv4 or IPv6 prefix") from None

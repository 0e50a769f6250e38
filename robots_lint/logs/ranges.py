"""The address lists that crawlers' operators publish, and where a request's address stands in them."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from itertools import accumulate
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.logs.memo import Memo
from robots_lint.protocol.crawlers import KNOWN, is_control
from robots_lint.protocol.tokens import is_token, near_miss
from robots_lint.text import quote

LIMIT = 5 * MIB

# Where an address stands. An impostor's standing is its network, such as "203.0.113.0/24".
VERIFIED = "verified"
UNVERIFIED = ""

# No crawler is named inside a list. Each name here takes along the known tokens that extend it.
_GOOGLE = ("Googlebot", "Storebot-Google", "Google-InspectionTool", "GoogleOther", "Google-CloudVertexBot")
_PUBLISHED = {
    "common-crawlers": _GOOGLE,
    "googlebot": _GOOGLE,
    "special-crawlers": ("AdsBot-Google", "Mediapartners-Google", "APIs-Google"),
    "user-triggered-fetchers": ("FeedFetcher-Google", "Google-Read-Aloud", "Google-Site-Verification"),
    "user-triggered-fetchers-google": ("FeedFetcher-Google", "Google-Read-Aloud", "Google-Site-Verification"),
    "user-triggered-agents": ("Google-Agent",),
    "searchbot": ("OAI-SearchBot",),
    "adsbot": ("OAI-AdsBot",),
}
# Google does not say which fetcher uses which of these two, so one alone accuses no one.
_HALVES = frozenset(("user-triggered-fetchers", "user-triggered-fetchers-google"))
_IPV4 = 0xFFFF << 32  # IPv4 addresses are filed as IPv4-mapped ones
_LOCAL = (
    "10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::1 fc00::/7 fe80::/10"
)

Network = IPv4Network | IPv6Network


class RangeList(NamedTuple):
    label: str
    stem: str  # its published name, if it has one
    tokens: frozenset[str]  # in lower case
    networks: list[Network]
    made: str  # a date, or empty


class _Spans:
    def __init__(self, networks: Iterable[Network]) -> None:
        spans = sorted(
            (int(each[0]) + shift, int(each[-1]) + shift)
            for each in networks
            for shift in [_IPV4 if each.version == 4 else 0]
        )
        self._starts = [start for start, _ in spans]
        self._reach = [-1, *accumulate((end for _, end in spans), max)]

    def touch(self, first: int, last: int) -> bool:
        return self._reach[bisect_right(self._starts, last)] >= first


_LOCAL_NETWORKS = [ip_network(text) for text in _LOCAL.split()]
_LOCAL_SPANS = _Spans(_LOCAL_NETWORKS)


class Verifier:
    """All the lists of one crawler."""

    def __init__(self, lists: Sequence[RangeList]) -> None:
        self.lists = lists
        networks = [network for each in lists for network in each.networks]
        self._spans = _Spans(networks)
        self._is_whole = len(_HALVES.intersection(each.stem for each in lists)) != 1
        self._lists_local = any(each.overlaps(local) for each in networks for local in _LOCAL_NETWORKS)
        self.standings = Memo(self._standing, room=500_000)

    def _standing(self, address: str) -> str:
        number = _number(address)
        if number is None:
            return UNVERIFIED
        if self._spans.touch(number, number):
            return VERIFIED
        is_ipv4 = number >> 32 == _IPV4 >> 32
        host_bits = (1 << (8 if is_ipv4 else 80)) - 1
        first = number & ~host_bits
        is_proxy = not self._lists_local and _LOCAL_SPANS.touch(number, number)
        # Logs that are anonymised zero an address's tail.
        is_cut_short = number == first and self._spans.touch(first, first | host_bits)
        if is_proxy or is_cut_short or not self._is_whole:
            return UNVERIFIED
        return f"{IPv6Address(first).ipv4_mapped}/24" if is_ipv4 else f"{IPv6Address(first)}/48"


def _number(address: str) -> int | None:
    with_port = re.fullmatch(r"\[(.*)\](?::\d+)?|([\d.]+):\d+", address)
    try:
        parsed = ip_address((with_port[1] or with_port[2] or "") if with_port else address)
    except ValueError:
        return None
    return int(parsed) + (_IPV4 if parsed.version == 4 else 0)


def verifiers(lists: Sequence[RangeList]) -> dict[str, Verifier]:
    """By token in lower case. Crawlers with the same lists share one."""
    shared: dict[tuple[int, ...], Verifier] = {}
    found = {}
    for token in {token for each in lists for token in each.tokens}:
        own = tuple(number for number, each in enumerate(lists) if token in each.tokens)
        if own not in shared:
            shared[own] = Verifier([lists[number] for number in own])
        found[token] = shared[own]
    return found


def read_ranges(snapshot: Snapshot, argument: str) -> RangeList:
    """`argument` is `FILE` or `CRAWLER=FILE`."""
    token, equals, path = argument.partition("=")
    if not (equals and is_token(token)) or snapshot.has(argument):
        token, path = "", argument
    if not path:
        raise InputError(f"--ranges takes FILE or CRAWLER=FILE, not {quote(argument)}")
    if path.lower().startswith(("http://", "https://")):
        raise InputError(f"{path} is a URL, and nothing is fetched; download it first: curl -fsSLO URL")
    label = shown(path)
    networks, made = _parse(to_text(snapshot.read(path, LIMIT, "a list of ranges"), label), label)
    # A browser numbers a second download, and people add the date.
    stem = "" if token else re.sub(r"(?:[\s\d()_.-]|json|txt)*$", "", os.path.basename(path)[-200:].lower())
    return RangeList(label, stem, _tokens(token, stem, label), networks, made)


def _tokens(token: str, stem: str, label: str) -> frozenset[str]:
    if meant := token and near_miss(token):
        raise InputError(f"--ranges: unknown crawler {quote(token)}; did you mean {quote(meant)}?")
    if not (token or stem in _PUBLISHED or stem in KNOWN):
        raise InputError(f"the name of {label} does not say whose list it is; write, say, Googlebot={label}")
    names = [name.lower() for name in _PUBLISHED.get(stem, [token or stem])]
    kin = (each for each in KNOWN if each.startswith(tuple(f"{name}-" for name in names)))
    return frozenset([*names, *(each for each in kin if not is_control(each))])


def _parse(text: str, label: str) -> tuple[list[Network], str]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        why = "it is a web page" if text.lstrip().startswith("<") else str(error)
        raise InputError(f"{label} is not the JSON that operators publish: {why}") from None
    entries = document.get("prefixes") if isinstance(document, dict) else None
    if not entries or not isinstance(entries, list):
        raise InputError(f"{label} has no prefixes, so every request would look fake")
    made = re.match(r"\d{4}-\d\d-\d\d", str(document.get("creationTime")))
    return [_network(entry, label) for entry in entries], made[0] if made else ""


def _network(entry: object, label: str) -> Network:
    prefix = entry.get("ipv4Prefix") or entry.get("ipv6Prefix") if isinstance(entry, dict) else entry
    try:
        return ip_network(str(prefix).strip(), strict=False)
    except ValueError:
        raise InputError(f"{label}: {quote(json.dumps(entry))} is no IPv4 or IPv6 prefix") from None

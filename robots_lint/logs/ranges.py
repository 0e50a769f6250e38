"""The address lists that crawlers' operators publish, and whether a request's address is in them."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from itertools import accumulate
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.logs.requests import UNVERIFIED, VERIFIED, Memo
from robots_lint.protocol.crawlers import KNOWN, is_control
from robots_lint.protocol.tokens import is_token, near_miss
from robots_lint.text import quote

LIMIT = 5 * MIB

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
    created: str  # a date, or empty


def _as_number(address: IPv4Address | IPv6Address) -> int:
    return int(address) + _IPV4 if address.version == 4 else int(address)


class _AddressSet:
    def __init__(self, networks: Iterable[Network]) -> None:
        bounds = sorted((_as_number(network[0]), _as_number(network[-1])) for network in networks)
        self._starts = [start for start, _ in bounds]
        self._reach = [-1, *accumulate((end for _, end in bounds), max)]

    def has_any(self, first: int, last: int) -> bool:
        return self._reach[bisect_right(self._starts, last)] >= first


_LOCAL_NETWORKS = [ip_network(text) for text in _LOCAL.split()]
_LOCAL_ADDRESSES = _AddressSet(_LOCAL_NETWORKS)


class Verifier:
    """All the lists of one crawler."""

    def __init__(self, lists: Sequence[RangeList]) -> None:
        self.lists = lists
        networks = [network for ranges in lists for network in ranges.networks]
        self._listed = _AddressSet(networks)
        self._is_whole = len(_HALVES.intersection(ranges.stem for ranges in lists)) != 1
        self._lists_local = any(network.overlaps(local) for network in networks for local in _LOCAL_NETWORKS)
        self.standings = Memo(self._standing, most_bytes=500_000)

    def _standing(self, address: str) -> str:
        """VERIFIED, UNVERIFIED, or the network of an impostor."""
        number = _parse_address(address)
        if number is None:
            return UNVERIFIED
        if self._listed.has_any(number, number):
            return VERIFIED
        is_ipv4 = number >> 32 == _IPV4 >> 32
        host_bits = (1 << (8 if is_ipv4 else 80)) - 1
        first = number & ~host_bits
        is_proxy = not self._lists_local and _LOCAL_ADDRESSES.has_any(number, number)
        # Logs that are anonymised zero an address's tail.
        is_cut_short = number == first and self._listed.has_any(first, first | host_bits)
        if is_proxy or is_cut_short or not self._is_whole:
            return UNVERIFIED
        if is_ipv4:
            return f"{IPv6Address(first).ipv4_mapped}/24"
        return f"{IPv6Address(first)}/48"


def _parse_address(address: str) -> int | None:
    with_port = re.fullmatch(r"\[(.*)\](?::\d+)?|([\d.]+):\d+", address)
    if with_port:
        address = with_port[1] or with_port[2] or ""
    try:
        return _as_number(ip_address(address))
    except ValueError:
        return None


def verifiers(lists: Sequence[RangeList]) -> dict[str, Verifier]:
    """By token in lower case. Crawlers with the same lists share one."""
    shared: dict[tuple[int, ...], Verifier] = {}
    found = {}
    for token in {token for ranges in lists for token in ranges.tokens}:
        own = tuple(number for number, ranges in enumerate(lists) if token in ranges.tokens)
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
        raise InputError(f"the name of {label} does not say whose list it is; write, say, Googlebot={label}")
    names = [name.lower() for name in _PUBLISHED.get(stem, [token or stem])]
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
        raise InputError(f"{label}: {quote(json.dumps(entry))} is no IPv4 or IPv6 prefix") from None

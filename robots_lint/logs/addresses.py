"""Whether a request came from the crawler that it names, also through a proxy."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import accumulate

from robots_lint.errors import InputError
from robots_lint.logs.ranges import Network, RangeList, are_complete
from robots_lint.logs.requests import UNVERIFIED, VERIFIED, Sender, cached
from robots_lint.text import quote

_IPV4 = 0xFFFF << 32  # IPv4 addresses are stored as IPv4-mapped ones
_PRIVATE = (
    "10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::1 fc00::/7 fe80::/10"
)
_PRIVATE_NETWORKS = [ip_network(text) for text in _PRIVATE.split()]
_MOST_HOPS = 20
# After a slash, such numbers are a version or a time.
_ADDRESS_IN_TEXT = r"(?<![\w/.])(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{4}:[0-9a-f:]{3,34})"


class _AddressSet:
    def __init__(self, networks: Iterable[Network]) -> None:
        bounds = sorted((_as_number(network[0]), _as_number(network[-1])) for network in networks)
        self._starts = [start for start, _ in bounds]
        self._highest_end = [-1, *accumulate((end for _, end in bounds), max)]

    def __contains__(self, address: int | None) -> bool:
        return address is not None and self.has_any(address, address)

    def has_any(self, first: int, last: int) -> bool:
        return self._highest_end[bisect_right(self._starts, last)] >= first


class Verifier:
    """All the lists of one crawler. `proxies` are those that the user trusts, beside private addresses."""

    def __init__(self, lists: Sequence[RangeList], proxies: Sequence[Network], *, is_complete: bool) -> None:
        self.lists, self._is_complete = lists, is_complete
        networks = [network for ranges in lists for network in ranges.networks]
        self._listed = _AddressSet(networks)
        self._proxies = _AddressSet([*_PRIVATE_NETWORKS, *proxies])
        # In a test, or on an intranet, the crawler and its impostors have private addresses too.
        is_intranet = any(network.overlaps(private) for network in networks for private in _PRIVATE_NETWORKS)
        self._only_proxies = _AddressSet(proxies) if is_intranet else self._proxies
        self.sender_of = cached(self._sender, most_bytes=500_000)
        self._is_listed = cached(lambda text: _parse_address(text) in self._listed, most_bytes=500_000)

    def is_named_in(self, line: str) -> bool:
        """Whether any field has one of the crawler's addresses, as one that a proxy forwards would."""
        return any(map(self._is_listed, re.findall(_ADDRESS_IN_TEXT, line)[: 2 * _MOST_HOPS]))

    def _sender(self, addresses: str) -> Sender:
        """Each proxy adds the address that it was asked from. A client can make up all that come before its own."""
        texts = addresses.replace(",", " ").split()[-_MOST_HOPS:]
        hops = [_parse_address(text) for text in texts if text != "-"]
        client = hops.pop() if hops else None
        while hops and client in self._proxies:
            client = hops.pop()
            if client in self._listed:
                break
        if client in self._listed:
            return VERIFIED
        if client is None or client in self._only_proxies:
            return UNVERIFIED
        first, last = _bounds(client, _host_bits(client))
        is_anonymised = client == first and self._listed.has_any(first, last)
        if is_anonymised or not self._is_complete:
            return UNVERIFIED
        return Sender(impostor=self._network_of(client))

    def _network_of(self, address: int) -> str:
        """Its /24 or /48; or less, so that blocking it cannot lock out the real crawler."""
        bits = _host_bits(address)
        while self._listed.has_any(*_bounds(address, bits)):
            bits -= 1
        first = IPv6Address(_bounds(address, bits)[0])
        return f"{first.ipv4_mapped}/{32 - bits}" if first.ipv4_mapped else f"{first}/{128 - bits}"


def _host_bits(address: int) -> int:
    is_ipv4 = address >> 32 == _IPV4 >> 32
    return 8 if is_ipv4 else 80


def _bounds(address: int, host_bits: int) -> tuple[int, int]:
    mask = (1 << host_bits) - 1
    return address & ~mask, address | mask


def _as_number(address: IPv4Address | IPv6Address) -> int:
    return int(address) + _IPV4 if address.version == 4 else int(address)


def _parse_address(address: str) -> int | None:
    with_port = re.fullmatch(r"\[(.*)\](?::\d+)?|([\d.]+):\d+", address)
    if with_port:
        address = with_port[1] or with_port[2] or ""
    try:
        return _as_number(ip_address(address))
    except ValueError:
        return None


def read_proxies(arguments: Iterable[str]) -> list[Network]:
    networks = []
    for text in " ".join(arguments).replace(",", " ").split():
        try:
            networks.append(ip_network(text, strict=False))
        except ValueError:
            raise InputError(
                f"--trusted-proxy takes addresses or networks such as 203.0.113.0/24, not {quote(text)}"
            ) from None
    return networks


def verifiers(lists: Sequence[RangeList], proxies: Sequence[Network]) -> dict[str, Verifier]:
    """By token in lower case. Crawlers with the same lists share one."""
    shared: dict[tuple[bool, tuple[int, ...]], Verifier] = {}
    found = {}
    for token in {token for ranges in lists for token in ranges.tokens}:
        own = {number: ranges for number, ranges in enumerate(lists) if token in ranges.tokens}
        is_complete = are_complete(token, own.values())
        key = is_complete, tuple(own)
        if key not in shared:
            shared[key] = Verifier(list(own.values()), proxies, is_complete=is_complete)
        found[token] = shared[key]
    return found

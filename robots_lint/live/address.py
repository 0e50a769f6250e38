"""The address of a running site, what is sent to it, and where a request can go. Nothing here connects."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_plus, unquote_to_bytes

from robots_lint.errors import InputError
from robots_lint.protocol.urls import ROBOTS_PATH, is_local_host, origin_of, split_url, web_host
from robots_lint.text import encode

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# These say who asks, and for which site. Their values are words that a report needs, such as Googlebot.
_NOT_SECRET = re.compile(r"user-agent|host|origin|referer|accept(?:-\w+)?|x-forwarded-(?:host|proto|port)")
# The ends of the names that hosts give to previews, which they serve with noindex.
_PREVIEW_HOSTS = {
    "Vercel": r"\.vercel\.app",
    "Netlify": r"--[^.]+\.netlify\.app",
    "Cloudflare Pages": r"\.[^.]+\.pages\.dev",
}


class SiteAddress(NamedTuple):
    origin: str
    path: str  # without the query
    query: str  # goes with each request to the origin, as the headers do
    headers: Mapping[str, str]  # by name in lower case
    secrets: Sequence[str]  # that no output shows

    @property
    def robots_url(self) -> str:
        return self.origin + ROBOTS_PATH

    def with_query(self, url: str) -> str:
        if not self.query:
            return url
        return url + ("&" if "?" in url else "?") + self.query

    def without_query(self, location: str) -> str:
        """A redirect often keeps the query of the request. No crawler sent that, and no other origin can have it."""
        path, _, query = location.partition("#")[0].partition("?")
        if not (query and self.query):
            return location
        own = {unquote_plus(part) for part in self.query.split("&")}
        others = "&".join(part for part in query.split("&") if unquote_plus(part) not in own)
        return f"{path}?{others}" if others else path


def parse_address(url: str, header_lines: Iterable[str] = ()) -> SiteAddress:
    """No error quotes its input, which may hold a secret."""
    url = url.strip()
    if not url:
        raise InputError("the address is empty; is the variable that holds it set?")
    origin = origin_of(url)
    if origin is None:
        raise InputError(
            "the address is not an absolute URL such as https://example.com or http://localhost:3000"
        )
    authority, rest = split_url(url)
    path, _, query = rest.partition("?")
    secrets = []
    for parameter in filter(None, query.split("&")):
        secrets += [parameter, parameter.partition("=")[2], unquote_plus(parameter.partition("=")[2])]
    headers = {}
    if credentials := authority.rpartition("@")[0]:
        user, _, password = credentials.partition(":")
        token = b64encode(unquote_to_bytes(encode(f"{user}:{password}"))).decode()
        headers["authorization"] = f"Basic {token}"
        secrets += [password or user, unquote(password or user), token]
    for name, value in map(_parse_header, header_lines):
        headers[name] = value
        if not _NOT_SECRET.fullmatch(name):
            # A cookie's value, or the token after "Bearer", can come back alone.
            secrets += [value, *(part.rpartition("=")[2] for part in value.replace(";", " ").split())]
    # One that comes back in a URL is percent-encoded, with or without its slashes.
    secrets += [quote(encode(secret), safe) for secret in secrets for safe in ("", "/")]
    return SiteAddress(origin, path, query, headers, secrets)


def _parse_header(line: str) -> tuple[str, str]:
    name, colon, value = (part.strip() for part in line.partition(":"))
    if not colon or not _HEADER_NAME.fullmatch(name):
        raise InputError('a header must be written as "NAME: VALUE"')
    if not value:
        raise InputError(
            f"the header {name} has no value; put it in quotes, and check that its secret is set"
        )
    if not value.replace("\t", " ").isprintable():
        raise InputError(f"the value of the header {name} has a line break or an invisible character")
    return name.lower(), value


def _as_ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        ip = ip_address(host.strip("[]"))
    except ValueError:
        return None
    if isinstance(ip, IPv6Address):
        return ip.ipv4_mapped or ip
    return ip


def is_loopback(url: str) -> bool:
    """By the name alone. Servers print 0.0.0.0 for their own address, and it leads to this machine too."""
    host = web_host(url) or ""
    if ip := _as_ip(host):
        return ip.is_loopback or ip.is_unspecified
    return host.rpartition(".")[2] == "localhost"


def loopback_aliases(origin: str) -> list[str]:
    """The origin and its other names. An app that is requested at 127.0.0.1 can call itself localhost."""
    if not is_loopback(origin):
        return [origin]
    host = web_host(origin) or ""
    names = ("localhost", "127.0.0.1", "[::1]", "0.0.0.0")
    return [origin, *(origin.replace(host, name, 1) for name in names if name != host)]


def _is_public(host: str) -> bool:
    ip = _as_ip(host)
    if ip is None:
        # A proxy would read a name such as 127.1 as an IP address.
        return "." in host and not is_local_host(host) and host.rpartition(".")[2][:1].isalpha()
    return ip.is_global and not ip.is_multicast


def can_redirect(source: Sequence[str], target: Sequence[str]) -> bool:
    """A public site must not send a request into the network that the check runs in.

    Each side is the IP addresses of a host, or its name where only a proxy can resolve that.
    """
    return not any(map(_is_public, source)) or all(map(_is_public, target))


def preview_platform(origin: str) -> str | None:
    """The platform that gives such names to its previews."""
    host = (web_host(origin) or "")[-300:]
    return next((name for name, ending in _PREVIEW_HOSTS.items() if re.search(ending + "$", host)), None)

"""Telling a site's URLs from those of other hosts, which an export or a log may hold too."""

from robots_lint.protocol.urls import host_of, same_host, split_url
from robots_lint.text import join, quote

_MOST_REMEMBERED = 1000
_MOST_NAMED = 3


class Hosts:
    """Without a site, every host counts as its own."""

    def __init__(self, site: str | None) -> None:
        self.site = site and host_of(site.partition("://")[2])
        self.left_out = 0
        self._is_own: dict[str, bool] = {"": True}  # by authority

    def own_path(self, url: str) -> str | None:
        """The normalised path; None for a URL of another host."""
        authority, path = split_url(url)
        is_own = self._is_own.get(authority)
        if is_own is None:
            is_own = not self.site or same_host(host_of(authority), self.site)
            if len(self._is_own) < _MOST_REMEMBERED:
                self._is_own[authority] = is_own
        if is_own:
            return path
        self.left_out += 1
        return None

    def seen(self, *, own: bool) -> list[str]:
        found = (
            host_of(authority) for authority, is_own in self._is_own.items() if authority and is_own == own
        )
        return list(dict.fromkeys(found))


def name_hosts(hosts: list[str]) -> str:
    return join([quote(host) for host in hosts], most=_MOST_NAMED)

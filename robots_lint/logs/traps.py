"""Crawl traps: a few pages that parameters multiply into endless URLs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.logs.tally import Place, Tally

# A share of the crawler's requests, with the distinct URLs that must make it up.
_THRESHOLDS = ((0.5, 12), (0.2, 50))
_MOST_LINES = 4
_COVER = 0.9

# Pages need these to render, whatever their parameters.
_IS_RESOURCE = re.compile(
    r"(?i)^/(?:_next|_nuxt|_image|_ipx|_vercel|\.netlify|cdn-cgi|wp-json|api|graphql)(?:/|$)|/load\.php$"
    r"|\.(?:avif|css|gif|ico|jpe?g|m?js|json|mp4|png|svg|webp|woff2?|[as]xd|ashx)$"
).search
_IS_SESSION = re.compile(r"(?i)sid|.*sess(?:ion)?[_-]?id|session").fullmatch
# What picks the content is no filter, and must stay crawlable.
_IS_PAGING = re.compile(
    r"(?i)p|pg|paged?|page_?(?:no|num|number)|start|offset|lang|language|locale|hl"
).fullmatch
_IS_ID = re.compile(r"(?i:(?:.*[_-]|cat|item|product|page)?id|slug|title|sku)|.*[a-z]I[dD]").fullmatch
_IS_PLAIN = re.compile(r"[^*$\"\\]{1,80}").fullmatch  # fit to stand in a pattern


class _Url(NamedTuple):
    text: str
    place: Place
    path: str
    page: tuple[str, ...]  # the path, and the parameters that name a page
    filters: frozenset[tuple[str, str]]  # each item of a list of values by itself
    picks_content: bool

    @property
    def is_combination(self) -> bool:
        return len(self.filters) > 1 or any(_IS_SESSION(name) for name, _ in self.filters)


class Trap(NamedTuple):
    requests: int
    is_exact: bool  # False where the number comes from a sample
    prefix: str  # of its paths
    parameters: list[str]  # the commonest first
    urls: list[str]
    place: Place
    spared: list[str]  # other URLs with a query, which a Disallow should leave alone
    remedies: list[list[str]]  # sets of patterns, the simplest first


def find_trap(tally: Tally) -> Trap | None:
    sample = tally.sample
    if sample.total < min(share for share, _ in _THRESHOLDS) * tally.requests:
        return None
    urls = [_parse(text, place) for text, place in sample.urls]
    combined = [url for url in urls if url.is_combination and not _IS_RESOURCE(url.path)]
    for trapped in _suspects(combined):
        requests = round(len(trapped) * sample.total / len(urls))
        distinct = list(dict.fromkeys(url.text for url in trapped))
        if any(requests >= share * tally.requests and len(distinct) >= least for share, least in _THRESHOLDS):
            names = Counter(name for url in trapped for name in sorted(dict(url.filters)))
            inside = set(distinct)
            return Trap(
                requests=requests,
                is_exact=sample.total == len(urls),
                prefix=_prefix(trapped),
                parameters=[name for name, _ in names.most_common()],
                urls=distinct,
                place=min(url.place for url in trapped),
                spared=[
                    url.text
                    for url in urls
                    if url.text not in inside and (url.picks_content or _IS_RESOURCE(url.path))
                ],
                remedies=list(_remedies(trapped)),
            )
    return None


def _parse(text: str, place: Place) -> _Url:
    path, _, query = text.partition("?")
    page, filters, is_paged = [path], set[tuple[str, str]](), False
    for name, _, value in (pair.partition("=") for pair in query.split("&") if pair):
        if _IS_PAGING(name):
            is_paged = True
        elif _IS_ID(name) and not _IS_SESSION(name):
            page.append(f"{name}={value}")
        else:
            filters.update((name, item) for item in re.split(r",|%2C|\||%7C", value))
    return _Url(text, place, path, tuple(page), frozenset(filters), is_paged or len(page) > 1)


def _suspects(urls: list[_Url]) -> Iterator[list[_Url]]:
    """The sections that are traps by themselves; then the site as a whole, where they are spread thin."""
    sections = defaultdict(list)
    for url in urls:
        sections[url.path.split("/")[1]].append(url)
    if trapped := [url for section in sections.values() if _multiplies(section) for url in section]:
        yield trapped
    if urls and _multiplies(urls):
        yield urls


def _multiplies(urls: list[_Url]) -> bool:
    """Whether values combine. In `?forum=2&topic=55` they do not: there are as many URLs as topics."""
    values = defaultdict(set)
    for name, value in (pair for url in urls for pair in url.filters):
        values[name].add(value)
    if any(_IS_SESSION(name) and len(seen) > len(urls) / 4 for name, seen in values.items()):
        return True
    distinct = len({(url.page, url.filters) for url in urls})
    richest = max(len({url.page for url in urls}), *map(len, values.values()))
    # A sample of a vast trap hardly repeats a page, but its filters still take few values each.
    facets = sum(1 < len(seen) <= distinct / 4 for seen in values.values())
    return distinct >= 2 * richest or (facets >= 3 and not all(len(url.page) > 1 for url in urls))


def _prefix(urls: list[_Url]) -> str:
    """The shortest path, or the deepest of its folders, that all the others start with."""
    paths = {url.path for url in urls}
    prefix = min(paths)
    while not all(path.startswith(prefix) for path in paths):
        prefix = prefix[: prefix.rfind("/", 0, -1) + 1]
    return prefix if _IS_PLAIN(prefix) else "/"


def _remedies(urls: list[_Url]) -> Iterator[list[str]]:
    prefix = _prefix(urls)
    start = prefix + ("?" if all(url.path == prefix for url in urls) else "*?")
    # Over a whole site, or where a parameter names the page, that would take far more than the trap.
    if prefix != "/" and all(len(url.page) == 1 for url in urls):
        yield [start + "*&"]
    names = Counter(name for url in urls for name in sorted(dict(url.filters)) if _IS_PLAIN(name))
    for banned in ((), *((name,) for name, _ in names.most_common(_MOST_LINES))):
        if chosen := _cover(urls, names.keys() - set(banned)):
            yield [f"{start}*{name}=" for name in chosen]


def _cover(urls: list[_Url], names: set[str]) -> list[str]:
    """A few parameters, of which nearly every URL has one. A session's comes first, as it shows nothing new."""
    left, chosen = [names.intersection(dict(url.filters)) for url in urls], list[str]()
    while len(left) > (1 - _COVER) * len(urls):
        counts = Counter(name for each in left for name in each)
        if not counts or len(chosen) == _MOST_LINES:
            return []
        chosen.append(max(sorted(counts), key=lambda name: (bool(_IS_SESSION(name)), counts[name])))
        left = [each for each in left if chosen[-1] not in each]
    return chosen

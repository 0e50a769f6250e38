"""Crawl traps: a few pages that parameters multiply into endless URLs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.logs.counts import LogPlace, RequestCounts
from robots_lint.protocol.urls import parameter_name

# A share of the crawler's requests, with the distinct URLs that must make it up.
_THRESHOLDS = ((0.5, 12), (0.2, 50))
_MOST_LINES = 4
_COVER = 0.9

# Pages need these to render, whatever their parameters.
_RESOURCE = (
    r"(?i)^/(?:_next|_nuxt|_image|_ipx|_vercel|\.netlify|cdn-cgi|wp-json|api|graphql)(?:/|$)|/load\.php$"
    r"|\.(?:avif|css|gif|ico|jpe?g|m?js|json|mp4|png|svg|webp|woff2?|[as]xd|ashx)$"
)
_SESSION = r"(?i)sid|.*sess(?:ion)?[_-]?id|session"
# What picks the content is no filter, and must stay crawlable.
_PAGING = r"(?i)p|pg|paged?|page_?(?:no|num|number)|start|offset|lang|language|locale|hl"
_ID = r"(?i:(?:.*[_-]|cat|item|product|page)?id|slug|title|sku)|.*[a-z]I[dD]"
_FITS_A_PATTERN = r"[^*$;\"\\]{1,80}"


def _is_session(name: str) -> bool:
    return re.fullmatch(_SESSION, name) is not None


class _SampledUrl(NamedTuple):
    text: str
    place: LogPlace
    path: str
    page: tuple[str, ...]  # the path, and the parameters that name a page
    filters: frozenset[tuple[str, str]]  # each item of a list of values counts by itself
    picks_content: bool

    @property
    def is_resource(self) -> bool:
        return re.search(_RESOURCE, self.path) is not None

    @property
    def is_combination(self) -> bool:
        return len(self.filters) > 1 or any(_is_session(name) for name, _ in self.filters)


class Trap(NamedTuple):
    requests: int
    is_exact: bool  # False where the number comes from a sample
    prefix: str  # of its paths
    parameters: list[str]  # the commonest first
    urls: list[str]
    place: LogPlace
    spared: list[str]  # other URLs with a query, which a Disallow should leave alone
    disallows: list[list[str]]  # sets of patterns, the simplest first


def find_trap(counts: RequestCounts) -> Trap | None:
    sample = counts.sample
    if sample.total < min(share for share, _ in _THRESHOLDS) * counts.requests:
        return None
    urls = [_parse(text, place) for text, place in sample.urls]
    combined = [url for url in urls if url.is_combination and not url.is_resource]
    for trapped in _suspects(combined):
        requests = round(len(trapped) * sample.total / len(urls))
        distinct = list(dict.fromkeys(url.text for url in trapped))
        if any(
            requests >= share * counts.requests and len(distinct) >= least for share, least in _THRESHOLDS
        ):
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
                    if url.text not in inside and (url.picks_content or url.is_resource)
                ],
                disallows=list(_disallows(trapped)),
            )
    return None


def _parse(text: str, place: LogPlace) -> _SampledUrl:
    path, _, query = text.partition("?")
    page = [path]
    filters: set[tuple[str, str]] = set()
    is_paged = False
    for parameter in query.split("&"):
        name, value = parameter_name(parameter), parameter.partition("=")[2]
        if not name:
            continue
        if re.fullmatch(_PAGING, name):
            is_paged = True
        elif re.fullmatch(_ID, name) and not _is_session(name):
            page.append(f"{name}={value}")
        else:
            filters.update((name, item) for item in re.split(r",|%2C|\||%7C", value))
    return _SampledUrl(text, place, path, tuple(page), frozenset(filters), is_paged or len(page) > 1)


def _suspects(urls: list[_SampledUrl]) -> Iterator[list[_SampledUrl]]:
    """The sections that are traps by themselves; then the site as a whole, where they are spread thin."""
    sections = defaultdict(list)
    for url in urls:
        sections[url.path.split("/")[1]].append(url)
    if trapped := [url for section in sections.values() if _multiplies(section) for url in section]:
        yield trapped
    if urls and _multiplies(urls):
        yield urls


def _multiplies(urls: list[_SampledUrl]) -> bool:
    """Whether values combine. In `?forum=2&topic=55` they do not: there are as many URLs as topics."""
    values = defaultdict(set)
    for name, value in (pair for url in urls for pair in url.filters):
        values[name].add(value)
    if any(_is_session(name) and len(seen) > len(urls) / 4 for name, seen in values.items()):
        return True
    distinct = len({(url.page, url.filters) for url in urls})
    richest = max(len({url.page for url in urls}), *(len(seen) for seen in values.values()))
    # A sample of a vast trap hardly repeats a page, but its filters still take few values each.
    facets = sum(1 < len(seen) <= distinct / 4 for seen in values.values())
    return distinct >= 2 * richest or (facets >= 3 and not all(len(url.page) > 1 for url in urls))


def _prefix(urls: list[_SampledUrl]) -> str:
    """The shortest path, or the deepest of its folders, that all the others start with."""
    paths = {url.path for url in urls}
    prefix = min(paths)
    while not all(path.startswith(prefix) for path in paths):
        prefix = prefix[: prefix.rfind("/", 0, -1) + 1]
    return prefix if re.fullmatch(_FITS_A_PATTERN, prefix) else "/"


def _disallows(urls: list[_SampledUrl]) -> Iterator[list[str]]:
    prefix = _prefix(urls)
    start = prefix + ("?" if all(url.path == prefix for url in urls) else "*?")
    # Over a whole site, or where a parameter names the page, that would take far more than the trap.
    if prefix != "/" and all(len(url.page) == 1 for url in urls):
        yield [start + "*&"]
    names = Counter(
        name for url in urls for name in sorted(dict(url.filters)) if re.fullmatch(_FITS_A_PATTERN, name)
    )
    # With every parameter, and then without each of the commonest, which a wanted URL may have too.
    choices = [set(names), *(names.keys() - {name} for name, _ in names.most_common(_MOST_LINES))]
    for usable in choices:
        if chosen := _cover(urls, usable):
            yield [f"{start}*{name}=" for name in chosen]


def _cover(urls: list[_SampledUrl], names: set[str]) -> list[str]:
    """A few parameters, of which nearly every URL has one. A session's comes first, as it shows nothing new."""
    left = [names.intersection(dict(url.filters)) for url in urls]
    chosen: list[str] = []
    while len(left) > (1 - _COVER) * len(urls):
        counts = Counter(name for parameters in left for name in parameters)
        if not counts or len(chosen) == _MOST_LINES:
            return []
        chosen.append(max(sorted(counts), key=lambda name: (_is_session(name), counts[name])))
        left = [parameters for parameters in left if chosen[-1] not in parameters]
    return chosen

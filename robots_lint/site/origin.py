"""Where a built site is served: its origin, the path that it may be under, and the path of each page."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from robots_lint.protocol.urls import same_origin
from robots_lint.site.folder import Folder
from robots_lint.site.pages import Page
from robots_lint.site.references import Url
from robots_lint.site.urls import addresses


def is_on(url: Url, origin: str | None) -> bool:
    return not url.origin or (origin is not None and _is_same(url.origin, origin))


@lru_cache(4096)
def _is_same(written: str, origin: str) -> bool:
    scheme = origin.partition("//")[0] if written.startswith("//") else ""
    return same_origin(scheme + written, origin)


def commonest(urls: Iterable[Url]) -> str | None:
    votes = Counter(url.origin for url in urls if url.origin.startswith("http"))
    return max(votes, key=votes.__getitem__, default=None)


def own_canonicals(pages: Mapping[str, Page]) -> list[Url]:
    """The canonical links that lead to their own page."""
    return [
        page.canonical
        for name, page in pages.items()
        if page.canonical and page.canonical.path in addresses(name)
    ]


def guess_origin(folder: Folder, sitemaps: list[Url], canonicals: list[Url]) -> str | None:
    """A Sitemap line may name another host, so it counts for most where the folder has its file."""
    at_hand = [url for url in sitemaps if folder.find(url.path)]
    origins = {url.origin for url in at_hand}
    confirmed = (url for url in canonicals if url.origin in origins)
    return commonest(confirmed) or commonest(at_hand) or commonest(canonicals) or commonest(sitemaps)


def claimed_prefix(name: str, page: Page) -> str | None:
    """What a page's canonical link has before the page's own path; None if it leads to another page."""
    path = page.canonical.path if page.canonical and not page.redirects else None
    return next((path.removesuffix(own) for own in addresses(name) if path and path.endswith(own)), None)


def choose_paths(pages: Mapping[str, Page], used: set[str]) -> dict[str, str]:
    """A host may serve about.html at /about. Its canonical link says which counts, else the links to it."""
    known = {}
    for name, page in pages.items():
        own = addresses(name)
        canonical = [page.canonical.path] if page.canonical and page.canonical.path in own else []
        for path in (canonical or [path for path in own if path in used])[:1]:
            known[name] = path
    # A page that nothing leads to follows the habit of the others.
    votes = Counter(path == name for name, path in known.items() if addresses(name)[0] == name)
    drops_endings = votes[False] > votes[True]

    def usual(name: str) -> str:
        first, second = addresses(name)[:2]
        return second if drops_endings and first == name else first

    return {name: known.get(name) or usual(name) for name in pages}

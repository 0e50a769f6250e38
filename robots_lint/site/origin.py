"""Where a built site is served: its origin, the path that it may be under, and the path of each page."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from robots_lint.site.folder import SiteFolder, addresses
from robots_lint.site.model import Page, Url


def commonest(urls: Iterable[Url]) -> str | None:
    votes = Counter(url.origin for url in urls if url.origin.startswith("http"))
    return votes.most_common(1)[0][0] if votes else None


def own_canonicals(pages: Mapping[str, Page]) -> list[Url]:
    """The canonical links that lead to their own page."""
    return [
        page.canonical
        for name, page in pages.items()
        if page.canonical and page.canonical.path in addresses(name)
    ]


def guess_origin(folder: SiteFolder, sitemaps: list[Url], canonicals: list[Url]) -> str | None:
    """A Sitemap line may name another host, so it counts for most where the folder has its file."""
    at_hand = [url for url in sitemaps if folder.find(url.path)]
    origins = {url.origin for url in at_hand}
    confirmed = (url for url in canonicals if url.origin in origins)
    return commonest(confirmed) or commonest(at_hand) or commonest(canonicals) or commonest(sitemaps)


def claimed_prefix(name: str, page: Page) -> str | None:
    """What a page's canonical link has before the page's own path; None if it leads to another page."""
    if page.canonical is None or page.redirects:
        return None
    for own in addresses(name):
        if page.canonical.path.endswith(own):
            return page.canonical.path.removesuffix(own)
    return None


def choose_paths(
    pages: Mapping[str, Page], links: Collection[str], listed: Collection[str]
) -> dict[str, str]:
    """A host may serve about.html at /about. Its canonical link says which counts, else what leads to it."""
    known = {}
    for name, page in pages.items():
        own = addresses(name)
        if page.canonical and page.canonical.path in own:
            known[name] = page.canonical.path
            continue
        # Most hosts redirect a link to /about, if the file is about/index.html.
        used = [path for path in own if path in listed or (path in links and path + "/" != own[0])]
        if used:
            known[name] = used[0]
    # A page that nothing leads to follows the habit of the others.
    keeps_extension = [path == name for name, path in known.items() if addresses(name)[0] == name]
    drops_extensions = keeps_extension.count(False) > keeps_extension.count(True)

    def usual(name: str) -> str:
        first, second = addresses(name)[:2]
        return second if drops_extensions and first == name else first

    return {name: known.get(name) or usual(name) for name in pages}

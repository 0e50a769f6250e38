"""What a robots.txt blocks that the site wants fetched: a noindex, a resource, a listed page."""

import re
from collections.abc import Iterator

from robots_lint.check.site.advice import how_to_open
from robots_lint.check.site.view import GOOGLEBOT, View, examples, shortest
from robots_lint.protocol.patterns import PathRule
from robots_lint.rules.registry import Problem
from robots_lint.site import pages
from robots_lint.text import count, join, shorten

_IMAGES = "Googlebot-Image"
_NO_RENDERING = "Google cannot render"
_NO_PREVIEW = "shared links get no picture for"
# For each kind of resource, the crawler that fetches it, and what is lost without it.
_FETCHERS = {
    pages.STYLESHEET: (GOOGLEBOT, _NO_RENDERING),
    pages.SCRIPT: (GOOGLEBOT, _NO_RENDERING),
    pages.PRELOAD: (GOOGLEBOT, _NO_RENDERING),
    pages.FAVICON: (_IMAGES, "search results show no icon for"),
    pages.OG_IMAGE: ("facebookexternalhit", _NO_PREVIEW),
    pages.TWITTER_IMAGE: ("Twitterbot", _NO_PREVIEW),
    pages.IMAGE: (_IMAGES, "image search lacks pictures of"),
}
_PREVIEWS = (pages.OG_IMAGE, pages.TWITTER_IMAGE)
_IMPLICIT_ICON = "/favicon.ico"
_IS_ERROR_PAGE = re.compile(r"/[45]\d\d(?:/|\.html?)?$").search


def blocked_noindex(view: View) -> Iterator[Problem]:
    hidden = {
        rule: [path for path in paths if _hides_noindex(view, path)] for rule, paths in view.blocked.items()
    }
    # A header may be for pages that a server makes, of which the folder has none.
    for block in view.site.headers:
        rule = view.blocker(block.example)
        if rule and not hidden.get(rule) and view.is_noindex(block.example):
            hidden[rule] = [block.example]
    for rule, paths in hidden.items():
        if paths:
            is_meta = {path in view.pages and view.pages[path].noindex for path in paths}
            places = [place for place, meta in (("a meta tag", True), ("_headers", False)) if meta in is_meta]
            yield Problem(
                rule.line.span,
                f"{view.name(rule)} hides the noindex of {count(len(paths), 'page')}, so Google can keep "
                f"{'it' if len(paths) == 1 else 'them'} in its results: {examples(paths)}",
                f"Googlebot must fetch a page to read the noindex in {join(places, last='or')}, "
                f"so {how_to_open(view, rule, {GOOGLEBOT: paths})}",
            )


def _hides_noindex(view: View, path: str) -> bool:
    """Redirects, error pages and a page's copies with a query are not in the index anyway."""
    file, page = path.partition("?")[0], view.pages.get(path)
    if (page and page.redirects) or (file != path and file in view.pages) or _IS_ERROR_PAGE(file):
        return False
    return view.is_noindex(path)


def blocked_resources(view: View) -> Iterator[Problem]:
    found: dict[PathRule, dict[str, dict[str, list[str]]]] = {}  # by rule, kind and resource, the pages
    for kind, (agent, _) in _FETCHERS.items():
        for url, users in users_of(view, kind).items():
            if rule := view.blocker(url, agent):
                found.setdefault(rule, {}).setdefault(kind, {})[url] = users
    return (_resource_problem(view, rule, kinds) for rule, kinds in found.items())


def users_of(view: View, kind: str) -> dict[str, list[str]]:
    """The site's own resources of one kind, each with the crawlable pages that need it."""
    agent = _FETCHERS[kind][0]
    users: dict[str, list[str]] = {}
    for path, page in view.crawlable(agent if kind in _PREVIEWS else GOOGLEBOT):
        # Whoever keeps Googlebot-Image from the pages themselves means their images.
        if kind not in page.needs or (kind == pages.IMAGE and view.blocker(path, agent)):
            continue
        if kind in _PREVIEWS or not view.is_noindex(path):  # Google shows no page that says noindex
            for resource in view.site.own(page.needs[kind]):
                users.setdefault(resource, []).append(path)
    if kind == pages.FAVICON and view.site.folder.find(_IMPLICIT_ICON):
        crawlable = view.crawlable()
        bare = [path for path, page in crawlable if kind not in page.needs]
        # Google takes the icon from the home page.
        if "/" in bare or 0 < len(bare) == len(crawlable):
            users.setdefault(_IMPLICIT_ICON, []).extend(bare)
    return users


def _resource_problem(view: View, rule: PathRule, kinds: dict[str, dict[str, list[str]]]) -> Problem:
    wanted: dict[str, set[str]] = {}
    by_noun: dict[str, set[str]] = {}
    harmed: dict[str, set[str]] = {}
    for kind, resources in kinds.items():
        agent, harm = _FETCHERS[kind]
        wanted.setdefault(agent, set()).update(resources)
        by_noun.setdefault("preview image" if kind in _PREVIEWS else kind, set()).update(resources)
        harmed.setdefault(harm, set()).update(*resources.values())
    harm, users = next(iter(harmed.items()))
    # The first kind does the worst harm, and gives the examples.
    first, *rest = (count(len(urls), noun) for noun, urls in by_noun.items())
    what = join([f"{first} ({examples(next(iter(by_noun.values())))})", *rest], most=len(_FETCHERS))
    example = shorten(min(users, key=shortest))
    whom = f"{len(users):,} pages, such as {example}" if len(users) > 1 else f"the page {example}"
    return Problem(
        rule.line.span,
        f"{view.name(rule)} blocks {what} for {join(list(wanted))}, so {harm} {whom}",
        how_to_open(view, rule, wanted, by_type=set(kinds) != {pages.FAVICON}),
    )


def blocked_listed_pages(view: View) -> Iterator[Problem]:
    found: dict[PathRule, dict[str, dict[str, str]]] = {}  # by rule and by what points there
    for pointer, path, place in _pointers(view):
        if rule := view.blocker(path):
            found.setdefault(rule, {}).setdefault(pointer, {}).setdefault(path, place)
    for rule, pointers in found.items():
        paths = {path for each in pointers.values() for path in each}
        places = [f"{pointer} ({shorten(next(iter(each.values())))})" for pointer, each in pointers.items()]
        them = "it" if len(paths) == 1 else "them"
        yield Problem(
            rule.line.span,
            f"{view.name(rule)} blocks {count(len(paths), 'URL')} named by {join(places)}, "
            f"so Google is sent to what it may not read: {examples(paths)}",
            f"to have {them} in search, {how_to_open(view, rule, {GOOGLEBOT: paths})}; "
            f"else take {them} out of {join([pointer.replace('a ', 'the ') for pointer in pointers])}",
        )


def _pointers(view: View) -> Iterator[tuple[str, str, str]]:
    """What points, the path that it points to, and where it stands. Google reads no link of a blocked page."""
    site = view.site
    yield from (("a sitemap", path, label) for path, label in site.listed.items())
    for path, page in view.crawlable():
        if not page.redirects:
            yield from (("canonical links", each, f"on {path}") for each in site.own([page.canonical]))
            alternates = site.own(url for _, url in page.alternates)
            yield from (("hreflang links", each, f"on {path}") for each in alternates)

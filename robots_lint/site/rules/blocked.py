"""What a robots.txt blocks that the site wants fetched: a noindex, a resource, a listed page."""

import re
from collections.abc import Iterator

from robots_lint.engine.problem import Problem
from robots_lint.protocol.patterns import PathRule
from robots_lint.site.advice import ways_to_open
from robots_lint.site.model import FAVICON, IMAGE, OG_IMAGE, PRELOAD, SCRIPT, STYLESHEET, TWITTER_IMAGE
from robots_lint.site.view import GOOD, GOOGLEBOT, HOME_PAGE, SiteView, examples, shortest, site_rule
from robots_lint.text import count, join, shorten

_IMAGES = "Googlebot-Image"
_NO_RENDERING = "Google cannot render"
_NO_PREVIEW = "shared links get no picture for"
# For each kind of resource, the crawler that fetches it, and what is lost without it.
_FETCHERS = {
    STYLESHEET: (GOOGLEBOT, _NO_RENDERING),
    SCRIPT: (GOOGLEBOT, _NO_RENDERING),
    PRELOAD: (GOOGLEBOT, _NO_RENDERING),
    FAVICON: (_IMAGES, "search results show no icon for"),
    OG_IMAGE: ("facebookexternalhit", _NO_PREVIEW),
    TWITTER_IMAGE: ("Twitterbot", _NO_PREVIEW),
    IMAGE: (_IMAGES, "image search lacks pictures of"),
}
_PREVIEWS = (OG_IMAGE, TWITTER_IMAGE)
_IMPLICIT_ICON = "/favicon.ico"
_IS_ERROR_PAGE = re.compile(r"/[45]\d\d(?:/|\.html?)?$").search


@site_rule(
    "blocked-noindex",
    bad=GOOD + "\nDisallow: /old/",
    good=GOOD,
    beside={"dist/old/index.html": '<meta name="robots" content="noindex">'},
)
def blocked_noindex(view: SiteView) -> Iterator[Problem]:
    """A page of the built site says noindex, and is blocked, so Google never reads that.

    A blocked URL can stay in the results, without a description. The noindex can be in a `robots` or
    `googlebot` meta tag, or in an `X-Robots-Tag` of the `_headers` file.
    """
    hidden = {
        rule: [path for path in paths if _hides_noindex(view, path)] for rule, paths in view.blocked.items()
    }
    # A header may be for pages that a server makes, of which the folder has none.
    for block in view.site.headers:
        rule = view.blocker(block.example)
        if rule and not hidden.get(rule) and view.is_noindex(block.example):
            hidden[rule] = [block.example]
    for rule, paths in hidden.items():
        if not paths:
            continue
        places = {
            "a meta tag" if path in view.pages and view.pages[path].noindex else "_headers" for path in paths
        }
        them = "it" if len(paths) == 1 else "them"
        harm = f"hides the noindex of {count(len(paths), 'page')}, so Google can keep {them} in its results"
        why = f"Googlebot must fetch a page to read the noindex in {' or '.join(sorted(places, reverse=True))}, so "
        opening = ways_to_open(view, rule, {GOOGLEBOT: paths})
        yield view.problem(rule, f"{harm}: {examples(paths)}", *opening.as_advice(why))


def _hides_noindex(view: SiteView, path: str) -> bool:
    """Redirects, error pages and a page's copies with a query are not in the index anyway."""
    file, page = path.partition("?")[0], view.pages.get(path)
    if (page and page.redirects) or (file != path and file in view.pages) or _IS_ERROR_PAGE(file):
        return False
    return view.is_noindex(path)


@site_rule(
    "blocked-resource",
    bad="User-agent: *\nDisallow: /api/",
    good="User-agent: *\nDisallow: /api/\nAllow: /api/card",
    beside={HOME_PAGE: '<meta property="og:image" content="/api/card?title=Home">'},
)
def blocked_resource(view: SiteView) -> Iterator[Problem]:
    """A crawlable page needs a file that is blocked for the crawler that fetches it.

    Googlebot fetches stylesheets and scripts, Googlebot-Image images and the favicon, and
    facebookexternalhit and Twitterbot the picture for a shared link.
    """
    found: dict[PathRule, dict[str, dict[str, list[str]]]] = {}  # by rule, kind and resource, the pages
    for kind, (agent, _) in _FETCHERS.items():
        for url, users in users_of(view, kind).items():
            if rule := view.blocker(url, agent):
                found.setdefault(rule, {}).setdefault(kind, {})[url] = users
    return (_resource_problem(view, rule, kinds) for rule, kinds in found.items())


def users_of(view: SiteView, kind: str) -> dict[str, list[str]]:
    """The site's own resources of one kind, each with the crawlable pages that need it."""
    agent = _FETCHERS[kind][0]
    users: dict[str, list[str]] = {}
    for path, page in view.crawlable(agent if kind in _PREVIEWS else GOOGLEBOT):
        # Whoever keeps Googlebot-Image from the pages themselves means their images.
        if kind not in page.needs or (kind == IMAGE and view.blocker(path, agent)):
            continue
        if kind in _PREVIEWS or not view.is_noindex(path):  # Google shows no page that says noindex
            for resource in view.site.own(page.needs[kind]):
                users.setdefault(resource, []).append(path)
    if kind == FAVICON and view.site.folder.find(_IMPLICIT_ICON):
        crawlable = view.crawlable()
        bare = [path for path, page in crawlable if kind not in page.needs]
        # Google takes the icon from the home page.
        if "/" in bare or 0 < len(bare) == len(crawlable):
            users.setdefault(_IMPLICIT_ICON, []).extend(bare)
    return users


def _resource_problem(view: SiteView, rule: PathRule, kinds: dict[str, dict[str, list[str]]]) -> Problem:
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
    opening = ways_to_open(view, rule, wanted, by_type=set(kinds) != {FAVICON})
    return view.problem(
        rule, f"blocks {what} for {join(list(wanted))}, so {harm} {whom}", *opening.as_advice()
    )


@site_rule(
    "blocked-listed-page",
    bad=GOOD + "\nDisallow: /de/",
    good=GOOD,
    beside={HOME_PAGE: '<link rel="alternate" hreflang="de" href="/de/">'},
)
def blocked_listed_page(view: SiteView) -> Iterator[Problem]:
    """A sitemap, a canonical link or an hreflang link points to a blocked URL.

    The site asks Google to index a page, and forbids it to read the page. One of the two is a mistake.
    """
    found: dict[PathRule, dict[str, dict[str, str]]] = {}  # by rule and by what points there
    for pointer, path, place in _pointers(view):
        if rule := view.blocker(path):
            found.setdefault(rule, {}).setdefault(pointer, {}).setdefault(path, place)
    for rule, pointers in found.items():
        paths = {path for named in pointers.values() for path in named}
        places = [f"{pointer} ({shorten(next(iter(named.values())))})" for pointer, named in pointers.items()]
        them = "it" if len(paths) == 1 else "them"
        harm = (
            f"blocks {count(len(paths), 'URL')} named by {join(places)}, "
            f"so Google is sent to what it may not read: {examples(paths)}"
        )
        unlist = f"; else take {them} out of {join([pointer.replace('a ', 'the ') for pointer in pointers])}"
        opening = ways_to_open(view, rule, {GOOGLEBOT: paths})
        yield view.problem(rule, harm, *opening.as_advice(f"to have {them} in search, ", unlist))


def _pointers(view: SiteView) -> Iterator[tuple[str, str, str]]:
    """What points, the path that it points to, and where it stands. Google reads no link of a blocked page."""
    site = view.site
    yield from (("a sitemap", path, label) for path, label in site.listed.items())
    for path, page in view.crawlable():
        if not page.redirects:
            yield from (("canonical links", target, f"on {path}") for target in site.own([page.canonical]))
            alternates = site.own(url for _, url in page.alternates)
            yield from (("hreflang links", target, f"on {path}") for target in alternates)

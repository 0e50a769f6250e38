"""What a robots.txt blocks that the site wants fetched: a noindex, a resource, a listed page."""

from collections.abc import Iterator
from itertools import groupby

from robots_lint.engine.collector import Admitted
from robots_lint.engine.findings import OFF, Related, reaches
from robots_lint.engine.problem import Problem
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.patterns import PathRule
from robots_lint.site.advice import ways_to_open
from robots_lint.site.model import (
    FAVICON,
    FONT,
    IMAGE,
    OG_IMAGE,
    PRELOAD,
    SCRIPT,
    STYLESHEET,
    TWITTER_IMAGE,
    Page,
    Site,
    is_content,
)
from robots_lint.site.rules.listings import site_wide_noindex
from robots_lint.site.view import GOOD, HOME_PAGE, NOINDEX_TAG, SiteView, examples, shortest, site_rule
from robots_lint.text import count, join, shorten

_IMAGES = "Googlebot-Image"
_NO_RENDERING = "Google cannot render"
_NO_PREVIEW = "shared links get no picture for"
# For each kind of resource, the crawler that fetches it, and what is lost without it.
_FETCHERS = {
    STYLESHEET: (GOOGLEBOT, _NO_RENDERING),
    SCRIPT: (GOOGLEBOT, _NO_RENDERING),
    PRELOAD: (GOOGLEBOT, _NO_RENDERING),
    FONT: (GOOGLEBOT, "Google lacks the fonts to render"),
    FAVICON: (_IMAGES, "search results show no icon for"),
    OG_IMAGE: ("facebookexternalhit", _NO_PREVIEW),
    TWITTER_IMAGE: ("Twitterbot", _NO_PREVIEW),
    IMAGE: (_IMAGES, "image search lacks pictures of"),
}
_PREVIEWS = (OG_IMAGE, TWITTER_IMAGE)
_IMPLICIT_ICON = "/favicon.ico"


@site_rule(
    "blocked-noindex",
    bad=GOOD + "\nDisallow: /old/",
    good=GOOD,
    beside={HOME_PAGE: '<a href="/old/">Archive</a>', "dist/old/index.html": NOINDEX_TAG},
)
def blocked_noindex(view: SiteView) -> Iterator[Problem]:
    """A page says noindex, and is blocked, so Google never reads that.

    A blocked URL can stay in the results, without a description. The noindex can be in a `robots` or
    `googlebot` meta tag, or in an `X-Robots-Tag` header. It is a notice where the site neither links
    nor lists the page, as Google is then unlikely to know of it.
    """
    site = view.site
    if not site.is_production or site_wide_noindex(view):
        return
    hidden = _hidden_noindex(view)
    pointed_to = {site.follow(path) for path in (*site.links, *site.listed)} if hidden else set()
    exposed = {rule: paths for rule, paths in hidden.items() if not pointed_to.isdisjoint(paths)}
    for rule, paths in sorted((exposed or hidden).items(), key=lambda pair: pair[0].line):
        them = "it" if len(paths) == 1 else "them"
        harm = f"hides the noindex of {count(len(paths), 'page')}, so Google can keep {them} in its results"
        opening = ways_to_open(view, rule, {GOOGLEBOT: paths})
        problem = view.problem(rule, f"{harm}: {examples(paths)}", *opening.as_advice("to have it read, "))
        noindex = view.noindex(min(paths, key=shortest))
        assert noindex
        related = Related(*noindex.place, f"noindex in {noindex.where}")
        yield problem._replace(related=related, minor=not exposed, merge_key="blocked-noindex")


def _hidden_noindex(view: SiteView) -> dict[PathRule, list[str]]:
    hidden = {}
    for rule, paths in view.blocked.items():
        if own := [path for path in paths if _hides_noindex(view, path)]:
            hidden[rule] = own
    # A header may be for pages that a server makes, of which none is known.
    for setting in view.site.noindex_rules:
        example = setting.pattern.example
        if (blocker := view.blocker(example)) and view.noindex(example):
            hidden.setdefault(blocker, [example])
    return hidden


def _hides_noindex(view: SiteView, path: str) -> bool:
    """A page's copies with a query are not in the index anyway."""
    file, pages = path.partition("?")[0], view.site.pages
    if not is_content(file, pages.get(path, Page())) or (file != path and file in pages):
        return False
    return view.noindex(path) is not None


@site_rule(
    "blocked-resource",
    bad="User-agent: *\nDisallow: /api/",
    good="User-agent: *\nDisallow: /api/\nAllow: /api/card",
    beside={HOME_PAGE: '<meta property="og:image" content="/api/card?title=Home">'},
)
def blocked_resource(view: SiteView) -> Iterator[Problem]:
    """A crawlable page needs a file that is blocked for the crawler that fetches it.

    Googlebot fetches stylesheets, scripts and the fonts that CSS names, Googlebot-Image images and the favicon, and
    facebookexternalhit and Twitterbot the picture for a shared link.
    """
    return (_resource_problem(view, rule, kinds) for rule, kinds in blocked_resources(view).items())


def blocked_resources(view: SiteView) -> dict[PathRule, dict[str, dict[str, list[str]]]]:
    """By rule, kind and resource, the pages that need it."""
    found: dict[PathRule, dict[str, dict[str, list[str]]]] = {}
    for kind, (agent, _) in _FETCHERS.items():
        for url, users in users_of(view, kind).items():
            if rule := view.blocker(url, agent):
                found.setdefault(rule, {}).setdefault(kind, {})[url] = users
    return found


def settled_guesses(site: Site, problems: list[Admitted], on_pages: list[Admitted]) -> list[Admitted]:
    """`blocks-assets` guesses from a folder's name. Real pages refute that, or say it better in `on_pages`."""
    guesses = [admitted for admitted in problems if admitted.rule.name == "blocks-assets"]
    reported = {
        admitted.problem.facts[0][0]: admitted.finding.severity
        for admitted in on_pages
        if admitted.rule is blocked_resource
    }
    settled = []
    for variant, same_text in groupby(guesses, lambda guess: guess.problem.variant):
        assert variant
        view = SiteView(site, variant)
        if not any(
            page.is_read and is_content(path, page) and not view.noindex(path)
            for path, page in view.crawlable()
        ):
            continue
        needed = {rule.pattern for rule in blocked_resources(view)}
        for guess in same_text:
            pattern = guess.problem.facts[0][0]
            if pattern not in needed or reaches(reported.get(pattern, OFF), guess.finding.severity):
                settled.append(guess)
    return settled


def users_of(view: SiteView, kind: str) -> dict[str, list[str]]:
    """The site's own resources of one kind, each with the crawlable pages that need it."""
    agent = _FETCHERS[kind][0]
    users: dict[str, list[str]] = {}
    for path, page in view.crawlable(agent if kind in _PREVIEWS else GOOGLEBOT):
        # Whoever keeps Googlebot-Image from the pages themselves means their images.
        if kind not in page.needs or (kind == IMAGE and view.blocker(path, agent)):
            continue
        if kind in _PREVIEWS or not view.noindex(path):  # Google shows no page that says noindex
            for resource in view.site.own(page.needs[kind]):
                users.setdefault(resource, []).append(path)
    if kind == FONT and view.site.fonts:
        for stylesheet, pages in users_of(view, STYLESHEET).items():
            fonts = view.site.own(view.site.fonts.get(stylesheet, ()))
            # Only the blocked ones, as a stylesheet that every page uses can name hundreds.
            for font in filter(view.blocker, fonts):
                users.setdefault(font, []).extend(pages)
    if kind == FAVICON and _IMPLICIT_ICON in view.site.files:
        crawlable = view.crawlable()
        bare = [path for path, page in crawlable if page.is_read and kind not in page.needs]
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
    message = f"blocks {what} for {join(list(wanted))}, so {harm} {whom}"
    return view.problem(rule, message, *opening.as_advice())._replace(facts=[(rule.pattern, "")])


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
            f"so Google cannot crawl {them}: {examples(paths)}"
        )
        unlist = f"; else take {them} out of {join([pointer.replace('a ', 'the ') for pointer in pointers])}"
        opening = ways_to_open(view, rule, {GOOGLEBOT: paths})
        yield view.problem(rule, harm, *opening.as_advice(f"to have {them} in search, ", unlist))


def _pointers(view: SiteView) -> Iterator[tuple[str, str, str]]:
    """What points, the path that it points to, and where it stands. Google reads no link of a blocked page."""
    site = view.site
    yield from (("a sitemap", path, place.path) for path, place in site.listed.items())
    for path, page in view.crawlable():
        if not page.redirects:
            yield from (("canonical links", target, f"on {path}") for target in site.own([page.canonical]))
            alternates = site.own(url for _, url in page.alternates)
            yield from (("hreflang links", target, f"on {path}") for target in alternates)

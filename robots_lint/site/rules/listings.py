"""What keeps a site out of search although robots.txt is open: a noindex on all of it, and dead sitemaps."""

import re
from collections.abc import Iterator

from robots_lint.engine.problem import Problem
from robots_lint.protocol.lines import Line
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import normalise
from robots_lint.site.model import Noindex, Site, Url, is_content
from robots_lint.site.references import ROOT
from robots_lint.site.view import (
    BUILT_FILE,
    GOOD,
    HOME_PAGE,
    NOINDEX_TAG,
    SiteView,
    examples,
    shortest,
    site_rule,
)
from robots_lint.sources.site_facts import names_another_host
from robots_lint.text import count, in_full, shorten

_IS_LOCALE_HOME = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?/?").fullmatch
_IS_FOR_STAFF = re.compile(r"(?i)admin|dashboard|back-?office|console|internal|portal|staff").search
_IS_NAMED_SITEMAP = re.compile(r"/sitemap[^/\[]*\.xml$").search
_WITH_A_SITEMAP = GOOD + "\nSitemap: https://example.com/sitemap.xml"
_SITEMAP = "<urlset><url><loc>https://example.com/{}</loc></url></urlset>"


@site_rule(
    "site-noindex",
    bad=NOINDEX_TAG + "\n<h1>Home</h1>",
    good="<h1>Home</h1>",
    names=(HOME_PAGE, HOME_PAGE),
    beside={BUILT_FILE: GOOD},
)
def site_noindex(view: SiteView) -> Iterator[Problem]:
    """robots.txt is open in production, yet the home page or the whole site says noindex.

    That drops a site from search as surely as `Disallow: /`. It is usually left over from before the launch, or
    was meant for previews. It can be `noindex` or `none`, in a meta tag or an `X-Robots-Tag` header. From the
    source alone it is a notice for what looks like a staff tool: its folder has a name such as `admin`, or it has
    no sitemap and robots.txt blocks nothing.
    """
    site = view.site
    if not site.is_production:
        return
    if noindex := site_wide_noindex(view):
        message = f"the whole site says noindex in {noindex.where}, so Google drops it from its results"
    elif noindex := _home_noindex(view):
        message = f"the home page says noindex in {noindex.where}, so Google drops it from its results"
    else:
        return
    advice = "remove the noindex in production; if it is meant, turn this rule off"
    message += ", although robots.txt is open"
    yield Problem(noindex.place, message, noindex.advice or advice, minor=_seems_meant(view, noindex))


def _seems_meant(view: SiteView, noindex: Noindex) -> bool:
    """A staff tool lets crawlers in only so that they read its noindex. A build or a server shows more."""
    site = view.site
    if site.is_sample or any(page.is_read for page in site.pages.values()):
        return False
    if _IS_FOR_STAFF(noindex.place.path):
        return True
    return not (view.robots.sitemaps or site.sitemaps or any(not rule.allow for rule in view.rules().rules))


def _home_noindex(view: SiteView) -> Noindex | None:
    """A home page that leads to another page than a locale's, such as a sign-in form, is not judged by that."""
    site = view.site
    home = site.follow(site.home)
    page = site.pages.get(home)
    is_moved = home.removesuffix("index.html").removesuffix("/") + "/" != site.home
    if is_moved and not _IS_LOCALE_HOME(home.removeprefix(site.home)):
        return None
    if (page and page.redirects) or view.blocker(home):
        return None
    return view.noindex(home)


def site_wide_noindex(view: SiteView) -> Noindex | None:
    """By a setting for every path, or on each of several pages that were read."""
    site = view.site
    if (noindex := site.noindex_everywhere) and _home_noindex(view):
        return noindex
    pages = [path for path, page in view.crawlable() if page.is_read and is_content(path, page)]
    if len(pages) < 2 or not all(view.noindex(path) for path in pages):
        return None
    # The pages that a build leaves to its server may be the public ones.
    if any(not page.is_read for _, page in view.crawlable()) and not _home_noindex(view):
        return None
    return view.noindex(min(pages, key=shortest))


@site_rule(
    "sitemap-not-found",
    bad=_WITH_A_SITEMAP,
    good=_WITH_A_SITEMAP.replace("sitemap.xml", "sitemap-index.xml"),
    beside={HOME_PAGE: "<h1>Home</h1>", "dist/sitemap-index.xml": _SITEMAP.format("")},
)
def sitemap_not_found(view: SiteView) -> Iterator[Problem]:
    """A Sitemap line names a URL of this site that is not there, or is not a sitemap.

    Crawlers then find pages by links alone. Often the generator writes another name, such as
    `sitemap-index.xml`. A sitemap on another host is not checked, nor is one that a server or a redirect may give.
    """
    site = view.site
    urls = own_sitemaps(site, view.robots)
    sitemaps = set(site.sitemaps or filter(_IS_NAMED_SITEMAP, site.files)).difference(site.not_sitemaps)
    unnamed = sorted(sitemaps.difference(site.follow(url.path) for url in urls.values()), key=_likeliest)
    for line, url in urls.items():
        if fault := why_no_sitemap(site, url.path):
            advice = "add a sitemap at this URL, unless another server already answers it"
            if unnamed:
                advice = f"name the one that the site has: {in_full(url.origin + unnamed[0])}"
            message = f"{shorten(url.path)} {fault}, so crawlers get no sitemap from this line"
            yield view.in_file(Problem(line.value_span, message, advice))


def own_sitemaps(site: Site, robots: RobotsFile) -> dict[Line, Url]:
    """The Sitemap lines that name a URL of this site. `invalid-sitemap` speaks of a relative one."""
    found = {}
    for line in robots.sitemaps:
        start, end = line.value_span
        tags = robots.template.tags_in(start, end) if robots.template else []
        url = ROOT.resolve(robots.text(line.value_span))
        if not tags:
            if url and url.origin and site.own([url]):
                found[line] = url
            continue
        # Where the source computes the address alone, that is the site's own.
        computed, path = robots.text((start, tags[-1].end)), robots.text((tags[-1].end, end))
        if "/" in robots.text((start, tags[-1].start)).rpartition("//")[2] or names_another_host(computed):
            continue
        if len(tags) == 1 and computed.startswith("http") and url and "{" not in computed:
            found[line] = url
        elif path.startswith("/"):
            found[line] = Url("", normalise(path))
    return found


def _likeliest(sitemap: str) -> tuple[int, bool, str]:
    return sitemap.count("/"), "index" not in sitemap, sitemap


def why_no_sitemap(site: Site, path: str) -> str:
    """Empty where there is one, or may be."""
    target = site.follow(path)
    if target in site.pages and site.pages[target].is_read:
        return "is an HTML page"
    if target in site.not_sitemaps:
        return f"is {site.not_sitemaps[target]}"
    return "does not exist" if site.is_gone(path, as_page=False) else ""


@site_rule(
    "listed-page-gone",
    bad=_SITEMAP.format("old/"),
    good=_SITEMAP.format(""),
    names=("dist/sitemap.xml", "dist/sitemap.xml"),
    beside={BUILT_FILE: _WITH_A_SITEMAP, HOME_PAGE: "<h1>Home</h1>"},
)
def listed_page_gone(view: SiteView) -> Iterator[Problem]:
    """A sitemap lists a URL that does not exist, or that says noindex.

    Google spends its visits on these, and reports each as an error. A URL that was not read, or that a
    server may answer, is not counted.
    """
    site = view.site
    # `site-noindex` speaks of a noindex that is everywhere, and `blocked-listed-page` of a blocked page.
    heeds_noindex = site.is_production and not site_wide_noindex(view)
    gone: dict[str, list[str]] = {}  # by sitemap
    unwanted: dict[str, list[str]] = {}
    for path, place in site.listed.items():
        if site.is_gone(path):
            gone.setdefault(place.path, []).append(path)
        elif heeds_noindex and _is_unwanted(view, path):
            unwanted.setdefault(place.path, []).append(path)
    for paths in gone.values():
        verb = "does" if len(paths) == 1 else "do"
        yield _listing_problem(
            site, paths, f"{verb} not exist, so crawlers get an error", "restore what is missing"
        )
    for paths in unwanted.values():
        verb = "says" if len(paths) == 1 else "say"
        yield _listing_problem(site, paths, f"{verb} noindex, which Google obeys", "remove the noindex")


def _is_unwanted(view: SiteView, path: str) -> bool:
    """A sitemap itself is often sent with noindex, which does no harm."""
    target = view.site.follow(path)
    page = view.site.pages.get(target)
    if page is None or page.redirects or not view.noindex(target) or view.blocker(path):
        return False
    return target != view.site.follow(view.site.home)


def _listing_problem(site: Site, paths: list[str], fault: str, otherwise: str) -> Problem:
    them = "it" if len(paths) == 1 else "them"
    return Problem(
        site.listed[paths[0]],
        f"the sitemap lists {count(len(paths), 'URL')} that {fault}: {examples(paths)}",
        f"take {them} out of the sitemap, or {otherwise}",
    )

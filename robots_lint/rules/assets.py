"""Rules about blocking what Googlebot needs in order to see the site."""

import os
import re
from collections import Counter
from collections.abc import Iterator

from robots_lint.analysis.assets import VERSION_QUERY, blocked_assets, kinds_of
from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.advice import AddRule, Advice, RemoveRule, only_opens
from robots_lint.engine.findings import WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule, matches
from robots_lint.protocol.urls import same_host, split_url, web_host
from robots_lint.text import decode, quote

_LONG_LIST = 10  # rules
_OPENS_ASSETS = r"^/[^*].*(?:\*\.(?:css|js)\b|/(?:css|js)/)"
_SURELY_LOADED = r"wp-|/_|THEME|TEMPLATE|/files/|^/core/|\.axd"
# Folders that hold a site's fonts and images too.
_OPENINGS = {"/_next": ["/_next/static/", "/_next/image"]}


@rule(
    "blocks-assets",
    WARNING,
    bad="User-agent: *\nDisallow: /_next/",
    good="User-agent: *\nDisallow: /_next/\nAllow: /_next/static/",
    compares=True,
)
def blocks_assets(file: RobotsText) -> Iterator[Problem]:
    """A rule blocks scripts or styles for Googlebot.

    Google renders pages as a browser does. Without their CSS and JavaScript it can see a broken or empty
    page, and rank that. The check goes by the usual folder names, including those of Next.js, WordPress,
    Drupal, Joomla, Magento, TYPO3, Adobe Experience Manager and ASP.NET. On WordPress it also reports a rule
    for query strings that blocks `style.css?ver=6`. It is a notice for `/static` or `/assets` in a list of over
    10 rules, where it is often a section of pages, or unused beside a CDN.
    It is also a notice where Allow lines open scripts or styles in
    other folders, unless the rule blocks a theme or a framework's build output.
    Use `--site-dir` or `--url` to check the files that your pages really load.
    """
    rules = file.robots.rules_for("Googlebot")
    if blocks_site(rules):
        return
    opens_some = any(rule.allow and re.search(_OPENS_ASSETS, rule.pattern) for rule in rules.rules)
    for blocking, urls in blocked_assets(rules):
        files = kinds_of(urls)
        if VERSION_QUERY in urls[0]:
            files = f'WordPress {files} (their URLs have "{VERSION_QUERY}")'
        yield Problem(
            blocking.line.span,
            f"{quote(file.content(blocking.line))} blocks {files}, so Googlebot cannot render pages that load them",
            "add Allow lines for the scripts and styles that your pages load",
            minor=_may_hold_none(rules, blocking, urls[0], opens_some=opens_some),
            merge_key="assets",
            facts=[(blocking.pattern, "")],
            options=[_reopening(blocking, urls)],
        )


def _may_hold_none(rules: RuleSet, blocking: PathRule, url: str, *, opens_some: bool) -> bool:
    """Whether the file suggests that pages load nothing from the folder."""
    if blocking.pattern.strip("/*").lower() in ("static", "assets") and len(rules.rules) > _LONG_LIST:
        return True
    # An Allow that matches the file and loses shows that the author wanted it open.
    is_wanted = any(rule.allow and matches(rule.pieces, url) for rule in rules.near(url))
    return opens_some and not is_wanted and not re.search(_SURELY_LOADED, url)


def _reopening(blocking: PathRule, urls: list[str]) -> Advice:
    """A rule is removed only if it blocks nothing but scripts or styles."""
    folder = blocking.pattern.rstrip("/*")
    paths = [url.partition("?")[0] for url in urls]
    extensions = dict.fromkeys(os.path.splitext(path)[1] for path in paths)
    if VERSION_QUERY in urls[0] and "wp-" not in folder:
        patterns = [f"/*{extension}{VERSION_QUERY}" for extension in extensions]
    elif ".axd" in extensions and "*" in folder:
        patterns = paths
    elif any(extension in folder for extension in extensions):
        return Advice("", RemoveRule(blocking.line), may_change=only_opens)
    else:
        start = folder if folder.endswith("-") else folder + "/"
        patterns = _OPENINGS.get(folder) or [f"{start}*{extension}" for extension in extensions]
    return Advice("", AddRule("Allow", patterns, blocking.line), may_change=only_opens)


@rule(
    "sitemap-blocked",
    WARNING,
    bad="User-agent: *\nDisallow: /*.xml$\nSitemap: https://example.com/sitemap.xml",
    good="User-agent: *\nDisallow: /*.xml$\nAllow: /sitemap.xml\nSitemap: https://example.com/sitemap.xml",
    compares=True,
)
def sitemap_blocked(file: RobotsText) -> Iterator[Problem]:
    """The file blocks its own sitemap for Googlebot.

    Google obeys robots.txt when it fetches a sitemap. Only sitemaps on the site's own host are checked. That
    is the host of `site` in the config, or else the host of at least three quarters of the Sitemap lines.
    """
    rules = file.robots.rules_for("Googlebot")
    if blocks_site(rules):
        return
    for line, path, deciding in blocked_sitemaps(file, rules):
        # A pattern counts with its stars, so they can make it the longer one.
        allow = AddRule("Allow", [path.ljust(len(deciding.pattern), "*")], deciding.line, "to that group")
        yield Problem(
            line.value_span,
            f"Googlebot cannot fetch this sitemap, because {file.robots.cite(deciding.line)} blocks it",
            "narrow that rule",
            related=file.related(deciding.line, "blocked"),
            merge_key=("sitemaps", deciding),
            facts=[(path, "")],
            options=[Advice("", allow, may_change=only_opens)],
        )


def blocked_sitemaps(file: RobotsText, rules: RuleSet) -> Iterator[tuple[Line, str, PathRule]]:
    """Each Sitemap line on the site's host, with its path and the rule that blocks it."""
    hosts = {line: host for line in file.sitemaps if (host := web_host(decode(line.value)))}
    votes = Counter(hosts.values())
    site = web_host(file.site or "") or next(
        (host for host in votes if 4 * votes[host] >= 3 * len(hosts)), ""
    )
    for line, host in hosts.items():
        path = split_url(decode(line.value))[1]
        deciding = rules.decide(path)
        if deciding and not deciding.allow and same_host(host, site):
            yield line, path, deciding

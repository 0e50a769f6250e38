"""Rules about blocking what Googlebot needs in order to see the site."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.advice import (
    AddRule,
    Advice,
    RemoveRule,
    only_opens,
)
from robots_lint.engine.findings import WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.lines import Line
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule, matches
from robots_lint.protocol.urls import same_host, split_url, web_host
from robots_lint.text import decode

_BOTH = ("app.js", "app.css")
_JQUERY = ("jquery/jquery.min.js",)
_FOLDERS = {
    **dict.fromkeys(
        ("css", "styles", "stylesheets", "assets/css", "static/css", "_next/static/css"), ("app.css",)
    ),
    **dict.fromkeys(
        ("js", "javascript", "javascripts", "assets/js", "static/js", "_next/static/chunks"), ("app.js",)
    ),
    **dict.fromkeys(
        ("assets", "static", "_next/static", "_nuxt", "_astro", "build/assets", "_app/immutable"), _BOTH
    ),
    "_next": ("static/app.js", "static/app.css"),
    "wp-includes": ("js/jquery/jquery.min.js", "css/dist/block-library/style.min.css"),
    "wp-includes/js": _JQUERY,
    "wp-content": ("themes/THEME/style.css", "plugins/PLUGIN/script.js"),
    "wp-content/themes": ("THEME/style.css", "THEME/script.js"),
    "wp-content/plugins": ("PLUGIN/script.js", "PLUGIN/style.css"),
}


class _Cms(NamedTuple):
    """A content management system whose folders have names that any site might use."""

    marks: str  # the other paths of its stock robots.txt
    folders: dict[str, tuple[str, ...]]


_CMS_FOLDERS = (
    _Cms(  # Drupal
        "node/add filter/tips comment/reply user/password user/register ?q=admin cron.php update.php profiles misc",
        {
            "core": ("misc/drupal.js", "modules/system/css/components/align.module.css"),
            "misc": ("drupal.js", "vertical-tabs.css"),
            "modules": ("system/system.base.css", "MODULE/script.js"),
            "themes": ("THEME/style.css", "THEME/script.js"),
            "sites": ("default/files/css/site.css", "default/files/js/site.js"),
            "sites/all": ("themes/THEME/style.css", "modules/MODULE/script.js"),
            "sites/default/files": ("css/site.css", "js/site.js"),
        },
    ),
    _Cms(  # Joomla, whose makers still block /components/, /modules/ and /plugins/
        "administrator components installation language cli",
        {
            "media": ("system/js/core.js", "system/css/system.css"),
            "templates": ("TEMPLATE/css/template.css", "TEMPLATE/js/template.js"),
        },
    ),
)
_MARKS_NEEDED = 3


# Folders that hold a site's fonts and images too.
_OPENINGS = {"/_next": ("/_next/static/", "/_next/image")}


@rule(
    "blocks-assets",
    WARNING,
    bad="User-agent: *\nDisallow: /_next/",
    good="User-agent: *\nDisallow: /_next/\nAllow: /_next/static/",
    compares=True,
)
def blocks_assets(file: RobotsText) -> Iterator[Problem]:
    """A rule that is aimed at styles or scripts applies to Googlebot.

    Google renders pages as a browser does. Without their CSS and JavaScript it may see a broken or
    empty page, and rank that. The rule knows the usual folders, and those of WordPress, Drupal and Joomla. It is
    a notice where Allow lines open the styles or scripts of other folders, as pages then likely use those.
    """
    rules = file.robots.rules_for("Googlebot")
    if blocks_site(rules):
        return
    has_looked = any(
        rule.allow and len(rule.pieces[0]) > 1 and re.search(r"\*\.(?:css|js)\b", rule.pattern)
        for rule in rules.rules
    )
    for blocking, urls in blocked_assets(file, rules):
        yield Problem(
            blocking.line.span,
            f"Googlebot may not fetch files such as {urls[0]}, so it cannot render pages that need them",
            "let Googlebot fetch the styles and scripts that pages load",
            minor=has_looked
            and "/app." in urls[0]
            and not any(rule.allow and matches(rule.pieces, urls[0]) for rule in rules.near(urls[0])),
            merge_key="assets",
            facts=[(blocking.pattern, "")],
            options=[_reopening(file, blocking, urls)],
        )


def _reopening(file: RobotsText, blocking: PathRule, urls: list[str]) -> Advice:
    folder = blocking.pattern.rstrip("*")
    if "*" in folder or folder.endswith("$"):
        return Advice("", RemoveRule(blocking.line), may_change=only_opens)
    folder = folder.rstrip("/")
    start = folder + "/" if urls[0].startswith(folder + "/") else folder
    by_extension = (f"{start}*{os.path.splitext(url.partition('?')[0])[1]}" for url in urls)
    patterns = list(dict.fromkeys(_OPENINGS.get(folder, by_extension)))
    return Advice("remove the rule, or ", AddRule("Allow", patterns, blocking.line), may_change=only_opens)


@rule(
    "sitemap-blocked",
    WARNING,
    bad="User-agent: *\nDisallow: /*.xml$\nSitemap: https://example.com/sitemap.xml",
    good="User-agent: *\nDisallow: /*.xml$\nAllow: /sitemap.xml\nSitemap: https://example.com/sitemap.xml",
    compares=True,
)
def sitemap_blocked(file: RobotsText) -> Iterator[Problem]:
    """The file blocks its own sitemap for Googlebot.

    Google obeys robots.txt when it fetches a sitemap. Sitemaps on another host than `site` are left
    out; without `site`, the host that most Sitemap lines name is taken for the site's.
    """
    rules = file.robots.rules_for("Googlebot")
    if blocks_site(rules):
        return
    elsewhere = "" if file.site else "; if the sitemap is on another site, set `site` in the config"
    for line, path, deciding in blocked_sitemaps(file, rules):
        # A pattern counts with its stars, so they can make it the longer one.
        allow = AddRule("Allow", [path.ljust(len(deciding.pattern), "*")], deciding.line, "to that group")
        yield Problem(
            line.value_span,
            f"Googlebot may not fetch this sitemap: {file.robots.cite(deciding.line)} blocks it",
            "narrow that rule" + elsewhere,
            related=file.related(deciding.line, "blocked"),
            merge_key=("sitemaps", deciding),
            facts=[(path, "")],
            options=[Advice("", allow, elsewhere, only_opens)],
        )


def blocked_assets(file: RobotsText, rules: RuleSet) -> Iterator[tuple[PathRule, list[str]]]:
    """The rules that are aimed at styles or scripts, each with typical URLs that it blocks."""
    cores = {rule: rule.pattern.strip("/*$") for rule in rules.rules if not rule.allow}
    folders, present = dict(_FOLDERS), set(cores.values())
    for system in _CMS_FOLDERS:
        if len(present.intersection(system.marks.split())) >= _MARKS_NEEDED:
            folders |= system.folders
    for blocking, core in cores.items():
        # WordPress puts a version on each URL, which an Allow that ends in `$` misses.
        queries = ["", "?ver=6"] if "wp-" in core else [""]
        for query in queries:
            urls = [url + query for url in _typical(core, folders) if rules.decide(url + query) is blocking]
            if urls and not _has_way_through(rules, blocking, query):
                yield blocking, urls
                break


def _typical(core: str, folders: dict[str, tuple[str, ...]]) -> list[str]:
    if core.rstrip("?").removeprefix(".min") in (".css", ".js"):
        return [f"/app{core}v=1" if core.endswith("?") else f"/app{core}"]
    folder, _, extension = core.partition("/*")
    if folder.rpartition("/")[2] == "wp-":
        folder += "includes"
    known = folder[folder.find("/wp-") + 1 :]  # WordPress may be installed below the root
    return [f"/{folder}/{name}" for name in folders.get(known.lower(), ()) if name.endswith(extension)]


def _has_way_through(rules: RuleSet, folder: PathRule, query: str) -> bool:
    """Whether an Allow opens styles or scripts inside the blocked folder."""
    prefix = folder.pieces[0]
    inside = (rule for rule in rules.near(prefix) if rule.allow and rule.rank > folder.rank)
    return len(prefix) > 1 and any(
        part in ("css", "js", "chunks", "themes")
        or (rule.pattern.startswith(prefix) and part.endswith((".css", ".js")))
        for rule in inside
        if not (query and rule.pattern.endswith("$"))
        for part in rule.pattern.rstrip("*$?").split("/")
    )


def blocked_sitemaps(file: RobotsText, rules: RuleSet) -> Iterator[tuple[Line, str, PathRule]]:
    """Each Sitemap line on the site's host, with its path and the rule that blocks it."""
    hosts = {line: host for line in file.sitemaps if (host := web_host(decode(line.value)))}
    votes = Counter(hosts.values())
    site = web_host(file.site or "") or next((host for host in votes if 2 * votes[host] > len(hosts)), "")
    for line, host in hosts.items():
        path = split_url(decode(line.value))[1]
        deciding = rules.decide(path)
        if deciding and not deciding.allow and same_host(host, site):
            yield line, path, deciding


def needed_by_google(file: RobotsText, rules: RuleSet) -> set[PathRule]:
    """The rules that Googlebot is better off without."""
    for_assets = {rule for rule, _ in blocked_assets(file, rules)}
    return for_assets | {rule for _, _, rule in blocked_sitemaps(file, rules)}

"""The rules that block styles or scripts, as far as the usual folders tell."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from robots_lint.protocol.crawlers import may_be_search
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.patterns import PathRule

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
    # Adobe Experience Manager, then TYPO3
    **dict.fromkeys(("etc/clientlibs", "etc.clientlibs", "etc/designs"), _BOTH),
    **dict.fromkeys(("typo3conf", "typo3conf/ext", "typo3temp", "typo3temp/assets"), _BOTH),
    **dict.fromkeys(("sites/all/themes", "sites/all/modules", "sites/all/libraries"), _BOTH),
}
# ASP.NET serves its scripts through these.
_HANDLERS = ("/WebResource.axd?d=1", "/ScriptResource.axd?d=1")
VERSION_QUERY = "?ver="
_WORDPRESS_FILES = ("/wp-content/themes/THEME/style.css", "/wp-content/themes/THEME/script.js")
# Less certain than the folders above: sites keep other things there too.
_MAY_HOLD_ASSETS = (
    r"(?i)(?<![a-z])(?:css|js|styles?|(?:java)?scripts?|assets?|static|build|dist|bundles?|libs?|skins?|media"
    r"|add-?ons|plugins|modules|components|themes?|templates|includes|misc|core|sites|wp-content|_next)(?![a-z])"
)


class _Cms(NamedTuple):
    """A content management system whose folders have names that any site might use."""

    marks: str  # the other paths of its stock robots.txt
    folders: dict[str, tuple[str, ...]]


_CMS_FOLDERS = (
    _Cms(  # Drupal
        "node/add filter/tips comment/reply user/password user/register ?q=admin cron.php update.php profiles misc "
        "modules themes",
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
    _Cms("apps libs bin crx content/dam system", {"etc": ("clientlibs/app.js", "designs/app.css")}),  # Adobe
    _Cms("downloader pkginfo catalogsearch shell app", {"skin": _BOTH, "pub/static": _BOTH}),  # Magento
    _Cms(  # Joomla, whose makers still block /components/, /modules/ and /plugins/
        "administrator components installation language cli",
        {
            "media": ("system/js/core.js", "system/css/system.css"),
            "templates": ("TEMPLATE/css/template.css", "TEMPLATE/js/template.js"),
        },
    ),
)
_MARKS_NEEDED = 3


def blocked_assets(rules: RuleSet) -> Iterator[tuple[PathRule, list[str]]]:
    """The rules that are aimed at styles or scripts, each with made-up URLs to test it with."""
    cores = {rule: rule.pattern.strip("/*$") for rule in rules.rules if not rule.allow}
    folders, present = dict(_FOLDERS), set(cores.values())
    for system in _CMS_FOLDERS:
        if len(present.intersection(system.marks.split())) >= _MARKS_NEEDED:
            folders |= system.folders
    is_wordpress = any("/wp-" in rule.pattern or VERSION_QUERY in rule.pattern for rule in rules.rules)
    for blocking, core in cores.items():
        if is_wordpress and (urls := _hit_by_version(rules, blocking)):
            yield blocking, urls
            continue
        # WordPress puts a version on each URL, which an Allow that ends in `$` misses.
        queries = ["", VERSION_QUERY + "6"] if "wp-" in core else [""]
        for query in queries:
            urls = [url + query for url in _typical(core, folders) if rules.decide(url + query) is blocking]
            if urls and not _has_way_through(rules, blocking, query):
                yield blocking, urls
                break


def may_block_assets(rule: PathRule) -> bool:
    return not rule.allow and (rule.matches_everything or names_assets(rule.pattern))


def sparing_assets(agents: Iterable[str], rules: RuleSet) -> str:
    """What to add to the advice to copy these rules for these crawlers."""
    if any(map(may_be_search, agents)) and any(map(may_block_assets, rules.rules)):
        return ", but none that block scripts or styles"
    return ""


def names_assets(pattern: str) -> bool:
    """Whether it names a folder where sites often keep scripts or styles."""
    return re.search(_MAY_HOLD_ASSETS, pattern) is not None


def kinds_of(urls: list[str]) -> str:
    """What such files are, for a message. Their names are made up, so no message gives them."""
    kinds = {"styles" if ".css" in url else "scripts" for url in urls}
    return " and ".join(sorted(kinds))


def _hit_by_version(rules: RuleSet, rule: PathRule) -> list[str]:
    """The WordPress files that a rule for query strings blocks, as their URLs have `?ver=`."""
    if "?" not in rule.pattern and "=" not in rule.pattern:
        return []
    versioned = (f"{url}{VERSION_QUERY}6" for url in _WORDPRESS_FILES if rules.allows(url))
    return [url for url in versioned if rules.decide(url) is rule]


def _typical(core: str, folders: dict[str, tuple[str, ...]]) -> list[str]:
    if core.rstrip("?*").endswith(".axd"):
        return list(_HANDLERS)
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

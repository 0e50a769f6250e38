"""The rules that block styles or scripts, as far as the usual folders tell."""

from collections.abc import Iterator
from typing import NamedTuple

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


def blocked_assets(rules: RuleSet) -> Iterator[tuple[PathRule, list[str]]]:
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

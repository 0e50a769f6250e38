"""@nuxtjs/robots, which answers /robots.txt from its options and from a file that it merges.

This says whether it answers. `nuxt_robots_options.py` and `nuxt_robots_text.py` say with what.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.files.snapshot import Search
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import (
    Effect,
    Layer,
    Stage,
    answers,
    merged,
    turns_away,
    unreadable,
)
from robots_lint.sources.frameworks.nuxt import CONFIG, NUXT, SITE_VARIABLES, route_of
from robots_lint.sources.frameworks.plugins import POLICY_LANGUAGE, Plugin, plugin_framework
from robots_lint.sources.frameworks.versions import NEWEST, PackageVersion, installed_version
from robots_lint.sources.source import CHECK_THE_BUILD, Language

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.plugin_config import PluginConfig
    from robots_lint.sources.symbolic.values import Text

ROBOTS, SEO, SIMPLE_ROBOTS = "@nuxtjs/robots", "@nuxtjs/seo", "nuxt-simple-robots"
_PLUGINS = [
    Plugin(
        package,
        CONFIG,
        "modules",
        POLICY_LANGUAGE,
        "disallow|allow|groups",
        "add %s under `robots` in nuxt.config",
    )
    for package in (ROBOTS, SEO, SIMPLE_ROBOTS)
]
# The major version of @nuxtjs/robots that each one of @nuxtjs/seo depends on.
_BROUGHT_BY_SEO = {2: 5, 3: 5, 4: 5, 5: 6}
_RENAMED_FILE = "public/_robots.txt"
_HOOKS = ("robots:config", "robots:robots-txt", "site-config:init")
_SETS_INDEXABLE = rb"updateSiteConfig\([^)]{0,500}\b(?:indexable|env)\b"
_RULES_LANGUAGE = POLICY_LANGUAGE._replace(
    keys={"User-agent": "UserAgent", "Allow": "Allow", "Disallow": "Disallow", "Sitemap": "Sitemap"},
    empty_rule='Disallow: ""',
    one_agent_each="give UserAgent a list, with one crawler an item",
)
# Where a file is merged, an edit goes there.
_MERGING_LANGUAGE = Language(comment="//", takes_fixes=False)
_ADVICE = "move these rules to the module's options, or remove the module"


def _version(site: FrameworkSite, plugin: Plugin) -> PackageVersion:
    if plugin.package == SIMPLE_ROBOTS:  # it went on as version 4 of @nuxtjs/robots
        return plugin.version(site, (4, 0), (4, NEWEST))
    version = installed_version(site, ROBOTS, is_exact=True)
    # The release candidates of @nuxtjs/seo brought several others.
    if version is None and plugin.package == SEO and "-" not in str(site.packages.get(SEO)):
        seo = plugin.version(site, (2, 0), (max(_BROUGHT_BY_SEO), NEWEST))
        version = PackageVersion(_BROUGHT_BY_SEO[seo.major], NEWEST)
    return plugin._replace(package=ROBOTS).modelled(site, version, (3, 0), (6, NEWEST))


def _is_listed(config: "PluginConfig") -> bool:
    from robots_lint.sources.frameworks.nuxt_robots_options import ModuleOptions

    return ModuleOptions(config).is_listed


def _merged_file(site: FrameworkSite, config: "PluginConfig") -> str | None:
    from robots_lint.sources.frameworks.nuxt_robots_options import ModuleOptions

    return ModuleOptions(config).merged_file(site.folder)


def _print(site: FrameworkSite, version: PackageVersion, config: "PluginConfig") -> "Text | None":
    from robots_lint.sources.frameworks.nuxt_robots_text import print_groups, print_rules

    return print_rules(site, config) if version.major == 3 else print_groups(site, version, config)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    plugin = next((each for each in _PLUGINS if each.is_named(site) and each.ask(site, _is_listed)), None)
    if plugin is None:
        yield from _in_other_configs(site, "|".join(each.package for each in _PLUGINS).encode())
        if b"extends" not in site.folder.read(CONFIG.name(site)):
            yield from _unmerged(site)
        return
    version = _version(site, plugin)
    static_files = NUXT.static.layers(site) if NUXT.static else []
    prints = partial(_print, site, version)
    if version.major == 3:
        if not static_files and not site.folder.has_file("static/robots.txt"):  # which turn it off
            yield from _changes(site)
            first_rule = "add rules: { %s } under `robots` in nuxt.config"
            yield plugin._replace(language=_RULES_LANGUAGE, rule_keys="rules", first_rule=first_rule).source(
                site, prints
            )
        yield from _unmerged(site)
        return
    file = plugin.ask(site, partial(_merged_file, site))
    if file is None:
        yield from _unmerged(site)
        if site.environment.name == PRODUCTION:
            reason = f"`enabled`, `robotsTxt` or `app.baseURL` in {CONFIG.name(site)} turns off {ROBOTS}"
            yield unreadable(CONFIG.name(site), None, reason, stage=Stage.FALLBACK)
        return
    yield from _changes(site)
    source = plugin._replace(language=_MERGING_LANGUAGE if file else plugin.language).source(site, prints)
    if static_files and static_files[0].name != file:
        # It stays in place. A server sends that one, but `nuxt generate` can write over it.
        yield source._replace(effect=Effect.ALSO_ANSWERS, stage=Stage.FALLBACK, advice="keep one of them")
    else:
        yield source._replace(advice=_ADVICE)
    if file:
        yield merged(file, f"{{}} uses {ROBOTS}, which merges its rules", stage=Stage.AFTER_BUILD)
    if file != _RENAMED_FILE and site.folder.read(_RENAMED_FILE):
        yield answers(_RENAMED_FILE, stage=Stage.FALLBACK)


def _unmerged(site: FrameworkSite) -> Iterator[Layer]:
    """The module renames public/robots.txt at the first build, so that name outlives it."""
    if site.folder.has_file(_RENAMED_FILE):
        reason = f"only {ROBOTS} reads this name, and it does not merge the file here"
        yield turns_away(_RENAMED_FILE, (0, 0), reason, "rename it to robots.txt", stage=Stage.FALLBACK)
        yield answers(_RENAMED_FILE, stage=Stage.FALLBACK)


def _changes(site: FrameworkSite) -> Iterator[Layer]:
    """What can change all that the module answers."""
    hooks = "|".join(_HOOKS).encode()
    for name in site.mentions:
        code = site.folder.read(name) if name.endswith(SCRIPT_EXTENSIONS) else b""
        if found := re.search(rb"""["'`](?:%b)["'`]|%b""" % (hooks, _SETS_INDEXABLE), code):
            reason = f"{name} can change all that {ROBOTS} answers"
            yield unreadable(name, found.span(), reason, stage=Stage.AFTER_BUILD)
    if route := route_of(site):
        yield unreadable(route, None, f"both {route} and {ROBOTS} take /robots.txt", stage=Stage.AFTER_BUILD)
    yield from _in_other_configs(site, rb"\b(?:robots|indexable) ?:")
    if site.major_version("@nuxt/content") == 2:
        pages = site.folder.snapshot.search(site.folder.path, Search(("robots: false",), (".md", ".yml")))
        if pages:
            reason = f"{ROBOTS} adds a rule for each page of Nuxt Content that says `robots: false`"
            raise CannotTell(reason, CHECK_THE_BUILD, site.folder.name_of(pages[0]))


def _in_other_configs(site: FrameworkSite, pattern: bytes) -> Iterator[Layer]:
    """Nuxt merges the configs of the site's layers with its own, which is not modelled."""
    folders = [f"layers/{name}" for name in site.folder.names("layers")] if site.folder.has("layers") else []
    if b"extends" in site.folder.read(CONFIG.name(site)):
        folders += sorted(word for word in CONFIG.words(site) if word.startswith(("./", "../")))
    for folder in folders:
        name = site.folder.first([site.folder.name_of(f"{folder}/nuxt.config")], SCRIPT_EXTENSIONS)
        if name != CONFIG.name(site) and (found := re.search(pattern, site.folder.read(name))):
            reason = f"{name}, which the site extends, sets up {ROBOTS}"
            yield unreadable(name, found.span(), reason, stage=Stage.AFTER_BUILD)


NUXT_ROBOTS = plugin_framework(
    (ROBOTS, SEO, SIMPLE_ROBOTS, *_HOOKS, *SITE_VARIABLES, "updateSiteConfig"), (NUXT.name,), _layers
)

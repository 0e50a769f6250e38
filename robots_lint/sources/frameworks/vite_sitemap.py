"""vite-plugin-sitemap, which also writes a robots.txt over the public folder's, unless it is told not to."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, Stage, turns_away
from robots_lint.sources.frameworks.plugins import POLICY_LANGUAGE, Plugin, plugin_framework
from robots_lint.sources.frameworks.site_files import with_config_address, with_sitemaps
from robots_lint.sources.frameworks.vite import CONFIG, REACT_ROUTER, REMIX, VITE
from robots_lint.sources.site_facts import ANY_PAGE, SITEMAP_XML, SiteFacts
from robots_lint.sources.source import CHECK_THE_BUILD

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.plugin_config import PluginConfig
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text

_PLUGIN = Plugin(
    "vite-plugin-sitemap",
    CONFIG,
    "plugins",
    POLICY_LANGUAGE._replace(keys={**POLICY_LANGUAGE.keys, "Sitemap": "externalSitemaps"}),
    "robots",
    """the plugin overwrites any other robots.txt, so add robots: [{ userAgent: "*", %s }] to its options""",
)
_SWITCH = "generateRobotsTxt"
_FIELDS = {
    "userAgent": "User-agent",
    "allow": "Allow",
    "disallow": "Disallow",
    "crawlDelay": "Crawl-delay",
    "cleanParam": "Clean-param",
}
_ADVICE = f"move these rules to the plugin's `robots` option; or set {_SWITCH}: false there, and list the sitemap here"


def _option(options: "Record", key: str, default: object) -> object:
    """Even `undefined` replaces a default."""
    return options.read(key) if key in options or options.rest else default


def _options(config: "PluginConfig") -> "Record | None":
    """None where it writes no robots.txt."""
    options = config.options_of_call(_PLUGIN.key)
    return options if options is not None and config.holds(_option(options, _SWITCH, True)) else None


def _target_folder(config: "PluginConfig") -> str | None:
    options = _options(config)
    return None if options is None else config.word(_option(options, "outDir", config.string("dist")))


def _print(config: "PluginConfig") -> "Text | None":
    from robots_lint.sources.frameworks.printer import typo_of
    from robots_lint.sources.javascript.objects import UNDEFINED, Record

    options = _options(config)
    if options is None:
        return None
    # Most keys at the top are the sitemap's, so only those that are plainly meant for robots.txt count.
    for key in list(options):
        meant = typo_of(key, (_SWITCH, "robots"))
        if meant not in ("", key) or key in (*_FIELDS, "policy", "policies", "robotsTxt"):
            config.drop_key(options, key, meant)
    default = Record(userAgent=config.string("*"), allow=config.string("/"))
    rules = config.known(_option(options, "robots", [default]))
    if type(rules) is not list:
        raise config.refusal("`robots` is not a list, which fails the build", "give it a list of rules")
    for item in rules:
        rule = config.table(item)
        if rule is None:
            continue
        config.drop_other_keys(rule, list(_FIELDS))
        for key, field in _FIELDS.items():
            if rule.read(key) is not UNDEFINED:
                for value in config.items(rule.read(key)):
                    config.line(f"{field}: ", config.trimmed(value), rule)
    if not config.text.data:
        config.blank()
    config.blank()
    _print_sitemaps(config, options)
    return config.without_last_line_end()


def _print_sitemaps(config: "PluginConfig", options: "Record") -> None:
    host = config.without_last_slash(_option(options, "hostname", config.string("http://localhost")))
    config.line("Sitemap: ", config.joined(host, "/sitemap.xml"))
    for url in map(config.as_text, config.items(_option(options, "externalSitemaps", []))):
        if url.data.startswith(b"/"):
            url = config.joined(host, url)
        elif not url.holes and not url.data.startswith(b"http"):
            url = config.joined(host, "/", url)
        config.line("Sitemap: ", url)


def _served_folder(site: FrameworkSite) -> str:
    names = {framework.name for framework in site.frameworks}
    if flag := re.search(r"vite build[^&;\n]{0,200}--outDir[ =]([\w./-]+)", site.scripts):
        return site.folder.name_of(flag[1])
    if names <= {VITE.name}:
        return CONFIG.folder(site, "build.outDir", "dist", start=CONFIG.folder(site, "root", "."))
    if names <= {REACT_ROUTER.name, REMIX.name} and not _may_move_the_build(site):
        return "build/client"
    reason = (
        f"{_PLUGIN.package} writes a robots.txt, and it is not known whether {min(names)} serves that one"
    )
    raise CannotTell(reason, CHECK_THE_BUILD, CONFIG.name(site))


def _may_move_the_build(site: FrameworkSite) -> bool:
    names = (CONFIG.name(site), "react-router.config.ts", "react-router.config.js")
    return any(b"buildDirectory" in site.folder.read(name) for name in names)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    if not _PLUGIN.is_named(site):
        return
    target = _PLUGIN.ask(site, _target_folder)
    if target is None:
        return
    # It writes to its own `outDir`, whatever Vite's is.
    target, served = site.folder.name_of(target), _served_folder(site)
    if target == served:
        _PLUGIN.version(site, (0, 4), (0, 8))
        yield _PLUGIN.source(site, _print)._replace(advice=_ADVICE)
    elif VITE.static and target not in VITE.static.folders(site) and not VITE.static.layers(site):
        source = _PLUGIN.source(site, _print)._replace(stage=Stage.FALLBACK)
        reason = f"{_PLUGIN.package} writes it to {target}/, and the site is built into {served}/"
        advice = f'add outDir: "{served}" to the plugin\'s options'
        yield from (turns_away(source.name, None, reason, advice, stage=Stage.FALLBACK), source)


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """Any other framework has routes that are not read."""
    if site.frameworks != [VITE] or not _PLUGIN.is_named(site):
        return facts
    options = JsConfig("vite.config", arguments=CONFIG.arguments, within=(_PLUGIN.key, _PLUGIN.package))
    facts = with_config_address(facts, options, site, "hostname")._replace(routes=[ANY_PAGE])
    return with_sitemaps(site, facts, [f"/{SITEMAP_XML}"], _PLUGIN.package)


VITE_SITEMAP = plugin_framework((_PLUGIN.package,), (EVERY_SITE,), _layers)._replace(site_urls=_site_urls)

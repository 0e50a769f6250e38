"""Docusaurus: static/robots.txt, its switch `noIndex`, and the sitemap of its preset."""

from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite, as_list, as_string, as_strings, as_table
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig, is_unknown
from robots_lint.sources.frameworks.layers import Layer
from robots_lint.sources.frameworks.site_files import (
    only_value,
    position_in,
    with_base_path,
    with_config_address,
    with_sitemaps,
)
from robots_lint.sources.site_facts import ANY_PAGE, SITEMAP_XML, NoindexSetting, RouteFile, SiteFacts

_CLASSIC = ("classic", "@docusaurus/preset-classic")
_CONFIG = JsConfig("docusaurus.config", extensions=(".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"))


def _static_folders(site: FrameworkSite) -> list[str]:
    def folders(value: object) -> list[str]:
        names = as_strings(value)
        # One that is not known may be any folder, but is seldom all there is.
        if isinstance(value, list) and len(names) < len(value):
            return []
        return [site.folder.name_of(name) for name in names or ["static"]]

    return _CONFIG.decide(site, "staticDirectories", folders)


_STATIC = StaticFolder("static", ("", "src", "public", "docs"), _static_folders)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    yield from _STATIC.layers(site)
    yield from _CONFIG.base_path_layers(site, "baseUrl")


def _site_settings(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    if all(value is True for value in _CONFIG.values(site, "noIndex")):
        at = position_in(site, _CONFIG.name(site), _CONFIG.span(site, "noIndex")[0])
        facts = facts._replace(noindex=NoindexSetting(at, "the config's `noIndex`"))
    return with_config_address(facts, _CONFIG, site, "url")


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    presets = (as_list(preset) or [preset] for preset in as_list(only_value(_CONFIG, site, "presets")))
    options = next(([*preset, {}][1] for preset in presets if preset[0] in _CLASSIC), None)
    sitemap = as_table(options).get("sitemap", {})
    if sitemap is False and not any("sitemap" in word for word in _CONFIG.words(site) - {"sitemap"}):
        return with_sitemaps(site, facts._replace(routes=[ANY_PAGE]), [])
    if not isinstance(options, dict) or not isinstance(sitemap, dict) or is_unknown(sitemap.get("filename")):
        return facts
    name = as_string(sitemap.get("filename")) or SITEMAP_XML
    translated = RouteFile(f"/[locale]/{name}", "", is_page=False)
    facts = with_base_path(facts, _CONFIG, site, "baseUrl")._replace(routes=[ANY_PAGE, translated])
    return with_sitemaps(site, facts, [f"/{name}"])


DOCUSAURUS = Framework(
    "Docusaurus",
    packages=("@docusaurus/core",),
    config=_CONFIG,
    static=_STATIC,
    layers=_layers,
    site_settings=_site_settings,
    site_urls=_site_urls,
)

"""Gatsby: static/robots.txt, or what gatsby-plugin-robots-txt writes over it."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.sources.frameworks.folder import FrameworkSite, as_list, as_string, as_table
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig, is_unknown
from robots_lint.sources.frameworks.layers import Layer
from robots_lint.sources.frameworks.plugins import POLICY_LANGUAGE, Plugin, plugin_framework
from robots_lint.sources.frameworks.site_files import with_config_address, with_sitemaps
from robots_lint.sources.frameworks.versions import NEWEST, PackageVersion, installed_version
from robots_lint.sources.site_facts import ANY_PAGE, SITEMAP_XML, RouteFile, SiteFacts

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.plugin_config import PluginConfig
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text

_CONFIG = JsConfig("gatsby-config")
_PLUGIN = Plugin("gatsby-plugin-robots-txt", _CONFIG, "plugins", POLICY_LANGUAGE._replace(prints_host=True))
_SITEMAP_PLUGIN = "gatsby-plugin-sitemap"
_KEYS = ("policy", "sitemap", "host", "output", "configFile", "query")
# The files that it finds by itself, in its order.
_OWN_CONFIGS = (
    *(f".robots-txtrc{extension}" for extension in ("", ".json", ".yaml", ".yml", ".js")),
    "robots-txt.config.js",
)


def _options(config: "PluginConfig") -> "Record | None":
    """None where it is not listed."""
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text, plain

    entries = config.entries(_PLUGIN.key)
    names = [entry.read("resolve") if isinstance(entry, Record) else entry for entry in entries]
    own = [pair for pair in zip(entries, names, strict=True) if plain(pair[1]) == _PLUGIN.package]
    if not own:
        config.refuse_unknown(names)
        return None
    # Gatsby runs each listing in turn, so the last one's file stays.
    entry, name = own[-1]
    assert isinstance(name, Text)
    config.found_at(name.span, _PLUGIN.key)
    return config.options(config.read(entry, "options"))


def _options_for_the_build(config: "PluginConfig") -> "Record | None":
    """Those under `env` replace the others. Where `env` has none for the build, it takes those for development."""
    options = _options(config)
    if options is None:
        return None
    config.drop_other_keys(options, (*_KEYS, "env", "resolveEnv", "plugins"))
    names = config.keys_of(options.read("env"))
    if not names:
        return options
    chosen = config.read(options, "env", _environment_key(config, options, names))
    if not config.holds(chosen):
        chosen = config.read(options, "env", "development")
    config.drop_other_keys(config.record(chosen), _KEYS)
    return _overridden(config, options, chosen)


def _overridden(config: "PluginConfig", options: "Record", others: object) -> "Record":
    from robots_lint.sources.javascript.objects import Record

    result = Record({key: options.read(key) for key in config.keys_of(options)})
    result.update({key: config.read(others, key) for key in config.keys_of(others)})
    return result


def _environment_key(config: "PluginConfig", options: "Record", names: list[str]) -> str:
    from robots_lint.sources.javascript.objects import UNDEFINED
    from robots_lint.sources.symbolic.values import is_unknown, plain

    if options.read("resolveEnv") is UNDEFINED:
        # Unless GATSBY_ACTIVE_ENV is set it is NODE_ENV, which is "production" in every build.
        value, otherwise = config.run.known(config.variable("GATSBY_ACTIVE_ENV")), "production"
        names = [name for name in names if name not in ("production", "development")]
    else:
        value, otherwise = config.interpreter.call_and_await(options.read("resolveEnv"), [])[0], ""
    value = config.run.settled(value)
    if not is_unknown(value):
        return plain(value) or otherwise
    matching = (name for name in names if config.run.equal(value, config.string(name), name, config.span))
    return next(matching, otherwise)


def _writes_robots_txt(config: "PluginConfig") -> bool:
    options = _options(config)
    if options is None:
        return False
    # Most configs never set `output`, and then it does not matter which part of `env` is chosen.
    parts = [options, *(config.read(options, "env", name) for name in config.keys_of(options.read("env")))]
    if not any(config.is_truthy(config.read(part, "output")) for part in parts):
        return True
    output = config.word(config.read(_options_for_the_build(config), "output")) or "robots.txt"
    return posixpath.normpath(output.lstrip("/")) == "robots.txt"


def _print(site: FrameworkSite, version: PackageVersion, config: "PluginConfig") -> "Text | None":
    from robots_lint.sources.javascript.objects import UNDEFINED, Record

    options = _options_for_the_build(config)
    if options is None:
        return None
    host = options.read("host") if "host" in options else config.setting("siteMetadata", "siteUrl")
    defaults = Record(
        host=host, sitemap=_sitemap(config, options, host, version), policy=options.read("policy")
    )
    final = _overridden(config, defaults, _own_config(site, config, options))
    policies = final.read("policy")
    if policies is UNDEFINED:
        policies = [Record(userAgent=config.string("*"), allow=config.string("/"))]
    if type(config.known(policies)) is not list:
        raise config.refusal("`policy` is not a list, which fails the build", "give it a list of rules")
    for policy in config.items(policies):
        if isinstance(policy, Record) and not config.items_if_truthy(policy.read("userAgent")):
            raise config.refusal("a policy has no `userAgent`, which fails the build", "add one")
    config.policies(policies, ("Allow", "Disallow"))
    if config.is_truthy(final.read("sitemap")):
        config.lines("Sitemap", final.read("sitemap"))
    if config.is_truthy(final.read("host")):
        origin = config.origin_of(final.read("host"))
        config.lines("Host", config.run.replace(origin, re.compile(rb"^http://|:80$"), config.string("")))
    return config.text


def _sitemap(config: "PluginConfig", options: "Record", host: object, version: PackageVersion) -> object:
    if "sitemap" in options:
        url = config.run.known(options.read("sitemap"))
        text = config.as_text(url)
        if url is None or text.holes or re.match(rb"[a-z]+:", text.data):
            return url
        path = text
    elif version < (1, 6):
        path = config.string("sitemap.xml")
    else:
        path = config.string("sitemap/sitemap-index.xml" if version < (1, 8) else "sitemap-index.xml")
    base = config.as_text(host)
    if not base.holes and b"://" not in base.data:
        why = "the sitemap's URL needs an absolute `host` or `siteMetadata.siteUrl`, which fails the build"
        raise config.refusal(why, "give one, or set sitemap: null")
    if path.data.startswith(b"/"):
        return config.joined(config.origin_of(base), path)
    folder_end = base.data.rfind(b"/", len(config.origin_of(base).data))
    return config.joined(config.origin_of(base) if folder_end < 0 else base.cut(0, folder_end), "/", path)


def _own_config(site: FrameworkSite, config: "PluginConfig", options: "Record") -> "Record":
    """The options in a file of their own, which beat those in gatsby-config."""
    from robots_lint.sources.javascript.objects import from_python

    name = config.word(options.read("configFile"))
    if not name and (in_package := as_table(site.folder.data("package.json")).get("robots-txt")):
        return config.record(from_python(in_package, config.span))
    name = name or site.folder.first(_OWN_CONFIGS)
    if not name:
        return config.record(None)
    if not name.endswith((".js", ".json")):
        raise config.refusal(f"it takes its options from {name}, which is not read")
    return config.record(config.imported(site.folder.name_of(name)))


def _plugin_layers(site: FrameworkSite) -> Iterator[Layer]:
    if not _PLUGIN.is_named(site) or not _PLUGIN.ask(site, lambda config: _options(config) is not None):
        return
    prints = partial(_print, site, _PLUGIN.version(site, (1, 0), (1, NEWEST)))
    if _PLUGIN.ask(site, _writes_robots_txt):
        advice = "move these rules to the plugin's `policy`, or remove the plugin"
        yield _PLUGIN.source(site, prints)._replace(advice=advice)
    else:
        # It writes another file, but a bad option still fails the build, and then this raises.
        _PLUGIN.ask(site, lambda config: prints(config) is None)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    yield from _STATIC.layers(site)
    _CONFIG.require_valid_syntax(site)
    if re.search("--prefix-paths|PREFIX_PATHS", site.scripts):  # else the build ignores the prefix
        yield from _CONFIG.base_path_layers(site, "pathPrefix")


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """A theme can bring the plugin, so nothing is known without it."""
    facts = with_config_address(facts, _CONFIG, site, "siteMetadata.siteUrl")._replace(routes=[ANY_PAGE])
    version = installed_version(site, _SITEMAP_PLUGIN)
    entries = [entry for plugins in _CONFIG.values(site, "plugins") for entry in as_list(plugins)]
    listings = [
        as_table(entry) for entry in entries if _SITEMAP_PLUGIN in (entry, as_table(entry).get("resolve"))
    ]
    outputs = [listing.get("options", {}) for listing in listings]
    outputs = [options.get("output") if isinstance(options, dict) else options for options in outputs]
    if not version or not listings or any(map(is_unknown, outputs)) or _CONFIG.may_set(site, "pathPrefix"):
        return facts
    if version.major < 4:
        paths = [posixpath.join("/", as_string(output) or SITEMAP_XML) for output in outputs]
        return with_sitemaps(site, facts, paths, _SITEMAP_PLUGIN)
    # From version 4 on, `output` is a folder.
    folders = [
        posixpath.join("/", as_string(output) or ("sitemap" if version.major < 6 else ""))
        for output in outputs
    ]
    parts = [RouteFile(posixpath.join(folder, "sitemap-[part].xml"), "", is_page=False) for folder in folders]
    paths = [posixpath.join(folder, "sitemap-index.xml") for folder in folders]
    return with_sitemaps(site, facts._replace(routes=[ANY_PAGE, *parts]), paths, _SITEMAP_PLUGIN)


_STATIC = StaticFolder("static", ("", "src"))

GATSBY = Framework(
    "Gatsby",
    packages=("gatsby",),
    config=_CONFIG,
    static=_STATIC,
    layers=_layers,
    site_urls=_site_urls,
)
GATSBY_ROBOTS_TXT = plugin_framework((_PLUGIN.package,), (GATSBY.name,), _plugin_layers)

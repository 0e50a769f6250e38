"""astro-robots-txt, which writes over the build's robots.txt. With a bad option it silently writes nothing."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.protocol.lines import Span
from robots_lint.sources.deploy.files import text_of_deploy
from robots_lint.sources.frameworks.astro import ASTRO, CONFIG, own_layers
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, turns_away
from robots_lint.sources.frameworks.plugins import POLICY_LANGUAGE, Plugin, plugin_framework
from robots_lint.sources.frameworks.versions import NEWEST
from robots_lint.sources.source import CHECK_THE_BUILD

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.plugin_config import PluginConfig
    from robots_lint.sources.javascript.objects import Record
    from robots_lint.sources.symbolic.values import Text

_PLUGIN = Plugin(
    "astro-robots-txt",
    CONFIG,
    "integrations",
    POLICY_LANGUAGE._replace(one_agent_each="give each crawler a policy of its own"),
)
_KEYS = ("host", "sitemap", "policy", "sitemapBaseFileName", "transform")
_NO_SITE = "without `site`"
_HOST_NAME = r"(?:(?!-)[a-zA-Z0-9-]{1,63}(?<!-)(?:\.|$)){1,127}"


class _Listing(NamedTuple):
    span: Span
    mistake: str  # why it writes nothing; empty if it writes
    advice: str


def _listing(config: "PluginConfig") -> _Listing | None:
    options = config.options_of_call(_PLUGIN.key)
    if options is None:
        return None
    if not _has_site(config):
        return _Listing(config.span, _NO_SITE, "add `site`, with the site's URL, to the config")
    if key := next(_invalid_keys(config, options), ""):
        return _Listing(config.span, f"as it refuses the value of `{key}`", _ADVICE[key])
    return _Listing(config.span, "", "")


def _has_site(config: "PluginConfig") -> bool:
    """Astro refuses an empty one, so a variable with a default always gives one."""
    from robots_lint.sources.symbolic.run import NULLISH
    from robots_lint.sources.symbolic.values import Unknown

    site = config.run.settled(config.setting("site"))
    return not config.run.ask(site, NULLISH) if isinstance(site, Unknown) else config.holds(site)


_ADVICE = {
    "host": "give `host` a bare host name, without https://",
    "sitemap": "give `sitemap` absolute URLs, or true or false",
    "sitemapBaseFileName": "give it a file name",
    "policy": "give `policy` a list of one or more objects",
    "userAgent": "give each policy one `userAgent`, as a string",
    "allow": "give `allow` a string or a list of strings",
    "disallow": "give `disallow` a string or a list of strings",
    "cleanParam": "give `cleanParam` a string or a list of strings",
    "crawlDelay": "give `crawlDelay` a number of seconds, without quotes",
    "transform": "give `transform` a function",
}


def _invalid_keys(config: "PluginConfig", options: "Record") -> Iterator[str]:
    """A rule that is not known counts as valid, since it leaves the text undecided anyway."""
    from robots_lint.sources.javascript.objects import UNDEFINED, Function, Spread
    from robots_lint.sources.symbolic.values import Unknown

    host, sitemap, stem, transform = (
        config.run.known(options.read(key)) for key in ("host", "sitemap", "sitemapBaseFileName", "transform")
    )
    if host is not UNDEFINED and not isinstance(host, bool):
        name = config.word(host)
        if name is None or (name and not re.fullmatch(_HOST_NAME, name[:254])):
            yield "host"
    is_switch = sitemap is UNDEFINED or isinstance(sitemap, bool)
    if not is_switch and not all(_is_url(config, url) for url in config.items(sitemap)):
        yield "sitemap"
    if stem is not UNDEFINED and not re.fullmatch(r'[^<>:"/\\|?*]{1,255}', config.word(stem) or ""):
        yield "sitemapBaseFileName"
    if transform is not UNDEFINED and not isinstance(transform, Function | Unknown):
        yield "transform"
    policies = config.run.known(options.read("policy"))
    if policies is UNDEFINED or isinstance(policies, Unknown):
        return
    if type(policies) is not list or not policies:
        yield "policy"
        return
    for policy in policies:
        if not isinstance(policy, Unknown | Spread):
            yield from _invalid_policy_keys(config, policy)


def _invalid_policy_keys(config: "PluginConfig", policy: object) -> Iterator[str]:
    from robots_lint.sources.javascript.objects import UNDEFINED, Record, Spread
    from robots_lint.sources.symbolic.values import Text, Unknown

    if not isinstance(policy, Record):
        yield "policy"
        return
    agent, delay = config.run.known(policy.read("userAgent")), policy.read("crawlDelay")
    if not isinstance(agent, Text | Unknown) or not config.is_truthy(agent):
        yield "userAgent"
    for key in ("allow", "disallow", "cleanParam"):
        values = [] if policy.read(key) is UNDEFINED else config.items(policy.read(key))
        if not all(isinstance(config.run.known(value), Text | Unknown | Spread) for value in values):
            yield key
    if delay is not UNDEFINED:
        delay = config.known(delay)
        if isinstance(delay, bool) or not isinstance(delay, int | float) or delay < 0:
            yield "crawlDelay"


def _is_url(config: "PluginConfig", value: object) -> bool:
    """One that starts with a variable is valid if that is set."""
    text = config.as_text(value)
    if text.pieces and (start := text.pieces[0].hole):
        return config.holds(start)
    return re.match(rb"(?i)https?://[^\s/]", text.data) is not None


def _print(config: "PluginConfig") -> "Text | None":
    from robots_lint.sources.javascript.objects import UNDEFINED, Record

    listing, options = _listing(config), config.options_of_call(_PLUGIN.key)
    if listing is None or listing.mistake or options is None:
        return None
    config.drop_other_keys(options, _KEYS)
    policies = options.read("policy")
    if policies is UNDEFINED:
        policies = [Record(userAgent=config.string("*"), allow=config.string("/"))]
    config.policies(policies, ("Disallow", "Allow"))
    origin = config.origin_of(config.setting("site"))
    sitemaps, stem = config.run.known(options.read("sitemap")), options.read("sitemapBaseFileName")
    if sitemaps is UNDEFINED or sitemaps is True:
        name = "sitemap-index" if stem is UNDEFINED else config.as_text(stem)
        sitemaps = config.joined(origin, "/", name, ".xml")
    for sitemap in config.items_if_truthy(sitemaps):
        config.lines("Sitemap", sitemap)
    host = config.run.known(options.read("host"))
    if host is True:
        found = re.match(rb"https?://([^:]*)", origin.data)
        host = origin.cut(*found.span(1)) if found else origin
    if config.is_truthy(host):
        config.lines("Host", host)
    if options.read("transform") is UNDEFINED:
        return config.text
    text, _ = config.interpreter.call_and_await(options.read("transform"), [config.text])
    if not config.is_truthy(text):
        raise config.refusal("`transform` gives no text", "return the text from it")
    return config.as_text(text)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    listing = _PLUGIN.ask(site, _listing) if _PLUGIN.is_named(site) else None
    if listing is None:
        return
    version = _PLUGIN.version(site, (0, 4), (1, NEWEST))
    if version < (0, 5) and (other := site.folder.first(["robots-txt.config"], SCRIPT_EXTENSIONS)):
        raise CannotTell(f"{_PLUGIN.package} also takes options from {other}", CHECK_THE_BUILD, other)
    if listing.mistake == _NO_SITE and "--site" in site.scripts + text_of_deploy(site.folder):
        reason = f"{_PLUGIN.package} writes robots.txt if the build is given --site"
        raise CannotTell(reason, "add `site` to the config", CONFIG.name(site), listing.span)
    source = _PLUGIN.source(site, _print)
    if not listing.mistake:
        yield source._replace(
            advice="move these rules to the integration's `policy`, or remove the integration"
        )
    elif not own_layers(site):
        reason = f"{_PLUGIN.package} writes nothing {listing.mistake}, and the build passes"
        yield turns_away(source.name, listing.span, reason, listing.advice, stage=Stage.FALLBACK)
        yield source._replace(stage=Stage.FALLBACK)


ASTRO_ROBOTS_TXT = plugin_framework((_PLUGIN.package,), (ASTRO.name,), _layers)

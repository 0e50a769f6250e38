"""The text that @nuxtjs/robots answers with."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from robots_lint.errors import Position
from robots_lint.files.paths import shown
from robots_lint.sources.deploy.deployments import run_time_variable
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.frameworks.nuxt import SITE_VARIABLES
from robots_lint.sources.frameworks.nuxt_robots_options import ModuleOptions
from robots_lint.sources.frameworks.plugin_config import NotKnown, PluginConfig
from robots_lint.sources.frameworks.printer import typo_of
from robots_lint.sources.frameworks.versions import PackageVersion
from robots_lint.sources.javascript.objects import FORM, UNDEFINED, Function, Record, is_nullish
from robots_lint.sources.symbolic.run import NULLISH
from robots_lint.sources.symbolic.values import Text, Unknown, Unsupported, hole, plain, unknown
from robots_lint.text import decode

_OPTION_KEYS = """enabled allow disallow sitemap groups blockNonSeoBots blockAiBots mergeWithRobotsTxtPath robotsTxt
    credits debug header metaTag cacheControl robotsEnabledValue robotsDisabledValue disallowNonIndexableRoutes
    autoI18n botDetection disableNuxtContentIntegration""".split()
# The keys of a group, in the order in which they are printed.
_FIELDS = {
    "comment": "# ",
    "userAgent": "User-agent: ",
    "allow": "Allow: ",
    "disallow": "Disallow: ",
    "cleanParam": "Clean-param: ",
    "contentUsage": "Content-Usage: ",
    "contentSignal": "Content-Signal: ",
}
# What it takes from a merged file. It drops every other line, such as Crawl-delay.
_KEYS_IN_A_FILE = {
    **dict.fromkeys(("user-agent", "useragent", "user agent"), "userAgent"),
    **dict.fromkeys(("disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"), "disallow"),
    **dict.fromkeys(("sitemap", "site-map"), "sitemap"),
    "allow": "allow",
    "clean-param": "cleanParam",
    "content-usage": "contentUsage",
    "content-signal": "contentSignal",
}
# The keys of version 3's rules, in the order in which they are printed.
_RULE_FIELDS = {
    "UserAgent": "User-agent: ",
    "CrawlDelay": "Crawl-delay: ",
    "Disallow": "Disallow: ",
    "Allow": "Allow: ",
    "Host": "Host: ",
    "Sitemap": "Sitemap: ",
    "CleanParam": "Clean-param: ",
    "Comment": "# ",
    "BlankLine": "",
}
_NON_SEO_BOTS = """Nuclei WikiDo Riddler PetalBot Zoominfobot Go-http-client Node/simplecrawler CazoodleBot dotbot/1.0
    Gigabot Barkrowler BLEXBot magpie-crawler"""
_AI_BOTS_UP_TO_6_0 = """GPTBot ChatGPT-User Claude-Web anthropic-ai Applebot-Extended Bytespider CCBot cohere-ai Diffbot
    FacebookBot Google-Extended ImagesiftBot PerplexityBot OmigiliBot Omigili"""
_AI_BOTS = """GPTBot OAI-SearchBot ChatGPT-User ClaudeBot Claude-SearchBot Claude-User Claude-Web anthropic-ai
    Google-Extended Google-CloudVertexBot Google-GeminiNotebook Google-NotebookLM Google-Agent meta-externalagent
    meta-externalfetcher FacebookBot Amazonbot Amzn-SearchBot Amzn-User bedrockbot Applebot-Extended PerplexityBot
    Perplexity-User Bytespider omgili omgilibot Webzio-Extended YandexAdditional YandexAdditionalBot CCBot cohere-ai
    Diffbot ImagesiftBot MistralAI-User MistralAI-Index AI2Bot DuckAssistBot FirecrawlAgent ICC-Crawler
    SemrushBot-OCOB"""
_I18N = "@nuxtjs/i18n"
_SITEMAP_MODULES = ("@nuxtjs/seo", "@nuxtjs/sitemap", "nuxt-simple-sitemap")


@dataclass
class _ModuleGroup:
    values: dict[str, list[Text]] = field(default_factory=lambda: {key: [] for key in _FIELDS})
    skips_i18n: bool = False

    @property
    def agents(self) -> list[str | None]:
        return [plain(agent) for agent in self.values["userAgent"]]


def _distinct(texts: Iterable[Text]) -> list[Text]:
    found: dict[bytes, Text] = {}
    for text in texts:
        found.setdefault(text.data + b"\0" * len(text.holes), text)
    return list(found.values())


def print_groups(site: FrameworkSite, version: PackageVersion, config: PluginConfig) -> Text | None:
    """From version 4 on."""
    options = ModuleOptions(config)
    try:
        file = options.merged_file(site.folder)
        return None if file is None else _ModuleText(site, version, config, options).print(file)
    except CannotTell as failure:
        raise Unsupported(config.span, failure.reason, failure.advice) from None


class _ModuleText:
    def __init__(
        self, site: FrameworkSite, version: PackageVersion, config: PluginConfig, options: ModuleOptions
    ) -> None:
        self._site, self._version, self._config, self._options = site, version, config, options
        self._groups: list[_ModuleGroup] = []
        self._sitemaps: list[Text] = []
        self._origins: dict[Text, Position] = {}  # of the values that come from the merged file
        self._line_count = 0

    def print(self, file: str) -> Text:
        config, options = self._config, self._options
        takes_rules = self._version.major == 4 and config.package != "nuxt-simple-robots"
        for record in options.records:
            config.drop_other_keys(record, [*_OPTION_KEYS, "rules"] if takes_rules else _OPTION_KEYS)
        if closing := self._why_not_indexable():
            return self._closed(closing)
        self._sitemaps = self._texts(options.option("sitemap"))
        self._groups = [self._group(item) for item in config.items_if_set(options.option("groups"))]
        if takes_rules and not self._groups and options.option("rules") is not UNDEFINED:
            self._add_old_rules()
        self._add_bot_groups()
        if file:
            self._merge(file)
        self._add_top_level_rules()
        self._add_route_rules()
        for group in self._groups:
            closing = next((path for path in group.values["disallow"] if plain(path) == "/"), None)
            if closing and "*" in group.agents:
                return self._closed(closing)
        self._add_locales()
        return self._text("indexable", self._absolute_sitemaps())

    def _texts(self, value: object) -> list[Text]:
        return [self._config.as_text(item) for item in self._config.items_if_set(value)]

    def _site_setting(self, key: str) -> object:
        """A variable is taken to be unset unless the config or a file of the repository names it."""
        config, options = self._config, self._options
        for prefix in ("NUXT_SITE_", "NUXT_PUBLIC_SITE_"):
            if started_with := self._run_time_value(prefix + key.upper()):
                return config.string(started_with)
            value = config.run.known(config.variable(prefix + key.upper()))
            if not isinstance(value, Unknown):
                return value
            if self._is_mentioned(prefix + key.upper()) and not config.run.ask(value, NULLISH):
                return value
        values = [
            *options.parts("runtimeConfig", "public", "site", key),
            *options.parts("runtimeConfig", "site", key),
            *options.parts("site", key),
        ]
        return values[0] if values else UNDEFINED

    def _run_time_value(self, variable: str) -> str:
        """The server reads these again when it starts, and then they beat the build's."""
        is_live = self._site.environment.name == PRODUCTION and self._config.run.setting(variable) is None
        value = run_time_variable(self._site, variable) if is_live and self._is_mentioned(variable) else None
        return value.text if value else ""

    def _is_mentioned(self, variable: str) -> bool:
        names = (*self._site.mentions, *self._site.outside_mentions) if variable in SITE_VARIABLES else ()
        return any(variable.encode() in self._site.folder.read(name) for name in (*names, ".env"))

    def _why_not_indexable(self) -> Text | None:
        """A path of "/" that stands at the setting which closes the site."""
        config = self._config
        if "--envName" in self._site.scripts or self._options.parts("site", "multiTenancy"):
            raise config.refusal("the site's config differs by host or by `--envName`")
        for key, open_value in (("indexable", "true"), ("env", "production")):
            value = config.run.settled(self._site_setting(key))
            if value is UNDEFINED:
                continue
            is_open = config.run.equal(value, config.string(open_value), key, config.span)
            if is_open is None:
                is_open = plain(config.as_text(value)) == open_value
            if is_open:
                return None
            holders = [
                part for part in self._options.parts("site") if isinstance(part, Record) and key in part
            ]
            return config.string_at("/", holders[0].key_spans.get(key) if holders else None)
        return None

    def _closed(self, cause: Text) -> Text:
        group = _ModuleGroup()
        group.values |= {"userAgent": [self._beside(cause, "*")], "disallow": [cause]}
        self._groups = [group]
        return self._text("indexing disabled", [])

    def _beside(self, other: Text, value: str) -> Text:
        """A value that stands where another does."""
        text = self._config.string_at(value, other.span)
        if other in self._origins:
            self._origins[text] = self._origins[other]
        return text

    def _group(self, value: object) -> _ModuleGroup:
        config, group = self._config, _ModuleGroup()
        record = config.record(value)
        config.drop_other_keys(record, [*_FIELDS, "_skipI18n"])
        for key in _FIELDS:
            given = config.run.known(record.read(key))
            if key in ("comment", "cleanParam") and (word := plain(given)):
                given = [config.string(letter, record) for letter in word]  # it loops over what it is given
            elif isinstance(given, Record) and key.startswith("content"):
                pairs = [f"{name}={config.word(given.read(name))}" for name in config.keys_of(given)]
                given = config.string(", ".join(pairs), record)
            group.values[key] = self._texts(given)
        if not config.is_truthy(record.read("userAgent")):
            group.values["userAgent"] = [config.string("*", record)]
        group.skips_i18n = config.holds(record.read("_skipI18n"))
        return group

    def _add_old_rules(self) -> None:
        """Version 4 makes one group of all of version 3's rules."""
        config, group = self._config, _ModuleGroup()
        keys = {"UserAgent": "userAgent", "Allow": "allow", "Disallow": "disallow"}
        for rule in map(config.record, config.items(self._options.option("rules"))):
            config.drop_other_keys(rule, [*keys, "Sitemap"])
            self._sitemaps += self._texts(rule.read("Sitemap"))
            for old, key in keys.items():
                if not any(text.pieces for text in group.values[key]) and rule.read(old) is not UNDEFINED:
                    group.values[key] = self._texts(rule.read(old))
                elif rule.read(old) is not UNDEFINED:  # a later list is printed as one value
                    group.values[key].append(config.as_text(rule.read(old)))
        group.values["userAgent"] = group.values["userAgent"] or [config.string("*")]
        self._groups.append(group)

    def _add_bot_groups(self) -> None:
        version = self._version
        if self._options.is_on("blockNonSeoBots", default=False):
            comment = "Block bots that don't benefit us." if version.major == 4 else "Block non helpful bots"
            self._block("blockNonSeoBots", comment, _NON_SEO_BOTS)
        if version.major > 4 and self._options.is_on("blockAiBots", default=False):
            if version < (5, 2) or version == (6, 1):
                raise self._config.refusal("the crawlers of `blockAiBots` differ within this version")
            self._block(
                "blockAiBots", "Block AI Crawlers", _AI_BOTS if version > (6, 1) else _AI_BOTS_UP_TO_6_0
            )

    def _block(self, key: str, comment: str, agents: str) -> None:
        span = next((record.key_spans.get(key) for record in self._options.records if key in record), None)
        group = _ModuleGroup()
        for name, words in (("comment", [comment]), ("userAgent", agents.split()), ("disallow", ["/"])):
            group.values[name] = [self._config.string_at(word, span) for word in words]
        self._groups.append(group)

    def _merge(self, file: str) -> None:
        label, groups = shown(self._site.folder.locate(file)), [_ModuleGroup()]
        for number, line in enumerate(decode(self._site.folder.read(file)).split("\n"), 1):
            self._config.run.budget.spend(1 + len(groups[-1].values["userAgent"]) // 100)
            name, colon, value = line.partition("#")[0].partition(":")
            key = _KEYS_IN_A_FILE.get(name.strip().strip("\ufeff").lower())
            if not colon or key is None:
                continue
            text = self._config.string(value.strip())
            self._origins[text] = Position(label, number)
            if key == "userAgent" and _has_rules(groups[-1]):
                groups.append(_ModuleGroup())
            if key == "sitemap":
                self._sitemaps.append(text)
            elif key != "cleanParam" or "yandex" in str(groups[-1].agents).lower():
                groups[-1].values[key].append(text)
        self._groups += filter(_has_rules, groups)

    def _add_top_level_rules(self) -> None:
        """They join the first group that is for `*` alone, or make a new first group."""
        allow, disallow = (self._texts(self._options.option(key)) for key in ("allow", "disallow"))
        group = next((group for group in self._groups if group.agents == ["*"]), None)
        if group is None:
            group = _ModuleGroup()
            first = self._config.string_at("*", disallow[0].span if disallow else None)
            group.values |= {"userAgent": [first], "allow": allow, "disallow": disallow or [Text()]}
            self._groups.insert(0, group)
            return
        disallow = _distinct(group.values["disallow"] + disallow)
        group.values["disallow"] = [path for path in disallow if path.pieces or len(disallow) == 1]
        group.values["allow"] = _distinct(group.values["allow"] + allow)

    def _add_route_rules(self) -> None:
        config = self._config
        group = next(group for group in self._groups if "*" in group.agents)
        paths = group.values["disallow"]
        if self._options.is_on("disallowNonIndexableRoutes", default=self._version < (5, 1)):
            if self._version >= (5, 1):
                raise config.refusal(
                    "`disallowNonIndexableRoutes` adds rules for the routes of other modules"
                )
            for rules in map(config.record, self._options.parts("routeRules")):
                for route in config.keys_of(rules):
                    if self._is_not_indexable(config.record(rules.read(route))):
                        path = re.sub(r"(?<![^/]):[^/]*", "*", route).replace("**", "*")
                        paths.append(config.string_at(path, rules.key_spans.get(route)))
        group.values["disallow"] = _distinct(paths)

    def _is_not_indexable(self, rule: Record) -> bool:
        robots = self._config.known(rule.read("robots"))
        if isinstance(robots, bool):
            return not robots
        allows = self._config.known(self._config.read(robots, "indexable"))
        if allows is UNDEFINED:
            allows = self._config.known(rule.read("index"))
        value = self._config.word(robots.read("rule") if isinstance(robots, Record) else robots)
        if value and allows is not True:
            return value == "none" or "noindex" in value
        return allows is False

    def _add_locales(self) -> None:
        """A copy of each path for each locale. Copies of "/" alone change no verdict, so those can do without."""
        lists = [
            group.values[key]
            for group in self._groups
            if not group.skips_i18n
            for key in ("allow", "disallow")
        ]
        is_only_root = all(plain(path) in ("", "/") for paths in lists for path in paths)
        with suppress(*((NotKnown, Unsupported) if is_only_root else ())):
            codes = self._locale_codes()
            for paths in lists if codes else ():
                paths[:] = [copy for path in paths for copy in self._for_locales(path, codes)]

    def _locale_codes(self) -> list[str]:
        config, options = self._config, self._options
        automatic = config.known(options.option("autoI18n"))
        if isinstance(automatic, bool):
            return []
        if automatic is not UNDEFINED or options.has_module("nuxt-i18n-micro"):
            raise config.refusal("it adds the paths of locales that are not read")
        if not options.has_module(_I18N):
            return []
        strategy, default = (
            config.word(options.setting("i18n", key, module=_I18N)) for key in ("strategy", "defaultLocale")
        )
        if strategy == "no_prefix":
            return []
        if any(options.parts("i18n", key, module=_I18N) for key in ("pages", "multiDomainLocales")):
            raise config.refusal("it adds the translated paths of `i18n`, which are not read")
        locales = map(config.known, config.items_if_set(options.setting("i18n", "locales", module=_I18N)))
        codes = [config.word(item.read("code") if isinstance(item, Record) else item) for item in locales]
        has_default = strategy in ("prefix", "prefix_and_default")
        return [code for code in dict.fromkeys(codes) if code and (has_default or code != default)]

    def _for_locales(self, text: Text, codes: list[str]) -> list[Text]:
        path = self._config.word(text) or ""
        self._config.run.budget.spend(len(codes))
        old, new = _locale_paths_up_to_5(path, codes), _locale_paths(path, codes)
        if (6, 0) <= self._version < (6, 2) and old != new:
            raise self._config.refusal("the paths that it adds for locales differ within this version")
        return [text, *(self._beside(text, copy) for copy in (old if self._version.major < 6 else new))]

    def _absolute_sitemaps(self) -> list[Text]:
        config = self._config
        url = self._site_setting("url")
        if url is UNDEFINED:  # that of the request
            url = hole(unknown("site.url", config.span, volatile=True), FORM)
        origin, urls = config.without_last_slash(url), []
        for text in self._sitemaps:
            if text.holes or text.data.startswith(b"http"):
                urls.append(text)
                continue
            urls.append(config.joined(origin, "" if text.data.startswith(b"/") else "/", text))
            if text in self._origins:
                self._origins[urls[-1]] = self._origins[text]
        if any(map(self._options.has_module, _SITEMAP_MODULES)):
            # That module adds its sitemap, whose name depends on its options and on the locales.
            name = unknown("the sitemap's name", config.span, volatile=True)._replace(sample=b"sitemap.xml")
            own = config.joined(origin, "/", hole(name, FORM))
            if own.data not in [other.data for other in urls]:
                urls.append(own)
        return _distinct(urls)

    def _text(self, state: str, sitemaps: list[Text]) -> Text:
        config = self._config
        has_credits = self._options.is_on("credits", default=True)
        if has_credits:
            self._line(f"# START nuxt-robots ({state})", Text())
        for group in self._groups:
            for key, name in _FIELDS.items():
                for text in group.values[key]:
                    if text.pieces or key != "allow":
                        self._line(name, text)
            self._line("", Text())
        for url in sitemaps:
            self._line("Sitemap: ", url)
        if has_credits:
            self._line("# END nuxt-robots", Text())
        return config.without_last_line_end()

    def _line(self, name: str, value: Text) -> None:
        self._config.line(name, value)
        self._line_count += 1
        if value in self._origins:
            self._config.interpreter.included_lines[self._line_count] = self._origins[value]
        self._line_count += value.data.count(b"\n")


def _has_rules(group: _ModuleGroup) -> bool:
    return bool(group.values["allow"] or group.values["disallow"])


def _locale_paths_up_to_5(path: str, codes: list[str]) -> list[str]:
    rest = path.removeprefix("/")
    is_internal = rest.startswith((".", "_", "@", "cgi-bin", "cdn-cgi", "api"))
    is_file = "." in (rest.rpartition("/")[2] or rest)
    if not path or is_internal or is_file or path.startswith(tuple(f"/{code}" for code in codes)):
        return []
    return [f"/{code}{path}" for code in codes]


def _locale_paths(path: str, codes: list[str]) -> list[str]:
    rest = path.removeprefix("/")
    if not path or path.startswith("/_") or rest.partition("/")[0] in codes:
        return []
    return [f"/{code}/{rest}" if rest else f"/{code}" for code in codes]


def print_rules(site: FrameworkSite, config: PluginConfig) -> Text | None:
    """Version 3."""
    options = ModuleOptions(config)
    if not options.is_listed:
        return None
    for record in options.records:
        config.drop_other_keys(record, ("rules", "configPath"))
    path = site.folder.name_of(
        (config.word(options.option("configPath")) or "robots.config").removeprefix("~/")
    )
    if name := site.folder.first([path], ("", *SCRIPT_EXTENSIONS)):
        rules = config.items(config.imported(name))
    else:
        rules = _inline_rules(config, options)
    for rule in map(config.record, rules):
        _print_rule(config, rule)
    return config.without_last_line_end()


def _inline_rules(config: PluginConfig, options: ModuleOptions) -> list[object]:
    given = config.known(options.option("rules"))
    if type(given) is list:
        return given
    # One object is merged with the default rule.
    rule = Record(UserAgent=config.string("*"), Disallow=Text())
    for key in config.keys_of(given):
        if not is_nullish(value := options.option("rules", key)):
            rule[key] = value
    rule.span, rule.key_spans = config.record(given).span, config.record(given).key_spans
    return [rule]


def _print_rule(config: PluginConfig, rule: Record) -> None:
    """Letter case and punctuation in a key do not count."""
    values = {}
    for key in config.keys_of(rule):
        name = next((name for name in _RULE_FIELDS if name.lower() == re.sub(r"[\W_]", "", key.lower())), "")
        values[name] = rule.read(key)
        if not name:
            config.drop_key(rule, key, typo_of(key, _RULE_FIELDS))
    for name, start in _RULE_FIELDS.items():
        for value in config.items_if_set(values.get(name)):
            if isinstance(value, Function) and name in ("UserAgent", "Allow", "Disallow"):
                raise config.refusal(f"`{name}` is a function of the request")
            if value is not False:
                config.line(start, config.trimmed(value) if start else Text(), rule)

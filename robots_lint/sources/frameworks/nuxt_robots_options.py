"""The options of @nuxtjs/robots, merged as Nuxt merges those of a module."""

import posixpath

from robots_lint.sources.frameworks.folder import FrameworkFolder
from robots_lint.sources.frameworks.plugin_config import PluginConfig
from robots_lint.sources.javascript.objects import UNDEFINED, Record, anchored, is_nullish
from robots_lint.sources.symbolic.values import Text, plain

_LISTS = ("modules", "buildModules")
_PRODUCTION_PARTS = (("$env", "production"), ("$production",), ())  # the first one wins


class ModuleOptions:
    def __init__(self, config: PluginConfig) -> None:
        self._config = config
        entries = [
            entry for part in _PRODUCTION_PARTS for key in _LISTS for entry in config.entries(*part, key)
        ]
        # An entry is a name, or a pair of a name and options.
        pairs = [[*config.items(entry), UNDEFINED, UNDEFINED][:2] for entry in entries]
        self._modules = {plain(name): (name, options) for name, options in reversed(pairs)}
        self.is_listed = self.has_module(config.package)
        if not self.is_listed:
            config.refuse_unknown([name for name, _ in pairs])
            return
        name = self._modules[config.package][0]
        assert isinstance(name, Text)
        config.found_at(name.span, "modules")

    def has_module(self, package: str) -> bool:
        return package in self._modules

    def parts(self, *keys: str, module: str = "") -> list[object]:
        """Each value that is given for the keys, the one that wins first. The first key is the module's own."""
        config = self._config
        values = [config.setting(*part, *keys) for part in _PRODUCTION_PARTS]
        if module in self._modules:
            values.insert(0, config.read(self._modules[module][1], *keys[1:]))
        values = [anchored(config.run, config.run.known(value), config.span) for value in values]
        return [value for value in values if not is_nullish(value)]

    def setting(self, *keys: str, module: str = "") -> object:
        """Lists are joined. Of other values the first wins."""
        values = self.parts(*keys, module=module)
        if not values:
            return UNDEFINED
        if type(values[0]) is not list:
            return values[0]
        # Nuxt puts an environment's items last, and the module its own options first.
        inline = values[: len(values) - len(self.parts(*keys))]
        lists = [self._config.known(value) for value in (*inline, *reversed(values[len(inline) :]))]
        return [item for value in lists if type(value) is list for item in value]

    @property
    def records(self) -> list[Record]:
        return [self._config.record(part) for part in self.parts("robots", module=self._own_module)]

    @property
    def _own_module(self) -> str:
        """Options that are listed with @nuxtjs/seo are not passed on."""
        return "" if self._config.package == "@nuxtjs/seo" else self._config.package

    def option(self, *keys: str) -> object:
        return self.setting("robots", *keys, module=self._own_module)

    def is_on(self, key: str, *, default: bool) -> bool:
        value = self.option(key)
        return default if value is UNDEFINED else self._config.holds(value)

    def merged_file(self, folder: FrameworkFolder) -> str | None:
        """The name of the file that the module merges; empty for none, and None where it does not answer."""
        config = self._config
        if not self.is_listed or self.setting("robots") is False:
            return None
        if not self.is_on("enabled", default=True) or not self.is_on("robotsTxt", default=True):
            return None
        if len(config.word(self.setting("app", "baseURL")) or "") > 1:
            return None
        wanted = config.known(self.option("mergeWithRobotsTxtPath"))
        if wanted is False:
            return ""
        if path := config.word(wanted):
            return folder.first([folder.name_of(path)])
        public, assets, pages = (
            config.word(self.setting("dir", name)) or name for name in ("public", "assets", "pages")
        )
        places = [
            (public, "robots.txt"),
            (assets, "robots.txt"),
            (public, "_robots.txt"),
            (public, "_dir/robots.txt"),
            (pages, "_dir/robots.txt"),
            (pages, "robots.txt"),
            (".", "robots.txt"),
        ]
        names = (folder.name_of(posixpath.join(*place)) for place in places)
        return next((name for name in names if folder.read(name)), "")

"""Hugo: its static folder, its robots.txt template, and the parameters that the template reads."""

import re
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.files.paths import shown
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.frameworks.folder import (
    DATA_EXTENSIONS,
    CannotTell,
    DataTable,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_strings,
    as_table,
    words_in,
)
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.placement import (
    Placement,
    base_path,
    beaten,
    no_facts,
    not_served,
    under_base_path,
    when_used,
)
from robots_lint.sources.source import Serving
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts

_NAME = "Hugo"
_YAML = "go-yaml"
_STATIC_FILE = "static/robots.txt"
_TEMPLATES = ("layouts/robots.txt", "layouts/_default/robots.txt")
_THEME_TEMPLATE = r"themes/([^/]+)/layouts/(?:_default/)?robots\.txt"
_PRODUCTION_KEYS = ("enablerobotstxt", "disablekinds", "theme", "baseurl", "outputs", "security")
_ADDS_PARAMS = {"theme", "module", "languages"}
_BUILT_IN = r"(?:.*\.)?(?:[Hh]ugo\.(?:IsProduction|IsDevelopment|Environment)|IsServer)"
_DEEPEST_KEY = 3


def _main_configs(folder: FrameworkFolder) -> list[str]:
    """The files of the config that every environment shares."""
    name = folder.first(("hugo", "config"), DATA_EXTENSIONS)
    names = [name] if name.startswith("hugo") or (name and _looks_like_hugo(folder, name)) else []
    if folder.has("config/_default"):
        names.append(folder.first(("config/_default/hugo", "config/_default/config"), DATA_EXTENSIONS))
    return [name for name in names if name]


def _looks_like_hugo(folder: FrameworkFolder, name: str) -> bool:
    """Any tool may have a file called config. This must also tell one that cannot be parsed, so it reads the text."""
    if not any(folder.has(child) for child in ("layouts", "content", "themes", "archetypes")):
        return False
    return re.search(r"(?im)^[^\w\n]*baseurl\b", folder.text(name)) is not None


def _detect(folder: FrameworkFolder) -> bool:
    return bool(_main_configs(folder))


class _HugoConfigs:
    """A site's config files. Keys are in lower case, as Hugo ignores their case."""

    def __init__(self, folder: FrameworkFolder) -> None:
        self.folder = folder
        self.main_names = _main_configs(folder)
        names = [name for name in folder.names() if re.match(r"(?:hugo|config)\W", name)]
        for environment in folder.names("config"):
            names += [f"config/{environment}/{name}" for name in folder.names(f"config/{environment}")]
        names = [name for name in names if name.endswith(DATA_EXTENSIONS) and name not in self.main_names]
        self.other_names = [name for name in names[:200] if not folder.is_local(name)]
        self.main = self.read(self.main_names)
        security = folder.first(["config/production/security", "config/_default/security"], DATA_EXTENSIONS)
        if security:
            self.main["security"] = self.read([security])
        own = self.read(self.own_names(PRODUCTION))
        own = {key: value for key, value in own.items() if key in _PRODUCTION_KEYS}
        self.production = self.main | own
        # The file that messages point at.
        self.name = [*(self.own_names(PRODUCTION) if own else self.main_names), ""][0]

    def own_names(self, environment: str) -> list[str]:
        pattern = rf"config/{environment}/(?:hugo|config)\.\w+"
        return [name for name in self.other_names if re.fullmatch(pattern, name)]

    def read(self, names: list[str]) -> DataTable:
        merged: DataTable = {}
        for name in names:
            merged |= _lower_keys(self.folder.data(name, _YAML))
        return merged

    def words(self, names: list[str]) -> set[str]:
        """Of files that may or may not apply. A file in config/ is named after its key."""
        return words_in([[*re.split(r"[/.]", name), self.folder.data(name, _YAML)] for name in names])

    def is_enabled(self, config: DataTable) -> bool:
        value = config.get("enablerobotstxt")
        if isinstance(value, str):
            if value not in "1 t T true True TRUE 0 f F false False FALSE".split() and value:
                label = shown(self.folder.locate(self.name))
                reason = f"enableRobotsTXT in {label} is neither true nor false, which fails Hugo's build"
                raise CannotTell(reason, "set it to true or false")
            value = value[:1] in ("1", "t", "T")
        return bool(value) and not _is_kind_disabled(config)


def _is_kind_disabled(config: DataTable) -> bool:
    return "robotstxt" in words_in(config.get("disablekinds"))


def _lower_keys(table: object, depth: int = 0) -> DataTable:
    lowered: DataTable = {}
    for key, value in as_table(table).items():
        is_nested = isinstance(value, dict) and depth < _DEEPEST_KEY
        lowered[key.lower()] = _lower_keys(value, depth + 1) if is_nested else value
    return lowered


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    is_source = file.name in (*_TEMPLATES, _STATIC_FILE, "robots.txt")
    if not is_source and not re.fullmatch(_THEME_TEMPLATE, file.name):
        return None
    configs = _HugoConfigs(site.folder)
    config = configs.production
    # A theme's own repository is no site, and mounts or other folders may serve any file.
    if not configs.main or site.folder.has("theme.toml") or "mounts" in as_table(config.get("module")):
        return None
    if any(key.startswith(("staticdir", "layoutdir")) for key in config):
        return None
    verdict = _judge_file(site, configs, file.name)
    if not verdict and file.name != "robots.txt":
        verdict = _judge_base_path(site, configs)
    if verdict and _may_be_overridden(configs):
        return None
    return verdict


def _may_be_overridden(configs: _HugoConfigs) -> bool:
    """Whether an output format, or a config that the build may choose, has a say in robots.txt."""
    if any("robots" in word for word in words_in(configs.production.get("outputs"))):
        return True
    own_names = configs.own_names(PRODUCTION)
    words = configs.words([name for name in configs.other_names if name not in own_names])
    return bool({"enablerobotstxt", "robotstxt"} & words) or {"outputs", "robots"} <= words


def _judge_file(site: FrameworkSite, configs: _HugoConfigs, name: str) -> Serving | None:
    folder, config = site.folder, configs.production
    if name == "robots.txt":
        is_output = "publishdir" in config and as_string(config["publishdir"]).strip("./") == ""
        if is_output or folder.has("index.html"):
            return None
        return not_served(site, "Hugo serves only the files in static/", f"move it to {_STATIC_FILE}")
    if name == _STATIC_FILE:
        return _judge_static_file(site, configs) if configs.is_enabled(config) else None
    if in_theme := re.fullmatch(_THEME_TEMPLATE, name):
        return _judge_theme_template(site, configs, in_theme[1])
    if _is_kind_disabled(config):
        return not_served(site, f"disableKinds in {configs.name} lists robotsTXT", "take it off that list")
    if not configs.is_enabled(config):
        reason = f"Hugo ignores it, as {configs.name} does not enable it"
        return not_served(site, reason, "set enableRobotsTXT = true, above any [table]")
    return None


def _judge_static_file(site: FrameworkSite, configs: _HugoConfigs) -> Serving:
    themes = as_strings(configs.production.get("theme"))
    template = site.folder.first([*_TEMPLATES, *(f"themes/{theme}/layouts/robots.txt" for theme in themes)])
    if template:
        return beaten(site, template, "Hugo builds {} over it")
    reason = f"with enableRobotsTXT in {configs.name}, Hugo writes its own or the theme's over it"
    return not_served(site, reason, "remove enableRobotsTXT, or move this file to layouts/robots.txt")


def _judge_theme_template(site: FrameworkSite, configs: _HugoConfigs, theme: str) -> Serving | None:
    """A theme's template is there to be replaced or left unused, so that gets no advice."""
    folder = site.folder
    if not configs.is_enabled(configs.production):
        return not_served(site, f"{configs.name} does not enable it", "")
    own = folder.first(_TEMPLATES)
    if not own and any(theme in name for name in as_strings(configs.production.get("theme"))):
        return None
    unused = not_served(site, "the site does not use this theme's template", "")
    return unused._replace(winner=folder.locate(own)) if own else unused


def _judge_base_path(site: FrameworkSite, configs: _HugoConfigs) -> Serving | None:
    base = base_path(configs.production.get("baseurl"))
    if not re.fullmatch(r"[\w/-]+", base):
        return None
    shared = [name for name in configs.other_names if not re.match("config/(?!_default/)", name)]
    if "baseurl" in configs.words(shared) or "baseurl" in _build_commands(site).lower():
        return None
    return under_base_path(site, base, configs.name)


def _build_commands(site: FrameworkSite) -> str:
    workflows = [f".github/workflows/{name}" for name in site.folder.names(".github/workflows")[:50]]
    texts = [site.folder.text(name) for name in ("netlify.toml", "Makefile", *workflows)]
    return "\n".join([site.scripts, *texts])


def _render(site: FrameworkSite, file: SiteFile) -> Placement:
    if file.name == _STATIC_FILE:
        return Placement(copier=_NAME)
    if re.match(r"(?:themes/[^/]+/)?layouts/", file.name):
        return Placement(engine="hugo", facts=partial(_facts, site.folder))
    return Placement()


def _facts(folder: FrameworkFolder) -> "Facts":
    from robots_lint.sources.templates.facts import Address, Facts

    try:
        configs = _HugoConfigs(folder)
    except CannotTell:
        return no_facts()._replace(built_in=_BUILT_IN)  # `_judge` reports it
    url = as_string(configs.production.get("baseurl")).rstrip("/")
    if not re.match(r"https?://[^/\[]+(?:/|$)", url):
        url = ""
    site: DataTable = {"baseurl": Address(url + "/")} if url else {}
    site["data"] = {
        name.rpartition(".")[0]: when_used(partial(folder.data, f"data/{name}", _YAML))
        for name in folder.names("data")
        if name.endswith(DATA_EXTENSIONS)
    }

    def variables(environment: str) -> DataTable:
        return {"site": site | {"params": when_used(partial(_params, configs, environment))}}

    environments = {PRODUCTION, *folder.names("config")[:20]}
    facts = Facts(
        variables(""),
        encode(url),
        ignores_case=True,
        path_function="relURL",
        built_in=_BUILT_IN,
        switched_off=(STAGING,) if _is_off_in_staging(configs) else (),
        by_environment={name: variables(name) for name in environments},
    )
    functions = as_table(as_table(configs.production.get("security")).get("funcs"))
    if "getenv" in functions:
        return facts._replace(getenv_patterns=tuple(as_strings(functions["getenv"])))
    return facts


def _is_off_in_staging(configs: _HugoConfigs) -> bool:
    try:
        if not configs.is_enabled(configs.production):
            return False
        return not configs.is_enabled(configs.main | configs.read(configs.own_names(STAGING)))
    except CannotTell:
        return True  # which leaves staging undecided


def _params(configs: _HugoConfigs, environment: str) -> DataTable:
    """Those that are known. A config that may or may not apply makes each one that it mentions unknown."""
    from robots_lint.sources.templates.facts import CompleteTable

    params, unapplied = as_table(configs.main.get("params")), list(configs.other_names)
    if environment:
        in_other_environment = rf"config/(?!_default/|{re.escape(environment)}/)"
        unapplied = [name for name in unapplied if not re.match(in_other_environment, name)]
    for level in ("_default", environment):
        pattern = rf"config/{re.escape(level)}/(?:hugo|config|params)\.\w+"
        for name in [name for name in unapplied if re.fullmatch(pattern, name)]:
            table = configs.read([name])
            if _ADDS_PARAMS.isdisjoint(table):
                params = _merged(params, table if "/params." in name else as_table(table.get("params")))
                unapplied.remove(name)
    mentioned = configs.words(unapplied) | words_in(configs.main.get("languages"))
    params = {key: value for key, value in params.items() if key not in mentioned}
    is_complete = (
        bool(configs.main)
        and not unapplied
        and _ADDS_PARAMS.isdisjoint(configs.main)
        and not configs.folder.has("theme.toml")
    )
    return CompleteTable(params) if is_complete else params


def _merged(table: DataTable, overrides: DataTable, depth: int = 0) -> DataTable:
    merged = table | overrides
    for key, value in overrides.items():
        if isinstance(value, dict) and key in table and depth < _DEEPEST_KEY:
            merged[key] = _merged(as_table(table[key]), value, depth + 1)
    return merged


def _generators(site: FrameworkSite) -> list[str]:
    configs = _HugoConfigs(site.folder)
    return ["enableRobotsTXT"] if configs.is_enabled(configs.production) else []


HUGO = Framework(
    _NAME,
    files=("theme.toml",),
    detect=_detect,
    static=StaticFolder("static"),
    judge=_judge,
    render=_render,
    generators=_generators,
)

"""Hugo: its static folder, its robots.txt template, and the parameters that the template reads."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.files.paths import shown
from robots_lint.protocol.lines import Positions
from robots_lint.sources.deploy.files import text_of_deploy
from robots_lint.sources.environments import PRODUCTION, STAGING, is_production
from robots_lint.sources.frameworks.folder import (
    DATA_EXTENSIONS,
    CannotTell,
    DataTable,
    FrameworkFolder,
    FrameworkSite,
    as_list,
    as_string,
    as_strings,
    as_table,
    words_in,
)
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.layers import Layer, answers, base_path, under_base_path
from robots_lint.sources.frameworks.placement import Placement, no_facts, not_served, when_used
from robots_lint.sources.frameworks.settings import (
    built_in_text,
    layers_naming_config,
    span_of,
    text_of_absent_theme,
)
from robots_lint.sources.frameworks.site_files import with_sitemaps
from robots_lint.sources.site_facts import ANY_PAGE, SITEMAP_XML, RouteFile, SiteFacts
from robots_lint.sources.source import CHECK_THE_BUILD, Serving
from robots_lint.sources.variable_names import VariableUse
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts

_NAME = "Hugo"
_YAML = "go-yaml"
_STATIC_FILE = "static/robots.txt"
_CONTENT_FILE = "content/robots.txt"
_TEMPLATES = ("layouts/_default/robots.txt", "layouts/robots.txt")  # the first wins
_SWITCH = "enableRobotsTXT"
# The files of config/<environment>/ that have a say in robots.txt. The last four hold the key of their name.
_DECIDING_FILES = r"(?:hugo|config|languages|module|outputs|security)\.\w+"
_MOUNT_FILTERS = {"files", "includefiles", "excludefiles"}
_ADDS_PARAMS = {"theme", "module", "languages"}
_BUILT_IN = r"(?:.*\.)?(?:[Hh]ugo\.(?:IsProduction|IsDevelopment|Environment)|IsServer)"
_DEEPEST_KEY = 3


def _root_config(folder: FrameworkFolder) -> str:
    name = folder.first(("hugo", "config"), DATA_EXTENSIONS)
    return name if name.startswith("hugo") or (name and _looks_like_hugo(folder, name)) else ""


def _looks_like_hugo(folder: FrameworkFolder, name: str) -> bool:
    """Any tool may have a file called config. This must also tell one that cannot be parsed, so it reads the text."""
    if not any(folder.has(child) for child in ("layouts", "content", "themes", "archetypes")):
        return False
    return re.search(r"(?im)^[^\w\n]*(?:baseurl|enablerobotstxt)\b", folder.text(name)) is not None


def _detect(folder: FrameworkFolder) -> bool:
    if os.path.basename(os.path.dirname(folder.path)) == "config":  # an environment's folder
        return False
    if _root_config(folder):
        return True
    stems = ("config/_default/hugo", "config/_default/config")
    return folder.has("config/_default") and bool(folder.first(stems, DATA_EXTENSIONS))


def _build_environment(site: FrameworkSite) -> str:
    """Which folder of config/ is read. Without one of its own, a preview is most likely built as production is."""
    environment, folders = site.environment, site.folder.names("config")
    if environment.deploy and set(folders) - {"_default"}:
        deployed = environment.deploy(VariableUse("hugo", ""))
        if deployed and isinstance(deployed.value, str):
            return deployed.value
    return environment.name if environment.name in folders else PRODUCTION


class _HugoConfigs:
    """A site's config files. Keys are in lower case, as Hugo ignores their case."""

    def __init__(self, site: FrameworkSite, added: Sequence[str] = ()) -> None:
        """`added` are files that the build reads only if it is told to."""
        self.folder = folder = site.folder
        root = _root_config(folder)
        names = [name for name in folder.names() if re.match(r"hugo\W|config[\W_]", name) and name != root]
        # Hugo reads only the first file with one of its own names.
        names = [name for name in names if not re.fullmatch(r"[a-z]+\.\w+", name) or name in _commands(site)]
        given = re.findall(r"--config[ =]([\w./,-]+)", _commands(site))
        names += [name for name in ",".join(given).split(",") if name not in names and folder.has_file(name)]
        for environment in folder.names("config"):
            names += [f"config/{environment}/{name}" for name in folder.names(f"config/{environment}")]
        names = [name for name in names if name.endswith(DATA_EXTENSIONS)]
        self.other_names = [name for name in names[:200] if not folder.is_local(name)]
        main_names = ([root] if root else []) + self.own_names("_default")
        self.other_names = [name for name in self.other_names if name not in main_names]
        self.main = self.read(main_names)
        self.environment = _build_environment(site)
        self.build_names = [*main_names, *self.own_names(self.environment), *added]
        self.build = self.read(self.build_names)

    def own_names(self, environment: str) -> list[str]:
        pattern = f"config/{environment}/{_DECIDING_FILES}"
        return [name for name in self.other_names if re.fullmatch(pattern, name)]

    def read(self, names: list[str]) -> DataTable:
        merged: DataTable = {}
        for name in names:
            table = _lower_keys(self.folder.data(name, _YAML))
            stem = posixpath.basename(name).partition(".")[0]
            is_one_key = "/" in name and stem not in ("hugo", "config")
            merged = _merged(merged, {stem: table} if is_one_key else table)
        return merged

    def file_with(self, *keys: str) -> str:
        """For a message: the last file that has one of the keys, or else the first file."""
        having = [name for name in self.build_names if words_in(self.read([name])).intersection(keys)]
        return having[-1] if having else self.build_names[0]

    def line_with(self, *keys: str) -> str:
        name = self.file_with(*keys)
        line = Positions(self.folder.read(name)).line_of(span_of(self.folder, name, *keys)[0])
        return f"{shown(self.folder.locate(name))} (line {line})"

    def mounts(self, component: str) -> list[DataTable]:
        """What makes up Hugo's "static" or "layouts". The first one that has a file wins."""
        config = self.build
        mounts = [_lower_keys(mount) for mount in as_list(as_table(config.get("module")).get("mounts"))]
        mounts = [mount for mount in mounts if _path(mount.get("target")).partition("/")[0] == component]
        key = "staticdir" if component == "static" else "layoutdir"
        numbered = [folder for number in range(11) for folder in as_strings(config.get(f"{key}{number}"))]
        default = component if numbered or not mounts else None
        folders = as_strings(config.get(key, default)) + numbered
        mounts[:0] = [{"source": folder, "target": component} for folder in folders]
        return mounts[::-1] if component == "static" else mounts

    def files_at(self, *targets: str) -> dict[str, DataTable]:
        """The names that Hugo takes for these files of its usual layout, each with its mount."""
        files: dict[str, DataTable] = {}
        for target in targets:
            for mount in self.mounts(target.partition("/")[0]):
                start = _path(mount["target"])
                if f"{target}/".startswith(f"{start}/"):
                    name = _path(mount.get("source")) + target.removeprefix(start)
                    files.setdefault(self.folder.name_of(name), mount)
        return files

    def themes(self) -> dict[str, str]:
        """The folder of each theme and module, the strongest first; empty where it is not in the repository."""
        imports = as_list(as_table(self.build.get("module")).get("imports"))
        names = [as_string(_lower_keys(entry).get("path")) for entry in imports]
        folders = {}
        for name in filter(None, [*names, *as_strings(self.build.get("theme"))]):
            places = (f"_vendor/{name}", f"{_path(self.build.get('themesdir', 'themes'))}/{name}")
            present = [place for place in places if self.folder.has_folder(f"{place}/layouts")]
            folders[name] = self.folder.name_of(present[0]) if present else ""
        return folders

    def sources(self, *targets: str) -> list[str]:
        """The site's own files at these places, the winner first. A theme's counts only where it has none."""
        files = self.files_at(*targets)
        names = list(filter(self.folder.has_file, files))
        if names and not _MOUNT_FILTERS.isdisjoint(files[names[0]]):
            reason = f"{self.line_with(*_MOUNT_FILTERS)} filters a mount, and its globs are not read"
            raise CannotTell(reason, f"check that they keep {names[0]}")
        in_themes = [f"{theme}/{target}" for theme in self.themes().values() if theme for target in targets]
        return names or list(filter(self.folder.has_file, in_themes))[:1]

    def words(self, names: list[str]) -> set[str]:
        """Of files that may or may not apply. A file in config/ is named after its key."""
        return words_in([[*re.split(r"[/.]", name), self.folder.data(name, _YAML)] for name in names])

    def is_enabled(self, config: DataTable) -> bool:
        if "robots" in words_in(as_table(config.get("outputs")).get("home")):
            return True
        value = config.get("enablerobotstxt")
        if isinstance(value, str):
            if value not in "1 t T true True TRUE 0 f F false False FALSE".split() and value:
                label = shown(self.folder.locate(self.file_with("enablerobotstxt")))
                reason = f"enableRobotsTXT in {label} is neither true nor false, which fails Hugo's build"
                raise CannotTell(reason, "set it to true or false")
            value = value[:1] in ("1", "t", "T")
        return bool(value) and not _is_kind_disabled(config)


def _path(setting: object) -> str:
    return posixpath.normpath(as_string(setting))


def _is_kind_disabled(config: DataTable) -> bool:
    return "robotstxt" in words_in(config.get("disablekinds"))


def _lower_keys(table: object, depth: int = 0) -> DataTable:
    lowered: DataTable = {}
    for key, value in as_table(table).items():
        is_nested = isinstance(value, dict) and depth < _DEEPEST_KEY
        lowered[key.lower()] = _lower_keys(value, depth + 1) if is_nested else value
    return lowered


def _layers(site: FrameworkSite) -> list[Layer]:
    # A theme's own repository is no site.
    if site.folder.has("theme.toml"):
        return []
    configs = _HugoConfigs(site)
    layers = list(_layers_with(site, configs))
    for name in configs.other_names:
        if name not in (*configs.build_names, *configs.own_names(PRODUCTION)) and _may_be_added(site, name):
            others = list(_layers_with(site, _HugoConfigs(site, [name])))
            if _outline(others) != _outline(layers):
                reason = f"that depends on whether the build reads {shown(site.folder.locate(name))}"
                raise CannotTell(reason, "move production's settings to config/production/")
    return layers


def _outline(layers: list[Layer]) -> list[str]:
    return [layer.name if layer.is_source else "" for layer in layers]


def _layers_with(site: FrameworkSite, configs: _HugoConfigs) -> Iterator[Layer]:
    is_enabled, static_files = configs.is_enabled(configs.build), configs.sources(_STATIC_FILE)
    if is_enabled:
        templates = [answers(name, "Hugo builds {} over it") for name in configs.sources(*_TEMPLATES)]
        yield from templates or [_built_in(configs)]
        # A theme's file is there to be replaced.
        static_files = [name for name in static_files if name in configs.files_at(_STATIC_FILE)]
    elif any("staticdir" in as_table(table) for table in as_table(configs.build.get("languages")).values()):
        raise CannotTell(
            f"{configs.line_with('staticdir')} gives a language its own static folder", CHECK_THE_BUILD
        )
    elif "HUGO_ENABLEROBOTSTXT" in _commands(site).upper():
        raise CannotTell("the deploy sets HUGO_ENABLEROBOTSTXT", f"set {_SWITCH} in Hugo's config instead")
    elif site.folder.has_file(_CONTENT_FILE):
        static_files.insert(0, _CONTENT_FILE)
    for name in static_files:
        yield answers(name, "Hugo takes {} instead")
    base = base_path(configs.build.get("baseurl"))
    if re.fullmatch(r"[\w/-]+", base) and "baseurl" not in _commands(site).lower():
        name = configs.file_with("baseurl")
        yield under_base_path(name, span_of(site.folder, name, "baseurl"), base)


def _built_in(configs: _HugoConfigs) -> Layer:
    key = _SWITCH if configs.build.get(_SWITCH.lower()) else "outputs"
    name = configs.file_with(key.lower())
    span = span_of(configs.folder, name, key)
    reader = built_in_text(span, _TEMPLATES[-1], "User-agent: *\n")
    if absent := [theme for theme, folder in configs.themes().items() if not folder]:
        reader = text_of_absent_theme(span, absent[0])
    wins = f"with {key} in {{}}, Hugo writes its own or the theme's over it"
    return answers(name, wins, reader=reader, advice=f"remove {key}, or move this file to layouts/robots.txt")


def _may_be_added(site: FrameworkSite, name: str) -> bool:
    """Whether production may be built with this file, by --config or --environment."""
    in_folder = re.fullmatch(f"config/([^/]+)/{_DECIDING_FILES}", name)
    if "/" in name and not in_folder:
        return False
    argument = in_folder[1] if in_folder else name
    signs = {is_production(word) for word in [argument, *re.split(r"[\W_]", argument)]}
    return False not in signs and (True in signs or argument in _commands(site))


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.program or site.folder.has("theme.toml"):
        return None
    layers, configs = _layers(site), _HugoConfigs(site)
    if not configs.main:
        return None
    if re.fullmatch(r"(?:themes|_vendor)/.+/(?:static|layouts|layouts/_default)/robots\.txt", file.name):
        winner = next((site.folder.locate(layer.name) for layer in layers if layer.is_source), "")
        return not_served(site, "the site does not use this file of a theme", "")._replace(winner=winner)
    if file.name in configs.files_at(*_TEMPLATES):
        return _judge_template(site, configs)
    if file.name in (_STATIC_FILE, *_TEMPLATES):
        component = file.name.partition("/")[0]
        place = configs.line_with("staticdir" if file.name == _STATIC_FILE else "layoutdir", "mounts")
        advice = f'add a mount with "{component}" as its source and its target, or move the file'
        return not_served(site, f"{place} gives Hugo other folders in the place of {component}/", advice)
    is_output = _path(configs.build.get("publishdir", "public")) == "." or site.folder.has("index.html")
    is_misplaced = re.fullmatch(r"(?:assets|data|static/.+)/robots\.txt", file.name) and not layers
    if not is_misplaced and (file.name != "robots.txt" or is_output):
        return None
    folder = [*_static_folders(site), "static"][0]
    reason = f"Hugo serves only the files in {folder}/"
    if file.name.startswith(f"{folder}/"):
        reason = f"Hugo copies it to {file.name.removeprefix(folder)}"
    return not_served(site, reason, f"move it to {folder}/robots.txt")


def _judge_template(site: FrameworkSite, configs: _HugoConfigs) -> Serving:
    if _is_kind_disabled(configs.build):
        reason = f"disableKinds in {configs.file_with('disablekinds')} lists robotsTXT"
        return not_served(site, reason, "take it off that list")
    reason = f"Hugo ignores it, as {configs.file_with('enablerobotstxt')} does not enable it"
    if configs.sources(_STATIC_FILE) and _is_enabled_in_staging(configs):
        return not_served(site, reason, "")  # production is meant to get the static file
    return not_served(site, reason, "set enableRobotsTXT = true, above any [table]")


def _commands(site: FrameworkSite) -> str:
    """The text of the files that say how the site is built."""
    return "\n".join([site.scripts, site.folder.text("Makefile"), text_of_deploy(site.folder)])


def _static_folders(site: FrameworkSite) -> list[str]:
    return [posixpath.dirname(name) for name in _HugoConfigs(site).files_at(_STATIC_FILE)]


def _render(site: FrameworkSite, file: SiteFile) -> Placement:
    if file.is_static or file.name.endswith(f"/{_STATIC_FILE}"):
        return Placement(copier=_NAME)
    is_template = "layouts" in file.name.split("/")
    with suppress(CannotTell):  # `_layers` reports it
        is_template = is_template or file.name in _HugoConfigs(site).files_at(*_TEMPLATES)
    return Placement(engine="hugo", facts=partial(_facts, site)) if is_template else Placement()


def _facts(hugo_site: FrameworkSite) -> "Facts":
    from robots_lint.sources.templates.facts import Address, Facts

    folder = hugo_site.folder
    try:
        configs = _HugoConfigs(hugo_site)
    except CannotTell:
        return no_facts()._replace(built_in=_BUILT_IN)  # `_layers` reports it
    url = as_string(configs.build.get("baseurl")).rstrip("/")
    if not re.match(r"https?://[^/\[]+(?:/|$)", url):
        url = ""
    site: DataTable = {"baseurl": Address(url + "/")} if url else {}
    site["data"] = {
        name.rpartition(".")[0]: when_used(partial(folder.data, f"data/{name}", _YAML))
        for name in folder.names("data")
        if name.endswith(DATA_EXTENSIONS)
    }

    def variables(environment: str) -> DataTable:
        params = when_used(partial(_params, configs, environment))
        return {"site": site | {"params": params}, "hugo": {"data": site["data"]}}

    environments = {name: name for name in folder.names("config")[:20]} | {PRODUCTION: configs.environment}
    facts = Facts(
        variables(""),
        encode(url),
        ignores_case=True,
        path_function="relURL",
        built_in=_BUILT_IN,
        switched_off=(STAGING,) if _is_off_in_staging(configs) else (),
        by_environment={name: variables(own) for name, own in environments.items()},
    )
    functions = as_table(as_table(configs.build.get("security")).get("funcs"))
    if "getenv" in functions:
        return facts._replace(getenv_patterns=tuple(as_strings(functions["getenv"])))
    return facts


def _is_enabled_in_staging(configs: _HugoConfigs) -> bool:
    return configs.is_enabled(_merged(configs.main, configs.read(configs.own_names(STAGING))))


def _is_off_in_staging(configs: _HugoConfigs) -> bool:
    try:
        return configs.is_enabled(configs.build) and not _is_enabled_in_staging(configs)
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
                params = _merged(params, as_table(table.get("params")))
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
        if isinstance(value, dict) and key in table and depth <= _DEEPEST_KEY:
            merged[key] = _merged(as_table(table[key]), value, depth + 1)
    return merged


def _site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """Each language has a sitemap too. An output format, a mount or a second static folder can add any file."""
    configs = _HugoConfigs(site)
    config, url = configs.build, configs.build.get("baseurl")
    has_own_hosts = "baseurl" in words_in(config.get("languages"))
    is_overridden = re.search(r"(?i)baseurl|hugo\b.* -b\b", _commands(site))
    facts = facts.with_address(url, is_sure=not (has_own_hosts or is_overridden))
    has_own_file = any(re.search(r"(?i)/(?:sitemap|outputformats)\.", name) for name in configs.other_names)
    if base_path(url) or has_own_file or "outputformats" in config or len(configs.mounts("static")) > 1:
        return facts
    name = as_string(as_table(config.get("sitemap")).get("filename")) or SITEMAP_XML
    is_disabled = "sitemap" in words_in(config.get("disablekinds"))
    translated = RouteFile(f"/[language]/{name}", "", is_page=False)
    facts = facts._replace(routes=[ANY_PAGE, translated])
    return with_sitemaps(site, facts, [] if is_disabled else [f"/{name}"])


HUGO = Framework(
    _NAME,
    files=("theme.toml",),
    detect=_detect,
    words=(_SWITCH, "enableRobotsTxt", "EnableRobotsTXT", "enablerobotstxt"),
    static=StaticFolder("static", configured=_static_folders),
    layers=partial(layers_naming_config, _layers, _SWITCH),
    judge=_judge,
    render=_render,
    site_urls=_site_urls,
)

"""Hugo: its static folder, its robots.txt template, and the parameters that the template reads."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.files.paths import shown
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
from robots_lint.sources.frameworks.layers import base_path
from robots_lint.sources.frameworks.placement import (
    Placement,
    beaten,
    no_facts,
    not_served,
    under_base_path,
    when_used,
)
from robots_lint.sources.source import CHECK_THE_BUILD, Serving
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.sources.templates.facts import Facts

_NAME = "Hugo"
_YAML = "go-yaml"
_STATIC_FILE = "static/robots.txt"
_TEMPLATES = ("layouts/robots.txt", "layouts/_default/robots.txt")
_THEME_TEMPLATE = r"themes/([^/]+)/layouts/(?:_default/)?robots\.txt"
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
    return re.search(r"(?im)^[^\w\n]*baseurl\b", folder.text(name)) is not None


def _detect(folder: FrameworkFolder) -> bool:
    if _root_config(folder):
        return True
    stems = ("config/_default/hugo", "config/_default/config")
    return folder.has("config/_default") and bool(folder.first(stems, DATA_EXTENSIONS))


class _HugoConfigs:
    """A site's config files. Keys are in lower case, as Hugo ignores their case."""

    def __init__(self, site: FrameworkSite, added: Sequence[str] = ()) -> None:
        """`added` are files that a production build reads only if it is told to."""
        self.folder = folder = site.folder
        root = _root_config(folder)
        names = [name for name in folder.names() if re.match(r"hugo\W|config[\W_]", name) and name != root]
        # Hugo reads only the first file with one of its own names.
        names = [name for name in names if not re.fullmatch(r"[a-z]+\.\w+", name) or name in _commands(site)]
        for environment in folder.names("config"):
            names += [f"config/{environment}/{name}" for name in folder.names(f"config/{environment}")]
        names = [name for name in names if name.endswith(DATA_EXTENSIONS)]
        self.other_names = [name for name in names[:200] if not folder.is_local(name)]
        main_names = ([root] if root else []) + self.own_names("_default")
        self.other_names = [name for name in self.other_names if name not in main_names]
        self.main = self.read(main_names)
        self.production_names = [*main_names, *self.own_names(PRODUCTION), *added]
        self.production = self.read(self.production_names)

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
        having = [name for name in self.production_names if words_in(self.read([name])).intersection(keys)]
        return having[-1] if having else self.production_names[0]

    def line_with(self, *keys: str) -> str:
        name = self.file_with(*keys)
        before = re.split(rf"(?i)\b(?:{'|'.join(keys)})\W? *[:=]", self.folder.text(name))[0]
        line = before.count("\n") + 1
        return f"{shown(self.folder.locate(name))} (line {line})"

    def mounts(self, component: str) -> list[DataTable]:
        """What makes up Hugo's "static" or "layouts". The first one that has a file wins."""
        config = self.production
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


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    # A theme's own repository is no site.
    if file.program or site.folder.has("theme.toml"):
        return None
    configs = _HugoConfigs(site)
    if not configs.main:
        return None
    verdict = _judge_file(site, configs, file.name)
    for name in configs.other_names:
        if name not in configs.production_names and _may_be_added(site, name):
            other = _judge_file(site, _HugoConfigs(site, [name]), file.name)
            if bool(other) != bool(verdict):
                reason = f"that depends on whether the build reads {shown(site.folder.locate(name))}"
                raise CannotTell(reason, "move production's settings to config/production/")
    return verdict


def _may_be_added(site: FrameworkSite, name: str) -> bool:
    """Whether production may be built with this file, by --config or --environment."""
    in_folder = re.fullmatch(f"config/([^/]+)/{_DECIDING_FILES}", name)
    if "/" in name and not in_folder:
        return False
    argument = in_folder[1] if in_folder else name
    signs = {is_production(word) for word in [argument, *re.split(r"[\W_]", argument)]}
    return False not in signs and (True in signs or argument in _commands(site))


def _judge_file(site: FrameworkSite, configs: _HugoConfigs, name: str) -> Serving | None:
    if in_theme := re.fullmatch(_THEME_TEMPLATE, name):
        return _judge_theme_template(site, configs, in_theme[1]) or _judge_base_path(site, configs)
    static_files, templates = configs.files_at(_STATIC_FILE), configs.files_at(*_TEMPLATES)
    files = templates if name in templates else static_files
    if name not in files:
        return _judge_unread_file(site, configs, name)
    winner = site.folder.first(list(files)) or name
    if not _MOUNT_FILTERS.isdisjoint(files[winner]):
        reason = f"{configs.line_with(*_MOUNT_FILTERS)} filters a mount, and its globs are not read"
        raise CannotTell(reason, f"check that they keep {winner}")
    if winner != name:
        return beaten(site, winner, "Hugo takes {} instead")
    judge = _judge_template if name in templates else _judge_static_file
    return judge(site, configs) or _judge_base_path(site, configs)


def _judge_unread_file(site: FrameworkSite, configs: _HugoConfigs, name: str) -> Serving | None:
    if name in (_STATIC_FILE, *_TEMPLATES):
        component = name.partition("/")[0]
        place = configs.line_with("staticdir" if name == _STATIC_FILE else "layoutdir", "mounts")
        advice = f'add a mount with "{component}" as its source and its target, or move the file'
        return not_served(site, f"{place} gives Hugo other folders in the place of {component}/", advice)
    is_output = _path(configs.production.get("publishdir", "public")) == "." or site.folder.has("index.html")
    if name != "robots.txt" or is_output:
        return None
    folder = [*_static_folders(site), "static"][0]
    return not_served(site, f"Hugo serves only the files in {folder}/", f"move it to {folder}/robots.txt")


def _judge_template(site: FrameworkSite, configs: _HugoConfigs) -> Serving | None:
    if configs.is_enabled(configs.production):
        return None
    if _is_kind_disabled(configs.production):
        reason = f"disableKinds in {configs.file_with('disablekinds')} lists robotsTXT"
        return not_served(site, reason, "take it off that list")
    reason = f"Hugo ignores it, as {configs.file_with('enablerobotstxt')} does not enable it"
    if site.folder.first(list(configs.files_at(_STATIC_FILE))) and _is_enabled_in_staging(configs):
        return not_served(site, reason, "")  # production is meant to get the static file
    return not_served(site, reason, "set enableRobotsTXT = true, above any [table]")


def _judge_static_file(site: FrameworkSite, configs: _HugoConfigs) -> Serving | None:
    languages = as_table(configs.production.get("languages")).values()
    if any("staticdir" in as_table(language) for language in languages):
        reason = f"{configs.line_with('staticdir')} gives a language its own static folder"
        raise CannotTell(reason, CHECK_THE_BUILD)
    if not configs.is_enabled(configs.production):
        return None
    in_themes = [
        f"themes/{theme}/layouts/robots.txt" for theme in as_strings(configs.production.get("theme"))
    ]
    if template := site.folder.first([*configs.files_at(*_TEMPLATES), *in_themes]):
        return beaten(site, template, "Hugo builds {} over it")
    key = "enableRobotsTXT" if configs.production.get("enablerobotstxt") else "outputs"
    reason = f"with {key} in {configs.file_with(key.lower())}, Hugo writes its own or the theme's over it"
    return not_served(site, reason, f"remove {key}, or move this file to layouts/robots.txt")


def _judge_theme_template(site: FrameworkSite, configs: _HugoConfigs, theme: str) -> Serving | None:
    """A theme's template is there to be replaced or left unused, so that gets no advice."""
    folder = site.folder
    if not configs.is_enabled(configs.production):
        return not_served(site, f"{configs.file_with('enablerobotstxt')} does not enable it", "")
    own = folder.first(list(configs.files_at(*_TEMPLATES)))
    if not own and any(theme in name for name in as_strings(configs.production.get("theme"))):
        return None
    unused = not_served(site, "the site does not use this theme's template", "")
    return unused._replace(winner=folder.locate(own)) if own else unused


def _judge_base_path(site: FrameworkSite, configs: _HugoConfigs) -> Serving | None:
    base = base_path(configs.production.get("baseurl"))
    if not re.fullmatch(r"[\w/-]+", base) or "baseurl" in _commands(site).lower():
        return None
    return under_base_path(site, base, configs.file_with("baseurl"))


def _commands(site: FrameworkSite) -> str:
    """The text of the files that say how the site is built."""
    workflows = [f".github/workflows/{name}" for name in site.folder.names(".github/workflows")[:50]]
    texts = [site.folder.text(name) for name in ("netlify.toml", "Makefile", *workflows)]
    return "\n".join([site.scripts, *texts])


def _static_folders(site: FrameworkSite) -> list[str]:
    return [posixpath.dirname(name) for name in _HugoConfigs(site).files_at(_STATIC_FILE)]


def _render(site: FrameworkSite, file: SiteFile) -> Placement:
    if file.is_static:
        return Placement(copier=_NAME)
    is_template = re.match(r"(?:themes/[^/]+/)?layouts/", file.name) is not None
    with suppress(CannotTell):  # `_judge` reports it
        is_template = is_template or file.name in _HugoConfigs(site).files_at(*_TEMPLATES)
    return Placement(engine="hugo", facts=partial(_facts, site)) if is_template else Placement()


def _facts(hugo_site: FrameworkSite) -> "Facts":
    from robots_lint.sources.templates.facts import Address, Facts

    folder = hugo_site.folder
    try:
        configs = _HugoConfigs(hugo_site)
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


def _is_enabled_in_staging(configs: _HugoConfigs) -> bool:
    return configs.is_enabled(_merged(configs.main, configs.read(configs.own_names(STAGING))))


def _is_off_in_staging(configs: _HugoConfigs) -> bool:
    try:
        return configs.is_enabled(configs.production) and not _is_enabled_in_staging(configs)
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


def _generators(site: FrameworkSite) -> list[str]:
    configs = _HugoConfigs(site)
    return ["enableRobotsTXT"] if configs.is_enabled(configs.production) else []


HUGO = Framework(
    _NAME,
    files=("theme.toml",),
    detect=_detect,
    static=StaticFolder("static", configured=_static_folders),
    judge=_judge,
    render=_render,
    generators=_generators,
)

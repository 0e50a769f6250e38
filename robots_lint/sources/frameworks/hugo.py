"""Hugo: its static folder, its robots.txt template, and the parameters that the template reads."""

import re
from functools import partial
from urllib.parse import urlsplit

from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.frameworks.detection import DATA_ENDINGS, HUGO, Site, hugo_config
from robots_lint.sources.frameworks.folder import Folder, as_table
from robots_lint.sources.frameworks.placement import Placement, beaten, not_served, served, under_base_path
from robots_lint.sources.source import Serving
from robots_lint.sources.templates.facts import Address, CompleteTable, Facts
from robots_lint.text import encode

_TEMPLATES = ("layouts/robots.txt", "layouts/_default/robots.txt")
_SWITCHES = ("enablerobotstxt", "disablekinds", "theme", "baseurl", "outputs")
_BUILT_IN = r"(?:.*\.)?(?:[Hh]ugo\.(?:IsProduction|IsDevelopment|Environment)|IsServer)"
_STATIC = "static/robots.txt"


def place(site: Site, name: str, data: bytes) -> Placement:
    folder = site.folder
    names = hugo_config(folder)
    main, other_names = _read_config(folder, names), _other_configs(folder, names)
    live = _own_config(other_names, PRODUCTION)
    own = {key: value for key, value in _read_config(folder, live).items() if key in _SWITCHES}
    config = main | own
    # Another environment, another language or a theme may set what production's config does not.
    others = _texts(folder, [each for each in other_names if each not in live])
    is_firm = (
        bool(main)
        and not folder.has("theme.toml")
        and "robotstxt" not in others
        and "robots" not in str(config.get("outputs")).lower()
        and not ("outputs" in others and "robots" in others)
    )
    shared = _texts(folder, [each for each in other_names if not re.match("config/(?!_default/)", each)])
    serving = _serving(site, name, config, shared, (live if own else names)[0]) if is_firm else served(site)
    if name == _STATIC:
        return Placement(serving, HUGO)
    is_template = re.match(r"(?:themes/[^/]+/)?layouts/", name)
    return (
        Placement(serving, engine="hugo", facts=partial(_facts, folder, main, config, other_names))
        if is_template
        else Placement(serving)
    )


def _read_config(folder: Folder, names: list[str]) -> dict[str, object]:
    return {key: value for each in names for key, value in _lower(folder.data(each)).items()}


def _own_config(names: list[str], environment: str) -> list[str]:
    return [name for name in names if re.fullmatch(rf"config/{environment}/(?:hugo|config)\.\w+", name)]


def _is_enabled(config: dict[str, object]) -> bool:
    return (
        config.get("enablerobotstxt") in (True, "true")
        and "robots" not in str(config.get("disablekinds")).lower()
    )


def _texts(folder: Folder, names: list[str]) -> str:
    return "\n".join(map(folder.text, names)).lower()


def _lower(table: object, depth: int = 0) -> dict[str, object]:
    items = as_table(table).items()
    return {
        key.lower(): _lower(value, depth + 1) if isinstance(value, dict) and depth < 3 else value
        for key, value in items
    }


def _other_configs(folder: Folder, main: list[str]) -> list[str]:
    names = [name for name in folder.names() if re.match(r"(?:hugo|config)\W", name)]
    names += (
        f"config/{each}/{name}" for each in folder.names("config") for name in folder.names(f"config/{each}")
    )
    return [name for name in names if name.endswith(DATA_ENDINGS) and name not in main][:200]


def _serving(site: Site, name: str, config: dict[str, object], others: str, config_name: str) -> Serving:
    folder = site.folder
    is_enabled = _is_enabled(config)
    own, in_theme = (
        folder.first(_TEMPLATES),
        re.fullmatch(r"themes/[^/]+/layouts/(?:_default/)?robots\.txt", name),
    )
    is_moved = any(key.startswith(("staticdir", "layoutdir")) for key in config) or "mounts" in as_table(
        config.get("module")
    )
    if is_moved or not (name in (*_TEMPLATES, _STATIC, "robots.txt") or in_theme):
        return served(site)
    if in_theme and (own or not is_enabled or name.split("/")[1] not in str(config.get("theme"))):
        # A theme's template is there to be replaced or left unused, so that is no fault.
        reason = (
            "the site does not use this theme's template"
            if is_enabled
            else f"{config_name} does not enable it"
        )
        return Serving(
            folder.path, reason, winner=folder.locate(own) if own and is_enabled else "", is_made=False
        )
    if name == "robots.txt":
        is_output = str(config.get("publishdir", "")).strip("./") == "" and "publishdir" in config
        return (
            served(site)
            if is_output or folder.has("index.html")
            else not_served(site, "Hugo serves only the files in static/", f"move it to {_STATIC}")
        )
    if name in _TEMPLATES and "robots" in str(config.get("disablekinds")).lower():
        return not_served(site, f"disableKinds in {config_name} lists robotsTXT", "take it off that list")
    if name in _TEMPLATES and not is_enabled:
        return not_served(
            site,
            f"Hugo ignores it, as {config_name} does not enable it",
            "set enableRobotsTXT = true, above any [table]",
        )
    if name == _STATIC and is_enabled:
        themes = [
            f"themes/{theme}/layouts/robots.txt"
            for theme in re.findall(r"[\w.-]+", str(config.get("theme", "")))
        ]
        if template := own or folder.first(tuple(themes)):
            return beaten(site, template, "Hugo builds {} over it")
        advice = "remove enableRobotsTXT, or move this file to layouts/robots.txt"
        return not_served(
            site, f"with enableRobotsTXT in {config_name}, Hugo writes its own or the theme's over it", advice
        )
    base = re.sub(r"^(?:https?:)?//[^/]*", "", str(config.get("baseurl", ""))).strip("/")
    is_overridden = "baseurl" in others or "baseurl" in _builds(site).lower()
    return (
        under_base_path(site, base, config_name)
        if re.fullmatch(r"[\w/-]+", base) and not is_overridden
        else served(site)
    )


def _builds(site: Site) -> str:
    """Where a build command may stand."""
    workflows = (f".github/workflows/{name}" for name in site.folder.names(".github/workflows")[:50])
    return "\n".join([site.scripts, *map(site.folder.text, ["netlify.toml", "Makefile", *workflows])])


def _facts(
    folder: Folder, main: dict[str, object], config: dict[str, object], other_names: list[str]
) -> Facts:
    """`config` is production's, which is `main` with a few of its own values."""
    staging = main | _read_config(folder, _own_config(other_names, STAGING))
    address = str(config.get("baseurl", "")).rstrip("/")
    is_whole = address.startswith("http") and "[" not in address and bool(urlsplit(address).netloc)
    site: dict[str, object] = {"baseurl": Address(address + "/")} if is_whole else {}
    site["data"] = {
        name.rpartition(".")[0].lower(): partial(_data, folder, name)
        for name in folder.names("data")
        if name.endswith(DATA_ENDINGS)
    }

    def variables(environment: str) -> dict[str, object]:
        return {"site": site | {"params": _params(folder, main, other_names, environment)}}

    environments = {PRODUCTION, *folder.names("config")[:20]}
    return Facts(
        variables(""),
        encode(address) * is_whole,
        ignores_case=True,
        path_function="relURL",
        built_in=_BUILT_IN,
        switched_off=(STAGING,) if _is_enabled(config) and not _is_enabled(staging) else (),
        by_environment={name: variables(name) for name in environments},
    )


def _params(folder: Folder, config: dict[str, object], other_names: list[str], environment: str) -> object:
    """Those that are known. A config that may or may not apply makes each one that it mentions unknown."""
    params, unread = as_table(config.get("params")), list(other_names)
    if environment:
        unread = [
            name for name in unread if not re.match(rf"config/(?!_default/|{re.escape(environment)}/)", name)
        ]
    for part in ("_default", environment):
        for name in [
            name
            for name in unread
            if re.fullmatch(rf"config/{re.escape(part)}/(?:hugo|config|params)\.\w+", name)
        ]:
            table = _lower(folder.data(name))
            if table and {"theme", "module", "languages"}.isdisjoint(table):
                params = _merged(params, table if "/params." in name else as_table(table.get("params")))
                unread.remove(name)
    rest = _texts(folder, unread)
    params = {
        key: value
        for key, value in params.items()
        if key not in rest and key not in str(config.get("languages"))
    }
    is_complete = (
        bool(config)
        and not rest.strip()
        and not {"theme", "module", "languages"} & set(config)
        and not folder.has("theme.toml")
    )
    return CompleteTable(params) if is_complete else params


def _merged(table: dict[str, object], over: dict[str, object], depth: int = 0) -> dict[str, object]:
    inner = {
        key: _merged(as_table(table[key]), value, depth + 1)
        for key, value in over.items()
        if isinstance(value, dict) and key in table and depth < 3
    }
    return table | over | inner


def _data(folder: Folder, name: str) -> object:
    data = folder.data(f"data/{name}")
    return _lower(data) if isinstance(data, dict) else {} if data is None else data

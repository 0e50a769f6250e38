"""MkDocs, which copies the top of `docs_dir` over that of the theme's `custom_dir`."""

import posixpath
from collections.abc import Iterator

from robots_lint.files.paths import ROBOTS_TXT, shown
from robots_lint.sources.frameworks.copying import docs_layers, glob_matches
from robots_lint.sources.frameworks.folder import CannotTell, DataTable, FrameworkSite, as_string, as_table
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.layers import Layer, base_path, under_base_path
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.source import Serving

_CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")


def _config(site: FrameworkSite) -> DataTable:
    config = as_table(site.folder.data(site.folder.first(_CONFIG_NAMES), "pyyaml"))
    return as_table(site.folder.data(as_string(config.get("INHERIT")), "pyyaml")) | config


def _copied_folders(site: FrameworkSite) -> list[str]:
    config = _config(site)
    docs = config.get("docs_dir") or "docs"
    if not isinstance(docs, str):
        label = shown(site.folder.locate(site.folder.first(_CONFIG_NAMES)))
        raise CannotTell(f"`docs_dir` in {label} is computed", "write out the value of `docs_dir`")
    custom = as_string(as_table(config.get("theme")).get("custom_dir"))
    return [site.folder.name_of(name) for name in (docs, custom) if name]


def _static_folders(site: FrameworkSite) -> list[str]:
    """A hook can copy anything, and the site may be built into a folder that is committed."""
    config = _config(site)
    if "hooks" in config:
        return []
    built = as_string(config.get("site_dir"))
    return _copied_folders(site) + ([site.folder.name_of(built)] if built else [])


def _is_excluded(site: FrameworkSite) -> bool:
    """`exclude_docs` has the patterns of a .gitignore, where the last that matches decides."""
    patterns = as_string(_config(site).get("exclude_docs")).split()
    matching = [pattern for pattern in patterns if glob_matches(pattern.lstrip("!/"), ROBOTS_TXT)]
    return bool(matching) and not matching[-1].startswith("!")


def _base_path(site: FrameworkSite) -> str:
    """Read the Docs serves the robots.txt of the default version at the root."""
    if site.folder.first([".readthedocs", "../.readthedocs"], (".yaml", ".yml")):
        return ""
    return base_path(_config(site).get("site_url"))


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    if not _is_excluded(site) and not _base_path(site):
        names = [posixpath.join(folder, ROBOTS_TXT) for folder in _copied_folders(site)]
        yield from docs_layers(site.folder, names, "MkDocs copies {} over it")


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    # This is no layer, since it says nothing of an application in the same folder.
    if file.is_static and (base := _base_path(site)):
        layer = under_base_path(site.folder.first(_CONFIG_NAMES), None, base)
        return not_served(site, layer.reason, layer.advice)
    if posixpath.basename(file.name) != ROBOTS_TXT or file.is_built or "hooks" in _config(site):
        return None
    docs = _copied_folders(site)[0]
    if file.is_static and _is_excluded(site):
        return not_served(site, "`exclude_docs` leaves it out", "add the line !robots.txt to `exclude_docs`")
    if docs and file.name.startswith(f"{docs}/") and not file.is_static:
        reason = f"MkDocs copies it to {file.name.removeprefix(docs)}"
        return not_served(site, reason, f"move it to {docs}/robots.txt")
    return None


MKDOCS = Framework(
    "MkDocs",
    files=_CONFIG_NAMES,
    static=StaticFolder("docs", ("", "overrides"), _static_folders),
    layers=_layers,
    judge=_judge,
)

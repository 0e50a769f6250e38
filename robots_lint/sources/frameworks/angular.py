"""Angular, which copies only what `assets` in angular.json lists."""

import posixpath
from fnmatch import fnmatchcase

from robots_lint.sources.frameworks.folder import FrameworkSite, as_list, as_string, as_table
from robots_lint.sources.frameworks.framework import Framework, SiteFile
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.source import Serving

# Angular allows comments and trailing commas in it, which only JavaScript's parser takes.
_WORKSPACE = JsConfig("angular", extensions=(".json",))


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if file.name not in ("robots.txt", "src/robots.txt", "public/robots.txt"):
        return None
    if not _WORKSPACE.name(site) or "robots." in site.scripts:
        return None
    projects = _WORKSPACE.decide(site, "projects", as_table)
    assets = [asset for project in projects.values() for asset in _production_assets(as_table(project))]
    if any(_copies_to_root(site, asset, file.name) for asset in assets):
        return None
    folder = posixpath.dirname(file.name)
    # A builder that takes no `assets`, such as one on top of Vite, serves public/ by itself.
    if folder == "public" and not assets:
        return None
    entry = f'"{file.name}"' if folder == "src" else f'{{"glob": "robots.txt", "input": "{folder or "."}"}}'
    return not_served(site, "`assets` in angular.json does not list it", f"add {entry} to `assets`")


def _production_assets(project: dict[str, object]) -> list[object]:
    """The production configuration's list replaces the one in the options."""
    build = as_table(as_table(project.get("architect") or project.get("targets")).get("build"))
    production = as_table(as_table(build.get("configurations")).get("production"))
    return as_list((as_table(build.get("options")) | production).get("assets"))


def _copies_to_root(site: FrameworkSite, asset: object, name: str) -> bool:
    if isinstance(asset, str):
        return site.folder.name_of(asset) in (name, posixpath.dirname(name))
    entry = as_table(asset)
    glob = as_string(entry.get("glob")).removeprefix("**/")
    return (
        site.folder.name_of(as_string(entry.get("input"))) == posixpath.dirname(name)
        and as_string(entry.get("output")).strip("./") == ""
        # A list of alternatives is not expanded, so it counts if it may name the file.
        and (fnmatchcase("robots.txt", glob) or (("{" in glob or "(" in glob) and "txt" in glob))
    )


ANGULAR = Framework("Angular", packages=("@angular/core",), judge=_judge)

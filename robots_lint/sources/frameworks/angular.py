"""Angular, which copies only what `assets` in angular.json lists."""

import posixpath
from collections.abc import Iterator

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.copying import glob_matches
from robots_lint.sources.frameworks.folder import FrameworkSite, as_list, as_string, as_strings, as_table
from robots_lint.sources.frameworks.framework import Framework, SiteFile
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, also_answers, may_intercept
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.frameworks.settings import span_of
from robots_lint.sources.source import Serving

# Angular allows comments and trailing commas in it, which only JavaScript's parser takes.
_WORKSPACE = JsConfig("angular", extensions=(".json",))


def _projects(site: FrameworkSite) -> list[dict[str, object]]:
    return [as_table(project) for project in _WORKSPACE.decide(site, "projects", as_table).values()]


def _build(project: dict[str, object]) -> dict[str, object]:
    return as_table(as_table(project.get("architect") or project.get("targets")).get("build"))


def _configuration(site: FrameworkSite, project: dict[str, object], environment: str) -> str:
    """The one that the deploy builds; else that of the environment's name."""
    configurations = as_table(_build(project).get("configurations"))
    if not any("assets" in as_table(table) for table in configurations.values()):
        return environment
    from robots_lint.sources.deploy.deployments import build_commands
    from robots_lint.sources.deploy.shell import option

    builds = [command for command in build_commands(site, environment) if command.line.startswith("ng b")]
    names = {option(command.words, "--configuration", "-c") for command in builds}
    return next((name for name in configurations if names == {name}), environment)


def _assets(project: dict[str, object], environment: str) -> list[object]:
    """The list of the environment's configuration, or else of production's, replaces the one in the options."""
    configurations = as_table(_build(project).get("configurations"))
    own = as_table(configurations.get(environment, configurations.get(PRODUCTION)))
    return as_list((as_table(_build(project).get("options")) | own).get("assets"))


def _copied(site: FrameworkSite, project: dict[str, object], environment: str) -> list[str]:
    names = (_robots_txt_in(site, project, asset) for asset in _assets(project, environment))
    return [name for name in dict.fromkeys(names) if name and site.folder.has_file(name)]


def _robots_txt_in(site: FrameworkSite, project: dict[str, object], asset: object) -> str:
    """The file that an entry of `assets` would copy to /robots.txt; else empty."""
    if isinstance(asset, str):
        path = site.folder.name_of(asset)
        folder = posixpath.dirname(path) if posixpath.basename(path) == ROBOTS_TXT else path
        # A path keeps its place below the source root.
        is_deeper = folder.startswith(f"{_source_root(site, project)}/")
        return "" if is_deeper else posixpath.join(folder, ROBOTS_TXT)
    entry = as_table(asset)
    is_ignored = any(glob_matches(glob, ROBOTS_TXT) for glob in as_strings(entry.get("ignore")))
    if is_ignored or as_string(entry.get("output")).strip("./"):
        return ""
    if not glob_matches(as_string(entry.get("glob")).removeprefix("./"), ROBOTS_TXT):
        return ""
    return posixpath.join(site.folder.name_of(as_string(entry.get("input"))), ROBOTS_TXT)


def _source_root(site: FrameworkSite, project: dict[str, object]) -> str:
    default = posixpath.join(as_string(project.get("root")), "src")
    return site.folder.name_of(as_string(project.get("sourceRoot")) or default)


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    # The projects of a workspace are different sites, so only the files of one project are rivals.
    for project in _projects(site):
        configuration = _configuration(site, project, site.environment.name)
        own = as_table(as_table(_build(project).get("configurations")).get(configuration))
        if (as_table(_build(project).get("options")) | own).get("localize") is True:
            reason = "`localize` in angular.json builds each language into a folder of its own"
            yield may_intercept("angular.json", span_of(site.folder, "angular.json", "localize"), reason)
        for number, name in enumerate(_copied(site, project, configuration)):
            layer = also_answers(name) if number else also_answers(name, advice="")
            if configuration != site.environment.name:
                reason = f'the deploy builds the configuration "{configuration}", which copies {{}}'
                layer = layer._replace(reason=reason, is_by_deploy=True)
            yield layer


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    folder, own_name = posixpath.split(file.name)
    if own_name != ROBOTS_TXT or not _WORKSPACE.name(site) or "robots." in site.scripts:
        return None
    projects = _projects(site)
    for project in projects:
        live = _configuration(site, project, PRODUCTION)
        for name in as_table(_build(project).get("configurations")):
            if name != live and file.name in _copied(site, project, name):
                advice = "" if _copied(site, project, live) else "add it to production's `assets`"
                return not_served(site, f'only the configuration "{name}" in angular.json copies it', advice)
    roots = ("src/", *(f"{_source_root(site, project)}/" for project in projects))
    if folder not in ("", "public") and not file.name.startswith(roots):
        return None
    # A builder that takes no `assets`, such as one on top of Vite, serves public/ by itself.
    if folder == "public" and not any(_assets(project, PRODUCTION) for project in projects):
        return None
    entry = f'"{file.name}"' if folder == "src" else f'{{"glob": "robots.txt", "input": "{folder or "."}"}}'
    return not_served(
        site, "`assets` in angular.json does not copy it to the root", f"add {entry} to `assets`"
    )


ANGULAR = Framework("Angular", packages=("@angular/core",), layers=_layers, judge=_judge)

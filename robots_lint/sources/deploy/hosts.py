"""The builds that netlify.toml and vercel.json describe."""

import os
import re

from robots_lint.sources.deploy.commands import BUILD_START, CommandReader, Deployment, ShellState, locate
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, VariableValue
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.frameworks.folder import (
    DataTable,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_table,
)

MAIN_BRANCHES = ("main", "master")

# The variables that each host sets by itself.
HOST_VARIABLES = {
    "Netlify": r"NETLIFY\w*|CONTEXT|URL|DEPLOY_\w+|BRANCH|HEAD|PULL_REQUEST|REVIEW_ID|SITE_(?:ID|NAME)|\w*COMMIT_REF",
    "Vercel": r"(?:\w+_)?VERCEL(?:_\w+)?|NODE_ENV",
}
_VERCEL_BUILD_KEYS = ("buildCommand", "framework", "installCommand", "build", "builds", "env")


def uses_vercel(site: FrameworkSite) -> bool:
    """A sign that Vercel builds it too, which needs no file."""
    return any(package.startswith("@vercel/") for package in site.packages)


def as_variables(table: object, path: str) -> dict[str, VariableValue]:
    return {name: VariableValue(as_text(value), path) for name, value in as_table(table).items()}


def as_text(value: object) -> str:
    """A scalar of a config as a command gets it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None:
        return ""
    return str(value) if isinstance(value, str | int) else UNKNOWN_TEXT


def netlify_deployments(site: FrameworkFolder, path: str) -> list[Deployment]:
    config = as_table(site.data(site.name_of(path)))
    build, contexts = as_table(config.get("build")), as_table(config.get("context"))

    def deployment(environment: str, *names: str) -> Deployment:
        return _netlify_deployment(
            site, path, environment, [build, *(as_table(contexts.get(n)) for n in names)]
        )

    # Previews are on by default. Other branches are deployed only on request, which their own table suggests.
    branches = [
        name for name in contexts if name not in (PRODUCTION, *MAIN_BRANCHES, "dev", "deploy-preview")
    ]
    return [
        deployment(PRODUCTION, PRODUCTION, *MAIN_BRANCHES),
        deployment(STAGING, "deploy-preview"),
        *(deployment(STAGING, "branch-deploy", name) for name in branches[:20]),
    ]


def _netlify_deployment(
    site: FrameworkFolder, path: str, environment: str, tables: list[DataTable]
) -> Deployment:
    """A later table overrides an earlier one."""
    settings = {key: value for table in tables for key, value in table.items()}
    variables = {"NETLIFY": VariableValue("true", path)}
    if environment == PRODUCTION:
        variables["CONTEXT"] = VariableValue(PRODUCTION, path)
    for table in tables:
        variables |= as_variables(table.get("environment"), path)
    folder = os.path.dirname(path)
    if base := as_string(settings.get("base")).strip("/"):
        folder = locate(site.root, base)
    command = as_string(settings.get("command"))
    deployment = _hosted(site, environment, command, ShellState(folder, variables, path))
    return deployment._replace(host="Netlify" if command or "environment" in settings else "")


def vercel_deployments(site: FrameworkFolder, path: str) -> list[Deployment]:
    config = as_table(site.data(site.name_of(path)))
    run_time = _without_secrets(as_variables(config.get("env"), path))
    own = run_time | _without_secrets(as_variables(as_table(config.get("build")).get("env"), path))
    host = "Vercel" if any(key in config for key in _VERCEL_BUILD_KEYS) else ""
    deployments = []
    for environment, name in ((PRODUCTION, PRODUCTION), (STAGING, "preview")):
        system = as_variables({"VERCEL": "1", "VERCEL_ENV": name}, path)
        state = ShellState(os.path.dirname(path), system | own, path)
        deployment = _hosted(site, environment, as_string(config.get("buildCommand")), state, "vercel-build")
        deployments.append(deployment._replace(host=host, run_time=system | run_time))
    return deployments


def _without_secrets(variables: dict[str, VariableValue]) -> dict[str, VariableValue]:
    """A value such as "@name" refers to a secret."""
    return {
        name: value._replace(text=re.sub("^@.*", UNKNOWN_TEXT, value.text))
        for name, value in variables.items()
    }


def _hosted(
    site: FrameworkFolder, environment: str, command: str, state: ShellState, script: str = "build"
) -> Deployment:
    reader = CommandReader(site, is_firm=False)
    reader.add(BUILD_START, state)
    if command:
        reader.read(command, state)
    else:
        reader.read_package_script(script if script in reader.scripts_in(state.folder) else "build", state)
    return reader.deployment(environment, state.path)

"""The value that one build gives a variable, or its generator's own environment. None means that nothing says."""

import os
import re

from robots_lint.files.paths import shown
from robots_lint.sources.deploy.commands import BUILD_START, ENV_FILE, locate
from robots_lint.sources.deploy.deployments import SiteBuild
from robots_lint.sources.deploy.env_files import read_env_file
from robots_lint.sources.deploy.files import is_named_by_deploy
from robots_lint.sources.deploy.hosts import HOST_VARIABLES, uses_vercel
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, VariableValue, option
from robots_lint.sources.deploy.tools import HUGO_TOOL, JEKYLL_TOOL
from robots_lint.sources.environments import PRODUCTION, Deployed, is_developers
from robots_lint.sources.variable_names import VariableUse, names_environment
from robots_lint.text import quote

# The machine or the package manager sets these.
_SYSTEM_VARIABLES = (
    r"(?:GITHUB|RUNNER|ACTIONS|npm|NPM|YARN|PNPM|LC)_\w+|NODE_VERSION|PATH|HOME|PWD|USER|HOSTNAME|LANG|TZ|CI"
)
# The framework loads the others itself, and a template is filled in before it is used.
_OTHER_ENV_FILE = re.compile(r"(?:.*/)?\.env\.(?!(?:production|local|example|sample|template|dist)\b)[\w.-]+")


def set_by(origin: str, name: str, value: str) -> Deployed:
    reason = f"{origin} sets {name} to {quote(value, 60)}"
    return Deployed(name, value, reason, advice=f"change {name} in {origin}", origin=origin)


def assigned_value(name: str, value: VariableValue, environment: str) -> Deployed | None:
    # A placeholder is replaced when the container starts.
    if UNKNOWN_TEXT in value.text or re.search(f"{name}|(?i:placeholder)", value.text):
        return None
    found = set_by(shown(value.path), name, value.text)
    if not value.is_default or (names_environment(name) and value.text == environment == PRODUCTION):
        return found
    return found._replace(reason=f"{found.reason}, but the deploy can give another value", is_firm=False)


def variable_in(build: SiteBuild, use: VariableUse) -> Deployed | None:
    name, deployment, command = use.name, build.deployment, build.command
    if not command.is_certain:
        return None
    is_mentioned = name in deployment.mentioned
    if name in command.variables:
        return None if is_mentioned else assigned_value(name, command.variables[name], deployment.environment)
    # A workflow whose build was not recognised can still set it.
    is_mentioned = is_mentioned or (deployment.is_guess and is_named_by_deploy(build.site.folder, name))
    if value := _in_named_env_file(build, name):
        return assigned_value(name, value._replace(is_default=True), deployment.environment)
    if value := _in_env_files(build, name):
        if use.owner == "process.env" and build.tool and not build.tool.fills_process_env:
            return None  # unless its code loads the file
        if is_mentioned or ENV_FILE in deployment.mentioned:
            value = value._replace(is_default=True)
        return assigned_value(name, value, deployment.environment)
    if is_mentioned or re.fullmatch(_SYSTEM_VARIABLES, name):
        return None
    return _unset(build, name)


def _in_named_env_file(build: SiteBuild, name: str) -> VariableValue | None:
    """As in `env-cmd -f .env.staging` or `cp .env.staging .env`. What the command does with it is not known."""
    folder = build.site.folder
    for command in build.deployment.commands:
        files = (word.rpartition("=")[2] for word in command.words[1:])
        for file in filter(_OTHER_ENV_FILE.fullmatch, files):
            place, own_name = os.path.split(locate(command.folder, file))
            if place == folder.path and (value := read_env_file(folder, own_name).get(name)):
                return value
    return None


def _in_env_files(build: SiteBuild, name: str) -> VariableValue | None:
    folder, command = build.site.folder, build.command
    mode = option(command.words, "--mode", "-m") or PRODUCTION
    files = [file.replace("{mode}", mode) for file in build.tool.env_files] if build.tool else []
    if UNKNOWN_TEXT in "".join(files) or option(command.words, "--dotenv"):
        return VariableValue(UNKNOWN_TEXT, command.path)
    values = {
        file: value
        for file in files
        if (value := read_env_file(folder, file).get(name)) and value.path not in build.deployment.left_out
    }
    first = next(iter(values.values()), None)
    if first is None or (command.is_firm and not build.deployment.is_built_by_hand):
        return first
    # Where it can be set elsewhere, .env holds a developer's defaults, and an empty value is a placeholder.
    is_for_this_mode = any(mode in file for file in values) and bool(first.text)
    # Nuxt has no other file to say where it is deployed.
    if len(files) == 1 and names_environment(name) and first.text and not is_developers(first.text):
        is_for_this_mode = True
    is_for_this_environment = build.deployment.environment == PRODUCTION or mode != PRODUCTION
    return first._replace(is_default=not (is_for_this_mode and is_for_this_environment))


def _unset(build: SiteBuild, name: str) -> Deployed | None:
    deployment = build.deployment
    label = shown(deployment.path)
    if uses_vercel(build.site) and re.fullmatch(HOST_VARIABLES["Vercel"], name):
        return None
    loads_env_file = any("dotenv" in package for package in build.site.packages)
    if build.command.is_firm and not loads_env_file:
        how = "with ARG or ENV before the build" if deployment.is_image else "for the build"
        return Deployed(name, None, f"{label} never sets {name}", advice=f"set {name} {how} in {label}")
    # A preview that lacks production's value is taken to be as it is meant.
    if deployment.environment != PRODUCTION:
        return None
    if deployment.is_image and build.tool in (HUGO_TOOL, JEKYLL_TOOL):
        return Deployed(name, None, f"{label} does not set {name}, but its base image can", False)
    if not deployment.host or re.fullmatch(HOST_VARIABLES[deployment.host], name):
        return None
    return Deployed(name, None, f"{label} does not set {name}, but {deployment.host}'s dashboard can", False)


def vite_mode(build: SiteBuild) -> Deployed | None:
    return _option_value(build, "--mode", "-m")


def _option_value(build: SiteBuild, name: str, short_name: str) -> Deployed | None:
    value = option(build.command.words, name, short_name)
    if value is None or UNKNOWN_TEXT in value or not build.command.is_certain:
        return None
    return set_by(shown(build.command.path), name, value)


def hugo_environment(build: SiteBuild) -> Deployed | None:
    """HUGO_ENVIRONMENT beats the option, which beats HUGO_ENV."""
    deployment, command = build.deployment, build.command
    if not command.is_certain or not {"HUGO_ENV", "HUGO_ENVIRONMENT"}.isdisjoint(deployment.mentioned):
        return None
    if _is_filled(build, "HUGO_ENVIRONMENT"):
        return variable_in(build, VariableUse("getenv", "HUGO_ENVIRONMENT"))
    if option(command.words, "--environment", "-e"):
        return _option_value(build, "--environment", "-e")
    if _is_filled(build, "HUGO_ENV"):
        return variable_in(build, VariableUse("getenv", "HUGO_ENV"))
    if command.words == BUILD_START or not (command.is_firm or deployment.host):
        return None
    reason = f"{shown(command.path)} runs hugo without --environment, which builds production"
    is_firm = command.is_firm or deployment.environment == PRODUCTION
    return Deployed(
        "--environment", PRODUCTION, reason, is_firm, f"give hugo --environment in {shown(command.path)}"
    )


def hugo_parameter(build: SiteBuild, name: str) -> Deployed | None:
    """By the name of the variable that overrides it. Hugo gives the value the type of the one in its config."""
    found = variable_in(build, VariableUse("getenv", name)) if _is_filled(build, name) else None
    if found and found.value in ("true", "false"):
        return found._replace(value=found.value == "true")
    return found


def jekyll_environment(build: SiteBuild) -> Deployed | None:
    found = variable_in(build, VariableUse("process.env", "JEKYLL_ENV"))
    if found and found.is_firm and found.value is None:
        return found._replace(value="development", reason=f'{found.reason}, so it is "development"')
    return found


def _is_filled(build: SiteBuild, name: str) -> bool:
    value = build.command.variables.get(name)
    return value is not None and bool(value.text)

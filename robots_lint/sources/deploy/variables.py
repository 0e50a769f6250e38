"""What the repository says of a variable that a program, a template or a framework's config reads."""

import re
from collections.abc import Callable
from functools import cached_property

from robots_lint.files.paths import shown
from robots_lint.sources.deploy.commands import BUILD_START, ENV_FILE
from robots_lint.sources.deploy.deployments import SiteBuild, SiteDeploy
from robots_lint.sources.deploy.env_files import read_env_file
from robots_lint.sources.deploy.files import deploy_paths
from robots_lint.sources.deploy.hosts import HOST_VARIABLES
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, Assignment, option
from robots_lint.sources.deploy.tools import HUGO_TOOL, JEKYLL_TOOL, NEXT_SITEMAP_TOOL, mode_of
from robots_lint.sources.environments import (
    PRODUCTION,
    STAGING,
    Deployed,
    VariableUse,
    is_production,
    names_environment,
)
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.text import quote

# The machine or the package manager sets these.
_SYSTEM_VARIABLES = (
    r"(?:GITHUB|RUNNER|ACTIONS|npm|NPM|YARN|PNPM|LC)_\w+|NODE_VERSION|PATH|HOME|PWD|USER|HOSTNAME|LANG|TZ|CI"
)
_VITE_CONSTANTS = ("DEV", "PROD", "SSR", "BASE_URL", "SITE", "ASSETS_PREFIX")
_LOCAL_RAILS_ENVIRONMENTS = {"development.rb", "test.rb"}


class VariableReader:
    """For one source of a site, by its name there. Without a name, for the configs that the build reads."""

    def __init__(self, site: FrameworkSite, source: str = "") -> None:
        self._site, self._folder, self._source, self._deploy = site, site.folder, source, SiteDeploy(site)
        self._tool = self._deploy.tool
        if "next-sitemap" in source and self._tool:
            self._tool = NEXT_SITEMAP_TOOL

    def read(self, use: VariableUse, environment: str) -> Deployed | None:
        """None where nothing says."""
        try:
            found = self._read(use, environment)
        except CannotTell as unknown:
            return Deployed(use.name, None, unknown.reason, False, unknown.advice)
        if found and use.tested_name:
            return found._replace(value=found.value == use.tested_name)
        if found and use.owner == "getenv":
            return found._replace(value=found.value or "")
        return found

    def _read(self, use: VariableUse, environment: str) -> Deployed | None:
        if use.owner == "hugo":
            return self._in_builds(environment, self._hugo_environment) if self._tool is HUGO_TOOL else None
        if use.owner == "jekyll":
            return (
                self._in_builds(environment, self._jekyll_environment) if self._tool is JEKYLL_TOOL else None
            )
        if use.owner == "rails":
            return self._rails_environment(environment)
        if use.owner == "params":
            return self._hugo_parameter(use, environment) if self._tool is HUGO_TOOL else None
        if self._source and (inlined := self._inlined(use.name)):
            return inlined
        if self._source and self._is_in_config(use.name):
            return None
        if use.owner == "import.meta.env" and self._tool:
            if use.name == "MODE":
                return self._in_builds(environment, _mode)
            if use.name in _VITE_CONSTANTS:
                return None
            if not use.name.startswith(self._tool.public_prefix):
                return self._hidden(use.name, self._tool.public_prefix)
        if re.fullmatch(self._tool.own_variables if self._tool else "NODE_ENV", use.name):
            return None
        if use.owner in ("import.meta.env", "$env/static") or self._is_run_by_build:
            return self._in_builds(environment, lambda build: self._at_build(use, build))
        return self._at_run_time(use, environment)

    @cached_property
    def _config_code(self) -> str:
        configs = [framework.config for framework in self._site.frameworks if framework.config]
        vite = self._folder.first(["vite.config"], SCRIPT_EXTENSIONS)
        names = {vite, *(config.name(self._site) for config in configs)} - {""}
        return "\n".join(self._folder.code_with_imports(name) for name in names)

    @cached_property
    def _is_run_by_build(self) -> bool:
        if not self._source or self._tool is None:
            return not self._source
        code = self._folder.text(self._source)
        if not re.search(self._tool.static_code, code):
            return False
        if not self._tool.env_files:
            return True
        return not re.search(
            self._tool.dynamic_code, self._folder.code_with_imports(self._source) + self._config_code
        )

    def _inlined(self, name: str) -> Deployed | None:
        """A value that the framework's config writes into the code."""
        if not self._is_in_config(name):
            return None
        for framework in self._site.frameworks:
            for variable in framework.variables(self._site) if framework.variables else ():
                if variable.name == name:
                    return _set(name, str(variable.value), variable.origin)
        return None

    def _is_in_config(self, name: str) -> bool:
        """Whether the framework's config may define it, and does not only read it."""
        return (
            re.search(rf"""\b{name}["'\]]* *(?::|=(?!=))|[{{,]\s*{name}\s*[,}}]""", self._config_code)
            is not None
        )

    def _hidden(self, name: str, prefix: str) -> Deployed | None:
        if "envPrefix" in self._config_code:
            return None
        reason = f"Vite hides {name}, which lacks the prefix {prefix}"
        return Deployed(name, None, reason, advice=f"read process.env.{name} instead")

    def _in_builds(self, environment: str, read: Callable[[SiteBuild], Deployed | None]) -> Deployed | None:
        answers = [read(build) for build in self._deploy.builds(environment, self._tool)]
        known = [answer for answer in answers if answer]
        if not known:
            return None
        first = known[0]
        if len(known) == len(answers) and all(answer.says_the_same(first) for answer in known):
            return first
        if environment == STAGING:
            # One preview that gets production's value is enough to open a copy of the site.
            live = self._in_builds(PRODUCTION, read)
            return next((answer for answer in known if live and answer.says_the_same(live)), None)
        if all(answer.is_firm and is_production(str(answer.value)) for answer in known):
            return None
        other = next(
            (answer.reason for answer in known if not answer.says_the_same(first)), "another build may not"
        )
        return Deployed(first.name, None, f"{first.reason}, but {other}", is_firm=False)

    def _at_build(self, use: VariableUse, build: SiteBuild) -> Deployed | None:
        name, (deployment, command) = use.name, build
        if not command.is_certain:
            return None
        is_mentioned = name in deployment.mentioned or (deployment.is_guess and name in self._words_of_deploy)
        if name in command.variables:
            return None if name in deployment.mentioned else _assigned(name, command.variables[name])
        if found := self._in_env_files(use, build):
            if not self._loads_env_files(use):
                return None
            is_overridden = is_mentioned or ENV_FILE in deployment.mentioned
            is_beaten = (
                not command.is_firm and deployment.environment != PRODUCTION
            )  # by the preview's own settings
            if is_beaten and not deployment.host and not is_overridden and deployment.is_guess:
                return _assigned(name, found)
            if is_beaten or is_overridden:
                return _assigned(name, found._replace(is_default=True), trusts_name=not is_beaten)
            return _assigned(name, found)
        if is_mentioned or re.fullmatch(_SYSTEM_VARIABLES, name):
            return None
        return self._unset(name, build)

    def _unset(self, name: str, build: SiteBuild) -> Deployed | None:
        deployment, command = build
        label = shown(deployment.path)
        loads_env_file = any("dotenv" in package for package in self._site.packages)
        if command.is_firm and not loads_env_file:
            where = "as a build argument or with ENV" if deployment.is_image else "for the build"
            return Deployed(name, None, f"{label} never sets {name}", advice=f"set {name} {where} in {label}")
        # A preview that lacks production's value is taken to be as it is meant.
        if deployment.host and deployment.environment == PRODUCTION:
            if re.fullmatch(HOST_VARIABLES[deployment.host], name):
                return None
            reason = f"{label} does not set {name}, but {deployment.host}'s dashboard can"
            return Deployed(name, None, reason, is_firm=False)
        return None

    @cached_property
    def _words_of_deploy(self) -> set[str]:
        """Those of deploy files in which no build was recognised."""
        paths = [path for path in deploy_paths(self._folder) if path != self._folder.locate("package.json")]
        return {
            word
            for path in paths
            for word in re.findall(r"\w+", self._folder.text(self._folder.name_of(path)))
        }

    def _loads_env_files(self, use: VariableUse) -> bool:
        return self._tool is not None and (self._tool.fills_process_env or use.owner != "process.env")

    def _in_env_files(self, use: VariableUse, build: SiteBuild) -> Assignment | None:
        mode = mode_of(build.command)
        names = [name.replace("{mode}", mode) for name in self._tool.env_files] if self._tool else []
        if UNKNOWN_TEXT in "".join(names) or "--dotenv" in " ".join(build.command.words):
            return Assignment(UNKNOWN_TEXT, build.command.path)
        names = [name for name in names if self._folder.locate(name) not in build.deployment.left_out]
        values = {name: read_env_file(self._folder, name).get(use.name) for name in names}
        found = [value for value in values.values() if value]
        if not found:
            return None
        # Where a dashboard can set it, .env holds a developer's defaults, and an empty value holds a place.
        is_for_mode = any(value and mode in name for name, value in values.items())
        return found[0]._replace(is_default=not build.command.is_firm and not (is_for_mode and found[0].text))

    def _at_run_time(self, use: VariableUse, environment: str) -> Deployed | None:
        """Whoever starts the server can set anything, so nothing is firmly unset."""
        if value := self._deploy.run_time_variable(use.name, environment):
            is_of_host = any(deployment.path == value.path for deployment in self._deploy.hosts)
            return _assigned(use.name, value._replace(is_default=not is_of_host))

        def read(build: SiteBuild) -> Deployed | None:
            variables = build.command.variables
            if not use.name.startswith("NEXT_PUBLIC_"):  # the build writes such a value into the code
                variables = {}
            command = build.command._replace(variables=variables, is_firm=False)
            found = self._at_build(use, build._replace(command=command))
            if use.name in build.command.variables and not variables and build.deployment.host:
                reason = (
                    f"{shown(build.deployment.path)} sets {use.name} for the build, but not for the server"
                )
                return Deployed(use.name, None, reason, is_firm=False)
            return found

        return self._in_builds(environment, read)

    def _hugo_environment(self, build: SiteBuild) -> Deployed | None:
        deployment, command = build
        if not command.is_certain or not {"HUGO_ENV", "HUGO_ENVIRONMENT"}.isdisjoint(deployment.mentioned):
            return None
        if value := _filled(build, "HUGO_ENVIRONMENT"):
            return _assigned("HUGO_ENVIRONMENT", value)
        if name := option(command.words, "-e", "--environment"):
            reason = f"{shown(command.path)} runs hugo with the environment {quote(name)}"
            advice = f"change --environment in {shown(command.path)}"
            return None if UNKNOWN_TEXT in name else Deployed("--environment", name, reason, advice=advice)
        if value := _filled(build, "HUGO_ENV"):
            return _assigned("HUGO_ENV", value)
        if command.words == BUILD_START or not (command.is_firm or deployment.host):
            return None
        reason = f"{shown(command.path)} runs hugo without --environment, which builds production"
        is_firm = command.is_firm or deployment.environment == PRODUCTION
        return Deployed(
            "--environment", PRODUCTION, reason, is_firm, "build previews with `hugo --environment staging`"
        )

    def _hugo_parameter(self, use: VariableUse, environment: str) -> Deployed | None:
        """Hugo converts the value to the type of the one in the config, which is not modelled."""
        name = f"HUGO_PARAMS_{use.name.upper()}"
        if name not in self._words_of_deploy and name not in self._site.scripts:
            return None

        def read(build: SiteBuild) -> Deployed | None:
            value = _filled(build, name)
            found = value and _assigned(name, value)
            if found and re.fullmatch(r"(?i)true|false|\d+", str(found.value)):
                return found._replace(value=str(found.value).lower() not in ("false", "0"))
            return found

        return self._in_builds(environment, read)

    def _jekyll_environment(self, build: SiteBuild) -> Deployed | None:
        found = self._at_build(VariableUse("process.env", "JEKYLL_ENV"), build)
        if found and found.is_firm and found.value is None:
            return found._replace(value="development", reason=f'{found.reason}, so it is "development"')
        return found

    def _rails_environment(self, environment: str) -> Deployed | None:
        names = set(self._folder.names("config/environments"))
        if environment == STAGING and names - _LOCAL_RAILS_ENVIRONMENTS == {"production.rb"}:
            reason = "config/environments has no file for staging, so previews most likely run as production"
            return Deployed("RAILS_ENV", None, reason, is_firm=False)
        return self._at_run_time(VariableUse("process.env", "RAILS_ENV"), environment)


def _filled(build: SiteBuild, name: str) -> Assignment | None:
    value = build.command.variables.get(name)
    return value if value and value.text else None


def _mode(build: SiteBuild) -> Deployed | None:
    mode = option(build.command.words, "--mode", "-m")
    if mode is None or UNKNOWN_TEXT in mode or not build.command.is_certain:
        return None
    label = shown(build.command.path)
    return Deployed(
        "MODE", mode, f"{label} builds with --mode {quote(mode)}", advice=f"change --mode in {label}"
    )


def _assigned(name: str, value: Assignment, *, trusts_name: bool = True) -> Deployed | None:
    # A placeholder is replaced when the container starts.
    if UNKNOWN_TEXT in value.text or re.search(f"{name}|(?i:placeholder)", value.text):
        return None
    found = _set(name, value.text, shown(value.path))
    if not value.is_default or (trusts_name and names_environment(name) and value.text == PRODUCTION):
        return found
    return found._replace(reason=f"{found.reason}, but the deploy can give another value", is_firm=False)


def _set(name: str, value: str, origin: str) -> Deployed:
    reason = f"{origin} sets {name} to {quote(value, 60)}"
    return Deployed(name, value, reason, advice=f"change {name} in {origin}", origin=origin)

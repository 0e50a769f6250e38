"""What the repository says of a variable that a program, a template or a framework's config reads."""

import re
from collections.abc import Callable
from functools import cache, cached_property

from robots_lint.files.paths import shown
from robots_lint.sources.deploy import build_values
from robots_lint.sources.deploy.commands import locate
from robots_lint.sources.deploy.deployments import SiteBuild, SiteDeploy, build_commands
from robots_lint.sources.deploy.files import is_named_by_deploy
from robots_lint.sources.deploy.tools import HUGO_TOOL, JEKYLL_TOOL, NEXT_SITEMAP_TOOL, BuildTool, script_tool
from robots_lint.sources.environments import PRODUCTION, STAGING, Deployed, is_production
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.variable_names import VariableUse

_VITE_CONSTANTS = ("DEV", "PROD", "SSR", "BASE_URL", "SITE", "ASSETS_PREFIX")
_LOCAL_RAILS_ENVIRONMENTS = {"development.rb", "test.rb"}

_ReadBuild = Callable[[SiteBuild], Deployed | None]


class VariableReader:
    """For one source of a site, by its name there. Without a name, for the configs that the build reads."""

    def __init__(self, site: FrameworkSite, source: str, environment: str) -> None:
        self._site, self._folder, self._source, self._environment = site, site.folder, source, environment
        self._deploy = SiteDeploy(site)
        self._builds = cache(lambda environment: self._deploy.builds(environment, self._tool))
        self._is_config = not source or re.search(r"config\.\w+$", source) is not None

    def read(self, use: VariableUse) -> Deployed | None:
        """None where nothing says."""
        try:
            found = self._read(use)
        except CannotTell as unknown:
            return Deployed(use.name, None, unknown.reason, False, unknown.advice)
        if found and use.tested_name:
            return found._replace(value=found.value == use.tested_name)
        if found and use.owner == "getenv":
            return found._replace(value=found.value or "")
        return found

    def _read(self, use: VariableUse) -> Deployed | None:
        if use.owner == "rails":
            return self._rails_environment()
        if use.owner in ("hugo", "params", "jekyll"):
            return self._of_generator(use)
        if self._is_config or not self._is_in_config(use.name):
            return self._variable(use)
        if inlined := self._inlined(use.name):
            return inlined
        # The config can compute it from the variable of the same name.
        found = self._variable(use)
        return found if found and not found.is_firm else None

    def _of_generator(self, use: VariableUse) -> Deployed | None:
        if self._deploy.tool is not (JEKYLL_TOOL if use.owner == "jekyll" else HUGO_TOOL):
            return None
        if use.owner == "jekyll":
            return self._in_builds(build_values.jekyll_environment)
        if use.owner == "hugo":
            return self._in_builds(build_values.hugo_environment)
        name = f"HUGO_PARAMS_{use.name.upper()}"
        if not is_named_by_deploy(self._folder, name) and name not in self._site.scripts:
            return None
        return self._in_builds(lambda build: build_values.hugo_parameter(build, name))

    def _rails_environment(self) -> Deployed | None:
        names = set(self._folder.names("config/environments"))
        if self._environment == STAGING and names - _LOCAL_RAILS_ENVIRONMENTS == {"production.rb"}:
            reason = "config/environments has no file for staging, so previews most likely run as production"
            return Deployed("RAILS_ENV", None, reason, is_firm=False)
        return self._at_run_time(VariableUse("process.env", "RAILS_ENV"))

    def _variable(self, use: VariableUse) -> Deployed | None:
        tool = self._tool
        if use.owner == "import.meta.env" and tool:
            if use.name == "MODE":
                return self._in_builds(build_values.vite_mode)
            if use.name in _VITE_CONSTANTS:
                return None
            if not use.name.startswith(tool.public_prefix):
                return self._hidden(use.name, tool.public_prefix)
        if re.fullmatch(tool.own_variables if tool else "NODE_ENV", use.name):
            return None
        is_written_in = use.owner == "import.meta.env" and use.name.startswith(("VITE_", "PUBLIC_"))
        if is_written_in or use.owner == "$env/static" or self._is_run_by_build:
            return self._in_builds(lambda build: build_values.variable_in(build, use))
        return self._at_run_time(use)

    @cached_property
    def _tool(self) -> BuildTool | None:
        """The program that runs the source."""
        if "next-sitemap" in self._source and self._deploy.tool:
            return NEXT_SITEMAP_TOOL
        if self._is_config or not self._source.endswith(SCRIPT_EXTENSIONS):
            return self._deploy.tool
        path = self._folder.locate(self._source)
        for command in build_commands(self._site, self._environment):
            word = next((word for word in command.words[1:] if locate(command.folder, word) == path), None)
            if word and "loadEnv" not in self._folder.text(self._source):
                return script_tool(word)
        return self._deploy.tool

    @cached_property
    def _is_run_by_build(self) -> bool:
        """And not by a server, for each request."""
        tool = self._tool
        if self._is_config or tool is None:
            return self._is_config
        if not re.search(tool.static_code, self._folder.text(self._source)):
            return False
        if not tool.dynamic_code:
            return True
        return not re.search(
            tool.dynamic_code, self._folder.code_with_imports(self._source) + self._config_code
        )

    @cached_property
    def _config_code(self) -> str:
        configs = [framework.config for framework in self._site.frameworks if framework.config]
        vite = self._folder.first(["vite.config"], SCRIPT_EXTENSIONS)
        names = {vite, *(config.name(self._site) for config in configs)} - {""}
        return "\n".join(self._folder.code_with_imports(name) for name in names)

    def _is_in_config(self, name: str) -> bool:
        """A sign that the framework's config defines it, and does not only read it or pass it on."""
        passed_on = rf" *process\.env\.{name} *[,}}\r\n]"
        defined = rf"""\b{name}["'\]]* *(?::(?!{passed_on})|=(?!=))|[{{,]\s*{name}\s*[,}}]"""
        return re.search(defined, self._config_code) is not None

    def _inlined(self, name: str) -> Deployed | None:
        """A value that the framework's config writes into the code."""
        config = next((framework.config for framework in self._site.frameworks if framework.config), None)
        if not (config and self._tool and self._tool.config_key):
            return None
        first, *others = config.values(self._site, f"{self._tool.config_key}.{name}")
        if others or not isinstance(first, str):
            return None
        origin = f"`{self._tool.config_key}` in {shown(self._folder.locate(config.name(self._site)))}"
        return build_values.set_by(origin, name, first)

    def _hidden(self, name: str, prefix: str) -> Deployed | None:
        if "envPrefix" in self._config_code:
            return None
        reason = f"Vite hides {name}, which lacks the prefix {prefix}"
        return Deployed(name, None, reason, advice=f"read process.env.{name} instead")

    def _at_run_time(self, use: VariableUse) -> Deployed | None:
        """Whoever starts the server can set anything, so nothing is firmly unset."""
        if value := self._deploy.run_time_variable(use.name, self._environment):
            is_of_host = any(deployment.path == value.path for deployment in self._deploy.hosts)
            if not is_of_host and self._environment == STAGING:
                return None  # one image usually serves both, and is told which it is when it starts
            return build_values.assigned_value(
                use.name, value._replace(is_default=not is_of_host), self._environment
            )

        def read(build: SiteBuild) -> Deployed | None:
            command = build.command._replace(is_firm=False)
            if not use.name.startswith("NEXT_PUBLIC_"):  # the build writes such a value into the code
                if use.name in command.variables and build.deployment.host:
                    reason = f"{shown(build.deployment.path)} sets {use.name} for the build, but not for the server"
                    return Deployed(use.name, None, reason, is_firm=False)
                command = command._replace(variables={})
            return build_values.variable_in(build._replace(command=command), use)

        return self._in_builds(read)

    def _answers(self, read: _ReadBuild, environment: str) -> list[Deployed | None]:
        return [read(build) for build in self._builds(environment)]

    def _in_builds(self, read: _ReadBuild) -> Deployed | None:
        """One answer for all the builds of the environment."""
        answers = self._answers(read, self._environment)
        known = [answer for answer in answers if answer]
        if not known:
            return None
        first = known[0]
        other = next((answer for answer in known if not answer.says_the_same(first)), None)
        if other is None and len(known) == len(answers):
            return first
        if self._environment == STAGING:
            # One preview that gets production's value is enough to open a copy of the site.
            live = [answer for answer in self._answers(read, PRODUCTION) if answer]
            return next((answer for answer in known if any(map(answer.says_the_same, live))), None)
        if all(answer.is_firm and is_production(str(answer.value)) for answer in known):
            return None
        reason = f"{first.reason}, but {other.reason if other else 'another build may not'}"
        return Deployed(first.name, None, reason, is_firm=False)

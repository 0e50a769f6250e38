"""The ways in which a repository deploys one site, and what other modules may ask of them.

Each function here raises CannotTell where a deploy file cannot be read.
"""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from robots_lint.sources.deploy.commands import (
    BUILD_START,
    CommandReader,
    DeployCommand,
    Deployment,
    ShellState,
)
from robots_lint.sources.deploy.docker import ImageBuild, image_deployment, may_get_local_env_file
from robots_lint.sources.deploy.files import DOCKERFILES, NETLIFY_FILE, VERCEL_FILE, nearest, workflow_paths
from robots_lint.sources.deploy.hosts import netlify_deployments, uses_vercel, vercel_deployments
from robots_lint.sources.deploy.publishing import publishes, script_environment
from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, VariableValue
from robots_lint.sources.deploy.tools import BuildTool, builds_site, tool_of
from robots_lint.sources.deploy.workflows import workflow_deployments
from robots_lint.sources.environments import PRODUCTION, is_developers
from robots_lint.sources.frameworks.folder import FrameworkSite

_MOST_SCRIPTS = 100  # of package.json, that may be a deploy


class SiteBuild(NamedTuple):
    """The command of a deployment that builds the site."""

    site: FrameworkSite
    tool: BuildTool | None
    deployment: Deployment
    command: DeployCommand


_ReadDeployments = Callable[["SiteDeploy"], list[Deployment]]


def _once(read: _ReadDeployments) -> _ReadDeployments:
    """For all the sources and environments of a site."""

    def remembered(deploy: "SiteDeploy") -> list[Deployment]:
        folder = deploy.folder
        return folder.snapshot.remember((read, folder.root, folder.path), lambda: read(deploy))

    return remembered


class SiteDeploy:
    """Each kind of file is read once, when it is first needed."""

    def __init__(self, site: FrameworkSite) -> None:
        self._site, self.folder = site, site.folder
        self.tool = tool_of(site)
        self._uses_vercel = uses_vercel(site)

    @property
    @_once
    def _workflows(self) -> list[Deployment]:
        folder = self.folder
        return [found for path in workflow_paths(folder) for found in workflow_deployments(folder, path)]

    @property
    @_once
    def hosts(self) -> list[Deployment]:
        found = []
        if path := nearest(self.folder, [NETLIFY_FILE]):
            found += netlify_deployments(self.folder, path)
        if path := nearest(self.folder, [VERCEL_FILE]):
            found += vercel_deployments(self.folder, path)
        return [deployment for deployment in found if self._is_of_site(deployment)]

    @property
    @_once
    def _dockerfile(self) -> list[Deployment]:
        """One that no workflow builds."""
        path = nearest(self.folder, DOCKERFILES)
        if not path or self._uses_vercel or any(deployment.path == path for deployment in self._workflows):
            return []
        context = os.path.dirname(path)
        loads_files = self.tool is not None and bool(self.tool.env_files)
        is_firm = not (loads_files and may_get_local_env_file(self.folder, context))
        image = image_deployment(self.folder, PRODUCTION, ImageBuild(path, context), is_firm=is_firm)
        is_for_developers = any(
            name.endswith("ENV") and is_developers(value.text) for name, value in image.run_time.items()
        )
        return [] if is_for_developers else [image._replace(is_built_by_hand=True)]

    @property
    @_once
    def _scripts(self) -> list[Deployment]:
        """Those of package.json that someone, or a host's dashboard, may deploy with."""
        names = CommandReader(self.folder, is_firm=False).scripts_in(self.folder.path)
        starts = r"(?:build|deploy|publish|release|generate|export)(?:\W|$)"
        names_in_order = [name for name in names if re.match(starts, name)][:_MOST_SCRIPTS]
        scripts = {name: self._script(name) for name in names_in_order}
        others = [found for found in scripts.values() if found.environment != PRODUCTION]
        building = {
            name: found
            for name, found in scripts.items()
            if found.environment == PRODUCTION and (self.tool is None or self._builds_in(found, self.tool))
        }
        named = [found for name, found in building.items() if script_environment(name) == PRODUCTION]
        publishing = [found for name, found in building.items() if name == "deploy" and _publishes(found)]
        return [*(named or publishing or [self._script("build")]), *others]

    def _script(self, name: str) -> Deployment:
        reader = CommandReader(self.folder, is_firm=False)
        state = ShellState(self.folder.path, {}, self.folder.locate("package.json"))
        reader.add(BUILD_START, state)
        reader.read_package_script(name, state)
        return reader.deployment(script_environment(name) or PRODUCTION, state.path)._replace(is_guess=True)

    @property
    def _jobs(self) -> list[Deployment]:
        """Beside a host, an image is most likely for those who run their own copy."""
        return [
            found for found in self._workflows if not (found.is_image and (self.hosts or self._uses_vercel))
        ]

    def deployments(self, environment: str) -> list[Deployment]:
        """Those that say most: workflows and hosts; else a Dockerfile; else package scripts."""
        jobs = [found for found in self._jobs if not found.is_guess and self._is_of_site(found)]
        # A host's config that says nothing of the build is there for its headers and redirects.
        is_built_by_job = any(found.environment == PRODUCTION for found in jobs)
        hosts = [found for found in self.hosts if found.host or not is_built_by_job]
        if found := _of(environment, jobs + hosts):
            return found
        images = [found for found in _of(environment, self._dockerfile) if self._is_of_site(found)]
        return images or _of(environment, self._scripts)

    def builds(self, environment: str, tool: BuildTool | None) -> list[SiteBuild]:
        """Where the tool's command is not in sight, the start of the deployment stands for it."""
        builds = []
        for deployment in self.deployments(environment):
            starts = [command for command in deployment.commands if command.words == BUILD_START]
            # A later build overwrites an earlier one, if it runs.
            commands = self._builds_in(deployment, tool) or starts
            if commands and commands[-1].is_certain:
                commands = commands[-1:]
            builds += [SiteBuild(self._site, tool, deployment, command) for command in commands]
        return builds

    def run_time_variable(self, name: str, environment: str) -> VariableValue | None:
        """What the server is started with, if all that set it agree."""
        found = [deployment.run_time.get(name) for deployment in self.deployments(environment)]
        if environment == PRODUCTION and not self.hosts:
            found += [command.variables.get(name) for command in self._script("start").commands]
        values = [value for value in found if value]
        if len({value.text for value in values}) != 1 or UNKNOWN_TEXT in values[0].text:
            return None
        return values[0]

    def _builds_in(self, deployment: Deployment, tool: BuildTool | None) -> list[DeployCommand]:
        if tool is None:
            return []
        return [command for command in deployment.commands if builds_site(tool, command, self.folder.path)]

    def _is_of_site(self, deployment: Deployment) -> bool:
        if self._builds_in(deployment, self.tool):
            return True
        if deployment.is_image and self.tool is None:
            return os.path.dirname(deployment.path) in (self.folder.path, self.folder.root)
        return any(
            command.words == BUILD_START and command.folder == self.folder.path
            for command in deployment.commands
        )

    def publishing(self, environment: str) -> list[Deployment]:
        """Also the jobs whose build is not in sight, which can still copy a file into the site."""
        own = self.deployments(environment)
        return own + [found for found in _of(environment, self._jobs) if found not in own]


def _of(environment: str, deployments: list[Deployment]) -> list[Deployment]:
    return [deployment for deployment in deployments if deployment.environment == environment]


def _publishes(deployment: Deployment) -> bool:
    return any(map(publishes, deployment.commands))


def build_commands(site: FrameworkSite, environment: str = PRODUCTION) -> list[DeployCommand]:
    """All that the site's deploy runs, in order, with package scripts and shell scripts followed."""
    deployments = SiteDeploy(site).deployments(environment)
    return [command for found in deployments for command in found.commands if command.words != BUILD_START]


def run_time_variable(site: FrameworkSite, name: str, environment: str = PRODUCTION) -> VariableValue | None:
    """The value that a Dockerfile's last stage, vercel.json or the start script gives the running server."""
    return SiteDeploy(site).run_time_variable(name, environment)

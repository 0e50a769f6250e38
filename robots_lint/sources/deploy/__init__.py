"""What the deploy sets and runs. Its readers load only when a source asks for a variable or can be replaced."""

from functools import cache
from typing import TYPE_CHECKING

from robots_lint.sources.environments import PRODUCTION, STAGING, Environment
from robots_lint.sources.frameworks.folder import FrameworkSite

if TYPE_CHECKING:
    from robots_lint.sources.deploy.variables import VariableReader


def with_deploy(environment: Environment, site: FrameworkSite, source: str = "") -> Environment:
    """The environment as the source of this name sees it; without a name, as the framework's config does."""
    if environment.name not in (PRODUCTION, STAGING):
        return environment

    @cache
    def reader() -> "VariableReader":
        from robots_lint.sources.deploy.variables import VariableReader

        return VariableReader(site, source, environment.name)

    return environment._replace(deploy=cache(lambda use: reader().read(use)))

"""Environments: the builds of one site, such as production and staging."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.sources.variable_names import VariableUse, bare_name, is_build_mode, setting_key
from robots_lint.text import did_you_mean, join, quote

PRODUCTION = "production"
STAGING = "staging"  # any build that is not production

# What a config may give as the value of an expression.
Setting = bool | int | str | tuple[str, ...]

STAGING_NAMES = ("staging", "stage", "stg", "preview", "deploy-preview", "branch-deploy")
_PRODUCTION_NAMES = ("production", "prod", "live", "prd")
_OTHER_NAMES = "development develop dev local test testing qa uat demo sandbox preprod ci beta server".split()
# Where a platform says what production is called. The first kind allows no other name, and the second is a default.
_FIXED_NAMES = r"(?:\w+_)?(?:VERCEL_ENV|NODE_ENV|CONTEXT)"
_USUAL_NAMES = {
    r"(?i).*\b(?:(?:hugo|jekyll|rails)[._]env(?:ironment)?|meta\.env\.mode)\b.*": "production",
    r"app\.environment": "prod",  # Symfony
}


def explain_build_mode(environment: str, settings: Sequence[str]) -> tuple[str, str] | None:
    """The reason and the advice, if these TOML lines are needed because the build's mode is not known."""
    names = [line.partition(" = ")[0] for line in settings]
    mode = next(filter(is_build_mode, names), None)
    if mode is None or is_production(environment):
        return None
    reason = f"it uses {mode} to detect production, but previews are usually built in production mode too"
    advice = (
        "test a variable that your host sets for each deployment, such as VERCEL_ENV or CONTEXT; "
        f"or, if {environment} is built in another mode, add {' and '.join(settings)} "
        f"under [environments.{environment}] in the config"
    )
    return reason, advice


def is_developers(name: str) -> bool:
    """Whether no site is ever deployed under this name."""
    return name.lower() in ("development", "dev", "test", "local")


def is_production(name: str) -> bool | None:
    """None for a name that does not say."""
    if name.lower() in _PRODUCTION_NAMES:
        return True
    if name.lower() in (*STAGING_NAMES, *_OTHER_NAMES):
        return False
    return None


def _is_production_called(name: str, expression: str) -> bool | None:
    """Whether production has this one of its common names. None where the platform has another by default."""
    if re.fullmatch(_FIXED_NAMES, bare_name(expression)):
        return name == PRODUCTION
    for pattern, usual_name in _USUAL_NAMES.items():
        if re.fullmatch(pattern, expression[:200]):
            return True if name == usual_name else None
    return True


class Deployed(NamedTuple):
    """What the repository's own files say of a variable in one environment."""

    name: str
    value: str | bool | None  # None where it is not set
    reason: str  # a clause such as 'netlify.toml sets STAGE to "live"'
    # False where it may have any value after all, so that its name proves nothing either.
    is_firm: bool = True
    advice: str = ""  # how to change it
    origin: str = ""  # the file that sets it, for people

    def says_the_same(self, other: "Deployed") -> bool:
        return (self.value, self.is_firm) == (other.value, other.is_firm)


def reasons_of(deployed: Iterable[Deployed]) -> str:
    return join([found.reason for found in deployed], 2)


class Environment(NamedTuple):
    name: str
    settings: Mapping[str, Setting] = {}  # by `setting_key`
    # What the site's deploy gives a variable; None where nothing says.
    deploy: Callable[[VariableUse], Deployed | None] | None = None

    def setting(self, expression: str) -> Setting | None:
        if not self.settings:
            return None
        found = self.settings.get(setting_key(expression))
        return self.settings.get(bare_name(expression).lower()) if found is None else found

    def is_called(self, name: str, expression: str = "") -> bool | None:
        """The answer to a test of the environment's name, held by `expression`; None where it can go either way."""
        is_live, asks_live = is_production(self.name), is_production(name)
        if self.name == STAGING and bare_name(expression).endswith("VERCEL_ENV"):
            return name == "preview"  # as every deployment but production's is
        if is_live and asks_live:
            return _is_production_called(name, expression)
        if self.name != STAGING and name.lower() == self.name:
            return True
        if is_live is None or asks_live is None:
            return None
        if self.name == STAGING and not asks_live:
            return None
        return False


def with_defaults(declared: Mapping[str, Environment]) -> dict[str, Environment]:
    return {name: Environment(name) for name in (PRODUCTION, STAGING)} | dict(declared)


def find_environment(name: str, known: Collection[str] = (PRODUCTION, STAGING)) -> str:
    if name.lower() not in known:
        other = f"use {join(list(known), 9, 'or')}, or add [environments.{name.lower()}] to the config"
        raise InputError(f"unknown environment {quote(name)}{did_you_mean(name, known, other)}")
    return name.lower()

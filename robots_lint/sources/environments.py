"""Environments: the builds of one site, such as production and staging."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.text import did_you_mean, join, quote, within_edits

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
# A build sets these to production for a preview too.
_BUILD_MODES = ("node_env", "mode", "prod", "dev")


def setting_key(expression: str) -> str:
    """One spelling for an expression, in a source and in a config."""
    return re.sub(r"\s", "", expression).replace("'", '"').lower()


def bare_name(expression: str) -> str:
    """The variable that an expression reads, as in `process.env.X`, `ENV["X"]` and `getenv "X"`; else empty."""
    found = re.fullmatch(
        r"""[\w$@.>:()-]*?([A-Za-z_]\w*)\??(?:\(\))?|[\w$.>:]+ ?[(\[ ] ?["'](\w+)["'] ?[)\]]?""",
        expression[:200],
    )
    return (found[1] or found[2]) if found else ""


def _words(name: str) -> list[str]:
    return re.sub(r"([a-z])([A-Z])", r"\1_\2", name).lower().strip("_").split("_")


def names_environment(expression: str) -> bool:
    """Whether the expression's value is the environment's name."""
    name = "" if expression in ("process.env", "import.meta.env") else bare_name(expression)
    is_netlify = name.isupper() and _words(name)[-1] == "context"
    return (
        _words(name)[-1] in ("env", "environment", "stage")
        or is_netlify
        or expression == "import.meta.env.MODE"
    )


def is_slip(expression: str) -> bool:
    """Whether it is nearly a variable that a platform sets, and so most likely unset."""
    name = expression.removeprefix("process.env.")
    if name == expression:
        return re.fullmatch(r"process\.[A-Z_]+", name) is not None
    name = name.removeprefix("NEXT_PUBLIC_")
    return any(
        name != known and within_edits(name.upper(), known, 1)
        for known in ("VERCEL_ENV", "NODE_ENV", "CONTEXT")
    )


def flagged_environment(expression: str) -> str | None:
    """The environment that a flag such as `hugo.IsProduction` or `import.meta.env.DEV` stands for."""
    fillers = (
        "is",
        "in",
        "env",
        "environment",
        "mode",
        "deploy",
        "deployment",
        "build",
        "next",
        "public",
        "site",
    )
    words = [word for word in _words(bare_name(expression)) if word not in fillers]
    known = ("production", "prod", "development", "dev", "staging", "preview")
    if expression.lower().endswith(".isserver") and expression.lower().lstrip("$.").startswith(
        ("hugo", "site")
    ):
        return "server"
    return words[0] if len(words) == 1 and words[0] in known else None


def is_build_mode(expression: str) -> bool:
    return bare_name(expression).lower() in _BUILD_MODES


def is_production(name: str) -> bool | None:
    """None for a name that does not say."""
    name = name.lower()
    return True if name in _PRODUCTION_NAMES else False if name in (*STAGING_NAMES, *_OTHER_NAMES) else None


class Environment(NamedTuple):
    name: str
    settings: Mapping[str, Setting] = {}  # by `setting_key`

    def setting(self, expression: str) -> Setting | None:
        found = self.settings.get(setting_key(expression))
        return self.settings.get(bare_name(expression).lower()) if found is None and self.settings else found

    def is_called(self, name: str, expression: str = "") -> bool | None:
        """The answer to a test of the environment's name, held by `expression`; None where it may go either way."""
        live, asked = is_production(self.name), is_production(name)
        if self.name == STAGING and bare_name(expression).endswith("VERCEL_ENV"):
            return name == "preview"  # as every deployment but production's is
        if live and asked:
            if re.fullmatch(_FIXED_NAMES, bare_name(expression)):
                return name == PRODUCTION
            usual = (
                each for pattern, each in _USUAL_NAMES.items() if re.fullmatch(pattern, expression[:200])
            )
            return name == next(usual, name) or None
        if self.name != STAGING and name.lower() == self.name:
            return True
        if live is None or asked is None:
            return None
        return live == asked if live or asked else None if self.name == STAGING else False


def with_defaults(declared: Mapping[str, Environment]) -> dict[str, Environment]:
    return {name: Environment(name) for name in (PRODUCTION, STAGING)} | dict(declared)


def find_environment(name: str, known: Collection[str] = (PRODUCTION, STAGING)) -> str:
    if name.lower() not in known:
        other = f"use {join(list(known), 9, 'or')}, or add [environments.{name.lower()}] to the config"
        raise InputError(f"unknown environment {quote(name)}{did_you_mean(name, known, other)}")
    return name.lower()

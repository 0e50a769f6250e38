"""Environments: the builds of one site, such as production and staging."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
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
# The mode of a build, which is "production" for a preview too.
_BUILD_MODES = r"(?i)(?:\w+_)?(?:node|babel)_env|_*(?:mode|prod|dev)_*"
# Words that say nothing in the name of a flag such as `isProductionBuild`.
_FILLERS = "is in env environment mode deploy deployment build next public site".split()
_FLAGS = ("production", "prod", "development", "dev", "staging", "preview")
# The keys of the unknown values that a deploy can set, in programs and in templates.
_VARIABLE_KEYS = (
    (
        "process.env",
        r"(?:\.?process\.|(?:node:)?process (?:default\.)?|\$env/dynamic/\w+ )env\.(?P<name>\w+)",
    ),
    ("process.env", r"\.ENV\.(?P<name>\w+)(?: filled)?"),
    ("process.env", r"""ENV\.fetch\(["'](?P<name>\w+)["']\)"""),
    ("import.meta.env", r"import\.meta\.env\.(?P<name>\w+)"),
    ("$env/static", r"\$env/static/\w+ (?:\*\.)?(?P<name>\w+)"),
    ("getenv", r'(?:getenv|os\.Getenv) "(?P<name>\w+)"'),
    ("getenv", r'"(?P<name>\w+)" \| (?:getenv|os\.Getenv)'),
    ("params", r"\.site\.params\.(?P<name>[a-z\d]+)"),
    ("hugo", r"(?i)(?:\.site)?\.hugo\.(?:environment|is(?P<tested>production|development))"),
    ("jekyll", r"\.jekyll\.environment"),
    ("rails", r"\.Rails\.env"),
)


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
    if expression in ("process.env", "import.meta.env"):
        return False
    name = bare_name(expression)
    last_word = _words(name)[-1]
    is_netlify = name.isupper() and last_word == "context"
    return last_word in ("env", "environment", "stage") or is_netlify or expression == "import.meta.env.MODE"


def is_misspelled(expression: str) -> bool:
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
    if re.fullmatch(r"(?i)[$.]*(?:hugo|site)\.IsServer", expression):
        return "server"
    words = [word for word in _words(bare_name(expression)) if word not in _FILLERS]
    return words[0] if len(words) == 1 and words[0] in _FLAGS else None


def is_build_mode(expression: str) -> bool:
    return re.fullmatch(_BUILD_MODES, bare_name(expression)) is not None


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


class VariableUse(NamedTuple):
    """An expression that reads a value which a deploy can set."""

    owner: str  # such as "process.env"; or "hugo", "jekyll" or "rails" for that tool's own environment
    name: str
    tested_name: str = ""  # the expression is true if the value is this one, as with `hugo.IsProduction`


@lru_cache(1024)
def variable_use(key: str) -> VariableUse | None:
    """By the key of an unknown value, which is the same however the source came by it."""
    for owner, pattern in _VARIABLE_KEYS:
        if found := re.fullmatch(pattern, key[:200]):
            parts = found.groupdict("")
            return VariableUse(owner, parts.get("name", ""), parts.get("tested", "").lower())
    return None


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

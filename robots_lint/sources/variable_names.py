"""What the name of a variable says: whether it holds the environment, and whether a deploy can set it."""

import re
from functools import lru_cache
from typing import NamedTuple

from robots_lint.text import within_edits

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

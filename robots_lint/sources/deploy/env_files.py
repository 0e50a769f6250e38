"""Files such as .env.production."""

import re

from robots_lint.sources.deploy.shell import UNKNOWN_TEXT, VariableValue
from robots_lint.sources.frameworks.folder import FrameworkFolder

_LINE = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(?P<name>[\w.-]+)[ \t]*(?:=|:[ \t])[ \t]*"""
    r"""(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|`(?P<back>[^`]*)`|(?P<bare>[^#\r\n]*))""",
    re.MULTILINE,
)


def read_env_file(folder: FrameworkFolder, name: str) -> dict[str, VariableValue]:
    """Empty for a file that git ignores, as a build from a clone does without it."""
    return folder.snapshot.remember((_parse, folder.path, name), lambda: _parse(folder, name))


def _parse(folder: FrameworkFolder, name: str) -> dict[str, VariableValue]:
    if folder.is_local(name):
        return {}
    variables = {}
    for line in _LINE.finditer(folder.text(name)):
        value = line["double"] or line["single"] or line["back"] or (line["bare"] or "").strip()
        is_computed = re.search(r"[$\\]|^encrypted:", value)
        variables[line["name"]] = VariableValue(UNKNOWN_TEXT if is_computed else value, folder.locate(name))
    return variables

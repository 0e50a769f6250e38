"""Django, Flask and FastAPI. Their readers are in sources/python/."""

import re

from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Layer

_REQUIREMENTS = ("requirements.txt", "pyproject.toml", "Pipfile", "requirements/base.txt")


def requires_routers(folder: FrameworkFolder) -> bool:
    """Whether it needs Flask, FastAPI or one of their kind, which have no file of their own to be known by."""
    codes = (folder.text(name) for name in _REQUIREMENTS if folder.has(name))
    return any(re.search(r"(?i)\b(?:flask|quart|fastapi|starlette)\b", code) for code in codes)


def _layers(site: FrameworkSite) -> list[Layer]:
    is_named = any(name.endswith(".py") for name in site.mentions)
    if not is_named and site.has_pages_of_its_own:
        return []
    has_routers = requires_routers(site.folder)
    if not (is_named or has_routers or site.folder.has("manage.py")):
        return []
    from robots_lint.sources.servers.evidence import plain_files

    if not is_named and not plain_files(site):
        return []
    from robots_lint.sources.python.reader import python_layers

    return python_layers(site, has_routers)


PYTHON_APPS = Framework("a Python application", extends=(EVERY_SITE,), layers=_layers)

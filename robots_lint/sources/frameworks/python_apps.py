"""Django, Flask and FastAPI. Their readers are in sources/python/."""

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Layer
from robots_lint.sources.frameworks.servers import is_an_api, requires_routers


def _layers(site: FrameworkSite) -> list[Layer]:
    is_named = any(name.endswith(".py") for name in site.mentions)
    if is_an_api(site) or (not is_named and site.has_pages_of_its_own):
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

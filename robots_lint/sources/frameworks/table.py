"""The frameworks that need only a few fields."""

from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite, as_strings
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer

_DOCUSAURUS_CONFIG = JsConfig("docusaurus.config", extensions=(".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"))


def _docusaurus_folders(site: FrameworkSite) -> list[str]:
    def folders(value: object) -> list[str]:
        names = as_strings(value)
        # One that is not known may be any folder, but is seldom all there is.
        if isinstance(value, list) and len(names) < len(value):
            return []
        return [site.folder.name_of(name) for name in names or ["static"]]

    return _DOCUSAURUS_CONFIG.decide(site, "staticDirectories", folders)


_DOCUSAURUS_STATIC = StaticFolder("static", ("", "src", "public", "docs"), _docusaurus_folders)


def _docusaurus_layers(site: FrameworkSite) -> Iterator[Layer]:
    yield from _DOCUSAURUS_STATIC.layers(site)
    yield from _DOCUSAURUS_CONFIG.base_path_layers(site, "baseUrl")


ANSIBLE = Framework("Ansible", files=("ansible.cfg", "tasks/main.yml"), view_engines={"templates": "ansible"})
CREATE_REACT_APP = Framework(
    "Create React App",
    packages=("react-scripts",),
    config=JsConfig("craco.config"),
    static=StaticFolder("public", ("", "src", "static")),
)
DJANGO = Framework("Django", files=("manage.py",), view_engines={"jinja2": "jinja", "templates": "django"})
DOCUSAURUS = Framework(
    "Docusaurus",
    packages=("@docusaurus/core",),
    config=_DOCUSAURUS_CONFIG,
    static=_DOCUSAURUS_STATIC,
    layers=_docusaurus_layers,
)
HEXO = Framework("Hexo", packages=("hexo",))
MIDDLEMAN = Framework("Middleman", files=("config.rb",), view_engines={"source": "rails"})
SHOPIFY = Framework("Shopify", files=("layout/theme.liquid",), view_engines={"templates": "shopify"})

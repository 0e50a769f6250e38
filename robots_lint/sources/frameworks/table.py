"""The frameworks that need only a few fields."""

from robots_lint.sources.frameworks.folder import (
    FrameworkSite,
    as_strings,
    as_table,
)
from robots_lint.sources.frameworks.framework import Framework, SiteFile, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.placement import beaten
from robots_lint.sources.source import Serving

_DOCUSAURUS_CONFIG = JsConfig("docusaurus.config", extensions=(".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"))
_GATSBY_CONFIG = JsConfig("gatsby-config")
_GATSBY_PLUGIN = "gatsby-plugin-robots-txt"


def _docusaurus_folders(site: FrameworkSite) -> list[str]:
    def folders(value: object) -> list[str]:
        names = as_strings(value)
        # One that is not known may be any folder, but is seldom all there is.
        if isinstance(value, list) and len(names) < len(value):
            return []
        return [site.folder.name_of(name) for name in names or ["static"]]

    return _DOCUSAURUS_CONFIG.decide(site, "staticDirectories", folders)


def _judge_docusaurus(site: FrameworkSite, file: SiteFile) -> Serving | None:
    return _DOCUSAURUS_CONFIG.judge_base_path(site, "baseUrl") if file.is_static else None


def _judge_gatsby(site: FrameworkSite, file: SiteFile) -> Serving | None:
    def is_plugin(entry: object) -> bool:
        return _GATSBY_PLUGIN in (entry, as_table(entry).get("resolve"))

    # A plugin that is neither installed nor named cannot be among the entries that are not known.
    if not file.is_static or _GATSBY_PLUGIN not in {*site.packages, *_GATSBY_CONFIG.words(site)}:
        return None
    if not _GATSBY_CONFIG.lists(site, "plugins", is_plugin):
        return None
    verdict = beaten(site, _GATSBY_CONFIG.name(site), f"{_GATSBY_PLUGIN} in {{}} overwrites it")
    return verdict._replace(winner="")  # its options are not read, so there is no source to check instead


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
    static=StaticFolder("static", ("", "src", "public", "docs"), _docusaurus_folders),
    judge=_judge_docusaurus,
)
GATSBY = Framework(
    "Gatsby",
    packages=("gatsby",),
    config=_GATSBY_CONFIG,
    static=StaticFolder("static", ("", "src")),
    judge=_judge_gatsby,
)
HEXO = Framework("Hexo", packages=("hexo",))
MIDDLEMAN = Framework("Middleman", files=("config.rb",), view_engines={"source": "rails"})
SHOPIFY = Framework("Shopify", files=("layout/theme.liquid",), view_engines={"templates": "shopify"})

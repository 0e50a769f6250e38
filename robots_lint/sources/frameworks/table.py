"""The frameworks that need only a few fields."""

import re
from collections.abc import Iterator

from robots_lint.sources.environments import Environment
from robots_lint.sources.frameworks.folder import FrameworkSite, as_string, as_table
from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Layer, base_path, under_base_path
from robots_lint.sources.frameworks.settings import span_of
from robots_lint.sources.variable_names import VariableUse

_CRACO = JsConfig("craco.config")
_PUBLIC = StaticFolder("public", ("", "src", "src/public", "static"))


def _sets_public_url(environment: Environment) -> bool:
    deployed = environment.deploy(VariableUse("process.env", "PUBLIC_URL")) if environment.deploy else None
    return bool(environment.setting("PUBLIC_URL") or (deployed and deployed.value))


def _react_app_layers(site: FrameworkSite) -> Iterator[Layer]:
    """`homepage` is where the build is hosted, unless it is relative, a repository, or replaced by PUBLIC_URL."""
    yield from _PUBLIC.layers(site)
    _CRACO.require_valid_syntax(site)
    homepage = as_string(as_table(site.folder.data("package.json")).get("homepage"))
    base = base_path(homepage) if re.match(r"/|https?://(?!github\.com/)", homepage) else ""
    if base and not _sets_public_url(site.environment):
        yield under_base_path("package.json", span_of(site.folder, "package.json", "homepage"), base)


ANSIBLE = Framework("Ansible", files=("ansible.cfg", "tasks/main.yml"), view_engines={"templates": "ansible"})
CREATE_REACT_APP = Framework(
    "Create React App",
    packages=("react-scripts",),
    config=_CRACO,
    static=_PUBLIC,
    layers=_react_app_layers,
)
DJANGO = Framework("Django", files=("manage.py",), view_engines={"jinja2": "jinja", "templates": "django"})
HEXO = Framework("Hexo", packages=("hexo",))
MIDDLEMAN = Framework("Middleman", files=("config.rb",), view_engines={"source": "rails"})
SHOPIFY = Framework("Shopify", files=("layout/theme.liquid",), view_engines={"templates": "shopify"})

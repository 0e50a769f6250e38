"""The frameworks that need only a few fields."""

from robots_lint.sources.frameworks.framework import Framework, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig

ANSIBLE = Framework("Ansible", files=("ansible.cfg", "tasks/main.yml"), view_engines={"templates": "ansible"})
CREATE_REACT_APP = Framework(
    "Create React App",
    packages=("react-scripts",),
    config=JsConfig("craco.config"),
    static=StaticFolder("public", ("", "src", "static")),
)
DJANGO = Framework("Django", files=("manage.py",), view_engines={"jinja2": "jinja", "templates": "django"})
HEXO = Framework("Hexo", packages=("hexo",))
MIDDLEMAN = Framework("Middleman", files=("config.rb",), view_engines={"source": "rails"})
SHOPIFY = Framework("Shopify", files=("layout/theme.liquid",), view_engines={"templates": "shopify"})

"""Which framework a file belongs to."""

import os
import re
from typing import NamedTuple

from robots_lint.files.paths import is_within, shown, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.sources.frameworks.folder import Folder, as_table

HUGO = "Hugo"
JEKYLL = "Jekyll"
ELEVENTY = "Eleventy"
NEXT_JS = "Next.js"
ASTRO = "Astro"
DJANGO = "Django"
RAILS = "Rails"
ANSIBLE = "Ansible"
SHOPIFY = "Shopify"
VITE = "Vite"

DATA_ENDINGS = (".toml", ".yaml", ".yml", ".json")

_BY_PACKAGE = {
    "next": NEXT_JS,
    "astro": ASTRO,
    "@sveltejs/kit": "SvelteKit",
    "nuxt": "Nuxt",
    "gatsby": "Gatsby",
    "@docusaurus/core": "Docusaurus",
    "@11ty/eleventy": ELEVENTY,
    "@angular/core": "Angular",
    "@remix-run/react": "Remix",
    "@react-router/dev": "React Router",
    "react-scripts": "Create React App",
    "hexo": "Hexo",
}
_BY_FILE = {
    "manage.py": DJANGO,
    "config/routes.rb": RAILS,
    "config.rb": "Middleman",
    "artisan": "Laravel",
    "mkdocs.yml": "MkDocs",
    "ansible.cfg": ANSIBLE,
    "tasks/main.yml": ANSIBLE,
    "layout/theme.liquid": SHOPIFY,
}


class Site(NamedTuple):
    folder: Folder
    frameworks: tuple[str, ...]
    packages: dict[str, object]  # with their versions
    scripts: str

    def name_of(self, path: str) -> str:
        return shown(path, self.folder.path)


def find_site(snapshot: Snapshot, path: str, root: str) -> Site | None:
    """The nearest folder above a file that a framework's own files mark."""
    for above in upwards(os.path.dirname(path)):
        if not is_within(above, root):
            break
        site = _site_in(Folder(snapshot, root, above))
        # A Hugo theme is a part of the site that holds it.
        if site.frameworks and os.path.basename(os.path.dirname(above)) != "themes":
            return site
    return None


def _site_in(folder: Folder) -> Site:
    package = as_table(folder.data("package.json")) if folder.has("package.json") else {}
    packages = as_table(package.get("dependencies")) | as_table(package.get("devDependencies"))
    found = [name for dependency, name in _BY_PACKAGE.items() if dependency in packages]
    found += (name for marker, name in _BY_FILE.items() if folder.has(marker))
    if folder.has("composer.json") and "laravel/framework" in folder.text("composer.json"):
        found.append("Laravel")
    if hugo_config(folder) or folder.has("theme.toml"):
        found.append(HUGO)
    if folder.first(("_config",), (".yml", ".yaml")) and not found and not folder.has(".nojekyll"):
        found.append(JEKYLL)
    if "vite" in packages and not found and folder.has("index.html"):
        found.append(VITE)
    return Site(folder, tuple(dict.fromkeys(found)), packages, str(package.get("scripts", "")))


def hugo_config(folder: Folder) -> list[str]:
    """The files of Hugo's main config. One that is only called `config` must show that it is Hugo's."""
    names = [folder.first(("hugo", "config"), DATA_ENDINGS)]
    if names[0].startswith("config") and not (
        re.search(r"(?im)^\W*baseurl\b", folder.text(names[0]))
        and any(map(folder.has, ("layouts", "content", "themes", "archetypes")))
    ):
        names = []
    if folder.has("config/_default"):
        names.append(folder.first(("config/_default/hugo", "config/_default/config"), DATA_ENDINGS))
    return list(filter(None, names))

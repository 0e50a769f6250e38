"""Every framework. To add one, write its module and list its value here."""

from robots_lint.sources.deploy.files import DEPLOY
from robots_lint.sources.frameworks import table
from robots_lint.sources.frameworks.angular import ANGULAR
from robots_lint.sources.frameworks.astro import ASTRO
from robots_lint.sources.frameworks.astro_robots_txt import ASTRO_ROBOTS_TXT
from robots_lint.sources.frameworks.docusaurus import DOCUSAURUS
from robots_lint.sources.frameworks.eleventy import ELEVENTY
from robots_lint.sources.frameworks.framework import Framework
from robots_lint.sources.frameworks.gatsby import GATSBY, GATSBY_ROBOTS_TXT
from robots_lint.sources.frameworks.hugo import HUGO
from robots_lint.sources.frameworks.jekyll import JEKYLL
from robots_lint.sources.frameworks.laravel import LARAVEL
from robots_lint.sources.frameworks.mkdocs import MKDOCS
from robots_lint.sources.frameworks.next import NEXT_JS
from robots_lint.sources.frameworks.next_sitemap import NEXT_SITEMAP
from robots_lint.sources.frameworks.nuxt import NUXT
from robots_lint.sources.frameworks.nuxt_robots import NUXT_ROBOTS
from robots_lint.sources.frameworks.other_plugins import OTHER_PLUGINS
from robots_lint.sources.frameworks.python_apps import PYTHON_APPS
from robots_lint.sources.frameworks.rails import RAILS
from robots_lint.sources.frameworks.servers import (
    BUILD_SCRIPTS,
    EDGE_CODE,
    NODE_APPS,
    SERVICE,
    UNREAD_CODE,
    WEB_SERVERS,
)
from robots_lint.sources.frameworks.sphinx import SPHINX
from robots_lint.sources.frameworks.sveltekit import SVELTEKIT
from robots_lint.sources.frameworks.tanstack import TANSTACK_START
from robots_lint.sources.frameworks.vite import REACT_ROUTER, REMIX, VITE
from robots_lint.sources.frameworks.vite_sitemap import VITE_SITEMAP
from robots_lint.sources.frameworks.vitepress import VITEPRESS

# Where several share a folder and have a use for the same file, the first one decides.
FRAMEWORKS: list[Framework] = [
    DEPLOY,
    EDGE_CODE,
    WEB_SERVERS,
    BUILD_SCRIPTS,
    NODE_APPS,
    PYTHON_APPS,
    NEXT_JS,
    NEXT_SITEMAP,
    ASTRO,
    ASTRO_ROBOTS_TXT,
    SVELTEKIT,
    NUXT,
    NUXT_ROBOTS,
    GATSBY,
    GATSBY_ROBOTS_TXT,
    DOCUSAURUS,
    ELEVENTY,
    ANGULAR,
    REMIX,
    REACT_ROUTER,
    TANSTACK_START,
    table.CREATE_REACT_APP,
    table.HEXO,
    table.DJANGO,
    RAILS,
    table.MIDDLEMAN,
    LARAVEL,
    table.ANSIBLE,
    table.SHOPIFY,
    HUGO,
    JEKYLL,
    VITE,
    # Docs come after any application in their folder.
    MKDOCS,
    SPHINX,
    VITEPRESS,
    VITE_SITEMAP,
    OTHER_PLUGINS,
    SERVICE,
    UNREAD_CODE,
]

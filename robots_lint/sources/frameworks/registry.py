"""Every framework. To add one, write its module and list its value here."""

from robots_lint.sources.deploy.files import DEPLOY
from robots_lint.sources.frameworks import table
from robots_lint.sources.frameworks.angular import ANGULAR
from robots_lint.sources.frameworks.astro import ASTRO
from robots_lint.sources.frameworks.eleventy import ELEVENTY
from robots_lint.sources.frameworks.framework import Framework
from robots_lint.sources.frameworks.hugo import HUGO
from robots_lint.sources.frameworks.jekyll import JEKYLL
from robots_lint.sources.frameworks.next import NEXT_JS
from robots_lint.sources.frameworks.next_sitemap import NEXT_SITEMAP
from robots_lint.sources.frameworks.nuxt import NUXT
from robots_lint.sources.frameworks.sveltekit import SVELTEKIT
from robots_lint.sources.frameworks.vite import REACT_ROUTER, REMIX, VITE

# Where several share a folder and have a use for the same file, the first one decides.
FRAMEWORKS: list[Framework] = [
    DEPLOY,
    NEXT_JS,
    NEXT_SITEMAP,
    ASTRO,
    SVELTEKIT,
    NUXT,
    table.GATSBY,
    table.DOCUSAURUS,
    ELEVENTY,
    ANGULAR,
    REMIX,
    REACT_ROUTER,
    table.CREATE_REACT_APP,
    table.HEXO,
    table.DJANGO,
    table.RAILS,
    table.MIDDLEMAN,
    table.LARAVEL,
    table.MKDOCS,
    table.ANSIBLE,
    table.SHOPIFY,
    HUGO,
    JEKYLL,
    VITE,
]

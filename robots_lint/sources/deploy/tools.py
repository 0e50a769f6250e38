"""The programs that build a site: how each is started, and which variables it loads or sets by itself."""

import re
from typing import NamedTuple

from robots_lint.sources.deploy.commands import DeployCommand, locate
from robots_lint.sources.deploy.shell import option
from robots_lint.sources.frameworks.folder import FrameworkSite


class BuildTool(NamedTuple):
    marks: tuple[str, ...]  # packages, or names of frameworks, that show a site to use it
    command: str  # a pattern for the start of the command that builds
    env_files: tuple[str, ...] = ()  # the first that has a variable wins
    fills_process_env: bool = True  # from those files; otherwise only `import.meta.env` gets them
    public_prefix: str = ""  # `import.meta.env` has only the variables that start with it
    own_variables: str = "NODE_ENV"  # a pattern for those that it sets itself
    # A program is run by the build, and not for each request, if its code matches the first and not the second.
    static_code: str = ""
    dynamic_code: str = ""
    config_key: str = ""  # under which its config gives variables that it writes into the code
    serves_static_folder: bool = False  # as it is after the build, which does not copy it


_VITE_FILES = (".env.{mode}.local", ".env.{mode}", ".env.local", ".env")
_NEXT_FILES = (".env.production.local", ".env.local", ".env.production", ".env")

NEXT_SITEMAP_TOOL = BuildTool(("next-sitemap",), "next-sitemap", _NEXT_FILES)
HUGO_TOOL = BuildTool(("Hugo",), r"hugo(?: build)?(?: -|$)", own_variables="HUGO_VERSION")
JEKYLL_TOOL = BuildTool(("Jekyll",), r"jekyll b(?:uild)?\b")

# The first that a site has a mark of is its tool.
_TOOLS = (
    BuildTool(
        ("next",),
        r"next build|next-on-pages|opennextjs-cloudflare build",
        _NEXT_FILES,
        own_variables=r"NODE_ENV|_*NEXT_(?!PUBLIC_)\w+|TURBOPACK",
        static_code=r"\A(?![\s\S]*\b(?:GET|getServerSideProps|middleware|NextResponse)\b)|force-static",
        dynamic_code=r"force-dynamic|next/headers|\brevalidate\b|\bconnection\(|no-?[sS]tore",
        config_key="env",
        serves_static_folder=True,
    ),
    BuildTool(
        ("astro",),
        "astro build",
        _VITE_FILES,
        fills_process_env=False,
        dynamic_code=r"prerender *= *false|output: *.server",
    ),
    BuildTool(("nuxt",), r"nux[ti] (?:build|generate)", (".env",), static_code="(?!)"),
    BuildTool(("gatsby",), "gatsby build", (".env.production",), own_variables=r"NODE_ENV|gatsby_\w+"),
    BuildTool(
        ("@docusaurus/core",),
        "docusaurus (?:build|deploy)",
        own_variables=r"(?:NODE|BABEL)_ENV|DOCUSAURUS_\w+",
    ),
    BuildTool(
        ("@11ty/eleventy",), r"eleventy(?!.* --(?:serve|watch))", own_variables=r"ELEVENTY_(?!ENV|PROD)\w+"
    ),
    BuildTool(("react-scripts",), "(?:react-scripts|craco) build", _NEXT_FILES),
    BuildTool(("@angular/core",), r"ng b(?:uild)?\b"),
    HUGO_TOOL,
    JEKYLL_TOOL,
    BuildTool(
        ("@sveltejs/kit", "vite"),
        "(?:vite|remix vite:|react-router) ?build",
        _VITE_FILES,
        fills_process_env=False,
        public_prefix="VITE_",
        static_code=r"prerender *= *true",
    ),
)


def tool_of(site: FrameworkSite) -> BuildTool | None:
    marks = {*site.packages, *(framework.name for framework in site.frameworks)}
    return next((tool for tool in _TOOLS if not marks.isdisjoint(tool.marks)), None)


def script_tool(path: str) -> BuildTool:
    """For a script of the site's own, by its path as a command gives it."""
    return BuildTool((), rf".* {re.escape(path)}(?: |$)", own_variables="")


def builds_site(tool: BuildTool, command: DeployCommand, folder: str) -> bool:
    if not re.match(tool.command, command.line):
        return False
    source = option(command.words, "-s", "--source", "--root") or ""
    # Jekyll can read its config in one folder, and its pages in another.
    return locate(command.folder, source) == folder or (tool is JEKYLL_TOOL and command.folder == folder)

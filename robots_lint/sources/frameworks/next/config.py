"""What next.config and the build's commands say of a Next.js site."""

from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.js_config import JsConfig

NAME = "Next.js"
CONFIG_EXTENSIONS = (".js", ".mjs", ".ts", ".mts")
CONFIG = JsConfig(
    "next.config",
    extensions=CONFIG_EXTENSIONS,
    arguments=("phase-production-build", {"defaultConfig": {}}),
)
_PAGE_EXTENSIONS = ("tsx", "ts", "jsx", "js")


def is_export(site: FrameworkSite) -> bool:
    """A static export has no middleware, redirects or rewrites."""
    return CONFIG.decide(site, "output", lambda output: output == "export")


def has_page_extension(site: FrameworkSite, name: str) -> bool:
    extension = name.rpartition("/")[2].partition(".")[2]
    return CONFIG.lists(site, "pageExtensions", lambda item: item == extension, default=_PAGE_EXTENSIONS)


def may_have_page_extension(site: FrameworkSite, name: str) -> bool:
    try:
        return has_page_extension(site, name)
    except CannotTell:
        return True


def router_folder(site: FrameworkSite, router: str) -> str:
    """Of "app" or "pages". The one in src/ counts only where the other is missing."""
    return router if site.folder.has_folder(router) else f"src/{router}"


def build_script(site: FrameworkSite) -> str:
    """The commands that the deploy runs, one a line. Where the build is not among them, any script counts."""
    from robots_lint.sources.deploy.deployments import build_commands

    if NAME not in site.memo:
        lines = [" ".join(command.words) for command in build_commands(site, site.environment.name)]
        is_in_sight = any(line.startswith("next build") for line in lines)
        site.memo[NAME] = "\n".join(lines if is_in_sight else [site.scripts, *lines]).strip()
    return str(site.memo[NAME])

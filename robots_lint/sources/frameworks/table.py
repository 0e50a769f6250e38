"""The frameworks that serve one folder as it stands, and what else in each can make /robots.txt."""

from typing import NamedTuple

from robots_lint.sources.frameworks.detection import ASTRO, NEXT_JS, RAILS, VITE


class Framework(NamedTuple):
    static: str
    config: str  # without its ending
    misplaced: tuple[str, ...] = ("", "src", "static")  # folders where a robots.txt is a slip
    moves_static: str = ""  # a pattern: in the config, it means that other folders may be served
    base_path: str = ""  # the key that puts the site under a path
    # Patterns for the names of programs and views. The static file beats one, or loses to the other.
    beats: str = ""
    loses_to: str = ""
    routes: str = ""  # a pattern for the handlers that answer /robots.txt, where it is not one of those two
    rivals: tuple[str, ...] = ()  # the names to look for, without their endings


FRAMEWORKS = {
    NEXT_JS: Framework(
        "public",
        "next.config",
        base_path="basePath",
        beats=r"(src/)?app/(robots\.\w+|(\([^/]+\)/)*robots\.txt/route\.\w+)",
        rivals=("app/robots", "src/app/robots"),
    ),
    ASTRO: Framework(
        "public",
        "astro.config",
        moves_static="publicDir|srcDir|root",
        base_path="base",
        loses_to=r"src/pages/robots\.txt\.\w+",
        rivals=("src/pages/robots.txt",),
    ),
    "SvelteKit": Framework(
        "static",
        "svelte.config",
        ("", "src", "public"),
        "files",
        "base",
        beats=r"src/routes/(\([^/]+\)/)*robots\.txt/\+server\.\w+",
        routes=r"src/routes/(\([^/]+\)/|\[.+\]/)*robots\.txt(/\+server|/index)?\.\w+",  # also before version 1
    ),
    "Nuxt": Framework(
        "public",
        "nuxt.config",
        ("", "src"),
        "dir|srcDir|publicAssets",
        "baseURL",
        beats=r"server/routes/robots\.txt(\.get)?\.\w+",
    ),
    "Gatsby": Framework("static", "gatsby-config", ("", "src")),
    "Docusaurus": Framework(
        "static", "docusaurus.config", ("", "src", "public", "docs"), "staticDirectories", "baseUrl"
    ),
    VITE: Framework("public", "vite.config", moves_static="publicDir|root|targets"),
    "Remix": Framework(
        "public", "vite.config", ("", "app"), "publicDir", routes=r"(?!app/routes/robots\.txt\.\w+$).+"
    ),
    "React Router": Framework("public", "vite.config", ("", "app"), "publicDir"),
    "Create React App": Framework("public", "craco.config"),
    "MkDocs": Framework("docs", "mkdocs", ("",), "docs_dir|site_dir|hooks"),
    RAILS: Framework("public", "", ("",), beats=r"app/views/.+"),
    "Laravel": Framework("public", "", ("",), beats=r"resources/views/.+"),
}

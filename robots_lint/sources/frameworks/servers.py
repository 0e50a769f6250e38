"""What can take /robots.txt in any site, whatever its framework. The readers are in sources/servers/."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from robots_lint.files.paths import is_within, shown
from robots_lint.sources.deploy.files import folders_above
from robots_lint.sources.frameworks.folder import (
    CODE_EXTENSIONS,
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_string,
    as_table,
)
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Layer, may_intercept

# A Gemfile is no such mark, since a folder of docs has one too.
_SERVICE_MARKS = ("go.mod", "composer.json", "config.ru", "Cargo.toml", "mix.exs")
_NODE_SERVERS = ("express", "hono", "fastify")
_USUAL_ENTRIES = [
    f"{folder}{stem}"
    for folder in ("", "src/", "server/", "src/server/")
    for stem in ("server", "app", "index", "main")
]
_PROJECT_FILES = ("vercel.json", "netlify.toml", "firebase.json")
_EDGE_MARKS = ("middleware.ts", "middleware.js", "functions", "netlify", "netlify.toml", "vercel.json")
_MOST_ENTRIES = 4  # that are tried
_REQUIREMENTS = ("requirements.txt", "pyproject.toml", "Pipfile", "requirements/base.txt")
_SIGNS_OF_A_SITE = "robots-lint.toml templates views static public www".split()
_SENDS_PAGES = re.compile(rb"(?i)static|FileServer|ServeDir|send_?file|send_from|render|\.html|proxy\w*\(")


def _is_a_service(folder: FrameworkFolder) -> bool:
    """Its routes say nothing of the site around it. At the root it can serve every folder, so it is no mark."""
    if folder.path == folder.root:
        return False
    return bool(folder.first(_SERVICE_MARKS)) or _has_node_server(folder) or requires_routers(folder)


def _has_node_server(folder: FrameworkFolder) -> bool:
    if not folder.has("package.json"):
        return False
    dependencies = as_table(as_table(folder.data("package.json")).get("dependencies"))
    return any(package in dependencies for package in _NODE_SERVERS)


def server_entries(folder: FrameworkFolder) -> list[str]:
    """The files that can start the server, the likeliest first. A compiled one stands for its source."""
    if not _has_node_server(folder):
        return []
    package = as_table(folder.data("package.json"))
    scripts = as_table(package.get("scripts"))
    commands = [
        as_string(scripts.get("start")),
        as_string(package.get("main")),
        as_string(scripts.get("dev")),
    ]
    stems = [re.sub(r"\.[cm]?[jt]sx?$", "", word).removeprefix("./") for word in " ".join(commands).split()]
    stems = [re.sub("^(?:dist|build)/", "src/", stem) for stem in stems if not stem.startswith(("/", "."))]
    names = (folder.first([stem], SCRIPT_EXTENSIONS) for stem in (*stems, *_USUAL_ENTRIES))
    return list(dict.fromkeys(filter(None, names)))[:_MOST_ENTRIES]


def requires_routers(folder: FrameworkFolder) -> bool:
    """Whether it needs Flask, FastAPI or one of their kind, which have no file of their own to be known by."""
    codes = (folder.text(name) for name in _REQUIREMENTS if folder.has(name))
    return any(re.search(r"(?i)\b(?:flask|quart|fastapi|starlette)\b", code) for code in codes)


def is_an_api(site: FrameworkSite) -> bool:
    """A service with no pages, beside a site that has a robots.txt, has a host of its own."""
    folder = site.folder
    if site.frameworks != [SERVICE] or not site.mentions or any(map(folder.has, _SIGNS_OF_A_SITE)):
        return False
    if any(_SENDS_PAGES.search(folder.read(name)) for name in {*site.mentions, *server_entries(folder)}):
        return False
    # That module imports the registry, which imports this one.
    from robots_lint.sources.names import is_in_sample_folder, may_be_source

    paths = folder.snapshot.listing(site.searched or folder.path, may_be_source)
    sources = [path for path in paths if not is_in_sample_folder(shown(path, folder.root))]
    return bool(sources) and not any(is_within(path, folder.path) for path in sources)


def _node_app_layers(site: FrameworkSite) -> Iterator[Layer]:
    if is_an_api(site):
        return
    if _has_node_server(site.folder):
        from robots_lint.sources.servers.node_apps import app_layers

        yield from app_layers(site)


def _build_script_layers(site: FrameworkSite) -> Iterator[Layer]:
    for name in re.findall(r"(?:node|tsx) (\.\./\S+)", site.scripts):  # as in a workspace
        if "robots.txt" in site.folder.text(name):
            yield may_intercept(
                name, None, f"package.json runs {name}, which names robots.txt and is not read"
            )
    if any(name.endswith((*SCRIPT_EXTENSIONS, ".py", "package.json")) for name in site.mentions):
        from robots_lint.sources.servers.build_scripts import script_layers

        yield from script_layers(site)


def published_file(site: FrameworkSite, *names: str) -> str:
    """The first of these that is at the top of what is uploaded, where hosts look for some of their settings."""
    folders = ["public", "static", "src"]
    with suppress(CannotTell):  # the framework reports that
        folders = site.static_folders() or folders
    return site.folder.first([posixpath.join(folder, name) for folder in (*folders, "") for name in names])


def _host_files(site: FrameworkSite) -> list[str]:
    """They can take /robots.txt without naming it."""
    folder = site.folder
    names = [
        folder.name_of(os.path.join(path, name)) for path in folders_above(folder) for name in _PROJECT_FILES
    ]
    return [name for name in (published_file(site, "_redirects"), *names) if name and folder.has_file(name)]


def _edge_layers(site: FrameworkSite) -> Iterator[Layer]:
    worker = published_file(site, "_worker.js", "_worker.js/index.js")
    if worker or any(map(site.folder.has, _EDGE_MARKS)):
        from robots_lint.sources.servers.edge import edge_layers

        yield from edge_layers(site, worker)


def _web_server_layers(site: FrameworkSite) -> Iterator[Layer]:
    names = dict.fromkeys((*site.mentions, *site.outside_mentions, *_host_files(site)))
    configs = [name for name in names if not name.endswith(CODE_EXTENSIONS)]
    is_a_bare_image = not site.frameworks and site.folder.has("Dockerfile") and site.folder.has("robots.txt")
    function = site.folder.first(["functions/robots.txt"], SCRIPT_EXTENSIONS)  # of Cloudflare Pages
    if not (configs or is_a_bare_image or function):
        return
    from robots_lint.sources.servers import apache, caddy, evidence, hosts, nginx

    if function:
        yield evidence.takes_the_url(site, function, (0, 0), "a function")
    if is_a_bare_image:
        yield from nginx.image_layers(site)
    for name in configs:
        own_name = posixpath.basename(name)
        if evidence.is_staging_config(site, name):
            continue
        if own_name in (*_PROJECT_FILES, "_redirects"):
            yield from hosts.host_layers(site, name)
        elif "caddy" in own_name.lower():
            yield from caddy.caddy_layers(site, name)
        else:
            yield from nginx.nginx_layers(site, name)
            if not own_name.endswith((".sh", ".yml", ".yaml")):
                yield from apache.apache_layers(site, name)
        if own_name.endswith((".yml", ".yaml", ".toml", ".config", "config.json")):
            yield from hosts.other_layers(site, name)


def _unread_code_layers(site: FrameworkSite) -> Iterator[Layer]:
    names = [name for name in site.mentions if name.endswith(CODE_EXTENSIONS) and name not in site.explained]
    if names and not is_an_api(site):
        from robots_lint.sources.servers.code import route_layers

        yield from route_layers(site)


SERVICE = Framework("its server", detect=_is_a_service, is_fallback=True)
EDGE_CODE = Framework("a host's edge code", extends=(EVERY_SITE,), layers=_edge_layers)
WEB_SERVERS = Framework("a web server", extends=(EVERY_SITE,), layers=_web_server_layers)
NODE_APPS = Framework(
    "a Node server", extends=(EVERY_SITE,), words=("express-robots",), layers=_node_app_layers
)
BUILD_SCRIPTS = Framework("a build script", extends=(EVERY_SITE,), layers=_build_script_layers)
UNREAD_CODE = Framework(
    "a route",
    extends=(EVERY_SITE,),
    is_fallback=True,
    words=("http.FileServer", '.Static("'),
    layers=_unread_code_layers,
)

"""The code that a host runs before it looks for a file: on Vercel, Cloudflare Pages and Netlify."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    DataTable,
    FrameworkSite,
    as_list,
    as_string,
    as_table,
)
from robots_lint.sources.frameworks.layers import Layer, Stage
from robots_lint.sources.frameworks.servers import published_file, server_entries
from robots_lint.sources.middleware.layers import (
    Middleware,
    exported_config,
    matcher_covers,
    middleware_layers,
)
from robots_lint.sources.middleware.patterns import match_glob, match_path, match_regex
from robots_lint.sources.redirects import tables_in
from robots_lint.sources.source import Doubt

_FOR_ANY_NAME = re.compile(r"\[\[?\w+\]\]?\.[jt]sx?")  # as in functions/[[path]].ts
_STAR = re.compile(r"(\([^()]*\)\*?|:\w+\*|\}\*)|\*+")  # the group has those that repeat something


def edge_layers(site: FrameworkSite, worker: str) -> Iterator[Layer]:
    for middleware in (*_on_vercel(site), *_on_cloudflare(site, worker), *_on_netlify(site)):
        for layer in middleware_layers(site, middleware):
            yield layer._replace(stage=Stage.HOST)


def _on_vercel(site: FrameworkSite) -> Iterator[Middleware]:
    """In Next.js the file is the framework's own, and a Node server can have a module of that name."""
    folder = site.folder
    if "next" in site.packages or (server_entries(folder) and not folder.has("vercel.json")):
        return
    named = as_string(as_table(as_table(folder.data("vercel.json")).get("proxy")).get("entrypoint"))
    name = folder.first([folder.name_of(named or "middleware.ts"), "middleware.js"])
    if re.search(r"(?:export|as)\s+default\b", folder.text(name)):
        yield Middleware(name, "callNext", ("default",), covers=matcher_covers)


def _on_cloudflare(site: FrameworkSite, worker: str) -> Iterator[Middleware]:
    """With a _worker.js, the folder of functions is ignored."""
    folder = site.folder
    if worker:
        yield Middleware(worker, "callWorker", ("default",), covers=_routes_cover)
    elif folder.has_folder("functions"):
        routes = [f"functions/{name}" for name in folder.names("functions") if _FOR_ANY_NAME.fullmatch(name)]
        for name in filter(None, [folder.first(["functions/_middleware"], SCRIPT_EXTENSIONS), *routes]):
            yield Middleware(name, "callPagesFunction", ("onRequestGet", "onRequest"), covers=_routes_cover)


def _routes_cover(site: FrameworkSite, name: str) -> bool:
    routes = as_table(site.folder.data(published_file(site, "_routes.json")))
    included, excluded = (
        any(match_glob(as_string(glob)).is_match for glob in as_list(routes.get(key)))
        for key in ("include", "exclude")
    )
    return not routes or (included and not excluded)


def _on_netlify(site: FrameworkSite) -> Iterator[Middleware]:
    config = as_table(site.folder.data("netlify.toml"))
    own_folder = as_string(as_table(config.get("build")).get("edge_functions"))
    folder = site.folder.name_of(own_folder or "netlify/edge-functions")
    for entry in site.folder.names(folder) if site.folder.has_folder(folder) else ():
        function = posixpath.splitext(entry)[0]
        stems = [posixpath.join(folder, function) + end for end in ("", f"/{function}", "/index")]
        declared = [one for one in tables_in(config.get("edge_functions")) if one.get("function") == function]
        if name := site.folder.first(stems, SCRIPT_EXTENSIONS):
            yield Middleware(name, "callNetlify", ("default",), covers=partial(_is_declared, declared))


def _is_declared(in_toml: list[DataTable], site: FrameworkSite, name: str) -> bool | None:
    """Whether netlify.toml or the function's own `config` gives it /robots.txt."""
    own = exported_config(site, name) if "config" in site.folder.text(name) else []
    found = {_declaration_covers(declaration) for declaration in (*in_toml, *own)}
    return True if True in found else None if None in found else False


def _declaration_covers(declaration: object) -> bool | None:
    if isinstance(declaration, Doubt):
        return None
    table = as_table(declaration)
    included = _matches(table.get("path"), table.get("pattern"))
    excluded = _matches(table.get("excludedPath"), table.get("excludedPattern"))
    if True in excluded or not included - {False}:
        return False
    is_for_some = "method" in table or "header" in table
    return True if True in included and None not in excluded and not is_for_some else None


def _matches(paths: object, regexes: object) -> set[bool | None]:
    """Each is a pattern or a list of them. A path is a URLPattern, in which a star of its own is any text."""
    found: set[bool | None] = set()
    for patterns, is_path in ((paths, True), (regexes, False)):
        for pattern in patterns if isinstance(patterns, list) else filter(None, [patterns]):
            if not isinstance(pattern, str):
                found.add(None)
            elif is_path:
                source = _STAR.sub(lambda star: star[1] or "(.*)", pattern)
                found.add(match_path(source, ROBOTS_PATH).is_match)
            else:
                found.add(match_regex(pattern).is_match)
    return found

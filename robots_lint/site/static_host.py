"""What a static host adds to a folder's files: headers, redirects, and servers beside it."""

import os
from collections.abc import Iterator

from robots_lint.files.decoding import to_text
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB
from robots_lint.protocol.urls import web_host
from robots_lint.site.folder import SiteFolder
from robots_lint.site.headers import read_headers_file
from robots_lint.site.model import SCRIPT, OpenRoute, Site, is_content
from robots_lint.site.patterns import EVERY_PATH, host_pattern

LARGEST_SETTINGS = MIB

# Signs of a server or of rewrites that are not read, and that can answer any URL.
_SERVERS_INSIDE = (
    "_worker.js",
    "_worker.js/index.js",
    "_routes.json",
    "index.php",
    "staticwebapp.config.json",
)
_SERVERS_BESIDE = ("functions", "netlify/functions", "netlify/edge-functions", ".netlify/v1", "server")
_REWRITES_INSIDE = (".htaccess", "web.config")
_REWRITES_BESIDE = ("vercel.json", "netlify.toml", "firebase.json")
_REWRITE_WORDS = ("rewrite", "redirect", '"routes"')


def with_host_settings(site: Site, folder: SiteFolder) -> Site:
    host = web_host(site.origins[0]) if site.origins else None
    headers = folder.find(f"{folder.prefix}/_headers")
    if headers:
        rules = read_headers_file(_text(folder, headers), shown(headers), host or "")
        site = site._replace(noindex_rules=list(rules))
    routes: list[OpenRoute] = []
    if redirects := folder.find(f"{folder.prefix}/_redirects"):
        routes += read_redirects_file(_text(folder, redirects))
    if _is_single_page_app(site):
        routes.append(OpenRoute(EVERY_PATH, is_page=True))
    # A folder with no home page holds the static files of an application.
    is_whole_site = site.follow(site.home) in site.pages and not _may_have_a_server(folder)
    return site._replace(routes=routes, is_complete=site.is_complete and is_whole_site)


def read_redirects_file(text: str) -> Iterator[OpenRoute]:
    """The `_redirects` of Netlify and Cloudflare Pages."""
    for words in map(str.split, text.splitlines()):
        if len(words) > 1 and words[0].startswith("/") and not words[-1].startswith("4"):
            is_page = words[1].startswith("/") and words[1].endswith((".html", "/"))
            # Netlify ignores a trailing slash.
            bare = words[0].removesuffix("/*").removesuffix("/")
            for path in dict.fromkeys([words[0], bare, bare + "/"]):
                yield OpenRoute(host_pattern(path), is_page)


def _text(folder: SiteFolder, file: str) -> str:
    return to_text(folder.snapshot.read(file, LARGEST_SETTINGS, "a host's settings"), shown(file))


def _is_single_page_app(site: Site) -> bool:
    """Its host answers every URL with one page, whose script draws the rest."""
    with_scripts = [
        path for path, page in site.pages.items() if SCRIPT in page.needs and is_content(path, page)
    ]
    return with_scripts == [site.follow(site.home)] or site.follow(site.home + "200.html") in site.pages


def _may_have_a_server(folder: SiteFolder) -> bool:
    snapshot, above = folder.snapshot, os.path.dirname(folder.path)
    if any(folder.find(f"{folder.prefix}/{name}") for name in _SERVERS_INSIDE):
        return True
    if any(snapshot.is_folder(os.path.join(above, name)) for name in _SERVERS_BESIDE):
        return True
    files = [os.path.join(folder.path, name) for name in _REWRITES_INSIDE]
    files += (os.path.join(above, name) for name in _REWRITES_BESIDE)
    texts = (_text(folder, file).lower() for file in files if snapshot.is_file(file))
    return any(word in text for text in texts for word in _REWRITE_WORDS)

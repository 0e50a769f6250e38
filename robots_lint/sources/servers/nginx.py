"""What an nginx config does with /robots.txt, where it names that."""

import posixpath
import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, turns_away
from robots_lint.sources.names import ROBOTS_TXT
from robots_lint.sources.servers.directives import ServerDirective, read_nginx
from robots_lint.sources.servers.evidence import (
    code_of,
    is_built,
    is_for_other_sites,
    label_of,
    names_the_url,
    plain_files,
    robots_files,
    sends_file,
    takes_the_url,
)

# The config can be a part of another file, such as a Kubernetes manifest.
_START = re.compile(
    r"(?m)^[ \t]*(?:(?:server|http)\s{0,9}\{|location [^\n{]{1,300}\{|rewrite [^\n;]{1,300};)"
)
_PASSES = ("proxy_pass", "fastcgi_pass", "uwsgi_pass", "scgi_pass", "grpc_pass")
_ANSWERS = re.compile(r"return|echo|js_content|content_by_lua\w*|internal")
_TEXT_FILES = re.compile(r"\\\.(?:txt|\((?:\?:)?(?:[\w?]+\|)*txt(?:\|[\w?]+)*\))\$")
_COPIED_TO_NGINX = re.compile(r"(?im)^COPY +(?:\./)?([\w-][\w./-]*) +/usr/share/nginx/html/?\s*$")


def nginx_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    text = code_of(site, name)
    start = _START.search(text)
    if start is None:
        return
    root = read_nginx(text, start.start())
    # A file that is included in a server block has none of its own.
    for server in [root, *(block for block in root.walk() if block.name == "server" and block.block)]:
        is_only_a_redirect = bool(server.all("return"))
        if not is_only_a_redirect and not is_for_other_sites(site, server.values("server_name")):
            yield from _server_layers(site, name, server)


def _server_layers(site: FrameworkSite, name: str, server: ServerDirective) -> Iterator[Layer]:
    location = _chosen_location(server)
    blocks = [server, *(location or server).all("location"), *filter(None, [location])]
    for block in [*blocks, *_locations(server, "/")]:
        for step in block.all("rewrite", "if"):
            if layers := _step_layers(site, name, step, is_for_the_url=block is location):
                yield from layers
                return
    if location:
        yield from _location_layers(site, name, server, location)


def _step_layers(
    site: FrameworkSite, name: str, step: ServerDirective, *, is_for_the_url: bool
) -> list[Layer]:
    if step.name == "rewrite":
        pattern, target = [*step.arguments, "", ""][:2]
        if not (is_for_the_url or names_the_url(pattern)) or target == "/robots.txt":
            return []
        if "://" in target:
            return [takes_the_url(site, name, step.span, "a redirect")]
        return sends_file(site, name, step.span, "a rewrite", target)
    condition = [word.strip("()\"'") for word in step.arguments if word.strip("()")]
    is_negated = any(word.startswith("!") for word in condition)
    if not is_negated and is_for_other_sites(site, condition[2:]):
        return []
    is_for_the_url = is_for_the_url or (not is_negated and any(map(names_the_url, condition)))
    rewrites = any(names_the_url(pattern) for pattern in step.values("rewrite")[:1])
    if rewrites or (is_for_the_url and step.all("return", "rewrite")):
        return [takes_the_url(site, name, step.span, "a condition")]
    return []


def _locations(server: ServerDirective, path: str) -> list[ServerDirective]:
    return [location for location in server.all("location") if location.arguments == [path]]


def _chosen_location(server: ServerDirective) -> ServerDirective | None:
    """The location that nginx picks, if that names robots.txt: `=`, then `^~`, then a regex, then a prefix."""
    nested = [inner for outer in _locations(server, "/") for inner in outer.all("location")]
    ranked = []
    for location in (*nested, *server.all("location")):
        written = "".join(location.arguments)
        is_regex = written.startswith("~")
        is_named = names_the_url(written)
        if is_named or (is_regex and _TEXT_FILES.fullmatch(written.lstrip("~*"))):
            rank = (not written.startswith("="), not written.startswith("^~"), not is_regex)
            ranked.append((rank, location if is_named else None))
    return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _location_layers(
    site: FrameworkSite, name: str, server: ServerDirective, location: ServerDirective
) -> list[Layer]:
    is_denied = "all" in location.values("deny") and "all" not in location.values("allow")
    if is_denied or any(_ANSWERS.fullmatch(inner.name) for inner in location.block):
        return [takes_the_url(site, name, location.span, "a location")]
    if upstreams := location.values(*_PASSES):
        if upstreams[0].removesuffix("/robots.txt").rstrip("/") in _application(server):
            return []
        return [takes_the_url(site, name, location.span, "a location")]
    path = _file_path(server, location)
    falls_through = bool(location.all("try_files", "include", "error_page"))
    if posixpath.basename(path) != ROBOTS_TXT:
        return sends_file(site, name, location.span, "a location", path)
    if falls_through and not plain_files(site):
        return []
    if not falls_through and _application(server) and not _may_be_on_disk(site, path):
        reason = f"{label_of(site, name)} has nginx look for a file and never ask the application, so it answers 404"
        advice = "delete this location, or have it fall back to the application with try_files"
        return [turns_away(name, location.span, reason, advice, stage=Stage.HOST)]
    if all(_is_rendered(file) for file in plain_files(site)):
        return []
    return sends_file(site, name, location.span, "a location", path)


def _file_path(server: ServerDirective, location: ServerDirective) -> str:
    """Where on the server's disk it looks first."""
    if alias := location.values("alias"):
        is_folder_or_match = alias[0].endswith(("/", "$1"))
        return posixpath.join(posixpath.dirname(alias[0]), ROBOTS_TXT) if is_folder_or_match else alias[0]
    root = [*location.values("root"), *server.values("root"), ""][0]
    tried = [*location.values("try_files"), "$uri"][0]
    return root.rstrip("/") + re.sub(r"/?\$(?:uri|1)\b", "/robots.txt", tried)


def _application(server: ServerDirective) -> set[str]:
    """The upstreams that get a request for which there is no location."""
    blocks = _locations(server, "/")
    for fallback in [words[-1] for block in blocks if (words := block.values("try_files"))]:
        if ".php" in fallback:
            blocks += [
                location for location in server.all("location") if "php" in "".join(location.arguments)
            ]
        blocks += _locations(server, fallback)
    return {upstream.rstrip("/") for block in blocks for upstream in block.values(*_PASSES)}


def _is_rendered(name: str) -> bool:
    """Ansible's templates become files."""
    return not {"templates", "views"}.isdisjoint(name.split("/")) and not name.endswith(".j2")


def _may_be_on_disk(site: FrameworkSite, path: str) -> bool:
    has_folder = path != "/robots.txt"
    return (has_folder and is_built(site)) or not all(map(_is_rendered, robots_files(site)))


def image_layers(site: FrameworkSite) -> Iterator[Layer]:
    """An nginx image that is given one folder, while the only robots.txt is beside it."""
    text = code_of(site, "Dockerfile")
    copy = _COPIED_TO_NGINX.search(text)
    is_all_that_is_copied = text.count("/usr/share/nginx/html") == 1 and "robots" not in text
    if not copy or not is_all_that_is_copied or not site.folder.has_folder(copy[1]):
        return
    if plain_files(site) == [ROBOTS_TXT] and not site.mentions and not site.folder.has("package.json"):
        folder = copy[1].rstrip("/")
        reason = f"{label_of(site, 'Dockerfile')} gives nginx only the files in {folder}/"
        yield turns_away(
            "Dockerfile", copy.span(1), reason, f"move robots.txt into {folder}/", stage=Stage.HOST
        )

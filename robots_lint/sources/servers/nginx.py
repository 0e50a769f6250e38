"""What an nginx config does with /robots.txt, where it names that."""

import posixpath
import re
from collections.abc import Iterator

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, turns_away
from robots_lint.sources.names import is_in_template_folder
from robots_lint.sources.servers.directives import ServerDirective, read_nginx
from robots_lint.sources.servers.evidence import (
    code_of,
    is_built,
    is_for_other_sites,
    label_of,
    names_the_url,
    plain_files,
    search_url,
    sends_file,
    takes_the_url,
)

# The config can be a part of another file, such as a Kubernetes manifest or a Dockerfile.
_START = re.compile(
    r"""(?m)(?:^[ \t]*|(?<=echo ['"]))"""
    r"(?:(?:server|http|(?:location|map) [^\n{]{1,300})\s{0,99}\{|rewrite [^\n;]{1,300};)"
)
_PASSES = ("proxy_pass", "fastcgi_pass", "uwsgi_pass", "scgi_pass", "grpc_pass")
_ANSWERS = ("return", "echo", "js_content", "content_by_lua_block", "content_by_lua_file", "internal")
_ONLY_SETS_OPTIONS = re.compile(r"(?i)params|proxy|cgi|header|mime|cors|csp|hsts|secur|cache|expire|gzip|log")
_COPIED_TO_NGINX = re.compile(r"(?im)^COPY +(?:\./)?([\w-][\w./-]*) +/usr/share/nginx/html/?\s*$")


def nginx_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    text = code_of(site, name)
    start = _START.search(text)
    if start is None:
        return
    root = read_nginx(text, start.start())
    # A file that is included in a server block has none of its own.
    servers = [block for block in root.walk() if block.name == "server" and block.block] or [root]
    servers = [server for server in servers if not is_for_other_sites(site, server.values("server_name"))]
    # Beside other servers, one that answers every request itself only redirects to those.
    for server in [server for server in servers if not server.all("return")] or servers:
        if any(names_the_url(word) for directive in server.walk() for word in directive.arguments):
            yield from _server_layers(site, name, server)
    # A map can give /robots.txt a target that another line then uses.
    steps = [step for server in servers for step in server.walk() if step.name in ("rewrite", "return")]
    targets = set(re.findall(r"\$\w+", " ".join(word for step in steps for word in step.arguments)))
    for block in root.walk():
        if block.name == "map" and targets.intersection(block.arguments[1:]):
            entries = (entry for entry in block.block if names_the_url(entry.name) and any(entry.arguments))
            yield from (takes_the_url(site, name, entry.span, "a map") for entry in entries)


def _server_layers(site: FrameworkSite, name: str, server: ServerDirective) -> list[Layer]:
    location = _chosen_location(server)
    for block in filter(None, [server, location]):
        is_named = any(names_the_url(word) or word.startswith("~") for word in block.arguments)
        for step in block.all("rewrite", "if"):
            if layers := _step_layers(site, name, step, is_for_the_url=is_named):
                return layers
    if refusal := _refusal(server, location or server):
        return [takes_the_url(site, name, refusal.span, f"`{refusal.name}`")]
    return _location_layers(site, name, server, location) if location and is_named else []


def _step_layers(
    site: FrameworkSite, name: str, step: ServerDirective, *, is_for_the_url: bool
) -> list[Layer]:
    if step.name == "rewrite":
        pattern, target = [*step.arguments, "", ""][:2]
        is_taken = is_for_the_url or names_the_url(pattern)
        return sends_file(site, name, step.span, "a rewrite", target) if is_taken else []
    condition = [word.strip("()\"'") for word in step.arguments if word.strip("()")]
    is_negated = any(word.startswith("!") for word in condition)
    if not is_negated and is_for_other_sites(site, condition[2:]):
        return []
    names = [*([] if is_negated else condition), *step.values("rewrite")[:1]]
    if (is_for_the_url or any(map(names_the_url, names))) and step.all("return", "rewrite"):
        return [takes_the_url(site, name, step.span, "a condition")]
    return []


def _chosen_location(block: ServerDirective) -> ServerDirective | None:
    """The one that nginx picks: `=`, else the longest prefix if it has `^~`, else the first regex, else that prefix."""
    prefixes, regexes = [], []
    for location in block.all("location"):
        written = "".join(location.arguments)
        path = written.lstrip("=^~*") if written[:1] != "~" else written.lstrip("~*")
        if written == "=/robots.txt":
            return location
        if written.startswith("~") and search_url(path, "/robots.txt"):
            regexes.append(location)
        elif written[:1] not in "=~" and "/robots.txt".startswith(path):
            prefixes.append((len(path), written.startswith("^~"), location))
    if not prefixes:
        return next(iter(regexes), None)
    _, beats_regexes, longest = max(prefixes, key=lambda entry: entry[0])
    return _chosen_location(longest) or (longest if beats_regexes or not regexes else regexes[0])


def _refusal(server: ServerDirective, location: ServerDirective) -> ServerDirective | None:
    """The directive that answers or refuses the request. A location inherits the settings that it lacks."""
    found = [*server.all("return"), *location.all(*_ANSWERS)]
    found = [answer for answer in found if "$request_uri" not in "".join(answer.arguments)]
    rules = location.all("allow", "deny") or server.all("allow", "deny")
    found += [rule for rule in rules if rule.arguments == ["all"]][:1]
    for setting in ("auth_basic", "auth_request"):
        found += location.all(setting) or server.all(setting)
    return next((one for one in found if one.name != "allow" and one.arguments != ["off"]), None)


def _location_layers(
    site: FrameworkSite, name: str, server: ServerDirective, location: ServerDirective
) -> list[Layer]:
    if upstreams := location.values(*_PASSES):
        is_the_application = upstreams[0].removesuffix("/robots.txt").rstrip("/") in _application(server)
        return [] if is_the_application else [takes_the_url(site, name, location.span, "a location")]
    path, root = _file_path(server, location), "".join(server.values("root")[:1]).rstrip("/")
    has_file = any(not is_in_template_folder(file) for file in plain_files(site))
    if has_file and not all(map(_ONLY_SETS_OPTIONS.search, location.values("include"))):
        return [takes_the_url(site, name, location.all("include")[0].span, "`include`")]
    if has_file or posixpath.basename(path) != ROBOTS_TXT:
        is_usual = re.search(r"/(?:html|static\w*)/", path) or not (root or path.startswith("/etc/"))
        usual = posixpath.dirname(path) if is_usual else root
        return sends_file(site, name, location.span, "a location", path, usual)
    if location.all("try_files", "include", "error_page") or not _application(server):
        return []
    if is_built(site) and path != "/robots.txt":  # the build may write it there
        return [takes_the_url(site, name, location.span, "a location")]
    reason = (
        f"{label_of(site, name)} has nginx look for a file and never ask the application, so it answers 404"
    )
    advice = "delete this location, or have it fall back to the application with try_files"
    return [turns_away(name, location.span, reason, advice, stage=Stage.HOST)]


def _file_path(server: ServerDirective, location: ServerDirective) -> str:
    """Where on the server's disk it looks first."""
    if alias := location.values("alias"):
        return re.sub(r"/(?:\$1)?$", "/robots.txt", alias[0])
    root = [*location.values("root"), *server.values("root"), ""][0]
    tried = [*location.values("try_files"), "$uri"][0]
    return root.rstrip("/") + re.sub(r"/?\$(?:uri|1)\b", "/robots.txt", tried)


def _application(server: ServerDirective) -> set[str]:
    """The upstreams of the locations that can get any request: `/`, a named one, and that of PHP."""
    blocks = [
        one for one in server.all("location") if re.search(r"^[/@]\w*$(?<!/\w)|php", "".join(one.arguments))
    ]
    return {upstream.rstrip("/") for block in blocks for upstream in block.values(*_PASSES)}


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
        advice = f"move robots.txt into {folder}/"
        yield turns_away("Dockerfile", copy.span(1), reason, advice, stage=Stage.HOST)

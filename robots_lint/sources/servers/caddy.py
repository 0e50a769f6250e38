"""What a Caddyfile does with /robots.txt, where it names that."""

from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer
from robots_lint.sources.servers.directives import ServerDirective, read_caddy
from robots_lint.sources.servers.evidence import (
    code_of,
    is_for_other_sites,
    names_the_url,
    sends_file,
    takes_the_url,
)

_GROUPS = ("handle", "handle_path", "route")
_ANSWERS = (
    "respond",
    "redir",
    "error",
    "abort",
    "reverse_proxy",
    "php_fastcgi",
    "basicauth",
    "basic_auth",
    "hide",
)


def caddy_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    root = read_caddy(code_of(site, name))
    matchers = {
        matcher.name
        for matcher in root.walk()
        if matcher.name.startswith("@") and _matches_the_url(site, matcher)
    }
    yield from _block_layers(site, name, root, matchers)


def _matches_the_url(site: FrameworkSite, matcher: ServerDirective) -> bool:
    if is_for_other_sites(site, matcher.values("host")):
        return False
    paths = matcher.values("path", "path_regexp")
    if matcher.arguments[:1] != ["not"]:
        paths += matcher.arguments
    return any(map(names_the_url, paths))


def _block_layers(
    site: FrameworkSite, name: str, block: ServerDirective, matchers: set[str]
) -> Iterator[Layer]:
    # Caddy runs `handle` before `respond`, wherever they stand.
    catch_alls = [handle for handle in block.all("handle") if not handle.arguments]
    has_catch_all = block.name != "route" and any(
        handle.all("file_server", *_ANSWERS) for handle in catch_alls
    )
    application = [proxy.words for holder in (block, *catch_alls) for proxy in holder.all("reverse_proxy")]
    for directive in block.block:
        paths = directive.arguments if directive.name == "hide" else directive.arguments[:1]
        if not any(path.lower() in matchers or names_the_url(path) for path in paths):
            is_a_site = not block.name and "." in directive.name
            if not (is_a_site and is_for_other_sites(site, [word.rstrip(",") for word in directive.words])):
                yield from _block_layers(site, name, directive, matchers)
        elif directive.name in _GROUPS:
            for step in directive.walk():
                yield from _step_layers(site, name, step, application)
        elif directive.name != "respond" or not has_catch_all:
            yield from _step_layers(site, name, directive, application)


def _step_layers(
    site: FrameworkSite, name: str, step: ServerDirective, application: list[list[str]]
) -> list[Layer]:
    """`application` has the proxies that get a request for which there is no matcher."""
    target = step.words[-1]
    if step.name in ("rewrite", "try_files") and step.arguments:
        return sends_file(
            site, name, step.span, "a rewrite", target if step.name == "rewrite" else step.words[1]
        )
    if step.name == "root" and target.startswith("/etc/"):
        return sends_file(site, name, step.span, "`root`", f"{target}/robots.txt")
    if step.name in _ANSWERS and [step.name, target] not in application:
        return [takes_the_url(site, name, step.span, f"`{step.name}`")]
    return []

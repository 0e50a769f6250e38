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
_ANSWERS = ("respond", "redir", "error", "abort", "reverse_proxy", "php_fastcgi")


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
    has_catch_all = block.name != "route" and any(not handle.arguments for handle in block.all("handle"))
    application = _application(block)
    for directive in block.block:
        matcher = [*directive.arguments, ""][0]
        if matcher.lower() not in matchers and not names_the_url(matcher):
            is_a_site = not block.name and "." in directive.name
            if not (is_a_site and is_for_other_sites(site, [word.rstrip(",") for word in directive.words])):
                yield from _block_layers(site, name, directive, matchers)
        elif directive.name in _GROUPS:
            for step in directive.walk():
                yield from _step_layers(site, name, step, application)
        elif directive.name != "respond" or not has_catch_all:
            yield from _step_layers(site, name, directive, application)


def _application(block: ServerDirective) -> ServerDirective | None:
    """The proxy that gets a request for which there is no matcher."""
    holders = [block, *(handle for handle in block.all("handle") if not handle.arguments)]
    proxies = [proxy for holder in holders for proxy in holder.all("reverse_proxy")]
    return next((proxy for proxy in proxies if len(proxy.arguments) == 1), None)


def _step_layers(
    site: FrameworkSite, name: str, step: ServerDirective, application: ServerDirective | None
) -> list[Layer]:
    if step.name in ("rewrite", "try_files") and step.arguments:
        target = step.arguments[-1 if step.name == "rewrite" else 0]
        return sends_file(site, name, step.span, "a rewrite", target)
    if application and step.name == application.name and step.arguments[-1:] == application.arguments:
        return []
    return [takes_the_url(site, name, step.span, f"`{step.name}`")] if step.name in _ANSWERS else []

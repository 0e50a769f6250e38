"""What an Apache config or an .htaccess does with /robots.txt, where it names that."""

import posixpath
import re
from collections.abc import Iterator

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, turns_away
from robots_lint.sources.servers.directives import ServerDirective, read_apache
from robots_lint.sources.servers.evidence import (
    code_of,
    is_for_other_sites,
    label_of,
    names_the_url,
    plain_files,
    sends_file,
    takes_the_url,
)

_ALIASES = ("alias", "aliasmatch")
_ELSEWHERE = ("redirect", "redirectmatch", "redirectpermanent", "scriptalias", "proxypass", "proxypassmatch")
_CONTAINER_FILES = ("Dockerfile", "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_REFUSES = re.compile(r"(?i)[\[,](?:F|G|R=4\d\d)[,\]]")


def apache_layers(site: FrameworkSite, name: str) -> list[Layer]:
    layers = list(_section_layers(site, name, read_apache(code_of(site, name))))
    if not layers or not name.endswith(".htaccess") or not _runs_only_nginx(site):
        return layers
    if plain_files(site):
        return []
    reason = f"the site runs on nginx, which ignores {label_of(site, name)}"
    advice = "move this rule into the nginx config"
    return [turns_away(name, layers[0].span, reason, advice, stage=Stage.HOST), *layers]


def _runs_only_nginx(site: FrameworkSite) -> bool:
    text = "\n".join(code_of(site, name) for name in _CONTAINER_FILES).lower()
    return "nginx" in text and "fpm" in text and not re.search("apache|httpd", text)


def _section_layers(site: FrameworkSite, name: str, section: ServerDirective) -> Iterator[Layer]:
    if is_for_other_sites(site, section.values("servername", "serveralias")):
        return
    conditions: list[ServerDirective] = []
    for directive in section.block:
        arguments = directive.arguments
        if directive.name == "rewritecond" and len(arguments) > 1:
            conditions.append(directive)
        elif directive.name == "rewriterule" and len(arguments) > 1:
            yield from _rule_layers(site, name, directive, conditions)
            conditions = []  # they bind only the next rule
        elif directive.name in _ALIASES and len(arguments) > 1 and names_the_url(arguments[0]):
            yield from sends_file(site, name, directive.span, "an alias", arguments[1])
        elif (
            directive.name in _ELSEWHERE and any(map(names_the_url, arguments[:-1])) and arguments[-1] != "!"
        ):
            yield takes_the_url(site, name, directive.span, "a redirect")
        yield from _section_layers(site, name, directive)


def _rule_layers(
    site: FrameworkSite, name: str, rule: ServerDirective, conditions: list[ServerDirective]
) -> list[Layer]:
    pattern, target, *flags = rule.arguments
    tests = [(condition.arguments[0].upper(), condition.arguments[1]) for condition in conditions]
    paths = [pattern, *(test for subject, test in tests if "REQUEST" in subject)]
    if not any(names_the_url(path) and not path.startswith("!") for path in paths):
        return []
    hosts = [test for subject, test in tests if "HOST" in subject or "SERVER_NAME" in subject]
    if is_for_other_sites(site, hosts) and not any(host.startswith("!") for host in hosts):
        return []
    if target == "-" and not _REFUSES.search("".join(flags)):
        return []
    if any(test == "!-f" and "REQUEST" in subject for subject, test in tests):
        return _fallback(site, name, rule.span)
    is_conditional = any("REQUEST" not in subject for subject, _ in tests)
    if "://" in target or is_conditional:
        return [takes_the_url(site, name, rule.span, "a rewrite")]
    beside_the_config = posixpath.join(posixpath.dirname(name), target.lstrip("/"))
    return sends_file(site, name, rule.span, "a rewrite", beside_the_config)


def _fallback(site: FrameworkSite, name: str, span: Span) -> list[Layer]:
    return [] if plain_files(site) else [takes_the_url(site, name, span, "a rewrite", Stage.FALLBACK)]

"""What an Apache config or an .htaccess does with /robots.txt, where it names that."""

import posixpath
import re
from collections.abc import Iterator

from robots_lint.sources.frameworks.folder import FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, turns_away
from robots_lint.sources.servers.directives import ServerDirective, read_apache
from robots_lint.sources.servers.evidence import (
    code_of,
    container_text,
    is_for_other_sites,
    label_of,
    names_the_url,
    plain_files,
    sends_file,
    takes_the_url,
)

_SENDS_ELSEWHERE = re.compile(r"(?:redirect|scriptalias|proxypass(?!reverse))\w* (?!.*!$)")
_REFUSES = re.compile(r"(?i)require all denied|deny from all|require valid-user|sethandler (?!none|default)")
_REFUSING_FLAG = re.compile(r"(?i)[\[,](?:F|G|R=4\d\d)[,\]]")


def apache_layers(site: FrameworkSite, name: str) -> list[Layer]:
    folder, roots = posixpath.dirname(name), [posixpath.dirname(file) for file in plain_files(site)]
    is_htaccess = name.endswith(".htaccess")
    if is_htaccess and folder not in roots and any(root and folder.startswith(f"{root}/") for root in roots):
        return []  # it is for the URLs of a folder below the root
    layers = list(_section_layers(site, name, read_apache(code_of(site, name))))
    containers = container_text(site)
    runs_nginx = "nginx" in containers and "fpm" in containers and not re.search("apache|httpd", containers)
    if not (layers and is_htaccess and runs_nginx):
        return layers
    reason = f"the site runs on nginx, which ignores {label_of(site, name)}"
    advice = "move this rule into the nginx config"
    return [] if roots else [turns_away(name, layers[0].span, reason, advice, stage=Stage.HOST), *layers]


def _section_layers(site: FrameworkSite, name: str, section: ServerDirective) -> Iterator[Layer]:
    if is_for_other_sites(site, section.values("servername", "serveralias")):
        return
    is_for_the_url = any(map(names_the_url, section.arguments))
    conditions: list[ServerDirective] = []
    for directive in section.block:
        arguments, line = directive.arguments, " ".join(directive.words)
        paths = [word for word in arguments if not word.isalnum()]  # without a status
        is_named = is_for_the_url or any(map(names_the_url, paths[:1]))
        if directive.name == "rewritecond" and len(arguments) > 1:
            conditions.append(directive)
        elif directive.name == "rewriterule" and len(arguments) > 1:
            yield from _rule_layers(site, name, directive, conditions)
            conditions = []  # they bind only the next rule
        elif directive.name.startswith("alias") and len(arguments) > 1 and names_the_url(arguments[0]):
            yield from sends_file(
                site, name, directive.span, "an alias", arguments[1], posixpath.dirname(arguments[1])
            )
        elif is_named and (_SENDS_ELSEWHERE.match(line) or _REFUSES.match(line)):
            yield takes_the_url(site, name, directive.span, "a rule")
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
    either = sum("OR" in "".join(condition.arguments[2:]).upper() for condition in conditions)
    if (
        either < len(hosts)
        and is_for_other_sites(site, hosts)
        and not any(host.startswith("!") for host in hosts)
    ):
        return []
    if target == "-" and not _REFUSING_FLAG.search("".join(flags)):
        return []
    if "!-f" in paths and not either:
        return (
            [] if plain_files(site) else [takes_the_url(site, name, rule.span, "a rewrite", Stage.FALLBACK)]
        )
    if any("REQUEST" not in subject for subject, _ in tests):
        return [takes_the_url(site, name, rule.span, "a rewrite")]
    return sends_file(site, name, rule.span, "a rewrite", target)

"""The redirects and rewrites of hosts, such as Vercel, Netlify and Firebase, that name /robots.txt."""

import posixpath
import re
from collections.abc import Iterator

from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    FrameworkSite,
    as_string,
    as_table,
)
from robots_lint.sources.frameworks.layers import Layer, Stage, answers
from robots_lint.sources.names import may_be_source
from robots_lint.sources.redirects import (
    Redirect,
    in_netlify_toml,
    in_redirects_file,
    in_vercel_json,
    tables_in,
)
from robots_lint.sources.servers.evidence import (
    code_of,
    is_for_other_sites,
    label_of,
    names_the_url,
    plain_files,
    sends_file,
    takes_the_url,
)

HOST_FILES = ("vercel.json", "netlify.toml", "_redirects", "firebase.json")
_OTHER_ROUTE = (
    r"""(?m)^[^#\n]{0,200}?(?:Path\(`/robots\.txt`\)|\b(?:url|route|source|path)"? ?[:=] ?["']?[\^/]+robots\\?\.txt"""
    r"""(?:[^\n}]{0,80}\n){0,2}?[^\n}]{0,80}?\b(?:(?:static_files|rewrite|destination)"?: *"?([^\s",]+)|Rewrite"|"""
    r"""(?:backend|script|redirect|function)"? ?[:=]))"""
)
_CLOUDFLARE_CONFIGS = ("wrangler.toml", "wrangler.json", "wrangler.jsonc")
_ROUTE_FOLDERS = ("", "pages", "src/pages", "app", "src/app")


def host_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    folder, own_name = posixpath.split(name)
    is_above_the_site = set(folder.split("/")) <= {"", ".."}
    # `_redirects` is in the folder that is published. Any other is read only at the top of a project.
    is_inside = not name.startswith("../")
    if not (is_above_the_site or (is_inside and (own_name == "_redirects" or not site.path))):
        return
    for rule in _rules_in(site, name):
        host = re.match(r"https?://([^/]*)|", rule.source)
        assert host
        hosts = filter(None, [host[1], *rule.hosts])
        if names_the_url(rule.source[host.end() :]) and not is_for_other_sites(site, hosts):
            yield from _rule_layers(site, name, rule)


def _rule_layers(site: FrameworkSite, name: str, rule: Redirect) -> list[Layer]:
    target = rule.target
    stage = Stage.HOST if rule.beats_files else Stage.FALLBACK
    span = _span(site, name, rule)
    if stage is Stage.FALLBACK and plain_files(site):
        return []
    if rule.hosts:
        return [takes_the_url(site, name, span, "a redirect", stage)]
    if target.lstrip("/") != "robots.txt" and (handler := _handler_at(site, target)):
        return [answers(handler, f"{label_of(site, name)} sends the request to {{}}", stage=stage)]
    return [layer._replace(stage=stage) for layer in sends_file(site, name, span, "a redirect", target)]


def _handler_at(site: FrameworkSite, url: str) -> str:
    stems = [
        posixpath.join(folder, url.strip("/")) + end for folder in _ROUTE_FOLDERS for end in ("", "/route")
    ]
    name = site.folder.first(stems, SCRIPT_EXTENSIONS)
    return name if name and may_be_source(name) else ""


def _span(site: FrameworkSite, name: str, rule: Redirect) -> Span:
    """The same path can have headers too, so take the one nearest to the target."""
    text = code_of(site, name)
    target = max(text.find(rule.target), 0)
    spans = [found.span() for found in re.finditer(r"robots\\{0,2}\.txt", text)]
    return min(spans, key=lambda span: abs(span[0] - target), default=(0, 0))


def _rules_in(site: FrameworkSite, name: str) -> Iterator[Redirect]:
    if name.endswith("_redirects"):
        is_cloudflare = bool(site.folder.first(_CLOUDFLARE_CONFIGS))  # there a rule always beats a file
        rules = in_redirects_file(site.folder.text(name))
        return (rule._replace(beats_files=rule.beats_files or is_cloudflare) for rule in rules)
    config = as_table(site.folder.data(name))
    if name.endswith("firebase.json"):
        return _firebase_rules(site, config.get("hosting"))
    return in_vercel_json(config) if name.endswith("vercel.json") else in_netlify_toml(config)


def _firebase_rules(site: FrameworkSite, hosting: object) -> Iterator[Redirect]:
    for config in tables_in(hosting) or [as_table(hosting)]:
        if is_for_other_sites(site, filter(None, [as_string(config.get("target") or config.get("site"))])):
            continue
        for key in ("redirects", "rewrites"):
            for entry in tables_in(config.get(key)):
                source = as_string(entry.get("source") or entry.get("regex"))
                yield Redirect(source, as_string(entry.get("destination")), key == "redirects")


def other_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    """A route in a config that has no reader: of Kubernetes, Traefik, App Engine, Azure, Render or IIS."""
    for found in re.finditer(_OTHER_ROUTE, code_of(site, name)):
        target, span = found[1] or "", (found.start(), found.start())
        root = "" if target.startswith("/") else posixpath.dirname(target)
        yield from sends_file(site, name, span, "a route", target, root)

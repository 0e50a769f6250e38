"""The redirects and rewrites of hosts, such as Vercel, Netlify and Firebase, that take /robots.txt."""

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
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, may_intercept, turns_away
from robots_lint.sources.frameworks.servers import requires_routers, server_entries
from robots_lint.sources.middleware.layers import (
    destination_of,
    only_changes_the_host,
    sent_elsewhere,
)
from robots_lint.sources.middleware.patterns import PathMatch, filled_in, match_glob, match_regex, match_route
from robots_lint.sources.names import may_be_source
from robots_lint.sources.redirects import (
    GLOB,
    PATH,
    REGEX,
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
from robots_lint.text import shorten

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
    is_decided = not _is_for_the_site(site, name)
    for rule in _rules_in(site, name):
        host = re.match(r"https?://([^/]*)|", rule.source)
        assert host
        path, hosts = rule.source[host.end() :], tuple(filter(None, [host[1], *rule.hosts]))
        if rule.applies is False or is_for_other_sites(site, hosts):
            continue
        if names_the_url(path):
            yield from _rule_layers(site, name, rule)
        elif is_decided or (match := _match(rule.syntax, path)).is_match is False:
            continue
        elif rule.beats_files:
            yield from _catch_all_layers(site, name, rule._replace(hosts=hosts), match)
        is_decided = is_decided or bool(rule.applies and not hosts)  # the first that matches is the only one


def _is_for_the_site(site: FrameworkSite, name: str) -> bool:
    """A config above a site can be that of another, unless it names the site's folder."""
    folder = posixpath.dirname(name)
    if not name.startswith("../"):
        return True
    below = re.escape(site.folder.subfolder(folder).name_of(site.folder.path))
    return re.search(rf"""(?:["'=]|\./|cd ){below}[/"' ]""", site.folder.text(name)) is not None


def _match(syntax: str, source: str) -> PathMatch:
    if syntax == GLOB:
        return match_glob(source)
    return match_route(source) if syntax == PATH else match_regex(source, "i")


def _catch_all_layers(site: FrameworkSite, name: str, rule: Redirect, match: PathMatch) -> list[Layer]:
    """For a rule that comes before the files, and covers /robots.txt without naming it."""
    address = filled_in(rule.target, match.parameters)
    destination = destination_of(address, is_redirect=rule.is_redirect)
    is_conditional = bool(rule.hosts) or rule.applies is None
    if (
        is_conditional
        and rule.is_redirect
        and only_changes_the_host(destination, names_a_host=bool(rule.hosts))
    ):
        return []
    span = _span_of_source(site, name, rule)
    subject = f"the rule for {shorten(rule.source, 60)} in {label_of(site, name)}"
    doubt = may_intercept(name, span, f"{subject} can intercept /robots.txt", stage=Stage.HOST)
    advice = "leave /robots.txt out of that rule"
    sender = turns_away(name, span, subject, advice, stage=Stage.HOST)
    if destination is None or rule.status.startswith(("4", "5")):
        return [doubt]
    if not (destination.is_redirect or destination.host):
        if "robots" in destination.path:
            return sends_file(site, name, span, "a rewrite", destination.path)
        if not destination.path.endswith((".html", "/")):
            return [] if _is_a_server(site) else [doubt]
        if destination.path.endswith("/") and _is_a_server(site):
            return []
    if is_conditional or not match.is_match:
        return [doubt]
    return sent_elsewhere(site, sender, destination, None)


def _is_a_server(site: FrameworkSite) -> bool:
    """Whether the site is an application that gets every request, and whose own routes are read."""
    folder = site.folder
    is_one = bool(server_entries(folder)) or requires_routers(folder) or folder.has("manage.py")
    return is_one and not site.has_pages_of_its_own


def _span_of_source(site: FrameworkSite, name: str, rule: Redirect) -> Span:
    source = re.escape(rule.source).replace(r"\\", r"\\{1,2}")
    return _nearest(site, name, rule, rf"""(?<![^\s"']){source}(?![^\s"'])""")


def _rule_layers(site: FrameworkSite, name: str, rule: Redirect) -> list[Layer]:
    target = rule.target
    stage = Stage.HOST if rule.beats_files else Stage.FALLBACK
    span = _nearest(site, name, rule, r"robots\\{0,2}\.txt")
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


def _nearest(site: FrameworkSite, name: str, rule: Redirect, pattern: str) -> Span:
    """The same path can have headers too, so take the one nearest to the target."""
    text = code_of(site, name)
    target = max(text.find(rule.target), 0)
    spans = [found.span() for found in re.finditer(pattern, text)]
    return min(spans, key=lambda span: abs(span[0] - target), default=(0, 0))


def _rules_in(site: FrameworkSite, name: str) -> Iterator[Redirect]:
    if name.endswith("_redirects"):
        rules = in_redirects_file(site.folder.text(name))
        if site.folder.first(_CLOUDFLARE_CONFIGS) or "wrangler" in site.packages:
            return (rule._replace(beats_files=True) for rule in rules if _cloudflare_takes(rule))
        return rules
    config = as_table(site.folder.data(name))
    if name.endswith("firebase.json"):
        return _firebase_rules(site, config.get("hosting"))
    return in_vercel_json(config) if name.endswith("vercel.json") else in_netlify_toml(config)


def _cloudflare_takes(rule: Redirect) -> bool:
    """It ignores other statuses, and a single-page app's `/* /index.html 200`, which it takes for a loop."""
    is_a_loop = rule.source.endswith("/*") and re.fullmatch(r"(?:/.*)?/index(?:\.html)?", rule.target)
    return rule.beats_files or ((rule.is_redirect or rule.status == "200") and not is_a_loop)


def _firebase_rules(site: FrameworkSite, hosting: object) -> Iterator[Redirect]:
    configs = tables_in(hosting) or [as_table(hosting)]
    for config in configs:
        names = tuple(filter(None, [as_string(config.get("target") or config.get("site"))]))
        if is_for_other_sites(site, names):
            continue
        for key in ("redirects", "rewrites"):
            for entry in tables_in(config.get(key)):
                source = as_string(entry.get("source") or entry.get("regex"))
                rule = Redirect(source, as_string(entry.get("destination")), key == "redirects")
                # Of several sites, one that redirects every path is an old address.
                hosts = names if len(configs) > 1 and not names_the_url(source) else ()
                yield rule._replace(hosts=hosts, syntax=REGEX if "regex" in entry else GLOB)


def other_layers(site: FrameworkSite, name: str) -> Iterator[Layer]:
    """A route in a config that has no reader: of Kubernetes, Traefik, App Engine, Azure, Render or IIS."""
    for found in re.finditer(_OTHER_ROUTE, code_of(site, name)):
        target, span = found[1] or "", (found.start(), found.start())
        root = "" if target.startswith("/") else posixpath.dirname(target)
        yield from sends_file(site, name, span, "a route", target, root)

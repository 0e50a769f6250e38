"""What the settings of Netlify, Vercel and Cloudflare Pages say of URLs: noindex headers, redirects and rewrites."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from robots_lint.engine.problem import Place
from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import is_within, shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.urls import web_host
from robots_lint.site.headers import ROBOTS_HEADER, header_rule, says_noindex
from robots_lint.site.model import MOST_ROUTES, NoindexRule, OpenRoute, Site
from robots_lint.site.patterns import EVERY_PATH, PathPattern, host_pattern, matches_host, source_pattern
from robots_lint.sources.frameworks.data_files import parse_data
from robots_lint.sources.frameworks.folder import CannotTell, as_list, as_string, as_strings, as_table
from robots_lint.sources.redirects import Redirect, in_netlify_toml, in_redirects_file, in_vercel_json

LARGEST_SETTINGS = 10 * MIB
NETLIFY, VERCEL = "netlify.toml", "vercel.json"

_ABSOLUTE_URL = re.compile(r"(?i)https?://([^/]*)(.*)").match


class HostSettings:
    """Gathers the settings of whichever host the files are for."""

    def __init__(self, snapshot: Snapshot, site: Site) -> None:
        self._snapshot, self._site = snapshot, site
        self._host = web_host(site.origins[0]) if site.origins else None
        self._rules: list[NoindexRule] = []
        self._routes: list[OpenRoute] = []

    def read(self, project: str, published: str | None) -> Site:
        """The site with them. `published` is the folder whose files are served as they are."""
        readers = [(project, NETLIFY, self._netlify), (project, VERCEL, self._vercel)]
        if published:
            readers += [(published, "_headers", self._headers), (published, "_redirects", self._redirects)]
        for folder, name, read in readers:
            path = os.path.join(folder, name)
            if text := read_settings(self._snapshot, path):
                read(text, shown(path))
        site = self._site.with_routes(self._routes)
        rules = [*site.noindex_rules, *self._rules]
        # Each is matched against every page. Past the limit, what they say is unknown.
        return site._replace(noindex_rules=rules if len(rules) <= MOST_ROUTES else [])

    def _pattern(self, text: str) -> PathPattern | None:
        """None for another host, such as that of the previews."""
        if text.startswith(("/", "*")):
            return host_pattern(text)
        absolute = _ABSOLUTE_URL(text)
        if absolute and self._host and matches_host(absolute[1], self._host):
            return host_pattern(absolute[2])
        return None

    def _headers(self, text: str, label: str) -> None:
        pattern = None
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            name, _, value = line.lower().partition(":")
            if line.startswith(("/", "*")) or _ABSOLUTE_URL(line):
                pattern = self._pattern(line)
            # The values of all the blocks that match add up.
            elif pattern and name.strip() == ROBOTS_HEADER and says_noindex(value):
                self._rules.append(header_rule(pattern, value, Place(label, number)))
            elif pattern and name.startswith("!") and name[1:].strip() == ROBOTS_HEADER:
                self._rules.append(NoindexRule(pattern, None))

    def _redirects(self, text: str, label: str) -> None:
        self._add_redirects(in_redirects_file(text))

    def _add_redirects(self, redirects: Iterable[Redirect]) -> None:
        for redirect in redirects:
            pattern = self._pattern(redirect.source)
            if pattern is None or redirect.status.startswith("4"):
                continue
            # Netlify ignores a trailing slash.
            bare = pattern.text.removesuffix("/*").removesuffix("/")
            for path in dict.fromkeys([pattern.text, bare, bare + "/"]):
                self._routes.append(OpenRoute(host_pattern(path), _is_a_page(redirect.target)))

    def _netlify(self, text: str, label: str) -> None:
        """Its headers and redirects hold for all deploy contexts, wherever they stand in the file."""
        settings, places = parse_settings(text, "toml", label), _header_places(text, label)
        for block in map(as_table, as_list(settings.get("headers"))):
            pattern = self._pattern(as_string(block.get("for")))
            for value, place in zip(
                _robots_values(as_table(block.get("values")).items()), places, strict=False
            ):
                if pattern:
                    self._rules.append(header_rule(pattern, value, place))
        self._add_redirects(in_netlify_toml(settings))

    def _vercel(self, text: str, label: str) -> None:
        settings = parse_settings(text, "json", label)
        self._rules += rules_of_headers(settings.get("headers"), _header_places(text, label))
        self._routes += map(_route, in_vercel_json(settings))
        if settings.get("routes"):  # regular expressions
            self._routes.append(OpenRoute(EVERY_PATH))


def read_settings(snapshot: Snapshot, path: str) -> str:
    """Empty for a file that is not there, and for a link that leaves its folder."""
    folder = snapshot.resolve(os.path.dirname(path))
    if not snapshot.is_file(path) or not is_within(snapshot.resolve(path), folder):
        return ""
    return to_text(snapshot.read(path, LARGEST_SETTINGS, "a host's settings"), shown(path))


def parse_settings(text: str, language: str, label: str) -> dict[str, object]:
    try:
        return as_table(parse_data(text, language, "", label))
    except CannotTell as error:
        raise InputError(error.reason) from None


def is_conditional(entry: dict[str, object]) -> bool:
    """Whether it is only for some requests, as for those to a preview's host."""
    return bool(entry.get("has") or entry.get("missing"))


def rules_of_headers(entries: object, places: Iterator[Place]) -> Iterator[NoindexRule]:
    """The `headers` of vercel.json or of Next.js. `places` gives that of each X-Robots-Tag in turn."""
    for entry in map(as_table, as_list(entries)):
        headers = map(as_table, as_list(entry.get("headers")))
        values = _robots_values((as_string(header.get("key")), header.get("value")) for header in headers)
        for value, place in zip(values, places, strict=False):
            rule = header_rule(source_pattern(as_string(entry.get("source"))), value, place)
            # Under a condition a noindex is not sure, and another value may take it back.
            if not (is_conditional(entry) and says_noindex(value)):
                yield rule


def routes_of(entries: object) -> list[OpenRoute]:
    """The `redirects` or `rewrites` of Next.js."""
    return [_route(redirect) for redirect in in_vercel_json({"rewrites": entries})]


def _route(redirect: Redirect) -> OpenRoute:
    return OpenRoute(source_pattern(redirect.source), _is_a_page(redirect.target))


def _robots_values(headers: Iterable[tuple[str, object]]) -> list[str]:
    return [", ".join(as_strings(value)) for name, value in headers if name.lower() == ROBOTS_HEADER]


def _header_places(text: str, label: str) -> Iterator[Place]:
    """The parsers keep no positions, so the settings are matched to the lines that name the header, in order."""
    lines = enumerate(text.lower().splitlines(), 1)
    found = (Place(label, number) for number, line in lines if ROBOTS_HEADER in line.partition("#")[0])
    return chain(found, repeat(Place(label)))


def _is_a_page(target: str) -> bool:
    return target.startswith("/") and target.endswith((".html", "/"))

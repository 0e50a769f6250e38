"""The .next folder of `next build`: prerendered files, public/, and the manifests that say what its server answers."""

import os
from collections.abc import Iterator
from itertools import repeat

from robots_lint.engine.problem import Place
from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import ROBOTS_TXT, is_within, shown, upwards
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.urls import normalise
from robots_lint.site.folder import SiteFiles, SiteFolder, list_site
from robots_lint.site.hosts import HostSettings, is_conditional, parse_settings, routes_of, rules_of_headers
from robots_lint.site.model import OpenRoute, Page, Site
from robots_lint.site.patterns import EVERY_PATH, file_pattern, source_pattern
from robots_lint.site.static_build import is_page
from robots_lint.sources.frameworks.folder import as_list, as_string, as_strings, as_table
from robots_lint.text import shorten

LARGEST_MANIFEST = 100 * MIB

_ROUTES = "routes-manifest.json"
_NO_ROUTES = ("_app", "_document", "_error", "_not-found", "_global-error", "404", "500")
_ANY_LOCALE = "/:nextInternalLocale("  # which Next.js puts before the `source` of a site with `i18n`


def is_next_build(snapshot: Snapshot, folder: str) -> bool:
    """`distDir` can give it another name."""
    return os.path.basename(folder) == ".next" or all(
        snapshot.has(os.path.join(folder, name)) for name in ("BUILD_ID", _ROUTES)
    )


def robots_file(snapshot: Snapshot, folder: str) -> str:
    """A file in public/ comes before a route."""
    public = os.path.join(_app_folder(snapshot, folder), "public", ROBOTS_TXT)
    return public if snapshot.has(public) else os.path.join(folder, "server", "app", ROBOTS_TXT + ".body")


def _app_folder(snapshot: Snapshot, folder: str) -> str:
    above = os.path.dirname(folder)
    if os.path.basename(folder) == ".next":
        return above
    return next((up for up in upwards(above) if snapshot.has(os.path.join(up, "package.json"))), above)


class NextBuild(SiteFolder):
    """A route is a page's path as the manifests give it: with no base path, and no trailing slash."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        super().__init__(snapshot, path, SiteFiles({}, []))
        if not all(snapshot.has(os.path.join(path, name)) for name in ("BUILD_ID", _ROUTES)):
            raise InputError(f"{self.label} holds no finished build; run `next build` first")
        config = as_table(self._manifest("required-server-files.json").get("config"))
        if config.get("output") == "export":
            raise InputError(
                f"{self.label} is of a static export; name the folder that is published, such as out"
            )
        self._app, self._routing = _app_folder(snapshot, path), self._manifest(_ROUTES)
        self.prefix = normalise(as_string(self._routing.get("basePath")))
        self._has_slash = config.get("trailingSlash") is True
        i18n = as_table(self._routing.get("i18n"))
        self._locales, self._default_locale = as_strings(i18n.get("locales")), i18n.get("defaultLocale")
        self._pages: dict[str, str] = {}  # the file of each, by its path
        self._gone: set[str] = set()
        self._redirecting: set[str] = set()
        for router in ("pages", "app"):
            self._add_prerendered(os.path.join(path, "server", router))
        self.files |= {
            f"{self.prefix}/_next/static{name}": file for name, file in self._list(path, "static").items()
        }
        public = {self.prefix + name: file for name, file in self._list(self._app, "public").items()}
        self._pages |= {name: file for name, file in public.items() if is_page(name)}
        self.files |= public

    def page_files(self) -> dict[str, str]:
        return self._pages

    def makes_on_request(self, path: str) -> bool:
        return self.with_hosting(Site()).may_answer(path, as_page=False)

    def has_middleware_for(self, path: str) -> bool:
        return any(route.pattern.matches(path) for route in self._middleware_routes())

    def what_precedes(self, path: str) -> str:
        early = as_table(self._routing.get("rewrites")).get("beforeFiles")
        for kind, entries in (
            ("a redirect", self._entries("redirects")),
            ("a beforeFiles rewrite", as_list(early)),
        ):
            for route in routes_of([entry for entry in entries if not is_conditional(as_table(entry))]):
                if route.pattern.matches(path):
                    return f"{kind} of {shorten(route.pattern.text)}"
        return ""

    def _manifest(self, name: str) -> dict[str, object]:
        path = os.path.join(self.path, name)
        if not self.snapshot.is_file(path):
            return {}
        data = self.snapshot.read(path, LARGEST_MANIFEST, "a manifest of Next.js")
        return parse_settings(to_text(data, shown(path)), "json", shown(path))

    def _list(self, parent: str, name: str) -> dict[str, str]:
        folder = os.path.join(parent, name)
        if not self.snapshot.is_folder(folder):
            return {}
        if not is_within(self.snapshot.resolve(folder), self.snapshot.resolve(parent)):
            self.outside.append(folder)
            return {}
        listing = list_site(self.snapshot, folder)
        self.outside += listing.outside
        return listing.files

    def _add_prerendered(self, folder: str) -> None:
        for name, file in self._list(*os.path.split(folder)).items():
            stem, extension = os.path.splitext(name)
            if extension not in (".html", ".body") or "[" in stem or self._is_internal(stem):
                continue
            # Next.js writes / as /index, and a route that starts with /index below that.
            route = stem.removeprefix("/index") if (stem + "/").startswith("/index/") else stem
            status = self._manifest(file.removesuffix(extension) + ".meta").get("status", 200)
            if status == 404:
                self._gone.add(self._path_of(route))
            elif status != 200:
                self._redirecting.add(self._path_of(route))
            elif extension == ".html":
                self._pages[self._path_of(route)] = file
            else:
                self.files[self.prefix + route] = file

    def _is_internal(self, route: str) -> bool:
        """A route with (.) only intercepts navigation to another."""
        first, _, rest = route[1:].partition("/")
        return (rest if first in self._locales else route[1:]) in _NO_ROUTES or "/(." in route

    def _path_of(self, route: str) -> str:
        """The one that Next.js does not redirect, and that has no prefix for the default locale."""
        if route[1:].partition("/")[0] == self._default_locale:
            route = route.removeprefix(f"/{self._default_locale}")
        path = self.prefix + normalise(route).removesuffix("/")
        is_file = "." in path.rpartition("/")[2]
        return path + "/" if not path or (self._has_slash and not is_file) else path

    def with_hosting(self, site: Site) -> Site:
        prerendering = self._manifest("prerender-manifest.json")
        gone = self._gone | {self._path_of(route) for route in as_strings(prerendering.get("notFoundRoutes"))}
        pages = {**site.pages, **dict.fromkeys(self._redirecting, Page(redirects=True))}
        files = {name: None for name in self.files if name not in pages}
        routes = [OpenRoute(file_pattern(f"{self.prefix}/_next/[...file]"))]
        for route, gives_html, is_handler in self._routes(prerendering):
            path = self._path_of(route)
            if "[" in route:
                routes.append(OpenRoute(file_pattern(path.removesuffix("/")), gives_html))
            elif is_handler:
                files[path] = None
            elif path not in gone and path not in files:
                pages.setdefault(path, Page())
        site = site._replace(
            pages=self._without_overruled(pages),
            files=files,
            gone=gone,
            locales=self._locales,
            noindex_rules=list(rules_of_headers(self._entries("headers"), repeat(self._headers_place()))),
        )
        rewrites = self._entries("redirects") + self._entries("rewrites")
        site = site.with_routes([*routes, *routes_of(rewrites), *self._middleware_routes()])
        site = site._replace(aliases={**dict(self._other_paths(site)), **site.aliases})
        return HostSettings(self.snapshot, site).read(self._app, None)

    def _routes(self, prerendering: dict[str, object]) -> Iterator[tuple[str, bool, bool]]:
        """Each route that can answer, whether it gives only HTML, and whether it is no page at all."""
        generated = {
            route: as_table(entry) for route, entry in as_table(prerendering.get("dynamicRoutes")).items()
        }
        found = [
            (as_string(route), file.endswith("/page"), file.endswith("/route"))
            for file, route in self._manifest("app-path-routes-manifest.json").items()
        ]
        for route, file in self._manifest("server/pages-manifest.json").items():
            is_api = (route + "/").startswith("/api/")
            # With getServerSideProps, a page can write anything, such as a sitemap.
            gives_html = as_string(file).endswith(".html") or route in generated
            prefixes = (
                [""] if is_api or route[1:].partition("/")[0] in self._locales else self._locale_prefixes()
            )
            found += (
                (prefix + route, gives_html, is_api) for prefix in prefixes if self._is_open(route, generated)
            )
        for route, gives_html, is_handler in found:
            if self._is_open(route, generated) and not self._is_internal(route):
                yield route, gives_html, is_handler
        # An adapter may keep what is prerendered elsewhere.
        for route, entry in as_table(prerendering.get("routes")).items():
            if not self._is_internal(route):
                yield route, True, not as_table(entry).get("dataRoute")

    @staticmethod
    def _is_open(route: str, generated: dict[str, dict[str, object]]) -> bool:
        """With no fallback, a dynamic route has only the pages that were prerendered."""
        return generated.get(route, {}).get("fallback") is not False

    def _locale_prefixes(self) -> list[str]:
        return ["", *(f"/{locale}" for locale in self._locales)]

    def _entries(self, key: str) -> list[object]:
        """The config's headers, redirects or rewrites, each with a `source` for one locale."""
        listed = self._routing.get(key)
        entries = as_list(listed) or [
            entry for phase in as_table(listed).values() for entry in as_list(phase)
        ]
        found: list[object] = []
        for entry in map(as_table, entries):
            start, is_localised, rest = as_string(entry.get("source")).partition(_ANY_LOCALE)
            if is_localised:
                sources = (start + prefix + rest.partition(")")[2] for prefix in self._locale_prefixes())
                found += ({**entry, "source": source or "/"} for source in sources)
            elif not entry.get("internal"):
                found.append(entry)
        return found

    def _headers_place(self) -> Place:
        names = sorted(name for name in self.snapshot.names(self._app) if name.startswith("next.config."))
        return Place(shown(os.path.join(self._app, names[0]) if names else os.path.join(self.path, _ROUTES)))

    def _without_overruled(self, pages: dict[str, Page]) -> dict[str, Page]:
        """A redirect of the config comes before any page."""
        entries = [entry for entry in self._entries("redirects") if not is_conditional(as_table(entry))]
        patterns = [route.pattern for route in routes_of(entries) if route.pattern.is_exact]
        literal = {pattern.example for pattern in patterns if pattern.is_literal}
        others = [pattern for pattern in patterns if not pattern.is_literal]
        for path in pages:
            bare = path.removesuffix("/") or "/"
            if path in literal or bare in literal or any(pattern.matches(bare) for pattern in others):
                pages[path] = Page(redirects=True)
        return pages

    def _middleware_routes(self) -> Iterator[OpenRoute]:
        """It can answer or rewrite whatever it matches. One manifest lists it for each runtime."""
        on_the_edge = as_table(self._manifest("server/middleware-manifest.json").get("middleware"))
        on_node = as_table(self._manifest("server/functions-config-manifest.json").get("functions"))
        for middleware in filter(None, [*on_the_edge.values(), on_node.get("/_middleware")]):
            for matcher in as_list(as_table(middleware).get("matchers")):
                source = as_string(as_table(matcher).get("originalSource"))
                if self._locales or not source:
                    yield OpenRoute(EVERY_PATH)
                else:
                    yield OpenRoute(source_pattern(self.prefix + source))

    def _other_paths(self, site: Site) -> Iterator[tuple[str, str]]:
        """Next.js redirects to add or drop a trailing slash, and serves the default locale under its prefix too."""
        for path in (*site.pages, *site.gone, *self.files):
            spellings = [path]
            if self._default_locale:
                spellings.append(f"{self.prefix}/{self._default_locale}{path.removeprefix(self.prefix)}")
            for bare in (spelling.removesuffix("/") for spelling in spellings):
                yield from ((other, path) for other in (bare, bare + "/") if other not in ("", path))

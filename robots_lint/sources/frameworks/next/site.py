"""The site of a Next.js application: its routes, locales, sitemaps and headers, and a noindex on all of it."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.sources.frameworks.folder import (
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkSite,
    as_list,
    as_string,
    as_strings,
    as_table,
)
from robots_lint.sources.frameworks.js_config import is_unknown
from robots_lint.sources.frameworks.layers import base_path
from robots_lint.sources.frameworks.next.config import CONFIG, router_folder
from robots_lint.sources.frameworks.next.routing import middleware_file
from robots_lint.sources.frameworks.site_files import (
    RouteNames,
    names_below,
    position_in,
    routes_in,
    script_of,
    with_sitemaps,
)
from robots_lint.sources.site_facts import ANY_PAGE, NoindexSetting, RouteFile, SiteFacts
from robots_lint.sources.source import CHECK_THE_BUILD

if TYPE_CHECKING:
    from robots_lint.sources.javascript.configs import ConfigValue, ScriptConfig
    from robots_lint.sources.javascript.interpreter import Interpreter

_HEADER = "x-robots-tag"
_EXTENSIONS = ("tsx", "ts", "jsx", "js", "mdx", "md")  # a wrapper of the config may add the last two
_SILENT = r"/(?:\([^/]*\)|@[^/]*)(?=/|$)"  # groups and slots
_HIDDEN = r"/_|/\(\."  # private folders, and intercepting routes
_SITEMAPS = RouteNames(r"(.*/sitemap)\.(?:xml|[jt]sx?)", hidden=_HIDDEN, silent=_SILENT)
_LOCALE_STEP = r"/\[(?:locale|lang|lng|language)\]"
_LAYOUT_OR_HOME = re.compile(
    rf"((?:{_SILENT}|{_LOCALE_STEP})*)(?:/\[\[\.\.\.\w+\]\])?/(layout|page)\.[jt]sx?"
)
_LOCALE_LAYOUT = rf"(?:{_SILENT})*{_LOCALE_STEP}/layout\.[jt]sx?"
_ROUTES_LOCALES = re.compile(r"i18n-rout|next-international|intlayer|paraglide|gt-next|next-i18next").search
_IN_THE_ROOT = "the root layout's metadata (unless a page overrides it)"
_ANY_SOURCE = "/("  # which is malformed, so that what it says is unknown
_MOST_SITEMAPS = 5  # programs that are evaluated


class _Header(NamedTuple):
    source: str
    value: str
    is_conditional: bool
    offset: int


class _ListedUrl(NamedTuple):
    url: str
    offset: int


def site_settings(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    app = router_folder(site, "app")
    found = [found for found in map(_LAYOUT_OR_HOME.fullmatch, names_below(site, app)) if found]
    layouts, homes = ([app + name[0] for name in found if name[2] == kind] for kind in ("layout", "page"))
    if layouts:
        facts = _with_root_metadata(site, facts, layouts, [home for home in homes if "/@" not in home])
    with suppress(CannotTell):
        facts = _with_headers(site, facts)
    return facts


def _with_root_metadata(
    site: FrameworkSite, facts: SiteFacts, layouts: list[str], homes: list[str]
) -> SiteFacts:
    from robots_lint.sources.frameworks.next import pages

    # Beside a home page in each locale, the one at the root only redirects.
    home = max(homes, key=lambda name: "[" in name) if homes else min(layouts, key=len)
    for layout in pages.layouts_of(site, home):
        metadata = pages.metadata_of(site, layout)
        facts = facts.with_address(metadata.base, is_sure=metadata.is_base_sure)
    return facts._replace(noindex=_site_wide_noindex(site, home, layouts))


def _site_wide_noindex(site: FrameworkSite, home: str, layouts: list[str]) -> NoindexSetting | None:
    """The home page inherits it from a root layout, and each other root layout has one too."""
    from robots_lint.sources.frameworks.next import pages

    def is_root(layout: str) -> bool:
        return pages.layouts_of(site, layout)[:1] == [layout]

    for layout in pages.layouts_of(site, home):
        is_for_all = is_root(layout) or re.search(f"{_LOCALE_STEP}$", posixpath.dirname(layout))
        noindex = pages.noindex_in(site, layout, _IN_THE_ROOT) if is_for_all else None
        if noindex and pages.deciding_file(site, home) == layout:
            others = [
                other for other in layouts if is_root(other) and other not in pages.layouts_of(site, home)
            ]
            is_whole = all(pages.noindex_in(site, other) or not _has_pages(site, other) for other in others)
            return noindex if is_whole else None
    return None


def _has_pages(site: FrameworkSite, layout: str) -> bool:
    """The admin of a CMS has a root layout of its own, with only a catch-all route."""
    folder = posixpath.dirname(layout)
    names = names_below(site, folder)
    return any("/page." in name and "[[..." not in name for name in names)


def _config_code(site: FrameworkSite) -> str:
    if _config_code not in site.memo:
        site.memo[_config_code] = (
            site.folder.code_with_imports(CONFIG.name(site)) if CONFIG.name(site) else ""
        )
    return str(site.memo[_config_code])


def _setting(site: FrameworkSite, key: str) -> object:
    values = _values(site, key)
    if len(values) > 1 or is_unknown(values[0]):
        raise CannotTell(f"`{key}` in {CONFIG.name(site)} is unknown", CHECK_THE_BUILD)
    return values[0]


def _values(site: FrameworkSite, key: str, *, call: bool = False) -> list[object]:
    """A config can be slow to evaluate, and most keys are not in it."""
    if not re.search(rf"\b{key.partition('.')[0]}\b(?![/.-])", _config_code(site)):
        return [None]
    from robots_lint.sources.symbolic.values import ABSENT

    options = _config_script(site).values(key.split("."), site.environment, call=call)
    return [None if option.value is ABSENT else option.value for option in options]


def _config_script(site: FrameworkSite) -> "ScriptConfig":
    return script_of(site, CONFIG.name(site), arguments=CONFIG.arguments)


def _with_headers(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    if _HEADER not in _config_code(site).lower() or _setting(site, "output") == "export":
        return facts
    from robots_lint.sources.javascript.excerpts import in_every_run

    name, base = CONFIG.name(site), base_path(_setting(site, "basePath"))
    answers = _config_script(site).answers(_robots_headers, site.environment)
    headers = in_every_run(answers, _Header)
    # One that only some runs have is not sure, but may take back an earlier noindex.
    others = (header for answer in answers for header in in_every_run([answer], _Header))
    headers += [header._replace(is_conditional=True) for header in others if header not in headers]
    entries: list[dict[str, object]] = [
        {
            "source": base + header.source,
            "has": header.is_conditional,
            "headers": [{"key": _HEADER, "value": header.value}],
        }
        for header in headers
    ]
    return facts._replace(
        headers=entries, header_lines=[position_in(site, name, own.offset) for own in headers]
    )


def _robots_headers(interpreter: "Interpreter") -> "ConfigValue":
    from robots_lint.sources.javascript.configs import ConfigValue, config_object
    from robots_lint.sources.javascript.excerpts import items, member
    from robots_lint.sources.javascript.objects import Function, is_nullish
    from robots_lint.sources.symbolic.values import Text, plain

    assert interpreter.packages
    run, found = interpreter.run, []
    config = config_object(interpreter, interpreter.packages, interpreter.export("default"), CONFIG.arguments)
    function = member(run, config, "headers")
    if not isinstance(function, Function):
        return ConfigValue([])
    for entry in items(run, run.settled(interpreter.call_and_await(function, [])[0])):
        is_conditional = not all(is_nullish(member(run, entry, key)) for key in ("has", "missing"))
        for header in items(run, run.settled(member(run, entry, "headers"))):
            if (plain(member(run, header, "key")) or "").lower() == _HEADER:
                source, value = plain(member(run, entry, "source")), run.settled(member(run, header, "value"))
                offset = value.span[0] if isinstance(value, Text) else 0
                found.append(_Header(source or _ANY_SOURCE, plain(value) or "", is_conditional, offset))
    return ConfigValue(found)


def site_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    facts = facts._replace(base_path=base_path(_setting(site, "basePath")), routes=list(_routes(site)))
    facts = _with_locales(site, facts)
    facts = _with_sitemap_files(site, facts)
    if _setting(site, "output") == "export":
        return facts
    if middleware := middleware_file(site):
        rewrites = b"ewrite(" in site.folder.read(middleware)
        facts = facts._replace(
            routes=[*facts.routes, ANY_PAGE], is_complete=facts.is_complete and not rewrites
        )
    return facts._replace(
        rewrites=[
            *_routes_in_config(site, facts.base_path, "redirects"),
            *_routes_in_config(site, facts.base_path, "rewrites"),
        ]
    )


def _routes(site: FrameworkSite) -> Iterator[RouteFile]:
    has_slash = bool(_setting(site, "trailingSlash"))
    extensions = as_strings(_setting(site, "pageExtensions")) or _EXTENSIONS
    end = rf"\.(?:{'|'.join(map(re.escape, extensions))})"
    app = RouteNames(f"(.*)/page{end}", f"(.*)/route{end}", _HIDDEN, _SILENT, rest_is_optional=False)
    yield from routes_in(site, router_folder(site, "app"), app, has_slash)
    # A page that is named like a file or a sitemap writes its own answer.
    endpoint = rf"(/api/.*?|.*sitemap.*?|.*\.(?:xml|txt))(?:/index)?{end}"
    pages = RouteNames(f"(.*?)(?:/index)?{end}", endpoint, "^/_", rest_is_optional=False)
    for route in routes_in(site, router_folder(site, "pages"), pages, has_slash):
        yield route._replace(has_locales=route.is_page)


def _with_locales(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    """Those of the Pages Router, of next-intl, or of the [locale] folder. Else it stays a dynamic step."""
    if locales := as_strings(_setting(site, "i18n.locales")):
        default = _setting(site, "i18n.defaultLocale")
        prefixes = ["", *(f"/{locale}" for locale in locales if locale != default)]
        # The default locale answers under its prefix too, and each redirect under every prefix.
        return facts._replace(locale_prefixes=prefixes, routes=[*facts.routes, ANY_PAGE])
    prefixes = _prefixes_of_next_intl(site) if "next-intl" in site.packages else _prefixes_of_layout(site)
    if not prefixes:
        return facts
    routes = []
    for route in facts.routes:
        path = re.sub(f"^{_LOCALE_STEP}", "", route.path) if route.is_page else route.path
        routes.append(route._replace(path=path or "/", has_locales=path != route.path))
    return facts._replace(locale_prefixes=prefixes, routes=routes)


def _prefixes_of_layout(site: FrameworkSite) -> list[str]:
    """From its generateStaticParams. Empty where a rewrite or a package may keep the locale out of URLs."""
    app, middleware = router_folder(site, "app"), middleware_file(site)
    layouts = [name for name in names_below(site, app) if re.fullmatch(_LOCALE_LAYOUT, name)]
    if not layouts or any(map(_ROUTES_LOCALES, site.packages)) or "rewrites" in _config_code(site):
        return []
    if middleware and "ewrite" in site.folder.code_with_imports(middleware):
        return []
    from robots_lint.sources.frameworks.next import pages

    return [f"/{locale}" for locale in pages.static_params(site, app + layouts[0])]


def _prefixes_of_next_intl(site: FrameworkSite) -> list[str]:
    """Empty where they are not known."""
    name = middleware_file(site)
    # A middleware that does more often calls next-intl's only on a request, with the settings of this file.
    if re.search(rb"Middleware\(routing\)", site.folder.read(name)):
        name = site.folder.first(["i18n/routing", "src/i18n/routing"], SCRIPT_EXTENSIONS) or name
    answers = script_of(site, name).answers(_intl_prefixes, site.environment) if name else []
    return as_strings(answers[0].value) if len(answers) == 1 else []


def _intl_prefixes(interpreter: "Interpreter") -> "ConfigValue":
    """From what its middleware is given. None are known where paths are translated, or go by the domain."""
    from robots_lint.sources.javascript.configs import ConfigValue
    from robots_lint.sources.javascript.excerpts import member
    from robots_lint.sources.javascript.objects import UNDEFINED, Record
    from robots_lint.sources.symbolic.values import plain

    assert interpreter.packages
    routing = interpreter.export("routing")  # which runs the file
    calls = [call for call in interpreter.packages.results.values() if call.package == "next-intl/middleware"]
    run = interpreter.run
    routing = run.settled(calls[0].arguments[0] if len(calls) == 1 and calls[0].arguments else routing)
    if not isinstance(routing, Record) or routing.rest or "pathnames" in routing or "domains" in routing:
        return ConfigValue([])
    locales, mode = (
        [plain(locale) for locale in as_list(member(run, routing, "locales"))],
        member(run, routing, "localePrefix"),
    )
    prefixes = {
        locale: plain(member(run, mode, "prefixes", locale or "")) or f"/{locale}" for locale in locales
    }
    mode = member(run, mode, "mode") if isinstance(mode, Record) else mode
    default = plain(member(run, routing, "defaultLocale"))
    if None in locales or (mode is not UNDEFINED and not plain(mode)) or default not in prefixes:
        return ConfigValue([])
    if plain(mode) == "as-needed":
        prefixes[default] = ""
    return ConfigValue([""] if plain(mode) == "never" else sorted(prefixes.values()))


def _with_sitemap_files(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    paths, endpoints = [], []
    for number, file in enumerate(routes_in(site, router_folder(site, "app"), _SITEMAPS)):
        # Each part has a URL of its own, and there is no index.
        has_parts = b"generateSitemaps" in site.folder.read(file.name)
        if has_parts or "[" in file.path:
            endpoints.append(
                RouteFile(file.path + ("/[id]" if has_parts else ".xml"), file.name, is_page=False)
            )
            continue
        paths.append(f"{file.path}.xml")
        if number < _MOST_SITEMAPS and file.name.endswith(SCRIPT_EXTENSIONS):
            facts = _with_listed(site, facts, file.name)
    return with_sitemaps(site, facts._replace(routes=[*facts.routes, *endpoints]), paths, "next-sitemap")


def _with_listed(site: FrameworkSite, facts: SiteFacts, name: str) -> SiteFacts:
    from robots_lint.sources.javascript.excerpts import in_every_run

    listed = in_every_run(script_of(site, name).answers(_listed_urls, site.environment), _ListedUrl)
    if listed:
        facts = facts.with_address(listed[0].url, is_sure=False)
    places = {offset: position_in(site, name, offset) for offset in {offset for _, offset in listed}}
    return facts._replace(listed=[*facts.listed, *((url, places[offset]) for url, offset in listed)])


def _listed_urls(interpreter: "Interpreter") -> "ConfigValue":
    from robots_lint.sources.javascript.configs import ConfigValue
    from robots_lint.sources.javascript.excerpts import items, likely_url, member
    from robots_lint.sources.symbolic.values import Text

    run, found = interpreter.run, []
    entries, span = interpreter.call_and_await(interpreter.export("default"), [])
    for entry in items(run, entries):
        value = member(run, entry, "url")
        if url := likely_url(run, value):
            found.append(_ListedUrl(url, value.span[0] if isinstance(value, Text) else span[0]))
    return ConfigValue(found)


def _routes_in_config(site: FrameworkSite, base: str, key: str) -> Iterator[dict[str, object]]:
    """Of "redirects" or "rewrites". A computed redirect may take any page, and a computed rewrite any URL."""
    results = _values(site, key, call=True)
    phases = [phase for result in results for phase in as_table(result).values() or [result] if phase]
    for route in (as_table(route) for phase in phases for route in as_list(phase) or [phase]):
        source, is_redirect = as_string(route.get("source")), key == "redirects"
        if not source:
            yield {"source": "/:path*", "destination": "/" if is_redirect else ""}
        # One with `has` is for other requests than a crawler's, as for those to www.
        elif not (is_redirect and "has" in route):
            yield {
                "source": base + source,
                "destination": as_string(route.get("destination")),
                "is_redirect": is_redirect,
            }


def read_page(site: FrameworkSite, route: RouteFile) -> RouteFile:
    from robots_lint.sources.frameworks.next import pages

    return pages.read_page(site, route)

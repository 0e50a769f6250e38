"""The site around a robots.txt, as far as its source shows it. What cannot be read is unknown."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.errors import InputError, Position
from robots_lint.files.paths import STDIN, shown, upwards
from robots_lint.files.snapshot import Search, Snapshot
from robots_lint.project.project import Project, Target
from robots_lint.protocol.matcher import RuleSet
from robots_lint.protocol.urls import normalise, origin_of
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.answer import with_plugins
from robots_lint.sources.frameworks.detection import site_of
from robots_lint.sources.frameworks.folder import (
    CODE_EXTENSIONS,
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_table,
)
from robots_lint.sources.frameworks.mentions import is_evidence, the_search
from robots_lint.sources.frameworks.serving import static_folder
from robots_lint.sources.frameworks.site_files import needs_sign_in
from robots_lint.sources.names import is_backup, is_for_staging, is_in_built_folder
from robots_lint.sources.site_facts import SITEMAP_XML, NoindexSetting, RouteFile, SiteFacts, is_placeholder
from robots_lint.sources.source import NO_SOURCE, PLAIN, Source
from robots_lint.text import encode

if TYPE_CHECKING:
    from robots_lint.site.model import Site

MOST_PAGES = 40  # that are read for one reason
_MOST_WITH_IMAGES = 5
_DRAWS_IMAGES = re.compile(r"(?i)\bog\b|og-?image|open-?graph|social|share|card").search
_IS_A_MAIN_HOST = re.compile(
    r"https?://(?:www\.)?[\w-]+\.(?:[a-z]+|(?:com?|org|net)\.[a-z]{2}|(?:vercel|netlify)\.app|pages\.dev)"
).fullmatch
_WRITES_FILES = re.compile(
    rb"writeFile|WriteStream|copyFile|renameSync|write_text|\.write\(|Bun\.write"
).search
_SENDS_ON = re.compile(
    rb"(?i)redirect|rewrite|injectRoute|urlset|proxy|location|permalink|\b(?:cp|mv|copy|wget) |curl .*(?: -o|>)"
).search


def with_site_facts(snapshot: Snapshot, target: Target) -> Target:
    """The target with what is known of its site's URLs in production, and of a noindex in each environment."""
    source, setup = target.source, target.setup
    if not setup.is_project or source.real_path == STDIN or source.serving.lost or is_for_staging(source):
        return target
    name = shown(source.path, source.serving.site or setup.root)
    if is_backup(os.path.basename(name)) or is_in_built_folder(name):
        return target
    noindex = {}
    with snapshot.recording() as inputs:
        for environment in setup.environments:
            site = site_of(snapshot.public, source.path, setup, environment)
            facts = _settings(site, source.path)
            if facts is None or _is_a_stray_copy(source, facts):
                return target
            if setting := _site_wide_noindex(snapshot, facts, target._replace(facts=facts).address):
                noindex[environment] = setting
            if environment == PRODUCTION:
                facts = _unless_it_has_many_hosts(_with_urls(site, facts), source)
                target = target._replace(facts=_with_pages_read(site, facts, source))
    source = source._replace(noindex=noindex, inputs=source.inputs | inputs)
    return target._replace(source=source, read_site=partial(_site_around, snapshot.public, target))


def _is_a_stray_copy(source: Source, facts: SiteFacts) -> bool:
    """A plain file outside its framework's static folder, which no deploy is known to serve."""
    serving = source.serving
    is_outside = facts.static_folder not in (None, os.path.dirname(source.path))
    return source.kind == PLAIN and is_outside and not (serving.is_live or serving.is_copied)


def noindex_without_robots(before: Project, after: Project) -> list[tuple[Source, Source]]:
    """Before and after, for each application with no robots.txt that a change puts noindex on."""
    taken = {
        target.source.serving.site for target in after.targets.values() if not target.source.serving.lost
    }
    pairs = []
    for path in after.snapshot.listing(after.configs.root, lambda name: name.endswith("package.json")):
        if os.path.dirname(path) in taken or not after.request.skipped.isdisjoint(upwards(path)):
            continue
        with suppress(InputError):
            new = _stand_in(after, path)
            if new and new.noindex and (old := _stand_in(before, path)) and not old.noindex:
                pairs.append((old, new))
    return pairs


def _stand_in(project: Project, package: str) -> Source | None:
    """An open robots.txt under the name of an application's package.json. None for any other package."""
    if not project.snapshot.has(package) or project.is_excluded(package) or project.is_sample(package):
        return None
    snapshot, config = project.snapshot.public, project.coverage.config_for(package)
    site = site_of(snapshot, package, project.configs.setup(config, package))
    facts = _settings(site, package) if site.path == os.path.dirname(package) else None
    if facts is None:
        return None
    setting = _site_wide_noindex(snapshot, facts, None)
    return NO_SOURCE._replace(
        path=package, label=shown(package), noindex={PRODUCTION: setting} if setting else {}
    )


def _settings(site: FrameworkSite, path: str) -> SiteFacts | None:
    """None where neither a framework nor a host has any to read."""
    served = static_folder(site) if site.path else os.path.dirname(path)
    facts = SiteFacts(site.folder.path, static_folder=None if served is None else site.folder.locate(served))
    for framework in site.frameworks:
        with suppress(CannotTell):
            facts = framework.site_settings(site, facts) if framework.site_settings else facts
    hosts = ["netlify.toml", "vercel.json", os.path.join(facts.static_folder or "", "_headers")]
    plugins = [plugin for plugin in with_plugins(site) if not site.packages.keys().isdisjoint(plugin.words)]
    has_reader = any(framework.site_urls for framework in [*site.frameworks, *plugins])
    return facts if has_reader or site.folder.first(hosts) else None


def _with_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    # A plugin adds to what its framework has.
    for framework in sorted(with_plugins(site), key=lambda framework: bool(framework.extends)):
        try:
            facts = framework.site_urls(site, facts) if framework.site_urls else facts
        except CannotTell:
            return facts._replace(is_complete=False)
    if not (facts.address or facts.likely_origins):
        with suppress(CannotTell):
            facts = facts.with_address(
                as_table(site.folder.data("package.json")).get("homepage"), is_sure=False
            )
    if facts.static_folder:
        site.folder.has_file(os.path.join(facts.static_folder, SITEMAP_XML))  # so that the hook follows it
    return facts


def _with_pages_read(site: FrameworkSite, facts: SiteFacts, source: Source) -> SiteFacts:
    """Only those that can make a difference to a finding, so that the size of a site costs a commit little."""
    read = next((framework.read_page for framework in site.frameworks if framework.read_page), None)
    live = [variant.robots for variant in source.variants if variant.can_be(PRODUCTION)]
    if read is None:
        return facts
    pages = [route for route in facts.routes if route.is_page and route.name]
    rule_sets = [robots.rules_for("Googlebot") for robots in live if not robots.computed]
    twins = [page for rules in rule_sets for page in _nearly_blocked(pages, facts, rules)]
    homes = [page for page in pages if page.path == "/"]
    # The others that a rule nearly blocks may say noindex.
    found = {page: page._replace(is_page=False) for page in twins}
    listed, pictured = _listed_with_noindex(site, pages, facts), _with_blocked_images(site, facts, rule_sets)
    for page in [*homes, *twins[:MOST_PAGES], *listed[:MOST_PAGES], *pictured]:
        with suppress(CannotTell):
            found[page] = read(site, page)._replace(is_read=True)
            if page in twins:
                found[page] = found[page]._replace(needs_sign_in=needs_sign_in(site, page))
    return facts._replace(routes=[found.get(route, route) for route in facts.routes])


def _nearly_blocked(pages: list[RouteFile], facts: SiteFacts, rules: RuleSet) -> Iterator[RouteFile]:
    """Those that are open, but blocked with a slash, in another locale or in lower case."""
    words = {word for rule in rules.rules for word in re.split(r"[/*$]", rule.pattern.lower()) if word}
    prefixes = list(dict.fromkeys(["", *facts.locale_prefixes]))
    for page in pages:
        if not words.isdisjoint(page.path.lower().split("/")):
            paths = (normalise(facts.base_path + prefix + page.path) for prefix in prefixes)
            spellings = (own + end for path in paths for own in (path, path.lower()) for end in ("", "/"))
            if len(set(map(rules.allows, spellings))) > 1:
                yield page


def _files_with(site: FrameworkSite, *words: str) -> set[str]:
    folder = site.folder
    return set(map(folder.name_of, folder.snapshot.search(folder.path, Search(words, SCRIPT_EXTENSIONS))))


def _listed_with_noindex(site: FrameworkSite, pages: list[RouteFile], facts: SiteFacts) -> list[RouteFile]:
    """The pages of the sitemap that have a sign of one, or whose layout has."""
    paths = {
        re.sub("^https?://[^/]*", "", url).removeprefix(facts.base_path).removesuffix("/")
        for url, _ in facts.listed
    }
    listed = [
        page for page in pages if any(prefix + page.path in paths for prefix in ("", *facts.locale_prefixes))
    ]
    names = _files_with(site, "noindex", "noIndex", "index: false") if listed else set()
    folders = tuple(posixpath.dirname(name) + "/" for name in names if "/layout." in name)
    return [page for page in listed if page.name in names or page.name.startswith(folders)]


def _with_blocked_images(site: FrameworkSite, facts: SiteFacts, rule_sets: list[RuleSet]) -> list[RouteFile]:
    """A few pages that have share images, if a blocked route seems to draw them."""
    drawn = (route.path for route in facts.routes if not route.is_page and _DRAWS_IMAGES(route.path))
    if all(rules.allows(normalise(facts.base_path + path)) for path in drawn for rules in rule_sets):
        return []
    # Where no page names an image itself, a function that they share does.
    pages = [route for route in facts.routes if route.is_page]
    names = _files_with(site, "openGraph", "twitter:").intersection(page.name for page in pages)
    names = names or _files_with(site, "etadata")
    pages = [page for page in pages if page.name in names]
    # A page with a parameter is the likeliest to have a picture of its own.
    return sorted(pages, key=lambda page: "[" not in page.path)[:_MOST_WITH_IMAGES]


def _site_wide_noindex(snapshot: Snapshot, facts: SiteFacts, address: str | None) -> NoindexSetting | None:
    from robots_lint.site.source import site_from_source

    try:
        noindex = site_from_source(snapshot.public, facts, address).noindex_everywhere
    except InputError as error:
        snapshot.notes.append(f"the site's headers, pages and sitemaps are not checked: {error}")
        return facts.noindex
    return NoindexSetting(Position(*noindex.place), noindex.where) if noindex else None


def _site_around(snapshot: Snapshot, target: Target) -> "Site | None":
    from robots_lint.site.rules.listings import own_sitemaps
    from robots_lint.site.source import site_from_source, with_static_files

    facts = target.facts
    assert facts
    named = "" if target.address else _named_address(target.source)
    # A template's line, with no generator yet, says nothing about the site.
    if facts.sitemaps or not is_placeholder(named.replace("//www.", "//")):
        facts = facts.with_address(named, is_sure=False)
    try:
        site = with_static_files(
            site_from_source(snapshot, facts, target.address), snapshot, facts.static_folder
        )
        paths = {
            url.path
            for variant in target.source.variants
            for url in own_sitemaps(site, variant.robots).values()
        }
        missing = [path for path in paths if site.is_gone(path, as_page=False)]
        # GitHub Pages puts a project under its name, and its Action adds that to the config.
        is_on_pages = any(origin.endswith(".github.io") for origin in site.origins)
        has_a_prefix = is_on_pages and any(path.count("/") > 1 for path in missing)
        if has_a_prefix or (missing and _may_come_from_elsewhere(snapshot, target, missing)):
            return site._replace(is_complete=False)
    except (InputError, CannotTell):
        return None
    return site


def _sitemap_origins(source: Source) -> list[frozenset[str]]:
    """Those of each text that production can get."""
    live = (variant.robots for variant in source.variants if variant.can_be(PRODUCTION))
    return [
        frozenset(origin_of(robots.text(line.value_span)) or "" for line in robots.sitemaps)
        for robots in live
    ]


def _unless_it_has_many_hosts(facts: SiteFacts, source: Source) -> SiteFacts:
    """Where robots.txt picks its sitemap's host, as by the request's, the config's address is only one of them."""
    if len(set(filter(None, _sitemap_origins(source)))) < 2:
        return facts
    return facts._replace(address=None).with_address(facts.address, is_sure=False)


def _named_address(source: Source) -> str:
    """The one origin that all Sitemap lines name, unless a subdomain suggests another service."""
    origins = {origin for own in _sitemap_origins(source) for origin in own}
    return min(origins) if len(origins) == 1 and _IS_A_MAIN_HOST(min(origins)) else ""


def _may_come_from_elsewhere(snapshot: Snapshot, target: Target, sitemaps: list[str]) -> bool:
    """Whether a script may write one of them, or a server or a host may send the request on."""
    assert target.facts
    root, names = target.setup.root, [encode(posixpath.basename(path)) for path in sitemaps]
    for folder in (root, target.facts.folder):
        # What git ignores, something writes.
        ignored = re.findall(
            rb"[^/\s]*sitemap[^/\s]*", FrameworkFolder(snapshot, root, folder).read(".gitignore")
        )
        if any(fnmatchcase(name, pattern + b"*") for name in names for pattern in ignored):
            return True
    for path in snapshot.search(root, Search(("sitemap", "Sitemap"), the_search().endings)):
        if path == target.source.real_path and "robots" in os.path.basename(path):
            continue
        if os.path.basename(path).startswith("next.config.") and os.path.dirname(path) == target.facts.folder:
            continue  # its redirects and rewrites are among the facts
        # A matcher that leaves the sitemap out does not serve it.
        lines = snapshot.read_start(path).splitlines() if is_evidence(shown(path, root)) else []
        text = b"\n".join(line for line in lines if b"(?!" not in line)
        if _WRITES_FILES(text) and b".xml" in text:
            return True
        # A server's config may name it by a pattern.
        words = names if path.endswith(CODE_EXTENSIONS) else [*names, b"/sitemap"]
        if any(word in text for word in words) and _SENDS_ON(text):
            return True
    return False

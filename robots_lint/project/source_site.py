"""The site around a robots.txt, as far as its source shows it. What cannot be read is unknown."""

import os
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from robots_lint.errors import InputError, Position
from robots_lint.files.paths import STDIN, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.project import Target
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.detection import site_of
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.serving import static_folder
from robots_lint.sources.names import is_backup, is_for_staging, is_in_built_folder
from robots_lint.sources.site_facts import NoindexSetting, SiteFacts

if TYPE_CHECKING:
    from robots_lint.site.model import Site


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
            if facts is None:
                return target
            if setting := _site_wide_noindex(snapshot, target._replace(facts=facts)):
                noindex[environment] = setting
            if environment == PRODUCTION:
                target = target._replace(facts=_with_urls(site, facts))
    source = source._replace(noindex=noindex, inputs=source.inputs | inputs)
    return target._replace(source=source, read_site=partial(_site_around, snapshot, target))


def _settings(site: FrameworkSite, path: str) -> SiteFacts | None:
    """None where neither a framework nor a host has any to read."""
    served = static_folder(site) if site.path else os.path.dirname(path)
    facts = SiteFacts(site.folder.path, static_folder=None if served is None else site.folder.locate(served))
    readers = [framework.site_settings for framework in site.frameworks if framework.site_settings]
    for read in readers:
        with suppress(CannotTell):
            facts = read(site, facts)
    hosts = ["netlify.toml", "vercel.json", os.path.join(facts.static_folder or "", "_headers")]
    return facts if readers or site.folder.first(hosts) else None


def _with_urls(site: FrameworkSite, facts: SiteFacts) -> SiteFacts:
    for framework in site.frameworks:
        try:
            facts = framework.site_urls(site, facts) if framework.site_urls else facts
        except CannotTell:
            return facts._replace(is_complete=False)
    return facts


def _site_wide_noindex(snapshot: Snapshot, target: Target) -> NoindexSetting | None:
    site = _site_around(snapshot, target)
    noindex = site.noindex_everywhere if site else None
    return NoindexSetting("/", Position(*noindex.place), noindex.where) if noindex else None


def _site_around(snapshot: Snapshot, target: Target) -> "Site | None":
    from robots_lint.site.source import site_from_source

    assert target.facts
    try:
        return site_from_source(snapshot.public, target.facts.folder, target.facts, target.address)
    except InputError:
        return None

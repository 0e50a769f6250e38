"""The URLs that are known to matter to a site: those of its committed sitemaps and its `traffic` lists."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.disk import Disk
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.config import Config
from robots_lint.project.project import Project
from robots_lint.protocol.urls import split_url, web_host
from robots_lint.sources.source import Source
from robots_lint.text import decode

# A list: the snapshot that has it, its path, and the config that says how to read it.
_ListFile = tuple[Snapshot, str, Config | None]


class KnownUrls(NamedTuple):
    """URLs that matter to the site."""

    origin: str  # as in "public/sitemap.xml lists"
    read: Callable[[], Iterable[str]]


def known_urls(project: Project, new: Source, before: Project | None, old: Source | None) -> list[KnownUrls]:
    """A `traffic` list counts even if the change takes it out of the config."""
    traffic = _traffic(project, new)
    if before and old:
        traffic |= {path: file for path, file in _traffic(before, old).items() if path not in traffic}
    return [
        KnownUrls(f"{shown(path)} lists", partial(_read_urls, snapshot, path, config, project.configs.root))
        for snapshot, path, config in (*_sitemaps(project, new), *traffic.values())
    ]


def _sitemaps(project: Project, source: Source) -> Iterator[_ListFile]:
    """Those that are committed beside the source or in the served folder."""
    site = source.serving.site
    folders = [
        os.path.dirname(source.path),
        *(os.path.join(site, name) for name in ("public", "static") if site),
    ]
    urls = (decode(line.value) for variant in source.variants for line in variant.robots.sitemaps)
    names = [split_url(url)[1].partition("?")[0].lstrip("/") for url in urls if web_host(url)]
    paths = (
        os.path.normpath(os.path.join(folder, name)) for folder in folders for name in (*names, "sitemap.xml")
    )
    for path in dict.fromkeys(paths):
        if "\0" not in path and project.snapshot.is_file(path):
            yield project.snapshot, path, project.coverage.config_for(source.path)


def _traffic(project: Project, source: Source) -> dict[str, _ListFile]:
    """By their paths. They need not be in git."""
    snapshot, config = project.snapshot, project.coverage.config_for(source.path)
    if config is None:
        return {}
    paths = (named.path for named in config.traffic)
    return {path: (snapshot if snapshot.has(path) else Disk(), path, config) for path in paths}


def _read_urls(snapshot: Snapshot, path: str, config: Config | None, root: str) -> Iterator[str]:
    """A list that cannot be read, such as a sitemap that is a template, gives no URLs."""
    from robots_lint.urls.reading import read_urls

    site, column = (config.site, config.column) if config else (None, None)
    with suppress(InputError):
        yield from (url for _, url in read_urls(snapshot, path, site, root, column=column, any_host=True))

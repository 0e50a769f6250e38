"""Which site a file belongs to, and which frameworks build it."""

import os

from robots_lint.files.paths import is_within, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.sources.deploy import with_deploy
from robots_lint.sources.environments import PRODUCTION, Environment
from robots_lint.sources.frameworks.folder import (
    CannotTell,
    FrameworkFolder,
    FrameworkSite,
    as_strings,
    as_table,
)
from robots_lint.sources.frameworks.framework import Framework
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.source import Setup


def site_of(snapshot: Snapshot, path: str, setup: Setup, environment: str = PRODUCTION) -> FrameworkSite:
    """The files that are in no framework's folder count as one site, which starts at their config or at the root."""
    site = find_site(snapshot, path, setup.root) or _site_at(
        snapshot, setup.root, max(setup.folder, setup.root, key=len)
    )
    site.environment, site.served_by = with_deploy(setup.environments[environment], site), setup.served_by
    if not setup.is_project:
        site.searched = site.path
    return site


def _site_at(snapshot: Snapshot, root: str, folder: str) -> FrameworkSite:
    return FrameworkSite(FrameworkFolder(snapshot, root, folder), Environment(PRODUCTION))


def find_site(snapshot: Snapshot, path: str, root: str) -> FrameworkSite | None:
    """The nearest folder above a file that has a framework's marks, or a mark that cannot be read."""
    for folder in upwards(os.path.dirname(path)):
        if not is_within(folder, root):
            break
        # A theme is a part of the site that holds it.
        if os.path.basename(os.path.dirname(folder)) == "themes":
            continue
        site = _site_at(snapshot, root, folder)
        _detect_frameworks(site)
        if site.frameworks or site.unknown:
            return site
    return None


def is_in_site(site: FrameworkSite, path: str) -> bool:
    """Whether a file is the site's own, and not of another site below its folder."""
    home = find_site(site.folder.snapshot, site.folder.locate(path), site.folder.root)
    return (home.path if home else "") == site.path


def _detect_frameworks(site: FrameworkSite) -> None:
    try:
        _read_package_json(site)
    except CannotTell as unknown:
        site.unknown = unknown
    found = [
        framework for framework in FRAMEWORKS if not framework.is_fallback and _is_marked(site, framework)
    ]
    if not found:
        found = [
            framework for framework in FRAMEWORKS if framework.is_fallback and _is_marked(site, framework)
        ]
    site.frameworks = found


def _read_package_json(site: FrameworkSite) -> None:
    if not site.folder.has("package.json"):
        return
    package = as_table(site.folder.data("package.json"))
    site.packages = as_table(package.get("dependencies")) | as_table(package.get("devDependencies"))
    site.scripts = "\n".join(as_strings(list(as_table(package.get("scripts")).values())))


def _is_marked(site: FrameworkSite, framework: Framework) -> bool:
    if any(package in site.packages for package in framework.packages):
        return True
    if any(site.folder.has(name) for name in framework.files):
        return True
    try:
        return framework.detect is not None and framework.detect(site.folder)
    except CannotTell as unknown:
        site.unknown = site.unknown or unknown
        return False

"""The version of an npm package that an install gives."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.paths import is_within, upwards
from robots_lint.files.snapshot import MIB
from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite, as_string, as_table

NEWEST = 10**9  # as a part of a version: the range has no upper end
_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
WORKSPACE_FILES = (*_LOCK_FILES, "pnpm-workspace.yaml", ".yarnrc.yml")  # read in the folders above a site too
_LOCK_LIMIT = 32 * MIB
_PLAIN_RANGE = r"([\^~]?)[=v ]*(\d{1,9})(?:\.(\d{1,9}))?(?:\.[\w*.+-]{1,40})?"
_OPEN_RANGE = r"latest|next|\*|x|>=? ?[\d.]{1,30}"


class PackageVersion(NamedTuple):
    major: int
    minor: int


def installed_version(site: FrameworkSite, package: str, *, is_exact: bool = False) -> PackageVersion | None:
    """None where the repository does not say. With `is_exact`, the minor version matters too."""
    wanted = _declared_range(site, package)
    declared = _highest_in(wanted)
    if declared and not (is_exact and declared.minor == NEWEST):
        return declared
    locked = _locked_versions(site, package)
    if declared:
        locked = {version for version in locked if version.major == declared.major}
    if len({version.major for version in locked}) == 1:
        return max(locked)
    if not locked and re.fullmatch(_OPEN_RANGE, wanted):
        return PackageVersion(NEWEST, NEWEST)
    return declared


def _folders(site: FrameworkSite) -> Iterator[FrameworkFolder]:
    """The site's own, and then those of the workspace around it."""
    folder = site.folder
    for path in upwards(folder.path):
        if is_within(path, folder.root):
            yield FrameworkFolder(folder.snapshot, folder.root, path)


def _declared_range(site: FrameworkSite, package: str) -> str:
    wanted = as_string(site.packages.get(package))
    for folder in _folders(site):
        if wanted:
            break
        manifest = as_table(folder.data("package.json"))
        packages = as_table(manifest.get("dependencies")) | as_table(manifest.get("devDependencies"))
        wanted = as_string(packages.get(package))
    if wanted.startswith("catalog:"):
        return _in_catalog(site, package, wanted.removeprefix("catalog:") or "default")
    return wanted.removeprefix("workspace:").strip() if wanted != "workspace:*" else ""


def _in_catalog(site: FrameworkSite, package: str, name: str) -> str:
    """pnpm and Yarn keep catalogs in a file of their own, and Bun in package.json."""
    for folder in _folders(site):
        manifest = as_table(folder.data("package.json"))
        files = (folder.data("pnpm-workspace.yaml", "js-yaml"), folder.data(".yarnrc.yml", "js-yaml"))
        for holder in map(as_table, (*files, manifest, manifest.get("workspaces"))):
            catalogs = {"default": holder.get("catalog")} | as_table(holder.get("catalogs"))
            if wanted := as_table(catalogs.get(name)).get(package):
                return str(wanted)
    return ""


def _highest_in(wanted: str) -> PackageVersion | None:
    """For a range that stays within one major version."""
    found = re.fullmatch(_PLAIN_RANGE, wanted)
    if not found:
        return None
    major = int(found[2])
    if found[3] is None or (found[1] == "^" and major > 0):
        return PackageVersion(major, NEWEST)
    return PackageVersion(major, int(found[3]))


def _locked_versions(site: FrameworkSite, package: str) -> set[PackageVersion]:
    """Each format has either `name@1.2.3`, or the URL of the archive."""
    name, stem = re.escape(package), re.escape(package.rpartition("/")[2])
    pattern = rf"""(?:["' ]/?{name}@(?:npm:)?|/{name}/-/{stem}-)(\d{{1,9}})\.(\d{{1,9}})\.\d"""
    for folder in _folders(site):
        lock = folder.first(_LOCK_FILES)
        if not lock:
            continue
        path = os.path.join(folder.path, lock)
        with suppress(InputError):  # one that git ignores, or that is past the limit, says nothing
            folder.snapshot.confine(path, folder.root)
            found = re.findall(pattern.encode(), folder.snapshot.read(path, _LOCK_LIMIT, "a lock file"))
            return {PackageVersion(int(major), int(minor)) for major, minor in found}
    return set()

"""Where the deploy's files are. Every run can import this, so it imports none of their readers."""

import os
import re
from collections.abc import Iterator, Sequence

from robots_lint.files.paths import is_within, upwards
from robots_lint.sources.frameworks.folder import FrameworkFolder

NETLIFY_FILE = "netlify.toml"
VERCEL_FILE = "vercel.json"
DOCKERFILES = ("Dockerfile.production", "Dockerfile.prod", "Dockerfile")
_WORKFLOWS = os.path.join(".github", "workflows")

_SHARED_NAMES = (NETLIFY_FILE, VERCEL_FILE, "package.json", "Makefile", ".dockerignore", ".gitignore")


def is_deploy_file(path: str) -> bool:
    """Whether the deploy of a site in another folder can read the file, or copy it."""
    folder, name = os.path.split(path)
    if folder.endswith(_WORKFLOWS) or name in _SHARED_NAMES:
        return True
    return re.search(r"(?i)dockerfile|robots|\.sh$", name) is not None


def workflow_paths(site: FrameworkFolder) -> list[str]:
    folder = os.path.join(site.root, _WORKFLOWS)
    names = site.names(site.name_of(folder))
    return [os.path.join(folder, name) for name in names if name.endswith((".yml", ".yaml"))]


def folders_above(site: FrameworkFolder) -> Iterator[str]:
    """The site's own, and each above it up to the root."""
    return (folder for folder in upwards(site.path) if is_within(folder, site.root))


def nearest(site: FrameworkFolder, names: Sequence[str]) -> str:
    """The path of the nearest file with one of the names; empty for none."""
    paths = (os.path.join(folder, name) for folder in folders_above(site) for name in names)
    return next((path for path in paths if site.has_file(site.name_of(path))), "")


def deploy_paths(site: FrameworkFolder) -> list[str]:
    """The files from which a deploy can start. Most of them do not exist."""
    names = ("package.json", NETLIFY_FILE, VERCEL_FILE, *DOCKERFILES)
    return [os.path.join(folder, name) for folder in folders_above(site) for name in names] + workflow_paths(
        site
    )

"""Where the deploy's files are, and whether one may write robots.txt. Every run imports this module."""

import os
import re
from collections.abc import Iterator, Sequence

from robots_lint.files.paths import is_within, shown, upwards
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite
from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Layer

NETLIFY_FILE = "netlify.toml"
VERCEL_FILE = "vercel.json"
DOCKERFILES = ("Dockerfile.production", "Dockerfile.prod", "Dockerfile")
_WORKFLOWS = os.path.join(".github", "workflows")

_STARTING_NAMES = ("package.json", NETLIFY_FILE, VERCEL_FILE, *DOCKERFILES)
# Those of other CI services. They are not read, but for a line that writes robots.txt.
OTHER_PIPELINES = """.gitlab-ci.yml .circleci/config.yml bitbucket-pipelines.yml azure-pipelines.yml .travis.yml
    amplify.yml buildspec.yml cloudbuild.yaml""".split()
_SHARED_NAMES = (*_STARTING_NAMES, "firebase.json", "Makefile", ".dockerignore", ".gitignore")


def is_deploy_file(path: str) -> bool:
    """Whether the deploy of a site in another folder can read the file, or copy it."""
    folder, name = os.path.split(path)
    if folder.endswith(_WORKFLOWS) or name in _SHARED_NAMES or path.endswith(tuple(OTHER_PIPELINES)):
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


def text_of_deploy(site: FrameworkFolder) -> str:
    """That of the files from which a deploy can start, other than the site's own package.json."""
    return site.snapshot.remember((_text, site.root, site.path), lambda: _text(site))


def _text(site: FrameworkFolder) -> str:
    starts = [os.path.join(folder, name) for folder in folders_above(site) for name in _STARTING_NAMES]
    names = [site.name_of(path) for path in starts + workflow_paths(site)]
    return "\n".join(site.text(name) for name in names if name != "package.json")


def is_named_by_deploy(site: FrameworkFolder, variable: str) -> bool:
    return re.search(rf"\b{variable}\b", text_of_deploy(site)) is not None


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    """Few deploys name robots.txt, and the others are never parsed for a plain file."""
    if site.environment.name not in (PRODUCTION, STAGING) or not site.searched:
        return
    # That module imports the registry, which imports this one.
    from robots_lint.sources.frameworks.mentions import mentions_below

    paths = mentions_below(site.folder.snapshot, site.searched)
    if any(_may_copy(site.folder, path) for path in paths):
        from robots_lint.sources.deploy.copies import copy_layers

        yield from copy_layers(site)


def _may_copy(site: FrameworkFolder, path: str) -> bool:
    folder, name = os.path.split(path)
    is_near = is_within(site.path, folder) and name in (*_STARTING_NAMES, "Makefile")
    if shown(path, site.root) in OTHER_PIPELINES:
        return True
    return is_near or folder.endswith(_WORKFLOWS) or name.endswith(".sh") or "Dockerfile" in name


DEPLOY = Framework("the deploy", extends=(EVERY_SITE,), layers=_layers)

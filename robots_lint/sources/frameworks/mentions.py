"""The files that name robots.txt or a plugin that makes it, found by one search of the snapshot."""

import os
import re
from functools import cache

from robots_lint.files.paths import is_within, shown
from robots_lint.files.snapshot import Search, Snapshot
from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.names import is_in_output_folder, is_in_sample_folder

_WORDS = ("robots.txt", r"robots\.txt", "robots[.]txt", "robots.:format")
_CODE = (*SCRIPT_EXTENSIONS, *".cts .py .go .php .rb .rs .java .kt .cs .ex".split())
# Those of web servers, hosts and builds. Prose, pages and lock files are no evidence, and are never searched.
_CONFIGS = """.conf .conf.template .conf.j2 .toml .yaml .yml .sh .htaccess Caddyfile _redirects Dockerfile Gemfile
    Makefile package.json vercel.json firebase.json angular.json hugo.json config.json /default""".split()
_IS_NO_EVIDENCE = re.compile(
    r"[._-](?:test|tests|spec|stories|cy|min|d|lock)\.\w+$|(?:^|/)(?:test_[^/]*|tests|conftest)\.py$"
    r"|(?:^|/)\.?(?:robots-lint\.toml|pyproject\.toml|pre-commit-config\.yaml)$"
).search


def the_search() -> Search:
    words = (word for framework in FRAMEWORKS for word in framework.words)
    return Search(tuple(dict.fromkeys((*_WORDS, *words))), (*_CODE, *_CONFIGS))


def mentions_below(snapshot: Snapshot, folder: str) -> list[str]:
    """Tests and built output are left out. Samples are left to the caller, who knows where the project starts."""

    def search() -> list[str]:
        found = ((path, shown(path, folder)) for path in snapshot.search(folder, the_search()))
        return [path for path, name in found if not _IS_NO_EVIDENCE(name) and not is_in_output_folder(name)]

    return snapshot.remember((folder, the_search()), search)


def with_mentions(site: FrameworkSite) -> FrameworkSite:
    """Fill in the site's own, and the configs that belong to no site, such as that of a server in front."""
    snapshot, root, start = site.folder.snapshot, site.folder.root, site.folder.path

    @cache
    def home(folder: str) -> str:
        other = find_site(snapshot, os.path.join(folder, "_"), root)
        return other.path if other else ""

    site.mentions, site.outside_mentions = [], []
    for path in mentions_below(snapshot, site.searched) if site.searched else []:
        is_inside = is_within(path, start)
        if not is_inside and path.endswith(_CODE):
            continue
        if is_in_sample_folder(shown(path, start if is_inside else root)):
            continue
        if home(os.path.dirname(path)) == (site.path if is_inside else ""):
            (site.mentions if is_inside else site.outside_mentions).append(site.folder.name_of(path))
    return site


def first_mention(data: bytes) -> Span:
    found = re.search(b"|".join(re.escape(word.encode()) for word in the_search().words), data)
    return found.span() if found else (0, 0)

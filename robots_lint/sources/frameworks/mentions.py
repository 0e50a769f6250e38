"""The files that name robots.txt or a plugin that makes it, found by one search of the snapshot."""

import os
import re
from contextlib import suppress
from functools import cache

from robots_lint.errors import InputError
from robots_lint.files.paths import is_within, shown
from robots_lint.files.snapshot import MIB, Search, Snapshot
from robots_lint.protocol.lines import Span
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.folder import CODE_EXTENSIONS, FrameworkSite
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.names import is_in_output_folder, is_in_sample_folder

_WORDS = ("robots.txt", r"robots\.txt", "robots[.]txt", "robots.:format", "(robots|", "|robots|", "|robots)")
# Those of web servers, hosts and builds. Prose, pages and lock files are no evidence, and are never searched.
# A config of nginx is often named after its host.
_CONFIGS = """.conf .conf.template .conf.j2 .conf.erb .conf.tpl .conf.tmpl .conf.sigil .conf.prod .nginx nginx.template
    nginx.tmpl nginx-site /nginx .vhost .inc .com .org .net .io /default .htaccess Caddyfile Caddyfile.prod
    Caddyfile.production .caddy web.config .toml .yaml .yml .sh _redirects Dockerfile Gemfile Makefile package.json
    vercel.json firebase.json angular.json hugo.json config.json""".split()
_NGINX_FOLDERS = ("sites-available/", "sites-enabled/")
_IS_NO_EVIDENCE = re.compile(
    r"[._-](?:test|tests|spec|stories|cy|min|d|lock)\.\w+$|(?:^|/)(?:test_[^/]*|tests|conftest)\.py$"
    r"|(?:^|/)\.?(?:robots-lint\.toml|pyproject\.toml|pre-commit-config\.yaml)$"
).search


def the_search() -> Search:
    words = (word for framework in FRAMEWORKS for word in framework.words)
    return Search(tuple(dict.fromkeys((*_WORDS, *words))), (*CODE_EXTENSIONS, *_CONFIGS), _NGINX_FOLDERS)


def is_evidence(name: str) -> bool:
    return not _IS_NO_EVIDENCE(name) and not is_in_output_folder(name)


def mentions_below(snapshot: Snapshot, folder: str) -> list[str]:
    """Tests and built output are left out. Samples are left to the caller, who knows where the project starts."""

    def search() -> list[str]:
        found = ((path, shown(path, folder)) for path in snapshot.search(folder, the_search()))
        return [path for path, name in found if is_evidence(name)]

    return snapshot.remember((folder, the_search()), search)


def mentions_by_site(snapshot: Snapshot, folder: str, root: str) -> dict[str, list[str]]:
    """By the folder of their site, which is empty for those in none."""

    @cache
    def home(parent: str) -> str:
        site = find_site(snapshot, os.path.join(parent, "_"), root)
        return site.path if site else ""

    def group() -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in mentions_below(snapshot, folder):
            own = home(os.path.dirname(path))
            if not is_in_sample_folder(shown(path, own or root)) and not _is_generated(snapshot, path):
                groups.setdefault(own, []).append(path)
        return groups

    # No site depends on the marks of all the others.
    return snapshot.remember((folder, root, the_search()), group, is_input=False)


def _is_generated(snapshot: Snapshot, path: str) -> bool:
    """Code or YAML that is too large to read is a bundle or a data file, unless it is named as a config."""
    if path.endswith((*CODE_EXTENSIONS, ".yaml", ".yml")) and not re.search(r"[.-]config\.\w+$", path):
        with suppress(OSError, InputError), snapshot.stream(path) as stream:
            return stream.seek(0, os.SEEK_END) > MIB
    return False


def with_mentions(site: FrameworkSite) -> FrameworkSite:
    """Fill in the site's own, and the configs that belong to no site, such as that of a server in front."""
    groups = mentions_by_site(site.folder.snapshot, site.searched, site.folder.root) if site.searched else {}
    own = [path for path in groups.get(site.path, ()) if is_within(path, site.folder.path)]
    outside = (path for path in groups.get("", ()) if path not in own and not path.endswith(CODE_EXTENSIONS))
    site.mentions = [site.folder.name_of(path) for path in own]
    site.outside_mentions = [site.folder.name_of(path) for path in outside]
    return site


def first_mention(data: bytes) -> Span:
    found = re.search(b"|".join(re.escape(word.encode()) for word in the_search().words), data)
    return found.span() if found else (0, 0)

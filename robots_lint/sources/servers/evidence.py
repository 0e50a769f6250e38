"""What the readers of servers share: whether a pattern names /robots.txt, for which site, and which file it sends."""

import os
import posixpath
import re
from collections.abc import Iterable
from itertools import takewhile

from robots_lint.files.paths import shown
from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.detection import is_in_site
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, answers, unreadable
from robots_lint.sources.names import (
    ROBOTS_TXT,
    is_in_output_folder,
    is_in_sample_folder,
    is_robots_template,
    may_be_robots,
    says_not_live,
)

_MOST_NAMINGS = 500  # in one file
_NAME = re.compile(r"(?<![\w.-])(?<![\w})*+]/)robots(?:\\{0,2}\.|\[\.\])txt(?![\w.-])")
_OTHER_HOSTS = frozenset("admin api assets cdn files images img internal media static uploads".split())
_PLATFORM_HOSTS = (".netlify.app", ".vercel.app", ".pages.dev", ".herokuapp.com")


def code_of(site: FrameworkSite, name: str) -> str:
    """One character for each byte, so that a place in it is a span of the file."""
    data = site.folder.read(name)
    if data.count(b"robots.txt") + data.count(rb"robots\.txt") > _MOST_NAMINGS:
        reason = f"{label_of(site, name)} names robots.txt more than {_MOST_NAMINGS} times, the limit"
        raise CannotTell(reason, "split that file", name)
    text = re.sub(r"\r(?!\n)", "\n", data.decode("latin-1"))
    return re.sub(r"\A\xef\xbb\xbf", "   ", text)


def label_of(site: FrameworkSite, name: str) -> str:
    return shown(site.folder.locate(name))


def names_the_url(pattern: str) -> bool:
    """Whether a path or a regular expression names the robots.txt at the root, and not to leave it out."""
    return "(?!" not in pattern and _NAME.search(pattern) is not None


def is_for_other_sites(site: FrameworkSite, hosts: Iterable[str]) -> bool:
    """Whether all of these host names are plainly not that of the site in its environment."""
    kinds = [_is_other_host(site, host) for host in hosts]
    return bool(kinds) and all(kinds)


def _is_other_host(site: FrameworkSite, host: str) -> bool:
    host = re.sub(r"^[~^(]*(?:https?://)?|[\\$)]", "", host.lower())
    if host.count(".") > 1 and host.partition(".")[0] in _OTHER_HOSTS:
        return True
    is_staging = host.endswith(_PLATFORM_HOSTS) or says_not_live(host.removesuffix(".dev"))
    return is_staging and site.environment.name == PRODUCTION


def is_staging_config(site: FrameworkSite, name: str) -> bool:
    """Whether a config's path says that production does without it."""
    path = shown(site.folder.locate(name), site.folder.root).replace("usr/local/", "")
    own_folder = shown(site.folder.path, site.folder.root) + "/"
    return site.environment.name == PRODUCTION and says_not_live(path.removeprefix(own_folder))


def robots_files(site: FrameworkSite) -> list[str]:
    """The names of the files below the site's folder that can be a robots.txt or its template."""
    folder = site.folder

    def is_wanted(path: str) -> bool:
        name = os.path.basename(path)
        return may_be_robots(name) or is_robots_template(name)

    def find() -> list[str]:
        names = sorted(map(folder.name_of, folder.snapshot.listing(folder.path, is_wanted)))
        return [name for name in names if not is_in_sample_folder(name) and folder.has_file(name)]

    return folder.snapshot.remember((robots_files, folder.path), find)


def plain_files(site: FrameworkSite) -> list[str]:
    return [name for name in robots_files(site) if posixpath.basename(name) == ROBOTS_TXT]


def is_built(site: FrameworkSite) -> bool:
    """Whether a server's folder holds what a build wrote, which the framework's own layers describe."""
    return any(
        framework.packages or framework.config or framework.output_folders for framework in site.frameworks
    )


def takes_the_url(
    site: FrameworkSite, name: str, span: Span | None, what: str, stage: Stage = Stage.HOST
) -> Layer:
    reason = f"{what} in {label_of(site, name)} takes /robots.txt, and what it answers cannot be read"
    return unreadable(name, span, reason, stage=stage)


def sends_file(site: FrameworkSite, name: str, span: Span, what: str, path: str) -> list[Layer]:
    """For a config that answers with the file at a path on the server, whose folders need not be the repository's."""
    path = re.sub(r"/?(?:\$[01]|\$uri|\{path\})$", "/robots.txt", path)
    wanted = posixpath.basename(path)
    if wanted == ROBOTS_TXT and is_built(site):
        return []
    files = [
        file
        for file in robots_files(site)
        if posixpath.basename(file) == wanted and not is_in_output_folder(file)
    ]
    if not files and wanted == ROBOTS_TXT:
        return []  # a build or a deploy puts it there
    if not files:
        return [takes_the_url(site, name, span, what)]
    best = max(_shared_ending(file, path) for file in files)
    closest = [file for file in files if _shared_ending(file, path) == best]
    # Below the root can be the folders of other sites, each of which answers for itself.
    if len(closest) > 1 or not is_in_site(site, closest[0]):
        return []
    return [answers(closest[0], f"{label_of(site, name)} sends {{}} instead", stage=Stage.HOST)]


def _shared_ending(name: str, path: str) -> int:
    """How many parts two paths have in common at their ends."""
    pairs = zip(reversed(name.split("/")), reversed(path.split("/")), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

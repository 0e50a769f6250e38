"""What the readers of servers share: whether a pattern names /robots.txt, for which site, and which file it sends."""

import os
import posixpath
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress

from robots_lint.files.paths import ROBOTS_TXT, shown
from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.detection import is_in_site
from robots_lint.sources.frameworks.folder import CODE_EXTENSIONS, CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import (
    Layer,
    Stage,
    also_answers,
    answers,
    may_intercept,
    turns_away,
    unreadable,
)
from robots_lint.sources.names import (
    is_in_built_folder,
    is_in_output_folder,
    is_in_sample_folder,
    is_in_template_folder,
    is_robots_template,
    may_be_robots,
    says_not_live,
)

_MOST_NAMINGS = 500  # in one file
_NAME = re.compile(
    r"(?<![\w.-])(?<![\w})*+]/)robots(?:(?:\|[\w|-]{1,200})?\))?(?:\\{0,2}\.|\[\.\])txt(?![\w.-])"
)
_OTHER_HOSTS = frozenset("admin api assets cdn files images img internal media static uploads".split())
# A user's pattern is only ever tried on /robots.txt. With more of these marks, even that could take long.
_MOST_MARKS = {r"[*+{(]|(?<!\()\?": 10, r"\)[*+{]": 2, "(?s).": 500}
_SERVER_IN_FRONT = re.compile(
    r"(?i)nginx|caddy|(?<!-)apache|httpd|htaccess|uwsgi|(?:vercel|firebase)\.json|netlify\.toml"
)
_CONTAINER_FILES = (
    "Procfile Dockerfile render.yaml compose.yaml compose.yml docker-compose.yaml docker-compose.yml".split()
)
_HOSTS_OF_PUBLIC = ("vercel.json", "wrangler.toml", "wrangler.json", "wrangler.jsonc")
_STATIC_FOLDERS = ("", "public/", "static/", "assets/", "web/static/", "src/public/")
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


def search_url(regex: str, url: str) -> re.Match[str] | None:
    """None also for a pattern that is too involved to try, or that Python does not take."""
    if all(len(re.findall(mark, regex)) <= most for mark, most in _MOST_MARKS.items()):
        with suppress(re.error, OverflowError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.search(regex, url)
    return None


def is_for_other_sites(site: FrameworkSite, hosts: Iterable[str]) -> bool:
    """Whether all of these host names are plainly not that of the site in its environment."""
    kinds = [_is_other_host(site, host) for host in hosts]
    return bool(kinds) and all(kinds)


def _is_other_host(site: FrameworkSite, host: str) -> bool:
    host = re.sub(r"^[~^(]*(?:https?://)?|[\\$)]", "", host.lower())
    if host.count(".") > 1 and host.partition(".")[0] in _OTHER_HOSTS:
        return True
    # The registered name says nothing: speed-test.com is no test site.
    is_staging = host.endswith(_PLATFORM_HOSTS) or says_not_live(re.sub(r"[\w-]+\.(?:[a-z]{2,3})$", "", host))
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


def sends_file(
    site: FrameworkSite, name: str, span: Span, what: str, path: str, root: str = ""
) -> list[Layer]:
    """For a config that answers with a path or a URL. Its folders need not be the repository's, if it is in `root`."""
    path = re.sub(r"/?(?:\$[01]|\$uri|\{path\})$", "/robots.txt", path.partition("?")[0])
    folder, wanted = posixpath.split(path)
    is_usual = wanted == ROBOTS_TXT and (folder.strip("./") == root.strip("./") or is_in_built_folder(path))
    files = [file for file in robots_files(site) if posixpath.basename(file) == wanted]
    files = [file for file in files if not is_in_output_folder(file)]
    if wanted == ROBOTS_TXT and not is_usual:
        files = [file for file in files if file == ROBOTS_TXT or _shared_ending(file, path) > 1]
    if "://" in path or not (files or is_usual):
        return [takes_the_url(site, name, span, what)]
    if not files or (not folder.strip("/") and is_usual) or (wanted == ROBOTS_TXT and is_built(site)):
        return []  # a build or a deploy puts it there
    best = max(_shared_ending(file, path) for file in files)
    closest = [file for file in files if _shared_ending(file, path) == best]
    # Below the root can be the folders of other sites, each of which answers for itself.
    if len(closest) > 1 or not is_in_site(site, closest[0]):
        return []
    return [answers(closest[0], f"{label_of(site, name)} sends {{}} instead", stage=Stage.HOST)]


def _shared_ending(name: str, path: str) -> int:
    """How many parts two paths have in common at their ends."""
    return sum(f"/{path}".endswith(name[start.start() :]) for start in re.finditer(r"(?<![^/])", name))


def unsent_layers(
    site: FrameworkSite, name: str, span: Span | None, files: list[str], *, is_sure: bool = True
) -> list[Layer]:
    """For an application in which nothing is seen to send these files. `is_sure` says that all of it was seen."""
    configs = {*site.mentions, *site.outside_mentions} - site.explained
    if not files or any(not other.endswith(CODE_EXTENSIONS) and ".github/" not in other for other in configs):
        return []  # a config that names it can send it; a workflow that copies it is read elsewhere
    reason = f"no route in {label_of(site, name)} sends {label_of(site, files[0])} at /robots.txt"
    advice = 'add a route for it; if a web server sends it, name it with served-by = "..." in the config'
    layer = turns_away(name, span, reason, advice, stage=Stage.FILES)
    if not is_sure or (not is_in_template_folder(files[0]) and _may_have_server_in_front(site, name)):
        reason += ", though a server in front may" if is_sure else ", though one for other paths may"
        layer = may_intercept(name, span, reason, stage=Stage.FILES)
    return [layer, *(also_answers(file, advice="") for file in files)]


def _may_have_server_in_front(site: FrameworkSite, entry: str) -> bool:
    """A Python application usually has one for its static files, unless the repository shows how it is started."""
    commands = container_text(site)
    if _SERVER_IN_FRONT.search(commands) or (entry.endswith(".py") and not commands.strip()):
        return True
    return bool(
        site.folder.snapshot.listing(site.folder.root, lambda name: bool(_SERVER_IN_FRONT.search(name)))
    )


def container_text(site: FrameworkSite) -> str:
    return "\n".join(code_of(site, name) for name in _CONTAINER_FILES).lower()


def loose_files(site: FrameworkSite) -> list[str]:
    """Those that an application is likely meant to send. Beside an index.html, a file is part of a static site."""
    folders = [one for one in _STATIC_FOLDERS if not site.folder.first([f"{one}index"], (".html", ".php"))]
    if site.folder.first(_HOSTS_OF_PUBLIC):
        folders = [folder for folder in folders if folder != "public/"]
    return [folder + ROBOTS_TXT for folder in folders if site.folder.has_file(folder + ROBOTS_TXT)]

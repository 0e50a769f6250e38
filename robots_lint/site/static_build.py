"""A folder that a static host serves: the URL of each page, and what else may answer."""

import os
from collections.abc import Mapping
from contextlib import suppress

from robots_lint.errors import InputError
from robots_lint.files.paths import git_root, is_within, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.site.folder import SiteFolder, list_site
from robots_lint.site.hosts import NETLIFY, VERCEL, HostSettings, read_settings
from robots_lint.site.model import CUT, SCRIPT, OpenRoute, Page, Site, is_content
from robots_lint.site.nesting import is_too_tangled
from robots_lint.site.pages import parse_page
from robots_lint.site.patterns import EVERY_PATH

_PAGE_EXTENSIONS = (".html", ".htm")
_INDEXES = ("index.html", "index.htm")
_SAMPLE = 9  # pages, to tell whether the site is under a path

# Signs of a server, or of rewrites that are not read, which can answer any URL.
_SERVERS_INSIDE = ("_worker.js", "_routes.json", "index.php", "staticwebapp.config.json")
_SERVERS_BESIDE = ("functions", "server", "netlify/functions", "netlify/edge-functions", ".netlify/v1")
_REWRITES_INSIDE = (".htaccess", "web.config")


class StaticBuild(SiteFolder):
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        super().__init__(snapshot, path, list_site(snapshot, path))
        # A site that needs no build has its host's settings among its pages.
        is_own_project = any(snapshot.has(os.path.join(path, name)) for name in (".git", NETLIFY, VERCEL))
        self._project = path if is_own_project else os.path.dirname(path)

    def page_files(self) -> dict[str, str]:
        return {addresses(name)[0]: file for name, file in self.files.items() if is_page(name)}

    def settle_prefix(self) -> None:
        """The path that canonical links put before every page, as /docs in a project's site on GitHub Pages."""
        names = [name for name in self.files if is_page(name)]
        claims = []
        for name in names[:: len(names) // _SAMPLE + 1]:
            with suppress(InputError):
                html = self.snapshot.read_start(self.files[name], CUT)
                if not is_too_tangled(html):
                    claims.append(_claimed_prefix(name, parse_page(html, name, name).page))
        prefixes = [claim for claim in claims if claim is not None]
        if len(prefixes) < 2 or len(set(prefixes)) > 1:
            return
        if not any(name.startswith(prefixes[0] + "/") for name in self.files):
            self.move_under(prefixes[0])

    def with_hosting(self, site: Site) -> Site:
        site = self._at_used_paths(site)
        site = HostSettings(self.snapshot, site).read(self._project, self.path)
        if _is_single_page_app(site):
            site = site.with_routes([OpenRoute(EVERY_PATH, is_page=True)])
        # A folder with no home page holds the static files of an application.
        if site.follow(site.home) not in site.pages or self._may_have_a_server():
            return site._replace(is_complete=False)
        return site

    def _at_used_paths(self, site: Site) -> Site:
        by_name = {name: site.pages[addresses(name)[0]] for name in self.files if is_page(name)}
        paths = _choose_paths(by_name, site)
        pages = {paths[name]: page for name, page in by_name.items()}
        moved = {addresses(name)[0]: path for name, path in paths.items()}
        return site._replace(
            pages=pages,
            files=dict.fromkeys(name for name in self.files if not is_page(name)),
            aliases={
                other: path for name, path in paths.items() for other in addresses(name) if other not in pages
            },
            oversize={moved.get(path, path): oversize for path, oversize in site.oversize.items()},
        )

    def _may_have_a_server(self) -> bool:
        snapshot, project = self.snapshot, self._project
        if any(snapshot.has(os.path.join(self.path, name)) for name in _SERVERS_INSIDE):
            return True
        if any(snapshot.is_folder(os.path.join(project, name)) for name in _SERVERS_BESIDE):
            return True
        unread = [os.path.join(self.path, name) for name in _REWRITES_INSIDE]
        unread.append(os.path.join(project, "firebase.json"))
        # In a larger repository, the host's settings may be further up.
        root = git_root(project) or project
        above = (folder for folder in upwards(project) if folder != project and is_within(folder, root))
        unread += (os.path.join(folder, name) for folder in above for name in (NETLIFY, VERCEL))
        texts = (read_settings(snapshot, file).lower() for file in unread)
        return any("rewrite" in text or "redirect" in text for text in texts)


def is_page(name: str) -> bool:
    return name.lower().endswith(_PAGE_EXTENSIONS)


def addresses(name: str) -> tuple[str, ...]:
    """The paths at which hosts serve a page, the usual one first."""
    folder, _, last = name.rpartition("/")
    if last not in _INDEXES:
        return name, name.rpartition(".")[0]
    if not folder:
        return "/", name
    return folder + "/", folder, name


def _claimed_prefix(name: str, page: Page) -> str | None:
    """What a page's canonical link has before the page's own path; None if it leads to another page."""
    if page.canonical is None or page.redirects:
        return None
    for own in addresses(name):
        if page.canonical.path.endswith(own):
            return page.canonical.path.removesuffix(own)
    return None


def _choose_paths(pages: Mapping[str, Page], site: Site) -> dict[str, str]:
    """A host may serve about.html at /about. Its canonical link says which counts, else what leads to it."""
    known = {}
    for name, page in pages.items():
        own = addresses(name)
        if page.canonical and page.canonical.path in own:
            known[name] = page.canonical.path
            continue
        # Most hosts redirect a link to /about, if the file is about/index.html.
        used = [path for path in own if path in site.listed or (path in site.links and path + "/" != own[0])]
        if used:
            known[name] = used[0]
    # A page that nothing leads to follows the habit of the others.
    keeps_extension = [path == name for name, path in known.items() if addresses(name)[0] == name]
    drops_extensions = keeps_extension.count(False) > keeps_extension.count(True)

    def usual(name: str) -> str:
        first, second = addresses(name)[:2]
        return second if drops_extensions and first == name else first

    return {name: known.get(name) or usual(name) for name in pages}


def _is_single_page_app(site: Site) -> bool:
    """Its host answers every URL with one page, whose script draws the rest."""
    scripted = [path for path, page in site.pages.items() if SCRIPT in page.needs and is_content(path, page)]
    return scripted == [site.follow(site.home)] or site.follow(site.home + "200.html") in site.pages

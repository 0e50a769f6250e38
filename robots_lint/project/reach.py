"""The applications that a change cannot affect, found without evaluating any of their sources.

In a large repository this spares the hook nearly all of its work. It errs on one side only: an application is
left out when no changed file is among all that its checks could read. They can read

- the application's own folder, and what links there lead to;
- the configs above it, and the whole site if a framework's folder is above it;
- what its programs, its middleware, its server and its framework's config import;
- what the metadata of its pages and layouts imports, and its sitemap programs and settings of routes;
- the files that name robots.txt and are in no site, such as the config of a server in front;
- the files of a deploy that belong to no other application, such as the workflows, and a workspace's lock file;
- paths that start with ".." in a config, ours or a framework's;
- anything, if Python code makes its robots.txt: imports and paths there are not followed.

A reader that starts to read anything else must be followed here.
"""

import os
import re
from collections.abc import Collection, Iterator, Set
from functools import cached_property

from robots_lint.errors import InputError
from robots_lint.files.paths import CONFIG_NAMES, PYPROJECT, ROBOTS_TXT, is_within, upwards
from robots_lint.files.snapshot import MIB, Search
from robots_lint.files.tracked import Tracked
from robots_lint.project.changes import IMPORTABLE
from robots_lint.project.configs import mentions_this_tool
from robots_lint.sources.deploy.files import is_deploy_file
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.folder import (
    DATA_EXTENSIONS,
    SCRIPT_EXTENSIONS,
    CannotTell,
    FrameworkFolder,
)
from robots_lint.sources.frameworks.mentions import mentions_below, mentions_by_site
from robots_lint.sources.frameworks.servers import requires_routers, server_entries
from robots_lint.sources.frameworks.versions import WORKSPACE_FILES
from robots_lint.sources.javascript.resolving import Resolver, specifiers_in
from robots_lint.sources.names import source_words

_PACKAGE = "package.json"
_FRAMEWORK_CONFIG = re.compile(r"config|^hugo\.|eleventy|mkdocs|^angular\.json|^\.vitepress$")
_VITEPRESS_CONFIG = re.compile(r"/config(?:/index)?\.m?[jt]s$")
_PYTHON_SITE_FILES = ("manage.py", "conf.py")
_MIDDLEWARE = re.compile(
    r"/(?:(?:_?middleware|proxy|hooks\.server|_worker(?:\.js)?)(?:/index)?"
    r"|(?:server/middleware|edge-functions(?:/[^/]+)?)/[^/]+|functions/\[[^/]+)\.[\w.]+$"
)
_SITE_PROGRAM = re.compile(r"/(?:sitemap|\+(?:page|layout)(?:\.server)?)\.[jt]sx?$")
_WITH_METADATA = Search(
    ("metadata", "Metadata"),
    tuple(f"/{stem}{end}" for stem in ("page", "layout") for end in SCRIPT_EXTENSIONS),
)
_NOT_FRAMEWORK_CONFIGS = ("tsconfig", "jsconfig")  # the resolver reads these itself

# An escape or a wide encoding can hide the dots.
_LEADS_OUT = re.compile(rb"\.\.[/\\\"'\s]|\.\.\Z|\\[uUx]|\0")
# An import that is computed, or has a comment before its name.
_HIDDEN_IMPORT = re.compile(
    rb"\b(?:require|import)\s*\((?!\s*[\"'][^\"'\n]*[\"']\s*\))"
    rb"|[=(,:]\s*require\s*[;,)}\r\n]|\b(?:from|import|require)\s*/[/*]"
)


class _Affected(Exception):
    """A check looked at a changed path. Not an InputError, so that no reader swallows it."""


class _Tripwire(Tracked):
    """A snapshot that raises at any question about a changed path, even one that no longer exists."""

    def __init__(self, snapshot: Tracked, changed: Collection[str]) -> None:
        super().__init__(snapshot.git, snapshot.disk, snapshot.entries, commit=snapshot.commit)
        self._changed = changed

    def kind(self, path: str) -> str | None:
        if path in self._changed:
            raise _Affected
        return super().kind(path)


def unaffected_folders(before: Tracked, after: Tracked, changed: Set[str]) -> frozenset[str]:
    """The folders that a search can skip."""
    # A link or a submodule changes what many other paths mean.
    if any(snapshot.is_link_or_submodule(path) for snapshot in (before, after) for path in changed):
        return frozenset()
    root = after.git.root
    was_shared, shared = (
        mentions_by_site(snapshot.public, root, root).get("", []) for snapshot in (before, after)
    )
    if was_shared != shared or not changed.isdisjoint(shared):
        return frozenset()
    reach = _Dependencies(before, after, changed)
    read_by_all = (path for path in changed if is_deploy_file(path) or path.endswith(WORKSPACE_FILES))
    if any(map(reach.is_shared, read_by_all)):
        return frozenset()
    return frozenset(folder for folder in reach.applications if not reach.is_affected(folder))


def _site_of(snapshot: Tracked, folder: str) -> str | None:
    site = find_site(snapshot, os.path.join(folder, ROBOTS_TXT), snapshot.git.root)
    return site.folder.path if site else None


class _Dependencies:
    def __init__(self, before: Tracked, after: Tracked, changed: Set[str]) -> None:
        self._before, self._after, self._root = before, after, after.git.root
        self._snapshot = _Tripwire(after, changed)
        self._above_changes = {above for path in changed for above in self._up_from(os.path.dirname(path))}
        self._changes_a_module = any(path.endswith(IMPORTABLE) for path in changed)
        self._changes_a_robots_txt = any(os.path.basename(path) == ROBOTS_TXT for path in changed)
        words = "|".join(map(re.escape, source_words()))
        self._has_source_word = re.compile(f"(?i){words}").search
        # As in the scripts "next-sitemap --config ../sitemap.js" and "node ../tools/seo.js".
        self._script_leads_out = re.compile(
            rf'(?:{words})[^"]{{,300}}\.\.|(?:node|tsx) \.\./'.encode()
        ).search
        self._mentions: dict[str, list[str]] = {}  # by each folder above them
        for path in mentions_below(after, self._root):
            for folder in self._up_from(os.path.dirname(path)):
                self._mentions.setdefault(folder, []).append(path)
        self._clean_folders: set[str] = set()  # shared ones, whose configs lead to no change
        self._shared_sites: dict[str, bool] = {}
        self._clean_modules: set[str] = set()  # whose imports lead to no change, however deep

    def _up_from(self, folder: str) -> Iterator[str]:
        """The folder and those above it, up to the root."""
        for above in upwards(folder):
            if len(above) >= len(self._root):
                yield above

    @cached_property
    def applications(self) -> set[str]:
        """The folders below the root that have their own config, or a package.json and no config above them."""
        markers = self._after.listing(self._root, lambda name: name.endswith((*CONFIG_NAMES, _PACKAGE)))
        configured = {os.path.dirname(path) for path in markers if self._is_config(path)}
        packages = {os.path.dirname(path) for path in markers if os.path.basename(path) == _PACKAGE}
        unconfigured = {folder for folder in packages if configured.isdisjoint(self._up_from(folder))}
        return (configured | unconfigured) - {self._root}

    def _is_config(self, path: str) -> bool:
        name = os.path.basename(path)
        if name != PYPROJECT:
            return name in CONFIG_NAMES
        try:
            return mentions_this_tool(self._after.read_start(path))
        except InputError:
            return True

    def is_shared(self, path: str) -> bool:
        """Whether the file is in no application, or in a folder above one."""
        folder = os.path.dirname(path)
        if self.applications.isdisjoint(self._up_from(folder)):
            return True
        return any(other != folder and is_within(other, folder) for other in self.applications)

    def is_affected(self, application: str) -> bool:
        if application in self._above_changes:
            return True
        try:
            self._follow_all(application)
        except (_Affected, InputError, CannotTell):
            return True
        return False

    def _follow_all(self, application: str) -> None:
        """Look at all that the application's checks could read outside it. Raises if any of that has changed."""
        snapshot, inside = self._snapshot, os.path.join(application, "")
        candidates = snapshot.listing(application, self._may_matter) + self._mentions.get(application, [])
        if not candidates:
            return
        if self._is_python_site(application):
            raise _Affected
        if not all(snapshot.resolve(link).startswith(inside) for link in snapshot.links_below(application)):
            raise _Affected
        for folder in self._up_from(os.path.dirname(application)):
            self._follow_shared_folder(folder, application)
        folders = {above for path in candidates for above in self._up_from(os.path.dirname(path))}
        for folder in folders:
            if folder == application or folder.startswith(inside):
                self._follow_own_configs(folder)
                self._follow_framework_configs(folder)
        own_folder = FrameworkFolder(snapshot, self._root, application)
        servers = map(own_folder.locate, server_entries(own_folder))
        for path in [*candidates, *snapshot.listing(application, _MIDDLEWARE.search), *servers]:
            if path.endswith(SCRIPT_EXTENSIONS):
                self._follow_imports(path)
        for path in self._site_programs:
            if path.startswith(inside):
                self._follow_imports(path)

    @cached_property
    def _site_programs(self) -> list[str]:
        """The files that are evaluated for the site around a robots.txt. One search finds those of all applications."""
        if not self._changes_a_module:
            return []
        return self._after.listing(self._root, _SITE_PROGRAM.search) + self._after.search(
            self._root, _WITH_METADATA
        )

    def _is_python_site(self, application: str) -> bool:
        if any(path.endswith(".py") for path in self._mentions.get(application, [])):
            return True
        marks = self._snapshot.listing(application, lambda name: os.path.basename(name) in _PYTHON_SITE_FILES)
        return bool(marks) or requires_routers(FrameworkFolder(self._snapshot, self._root, application))

    def _may_matter(self, name: str) -> bool:
        return name.endswith(PYPROJECT) or self._has_source_word(name) is not None

    def _follow_shared_folder(self, folder: str, application: str) -> None:
        """A folder above the application. If it is a site, the application can be a part of that site."""
        if folder in self._clean_folders:
            return
        self._follow_own_configs(folder)
        if not self._is_shared_site(folder):
            self._clean_folders.add(folder)
        elif _site_of(self._after, application) != application:
            if folder in self._above_changes:
                raise _Affected
            self._follow_framework_configs(folder)

    def _is_shared_site(self, folder: str) -> bool:
        if folder not in self._shared_sites:
            snapshots = (self._before, self._after)
            self._shared_sites[folder] = any(_site_of(snapshot, folder) == folder for snapshot in snapshots)
        return self._shared_sites[folder]

    def _follow_own_configs(self, folder: str) -> None:
        for name in CONFIG_NAMES:
            path = os.path.join(folder, name)
            if self._snapshot.is_file(path) and self._is_config(path):
                self._refuse_paths_out(path)

    def _follow_framework_configs(self, folder: str) -> None:
        package = os.path.join(folder, _PACKAGE)
        if self._snapshot.is_file(package) and self._script_leads_out(self._snapshot.read_start(package)):
            raise _Affected
        for name in filter(_FRAMEWORK_CONFIG.search, self._snapshot.tracked_names(folder)):
            path = os.path.join(folder, name)
            if name in CONFIG_NAMES or name.startswith(_NOT_FRAMEWORK_CONFIGS):
                continue
            if name == "config":  # Hugo's folder of configs
                for inner in self._snapshot.listing(path, lambda name: name.endswith(DATA_EXTENSIONS)):
                    self._refuse_paths_out(inner)
            elif name == ".vitepress":
                for inner in self._snapshot.listing(path, _VITEPRESS_CONFIG.search):
                    self._follow_imports(inner)
            elif name.endswith(DATA_EXTENSIONS):
                self._refuse_paths_out(path)
            elif name.endswith(IMPORTABLE):
                self._follow_imports(path)
                # A static folder outside the site matters only for the robots.txt in it.
                if self._changes_a_robots_txt:
                    self._refuse_paths_out(path)

    def _refuse_paths_out(self, path: str) -> None:
        data = self._snapshot.read(path, MIB, "a config")
        # Nothing outside the root is read.
        if os.path.dirname(path) != self._root and (
            _LEADS_OUT.search(data) or os.fsencode(self._root) in data
        ):
            raise _Affected

    def _follow_imports(self, entry: str) -> None:
        if not self._changes_a_module:
            return
        resolver, seen, pending = Resolver(self._snapshot, self._root), {entry}, [entry]
        while pending:
            path = pending.pop()
            if path in self._clean_modules or path.endswith(".json"):
                continue
            code = self._snapshot.read(path, MIB, "an imported file")
            if _HIDDEN_IMPORT.search(code):
                raise _Affected
            for specifier in specifiers_in(code):
                if "\\" in specifier:
                    raise _Affected
                found = resolver.locate(specifier, path)
                if found and found not in seen:
                    seen.add(found)
                    pending.append(found)
        self._clean_modules |= seen

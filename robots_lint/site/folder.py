"""The files of a built site, by their URLs."""

import os
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from robots_lint.errors import InputError
from robots_lint.files.paths import is_within, shown
from robots_lint.files.snapshot import FILE, FOLDER, LINK, Snapshot
from robots_lint.protocol.urls import normalise
from robots_lint.site.model import Site

MOST_FILES = 1_000_000

_NEVER_DEPLOYED = (".git", "node_modules")
# In a file's name these are ordinary characters.
_RESERVED = str.maketrans({"%": "%25", "?": "%3F", "#": "%23", "\\": "%5C"})


class SiteFiles(NamedTuple):
    files: dict[str, str]  # each file by the normalised path of its own name, such as /docs/index.html
    outside: list[str]  # the links that leave the folder, which are not followed


class SiteFolder(ABC):
    """The folder of a built site, asked by URL."""

    def __init__(self, snapshot: Snapshot, path: str, listing: SiteFiles) -> None:
        self.snapshot, self.path, self.label = snapshot, path, shown(path)
        self.files, self.outside = listing
        self.prefix = ""  # of every URL, where the site is not at the root of its host

    def move_under(self, prefix: str) -> None:
        self.prefix = prefix
        self.files = {prefix + name: path for name, path in self.files.items()}
        vars(self).pop("_by_decoded", None)

    @cached_property
    def _by_decoded(self) -> dict[str, str]:
        return {unquote(name): path for name, path in self.files.items()}

    def find(self, path: str) -> str | None:
        """The file that answers a URL's path. Only listed files do, so no URL leads out of the folder."""
        return self._by_decoded.get(unquote(path.partition("?")[0]))

    def settle_prefix(self) -> None:  # noqa: B027
        """Find `prefix`, where that takes reading pages."""

    def makes_on_request(self, path: str) -> bool:
        """Whether the build's own server may answer with something other than a page."""
        return False

    def has_middleware_for(self, path: str) -> bool:
        return False

    def what_precedes(self, path: str) -> str:
        """What takes a request before the build's file can answer it, such as "a redirect"."""
        return ""

    @abstractmethod
    def page_files(self) -> dict[str, str]:
        """By the usual path of each page."""

    @abstractmethod
    def with_hosting(self, site: Site) -> Site:
        """Add where each file is served, and what else answers."""


def list_site(snapshot: Snapshot, folder: str) -> SiteFiles:
    if not snapshot.is_folder(folder):
        why = "there is no such folder; build the site first"
        if snapshot.is_file(folder):
            why = "it is a file"
        raise InputError(f"cannot read the site in {shown(folder)}: {why}")
    root, listing = snapshot.resolve(folder), SiteFiles({}, [])
    pending = [("", root, False)]
    while pending:
        above, parent, in_link = pending.pop()
        if os.path.isdir(parent) and not os.access(parent, os.R_OK | os.X_OK):
            raise InputError(f"cannot read the folder {shown(parent)}: permission denied")
        for name in sorted(snapshot.names(parent)):
            path, url = os.path.join(parent, name), f"{above}/{normalise(name.translate(_RESERVED))}"
            kind = snapshot.kind(path)
            is_link = kind == LINK
            if is_link:
                link, path = path, snapshot.resolve(path)
                if not is_within(path, root) or ".git" in path[len(root) :].split(os.sep):
                    listing.outside.append(link)
                    continue
                kind = snapshot.kind(path)
            if kind == FILE:
                listing.files[url] = path
            # A link to a folder above it, or one inside another, could go on for ever.
            is_endless = is_link and (in_link or is_within(parent, path))
            if kind == FOLDER and not is_endless and _is_deployed(snapshot, name, path):
                pending.append((url, path, in_link or is_link))
        if len(listing.files) + len(pending) > MOST_FILES:
            raise InputError(f"{shown(folder)} has more than {MOST_FILES:,} files, the limit for a site")
    return SiteFiles(dict(sorted(listing.files.items())), sorted(set(listing.outside)))


def _is_deployed(snapshot: Snapshot, name: str, folder: str) -> bool:
    return name not in _NEVER_DEPLOYED and not snapshot.kind(os.path.join(folder, "pyvenv.cfg"))

"""The folder of a built site, asked by URL."""

import io
from functools import cached_property
from urllib.parse import unquote

from robots_lint.files.paths import shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.site.urls import list_site


class Folder:
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.snapshot, self.path, self.label = snapshot, path, shown(path)
        self.files, self.outside = list_site(snapshot, path)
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

    def size(self, file: str) -> int:
        with self.snapshot.open(file) as stream:
            return stream.seek(0, io.SEEK_END)

"""The project's own files that a program imports, each parsed once."""

import os
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.sources.javascript.resolving import LIMIT, Resolver
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.source import CHECK_THE_BUILD, Doubt

TOO_LARGE = Doubt((0, 0), "it is larger than 1 MiB, the limit for a program", CHECK_THE_BUILD)
MOST_IMPORTS = 500
MOST_IMPORTED_BYTES = 8 * MIB

_OWN_PREFIXES = (".", "@/", "~/", "~~/", "$lib")  # no package is named so


class Unreadable(NamedTuple):
    """An import that is not run. By default it is a package."""

    why: str = ""  # for a file of the project, as in "is missing"
    is_missing: bool = False  # for certain: no build makes it
    module: Module | None = None  # where it has a syntax error


class TooManyImports(Exception):
    """The argument names the limit."""


class Modules:
    """Only files within `root` are read, and none of the dependencies. With `excuse`, none is read at all."""

    def __init__(self, snapshot: Snapshot, root: str, excuse: str = "") -> None:
        self._snapshot, self._root, self._excuse = snapshot, root, excuse
        self._found: dict[tuple[str, str], Module | Unreadable] = {}
        self._parsed: dict[str, Module] = {}
        self._resolver = Resolver(snapshot, root)
        self._size = 0
        self.linked: set[Module] = set()  # their imports name only what is exported, which no run changes

    @property
    def has_read_files(self) -> bool:
        return bool(self._size)

    def unread(self, reason: str) -> "Modules":
        """The same, but every file of the project is unknown."""
        return Modules(self._snapshot, self._root, f"is not read, as {reason}")

    def parse_main(self, path: str, data: bytes) -> Module:
        """The source itself, which a file that it imports may import in turn."""
        module = self._parsed[self._snapshot.resolve(path)] = Module(path, data)
        self._found.clear()
        return module

    def find(self, specifier: str, importer: str) -> Module | Unreadable:
        """Raises TooManyImports."""
        key = specifier, os.path.dirname(importer)
        if key not in self._found:
            try:
                self._found[key] = self._load(specifier, importer)
            except InputError as error:
                self._found[key] = Unreadable(f"cannot be read: {error}")
        return self._found[key]

    def _load(self, specifier: str, importer: str) -> Module | Unreadable:
        path = self._resolver.locate(specifier, importer)
        if path is None:
            if not specifier.startswith(_OWN_PREFIXES):
                return Unreadable()
            return Unreadable("is missing", self._resolver.is_missing(specifier, importer))
        if self._excuse:
            return Unreadable(self._excuse)
        module = self._parse(path)
        return Unreadable("has a syntax error", module=module) if module.syntax_error else module

    def _parse(self, path: str) -> Module:
        if path not in self._parsed:
            if len(self._parsed) > MOST_IMPORTS:
                raise TooManyImports(f"the program imports more than {MOST_IMPORTS} files, the limit")
            data = self._snapshot.read(path, LIMIT, "an imported file")
            self._size += len(data) + 1
            if self._size > MOST_IMPORTED_BYTES:
                raise TooManyImports(
                    f"the program imports more than {MOST_IMPORTED_BYTES // MIB} MiB, the limit"
                )
            self._parsed[path] = Module(path, data)
        return self._parsed[path]

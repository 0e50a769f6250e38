"""A site's folder and its files. A file that is there but cannot be read is unknown, never absent."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING

from robots_lint.errors import IgnoredByGit, InputError, NotInClone
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import shown
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.protocol.lines import Span
from robots_lint.sources.environments import Environment
from robots_lint.text import decode

if TYPE_CHECKING:
    from robots_lint.sources.frameworks.framework import Framework

DataTable = dict[str, object]  # of a config or a data file

DATA_EXTENSIONS = (".toml", ".yaml", ".yml", ".json")
SCRIPT_EXTENSIONS = (".ts", ".js", ".mjs", ".cjs", ".tsx", ".jsx", ".mts")
CODE_EXTENSIONS = (*SCRIPT_EXTENSIONS, *".cts .py .go .php .rb .ru .rs .java .kt .cs .ex".split())
_MOST_SCRIPTS = 501  # a program, and as many imports as the evaluator reads


class CannotTell(Exception):
    """A file or a setting that decides the answer is not known. The reason names it."""

    def __init__(self, reason: str, advice: str, name: str = "", span: Span | None = None) -> None:
        super().__init__(reason)
        self.reason, self.advice = reason, advice
        self.name, self.span = name, span  # where it is, from the site's folder


@contextmanager
def _as_unknown(path: str) -> Iterator[None]:
    try:
        yield
    except IgnoredByGit as error:
        raise CannotTell(str(error), f"commit {shown(path)}") from None
    except NotInClone as error:
        raise CannotTell(str(error), f"add {shown(path)} to the checkout") from None
    except InputError as error:
        raise CannotTell(str(error), f"fix {shown(path)}") from None


class FrameworkFolder:
    """Names are relative to `path`, with `/`. Nothing outside `root` is read."""

    def __init__(self, snapshot: Snapshot, root: str, path: str) -> None:
        self.snapshot, self.root, self.path = snapshot, root, path
        self._parsed: dict[tuple[str, str], object] = {}

    def locate(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.path, name.replace("\0", "")))

    def name_of(self, path: str) -> str:
        """The name of a path, which may be absolute; empty for the folder itself."""
        name = shown(self.locate(path), self.path)
        return "" if name == "." else name

    def subfolder(self, name: str) -> "FrameworkFolder":
        return FrameworkFolder(self.snapshot, self.root, self.locate(name))

    def has(self, name: str) -> bool:
        if self.snapshot.kind(self.locate(name)) is None:
            return False
        return self.has_file(name) or self.has_folder(name)

    def has_file(self, name: str) -> bool:
        return self.snapshot.is_file(self.locate(name))

    def has_folder(self, name: str) -> bool:
        return self.snapshot.is_own_folder(self.locate(name))

    def is_local(self, name: str) -> bool:
        """Whether git ignores the file, so that a build from a clone does without it."""
        return self.has_file(name) and self.snapshot.is_private(self.locate(name))

    def names(self, folder: str = "") -> list[str]:
        return sorted(self.snapshot.names(self.snapshot.resolve(self.locate(folder))))

    def first(self, stems: Sequence[str], extensions: Sequence[str] = ("",)) -> str:
        """The name of the first file that exists; empty for none."""
        for stem in stems:
            for extension in extensions:
                if self.has(stem + extension) and self.has_file(stem + extension):
                    return stem + extension
        return ""

    def read(self, name: str) -> bytes:
        """Empty for a file that does not exist."""
        path = self.locate(name)
        if not name or not self.has_file(name):
            return b""
        with _as_unknown(path):
            self.snapshot.confine(path, self.root)
            return self.snapshot.read(path, MIB, "a config or a data file")

    def text(self, name: str) -> str:
        with _as_unknown(self.locate(name)):
            return to_text(self.read(name), shown(self.locate(name)))

    def code_with_imports(self, name: str) -> str:
        """The text of a script and of the project's files that it imports, however deep: a sign of what it may do."""
        from robots_lint.sources.javascript.resolving import Resolver, specifiers_in

        resolver, paths, codes = Resolver(self.snapshot, self.root), [self.locate(name)], []
        for path in islice(paths, _MOST_SCRIPTS):
            with suppress(CannotTell, InputError):  # the evaluator takes such an import for unknown
                codes.append(self.read(path))
                imported = {resolver.locate(specifier, path) for specifier in specifiers_in(codes[-1])}
                paths += sorted(other for other in imported if other and other not in paths)
        return decode(b"\n".join(codes))

    def data(self, name: str, yaml_reader: str = "") -> object:
        """A JSON, TOML or YAML file, as `parse_data` gives it; None for one that does not exist."""
        if not name or not self.has_file(name):
            return None
        from robots_lint.sources.frameworks.data_files import parse_data

        if (name, yaml_reader) not in self._parsed:
            language, label = name.rpartition(".")[2], shown(self.locate(name))
            self._parsed[name, yaml_reader] = parse_data(self.text(name), language, yaml_reader, label)
        return self._parsed[name, yaml_reader]


class FrameworkSite:
    """A folder that frameworks build a site from, in one environment. `find_site` fills it in."""

    def __init__(self, folder: FrameworkFolder, environment: Environment) -> None:
        self.folder, self.environment = folder, environment
        self.served_by: tuple[str, ...] = ()  # the paths that the user says are served
        self.searched = folder.root  # the folder that is searched for mentions; empty for none
        # For `Framework.layers`: the names of its files that name robots.txt or a plugin that makes it,
        # and of such configs that are outside it and in no other site.
        self.mentions: list[str] = []
        self.outside_mentions: list[str] = []
        self.explained: set[str] = set()  # the mentions that a reader has understood
        self.frameworks: list[Framework] = []
        self.packages: dict[str, object] = {}  # of package.json, with their versions
        self.scripts = ""  # its commands, one a line
        self.unknown: CannotTell | None = None  # why its frameworks are not known
        self.memo: dict[object, object] = {}  # for `JsConfig`, which evaluates each key once

    @property
    def path(self) -> str:
        """Empty for the files that are in no framework's folder."""
        return self.folder.path if self.frameworks or self.unknown else ""

    @property
    def has_pages_of_its_own(self) -> bool:
        """Unlike a back end, whose pages can be another folder's, and the root of a workspace."""
        package = as_table(self.folder.data("package.json")) if self.packages else {}
        if (
            "workspaces" in package
            or self.folder.has("pnpm-workspace.yaml")
            or self.folder.has_folder("apps")
        ):
            return False
        return any(framework.packages and framework.static for framework in self.frameworks)

    def static_folders(self) -> list[str]:
        statics = [framework.static for framework in self.frameworks if framework.static]
        return [name for static in statics for name in static.folders(self) or [static.default]]

    def major_version(self, package: str) -> int | None:
        version = self.packages.get(package)
        found = re.match(r"[\^~=v ]*(\d{1,9})\b", version) if isinstance(version, str) else None
        return int(found[1]) if found else None


def as_table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def as_string(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_strings(value: object) -> list[str]:
    """For a setting that takes a string or a list of them."""
    return [item for item in as_list(value) or [value] if isinstance(item, str)]


def words_in(data: object) -> set[str]:
    """Every key and string at any depth, in lower case."""
    words, pending = set(), [data]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            words.add(value.lower())
        elif isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            pending += value
    return words

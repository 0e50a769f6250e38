"""What a framework's config gets from Node and from packages.

Almost every real config goes through a package's wrapper, as in `withSentryConfig(config)`. Such a wrapper is taken to
keep the keys of the config that it is given, and to add none that moves the site.
"""

import os
import posixpath
import re
from typing import NamedTuple

from robots_lint.sources.javascript.heap import Heap
from robots_lint.sources.javascript.objects import NOT_MODELLED, Function, Record, awaited
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown, literal, plain

STAND_IN = "<the framework's object>"  # the key of an argument whose method calls are noted
_FILE_URL = "file://"


class PackageResult(NamedTuple):
    package: str
    function: Unknown
    arguments: list[object]


class PackageCalls:
    """An unknown value is told by its key."""

    def __init__(self, run: Run, heap: Heap, main: Module) -> None:
        self._run, self._heap = run, heap
        self._folder = _folder_of(main)
        self.origins: dict[str, str] = {}  # the package that a value comes from
        self.results: dict[str, PackageResult] = {}
        self.method_calls: list[tuple[str, list[object]]] = []  # those on STAND_IN
        self._configs: dict[str, object] = {}

    def imported(self, package: str, name: str, value: Unknown) -> object:
        self.origins[value.key] = package
        if re.fullmatch(r"next/constants(?:\.js)?", package) and name.startswith("PHASE_"):
            return literal(name.lower().replace("_", "-"), NOWHERE)
        return value

    def global_value(self, name: str, module: Module) -> Text | None:
        path = module.path.replace(os.sep, "/")
        known = {
            "__dirname": _folder_of(module),
            "__filename": path,
            "import.meta.dirname": _folder_of(module),
            "import.meta.filename": path,
            "import.meta.url": _FILE_URL + path,
        }
        return literal(known[name], NOWHERE) if name in known else None

    def member(self, owner: Unknown, name: str, value: Unknown, module: Module) -> object:
        if owner.key in self.origins:
            return self.imported(self.origins[owner.key], name, value)
        return self.global_value(value.key, module) or value

    def path_function(self, function: Unknown, args: list[object]) -> object:
        """The functions with which configs name their folders. A file's URL is kept as text."""
        words = [word for word in (plain(self._run.known(arg)) for arg in args) if word is not None]
        if len(words) != len(args):
            return NOT_MODELLED
        module = self.origins.get(function.key, "").removeprefix("node:")
        name = function.name.rpartition(".")[2]
        if function.key == "process.cwd":
            path = self._folder
        elif module == "path" and name == "resolve":
            path = posixpath.normpath(posixpath.join(self._folder, *words))
        elif module == "path" and name == "join":
            path = re.sub("^//", "/", posixpath.normpath("/".join(filter(None, words))))
        elif module == "path" and name == "dirname" and len(words) == 1:
            path = posixpath.dirname(words[0].rstrip("/")) or "."
        elif module == "url" and name == "fileURLToPath" and len(words) == 1:
            path = words[0].removeprefix(_FILE_URL)
        elif name == "URL" and len(words) == 2 and words[1].startswith(_FILE_URL) and ":" not in words[0]:
            folder = posixpath.dirname(words[1].removeprefix(_FILE_URL))
            path = _FILE_URL + posixpath.normpath(posixpath.join(folder, words[0]))
        else:
            return NOT_MODELLED
        return literal(path, NOWHERE)

    def note_call(self, function: Unknown, args: list[object], result: Unknown) -> None:
        package = self.origins[result.key] = self.origins[function.key]
        self.results[result.key] = PackageResult(package, function, args)
        self._heap.escape([arg for arg in args if isinstance(arg, Unknown) and arg.key == STAND_IN], result)

    def as_config(self, value: object) -> object:
        """What a wrapper's result is taken to be. Any other value stays as it is."""
        value = self._run.settled(awaited(value))
        if not isinstance(value, Unknown) or value.key not in self.results:
            return value
        if value.key not in self._configs:
            self._configs[value.key] = self._wrapped(value)
        return self._configs[value.key]

    def _wrapped(self, result: Unknown) -> object:
        call = self.results[result.key]
        given = [self.as_config(argument) for argument in call.arguments]
        records = [value for value in given if isinstance(value, Record)]
        for value in given:
            if isinstance(value, Function) and not isinstance(given[0], Record):
                return value
            if isinstance(value, Unknown) and (value.key not in self.origins or value is given[0]):
                return value
        # In `withMDX(options)(config)` the function is itself a result, and either call can have the config.
        earlier = self.as_config(call.function)
        if isinstance(earlier, Function):
            return earlier
        if not records:
            return earlier if isinstance(earlier, Record) else result
        config = self._merged(records, result)
        if isinstance(earlier, Record) and not config.rest:
            config = _copy(config)
            for key in earlier.keys() - config.keys():
                config[key], config.key_spans[key] = earlier[key], earlier.key_spans.get(key, NOWHERE)
        return config

    def _merged(self, records: list[Record], result: Unknown) -> Record:
        """As by `merge(a, b)`. Where two have a key, it is not known which one the package prefers."""
        if len(records) == 1:
            return records[0]
        merged = _copy(records[0])
        for record in records[1:]:
            merged.rest = merged.rest or record.rest
            for key, value in record.items():
                old = merged.get(key, value)
                if old is not value and isinstance(old, Record) and isinstance(value, Record):
                    value = self._merged([old, value], result)
                elif old is not value and (plain(old) is None or plain(old) != plain(value)):
                    value = self._heap.fresh(result)
                merged[key], merged.key_spans[key] = value, record.key_spans.get(key, NOWHERE)
        return merged


def _copy(record: Record) -> Record:
    copy = Record(record)
    copy.rest, copy.span = record.rest, record.span
    copy.key_spans.update(record.key_spans)
    return copy


def _folder_of(module: Module) -> str:
    return os.path.dirname(module.path).replace(os.sep, "/")

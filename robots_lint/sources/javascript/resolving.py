"""Which file of the project an import leads to. It needs no parser, so that the hook can follow imports quickly."""

import json
import os
import re
from collections.abc import Iterator

from robots_lint.errors import IgnoredByGit
from robots_lint.files.decoding import to_text
from robots_lint.files.paths import SKIPPED, is_within, upwards
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.text import decode

LIMIT = MIB  # for each file of a program

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json")
_DEEPEST_EXTENDS = 5
_SPECIFIER = re.compile(rb"""\b(?:from|import|require)[\s(]{0,40}["'`]([^"'`\n]{1,500})["'`]""")
_STRING = r'("(?:\\.|[^"\\])*"?)'


def specifiers_in(code: bytes) -> list[str]:
    """All that it may import, found even where it does not parse."""
    return [decode(specifier) for specifier in _SPECIFIER.findall(code)]


class Resolver:
    """It finds only files within `root`, and none of the dependencies."""

    def __init__(self, snapshot: Snapshot, root: str) -> None:
        self._snapshot, self._root = snapshot, root
        self._ts_configs: dict[str, dict[str, object]] = {}

    def locate(self, specifier: str, importer: str) -> str | None:
        """The real path. Raises InputError where a tsconfig.json cannot be read."""
        path = next(filter(self._is_own, self._candidates(specifier, os.path.dirname(importer))), None)
        return path and self._snapshot.resolve(path)

    def _candidates(self, specifier: str, folder: str) -> Iterator[str]:
        is_relative = specifier.startswith(".")
        bases = [os.path.join(folder, specifier)] if is_relative else self._aliased(specifier, folder)
        for base in bases:
            if base.endswith(_EXTENSIONS):
                yield base
            # TypeScript writes "./a.js" for a.ts.
            for stem in (base, os.path.join(base, "index"), re.sub(r"\.[cm]?jsx?$", "", base)):
                yield from (stem + extension for extension in _EXTENSIONS)

    def _is_own(self, path: str) -> bool:
        if "\0" in path:
            return False
        real = self._snapshot.resolve(path)
        folders = real[len(self._root) :].split(os.sep)
        return (
            is_within(real, self._root) and set(SKIPPED).isdisjoint(folders) and self._snapshot.is_file(real)
        )

    def _nearest(self, folder: str, *names: str) -> str | None:
        folders = (above for above in upwards(folder) if is_within(above, self._root))
        return next(
            filter(self._is_own, (os.path.join(above, name) for above in folders for name in names)), None
        )

    def _aliased(self, specifier: str, folder: str) -> list[str]:
        """Where the nearest tsconfig.json sends a name; and SvelteKit's and Nuxt's own aliases."""
        config = self._nearest(folder, "tsconfig.json", "jsconfig.json")
        found = list(self._by_config(specifier, config, _DEEPEST_EXTENDS)) if config else []
        for prefix, inner in (("$lib", "src/lib"), ("~~/", "")):
            if specifier.startswith(prefix):
                manifest = self._nearest(folder, "package.json")
                package = os.path.dirname(manifest) if manifest else self._root
                found.append(os.path.join(package, inner + specifier.removeprefix(prefix)))
        return found

    def _ts_config(self, path: str) -> dict[str, object]:
        if path not in self._ts_configs:
            try:
                text = to_text(self._snapshot.read(path, LIMIT, "a tsconfig"), path)
            except IgnoredByGit:  # one that a local build has written, as SvelteKit and Nuxt do
                text = ""
            self._ts_configs[path] = _json_with_comments(text)
        return self._ts_configs[path]

    def _by_config(self, specifier: str, path: str, depth: int) -> Iterator[str]:
        config, folder = self._ts_config(path), os.path.dirname(path)
        options = _table(config.get("compilerOptions"))
        base, aliases = os.path.join(folder, str(options.get("baseUrl", ""))), _table(options.get("paths"))
        # The pattern with the longest fixed start wins.
        for pattern in sorted(aliases, key=lambda pattern: -len(pattern.partition("*")[0])):
            start, star, end = pattern.partition("*")
            is_match = specifier == pattern or (
                star and specifier.startswith(start) and specifier.endswith(end)
            )
            if is_match and isinstance(targets := aliases[pattern], list):
                middle = specifier[len(start) : len(specifier) - len(end)]
                yield from (os.path.join(base, str(target).replace("*", middle)) for target in targets)
                return
        parent = os.path.join(folder, str(config.get("extends", "")).removesuffix(".json") + ".json")
        if "paths" not in options and depth and self._is_own(parent):
            yield from self._by_config(specifier, parent, depth - 1)
        if "baseUrl" in options:
            yield os.path.join(base, specifier)


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _json_with_comments(text: str) -> dict[str, object]:
    text = re.sub(rf"{_STRING}|//.*|/\*[\s\S]*?(?:\*/|\Z)", r"\1", text)
    text = re.sub(rf"{_STRING}|,(?=\s*[\]}}])", r"\1", text)
    try:
        return _table(json.loads(text))
    except (ValueError, RecursionError):
        return {}

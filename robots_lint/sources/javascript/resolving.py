"""Which file of the project an import leads to. It needs no parser, so that the hook can follow imports quickly."""

import json
import os
import re
from collections.abc import Iterator

from robots_lint.errors import IgnoredByGit
from robots_lint.files.decoding import to_text
from robots_lint.files.git import Git
from robots_lint.files.paths import SKIPPED, git_root, is_within, upwards
from robots_lint.files.snapshot import MIB, Snapshot
from robots_lint.sources.frameworks.folder import as_table
from robots_lint.text import decode

LIMIT = MIB  # for each file of a program

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json")
_DEEPEST_EXTENDS = 5
_SPECIFIER = re.compile(rb"""\b(?:from|import|require)[\s(]{0,40}["'`]([^"'`\n]{1,500})["'`]""")
_ASSET = re.compile(r"[?#!]|\.(?:s?css|sass|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf)$")
# The usual names of what a build writes.
_GENERATED = re.compile(r"generated|\b(?:gen|dist|build|out|paraglide)\b|[$+]types|(?:^|/)\.\w")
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

    def is_missing(self, specifier: str, importer: str) -> bool:
        """For an import that `locate` does not find: whether a build cannot find it either."""
        if _ASSET.search(specifier) or "\0" in specifier:
            return False
        folder = os.path.dirname(importer)
        bases = [self._snapshot.resolve(base) for base in self._bases(specifier, folder)]
        # An alias that leads into no folder may be set in the bundler's config.
        is_placed = specifier.startswith(".") or any(
            self._snapshot.is_folder(os.path.dirname(base)) for base in bases
        )
        if not is_placed or any(map(self._may_have_file, bases)):
            return False
        root = git_root(folder)
        return not (root and any(map(Git(root).ignores, dict.fromkeys(self._candidates(specifier, folder)))))

    def _may_have_file(self, base: str) -> bool:
        """Such as a.vue or a.d.ts, a folder with a package.json, or a file in a submodule that is not checked out."""
        if not self._is_inside(base) or _GENERATED.search(os.path.relpath(base, self._root)):
            return True
        folder = next(filter(self._snapshot.is_folder, upwards(base)))
        paths = [os.path.join(folder, name) for name in self._snapshot.names(folder)]
        if folder != self._root and not any(map(self._snapshot.has, paths)):
            return True
        similar = re.compile(
            re.escape(base.removesuffix(".js")) + r"(?:[/\\](?:index|package))?(?:\.d)?(?:\.\w+)?"
        )
        return any(similar.fullmatch(path) and self._snapshot.is_file(path) for path in paths)

    def _bases(self, specifier: str, folder: str) -> list[str]:
        return (
            [os.path.join(folder, specifier)]
            if specifier.startswith(".")
            else self._aliased(specifier, folder)
        )

    def _candidates(self, specifier: str, folder: str) -> Iterator[str]:
        for base in self._bases(specifier, folder):
            if base.endswith(_EXTENSIONS):
                yield base
            # TypeScript writes "./a.js" for a.ts.
            for stem in (base, os.path.join(base, "index"), re.sub(r"\.[cm]?jsx?$", "", base)):
                yield from (stem + extension for extension in _EXTENSIONS)

    def _is_own(self, path: str) -> bool:
        if "\0" in path:
            return False
        real = self._snapshot.resolve(path)
        return self._is_inside(real) and self._snapshot.is_file(real)

    def _is_inside(self, real: str) -> bool:
        return is_within(real, self._root) and set(SKIPPED).isdisjoint(real[len(self._root) :].split(os.sep))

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
        options = as_table(config.get("compilerOptions"))
        base, aliases = os.path.join(folder, str(options.get("baseUrl", ""))), as_table(options.get("paths"))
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


def _json_with_comments(text: str) -> dict[str, object]:
    text = re.sub(rf"{_STRING}|//.*|/\*[\s\S]*?(?:\*/|\Z)", r"\1", text)
    text = re.sub(rf"{_STRING}|,(?=\s*[\]}}])", r"\1", text)
    try:
        return as_table(json.loads(text))
    except (ValueError, RecursionError):
        return {}

"""The Python files of a site: their trees, and which file an import means."""

import ast
import os
import posixpath
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate

from robots_lint.files.paths import is_within, shown, upwards
from robots_lint.protocol.lines import Span, bom_length
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkFolder
from robots_lint.sources.source import CHECK_THE_BUILD

MOST_FILES = 500  # of one site. Each is limited to 1 MiB, as any config is
MOST_STEPS = 100_000  # large real sites take a few thousand


@contextmanager
def limited_depth() -> Iterator[None]:
    """Around all reading. Names that lead to each other end here too."""
    try:
        yield
    except RecursionError:
        raise CannotTell(
            "its Python code is nested more deeply than the reader allows", CHECK_THE_BUILD
        ) from None


class PythonFile:
    def __init__(self, files: "PythonFiles", name: str) -> None:
        """A package without an __init__.py is an empty file of that name."""
        self.files, self.name = files, name
        self.path, self.data = files.folder.locate(name), files.folder.read(name)
        self.label = shown(self.path)
        self.tree = self._parse()

    def _parse(self) -> ast.Module:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about the user's escapes
                return ast.parse(self.data)
        except (SyntaxError, ValueError) as error:
            line = getattr(error, "lineno", None) or 1
            problem = error.msg if isinstance(error, SyntaxError) else error
            version = f"{sys.version_info.major}.{sys.version_info.minor}"
            reason = f"Python {version} cannot parse {self.label}: {problem} (line {line})"
            start = self._offset(line, 0)
        except (RecursionError, MemoryError):
            reason, start = f"{self.label} is nested more deeply than Python's parser allows", 0
        raise CannotTell(reason, f"fix {self.label}", self.name, (start, start))

    @cached_property
    def _line_starts(self) -> list[int]:
        start = bom_length(self.data)
        return list(accumulate(map(len, self.data[start:].splitlines(keepends=True)), initial=start))

    def span(self, node: ast.AST) -> Span:
        if not isinstance(node, ast.expr | ast.stmt):
            return 0, 0
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int | None, column: int | None) -> int:
        """Before Python 3.12, a place inside an f-string can be past the end."""
        start = self._line_starts[min(line or 1, len(self._line_starts)) - 1]
        return min(start + (column or 0), len(self.data))

    def imported(self, module: str, level: int = 0) -> "PythonFile | None":
        """None for a package that is not in the repository."""
        folder = self.files.folder
        above = [path for path in upwards(os.path.dirname(self.path)) if is_within(path, folder.root)]
        if level:
            return self.files.module(module, above[level - 1 : level])
        # A package's own folder is not on the search path, unless the site starts there.
        starts = [path for path in above if not folder.has_file(os.path.join(path, "__init__.py"))]
        return self.files.module(module, [*starts, folder.path, folder.locate("src"), above[0]])

    def submodule(self, name: str) -> "PythonFile | None":
        return self.imported(name, 1) if posixpath.basename(self.name) == "__init__.py" else None


class PythonFiles:
    """Each is parsed once, and all the work on them has one limit."""

    def __init__(self, folder: FrameworkFolder) -> None:
        self.folder = folder
        self._parsed: dict[str, PythonFile] = {}
        self._steps = 0

    def file(self, name: str) -> PythonFile:
        if name not in self._parsed:
            if len(self._parsed) >= MOST_FILES:
                raise CannotTell(f"it takes more than {MOST_FILES} Python files, the limit", CHECK_THE_BUILD)
            self._parsed[name] = PythonFile(self, name)
        return self._parsed[name]

    def module(self, module: str, starts: list[str]) -> PythonFile | None:
        """In the first of these folders that has it. As in Python, a folder without an __init__.py comes last."""
        if not re.fullmatch(r"[\w.]*", module):
            return None
        stems = [self.folder.name_of(os.path.join(start, *module.split("."))) for start in starts]
        for stem in stems:
            package = posixpath.join(stem, "__init__.py")
            if name := self.folder.first([package, f"{stem}.py"] if module else [package]):
                return self.file(name)
        for stem in filter(self.folder.has_folder, stems):
            if any(name.endswith(".py") for name in self.folder.names(stem)):
                return self.file(posixpath.join(stem, "__init__.py"))
        return None

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise CannotTell("its Python code takes more steps than the reader allows", CHECK_THE_BUILD)

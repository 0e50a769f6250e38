"""A file that Node runs, such as a server or a build script, and the files that it reads and writes."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.errors import InputError
from robots_lint.files.snapshot import Snapshot
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.modules import Modules, TooManyImports, Unreadable
from robots_lint.sources.javascript.objects import (
    NOT_MODELLED,
    UNDEFINED,
    Function,
    Needed,
    Promise,
    Thrown,
    anchored,
    awaited,
    to_text,
)
from robots_lint.sources.javascript.packages import PackageCalls
from robots_lint.sources.javascript.postponing import NeededCode
from robots_lint.sources.javascript.resolving import LIMIT, Resolver, specifiers_in
from robots_lint.sources.javascript.syntax import Module
from robots_lint.sources.symbolic.exploring import TooMuch, each_run
from robots_lint.sources.symbolic.run import Outlook
from robots_lint.sources.symbolic.values import NOWHERE, Text, Unknown, Unsupported, plain

_Outcome = TypeVar("_Outcome")

_STEPS = 100_000  # for all the runs of one file in one environment
_MOST_SEARCHED = 3000  # files of a server
_FEW_FILES = 12
_BEARS_ON_ROBOTS = re.compile(rb"(?i)robots|static['\"(]|sirv")
_LAST_CALL = re.compile(rb"(?m)^(?:void )?(\w+)\(\)\s*(?:\.(?:catch|then)\(|;?\s*\Z)")
_MAY_WRITE = re.compile(rb"(?i)robots|write|copy")
_FILE_SYSTEM = re.compile(r"(?:node:)?fs(?:/promises|-extra)?")


class FileWrite(NamedTuple):
    path: str  # empty where only its last part is known
    content: object


class NodeCalls(PackageCalls):
    """It becomes the interpreter's model of packages. `folder` is the working directory."""

    def __init__(self, interpreter: Interpreter, folder: str) -> None:
        super().__init__(interpreter.run, interpreter.heap, interpreter.main)
        self._folder = folder.replace(os.sep, "/")
        self.interpreter, interpreter.packages = interpreter, self
        self.writes: list[FileWrite] = []  # of a robots.txt
        self.changes_robots_txt = False  # in some other way
        self._read_files: dict[str, str] = {}  # by the key of their content

    def locate(self, *parts: object) -> str:
        """Empty where a part is not known."""
        words = [plain(self._run.known(part)) for part in parts]
        if None in words:
            return ""
        return os.path.normpath(
            os.path.join(self._folder, *(str(word).removeprefix("file://") for word in words))
        )

    def file_of(self, value: object) -> str:
        """The path of the file whose whole content this is; empty for any other value."""
        if isinstance(value, Text) and len(value.pieces) == 1 and value.holes:
            value = value.holes[0]
        return self._read_files.get(value.key, "") if isinstance(value, Unknown) else ""

    def content_of(self, path: str) -> Unknown:
        content = Unknown(os.path.basename(path), NOWHERE, f"<content of {path}>", volatile=True, opaque=True)
        self._read_files[content.key] = path
        return content

    def path_function(self, function: Unknown, args: list[object]) -> object:
        if not _FILE_SYSTEM.fullmatch(self.origins.get(function.key, "")) or not args:
            return super().path_function(function, args)
        name = re.split(r"[ .]", function.key)[-1]
        result = self._file_function(name.removesuffix("Sync"), args)
        if result is NOT_MODELLED or name.endswith("Sync"):
            return result
        return Promise(result)

    def _file_function(self, name: str, args: list[object]) -> object:
        if name == "readFile" and (path := self.locate(args[0])):
            is_robots = "robots" in os.path.basename(path)
            return self.content_of(path) if is_robots and not self.writes else NOT_MODELLED
        if name in ("writeFile", "outputFile") and len(args) > 1:
            self._write(args[0], awaited(args[1]))
        elif name in ("copyFile", "copy", "cp", "rename") and len(args) > 1:
            self._write(args[1], self.content_of(self.locate(args[0])))
        elif name in ("appendFile", "createWriteStream", "rm", "unlink") and self._is_robots_txt(args[0]):
            self.changes_robots_txt = True
        elif name not in ("mkdir", "ensureDir"):
            return NOT_MODELLED
        return UNDEFINED

    def _write(self, path: object, content: object) -> None:
        if self._is_robots_txt(path):
            self.writes.append(FileWrite(self.locate(path), content))

    def _is_robots_txt(self, path: object) -> bool:
        path = self._run.known(path)
        written = path.name if isinstance(path, Unknown) else ""
        if isinstance(path, Text):
            return path.data.rpartition(b"/")[2] == b"robots.txt"
        call = self.results.get(path.key) if isinstance(path, Unknown) else None
        if call and call.arguments:  # as in `join(folder, "robots.txt")`
            return self._is_robots_txt(call.arguments[-1])
        return "robots.txt" in written

    def note_call(self, function: Unknown, args: list[object], result: Unknown) -> None:
        """Unlike the wrapper of a config, a package here can change what it is given."""
        super().note_call(function, args, result)
        self._heap.escape(args, result)

    def written_text(self) -> Text | None:
        if not self.writes:
            return None
        content = anchored(self._run, self._run.settled(self.writes[-1].content), (0, 0))
        if not isinstance(content, Text | Unknown):
            raise Unsupported((0, 0), "it writes something other than text")
        text = to_text(self._run, content, (0, 0))
        self.need_code_behind(text)
        return text

    def need_code_with(self, words: re.Pattern[bytes]) -> None:
        """Start again if code that was put off has any of these words."""
        for node in self.interpreter.skipped_changes.values():
            if words.search(node.text or b""):
                raise Needed(node)

    def need_code_behind(self, text: Text) -> None:
        """Start again if code that was put off has left the text unknown."""
        if skipped := self.interpreter.skipped_code_behind(text.holes):
            raise Needed(skipped[0])


class ServerModules(Modules):
    """Most of a server has no bearing on robots.txt, and would take seconds to run. That part counts as packages."""

    def __init__(self, snapshot: Snapshot, root: str, entry: str) -> None:
        super().__init__(snapshot, root)
        self._skipped = snapshot.remember(
            (ServerModules, entry), lambda: _irrelevant_files(snapshot, root, entry)
        )

    def find(self, specifier: str, importer: str) -> Module | Unreadable:
        with suppress(InputError):
            if self._resolver.locate(specifier, importer) in self._skipped:
                return Unreadable()
        return super().find(specifier, importer)


def _irrelevant_files(snapshot: Snapshot, root: str, entry: str) -> set[str]:
    """The files that lead to no route or static folder, and import too much to be mere settings."""
    resolver, paths = Resolver(snapshot, root), [entry]
    imports: dict[str, set[str]] = {}
    importers: dict[str, set[str]] = {entry: set()}
    relevant = []
    for path in islice(paths, _MOST_SEARCHED):
        with suppress(InputError):  # the evaluator says so, if it gets there
            code = snapshot.read(path, LIMIT, "an imported file")
            imports[path] = set(filter(None, (resolver.locate(name, path) for name in specifiers_in(code))))
            if _BEARS_ON_ROBOTS.search(code):
                relevant.append(path)
        for imported in sorted(imports.get(path, ())):
            if imported not in importers:
                paths.append(imported)
            importers.setdefault(imported, set()).add(path)
    others = imports.keys() - _reached(relevant, importers, len(paths))
    return {path for path in others if len(_reached([path], imports, _FEW_FILES)) > _FEW_FILES}


def _reached(starts: list[str], edges: dict[str, set[str]], limit: int) -> set[str]:
    """It stops once there are more than the limit."""
    found, pending = set(starts), list(starts)
    while pending and len(found) <= limit:
        new = edges.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def run_script(interpreter: Interpreter, folder: str) -> NodeCalls:
    """Raises Thrown where it fails, and with it the build."""
    calls = NodeCalls(interpreter, folder)
    try:
        interpreter.export("default")
        # An async function that is called last has nothing to race with.
        last_call = _LAST_CALL.search(interpreter.main.data)
        if last_call and not calls.writes:
            for value in interpreter.top_level_values()[1]:
                if isinstance(value, Function) and _name_of(value) == last_call[1]:
                    interpreter.call_and_await(value, [])
    except Thrown as thrown:
        if thrown.mistake or not calls.writes:  # else it has ended itself with `process.exit`
            raise
    calls.need_code_with(_MAY_WRITE)
    return calls


def _name_of(function: Function) -> bytes | None:
    holder = function.node if function.node.type.endswith("declaration") else function.node.parent
    name = holder and holder.child_by_field_name("name")
    return name.text if name else None


def outcomes(
    path: str, data: bytes, modules: Modules, outlook: Outlook, evaluate: Callable[[Interpreter], _Outcome]
) -> list[_Outcome]:
    """The distinct results of a file's runs, but for those that throw. Empty where it cannot be followed."""
    main = modules.parse_main(path, data)
    needed, budget = NeededCode(), Budget(_STEPS)

    def results() -> Iterable[_Outcome]:
        for run in each_run(outlook, budget):
            try:
                yield evaluate(Interpreter(run, main, modules, {}, needed))
            except Thrown as thrown:
                if thrown.mistake:
                    raise thrown.mistake from None

    while not main.syntax_error:
        try:
            return list(dict.fromkeys(results()))
        except Needed as more:
            needed.add(more.node)
        except (TooManyImports, TooMuch, Undecided, Unsupported, RecursionError):
            break
    return []

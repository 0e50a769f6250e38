"""Scripts and hooks that write robots.txt while a site is built."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.files.paths import ROBOTS_TXT, is_within
from robots_lint.protocol.lines import Span
from robots_lint.sources.deploy.commands import DeployCommand
from robots_lint.sources.deploy.deployments import build_commands
from robots_lint.sources.deploy.tools import builds_site, tool_of
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite, as_table
from robots_lint.sources.frameworks.framework import ProgramType
from robots_lint.sources.frameworks.layers import KEEP_ONE, Layer, Stage, also_answers, answers, unreadable
from robots_lint.sources.frameworks.serving import static_folder
from robots_lint.sources.servers.code import without_comments
from robots_lint.sources.servers.evidence import code_of, is_built, label_of

if TYPE_CHECKING:
    from robots_lint.sources.javascript.interpreter import Interpreter
    from robots_lint.sources.symbolic.values import Text

_RUNNERS = re.compile(r"node|tsx|ts-node(?:-esm)?|bun|deno|esno|jiti|vite-node|babel-node|zx|python3?|uv")
_PATH = r"""[^\n;]{0,200}?(?<![\w.-])robots\.txt["'`]"""
_WRITER = r"\b(?:write(?:Text)?(?:File)?|outputFile|createWriteStream|appendFile)(?:Sync)?\(\s*"
_WRITES = re.compile(
    rf"{_WRITER}(?=[^,]{{0,200}}\(|[^,]{{0,200}}robots\.txt){_PATH}|\bcopy(?:File)?(?:Sync)?\([^\n,]{{0,200}},{_PATH}"
    rf"""|\bemitFile\([^)]{{0,200}}?fileName:{_PATH}|\bopen\({_PATH}\)?, *["'][wa]|robots\.txt["']\)?\.write_text"""
    r"""|\brename: ?["']robots\.txt"""
)
_NAMED_PATH = re.compile(rf"\b(\w+) ?= ?{_PATH}")
_MOST_NAMES = 50  # of variables that hold the path
_IS_A_MODULE = re.compile(r"(?m)^export\b|\bexports\b")
_TOOL_FOLDERS = frozenset(("scripts", "script", "bin", "tools"))
_PUBLISHED = re.compile(
    r"(?:dist|build|out|_site|public|\.output)(?:/client|/public|/static|(?:/[\w-]+)?/browser)?"
)


class _Written(NamedTuple):
    path: str  # of the robots.txt; empty where that, or what is done to it, is not known
    copied: str = ""  # the path of the file whose content it gets


def script_layers(site: FrameworkSite) -> Iterator[Layer]:
    names = [name for name in site.mentions if name.endswith((*SCRIPT_EXTENSIONS, ".py"))]
    names = [name for name in names if name not in site.explained and _may_write(site, name)]
    commands = build_commands(site, site.environment.name) if names or ROBOTS_TXT in site.scripts else []
    # Each way of deploying the site can repeat the same commands.
    commands = list({(command.words, command.folder): command for command in commands}.values())
    # The last to write wins.
    for position, command in reversed(list(enumerate(commands))):
        if _WRITES.search(command.line) and ROBOTS_TXT in site.scripts:  # as in `node -e "..."`
            yield _unread(site, "package.json", None)
        script = _script_of(site, command)
        writers = [name for name in names if script and _loads(site, script, name)]
        if writers:
            names = [name for name in names if name not in writers]
            yield from _run_layers(site, script, writers, command, commands[:position])
    for name in names:
        if (span := _write_in(site, name)) and (_is_a_hook(site, name) or _is_named_by_build(site, name)):
            yield _unread(site, name, span)


def _may_write(site: FrameworkSite, name: str) -> bool:
    return (
        re.search(r"(?i)write|open\(|output|copy|emitFile|\bcp|rename|unlink|rmSync", code_of(site, name))
        is not None
    )


def _script_of(site: FrameworkSite, command: DeployCommand) -> str:
    if command.words and _RUNNERS.fullmatch(command.words[0]):
        for word in command.words[1:]:
            path = os.path.normpath(os.path.join(command.folder, word))
            if is_within(path, site.folder.root) and (
                name := site.folder.first([path], ("", *SCRIPT_EXTENSIONS))
            ):
                return site.folder.name_of(name)
    return ""


def _loads(site: FrameworkSite, script: str, name: str) -> bool:
    if script == name or script.endswith(".py"):
        return script == name
    return site.folder.text(name) in site.folder.code_with_imports(script)


def _write_in(site: FrameworkSite, name: str) -> Span | None:
    """Where its code plainly writes a robots.txt."""
    code = without_comments(site, name)
    if write := _WRITES.search(code):
        return write.span()
    variables = "|".join(_NAMED_PATH.findall(code)[:_MOST_NAMES])
    pattern = (
        rf"""{_WRITER}(?:{variables})\b|\bopen\((?:{variables}), *["'][wa]|\b(?:{variables})\.write_text"""
    )
    write = re.search(pattern, code) if variables else None
    return write.span() if write else None


def _is_a_hook(site: FrameworkSite, name: str) -> bool:
    """Whether the framework can run it: it is a config, or a module that is no tool of its own."""
    if not is_built(site) or not _IS_A_MODULE.search(code_of(site, name)):
        return False
    if _TOOL_FOLDERS.isdisjoint(name.split("/")):
        return True
    configs = [framework.config.name(site) for framework in site.frameworks if framework.config]
    return any(_loads(site, config, name) for config in configs if config)


def _is_named_by_build(site: FrameworkSite, name: str) -> bool:
    """Whether a build script of package.json names it, or a script that runs it, as with a runner that is not known."""
    scripts = as_table(as_table(site.folder.data("package.json")).get("scripts"))
    words = re.split(
        r"[\s'\"]+(?:npm:|\./)?",
        " ".join(str(scripts.get(key)) for key in ("prebuild", "build", "postbuild")),
    )
    return name in words or any(key in words and name in str(script) for key, script in scripts.items())


def _unread(site: FrameworkSite, name: str, span: Span | None) -> Layer:
    reason = f"{label_of(site, name)} writes robots.txt in the build, and what comes of that cannot be read"
    return unreadable(name, span, reason, stage=Stage.AFTER_BUILD)


def _run_layers(
    site: FrameworkSite, script: str, writers: list[str], command: DeployCommand, earlier: list[DeployCommand]
) -> list[Layer]:
    runs = [] if script.endswith(".py") else _runs_of(site, script, command.folder)
    writes = [write for write in runs if write]
    if not writes:
        spans = [(name, _write_in(site, name)) for name in writers]
        return [_unread(site, name, span) for name, span in spans if span][:1]
    folder, copied = site.folder.name_of(os.path.dirname(writes[0].path)), writes[0].copied
    static = static_folder(site)
    # Where it may write nothing, the static file can be what stays.
    is_certain = command.is_certain and None not in runs
    kept = "" if is_certain or static is None else site.folder.first([posixpath.join(static, ROBOTS_TXT)])
    is_known = len(writes) == 1 and writes[0].path and (is_certain or kept)
    is_in_project = not copied or (is_within(copied, site.folder.root) and site.folder.has_file(copied))
    if not is_known or not is_in_project or not _is_published(site, folder, earlier):
        return [_unread(site, writers[0], _write_in(site, writers[0]))]
    site.explained.update(writers)
    stage = Stage.FILES if folder == static else Stage.AFTER_BUILD
    advice = "" if folder == static else KEEP_ONE  # a committed copy of what it writes is no rival
    if copied:
        wins = f"{label_of(site, script)} copies {{}} over it"
        layer = answers(site.folder.name_of(copied), wins, stage=stage, advice=advice)
    else:
        reader = ProgramType("script", partial(_script_text, command.folder))
        layer = answers(script, "{} overwrites it", stage=stage, reader=reader, advice=advice)
    return [layer, also_answers(kept, stage=stage, advice="")] if kept else [layer]


def _is_published(site: FrameworkSite, folder: str, earlier: list[DeployCommand]) -> bool:
    """A build copies the static folder, and empties its own."""
    tool = tool_of(site)
    if tool is None:
        return not folder or _PUBLISHED.fullmatch(folder) is not None
    is_after_the_build = any(builds_site(tool, command, site.folder.path) for command in earlier)
    if folder == static_folder(site):
        return tool.serves_static_folder or not is_after_the_build
    return is_after_the_build and _PUBLISHED.fullmatch(folder) is not None


def _runs_of(site: FrameworkSite, script: str, working_folder: str) -> list[_Written | None]:
    """None for a run that leaves robots.txt alone."""
    from robots_lint.sources.javascript.modules import Modules
    from robots_lint.sources.javascript.node import outcomes, run_script
    from robots_lint.sources.symbolic.run import Outlook

    def evaluate(interpreter: "Interpreter") -> _Written | None:
        calls = run_script(interpreter, working_folder)
        if calls.changes_robots_txt or len({write.path for write in calls.writes}) > 1:
            return _Written("")
        if not calls.writes:
            return None
        return _Written(calls.writes[-1].path, calls.file_of(calls.writes[-1].content))

    folder = site.folder
    modules = Modules(folder.snapshot, folder.root)
    return outcomes(folder.locate(script), folder.read(script), modules, Outlook(site.environment), evaluate)


def _script_text(working_folder: str, interpreter: "Interpreter") -> "Text | None":
    from robots_lint.sources.javascript.node import run_script

    return run_script(interpreter, working_folder).written_text()

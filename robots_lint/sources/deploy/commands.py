"""The commands that a deploy runs, through package scripts and shell scripts, each with its variables."""

import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.files.paths import is_within, shown
from robots_lint.sources.deploy.shell import (
    UNKNOWN_TEXT,
    Variables,
    VariableValue,
    assigned,
    expand,
    is_assignment,
    option,
    split_script,
)
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkFolder, as_string, as_table

MOST_COMMANDS = 20_000  # read for one workflow, Dockerfile or script; a long one counts as several
MOST_VARIABLES = 1000
_MOST_WORDS = 1000
_DEEPEST_SCRIPT = 12

# The words of a command that stands for the start of a build, and holds the variables that it starts with.
BUILD_START = ("",)
ENV_FILE = ".env"  # among the words that a deploy mentions, if it may write or load such a file

# The package managers, each with those of its own commands that come before a script of the same name.
_BUILT_IN = {
    "npm": ("ci", "install", "publish", "version"),
    "pnpm": ("install", "publish", "deploy"),
    "yarn": ("install", "publish"),
    "bun": ("install", "publish", "build", "test"),
}
_FOLDER_OPTIONS = ("--prefix", "-C", "--dir", "--cwd")
_WORKSPACE_OPTIONS = ("--workspace", "-w", "--filter", "-F", "workspace")
_SCRIPT_RUNNERS = ("npm-run-all", "run-s", "run-p")
# Each runs the command that follows it, with the variables as they are.
_LAUNCHERS = r"(?:cross-env|env|npx|bunx|pnpx|exec|time|sudo|corepack|bundle exec|(?:poetry|uv|pipenv) run) "
_SHELLS = ("sh", "bash", "zsh")
# These can set variables for later commands, or write an env file.
_SETTERS = ("source", ".", "eval", "export", "set", "node", "tsx", "python", "python3", "ruby")


class DeployCommand(NamedTuple):
    words: tuple[str, ...]  # the first is the program's name, without its folder or version
    folder: str  # where it runs
    variables: Variables
    path: str  # of the file that has it
    is_certain: bool = True  # no condition stands before it
    is_firm: bool = False  # it gets no variables other than those in sight

    @property
    def line(self) -> str:
        """Its start, for patterns."""
        return " ".join(self.words)[:1000]


class Deployment(NamedTuple):
    """One way in which the repository builds or publishes a site."""

    environment: str  # production or staging
    path: str  # of the file that runs it
    commands: list[DeployCommand]
    host: str = ""  # that runs it, and whose dashboard can set any variable
    run_time: Mapping[str, VariableValue] = {}  # what the server is started with
    mentioned: frozenset[str] = (
        frozenset()
    )  # the words of its commands, which can set a variable in other ways
    is_guess: bool = False  # as with a package script that nothing is known to run, or a job that may publish
    is_image: bool = False
    is_built_by_hand: bool = False  # from someone's working copy, as an image that no workflow builds
    left_out: tuple[str, ...] = ()  # the paths of the env files that its build does not get


class ShellState(NamedTuple):
    """Where a script starts."""

    folder: str
    variables: Variables
    path: str  # of the file that has the script
    is_certain: bool = True
    depth: int = 0


class CommandReader:
    """Collects the commands of one deploy, in the order in which they run."""

    def __init__(self, site: FrameworkFolder, budget: Budget | None = None, *, is_firm: bool) -> None:
        self.site, self.is_firm = site, is_firm
        self.commands: list[DeployCommand] = []
        self.mentioned: set[str] = set()
        self.for_later_steps: dict[str, VariableValue] = {}  # what a workflow's steps write to $GITHUB_ENV
        self._budget = budget or Budget(MOST_COMMANDS)

    def read(self, script: str, state: ShellState) -> None:
        self.spend(state, len(script))
        local: dict[str, VariableValue] = {}  # not exported, so only this script sees them
        outer: list[ShellState] = []  # of the subshells that it is in
        for words, is_certain in split_script(script):
            self.spend(state)
            if len(words) > _MOST_WORDS:
                raise over_limit(state.path, f"has a command of more than {_MOST_WORDS:,} words")
            visible = {**local, **state.variables}
            if words == ["("]:
                outer.append(state)
            elif words == [")"]:
                state = outer.pop() if outer else state
            elif words[0] in ("cd", "pushd", "popd"):
                target = expand(words[-1], visible) if is_certain and len(words) > 1 else UNKNOWN_TEXT
                state = state._replace(folder=locate(state.folder, target))
            elif words[1:] and words[0] == "export" and all(map(is_assignment, words[1:])):
                values = _assign_all(words[1:], visible, state.path, is_certain)
                state = state._replace(variables={**state.variables, **values})
            elif _writes_to_later_steps(words):
                name, _, value = expand(words[1], visible).partition("=")
                is_known = is_certain and state.is_certain
                self.for_later_steps[name] = VariableValue(value if is_known else UNKNOWN_TEXT, state.path)
            elif all(map(is_assignment, words)):
                values = _assign_all(words, visible, state.path, is_certain)
                exported = {name: value for name, value in values.items() if name in state.variables}
                state = state._replace(variables={**state.variables, **exported})
                local.update(values)
            else:
                self._launch(words, visible, state._replace(is_certain=state.is_certain and is_certain))
            if len(local) + len(state.variables) > MOST_VARIABLES:
                raise over_limit(state.path, f"sets more than {MOST_VARIABLES:,} variables")

    def read_package_script(self, name: str, state: ShellState, arguments: tuple[str, ...] = ()) -> None:
        scripts = self.scripts_in(state.folder)
        if name not in scripts:
            return
        state = state._replace(path=os.path.join(state.folder, "package.json"), depth=state.depth + 1)
        quoted = [f"'{argument}'" for argument in arguments]
        self.read(scripts.get(f"pre{name}", ""), state)
        self.read(" ".join([scripts[name], *quoted]), state)
        self.read(scripts.get(f"post{name}", ""), state)

    def scripts_in(self, folder: str) -> dict[str, str]:
        scripts = as_table(self._package_in(folder).get("scripts"))
        return {name: as_string(script) for name, script in scripts.items()}

    def add(self, words: tuple[str, ...], state: ShellState) -> None:
        self.commands.append(
            DeployCommand(words, state.folder, state.variables, state.path, state.is_certain, self.is_firm)
        )

    def mention(self, text: str) -> None:
        """Note text that is not followed."""
        self.mentioned.update(re.findall(r"\w+", text))
        if re.search(r"GITHUB_ENV|(?<!process)\.env\b|dotenv|env-cmd", text):
            self.mentioned.add(ENV_FILE)
            self.is_firm = False

    def deployment(self, environment: str, path: str) -> Deployment:
        return Deployment(environment, path, self.commands, mentioned=frozenset(self.mentioned))

    def spend(self, state: ShellState, characters: int = 0) -> None:
        spend(self._budget, 1 + (characters + len(state.variables)) // 100, state.path)
        if state.depth > _DEEPEST_SCRIPT:
            raise over_limit(state.path, f"has scripts that run each other more than {_DEEPEST_SCRIPT} deep")

    def _package_in(self, folder: str) -> dict[str, object]:
        if not self._is_readable(folder):
            return {}
        return as_table(self.site.data(self.site.name_of(os.path.join(folder, "package.json"))))

    def _is_readable(self, path: str) -> bool:
        return UNKNOWN_TEXT not in path and is_within(path, self.site.root)

    def _launch(self, written: list[str], visible: Variables, state: ShellState) -> None:
        """Run a command that can start with assignments and with launchers such as `cross-env`."""
        variables, start = dict(state.variables), 0
        while start < len(written):
            word = written[start]
            if is_assignment(word):
                variables.update(assigned(word, visible, state.path))
            elif launcher := re.match(_LAUNCHERS, " ".join(written[start : start + 3])):
                start += launcher[0].count(" ") - 1
            elif word not in ("-y", "--yes", "--no-install", "--"):
                break
            start += 1
        self.mention(re.sub(r"\$\{?(?!GITHUB_ENV)\w+", "", " ".join(written[start:])))
        if words := tuple(expand(word, visible) for word in written[start:]):
            self._run(words, state._replace(variables=variables))

    def _run(self, words: tuple[str, ...], state: ShellState) -> None:
        program = _program(words[0])
        if program in _BUILT_IN:
            self._run_package_manager((program, *words[1:]), state)
            return
        self.add((program, *words[1:]), state)
        if program in _SCRIPT_RUNNERS:
            scripts = self.scripts_in(state.folder)
            for pattern in words[1:]:
                self.spend(state, len(scripts))
                for name in [name for name in scripts if fnmatchcase(name, pattern)]:
                    self.read_package_script(name, state)
        elif program in _SHELLS and "-c" in words[:-1]:
            self.read(words[words.index("-c") + 1], state._replace(depth=state.depth + 1))
        elif program in _SHELLS or program.endswith(".sh") or re.match(r"\./(?!node_modules/)", words[0]):
            self._run_file(words[1:] if program in _SHELLS else words, state)
        elif program == "make":
            self._run_file(("Makefile",), state)
        elif program in _SETTERS and not re.fullmatch(r"set(?: [-+][b-z]+| pipefail)*", " ".join(words)):
            self.is_firm = False

    def _run_file(self, words: tuple[str, ...], state: ShellState) -> None:
        path = locate(state.folder, next((word for word in words if not word.startswith("-")), ""))
        name = self.site.name_of(path)
        if path.endswith(".sh") and self._is_readable(path) and self.site.has_file(name):
            self.read(self.site.text(name), state._replace(path=path, depth=state.depth + 1))
            return
        self.is_firm = False
        if name.endswith("Makefile") and self._is_readable(path):
            self.mention(self.site.text(name))

    def _run_package_manager(self, words: tuple[str, ...], state: ShellState) -> None:
        own = words[: words.index("--")] if "--" in words else words
        folder = locate(state.folder, option(own, *_FOLDER_OPTIONS) or "")
        if workspace := option(own, *_WORKSPACE_OPTIONS):
            folder = self._workspace(workspace, folder)
        elif "-r" in own or "--recursive" in own or "--workspaces" in own:
            folder = self.site.path if is_within(self.site.path, folder) else UNKNOWN_TEXT
        state = state._replace(folder=folder)
        rest = list(words[1:])
        while rest and (rest[0].startswith("-") or rest[0] in ("run", "run-script", "workspace")):
            del rest[: 2 if rest[0] in (*_FOLDER_OPTIONS, *_WORKSPACE_OPTIONS) else 1]
        if not rest:
            return
        is_npm = words[0] == "npm"
        is_built_in = rest[0] in _BUILT_IN[words[0]] and "run" not in own
        if rest[0] in self.scripts_in(folder) and not is_built_in:
            self.add((words[0], "run", rest[0]), state)
            arguments = words[len(own) + 1 :] if is_npm or "--" in words else tuple(rest[1:])
            self.read_package_script(rest[0], state, arguments)
        elif rest[0] in ("exec", "dlx", "x"):
            self.read(" ".join(f"'{word}'" for word in rest[1:]), state._replace(depth=state.depth + 1))
        elif not is_npm and not is_built_in and _program(rest[0]) not in _BUILT_IN:
            self._run(tuple(rest), state)  # the others also run a package's program

    def _workspace(self, wanted: str, folder: str) -> str:
        """Only the site's own package is looked for."""
        wanted = wanted.removesuffix("...")
        name = as_string(self._package_in(self.site.path).get("name"))
        if wanted in (name, name.rpartition("/")[2]) or locate(folder, wanted) == self.site.path:
            return self.site.path
        return UNKNOWN_TEXT


def _program(word: str) -> str:
    return re.sub(r"(?<=\w)@.*", "", word).rpartition("/")[2]


def _writes_to_later_steps(words: list[str]) -> bool:
    """As `echo "NAME=value" >> $GITHUB_ENV` does."""
    is_appended = len(words) == 4 and words[0] == "echo" and words[2] == ">>" and "GITHUB_ENV" in words[3]
    return is_appended and is_assignment(words[1].lstrip("\"'"))


def _assign_all(
    words: list[str], variables: Variables, path: str, is_certain: bool
) -> dict[str, VariableValue]:
    values = {name: value for word in words for name, value in assigned(word, variables, path).items()}
    return values if is_certain else dict.fromkeys(values, VariableValue(UNKNOWN_TEXT, path))


def locate(folder: str, name: str) -> str:
    """A path with an unknown part is unknown as a whole."""
    if UNKNOWN_TEXT in folder + name or name.startswith("~"):
        return UNKNOWN_TEXT
    return os.path.normpath(os.path.join(folder, name))


def spend(budget: Budget, steps: int, path: str) -> None:
    try:
        budget.spend(steps)
    except Undecided:
        raise over_limit(path, f"runs more than {MOST_COMMANDS:,} commands") from None


def over_limit(path: str, excess: str) -> CannotTell:
    return CannotTell(f"{shown(path)} {excess}, the limit", f"simplify {shown(path)}")

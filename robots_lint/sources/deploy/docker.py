"""The build that a Dockerfile runs, and what its image is started with."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from robots_lint.files.paths import is_within, shown
from robots_lint.sources.deploy.commands import (
    MOST_VARIABLES,
    CommandReader,
    Deployment,
    ShellState,
    locate,
    over_limit,
)
from robots_lint.sources.deploy.shell import (
    UNKNOWN_TEXT,
    Variables,
    VariableValue,
    assigned,
    expand,
    is_assignment,
    option,
    split_words,
)
from robots_lint.sources.frameworks.folder import FrameworkFolder, as_strings

# Any other image can come with variables of its own.
_PLAIN_IMAGES = r"(?:.*/)?(?:node|bun|ruby|python|golang|alpine|debian|ubuntu|nginx|caddy|scratch)(?:[:@].*)?"


class ImageBuild(NamedTuple):
    """How a Dockerfile is built."""

    path: str
    context: str
    arguments: Variables | None = None  # None where whoever builds it can pass any
    target: str = ""


class _Stage(NamedTuple):
    name: str
    base: str
    instructions: list[tuple[str, str]]


class _Image:
    """A stage, as far as its instructions have run."""

    def __init__(self, base: "_Image | None", is_plain: bool) -> None:
        self.variables: dict[str, VariableValue] = dict(base.variables) if base else {}  # of ENV
        self.arguments: dict[str, VariableValue] = dict(base.arguments) if base else {}
        # The repository's folder that each folder of the image is a copy of.
        self.copied: dict[str, str] = dict(base.copied) if base else {}
        self.workdir: str = base.workdir if base else "/"
        self.is_firm: bool = base.is_firm if base else is_plain


def image_deployment(
    site: FrameworkFolder, environment: str, build: ImageBuild, *, is_firm: bool
) -> Deployment:
    reader = _DockerfileReader(site, build, is_firm)
    last = reader.read()
    return reader.shell.deployment(environment, build.path)._replace(
        run_time=last.variables if last else {},
        is_image=True,
        left_out=tuple(_left_out_env_files(site, build.context)),
    )


def may_get_local_env_file(site: FrameworkFolder, context: str) -> bool:
    """Whether a build outside CI can copy in an env file that is not committed."""
    ignored = site.text(".gitignore") + site.text(site.name_of(os.path.join(site.root, ".gitignore")))
    has_local_file = ".env" in ignored or any(name.startswith(".env.") for name in site.names())
    patterns = _ignore_patterns(site, context)
    names = [shown(site.locate(name), context) for name in (".env", ".env.local")]
    return has_local_file and not all(_is_ignored(name, patterns) for name in names)


def _left_out_env_files(site: FrameworkFolder, context: str) -> Iterator[str]:
    patterns = _ignore_patterns(site, context)
    for name in site.names():
        if name.startswith(".env") and _is_ignored(shown(site.locate(name), context), patterns):
            yield site.locate(name)


def _ignore_patterns(site: FrameworkFolder, context: str) -> list[str]:
    lines = site.text(site.name_of(os.path.join(context, ".dockerignore"))).splitlines()
    return [line.strip() for line in lines if "env" in line and len(line) < 200]


def _is_ignored(name: str, patterns: list[str]) -> bool:
    for line in reversed(patterns):
        pattern = line.removeprefix("!").removeprefix("./").lstrip("/")
        if pattern.startswith("**/"):
            matches = fnmatchcase(posixpath.basename(name), pattern[3:])
        else:
            matches = pattern.count("/") == name.count("/") and fnmatchcase(name, pattern)
        if matches:
            return not line.startswith("!")
    return False


def _instructions(text: str) -> Iterator[tuple[str, str]]:
    """Each keyword in upper case with its text. A heredoc's lines are added to the text."""
    lines = (line.strip() for line in text.splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("#"))
    joined = iter(code.replace("\\\n", " ").split("\n"))
    for line in joined:
        keyword, _, rest = line.replace("\t", " ").partition(" ")
        if heredoc := re.search(r"""<<-?["']?(\w+)["']?""", rest):
            body = "\n".join(iter(lambda: next(joined, heredoc[1]), heredoc[1]))
            rest = body if rest.strip() == heredoc[0] else f"{rest}\n{body}"
        yield keyword.upper(), rest.strip()


def _as_shell(text: str) -> str:
    """The text of RUN or COPY without its options, and with a JSON list as words."""
    text = re.sub(r"^(?:--\S+\s+)+", "", text)
    if text.startswith("["):
        with suppress(ValueError, RecursionError):
            return " ".join(f"'{word}'" for word in as_strings(json.loads(text)))
    return text


class _DockerfileReader:
    def __init__(self, site: FrameworkFolder, build: ImageBuild, is_firm: bool) -> None:
        self._site, self._build, self._is_firm = site, build, is_firm
        self.shell = CommandReader(site, is_firm=is_firm)
        self._globals: dict[str, VariableValue] = {}  # the ARGs before the first FROM

    def read(self) -> _Image | None:
        """Runs the stages that the target needs, and gives the target."""
        images: dict[str, _Image] = {}
        image = None
        for stage in self._needed(self._stages()):
            image = _Image(images.get(stage.base), re.fullmatch(_PLAIN_IMAGES, stage.base) is not None)
            self.shell.is_firm = self._is_firm and image.is_firm
            for keyword, text in stage.instructions:
                self._run(image, keyword, text)
            image.is_firm = self.shell.is_firm
            images[stage.name] = image
        return image

    def _stages(self) -> list[_Stage]:
        instructions = list(_instructions(self._site.text(self._site.name_of(self._build.path))))
        if len(instructions) > MOST_VARIABLES:
            raise over_limit(self._build.path, f"has more than {MOST_VARIABLES:,} instructions")
        stages: list[_Stage] = []
        for keyword, text in instructions:
            if keyword == "FROM":
                words = [expand(word, self._globals).lower() for word in split_words(_as_shell(text))] or [""]
                stages.append(_Stage(words[2] if len(words) > 2 else str(len(stages)), words[0], []))
            elif stages:
                stages[-1].instructions.append((keyword, text))
            elif keyword == "ARG":
                self._globals |= self._arguments(text, self._globals)
        return stages

    def _needed(self, stages: list[_Stage]) -> list[_Stage]:
        wanted = {self._build.target.lower()} if self._build.target else {stage.name for stage in stages[-1:]}
        needed = []
        for number, stage in reversed(list(enumerate(stages))):
            if stage.name in wanted or str(number) in wanted:
                needed.append(stage)
                wanted.add(stage.base)
                for _, text in stage.instructions:
                    wanted.update(re.findall(r"\bfrom=([\w.-]+)", text.lower()))
        return needed[::-1]

    def _arguments(self, text: str, visible: Variables) -> dict[str, VariableValue]:
        passed, path, found = self._build.arguments, self._build.path, {}
        for word in split_words(text):
            name = word.partition("=")[0]
            value = self._globals.get(name, VariableValue("", path))
            if is_assignment(word):
                value = assigned(word, visible, path)[name]
            found[name] = value._replace(is_default=True) if passed is None else passed.get(name, value)
        return found

    def _run(self, image: _Image, keyword: str, text: str) -> None:
        visible, path = image.arguments | image.variables, self._build.path
        self.shell.spend(ShellState(self._build.context, visible, path))
        if keyword == "ARG":
            image.arguments |= self._arguments(text, visible)
        elif keyword == "ENV":
            words = split_words(text)
            if words and not is_assignment(words[0]):  # the old form, `ENV NAME value`
                words = [f"{words[0]}={' '.join(words[1:])}"]
            for word in words:
                image.variables |= assigned(word, visible, path)
        elif keyword == "WORKDIR":
            image.workdir = posixpath.normpath(posixpath.join(image.workdir, expand(text, visible)))
        elif keyword in ("COPY", "ADD"):
            self._copy(image, text, visible)
        elif keyword == "RUN":
            if "type=secret" in text:
                self.shell.is_firm = False
            self.shell.read(_as_shell(text), ShellState(self._folder(image), visible, path))

    def _copy(self, image: _Image, text: str, visible: Variables) -> None:
        self.shell.mention(text)
        *sources, target = [expand(word, visible) for word in split_words(_as_shell(text))] or [""]
        if option(tuple(text.split()), "--from") is not None:
            return
        place = posixpath.normpath(posixpath.join(image.workdir, target))
        for source in sources:
            path = locate(self._build.context, source.lstrip("/"))
            if path != UNKNOWN_TEXT and self._site.has_folder(self._site.name_of(path)):
                image.copied[place] = path
            elif "robots" in target:
                self.shell.add(("cp", path, target), ShellState(self._folder(image), {}, self._build.path))

    def _folder(self, image: _Image) -> str:
        """The repository's folder that the working directory is a copy of."""
        for place in sorted(image.copied, key=len, reverse=True):
            if is_within(image.workdir, place):
                return locate(image.copied[place], image.workdir[len(place) :].lstrip("/"))
        return self._build.context

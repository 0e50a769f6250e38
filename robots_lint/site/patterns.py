"""The patterns of paths in hosts' and frameworks' settings, and in the names of routes' files."""

import re
from typing import NamedTuple

from robots_lint.protocol.patterns import matches
from robots_lint.protocol.urls import normalise

_NAME = ":x"  # in a glob, any one name
_PLACEHOLDER = re.compile(r":[A-Za-z_]\w*")
_BRACKETS = re.compile(r"\[[^\[\]/]*\]")
_MOST_GLOBS = 16

# What a whole step of a path stands for: each way to write it as a glob.
_ANY_STEPS = ("", "/*")
_SOME_STEPS = (f"/{_NAME}", f"/{_NAME}/*")
_OPTIONAL_STEP = ("", f"/{_NAME}")
_BY_MODIFIER = {"*": _ANY_STEPS, "+": _SOME_STEPS, "?": _OPTIONAL_STEP}


class PathPattern(NamedTuple):
    text: str  # as it is written
    globs: tuple[str, ...]  # in which `*` is any text, and `:name` any one name
    is_exact: bool = True  # else it matches more than the original does

    @property
    def example(self) -> str:
        return _PLACEHOLDER.sub("x", self.globs[-1]).replace("*", "")

    @property
    def is_literal(self) -> bool:
        return len(self.globs) == 1 and not ("*" in self.globs[0] or _PLACEHOLDER.search(self.globs[0]))

    def matches(self, file: str) -> bool:
        return any(_matches(glob, file) for glob in self.globs)


EVERY_PATH = PathPattern("/*", ("/*",))


def _matches(glob: str, file: str) -> bool:
    if not file.startswith(glob.partition(":")[0].partition("*")[0]):
        return False
    if ":" not in glob:
        return matches(glob.split("*"), file)
    # Before the first star, a placeholder stands for the name at its own depth.
    start, star, rest = glob.partition("*")
    names, wanted = file.split("/"), start.split("/")
    for depth, (name, part) in enumerate(zip(names, wanted, strict=False)):
        if name and ":" in part and matches(_PLACEHOLDER.split(part), name):
            wanted[depth] = name
    return matches(("/".join(wanted) + star + _PLACEHOLDER.sub("*", rest)).split("*"), file)


def matches_host(pattern: str, host: str) -> bool:
    return matches(_PLACEHOLDER.sub("*", pattern.lower()).split("*"), host)


def host_pattern(text: str) -> PathPattern:
    """As Netlify and Cloudflare Pages write it: /blog/:year/*."""
    return PathPattern(text, (normalise("/" + text.removeprefix("/")),))


def source_pattern(text: str) -> PathPattern:
    """A `source` of Next.js or Vercel: /blog/:slug*. From a regular expression on, it matches anything."""
    plain = re.sub(r"(?::\w{1,100})?\(\.\*\)", "\0", text).replace("\\.", ".")
    start, *rest = re.split(r"[({\\]", plain, maxsplit=1)
    steps: list[tuple[str, ...]] = []
    for step in start.split("/")[1:]:
        if _PLACEHOLDER.fullmatch(step[:-1]) and step[-1] in _BY_MODIFIER:
            steps.append(_BY_MODIFIER[step[-1]])
        else:
            steps.append(("/" + normalise(step.replace("\0", "*")),))
    if not rest:
        return _joined(text, steps)
    return _anything_after(text, steps[:-1])


def file_pattern(text: str) -> PathPattern:
    """A route as its files name it: /blog/[slug], /docs/[...path], /docs/[[...path]] or /[[lang]]/about."""
    steps: list[tuple[str, ...]] = []
    for step in text.split("/")[1:]:
        if step.startswith("[[..."):
            steps.append(_ANY_STEPS)
        elif step.startswith("[..."):
            steps.append(_SOME_STEPS)
        elif step.startswith("[[") and step.endswith("]]"):
            steps.append(_OPTIONAL_STEP)
        else:
            steps.append(("/" + normalise(_BRACKETS.sub(_NAME, step)),))
    return _joined(text, steps)


def _joined(text: str, steps: list[tuple[str, ...]]) -> PathPattern:
    globs = [""]
    for number, step in enumerate(steps):
        globs = [glob + way for glob in globs for way in step]
        if len(globs) > _MOST_GLOBS:
            return _anything_after(text, steps[: number - 1])
    return PathPattern(text, tuple(glob or "/" for glob in globs))


def _anything_after(text: str, steps: list[tuple[str, ...]]) -> PathPattern:
    return _joined(text, [*steps, _ANY_STEPS])._replace(is_exact=False)

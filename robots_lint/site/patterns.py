"""The patterns of paths in hosts' and frameworks' settings, and in the names of routes' files."""

import re
from typing import NamedTuple

from robots_lint.protocol.patterns import matches
from robots_lint.protocol.urls import normalise
from robots_lint.sources.middleware.patterns import ONE_NAME, Parameter, match_path, parts_of

_NAME = ":x"  # in a glob, any one name
_PLACEHOLDER = re.compile(r":[A-Za-z_]\w*")
_BRACKETS = re.compile(r"\[[^\[\]/]*\]")
_MOST_GLOBS = 16

# What a whole step of a path stands for: each way to write it as a glob.
_ANY_STEPS = ("", "/*")
_SOME_STEPS = (f"/{_NAME}", f"/{_NAME}/*")
_OPTIONAL_STEP = ("", f"/{_NAME}")
_BY_MODIFIER = {"": (f"/{_NAME}",), "*": _ANY_STEPS, "+": _SOME_STEPS, "?": _OPTIONAL_STEP}


class PathPattern(NamedTuple):
    text: str  # as it is written
    globs: tuple[str, ...]  # in which `*` is any text, and `:name` any one name
    is_exact: bool = True  # else it matches more than the original does
    is_regex: bool = False  # the globs only narrow it down, and `text` decides

    @property
    def example(self) -> str:
        return _PLACEHOLDER.sub("x", self.globs[-1]).replace("*", "")

    @property
    def is_literal(self) -> bool:
        return len(self.globs) == 1 and not ("*" in self.globs[0] or _PLACEHOLDER.search(self.globs[0]))

    def matches(self, file: str) -> bool:
        if not any(_matches(glob, file) for glob in self.globs):
            return False
        return not self.is_regex or match_path(self.text, file).is_match is not False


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
    """A `source` of Next.js or Vercel: /blog/:slug*. One that cannot be read matches anything."""
    parts = parts_of(text)
    if parts is None:
        return PathPattern(text, EVERY_PATH.globs, is_exact=False)
    steps: list[tuple[str, ...]] = []
    for part in parts:
        if not (ways := _as_globs(part)):
            is_known = match_path(text, "/").is_match is not None
            return _joined(text, [*steps, ("*",)])._replace(is_exact=is_known, is_regex=True)
        steps.append(ways)
    return _joined(text, steps)


def _as_globs(part: str | Parameter) -> tuple[str, ...]:
    """Empty where it takes a regular expression. A site can have thousands of paths, and globs are far quicker."""
    if isinstance(part, str):
        return (normalise(part),)
    if part.suffix or part.prefix not in ("/", ".", ""):
        return ()
    if part.pattern == ONE_NAME and part.prefix == "/":
        return _BY_MODIFIER[part.modifier]
    if part.pattern in (ONE_NAME, ".*") and not part.modifier:
        return (part.prefix + (_NAME if part.pattern == ONE_NAME else "*"),)
    return ()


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
    return _joined(text, [*steps, ("*",)])._replace(is_exact=False)

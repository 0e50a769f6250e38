"""What the generators that copy files to a site's root have in common."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.sources.frameworks.folder import FrameworkFolder
from robots_lint.sources.frameworks.layers import KEEP_ONE, Layer, also_answers, answers

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}|[@+]?\(([^()]*)\)")
_MOST_GLOBS = 200  # that the alternatives of one are expanded to


def glob_matches(glob: str, name: str) -> bool:
    """As Node's libraries match: only `**` crosses folders, and `{a,b}` and `(a|b)` are alternatives."""
    globs = [glob]
    for pattern in globs:
        found = _ALTERNATIVES.search(pattern)
        if found and len(globs) < _MOST_GLOBS:
            words = re.split("[,|]", found[1] or found[2] or "")
            globs += [pattern[: found.start()] + word + pattern[found.end() :] for word in words]
            continue
        is_as_deep = "**" in pattern or pattern.count("/") == name.count("/")
        if is_as_deep and fnmatchcase(name, pattern.replace("**/", "*")):
            return True
    return False


def copied_to_root(source: str, name: str) -> bool:
    """Whether the file is a robots.txt that a copy of a file, a glob or a folder's contents has at its top."""
    folder, own_name = posixpath.split(name)
    return own_name == ROBOTS_TXT and (source == folder or glob_matches(source, name))


def docs_layers(folder: FrameworkFolder, names: Sequence[str], wins: str) -> Iterator[Layer]:
    """The first of these files that exists wins.

    Docs often share a folder with an application, and are then another host. So they are no rival of its file.
    """
    files = list(filter(folder.has_file, dict.fromkeys(names)))
    if files:
        yield also_answers(files[0], advice=KEEP_ONE if files[1:] else "")._replace(reason=wins)
    yield from map(answers, files[1:])

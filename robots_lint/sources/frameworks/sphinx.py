"""Sphinx. It copies to the root only what `html_extra_path` names: a file, or a folder's contents."""

import posixpath
from collections.abc import Iterator

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.sources.frameworks.copying import docs_layers
from robots_lint.sources.frameworks.folder import FrameworkFolder, FrameworkSite
from robots_lint.sources.frameworks.framework import Framework, SiteFile
from robots_lint.sources.frameworks.layers import Layer
from robots_lint.sources.frameworks.placement import not_served
from robots_lint.sources.source import Serving

_CONFIG = "conf.py"
_SETTING = "html_extra_path"


def _detect(folder: FrameworkFolder) -> bool:
    return folder.has(_CONFIG) and bool(folder.first(["index", "contents"], (".rst", ".md")))


def _copied_files(site: FrameworkSite) -> list[str]:
    """The last one wins, so it comes first here."""
    from robots_lint.sources.python.files import PythonFiles, limited_depth
    from robots_lint.sources.python.terms import PythonProgram
    from robots_lint.sources.python.values import path_of

    files = PythonFiles(site.folder)
    with limited_depth():
        setting = PythonProgram(files).module(files.file(_CONFIG)).member(_SETTING)
        paths = [(item, path_of(item.term)) for item in setting.items()] if setting else []
    names = []
    for item, path in paths:
        if path is None:
            raise item.term.not_followed(f"is in {_SETTING}, and is computed")
        name = site.folder.name_of(path)
        name = name if posixpath.basename(name) == ROBOTS_TXT else posixpath.join(name, ROBOTS_TXT)
        if not item.is_certain and site.folder.has_file(name):
            raise item.term.not_followed(f"is in {_SETTING} only under a condition")
        names.append(name)
    return names[::-1]


def _layers(site: FrameworkSite) -> Iterator[Layer]:
    if _SETTING in site.folder.text(_CONFIG):
        yield from docs_layers(site.folder, _copied_files(site), "Sphinx copies {} over it")


def _judge(site: FrameworkSite, file: SiteFile) -> Serving | None:
    if posixpath.basename(file.name) != ROBOTS_TXT or file.is_built or file.name.startswith("_build/"):
        return None
    _copied_files(site)  # which raises if they are not known
    # A hook in the config or a step of the build may copy it.
    code = site.folder.text(_CONFIG)
    is_in_hook = "def setup" in code and ROBOTS_TXT in code
    if is_in_hook or any(ROBOTS_TXT in site.folder.text(name) for name in ("Makefile", "../Makefile")):
        return None
    reason = f"Sphinx copies to the root only what {_SETTING} in {_CONFIG} names"
    return not_served(site, reason, f'add "{file.name}" to {_SETTING}')


SPHINX = Framework("Sphinx", detect=_detect, layers=_layers, judge=_judge)

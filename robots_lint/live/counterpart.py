"""The source in the repository that a live response stands for, and what is expected of it."""

import io
import os
from typing import IO, NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.checkout import checkout
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN, current_folder, shown
from robots_lint.project.config import Remark
from robots_lint.project.discovery import discover
from robots_lint.project.project import Project, Request, Target
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import ROBOTS_TXT, is_for_staging
from robots_lint.sources.source import Source
from robots_lint.text import join


class Counterpart(NamedTuple):
    project: Project
    target: Target  # its source is an empty stand-in where the repository has none
    source: Source | None
    why_none: str = "no robots.txt is found here, so the live file is compared with none"


class _EmptyInput(Disk):
    """Lets discovery find what is expected of a file that is not there."""

    def stream(self, path: str) -> IO[bytes]:
        return io.BytesIO() if path == STDIN else super().stream(path)


def find_counterpart(request: Request, disk: Disk, response_path: str) -> Counterpart:
    paths = [*(path for path in request.paths if path != STDIN), *filter(None, [request.stdin_name])]
    if len(paths) > 1 or STDIN in request.paths:
        raise InputError("--response takes the response, and after it at most one path: the file's source")
    request = request._replace(paths=paths, stdin_name=None)
    if paths and not disk.has(paths[0]):
        return _not_built(request, paths[0])
    project = discover(checkout(), request)
    project.require_readable()
    target = _choose(project, response_path)
    if target is None:
        folder = paths[0] if paths else current_folder()
        folder = folder if disk.is_folder(folder) else os.path.dirname(folder)
        target = _stand_in(request, os.path.join(folder, ROBOTS_TXT))[1]
    source = target.source if target.source.real_path != STDIN else None
    remarks = [each for each in map(_for_response, project.remarks) if each]
    return Counterpart(project._replace(remarks=remarks), _with_live_asks(target, source), source)


def _choose(project: Project, response_path: str) -> Target | None:
    targets = [target for target in project.in_production() if target.source.real_path != response_path]
    targets = [target for target in targets if not target.source.serving.lost] or targets
    if len(targets) > 1:
        labels = [target.source.label for target in targets]
        raise InputError(
            f"the response may stand for {join(labels, last='or')}; "
            f"name one: robots-lint --response {shown(response_path)} {labels[0]}"
        )
    return next(iter(targets), None)


def _stand_in(request: Request, path: str) -> tuple[Project, Target]:
    project = discover(_EmptyInput(), request._replace(paths=[STDIN], stdin_name=path))
    return project, next(iter(project.targets.values()))


def _not_built(request: Request, path: str) -> Counterpart:
    """A job that checks the live site need not build it. A path that no config knows is a slip."""
    project, target = _stand_in(request, path)
    project.configs.confine_named(path)
    if not any(glob.matches(target.source.path) for config in target.configs for glob in config.named):
        raise InputError(f"cannot read {shown(path)}: there is no such file, and no config names it")
    note = f"{shown(path)} is not there, so the live file is not compared with it"
    return Counterpart(project, _with_live_asks(target, None), None, note)


def _for_response(remark: Remark) -> Remark | None:
    """The response takes the place of a missing file, unless an expectation is for that file alone."""
    if remark.rule != "missing-file":
        return remark
    for scoped in remark.config.expectations if remark.config else ():
        for glob in (glob for glob in scoped.files if glob.origin == remark.origin):
            return remark._replace(help=f"if the response stands for it, add {glob.text} to the command")
    return None


def _with_live_asks(target: Target, source: Source | None) -> Target:
    """The live site is production, unless it stands for a file whose name says otherwise."""
    is_staging = is_for_staging(target.source)
    asks = []
    for ask in target.asks:
        environment = ask.expectation.environment
        if environment is None or (environment != PRODUCTION) == is_staging:
            asks.append(ask.handed_on(source))
        elif ask.config is None:
            raise InputError(f'--expect: the response is checked as it is; leave out "in {environment}"')
    # The file's own name is no part of the response, and staging is closed on purpose.
    return target._replace(
        asks=asks, ignored=[*target.ignored, "misnamed-file", *["blocks-everything"] * is_staging]
    )

"""What the repository has for a live file: its source, if any, and the expectations for its environment."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.paths import ROBOTS_TXT, STDIN, current_folder, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.discovery import discover, empty_target
from robots_lint.project.project import Assignment, Gaps, Project, Request, Target
from robots_lint.sources.environments import PRODUCTION, STAGING, find_environment
from robots_lint.sources.names import is_for_staging, words
from robots_lint.sources.source import Source
from robots_lint.text import join


class LiveFetch(NamedTuple):
    """How a live file was fetched."""

    label: str  # how output names it
    usage: str  # the command that names its source, with PATH for the path
    environment: str | None = None
    origins: Sequence[str] = ()  # that were requested; none for a saved response
    real_path: str = ""  # of a saved response


class InRepository(NamedTuple):
    project: Project
    target: Target  # its source is empty where the repository has none
    source: Source | None
    why_none: str = "no robots.txt is found here, so there is nothing to compare the live file with"
    environment: str = PRODUCTION


def find_in_repository(snapshot: Snapshot, request: Request, fetch: LiveFetch) -> InRepository:
    """The live site is production, unless the user or the name of its source says otherwise."""
    own = _find_source(snapshot, request._replace(has_response=True), fetch)
    if fetch.environment is not None:
        own = own._replace(environment=find_environment(fetch.environment, own.target.setup.environments))
    elif is_for_staging(own.target.source):
        own = own._replace(environment=STAGING)
    return own._replace(target=own.target._replace(assignments=_assignments(own, fetch)))


def _find_source(snapshot: Snapshot, request: Request, fetch: LiveFetch) -> InRepository:
    paths = [*request.paths, *filter(None, [request.stdin_name])]
    if len(paths) > 1 or STDIN in request.paths:
        raise InputError("a live file takes at most one path: its source")
    request = request._replace(paths=paths, stdin_name=None)
    if paths and not snapshot.has(paths[0]):
        return _not_built(snapshot, request, paths[0])
    project = discover(snapshot, request)
    project.require_readable()
    # The response takes the place of a missing file, unless an expectation is for that file alone.
    unmatched = [(config, glob) for config, glob in project.gaps.unmatched if glob not in config.files]
    sources = {
        path: target for path, target in project.targets.items() if target.source.real_path != fetch.real_path
    }
    project = project._replace(targets=sources, gaps=Gaps(unmatched, [], [], project.gaps.possible_configs))
    targets = _likeliest(project, fetch)
    if len(targets) == 1:
        return InRepository(project, targets[0], targets[0].source)
    folder = paths[0] if paths else current_folder()
    if not snapshot.is_folder(folder):
        folder = os.path.dirname(folder)
    own = InRepository(project, empty_target(snapshot, request, os.path.join(folder, ROBOTS_TXT))[1], None)
    if not targets:
        return own
    labels = [target.source.label for target in targets]
    choice = f"could come from {join(labels, last='or')}; name one: {fetch.usage.replace('PATH', labels[0])}"
    # --url works in any folder. It is safe to go on unless an expectation would go unchecked.
    checked = {assignment.key for assignment in own.target.assignments}
    if fetch.real_path or any(other.key not in checked for target in targets for other in target.assignments):
        raise InputError(f"the response {choice}")
    return own._replace(why_none=f"the live file is compared with no source, as it {choice}")


def _likeliest(project: Project, fetch: LiveFetch) -> list[Target]:
    """Of a monorepo's sites, the one with that address; of a site's files, the one for that environment."""
    environment = (fetch.environment or PRODUCTION).lower()
    targets = project.live_targets()
    if environment != PRODUCTION and not project.named:
        for_staging = [
            target
            for target in project.targets.values()
            if is_for_staging(target.source) and not target.is_sample
        ]
        by_name = [target for target in for_staging if environment in words(target.source.name)]
        # Beside several sites, a staging file does not say which of them was fetched.
        if len(targets) <= 1:
            targets = by_name or for_staging or targets
    at_the_address = [target for target in targets if target.config and target.config.site in fetch.origins]
    return at_the_address or targets


def _not_built(snapshot: Snapshot, request: Request, path: str) -> InRepository:
    """A job that checks the live site need not build it. A path that no config knows is a typo."""
    project, target = empty_target(snapshot, request, path)
    project.configs.confine_named(path)
    if not any(glob.matches(target.source.path) for config in target.configs for glob in config.named):
        raise InputError(f"cannot read {shown(path)}: there is no such file, and no config names it")
    note = f"{shown(path)} is not there, so the live file is not compared with it"
    return InRepository(project, target, None, note)


def _assignments(own: InRepository, fetch: LiveFetch) -> list[Assignment]:
    """Those that are about the live file's environment. A config that names none means production."""
    is_staging_file = is_for_staging(own.target.source)
    assignments = []
    for assignment in own.target.assignments:
        expectation = assignment.expectation
        if expectation.environment is None:
            applies = own.environment == PRODUCTION or is_staging_file or assignment.config is None
        elif is_staging_file and fetch.environment is None:
            applies = expectation.environment != PRODUCTION
        else:
            applies = expectation.environment == own.environment
        if not applies and assignment.config is None:
            raise InputError(
                f'--expect: the live file is checked as {own.environment}; leave out "in {expectation.environment}", '
                f"or add --environment {expectation.environment}"
            )
        if not applies:
            continue
        if own.environment != PRODUCTION:
            assignment = assignment._replace(expectation=expectation._replace(environment=own.environment))
        assignments.append(assignment.for_output_of(own.source))
    return assignments

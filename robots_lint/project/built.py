"""The built sites of a project, their robots.txt as a target, and the sources that it can come from."""

import os
from collections.abc import Iterable, Mapping

from robots_lint.errors import InputError, NotInGit
from robots_lint.files.paths import ROBOTS_TXT, STDIN, is_within, shown, upwards
from robots_lint.files.snapshot import Snapshot
from robots_lint.project.config import Config
from robots_lint.project.configs import Configs
from robots_lint.project.project import Assignment, Built, Project, Target
from robots_lint.site import next_build
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.names import is_backup, is_in_built_folder, is_misnamed, says_not_live
from robots_lint.sources.reading import text_source
from robots_lint.sources.source import Serving, Source

# Where no framework says so, a file is taken for the source of a build only if it is in folders such as these.
_USUAL_FOLDERS = frozenset(
    ". app assets content docs html layouts pages public root site source src static templates views web www".split()
)


def find_sites(
    configs: Configs, named: str | None, naming: Iterable[Config]
) -> tuple[dict[str, Built], list[tuple[Config, str]]]:
    """The site on the command line, else those of the configs; and the configs whose site is not built."""
    snapshot = configs.snapshot
    if named is None:
        sites, unbuilt = _configured_sites(configs, naming)
    else:
        sites, unbuilt = [_named_site(configs, named)], []
    found = {_robots_file(snapshot, site.folder): site for site in sites}
    for path, site in found.items():
        if not is_within(snapshot.resolve(path), site.folder):
            snapshot.confine(path, configs.root_for(site.folder))
        if os.path.isfile(path) and not snapshot.has(path):
            raise NotInGit(shown(path), snapshot.why_absent(path))
    return found, unbuilt


def _robots_file(snapshot: Snapshot, folder: str) -> str:
    if next_build.is_next_build(snapshot, folder):
        return next_build.robots_file(snapshot, folder)
    return os.path.join(folder, ROBOTS_TXT)


def _configured_sites(
    configs: Configs, naming: Iterable[Config]
) -> tuple[list[Built], list[tuple[Config, str]]]:
    snapshot, sites, unbuilt = configs.snapshot, [], []
    for config in naming:
        assert config.site_dir
        folder, origin = config.site_dir
        try:
            snapshot.confine(folder, configs.root_for(config.folder))
        except InputError as error:
            raise error.at(origin.position) from None
        if why := _why_unbuilt(snapshot, folder):
            unbuilt.append((config, why))
        else:
            sites.append(Built(snapshot.resolve(folder), config))
    return sites, unbuilt


def _named_site(configs: Configs, named: str) -> Built:
    if not named:
        raise InputError("--site-dir is empty; name the folder that the build writes")
    if "://" in named:
        raise InputError(f"--site-dir takes a folder; nothing is fetched from {named}")
    configs.confine_named(named)
    if why := _why_unbuilt(configs.snapshot, configs.snapshot.locate(named)):
        raise InputError(
            f"--site-dir: {why}; build the site first, and name the folder that the build writes"
        )
    folder = configs.snapshot.resolve(named)
    # A build may write outside the project.
    return Built(folder, configs.nearest(folder) or configs.nearest(configs.cwd))


def _why_unbuilt(snapshot: Snapshot, folder: str) -> str:
    if snapshot.is_file(folder):
        return f"{shown(folder)} is a file"
    if not snapshot.is_folder(folder):
        return f"there is no folder {shown(folder)}"
    # A .gitkeep may hold the folder's place.
    is_empty = all(name.startswith(".") for name in snapshot.names(snapshot.resolve(folder)))
    return f"{shown(folder)} is empty" if is_empty else ""


def as_built(targets: dict[str, Target], sites: Mapping[str, Built]) -> dict[str, Target]:
    """A built robots.txt is served as it is, whatever a framework would make of a file in its place."""
    others = (target for path, target in targets.items() if path not in sites)
    elsewhere = {assignment.key for target in others for assignment in target.assignments}
    return {path: _served(target, elsewhere) if path in sites else target for path, target in targets.items()}


def _served(target: Target, elsewhere: set[tuple[str, int]]) -> Target:
    old, config = target.source, target.config
    new = text_source(old.data, old.label, templates=target.setup.templates, is_served_text=True)
    serving = old.serving
    if (serving.lost or serving.doubt) and not serving.is_after_the_build:
        serving = Serving(serving.site)
    source = new._replace(
        path=old.path,
        serving=serving,
        real_path=old.real_path,
        inputs=old.inputs,
        unwritable=old.unwritable,
    )
    own = []
    if config:  # it can exclude the folder from its search, or be beside it
        own = [
            Assignment(config.expectations[number].expectation, config, number) for number in config.unscoped
        ]
    by_key = {assignment.key: assignment for assignment in (*own, *target.assignments)}
    # It is taken for production's build, so other environments are left to its source.
    kept = [
        assignment
        for assignment in by_key.values()
        if assignment.expectation.environment in (None, PRODUCTION) or assignment.key not in elsewhere
    ]
    return target._replace(source=source, assignments=kept)


def sources_of(project: Project, built: Built) -> list[Source]:
    """The sources that a built site's robots.txt can come from, the likeliest first."""
    sources = [
        source for source in _near(project, built) if source.serving.is_made and not source.serving.winner
    ]
    is_beside = any(
        site is built and not is_within(path, built.folder) for path, site in project.built.items()
    )
    if is_beside:  # as in public/ of Next.js, where only a program writes one
        sources = [source for source in sources if not source.is_text]
    return sorted(sources, key=lambda source: (not source.serving.is_live, says_not_live(source.name)))


def _near(project: Project, built: Built) -> list[Source]:
    """The sources below the nearest folder that has any, within the package that holds the built site."""
    snapshot, configs = project.snapshot, project.configs
    root = configs.root
    start = os.path.dirname(built.folder) if is_within(built.folder, root) else configs.cwd
    home = find_site(snapshot, os.path.join(start, ROBOTS_TXT), root)
    targets = [target for target in project.targets.values() if _may_be_source(project, built, target)]
    for folder in upwards(start):
        found = [target.source for target in targets if _is_source_in(project, target, folder)]
        if home:
            found = [source for source in found if source.serving.site in ("", home.folder.path)]
        is_top = folder == root or (home is not None and folder == home.folder.path)
        if found or is_top or snapshot.has(os.path.join(folder, "package.json")):
            break
    return found


def _may_be_source(project: Project, built: Built, target: Target) -> bool:
    path, name = target.source.path, target.source.name
    return (
        target.source.real_path != STDIN
        and target.config is built.config
        and not (is_backup(name) or is_misnamed(name))
        and not any(is_within(path, site.folder) for site in project.built.values())
    )


def _is_source_in(project: Project, target: Target, folder: str) -> bool:
    path = target.source.path
    if not is_within(path, folder) or is_in_built_folder(shown(path, folder)):
        return False
    if target.source.serving.is_live or path in project.named:
        return True
    if target.config and any(glob.names(path) for glob in target.config.files):
        return True
    return _USUAL_FOLDERS.issuperset(shown(os.path.dirname(path), folder).split("/"))

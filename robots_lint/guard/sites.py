"""What the guard compares: the sources that a site serves, each with its earlier self."""

from collections.abc import Iterable

from robots_lint.analysis.proofs import is_closed
from robots_lint.files.paths import STDIN, is_within, shown
from robots_lint.project.changes import Versions
from robots_lint.project.moves import find_moves, new_folder_of
from robots_lint.project.project import Project
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.names import is_backup, is_in_built_folder, is_misnamed, may_be_source
from robots_lint.sources.source import Source, Variant


def sites_among(project: Project, sources: Iterable[Source]) -> dict[str, Source]:
    """The sources that crawlers get, by their paths. Committed build output counts where it is all there is."""
    root = project.configs.root
    served = [source for source in sources if _is_served(project, source, root)]
    built = {source.path for source in served if is_in_built_folder(shown(source.path, root))}.union(
        project.built
    )
    with_a_source = {source.serving.site for source in served if source.path not in built}
    return {
        source.path: source
        for source in served
        if source.path not in built or source.serving.site not in with_a_source
    }


def _is_served(project: Project, source: Source, root: str) -> bool:
    path, name = source.path, source.name
    if source.serving.lost or is_backup(name) or is_misnamed(name) or not is_within(path, root):
        return False
    if source.real_path == STDIN and not may_be_source(path):
        return False
    return not project.is_sample(path) and not project.snapshot.is_ignored(project.snapshot.resolve(path))


def pair_up(
    project: Project, before: Project | None, old: dict[str, Source], new: dict[str, Source]
) -> list[Versions]:
    """Sites are compared, not paths, so a file is paired with its moved self or the program that replaces it."""
    old, new = _without_unused(old, new), _without_unused(new, old)
    added = [source for path, source in new.items() if path not in old]
    deleted = [source for path, source in old.items() if path not in new]
    # A file that leaves a site for another has not moved with it.
    staying = {source.path for source in deleted if _is_still_a_site(project, source)}
    folders = {source.path: new_folder_of(source, before, project) for source in deleted if before and added}

    def can_be_a_move(was: Source, now: Source) -> bool:
        """Where an application has moved, its file goes with it, and no other file does."""
        arrived = {path for path, folder in folders.items() if folder and is_within(now.path, folder)}
        if arrived or folders.get(was.path):
            return was.path in arrived
        return was.path not in staying or is_within(now.serving.site or now.path, was.serving.site)

    moves = find_moves(added, deleted, can_be_a_move, pairs_the_last=True)
    moved = {source.path for source in moves.values()}
    pairs = [Versions(old.get(path) or moves.get(path), source) for path, source in new.items()]
    return pairs + [Versions(source, None) for source in deleted if source.path not in moved]


def _without_unused(sources: dict[str, Source], others: dict[str, Source]) -> dict[str, Source]:
    """A file that only the other version's deploy copies into place was not the site's in this one."""
    return {
        path: source
        for path, source in sources.items()
        if source.serving.is_live or path not in others or not others[path].serving.is_copied
    }


def _is_still_a_site(project: Project, old: Source) -> bool:
    site = old.serving.site and find_site(project.snapshot.public, old.path, project.configs.root)
    return bool(site and site.folder.path == old.serving.site)


def all_closed(variants: Iterable[Variant]) -> bool:
    return all(is_closed(variant.robots) for variant in variants)

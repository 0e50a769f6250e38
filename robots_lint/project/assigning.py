"""Of the files that an expectation covers, those that it is judged on."""

import os
from collections.abc import Collection

from robots_lint.expectations.claims import BLOCKED
from robots_lint.files.paths import ROBOTS_TXT, current_folder, is_within, shown
from robots_lint.project.project import Assignment, Target
from robots_lint.protocol.content import has_agent_line
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.names import (
    is_backup,
    is_for_staging,
    is_in_built_folder,
    may_be_robots,
    says_not_live,
    words,
)
from robots_lint.sources.source import PLAIN, TEMPLATE, Serving, Source


def assign(targets: dict[str, Target], built: Collection[str], named: Collection[str]) -> dict[str, Target]:
    """`built` has the robots.txt of each built site, and `named` the files that the user asks for by name."""
    covered: dict[object, dict[str, Assignment]] = {}
    for path, target in targets.items():
        for assignment in target.assignments:
            winner = target.source.serving.in_environment(assignment.expectation.environment).winner
            judged_on = winner if winner in targets else path
            covered.setdefault(assignment.key, {}).setdefault(judged_on, assignment)
    assignments: dict[str, list[Assignment]] = {path: [] for path in targets}
    for by_path in covered.values():
        first = next(iter(by_path.values()))
        environment = first.expectation.environment
        sources = [targets[path].source for path in by_path]
        sources = _in_environment(_reaching_crawlers(sources, environment), environment)
        if _is_for_the_live_site(first):
            sources = _without_staging_files(sources)
        outputs = [source for source in sources if _is_output(source, built, named)]
        for source in sources:
            can_be_left = not _is_plainly_robots_txt(source) and not source.serving.is_after_the_build
            is_on_the_build = can_be_left and any(_is_built_from(output, source, built) for output in outputs)
            assignments[source.path].append(by_path[source.path]._replace(is_on_the_build=is_on_the_build))
    return {path: target._replace(assignments=assignments[path]) for path, target in targets.items()}


def _is_for_the_live_site(assignment: Assignment) -> bool:
    """What must be open or listed is not asked of a staging file, unless `files` or an environment says so."""
    expectation, config = assignment.expectation, assignment.config
    if expectation.environment or (config and config.expectations[assignment.number].files):
        return False
    return any(claim.expected != BLOCKED for claim in expectation.claims)


def _without_staging_files(sources: list[Source]) -> list[Source]:
    """One stays where its site has no other source, as it may be the one that is served."""
    live = {
        source.serving.site for source in sources if not (is_for_staging(source) or is_backup(source.name))
    }
    return [source for source in sources if not (is_for_staging(source) and source.serving.site in live)]


def _is_output(source: Source, built: Collection[str], named: Collection[str]) -> bool:
    """A build may write into the folder that is served, as next-sitemap does. That counts where the user names it."""
    if not _is_plainly_robots_txt(source) or source.serving.lost or is_backup(source.name):
        return False
    return source.path in built or _is_built(source) or (source.serving.is_live and source.path in named)


def _is_built_from(output: Source, source: Source, built: Collection[str]) -> bool:
    """Only the same site's build says what becomes of a source. With no framework, its folder must hold the source."""
    if output.path in built and not output.serving.site and source.serving.site == current_folder():
        return True  # the build of this folder's site writes outside it
    if output.serving.site or source.serving.site:
        return output.serving.site == source.serving.site
    home = os.path.dirname(os.path.dirname(output.path))
    while is_in_built_folder(shown(os.path.join(home, ROBOTS_TXT))):
        home = os.path.dirname(home)
    return is_within(source.path, home)


def _reaching_crawlers(sources: list[Source], environment: str | None) -> list[Source]:
    """One that is not served stays, and fails, unless its site has another source or built output."""
    servings = {source.path: source.serving.in_environment(environment) for source in sources}
    live = {serving.site for serving in servings.values() if serving.is_live}
    built = {source.serving.site for source in sources if _is_built(source)}

    def is_replaced(serving: Serving) -> bool:
        if serving.is_for_another_environment:
            return len(sources) > 1
        # What is built from a source and lands elsewhere, as under a base path, is no better than the source.
        return bool(serving.lost) and (
            serving.site in live or (serving.site in built and not serving.is_made)
        )

    return [source for source in sources if not is_replaced(servings[source.path])]


def _is_built(source: Source) -> bool:
    """A site's own output is right in its folder. Further down, as in docs/dist, it is something else's."""
    name = shown(source.path, source.serving.site or os.curdir)
    if source.serving.site:
        name = "/".join(name.split("/")[:2])
    return source.is_text and is_in_built_folder(name)


def _in_environment(sources: list[Source], environment: str | None) -> list[Source]:
    """A file without a switch is for the environment that its name says. Built output is production's."""
    if environment is None:
        return sources
    fixed = [source for source in sources if source.is_text and not source.has_switch]
    if environment == PRODUCTION:
        dropped = [source for source in fixed if says_not_live(source.name)]
    elif named := {source.path for source in fixed if _is_named_for(source, environment)}:
        sites = {source.serving.site for source in fixed if source.path in named}
        dropped = [source for source in fixed if source.path not in named]
        dropped += (
            source
            for source in sources
            if source.serving.site in sites and not source.is_text and not source.has_switch
        )
    else:
        dropped = [source for source in fixed if _is_built(source)]
    paths = {source.path for source in dropped}
    return [source for source in sources if source.path not in paths] or sources


def _is_named_for(source: Source, environment: str) -> bool:
    name = source.name.lower()
    return says_not_live(name) if environment == STAGING else set(words(environment)) <= set(words(name))


def _is_plainly_robots_txt(source: Source) -> bool:
    """Whether it is plainly robots.txt text, as opposed to what only a reader of programs or templates can tell."""
    name = source.name
    return source.kind == PLAIN or (
        source.kind == TEMPLATE
        and may_be_robots(name)
        and (name == ROBOTS_TXT or has_agent_line(source.data))
    )

"""Of the files that an expectation covers, those that it is judged on."""

import os
from collections.abc import Iterator

from robots_lint.files.paths import shown
from robots_lint.project.project import Ask, Target
from robots_lint.protocol.content import has_agent_line
from robots_lint.sources.environments import PRODUCTION, STAGING
from robots_lint.sources.names import (
    ROBOTS_TXT,
    is_backup,
    is_in_built_folder,
    may_be_robots,
    says_not_live,
    words,
)
from robots_lint.sources.source import PLAIN, TEMPLATE, Source, rules_differ


def assign(targets: dict[str, Target], earlier: dict[str, Target]) -> dict[str, Target]:
    """`earlier` has the targets before a change, if there is one."""
    gone = (target.source for path, target in earlier.items() if path not in targets)
    replaced = {source.serving.site: source for source in gone if source.serving.is_live}
    covered: dict[object, dict[str, Ask]] = {}
    for path, target in targets.items():
        winner = target.source.serving.winner
        for ask in target.asks:
            covered.setdefault(ask.key, {}).setdefault(winner if winner in targets else path, ask)
    asks: dict[str, list[Ask]] = {path: [] for path in targets}
    for by_path in covered.values():
        environment = next(iter(by_path.values())).expectation.environment
        sources = _in_environment(
            list(_reaching_crawlers([targets[path].source for path in by_path])), environment
        )
        has_text = len(sources) > 1 and any(_is_text_that_answers(source) for source in sources)
        built = {source.serving.site for source in sources if _is_built(source)} if has_text else set()
        for source in sources:
            is_answered = has_text and not _is_text(source)
            # A change must not take a source out of sight, unless the site's built output is checked.
            if is_answered and source.serving.site not in built:
                old = (
                    earlier[source.path].source
                    if source.path in earlier
                    else replaced.get(source.serving.site)
                )
                is_answered = not old or not _is_decided(old, environment) or _is_decided(source, environment)
            asks[source.path].append(by_path[source.path]._replace(is_answered=is_answered))
    return {path: target._replace(asks=asks[path]) for path, target in targets.items()}


def _is_decided(source: Source, environment: str | None) -> bool:
    variants = source.candidates(environment or PRODUCTION)
    return not any(each.doubt for each in variants) and not rules_differ(variants)


def _name(source: Source) -> str:
    return os.path.basename(source.path)


def _reaching_crawlers(sources: list[Source]) -> Iterator[Source]:
    """One that is not served stays, and fails, unless its site has another source or built output."""
    sites = {source.serving.site for source in sources if source.serving.is_live or _is_built(source)}
    return (source for source in sources if not source.serving.lost or source.serving.site not in sites)


def _is_built(source: Source) -> bool:
    return source.kind in (PLAIN, TEMPLATE) and is_in_built_folder(
        shown(source.path, source.serving.site or os.curdir)
    )


def _in_environment(sources: list[Source], environment: str | None) -> list[Source]:
    """A file without a switch is for the environment that its name says. Built output is production's."""
    if environment is None:
        return sources
    fixed = [source for source in sources if source.kind in (PLAIN, TEMPLATE) and not source.has_switch]
    if environment == PRODUCTION:
        dropped = [source for source in fixed if says_not_live(_name(source))]
    elif named := {source.path for source in fixed if _is_named_for(source, environment)}:
        sites = {source.serving.site for source in fixed if source.path in named}
        dropped = [source for source in fixed if source.path not in named]
        dropped += (
            source
            for source in sources
            if source.serving.site in sites and source.kind not in (PLAIN, TEMPLATE) and not source.has_switch
        )
    else:
        dropped = [source for source in fixed if _is_built(source)]
    paths = {source.path for source in dropped}
    return [source for source in sources if source.path not in paths] or sources


def _is_named_for(source: Source, environment: str) -> bool:
    name = _name(source).lower()
    return says_not_live(name) if environment == STAGING else set(words(environment)) <= set(words(name))


def _is_text(source: Source) -> bool:
    """Whether it is plainly robots.txt text, as opposed to what only a reader of programs or templates can tell."""
    name = _name(source)
    return source.kind == PLAIN or (
        source.kind == TEMPLATE
        and may_be_robots(name)
        and (name == ROBOTS_TXT or has_agent_line(source.data))
    )


def _is_text_that_answers(source: Source) -> bool:
    return _is_text(source) and not source.serving.lost and not is_backup(_name(source))

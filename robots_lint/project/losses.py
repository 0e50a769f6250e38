"""The rules about what a change takes away, which a run on its result alone could not see."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.engine.findings import NOTICE
from robots_lint.engine.problem import Place, Problem
from robots_lint.engine.registry import rule
from robots_lint.expectations.claims import Claim, Expectation
from robots_lint.expectations.rules import EXAMPLE, missing_file
from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.project.changes import changed, gone
from robots_lint.project.config import Config
from robots_lint.project.moves import went_with_its_site
from robots_lint.project.project import Project, Target
from robots_lint.protocol.patterns import matches
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import is_backup
from robots_lint.text import count, join, quote

_MOST_WILDCARDS = 200


class ProjectChange(NamedTuple):
    before: Project
    after: Project


@missing_file.also(on=ProjectChange)
def _lost_files(change: ProjectChange) -> Iterator[Problem]:
    """Another file that an expectation covers must not hide the loss of this one."""
    before, after = change
    reported = {config for config, _ in (*after.gaps.unmatched, *after.gaps.unbuilt)}.union(
        after.gaps.without_robots
    )
    # Where the framework serves another source of the same site, the expectations are judged on that one.
    judged: dict[str, set[tuple[str, int]]] = {}
    for target in after.targets.values():
        if target.source.serving.is_live:
            judged.setdefault(target.source.serving.site, set()).update(own.key for own in target.assignments)
    lost = gone(before, after)
    moved = _moved_with_their_site(before, after) if lost else {}
    for path, old in lost.items():
        if is_backup(os.path.basename(path)) or old.source.serving.lost or _left_with_its_config(old, after):
            continue
        if path not in moved and went_with_its_site(old.source, before, after):
            continue
        taken_over = judged.get(old.source.serving.site, set())
        if path in moved:
            taken_over = taken_over | {assignment.key for assignment in moved[path].assignments}
        covering = [stated for stated in after.coverage.covering(path) if stated.key not in taken_over]
        is_in_a_sentence = after.request.sentences and ("", 0) not in taken_over
        if covering and covering[0].config not in reported:
            yield _lost_file(after, old, covering[0].config.expectations[covering[0].number].origin.place)
        elif is_in_a_sentence and not covering and not after.is_excluded(path):
            yield _lost_file(after, old, Place(old.source.label))


def _moved_with_their_site(before: Project, after: Project) -> dict[str, Target]:
    """For each old path, its successor, where that is served or is in a folder of the same name that moved too."""
    moved = {}
    for old, new in changed(before, after):
        if old is None or new is None or old.path == new.path:
            continue
        old_folder, new_folder = os.path.dirname(old.path), os.path.dirname(new.path)
        same_name = os.path.basename(old_folder) == os.path.basename(new_folder)
        folder_moved = same_name and not after.snapshot.is_own_folder(old_folder)
        if new.serving.is_live or (folder_moved and not old.serving.is_live):
            moved[old.path] = after.targets[new.path]
    return moved


def _lost_file(after: Project, old: Target, place: Place) -> Problem:
    path = old.source.path
    verb = "switches off" if after.snapshot.has(path) else "moves or removes"
    advice = (
        "restore it; if the removal is intended, list it under `exclude`, or give the expectation `files`"
    )
    if os.path.isfile(path):
        advice = after.snapshot.why_absent(path) or advice
    return Problem(place, f"this change {verb} {old.source.label}, which an expectation covers", advice)


def _left_with_its_config(old: Target, after: Project) -> bool:
    """As when a whole app is removed."""
    return (
        old.config is not None
        and not after.configs.is_alone
        and not after.configs.in_folder(old.config.folder)
    )


class _Guarantee(NamedTuple):
    """One claim for one crawler, however a config groups or words it."""

    agent: str
    expected: str
    subject: str
    exceptions: frozenset[str]
    environment: str


def _excused(expectation: Expectation, agent: str) -> list[str]:
    rules = expectation.baseline.robots.rules_for(agent).rules if expectation.baseline else []
    return [rule.glob for rule in rules if not rule.allow]


def _guarantees(expectation: Expectation, claim: Claim) -> Iterator[_Guarantee]:
    agents = expectation.agents
    names = [token.lower() for token in agents.tokens]
    if agents.star:
        names.append("* " + " ".join(sorted(token.lower() for token in agents.left_out)))
    for agent in names:
        yield _Guarantee(
            agent,
            claim.expected,
            claim.url_list.path if claim.url_list else claim.glob or claim.text,
            frozenset([*expectation.exceptions, *_excused(expectation, agent)]),
            expectation.environment or PRODUCTION,
        )


class _Promised:
    """What the expectations of one path guarantee."""

    def __init__(self, expectations: list[Expectation]) -> None:
        self._all = {
            guarantee
            for expectation in expectations
            for claim in expectation.claims
            for guarantee in _guarantees(expectation, claim)
        }
        self._wide: dict[tuple[str, str], list[_Guarantee]] = {}
        for guarantee in sorted(self._all, key=lambda guarantee: len(guarantee.subject)):
            self._wide.setdefault((guarantee.agent, guarantee.expected), []).append(guarantee)

    def keeps(self, old: _Guarantee) -> bool:
        return old in self._all or any(
            new.environment == old.environment
            and new.exceptions <= old.exceptions
            and matches(new.subject.split("*"), old.subject)
            for new in self._wide.get((old.agent, old.expected), [])[:_MOST_WILDCARDS]
        )


@rule(
    "expectation-removed",
    NOTICE,
    on=ProjectChange,
    bad="User-agent: *\nDisallow:",
    good="User-agent: *\nDisallow: /admin",
    config=EXAMPLE,
    arguments="--base HEAD",
)
def expectation_removed(change: ProjectChange) -> Iterator[Problem]:
    """A change removes an expectation, or stops it from applying to a file.

    The hook and `--base` say so, since the same change could break robots.txt unseen. Deleting,
    emptying or renaming the config counts too. In the examples, the change empties the config.
    """
    before, after = change
    moved = {pair.old.path: pair.new.path for pair in changed(before, after) if pair.old and pair.new}
    removed: dict[Config, dict[str, None]] = {}
    for path in _covered_paths(before):
        old, new = before.coverage.covering(path), after.coverage.covering(moved.get(path, path))
        kept = {(stated.config.text, stated.number) for stated in (*new, *after.coverage.covering(path))}
        dropped = [stated for stated in old if (stated.config.text, stated.number) not in kept]
        promised = _Promised([stated.expectation for stated in new] if dropped else [])
        for stated in dropped:
            expectation = stated.expectation
            for claim in expectation.claims:
                if not all(map(promised.keeps, _guarantees(expectation, claim))):
                    sentence = expectation.sentence(claim, expectation.agents.text)
                    removed.setdefault(stated.config, {})[sentence] = None
    for config, sentences in removed.items():
        what = f"{count(len(sentences), 'expectation')} of {config.label}"
        verb = "weakens or removes" if after.snapshot.has(config.path) else "deletes"
        yield Problem(
            Place(config.label),
            f"this change {verb} {what}: {join(list(map(quote, sentences)), most=3)}",
            "nothing to do if this is intended; otherwise restore the config, as they are no longer checked",
        )


def _covered_paths(project: Project) -> Iterator[str]:
    """The targets, and for a config that had none, as before a build, the files that it asked for."""
    yield from (path for path in project.targets if not is_backup(os.path.basename(path)))
    served = {config for target in project.targets.values() for config in target.configs}
    for config in [config for config in project.coverage.in_play if config not in served]:
        yield from (glob.base for glob in config.named)
        yield os.path.join(config.folder, ROBOTS_TXT)

"""The plan of a run on built sites: each folder's robots.txt against its pages, and against its source."""

from collections.abc import Iterator
from functools import partial

from robots_lint.analysis.proofs import blocks_site
from robots_lint.check.plan import Plan, Task
from robots_lint.check.site.blocked import blocked_listed_pages, blocked_noindex, blocked_resources
from robots_lint.check.site.size import too_large
from robots_lint.check.site.source import Descent, absent, descent, differences
from robots_lint.check.site.trials import Trials
from robots_lint.check.site.twins import missed_twins
from robots_lint.check.site.view import GOOGLEBOT, View
from robots_lint.expectations.claims import Origin
from robots_lint.files.disk import Disk
from robots_lint.files.paths import shown
from robots_lint.project.built import missing_robots
from robots_lint.project.config import Remark
from robots_lint.project.project import Built, Project, Target
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.registry import Problem
from robots_lint.site.folder import Folder
from robots_lint.site.reading import Site, Watch, read_site
from robots_lint.sources.source import Source, Variant
from robots_lint.text import count

_CHECKS = {
    "blocked-noindex": blocked_noindex,
    "blocked-resource": blocked_resources,
    "blocked-listed-page": blocked_listed_pages,
    "rule-misses-twin": missed_twins,
}
_NO_RULES = RobotsFile(b"")


def with_sites(plan: Plan, watch: Watch) -> Plan:
    for path, built in plan.project.built.items():
        plan = _with_site(plan, path, built, watch)
    return plan


def _with_site(plan: Plan, path: str, built: Built, watch: Watch) -> Plan:
    project, target = plan.project, plan.project.targets.get(path)
    # Whatever git holds of it, the build is what the disk has.
    folder = Folder(Disk(), built.folder)
    robots = target.source.variants[0].robots if target else _NO_RULES
    family = descent(project, built, target.source if target else None)
    plan = plan._replace(notes=[*plan.notes, *family.notes])
    site, unchecked = None, f"the pages in {folder.label} are not checked, as {shown(path)}"
    if robots.computed:
        plan.notes.append(f"{unchecked} still has template tags")
    elif blocks_site(robots.rules_for(GOOGLEBOT)):  # `blocks-everything` speaks where that is not meant
        plan = plan._replace(extent=[*plan.extent, f"{unchecked} closes the site to Googlebot"])
    else:
        site = read_site(folder, robots, built.config.site if built.config else None, watch)
        plan.notes.extend(site.notes)
        remarks = [*too_large(View(site, robots), built.config)]
        remarks += _under_a_path(site, path, built) if target and not family.is_unserved else ()
        plan = plan._replace(remarks=[*plan.remarks, *remarks], extent=[*plan.extent, _extent(site)])
    if target is None:
        return _without_robots(plan, built, family)
    return plan._replace(
        tasks=[_task(project, target, site, family) if task.target is target else task for task in plan.tasks]
    )


def _extent(site: Site) -> str:
    where = f", as {site.origin}{site.folder.prefix}/" if site.origin else ""
    entries = f" and {count(len(site.listed), 'sitemap URL')}" if site.listed else ""
    return f"checked {count(len(site.pages), 'page')}{entries} in {site.folder.label}{where}"


def _task(project: Project, target: Target, site: Site | None, family: Descent) -> Task:
    asks = {ask.key: ask for ask in (*target.asks, *family.inherited(project))}
    target = target._replace(asks=list(asks.values()))
    if family.source:
        reason = f"the file is built from {family.source.label}"
        target = target._replace(source=target.source._replace(unwritable=reason))
    # A copy would repeat each finding of its source.
    copy_of = family.source.label if family.source and family.is_copy else None
    return Task(
        target,
        lint=not copy_of,
        inspect=partial(_inspect, site, family, Trials(project, target)),
        copy_of=copy_of,
    )


def _inspect(
    site: Site | None, family: Descent, trials: Trials, source: Source
) -> Iterator[tuple[Variant, str, Problem]]:
    variant = source.variants[0]
    yield from ((variant, "built-differs", problem) for problem in differences(family, source))
    if site is None:
        return
    view = View(site, variant.robots, trials.conflict)
    where = f" (this file is built from {family.source.label})" if family.source else ""
    for rule, check in _CHECKS.items():
        yield from ((variant, rule, each._replace(help=each.help + where)) for each in check(view))


def _under_a_path(site: Site, path: str, built: Built) -> Iterator[Remark]:
    if prefix := site.folder.prefix:
        yield Remark(
            "file-not-served",
            Origin(shown(path), lambda: 1),
            f"crawlers never get this file: canonical links put the site under {prefix}/, "
            "and crawlers ask only for /robots.txt",
            f'put the rules into the robots.txt at the root of the host, each starting with "{prefix}/"',
            built.config,
        )


def _without_robots(plan: Plan, built: Built, family: Descent) -> Plan:
    """Where a config's expectation needs the file, discovery has said so."""
    if built.config and built.config.unscoped:
        return plan
    if plan.project.request.sentences:
        origin = Origin(f"{shown(built.folder)}/robots.txt", lambda: 1)
        return plan._replace(remarks=[*plan.remarks, missing_robots(built, origin)])
    for ask in family.inherited(plan.project):
        if ask.config:
            origin = ask.config.expectations[ask.number].origin
            return plan._replace(remarks=[*plan.remarks, missing_robots(built, origin)])
    if family.source:
        return plan._replace(remarks=[*plan.remarks, absent(family.source, built)])
    note = f"the folder {shown(built.folder)} has no robots.txt, so crawlers may fetch everything"
    return plan._replace(notes=[*plan.notes, note])

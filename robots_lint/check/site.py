"""The plan of a run on built sites: each folder's robots.txt against its pages, and against its source."""

from robots_lint.analysis.proofs import blocks_site
from robots_lint.check.plan import Plan, Task
from robots_lint.engine.problem import TOP, Place
from robots_lint.engine.suppression import comments_in_source
from robots_lint.files.disk import Disk
from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.progress import Watch
from robots_lint.project.built import sources_of
from robots_lint.project.project import Assignment, Built, Project, Target
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.urls import ROBOTS_PATH
from robots_lint.site.agreement import diff_with
from robots_lint.site.build import BuildReader, open_build
from robots_lint.site.folder import SiteFolder
from robots_lint.site.model import Site
from robots_lint.site.rules.built import BuildWithoutRobots, BuiltFile
from robots_lint.site.view import SiteView
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.next.routing import middleware_file
from robots_lint.sources.names import is_for_staging
from robots_lint.sources.redaction import redact
from robots_lint.sources.source import NO_SOURCE, PLAIN, Doubt, Source
from robots_lint.text import count


def with_sites(plan: Plan, watch: Watch) -> Plan:
    for path, built in plan.project.built.items():
        # Whatever git holds of it, the build is what the disk has.
        folder = open_build(Disk(), built.folder)
        target, sources = plan.project.targets.get(path), sources_of(plan.project, built)
        if target:
            site = _read_pages(plan, built, folder, target.source, watch)
            task = _task(plan, _unless_preceded(plan, target, folder), site, sources)
            tasks = [task if other.target is target else other for other in plan.tasks]
        elif sources and folder.makes_on_request(ROBOTS_PATH):
            target = plan.project.targets[sources[0].path]
            plan.caveats.append(f"robots.txt is not in {folder.label}, so {sources[0].label} is used instead")
            site = _read_pages(plan, built, folder, target.source, watch)
            tasks = [other._replace(site=site) if other.target is target else other for other in plan.tasks]
        else:
            _without_robots(plan, built, folder, _read_pages(plan, built, folder, NO_SOURCE, watch), sources)
            continue
        plan = plan._replace(tasks=tasks)
    return plan


def _read_pages(plan: Plan, built: Built, folder: SiteFolder, file: Source, watch: Watch) -> Site | None:
    variant = next((variant for variant in file.variants if variant.can_be(PRODUCTION)), file.variants[0])
    robots = variant.robots
    unchecked = f"the pages in {folder.label} are not checked, as {file.label}"
    if variant.doubt and not robots.computed:
        plan.notes.append(f"{unchecked} is undecided; check the running site with --url")
        return None
    if robots.computed:
        plan.notes.append(f"{unchecked} still has template tags")
        return None
    if blocks_site(robots.rules_for(GOOGLEBOT)):  # `blocks-everything` reports it, if need be
        plan.caveats.append(f"{unchecked} closes the site to Googlebot")
        return None
    build = BuildReader(folder, robots)
    site = build.read(built.config.site if built.config else None, watch)
    extent = f"checked {count(sum(page.is_read for page in site.pages.values()), 'page')}"
    if site.listed:
        extent += f" and {count(len(site.listed), 'sitemap URL')}"
    extent += f" in {folder.label}"
    if site.origins:
        extent += f", as {site.origins[0]}{site.home}"
    plan.notes.extend(build.reader.notes)
    plan.caveats.append(extent)
    return site


def _unless_preceded(plan: Plan, target: Target, folder: SiteFolder) -> Target:
    taker = folder.what_precedes(ROBOTS_PATH) or _unread_middleware(plan, target, folder)
    if not taker or folder.prefix:  # under a base path, that is how the file gets to the root
        return target
    doubt = Doubt(
        TOP, f"{taker} takes /robots.txt before any file", "remove it, or check the site with --url"
    )
    source = target.source._replace(serving=target.source.serving._replace(doubt=doubt))
    return target._replace(source=source).with_serving_overruled(plan.project.request.levels)


def _unread_middleware(plan: Plan, target: Target, folder: SiteFolder) -> str:
    """What a middleware does is read from its source. Without that, it may do anything."""
    if not folder.has_middleware_for(ROBOTS_PATH):
        return ""
    site = find_site(plan.project.snapshot.public, target.source.path, target.setup.root)
    return "" if site and middleware_file(site) else "a middleware whose source is not here"


def _task(plan: Plan, target: Target, site: Site | None, sources: list[Source]) -> Task:
    project = plan.project
    source, compared = _compare(plan, target, sources)
    target = target.with_assignments(_inherited(project, source, sources))
    if source:
        target = target._replace(
            source=target.source._replace(unwritable=f"the file is built from {source.label}"),
            ignored=[*target.ignored, *comments_in_source(source).rules_for_whole_file()],
        )
    if site and site.home != "/" and not site.may_answer(ROBOTS_PATH, as_page=False):
        is_reported = any(other.serving.lost for other in sources)
        target = _under_a_path(target, site.home[:-1], is_reported).with_serving_overruled(
            project.request.levels
        )
    # A copy would repeat each finding of its source, so only whether it is served is checked.
    is_copy = source is not None and _is_copy(target.source, source)
    evidence: list[object] = [target.source.serving] if is_copy else []
    if compared:
        evidence.append(compared)
    return Task(
        target, lint=not is_copy, evidence=evidence, site=site, built_from=source.label if source else ""
    )


def _has_same_text(built: Source, source: Source) -> bool:
    """A file that git ignores is read with its comments overwritten."""
    return len(built.data) == len(source.data) and built.data in (source.data, redact(source.data))


def _is_copy(built: Source, source: Source) -> bool:
    is_plain = source.kind == PLAIN and source.name == ROBOTS_TXT
    return is_plain and _has_same_text(built, source) and not source.serving.lost


def _compare(plan: Plan, target: Target, sources: list[Source]) -> tuple[Source | None, BuiltFile | None]:
    """The source that the built file agrees with; else the likeliest."""
    built, address = target.source, target.config.site if target.config else None
    robots, is_unknown = built.variants[0].robots, False
    for source in sources:
        if _has_same_text(built, source):
            return source, None
        decided = [variant for variant in source.variants if not variant.doubt]
        diffs = [diff_with(variant, robots) for variant in decided]
        if agreeing := [variant for variant, diff in zip(decided, diffs, strict=True) if not diff]:
            return source, BuiltFile(built, source, agreeing, address)
        if len(decided) < len(source.variants) or not all(diff.changes or diff.other for diff in diffs):
            is_unknown = True
    if not sources:
        return None, None
    if is_unknown or robots.computed:
        plan.notes.append(f"whether {built.label} agrees with {sources[0].label} is undecided")
        return sources[0], None
    return sources[0], BuiltFile(built, sources[0], [], address)


def _inherited(project: Project, source: Source | None, sources: list[Source]) -> list[Assignment]:
    """What is expected of production's source is expected of the build, even of one made from staging's."""
    live = next((other for other in (source, *sources) if other and not is_for_staging(other)), None)
    if live is None:
        return []
    assignments = project.targets[live.path].assignments
    return [
        own.for_output_of(live) for own in assignments if own.expectation.environment in (None, PRODUCTION)
    ]


def _under_a_path(target: Target, prefix: str, is_reported: bool) -> Target:
    """Where a finding on the source says so already, the built file only fails its expectations."""
    reason = f"the site is built for the path {prefix}/, and crawlers ask only for /robots.txt"
    advice = f'put the rules into the robots.txt at the root of the host, each starting with "{prefix}/"'
    serving = target.source.serving._replace(reason=reason, advice="" if is_reported else advice)
    return target._replace(source=target.source._replace(serving=serving))


def _without_robots(
    plan: Plan, built: Built, files: SiteFolder, site: Site | None, sources: list[Source]
) -> None:
    config, folder = built.config, files.label
    is_made_on_request = files.makes_on_request(ROBOTS_PATH)
    origins = [
        own.expectation.origin for own in _inherited(plan.project, None, sources) if own.expectation.origin
    ]
    expected_at = None
    if config and config.unscoped:
        expected_at = config.expectations[config.unscoped[0]].origin.place
    elif plan.project.request.sentences:
        expected_at = Place(f"{folder}/{ROBOTS_TXT}")
    elif origins:
        expected_at = origins[0].place
    elif is_made_on_request:
        plan.notes.append(
            f"the folder {folder} has no robots.txt, but its server may make one; check it with --url"
        )
    elif not sources:
        plan.notes.append(f"the folder {folder} has no robots.txt, so crawlers can fetch everything")
    plan.other_inputs.append((BuildWithoutRobots(folder, next(iter(sources), None), expected_at), config))
    if site and not is_made_on_request:
        plan.other_inputs.append((SiteView(site, NO_SOURCE.variants[0]), config))

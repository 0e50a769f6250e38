"""The plan of a run with `--response`: what crawlers get, judged by what the repository expects."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.check.plan import Plan, Task
from robots_lint.engine.findings import ERROR, OFF
from robots_lint.engine.suppression import WHOLE_FILE, Suppressions, comments_in_code, comments_in_source
from robots_lint.errors import InputError
from robots_lint.expectations.claims import ALLOWED, BLOCKED, LISTED
from robots_lint.files.checkout import checkout
from robots_lint.files.paths import STDIN, current_folder, shown
from robots_lint.files.snapshot import Snapshot
from robots_lint.live.delivery import FILE, OUTAGE, Delivery
from robots_lint.live.response import WHAT, Response, read_response
from robots_lint.live.rules import LiveFile
from robots_lint.project.configs import Configs
from robots_lint.project.discovery import discover, empty_target
from robots_lint.project.project import Assignment, Gaps, Project, Request, Target
from robots_lint.protocol.lines import COMMENT, Positions, Span
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.names import ROBOTS_TXT, is_for_staging
from robots_lint.sources.reading import LIMIT, source_of
from robots_lint.sources.source import Doubt, Language, Serving, Source, Variant
from robots_lint.text import count, join, quote


class _InRepository(NamedTuple):
    """What the repository has for the live file."""

    project: Project
    target: Target  # its source is empty where the repository has none
    source: Source | None
    why_none: str = "no robots.txt is found here, so the live file is compared with none"


class _BelowHeaders(NamedTuple):
    """Where the body is in the response. Nothing in it can be fixed."""

    start: int

    def to_source(self, span: Span) -> Span:
        return span[0] + self.start, span[1] + self.start

    def literal_span(self, span: Span) -> None:
        return None


def plan_response(request: Request, path: str) -> Plan:
    snapshot = checkout()
    if not path:
        raise InputError("--response takes a file, or - for standard input")
    if path != STDIN:
        Configs(snapshot).confine_named(path)
    real_path = path if path == STDIN else snapshot.resolve(path)
    response = read_response(snapshot.read(path, LIMIT, WHAT), shown(path))
    own = _find_source(snapshot, request._replace(has_response=True), real_path)
    config = own.target.config
    live = LiveFile(response, own.source, config.site if config else None)
    served = _as_source(response, own.target.source, shown(path), real_path)
    target = _for_the_response(own)._replace(source=served)

    first, *others = _judged_by_status(target, live.delivery)
    task = Task(first, lint=not live.delivery.cause, evidence=live, comments=_comments(served, own.source))
    if live.is_closed_without_a_reason:
        task = task._replace(levels={"blocks-everything": ERROR})
    project = own.project._replace(targets={**own.project.targets, served.path: target})
    tasks = [task, *(Task(other, lint=False) for other in others)]
    return Plan(project, tasks, list(_notes(live, own)), [], [], footnote=_where_from(live))


def _find_source(snapshot: Snapshot, request: Request, response_path: str) -> _InRepository:
    paths = [*request.paths, *filter(None, [request.stdin_name])]
    if len(paths) > 1 or STDIN in request.paths:
        raise InputError("--response takes the response, and after it at most one path: the file's source")
    request = request._replace(paths=paths, stdin_name=None)
    if paths and not snapshot.has(paths[0]):
        return _not_built(snapshot, request, paths[0])
    project = discover(snapshot, request)
    project.require_readable()
    # The response takes the place of a missing file, unless an expectation is for that file alone.
    unmatched = [(config, glob) for config, glob in project.gaps.unmatched if glob not in config.files]
    sources = {
        path: target for path, target in project.targets.items() if target.source.real_path != response_path
    }
    project = project._replace(targets=sources, gaps=Gaps(unmatched, [], [], project.gaps.possible_configs))
    targets = project.live_targets()
    if len(targets) > 1:
        labels = [target.source.label for target in targets]
        raise InputError(
            f"the response may stand for {join(labels, last='or')}; "
            f"name one: robots-lint --response {shown(response_path)} {labels[0]}"
        )
    if targets:
        return _InRepository(project, targets[0], targets[0].source)
    folder = paths[0] if paths else current_folder()
    if not snapshot.is_folder(folder):
        folder = os.path.dirname(folder)
    return _InRepository(project, empty_target(snapshot, request, os.path.join(folder, ROBOTS_TXT))[1], None)


def _not_built(snapshot: Snapshot, request: Request, path: str) -> _InRepository:
    """A job that checks the live site need not build it. A path that no config knows is a typo."""
    project, target = empty_target(snapshot, request, path)
    project.configs.confine_named(path)
    if not any(glob.matches(target.source.path) for config in target.configs for glob in config.named):
        raise InputError(f"cannot read {shown(path)}: there is no such file, and no config names it")
    note = f"{shown(path)} is not there, so the live file is not compared with it"
    return _InRepository(project, target, None, note)


def _as_source(response: Response, own: Source, label: str, real_path: str) -> Source:
    """The body is what crawlers parse, but its lines count as they do in the whole response."""
    data = response.head + response.body
    above = len(response.head.splitlines())
    robots = RobotsFile(response.body, place=lambda line: line.number + above)
    # What is said of an empty body is shown on the status line.
    start = len(response.head) if response.body else response.last.span[0]
    variant = Variant(robots, Positions(data), source_map=_BelowHeaders(start))
    return source_of(robots, label)._replace(
        path=own.path,
        real_path=real_path,
        language=Language(prints_host=own.language.prints_host),
        data=data,
        positions=variant.positions,
        variants=(variant,),
        inputs=own.inputs | {real_path},
    )


def _for_the_response(own: _InRepository) -> Target:
    """The live site is production, unless it stands for a file whose name says otherwise."""
    is_staging = is_for_staging(own.target.source)
    assignments = []
    for assignment in own.target.assignments:
        environment = assignment.expectation.environment
        if environment is None or (environment != PRODUCTION) == is_staging:
            assignments.append(assignment.handed_on(own.source))
        elif assignment.config is None:
            raise InputError(f'--expect: the response is checked as it is; leave out "in {environment}"')
    # The file's own name is no part of the response, and staging is closed on purpose.
    ignored = [*own.target.ignored, "misnamed-file"]
    if is_staging:
        ignored.append("blocks-everything")
    return own.target._replace(assignments=assignments, ignored=ignored)


def _comments(served: Source, source: Source | None) -> Suppressions:
    """Whatever rewrites the live file must not be able to silence its check, so the repository has the say.

    A served comment on a line counts only for a rule that the source silences on a line too.
    """
    own = comments_in_source(source).entries if source else []
    on_lines = {entry.rule for entry in own if entry.line != WHOLE_FILE}
    copied = [
        entry
        for entry in comments_in_code(served.data).entries
        if entry.line != WHOLE_FILE and entry.rule in on_lines
    ]
    return Suppressions([*copied, *(entry for entry in own if entry.line == WHOLE_FILE)], is_own=False)


def _judged_by_status(target: Target, delivery: Delivery) -> Iterator[Target]:
    """Without a file, the status decides each claim, and no rule is there to blame."""
    if delivery.kind == FILE:
        yield target
        return
    source = target.source
    reason = f"{delivery.cause}, so they {delivery.effect}"
    failing = source._replace(serving=Serving(reason=reason, advice=delivery.advice, span=delivery.span))
    spared, failed = ALLOWED, BLOCKED
    if delivery.kind == OUTAGE:
        # Nothing is fetched for now, but that says nothing of the rules that crawlers will go by.
        doubt = Doubt(delivery.span, f"{delivery.cause}, which hides the rules", delivery.advice)
        source = source._replace(variants=(source.variants[0]._replace(doubt=doubt),))
        spared, failed = BLOCKED, ALLOWED
    yield target._replace(source=source, assignments=_claiming(target, spared))
    yield target._replace(source=failing, assignments=_claiming(target, failed, LISTED))


def _claiming(target: Target, *expected: str) -> list[Assignment]:
    assignments = []
    for assignment in target.assignments:
        claims = tuple(claim for claim in assignment.expectation.claims if claim.expected in expected)
        assignments.append(assignment._replace(expectation=assignment.expectation._replace(claims=claims)))
    return assignments


def _notes(live: LiveFile, own: _InRepository) -> Iterator[str]:
    delivery, config = live.delivery, own.target.config
    if delivery.cause and not live.is_bad:
        yield f"{delivery.reason}; if that is not meant, {delivery.advice}"
    levels = {**(config.levels if config else {}), **own.project.request.levels}
    if live.is_comparable and levels.get("served-differs") != OFF:
        yield from _limits_of_the_comparison(live, own.source) if own.source else [own.why_none]
    directives = (line for line in live.served.lines if line.kind != COMMENT)
    if live.response.is_recoded and not all(live.served.text(line.span).isascii() for line in directives):
        yield (
            "the shell that saved the response may have changed its letters outside ASCII; "
            "let curl write the file, with -o"
        )


def _limits_of_the_comparison(live: LiveFile, source: Source) -> Iterator[str]:
    if live.nearest is None:
        doubt = next(variant.doubt for variant in live.candidates if variant.doubt)
        place = f"{source.label}:{source.positions.line_of(doubt.span[0])}"
        yield (
            f"the live file is not compared with {source.label}, which is undecided: {doubt.reason} ({place}); "
            f"{doubt.advice_for(PRODUCTION)}"
        )
        return
    match, diff = live.nearest
    if not diff and any(variant.doubt or variant.rules != match.rules for variant in live.candidates):
        yield (
            f"the live file is what {source.label} makes {match.branch}, and production can be other variants "
            f"too; if this is the right one, {match.advice_for(PRODUCTION)}"
        )


def _where_from(live: LiveFile) -> str:
    redirects = live.response.redirects
    if not redirects or live.delivery.cause:
        return ""
    hops, target = count(len(redirects), "redirect"), redirects[-1].header("location")
    return f"the file comes from {quote(target)}, after {hops}; its rules hold for the host that was asked"

"""The plan of a run on a live file: what crawlers get, judged by what the repository expects."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.check.live_source import InRepository, LiveFetch, find_in_repository
from robots_lint.check.plan import Plan, Task
from robots_lint.engine.findings import ERROR, NOTICE, OFF
from robots_lint.engine.suppression import WHOLE_FILE, Suppressions, comments_in_code, comments_in_source
from robots_lint.errors import InputError
from robots_lint.expectations.claims import ALLOWED, BLOCKED, LISTED
from robots_lint.files.disk import checkout
from robots_lint.files.paths import STDIN, shown
from robots_lint.live.delivery import FILE, OUTAGE, UNSEEN, Delivery
from robots_lint.live.response import WHAT, Response, read_response
from robots_lint.live.rules import LiveFile
from robots_lint.project.config import levels_under
from robots_lint.project.configs import Configs
from robots_lint.project.project import Assignment, Request, Target
from robots_lint.protocol.lines import COMMENT, Positions, Span
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import is_local_host, is_off_site, web_host
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.reading import LIMIT
from robots_lint.sources.source import PLAIN, Doubt, Language, Serving, Source, Variant
from robots_lint.text import count, decode


class _BelowHeaders(NamedTuple):
    """Where the body is in the response. Nothing in it can be fixed."""

    start: int

    def to_source(self, span: Span) -> Span:
        return span[0] + self.start, span[1] + self.start

    def literal_span(self, span: Span) -> None:
        return None


def plan_response(request: Request, path: str, environment: str | None) -> Plan:
    snapshot = checkout()
    if not path:
        raise InputError("--response takes a file, or - for standard input")
    if path != STDIN:
        Configs(snapshot).confine_named(path)
    real_path = path if path == STDIN else snapshot.resolve(path)
    response = read_response(snapshot.read(path, LIMIT, WHAT), shown(path))
    fetch = LiveFetch(
        shown(path), f"robots-lint --response {shown(path)} PATH", environment, real_path=real_path
    )
    return plan_live(find_in_repository(snapshot, request, fetch), response, fetch)


def plan_live(own: InRepository, response: Response, fetch: LiveFetch) -> Plan:
    """The plan for any live file: saved, fetched or from a test client. The first task is the one that lints it."""
    config = own.target.config
    site, is_closed = config.site if config else None, _expects_closed_home(own.target)
    live = LiveFile(response, own.source, site, own.environment, fetch.origins, expects_closed_home=is_closed)
    served = _as_source(response, own, fetch)
    # The file's own name is no part of the response.
    target = own.target._replace(source=served, ignored=[*own.target.ignored, "misnamed-file"])

    first, *others = _judged_by_status(target, live.delivery)
    comments = _comments(served, own.source)
    task = Task(first, lint=not live.delivery.cause, evidence=[live], comments=comments, levels=_levels(live))
    project = own.project._replace(targets={**own.project.targets, served.path: target})
    tasks = [task, *(Task(other, lint=False) for other in others)]
    notes, caveats = list(_notes(live, own, fetch)), list(_caveats(live, own, fetch))
    return Plan(project, tasks, notes, caveats, [], footnote=_where_from(live))


def _expects_closed_home(target: Target) -> bool:
    """For Googlebot, as a claim that AI crawlers are kept out says nothing of search."""
    blocked = (
        assignment.expectation.agents for assignment in target.assignments if assignment.blocks_home_page
    )
    return any(
        "googlebot" in map(str.lower, agents.tokens) or agents.takes_named("Googlebot") for agents in blocked
    )


def _levels(live: LiveFile) -> dict[str, str]:
    levels = {}
    if live.is_closed_without_a_reason and not live.expects_closed_home:
        levels["blocks-everything"] = ERROR
    urls = [decode(line.value) for line in live.served.sitemaps]
    local = [url for url in urls if is_local_host(web_host(url) or "")]
    if all(map(live.echoes_the_request, local)):
        # A host that the source spells out does not come from the request.
        written = decode(live.source.data) if live.source else ""
        is_written = any(f"//{web_host(url)}" in written for url in local)
        levels["sitemap-local-host"] = NOTICE if is_written else OFF
    if all(live.echoes_the_request(url) for url in urls if live.site and is_off_site(url, live.site)):
        levels["sitemap-other-host"] = OFF
    return levels


def _as_source(response: Response, own: InRepository, fetch: LiveFetch) -> Source:
    """The body is what crawlers parse, but its lines count as they do in the whole response."""
    data = response.head + response.body
    above = len(response.head.splitlines())
    robots = RobotsFile(response.body, place=lambda line: line.number + above)
    # What is said of an empty body is shown on the status line.
    start = len(response.head) if response.body else response.last.span[0]
    variant = Variant(robots, Positions(data), source_map=_BelowHeaders(start))
    if own.environment != PRODUCTION:  # so that the rules that are only for production skip it
        variant = variant._replace(settings={own.environment: ()}, certain=frozenset([own.environment]))
    source, real_path = own.target.source, fetch.real_path or fetch.label
    return Source(
        (variant,),
        PLAIN,
        path=source.path,
        label=fetch.label,
        real_path=real_path,
        language=Language(prints_host=source.language.prints_host),
        data=data,
        inputs=source.inputs | {real_path},
    )


def _comments(served: Source, source: Source | None) -> Suppressions:
    """Whatever rewrites the live file must not be able to silence its check, so the repository decides.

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
    doubt = Doubt(delivery.span, f"{delivery.cause}, which hides the rules", delivery.advice)
    hidden = source._replace(variants=(source.variants[0]._replace(doubt=doubt),))
    if delivery.kind == UNSEEN:
        yield target._replace(source=hidden)
        return
    spared, failed = ALLOWED, BLOCKED
    if delivery.kind == OUTAGE:
        # Nothing is fetched for now, but that says nothing of the rules that crawlers will go by.
        source, spared, failed = hidden, BLOCKED, ALLOWED
    yield target._replace(source=source, assignments=_claiming(target, spared))
    yield target._replace(source=failing, assignments=_claiming(target, failed, LISTED))


def _claiming(target: Target, *expected: str) -> list[Assignment]:
    assignments = []
    for assignment in target.assignments:
        claims = tuple(claim for claim in assignment.expectation.claims if claim.expected in expected)
        assignments.append(assignment._replace(expectation=assignment.expectation._replace(claims=claims)))
    return assignments


def _notes(live: LiveFile, own: InRepository, fetch: LiveFetch) -> Iterator[str]:
    delivery, config = live.delivery, own.target.config
    if delivery.cause and not live.is_bad:
        yield f"{delivery.reason}; if this is not intended, {delivery.advice}"
    levels = levels_under(config, own.project.request.levels)
    # With --url no source is needed, and the user may be using it because the source is undecided.
    if live.is_comparable and levels.get("served-differs") != OFF and not fetch.origins:
        yield from _limits_of_the_comparison(live, own.source) if own.source else [own.why_none]
    directives = (line for line in live.served.lines if line.kind != COMMENT)
    if live.response.is_recoded and not all(live.served.text(line.span).isascii() for line in directives):
        yield (
            "the shell that saved the response may have changed its letters outside ASCII; "
            "let curl write the file, with -o"
        )


def _caveats(live: LiveFile, own: InRepository, fetch: LiveFetch) -> Iterator[str]:
    if live.has_echoed_sitemap:
        yield "a Sitemap line has this local address; that is fine if the app builds it from the request's host"
    if fetch.origins and own.source is None and own.project.targets:
        yield own.why_none
    if fetch.environment and own.environment != PRODUCTION and not own.target.assignments:
        yield (
            f'no expectation is for {own.environment}; to keep it closed, add "/* must be blocked for * '
            f'in {own.environment}"'
        )


def _limits_of_the_comparison(live: LiveFile, source: Source) -> Iterator[str]:
    if live.nearest is None:
        doubt = next(variant.doubt for variant in live.candidates if variant.doubt)
        place = f"{source.label}:{source.positions.line_of(doubt.span[0])}"
        yield (
            f"the live file is not compared with {source.label}, which is undecided: {doubt.reason} ({place})"
            # Without a value to set, the usual advice is to check the running site, which this run does.
            + (f"; {doubt.advice_for(live.environment)}" if doubt.settable else "")
        )
        return
    match, diff = live.nearest
    if not diff and any(variant.doubt or variant.rules != match.rules for variant in live.candidates):
        yield (
            f"the live file is what {source.label} makes {match.branch}, and {live.environment} can be other variants "
            f"too; if this is the right one, {match.advice_for(live.environment)}"
        )


def _where_from(live: LiveFile) -> str:
    redirects = live.response.redirects
    if not redirects or live.delivery.cause:
        return ""
    hops, target = count(len(redirects), "redirect"), redirects[-1].quoted_location
    return f"the file comes from {target}, after {hops}; its rules apply to the host that was requested"

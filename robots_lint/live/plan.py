"""The plan of a run with `--response`: what crawlers get, judged by what the repository expects."""

from collections.abc import Iterator
from typing import NamedTuple

from robots_lint.check.plan import Plan, Task
from robots_lint.check.results import Options
from robots_lint.engine.findings import OFF
from robots_lint.errors import InputError
from robots_lint.expectations.claims import ALLOWED, BLOCKED
from robots_lint.files.disk import Disk
from robots_lint.files.paths import STDIN, shown
from robots_lint.live.counterpart import Counterpart, find_counterpart
from robots_lint.live.delivery import FILE, OUTAGE, Delivery, delivery_of
from robots_lint.live.response import WHAT, Response, read_response
from robots_lint.live.served import Differences, differences
from robots_lint.project.configs import Configs
from robots_lint.project.project import Ask, Request, Target
from robots_lint.protocol.lines import COMMENT, DISALLOW, Positions
from robots_lint.protocol.robots import RobotsFile
from robots_lint.rules.registry import Problem
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.reading import LIMIT, source_of
from robots_lint.sources.source import NEXT_SITEMAP, PLAIN, Doubt, Language, Serving, Source, Variant
from robots_lint.text import count, quote

_Span = tuple[int, int]


class _BelowHeaders(NamedTuple):
    """Where the body stands in the response. Nothing in it can be fixed."""

    start: int

    def to_source(self, span: _Span) -> _Span:
        return span[0] + self.start, span[1] + self.start

    def literal_span(self, span: _Span) -> None:
        return None


def plan_response(request: Request, path: str) -> Plan:
    disk = Disk()
    if not path:
        raise InputError("--response takes a file, or - for standard input")
    if path != STDIN:
        Configs(disk).confine_named(path)
    real_path = path if path == STDIN else disk.resolve(path)
    response = read_response(disk.read(path, LIMIT, WHAT), shown(path))
    counterpart, delivery = find_counterpart(request, disk, real_path), delivery_of(response)
    source = _source(response, counterpart.target.source)._replace(label=shown(path), real_path=real_path)
    target = counterpart.target._replace(source=source._replace(inputs=source.inputs | {real_path}))
    problems, notes = _findings(response, delivery, counterpart)
    whole = Variant(source.variants[0].robots, source.positions)
    first, *others = _judged(target, delivery)
    tasks = [
        Task(first, lint=not delivery.cause, inspect=lambda _: [(whole, *each) for each in problems]),
        *(Task(other, lint=False) for other in others),
    ]
    project = counterpart.project._replace(targets={**counterpart.project.targets, source.path: target})
    return Plan(project, tasks, project.remarks, notes, caveat=_caveat(response, delivery))


def _source(response: Response, stands_for: Source) -> Source:
    """The body is what crawlers parse, but its lines count as they do in the whole response."""
    data = response.head + response.body
    above = len(response.head.splitlines())
    robots = RobotsFile(response.body, place=lambda line: line.number + above)
    # What is said of an empty body stands on the status line.
    start = len(response.head) if response.body else response.last.span[0]
    variant = Variant(robots, Positions(data), source_map=_BelowHeaders(start))
    return source_of(robots, "")._replace(
        path=stands_for.path,
        # next-sitemap always prints a Host line, which is no finding here either.
        kind=NEXT_SITEMAP if stands_for.kind == NEXT_SITEMAP else PLAIN,
        language=Language(prints_host=stands_for.language.prints_host),
        data=data,
        positions=variant.positions,
        variants=(variant,),
        inputs=stands_for.inputs,
    )


def _findings(
    response: Response, delivery: Delivery, counterpart: Counterpart
) -> tuple[list[tuple[str, Problem]], list[str]]:
    """Problems with their rules, and notes."""
    problems: list[tuple[str, Problem]] = []
    notes, source = [], counterpart.source
    if delivery.may_be_meant and not (source and _has_rules(source)):
        notes.append(f"{delivery.reason}; if that is not meant, {delivery.advice}")
    elif delivery.cause:
        lost = f", despite the rules in {source.label}" if source and delivery.may_be_meant else ""
        problems.append(("bad-response", Problem(delivery.span, delivery.reason + lost, delivery.advice)))
    if (delivery.kind == FILE or not problems) and _wants_comparison(counterpart):
        found = differences(source, response) if source else Differences([], [counterpart.why_none])
        problems += (("served-differs", problem) for problem in found.problems)
        notes += found.notes
    if response.is_recoded and _has_wide_directive(response.body):
        notes.append(
            "the shell that saved the response may have changed its letters outside ASCII; "
            "let curl write the file, with -o"
        )
    return problems, notes


def _wants_comparison(counterpart: Counterpart) -> bool:
    options = Options(counterpart.project.request.levels)
    return options.settings_for(counterpart.target.config).level("served-differs") != OFF


def _has_rules(source: Source) -> bool:
    return any(
        variant.doubt or any(kind == DISALLOW and value for kind, value in variant.rules)
        for variant in source.candidates(PRODUCTION)
    )


def _has_wide_directive(body: bytes) -> bool:
    lines = (line for line in RobotsFile(body).lines if line.kind != COMMENT)
    return any(not body[slice(*line.span)].isascii() for line in lines)


def _judged(target: Target, delivery: Delivery) -> Iterator[Target]:
    """Without a file, the status decides each claim, and no rule is there to blame."""
    if delivery.kind == FILE:
        yield target
        return
    source = target.source
    reason = f"{delivery.cause}, so they {delivery.effect}"
    failing = source._replace(serving=Serving(reason=reason, advice=delivery.advice, span=delivery.span))
    if delivery.kind == OUTAGE:
        # Nothing is fetched for now, but that says nothing of the rules that crawlers will go by.
        doubt = Doubt(delivery.span, f"{delivery.cause}, which hides the rules", delivery.advice)
        spared, source = BLOCKED, source._replace(variants=(source.variants[0]._replace(doubt=doubt),))
    else:
        spared = ALLOWED
    yield target._replace(source=source, asks=list(_claiming(target.asks, spared, wanted=True)))
    yield target._replace(source=failing, asks=list(_claiming(target.asks, spared, wanted=False)))


def _claiming(asks: list[Ask], expected: str, *, wanted: bool) -> Iterator[Ask]:
    for ask in asks:
        claims = tuple(claim for claim in ask.expectation.claims if (claim.expected == expected) == wanted)
        yield ask._replace(expectation=ask.expectation._replace(claims=claims))


def _caveat(response: Response, delivery: Delivery) -> str:
    if not response.redirects or delivery.cause:
        return ""
    hops, target = count(len(response.redirects), "redirect"), response.redirects[-1].header("location")
    return f"the file comes from {quote(target)}, after {hops}; its rules hold for the host that was asked"

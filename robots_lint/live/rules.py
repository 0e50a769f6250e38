"""The rules on the live response: whether crawlers get a robots.txt, and whether it is the repository's."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from robots_lint.analysis.diff import Change, Diff, name_agents, shut_out
from robots_lint.analysis.proofs import is_closed
from robots_lint.analysis.records import RecordChange
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import Place, Problem
from robots_lint.engine.registry import Rule
from robots_lint.live.delivery import FILE, delivery_of
from robots_lint.live.response import Response
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.lines import DISALLOW, Line, Span
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import is_local_host, origin_of, web_host
from robots_lint.rules.effects import blocks_everything, closing_rule
from robots_lint.site.agreement import diff_with, moved_sitemap
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.source import Source, Variant
from robots_lint.text import decode, quote, shorten

_FILE = "User-agent: *\nDisallow: /admin"
_SERVED = "HTTP/2 200\ncontent-type: text/plain\n\n" + _FILE


class LiveFile:
    """A response, with its source in the repository. Spans count in the whole response."""

    def __init__(
        self,
        response: Response,
        source: Source | None,
        site: str | None,
        environment: str,
        asked_origins: Sequence[str],
        *,
        expects_closed_home: bool,
    ) -> None:
        self.response, self.source, self.site, self.environment = response, source, site, environment
        self._asked_origins, self.expects_closed_home = asked_origins, expects_closed_home
        self.delivery = delivery_of(response)
        self.served = RobotsFile(response.body)
        self.candidates = source.candidates(environment) if source else []

    def echoes_the_request(self, url: str) -> bool:
        """Whether a URL is on the local origin that was requested. Many apps build their Sitemap line from that."""
        host = web_host(url) or ""
        return origin_of(url) in self._asked_origins and (is_local_host(host) or "." not in host)

    @cached_property
    def has_echoed_sitemap(self) -> bool:
        return any(self.echoes_the_request(decode(line.value)) for line in self.served.sitemaps)

    @property
    def is_bad(self) -> bool:
        """A site that has no rules can answer 404 on purpose."""
        has_rules = any(
            variant.doubt or any(kind == DISALLOW and value for kind, value in variant.rules)
            for variant in self.candidates
        )
        return bool(self.delivery.cause) and (has_rules or not self.delivery.can_be_intended)

    @property
    def is_comparable(self) -> bool:
        return self.delivery.kind == FILE or not self.is_bad

    @cached_property
    def nearest(self) -> tuple[Variant, Diff] | None:
        """The variant for the environment that differs least. None where an undecided one may be the better match."""
        diffs = [
            (variant, diff_with(variant, self.served)) for variant in self.candidates if not variant.doubt
        ]
        nearest = min(diffs, key=lambda pair: _size(pair[1]), default=None)
        if nearest and nearest[1] and len(diffs) < len(self.candidates):
            return None
        return nearest

    @property
    def is_closed_without_a_reason(self) -> bool:
        """Whether it shuts Googlebot out, while the repository neither says so nor shows a difference to report."""
        if not is_closed(self.served):
            return False
        if self.nearest is None:
            return True
        may_be_open = any(
            variant.doubt or shut_out(variant.robots, self.served) for variant in self.candidates
        )
        return may_be_open and not shut_out(self.nearest[0].robots, self.served)

    def span_of(self, line: Line | None) -> Span:
        """A difference that no served line causes is shown on the status line."""
        if line is None:
            return self.response.last.span
        return len(self.response.head) + line.content_start, len(self.response.head) + line.content_end


class Unserved(NamedTuple):
    """A URL of a running site, or its pages as a whole, which crawlers do not get."""

    url: str
    message: str
    advice: str


def _size(diff: Diff) -> tuple[int, int, int]:
    return len(diff.undecided), len(diff.changes), len(diff.other)


_live_rule = partial(
    Rule,
    on=LiveFile,
    good=_SERVED,
    names=("response.txt", "response.txt"),
    beside={"robots.txt": _FILE},
    arguments="--response response.txt",
)


@_live_rule("bad-response", ERROR, bad="HTTP/2 503\ncontent-type: text/plain\n\nBack soon")
def bad_response(live: LiveFile) -> Iterator[Problem]:
    """The site does not answer `/robots.txt` with a robots.txt.

    On a 429 or a 5xx, crawlers stop crawling the site. On a web page, text with no directive, or more than five
    redirects, they crawl everything. They also do on a 404, which is reported only if the repository has rules.
    A sign-in page, a 401 or a firewall's challenge is always an error. With `--url`, so is a home page or a
    sitemap that cannot be fetched, a listed page behind a sign-in or a redirect loop, and a site where half of
    the pages fail.
    """
    if live.is_bad:
        message = live.delivery.reason
        if live.source and live.delivery.can_be_intended:
            message += f", despite the rules in {live.source.label}"
        yield Problem(live.delivery.span, message, live.delivery.advice)


@blocks_everything.also(on=LiveFile)
def _blocks_the_home_page(live: LiveFile) -> Iterator[Problem]:
    """Where there is no source to differ from, open sections must not hide that the home page is closed."""
    rules = live.served.rules_for(GOOGLEBOT)
    if live.environment != PRODUCTION or live.expects_closed_home or closing_rule(rules):
        return
    if live.is_closed_without_a_reason and (deciding := rules.decide("/")):
        yield Problem(
            live.span_of(deciding.line),
            f"{quote(live.served.text(deciding.line.span))} blocks the home page for Googlebot on the live site",
            'remove the rule; if this is intended, add the expectation "/ must be blocked for Googlebot"',
        )


@bad_response.also(on=Unserved)
def _unserved(unserved: Unserved) -> Iterator[Problem]:
    yield Problem(Place(unserved.url), unserved.message, unserved.advice)


@_live_rule("served-differs", WARNING, bad=_SERVED + "\n\nUser-agent: GPTBot\nDisallow: /")
def served_differs(live: LiveFile) -> Iterator[Problem]:
    """The live robots.txt has different rules from the repository's production version.

    A CDN or a plugin rewrites it, a cache is stale, or the build took another branch. Each finding is one
    difference: in a verdict, with a URL that shows it, or in a line such as Sitemap. Comments, order and
    spelling do not count. It is an error where only the live file closes the home page to a crawler of
    `@search` or `@social`.
    """
    if not (live.source and live.is_comparable and live.nearest):
        return
    source, (variant, diff) = live.source, live.nearest
    if moved := moved_sitemap(source, variant, live.served, live.site):
        is_reported = any(record.field == "Sitemap" for record in diff.other)
        if not is_reported and not live.echoes_the_request(decode(moved.line.value)):
            yield Problem(live.span_of(moved.line), f"the live file {moved.what_it_does}", moved.advice)
    if not diff:
        return
    name = f"{source.label} ({variant.branch})" if len(live.candidates) > 1 else source.label
    advice = _advice(source, live)
    closing = set()
    if live.environment == PRODUCTION:
        closing = {line.number for line in shut_out(variant.robots, live.served).values()}
    lines = {line.number: line for line in live.served.lines}
    for change in diff.changes:
        span, grave = live.span_of(lines.get(change.place or 0)), change.new_line in closing
        yield Problem(span, _other_verdict(change, name), advice, grave=grave)
    for record in diff.other:
        line = lines[record.line] if record.change == "added" else None
        minor = record.field == "Sitemap" and live.has_echoed_sitemap
        yield Problem(live.span_of(line), _other_record(record, source), advice, minor=minor)
    if diff.undecided:
        message = (
            f"the live file may differ from {name} for {name_agents(diff.undecided)}: "
            "the rules are not the same, and are too complex to compare"
        )
        yield Problem(live.span_of(None), message, advice, grave=bool(closing))


def _advice(source: Source, live: LiveFile) -> str:
    for variant in source.variants:
        if variant.can_be(live.environment) or variant.doubt:
            continue
        diff = diff_with(variant, live.served)
        if not diff.changes and not diff.undecided:
            return (
                f"these are the rules that {source.label} makes {variant.branch}; "
                f"deploy it with {live.environment}'s settings, or, if this site is not {live.environment}, "
                "name its environment with --environment"
            )
    if caveat := source.serving.in_environment(live.environment).caveat_on(source.label):
        return caveat
    return f"look for a CDN setting, a plugin, a cache or an old deploy; if this is intended, put it in {source.label}"


def _other_verdict(change: Change, name: str) -> str:
    verb = "allows" if change.now == "blocked" else "blocks"
    what = shorten(change.example, 200) if change.everything else "it"
    message = f"{change.subject} is {change.now} for {change.who} on the live site, but {name} {verb} {what}"
    return f"{message} on line {change.old_line}" if change.old_line else message


def _other_record(record: RecordChange, source: Source) -> str:
    text = quote(f"{record.field}: {record.value}")
    if record.agents:
        text += f" for {name_agents(record.agents)}"
    if record.change == "added":
        return f"the live file has {text}, and {source.label} does not"
    return f"the live file lacks {text}, which {source.label} has on line {record.line}"

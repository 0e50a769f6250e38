"""The rules on access logs. Crawlers that meet the same problem share one finding."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.engine.advice import AddGroup, AddRule, Advice, apply, last_line
from robots_lint.engine.findings import NOTICE, WARNING
from robots_lint.engine.problem import Place, Problem
from robots_lint.engine.registry import Rule
from robots_lint.logs.census import Visitor, by_weight
from robots_lint.logs.refusals import Outage, on_pages, on_robots
from robots_lint.logs.tally import Blocked
from robots_lint.logs.times import DAY, date_text, time_text
from robots_lint.logs.traps import Trap, find_trap
from robots_lint.protocol.crawlers import IGNORES, KNOWN, MAY_IGNORE, chain
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.source import Language, Source
from robots_lint.text import count, join, quote, shorten

if TYPE_CHECKING:
    from robots_lint.logs.ranges import Verifier

# A few impostors come to every site, and a crawler obeys its copy of robots.txt for a day.
_FAKE_SHARE, _FAKE_LEAST, _FAKE_MANY = 0.05, 3, 1000
_DISOBEYS_SHARE, _DISOBEYS_MANY = 0.01, 100
_SMALL_LOG = 100  # lines; here a single impostor counts
_EXAMPLES = 3
_DENIALS = ("401", "403")
_ENOUGH = 0.8  # of a trap's URLs, for a Disallow to be worth offering
_UNLINK = "stop linking to the combinations"
_REAL = "192.0.2.1"  # Googlebot's address in the examples
# The others fetch what people share or ask for, and follow no links.
_FOLLOWS_LINKS = ("search", "ai-search", "ai-training")


class Crawl(NamedTuple):
    """What the logs show."""

    visitors: Sequence[Visitor]
    lines: int
    source: Source | None  # the site's robots.txt, if it is known and decided


def _example(*requests: tuple[str, str, int]) -> str:
    """A log of Googlebot's requests, each with an address, a URL and a status."""
    return "\n".join(
        f'{address} - - [01/Mar/2026:10:00:00 +0000] "GET {url} HTTP/1.1" {status} 512 "-" "Googlebot/2.1"'
        for address, url, status in [(_REAL, "/", 200), *requests]
    )


_log_rule = partial(
    Rule,
    on=Crawl,
    good=_example(),
    names=("access.log", "access.log"),
    beside={
        "robots.txt": "User-agent: *\nDisallow: /admin",
        "googlebot.json": '{"prefixes": [{"ipv4Prefix": "192.0.2.0/27"}]}',
    },
    arguments="logs access.log --ranges googlebot.json",
)


def _name(visitor: Visitor) -> str:
    return visitor.token if visitor.verified.requests else f"{visitor.token} (unverified)"


def _so_did(others: Sequence[Visitor]) -> str:
    return f"; so did {join([visitor.token for visitor in others])}" if others else ""


@_log_rule("crawler-refused", WARNING, bad=_example((_REAL, "/robots.txt", 503)))
def crawler_refused(crawl: Crawl) -> Iterator[Problem]:
    """A crawler gets 401, 403, 429 or 5xx on a telling share of allowed URLs, or on robots.txt.

    A firewall or a rate limit can turn away a crawler that robots.txt lets in. Past a day or two, pages leave
    the index. The finding says how long it lasted.
    """
    for find, is_robots in ((on_robots, True), (on_pages, False)):
        cases = [(visitor, outages) for visitor in by_weight(crawl.visitors) if (outages := find(visitor))]
        while cases:
            (visitor, outages), *cases = cases
            worst = max(outages, key=lambda outage: outage.refused)
            alike = [other for other, own in cases if all(_is_alike(outage, worst) for outage in own)]
            cases = [case for case in cases if case[0] not in alike]
            message = _refusal(visitor, worst, is_robots) + _so_did(alike)
            if len(outages) > 1:
                message += f"; it happened {count(len(outages) - 1, 'more time')}"
            advice = f"{_cost(visitor, worst, is_robots)}{_cure(visitor, worst)}"
            yield Problem(Place(*worst.place), message, advice)


def _is_alike(outage: Outage, other: Outage) -> bool:
    return outage.status == other.status and not set(outage.days).isdisjoint(other.days)


def _refusal(visitor: Visitor, outage: Outage, is_robots: bool) -> str:
    status = outage.status if outage.is_one_status else f"{outage.status} and other refusals"
    what, example = "/robots.txt", ""
    if not is_robots:
        what = "allowed URLs" if visitor.rules else "pages"
        example = f", such as {quote(outage.urls[0])},"
    share = f"{outage.refused:,} of {count(outage.asked, 'request')} for {what}"
    start = f"{time_text(outage.start)} UTC"
    when = f"for {_duration(outage.minutes)} from {start}" if outage.refused > 1 else f"at {start}"
    return f"{_name(visitor)} got {status} on {share}{example} {when}"


def _duration(minutes: int) -> str:
    if minutes >= 2 * DAY:
        return count(round(minutes / DAY), "day")
    return count(round(minutes / 60), "hour") if minutes >= 120 else count(max(minutes, 1), "minute")


def _cost(visitor: Visitor, outage: Outage, is_robots: bool) -> str:
    is_denial = outage.status in _DENIALS
    if is_robots and is_denial:
        return "crawlers take that for a site with no rules; "
    if is_robots:
        return "crawlers stop fetching the whole site while robots.txt fails; "
    if visitor.purpose != "search":
        return ""
    if is_denial:
        return "search engines drop pages that answer so; "
    if outage.minutes >= DAY:
        return "after this long, pages may leave the index; "
    return "past a day or two, pages leave the index; "


def _cure(visitor: Visitor, outage: Outage) -> str:
    if outage.status in _DENIALS:
        cure = "let it through the firewall or login, or disallow it in robots.txt if that is meant"
    elif outage.status == "429":
        cure = "exempt it from the rate limit"
    else:
        cure = "look in the server's error log for that time"
    if not outage.is_ongoing:
        cure += " (later days are fine)"
    if not visitor.verifier:
        cure += "; --ranges shows whether it was the real crawler"
    return cure


@_log_rule(
    "crawl-trap",
    WARNING,
    bad=_example(*((_REAL, f"/shop?size={size}&fit={fit}", 200) for size in "1234" for fit in "abc")),
)
def crawl_trap(crawl: Crawl) -> Iterator[Problem]:
    """Combinations of parameters take a large share of a crawler's requests.

    Filters and session ids make endless URLs of a few pages, and new pages wait behind them. The finding offers
    a Disallow that is tried against the expectations.
    """
    variant = crawl.source.decided() if crawl.source else None
    robots = variant.robots if variant else RobotsFile(b"User-agent: *\nDisallow:")
    caught: dict[tuple[Advice, ...], list[tuple[Visitor, Trap]]] = defaultdict(list)
    for visitor in by_weight(crawl.visitors):
        explores = visitor.purpose in _FOLLOWS_LINKS or (visitor.verified.requests and not visitor.purpose)
        if explores and (trap := find_trap(visitor.real)):
            caught[tuple(_ways_to_close(trap, visitor.token, robots, crawl.source))].append((visitor, trap))
    for options, ((visitor, trap), *others) in caught.items():
        problem = Problem(
            Place(*trap.place), _trapped(visitor, trap) + _so_did([other for other, _ in others])
        )
        if not options:
            yield problem._replace(
                help=f"{_UNLINK}; no simple Disallow blocks them and spares the pages around them"
            )
        elif variant:
            yield problem._replace(options=options, variant=variant)
        else:
            yield problem._replace(help=options[0].in_words(Language(), robots))


def _trapped(visitor: Visitor, trap: Trap) -> str:
    total = visitor.real.requests
    amount = f"{trap.requests:,} of" if trap.is_exact else f"about {trap.requests / total:.0%} of"
    names = join([quote(shorten(name, 40)) for name in trap.parameters])
    what = f"combinations of {names}" if len(trap.parameters) > 1 else f"endless values of {names}"
    where = "" if trap.prefix == "/" else f" under {trap.prefix}"
    spent = f"{amount} its {count(total, 'request')}"
    return f"{_name(visitor)} spent {spent} on {what}{where}, such as {quote(trap.urls[0])}"


def _ways_to_close(trap: Trap, token: str, robots: RobotsFile, source: Source | None) -> Iterator[Advice]:
    """Rules that block most of the trap, and spare the pages around it."""
    heading, file = robots.heading_for(token), source.label if source else "robots.txt"
    for patterns in map(tuple, trap.remedies):
        if heading:
            place = f"to the group at {file}:{robots.place(heading)}" if source else "to robots.txt"
            advice = Advice("", AddRule("Disallow", patterns, last_line(robots.groups_for(token)[0]), place))
        else:
            advice = Advice(f"in {file}, ", AddGroup(("*" if "*" in chain(token) else token,), patterns))
        rules = RobotsFile(apply(robots.literal, advice.edits(robots))).rules_for(token)
        closed = sum(not rules.allows(url) for url in trap.urls)
        if closed >= _ENOUGH * len(trap.urls) and all(map(rules.allows, trap.spared)):
            yield advice._replace(after=f"; also {_UNLINK}", states_proof=True)


@_log_rule("fake-crawler", WARNING, bad=_example(("203.0.113.7", "/", 200)))
def fake_crawler(crawl: Crawl) -> Iterator[Problem]:
    """Requests claim a crawler's name from outside its operator's ranges, and are let in.

    Scrapers and scanners borrow the name to pass a firewall. The rule needs `--ranges`. Where no request at all
    comes from the ranges, a proxy may hide the addresses, and no one is accused.
    """
    # A rare name such as Googlebot-News is weighed with its operator's others.
    by_operator: dict[Verifier, list[Visitor]] = defaultdict(list)
    for visitor in crawl.visitors:
        if visitor.verifier:
            by_operator[visitor.verifier].append(visitor)
    least = 1 if crawl.lines <= _SMALL_LOG else _FAKE_LEAST
    for verifier, visitors in by_operator.items():
        let_in = sum(visitor.impostors.let_in for visitor in visitors)
        if let_in >= min(max(least, _FAKE_SHARE * sum(visitor.requests for visitor in visitors)), _FAKE_MANY):
            yield _impostors(verifier, visitors, let_in)


def _impostors(verifier: "Verifier", visitors: list[Visitor], let_in: int) -> Problem:
    claims = sum(visitor.requests for visitor in visitors)
    faked = [visitor for visitor in visitors if visitor.impostors.let_in]
    faked.sort(key=lambda visitor: -visitor.impostors.let_in)
    networks = sum((visitor.impostors.networks for visitor in faked), Counter[str]())
    sources = f"from {join([network for network, _ in networks.most_common(_EXAMPLES)])}"
    if len(networks) > _EXAMPLES:
        sources = f"most often {sources}"
    lists = join(
        [
            f"{ranges.label} (of {ranges.created})" if ranges.created else ranges.label
            for ranges in verifier.lists
        ]
    )
    assert faked[0].impostors.first
    return Problem(
        Place(*faked[0].impostors.first),
        f"{let_in:,} of {count(claims, 'request')} in the name of {join([visitor.token for visitor in faked])} "
        f"came from outside its ranges and {'was' if let_in == 1 else 'were'} let in, {sources}",
        f"robots.txt cannot stop them; if {lists} is current, refuse the name from any other address",
    )


@_log_rule("crawler-disobeys", NOTICE, bad=_example((_REAL, "/admin", 200)))
def crawler_disobeys(crawl: Crawl) -> Iterator[Problem]:
    """A crawler fetched URLs that today's robots.txt blocks for it.

    The file may be newer than the log. If it is not, only the server or a firewall can keep that crawler out.
    """
    if crawl.source is None:
        return
    by_rule: dict[PathRule, list[tuple[Visitor, Blocked]]] = defaultdict(list)
    for visitor in crawl.visitors:
        tally, known = visitor.real, KNOWN.get(visitor.token.lower())
        is_exempt = known is not None and known.caveat in (IGNORES, MAY_IGNORE)
        if not is_exempt and tally.blocked >= min(_DISOBEYS_SHARE * tally.requests, _DISOBEYS_MANY):
            for rule, blocked in tally.by_rule.items():
                by_rule[rule].append((visitor, blocked))
    for rule, cases in by_rule.items():
        (visitor, blocked), *others = sorted(cases, key=lambda case: -case[1].count)
        urls = join([quote(shorten(url, 60)) for url in blocked.examples[:2]])
        if len(blocked.examples) > 1:
            urls = f"URLs such as {urls}"
        yield Problem(
            rule.line.span,
            f"{_name(visitor)} made {count(blocked.count, 'request')} that this line blocks, the last on "
            f"{date_text(blocked.last)}, for {urls}{_so_did([other for other, _ in others])}",
            "the line may be newer than the log; if it is not, only the server or a firewall can stop them",
            variant=crawl.source.decided(),
        )

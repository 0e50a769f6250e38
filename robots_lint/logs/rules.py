"""The rules on access logs. Crawlers that meet the same problem share one finding."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from robots_lint.engine.advice import AddGroup, AddRule, Advice, apply, last_line
from robots_lint.engine.findings import NOTICE, WARNING
from robots_lint.engine.problem import Place, Problem
from robots_lint.engine.registry import Rule
from robots_lint.logs.by_crawler import LoggedCrawler, by_importance
from robots_lint.logs.counts import NOT_FOUND, REDIRECTS, BlockedRequests
from robots_lint.logs.refusals import Outage, on_missing_robots, on_pages, on_robots
from robots_lint.logs.requests import NO_STATUS
from robots_lint.logs.times import DAY, date_text, time_text
from robots_lint.logs.traps import Trap, find_trap
from robots_lint.protocol.crawlers import IGNORES, KNOWN, MAY_IGNORE, chain
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.urls import without_values
from robots_lint.sources.source import Language, Source
from robots_lint.text import count, join, quote, shorten

if TYPE_CHECKING:
    from robots_lint.logs.addresses import Verifier

# A few impostors come to every site, and a crawler obeys its copy of robots.txt for a day.
_FAKE_SHARE, _FAKE_LEAST, _FAKE_MANY = 0.05, 3, 1000
_DISOBEYS_SHARE, _DISOBEYS_MANY = 0.01, 100
_SMALL_LOG = 100  # lines; here a single impostor counts
_LONGEST_FINDING = 299  # message and help together
_ENOUGH = 0.8  # of a trap's URLs, for a Disallow to be worth offering
_REAL = "192.0.2.1"  # Googlebot's address in the examples
# The others fetch what people share or ask for, and follow no links.
_FOLLOWS_LINKS = ("search", "ai-search", "ai-training")


class Crawl(NamedTuple):
    """What the logs show."""

    crawlers: Sequence[LoggedCrawler]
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


def _name(crawler: LoggedCrawler) -> str:
    return crawler.token if crawler.is_verified else f"{crawler.token} (unverified)"


def _so_did(others: Sequence[LoggedCrawler]) -> str:
    if len(others) > 2:
        return f"so did {len(others)} more crawlers"
    return f"so did {join([crawler.token for crawler in others])}" if others else ""


def _with_details(message: str, details: Sequence[str], advice: str) -> str:
    """Adds those that keep the finding short. The tables and the JSON have the rest."""
    for detail in details:
        longer = f"{message}; {detail}"
        if detail and len(longer) + len(advice) <= _LONGEST_FINDING:
            message = longer
    return message


def _quote_url(url: str) -> str:
    return quote(without_values(url), 50)


@_log_rule("crawler-refused", WARNING, bad=_example((_REAL, "/robots.txt", 503)))
def crawler_refused(crawl: Crawl) -> Iterator[Problem]:
    """A crawler is turned away from a large share of allowed URLs, or does not get robots.txt.

    A firewall or a rate limit can turn away a crawler that robots.txt lets in. Any error status counts, and so
    does a closed connection. 404, 202 and temporary redirects count if the crawler gets nearly nothing else.
    After a day or two, pages leave the index. A 404 for robots.txt is a notice, unless the repository's file has rules.
    """
    has_rules = any(crawler.rules and crawler.rules.rules for crawler in crawl.crawlers)
    for find in (on_robots, on_missing_robots, on_pages):
        cases = [
            (crawler, outages) for crawler in by_importance(crawl.crawlers) if (outages := find(crawler))
        ]
        while cases:
            (crawler, outages), *cases = cases
            worst = max(outages, key=lambda outage: outage.refused)
            alike = [other for other, own in cases if all(_is_alike(outage, worst) for outage in own)]
            cases = [case for case in cases if case[0] not in alike]
            is_robots = find is not on_pages
            details = [
                _so_did(alike),
                "" if worst.is_ongoing else "later days are fine",
                f"it happened {count(len(outages) - 1, 'more time')}" if len(outages) > 1 else "",
                "" if is_robots else f"the first was {_quote_url(worst.urls[0])}",
            ]
            message = _refusal(crawler, worst, is_robots) + _effect(crawler, worst.status, is_robots)
            advice = _advice(worst.status, is_robots)
            is_harmless = find is on_missing_robots and not has_rules
            yield Problem(
                Place(*worst.place), _with_details(message, details, advice), advice, minor=is_harmless
            )


def _is_alike(outage: Outage, other: Outage) -> bool:
    return outage.status == other.status and not set(outage.days).isdisjoint(other.days)


def _refusal(crawler: LoggedCrawler, outage: Outage, is_robots: bool) -> str:
    status = "no answer" if outage.status == NO_STATUS else outage.status
    if not outage.is_one_status:
        status = f"mostly {status}"
    what = "allowed URLs" if crawler.rules else "pages"
    if is_robots:
        what = "/robots.txt"
    share = f"{outage.refused:,} of {count(outage.asked, 'request')} for {what}"
    start = f"{time_text(outage.start)} UTC"
    when = f"in {_duration(outage.minutes)} from {start}" if outage.refused > 1 else f"at {start}"
    return f"{_name(crawler)} got {status} on {share} {when}"


def _duration(minutes: int) -> str:
    if minutes >= 2 * DAY:
        return count(round(minutes / DAY), "day")
    return count(round(minutes / 60), "hour") if minutes >= 120 else count(max(minutes, 1), "minute")


def _effect(crawler: LoggedCrawler, status: str, is_robots: bool) -> str:
    if not is_robots:
        return ", so it can drop those pages" if crawler.purpose == "search" else ""
    # Google reads any other 4xx as a site without a robots.txt. Nothing is sent for nginx's 444 and 499.
    if status.startswith("4") and status not in ("429", "444", "499"):
        return ", so it crawls with no rules"
    return ", so it stops crawling the site"


def _advice(status: str, is_robots: bool) -> str:
    if status in NOT_FOUND and is_robots:
        return "the site has no robots.txt; deploy one"
    if status in NOT_FOUND or status in REDIRECTS:
        return "look for a bot filter, a login or a broken route"
    if status == "429":
        return "exempt it from the rate limit"
    if status.startswith("5") or status in ("400", "408", "499"):
        return "look in the server's error log for that time"
    return "let it through the firewall, bot filter or login"


@_log_rule(
    "crawl-trap",
    WARNING,
    bad=_example(*((_REAL, f"/shop?size={size}&fit={fit}", 200) for size in "1234" for fit in "abc")),
)
def crawl_trap(crawl: Crawl) -> Iterator[Problem]:
    """Combinations of parameters take a large share of a crawler's requests.

    Filters and session ids make endless URLs of a few pages, and new pages wait behind them. The help suggests
    a Disallow, and checks it against the expectations.
    """
    variant = crawl.source.decided() if crawl.source else None
    robots = variant.robots if variant else RobotsFile(b"User-agent: *\nDisallow:")
    caught: dict[tuple[Advice, ...], list[tuple[LoggedCrawler, Trap]]] = defaultdict(list)
    for crawler in by_importance(crawl.crawlers):
        explores = crawler.purpose in _FOLLOWS_LINKS or (crawler.is_verified and not crawler.purpose)
        if explores and (trap := find_trap(crawler.real)):
            caught[tuple(_ways_to_close(trap, crawler.token, robots, crawl.source))].append((crawler, trap))
    for options, ((crawler, trap), *others) in caught.items():
        # The advice is worded later, and takes up to half of the room.
        details, room = [_so_did([other for other, _ in others])], " " * (_LONGEST_FINDING // 2)
        problem = Problem(Place(*trap.place), _with_details(_trapped(crawler, trap), details, room))
        if not options:
            yield problem._replace(
                help="stop linking to them; no simple Disallow spares the pages around them"
            )
        elif variant:
            yield problem._replace(options=options, variant=variant)
        else:
            yield problem._replace(help=options[0].in_words(Language(), robots))


def _trapped(crawler: LoggedCrawler, trap: Trap) -> str:
    total = crawler.real.requests
    amount = f"{trap.requests:,} of" if trap.is_exact else f"about {trap.requests / total:.0%} of"
    names = join([quote(name, 30) for name in trap.parameters], most=3)
    what = f"combinations of {names}" if len(trap.parameters) > 1 else f"endless values of {names}"
    where = "" if trap.prefix == "/" else f" under {shorten(trap.prefix, 30)}"
    spent = f"{amount} its {count(total, 'request')}"
    return f"{_name(crawler)} spent {spent} on {what}{where}"


def _ways_to_close(trap: Trap, token: str, robots: RobotsFile, source: Source | None) -> Iterator[Advice]:
    """Rules that block most of the trap, and spare the pages around it."""
    heading, file = robots.heading_for(token), source.label if source else "robots.txt"
    for patterns in map(tuple, trap.disallows):
        if heading:
            place = f"to the group at {file}:{robots.place(heading)}" if source else "to robots.txt"
            advice = Advice("", AddRule("Disallow", patterns, last_line(robots.groups_for(token)[0]), place))
        else:
            advice = Advice(f"in {file}, ", AddGroup(("*" if "*" in chain(token) else token,), patterns))
        rules = RobotsFile(apply(robots.literal, advice.edits(robots))).rules_for(token)
        closed = sum(not rules.allows(url) for url in trap.urls)
        if closed >= _ENOUGH * len(trap.urls) and all(map(rules.allows, trap.spared)):
            yield advice._replace(states_proof=True)


@_log_rule("fake-crawler", WARNING, bad=_example(("203.0.113.7", "/", 200)))
def fake_crawler(crawl: Crawl) -> Iterator[Problem]:
    """Requests claim a crawler's name from outside its operator's ranges, and are let in.

    Scrapers and scanners borrow the name to pass a firewall. The rule needs `--ranges`. A request is not reported
    if it could be the real crawler behind a proxy. Nothing is reported if no request comes from the ranges.
    """
    # A rare name such as Googlebot-News is weighed with its operator's others.
    by_operator: dict[Verifier, list[LoggedCrawler]] = defaultdict(list)
    for crawler in crawl.crawlers:
        if crawler.verifier:
            by_operator[crawler.verifier].append(crawler)
    least = 1 if crawl.lines <= _SMALL_LOG else _FAKE_LEAST
    for verifier, crawlers in by_operator.items():
        let_in = sum(crawler.impostors.let_in for crawler in crawlers)
        if let_in >= min(max(least, _FAKE_SHARE * sum(crawler.requests for crawler in crawlers)), _FAKE_MANY):
            yield _impostors(verifier, crawlers, let_in)


def _impostors(verifier: "Verifier", crawlers: list[LoggedCrawler], let_in: int) -> Problem:
    claims = sum(crawler.requests for crawler in crawlers)
    most_faked = max(crawlers, key=lambda crawler: crawler.impostors.let_in)
    networks = sum((crawler.impostors.networks for crawler in crawlers), Counter[str]())
    sources = join([network for network, _ in networks.most_common()], most=2)
    message = (
        f"{let_in:,} of {count(claims, 'request')} as {most_faked.token} came from outside its ranges "
        f"and {'was' if let_in == 1 else 'were'} let in, from {sources}"
    )
    # A proxy that the log does not show looks the same, so blocking is never advised without this check.
    advice = "if that is your proxy or CDN, name it with --trusted-proxy; if not, block it at the firewall"
    dates = [f"the list is from {ranges.created}" for ranges in verifier.lists if ranges.created]
    assert most_faked.impostors.first
    return Problem(
        Place(*most_faked.impostors.first), _with_details(message, sorted(dates)[:1], advice), advice
    )


@_log_rule("crawler-disobeys", NOTICE, bad=_example((_REAL, "/admin", 200)))
def crawler_disobeys(crawl: Crawl) -> Iterator[Problem]:
    """A crawler fetched URLs that today's robots.txt blocks for it.

    The file can be newer than the log. If it is not, only the server or a firewall can keep that crawler out.
    """
    if crawl.source is None:
        return
    by_rule: dict[PathRule, list[tuple[LoggedCrawler, BlockedRequests]]] = defaultdict(list)
    for crawler in crawl.crawlers:
        counts, known = crawler.real, KNOWN.get(crawler.token.lower())
        is_exempt = known is not None and known.caveat in (IGNORES, MAY_IGNORE)
        if not is_exempt and counts.blocked.requests >= min(
            _DISOBEYS_SHARE * counts.requests, _DISOBEYS_MANY
        ):
            for rule, blocked in counts.by_rule.items():
                by_rule[rule].append((crawler, blocked))
    for rule, cases in by_rule.items():
        (crawler, blocked), *others = sorted(cases, key=lambda case: -case[1].count)
        message = (
            f"{_name(crawler)} made {count(blocked.count, 'request')} that this line blocks, such as "
            f"{_quote_url(blocked.example)}, the last on {date_text(blocked.last)}"
        )
        advice = "if the line is older than that, only the server or a firewall can stop them"
        message = _with_details(message, [_so_did([other for other, _ in others])], advice)
        yield Problem(rule.line.span, message, advice, variant=crawl.source.decided())

"""From crawlers' tallies to findings. Crawlers that meet the same fault share one finding."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from robots_lint.logs.census import Visitor, by_weight
from robots_lint.logs.ranges import Verifier
from robots_lint.logs.refusals import Spell, on_pages, on_robots
from robots_lint.logs.tally import Blocked, Place
from robots_lint.logs.times import DAY, date_text, time_text
from robots_lint.logs.traps import Trap, find_trap
from robots_lint.protocol.crawlers import IGNORES, KNOWN, MAY_IGNORE
from robots_lint.protocol.patterns import PathRule
from robots_lint.rules.registry import Problem
from robots_lint.text import count, join, quote, shorten

# A few impostors come to every site, and a crawler obeys its copy of robots.txt for a day.
_FAKE_SHARE, _FAKE_LEAST, _FAKE_MANY = 0.05, 3, 1000
_DISOBEYS_SHARE, _DISOBEYS_MANY = 0.01, 100
_SMALL_LOG = 100  # lines; here a single impostor counts
_EXAMPLES = 3
# The others fetch what people share or ask for, and follow no links.
_FOLLOWS_LINKS = ("search", "ai-search", "ai-training")


class Spot(NamedTuple):
    """A finding that no line of robots.txt causes, so that it stands on the log."""

    rule: str
    place: Place
    message: str
    help: str


def _name(visitor: Visitor) -> str:
    return visitor.token if visitor.verified.requests else f"{visitor.token} (unverified)"


def _too(others: Sequence[Visitor], verb: str) -> str:
    return f"; so {verb} {join([each.token for each in others])}" if others else ""


def refusals(visitors: Sequence[Visitor]) -> Iterator[Spot]:
    for find, is_robots in ((on_robots, True), (on_pages, False)):
        cases = [(visitor, spells) for visitor in by_weight(visitors) if (spells := find(visitor))]
        while cases:
            (visitor, spells), *cases = cases
            worst = max(spells, key=lambda each: each.refused)
            alike = [each for each, own in cases if all(_is_alike(spell, worst) for spell in own)]
            cases = [case for case in cases if case[0] not in alike]
            message = _refusal(visitor, worst, is_robots) + _too(alike, "did")
            if len(spells) > 1:
                message += f"; it happened {count(len(spells) - 1, 'more time')}"
            advice = f"{_cost(visitor, worst, is_robots)}{_cure(visitor, worst)}"
            yield Spot("crawler-refused", worst.place, message, advice)


def _is_alike(spell: Spell, other: Spell) -> bool:
    return spell.status == other.status and not set(spell.days).isdisjoint(other.days)


def _refusal(visitor: Visitor, spell: Spell, is_robots: bool) -> str:
    status = spell.status if spell.is_one_status else f"{spell.status} and other refusals"
    what = "/robots.txt" if is_robots else "allowed URLs" if visitor.rules else "pages"
    share = f"{spell.refused:,} of {count(spell.asked, 'request')} for {what}"
    start = f"{time_text(spell.start)} UTC"
    when = f"for {_duration(spell.minutes)} from {start}" if spell.refused > 1 else f"at {start}"
    example = "" if is_robots else f", such as {quote(spell.urls[0])},"
    return f"{_name(visitor)} got {status} on {share}{example} {when}"


def _duration(minutes: int) -> str:
    if minutes >= 2 * DAY:
        return count(round(minutes / DAY), "day")
    return count(round(minutes / 60), "hour") if minutes >= 120 else count(max(minutes, 1), "minute")


def _cost(visitor: Visitor, spell: Spell, is_robots: bool) -> str:
    is_denial = spell.status in ("401", "403")
    if is_robots:
        return (
            "crawlers take that for a site with no rules; "
            if is_denial
            else "crawlers stop fetching the whole site while robots.txt fails; "
        )
    if visitor.job != "search":
        return ""
    if is_denial:
        return "search engines drop pages that answer so; "
    is_long = spell.minutes >= DAY
    return (
        "after this long, pages may leave the index; "
        if is_long
        else "past a day or two, pages leave the index; "
    )


def _cure(visitor: Visitor, spell: Spell) -> str:
    if spell.status in ("401", "403"):
        cure = "let it through the firewall or login, or disallow it in robots.txt if that is meant"
    elif spell.status == "429":
        cure = "exempt it from the rate limit"
    else:
        cure = "look in the server's error log for that time"
    if not spell.is_ongoing:
        cure += " (later days are fine)"
    return cure + ("" if visitor.verifier else "; --ranges shows whether it was the real crawler")


def traps(visitors: Sequence[Visitor], advise: Callable[[Trap, str], str]) -> Iterator[Spot]:
    caught: dict[str, list[tuple[Visitor, Trap]]] = defaultdict(list)
    for visitor in by_weight(visitors):
        explores = visitor.job in _FOLLOWS_LINKS or (visitor.verified.requests and not visitor.job)
        if explores and (trap := find_trap(visitor.real)):
            caught[advise(trap, visitor.token)].append((visitor, trap))
    for advice, ((visitor, trap), *others) in caught.items():
        total = visitor.real.requests
        amount = f"{trap.requests:,} of" if trap.is_exact else f"about {trap.requests / total:.0%} of"
        names = join([quote(shorten(name, 40)) for name in trap.parameters])
        what = f"combinations of {names}" if len(trap.parameters) > 1 else f"endless values of {names}"
        where = "" if trap.prefix == "/" else f" under {trap.prefix}"
        message = (
            f"{_name(visitor)} spent {amount} its {count(total, 'request')} on {what}{where}, "
            f"such as {quote(trap.urls[0])}{_too([each for each, _ in others], 'did')}"
        )
        yield Spot("crawl-trap", trap.place, message, advice)


def fakes(visitors: Sequence[Visitor], lines: int) -> Iterator[Spot]:
    """One finding an operator: a rare name such as Googlebot-News is weighed with its kin."""
    by_operator: dict[Verifier, list[Visitor]] = defaultdict(list)
    for visitor in visitors:
        if visitor.verifier:
            by_operator[visitor.verifier].append(visitor)
    for verifier, kin in by_operator.items():
        let_in, claims = sum(each.impostors.let_in for each in kin), sum(each.requests for each in kin)
        least = 1 if lines <= _SMALL_LOG else _FAKE_LEAST
        if let_in < min(max(least, _FAKE_SHARE * claims), _FAKE_MANY):
            continue
        posed = sorted(
            (each for each in kin if each.impostors.let_in), key=lambda each: -each.impostors.let_in
        )
        networks = sum((each.impostors.networks for each in posed), Counter[str]())
        sources = join([network for network, _ in networks.most_common(_EXAMPLES)])
        message = (
            f"{let_in:,} of {count(claims, 'request')} in the name of {join([each.token for each in posed])} "
            f"came from outside its ranges and {'was' if let_in == 1 else 'were'} let in, "
            f"{'most often ' * (len(networks) > _EXAMPLES)}from {sources}"
        )
        lists = join([each.label + f" (of {each.made})" * bool(each.made) for each in verifier.lists])
        advice = f"robots.txt cannot stop them; if {lists} is current, refuse the name from any other address"
        assert posed[0].impostors.first
        yield Spot("fake-crawler", posed[0].impostors.first, message, advice)


def disobedience(visitors: Sequence[Visitor]) -> Iterator[Problem]:
    by_rule: dict[PathRule, list[tuple[Visitor, Blocked]]] = defaultdict(list)
    for visitor in visitors:
        tally, known = visitor.real, KNOWN.get(visitor.token.lower())
        is_exempt = known is not None and known.caveat in (IGNORES, MAY_IGNORE)
        if not is_exempt and tally.blocked >= min(_DISOBEYS_SHARE * tally.requests, _DISOBEYS_MANY):
            for rule, blocked in tally.by_rule.items():
                by_rule[rule].append((visitor, blocked))
    for rule, cases in by_rule.items():
        (visitor, blocked), *others = sorted(cases, key=lambda case: -case[1].count)
        message = (
            f"{_name(visitor)} made {count(blocked.count, 'request')} that this line blocks, the last on "
            f"{date_text(blocked.last)}, for {'URLs such as ' * (len(blocked.examples) > 1)}"
            f"{join([quote(shorten(url, 60)) for url in blocked.examples[:2]])}"
        )
        yield Problem(
            rule.line.span,
            message + _too([each for each, _ in others], "did"),
            "the line may be newer than the log; if it is not, only the server or a firewall can stop them",
        )

"""Rules about the name on a User-agent line."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import mean_the_same
from robots_lint.engine.advice import Advice, Edit, Fix, rewrite, spell
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.intent import BRANDS, is_known, meant_by, spelling
from robots_lint.protocol.lines import Line
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import DEVICE_TOKENS, is_token, named_by, near_miss
from robots_lint.text import decode, encode, join, quote

_NAME_RULES = ("agent-has-space", "device-agent", "misspelled-agent", "brand-agent")
_FILLERS = (b"bot", b"crawler", b"spider")
_LOOK_IT_UP = "use the robots.txt name from the crawler's documentation"
_BLOCK_LIST = 10  # User-agent lines in groups that block everything
_MOST_GROUPS = 10  # with the same wrong name
# Operators with a second token, so that only the author knows which one a brand means.
_TRAINS_FOR = {
    "Applebot": "Applebot-Extended",
    "facebookexternalhit": "Meta-ExternalAgent",
    "ChatGPT-User": "GPTBot",
}


def example(agent: str) -> str:
    return f"User-agent: {agent}\nDisallow: /photos/"


def name_on(line: Line) -> str:
    return next(iter(named_by(line.value)), "")


def _reading(line: Line) -> str:
    names = named_by(line.value)
    if len(names) == 1 and not names[0][0].isdigit():
        return f"Google reads it as {quote(names[0])}"
    return f"only {quote(names[0])} counts" if names else "crawlers find no name in it"


class _Stakes:
    """Whether it makes any difference to a crawler that it does not obey a group."""

    def __init__(self, file: RobotsText) -> None:
        self._file, self._budget = file, file.budget()
        self._known: dict[tuple[Group, str], bool] = {}
        bans = [group for group in file.robots.groups if [line.value for line in group.rule_lines] == [b"/"]]
        self._block_list = set(bans) if sum(len(group.agents) for group in bans) >= _BLOCK_LIST else set()

    def missed(self, line: Line, tokens: list[str]) -> list[str]:
        """Shared block lists carry variant spellings beside the right one, on purpose."""
        group, named = self._file.group_of[line.number], self._file.robots.by_token
        wanted = (
            token for token in tokens if token.lower() not in named and not _matches_loosely(token, line)
        )
        return [token for token in wanted if self.matters(group, token)]

    def matters(self, group: Group, token: str) -> bool:
        if (group, token) not in self._known:
            self._known[group, token] = self._differs(group, token, self._budget.share(QUESTION_STEPS))
        return self._known[group, token]

    def _differs(self, group: Group, token: str, budget: Budget) -> bool:
        robots = self._file.robots
        if group in robots.groups_for(token):
            return False
        # A pasted block list that misses a search engine does the site no harm.
        if group in self._block_list and crawlers.may_be_search(token):
            return False
        # A group that only lets a crawler in is not missed while the site is open to it.
        only_allows = group.body == group.rule_lines and all(rule.allow for rule in group.rules)
        if self._file.comparable and only_allows and group.body and robots.rules_for(token).allows("/"):
            return False
        if not self._file.comparable or (
            len(group.body) > len(group.rule_lines) and not crawlers.ignores_delays(token)
        ):
            return True
        try:
            return not mean_the_same(robots.rules_of((group,)), robots.rules_for(token), budget)
        except Undecided:
            return True


def _matches_loosely(token: str, line: Line) -> bool:
    """Yahoo documents that its crawler obeys any name that contains its own, as `Yahoo! Slurp` does."""
    return token == "Slurp" and b"slurp" in line.value.lower()


def _so_missed(missed: list[str]) -> str:
    if not missed:
        return ""
    return f", so {join(missed, most=3)} {'does' if len(missed) == 1 else 'do'} not obey this group"


def _naming(file: RobotsText, line: Line, tokens: list[str]) -> tuple[str, Fix | None]:
    """How to make a line name these tokens. No fix blocks a search crawler or opens what `*` blocks."""
    advice, fix = f"write {quote(tokens[0])}", rewrite(line.value_span, tokens[0])
    if len(tokens) > 1:
        lines = file.newline.join(line.name + b": " + encode(token) for token in tokens)
        advice, fix = file.language.one_agent_each, Fix(False, "split the line", (Edit(*line.span, lines),))
    groups = tuple(islice(file.groups_by_value[line.value], _MOST_GROUPS))
    rules = file.robots.rules_of(groups)
    if len(groups) > 1:
        advice += " in each of its groups"
    gained = [token for token in tokens if token.lower() not in file.robots.by_token]
    if not rules.allows("/") and (engines := list(filter(crawlers.may_be_search, gained))):
        return f"{advice}, if you do want to block the site for {join(engines, most=3)}", None
    if gained and any(map(rules.allows, file.shared_urls)):
        return f'{advice}, and copy into this group the rules from "*" that should also apply', None
    return advice, fix


@rule("empty-agent", ERROR, bad="User-agent:\nDisallow: /photos/", good=example("*"))
def empty_agent(file: RobotsText) -> Iterator[Problem]:
    """A User-agent line has no value.

    No crawler matches it, so the rules below it apply to nobody. It is a notice where the group has other
    names.
    """
    for line in file.agents:
        if line in file.wrapped:
            message = "the name is on the next line, so crawlers do not see it"
            yield Problem(line.span, message, "join the two lines", file.unwrapping(line))
        elif not line.value:
            advice = f"write {spell(file.language, 'User-agent', '*')} if the rules are for all crawlers"
            for_all = Fix(False, 'write "*"', (Edit(line.content_end, line.content_end, b" *"),))
            yield Problem(
                line.span,
                "this User-agent line is empty, so no crawler matches it",
                "name the crawler that the rules are for",
                minor=any(agent.value for agent in file.group_of[line.number].agents),
                options=[Advice(advice, for_all, by_hand=True)],
            )


class _BadName(NamedTuple):
    what: str
    advice: str = _LOOK_IT_UP


_HEADER = _BadName("is a full User-Agent header, not a name")
_LIST = _BadName("is a list, but a line takes one name")
_VERSION = _BadName("has a version, which some crawlers do not match", "remove the version")
_WILDCARD = _BadName("has a wildcard, which names do not support", "name each crawler in full")
_NO_TOKEN = _BadName("is not a valid name", 'write only the name, in letters, "-" and "_"')


def _why_bad(value: str, name: str) -> _BadName | None:
    rest = value[len(name) :]
    if not rest:
        return None
    if "(" in value and ("/" in value or ";" in value):
        return _HEADER
    if "," in value or ";" in rest.rstrip(";") or "|" in value:
        return _LIST
    if name and name != "*" and re.fullmatch(r"/ ?[vV]?[\d.x]*\w{0,2}\*?", rest):
        return _VERSION
    if "*" in rest and name != "*" and (name or rest[1:2].isalpha()):
        return _WILDCARD
    if not name or (rest[0] == "/" and " " not in rest) or rest in (";", ":"):
        return _NO_TOKEN
    return None


@rule(
    "invalid-agent",
    WARNING,
    bad=example("Googlebot, Bingbot"),
    good="User-agent: Googlebot\n" + example("Bingbot"),
    hides=_NAME_RULES,
)
def invalid_agent(file: RobotsText) -> Iterator[Problem]:
    """A User-agent value has a version or a wildcard, or is a list or a full header.

    The value must be one crawler name, such as `Googlebot`. Google reads up to the first character that a
    name cannot contain. Other crawlers can compare the whole value and find no match. Digits and dots, as in
    `MJ12bot`, are fine. It is a warning where a known crawler misses the group because of this. Otherwise it
    is a notice, as it is for a search crawler in a long block list.
    """
    stakes = _Stakes(file)
    for line in file.agents:
        value, name = decode(line.value), name_on(line)
        if fault := _why_bad(value, name):
            meant = meant_by(value)
            missed = stakes.missed(line, meant)
            advice, fix = _correction(file, line, fault, meant, missed)
            # In a plain list of names, an unknown one is as surely missed as any other.
            minor = not missed and not (fault == _LIST and _has_unknown_names(value))
            message = f"{quote(value, 60)} {fault.what}; {_reading(line)}{_so_missed(missed)}"
            yield Problem(
                line.value_span,
                message,
                advice,
                fix,
                minor=minor,
                merge_key=("token", bool(fix) if minor else value),
            )


def _items(value: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;|]", value) if item.strip()]


def _has_unknown_names(value: str) -> bool:
    return all(map(is_token, _items(value))) and not all(map(is_known, _items(value)))


def _correction(
    file: RobotsText, line: Line, fault: _BadName, meant: list[str], missed: list[str]
) -> tuple[str, Fix | None]:
    value, name = decode(line.value), name_on(line)
    if fault == _LIST:
        items = _items(value)
        if items and all(map(is_token, items)):
            return _naming(file, line, items)
        return file.language.one_agent_each, None
    if len(meant) == 1 and missed:
        return _naming(file, line, meant)
    if (
        fault == _VERSION
        and file.group_of[line.number].tokens[name.lower()].value.lower() == name.lower().encode()
    ):
        return f"remove this {file.language.entry}", Fix(True, "remove the line", (file.removal(line),))
    if (fault == _VERSION or value == name + "*") and name and name.lower() not in DEVICE_TOKENS:
        return f"write {quote(name)}", rewrite(line.value_span, name, safe=True)
    return fault.advice, None


@rule(
    "agent-has-space",
    WARNING,
    bad=example("Googlebot Image"),
    good=example("Googlebot-Image"),
    hides=_NAME_RULES,
)
def agent_has_space(file: RobotsText) -> Iterator[Problem]:
    """A User-agent name contains a space.

    Google reads only the first word, so a group for `Googlebot Image` applies to Googlebot itself. It is a
    warning where a known crawler gets the wrong group because of this. Otherwise it is a notice, because some
    crawlers do have such a name.
    """
    stakes = _Stakes(file)
    for line in file.agents:
        value, name = " ".join(decode(line.value).split()), name_on(line)
        if len(line.value.split()) < 2:
            continue
        meant = meant_by(value)
        hit = _is_hit(file, line, meant)
        missed = [] if hit else stakes.missed(line, meant)
        effect, fix = _so_missed(missed), None
        if hit and name == "*":
            effect = ", so the group applies to every crawler"
        elif hit:
            effect = f", so the group applies to {spelling(name)} itself"
        elif _matches_loosely("".join(meant), line):
            effect = ", although Slurp itself accepts it"
        if value.lower().replace(" ", "-") in DEVICE_TOKENS:
            advice = "remove the name; robots.txt cannot tell Google's mobile and desktop crawlers apart"
        elif name == "*":
            advice = file.language.one_agent_each
        elif len(meant) == len(value.split()) or (len(meant) == 1 and meant[0].lower() != name.lower()):
            advice, fix = _naming(file, line, meant)
        else:
            advice = "use the crawler's one-word name, unless its documentation gives this one"
        minor = not (hit or missed)
        message = f"{quote(line.value, 60)} has a space; {_reading(line)}{effect}"
        yield Problem(
            line.value_span,
            message,
            advice,
            None if minor else fix,
            minor=minor,
            merge_key="space" if minor else None,
        )


def _is_hit(file: RobotsText, line: Line, meant: list[str]) -> bool:
    """Whether the first word brings a crawler under the group that the whole name was not meant for."""
    name, group = name_on(line), file.group_of[line.number]
    if name != "*" and not is_known(name):
        return False
    rest = line.value[len(name) :]
    is_remark = not re.search(rb"[A-Za-z]{2}", rest) or rest.lower().strip() in _FILLERS
    is_one_of_several = len(meant) == len(line.value.split())
    return not (is_remark or is_one_of_several) and all(
        agent.value.lower() != name.lower().encode() for agent in group.agents
    )


def _wrong_names(file: RobotsText, is_brand: bool) -> Iterator[tuple[Line, str, bool]]:
    """Lines with a name that is no known crawler's, each with the token meant, and whether that one is missed."""
    stakes = _Stakes(file)
    for line in file.agents:
        names = named_by(line.value)
        if names and is_token(decode(line.value)) and not any(map(is_known, names)):
            meant = BRANDS.get(names[0].lower()) if is_brand else near_miss(names[0])
            if meant and meant.lower() not in file.group_of[line.number].tokens:
                yield line, meant, stakes.matters(file.group_of[line.number], meant)


@rule(
    "misspelled-agent", WARNING, bad=example("Googelbot"), good=example("Googlebot"), hides=("brand-agent",)
)
def misspelled_agent(file: RobotsText) -> Iterator[Problem]:
    """A User-agent name looks like a typo of a known crawler's name.

    Crawlers match their name exactly, apart from letter case. Names that are simply unknown are not reported.
    It is a notice where the crawler gets the same rules anyway, or the group only allows a site that is open.
    """
    for line, meant, is_missed in _wrong_names(file, is_brand=False):
        message = f"{quote(line.value)} looks like a typo, so {meant} does not obey this group"
        yield Problem(line.value_span, message, *_naming(file, line, [meant]), minor=not is_missed)


@rule("brand-agent", WARNING, bad=example("Baidu"), good=example("Baiduspider"))
def brand_agent(file: RobotsText) -> Iterator[Problem]:
    """A User-agent line names a company or a product instead of its crawler.

    No crawler uses the name `Google`, `Baidu` or `semrush`. It is not reported where the file also names the
    crawler. It is a notice where the crawler gets the same rules anyway, where the group only allows a site
    that is open, and for a search crawler in a long block list.
    """
    for line, meant, is_missed in _wrong_names(file, is_brand=True):
        if meant.lower() not in file.robots.by_token:
            message = (
                f"{quote(line.value)} is a brand, not a crawler's name, so {meant} does not obey this group"
            )
            advice, fix = _naming(file, line, [meant])
            if trainer := _TRAINS_FOR.get(meant):
                advice += f', or "{trainer}" if the rules are only about AI training'
            yield Problem(line.value_span, message, advice, None if trainer else fix, minor=not is_missed)

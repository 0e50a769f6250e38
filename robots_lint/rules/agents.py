"""Rules about the name on a User-agent line."""

import re
from collections.abc import Iterator

from robots_lint.protocol import crawlers
from robots_lint.protocol.crawlers import Crawler
from robots_lint.protocol.lines import Line
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import DEVICE_TOKENS, header_token, is_token, named_by, near_miss
from robots_lint.rules.context import Context, rewrite
from robots_lint.rules.findings import ERROR, NOTICE, WARNING, Fix
from robots_lint.rules.registry import Problem, rule
from robots_lint.text import decode, quote

_NAME_RULES = ("agent-has-space", "device-agent", "misspelled-agent")


def _example(agent: str) -> str:
    return f"User-agent: {agent}\nDisallow: /photos/"


def _name(line: Line) -> str:
    return next(iter(named_by(line.value)), "")


def _reading(line: Line) -> str:
    names = named_by(line.value)
    if len(names) == 1 and not names[0][0].isdigit():
        return f"Google reads it as {quote(names[0])}"
    return f"only {quote(names[0])} counts" if names else "Google finds no name in it"


def _after_the_bare_name(group: Group) -> list[Line]:
    """The lines that only add a version to a name which the group already has."""
    bare = {line.value.lower() for line in group.agents}
    return [
        line for line in group.agents if b"/" in line.value and line.value.lower().partition(b"/")[0] in bare
    ]


@rule("empty-agent", ERROR, bad="User-agent:\nDisallow: /photos/", good=_example("*"))
def empty_agent(file: Context) -> Iterator[Problem]:
    """A User-agent line has no value.

    It names no crawler, so it brings nobody under the rules below it.
    """
    for line in file.agents:
        if not line.value:
            yield Problem(
                line.span,
                "this User-agent line names no crawler, so it brings nobody under the rules below",
                'write "User-agent: *" for all crawlers, or name one',
            )


@rule("invalid-agent", WARNING, bad=_example("Googlebot/2.1"), good=_example("Googlebot"), hides=_NAME_RULES)
def invalid_agent(file: Context) -> Iterator[Problem]:
    """A User-agent value is a version, a wildcard, a list or a whole header.

    The value should be one product token. Google reads up to the first character that no token has;
    other crawlers compare the whole value and find no match. Digits and dots, as in `MJ12bot`, are fine.
    """
    repeated = {line for group in file.robots.groups for line in _after_the_bare_name(group)}
    for line in file.agents:
        value, name = decode(line.value), _name(line)
        if value == name or not value:
            continue
        rest = value[len(name) :]
        fix = None
        if "(" in value and ("/" in value or ";" in value):
            what, token = "is a whole header, not a token", header_token(value) or ""
            known = token.lower() in crawlers.KNOWN
            advice = f"write {quote(token)}" if known else "write the token from the crawler's documentation"
        elif "," in value or ";" in rest.rstrip(";") or "|" in value:
            what, advice = (
                "is a list, but a line names one crawler",
                "give each crawler its own User-agent line",
            )
        elif name and name != "*" and re.fullmatch(r"/ ?[vV]?[\d.x]*\w{0,2}\*?", rest):
            meant = near_miss(name) or name
            what, advice = "has a version, which some crawlers do not match", f"write {quote(meant)}"
            if line in repeated:
                advice, fix = "remove this line", Fix(True, "remove the line", (file.removal(line),))
            elif name.lower() not in DEVICE_TOKENS:
                fix = rewrite(line.value_span, meant, safe=meant == name)
        elif "*" in rest and name != "*" and (name or rest[1:2].isalpha()):
            what = "has a wildcard, but names are not patterns"
            advice = (
                f"write {quote(name)}" if rest == "*" and name else 'name each crawler in full, or write "*"'
            )
        elif not name or (rest[0] == "/" and " " not in rest) or rest in (";", ":"):
            what, advice = "is no token", 'write "*" alone, or a name alone in letters, "-" and "_"'
        else:
            continue
        yield Problem(line.value_span, f"{quote(value)} {what}; {_reading(line)}", advice, fix)


@rule(
    "agent-has-space",
    WARNING,
    bad=_example("Googlebot Image"),
    good=_example("Googlebot-Image"),
    hides=_NAME_RULES,
)
def agent_has_space(file: Context) -> Iterator[Problem]:
    """A User-agent name has a space.

    Google reads the first word alone, so `Googlebot Image` hits Googlebot itself. A few crawlers do
    document a name with spaces and match it their own way; suppress the finding for those.
    """
    for line in file.agents:
        words = decode(line.value).split()
        if len(line.value.split()) < 2:
            continue
        name = _name(line)
        known = near_miss(" ".join(words)) if name != "*" else None
        if name == "*":
            effect = ", so the group is for every crawler"
        elif name.lower() in crawlers.KNOWN:
            effect = f", so the group hits {crawlers.canonical(name)} itself"
        else:
            effect = ""
        if "-".join(words).lower() in DEVICE_TOKENS:
            advice = 'Google\'s phone and desktop crawlers share the token "Googlebot"; write that, or remove the group'
        elif known:
            advice = f"write {quote(known)}"
        elif name == "*" or all(word.lower() in crawlers.KNOWN for word in words):
            advice = "give each crawler its own User-agent line"
        else:
            advice = (
                "write the crawler's one-word token; if it documents this very name, suppress this finding"
            )
        yield Problem(
            line.value_span,
            f"{quote(line.value)} has a space; {_reading(line)}{effect}",
            advice,
            rewrite(line.value_span, known) if known else None,
        )


@rule("device-agent", WARNING, bad=_example("Googlebot-Mobile"), good=_example("Googlebot"))
def device_agent(file: Context) -> Iterator[Problem]:
    """A group is for Google's phone or desktop crawler alone.

    Both obey the token `Googlebot`, and robots.txt cannot tell them apart.
    """
    for line in file.agents:
        if _name(line).lower() in DEVICE_TOKENS:
            yield Problem(
                line.value_span,
                f'no crawler obeys {quote(line.value)}: Google\'s phone and desktop crawlers both obey "Googlebot"',
                'remove the name; rules that are meant for both belong under "User-agent: Googlebot"',
            )


@rule("misspelled-agent", WARNING, bad=_example("Googelbot"), good=_example("Googlebot"))
def misspelled_agent(file: Context) -> Iterator[Problem]:
    """A name is a near miss of a known crawler's.

    Crawlers match their token exactly, apart from letter case. Names that are merely unknown are
    never flagged.
    """
    for group in file.robots.groups:
        for line in group.agents:
            names = named_by(line.value)
            if not is_token(decode(line.value)) or any(name.lower() in crawlers.KNOWN for name in names):
                continue
            known = near_miss(names[0]) if names and file.robots.is_literal(line) else None
            # Shared block lists carry variant spellings beside the right one, on purpose.
            if known and known.lower() not in group.tokens:
                yield Problem(
                    line.value_span,
                    f"{quote(line.value)} looks like {known}, but {known} does not obey this group",
                    f'write "{known}"',
                    rewrite(line.value_span, known),
                )


def _known(file: Context) -> Iterator[tuple[Line, Crawler]]:
    for line in file.agents:
        if crawler := crawlers.KNOWN.get(_name(line).lower()):
            yield line, crawler


@rule("retired-agent", NOTICE, bad=_example("anthropic-ai"), good=_example("ClaudeBot"))
def retired_agent(file: Context) -> Iterator[Problem]:
    """A name belongs to a crawler that its operator has retired.

    The line does no harm, but the operator's current crawler answers to another token.
    """
    for line, crawler in _known(file):
        if crawler.purpose == crawlers.RETIRED:
            yield Problem(
                line.value_span,
                f"{crawler.token} is retired, so no crawler looks for this name",
                f"it was {crawler.note}; make sure that the file has rules for that one",
            )


@rule("agent-ignores-robots", NOTICE, bad=_example("Google-Safety"), good=_example("Googlebot"))
def agent_ignores_robots(file: Context) -> Iterator[Problem]:
    """A name belongs to a crawler that may not obey robots.txt.

    Its operator says so, or it is reported not to obey. Only the server can keep such a crawler out.
    """
    for line, crawler in _known(file):
        if crawler.caveat:
            yield Problem(
                line.value_span,
                f"{crawlers.caveat(crawler.token)}, so this group may not hold it back",
                "to be sure, refuse its requests at the server or the CDN",
            )

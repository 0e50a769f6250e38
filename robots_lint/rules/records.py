"""Rules about Crawl-delay and the other extensions."""

import re
from bisect import bisect
from collections.abc import Iterator

from robots_lint.analysis.proofs import blocks_site
from robots_lint.engine.findings import NOTICE, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol import crawlers
from robots_lint.protocol.fields import INDEXING_FIELDS
from robots_lint.protocol.intent import spelling
from robots_lint.protocol.lines import FIELDS, Line
from robots_lint.protocol.robots import Group
from robots_lint.protocol.tokens import named_by
from robots_lint.text import count, decode, join, quote

GOOD = "User-agent: *\nDisallow: /drafts/"

# The labels of the two Content records still change, so only the known ones' values are checked.
_LABELS = rb"(?:[/*]\S*\s+)?%s(?:\s*,\s*%s)*,?"
_SIGNAL = rb"(?i:(?!(?:search|ai-input|ai-train)\s*=(?!\s*(?:yes|no)\b))[\w-]+\s*=\s*[\w-]+)"
_USAGE = rb"(?!(?:train-ai|search)=(?![yn]\b))[\w-]+=[\w-]+(?:;[^,\s]*)?"
_SECONDS = rb"\d+(?:\.\d*)?|\.\d+"
_MINUTE, _DAY = 60, 86_400
_VALUES = {
    b"crawl-delay": (_SECONDS, "a number of seconds, such as 10"),
    b"clean-param": (
        rb"[^\s&/=?]+(?:&[^\s&/=?]+)*(?:\s+[/*]\S*)?",
        'parameters and a path, such as "ref&sid /shop/"',
    ),
    b"content-signal": (_LABELS % (_SIGNAL, _SIGNAL), 'labels such as "search=yes, ai-train=no"'),
    b"content-usage": (_LABELS % (_USAGE, _USAGE), 'labels such as "train-ai=n"'),
    b"license": (rb"(?i)https?://[^\s/]\S*", 'an absolute URL, such as "https://example.com/license.xml"'),
}
_KEEP_FOR_OTHERS = "keep the line only if the other crawlers of this group need it"
_OBSOLETE = (b"host", b"request-rate", b"visit-time")


@rule("noindex-directive", WARNING, bad="User-agent: *\nNoindex: /drafts/", good=GOOD)
def noindex_directive(file: RobotsText) -> Iterator[Problem]:
    """The file uses Noindex, Nofollow or Noarchive.

    Crawlers ignore these in robots.txt. Use a robots meta tag or an `X-Robots-Tag` header instead. Disallow
    is no substitute: a blocked page can still appear in search results, and a crawler never sees its noindex
    tag. It is a notice where the file also blocks the same URLs.
    """
    for line in file.others:
        if line.name.lower() in INDEXING_FIELDS:
            word = line.name.lower().decode()
            advice = f'if these pages need it, send "X-Robots-Tag: {word}" with them instead'
            if is_blocked := file.holds_anyway(line, False, line.value):
                advice = file.how_to_remove(line)
            message = f"crawlers ignore {quote(line.name)} in robots.txt"
            yield Problem(line.name_span, message, advice, minor=is_blocked, merge_key="indexing")


@rule(
    "crawl-delay-ignored",
    NOTICE,
    bad="User-agent: Googlebot\nCrawl-delay: 10",
    good="User-agent: Bingbot\nCrawl-delay: 10",
    hides=("invalid-value", "long-crawl-delay"),
    compares=True,
)
def crawl_delay_ignored(file: RobotsText) -> Iterator[Problem]:
    """A group for a Google crawler has a Crawl-delay.

    Google ignores it and sets its own pace. It slows down when the server is slow or answers 429, 500 or 503.
    """
    for group in file.robots.groups:
        google = [token for token in group.tokens if crawlers.is_googles(token)]
        if not google:
            continue
        below = [line for line in group.records if line > group.tokens[google[0]]]
        for line in below:
            # Above the Google line, or below a later run of agents, a delay was meant for those.
            is_for_google = bisect(group.agents, line) == bisect(group.agents, below[0])
            if line.name.lower() == b"crawl-delay" and is_for_google:
                is_for_google_alone = set(_slowed_by(group, line)) <= set(google)
                yield Problem(
                    line.span,
                    f"{crawlers.canonical(google[0])} ignores Crawl-delay and sets its own pace",
                    file.how_to_remove(line) if is_for_google_alone else _KEEP_FOR_OTHERS,
                    merge_key="delay",
                )


@rule(
    "long-crawl-delay",
    WARNING,
    bad=GOOD + "\nCrawl-delay: 120",
    good=GOOD + "\nCrawl-delay: 5",
    compares=True,
)
def long_crawl_delay(file: RobotsText) -> Iterator[Problem]:
    """A Crawl-delay is a minute or more.

    The value is in seconds. A crawler that obeys 60 fetches at most 1,440 pages a day, so it never finishes a
    larger site. It is a warning where the delay applies to Bingbot, the major search crawler that obeys it.
    For other crawlers it is a notice.
    """
    for line in file.others:
        if (
            line.name.lower() != b"crawl-delay"
            or not re.fullmatch(_SECONDS, line.value)
            or float(line.value) < _MINUTE
        ):
            continue
        group = file.group_of.get(line.number)
        if group is None or blocks_site(file.robots.rules_of((group,))):
            continue
        names = [name for name in _slowed_by(group, line) if not crawlers.ignores_delays(name)]
        if not names:
            continue
        pages = int(_DAY / float(line.value))
        slows_bing = file.robots.token_for("Bingbot") in names
        who = (
            "Bingbot"
            if slows_bing
            else join([spelling(name) for name in names]).replace("*", "other crawlers")
        )
        pace = f"{count(pages, 'page')} a day" if pages else "less than one page a day"
        yield Problem(
            line.value_span,
            f"a delay of {decode(line.value[:20])} seconds limits {who} to {pace}",
            "write 10 or less",
            minor=not slows_bing,
        )


def _slowed_by(group: Group, delay: Line) -> list[str]:
    """The names above a delay, back to the record that follows an earlier run of names."""
    index = bisect(group.agents, delay)
    earlier = bisect(group.records, group.agents[index - 1])
    start = bisect(group.agents, group.records[earlier - 1]) if earlier else 0
    named = (named_by(line.value) for line in group.agents[start:index])
    return [names[0].lower() for names in named if names]


@rule("invalid-value", WARNING, bad=GOOD + "\nCrawl-delay: 10s", good=GOOD + "\nCrawl-delay: 10")
def invalid_value(file: RobotsText) -> Iterator[Problem]:
    """A Crawl-delay, Clean-param, Content-Signal, Content-Usage or License value is malformed.

    Crawlers skip a value that they cannot parse. Unknown labels in Content-Signal and Content-Usage are
    accepted.
    """
    for line in file.others:
        name = line.name.lower()
        if name in _VALUES:
            shape, wanted = _VALUES[name]
            if not re.fullmatch(shape, line.value):
                yield Problem(
                    line.value_span if line.value else line.span,
                    f"{quote(line.value)} is not a valid {FIELDS[name]}, so crawlers skip the line",
                    f"write {wanted}",
                )


@rule("obsolete-directive", NOTICE, bad=GOOD + "\nHost: example.com", good=GOOD)
def obsolete_directive(file: RobotsText) -> Iterator[Problem]:
    """The file uses Host, Request-rate or Visit-time.

    The major search engines ignore these fields. To choose a host, redirect the others to it. To slow
    crawlers down, use Crawl-delay or answer 429.
    """
    for line in file.others:
        is_unavoidable = file.language.prints_host and line.name.lower() == b"host"
        if not is_unavoidable and line.name.lower() in _OBSOLETE:
            yield Problem(
                line.name_span,
                f"{quote(line.name)} is obsolete, and the major search engines ignore it",
                file.how_to_remove(line),
            )

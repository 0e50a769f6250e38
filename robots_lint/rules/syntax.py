"""Rules about how a line splits into a name and a value."""

import re
from collections.abc import Iterator
from itertools import pairwise

from robots_lint.engine.advice import Advice, Edit, Fix, rewrite
from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import EVERYTHING, HABIT, rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.fields import INDEXING_FIELDS, intended_field
from robots_lint.protocol.intent import is_known
from robots_lint.protocol.lines import AGENT, ALLOW, FIELDS, OTHER, SPELLINGS, UNREADABLE, Line
from robots_lint.rules.characters import looks_blank
from robots_lint.sources.source import Source
from robots_lint.text import decode, in_full, quote

GOOD = "User-agent: *\nDisallow: /admin"

_NAMES = rb"(?:user-agent|disallow|(?<!dis)allow|sitemap|crawl-delay)"
# A path such as /wiki/Sitemap:Help is no second directive.
_SECOND_DIRECTIVE = (
    rb"(?i)(?<=\s)(?:" + _NAMES + rb"|host|noindex|clean-param) ?:"
    rb"|" + _NAMES + rb":(?=\s|/|https?:)"
    rb"|(?<![/=])(?:user-agent|crawl-delay):"
)
# A field's name with at most one word after it, a name before a path or a URL, or a path.
_BROKEN_DIRECTIVE = (
    r"(?i)^\W{0,5}(?:user.?agent|dis+al+ow|allow|sitemap|crawl.?delay)(?:\W*\S*$|\s*[:=])"
    r"|(?:llow|agent|sitemap)\W{0,3}(?:[/*]|http)|^[/*]\S+$|^/\w"
)
# An unknown field that speaks of a sitemap, or has a path that is no document for crawlers to read.
_LOST_DIRECTIVE = rb"(?i)site.?map|\.xml$|^(?!acap-)[^:]*:\s*[/*](?!.*\.(?:txt|md|json)$)"


@rule("joined-lines", ERROR, bad="User-agent: * Disallow: /admin", good=GOOD, hides=EVERYTHING)
def joined_lines(file: RobotsText) -> Iterator[Problem]:
    """Two directives are on one line.

    Crawlers read one directive per line, so the second becomes part of the first one's value. It is a notice
    where the group has the lost rule anyway.
    """
    for line in file.lines:
        # A sitemap's own colon is no reason to compile the pattern.
        if b":" not in line.value.removeprefix(b"https:") or (
            line.kind == OTHER and not intended_field(line.name)
        ):
            continue
        content = file.content(line)
        cuts = [match.start() for match in re.compile(_SECOND_DIRECTIVE).finditer(content, len(line.name))]
        if cuts:
            parts = [content[a:b].rstrip() for a, b in pairwise([0, *cuts, len(content)])]
            parts = [part.removesuffix(b"\\n").removesuffix(b"\\r") for part in parts]
            # `Sitemap: Sitemap: URL` is one directive with its name typed twice.
            lines = [
                part
                for part, following in pairwise([*parts, b""])
                if not following.startswith(part) or part[-1:] != b":"
            ]
            yield Problem(
                (line.content_start + cuts[0], line.content_end),
                f"two directives are on one line, so {quote(parts[1])} is ignored",
                "move it to its own line",
                Fix(False, "split the line", (Edit(*line.span, file.newline.join(lines)),)),
                minor=_is_banned_anyway(file, line, parts),
            )


def _is_banned_anyway(file: RobotsText, line: Line, parts: list[bytes]) -> bool:
    """In a block list, a name that loses its `Disallow: /` joins the next ban."""
    group = file.group_of.get(line.number)
    if line.kind != AGENT or group is None or parts[1:] != [b"Disallow: /"] or line.value[:1] == b"*":
        return False
    return not is_known(decode(parts[0].partition(b":")[2].strip())) and (b"disallow", b"/") in group.says


def _is_exact(line: Line) -> bool:
    return line.name.lower() in FIELDS


def _google_reads(line: Line) -> str | None:
    """The field that Google takes the line's name for."""
    return FIELDS[line.kind.encode()] if line.kind in SPELLINGS else None


@rule(
    "ambiguous-directive",
    ERROR,
    bad=GOOD + "\nDisallowAITraining: /news/",
    good=GOOD + "\nContent-Signal: ai-train=no",
    hides=EVERYTHING,
)
def ambiguous_directive(file: RobotsText) -> Iterator[Problem]:
    """A field name starts with the name of a standard field.

    Google matches field names by prefix, so it obeys `DisallowAITraining: /` as `Disallow: /`. The same
    happens where the colon is missing and the line has another one later, as in `Sitemap https://...`.
    """
    for line in file.lines:
        field = None if _is_exact(line) else _google_reads(line)
        if field is None or intended_field(line.name) == field:
            continue
        read = quote(f"{field}: {decode(line.value)}")
        first, *rest = line.name.split()
        if rest and first.lower() in FIELDS and (rest[0][:1] in b"/*" or rest[0] in (b"http", b"https")):
            colon = line.content_start + len(first)
            yield Problem(
                line.span,
                f"the colon after {quote(first)} is missing, so Google splits at the next one and reads {read}",
                f"write {in_full(first + b':')}",
                Fix(False, "add the colon", (Edit(colon, colon, b":"),)),
            )
        else:
            yield Problem(
                line.name_span,
                f"Google matches field names by prefix, and obeys {quote(line.name)} as {read}",
                f'remove the line, unless you mean "{field}"',
            )


@rule("misspelled-directive", ERROR, bad="User-agent: *\nDissallow: /admin", good=GOOD, merges_from=HABIT)
def misspelled_directive(file: RobotsText) -> Iterator[Problem]:
    """A field name has a typo.

    Google accepts a few typos, such as `Dissallow` and `Useragent`, and skips the line for all others. Other
    crawlers might accept none. It is a notice where other rules already have the same effect. In a program,
    this reports a misspelled key such as `disalow`, which the framework drops.
    """
    for line in (*file.lines, *file.literal_starts):
        field = None if _is_exact(line) or line.kind == UNREADABLE else intended_field(line.name)
        if field:
            forgiven = _google_reads(line) == field
            # `Disallow; /a` is one mistake, not a typo and a missing colon.
            meant = field if line.has_colon or line.name[-1:].isalpha() else field + ":"
            effect = "crawlers skip the line"
            if forgiven:
                effect = "Google accepts it, but other crawlers skip the line"
            yield Problem(
                line.name_span,
                f'{quote(line.name)} is a misspelling of "{field}"; {effect}',
                f'write "{meant}"',
                rewrite(line.name_span, meant, safe=forgiven),
                minor=field in ("Allow", "Disallow")
                and file.holds_anyway(line, field == "Allow", line.value),
                merge_key=("typo", line.name),
            )


@misspelled_directive.also(on=Source)
def _misspelled_keys(source: Source) -> Iterator[Problem]:
    for span, key, framework, meant in source.dropped_keys:
        if meant:
            message = f'{quote(key)} is a misspelling of "{meant}"; {framework} drops it with its value'
            yield Problem(span, message, f'write "{meant}"')


@rule("missing-colon", WARNING, bad="User-agent: *\nDisallow /admin", good=GOOD, merges_from=HABIT)
def missing_colon(file: RobotsText) -> Iterator[Problem]:
    """A directive has a space instead of its colon.

    Google accepts this on a line of exactly two words. Other crawlers skip the line. It is a notice for an
    Allow of URLs that are allowed anyway.
    """
    for line in file.lines:
        if not line.has_colon and line.name[-1:].isalpha() and intended_field(line.name):
            colon = line.name_span[1]
            effect = "Google obeys the line, but other crawlers" if _google_reads(line) else "crawlers"
            yield Problem(
                line.span,
                f"no colon after {quote(line.name)}; {effect} skip it",
                f"write {in_full(line.name + b': ' + line.value)}",
                Fix(True, "add the colon", (Edit(colon, colon, b":"),)),
                minor=line.kind == ALLOW and file.holds_anyway(line, True, line.value),
                merge_key="colon",
            )


def _is_unknown(line: Line) -> bool:
    return line.kind == OTHER and not intended_field(line.name) and line.name.lower() not in INDEXING_FIELDS


def _looks_like_field(line: Line) -> bool:
    words = line.name.replace(b"-", b"").replace(b"_", b"").split()
    is_url = line.value.startswith(b"//")
    return line.has_colon and not is_url and 0 < len(words) <= 2 and all(word.isalnum() for word in words)


@rule("invalid-line", ERROR, bad=GOOD + "\n/staff", good=GOOD + "\nDisallow: /staff")
def invalid_line(file: RobotsText) -> Iterator[Problem]:
    """A line is not a directive, a comment or blank.

    Crawlers skip it. A directive is `Name: value`, and a comment starts with `#`. It is an error where the
    line looks like a broken rule, a path, a URL or a crawler's name, and in a file with no group or sitemap
    at all. Other text, such as a sentence without `#`, does no harm and is a notice.
    """
    values = set(file.wrapped.values())  # the line above has the finding
    for line in file.lines:
        if line in values:
            continue
        if line.kind == UNREADABLE or (_is_unknown(line) and not _looks_like_field(line)):
            text = decode(file.content(line))
            if looks_blank(text):
                continue
            yield _unreadable(file, line, text)


def _unreadable(file: RobotsText, line: Line, text: str) -> Problem:
    problem = Problem(line.span, f"{quote(text)} is not a directive, so crawlers skip the line")
    if text.startswith(("http://", "https://")):
        return problem._replace(help=f"if this is a sitemap, write {in_full('Sitemap: ' + text)}")
    if text.startswith("/") and " " not in text and not text.startswith("//"):
        advice = f"to block this path, write {in_full('Disallow: ' + text)}"
        if not file.comparable:
            return problem._replace(help=advice)
        blocking = Advice(advice, rewrite(line.span, "Disallow: " + text), by_hand=True)
        return problem._replace(help='write it as "Name: value"', options=[blocking])
    has_directives = file.robots.groups or file.robots.sitemaps
    if re.search(_BROKEN_DIRECTIVE, text) or is_known(text) or not has_directives:
        return problem._replace(help='write it as "Name: value"')
    return problem._replace(
        help='start the line with "#" to make it a comment', minor=True, merge_key="prose"
    )


@rule(
    "unknown-directive",
    WARNING,
    bad=GOOD + "\nBlock: /staff",
    good=GOOD + "\nDisallow: /staff",
    merges_from=HABIT,
)
def unknown_directive(file: RobotsText) -> Iterator[Problem]:
    """A field is not a standard one or a known extension.

    Crawlers skip fields that they do not know. The known extensions are Crawl-delay, Clean-param, Host,
    Request-rate, Visit-time, Content-Signal, Content-Usage, License, Schemamap and Agentmap. It is a notice
    unless the line looks like a rule or a sitemap, so for `Updated: May 2024` and `LLM-Content: /llms.txt`. In
    a program, this reports a key that the framework does not know and drops.
    """
    for line in file.others:
        if _is_unknown(line) and _looks_like_field(line):
            is_note = not re.search(_LOST_DIRECTIVE, file.content(line)) and not is_known(decode(line.value))
            advice = "use User-agent, Allow, Disallow or Sitemap"
            if is_note:
                advice = 'start the line with "#" to make it a comment'
            if b"sitemap" in line.name.lower():
                advice = 'write "Sitemap" for every kind of sitemap'
            yield Problem(
                line.name_span,
                f"{quote(line.name)} is not a known field, so crawlers skip the line",
                advice,
                minor=is_note,
                merge_key=("field", line.name.lower()),
            )


@unknown_directive.also(on=Source)
def _unknown_keys(source: Source) -> Iterator[Problem]:
    for span, key, framework, meant in source.dropped_keys:
        if not meant:
            message = f"{framework} does not read the key {quote(key)} here, and drops it with its value"
            advice = f"move its value to a key that {framework} reads"
            yield Problem(span, message, advice, grave=key.lower() in ("allow", "disallow"))

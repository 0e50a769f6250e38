"""Rules about the path on an Allow or Disallow line."""

import re
from collections.abc import Iterator

from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.proofs import can_anchor
from robots_lint.engine.advice import Edit, Fix, rewrite
from robots_lint.engine.findings import ERROR, NOTICE, OFF, WARNING
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import EVERYTHING, HABIT, rule
from robots_lint.engine.robots_text import QUESTION_STEPS, RobotsText
from robots_lint.protocol.lines import ALLOW, DISALLOW, Line
from robots_lint.protocol.patterns import path_rules
from robots_lint.protocol.robots import Group
from robots_lint.protocol.urls import web_host
from robots_lint.text import decode, in_full, quote

_REGEX = (
    rb"\[\^?(?:[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z])[\w-]{0,30}\]|\\[.?dw/]|\([^()|]{0,80}\|[^()]{0,200}\)|\^"
    rb"|\(\.[*+]\)|/\.\+"
)
_HOST = rb"(?i)https?://[^/?]*|www\.[^/?]*|[a-z0-9.-]+\.(?:com|org|net|gov|edu|(?!js|do|py)[a-z]{2})(?=/)|\.{1,2}(?=/)"
# A host with no path: `preview.example.com`, `*.example.co.uk`, `localhost:3000`, `10.0.0.1`, `beta.*/`.
_HOST_ALONE = (
    rb"(?i)(?:https?://(?=\*))?(?:\*?\.)?(?:(?:[\w-]+\.)+(?:com|org|net|gov|edu|info|biz|dev|app|xyz|cloud|site|tech"
    rb"|online|store|shop|blog|club|live|local|(?!js|do|py|gz|md|ts|pl|sh|db|rb|cs|ps|xz|bz)[a-z]{2})"
    rb"|localhost|\d+(?:\.\d+){3})(?::\d+)?/?\*?"
    rb"|(?:[\w-]+\.)+\*/\*?|(?:www|beta|dev|test|staging|preview|canary|[\w-]+\.[\w-]+)\.\*"
    rb"|(?:static|cdn|img|m|api|beta|dev|staging|preview)\.[\w-]{7,}"
)
_NO_PATHS = (b"/all", b"/none", b"/everything", b"/nothing", b"/yes", b"/no", b"/true", b"/false")
_CUT_AS_MEANT = rb"(?i)/search[\w.-]*/?#|\w/?#\.?(?=[a-z]*\d)[a-z\d]{8,}\s*$"
_SENSITIVE = (
    rb"(?i)/\.(?:env|git|svn|htpasswd|ssh|aws)\b|\.(?:sql|bak|dump|sqlite3?|pem)(?![a-z])"
    rb"|[/_-](?:backups?|dumps?|secrets?|credentials)(?![a-z])"
)


def _example(path: str) -> str:
    return f"User-agent: *\nDisallow: {path}"


@rule(
    "path-missing-slash",
    ERROR,
    bad=_example("admin/"),
    good=_example("/admin/"),
    hides=EVERYTHING,
    merges_from=HABIT,
)
def path_missing_slash(file: RobotsText) -> Iterator[Problem]:
    """A path does not start with `/` or `*`.

    Rules are matched against the path of a URL, which always starts with `/`. So `admin/`, an absolute URL
    and a host name match nothing. Each host has its own robots.txt. It is a warning for an Allow and for
    another host. It is a notice where other rules already have the same effect, and for `Allow: .js` where no
    rule blocks a likely folder of scripts.
    """
    for line in (*file.paths, *file.literal_starts):
        if line.kind not in (ALLOW, DISALLOW) or line.value[:1] == b"/":
            continue
        value = file.robots.data[line.value_span[0] : line.content_end]
        host, meant = _with_slash(value)
        if re.fullmatch(_HOST_ALONE, value[:300]) or (host and _is_elsewhere(file, host)):
            yield Problem(
                line.value_span,
                f"{quote(value, 60)} names a host, but rules match only paths, so it {_verb(line)} nothing",
                "remove the line, and put the rule in the robots.txt of the host that it is for",
                mild=True,
                merge_key="host",
            )
        elif line.value[:1] != b"*":
            is_url = b"://" in value[:9]
            what = "is an absolute URL, not a path" if is_url else 'does not start with "/"'
            yield Problem(
                line.value_span,
                f"{quote(value, 60)} {what}, so it {_verb(line)} nothing",
                *_adding_slash(line, meant),
                minor=file.holds_anyway(line, line.kind == ALLOW, meant) or _is_idle_allow(file, line),
                mild=line.kind == ALLOW,
                merge_key=("slash", is_url, line.kind),
            )


def _is_idle_allow(file: RobotsText, line: Line) -> bool:
    """`Allow: .js` is pasted as a precaution, whether or not a rule blocks such files."""
    if line.kind != ALLOW or not re.fullmatch(rb"\.\w{2,5}[*$]?", line.value):
        return False
    group = file.group_of.get(line.number)
    return group is None or file.tokens_that_may_lose_assets.isdisjoint(group.tokens)


def _adding_slash(line: Line, meant: bytes) -> tuple[str, Fix | None]:
    if re.search(_REGEX, meant):
        return 'write a path that starts with "/"; only "*" and a final "$" are special in it', None
    # Turning a dead line into a rule for the whole site is no guess to make for anyone.
    if meant.rstrip(b"*") == b"/" or meant.lower() in _NO_PATHS:
        return 'write the path that you mean; "/" alone is the whole site', None
    if len(line.value.split()) > 1:
        return 'write one path that starts with "/", with %20 for a space', None
    advice = f"write {in_full(meant)}"
    if line.kind == DISALLOW and re.fullmatch(rb"/[\w-]+", meant):
        advice += " if every URL that starts with that should be blocked"
    return advice, rewrite(line.value_span, meant)


def _is_elsewhere(file: RobotsText, host: str) -> bool:
    """Where the file does not show its own host, a subdomain other than www is taken for another."""
    own = {
        web_host(url) for url in (file.site or "", *(decode(line.value) for line in file.sitemaps[:20]))
    } - {None}
    bare = host.removeprefix("www.")
    if own:
        return own.isdisjoint((bare, "www." + bare))
    return bare == host and len(re.sub(r"\.(?:com?|org|net|gov|ac|edu)(?=\.\w\w$)", "", host).split(".")) > 2


def _verb(line: Line) -> str:
    return "blocks" if line.kind == DISALLOW else "allows"


def _with_slash(value: bytes) -> tuple[str, bytes]:
    """The host that a value starts with, if any, and the path that it means."""
    value = value.strip(b"\"'`").lstrip(b"^: ")
    if value.startswith(b"\\"):
        value = b"/" + value.lstrip(b"\\").replace(b"\\", b"/")
    if start := re.match(_HOST, value):
        host = web_host("https://" + decode(start[0]).rpartition("/")[2]) or ""
        return host, b"/" + value[start.end() :].removeprefix(b"/")
    if re.match(rb"[?&]|\.\*|\.(?!env|git|ht)\w{1,5}\$?$|[\w-]+=", value):
        return "", b"/*" + value.removeprefix(b".*")
    return "", b"/" + value.removeprefix(b"/")


@rule(
    "path-has-space",
    ERROR,
    bad=_example("/my files/"),
    good=_example("/my%20files/"),
    hides=EVERYTHING,
    merges_from=HABIT,
)
def path_has_space(file: RobotsText) -> Iterator[Problem]:
    """A path contains a space or a tab.

    Crawlers send a space as `%20`, and Google does not encode the space in a rule, so the rule matches no
    URL. Each line takes one path. It is a notice where other rules already have the same effect, or cover the
    path with hyphens for the spaces.
    """
    for line in file.paths:
        words = line.value.split()
        if len(words) < 2:
            continue
        fix: Fix | None = None
        if re.match(rb"(?:/\*|-)(?: |$)|//|<|--|;|\(\D.*\)$", b" ".join(words[1:])):
            advice = 'start the comment with "#"'
        elif all(word[:1] in b"/*" and word.strip(b"/*$") for word in words):
            advice = file.language.one_path_each
            lines = [line.name + b": " + word.rstrip(b",;") for word in words]
            fix = Fix(False, "split the line", (Edit(*line.span, file.newline.join(lines)),))
        elif any(word.startswith(b"/") and len(word) > 1 for word in words[1:]):
            advice = f'{file.language.one_path_each}, and start a comment with "#"'
        elif words[0] == b"/" or words[-1] in (b"/", b"*", b"$"):
            meant = b"".join(words) if len(words) == 2 else b""
            advice = "remove the space"
            fix = rewrite(line.value_span, meant) if meant.strip(b"/*$") else None
        # Beside a mark, a space is more likely a typo than a part of the URL.
        elif re.search(rb"[*?&]\s+[^\s*]|[^\s*]\s+[?&=]", line.value):
            advice = f"remove the space, as in {in_full(b''.join(words).replace(b'&amp;', b'&'))}"
        else:
            meant = line.value.replace(b" ", b"%20").replace(b"\t", b"%09")
            advice, fix = f"write {in_full(meant)}", rewrite(line.value_span, meant)
        yield Problem(
            line.value_span,
            f"{quote(line.value, 60)} {_verb(line)} nothing, because crawlers send a space as %20",
            advice,
            fix,
            minor=fix is not None
            and any(
                file.holds_anyway(line, line.kind == ALLOW, meant)
                for meant in (fix.edits[0].replacement, b"-".join(words))
            ),
            merge_key=("space", fix and fix.description.partition(" ")[0]),
        )


@rule(
    "comment-in-path",
    WARNING,
    bad=_example("/app/#/settings"),
    good=_example("/app/settings"),
    hides=("duplicate-rule", "allow-disallow-conflict", "overridden-rule", "redundant-rule"),
    merges_from=HABIT,
)
def comment_in_path(file: RobotsText) -> Iterator[Problem]:
    """A `#` cuts a path short.

    `#` starts a comment anywhere on a line, so `Disallow: /#/private` means `Disallow: /`. Crawlers never
    send the part of a URL after `#`, so no rule can match it. It is a notice where other rules already cover
    the shorter path, where that is a search page, and where a tracking code was pasted with the URL.
    """
    data = file.robots.literal
    for line in file.paths:
        if data[line.content_end : line.content_end + 1] != b"#":
            continue
        rest = data[line.content_end + 1 : line.end]
        if not rest[:1].isspace() and not rest.startswith(b"robots-lint"):
            yield Problem(
                (line.content_end, line.content_end + 1 + len(b"".join(rest.split()[:1]))),
                f'"#" starts a comment, so crawlers read this rule as {quote(file.content(line))}',
                'remove the line unless you want that shorter rule; no rule can match what follows "#"',
                minor=re.search(_CUT_AS_MEANT, line.value + b"#" + rest) is not None
                or file.holds_anyway(line, line.kind == ALLOW, line.value),
                merge_key="fragment",
            )


@rule(
    "regex-in-path",
    WARNING,
    bad=_example("/page/[0-9]+"),
    good=_example("/page/"),
    hides=("misplaced-dollar", "path-leading-wildcard"),
)
def regex_in_path(file: RobotsText) -> Iterator[Problem]:
    """A path uses regular expression syntax.

    Only `*` and a final `$` are special. Character classes, escapes, alternatives and `^` are matched as
    plain text. It is a notice where other rules cover the path without its backslashes.
    """
    for line in file.paths:
        if line.value.translate(None, b"[\\(+^") != line.value and (match := re.search(_REGEX, line.value)):
            start = line.value_span[0]
            yield Problem(
                (start + match.start(), start + match.end()),
                f"crawlers match {quote(match[0])} as plain text, not as a regular expression",
                'rewrite the path with only "*" for any text and "$" for the end',
                minor=match[0][:1] == b"\\"
                and file.holds_anyway(line, line.kind == ALLOW, line.value.replace(b"\\", b"")),
            )


@rule("misplaced-dollar", WARNING, bad=_example("/*.pdf$/"), good=_example("/*.pdf$"), merges_from=HABIT)
def misplaced_dollar(file: RobotsText) -> Iterator[Problem]:
    """A `$` is not at the end of a path.

    It marks the end of the URL only as the last character. Anywhere else it matches a dollar sign. It is a
    notice in the middle of a word, as in `/ctl00$Main`, because such URLs exist.
    """
    for line in file.paths:
        if (index := line.value.find(b"$", 0, -1)) >= 0:
            start = line.value_span[0] + index
            advice = 'remove the "$" unless the URL has one there'
            if not re.search(rb"\w", line.value[index:]):
                advice = f"write {in_full(line.value[: index + 1])} if the URL ends there"
            yield Problem(
                (start, start + 1),
                f'"$" is special only as the last character, so {quote(line.value, 60)} needs a "$" in the URL',
                advice,
                minor=re.search(rb"\$(?!%7B)[^\w({]", line.value) is None,
                merge_key="dollar",
            )


@rule("bad-percent-escape", WARNING, bad=_example("/sale/50%off"), good=_example("/sale/50%25off"))
def bad_percent_escape(file: RobotsText) -> Iterator[Problem]:
    """A `%` is not followed by two hex digits, or encodes a letter or a digit.

    Google does not decode paths: `/%61dmin` does not match `/admin`, and `/50%off` does not match
    `/50%25off`.
    """
    # A rule is a prefix, so `/%` and `/*%2*` match the escapes that go on from there.
    broken = rb"(?i)%(?:3[0-9]|[46][1-9a-f]|[57][0-9a])|%(?![0-9a-f]{2}|[0-9a-f]?(?:\*|$))"
    for line in file.paths:
        if b"%" in line.value and (match := re.search(broken, line.value)):
            start = line.value_span[0]
            if len(match[0]) == 3:
                plain = quote(bytes.fromhex(match[0][1:].decode()))
                message = (
                    f"Google does not decode {quote(match[0])}, so this rule misses URLs that have {plain}"
                )
                advice = f"write {plain}"
            else:
                message = 'this "%" is not an escape, so the rule misses URLs where it is sent as "%25"'
                advice = 'write "%25" for a percent sign'
            yield Problem((start + match.start(), start + match.end()), message, advice)


@rule("path-leading-wildcard", NOTICE, bad=_example("*.pdf$"), good=_example("/*.pdf$"), merges_from=HABIT)
def path_leading_wildcard(file: RobotsText) -> Iterator[Problem]:
    """A path starts with `*` instead of `/`.

    Google accepts this, but RFC 9309 requires `/` first, and strict parsers skip the rule. Note that
    `*/print` also matches `/print`, and `/*/print` does not.
    """
    wild = [line for line in file.paths if line.value[:1] == b"*"]
    budget = file.budget()
    for line in wild:
        meant = b"/" + line.value
        safe = file.comparable and _anchors_safely(file, file.group_of.get(line.number), line, budget)
        advice = f"write {in_full(meant)}"
        if not safe and (top := line.value.lstrip(b"*")).startswith(b"/"):
            advice += f", plus {in_full(top)} for the top level"
        elif not safe and file.comparable:
            advice += "; that is longer, so it can win over other rules"
        yield Problem(
            line.value_span,
            f'{quote(line.value, 60)} starts with "*", which Google accepts but strict crawlers skip',
            advice,
            rewrite(line.value_span, meant, safe=True) if safe else None,
            merge_key=("wildcard", safe),
        )


def _anchors_safely(file: RobotsText, group: Group | None, line: Line, budget: Budget) -> bool:
    try:
        return group is not None and all(
            not rules.has((pattern.allow, "/" + pattern.pattern))
            and can_anchor(rules, pattern, budget.share(QUESTION_STEPS))
            for rules in file.rule_sets_with(group)
            for pattern in path_rules(line)
        )
    except Undecided:
        return False


@rule("sensitive-path", OFF, bad=_example("/backups/db.sql"), good=_example("/admin/"))
def sensitive_path(file: RobotsText) -> Iterator[Problem]:
    """A rule reveals the path of secrets, backups or dumps.

    Anyone can read robots.txt, and it stops only crawlers that choose to obey it.
    """
    for line in file.paths:
        if re.search(_SENSITIVE, line.value):
            yield Problem(
                line.value_span,
                f"{quote(line.value)} tells everyone where to look, and attackers ignore robots.txt",
                "put the files behind a login instead of listing them here",
            )

"""Rules about the file as a whole: its format, name and size."""

from collections.abc import Iterator

from robots_lint.engine.advice import (
    Edit,
    Fix,
)
from robots_lint.engine.findings import ERROR, NOTICE
from robots_lint.engine.problem import TOP, Problem
from robots_lint.engine.registry import EVERYTHING, rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.content import foreign_format, is_http_response, wide_encoding
from robots_lint.protocol.lines import FILE_LIMIT, LINE_LIMIT, UNREADABLE, Line, bom_length
from robots_lint.sources.names import is_misnamed
from robots_lint.text import decode, quote

GOOD = "User-agent: *\nDisallow: /admin"
LARGE = 100_000
_NO_BREAK_SPACE = 0xA0  # in Latin-1
_YANDEX_BYTES, _YANDEX_RULES, _YANDEX_LENGTH = 500 * 1024, 2048, 1024


@rule(
    "bad-encoding",
    ERROR,
    bad="User-agent: *\nDisallow: /caf<0xE9>",
    good="User-agent: *\nDisallow: /café",
    hides=EVERYTHING,
)
def bad_encoding(file: RobotsText) -> Iterator[Problem]:
    """The file is UTF-16, or a directive is not valid UTF-8.

    Crawlers read UTF-8. In UTF-16 they find no rules at all, and a path saved in a legacy encoding
    does not match the URL that it shows. Comments may hold any bytes.
    """
    data = file.robots.data
    if codec := wide_encoding(data):
        yield Problem(
            TOP,
            f"the file is {codec[:6].upper()}; crawlers find no rules in it and fetch everything",
            "save it as UTF-8",
            _convert(data, codec),
            final=True,
        )
    elif not data.isascii() and not foreign_format(file.robots.literal):
        yield from filter(None, (_invalid_byte(file, line) for line in file.lines))


def _invalid_byte(file: RobotsText, line: Line) -> Problem | None:
    """A line past Google's limit has a finding of its own, and may be cut inside a character."""
    try:
        file.content(line).decode()
    except UnicodeDecodeError as error:
        if line.content_end - line.start < LINE_LIMIT:
            start, byte = line.content_start + error.start, error.object[error.start]
            message = f"byte 0x{byte:02X} is not valid UTF-8, so crawlers read another text than you see"
            advice = "save the file as UTF-8, or percent-encode the character"
            if byte == _NO_BREAK_SPACE:
                advice = "it is a no-break space; delete it"
            return Problem((start, start + 1), message, advice)
    return None


def _convert(data: bytes, codec: str) -> Fix | None:
    try:
        return Fix(False, "convert the file to UTF-8", (Edit(0, len(data), data.decode(codec).encode()),))
    except UnicodeError:
        return None


@rule("not-robots-txt", ERROR, bad="<!doctype html>\n<p>User-agent: *</p>", good=GOOD)
def not_robots_txt(file: RobotsText) -> Iterator[Problem]:
    """The content is HTML, RTF or binary.

    This is what a word processor saves, or what a server's error page leaves behind. Google obeys
    any line that it can still read and skips the rest, so most rules are lost.
    """
    if is_http_response(file.robots.data):
        advice = f"check it with `robots-lint --response {file.label}`, or keep only its body"
        yield Problem(TOP, f"{file.label} is an HTTP response, with its headers", advice)
    kind = None if wide_encoding(file.robots.data) else foreign_format(file.robots.literal)
    if kind:
        yield Problem(
            TOP,
            f"this is {kind} content, not a robots.txt; Google obeys only the lines that it can still read",
            "put the rules in its place, as plain UTF-8 text without markup",
            final=True,
        )


@rule("misnamed-file", ERROR, bad=GOOD, good=GOOD, names=("robot.txt", "robots.txt"))
def misnamed_file(file: RobotsText) -> Iterator[Problem]:
    """The file's name is a typo of `robots.txt`.

    Crawlers ask for `/robots.txt`, in lower case, and for nothing else.
    """
    if is_misnamed(file.name):
        yield Problem(TOP, f"crawlers never ask for {quote(file.name)}", 'rename the file to "robots.txt"')


@rule(
    "merge-conflict",
    ERROR,
    bad="User-agent: *\n<<<<<<< HEAD\nDisallow: /admin\n=======\nDisallow: /staff\n>>>>>>> topic",
    good="User-agent: *\nDisallow: /admin\nDisallow: /staff",
)
def merge_conflict(file: RobotsText) -> Iterator[Problem]:
    """The file holds conflict markers.

    Crawlers skip the markers and obey the lines of both sides.
    """
    inside = False
    for line in file.conflicts:
        opens = file.content(line).startswith(b"<")
        if opens or not inside:
            yield Problem(
                line.span,
                "unresolved merge conflict; crawlers obey the lines of both sides",
                "keep the lines that you want and delete the markers",
            )
        inside = opens


@rule("byte-order-mark", NOTICE, bad="<U+FEFF>" + GOOD, good=GOOD)
def byte_order_mark(file: RobotsText) -> Iterator[Problem]:
    """The file starts with a byte order mark.

    Google skips it. Some other parsers take it for part of the first line, and lose that line.
    """
    if size := bom_length(file.robots.data):
        yield Problem(
            TOP,
            "the file starts with a byte order mark; Google skips it, but some parsers lose the first line",
            "save the file as UTF-8 without a BOM",
            Fix(True, "remove the mark", (Edit(0, size, b""),)),
        )


@rule("large-file", NOTICE, bad=GOOD + "\n<5,000 more rules>", good=GOOD)
def large_file(file: RobotsText) -> Iterator[Problem]:
    """The file has more than 100,000 characters.

    Google reads it, up to 512,000 bytes, but some validators give up. It is still checked whole.
    """
    if len(file.robots.data) > LARGE and (size := len(decode(file.robots.data))) > LARGE:
        yield Problem(
            TOP,
            f"the file has {size:,} characters; some validators give up past {LARGE:,}",
            "replace lists of single pages with a shared prefix or a wildcard",
            facts=[("size", "")],
        )


@rule("past-size-limit", ERROR, bad=GOOD + "\n<25,000 more rules>", good=GOOD, compares=True)
def past_size_limit(file: RobotsText) -> Iterator[Problem]:
    """A directive lies past the first 512,000 bytes.

    Google reads no further, and neither do verdicts here. A rule that the limit cuts in two acts as
    a shorter, and so wider, rule.
    """
    if len(file.robots.data) > FILE_LIMIT:
        lost = [line for line in file.lines if line.content_end > FILE_LIMIT and line.kind != UNREADABLE]
        if lost:
            rest = f", and never reads the {len(lost) - 1:,} after it" if len(lost) > 1 else ""
            yield Problem(
                lost[0].span,
                f"Google stops reading at {FILE_LIMIT:,} bytes, before the end of this directive{rest}",
                "shorten the file, and put the rules that matter most first",
                facts=[(file.content(line), "") for line in lost],
            )


@rule("line-too-long", ERROR, bad=GOOD + "<17,000 more characters>", good=GOOD, hides=EVERYTHING)
def line_too_long(file: RobotsText) -> Iterator[Problem]:
    """A directive is longer than the 16,663 bytes that Google reads of a line.

    Google drops the rest and obeys what is left.
    """
    for line in file.robots.lines:
        if line.end - line.start > LINE_LIMIT and not file.robots.has_tags(line):
            size = len(file.robots.data[line.start : line.end].partition(b"#")[0].rstrip())
            if size > LINE_LIMIT:
                yield Problem(
                    (line.start + LINE_LIMIT, line.start + size),
                    f"this line has {size:,} bytes; Google reads the first {LINE_LIMIT:,} and drops the rest",
                    "give each path a line of its own, or use a shorter prefix",
                )


@rule("past-yandex-limits", NOTICE, bad=GOOD + "\n<2,500 more rules>", good=GOOD, compares=True)
def past_yandex_limits(file: RobotsText) -> Iterator[Problem]:
    """The file has more than 2,048 rules or 500 KB, or a rule has more than 1,024 characters.

    These are the limits that Yandex documents. Verdicts here follow Google's, so past them a verdict for
    Yandex's crawlers may not be what they do.
    """
    too_long = (line for line in file.paths if len(line.value) > _YANDEX_LENGTH < len(decode(line.value)))
    if len(file.robots.data) > _YANDEX_BYTES:
        limit, span, what = "size", TOP, "the file is larger than 500 KB"
    elif len(file.paths) > _YANDEX_RULES:
        limit, span, what = "rules", file.paths[_YANDEX_RULES].span, f"this is rule {_YANDEX_RULES + 1:,}"
    elif line := next(too_long, None):
        limit, span, what = "length", line.span, f"this rule has more than {_YANDEX_LENGTH:,} characters"
    else:
        return
    yield Problem(
        span,
        f"{what}, which is past Yandex's limit; its crawlers may not do what the file says",
        "if Yandex matters to you, use fewer and shorter rules, with shared prefixes or wildcards",
        facts=[(limit, "")],
    )

"""Rules about the file as a whole: its format, name and size."""

from collections.abc import Iterator

from robots_lint.engine.advice import Edit, Fix
from robots_lint.engine.findings import ERROR, NOTICE
from robots_lint.engine.problem import TOP, Problem
from robots_lint.engine.registry import EVERYTHING, rule
from robots_lint.engine.robots_text import RobotsText
from robots_lint.protocol.content import foreign_format, is_http_response, wide_encoding
from robots_lint.protocol.lines import AGENT, FILE_LIMIT, LINE_LIMIT, UNREADABLE, Line, bom_length
from robots_lint.sources.names import is_misnamed
from robots_lint.sources.source import Source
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

    Crawlers read UTF-8. They find no rules in a UTF-16 file, and a path saved in another encoding does not
    match its URL. Comments can contain any bytes. It is a notice inside a crawler's name, as in old block lists.
    """
    data = file.robots.data
    if codec := wide_encoding(data):
        yield Problem(
            TOP,
            f"the file is {codec[:6].upper()}, so crawlers find no rules in it and crawl everything",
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
            message = f"byte 0x{byte:02X} is not valid UTF-8, so crawlers misread this line"
            advice = "save the file as UTF-8"
            if byte == _NO_BREAK_SPACE:
                advice = "delete this no-break space"
            is_in_a_name = line.kind == AGENT and line.value[:1].isalpha() and byte != _NO_BREAK_SPACE
            return Problem((start, start + 1), message, advice, minor=is_in_a_name)
    return None


def _convert(data: bytes, codec: str) -> Fix | None:
    try:
        return Fix(False, "convert the file to UTF-8", (Edit(0, len(data), data.decode(codec).encode()),))
    except UnicodeError:
        return None


@rule("not-robots-txt", ERROR, bad="<!doctype html>\n<p>User-agent: *</p>", good=GOOD)
def not_robots_txt(file: RobotsText) -> Iterator[Problem]:
    """The file is HTML, RTF or binary.

    A word processor saves such files, and so does a download of an error page. Google obeys the lines that it
    can still read and skips the rest, so most rules are lost.
    """
    if is_http_response(file.robots.data):
        advice = f"check it with `robots-lint --response {file.label}`"
        yield Problem(TOP, f"{file.label} is a saved HTTP response with headers, not a robots.txt", advice)
    kind = None if wide_encoding(file.robots.data) else foreign_format(file.robots.literal)
    if kind:
        yield Problem(
            TOP,
            f"this is {kind} content, not a robots.txt; Google obeys only the lines that it can still read",
            "replace it with the rules as plain UTF-8 text",
            final=True,
        )


@rule("misnamed-file", ERROR, on=Source, bad=GOOD, good=GOOD, names=("robot.txt", "robots.txt"))
def misnamed_file(source: Source) -> Iterator[Problem]:
    """The file name is a typo of `robots.txt`.

    Crawlers request only `/robots.txt`, in lower case. It is not reported where a route, a server config or a
    deploy step serves the file under that name.
    """
    name, serving = source.label.rpartition("/")[2], source.serving
    if is_misnamed(name) and not (serving.is_named_in_code or serving.is_copied or serving.basis):
        yield Problem(TOP, f"crawlers never request {quote(name)}", 'rename the file to "robots.txt"')


@rule(
    "merge-conflict",
    ERROR,
    bad="User-agent: *\n<<<<<<< HEAD\nDisallow: /admin\n=======\nDisallow: /staff\n>>>>>>> topic",
    good="User-agent: *\nDisallow: /admin\nDisallow: /staff",
)
def merge_conflict(file: RobotsText) -> Iterator[Problem]:
    """The file contains merge conflict markers.

    Crawlers skip the markers and obey the lines of both sides.
    """
    inside = False
    for line in file.conflicts:
        opens = file.content(line).startswith(b"<")
        if opens or not inside:
            yield Problem(
                line.span,
                "this merge conflict is unresolved, so crawlers obey the lines of both sides",
                "keep the lines that you want and delete the markers",
            )
        inside = opens


@rule("byte-order-mark", NOTICE, bad="<U+FEFF>" + GOOD, good=GOOD)
def byte_order_mark(file: RobotsText) -> Iterator[Problem]:
    """The file starts with a byte order mark (BOM).

    Google skips it. Some other parsers read it as part of the first line, and ignore that line.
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

    Google reads up to 512,000 bytes, but some validators stop earlier. robots-lint still checks the whole
    file.
    """
    if len(file.robots.data) > LARGE and (size := len(decode(file.robots.data))) > LARGE:
        yield Problem(
            TOP,
            f"the file has {size:,} characters; some validators stop at {LARGE:,}",
            "replace lists of single pages with a shared prefix or a wildcard",
            facts=[("size", "")],
        )


@rule("past-size-limit", ERROR, bad=GOOD + "\n<25,000 more rules>", good=GOOD, compares=True)
def past_size_limit(file: RobotsText) -> Iterator[Problem]:
    """A directive is beyond the first 512,000 bytes.

    Google reads no further, and verdicts ignore the rest too. A rule that the limit cuts in two becomes
    shorter, and so matches more URLs.
    """
    if len(file.robots.data) > FILE_LIMIT:
        lost = [line for line in file.lines if line.content_end > FILE_LIMIT and line.kind != UNREADABLE]
        if lost:
            rest = f", and never reads the {len(lost) - 1:,} after it" if len(lost) > 1 else ""
            yield Problem(
                lost[0].span,
                f"Google stops reading at {FILE_LIMIT:,} bytes, before the end of this directive{rest}",
                "shorten the file with shared prefixes or wildcards",
                facts=[(file.content(line), "") for line in lost],
            )


@rule("line-too-long", ERROR, bad=GOOD + "<17,000 more characters>", good=GOOD, hides=EVERYTHING)
def line_too_long(file: RobotsText) -> Iterator[Problem]:
    """A line is longer than the 16,663 bytes that Google reads.

    Google drops the rest of the line and obeys what is left.
    """
    for line in file.robots.lines:
        if line.end - line.start > LINE_LIMIT and not file.robots.has_tags(line):
            size = len(file.robots.data[line.start : line.end].partition(b"#")[0].rstrip())
            if size > LINE_LIMIT:
                yield Problem(
                    (line.start + LINE_LIMIT, line.start + size),
                    f"this line has {size:,} bytes; Google reads the first {LINE_LIMIT:,} and drops the rest",
                    "use a shorter prefix",
                )


@rule("past-yandex-limits", NOTICE, bad=GOOD + "\n<2,500 more rules>", good=GOOD, compares=True)
def past_yandex_limits(file: RobotsText) -> Iterator[Problem]:
    """The file exceeds Yandex's limits: 2,048 rules, 500 KB, or 1,024 characters in a rule.

    Verdicts follow Google's limits, so beyond these a verdict for a Yandex crawler can be wrong.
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
        f"{what}, which exceeds Yandex's limit, so its crawlers might not obey the file",
        "if Yandex matters to you, use fewer and shorter rules",
        facts=[(limit, "")],
    )

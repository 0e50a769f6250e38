"""The rules whose findings come from access logs."""

from robots_lint.engine.findings import NOTICE, WARNING
from robots_lint.rules.registry import RULES, LintRule

_LINE = '{} - - [01/Mar/2026:10:00:00 +0000] "GET {} HTTP/1.1" {} 512 "-" "Googlebot/2.1"'.format
_REAL = "192.0.2.1"
_GOOD = _LINE(_REAL, "/", 200)
_BESIDE = {
    "robots.txt": "User-agent: *\nDisallow: /admin",
    "googlebot.json": '{"prefixes": [{"ipv4Prefix": "192.0.2.0/27"}]}',
}


def _declare(name: str, level: str, text: str, *bad: str) -> None:
    RULES[name] = LintRule(
        name,
        level,
        text,
        "\n".join([_GOOD, *bad]),
        _GOOD,
        names=("access.log", "access.log"),
        beside=_BESIDE,
        arguments="logs access.log --ranges googlebot.json",
    )


_declare(
    "crawler-refused",
    WARNING,
    """A crawler gets 401, 403, 429 or 5xx on a telling share of allowed URLs, or on robots.txt.

    A firewall or a rate limit can turn away a crawler that robots.txt lets in. Past a day or two, pages leave
    the index. The finding says how long it lasted.""",
    _LINE(_REAL, "/robots.txt", 503),
)
_declare(
    "crawl-trap",
    WARNING,
    """Combinations of parameters take a large share of a crawler's requests.

    Filters and session ids make endless URLs of a few pages, and new pages wait behind them. The finding offers
    a Disallow that is proved to break no expectation.""",
    *(_LINE(_REAL, f"/shop?size={size}&fit={fit}", 200) for size in "1234" for fit in "abc"),
)
_declare(
    "fake-crawler",
    WARNING,
    """Requests claim a crawler's name from outside its operator's ranges, and are let in.

    Scrapers and scanners borrow the name to pass a firewall. The rule needs `--ranges`. Where no request at all
    comes from the ranges, a proxy may hide the addresses, and no one is accused.""",
    _LINE("203.0.113.7", "/", 200),
)
_declare(
    "crawler-disobeys",
    NOTICE,
    """A crawler fetched URLs that today's robots.txt blocks for it.

    The file may be newer than the log. If it is not, only the server or a firewall can keep that crawler out.""",
    _LINE(_REAL, "/admin", 200),
)

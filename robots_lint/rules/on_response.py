"""The rules whose findings come from the live response."""

from robots_lint.engine.findings import ERROR, WARNING
from robots_lint.rules.registry import RULES, LintRule

_FILE = "User-agent: *\nDisallow: /admin"
_SERVED = "HTTP/2 200\ncontent-type: text/plain\n\n" + _FILE


def _declare(name: str, level: str, text: str, bad: str) -> None:
    RULES[name] = LintRule(
        name,
        level,
        text,
        bad,
        _SERVED,
        names=("response.txt", "response.txt"),
        beside={"robots.txt": _FILE},
        arguments="--response response.txt",
    )


_declare(
    "bad-response",
    ERROR,
    """The site does not answer `/robots.txt` with a robots.txt.

    On a 429 or a 5xx, crawlers stop fetching the site. After more than five redirects, or with a web page
    for a body, they get no rules and fetch everything. So they do on any other 4xx, which is a fault only
    where the repository has rules.""",
    "HTTP/2 503\ncontent-type: text/plain\n\nBack soon",
)
_declare(
    "served-differs",
    WARNING,
    """The live file means something else than the repository's does in production.

    A CDN or a plugin rewrites it, a cache is stale, or the build took another branch. Each finding is one
    difference: in a verdict, with a URL that shows it, or in a line such as Sitemap. Comments, order and
    spelling do not count.""",
    _SERVED + "\n\nUser-agent: GPTBot\nDisallow: /",
)

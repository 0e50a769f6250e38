"""The rules whose findings come from the built site."""

from robots_lint.engine.findings import WARNING
from robots_lint.rules.registry import RULES, LintRule

_GOOD = "User-agent: *\nDisallow: /admin"
_HOME = "dist/index.html"


def _on_site(
    name: str, text: str, bad: str, good: str, beside: dict[str, str], file: str = "dist/robots.txt"
) -> None:
    RULES[name] = LintRule(
        name, WARNING, text, bad, good, names=(file, file), beside=beside, arguments="--site-dir dist"
    )


_on_site(
    "blocked-noindex",
    """A page of the built site says noindex, and is blocked, so Google never reads that.

    A blocked URL can stay in the results, without a description. The noindex may stand in a `robots` or
    `googlebot` meta tag, or in an `X-Robots-Tag` of the `_headers` file.""",
    bad=_GOOD + "\nDisallow: /old/",
    good=_GOOD,
    beside={"dist/old/index.html": '<meta name="robots" content="noindex">'},
)
_on_site(
    "blocked-resource",
    """A crawlable page needs a file that is blocked for the crawler that fetches it.

    Googlebot fetches stylesheets and scripts, Googlebot-Image images and the favicon, and
    facebookexternalhit and Twitterbot the picture for a shared link.""",
    bad="User-agent: *\nDisallow: /api/",
    good="User-agent: *\nDisallow: /api/\nAllow: /api/card",
    beside={_HOME: '<meta property="og:image" content="/api/card?title=Home">'},
)
_on_site(
    "blocked-listed-page",
    """A sitemap, a canonical link or an hreflang link points to a blocked URL.

    The site asks Google to index a page, and forbids it to read the page. One of the two is a mistake.""",
    bad=_GOOD + "\nDisallow: /de/",
    good=_GOOD,
    beside={_HOME: '<link rel="alternate" hreflang="de" href="/de/">'},
)
_on_site(
    "rule-misses-twin",
    """The site has or links a URL that a Disallow would match, but for a locale prefix or letter case.

    A rule matches from the start of the path, and letter case counts. A URL that an Allow names, or
    whose page says noindex, is left alone.""",
    bad=_GOOD,
    good=_GOOD + "\nDisallow: /de/admin",
    beside={_HOME: '<a href="/de/admin/">Verwaltung</a>'},
)
_on_site(
    "page-too-large",
    """A crawlable page, stylesheet or script goes on past the 2 MB that Googlebot reads.

    The rest is dropped: its text is not indexed, and its links are not followed. The size counts
    before compression. The finding stands on the line of the cut.""",
    bad='<p><2,000,000 more characters></p>\n<a href="/next/">Next</a>',
    good='<p>Text</p>\n<a href="/next/">Next</a>',
    beside={"dist/robots.txt": _GOOD},
    file=_HOME,
)
_on_site(
    "built-differs",
    """The built robots.txt means something that no variant of its source does.

    The build is stale, or a plugin or a later step overwrites the file. Comments, order and rules that
    change no verdict do not count.""",
    bad="User-agent: *\nAllow: /",
    good=_GOOD,
    beside={"public/robots.txt": _GOOD, _HOME: "<h1>Home</h1>"},
)

"""The rules whose findings come from readers, expectations, configs, suppression comments and comparisons."""

from robots_lint.engine.findings import ERROR, NOTICE, WARNING
from robots_lint.rules.registry import RULES, LintRule

_GOOD = "User-agent: *\nDisallow: /admin"
_EXPECT = 'expect = ["/admin/* must be blocked for Googlebot"]'

_NEXT = 'export default () => ({{ rules: {{ userAgent: "*", disallow: {} }} }})'
_SWITCH = "User-agent: *\n{{% if env {} %}}\nDisallow: /\n{{% endif %}}"

_DECLARED = (
    LintRule(
        "template-syntax",
        NOTICE,
        """A template is undecided, or nothing shows that a build renders it.

        Its literal lines are linted as usual. Raise this rule to `error` for built output, and it stops
        placeholders that were never rendered.""",
        bad=_GOOD + "\nSitemap: {{ site.url }}/sitemap.xml",
        good=_GOOD,
    ),
    LintRule(
        "source-undecided",
        NOTICE,
        """A program's rules cannot be known without running it.

        Its literal rules are linted, but nothing is proved about it. Give the value under `[environments]`,
        or check the built file.""",
        bad=_NEXT.format("hiddenPages()"),
        good=_NEXT.format('"/admin"'),
        names=("app/robots.ts", "app/robots.ts"),
    ),
    LintRule(
        "syntax-error",
        WARNING,
        """A template or a program cannot be parsed.

        Its build fails, and nothing is proved about it.""",
        bad=_NEXT.format('["/admin"'),
        good=_NEXT.format('["/admin"]'),
        names=("app/robots.ts", "app/robots.ts"),
    ),
    LintRule(
        "staging-left-open",
        WARNING,
        """A switch closes the site in some environment, but not in one called staging or preview.

        A staging site that can be crawled ends up in search, beside the real one.""",
        bad=_SWITCH.format('== "dev"'),
        good=_SWITCH.format('!= "production"'),
        names=("robots.txt.j2", "robots.txt.j2"),
    ),
    LintRule(
        "unrendered-template",
        WARNING,
        """The framework copies a file as it stands, template tags and all.

        Crawlers read the tags as plain text, and so do verdicts here. Jekyll renders a file only if it starts
        with front matter, and other frameworks never render their static folder.""",
        bad=_GOOD + "\nSitemap: {{ site.url }}/sitemap.xml",
        good="---\n---\n" + _GOOD + "\nSitemap: {{ site.url }}/sitemap.xml",
        beside={"_config.yml": "url: https://example.com"},
    ),
    LintRule(
        "file-not-served",
        WARNING,
        """The framework does not serve this file at `/robots.txt`.

        It stands in the wrong folder, the config does not enable it, a layout wraps it, or the site is under a
        base path. No expectation holds on it. If something else does serve it, turn this rule off in the config.""",
        bad=_GOOD,
        good=_GOOD,
        names=("robots.txt", "docs/robots.txt"),
        beside={"mkdocs.yml": "site_name: Example"},
    ),
    LintRule(
        "competing-sources",
        WARNING,
        """Two sources of one site make `/robots.txt`.

        The finding stands on the one that loses. Its expectations are judged on the one that wins.""",
        bad=_GOOD,
        good=_GOOD,
        names=("static/robots.txt", "layouts/robots.txt"),
        beside={"hugo.toml": "enableRobotsTXT = true", "layouts/robots.txt": _GOOD},
    ),
    LintRule(
        "unused-suppression",
        NOTICE,
        """A suppression comment silences nothing or names no rule.

        Left in place, it would hide the next real mistake on its line.""",
        bad=_GOOD + "  # robots-lint: ignore[path-has-space]",
        good=_GOOD,
    ),
    LintRule(
        "google-only-reading",
        NOTICE,
        """An expectation for a crawler that is not Google's holds only by Google's generous reading.

        Google forgives some typos and a missing colon, cuts a name at its version or its first space, and takes
        `Allow: /index.html` for an Allow of `/` as well. RFC 9309 asks none of that of other crawlers.""",
        bad="User-agent: *\nDisallow: /\nAllow: /index.html",
        good="User-agent: *\nDisallow: /\nAllow: /index.html\nAllow: /$",
        config='expect = ["/ must be allowed for Bingbot"]',
    ),
    LintRule(
        "crawl-change",
        NOTICE,
        """A line changes a verdict since the revision given with `--base`.

        This is no fault. It shows a reviewer what an edit does to crawlers, on the line that causes it.
        In the examples, the base revision holds the good file.""",
        bad=_GOOD + "\nAllow: /*.json",
        good=_GOOD,
    ),
    LintRule(
        "expectation-removed",
        NOTICE,
        """A change removes an expectation, or takes a file out of its reach.

        The hook and `--base` say so, since the same change could break robots.txt unseen. Deleting,
        emptying or renaming the config counts too. In the examples, the change empties the config.""",
        bad="User-agent: *\nDisallow:",
        good=_GOOD,
        config=_EXPECT,
    ),
    LintRule(
        "misnamed-config",
        WARNING,
        """A config has a slip in its name or in its table's, so it is never read.

        Its expectations check nothing. The names are `robots-lint.toml`, `.robots-lint.toml`, and the table
        `[tool.robots-lint]` in `pyproject.toml`.""",
        bad=_EXPECT,
        good=_EXPECT,
        names=("Robots-Lint.toml", "robots-lint.toml"),
    ),
    LintRule(
        "site-mismatch",
        WARNING,
        """The config speaks of URLs that this robots.txt does not govern.

        A robots.txt stands at the root of one scheme, host and port, and governs that origin alone. So
        `site` should have no path, and the URLs of expectations and lists the scheme and port of `site`.""",
        bad='site = "https://example.com/docs/"',
        good='site = "https://example.com"',
        names=("robots-lint.toml", "robots-lint.toml"),
    ),
    LintRule(
        "expectation-failed",
        ERROR,
        """The file breaks an expectation.

        The finding names a URL that shows it, and stands on the line that decides that URL. It cannot
        be suppressed or lowered.""",
        bad=_GOOD + "\nAllow: /admin/help",
        good=_GOOD,
        config=_EXPECT,
    ),
    LintRule(
        "expectation-undecided",
        ERROR,
        """An expectation can be neither proved nor refuted.

        The rules depend on a value or a condition that is not known, or patterns with very many stars
        overlap in more ways than the step budget covers. It cannot be suppressed or lowered.""",
        bad="User-agent: *\nDisallow: {{ admin_path }}",
        good=_GOOD,
        config=_EXPECT,
    ),
    LintRule(
        "missing-file",
        ERROR,
        """An expectation or a `files` entry covers no file.

        A site without a robots.txt is open to every crawler, so a deleted or renamed file must not
        pass. It cannot be suppressed or lowered.""",
        bad=_GOOD,
        good=_GOOD,
        config='files = ["public/robots.txt"]',
        names=("static/robots.txt", "public/robots.txt"),
    ),
)
RULES.update((rule.name, rule) for rule in _DECLARED)

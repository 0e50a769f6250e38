"""The rules whose findings come from expectations, configs, suppression comments and comparisons."""

from robots_lint.rules.findings import ERROR, NOTICE, WARNING
from robots_lint.rules.registry import RULES, LintRule

_GOOD = "User-agent: *\nDisallow: /admin"
_EXPECT = 'expect = ["/admin/* must be blocked for Googlebot"]'

_DECLARED = (
    LintRule(
        "unused-suppression",
        WARNING,
        """A suppression comment silences nothing or names no rule.

        Left in place, it would hide the next real mistake on its line.""",
        bad=_GOOD + "  # robots-lint: ignore[path-has-space]",
        good=_GOOD,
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

        Either template tags compute the rules, or patterns with very many stars overlap in more ways
        than the step budget covers. It cannot be suppressed or lowered.""",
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

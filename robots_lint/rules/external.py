"""The rules whose findings come from expectations, suppression comments and `--base`."""

from __future__ import annotations

from robots_lint.findings import ERROR, NOTICE, WARNING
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

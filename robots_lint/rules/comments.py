"""The rule about suppression comments."""

from collections.abc import Iterator

from robots_lint.engine.findings import NOTICE
from robots_lint.engine.problem import Problem
from robots_lint.engine.registry import ALWAYS_ERRORS, all_rules, is_rule, rule
from robots_lint.engine.suppression import WHOLE_FILE, Suppressions
from robots_lint.text import did_you_mean, quote


@rule(
    "unused-suppression",
    NOTICE,
    on=Suppressions,
    bad="User-agent: *\nDisallow: /admin  # robots-lint: ignore[path-has-space]",
    good="User-agent: *\nDisallow: /admin",
)
def unused_suppression(comments: Suppressions) -> Iterator[Problem]:
    """A suppression comment suppresses nothing, or names an unknown rule.

    If it stays, it will hide the next real mistake on its line.
    """
    for entry in comments.entries:
        name = entry.rule
        if not name:
            form = f'write "{comments.sign} robots-lint: ignore[rule-name] reason"'
            yield Problem(entry.span, "this comment names no rule, so it suppresses nothing", form)
        elif not is_rule(name):
            message = f"there is no rule {quote(name)}{did_you_mean(name, all_rules())}"
            yield Problem(entry.span, message, "run `robots-lint rules` to list the names")
        elif name in ALWAYS_ERRORS:
            yield Problem(
                entry.span, f"{name} cannot be suppressed", "change or remove the expectation instead"
            )
        elif name in comments.rules_run and not comments.is_used(entry):
            where = "in this file" if entry.line == WHOLE_FILE else f"on line {entry.line}"
            message = f"there is no {name} finding {where} to suppress"
            yield Problem(entry.span, message, "remove the name from the comment")

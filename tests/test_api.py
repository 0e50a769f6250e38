import pytest

import robots_lint
from tests.support import CLOSED_ADMIN


def test_the_public_names():
    assert robots_lint.__all__ == [
        "Diff",
        "ExpectationError",
        "Explanation",
        "Finding",
        "Robots",
        "assert_response",
        "diff",
        "lint",
        "parse",
    ]
    assert all(getattr(robots_lint, name) for name in robots_lint.__all__)


@pytest.mark.parametrize("data", [CLOSED_ADMIN, CLOSED_ADMIN.encode(), CLOSED_ADMIN + "\ud800"])
def test_parse_and_explain(data):
    robots = robots_lint.parse(data)
    assert robots.explain("/admin", "Googlebot") == (False, "Disallow: /admin", 2)
    assert robots.explain("/", "*") == (True, None, None)


def test_lint_gives_the_json_fields():
    (finding,) = robots_lint.lint("User-agent: *\nDisallow /a")
    assert (finding.path, finding.line, finding.rule, finding.fix) == (
        "robots.txt",
        2,
        "missing-colon",
        "safe",
    )


def test_a_diff_is_false_when_nothing_changes():
    assert not robots_lint.diff(robots_lint.parse(CLOSED_ADMIN), CLOSED_ADMIN + "# note")
    assert robots_lint.diff(CLOSED_ADMIN, "").changes[0].agents == ("@default",)


def test_served_placeholders_are_literal_but_an_unrendered_template_proves_nothing():
    assert robots_lint.parse("User-agent: *\nDisallow: /{{name}}").expect("/ must be allowed for *") is None
    template = robots_lint.parse("User-agent: *\nDisallow: {{ path }}")
    with pytest.raises(robots_lint.ExpectationError, match="cannot be decided"):
        template.expect("/ must be allowed for *")
    with pytest.raises(ValueError, match="template"):
        robots_lint.diff(template, "")


@pytest.mark.parametrize(("url", "agent"), [("admin", "Googlebot"), ("/", "@search"), ("/", "")])
def test_bad_questions_raise(url, agent):
    with pytest.raises(ValueError, match=r"write|set|empty"):
        robots_lint.parse(CLOSED_ADMIN).allowed(url, agent)

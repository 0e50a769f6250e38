import os

import pytest

from robots_lint.sources import reading
from tests.support import CLOSED_ADMIN

PROGRAM = "export default () => ({\n  rules: {\n    userAgent: '*',\n    disallow: '/',\n  },\n})\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("crawl.ts", PROGRAM),
        ("crawl", PROGRAM),
        ("robots.jsonc", "{\n  userAgent: '*',\n}"),
        ("views", 'TEXT = """\nUser-agent: *\nDisalow: /\n"""'),
        ("views.py", 'TEXT = """\nUser-agent: *\nDisalow: /\n"""'),
        ("robots.yml", "userAgent: '*'\ndisallow: /\n"),
        ("make-robots", "#!/bin/sh\ncat <<E\nUser-agent: *\nDisalow: /\nE\n"),
    ],
)
def test_a_program_is_never_taken_for_text(project, name, text):
    project.write(name, text)
    for argv in (
        ["--fix", name],
        [name, "--expect=/ must be allowed for *"],
        ["test", name, "/"],
        ["crawlers", name],
    ):
        assert f"{name} is a program" in project.error(*argv)
    project.write("robots-lint.toml", f'files = "{name}"')
    assert "is a program" in project.error("--unsafe-fixes")
    os.remove("robots-lint.toml")
    os.symlink(name, "robots.txt")
    assert "is a program" in project.error("--unsafe-fixes")
    assert project.read(name) == text


def test_a_piped_program(project):
    assert "is a program" in project.error("--fix", "-", stdin=PROGRAM)


def test_an_ending_alone_makes_no_program(project):
    project.write("robots.pl", "# the Polish site\n" + CLOSED_ADMIN)
    assert project.findings("robots.pl") == []


def test_the_limit_on_lines(project, monkeypatch):
    monkeypatch.setattr(reading, "MOST_LINES", 3)
    assert len(project.findings("-", stdin="x\n\n \r\n" * 3)) == 3
    assert "more than 3 lines" in project.error("-", stdin="x\n" * 4)


def test_the_findings_that_are_kept_are_bounded(project, monkeypatch):
    monkeypatch.setattr("robots_lint.check.tasks.MOST_KEPT", 2)
    report = project.run("-", "--format=json", stdin="x\n" * 5 + "Disallow: /").json
    assert [finding["rule"] for finding in report["findings"]] == ["invalid-line"] * 2 + [
        "rule-outside-group"
    ]
    assert "3 more invalid-line findings" in report["notes"][0]

import io
import json
import os
import re
from unittest.mock import ANY
from xml.etree import ElementTree

import jsonschema
import junitparser
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from robots_lint.reporters import FORMATS
from robots_lint.reporters.text import snippet
from tests.support import EXPECT_ADMIN, runner_commands

BROKEN = "User-agent: *\nDisallow: /*.pdf$/\nDisallow: admin\nHost: a.com\n"
EVIL = "::error::x ##[error]y \x1b[31m \x9b %0A <b>|`[a](b) \u202e"


@pytest.fixture
def site(repo):
    repo.write("web/a,b/robots.txt", BROKEN)
    repo.write("web/robots-lint.toml", EXPECT_ADMIN.replace("]", ', "/ must be allowed for Yeti"]'))
    repo.cd("web")
    return repo


def test_json(site):
    assert site.run("--format=json").json["findings"][0] == {
        "path": "a,b/robots.txt",
        "line": 1,
        "column": 1,
        "end_line": 1,
        "end_column": 14,
        "severity": "error",
        "rule": "expectation-failed",
        "message": "/admin must be blocked for Googlebot, but /admin is allowed",
        "help": ANY,
        "fix": None,
        "related": [{"path": "robots-lint.toml", "line": 1, "message": "expected"}],
    }


def test_annotations(site):
    commands = runner_commands(site.run("--format=github").out)
    assert [(name, properties["title"]) for name, properties, _ in commands] == [
        ("error", "expectation-failed"),
        ("error", "path-missing-slash"),
        ("warning", "misplaced-dollar"),
        ("notice", "obsolete-directive"),
    ]
    place = {"file": "web/a,b/robots.txt", "line": "3", "endLine": "3", "col": "11", "endColumn": "16"}
    assert commands[1][1] == place | {"title": "path-missing-slash"}
    assert commands[1][2].startswith("web/a,b/robots.txt:3: [path-missing-slash]")
    assert "expected at web/robots-lint.toml:1" in commands[0][2]


def test_sarif(site):
    run = site.run("--format=sarif").json["runs"][0]
    assert [result["level"] for result in run["results"]] == ["error", "warning", "error", "note"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert (
        run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == "web/a%2Cb/robots.txt"
    )


def test_sarif_passes_its_schema(site):
    if "SARIF_SCHEMA" not in os.environ:
        pytest.skip("SARIF_SCHEMA names no copy of the SARIF 2.1.0 schema")
    with open(os.environ["SARIF_SCHEMA"]) as file:
        validator = jsonschema.Draft7Validator(json.load(file))
    document = site.run("--format=sarif").json
    validator.validate(document)
    document["runs"][0]["results"][0]["level"] = "notice"
    assert not validator.is_valid(document)


def test_junit(site):
    (suite,) = junitparser.JUnitXml.fromfile(io.BytesIO(site.run("--format=junit").out.encode()))
    assert [(case.name.split(": ")[1], case.is_passed) for case in suite] == [
        ("/admin must be blocked for Googlebot", False),
        ("/ must be allowed for Yeti", True),
        ("misplaced-dollar at line 2", True),
        ("path-missing-slash at line 3", False),
        ("obsolete-directive at line 4", True),
    ]
    assert (suite.tests, suite.failures) == (5, 2)


def test_gitlab_has_the_fields_that_gitlab_requires(site):
    text = dict.fromkeys(("description", "check_name", "fingerprint", "severity"), str)
    for issue in site.run("--format=gitlab").json:
        assert {key: type(value) for key, value in issue.items()} == text | {"location": dict}


def test_gitlab_fingerprints_are_unique_and_survive_a_move(site):
    site.write("web/a,b/robots.txt", BROKEN + "Disallow: admin\nAllow: /a\nAllow: /a\n")
    before = site.run("--format=gitlab").json
    site.write("web/a,b/robots.txt", "\n" * 9 + site.read("web/a,b/robots.txt"))
    after = site.run("--format=gitlab").json
    assert [issue["fingerprint"] for issue in before] == [issue["fingerprint"] for issue in after]
    assert len({issue["fingerprint"] for issue in after}) == len(after) == 6
    assert after[0]["location"] == {"path": "web/a,b/robots.txt", "lines": {"begin": 11}}
    assert {issue["severity"] for issue in after} == {"major", "minor", "info"}


@pytest.mark.parametrize("name", FORMATS)
def test_the_format_changes_neither_the_exit_code_nor_a_report(site, name):
    printed = site.run(f"--format={name}")
    assert printed.code == site.run(f"--report={name}=out/report").code == 1
    assert site.read("web/out/report") == printed.out
    assert site.run(f"--format={name}", "--fail-on=never").code == 0


def test_a_flood_is_folded_except_in_json(project):
    project.write("robots.txt", "User-agent: *\n" + "".join(f"/wrong line {n}\n" for n in range(8000)))
    for name in ("text", "github"):
        out = project.run(f"--format={name}").out
        assert out.count("[invalid-line]") == 5
        assert "7,995 more" in out
    assert len(project.findings("--rule=large-file=off")) == 8000
    summary = project.run("--format=markdown").out
    assert len(summary.encode()) < 2**20
    assert "more rows are left out" in summary


@pytest.mark.parametrize(
    ("line", "start", "end", "shown"),
    [
        ("\tA:\tb", 4, 5, ("    A:    b", 10, 1)),
        ("e\u0301書: 書", 5, 6, ("e\u0301書: 書", 5, 2)),
        ("a\u00a0b", 1, 2, ("a\\xa0b", 1, 4)),
        ("##[x]", 3, 4, ("##\\[x]", 4, 1)),
        ("a" * 500 + "$" + "b" * 500, 500, 501, ("..." + "a" * 47 + "$" + "b" * 27 + "...", 50, 1)),
    ],
)
def test_carets_line_up(line, start, end, shown):
    assert snippet(line, start, end) == shown


def assert_inert(result, annotations=0):
    text = result.out + result.err
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|##\[", text)
    assert len(runner_commands(text)) == annotations


def test_users_text_stays_text_in_every_command(repo):
    name = f"{EVIL}\r::error::z/robots.txt"
    repo.commit()
    repo.write(
        name, f"{EVIL}\nUser-agent: a {EVIL}\nDisalow: /{EVIL[:9]}\x1b\nX: \x1b\nSitemap: {EVIL}\nDisallow: /"
    )
    repo.write(
        "robots-lint.toml",
        f'[[expect]]\nagent = "a"\nallowed = "/*"\nreason = {json.dumps(EVIL + chr(10) + EVIL)}',
    )
    findings = len(repo.findings("--base=HEAD"))
    for form in FORMATS:
        assert_inert(repo.run(f"--format={form}", "--base=HEAD"), findings if form == "github" else 0)
    markdown = repo.run("--format=markdown", "--base=HEAD").out
    assert "<b>" not in markdown
    assert "[a](b)" not in markdown
    for argv in (["test", name, "/" + EVIL, "--agent=a"], ["diff", "--base=HEAD"], ["crawlers", name]):
        assert_inert(repo.run(*argv))
        assert_inert(repo.run(*argv, "--format=json"))
    for argv in (["--diff"], [f"--x\n{EVIL}"], [f"\n{EVIL}"], ["init", "--force"], ["--fix"]):
        assert_inert(repo.run(*argv))


PIECES = [
    b"User-agent: ",
    b"Disallow: ",
    b"Allow: /",
    b"Sitemap: http://",
    b"Crawl-delay",
    b"*",
    b"\n",
    b"\n",
    b"\r",
]
PIECES += [
    b"#",
    b"$",
    b"%",
    b" ",
    b":",
    b"{{",
    b"}}",
    b"{%",
    b"%}",
    b"\xef\xbb\xbf",
    b"\xc2\xa0",
    b"\0",
    b"##[",
    b"::",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(st.binary() | st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=40).map(b"".join))
def test_arbitrary_bytes(project, data):
    options = [
        "-",
        "--expect=/a* must be blocked for *",
        "--rule=redundant-rule=error",
        "--rule=sensitive-path=error",
    ]
    results = {name: project.run(*options, f"--format={name}", stdin=data) for name in FORMATS}
    assert {result.code for result in results.values()} in ({0}, {1})
    assert_inert(results["text"])
    assert ElementTree.fromstring(results["junit"].out).tag == "testsuites"
    assert len(results["json"].json["findings"]) == len(results["sarif"].json["runs"][0]["results"])
    assert len(results["json"].json["findings"]) == len(results["gitlab"].json)
    assert project.run("-", "--unsafe-fixes", stdin=data).code in (0, 1)


def test_urls_in_a_summary_keep_their_underscores(project):
    project.write("robots.txt", "Sitemap: http://localhost/a_b_c.xml\nDisallow: x_y_")
    summary = project.run("--format=markdown", "--expect=https://a.com/_next/a_b must be blocked for *").out
    assert "`https://a.com/_next/a_b` must be blocked" in summary
    assert "x\\_y\\_" in summary


def test_sarif_keeps_the_most_urgent_results_that_github_takes(site, monkeypatch):
    monkeypatch.setattr("robots_lint.reporters.sarif.MOST_RESULTS", 2)
    run = site.run("--format=sarif").json["runs"][0]
    assert [result["level"] for result in run["results"]] == ["error", "error"]
    assert "2 less urgent" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]

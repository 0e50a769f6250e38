import json
import random

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, naive_match


def test_the_default(project):
    assert project.run("generate") == (0, CLOSED_ADMIN, "")


def test_options_count_in_order(project):
    result = project.run(
        *"generate --sitemap https://a.com/s.xml --disallow /admin --allow /admin/help".split(),
        *"--agent @social --agent !LinkedInBot --agent Foo --disallow / --agent Yeti".split(),
    )
    assert result.out == (
        "User-agent: *\nDisallow: /admin\nAllow: /admin/help\n\n"
        "User-agent: Twitterbot\nUser-agent: facebookexternalhit\nUser-agent: Pinterestbot\n"
        "User-agent: Slackbot\nUser-agent: Foo\n"
        "Disallow: /\n\nUser-agent: Yeti\nDisallow:\n\nSitemap: https://a.com/s.xml\n"
    )
    assert result.code == 0
    assert result.err.startswith("warning[group-drops-rules]")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--disallow=admin", "path-missing-slash"),
        ("--disallow=/a\nAllow: /", "line break"),
        ("--agent=a\rDisallow: /", "line break"),
        ("--allow=/a\u2028b", "line break"),
        ("--disallow=/#/private", '"#"'),
        ("--sitemap=/s.xml", "invalid-sitemap"),
        ("--agent=", "empty-agent"),
        ("--agent=@nobody", "unknown set"),
    ],
)
def test_bad_values_are_refused(project, option, message):
    assert message in project.error("generate", option, "--output=robots.txt")
    assert not (project.path / "robots.txt").exists()


def test_output_is_not_overwritten_without_force(project):
    project.write("robots.txt", "mine")
    assert "--force" in project.error("generate", "--output=robots.txt")
    assert project.read("robots.txt") == "mine"
    assert project.run("generate", "--output=robots.txt", "--force").code == 0
    assert project.read("robots.txt") == CLOSED_ADMIN


CONFIG = """
[[expect]]
agent = "*"
blocked = ["/admin", "/admin/*"]
except = "/admin/help/*"
reason = "The back\\noffice"

[[expect]]
agent = ["GPTBot", "CCBot"]
blocked = "/*"

[[expect]]
agent = "Googlebot"
blocked = "/*.pdf"
allowed = "/"
sitemaps = "https://a.com/s.xml"

[[expect]]
agent = ["Bingbot", "Applebot"]
allowed = "/docs/*"
"""


def test_from_expectations(project):
    project.write("robots-lint.toml", CONFIG)
    shared = "Disallow: /admin$\nDisallow: /admin/\n"
    assert project.run("generate", "--from-expectations") == (
        0,
        f"User-agent: *\nUser-agent: Applebot\n{shared}Allow: /admin/help/\n\n"
        "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\n\n"
        f"User-agent: Googlebot\n{shared}Disallow: /*.pdf$\nAllow: /admin/help/\nDisallow: /admin/help/*.pdf$\n\n"
        "Sitemap: https://a.com/s.xml\n",
        "",
    )
    assert "# The back office\nDisallow" in project.run("generate", "--from-expectations", "--reasons").out


def test_contradictions_name_both_lines_and_a_url(project):
    project.write(
        "robots-lint.toml", 'expect = [\n"/a/* must be blocked for *",\n"/*.js must be allowed for Yeti"]'
    )
    error = project.error("generate", "--from-expectations", "--output=robots.txt")
    assert "robots-lint.toml:2 and robots-lint.toml:3 contradict each other: for Yeti, /a/page.js" in error
    assert not (project.path / "robots.txt").exists()


def test_expectations_for_different_files(project):
    table = '[[expect]]\nfiles = "{}"\nagent = "*"\n{} = "/*"\n'
    project.write(
        "robots-lint.toml", table.format("live.txt", "allowed") + table.format("stage.txt", "blocked")
    )
    assert "--for" in project.error("generate", "--from-expectations")
    assert (
        project.run("generate", "--from-expectations", "--for=stage.txt").out
        == "User-agent: *\nDisallow: /\n"
    )
    project.run("generate", "--from-expectations", "--output=live.txt")
    assert project.read("live.txt") == "User-agent: *\nDisallow:\n"


def test_one_files_expectations_never_go_into_another(project):
    project.write(
        "robots-lint.toml", '[[expect]]\nfiles = "stage.txt"\nagent = ["*", "!Yeti"]\nblocked = "/*"'
    )
    assert "no `files` entry matches" in project.error(
        "generate", "--from-expectations", "--output=robots.txt"
    )
    assert 'Yeti obeys "*" and is blocked too' in project.run("generate", "--from-expectations").err


def test_url_lists_are_met(project):
    project.write("open.txt", "/admin/a\n/b\n")
    project.write(
        "robots-lint.toml", EXPECT_ADMIN.replace("]", ', {agent = "*", blocked-from = "open.txt"}]')
    )
    assert project.run("generate", "--from-expectations", "--output=robots.txt").code == 0
    assert project.findings() == []


def test_whatever_is_printed_passes_check(project):
    rng = random.Random(8)

    def glob():
        return "/" + "".join(rng.choices("ab/*", k=rng.randint(0, 3)))

    written = unfound = 0
    for _ in range(300):
        claims = [
            (
                rng.choice(["*", "Googlebot", "Applebot", "@default"]),
                rng.choice(["allowed", "blocked"]),
                glob(),
                glob() + "b",
            )
            for _ in range(rng.randint(1, 4))
        ]
        tables = (
            f"[[expect]]\nagent = {json.dumps(a)}\n{v} = '{url}'\nexcept = '{e}'\n" for a, v, url, e in claims
        )
        project.write("robots-lint.toml", "".join(tables))
        result = project.run("generate", "--from-expectations")
        if result.code == 0:
            written += 1
            assert project.run("-", stdin=result.out).code == 0, claims
        elif "contradict" in result.err:
            url = result.err.split(" must be ")[0].split()[-1]
            wanted = {
                v for _, v, g, e in claims if naive_match(g + "$", url) and not naive_match(e + "$", url)
            }
            assert wanted == {"allowed", "blocked"}
        elif "nothing is checked" not in result.err:
            unfound += 1
    assert written > 200
    assert unfound < 5

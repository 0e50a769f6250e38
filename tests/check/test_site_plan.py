"""Which folder is read, what is asked of its robots.txt, and which source it is compared with."""

import os
import re
import subprocess
import sys

import pytest

from tests.check.site_support import NOINDEX, found
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, ROOT

OPEN = "User-agent: *\nAllow: /\n"
SITE_DIR = 'site-dir = "dist"\n'
NEXT = {"package.json": '{"dependencies": {"next": "16"}}'}
PROGRAM = 'export default () => ({{ rules: {{ userAgent: "*", disallow: {} }} }})'
SWITCH = (
    'User-agent: *\n{% if env == "production" %}\nDisallow: /admin\n{% else %}\nDisallow: /\n{% endif %}\n'
)
HIDDEN = [("dist/robots.txt", 2, "blocked-noindex")]


@pytest.fixture
def site(repo):
    return repo.lay(
        {".gitignore": "dist\n", "dist/robots.txt": CLOSED_ADMIN, "dist/admin/index.html": NOINDEX}
    )


def rules(project, *argv):
    return [rule for _, _, rule in project.findings(*argv)]


@pytest.mark.parametrize("more", ["", 'exclude = ["dist"]\n'])
def test_the_built_file_gets_the_expectations(site, more):
    site.write("robots-lint.toml", more + EXPECT_ADMIN)
    assert site.findings("--site-dir=dist") == HIDDEN
    site.write("dist/robots.txt", OPEN)
    assert rules(site, "--site-dir=dist") == ["expectation-failed"]
    site.lay({"dist/robots.txt": None, "public/robots.txt": CLOSED_ADMIN})
    assert rules(site, "--site-dir=dist") == ["missing-file"]


def test_a_folder_outside_the_project_gets_them_too(repo):
    repo.lay({"robots-lint.toml": EXPECT_ADMIN, "../out/robots.txt": OPEN, "robots.txt": CLOSED_ADMIN})
    assert sorted(rules(repo, "--site-dir=../out")) == ["built-differs", "expectation-failed"]
    repo.write("robots-lint.toml", 'site-dir = "../out"')
    assert "robots-lint.toml:1: ../out leads outside the project" in repo.error()


def test_a_folder_without_robots_txt(site):
    result = site.lay({"dist/robots.txt": None}).run("--site-dir=dist")
    assert result.code == 0 and "the folder dist has no robots.txt" in result.out
    assert rules(site, "--site-dir=dist", "--expect=/a must be blocked for *") == ["missing-file"]
    site.write("public/robots.txt", CLOSED_ADMIN)
    assert site.findings("--site-dir=dist") == [("public/robots.txt", 1, "built-differs")]


def test_the_config_key(site):
    site.lay({"robots-lint.toml": SITE_DIR + EXPECT_ADMIN, "public/robots.txt": CLOSED_ADMIN})
    assert site.findings() == site.findings("dist") == site.findings("--config=robots-lint.toml") == HIDDEN
    assert site.findings("public/robots.txt") == site.findings("public") == []
    site.lay({"out/robots.txt": CLOSED_ADMIN})
    assert site.findings("--site-dir=out") == []


def test_each_config_has_its_own_site(repo):
    for app, text in (("a", CLOSED_ADMIN), ("b", OPEN)):
        files = {"robots-lint.toml": SITE_DIR, "public/robots.txt": text, "dist/robots.txt": CLOSED_ADMIN}
        repo.lay({f"{app}/{name}": content for name, content in files.items()})
    assert repo.findings() == [("b/dist/robots.txt", 2, "built-differs")]


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({}, "there is no folder dist"),
        ({"dist/.gitkeep": ""}, "dist is empty"),
        ({"dist": ""}, "dist is a file"),
    ],
)
def test_a_site_that_is_not_built_never_passes(repo, files, why):
    repo.lay({"robots.txt": CLOSED_ADMIN, "robots-lint.toml": SITE_DIR, **files})
    assert why in repo.error("--site-dir=dist")
    result = repo.run()
    assert result.code == 1 and f"error[missing-file]: the built site cannot be checked: {why}" in result.out


def test_misuse(site):
    assert "is empty" in site.error("--site-dir=")
    assert "nothing is fetched" in site.error("--site-dir=https://example.com")
    assert "cannot be used with the hook" in site.error("--site-dir=dist", "--pre-commit")
    assert "cannot be used with --response" in site.error("--site-dir=dist", "--response=-")


def test_the_hook_never_reads_the_folder(site):
    site.write("robots-lint.toml", SITE_DIR + EXPECT_ADMIN)
    site.git("add", "-A")
    assert site.run("--pre-commit") == (0, "", "")
    site.write("public/robots.txt", CLOSED_ADMIN)
    site.git("add", "-A")
    command = [sys.executable, "-X", "importtime", "-m", "robots_lint", "--pre-commit"]
    loaded = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True).stderr
    assert b"check.hook" in loaded and not re.search(rb"selectolax|evidence\.site|project\.built", loaded)
    site.commit()
    site.git("rm", "public/robots.txt")
    assert "missing-file" in rules(site, "--pre-commit")


def test_with_a_base(site):
    site.lay({"public/robots.txt": OPEN, "robots-lint.toml": SITE_DIR}).commit()
    site.write("public/robots.txt", CLOSED_ADMIN)
    assert site.findings("--base=HEAD") == [*HIDDEN, ("public/robots.txt", 2, "crawl-change")]
    site.git("add", "--force", "dist")
    site.commit()
    assert site.findings("--base=HEAD", "--site-dir=dist") == HIDDEN
    site.git("rm", "--cached", "dist/robots.txt")
    assert "this change takes it out of git" in site.error("--base=HEAD")


def test_the_build_is_production_s_and_answers_for_an_undecided_source(repo):
    staging = 'expect = ["/* must be blocked for * in staging", "/ must be allowed for *"]'
    repo.lay({"robots-lint.toml": staging, "robots.txt.j2": SWITCH, "www/robots.txt": CLOSED_ADMIN})
    assert repo.findings("--site-dir=www") == []
    program = {"app/robots.ts": PROGRAM.format("hidden()"), **NEXT}
    repo.lay({"robots-lint.toml": EXPECT_ADMIN, "robots.txt.j2": None, **program})
    result = repo.run("--site-dir=www")
    assert result.code == 0 and "whether www/robots.txt agrees with app/robots.ts is undecided" in result.out


@pytest.mark.parametrize(
    ("files", "difference"),
    [
        ({"public/robots.txt": OPEN}, "/admin is blocked for all crawlers (*) here, but not there"),
        (
            {"robots.txt": CLOSED_ADMIN + "Sitemap: https://a.example/s"},
            '"Sitemap: https://a.example/s" is missing',
        ),
        ({"app/robots.ts": PROGRAM.format('["/a", "/b"]'), **NEXT}, "with 1 more difference"),
        ({"robots.txt.j2": SWITCH.replace("admin", "admin/")}, "/admin is blocked"),
        (
            {"deploy/robots.txt": OPEN, "robots-lint.toml": 'files = ["deploy/robots.txt"]'},
            "deploy/robots.txt says",
        ),
        ({"public/robots.txt": "# Hello\r\nuser-agent: *\r\nDisallow: /admin*\r\nDisallow: /admin/a"}, None),
        ({"robots.txt.j2": SWITCH + "Sitemap: {{ url }}/sitemap.xml"}, '/sitemap.xml" is missing here'),
        ({"robots.staging.txt": OPEN, "robots.production.txt": CLOSED_ADMIN}, None),
        ({"tests/data/robots.txt": OPEN, "robots.txt.bak": OPEN, "build/robots.txt": OPEN}, None),
        ({**NEXT, "docs/mkdocs.yml": "site_name: a", "docs/docs/robots.txt": OPEN}, None),
    ],
)
def test_built_differs(site, files, difference):
    findings = found(site.lay(files), "built-differs")
    assert [difference in message for _, message, _ in findings] == [True] * bool(difference)


def test_another_package_s_file_is_no_source(repo):
    repo.lay({"a/package.json": "{}", "a/dist/robots.txt": OPEN, "public/robots.txt": CLOSED_ADMIN})
    assert repo.findings("--site-dir=a/dist") == []


def test_a_copy_repeats_no_finding_and_fixes_go_to_the_source(site):
    text = "User-agent: *\nDisalow: /admin\n"
    site.lay({"public/robots.txt": text, "dist/robots.txt": text})
    assert [path for path, _, _ in site.findings("--site-dir=dist")] == [
        "dist/robots.txt",
        "public/robots.txt",
    ]
    assert "built from public/robots.txt" in found(site, "blocked-noindex")[0][2]
    site.write("dist/robots.txt", text + "# built\n")
    assert "withheld, as the file is built from" in site.run("--site-dir=dist", "--fix").out
    assert (site.read("public/robots.txt"), site.read("dist/robots.txt")) == (
        CLOSED_ADMIN,
        text + "# built\n",
    )


def test_a_staging_file_that_reaches_the_build_is_linted_there(site):
    site.lay(dict.fromkeys(("robots.staging.txt", "dist/robots.txt"), "User-agent: *\nDisallow: /\n"))
    assert site.findings("--site-dir=dist") == [("dist/robots.txt", 2, "blocks-everything")]


@pytest.mark.parametrize("source", [None, "public/robots.txt"])
def test_a_blocked_stylesheet_is_one_finding(site, source):
    text = "User-agent: *\nDisallow: /assets/\n"
    site.lay({"dist/robots.txt": text, "dist/index.html": '<link rel="stylesheet" href="/assets/a.css">'})
    site.lay({source: text} if source else {})
    assert rules(site, "--site-dir=dist") == ["blocked-resource"]
    assert rules(site, "--site-dir=dist", "--rule=blocked-resource=off") == ["blocks-assets"]
    assert site.run("--site-dir=dist", "--rule=blocks-assets=error").code == 1


@pytest.mark.parametrize("host", ["a.example", "staging.a.example"])
def test_a_sitemap_address_that_the_build_may_set(repo, host):
    text = f"{CLOSED_ADMIN}Sitemap: https://{host}/s.xml\n"
    repo.lay(
        {
            "hugo.toml": 'baseURL = "https://a.example/"\nenableRobotsTXT = true',
            "layouts/robots.txt": CLOSED_ADMIN + 'Sitemap: {{ "s.xml" | absURL }}\n',
            "../out/robots.txt": text,
        }
    )
    for result in repo.run("--site-dir=../out"), repo.run("--response", "-", stdin=f"HTTP/2 200\n\n{text}"):
        assert result.code == 0
        assert ("-differs]: the " in result.out) == (host != "a.example")
        assert (f"lists the sitemap https://{host}/s.xml, but" in result.out) == (host != "a.example")
    repo.write("robots-lint.toml", f'site = "https://{host}"\n[rules]\nsitemap-other-host = "off"')
    assert (
        repo.findings("--site-dir=../out")
        == repo.findings("--response", "-", stdin=f"HTTP/2 200\n\n{text}")
        == []
    )


def test_a_template_s_own_sitemap_line_is_compared(site):
    site.lay(
        {
            "robots.txt.j2": SWITCH + "Sitemap: https://a.example/s",
            "dist/robots.txt": CLOSED_ADMIN + "Sitemap: https://b.example/s",
        }
    )
    assert len(found(site, "built-differs")) == 1


def test_the_build_gets_the_expectations_that_name_its_source(site):
    site.write("public/robots.txt", CLOSED_ADMIN + "\nUser-agent: OurOwnBot\nDisallow: /\n")
    table = '[[expect]]\nfiles = "public/robots.txt"\nagent = ["Googlebot", "OurOwnBot"]\nblocked = "/admin"'
    site.lay({"robots-lint.toml": table, "dist/robots.txt": OPEN})
    assert sorted(rules(site, "--site-dir=dist")) == ["built-differs", "expectation-failed"]
    site.lay({"dist/robots.txt": None})
    assert rules(site, "--site-dir=dist") == ["missing-file"]


def test_a_build_that_closes_the_site_is_an_error_with_no_config(site):
    site.lay({"public/robots.txt": CLOSED_ADMIN, "dist/robots.txt": CLOSED_ADMIN + "Disallow: /cart\n"})
    assert site.run("--site-dir=dist").code == 0 and "built-differs" in rules(site, "--site-dir=dist")
    assert site.lay({"dist/robots.txt": "User-agent: *\nDisallow: /\n"}).run("--site-dir=dist").code == 1


def test_a_build_of_staging_s_file_fails_production_s_expectation(site):
    closed = "User-agent: *\nDisallow: /\n"
    site.lay({"public/robots.txt": CLOSED_ADMIN, "public/robots.staging.txt": closed})
    site.write("robots-lint.toml", 'expect = [{files = "public/robots.txt", agent = "*", allowed = "/"}]')
    assert site.run("--site-dir=dist").code == 0
    site.write("dist/robots.txt", closed)
    failed = [path for path, _, rule in site.findings("--site-dir=dist") if rule == "expectation-failed"]
    assert set(failed) == {"dist/robots.txt"}

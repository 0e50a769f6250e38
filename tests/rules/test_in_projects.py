"""Findings that depend on the files around a robots.txt, and on the expectations."""

import pytest

from tests.support import CLOSED, CLOSED_ADMIN, NEXT_APP

OPEN = "--expect=/blog must be allowed for Googlebot"
SHUT = "--expect=/admin must be blocked for Googlebot"


def levels(project, *options):
    findings = project.run("--format=json", *options).json["findings"]
    return sorted((finding["severity"], finding["rule"]) for finding in findings)


def test_one_undecided_cause_is_one_finding(project):
    program = 'import {x} from "pkg"\nexport default () => ({rules:{userAgent:"*",disallow:[...x()]}})'
    project.lay({**NEXT_APP, "app/robots.ts": program})
    result = project.run("--format=json", OPEN, SHUT, "--expect=/a must be allowed for Bingbot")
    [finding] = result.json["findings"]
    assert (result.code, finding["rule"]) == (1, "expectation-undecided")
    assert finding["message"].endswith("the same goes for 2 more expectations")
    assert [entry["status"] for entry in result.json["expectations"]] == ["undecided"] * 3


def test_closing_a_site_is_one_short_error(project):
    config = 'expect = ["/ must be allowed for @search", "/blog/* must be allowed for *"]'
    project.lay({"robots.txt": CLOSED, "robots-lint.toml": config})
    result = project.run()
    assert result.out.startswith("error[expectation-failed]: / must be allowed for @search, but")
    assert (result.code, len(result.out.splitlines())) == (1, 9)
    assert "must be blocked" not in result.out


def test_failures_with_different_causes_stay_apart(project):
    project.write("robots.txt", "User-agent: *\nDisallow: /blog\n")
    assert levels(project, OPEN, SHUT) == [("error", "expectation-failed")] * 2


def test_lines_that_no_crawler_gets_are_notices(project):
    project.lay({"mkdocs.yml": "site_name: x", "robots.txt": "User-agent: *\nDisallow: admin\n"})
    assert levels(project) == [("notice", "path-missing-slash"), ("warning", "file-not-served")]


@pytest.mark.parametrize("name", ["robots.txt.bak", "public-staging/robots.txt"])
def test_a_closed_copy_is_a_notice(project, name):
    project.lay({"robots.txt": CLOSED_ADMIN, name: CLOSED})
    assert levels(project) == [("notice", "blocks-everything")]


@pytest.mark.parametrize(
    "page",
    [
        '@extends("layout")\n{{ $x }}',
        "<h1>Our robots</h1>\n<p>{{ $x }}</p>",
        '@section("a")\nHi\n@endsection',
        "{{ $n }} robots for sale",
    ],
)
def test_a_blade_page_called_robots_is_no_source(project, page):
    project.lay({"public/robots.txt": CLOSED_ADMIN, "resources/views/robots.blade.php": page})
    assert project.run("--format=json").json["files"] == ["public/robots.txt"]


@pytest.mark.parametrize(
    ("files", "is_misnamed"),
    [
        ({}, True),
        ({"server.js": 'app.get("/robots.txt", (_, res) => res.send(text))'}, True),
        (
            {"server.js": 'app.get("/robots.txt", (_, res) => res.sendFile(__dirname + "/public/robots"))'},
            False,
        ),
        ({"site.conf": "location = /robots.txt { alias /srv/public/robots; }"}, False),
        (
            {
                **NEXT_APP,
                "app/robots.txt/route.ts": 'import fs from "fs"\n'
                'export const GET = () => new Response(fs.readFileSync("public/robots"))',
            },
            False,
        ),
        ({"robots-lint.toml": 'served-by = "public/robots"'}, False),
    ],
)
def test_a_file_that_a_route_sends_can_have_any_name(project, files, is_misnamed):
    project.lay({"public/robots": CLOSED_ADMIN, **files})
    assert (("error", "misnamed-file") in levels(project)) == is_misnamed


@pytest.mark.parametrize(
    "name",
    [
        "robots.txt.staging",
        "robots-nonproduction.txt",
        "robots-no-index.txt",
        "robots.beta.txt",
        "robots_deny_all.txt",
    ],
)
def test_expectations_hold_beside_a_closed_staging_file(project, name):
    project.lay({"public/robots.txt": CLOSED_ADMIN, f"public/{name}": CLOSED})
    assert levels(project, OPEN, SHUT, "--expect=/* must be blocked for * in staging") == []


def test_a_block_list_is_no_staging_file(project):
    project.lay({"robots.txt": CLOSED_ADMIN, "robots-deny-ai.txt": CLOSED})
    assert levels(project, OPEN) == [("error", "expectation-failed")]


def test_a_blade_file_that_prints_a_value_is_a_source(project):
    project.write("resources/views/robots.blade.php", "{{ $rules }}\n")
    assert levels(project, OPEN) == [("error", "expectation-undecided")]


def test_a_staging_file_is_checked_where_it_is_named_or_alone(project):
    project.write("robots.staging.txt", CLOSED)
    assert levels(project, OPEN) == [("error", "expectation-failed")]
    table = '[[expect]]\nfiles = "robots*.txt"\nagent = "Googlebot"\nallowed = ["/blog"]'
    project.lay({"robots.txt": CLOSED_ADMIN, "robots-lint.toml": table})
    assert project.findings() == [("robots.staging.txt", 2, "expectation-failed")]


def test_a_staging_file_must_still_block_what_is_to_be_blocked(project):
    project.lay({"robots.txt": CLOSED_ADMIN, "robots.staging.txt": "User-agent: *\nDisallow:\n"})
    assert project.findings(SHUT) == [("robots.staging.txt", 1, "expectation-failed")]


def test_a_deployed_staging_file_is_production(project):
    dockerfile = "FROM nginx\nCOPY robots.staging.txt /usr/share/nginx/html/robots.txt\n"
    project.lay({"robots.txt": CLOSED_ADMIN, "robots.staging.txt": CLOSED, "Dockerfile": dockerfile})
    assert project.run(OPEN).code == 1


def test_a_local_sitemap_from_an_env_file_is_no_error(project):
    program = 'export default () => ({rules:{userAgent:"*"},sitemap:process.env.SITE + "/sitemap.xml"})'
    project.lay({**NEXT_APP, "app/robots.ts": program, ".env.production": "SITE=http://localhost:3000"})
    assert levels(project) == [("warning", "sitemap-local-host")]


@pytest.mark.parametrize(
    ("origin", "level"),
    [("https://www.a.com", "notice"), ("http://a.com", "notice"), ("https://old.a.com", "warning")],
)
def test_a_sitemap_that_only_redirects_is_a_notice(project, origin, level):
    project.lay({"robots.txt": f"Sitemap: {origin}/s.xml", "robots-lint.toml": 'site = "https://a.com"'})
    assert levels(project) == [(level, "sitemap-other-host")]


def test_advice_to_close_a_preview_has_no_caution(project):
    project.write("response", "HTTP/2 200\n\n" + CLOSED_ADMIN)
    result = project.run("--response=response", "--environment=staging", "--expect=/* must be blocked for *")
    assert 'add "Disallow: /"' in result.out
    assert "blocks-everything" not in result.out

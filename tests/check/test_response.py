import json
from xml.etree import ElementTree

import pytest

from robots_lint.analysis import changed_urls
from robots_lint.reporters import FORMATS
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, ROOT

CLOSED = "User-agent: *\nDisallow: /\n"
BOTH = 'expect = ["/admin must be blocked for Googlebot", "/ must be allowed for Googlebot"]\n'
PAGE = "<!doctype html>\n<title>Log in</title>\n"
SWITCH = 'User-agent: *\nDisallow: /{{ if eq (getenv "HUGO_ENV") "production" }}admin{{ end }}\n'
HUGO = {"hugo.toml": "enableRobotsTXT = true", "layouts/robots.txt": SWITCH}
ACCIDENTS = [json.loads(line) for line in (ROOT / "tests/check/responses.jsonl").read_text().splitlines()]


def answer(body=CLOSED_ADMIN, status=200, kind="text/plain"):
    """The body starts on line 5."""
    return f"HTTP/2 {status} \r\ncontent-type: {kind}\r\ncontent-length: {len(body.encode())}\r\n\r\n{body}"


def moved(location):
    return f"HTTP/2 301 \r\nlocation: {location}\r\n\r\n"


def live(project, response, *argv):
    result = project.run("--format=json", "--response", "-", *argv, stdin=response)
    assert result.code != 2, result.err
    return result.json


def said(report, rule=None):
    return [
        (f["line"], f["message"] if rule else f["rule"])
        for f in report["findings"]
        if rule in (None, f["rule"])
    ]


def statuses(report):
    return {each["expected"]: each["status"] for each in report["expectations"]}


@pytest.fixture
def site(repo):
    return repo.lay({"public/robots.txt": CLOSED_ADMIN, "robots-lint.toml": BOTH})


@pytest.mark.parametrize("case", ACCIDENTS, ids=lambda case: case["id"])
def test_accidents(repo, case):
    repo.lay({name: text for name, text in case["files"].items() if name != "robots-lint.toml"})
    assert {path for path, _, _ in repo.findings("--response", "response.txt")} == {case["culprit"]}
    assert repo.run("--response", "response.txt", "--fail-on=warning").code == 1
    assert repo.lay(case["mended"]).findings("--response", "response.txt") == []


def test_the_same_meaning_is_no_finding(site):
    body = "# from the CDN\r\nuser-agent: *\r\nDisallow:   /admin"
    result = site.run("--response", "-", stdin=moved("https://www.a.com/robots.txt") * 5 + answer(body))
    assert (result.code, result.out) == (0, "no problems in 1 file; 2 of 2 expectations hold\n")


@pytest.mark.parametrize("status", [300, 401, 403, 404, 410])
def test_no_file_allows_everything(site, status):
    report = live(site, answer(CLOSED, status))
    assert statuses(report) == {"allowed": "passed", "blocked": "failed"}
    assert said(report) == [(1, "bad-response"), (1, "expectation-failed")]
    assert all(f"answers {status}" in each["message"] for each in report["findings"])


@pytest.mark.parametrize("status", [429, 500, 503, 999])
def test_an_outage_proves_nothing(site, status):
    report = live(site, answer(CLOSED_ADMIN, status))
    assert statuses(report) == {"allowed": "failed", "blocked": "undecided"}
    assert not any("Disallow" in each["message"] + each["help"] for each in report["findings"])
    assert site.run("--response", "-", "--rule=bad-response=off", stdin=answer("", status)).code == 1


def test_a_404_suits_a_site_without_rules(repo):
    assert "can fetch everything" in live(repo, answer(PAGE, 404))["notes"][0]
    repo.write("robots.txt", "User-agent: *\nDisallow:\n")
    assert said(live(repo, answer(PAGE, 404))) == []
    repo.write("robots.txt", "Sitemap: https://a.com/s.xml\n")
    assert said(live(repo, answer(PAGE, 404))) == [(1, "served-differs")]


@pytest.mark.parametrize(
    ("response", "line", "words"),
    [
        ("".join(moved(f"/{n}") for n in range(6)) + answer(), 17, "redirects 6 times"),
        (moved("/robots.txt") * 51, 17, "in a loop"),
        (moved("/home") + answer(PAGE), 2, 'redirects to "/home", which answers with HTML'),
        (moved("/login") + answer(PAGE), 2, 'redirects to the sign-in page "/login"'),
        (moved("/login") + answer("", 401), 4, 'redirects to "/login", which answers 401'),
        (answer("<!-- app --><div id=root>", kind="text/html"), 1, "HTML"),
        (answer("<?xml version='1.0'?><Error/>"), 1, "XML"),
    ],
)
def test_bad_responses(site, response, line, words):
    report = live(site, response)
    [(found, message)] = said(report, "bad-response")
    assert (found, words in message, len(report["findings"])) == (line, True, 2)
    assert statuses(report) == {"allowed": "passed", "blocked": "failed"}


def test_rules_inside_a_page_still_count(site):
    report = live(site, answer(f"<br />\n<b>Warning</b>\n{CLOSED_ADMIN}"))
    assert (said(report), set(statuses(report).values())) == ([(1, "bad-response")], {"passed"})
    assert said(live(site, answer(kind="text/html"))) == []


def test_lines_are_those_of_the_response(site):
    response = moved("https://cdn.a.com/r.txt") + answer("User-agent: *\nDisallow: /\nDissallow: /admin\n")
    report = live(site, response)
    assert said(report, "expectation-failed") == [
        (9, '/ must be allowed for Googlebot, but / is blocked by "Disallow: /" (line 9)')
    ]
    assert {line for line, _ in said(report)} == {9, 10}
    assert not any(each["fix"] for each in report["findings"])
    assert '"https://cdn.a.com/r.txt", after 1 redirect' in report["notes"][0]
    assert {line for line, _ in said(live(site, answer("")))} == {1}


def test_the_exact_difference(site):
    site.write("public/robots.txt", CLOSED_ADMIN + "Sitemap: https://a.com/s.xml\n")
    body = "User-agent: *\nDisallow: /cart\nUser-agent: GPTBot\nDisallow: /\nCrawl-delay: 5\n"
    assert said(live(site, answer(body)), "served-differs") == [
        (1, 'the live file lacks "Sitemap: https://a.com/s.xml", which public/robots.txt has on line 3'),
        (
            5,
            "/admin is allowed for unnamed crawlers like Googlebot on the live site, "
            "but public/robots.txt blocks it on line 2",
        ),
        (
            6,
            "/cart is blocked for unnamed crawlers like Googlebot on the live site, but public/robots.txt allows it",
        ),
        (8, "everything is blocked for GPTBot on the live site, but public/robots.txt allows /"),
        (9, 'the live file has "Crawl-delay: 5" for GPTBot, and public/robots.txt does not'),
    ]


def test_a_comparison_that_runs_out_says_so(site, monkeypatch):
    monkeypatch.setattr(changed_urls, "_STEPS_PER_RULE", 0)
    assert "may differ" in said(live(site, answer(CLOSED_ADMIN + "Disallow: /a*b")), "served-differs")[0][1]


def test_a_build_that_took_the_wrong_branch(repo):
    repo.lay(HUGO | {"robots-lint.toml": 'expect = ["/* must be blocked for * in staging"]'})
    assert live(repo, answer())["findings"] == []
    [differs] = [f for f in live(repo, answer(CLOSED))["findings"] if f["rule"] == "served-differs"]
    assert "HUGO_ENV" in differs["help"]
    assert "in staging" in repo.error(
        "--response=-", "--expect=/ must be blocked for * in staging", stdin=answer()
    )


def test_a_sitemap_that_only_the_build_knows(repo):
    rules = 'rules: { userAgent: "*", disallow: "/admin" }'
    repo.write(
        "app/robots.ts", f"export default () => ({{ {rules}, sitemap: `${{process.env.URL}}/s.xml` }})"
    )
    assert said(live(repo, answer(CLOSED_ADMIN + "Sitemap: https://a.com/s.xml"))) == []
    assert said(live(repo, answer())) == [(1, "served-differs")]


def test_an_undecided_source_still_has_its_expectations_judged(repo):
    program = 'export default () => ({ rules: { userAgent: "*", disallow: hidden() } })'
    repo.lay({"app/robots.ts": program, "robots-lint.toml": BOTH})
    report = live(repo, answer(CLOSED))
    assert statuses(report) == {"allowed": "failed", "blocked": "passed"}
    assert "not compared with app/robots.ts" in report["notes"][0]
    assert (1, "bad-response") in said(live(repo, answer("", 404)))


def test_production_can_be_several_variants(repo):
    repo.write("robots.txt.j2", CLOSED_ADMIN + "{% if shop %}\nDisallow: /cart\n{% endif %}\n")
    report = live(repo, answer())
    assert (said(report), "production can be other variants" in report["notes"][0]) == ([], True)
    [(line, message)] = said(
        live(repo, answer(CLOSED_ADMIN + "Disallow: /cart\nDisallow: /b")), "served-differs"
    )
    assert (line, "robots.txt.j2 (when shop" in message.replace("`", "")) == (8, True)


def test_a_source_that_is_never_served(repo):
    repo.lay({"mkdocs.yml": "site_name: A", "robots.txt": CLOSED_ADMIN})
    assert (
        "crawlers never get robots.txt"
        in live(repo, answer("User-agent: *\nAllow: /"))["findings"][0]["help"]
    )


def test_several_sources(site):
    site.lay({"public/robots.staging.txt": CLOSED, "robots.txt.bak": CLOSED, "robots-live.txt": answer()})
    assert site.findings("--response", "robots-live.txt") == []
    site.lay({"shop/robots.txt": "# a copy\n" + CLOSED_ADMIN, "robots-live.txt": None})
    assert len(live(site, answer())["expectations"]) == 2
    site.write("shop/robots.txt", CLOSED_ADMIN + "Disallow: /cart\n")
    assert "public/robots.txt or shop/robots.txt; name one" in site.error("--response", "-", stdin=answer())
    for argv in (["shop"], ["shop/robots.txt"], ["--stdin-filename=shop/robots.txt"]):
        assert len(live(site, answer(), *argv)["expectations"]) == 2
    assert "at most one path" in site.error("--response", "-", "shop", "public", stdin=answer())
    assert "no such file" in site.error("--response", "-", "shop/robot.txt", stdin=answer())


def test_a_staging_file(repo):
    repo.lay(
        {"robots.staging.txt": CLOSED, "robots-lint.toml": 'expect = ["/ must be blocked for * in staging"]'}
    )
    assert said(live(repo, answer(CLOSED), "robots.staging.txt")) == []
    assert statuses(live(repo, answer(), "robots.staging.txt")) == {"blocked": "failed"}


def test_no_source(project):
    assert said(live(project, answer(CLOSED))) == [(6, "blocks-everything")]
    assert "nothing to compare the live file with" in live(project, answer())["notes"][0]
    assert live(project, answer(), "--rule=served-differs=off")["notes"] == []
    project.write("robots-lint.toml", EXPECT_ADMIN)
    report = live(project, answer(), "robots-lint.toml", "--expect=/ must be allowed for Bingbot")
    assert (said(report), statuses(report)) == ([], {"allowed": "passed", "blocked": "passed"})


def test_a_file_that_is_not_built_here(repo):
    repo.write(
        "robots-lint.toml", '[[expect]]\nagent = "Googlebot"\nblocked = "/cart"\nfiles = "dist/robots.txt"'
    )
    [missing] = live(repo, answer())["findings"]
    assert (missing["rule"], "add dist/robots.txt to the command" in missing["help"]) == (
        "missing-file",
        True,
    )
    assert statuses(live(repo, answer(), "dist/robots.txt")) == {"blocked": "failed"}


def test_a_name_that_only_the_repository_has(repo):
    repo.write("robots-lint.toml", 'expect = ["/ must be blocked for OpenAI"]')
    repo.write("robots.txt", "User-agent: OpenAI\nDisallow: /\n")
    assert statuses(live(repo, answer())) == {"blocked": "failed"}
    repo.write("robots.txt", CLOSED_ADMIN)
    assert "did you mean" in repo.error("--response", "-", stdin=answer())


def test_a_capture_from_powershell(site):
    site.write("r.txt", answer().replace("\r", "").replace("\n", "\r\n").encode("utf-16"))
    assert site.run("-q", "--response", "r.txt").out == ""
    assert "outside ASCII" in live(site, answer(CLOSED_ADMIN + "Allow: /café").encode("utf-16"))["notes"][0]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_keeps_a_header_as_text(site, name):
    result = site.run("--response", "-", "--format", name, stdin=moved("/\x1b[2J<b>") + answer("", 503))
    assert (result.code, "bad-response" in result.out, "\x1b" in result.out) == (1, True, False)
    if name == "junit":
        assert ElementTree.fromstring(result.out).get("failures") == "3"


@pytest.mark.parametrize("rest", ["", answer(PAGE), answer(CLOSED), answer("", 500)])
def test_a_redirects_password_and_query_values_are_not_shown(site, rest):
    result = site.run("--response=-", stdin=moved("https://me:hunter2@a.com/login?key=hunter2") + rest)
    assert "https://a.com/login?key=..." in result.out + result.err
    assert "hunter2" not in result.out + result.err


def test_the_response_is_never_written(site):
    site.write("r.txt", answer("User-agent: *\nDissallow: /admin\n", 200))
    site.write("down.txt", answer("", 503))
    assert "overwrite" in site.error("--response=down.txt", "--report=json=down.txt")
    site.run("--response=r.txt", "--unsafe-fixes")
    assert "Dissallow" in site.read("r.txt")


def test_bad_usage(site):
    assert "is empty" in site.error("--response", "-")
    assert "takes a file" in site.error("--response=")
    assert "use --url" in site.error("--response", "https://example.com/robots.txt")


def test_a_response_without_the_option(site):
    site.write("r.txt", answer().encode("utf-16"))
    assert "--response -" in site.error("-", stdin=answer())
    assert "--response r.txt" in site.error("r.txt")
    site.write("public/robots.txt", answer())
    assert "--response public/robots.txt" in site.run().out


@pytest.mark.parametrize("option", ["--fix", "--diff", "--base=HEAD", "--new-only", "--pre-commit"])
def test_options_that_do_not_suit_a_response(project, option):
    assert "cannot be used with --response" in project.error("--response=-", option)

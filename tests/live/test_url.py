"""The judgement of a running site's robots.txt, and the commands that take an address."""

import pytest

from tests.live.server import moved, reply, text
from tests.support import CLOSED, CLOSED_ADMIN, EXPECT_ADMIN

ROBOTS = "/robots.txt"
PAGE = "<!doctype html><title>Hello</title>"
UNDECIDED = {"app/robots.ts": 'export default () => ({ rules: { userAgent: "*", disallow: hidden() } })'}
SWITCH = 'User-agent: *\nDisallow: /{{ if eq (getenv "HUGO_ENV") "production" }}admin{{ end }}\n'
HUGO = {"hugo.toml": "enableRobotsTXT = true", "layouts/robots.txt": SWITCH}
BOTH_ENVIRONMENTS = 'expect = ["/ must be allowed for Googlebot", "/* must be blocked for * in staging"]'


@pytest.fixture
def ask(project, serve):
    def run(route, *argv):
        url = serve({ROBOTS: route, "/login": PAGE}).url
        result = project.run("--url", url, "--pages=0", "--format=json", *argv)
        assert result.code != 2, result.err
        return result.json

    return run


def levels(report):
    return [(finding["severity"], finding["rule"]) for finding in report["findings"]]


@pytest.mark.parametrize(
    ("status", "kind", "body"),
    [
        (200, "text/plain", CLOSED_ADMIN),
        (200, "text/plain", CLOSED),
        (200, "text/plain", ""),
        (200, "text/html", PAGE),
        *((status, "text/html", PAGE) for status in (401, 403, 404, 429, 500)),
    ],
)
def test_it_is_judged_as_a_saved_response_is(project, ask, status, kind, body):
    project.lay({"public/robots.txt": CLOSED_ADMIN, "robots-lint.toml": EXPECT_ADMIN})
    saved = f"HTTP/2 {status}\ncontent-type: {kind}\ncontent-length: {len(body)}\n\n{body}"
    expected = project.run("--response=-", "--format=json", stdin=saved).json
    report = ask(reply(body, status, kind))
    assert sorted(levels(report)) == sorted(levels(expected))
    assert [own["status"] for own in report["expectations"]] == [
        own["status"] for own in expected["expectations"]
    ]


def test_a_finding_is_on_the_files_own_line(project, serve):
    url = serve({ROBOTS: CLOSED}).url
    assert project.findings("--url", url, "--pages=0") == [(url + ROBOTS, 2, "blocks-everything")]
    assert f"{url}{ROBOTS}:2: [" in project.run("--url", url, "--pages=0", "--format=github").out


@pytest.mark.parametrize(
    "files", [{}, UNDECIDED, {"robots.txt.j2": "{% if a %}" + CLOSED_ADMIN + "{% endif %}"}]
)
def test_the_live_answer_needs_no_decided_source(project, serve, files):
    project.lay(files | {"robots-lint.toml": EXPECT_ADMIN})
    result = project.run("--url", serve({ROBOTS: CLOSED_ADMIN}).url, "--pages=0")
    assert (result.code, result.out) == (0, "no problems in 1 file; 1 of 1 expectation holds\n")


@pytest.mark.parametrize("rules", ["Disallow: /", "Disallow: /$", "Disallow: /\nAllow: /blog", "Disallow: *"])
@pytest.mark.parametrize("files", [{"robots.txt": CLOSED_ADMIN}, HUGO])
def test_a_home_page_that_only_the_live_file_closes(project, ask, files, rules):
    project.lay(files)
    body = f"User-agent: *\nDisallow: /admin\n{rules}\n"
    assert ("error", "served-differs") in levels(ask(body))
    assert project.run("--response=-", stdin=f"HTTP/2 200\n\n{body}").code == 1


@pytest.mark.parametrize("rules", ["Disallow: /$", "Disallow: /\nAllow: /blog"])
@pytest.mark.parametrize("files", [{}, UNDECIDED])
def test_a_closed_home_page_needs_a_reason(project, ask, files, rules):
    project.lay(files)
    body = f"User-agent: *\n{rules}\n"
    assert levels(ask(body, "--expect=/ must be blocked for GPTBot")) == [("error", "blocks-everything")]
    for reason in (
        "--expect=/ must be blocked for *",
        "--expect=/ must be blocked for @search",
        "--environment=staging",
    ):
        assert {level for level, _ in levels(ask(body, reason))} <= {"notice"}
    project.lay(dict.fromkeys(files) | {"robots.txt": body})
    assert ("error", "blocks-everything") not in levels(ask(body))


@pytest.mark.parametrize(
    ("route", "words"),
    [
        (reply(PAGE, 401), "answers 401"),
        (reply(PAGE, 403), "answers 403"),
        (moved("/login?next=/robots.txt"), "sign-in page"),
        (reply('{"error": "unauthorized"}', kind="application/json"), "text that has no directive"),
        (reply("Sign in"), "text that has no directive"),
        (moved("/users/sign_in"), "which answers 404"),
        (reply(PAGE, 403, cf_mitigated="challenge"), "firewall's challenge"),
        (reply("", 202, x_amzn_waf_action="challenge"), "firewall's challenge"),
    ],
)
def test_a_wall_is_never_a_pass(ask, route, words):
    for argv in ([], ["--environment=staging"]):
        [finding] = ask(route, *argv)["findings"]
        assert (finding["severity"], finding["rule"], words in finding["message"]) == (
            "error",
            "bad-response",
            True,
        )


@pytest.mark.parametrize(
    "body", ["", "# none\n", "Sitemap: https://example.com/s.xml", "Content-Signal: search=yes"]
)
def test_a_file_needs_no_group(ask, body):
    assert ("error", "bad-response") not in levels(ask(body))


def test_a_challenge_decides_no_expectation(ask):
    report = ask(reply("", 202, x_amzn_waf_action="challenge"), "--expect=/ must be allowed for Googlebot")
    assert [own["status"] for own in report["expectations"]] == ["undecided"]


@pytest.mark.parametrize("route", [reply(PAGE, 404), reply("<Error/>", 403, "application/xml")])
def test_a_site_can_have_no_file(ask, route):
    report = ask(route)
    assert (report["findings"], "can fetch everything" in report["notes"][0]) == ([], True)


@pytest.mark.parametrize(
    "files", [HUGO, {}, {"robots.txt": CLOSED_ADMIN, "robots.staging.txt": CLOSED}, UNDECIDED], ids=str
)
def test_a_preview(project, ask, files):
    config = BOTH_ENVIRONMENTS.replace("Googlebot", "Googlebot in production")
    project.lay(files | {"robots-lint.toml": config + '\n[rules]\nblocks-everything = "error"'})
    report = ask(
        CLOSED + "Sitemap: http://localhost/s.xml", "--environment=staging", "--rule=served-differs=off"
    )
    assert (report["findings"], report["suppressed"], len(report["expectations"])) == ([], 0, 1)
    assert ask(CLOSED, "--environment=Staging")["findings"] == []
    [failed] = [
        own for own in ask(CLOSED_ADMIN, "--environment=staging")["findings"] if own["severity"] == "error"
    ]
    assert (failed["rule"], "give it a switch" in failed["help"]) == ("expectation-failed", False)


def test_which_expectations_an_environment_has(project, ask):
    project.lay({"robots.txt": CLOSED_ADMIN, "robots-lint.toml": BOTH_ENVIRONMENTS + "\n[environments.qa]"})
    report = ask(CLOSED, "--environment=qa")
    assert (levels(report), report["expectations"]) == ([("warning", "served-differs")], [])
    assert "no expectation is for qa" in report["notes"][0]
    [own] = ask(CLOSED, "--environment=qa", "--expect=/ must be blocked for Googlebot")["expectations"]
    assert (own["environment"], own["status"]) == ("qa", "passed")
    saved = project.run("--response=-", "--environment=staging", stdin=f"HTTP/2 200\n\n{CLOSED}")
    assert (saved.code, "1 of 1 expectation holds" in saved.out) == (0, True)


def test_a_sitemap_line_that_is_built_from_the_request(project, ask):
    project.lay(
        {
            "robots.txt": CLOSED_ADMIN + "Sitemap: https://a.com/s.xml",
            "robots-lint.toml": 'site = "https://a.com"',
        }
    )

    def by_name(handler):
        text(f"{CLOSED_ADMIN}Sitemap: {handler.server.url.replace('127.0.0.1', 'localhost')}/s.xml")(handler)

    for route in (CLOSED_ADMIN + "Sitemap: $SELF/s.xml", by_name):
        assert {level for level, _ in levels(ask(route))} == {"notice"}
    assert ("error", "sitemap-local-host") in levels(ask(CLOSED_ADMIN + "Sitemap: http://localhost:1/s.xml"))
    project.write("robots.txt", CLOSED_ADMIN + "Sitemap: http://127.0.0.1:3000/s.xml")
    assert ("notice", "sitemap-local-host") in levels(ask(CLOSED_ADMIN + "Sitemap: $SELF/s.xml"))
    project.lay({"robots.txt": None})
    report = ask(CLOSED_ADMIN + "Sitemap: $SELF/s.xml")
    assert (report["findings"], "builds it from the request" in report["notes"][0]) == ([], True)


def test_a_repository_with_several_sites(project, serve):
    url = serve({ROBOTS: CLOSED_ADMIN}).url
    project.lay({"blog/robots.txt": CLOSED_ADMIN + "Disallow: /b", "shop/robots.txt": CLOSED_ADMIN})
    project.write("robots-lint.toml", EXPECT_ADMIN)
    result = project.run("--url", url, "--pages=0")
    assert (result.code, "compared with no source" in result.out, "1 of 1" in result.out) == (0, True, True)
    project.lay({"robots-lint.toml": None})
    project.write("shop/robots-lint.toml", EXPECT_ADMIN)
    assert "name one: robots-lint --url ADDRESS blog/robots.txt" in project.error("--url", url)
    assert "1 of 1 expectation" in project.run("--url", url, "--pages=0", "shop").out
    project.write("shop/robots-lint.toml", f'{EXPECT_ADMIN}site = "{url}"')
    assert "1 of 1 expectation" in project.run("--url", url, "--pages=0").out


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        ("--url=URL --response=-", "give one of them"),
        *(
            (f"--url=URL {option}", "cannot be used with --url")
            for option in ("--fix", "--pre-commit", "--site-dir=a")
        ),
        *((option, "give --url") for option in ("--wait=1", "--pages=0", "--header=a:b")),
        ("--environment=staging", "is for --url or --response"),
        ("--url=", "is empty"),
        ("--url=URL --pages=-1", "--pages takes a whole number"),
        ("--url=URL --wait=nan", "--wait takes a whole number"),
        ("--url=URL --environment=stagign", 'did you mean "staging"'),
        ("test robots.txt / --wait=1", "its address in place of a file"),
        ("diff --base=main --header=a:b", "OLD and NEW"),
    ],
)
def test_bad_usage_asks_nothing(project, serve, argv, words):
    server = serve({})
    assert words in project.error(*argv.replace("URL", server.url).split())
    assert server.seen == []


def test_commands_take_an_address_for_a_file(project, serve):
    url = serve({ROBOTS: CLOSED_ADMIN}).url
    project.lay({"robots.txt": CLOSED_ADMIN, "new.txt": CLOSED})
    for argv in (["test", "X", "/admin", "/"], ["crawlers", "X"], ["diff", "X", "new.txt"]):
        results = [
            project.run(*(name if word == "X" else word for word in argv)) for name in (url, "robots.txt")
        ]
        assert results[0] == results[1]
    assert "ask only for" in project.run("test", url + "/other.txt", "/").err


def test_diff_sends_headers_to_the_new_address_alone(project, serve):
    old, new = serve({ROBOTS: CLOSED_ADMIN}), serve({ROBOTS: CLOSED})
    result = project.run("diff", old.url, new.url + "?key=hunter2", "--header=x-a: b", "--format=json")
    assert (result.code, "hunter2" in result.out, new.url + ROBOTS in result.out) == (1, False, True)
    assert ["x-a" in server.seen[0].headers for server in (old, new)] == [False, True]


def test_commands_give_no_verdict_on_a_bad_response(project, serve):
    for route in (reply(PAGE), reply(status=401), reply(status=500)):
        assert "/robots.txt answers" in project.error("test", serve({ROBOTS: route}).url, "/")
    result = project.run("test", serve({}).url, "/")
    assert (result.code, "answers 404" in result.err) == (0, True)
    assert "UTF-16" in project.run("test", serve({ROBOTS: text(CLOSED.encode("utf-16"))}).url, "/").err

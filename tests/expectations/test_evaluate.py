import pytest

import robots_lint
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, group

FILE = (
    group(["Disallow: /admin", "Allow: /admin/help"])
    + group(["Disallow: /"], "GPTBot")
    + group(["Allow: /"], "Google-Extended")
)


@pytest.mark.parametrize(
    "sentence",
    [
        "/admin must be blocked for Googlebot",
        "  https://example.com/admin$  MUST be\tBlocked for googlebot, BINGBOT, ",
        "/admin must be blocked for *",
        "/admin/* must be blocked for @search except /admin/help*",
        "/admin/* except /admin/help*, *?x must be blocked for @default",
        "/blog/* must be allowed for *, !GPTBot",
        "/blog/* must be allowed for @ai, !GPTBot",
        "/* must be blocked for Mozilla/5.0 (KHTML, like Gecko; compatible; GPTBot/1.2)",
        "/admin must be blocked for SomeNewBot",
    ],
)
def test_sentences_that_hold(sentence):
    assert robots_lint.parse(FILE).expect(sentence) is None


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (
            "/admin/* must be blocked for Googlebot",
            '/admin/* must be blocked for Googlebot, but /admin/help is allowed by "Allow: /admin/help" (line 3)',
        ),
        ("/ must be allowed for *", 'for GPTBot, but / is blocked by "Disallow: /" (line 5)'),
        ("*.pdf must be allowed for Yeti", "but /admin.pdf is blocked"),
        ("/admin must be blocked for Google-Extended", "is allowed by"),
        ("/admin must be blocked for AdsBot-Google", 'never obeys "*"'),
        ("/* must be blocked for CCBot except /admin*", 'give CCBot a group with "Disallow: /"'),
        ("*.pdf must be blocked for @default except /admin*", 'add "Disallow: /*.pdf" to this group'),
        ("/robots.txt must be blocked for GPTBot", "always allowed"),
    ],
)
def test_sentences_that_fail(sentence, message):
    with pytest.raises(AssertionError) as caught:
        robots_lint.parse(FILE).expect(sentence)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("/a is blocked", "URL must be blocked for AGENT"),
        ("/a must be blocked", "URL must be blocked for AGENT"),
        ("/a must be blokced for x", 'did you mean "blocked"'),
        ("admin must be blocked for x", 'write "/admin"'),
        ("example.com/admin must be blocked for x", '"/admin" or "https://example.com/admin"'),
        ("/a, /b must be allowed for x", "several URLs"),
        ("/admin,/b must be blocked for x", "several URLs"),
        ("/ must be allowed for Googlebot/GPTBot", "commas"),
        ("/admin must be blocked for AdsBot", 'did you mean "AdsBot-Google"'),
        ("/a must be blocked for Googelbot", 'did you mean "Googlebot"'),
        ("/a must be blocked for Google", 'did you mean "Googlebot"'),
        ("/a must be blocked for *, !GTPBot", 'did you mean "GPTBot"'),
        ("/a must be blocked for Googlebot-Mobile", "both use the name"),
        ("/a must be blocked for @serach", 'did you mean "@search"'),
        ("/a must be blocked for !GPTBot", "empty"),
        ("/a must be blocked for Googlebot and Bingbot", "commas"),
        ("/a must be blocked for Googlebot (mobile) and Bingbot", "commas"),
        ("/a must be blocked for Googlebot (mobile) and Foo", "commas"),
        ("/a must be blocked for Googlebot/2.1 Bingbot/2.0", "commas"),
        ("/a must be blocked for Googlebot/2.1 AhrefsBot/7", "commas"),
        ("/a must be blocked for Googlebot (desktop, Bingbot", "bracket"),
        *((f"/a must be blocked for {word}", 'did you mean "*"') for word in ("everybody", "any", "Bots")),
        ("/a must be blocked for * except GPTBot", '"!GPTBot"'),
        ("/a/* must be blocked for * except /a*", "nothing is checked"),
    ],
)
def test_sentences_that_are_refused(sentence, message):
    with pytest.raises(ValueError) as caught:
        robots_lint.parse(FILE).expect(sentence)
    assert message in str(caught.value)


def test_a_near_miss_that_the_file_names_is_fine():
    assert (
        robots_lint.parse(group(["Disallow: /"], "Googelbot")).expect("/ must be blocked for Googelbot")
        is None
    )


def test_a_failure_stands_on_the_group_and_names_the_cause(project):
    project.write("public/robots.txt", CLOSED_ADMIN + "\n\n" + group(["Disallow: /tmp"], "Googlebot"))
    project.write(
        "robots-lint.toml",
        'expect = [\n"/ must be allowed for *",\n"/admin/* must be blocked for Googlebot"]',
    )
    assert project.run("--rule=group-drops-rules=off") == (
        1,
        """\
error[expectation-failed]: /admin/* must be blocked for Googlebot, but /admin/ is allowed
 --> public/robots.txt:5:1
  |
5 | User-agent: Googlebot
  | ^^^^^^^^^^^^^^^^^^^^^ Googlebot obeys only this group, and no rule in it matches
  = expected at robots-lint.toml:3
  = help: groups do not inherit from "*"; repeat "Disallow: /admin" (line 2) here

1 error in 1 file; 1 of 2 expectations hold
""",
        "",
    )


def test_crawlers_that_fail_for_one_reason_share_a_finding(project):
    project.write("robots.txt", CLOSED_ADMIN)
    report = project.run("--format=json", "--expect", "/admin must be allowed for @search").json
    assert len(report["findings"]) == 1
    assert "allowed for @search, but" in report["findings"][0]["message"]
    assert len(report["expectations"]) == 10
    assert report["expectations"][0] == {
        "path": "robots.txt",
        "agent": "Googlebot",
        "url": "/admin",
        "expected": "allowed",
        "status": "failed",
        "counterexample": "/admin",
        "environment": None,
    }


def test_an_empty_file_fails_on_line_one(project):
    project.write("robots.txt", "")
    project.write("robots-lint.toml", EXPECT_ADMIN)
    assert project.findings() == [("robots.txt", 1, "expectation-failed")]


def test_the_output_says_who_may_not_obey(project):
    project.write("robots.txt", CLOSED_ADMIN)
    assert "ChatGPT-User may ignore" in project.run("--expect", "/admin must be blocked for @ai-user").out


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Sitemap: https://a.com/s.xml", "passed"),
        ("Sitemap: https://a.com/other.xml", "failed"),
        ("Sitemap: {{ url }}/s.xml", "undecided"),
        ("{% if a %}\nSitemap: https://a.com/s.xml\n{% endif %}", "undecided"),
    ],
)
def test_sitemaps_must_be_listed(project, line, status):
    project.write("robots.txt", CLOSED_ADMIN + line)
    project.write("robots-lint.toml", '[[expect]]\nagent = "*"\nsitemaps = "https://a.com/s.xml"')
    assert [entry["status"] for entry in project.run("--format=json").json["expectations"]] == [status]

"""Sets of crawlers that come from a file, and claims that rest on Google's reading."""

import json

import pytest

from tests.support import group

NAMES = [
    "GPTBot",
    "OpenAI",
    "Kangaroo Bot",
    "Brightbot 1.0",
    "iaskspider/2.0",
    "bigsur.ai",
    "gptbot",
    "Googelbot",
]
BLOCK_LIST = "".join(f"User-agent: {name}\n" for name in NAMES) + "Disallow: /\n"
CONFIG = 'expect = ["/* must be blocked for @scrapers"]\n[agents]\nscrapers = { from = "bots.list" }\n'
FORMS = [
    json.dumps({name: {"operator": "x"} for name in NAMES}),
    json.dumps(NAMES),
    BLOCK_LIST,
    "\n".join(NAMES),
    ("\ufeffName\r\n\r\n# ours\r\n" + "\r\n".join(f'"{name}",' for name in NAMES)).encode(),
    BLOCK_LIST.encode("utf-16"),
]


@pytest.fixture
def site(project):
    return project.lay({"robots-lint.toml": CONFIG, "bots.list": FORMS[0], "robots.txt": BLOCK_LIST})


def statuses(project):
    return {each["agent"]: each["status"] for each in project.run("--format=json").json["expectations"]}


@pytest.mark.parametrize("content", FORMS)
def test_each_form(site, content):
    site.write("bots.list", content)
    assert statuses(site) == {name: "passed" for name in NAMES if name != "gptbot"}


def test_a_name_is_found_whole_or_without_its_version(site):
    site.write(
        "robots.txt",
        BLOCK_LIST.replace("Kangaroo Bot", "Kangaroo").replace("/2.0", "").replace("bot 1", "BOT  1"),
    )
    assert [name for name, status in statuses(site).items() if status == "failed"] == ["Kangaroo Bot"]


def test_a_failure_names_every_crawler_that_is_missing(site):
    names = [f"Bot Number{n}" for n in range(150)]
    site.lay({"bots.list": "\n".join(names), "robots.txt": group(["Disallow: /admin"])})
    [finding] = site.run("--format=json").json["findings"]
    assert all(name in finding["help"] for name in names)


def test_a_listed_name_can_be_left_out(site):
    site.write(
        "robots-lint.toml",
        CONFIG.replace("@scrapers", "@most") + 'most = ["@scrapers", "!OpenAI", "!Kangaroo Bot"]',
    )
    assert statuses(site).keys() == set(NAMES) - {"OpenAI", "Kangaroo Bot", "gptbot"}


def test_generate_writes_the_names_as_they_are(site):
    assert site.run("generate", "--from-expectations", "--output=robots.txt", "--force").code == 0
    assert "User-agent: Kangaroo Bot\n" in site.read("robots.txt")


def test_the_hook_sees_a_longer_list(site):
    site.git("init", "-q")
    site.commit()
    site.write("bots.list", "\n".join([*NAMES, "NewBot"]))
    site.git("add", "-A")
    assert "NewBot" in site.run("--pre-commit").out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no crawler"),
        ("User-agent: *\nDisallow:", "names no crawler"),
        ('{"GPTBot": ', "invalid JSON"),
        ('{"message": "Not Found"}', "not an object with a key for each crawler"),
        ("<!doctype html>\n<p>Hello", 'bots.list:1: "<!doctype html>" is not a crawler\'s name'),
        ("GPTBot, CCBot", "its own line"),
        ("\n".join(f"Bot{n}" for n in range(10_001)), "more than 10,000 names"),
    ],
    ids=range(7),
)
def test_a_bad_list(site, content, message):
    site.write("bots.list", content)
    assert message in site.error()


def test_a_table_without_a_file(site):
    site.write("robots-lint.toml", CONFIG.replace('from = "bots.list"', ""))
    assert 'from = "FILE"' in site.error()


@pytest.mark.parametrize(
    ("text", "claim", "reading"),
    [
        (group(["Disallow: /", "Allow: /index.html"]), "/ must be allowed for {}", "Allow: /$"),
        (group(["Dissallow: /a"]), "/a/* must be blocked for {}", "Disallow: /a"),
        (group(["Disallow /a"]), "/a must be blocked for {}", "Disallow: /a"),
        ("Useragent: *\nDisallow: /a", "/a must be blocked for {}", "User-agent: *"),
        (
            "User-agent: Yeti/1.0\nUser-agent: Googlebot/2.1\nDisallow: /a",
            "/a must be blocked for {}",
            "User-agent: Yeti",
        ),
    ],
)
def test_a_claim_that_rests_on_googles_reading(project, text, claim, reading):
    def notices(agent):
        report = project.run("--format=json", "--expect", claim.format(agent)).json
        assert report["expectations"][0]["status"] == "passed"
        return [each["message"] for each in report["findings"] if each["rule"] == "google-only-reading"]

    project.write("robots.txt", text)
    [message] = notices("Yeti")
    assert f'as "{reading}"' in message
    assert notices("Googlebot") == []


def test_a_generous_line_that_no_claim_needs(project):
    project.lay({"robots.txt": group(["Disallow: /a", "Allow: /b/index.html"]), "urls.txt": "/a\n"})
    project.write("robots-lint.toml", 'expect = [{ agent = "Yeti", blocked-from = "urls.txt" }]')
    assert project.findings() == []


def test_a_search_crawler_on_a_block_list_is_pointed_out(site):
    site.write("bots.list", "GPTBot\nApplebot\n")
    [finding] = [f for f in site.run("--format=json").json["findings"] if f["rule"] == "expectation-failed"]
    assert 'ends search crawling by Applebot, unless you add "!Applebot"' in finding["help"]


def test_a_caveat_goes_only_with_claims_that_all_hold(project):
    project.write("robots.txt", "User-agent: Perplexity-User\nDisallow: /\n")
    holds, fails = (f"--expect=/ must be blocked for {name}" for name in ("Perplexity-User", "GPTBot"))
    assert "note: Perplexity-User" in project.run(holds).out
    assert "note: Perplexity-User" not in project.run(holds, fails).out

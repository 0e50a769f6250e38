import itertools
import json
import random
import re
from pathlib import Path

import pytest

import robots_lint
from benchmarks import sample_log
from tests.logs.samples import BINGBOT, FAKE, RANGES, caddy, found, line, pages, report, site

ACCIDENTS = [
    json.loads(each) for each in Path(__file__).with_name("accidents.jsonl").read_text().splitlines()
]
FACETS = [f"size={size}&colour={colour}" for size in range(5) for colour in "abcde"]


def crawl(urls, **fields):
    return "".join(line(url, **fields) for url in urls)


SHOP = crawl(f"/shop/?{query}" for query in FACETS)


@pytest.mark.parametrize("case", ACCIDENTS, ids=lambda case: case["id"])
def test_accidents_show_without_a_config(repo, case):
    repo.lay({name: text for name, text in case["files"].items() if name != "robots-lint.toml"})
    assert [(each["path"], each["severity"]) for each in report(repo, *RANGES)["findings"]] == [
        (case["culprit"], "warning")
    ]
    assert found(repo.lay(case["mended"]), *RANGES) == []


@pytest.mark.parametrize(
    "troubled, rules", [(False, []), (True, ["crawler-refused", "crawl-trap", "fake-crawler"])]
)
def test_a_large_log(project, troubled, rules):
    options = sample_log.write_site(project.path)
    project.write("access.log", "".join(sample_log.lines(20_000, 0.8, troubled=troubled)))
    assert [rule for rule, *_ in found(project, *options)] == rules


@pytest.mark.parametrize(
    "log, said",
    [
        (pages(3, 403), ["got 403 on 3 of 3 requests for allowed URLs", 'first was "/blog/0"', "firewall"]),
        (
            pages(9, 503, day=2) + pages(9, 503, day=5) + pages(500, day=6),
            [
                "in 3 days from 2026-03-02 10:00 UTC",
                "can drop those pages",
                "later days are fine",
            ],
        ),
        (pages(99) + pages(30, 429, time="12:00") + pages(9, 429, time="17:00"), ["5 hours", "rate limit"]),
        (pages(4, 502) + line("/", 503, time="10:20"), ["mostly 502", "in 20 minutes"]),
        (pages(3, 500) + pages(3, day=2) + pages(4, 500, day=3), ["4 of 4", "it happened 1 more time"]),
        (
            line("/", 503, time="02:00") + pages(30, 503, time="14:00") + pages(30, 503, time="16:59"),
            ["in 3 hours from 2026-03-01 14:00 UTC"],
        ),
        (line("/", 403) * 3, ["3 of 3"]),
        (pages(20, 202), ["got 202 on 20 of 20", "firewall"]),
        (line("/robots.txt", 503), ["for /robots.txt at 2026-03-01 10:00", "stops crawling the site"]),
        (line("/robots.txt", 403) * 3 + line("/robots.txt", day=2), ["crawls with no rules"]),
        (pages(5, 403, agent="GPTBot/1.2"), ["GPTBot (unverified) got 403"]),
        (pages(5, 503) + pages(5, 503, agent=BINGBOT), ["Googlebot got", "so did Bingbot"]),
    ],
    ids=range(12),
)
def test_refusals(project, log, said):
    [(rule, message, advice)] = found(site(project, log), *RANGES)
    assert rule == "crawler-refused"
    assert [words for words in said if words not in f"{message} {advice}"] == []


@pytest.mark.parametrize(
    "log",
    [
        pages(500) + pages(10, 503),
        pages(9, 404),
        pages(200, 404) + pages(30),
        line("/gone", 404) * 50,
        pages(200, 301),
        pages(200, 416),
        line("/members", 401) * 5,
        pages(9, 403, method="POST"),
        line() + pages(9, 403, address=FAKE),
        pages(99, 403, agent="SomeBot/1.0"),
        crawl((f"/{folder}/.env" for folder in range(9)), status=403, agent=BINGBOT),
        line("/robots.txt", 503) + line("/robots.txt", day=2),
        crawl(["/a", "/b", "/robots.txt"] * 3, status=403, agent="GPTBot/1.2"),
    ],
    ids="blips missing relaunch dead-link moved ranges login posts impostors unknown probes once disallowed".split(),
)
def test_what_is_no_refusal(project, log):
    site(project, log, "User-agent: GPTBot\nDisallow: /\n")
    assert found(project, *RANGES, "--rule=crawler-disobeys=off") == []


@pytest.mark.parametrize("status", [400, 402, 405, 406, 418, 444, 451, 499, 999, 404, 410, 302, 307])
def test_every_way_of_turning_a_crawler_away(project, status):
    [(rule, message, _)] = found(site(project, line() + pages(200, status)), *RANGES)
    assert rule == "crawler-refused" and f"Googlebot got {status} on 200 of 201 requests" in message


def test_a_closed_connection_is_a_refusal(project):
    log = "".join(caddy(status=0).replace("/a?", f"/p{number}?") for number in range(9))
    [(_, message, advice)] = found(site(project, log), *RANGES)
    assert "got no answer on 9 of 9" in message and "firewall" in advice


@pytest.mark.parametrize("robots, severity", [("User-agent: *\nDisallow: /x", "warning"), (None, "notice")])
def test_a_missing_robots_txt_is_said_and_is_no_broken_page(project, robots, severity):
    result = report(site(project, line("/robots.txt", 404) * 2 + pages(2), robots), *RANGES)
    [finding] = result["findings"]
    assert (finding["severity"], finding["help"]) == (severity, "the site has no robots.txt; deploy one")
    assert "got 404 on 2 of 2 requests for /robots.txt" in finding["message"]
    assert (result["crawlers"][0]["not_found"], result["crawlers"][0]["refused"]) == (0, 0)


def test_404_on_everything_is_one_finding(project):
    assert len(found(site(project, line("/robots.txt", 404) + pages(30, 404)), *RANGES)) == 1


def test_findings_are_short_however_long_the_log_s_words_are(project):
    long, log = "x" * 30, ""
    for token in ("Googlebot-Image", "Googlebot-Video", "Googlebot-News", "facebookexternalhit", "bingbot"):
        agent = {"agent": f"{token}/1.0"}
        for day in (1, 3):
            log += crawl((f"/{long * 5}/{n}" for n in range(30)), status=503, day=day, **agent)
            log += line("/robots.txt", 503, day=day, **agent) * 3
        log += crawl(
            (f"/{long}/?{query}&{long}=1".replace("=", f"{long}=", 2) for query in FACETS * 5), day=2, **agent
        )
        log += line(f"/admin/{long * 5}", day=4, **agent) * 9
        log += "".join(line(address=f"2001:db8:{n:04x}::1", day=4, **agent) for n in range(0xF000, 0xF040))
    findings = found(site(project, log), *RANGES)
    assert len({rule for rule, *_ in findings}) == 4
    assert max(len(message + advice) for _, message, advice in findings) < 300


def test_different_faults_are_different_findings(project):
    assert len(found(site(project, pages(5, 503) + pages(5, 403, agent=BINGBOT)), *RANGES)) == 2


RNG = random.Random(0)
TRAPS = {
    "one page": ([f"/shop/?{query}" for query in FACETS], ["/shop/?*&"]),
    "a section": ([f"/shop/{kind}?{query}" for kind in "ab" for query in FACETS], ["/shop/*?*&"]),
    "lists": ([f"/shop?c={','.join(some)}" for some in itertools.combinations("abcdefg", 3)], ["/shop?*c="]),
    "sessions": ([f"/topic?id={n % 7}&sid={n:x}" for n in range(30)], ["/topic?*sid="]),
    "spread thin": (
        [f"/c{n}/?{RNG.choice(FACETS)}&sort={RNG.choice('xy')}" for n in range(3000)],
        ["/*?*colour="],
    ),
    "beside paging": (
        [*(f"/shop/?{query}" for query in FACETS), "/shop/?page=2&colour=a"],
        ["/shop/?*size="],
    ),
}


@pytest.mark.parametrize("urls, patterns", TRAPS.values(), ids=TRAPS)
def test_the_offered_disallow_closes_the_trap(project, urls, patterns):
    [(rule, _, advice)] = found(site(project, crawl(urls)), *RANGES)
    assert (rule, re.findall('"Disallow: (.*?)"', advice)) == ("crawl-trap", patterns)
    project.write("robots.txt", "User-agent: *\n" + "".join(f"Disallow: {each}\n" for each in patterns))
    assert [rule for rule, *_ in found(project, *RANGES)] == ["crawler-disobeys"]


@pytest.mark.parametrize(
    "log",
    [
        crawl(f"/topic.php?f={n % 4}&t={n}" for n in range(200)),
        crawl(f"/list?tag={tag}&page={page}&lang=en" for tag in range(9) for page in range(9)),
        crawl(f"/?option=c{n % 3}&view=v{n % 4}&layout=l{n % 5}&id={n}&Itemid={n % 9}" for n in range(200)),
        crawl(f"/_next/image?{query}" for query in FACETS),
        crawl(f"/photo.jpg?{query}" for query in FACETS),
        crawl(f"/item/{n}?{FACETS[n % 25]}" for n in range(200)),
        SHOP + pages(200),
        line("/shop/?size=1&colour=a") * 99,
        SHOP.replace("Googlebot", "Twitterbot"),
        line() + SHOP.replace("192.0.2.5", FAKE).replace(" 200 ", " 403 "),
    ],
    ids="forum paging ids resized images variants small repeated previews impostors".split(),
)
def test_what_is_no_trap(project, log):
    assert found(site(project, log), *RANGES) == []


@pytest.mark.parametrize(
    "robots, expect, advice",
    [
        (None, [], 'add "Disallow: /shop/?*&" to robots.txt'),
        ("", [], 'in robots.txt, add "User-agent: *" and "Disallow: /shop/?*&"'),
        ("User-agent: *\nAllow: /\n\nUser-agent: Googlebot\nDisallow:", [], "to the group at robots.txt:4"),
        ("", ["/shop/ must be allowed for *"], "that is proved to break no expectation"),
        ("", ["/shop/?a=1&b=2 must be allowed for Bingbot"], '"Disallow: /shop/?*colour="'),
        ("", ["/shop/* must be allowed for @search"], 'breaks the expectation "/shop/* must be allowed'),
        # A claim that fails already must not fail for more URLs.
        ("User-agent: *\nDisallow: /shop/x", ["/shop/* must be allowed for *"], "breaks the expectation"),
        ("User-agent: *\nDisallow: /shop/x", ["/shop/x must be allowed for *"], "proved to break no"),
        ("User-agent: *\nAllow: /shop/?size=*&colour=", [], "no simple Disallow"),
    ],
)
def test_the_disallow_is_tried_against_the_file_and_the_expectations(project, robots, expect, advice):
    project.write("robots-lint.toml", f"expect = {expect}")
    assert advice in found(site(project, SHOP, robots), *RANGES)[0][2]


@pytest.mark.parametrize("seed", range(25))
def test_a_proved_disallow_breaks_nothing(project, seed):
    rng = random.Random(seed)
    globs = ["/shop/*", "/shop/", "/shop/?size=1", "/*colour=a", "/blog/*", "/shop/?size=*", "/shop/?a&b"]
    expect = [f"{glob} must be allowed for Googlebot" for glob in rng.sample(globs, 2)]
    robots = f"User-agent: *\nAllow: {rng.choice(globs)}\n"
    site(project, SHOP, robots).write("robots-lint.toml", f"expect = {expect}")
    advice = found(project, *RANGES)[0][2]
    if "proved" in advice:
        robots += "".join(f"{each}\n" for each in re.findall('"(Disallow: .*?)"', advice))
        assert not robots_lint.parse(robots).allowed(f"/shop/?{FACETS[-1]}", "Googlebot")
    project.write("robots.txt", robots)
    assert [each for each in project.findings() if each[2].startswith("expectation")] == []


def test_a_program_gets_advice_in_its_language(project):
    source = 'export default () => ({ rules: { userAgent: "*", disallow: "/admin" } })'
    site(project, SHOP + SHOP.replace("Googlebot", "bingbot"), None).write("app/robots.ts", source)
    [(_, message, advice)] = found(project)
    assert 'disallow: ["/admin", "/shop/?*&"]' in advice and "; so did " in message


def test_disobedience_stands_on_the_line(project):
    log = crawl(["/admin/a", "/admin/b", "/admin/open"]) + line("/admin", agent=BINGBOT)
    log += line("/admin", agent="ChatGPT-User/1.0") + line("/admin", address=FAKE, status=403)
    site(project, log, "User-agent: *\nAllow: /admin/open\nDisallow: /admin\n")
    [finding] = report(project, *RANGES)["findings"]
    assert (finding["path"], finding["line"], finding["severity"]) == ("robots.txt", 3, "notice")
    assert finding["message"] == (
        "Googlebot made 2 requests that this line blocks, "
        'such as "/admin/a", the last on 2026-03-01; so did Bingbot'
    )
    assert found(site(project, pages(500) + line("/admin"))) == []

import random

import pytest

import robots_lint
from tests.support import SHORT_URLS, group, naive_decide, outside_cases, parsed, random_pattern, random_rules


@pytest.mark.parametrize(
    ("name", "total"), [("google-conformance.jsonl", 139), ("real-sites.jsonl.gz", 19_059)]
)
def test_recorded_verdicts(name, total):
    checked = 0
    for case in outside_cases(name):
        robots = robots_lint.parse(case["data"])
        robots_lint.lint(case["data"])
        for agent, url, allowed in case["queries"]:
            assert robots.allowed(url, agent) == allowed, (case["id"], agent, url)
            checked += 1
    assert checked == total


def _random_line(rng):
    if rng.random() < 0.3:
        name = rng.choice([b"User-agent", b"useragent", b"USER AGENT", b"user-agents", b"user_agent"])
        value = rng.choice(
            [b"*", b"* x", b"*x", b"foo", b"FOO/1.0", b"foo bar", b"foo2", b"bar", b"foo-bar", b""]
        )
    else:
        name = rng.choice(
            [b"Allow", b"Disallow"] * 4 + [b"disalow", b"allowed", b"alow", b"Sitemap", b"Crawl-delay"]
        )
        odd = [
            b"",
            b"a",
            b"/\xc3\xa9",
            b"/%c3%a9",
            b"/a b",
            b"/a$b",
            b"/a\0b",
            b"/a:b",
            b"/\xff",
            b"$",
            b"/%a",
        ]
        value = rng.choice(odd) if rng.random() < 0.3 else random_pattern(rng).encode()
    return b"".join(
        [
            rng.choice([b"", b"", b"", b" ", b"\t", b"\x0b", b"#"]),
            name,
            rng.choice([b": ", b": ", b":", b" : ", b" ", b"\t", b"\x0c", b" \x0b", b":\x0c"]),
            value,
            rng.choice([b"", b"", b"", b" ", b" # note", b"#x", b"\x0b"]),
            rng.choice([b"\n", b"\n", b"\r\n", b"\r", b"\n\n"]),
        ]
    )


@pytest.fixture
def google():
    module = pytest.importorskip("jwm.robotstxt.googlebot", reason="Google's parser is not installed")
    return lambda data, agent, url: module.RobotsMatcher().OneAgentAllowedByRobots(
        data, agent, "http://h" + url
    )


def test_agrees_with_googles_parser(google):
    rng = random.Random(1)
    for _ in range(3000):
        start = rng.choice([b"", b"", b"\xef\xbb\xbf", b"\xef\xbb", b"\xef", b"\xbb"])
        data = start + b"".join(_random_line(rng) for _ in range(rng.randint(1, 9)))
        robots = robots_lint.parse(data)
        for url in [*rng.sample(SHORT_URLS, 8), "/", "/%C3%A9", "/a$b", "/a:b", "/%FF", "/a%20b"]:
            for agent in ("foo", "bar", "other"):
                assert robots.allowed(url, agent) == google(data, agent, url), (data, agent, url)


@pytest.mark.parametrize("length", range(16_650, 16_656))
def test_cuts_long_lines_where_google_does(google, length):
    data = b"User-agent: *\nDisallow: /" + b"a" * length + b"b\n"
    url = "/" + "a" * length + "c"
    assert robots_lint.parse(data).allowed(url) == google(data, "foo", url)


def test_the_index_agrees_with_trying_every_rule():
    rng = random.Random(2)
    for size in (3, 30, 400):
        words = ["".join(rng.choices("abc", k=rng.randint(1, 6))) for _ in range(40)]
        rules = random_rules(rng) + [
            f"{rng.choice(['Allow', 'Disallow'])}: /{rng.choice(['*', '*', 'a/', ''])}{'*'.join(rng.sample(words, 2))}"
            for _ in range(size)
        ]
        robots = robots_lint.parse(group(rules))
        for _ in range(300):
            url = "/" + rng.choice(["", "a/"]) + "".join(rng.sample(words, 3))
            allowed, index = naive_decide(rules, url)
            assert robots.explain(url)[::2] == (allowed, None if index is None else index + 2)


def test_only_the_first_512000_bytes_count():
    head = b"User-agent: *\n#"
    tail = b"\nDisallow: /early\nDisallow: /cut"
    robots = robots_lint.parse(
        head + b"x" * (512_000 - len(head + tail)) + tail + b"-here\nDisallow: /late\n"
    )
    assert [robots.allowed(url) for url in ("/early", "/cutlery", "/late")] == [False, False, True]


@pytest.mark.parametrize(
    ("rule", "url"),
    [
        ("/caf%C3%A9", "/café"),
        ("/café", "/caf%c3%a9"),
        ("/a%20b", "/a b"),
        ("/a%09b", "/a\tb"),
        ("/a$", "https://example.com/a#part"),
        ("/$", "https://example.com"),
        ("/?q", "HTTP://user@example.com:80?q=/x"),
        ("//a", "//a"),
    ],
)
def test_urls_are_normalised(rule, url):
    assert not robots_lint.parse(group([f"Disallow: {rule}"])).allowed(url)


def test_robots_txt_itself_is_allowed():
    robots = robots_lint.parse(group(["Disallow: /"]))
    assert robots.allowed("/robots.txt")
    assert not robots.allowed("/robots.txt?x")


def test_matching_does_not_backtrack():
    robots = robots_lint.parse(group(["Disallow: /" + "*a" * 60 + "*b"]))
    assert robots.allowed("/" + "a" * 5000)


def test_the_parse_is_lossless():
    data = b"\xef\xbb\xbf User-agent :\t* # all\r\n\r\nDisallow /a\rjunk"
    lines = parsed(data).lines
    assert [(line.number, line.kind) for line in lines] == [
        (1, "user-agent"),
        (3, "disallow"),
        (4, "unreadable"),
    ]
    for line in lines[:2]:
        assert data[slice(*line.name_span)] == line.name
        assert data[slice(*line.value_span)] == line.value
    assert data[lines[0].content_end : lines[0].next_start] == b" # all\r\n"


def test_the_letter_case_of_an_escape_makes_no_other_url():
    for rule in ("/café", "/caf%c3%a9", "/caf%C3%A9"):
        robots = robots_lint.parse(f"User-agent: *\nDisallow: {rule}")
        assert [robots.allowed(url) for url in ("/café", "/caf%c3%a9", "/caf%C3%A9")] == [False] * 3

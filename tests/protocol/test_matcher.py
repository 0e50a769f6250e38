"""The indexes of a rule set must change no verdict."""

import random

import pytest

import robots_lint
from robots_lint.errors import InputError
from robots_lint.protocol.urls import split_url
from tests.support import SHORT_URLS, group, naive_decide, parsed, random_rules

PARTS = [*"ab/.=?-]^\\0~$", "/", "abc/", "/ba/", ".pdf", "%C3%A9", "%20", "robots.txt"]
ORIGINS = ["", "", "https://a.com", "https://a.com", "https://a.com:8", "https://a.com.au", "HTTP://a.com"]


def text(rng, parts, most):
    return "".join(rng.choices(parts, k=rng.randint(0, most)))


@pytest.mark.parametrize("seed", range(45))
def test_an_indexed_file_agrees_with_trying_every_rule(seed):
    rng = random.Random(seed)
    parts = rng.sample(PARTS, rng.randint(3, 9))
    rules = [
        f"{rng.choice(['Allow', 'Disallow'])}: {rng.choice('////*$a')}{text(rng, parts, 2 * (seed % 2))}"
        + "".join("*" + text(rng, parts, 5) for _ in range(rng.choice([0, 0, 0, 1, 2][: 3 + seed % 3])))
        + rng.choice(["", "", "$"])
        for _ in range(rng.choice([0, 3, 12, 120]))
    ]
    robots = robots_lint.parse(group(rules))
    for _ in range(300):
        near = rng.choice(rules).partition(": ")[2].replace("*", text(rng, parts, 1)) if rules else ""
        path = rng.choice([near.removesuffix("$").removeprefix("/"), text(rng, parts, 4)])
        path += text(rng, [*parts, "é", "%c3%a9", " ", "#a", "\t", "\0"], 1)
        url = rng.choice(ORIGINS) + "/" + path
        normal = split_url(url)[1]
        allowed, index = (True, None) if normal == "/robots.txt" else naive_decide(rules, normal)
        assert robots.allowed(url) == allowed, (rules, url)
        assert robots.explain(url).line == (None if index is None else index + 2)


def test_a_line_can_be_left_out():
    rng = random.Random(1)
    for _ in range(60):
        rules = [*random_rules(rng, 25), "Allow: /a/index.htm"]
        whole, index = parsed(group(rules)).rules_for("a"), rng.randrange(len(rules))
        rest = rules[:index] + rules[index + 1 :]
        for url in rng.sample(SHORT_URLS, 60):
            rule = whole.decide(url, ignoring=index + 2)
            assert (rule is None or rule.allow) == naive_decide(rest, url)[0], (rules, index, url)


def test_where_the_host_ends():
    robots = robots_lint.parse("User-agent: *\nDisallow: /\nAllow: /$\nAllow: /?q")
    verdicts = {
        "": True,
        "?q": True,
        ".au": True,
        ".au/a": False,
        "#a": True,
        "/robots.txt": True,
        "/a": False,
    }
    for rest, allowed in verdicts.items():
        assert robots.allowed("https://a.com" + rest) == allowed
    for url in ("", "a", "0", " /a", "https://", "https://a.com b/"):
        with pytest.raises(InputError):
            robots.allowed(url)


def test_many_stars_do_not_backtrack():
    robots = robots_lint.parse(group([f"Disallow: /{'*a' * 200}*b{n}" for n in range(20)]))
    assert [robots.allowed("/" + "a" * 5000 + end) for end in ("", "", "b7")] == [True, True, False]


def test_literals_that_overlap_or_end_alike_are_all_found():
    ending = "x" * 100
    rules = [f"Disallow: /*{'a' * size}b" for size in range(1, 300)]
    rules += [
        "Allow: /*cdef=",
        "Disallow: /*d=",
        "Disallow: /*bcde*f=1",
        f"Allow: /*1{ending}",
        f"Disallow: /*2{ending}",
    ]
    robots = robots_lint.parse(group(rules))
    paths = ["/b", "/aab", "/" + "a" * 200 + "b", "/cdef=1", "/bcdef=1", "/cd=", f"/1{ending}", f"/2{ending}"]
    for path in paths:
        allowed, index = naive_decide(rules, path)
        assert robots.explain(path)[::2] == (allowed, None if index is None else index + 2)

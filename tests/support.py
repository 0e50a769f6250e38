"""Helpers that several test modules share."""

import base64
import gzip
import itertools
import json
import re
from functools import cache
from pathlib import Path

import pytest

import robots_lint
from robots_lint.engine.collector import Settings
from robots_lint.engine.fixer import Fixer
from robots_lint.engine.linter import Linter
from robots_lint.sources.reading import text_source

ROOT = Path(__file__).resolve().parent.parent
NO_GUARD = "--rule=risky-change=off"
CLOSED_ADMIN = "User-agent: *\nDisallow: /admin\n"
CLOSED = "User-agent: *\nDisallow: /\n"
LIVE = CLOSED_ADMIN + "Disallow: /cart\nSitemap: https://a.com/sitemap.xml\n"
NEXT_APP = {"package.json": '{"dependencies": {"next": "15"}}', "app/page.tsx": ""}
EXPECT_ADMIN = 'expect = ["/admin must be blocked for Googlebot"]\n'


def read_cases(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        cases = [json.loads(line) for line in file]
    for case in cases:
        case["data"] = (
            case["robots"].encode() if "robots" in case else base64.b64decode(case["robots_base64"])
        )
    return cases


@cache
def outside_cases(name):
    """Other projects' test data, which is not kept in this repository."""
    path = ROOT.parent / "shared" / "cases" / name
    if not path.exists():
        pytest.skip(f"{name} is outside test data and is not on this machine")
    return read_cases(path)


def real_sites():
    return outside_cases("real-sites.jsonl.gz")


def source(text, name="robots.txt", templates=True):
    return text_source(text.encode() if isinstance(text, str) else text, name, templates=templates)


def parsed(text, templates=False):
    return source(text, templates=templates).variants[0].robots


def lint(text, name="robots.txt", **settings):
    return Linter(source(text, name), Settings(**settings)).lint().collector


def fix(text, unsafe=False):
    def linted(edited):
        return Linter(edited, Settings()).lint()

    return Fixer(linted, [], unsafe).run(linted(source(text)))


def rule_names(text, **options):
    return [finding.rule for finding in robots_lint.lint(text, **options)]


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url.replace('&', '&amp;')}</loc></{entry}>\n" for url in urls)
    namespace = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} {namespace}>\n{entries}</{root}>\n'


def random_pattern(rng):
    body = "".join(rng.choices("ab/*", weights=(3, 3, 1, 2), k=rng.randint(0, 3)))
    return rng.choice("/////*") + body + rng.choice(["", "", "", "$", "/index.htm"])


def random_rules(rng, most=4):
    return [
        f"{rng.choice(['Allow', 'Disallow'])}: {random_pattern(rng)}" for _ in range(rng.randint(0, most))
    ]


def group(rules, agent="*"):
    return "\n".join([f"User-agent: {agent}", *rules, ""])


# `x` stands for all text that no pattern names.
SHORT_URLS = [
    "/" + "".join(parts)
    for length in range(5)
    for parts in itertools.product(["a", "b", "/", "x", "/index.htm"], repeat=length)
] + ["/index.htm", "/index.htmx"]


@cache
def _compiled(pattern):
    anchored = pattern.endswith("$")
    pieces = (pattern[:-1] if anchored else pattern).split("*")
    return re.compile(".*".join(map(re.escape, pieces)) + "$" * anchored)


def naive_match(pattern, url):
    return _compiled(pattern).match(url) is not None


def naive_patterns(rules):
    """Each (allow, pattern) that the rules stand for, with the index of its first rule."""
    found = {}
    for index, rule in enumerate(rules):
        field, pattern = rule.split(": ")
        found.setdefault((field == "Allow", pattern), index)
        if field == "Allow" and pattern.rpartition("/")[2].startswith("index.htm"):
            found.setdefault((True, pattern.rpartition("/")[0] + "/$"), index)
    return found


def naive_winner(patterns, url):
    matching = (key for key in patterns if naive_match(key[1], url))
    return max(matching, key=lambda key: (len(key[1]), key[0]), default=None)


def naive_decide(rules, url):
    """The verdict and the deciding rule's index, worked out without any of the product's code."""
    patterns = naive_patterns(rules)
    winner = naive_winner(patterns, url)
    return (winner[0], patterns[winner]) if winner else (True, None)


def runner_commands(log):
    """The commands that GitHub's runner would obey in a log, as (name, properties, message)."""

    def unescape(text, *extra):
        for escaped, plain in (("%0D", "\r"), ("%0A", "\n"), *extra, ("%25", "%")):
            text = text.replace(escaped, plain)
        return text

    commands = []
    for line in re.split(r"\r\n|\r|\n", log):
        if match := re.match(r"\s*::([^ :]+)(?: (.*?))?::(.*)", line):
            pairs = (pair.split("=", 1) for pair in (match[2] or "").split(",") if "=" in pair)
            properties = {key: unescape(value, ("%3A", ":"), ("%2C", ",")) for key, value in pairs}
            commands.append((match[1], properties, unescape(match[3])))
        elif match := re.search(r"##\[(\w[\w-]*)", line):
            commands.append((match[1], {}, line))
    return commands

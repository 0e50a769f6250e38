import random

import pytest

from robots_lint.analysis import changed_urls, diff
from robots_lint.analysis.diff import diff_files
from tests.support import SHORT_URLS, group, naive_patterns, naive_winner, parsed, random_rules

AGENTS = ("*", "Googlebot", "Bingbot", "GPTBot")


class Traffic:
    def __init__(self, visits, *units):
        self._visits, self._units = visits, frozenset(units)

    def units(self):
        return self._units

    def visits(self):
        return self._visits


def random_groups(rng):
    shared = random_rules(rng) or ["Disallow: /"]
    return [
        (rng.sample(AGENTS, rng.randint(1, 2)), rng.choice([shared, random_rules(rng), random_rules(rng)]))
        for _ in range(rng.randint(0, 4))
    ]


def edited(rng, groups):
    kept = [
        (names, [rule for rule in rules if rng.random() < 0.7] + random_rules(rng, 2))
        for names, rules in groups
        if rng.random() < 0.9
    ]
    return kept + random_groups(rng)[:2]


def as_file(groups):
    return parsed(
        "".join(group(rules or ["Allow:"], "\nUser-agent: ".join(names)) for names, rules in groups)
    )


def verdicts(groups, agent, visits):
    token = agent if any(agent in names for names, _ in groups) else "*"
    patterns = naive_patterns([rule for names, rules in groups if token in names for rule in rules])
    return [not (winner := naive_winner(patterns, url)) or winner[0] for url, _, _ in visits]


@pytest.mark.parametrize(("steps", "steps_per_rule"), [(2_000_000, 400_000), (2_000_000, 5), (-10_000, 5)])
def test_every_url_that_flips_is_counted_once_for_each_crawler(monkeypatch, steps, steps_per_rule):
    """With too few steps the search gives up, and the listed URLs are still all counted."""
    monkeypatch.setattr(diff, "_STEPS", steps)
    monkeypatch.setattr(changed_urls, "_STEPS_PER_RULE", steps_per_rule)
    rng, flipped_in_all = random.Random(12), 0
    for _ in range(150):
        # Each URL has a bit of its own, so a sum says exactly which URLs are in it.
        visits = [
            (url, 1 << bit, 1 << bit) for bit, url in enumerate(rng.sample(sorted(set(SHORT_URLS)), 40))
        ]
        old = random_groups(rng)
        new = edited(rng, old)
        files, named = (as_file(old), as_file(new)), {name for names, _ in old + new for name in names}
        by_requests = diff_files(*files, traffic=Traffic(visits, "requests")).changes
        by_clicks = diff_files(*files, traffic=Traffic(visits, "clicks")).changes
        assert all(change.urls == change.weight.bit_count() for change in by_requests)
        for agent in AGENTS:
            token = agent if agent in named - {"*"} else "@default"
            pairs = list(zip(verdicts(old, agent, visits), verdicts(new, agent, visits), strict=True))
            for now, pair in (("blocked", (True, False)), ("allowed", (False, True))):
                expected = [visit[1] for visit, each in zip(visits, pairs, strict=True) if each == pair]
                flipped_in_all += len(expected)
                own = [change for change in by_requests if token in change.agents and change.now == now]
                totals = sum(change.urls for change in own), sum(change.weight for change in own)
                assert totals == (len(expected), sum(expected)), (old, new, agent)
                if agent == "Googlebot":
                    assert sum(c.weight or 0 for c in by_clicks if c.now == now) == sum(expected), (old, new)
    assert flipped_in_all > 2000


def costs(old, new, visits, *units):
    changes = diff_files(parsed(old), parsed(new), traffic=Traffic(visits, *units)).changes
    return [(change.who, change.subject, change.cost) for change in changes]


def test_a_url_that_flips_through_another_pair_of_rules_counts_under_the_rule_that_changed():
    old = group(["Allow: /a/x", "Allow: /a/y"])
    visits = [("/a/x.pdf", 1, 0), ("/a/y.pdf", 10, 0), ("/b.pdf", 100, 0), ("/b", 1000, 0)]
    assert costs(old, old + "Disallow: /*.pdf$", visits, "clicks") == [
        ("all crawlers (*)", "/page.pdf", "blocks 3 URLs with 111 clicks")
    ]


def test_crawlers_that_one_line_hits_differently_get_a_row_each():
    old = group(["Allow: /a/open"], "Bingbot") + group(["Allow:"], "Yeti")
    new = old + group(["Disallow: /a"], "Bingbot\nUser-agent: Yeti")
    assert costs(old, new, [("/a/open", 0, 1), ("/a", 0, 1)], "requests") == [
        ("Yeti", "/a", "blocks 2 URLs with 2 requests"),
        ("Bingbot", "/a", "blocks 1 URL with 1 request"),
    ]


def test_clicks_are_googles_and_what_is_lost_comes_before_what_is_gained():
    old = group(["Disallow: /old"])
    new = group(["Disallow: /a", "Disallow: /b", "Disallow: /none"]) + group(["Disallow: /"], "GPTBot")
    visits = [("/a/1", 1, 7), ("/a/2", 1, 7), ("/b", 18_400, 1), ("/old", 99_999, 1), ("/", 5, 1)]
    assert [row[1:] for row in costs(old, new, visits, "clicks")] == [
        ("/b", "blocks 1 URL with 18,400 clicks"),
        ("/a", "blocks 2 URLs with 2 clicks"),
        ("/old", "opens 1 URL with 99,999 clicks"),
        ("/none", "blocks no listed URL"),
        ("everything", "blocks 4 URLs"),
    ]
    assert costs(old, new, visits, "clicks", "requests")[-1][2] == "blocks 4 URLs with 16 requests"
    assert [row[1] for row in costs(old, new, visits)] == ["everything", "/a", "/b", "/old", "/none"]

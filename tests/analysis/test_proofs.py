import random

import pytest

import robots_lint
from robots_lint.analysis.budget import Budget, Undecided
from robots_lint.analysis.overlap import overlaps
from robots_lint.analysis.proofs import counterexample, extent
from robots_lint.protocol.patterns import to_glob
from tests.support import (
    SHORT_URLS,
    group,
    lint,
    naive_decide,
    naive_match,
    parsed,
    random_pattern,
    random_rules,
    real_sites,
)


def plenty():
    return Budget(10**7)


def test_overlapping_literals_count():
    assert set(overlaps("/*ab*", "/*bc*", plenty())) >= {"/*ab*bc*", "/*bc*ab*", "/*abc*"}


def test_overlaps_are_exactly_the_shared_urls():
    rng = random.Random(3)
    for _ in range(400):
        a, b = (to_glob(random_pattern(rng)) for _ in "ab")
        shared = set(overlaps(a, b, plenty()))
        for url in SHORT_URLS:
            both = naive_match(a + "$", url) and naive_match(b + "$", url)
            assert both == any(naive_match(glob + "$", url) for glob in shared), (a, b, url)


def test_proofs_miss_nothing_and_their_examples_are_real():
    rng = random.Random(4)
    for _ in range(1200):
        rules, allowed = random_rules(rng), rng.random() < 0.5
        glob, *exceptions = (to_glob(random_pattern(rng)) for _ in range(rng.randint(1, 3)))
        found = counterexample(parsed(group(rules)).rules_for("x"), glob, allowed, plenty(), exceptions)
        breaking = [
            url
            for url in ([found] if found else SHORT_URLS)
            if naive_match(glob + "$", url)
            and not any(naive_match(exception + "$", url) for exception in exceptions)
            and naive_decide(rules, url)[0] != allowed
        ]
        assert breaking == ([found] if found else []), (rules, glob, allowed, exceptions)
        assert "*" not in (found or "")


def test_dead_rules_by_brute_force():
    rng = random.Random(5)
    for _ in range(300):
        rules = random_rules(rng)
        patterns = [rule.split(": ")[1] for rule in rules]
        if len(set(patterns)) < len(patterns):
            continue  # these are duplicates or conflicts
        findings = lint(group(rules), levels={"redundant-rule": "warning"}).findings
        dead = {f.line - 2: f.rule for f in findings if f.rule in ("overridden-rule", "redundant-rule")}
        verdicts = {url: naive_decide(rules, url)[0] for url in SHORT_URLS}
        for index, rule in enumerate(rules):
            rest = rules[:index] + rules[index + 1 :]
            # A rule may show its worth only on a longer URL, which the diff supplies and brute force checks.
            longer = [change.example for change in robots_lint.diff(group(rules), group(rest)).changes]
            known = verdicts | {url: naive_decide(rules, url)[0] for url in longer}
            needed = any(naive_decide(rest, url)[0] != verdict for url, verdict in known.items())
            assert needed == (index not in dead), (rules, index)
            if dead.get(index) == "overridden-rule":
                matched = [url for url in known if naive_match(patterns[index], url)]
                assert all(known[url] != rule.startswith("Allow") for url in matched)


@pytest.mark.parametrize(
    ("rules", "blocked"),
    [
        (["Disallow: /"], "everything"),
        (["Disallow: *", "Allow: /robots.txt$"], "everything"),
        (["Disallow: /", "Allow: /a b"], "everything"),
        (["Disallow: /", "Allow: /$"], "some"),
        (["Disallow: /a", "Allow: /a"], "nothing"),
        (["Disallow: /robots.txt$", "Disallow: admin"], "nothing"),
    ],
)
def test_extent(rules, blocked):
    assert extent(parsed(group(rules)).rules_for("x")) == blocked


def test_nothing_is_undecided_on_real_files():
    for case in real_sites():
        robots = parsed(case["data"])
        for rules in {robots.rules_for(agent) for agent in ["@default", *robots.named]}:
            assert extent(rules) != "undecided"
            for glob in ("/admin/*", "/*.pdf"):
                for allowed in (True, False):
                    url = counterexample(rules, glob, allowed, Budget(100_000))
                    assert url is None or rules.allows(url) != allowed


def test_no_default_rule_runs_out_of_budget_on_real_files(monkeypatch):
    exhausted = []
    monkeypatch.setattr(Undecided, "__init__", lambda self: exhausted.append(self))
    for case in real_sites():
        robots_lint.lint(case["data"], templates=False)
        assert not exhausted, case["id"]


def test_an_explosion_is_undecided_and_never_a_pass(project):
    a, b = "/" + "*a" * 40, "/" + "*b" * 40
    text = group(["Disallow: /", f"Allow: {a}", f"Disallow: {a}***"])
    project.write("robots.txt", text)
    result = project.run("--format=json", "--expect", f"{b}* must be blocked for Googlebot")
    assert result.code == 1
    assert result.json["expectations"][0]["status"] == "undecided"
    assert robots_lint.diff(text, f"{text}Disallow: {b}******").undecided == ["@default"]
    findings = lint(f"{text}Disallow: {b}******", levels={"redundant-rule": "warning"}).findings
    assert 5 not in [finding.line for finding in findings]


def test_agents_that_all_merge_one_large_group():
    names = [f"bot{'-' * n}" for n in range(60)]
    text = "".join(f"User-agent: {name}\n" for name in names) + "".join(
        f"Disallow: /{n}/\n" for n in range(500)
    )
    text += "".join(group([f"Allow: /{n}/open"], name) for n, name in enumerate(names))
    robots = robots_lint.parse(text)
    for n, name in enumerate(names):
        assert robots.expect(f"/{n}/* must be blocked for {name} except /{n}/open*") is None
        assert robots.explain(f"/{n}/open", name).allowed
    (change,) = robots_lint.diff(robots, text.replace("Allow: /59/open", "Allow:")).changes
    assert (change.agents, change.example) == ((names[59],), "/59/open")

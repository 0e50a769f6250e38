"""The claim that what is open to search engines stays open."""

import random

import pytest

from robots_lint.analysis.budget import Budget
from robots_lint.analysis.proofs import newly_blocked, openings
from tests.support import SHORT_URLS, group, naive_decide, naive_match, parsed, random_rules

SMALL = ["Disallow: /admin/", "Allow: /admin/help", "Disallow: /*.pdf$"]
LARGE = [*SMALL, *(f"Disallow: /shop/{n}/" for n in range(300))]
BASELINE = '[[expect]]\nagent = "@search"\nallowed = "/*"\nexcept-blocked-in = "old.baseline"\n'


@pytest.mark.parametrize("rules", [SMALL, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("pattern", ["/*/", "/*?", "/b", "/admin/help/faq", "/shop/x"])
def test_a_new_disallow_fails_until_it_is_accepted(project, rules, pattern):
    project.write("robots.txt", group(rules))
    project.run("init")
    config = project.read("robots-lint.toml")
    assert (project.run().code, config.count("\n") < 40) == (0, True)
    project.write("robots.txt", group([*rules, f"Disallow: {pattern}"]))
    [finding] = project.run("--format=json").json["findings"]
    assert f'add "{pattern}*" to the expectation\'s `except`' in finding["help"]
    lines = config.splitlines()
    at = finding["related"][0]["line"]
    if lines[at].startswith("except ="):
        lines[at] = lines[at].replace("[", f'["{pattern}*", ', 1)
    else:
        lines.insert(at, f'except = ["{pattern}*"]')
    project.write("robots-lint.toml", "\n".join(lines))
    assert project.run().code == 0


def test_the_baseline_is_part_of_the_config(repo):
    repo.write("robots.txt", group(LARGE))
    assert "wrote robots-lint.baseline" in repo.run("init").out
    repo.commit()
    assert repo.run("--format=json").json["files"] == ["robots.txt"]
    repo.write("robots-lint.baseline", group(LARGE[:-1]))
    repo.git("add", "-A")
    assert [rule for _, _, rule in repo.findings("--pre-commit")] == ["expectation-failed"]
    repo.lay(dict.fromkeys(["robots.txt", "robots-lint.baseline"], group([*LARGE, "Disallow: /b"])))
    repo.git("add", "-A")
    assert [rule for _, _, rule in repo.findings("--pre-commit")] == ["expectation-removed"]


def test_init_keeps_a_baseline_that_is_there(project):
    project.lay({"robots.txt": group(LARGE), "robots-lint.baseline": "mine"})
    assert "robots-lint.baseline" in project.error("init")
    assert project.read("robots-lint.baseline") == "mine"


def test_init_says_who_is_left_out(project):
    others = (
        group(["Disallow: /"], "Yeti") + group(["Disallow:"], "Twitterbot") + group(["Disallow: /"], "GPTBot")
    )
    project.write("robots.txt", group(SMALL) + others)
    out = project.run("init").out
    for text in (out, project.read("robots-lint.toml")):
        assert "Yeti is left out, as it may fetch nothing" in text
        assert "Twitterbot is left out, as it may fetch some of /admin/*" in text
        assert "ClaudeBot" in text


@pytest.mark.parametrize(
    ("config", "baseline", "message"),
    [
        (BASELINE, None, "cannot read old.baseline"),
        (BASELINE, "", "must be a robots.txt"),
        (BASELINE, group(["Disallow: /"]), "leaves something open"),
        (BASELINE.replace("allowed", "blocked", 1), group(SMALL), 'goes with "allowed" alone'),
        (BASELINE.replace("old.", "../old."), None, "outside the project"),
        (BASELINE.replace("old.", "https://a.com/"), None, "nothing is fetched"),
    ],
)
def test_a_bad_baseline(project, config, baseline, message):
    project.lay({"robots.txt": group(SMALL), "robots-lint.toml": config})
    if baseline is not None:
        project.write("old.baseline", baseline)
    assert message in project.error()


def test_generate_meets_a_baseline(project):
    blocked = '[[expect]]\nagent = "*"\nblocked = "/admin/*"\nexcept = "/admin/help*"\n'
    project.lay({"old.baseline": group(SMALL), "robots-lint.toml": BASELINE + blocked})
    assert project.run("generate", "--from-expectations", "--output=robots.txt").code == 0
    assert project.run().code == 0


def test_a_staging_file_is_not_to_be_opened(project):
    project.lay({"robots.txt": group(SMALL), "robots.staging.txt": group(["Disallow: /"])})
    [finding] = project.run("--format=json", "--expect=/ must be allowed for @search").json["findings"]
    assert "`files`" in finding["help"]
    assert "remove" not in finding["help"]


def rule_set(rules):
    return parsed(group(rules)).rules_for("Googlebot")


def test_both_forms_agree_with_brute_force():
    rng = random.Random(11)
    for _ in range(250):
        old = random_rules(rng)
        new = rng.sample(old, rng.randint(0, len(old))) + random_rules(rng, 2)
        was_open = [url for url in SHORT_URLS if naive_decide(old, url)[0]]
        url = newly_blocked(rule_set(new), rule_set(old), "/*", Budget(10**6))
        if url:
            assert (naive_decide(old, url)[0], naive_decide(new, url)[0]) == (True, False), (old, new)
        else:
            assert all(naive_decide(new, each)[0] for each in was_open), (old, new)
        areas = list(openings(rule_set(old), Budget(10**6)))
        claimed = [
            url
            for url in SHORT_URLS
            if any(
                naive_match(area.glob + "$", url)
                and not any(naive_match(glob + "$", url) for glob in area.exceptions)
                for area in areas
            )
        ]
        assert claimed == was_open, old


def guarded(project, name, before, after):
    project.write(name, before)
    project.run("init")
    project.write(name, after)
    return [f for f in project.run("--format=json").json["findings"] if f["rule"] == "expectation-failed"]


def test_a_new_rule_in_production_s_branch_is_not_blamed_on_the_switch(project):
    text = 'User-agent: *\n{% if env == "production" %}\nDisallow: /admin/\n{% else %}\nDisallow: /\n{% endif %}\n'
    [finding] = guarded(project, "robots.txt.j2", text, text.replace("/admin/", "/admin/\nDisallow: /b"))
    assert 'add "/b*" to the expectation' in finding["help"]


def test_a_harmless_new_rule_hides_no_grave_one(project):
    [finding] = guarded(
        project, "robots.txt", group(SMALL), group([*SMALL, "Disallow: /b", "Disallow: /products/"])
    )
    assert '"Disallow: /b"' in finding["message"] and '"Disallow: /products/"' in finding["message"]


def test_an_exception_counts_for_every_crawler_of_the_claim(project):
    after = group(SMALL) + "\n" + group([*SMALL, "Disallow: /b"]).replace("*", "Bingbot", 1)
    [finding] = guarded(project, "robots.txt", group(SMALL), after)
    assert "which counts for all of its crawlers" in finding["help"]


def test_init_does_not_hold_on_to_what_the_linter_wants_opened(project):
    before = group(["Disallow: /admin/", "Disallow: /wp-includes/"])
    assert guarded(project, "robots.txt", before, group(["Disallow: /admin/"])) == []

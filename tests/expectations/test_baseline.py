"""The claim that what a baseline leaves open to search engines stays open."""

import random

import pytest

from robots_lint.analysis.budget import Budget
from robots_lint.analysis.proofs import newly_blocked
from tests.support import SHORT_URLS, group, naive_decide, parsed, random_rules

SMALL = ["Disallow: /admin/", "Allow: /admin/help", "Disallow: /*.pdf$"]
LARGE = [*SMALL, *(f"Disallow: /shop/{n}/" for n in range(300))]
BASELINE = '[[expect]]\nagent = "@search"\nallowed = "/*"\nexcept-blocked-in = "old.baseline"\n'


@pytest.mark.parametrize("rules", [SMALL, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("pattern", ["/*/", "/*?", "/b", "/admin/help/faq", "/shop/x"])
def test_a_new_disallow_fails_until_it_is_an_exception(project, rules, pattern):
    project.lay({"robots.txt": group(rules), "old.baseline": group(rules), "robots-lint.toml": BASELINE})
    assert project.run().code == 0
    project.write("robots.txt", group([*rules, f"Disallow: {pattern}"]))
    [finding] = project.run("--format=json").json["findings"]
    assert f'add "{pattern}*" to the expectation\'s `except`' in finding["help"]
    project.write("robots-lint.toml", BASELINE + f'except = ["{pattern}*"]')
    assert project.run().code == 0


def test_the_baseline_is_part_of_the_config(repo):
    repo.lay({"robots.txt": group(LARGE), "old.baseline": group(LARGE), "robots-lint.toml": BASELINE})
    repo.commit()
    assert repo.run("--format=json").json["files"] == ["robots.txt"]
    repo.write("old.baseline", group(LARGE[:-1]))
    repo.git("add", "-A")
    assert [rule for _, _, rule in repo.findings("--pre-commit")] == ["expectation-failed"]
    repo.lay(dict.fromkeys(["robots.txt", "old.baseline"], group([*LARGE, "Disallow: /blog"])))
    repo.git("add", "-A")
    assert [rule for _, _, rule in repo.findings("--pre-commit")] == ["expectation-removed"]


@pytest.mark.parametrize(
    ("config", "baseline", "message"),
    [
        (BASELINE, None, "cannot read old.baseline"),
        (BASELINE, "", "must be a robots.txt"),
        (BASELINE, group(["Disallow: /"]), "leaves something open"),
        (BASELINE.replace("allowed", "blocked", 1), group(SMALL), 'works only with "allowed"'),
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
    report = project.run("--format=json", "--expect=/ must be allowed for @search", "robots.staging.txt").json
    [finding] = report["findings"]
    assert "`files`" in finding["help"]
    assert "remove" not in finding["help"]


def rule_set(rules):
    return parsed(group(rules)).rules_for("Googlebot")


def test_newly_blocked_agrees_with_brute_force():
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


def failures(project, name, text):
    project.lay({name: text, "old.baseline": group(SMALL), "robots-lint.toml": BASELINE})
    return [f for f in project.run("--format=json").json["findings"] if f["rule"] == "expectation-failed"]


def test_a_new_rule_in_production_s_branch_is_not_blamed_on_the_switch(project):
    text = 'User-agent: *\n{% if env == "production" %}\nDisallow: /admin/\n{% else %}\nDisallow: /\n{% endif %}\n'
    [finding] = failures(project, "robots.txt.j2", text.replace("/admin/", "/admin/\nDisallow: /b"))
    assert 'add "/b*" to the expectation' in finding["help"]


def test_a_harmless_new_rule_hides_no_grave_one(project):
    [finding] = failures(project, "robots.txt", group([*SMALL, "Disallow: /b", "Disallow: /products/"]))
    assert '"Disallow: /b"' in finding["message"] and '"Disallow: /products/"' in finding["message"]


def test_an_exception_counts_for_every_crawler_of_the_claim(project):
    after = group(SMALL) + "\n" + group([*SMALL, "Disallow: /b"]).replace("*", "Bingbot", 1)
    [finding] = failures(project, "robots.txt", after)
    assert "which counts for all of its crawlers" in finding["help"]

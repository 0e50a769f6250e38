import pytest

import robots_lint
from robots_lint.engine.registry import checks_on
from robots_lint.engine.robots_text import RobotsText
from tests.support import ROOT, read_cases, real_sites


def test_a_rule_hides_only_later_rules():
    names = [rule.name for rule, _ in checks_on(RobotsText)]
    for rule in (rule for rule, _ in checks_on(RobotsText)):
        assert set(rule.hides) - {"*"} <= set(names[names.index(rule.name) :]), rule.name


@pytest.mark.parametrize("case", read_cases(ROOT / "tests/rules/mistakes.jsonl"), ids=lambda case: case["id"])
def test_known_mistakes(project, case):
    project.write(case.get("name", "robots.txt"), case["data"])
    findings = project.run("--format=json").json["findings"]
    expected = (f for f in findings if f["severity"] != "notice" or f["rule"] in case["findings"])
    assert sorted(f["rule"] for f in expected) == sorted(case["findings"])
    # Groups that merge are no accident; all the others must stay in sight.
    assert [
        f
        for f in findings
        if f["severity"] == "notice" and f["rule"] in set(case["findings"]) - {"duplicate-group"}
    ] == []
    for agent, url, allowed in case["queries"]:
        assert project.run("test", case.get("name", "robots.txt"), url, "--agent", agent).code == (
            not allowed
        )


def test_real_files_get_little_noise():
    results = [robots_lint.lint(case["data"]) for case in real_sites()]
    assert sum(any(f.severity == "error" for f in findings) for findings in results) <= 0.10 * len(results)
    assert sum(f.severity != "notice" for findings in results for f in findings) <= 0.5 * len(results)
    assert sum(not findings for findings in results) >= 0.45 * len(results)

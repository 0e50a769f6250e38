"""Small repositories modelled on public bug reports, broken and fixed, and harmless look-alikes. Model-labelled."""

import json
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for name in ("app.jsonl", "reports.jsonl")
    for line in Path(__file__).with_name(name).read_text().splitlines()
]


def warnings(repo):
    findings = repo.run("--format=json").json["findings"]
    return [(found["rule"], found["message"]) for found in findings if found["severity"] != "notice"]


@pytest.mark.parametrize("case", [case for case in CASES if case["in_source"]], ids=lambda case: case["id"])
def test_an_accident_gets_a_warning_that_its_fix_takes_away(repo, case):
    repo.stage(case["files"])
    if case.get("accident", True):
        assert warnings(repo)
        repo.stage(case["mended"])
    is_meant_closed = case.get("expect") == "/* must be blocked for *"
    assert [rule for rule, _ in warnings(repo)] == (["blocks-everything"] if is_meant_closed else [])

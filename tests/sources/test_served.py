"""Small repositories, each with what the real tool answered at /robots.txt. Their other labels are model-labelled."""

import json

import pytest

from tests.support import ROOT

CASES = [json.loads(line) for line in (ROOT / "tests/sources/served.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_claim_holds_only_on_what_is_served(project, case):
    project.lay(case["files"])
    for claim in case["false"]:
        assert project.run("--expect", claim).code == 1, claim
    is_harmless, is_read = case["id"].endswith("-ok"), case["reader"] in ("full", "python")
    if case["decidable"] and case["true"] and (is_read or is_harmless):
        assert project.run(*(f"--expect={claim}" for claim in case["true"])).code == 0
        if is_read and case["robots"] is not None:
            assert project.run("show", "--environment=production").out == case["robots"]
    findings = project.run("--format=json").json["findings"]
    warnings = [finding for finding in findings if finding["severity"] != "notice"]
    if is_harmless:
        assert warnings == []
    elif case["robots"] is None and case["reader"] != "none":
        assert warnings

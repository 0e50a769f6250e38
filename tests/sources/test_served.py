"""Small repositories, each with what the real tool answered at /robots.txt. Their other labels are model-labelled."""

import json

import pytest

from tests.support import CLOSED_ADMIN, NEXT_APP, ROOT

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


def test_init_does_not_take_the_file_of_the_docs_for_that_of_the_site(repo):
    docs = {"docs/package.json": '{"dependencies": {"astro": "5"}}', "docs/public/robots.txt": CLOSED_ADMIN}
    assert "public/robots.txt is created" in repo.lay(NEXT_APP | docs).run("init").out


def test_init_names_a_config_that_does_not_parse(repo):
    assert "cannot be parsed" in repo.lay(NEXT_APP | {"next.config.js": "export default {"}).run("init").out
    assert not (repo.path / "public").exists()

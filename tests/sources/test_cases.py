"""Small repositories, each with what the real tool built. Their labels are model-labelled."""

import json
import re

import pytest

from tests.support import ROOT


def cases(name):
    found = [json.loads(line) for line in (ROOT / "tests/sources" / name).read_text().splitlines()]
    return pytest.mark.parametrize("case", found, ids=[case["id"] for case in found])


def as_pattern(text):
    """A value that depends on the request or the deployment is shown as its expression."""
    parts = re.split(r"(?<=\S) ?(?:\$\{.*?\}|\{\{ .*? \}\}|<%= .*? %>)(?=.*$)", text, flags=re.MULTILINE)
    return ".*".join(map(re.escape, parts))


@cases("sources.jsonl")
def test_a_source_comes_out_as_it_was_built(project, case):
    project.lay(case["files"])
    (source,) = project.run("show", "--format=json").json["sources"]
    variants = source["variants"]
    assert source["path"] == case["source"]
    if not case["decidable"]:
        assert variants and all(variant["undecided"] for variant in variants)
        assert project.findings("--expect=/ must be allowed for *")[-1][2] in (
            "expectation-undecided",
            "template-syntax",
            "source-undecided",
        )
        assert project.run("--expect=/ must be allowed for *").code == 1
        return
    assert [variant["undecided"] for variant in variants] == [None] * len(case["outputs"])
    for output in case["outputs"]:
        (variant,) = [each for each in variants if re.fullmatch(as_pattern(each["text"]), output["robots"])]
        wanted = {True: "production", False: "staging", None: None}[output["production"]]
        # Previews are built in production mode too, so NODE_ENV does not tell staging.
        if wanted == "staging" and "NODE_ENV" in variant["when"]:
            wanted = None
        assert variant["environment"] == (wanted if len(variants) > 1 else None)


@cases("accidents.jsonl")
def test_an_accident_is_caught_and_its_cure_is_quiet(repo, case):
    def complaints():
        return {f["path"] for f in repo.run("--format=json").json["findings"] if f["severity"] != "notice"}

    repo.lay(case["files"])
    assert case["culprit"] in complaints()
    repo.lay(case["mended"])
    assert complaints() == set()

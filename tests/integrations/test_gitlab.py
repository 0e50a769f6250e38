"""The GitLab job, run as the docs print it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.integrations.runner import ZEROS, Origin, git
from tests.support import CLOSED_ADMIN, ROOT

HARMLESS = {"robots.txt": CLOSED_ADMIN + "Disallow: /cart\n"}
[JOB] = [
    yaml.safe_load(block)["robots-lint"]
    for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/integrations.md").read_text("utf-8"))
    if block.startswith("robots-lint:")
]


@pytest.fixture
def origin(repo, monkeypatch):
    for name in [name for name in os.environ if name.startswith("CI_")]:
        monkeypatch.delenv(name)
    origin = Origin(repo)
    origin.commit({"robots.txt": CLOSED_ADMIN, "shop/robots.txt": CLOSED_ADMIN})
    return origin


def run_job(origin, ref, **variables):
    """The exit status, the path and rule of each finding, and the log."""
    origin.check_out(ref, int(JOB["variables"]["GIT_DEPTH"]))
    stand_ins = ["pip() { :; }", 'robots-lint() { "$PYTHON" -m robots_lint "$@"; }']
    env = os.environ | {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": ZEROS, **variables}
    env |= {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    script = "\n".join([*stand_ins, *JOB["script"]])
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env, capture_output=True, text=True)
    findings = json.loads(Path(JOB["artifacts"]["reports"]["codequality"]).read_text())
    return done.returncode, [(item["location"]["path"], item["check_name"]) for item in findings], done.stdout


def pipeline(origin, kind, change):
    start = origin.id()
    origin.switch("-b", "topic")
    replaced = origin.commit({"draft": ""})
    origin.switch("-B", "topic", start)
    origin.commit(change)
    origin.pad(30)
    origin.switch("main")
    target = origin.commit({"shop/robots.txt": CLOSED_ADMIN + "Disallow: /from-main\n"})
    if kind == "merge request":
        return run_job(
            origin, "topic", CI_MERGE_REQUEST_DIFF_BASE_SHA=start, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=""
        )
    if kind == "merged results":
        variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": start, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target}
        return run_job(origin, origin.merge_commit(), **variables)
    before = {"push": start, "forced push": replaced, "new branch": ZEROS}[kind]
    return run_job(origin, "topic", CI_COMMIT_BRANCH="topic", CI_COMMIT_BEFORE_SHA=before)


every_pipeline = pytest.mark.parametrize(
    "kind", ["merge request", "merged results", "push", "forced push", "new branch"]
)


@every_pipeline
def test_a_harmless_change_passes_and_is_all_that_is_shown(origin, kind):
    assert pipeline(origin, kind, HARMLESS)[:2] == (0, [("robots.txt", "crawl-change")])


@every_pipeline
def test_closing_the_site_fails(origin, kind):
    code, findings, _ = pipeline(origin, kind, {"robots.txt": "User-agent: *\nDisallow: /\n"})
    assert (code, findings[0]) == (1, ("robots.txt", "risky-change"))


def test_the_first_push_of_the_default_branch_has_no_base(origin):
    assert run_job(origin, "main", CI_COMMIT_BRANCH="main") == (0, [], "no problems in 2 files\n")


def test_a_base_that_is_gone_is_reported(origin):
    code, _, log = run_job(origin, "main", CI_COMMIT_BRANCH="main", CI_COMMIT_BEFORE_SHA="1" * 40)
    assert (code, "cannot find the base commit" in log) == (0, True)


def test_zeros_outside_gitlab(origin):
    origin.switch("-b", "topic")
    origin.commit(HARMLESS)
    origin.check_out("topic", 0)
    assert "cannot find the base commit" in origin.repo.run("--base", ZEROS).out
    git("remote", "set-head", "origin", "main")
    assert origin.repo.findings("--base", ZEROS) == [("robots.txt", 3, "crawl-change")]
    git("checkout", "-q", "main")
    assert origin.repo.run("--base", ZEROS).out == "no problems in 2 files\n"


def test_the_command_fetches_nothing(origin, monkeypatch):
    monkeypatch.setenv("CI_DEFAULT_BRANCH", "main")
    origin.switch("-b", "topic")
    origin.commit(HARMLESS)
    origin.check_out("topic")
    assert "cannot find the base commit" in origin.repo.run("--base", ZEROS).out
    assert git("rev-list", "--count", "--all") == "1"

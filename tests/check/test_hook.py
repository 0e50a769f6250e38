"""The hook as plain git hooks, husky and lefthook call it: with no file names, and nothing set aside."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, NO_GUARD


def install(site, hook, tail=""):
    script = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m robots_lint --pre-commit {tail}\n"
    site.write(f".git/hooks/{hook}", script).chmod(0o755)


def rules(site, *argv):
    return [rule for _, _, rule in site.findings("--pre-commit", NO_GUARD, *argv)]


def test_the_index_counts_and_not_the_disk(site):
    site.write("public/robots.txt", "junk")
    assert site.run("--pre-commit") == (0, "", "")
    site.git("add", "-A")
    site.write("public/robots.txt", CLOSED_ADMIN)
    assert rules(site) == rules(site, "public/robots.txt") == ["invalid-line", "expectation-failed"]
    assert "1 | junk" in site.run("--pre-commit").out
    os.remove("public/robots.txt")
    site.cd("public")
    assert rules(site) == ["invalid-line", "expectation-failed"]


@pytest.mark.parametrize("how", [["-a"], ["public/robots.txt"]])
def test_commits_that_make_their_own_index(site, how):
    install(site, "pre-commit")
    site.write("public/robots.txt", "")
    assert "expectation-failed" in site.git("commit", "-m", "x", *how, check=False).stderr


def test_the_first_commit(repo):
    repo.write("robots.txt", "junk")
    repo.git("add", "-N", "robots.txt")
    assert rules(repo) == []
    repo.git("add", "robots.txt")
    assert rules(repo) == ["invalid-line"]


def test_old_faults_stop_no_other_commit(site):
    site.write("docs/robots.txt", CLOSED_ADMIN + "junk")
    os.symlink("dist/robots.txt", "robots.txt")
    site.commit()
    site.write("robots-lint.toml", EXPECT_ADMIN + "# a note")
    site.git("add", "-A")
    assert site.run("--pre-commit") == (0, "", "")


@pytest.mark.parametrize("ignored", [True, False])
def test_a_nested_config_that_git_lacks_takes_nothing_away(site, ignored):
    site.write(".git/info/exclude", "public/robots-lint.toml" * ignored)
    site.write("public/robots.txt", "")
    site.git("add", "-A")
    site.write("public/robots-lint.toml", "")
    assert rules(site) == ["expectation-failed"]
    assert "public/robots-lint.toml is not in git" in site.run("--pre-commit").out


def test_a_config_on_the_command_line_need_not_be_in_git(site):
    site.write("public/robots.txt", CLOSED_ADMIN + "Disallow: /a\n")
    site.git("add", "-A")
    site.write("mine.toml", 'expect = "/a must be allowed for *"')
    assert rules(site, "--config=mine.toml") == ["expectation-failed"]


def test_built_output_is_read_from_disk_when_its_config_is_concerned(site):
    site.write(".gitignore", "dist")
    site.write("robots-lint.toml", EXPECT_ADMIN + 'files = "dist/*.txt"')
    site.commit()
    site.write("dist/robots.txt", "")
    assert rules(site) == []
    site.write("public/robots.txt", CLOSED_ADMIN + "# new")
    site.git("add", "-A")
    assert site.findings("--pre-commit") == [("dist/robots.txt", 1, "expectation-failed")]


def test_a_list_that_git_stores_through_a_filter(site):
    site.git("config", "filter.pointer.clean", "cksum")
    site.write(".gitattributes", "list filter=pointer")
    site.write("list", "/admin")
    site.write("robots-lint.toml", 'expect = [{agent = "*", allowed-from = "list"}]')
    site.git("add", "-A")
    assert rules(site) == ["expectation-failed", "expectation-removed"]


def test_a_file_in_a_submodule(site):
    site.write("sub/robots.txt", CLOSED_ADMIN)
    site.write("robots-lint.toml", EXPECT_ADMIN + 'files = "sub/robots.txt"')
    for command in ("init -q", "add -A", "commit -qm one"):
        site.git("-C", "sub", *command.split())
    site.commit()
    site.write("sub/robots.txt", "")
    site.git("-C", "sub", "commit", "-qam", "two")
    assert rules(site) == []
    site.git("add", "sub")
    site.git("-C", "sub", "checkout", "-q", "HEAD^")
    assert rules(site) == ["expectation-failed"]


def test_a_fix_does_not_excuse_what_is_staged(site):
    site.write("public/robots.txt", "User-agent: *\nDissallow: /admin\n")
    site.git("add", "-A")
    result = site.run("--pre-commit", "--fix")
    assert (result.code, site.read("public/robots.txt")) == (1, CLOSED_ADMIN)
    assert "git add public/robots.txt" in result.out
    site.write("public/robots.txt", "# unstaged work")
    assert (
        "withheld, as the file on disk is not the one that was checked"
        in site.run("--pre-commit", "--fix").out
    )
    assert site.read("public/robots.txt") == "# unstaged work"


def test_a_base_of_its_own(site):
    site.write("public/robots.txt", CLOSED_ADMIN + "Disallow: /a/\n")
    site.git("add", "-A")
    assert rules(site, "--base=HEAD") == ["crawl-change"]
    assert "cannot find the base commit" in site.run("--pre-commit", "--base=gone").out


def test_no_repository(project):
    assert "needs a git repository" in project.error("--pre-commit")


@pytest.fixture
def pushing(site):
    site.git("init", "-q", "--bare", "../remote")
    site.git("remote", "add", "origin", "../remote")
    site.git("push", "-q", "origin", "main", "main:spare")
    install(site, "pre-push", '"$@"')
    site.git("checkout", "-qb", "bad")
    site.write("public/robots.txt", "")
    site.commit()
    site.commit()
    site.git("checkout", "-q", "main")
    site.commit()
    return site


@pytest.mark.parametrize(
    ("refs", "stopped"),
    [("main", False), (":spare", False), ("bad", True), ("bad:main", True), ("main bad", True)],
)
def test_a_push(pushing, refs, stopped):
    pushing.write("public/robots.txt", CLOSED_ADMIN if stopped else "junk on disk")
    done = pushing.git("push", "origin", *refs.split(), check=False)
    assert (done.returncode, "expectation-failed" in done.stdout, "as it is pushed" in done.stdout) == (
        stopped,
    ) * 3


def test_a_push_whose_refs_the_caller_keeps_to_itself(pushing):
    install(pushing, "pre-push", "< /dev/null")
    assert pushing.git("push", "origin", "main", check=False).returncode == 0
    pushing.git("checkout", "-q", "bad")
    assert pushing.git("push", "origin", "bad", check=False).returncode == 1


@pytest.mark.parametrize("pushed", [True, False])
def test_a_range_from_pre_commit(pushing, monkeypatch, pushed):
    pushing.write("docs/robots.txt", CLOSED_ADMIN)
    pushing.commit()
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "bad")
    if pushed:
        monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "origin")
    assert rules(pushing) == ["expectation-failed"] + ["missing-file"] * pushed


@pytest.mark.parametrize(("had_route", "rule", "is_stopped"), [(True, "/cart", False), (False, "/", True)])
def test_a_pushed_commit_is_searched_and_not_the_index(repo, monkeypatch, had_route, rule, is_stopped):
    app = "from flask import Flask\napp = Flask(__name__)\n"
    route = '@app.route("/robots.txt")\ndef robots():\n    return "User-agent: *\\nDisallow: %s"\n'
    repo.lay({"requirements.txt": "flask", "app.py": app + route % "/search" * had_route}).commit()
    repo.lay({"app.py": app + route % rule}).commit()
    repo.git("branch", "pushed")
    repo.git("rm", "app.py")
    monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "origin")
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "pushed^")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "pushed")
    result = repo.run("--pre-commit")
    assert (result.code, "closes the site" in result.out) == (is_stopped, is_stopped)


def test_a_merge_conflict_is_read_from_disk(pushing):
    pushing.write("public/robots.txt", CLOSED_ADMIN + "Disallow: /a\n")
    pushing.commit()
    subprocess.run(["git", "merge", "bad"], capture_output=True)
    assert "merge-conflict" in rules(pushing)


def test_a_commit_that_only_another_remote_has(pushing):
    pushing.git("push", "--no-verify", "origin", "bad")
    pushing.git("init", "-q", "--bare", "../live")
    pushing.git("remote", "add", "live", "../live")
    for tail in ('"$@"', ""):
        install(pushing, "pre-push", tail)
        assert pushing.git("push", "live", "bad:main", check=False).returncode == 1


def test_built_output_among_the_arguments_of_a_push(pushing):
    pushing.write(".git/info/exclude", "dist")
    pushing.write("dist/robots.txt", CLOSED_ADMIN + "junk")
    install(pushing, "pre-push", "dist/robots.txt")
    assert "invalid-line" in pushing.git("push", "origin", "main", check=False).stdout


def test_a_forced_push_that_brings_a_fault_back(site, monkeypatch):
    for text in (CLOSED_ADMIN + "junk", CLOSED_ADMIN):
        site.write("public/robots.txt", text)
        site.commit()
    for name, value in {"": "1", "_REMOTE_NAME": "origin", "_FROM_REF": "HEAD", "_TO_REF": "HEAD^"}.items():
        monkeypatch.setenv(f"PRE_COMMIT{name}", value)
    assert rules(site) == ["invalid-line"]


def test_a_first_push_honours_exclude(site, monkeypatch):
    site.write("fixtures/robots.txt", CLOSED_ADMIN + "junk")
    site.commit()
    monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "origin")
    assert rules(site, "public/robots.txt") == []
    assert rules(site, "fixtures/robots.txt") == ["invalid-line"]


def test_a_run_by_hand_checks_what_pre_commit_does_not_pass(site, monkeypatch):
    site.write("seo.toml", 'files = "crawl.txt"\n' + EXPECT_ADMIN)
    site.write("crawl.txt", "junk")
    site.commit()
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert rules(site, "--config=seo.toml") == ["invalid-line", "expectation-failed"]


def test_a_run_by_hand_on_a_clean_tree_has_no_old_findings(site, monkeypatch):
    site.write("robots-lint.toml", EXPECT_ADMIN + "new-only = true")
    site.lay({"public/robots.txt": CLOSED_ADMIN + "/junk", "fixtures/robots.txt": CLOSED_ADMIN + "/junk"})
    site.commit()
    os.utime("public/robots.txt", (0, 0))
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert site.findings("--pre-commit", "public/robots.txt") == [("public/robots.txt", 3, "invalid-line")]


@pytest.mark.parametrize(
    ("old", "new", "stopped"),
    [
        ("app/robots.js", "apps/web/app/robots.js", False),
        ("public/robots.txt", "apps/web/public/robots.txt", False),
        ("public/robots.txt", "apps/web/notes/robots.txt", True),
    ],
)
def test_a_file_that_moves_with_its_application(repo, old, new, stopped):
    program = 'export default () => ({rules: {userAgent: "*", disallow: "/admin"}})'
    text, package = program if old.endswith(".js") else CLOSED_ADMIN, '{"dependencies": {"next": "15"}}'
    repo.lay({"robots-lint.toml": EXPECT_ADMIN, "package.json": package, old: text}).commit()
    repo.lay({"package.json": None, old: None, "apps/web/package.json": package, new: text})
    repo.git("add", "-A")
    assert ("missing-file" in rules(repo)) == stopped

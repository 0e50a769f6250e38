"""The hook, through real `git commit` with real pre-commit."""

import os
import subprocess
import sys

import pytest
import yaml

from robots_lint.project.proposals import PASSED_NAMES
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, ROOT

WARNING = CLOSED_ADMIN + "Disallow: *.pdf\n"
NAMED = '[[expect]]\nfiles = "public/robots.txt"\nagent = "Googlebot"\nblocked = "/admin"\n'


@pytest.fixture(scope="session")
def hook_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def site(repo, product, hook_cache, monkeypatch):
    def configure(extra=""):
        text = f"repos:\n- repo: {product}\n  rev: v0\n  hooks:\n  - id: robots-lint\n    {extra}\n"
        repo.write(".pre-commit-config.yaml", text)
        repo.commit()

    monkeypatch.setenv("PRE_COMMIT_HOME", str(hook_cache))
    repo.write("public/robots.txt", CLOSED_ADMIN)
    repo.write("robots-lint.toml", EXPECT_ADMIN)
    repo.configure = configure
    configure()
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)
    return repo


def commit(site, *options, add=True):
    if add:
        site.git("add", "-A")
    done = site.git(*options, "commit", "-m", "try", check=False)
    return done.returncode == 0, done.stdout + done.stderr


def assert_stopped(site, text, *options, add=True):
    passed, output = commit(site, *options, add=add)
    assert not passed, output
    assert text in output


def test_a_broken_file_is_stopped(site):
    site.write("public/robots.txt", CLOSED_ADMIN + "Disallow: cart\n")
    assert_stopped(site, "path-missing-slash")


def test_what_is_staged_counts(site):
    site.write("public/robots.txt", "")
    site.git("add", "-A")
    site.write("public/robots.txt", CLOSED_ADMIN)
    assert_stopped(site, "expectation-failed", add=False)


def test_a_change_to_the_config_alone_is_stopped(site):
    site.write("robots-lint.toml", 'expect = "/cart must be blocked for *"')
    assert_stopped(site, "expectation-failed")


@pytest.mark.parametrize("config", [EXPECT_ADMIN, NAMED], ids=["default", "named"])
@pytest.mark.parametrize(
    "change",
    [
        "rm public/robots.txt",
        "rm --cached public/robots.txt",
        "mv public/robots.txt public/robot.txt",
        "mv public/robots.txt public/robots.txt.bak",
    ],
)
def test_losing_a_covered_file_is_stopped(site, config, change):
    site.write("robots-lint.toml", config)
    site.commit()
    site.git(*change.split())
    assert_stopped(site, "missing-file", add=False)


def test_another_file_does_not_hide_the_loss(site):
    site.write("docs/robots.txt", CLOSED_ADMIN)
    site.commit()
    site.git("rm", "public/robots.txt")
    assert_stopped(site, "removes public/robots.txt")


def test_warnings_show_once_and_stop_nothing(site):
    site.write("public/robots.txt", WARNING)
    passed, output = commit(site)
    assert passed
    assert "path-leading-wildcard" in output
    site.write("--fix", "")
    site.write("docs/robots.js", "User-agent: junk")
    passed, output = commit(site)
    assert passed
    assert "path-leading-wildcard" not in output
    assert site.read("public/robots.txt") == WARNING


def test_exclude_stops_linting_but_not_expectations(site):
    site.configure("exclude: ^public/")
    site.write("public/robots.txt", CLOSED_ADMIN + "junk")
    assert commit(site)[0]
    site.write("public/robots.txt", "junk")
    assert_stopped(site, "expectation-failed")


def test_fix(site):
    site.configure("args: [--fix]")
    site.write("public/robots.txt", "User-agent: *\nDissallow: /admin\n")
    assert_stopped(site, "files were modified")
    assert site.read("public/robots.txt") == CLOSED_ADMIN
    site.write("other", "")
    assert commit(site)[0]


def test_a_change_to_a_child_sitemap_is_noticed(site):
    site.write(
        "index.xml", "<sitemapindex><sitemap><loc>https://a.com/pages.xml</loc></sitemap></sitemapindex>"
    )
    site.write("pages.xml", "<urlset><url><loc>/</loc></url></urlset>")
    site.write("robots-lint.toml", 'expect = [{agent = "*", allowed-from = "index.xml"}]')
    assert commit(site)[0]
    site.write("pages.xml", "<urlset><url><loc>/admin</loc></url></urlset>")
    assert_stopped(site, "1 of 1 URL is blocked")


def test_a_list_must_be_in_the_commit(site):
    site.write("urls.txt", "/")
    site.write("robots-lint.toml", 'expect = [{agent = "*", allowed-from = "urls.txt"}]')
    site.git("add", "robots-lint.toml")
    assert_stopped(site, "git add urls.txt", add=False)


def test_built_output_is_linted_with_its_config(site):
    site.write(".gitignore", "dist")
    site.write("dist/robots.txt", "junk")
    site.write("robots-lint.toml", 'files = "dist/robots.txt"')
    assert_stopped(site, "invalid-line")


def test_a_variant_that_loses_its_agent_line_is_still_checked(site):
    site.write("robots.prod.txt", CLOSED_ADMIN)
    site.commit()
    site.write("robots.prod.txt", "")
    assert_stopped(site, "expectation-failed")


def test_args_can_name_built_output(site):
    site.write(".gitignore", "dist")
    site.write("dist/robots.txt", "")
    site.configure("args: [dist/robots.txt, --expect, '/cart must be blocked for *']")
    site.write("other", "")
    assert_stopped(site, "dist/robots.txt:1")


def test_a_change_to_a_links_target_is_noticed(site):
    site.git("mv", "public/robots.txt", "rules")
    os.symlink("../rules", "public/robots.txt")
    site.commit()
    site.write("rules", "")
    assert_stopped(site, "expectation-failed")


def test_a_linked_worktree(site):
    site.git("worktree", "add", "../tree")
    site.git("-C", "../tree", "rm", "public/robots.txt")
    assert_stopped(site, "missing-file", "-C", "../tree", add=False)


def test_a_newcomers_first_mistake(site):
    site.run("init", "--force")
    site.write("public/robots.txt", "User-agent: *\nDisallow: /\n")
    assert_stopped(site, "this change closes the site")


def pre_commit(*argv):
    return subprocess.run([sys.executable, "-m", "pre_commit", *argv], capture_output=True, text=True)


def test_the_manifest_passes_the_names_that_the_command_counts_on():
    assert yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]["files"] == PASSED_NAMES


def test_a_large_commit_is_one_run(site):
    site.configure("args: [--report, json=../report.json]")
    for number in range(1500):
        site.write(f"z/{'a-long-name-' * 12}{number}", "")
    site.write("public/robots.txt", "")
    passed, output = commit(site)
    assert (passed, output.count("error[expectation-failed]")) == (False, 1)
    assert "expectation-failed" in site.read("../report.json")


def test_all_files_means_the_work_tree(site):
    site.write("robots-lint.toml", 'files = "crawl.txt"')
    site.write("crawl.txt", "old junk")
    site.commit()
    site.write("public/robots.txt", "unstaged junk")
    output = pre_commit("run", "--all-files").stdout
    assert ("old junk" in output, "unstaged junk" in output) == (True, True)


def test_a_push_is_judged_by_its_commit_not_by_the_checkout(site):
    site.git("init", "-q", "--bare", "../remote")
    site.git("remote", "add", "origin", "../remote")
    pre_commit("install", "--hook-type=pre-push")
    assert site.git("push", "origin", "main", check=False).returncode == 0
    for start in (["-b", "topic"], ["--orphan", "unrelated"]):
        site.git("checkout", "-q", *start)
        site.write("public/robots.txt", "")
        site.commit()
        site.git("checkout", "-q", "main")
        done = site.git("push", "--force", "origin", f"{start[1]}:main", check=False)
        assert (done.returncode, "expectation-failed" in done.stdout) == (1, True), done.stdout

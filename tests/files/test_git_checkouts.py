"""Checkouts that lack files, and repositories that git will not read."""

import os
import re
import subprocess

import pytest

from robots_lint.files.git import Git
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN


@pytest.fixture
def site(repo):
    repo.write("robots-lint.toml", '[[expect]]\nfiles = "web/robots.txt"\nagent = "*"\nblocked = "/admin"')
    repo.write("web/robots.txt", CLOSED_ADMIN)
    repo.write("shop/robots-lint.toml", EXPECT_ADMIN + "# shop")
    repo.write("shop/robots.txt", CLOSED_ADMIN + "# shop")
    repo.write("shop/robots.old.txt", CLOSED_ADMIN + "# old")
    repo.write("docs/robots.txt", CLOSED_ADMIN + "# docs")
    repo.commit()
    return repo


def test_a_sparse_checkout_gives_the_result_of_a_full_one(site):
    full = site.run()
    site.git("sparse-checkout", "set", "docs")
    assert not (site.path / "web").exists()
    assert site.run() == full == site.run("--base=HEAD")
    site.write("robots-lint.toml", site.read("robots-lint.toml").replace("/admin", "/other"))
    site.git("add", "robots-lint.toml")
    assert ("web/robots.txt", 1, "expectation-failed") in site.findings("--pre-commit")


@pytest.mark.parametrize(("folder", "rules"), [("web", []), ("docs", ["expectation-undecided"])])
def test_a_partial_clone_fetches_nothing_and_passes_nothing_unseen(site, folder, rules):
    site.git("config", "uploadpack.allowFilter", "true")
    site.git("clone", "-q", "--filter=blob:none", "--sparse", site.path.as_uri(), "../clone")
    site.git("-C", "../clone", "sparse-checkout", "set", folder)
    site.cd("../clone")
    assert [rule for _, _, rule in site.findings()] == rules
    assert "shop/robots.txt is not in this partial clone" in site.run().out


def test_a_repository_that_git_distrusts(site, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    result = site.run("--quiet")
    assert (result.code, "files that git ignores are checked too" in result.out) == (0, True)
    assert "dubious ownership" in result.out


def test_no_git_at_all(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "git cannot be run" in site.run().out


@pytest.fixture
def next_app(repo):
    repo.write("a/x", "x")
    repo.write("web/package.json", '{"dependencies": {"next": "15"}}')
    repo.write("web/robots-lint.toml", '[agents]\nmine = ["GPTBot"]')
    repo.write("lib/paths.ts", 'export const PATHS = ["/secret"]')
    repo.write(
        "web/app/robots.ts",
        'import {PATHS} from "../../lib/paths"\nexport default () => ({rules: {userAgent: "*", disallow: PATHS}})',
    )
    repo.write("lists/urls.txt", "/secret\n/open\n")
    repo.write("old/robots.txt", CLOSED_ADMIN)
    repo.commit()
    return repo


@pytest.mark.parametrize(
    "command",
    [
        "test web/app/robots.ts /secret --agent @mine",
        "test web/app/robots.ts --urls lists/urls.txt",
        "crawlers web/app/robots.ts",
        "show",
        "diff old/robots.txt web/app/robots.ts --urls lists/urls.txt",
        "generate --config web/robots-lint.toml --agent @mine --disallow /",
    ],
)
def test_every_command_sees_what_a_sparse_checkout_leaves_out(next_app, command):
    full = next_app.run(*command.split())
    next_app.git("sparse-checkout", "set", "a")
    assert next_app.run(*command.split()) == full
    assert full.code != 2


def test_nothing_is_written_over_what_a_sparse_checkout_leaves_out(repo):
    repo.lay({"a/x": "x", "package.json": '{"dependencies": {"next": "15"}}'})
    repo.write("public/robots.txt", "User-agent: *\nDisallow: /secret\n")
    repo.write("public/ads.txt", "example.com")
    repo.commit()
    repo.git("sparse-checkout", "set", "a")
    assert repo.run("init").code == 0
    assert "/secret" in repo.read("robots-lint.lock")
    assert "leaves it out" in repo.error("generate", "--force", "-o", "public/robots.txt")
    assert "leaves it out" in repo.error("--report=json=public/ads.txt")
    assert repo.git("status", "--porcelain").stdout == "?? robots-lint.lock\n?? robots-lint.toml\n"


def test_a_sparse_checkout_without_git_is_an_error(site, monkeypatch):
    site.git("sparse-checkout", "set", "docs")
    monkeypatch.setenv("PATH", "")
    assert "this is a sparse checkout" in site.error()


@pytest.mark.parametrize(
    ("link", "target", "path"),
    [("robots.txt", "rules/robots.txt", "robots.txt"), ("web", "rules", "web/robots.txt")],
)
def test_links_that_are_checked_out_as_text(repo, link, target, path):
    repo.write("rules/robots.txt", CLOSED_ADMIN + "Disallow: /admin\n")
    os.symlink(target, link)
    repo.commit()
    commands = [[], [path], ["test", path, "/admin"], ["--base=HEAD"], ["--pre-commit", path], ["show"]]
    with_links = [repo.run(*argv) for argv in commands]
    repo.git("config", "core.symlinks", "false")
    os.remove(link)
    repo.git("checkout", "-q", ".")
    assert [repo.run(*argv) for argv in commands] == with_links
    repo.run("--fix", path)
    assert (repo.read(link), repo.read("rules/robots.txt")) == (target, CLOSED_ADMIN)
    assert repo.run("generate", "--force", "--disallow=/new", "-o", path).code == 0
    assert (repo.read(link), "/new" in repo.read("rules/robots.txt")) == (target, True)


@pytest.mark.parametrize(("target", "error"), [("gone", "leads nowhere"), ("../robots.txt", "leads outside")])
def test_a_bad_link_that_is_checked_out_as_text(repo, target, error):
    repo.write("../robots.txt", CLOSED_ADMIN)
    os.symlink(target, "robots.txt")
    repo.commit()
    repo.git("config", "core.symlinks", "false")
    os.remove("robots.txt")
    repo.git("checkout", "-q", ".")
    assert error in repo.error("test", "robots.txt", "/")


@pytest.mark.parametrize("entry", ["", ".", "bin", "{}", "{}/bin"])
def test_the_repository_has_no_say_in_which_git_runs(site, monkeypatch, entry):
    for name in ("git", "bin/git"):
        site.write(name, "#!/bin/sh\necho > ran\n").chmod(0o755)
    monkeypatch.setenv("PATH", entry.format(site.path) + os.pathsep + os.environ["PATH"])
    assert site.run("--base=HEAD").code == 0
    assert not os.path.exists("ran")


def test_a_plain_run_starts_git_only_to_list_and_to_search(next_app, monkeypatch):
    next_app.lay({".gitignore": "dist", "dist/robots.txt": "# built\n" + CLOSED_ADMIN})
    next_app.write("robots-lint.toml", 'files = "dist/robots.txt"')
    started, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda argv, **options: started.append(argv) or run(argv, **options)
    )
    assert next_app.run().code == 0
    assert [argv[1] for argv in started] == ["ls-files", "grep", "grep"]


def partial_clone(repo, *patterns):
    """Go to a blobless clone; with patterns, to a sparse one."""
    repo.git("config", "uploadpack.allowFilter", "true")
    sparse = ["--no-checkout"] if patterns else []
    repo.git("clone", "-q", "--filter=blob:none", *sparse, repo.path.as_uri(), "../clone")
    repo.path = repo.path.parent / "clone"
    repo.cd(".")
    if patterns:
        repo.git("sparse-checkout", "set", "--no-cone", *patterns)
        repo.git("checkout", "-q")


@pytest.mark.parametrize(
    "edits",
    [
        {"web/robots.txt": "User-agent: *\nDisallow:\n"},
        {"shop/robots.txt": "User-agent: *\nDisallow:\n", "shop/robots-lint.toml": "# none"},
        {"shop/robots-lint.toml": "# none"},
        {"docs/robots.txt": None},
    ],
)
@pytest.mark.parametrize("command", ["diff --base=HEAD^", "--base=HEAD^", "--pre-commit --base=HEAD^"])
def test_a_base_that_was_never_fetched_is_an_error(site, edits, command):
    site.lay(edits).commit()
    full = site.run(*command.split())
    partial_clone(site)
    advice = re.search(
        r"this partial clone lacks that version of .*; `git (.*)` fetches", site.error(*command.split())
    )
    site.git(*advice[1].split())
    assert site.run(*command.split()) == full


@pytest.mark.parametrize(
    "patterns", [["/lib/"], ["/lib/", "/web/robots-lint.toml"], ["/lib/", "/web/", "!/web/middle.ts"]]
)
def test_an_edit_that_an_unfetched_program_can_import_does_not_pass(next_app, patterns):
    next_app.write("web/middle.ts", 'export * from "../lib/paths"')
    next_app.write(
        "web/app/robots.ts", next_app.read("web/app/robots.ts").replace("../../lib/paths", "../middle")
    )
    next_app.commit()
    partial_clone(next_app, *patterns)
    next_app.write("lib/notes.md", "new")
    next_app.git("add", "-A")
    assert next_app.run("--pre-commit") == (0, "", "")
    next_app.write("lib/paths.ts", 'export const PATHS = ["/"]')
    next_app.git("add", "-A")
    for command in (["--pre-commit"], ["--base=HEAD"], ["diff", "--base=HEAD"]):
        assert "cannot tell what this change does: web/" in next_app.error(*command)


def test_a_source_is_not_passed_without_its_config(site):
    partial_clone(site, "/robots-lint.toml", "/web/", "/shop/robots.txt")
    assert "shop/robots-lint.toml is not in this partial clone" in site.error()


def test_a_framework_config_that_was_never_fetched_is_unknown(repo):
    repo.lay({"robots-lint.toml": EXPECT_ADMIN, "hugo.toml": "", "static/robots.txt": CLOSED_ADMIN})
    repo.write("config/production/hugo.toml", 'baseURL = "https://example.com/docs/"')
    repo.commit()
    partial_clone(repo, "/*", "!/config/")
    assert ("static/robots.txt", 1, "expectation-undecided") in repo.findings()


def test_a_named_file_needs_no_git(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert site.run("test", "docs/robots.txt", "/").code == 0


def test_whether_a_path_has_a_history(repo):
    git, path = Git(str(repo.path)), str(repo.path / "lock")
    assert not git.has_history(path)
    repo.lay({"lock": "x"}).commit()
    repo.lay({"lock": None}).commit()
    assert (git.has_history(path), git.has_history(path + "*")) == (True, False)

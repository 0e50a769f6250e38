"""Checkouts that lack files, and repositories that git will not read."""

import pytest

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

"""The hook and --base on the same change. Each test gets both verdicts, and they must agree."""

import os

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, NO_GUARD, sitemap

OPEN = "User-agent: *\nDisallow:\n"
LISTED = 'expect = [{agent = "Googlebot", allowed-from = "sitemap.xml"}]'


def verdict(site, *argv, add=True):
    """The exit status, and the rules that fire, but for the guard's."""
    argv = (*argv, NO_GUARD)
    if add:
        site.git("add", "-A")
    hook, base = (site.run(mode, "--format=json", *argv) for mode in ("--pre-commit", "--base=HEAD"))
    assert hook.code == base.code, (hook, base)
    if hook.code == 2:
        return 2, hook.err
    rules = [sorted({f["rule"] for f in run.json["findings"]} - {"crawl-change"}) for run in (hook, base)]
    assert rules[0] == rules[1]
    return hook.code, *rules[0]


def relink(target, link):
    os.remove(link)
    os.symlink(target, link)


@pytest.mark.parametrize("name", ["a/robots.txt.liquid", "robots.prod.txt", "docs/robots.txt"])
def test_a_covered_file_that_is_deleted_or_emptied(site, name):
    site.write(name, CLOSED_ADMIN)
    site.commit()
    site.write(name, "")
    assert verdict(site) == (1, "expectation-failed")
    os.remove(name)
    assert verdict(site) == (1, "missing-file")
    site.write("robots-lint.toml", f'{EXPECT_ADMIN}exclude = "{name}"')
    assert verdict(site) == (0, "expectation-removed")


def test_a_backup_may_go(site):
    site.write("public/robots.txt.bak", CLOSED_ADMIN)
    site.commit()
    os.remove("public/robots.txt.bak")
    assert verdict(site) == (0,)


def test_a_move_must_be_owned_up_to(site):
    site.git("mv", "public", "static")
    assert verdict(site) == (1, "missing-file")
    site.write(
        "robots-lint.toml",
        'expect = [{files = "static/robots.txt", agent = "Googlebot", blocked = "/admin"}]',
    )
    assert verdict(site) == (0,)


@pytest.fixture
def indexed(site):
    site.write("robots-lint.toml", LISTED)
    site.write("sitemap.xml", sitemap(["https://a.com/posts"], "sitemapindex", "sitemap"))
    site.write("posts", sitemap(["https://a.com/a"]))
    site.commit()
    return site


def test_a_child_sitemap_of_any_name(indexed):
    indexed.write("posts", sitemap(["https://a.com/admin"]))
    assert verdict(indexed) == verdict(indexed, "--quiet") == (1, "expectation-failed")
    assert indexed.run("--pre-commit", "posts").code == 1


@pytest.mark.parametrize("ignored", [True, False])
@pytest.mark.parametrize("name", ["posts", "sitemap.xml", "public/robots.txt"])
def test_what_stays_on_disk_but_leaves_git(indexed, name, ignored):
    indexed.write(".git/info/exclude", name * ignored)
    indexed.git("rm", "--cached", name)
    assert verdict(indexed, add=False) == (1, "missing-file")


def test_each_link_of_a_chain(site):
    site.write("a.cfg", CLOSED_ADMIN)
    site.write("b.cfg", OPEN)
    os.symlink("a.cfg", "current.cfg")
    relink("../current.cfg", "public/robots.txt")
    site.commit()
    relink("b.cfg", "current.cfg")
    assert verdict(site) == (1, "expectation-failed")
    relink("current.cfg", "current.cfg")
    assert "leads nowhere" in verdict(site)[1]
    relink("/etc/hostname", "current.cfg")
    assert "outside the project" in verdict(site)[1]


def test_a_link_to_a_folder(site):
    site.write("other/robots.txt", OPEN)
    site.write("robots-lint.toml", 'expect = [{files = "live/robots.txt", agent = "*", blocked = "/admin"}]')
    os.symlink("public", "live")
    site.commit()
    relink("other", "live")
    assert verdict(site)[0] == 1


@pytest.mark.parametrize(
    ("name", "text", "rules"),
    [
        (None, "", []),
        ("robots-lint.toml", "", []),
        (
            "robots-lint.toml",
            'expect = "/admin must be blocked for Yeti, !Yeti, AdsBot-Google"\nfail-on = "never"',
            ["expectation-failed"],
        ),
        ("Robots-Lint.toml", EXPECT_ADMIN, ["misnamed-config"]),
        ("pyproject.toml", "[tools.robots-lint]\n" + EXPECT_ADMIN, ["misnamed-config"]),
    ],
)
def test_losing_the_config_in_the_commit_that_breaks_the_file(site, name, text, rules):
    os.remove("robots-lint.toml")
    if name:
        site.write(name, text)
    site.write("public/robots.txt", OPEN)
    assert verdict(site) == (int("misnamed-config" in rules), *sorted(["expectation-removed", *rules]))
    assert '"/admin must be blocked for Googlebot"' in site.run("--pre-commit").out


def test_a_nested_config_that_takes_a_file_away(site):
    site.write("docs/robots.txt", CLOSED_ADMIN)
    site.commit()
    site.write("public/robots-lint.toml", "")
    assert verdict(site) == (0, "expectation-removed")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("robots-lint.toml", 'expect = "/admin* must be blocked for @search"'),
        ("robots-lint.toml", '[[expect]]\nagent = "googlebot"\nblocked = ["/admin", "/admin/x"]'),
        ("pyproject.toml", "[tool.robots-lint]\n" + EXPECT_ADMIN),
    ],
)
def test_an_expectation_that_is_reworded_or_widened_is_not_removed(site, name, text):
    os.remove("robots-lint.toml")
    site.write(name, text)
    assert verdict(site) == (0,)


def test_expectations_on_output_that_is_not_built(repo):
    repo.write("robots.txt", OPEN)
    repo.write("app/robots-lint.toml", '[[expect]]\nfiles = "dist/robots.txt"\nagent = "*"\nallowed = "/"')
    repo.commit()
    repo.write("app/robots-lint.toml", "")
    assert verdict(repo) == (0, "expectation-removed")


def test_a_config_that_makes_an_unchanged_file_fail(site):
    site.write("public/robots.txt", CLOSED_ADMIN + "Disallow: /admin\n")
    site.commit()
    site.write("robots-lint.toml", EXPECT_ADMIN + '[rules]\nduplicate-rule = "error"')
    assert verdict(site) == (1, "duplicate-rule")


def test_a_change_that_mends_a_broken_config(site):
    site.write("robots-lint.toml", "broken")
    site.commit()
    assert verdict(site)[0] == 2
    site.write("robots-lint.toml", EXPECT_ADMIN)
    assert verdict(site) == verdict(site, "--config=robots-lint.toml") == (0,)


def test_claims_on_the_command_line(repo):
    repo.commit()
    assert verdict(repo, "--expect=/ must be allowed for *")[0] == 2
    repo.write("robots.txt", OPEN)
    repo.commit()
    assert verdict(repo, "--expect=/ must be blocked for *") == (1, "expectation-failed")
    os.remove("robots.txt")
    assert verdict(repo, "--expect=/ must be allowed for *") == (1, "missing-file")


def test_a_folder_in_the_place_of_the_file(site):
    site.write("docs/robots.txt", CLOSED_ADMIN)
    site.commit()
    os.remove("docs/robots.txt")
    site.write("docs/robots.txt/notes", "")
    assert verdict(site) == (1, "missing-file")

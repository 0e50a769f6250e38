"""`--new-only`, and what the hook says of a commit."""

import pytest

from tests.support import EXPECT_ADMIN, group

OLD = group(["Disallow: /admin", "Disallow: tmp", "Noindex: /a", "Noindex: /b"])
MODES = [("--new-only", "--base=HEAD", "--rule=crawl-change=off"), ("--new-only", "--pre-commit")]


@pytest.fixture
def site(repo):
    repo.write("robots.txt", OLD)
    repo.commit()
    return repo


def edit(site, text, name="robots.txt"):
    site.write(name, text)
    site.git("add", "-A")


@pytest.mark.parametrize("mode", MODES)
def test_old_findings_are_counted_though_their_lines_move(site, mode):
    edit(
        site,
        "# a new heading\n\n" + OLD.replace("tmp", "tmp  # why").replace("\n", "\r\n") + "Disallow: /new\n",
    )
    result = site.run(*mode)
    assert result.code == 0
    assert "no new problems in 1 file; 2 older findings not shown" in result.out
    assert site.run(*mode, "--format=json").json["old"] == 2


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (OLD + "Disallow: cart\n", (6, "path-missing-slash")),
        (OLD + "Disallow: tmp\n", (6, "path-missing-slash")),
        (OLD.replace("tmp", "temp"), (3, "path-missing-slash")),
        (OLD + "Noindex: /c\n", (6, "noindex-directive")),
        (OLD.replace("/b", "/c"), (5, "noindex-directive")),
    ],
)
def test_a_new_one_of_the_same_rule_is_shown(site, mode, text, finding):
    edit(site, text)
    assert site.findings(*mode) == [("robots.txt", *finding)]


@pytest.mark.parametrize("mode", MODES)
def test_a_group_that_loses_one_more_rule(repo, mode):
    own = group(["Disallow: /own"], "Googlebot")
    repo.write("robots.txt", group(["Disallow: /a", "Disallow: /b"]) + own)
    repo.commit()
    edit(repo, group(["Disallow: /b"]) + own)
    assert repo.findings(*mode) == []
    edit(repo, group(["Disallow: /b", "Disallow: /cart"]) + own)
    assert repo.findings(*mode) == [("robots.txt", 4, "group-drops-rules")]


@pytest.mark.parametrize("mode", MODES)
def test_a_moved_file_keeps_its_past_and_a_new_one_has_none(site, mode):
    site.lay({"robots.txt": None})
    edit(site, OLD, "public/robots.txt")
    assert site.findings(*mode) == []
    edit(site, group(["Disallow: tmp"]), "other/robots.txt")
    assert site.findings(*mode) == [("other/robots.txt", 2, "path-missing-slash")]


@pytest.mark.parametrize("mode", MODES)
def test_expectations_always_count(site, mode):
    site.write("robots-lint.toml", EXPECT_ADMIN.replace("/admin", "/tmp"))
    site.commit()
    edit(site, OLD + "# note\n")
    assert [rule for _, _, rule in site.findings(*mode)] == ["expectation-failed"]


def test_the_config_key(site):
    site.write("robots-lint.toml", "new-only = true")
    site.commit()
    edit(site, OLD + "# note\n")
    assert (site.run("--pre-commit").code, site.run("--base=HEAD").code) == (0, 0)
    plain = site.run()
    assert (plain.code, "note:" in plain.out) == (1, False)


@pytest.mark.parametrize("base", [(), ("--base=nowhere",)])
def test_without_a_base_everything_counts(site, base):
    result = site.run("--new-only", *base)
    assert result.code == 1
    assert "no base to compare with" in result.out


def test_built_output_has_no_past(repo):
    repo.lay({".gitignore": "dist", "robots-lint.toml": 'files = "dist/robots.txt"', "dist/robots.txt": OLD})
    repo.commit()
    assert repo.run("--new-only", "--base=HEAD").code == 1


def test_the_hook_shows_what_changes_and_fails_nothing_for_it(repo):
    repo.lay({"robots.txt": group(["Disallow: /admin"]), "robots-lint.toml": 'fail-on = "notice"'})
    repo.commit()
    edit(repo, group(["Disallow: /admin", "# note"]))
    assert repo.run("--pre-commit").out == ""
    edit(repo, group(["Disallow: /admin", *(f"Disallow: /b{n}" for n in range(8))]))
    result = repo.run("--pre-commit")
    lines = result.out.splitlines()
    assert (result.code, lines[0], len(lines)) == (0, "what changes for crawlers in robots.txt:", 9)
    assert "now blocked   /b0" in lines[1]
    assert lines[6].startswith("  and 3 more")
    assert repo.run("--pre-commit", "--rule=crawl-change=off").out == ""


def test_the_hook_shows_a_deleted_file(repo):
    repo.write("robots.txt", group(["Disallow: /admin"]))
    repo.commit()
    repo.git("rm", "-q", "robots.txt")
    assert "robots.txt (deleted):" in repo.run("--pre-commit", "--rule=risky-change=off").out

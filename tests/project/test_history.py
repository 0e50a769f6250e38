import os

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN


@pytest.fixture
def site(repo):
    repo.write("public/robots.txt", CLOSED_ADMIN)
    repo.commit()
    return repo


def changes(site, *paths):
    result = site.run("diff", "--base=HEAD", "--format=json", *paths)
    found = [(change["path"], change["now"], change["example"]) for change in result.json["changes"]]
    assert result.code == bool(found)
    return found


def test_an_edit(site):
    assert site.run("diff", "--base=HEAD").out == "no change for any crawler\n"
    site.write("public/robots.txt", CLOSED_ADMIN + "Allow: /*.js?v=\n")
    assert changes(site) == [("public/robots.txt", "allowed", "/admin.js?v=")]
    assert site.findings("--base=HEAD") == [("public/robots.txt", 3, "crawl-change")]
    assert site.run("--base=HEAD").code == 0
    assert (
        "| all crawlers (\\*) | allowed | /admin.js?v= |" in site.run("--base=HEAD", "--format=markdown").out
    )
    site.cd("public")
    assert changes(site, "robots.txt") == [("robots.txt", "allowed", "/admin.js?v=")]


def test_added_deleted_and_moved_files(site):
    site.git("mv", "public", "static")
    assert changes(site) == []
    assert "moved from public/robots.txt" in site.run("diff", "--base=HEAD").out
    site.git("mv", "static/robots.txt", "static/robot.txt")
    assert changes(site) == changes(site, "public/robots.txt") == [("public/robots.txt", "allowed", "/admin")]
    os.remove("static/robot.txt")
    assert site.findings("--base=HEAD") == [("public/robots.txt", 1, "risky-change")]
    site.commit()
    site.write("new/robots.txt", CLOSED_ADMIN)
    assert changes(site) == [("new/robots.txt", "blocked", "/admin")]


def test_a_link_is_compared_by_its_target(site):
    os.symlink("public/robots.txt", "robots.txt")
    site.commit()
    assert changes(site) == []


def test_built_output_has_no_history(site):
    site.write(".gitignore", "dist\n")
    site.write("dist/robots.txt", CLOSED_ADMIN)
    assert site.findings("--base=HEAD", "dist/robots.txt") == []


@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_a_base_that_cannot_be_found(site, ref):
    result = site.run(f"--base={ref}", "--format=github")
    assert result.code == 0
    assert result.out.startswith("::warning ") and "cannot find the base commit" in result.out
    assert "no commit" in site.error("diff", f"--base={ref}")


def test_a_template_is_not_compared(site):
    site.write("public/robots.txt", "User-agent: *\nDisallow: {{ a }}\n")
    assert "changes for crawlers are not shown" in site.run("--base=HEAD", "--rule=risky-change=off").out
    assert "check the built file" in site.error("diff", "--base=HEAD")


def test_deleting_a_covered_file_fails_whatever_remains(site):
    site.write("robots.staging.txt", CLOSED_ADMIN)
    site.write("app/robots.txt", "")
    site.write("app/robots-lint.toml", "")
    site.commit()
    site.git("rm", "-r", "app")
    site.write("robots-lint.toml", EXPECT_ADMIN)
    assert site.run("--base=HEAD").code == 0
    os.remove("public/robots.txt")
    assert ("robots-lint.toml", 1, "missing-file") in site.findings("--base=HEAD")
    os.remove("robots-lint.toml")
    os.remove("robots.staging.txt")
    assert site.run("--base=HEAD", "--expect=/admin must be blocked for *").code == 1


def test_files_that_are_no_longer_discovered(site):
    site.write("robots-lint.toml", 'files = "crawl.txt"')
    for name in ("robots.prod.txt", "crawl.txt"):
        site.write(name, CLOSED_ADMIN)
    site.commit()
    site.write("robots.prod.txt", "")
    os.remove("crawl.txt")
    assert changes(site) == [("robots.prod.txt", "allowed", "/admin"), ("crawl.txt", "allowed", "/admin")]


def test_a_deleted_pyproject_excuses_no_lost_file(site):
    site.write("pyproject.toml", "")
    site.write("robots-lint.toml", EXPECT_ADMIN)
    site.write("docs/robots.txt", CLOSED_ADMIN)
    site.commit()
    site.git("rm", "pyproject.toml", "public/robots.txt")
    assert ("robots-lint.toml", 1, "missing-file") in site.findings("--base=HEAD")

import os

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

OPEN = "User-agent: *\nDisallow:\n"


def checked(project, *argv):
    return project.run("--format=json", *argv).json["files"]


@pytest.fixture(params=["project", "repo"])
def anywhere(request):
    return request.getfixturevalue(request.param)


def test_which_names_are_found(anywhere):
    found = ["a/Robots.txt", "robot.txt", "robots-prod.txt", "robots.njk", "robots.staging.txt"]
    found += ["robots.txt.dist", "robots.txt.liquid", "staging.robots.txt"]
    for name in [
        *found,
        "robots.txt.ts",
        "robots.js",
        "robots.txt.php",
        "robots.txt.md",
        "notes.txt",
        "robotics.txt",
    ]:
        anywhere.write(name, CLOSED_ADMIN)
    anywhere.write("robots-list.txt", "R2-D2\n")
    anywhere.write("z/robots.txt", "")
    assert checked(anywhere) == [*found, "z/robots.txt"]
    assert checked(anywhere, "notes.txt") == ["notes.txt"]


def test_a_walk_skips_dependencies(project):
    for folder in ("public", "node_modules/x", "env/lib", ".hg"):
        project.write(f"{folder}/robots.txt", CLOSED_ADMIN)
    project.write("env/pyvenv.cfg", "")
    assert checked(project) == ["public/robots.txt"]


@pytest.mark.parametrize("entry", ["dist/robots.txt", "./dist", "dist/**", "*/robots.txt", "dist\\\\*.txt"])
def test_ignored_files_are_checked_when_the_config_names_them(repo, entry):
    repo.write(".gitignore", "dist/\n")
    for name in ("robots.txt", "dist/robots.txt", "dist/index.html"):
        repo.write(name, CLOSED_ADMIN)
    assert checked(repo) == ["robots.txt"]
    assert checked(repo, "dist") == ["dist/robots.txt"]
    repo.write("robots-lint.toml", f'files = "{entry}"')
    assert checked(repo) == ["dist/robots.txt", "robots.txt"]


def test_a_monorepo(anywhere):
    anywhere.write("robots-lint.toml", EXPECT_ADMIN + 'exclude = "fixtures/**"')
    anywhere.write("apps/shop/robots-lint.toml", 'expect = "/cart must be blocked for *"')
    anywhere.write("fixtures/robots-lint.toml", "broken")
    for folder in ("apps/shop/public", "apps/blog", "fixtures"):
        anywhere.write(f"{folder}/robots.txt", CLOSED_ADMIN)
    assert anywhere.findings() == [("apps/shop/public/robots.txt", 1, "expectation-failed")]
    assert checked(anywhere, "robots-lint.toml") == ["apps/blog/robots.txt"]
    assert anywhere.findings("--config", "robots-lint.toml") == []
    assert anywhere.findings("apps/blog") == []
    anywhere.cd("apps/shop/public")
    assert anywhere.findings() == [("robots.txt", 1, "expectation-failed")]


def test_a_file_named_from_above_keeps_that_expectation(project):
    project.write(
        "robots-lint.toml", '[[expect]]\nfiles = "[app]/robots.txt"\nagent = "*"\nblocked = "/admin"'
    )
    project.write("[app]/robots-lint.toml", "")
    project.write("[app]/robots.txt", OPEN)
    failure = [("[app]/robots.txt", 1, "expectation-failed")]
    assert project.findings() == project.findings("[app]/robots.txt") == project.findings("[app]") == failure


def test_what_covers_no_file_is_a_finding(anywhere):
    anywhere.write("robots-lint.toml", "\n" + EXPECT_ADMIN)
    assert anywhere.findings() == [("robots-lint.toml", 2, "missing-file")]
    anywhere.write("robots.txt", CLOSED_ADMIN)
    anywhere.write(
        "robots-lint.toml", '[[expect]]\nagent = "*"\nallowed = "/"\nfiles = ["robots.txt",\n"gone/*.txt"]'
    )
    assert anywhere.findings() == [("robots-lint.toml", 5, "missing-file")]
    assert anywhere.run().code == 1
    assert anywhere.findings("robots.txt") == []


def test_standard_input(project):
    project.write(
        "robots-lint.toml", '[[expect]]\nfiles = "public/robots.txt"\nagent = "*"\nblocked = "/admin"'
    )
    named = ("-", "--stdin-filename", "public/robots.txt")
    assert project.findings(*named, stdin=OPEN) == [("public/robots.txt", 1, "expectation-failed")]
    assert project.findings("-", stdin="x") == [("<stdin>", 1, "invalid-line")]
    assert "no expectation in robots-lint.toml covers <stdin>" in project.run("-", stdin=OPEN).out
    assert "is the path right?" in project.error("-q", "--stdin-filename=pubic/robots.txt", stdin=OPEN)


def test_a_config_that_git_ignores_still_governs(repo):
    repo.write(".gitignore", "robots-lint.toml")
    repo.write("app/robots-lint.toml", EXPECT_ADMIN)
    repo.write("app/robots.txt", OPEN)
    assert repo.findings() == [("app/robots.txt", 1, "expectation-failed")]


def test_a_named_file_in_a_submodule(repo):
    repo.write("robots-lint.toml", EXPECT_ADMIN + 'files = "sub/robots.txt"')
    repo.write("sub/robots.txt", OPEN)
    repo.git("init", "-q", "sub")
    assert repo.findings() == [("sub/robots.txt", 1, "expectation-failed")]


def test_a_glob_follows_a_link_to_a_folder(repo):
    repo.write("robots-lint.toml", '[[expect]]\nfiles = "apps/*/robots.txt"\nagent = "*"\nblocked = "/admin"')
    repo.write("apps/a/robots.txt", CLOSED_ADMIN)
    repo.write("common/robots.txt", OPEN)
    os.symlink("../common", "apps/b")
    os.symlink("..", "apps/loop")
    assert repo.findings() == [("apps/b/robots.txt", 1, "expectation-failed")]


def test_a_backup_does_not_stand_in_for_the_file(project):
    project.write("robots-lint.toml", EXPECT_ADMIN)
    project.write("robots.txt.bak", CLOSED_ADMIN)
    assert project.findings() == [("robots-lint.toml", 1, "missing-file")]
    assert "looks like a backup" in project.error("--expect=/ must be allowed for *")


def test_a_lost_file_is_one_finding(project):
    project.write("robots-lint.toml", '[[expect]]\nfiles = "robots.txt"\nagent = "*"\nallowed = "/"\n' * 3)
    assert project.findings() == [("robots-lint.toml", 2, "missing-file")]


def test_a_config_that_would_go_unheeded_is_pointed_out(project):
    project.write("robots-lint.toml", EXPECT_ADMIN)
    project.write("robots.txt", CLOSED_ADMIN)
    project.write("app/robots.txt", OPEN)
    project.write("app/pyproject.toml", "[tool.robots-lint]")
    assert "covers app/robots.txt, which app/pyproject.toml governs" in project.run().out
    project.write("app/pyproject.toml", "[robots-lint]")
    assert 'did you mean "tool.robots-lint"' in project.error()
    os.rename("app/pyproject.toml", "app/robots_lint.toml")
    assert 'did you mean "robots-lint.toml"' in project.error()


def test_links_are_followed_inside_the_project_only(anywhere):
    anywhere.write("conf/robots.txt", "secret")
    os.symlink("conf/robots.txt", "robots.txt")
    assert anywhere.findings() == [("conf/robots.txt", 1, "invalid-line")]
    outside = anywhere.write("../outside/robots.txt", "secret")
    os.remove("robots.txt")
    os.symlink(outside, "robots.txt")
    assert "outside the project" in anywhere.error()
    assert "outside the project" in anywhere.error("robots.txt")
    os.remove("robots.txt")
    assert anywhere.run(str(outside)).code == 1
    for text in (
        'files = "../outside/robots.txt"',
        "expect = [{agent = '*', allowed-from = '../outside/robots.txt'}]",
    ):
        anywhere.write("robots-lint.toml", text)
        assert "outside the project" in anywhere.error()


def test_a_link_into_the_git_folder_is_refused(repo):
    os.symlink(".git/config", "robots.txt")
    assert "not read" in repo.error()


def test_refusals(anywhere):
    assert "no robots.txt found" in anywhere.error()
    assert "cannot read gone.txt: no such file" in anywhere.error("gone.txt")
    assert 'did you mean "crawlers"' in anywhere.error("crawler")
    assert "it is a folder" in anywhere.error("test", ".", "/")
    os.symlink("nowhere", "robots.txt")
    assert "leads nowhere" in anywhere.error()
    os.remove("robots.txt")
    anywhere.write("robots.txt", b"#" * (10 * 2**20 + 1))
    assert "10 MiB" in anywhere.error()


def test_a_pipe_is_not_waited_for(project):
    os.mkfifo("robots.txt")
    assert "not a regular file" in project.error()


@pytest.mark.parametrize("parent", ["error", "never"])
@pytest.mark.parametrize("nested", ["error", "never"])
def test_a_nested_config_cannot_lower_an_expectation_from_above(project, parent, nested):
    project.write("public/robots.txt", OPEN)
    project.write("public/robots-lint.toml", f'fail-on = "{nested}"')
    table = 'expect = [{files = "public/robots.txt", agent = "Googlebot", blocked = "/admin"}]'
    project.write("robots-lint.toml", f'fail-on = "{parent}"\n{table}')
    assert project.run().code == ("error" in (parent, nested))


def test_a_nested_config_cannot_exclude_its_neighbours(project):
    project.write("robots-lint.toml", EXPECT_ADMIN)
    project.write("a/robots-lint.toml", 'exclude = "../b"')
    project.write("b/robots.txt", OPEN)
    assert project.findings() == [("b/robots.txt", 1, "expectation-failed")]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        *(
            (name, EXPECT_ADMIN, 1)
            for name in ("Robots-Lint.toml", "robots-lint.tml", "robots-lint.toml.txt")
        ),
        *(
            (name, EXPECT_ADMIN, 1)
            for name in ("robots-linter.toml", "robotstxt-lint.toml", "robots.lint.toml")
        ),
        ("pyproject.toml", "[project]\n[tools.robots-lint]\n" + EXPECT_ADMIN, 2),
        ("pyproject.toml", "[[tool.robots-lnt.expect]]", 1),
        ("pyproject.toml", "[tool.robots.lint]", 1),
        ("pyproject.toml", "[tool-robots-lint]", 1),
        ("Pyproject.toml", "[tool.robots-lint]", 1),
    ],
)
def test_a_slip_in_a_configs_name_or_table(anywhere, name, text, line):
    anywhere.write("public/robots.txt", OPEN)
    anywhere.write(name, text)
    for paths in ([], ["public"], ["public/robots.txt"]):
        assert anywhere.findings(*paths) == [(name, line, "misnamed-config")]
    assert anywhere.run().code == 1


def test_names_that_are_no_slips(repo):
    repo.write("robots.txt", OPEN)
    for name in (
        ".github/workflows/robots-lint.yml",
        "robots-lint.ci.toml",
        "robots-lint.json",
        "robots.toml",
    ):
        repo.write(name, EXPECT_ADMIN)
    repo.write("pyproject.toml", 'dependencies = ["robots-lint"]\n[tool.robocop.lint]')
    assert repo.findings() == []


def test_a_site_is_one_origin(project):
    project.write("robots.txt", CLOSED_ADMIN + "Sitemap: https://EXAMPLE.com:443/s.xml")
    project.write("list", "https://example.com/a\nhttps://example.com:8443/b\nhttp://example.com/c")
    for text, findings in (
        ('site = "https://example.com/"\nexpect = "https://example.com:443/ must be allowed for *"', []),
        ('site = "https://example.com/docs/"', [("robots-lint.toml", 1, "site-mismatch")]),
        ('site = "http://example.com"', [("robots.txt", 3, "sitemap-other-host")]),
        *(
            (f'site = "https://example.com"\nexpect = [{claim}]', [("robots-lint.toml", 2, "site-mismatch")])
            for claim in (
                '"http://example.com/ must be allowed for *"',
                '{agent = "*", allowed-from = "list"}',
            )
        ),
    ):
        project.write("robots-lint.toml", text)
        assert (project.findings(), project.run().code) == (findings, 0)

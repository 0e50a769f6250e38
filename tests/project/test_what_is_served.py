"""The layers of a site, as each command sees them. A made-up server stands for the real ones."""

import json

import pytest

from robots_lint.sources.frameworks.framework import EVERY_SITE, Framework
from robots_lint.sources.frameworks.layers import Stage, answers, turns_away, unreadable
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from tests.support import CLOSED_ADMIN

EXPECT = "--expect=/admin must be blocked for *"
CONFIG = 'expect = ["/admin must be blocked for *"]\n'
OPEN = "User-agent: *\nDisallow:\n"
NEXT = json.dumps({"dependencies": {"next": "15"}})
TAKES_IT = "# Acme\nacme-take /robots.txt\n"


def acme_layers(site):
    for name in (*site.mentions, *site.outside_mentions):
        text = site.folder.text(name)
        if "acme-take" in text:
            yield unreadable(name, None, f"{name} takes it", stage=Stage.HOST)
        elif "acme-refuse" in text:
            yield turns_away(name, None, f"{name} refuses it", "let it through", stage=Stage.HOST)
        elif "acme-preview" in text and site.environment.name == "staging":
            yield answers("closed.txt", "previews get {}", stage=Stage.HOST)


@pytest.fixture(autouse=True)
def _acme():
    FRAMEWORKS.append(Framework("Acme", extends=(EVERY_SITE,), layers=acme_layers))
    yield
    FRAMEWORKS.pop()


@pytest.fixture(params=["git", "no git"])
def anywhere(request):
    return request.getfixturevalue("repo" if request.param == "git" else "project")


def served(project, *argv):
    return {
        source["path"]: source["served"]
        for source in project.run("show", "--format=json", *argv).json["sources"]
    }


def test_a_bare_file_is_assumed_to_be_served(anywhere):
    assert served(anywhere.lay({"robots.txt": CLOSED_ADMIN})) == {"robots.txt": "assumed"}
    assert anywhere.findings(EXPECT) == []


def test_what_cannot_be_read_is_undecided_at_its_line(anywhere):
    anywhere.lay({"robots.txt": CLOSED_ADMIN, "deploy/acme.yaml": TAKES_IT})
    assert served(anywhere) == {"robots.txt": "unknown"}
    assert anywhere.run().code == 0
    assert anywhere.findings() == [("deploy/acme.yaml", 2, "file-not-served")]
    assert ("deploy/acme.yaml", 2, "expectation-undecided") in anywhere.findings(EXPECT)
    assert "--url" in anywhere.run(EXPECT).out and "served-by" in anywhere.run(EXPECT).out


def test_it_stands_for_a_site_that_has_no_file(anywhere):
    anywhere.lay({"acme.yaml": TAKES_IT, "testdata/robots.txt": CLOSED_ADMIN})
    assert served(anywhere) == {"acme.yaml": "unknown", "testdata/robots.txt": "no"}
    assert anywhere.findings() == [("acme.yaml", 2, "file-not-served")]
    assert ("acme.yaml", 2, "expectation-undecided") in anywhere.findings(EXPECT)


def test_init_writes_no_decoy(repo):
    out = repo.lay({"acme.yaml": TAKES_IT}).run("init").out
    assert "/robots.txt comes from acme.yaml" in out and "--url" in out
    assert not (repo.path / "robots.txt").exists()
    assert repo.run().code == 0


@pytest.mark.parametrize("name", ["acme.test.ts", "tests/acme.yaml", "README.md", "dist/acme.js"])
def test_a_test_a_doc_or_built_output_is_no_evidence(anywhere, name):
    assert anywhere.lay({"robots.txt": CLOSED_ADMIN, name: TAKES_IT}).findings(EXPECT) == []


@pytest.mark.parametrize("word", ['served-by = "www/robots.txt"', '[rules]\nfile-not-served = "off"'])
def test_the_users_word_settles_it(project, word):
    project.lay({"www/robots.txt": CLOSED_ADMIN, "acme.yaml": TAKES_IT, "robots-lint.toml": CONFIG + word})
    assert project.findings() == []
    assert served(project) == {"www/robots.txt": "yes"}


def test_served_by_names_the_one_that_is_judged(project):
    project.lay({"package.json": NEXT, "public/robots.txt": OPEN, "deploy/live.txt": CLOSED_ADMIN})
    project.write("robots-lint.toml", CONFIG + 'served-by = "deploy/live.txt"')
    assert project.findings() == []
    assert served(project) == {"deploy/live.txt": "yes", "public/robots.txt": "no"}
    assert project.run("show").out == CLOSED_ADMIN
    assert "served-by in the config says that it is served" in project.run("show").err
    project.write("deploy/live.txt", OPEN)
    assert project.findings() == [("deploy/live.txt", 1, "expectation-failed")]


def test_served_by_speaks_for_its_own_site_alone(project):
    project.lay({f"{app}/package.json": NEXT for app in "ab"})
    project.lay({"a/public/robots.txt": CLOSED_ADMIN, "b/public/robots.txt": OPEN})
    project.write("robots-lint.toml", CONFIG + 'served-by = ["a/public/robots.txt"]')
    assert project.findings() == [("b/public/robots.txt", 1, "expectation-failed")]


def test_served_by_must_name_a_file_that_exists(project):
    project.lay({"www/robots.txt": CLOSED_ADMIN, "robots-lint.toml": 'served-by = "public/robots.txt"'})
    assert project.findings() == [("robots-lint.toml", 1, "missing-file")]
    for path in ("www", "*/robots.txt"):
        project.write("robots-lint.toml", f'served-by = "{path}"')
        assert "the path of one file" in project.error()


def test_each_environment_has_its_own_answer(project):
    project.lay({"robots.txt": CLOSED_ADMIN, "closed.txt": "User-agent: *\nDisallow: /\n"})
    project.write("acme.yaml", "acme-preview /robots.txt\n")
    project.write("robots-lint.toml", 'expect = ["/ must be allowed for *"]')
    assert project.findings() == []
    assert served(project)["closed.txt"] == "no"
    assert served(project, "--environment=staging")["closed.txt"] == "yes"


def test_a_comment_on_either_line_silences_the_finding(project):
    project.lay(
        {"robots.txt": CLOSED_ADMIN, "acme.yaml": "# robots-lint: ignore[file-not-served]\n" + TAKES_IT[7:]}
    )
    assert project.findings() == []
    project.lay(
        {"robots.txt": "# robots-lint: ignore-file[file-not-served]\n" + CLOSED_ADMIN, "acme.yaml": TAKES_IT}
    )
    assert project.findings() == []


@pytest.mark.parametrize("text", [TAKES_IT, "# Acme\nacme-refuse /robots.txt\n"])
def test_the_hook_sees_a_shared_server_take_the_request(repo, text):
    repo.lay({"apps/web/package.json": NEXT, "apps/web/public/robots.txt": CLOSED_ADMIN}).commit()
    assert repo.stage({"deploy/acme.yaml": text}).stops()
    assert ("deploy/acme.yaml", 2, "risky-change") in repo.findings("--pre-commit")
    repo.accept()
    assert repo.stops() == []


def test_the_hook_searches_the_index_and_not_the_disk(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN, "acme.yaml": "# Acme\n"}).commit()
    repo.stage({"acme.yaml": TAKES_IT}).write("acme.yaml", "# Acme\n")
    assert repo.run("--pre-commit").code == 1
    repo.stage({"acme.yaml": "# Acme 2\n"}).write("acme.yaml", TAKES_IT)
    assert repo.run("--pre-commit").code == 0


def test_a_tracked_file_is_searched_even_if_git_ignores_its_name(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN, "acme.yaml": TAKES_IT}).commit()
    assert served(repo.lay({".gitignore": "*.yaml\n"})) == {"robots.txt": "unknown"}


def test_a_named_file_outside_git_has_no_project_to_search(project):
    project.lay({"robots.txt": CLOSED_ADMIN, "downloads/acme.yaml": TAKES_IT})
    assert project.findings("robots.txt", EXPECT) == []


def test_a_sample_never_stands_in_for_the_site(project):
    project.write("examples/a/robots.txt", CLOSED_ADMIN)
    assert "examples/a/robots.txt looks like a backup, an example" in project.error(EXPECT)
    assert project.findings(EXPECT, "examples/a/robots.txt") == project.findings(EXPECT, "examples") == []
    assert project.lay({"robots-lint.toml": CONFIG}).findings() == [("robots-lint.toml", 1, "missing-file")]
    assert project.lay({"robots-lint.toml": CONFIG + 'files = "examples/*/robots.txt"'}).findings() == []


def test_a_mistake_in_a_sample_stops_no_commit(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN, "robots-lint.toml": CONFIG}).commit()
    assert (
        repo.stage({"tests/fixtures/robots.txt": "Disallow: /a\nUser-agent: *\nDisallow: b\n"}).stops() == []
    )
    assert repo.run("tests/fixtures/robots.txt").code == 1


def test_another_sites_file_never_stands_in(project):
    project.lay(
        {"package.json": NEXT, "manual/mkdocs.yml": "site_name: A", "manual/docs/robots.txt": CLOSED_ADMIN}
    )
    assert "another site's file" in project.error(EXPECT)
    assert project.lay({"robots-lint.toml": CONFIG}).findings() == [("robots-lint.toml", 1, "missing-file")]
    assert project.lay({"pnpm-workspace.yaml": "packages: [manual]"}).findings() == []


def test_code_outside_a_configs_folder_is_not_its_site(repo):
    repo.lay({"www/robots.txt": CLOSED_ADMIN, "www/robots-lint.toml": CONFIG, "tool/acme.rb": TAKES_IT}).cd(
        "www"
    )
    assert repo.findings() == []
    assert ("../acme.yaml", 2, "expectation-undecided") in repo.lay({"acme.yaml": TAKES_IT}).findings()

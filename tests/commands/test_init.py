import os

import pytest
import tomli

from tests.support import CLOSED, CLOSED_ADMIN, LIVE, NEXT_APP, group, real_sites

CONFIG, LOCK = "robots-lint.toml", "robots-lint.lock"


def init(project, *argv):
    result = project.run("init", *argv)
    assert result.code == 0, result.err
    return result.out


def test_it_says_where_the_file_comes_from_and_writes_a_short_config(repo):
    rules = ["Disallow: /wp-admin/", "Allow: /wp-admin/ajax.php$", "Disallow: /wp-admin/x", "Disallow: /tmp/"]
    repo.lay({"robots.txt": group([*rules, "Disallow: /internal"]), "robots.staging.txt": CLOSED})
    assert init(repo).splitlines()[:2] == [
        "/robots.txt comes from robots.staging.txt in staging",
        "/robots.txt comes from robots.txt",
    ]
    assert tomli.loads(repo.read(CONFIG)) == {
        "guard": "strict",
        "expect": [
            "/internal/* must be blocked for *",
            "/wp-admin/* must be blocked for * except /wp-admin/ajax.php",
        ],
    }
    assert sorted(os.listdir()) == [".git", LOCK, CONFIG, "robots.staging.txt", "robots.txt"]
    assert repo.run().code == 0


def test_a_sentence_must_hold_for_every_site_and_samples_are_left_out(repo):
    repo.lay(
        {
            "a/robots.txt": CLOSED_ADMIN + "Disallow: /staff/\n" + group(["Disallow:"], "AhrefsBot"),
            "b/robots.txt": CLOSED_ADMIN,
            "tests/fixtures/robots.txt": group(["Disallow:"]),
        }
    )
    assert "fixtures" not in init(repo) + repo.read(LOCK)
    config = tomli.loads(repo.read(CONFIG))
    assert config["expect"] == (["/admin/* must be blocked for @search"])
    assert repo.run().code == 0


@pytest.mark.parametrize(
    ("files", "written"),
    [
        ({}, "robots.txt"),
        ({"static/a.css": ""}, "static/robots.txt"),
        (NEXT_APP, "public/robots.txt"),
        (NEXT_APP | {"examples/a/robots.txt": CLOSED}, "public/robots.txt"),
        ({"hugo.toml": 'title = "a"'}, "static/robots.txt"),
        ({"hugo.toml": "enableRobotsTXT = true"}, None),
        ({"package.json": '{"dependencies": {"nuxt": "3", "@nuxtjs/robots": "5"}}'}, None),
        ({"manage.py": ""}, None),
        ({"app/controllers/robots_controller.rb": ""}, None),
        ({"apps/web/" + name: text for name, text in NEXT_APP.items()}, None),
        ({".gitignore": "robots.txt", "robots.txt": CLOSED}, None),
    ],
)
def test_a_first_file_is_written_only_where_nothing_else_answers(repo, files, written):
    out = init(repo.lay(files))
    new = set(repo.git("ls-files", "--others").stdout.split()) - {*files, CONFIG, LOCK}
    assert new == ({written} if written else set())
    if written:
        assert repo.run("test", written, "/admin").code == 0 and repo.run(written).code == 0
    else:
        assert out.startswith(("cannot see /robots.txt", "found no robots.txt", "/robots.txt comes from"))


def test_a_switch_that_it_cannot_place(repo):
    repo.write(
        "robots.txt.j2",
        "User-agent: *\n{% if live %}\nDisallow: /admin\n{% else %}\nDisallow: /\n{% endif %}\n",
    )
    assert "    [environments.production]\n    live = true\n" in init(repo)
    assert [site["when"] for site in tomli.loads(repo.read(LOCK))["site"]] == ["live", "not live"]


def test_an_undecided_source_is_named_and_gets_no_file_beside_it(project):
    project.write("app/robots.ts", "")
    assert "what crawlers get is not known" in init(project)
    assert sorted(os.listdir()) == ["app", LOCK, CONFIG]


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_run_again_it_loses_nothing_that_a_person_wrote(repo, force):
    mine = '#:schema s.json\n# mine\nexpect = ["/cart must be blocked for *"]\n[rules]\nduplicate-group = "off"\n'
    repo.lay({"robots.txt": LIVE, CONFIG: mine, "robots-lint.baseline": CLOSED_ADMIN})
    init(repo, *force)
    once = repo.read(CONFIG)
    init(repo, *force)
    assert (
        repo.read(CONFIG) == once and once.startswith("#:schema") and once.endswith(mine.partition("\n")[2])
    )
    assert tomli.loads(once).get("guard") == ("strict" if force else None)
    assert (repo.read("robots.txt"), repo.read("robots-lint.baseline")) == (LIVE, CLOSED_ADMIN)


def test_run_again_it_accepts_no_change(repo):
    init(repo.lay({"robots.txt": LIVE}))
    assert "`robots-lint accept` updates it" in init(repo.lay({"robots.txt": CLOSED}))
    assert repo.run().code == 1


def test_a_broken_config_is_never_replaced(project):
    project.lay({CONFIG: "broken", "robots.txt": LIVE})
    assert "invalid TOML" in project.error("init", "--force")
    assert (project.read(CONFIG), sorted(os.listdir())) == ("broken", [CONFIG, "robots.txt"])


@pytest.mark.parametrize(
    ("name", "printed", "not_printed"),
    [
        ("a", "repos:\n  - repo:", "husky"),
        (".pre-commit-config.yaml", "under `repos:`", "\nrepos:"),
        (".husky/pre-commit", "add this line to .husky/pre-commit", ".pre-commit-config"),
        ("lefthook.yml", "add this to lefthook.yml", ".pre-commit-config"),
        (".gitlab-ci.yml", "--base", "runs-on"),
    ],
)
def test_the_set_up_suits_the_repository(repo, name, printed, not_printed):
    out = init(repo.lay({"robots.txt": LIVE, name: ""}))
    assert printed in out and not_printed not in out


def test_the_config_holds_on_real_files(project):
    for case in real_sites()[::3]:
        project.write("robots.txt", case["data"])
        init(project)
        report = project.run("--format=json").json
        assert all(entry["status"] == "passed" for entry in report["expectations"]), case["id"]
        assert not {"risky-change", "change-not-accepted"} & {
            finding["rule"] for finding in report["findings"]
        }
        project.lay({CONFIG: None, LOCK: None})


def test_a_hook_that_is_set_up_is_not_offered(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN, ".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: robots-lint"})
    assert "has the hook already" in repo.run("init").out

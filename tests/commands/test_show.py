"""`show`, and the other commands on a source that has a switch."""

import subprocess
import sys

import pytest

from tests.sources.test_environments import BOTH, LIVE, switch
from tests.support import CLOSED_ADMIN

PRODUCTION = "User-Agent: *\nDisallow: /admin\n\n"
STAGING = "User-Agent: *\nDisallow: /\n\n"
IS_LIVE = "process.env.VERCEL_ENV === 'production'"
IS_NOT_LIVE = "process.env.VERCEL_ENV !== 'production'"
NOTE = "note: app/robots.ts: "
ANSWERS = NOTE + "answers /robots.txt: Next.js serves it\n"
ASSUMED = NOTE + "no file sets process.env.VERCEL_ENV for {}, so it is assumed that its value {} production\n"
AS_PRODUCTION, AS_STAGING = ASSUMED.format("production", "means"), ASSUMED.format("staging", "does not mean")
NEXT = {"package.json": '{"dependencies": {"next": "16"}}'}


@pytest.fixture
def app(repo):
    repo.lay(NEXT | LIVE).commit()
    return repo


def test_show_prints_each_variant_under_its_condition(app):
    assert app.run("show").out == (
        f"# app/robots.ts when {IS_LIVE} (production)\n{PRODUCTION}"
        f"# app/robots.ts when {IS_NOT_LIVE} (staging)\n{STAGING[:-1]}"
    )


def test_show_prints_one_variant_as_the_text_alone(app):
    assert app.run("show", "--environment=production") == (0, PRODUCTION, ANSWERS + AS_PRODUCTION)
    assert app.run("show", "app/robots.ts", "--environment=Staging") == (0, STAGING, ANSWERS + AS_STAGING)


def test_show_as_json(app):
    report = app.run("show", "--format=json").json
    (source,) = report["sources"]
    assert (report["version"], source["path"], source["kind"]) == (1, "app/robots.ts", "next")
    assert source["variants"] == [
        {"when": IS_LIVE, "environment": "production", "text": PRODUCTION, "undecided": None},
        {"when": IS_NOT_LIVE, "environment": "staging", "text": STAGING, "undecided": None},
    ]


def test_show_keeps_its_remarks_out_of_a_pipe(project):
    program = 'import { hidden } from "cms"\nexport default () => ({ rules: { disallow: hidden } })'
    project.write("app/robots.ts", program)
    assert project.run("show") == (
        0,
        "User-Agent: *\nDisallow: ${hidden}\n\n",
        "note: app/robots.ts: undecided: `hidden` is not known without running it (line 2)\n",
    )


def test_show_says_what_is_not_served(app):
    out = app.lay({"robots.txt": CLOSED_ADMIN}).run("show")
    assert "note: robots.txt: not served: Next.js serves only the files in public/\n" in out.err


def test_show_with_nothing_to_show(project):
    assert "no robots.txt found" in project.error("show")


@pytest.mark.parametrize(
    "argv", [["show"], ["test", "app/robots.ts", "/"], ["crawlers", "app/robots.ts"], ["diff", "--base=HEAD"]]
)
def test_an_unknown_environment_is_refused(app, argv):
    assert 'unknown environment "qa"' in app.error(*argv, "--environment=qa")


def test_test_is_about_production_unless_told(app):
    assert app.run("test", "app/robots.ts", "/blog").code == 0
    result = app.run("test", "app/robots.ts", "/blog", "--environment=staging")
    assert result.code == 1 and '"Disallow: /" (line 5)' in result.out


def test_test_gives_no_verdict_where_the_branch_is_not_known(app):
    assert "isLaunched" in app.lay(switch("isLaunched")).error("test", "app/robots.ts", "/blog")


def test_crawlers_is_about_production_unless_told(app):
    assert "blocked from everything" not in app.run("crawlers", "app/robots.ts").out
    assert "blocked from everything" in app.run("crawlers", "app/robots.ts", "--environment=staging").out


def test_diff_of_a_file_and_a_program(app):
    app.write("old.txt", CLOSED_ADMIN)
    assert app.run("diff", "old.txt", "app/robots.ts").code == 0
    result = app.run("diff", "old.txt", "app/robots.ts", "--environment=staging")
    assert result.code == 1 and "now blocked" in result.out


def test_diff_compares_like_environment_with_like(app):
    result = app.lay(switch(IS_LIVE, otherwise="/admin")).run("diff", "--base=HEAD")
    assert (result.code, result.out.splitlines()[0]) == (1, "file app/robots.ts in staging")
    assert "production" not in result.out
    assert app.run("diff", "--base=HEAD", "--environment=production").code == 0


def test_init_records_staging_too_and_writes_no_robots_txt(app):
    assert app.run("init").code == 0
    assert app.git("status", "--porcelain").stdout == "?? robots-lint.lock\n?? robots-lint.toml\n"
    assert 'environments = ["staging"]' in app.read("robots-lint.lock")
    assert app.run().code == 0
    assert app.lay(switch(IS_NOT_LIVE)).run().code == 1


def test_init_puts_no_robots_txt_beside_an_undecided_source(app):
    app.lay({"app/robots.ts": "export default () => fetchRules()"}).run("init")
    assert list(app.path.rglob("robots.txt")) == []


@pytest.mark.parametrize(
    ("argv", "code"), [([], 0), (["--environment=staging"], 1), (["--for=robots.staging.txt"], 1)]
)
def test_generate_takes_the_expectations_of_one_environment(project, argv, code):
    text = project.lay({"robots-lint.toml": BOTH}).run("generate", "--from-expectations", *argv).out
    assert project.run("test", "-", "/blog/a", stdin=text).code == code


@pytest.mark.parametrize(
    ("files", "is_loaded"),
    [
        (NEXT | {"public/robots.txt": CLOSED_ADMIN, "a/robots.txt.j2": "{{ a }}"}, False),
        (LIVE, True),
    ],
)
def test_only_a_program_loads_its_parser(project, files, is_loaded):
    project.lay(files)
    code = "import sys; from robots_lint.cli import main; main([]); print('tree_sitter' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == str(is_loaded)

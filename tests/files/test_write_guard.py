"""What a command can replace, and what it must leave."""

import ast
import os
import re

import pytest

from robots_lint import reporters
from robots_lint.files.paths import is_in_git_folder
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, ROOT, group

TWICE = CLOSED_ADMIN + "Disallow: /admin\n"
OTHER_FILES = {
    "robots-lint.toml": EXPECT_ADMIN,
    "robots-lint.baseline": CLOSED_ADMIN,
    "app/robots.ts": "export default () => new Response(`\nUser-agent: *\nDisallow: /admin`)",
    "robots.txt.j2": "User-agent: *\nDisallow: {{ path }}",
    "layouts/robots.txt": "User-agent: *\n{{ if hugo.IsServer }}Disallow: /{{ end }}",
    "index.html": "<!doctype html><p>robots-lint</p>",
    "package.json": '{"version": 1, "name": "site"}',
    "access.log": '192.0.2.1 - - [01/Dec/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 5\n',
    "build.log": "$ robots-lint\nno problems in 1 file\n",
    "deploy.log": "no problems in 1 file\n$ deploy\n",
    "README.md": "## robots-lint\n\nWe run it on each commit:\n\nUser-agent: *\n",
    "junit.xml": '<?xml version="1.0"?>\n<testsuites name="pytest"></testsuites>',
}


def test_only_one_module_writes():
    writes = re.compile(
        r"os\.(open|replace|renames?|remove|unlink|truncate|makedirs|mkdir|link|symlink|write)$"
        r"|shutil\.(?!which)|.*\.(write_text|write_bytes)$|(io\.)?FileIO$"
    )
    found = set()
    for path in (ROOT / "robots_lint").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(node, ast.Call) or "os.devnull" in ast.unparse(node):
                continue
            name = ast.unparse(node.func)
            modes = [*node.args[1:2], *(keyword.value for keyword in node.keywords if keyword.arg == "mode")]
            opens = name in ("open", "io.open", "os.fdopen", "gzip.open")
            if writes.match(name) or (
                opens and any(ast.unparse(mode) not in ("'r'", "'rb'") for mode in modes)
            ):
                found.add(path.relative_to(ROOT).as_posix())
    assert found == {"robots_lint/files/writing.py"}


@pytest.mark.parametrize("name", OTHER_FILES)
@pytest.mark.parametrize("through_link", [False, True])
def test_no_file_of_another_kind_is_replaced(repo, name, through_link):
    repo.lay({"site/robots.txt": CLOSED_ADMIN, name: OTHER_FILES[name]})
    os.symlink(name, "out")
    target = "out" if through_link else name
    assert "is not a plain robots.txt" in repo.error("generate", "--force", "-o", target)
    assert "is not a report" in repo.error("site", f"--report=json={target}")
    assert repo.read(name) == OTHER_FILES[name]


@pytest.mark.parametrize("old", ["", CLOSED_ADMIN, "\ufeff# live\r\n\r\nuser-agent: x\r\n"])
def test_generate_replaces_a_robots_txt_of_any_name(project, old):
    project.write("live.txt", old)
    assert project.run("generate", "--disallow=/new", "--force", "-o", "live.txt").code == 0
    assert project.read("live.txt") == group(["Disallow: /new"])


@pytest.mark.parametrize("format_name", reporters.FORMATS)
@pytest.mark.parametrize("robots", [CLOSED_ADMIN, TWICE, "Disallow /\nUser-agent: *\nDisallow: a\nb\n"])
@pytest.mark.parametrize("options", [[], ["--diff"], ["--base=HEAD"], ["--expect=/ must be blocked for *"]])
def test_every_report_is_known_again(repo, format_name, robots, options):
    repo.lay({"robots.txt": robots, "out": ""})
    first = repo.run(*options, f"--report={format_name}=out")
    assert first.code != 2
    assert repo.run(*options, f"--report={format_name}=out") == first


@pytest.mark.parametrize(
    ("link", "target", "reason"),
    [
        ("robots-lint.toml", "../outside.txt", "leads outside the project"),
        ("robots-lint.toml", "../new.toml", "leads outside the project"),
        ("robots-lint.toml", "pyproject.toml", "unknown key"),
        ("robots-lint.toml", "conftest.py", "leads nowhere"),
        ("robots-lint.toml", "pkg/__init__.py", "is not a config"),
        ("robots-lint.toml", ".git/config", "is not read"),
        ("robots-lint.lock", ".git/config", "inside .git"),
        ("robots-lint.lock", "robots.txt", "is not a lock"),
        ("robots-lint.lock", "../outside.txt", "leads outside the project"),
    ],
)
def test_init_writes_through_no_link_to_another_file(repo, link, target, reason):
    repo.lay({"robots.txt": CLOSED_ADMIN, "pyproject.toml": "[project]", "pkg/__init__.py": ""})
    repo.write("../outside.txt", "keep")
    os.symlink(target, link)
    before = contents(repo.path.parent)
    result = repo.run("init", "--force")
    assert result.code == 2 and reason in result.err
    assert contents(repo.path.parent) == before


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_init_keeps_a_link_to_a_config(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN, "ci/lint.toml": EXPECT_ADMIN})
    os.symlink("ci/lint.toml", "robots-lint.toml")
    assert repo.run("init", "--force").code == 0
    assert os.path.islink("robots-lint.toml")
    assert 'guard = "strict"' in repo.read("ci/lint.toml")


@pytest.mark.parametrize("path", ["public/robots.txt", "public/../robots.txt", "../alias/public/robots.txt"])
def test_a_linked_folder_does_not_lead_out(repo, path):
    (repo.path.parent / "elsewhere").mkdir()
    os.symlink("../elsewhere", "public")
    os.symlink("site", "../alias")
    assert "the link public leads outside the project" in repo.error("generate", "-o", path)
    assert repo.run("generate", "-o", "../elsewhere/robots.txt").code == 0


def test_one_refused_report_stops_them_all(project):
    project.lay({"robots.txt": TWICE, "page.html": "<p>"})
    project.error("--fix", "--report=json=new.json", "--report=text=page.html")
    assert (sorted(os.listdir()), project.read("robots.txt")) == (["page.html", "robots.txt"], TWICE)


@pytest.mark.parametrize(("name", "fixed"), [("rules.txt", True), ("NOTES.md", False)])
def test_a_fix_follows_a_link_only_to_a_robots_txt(repo, name, fixed):
    heading = "" if fixed else "Our rules were\n"
    repo.write(name, heading + TWICE)
    os.symlink(name, "robots.txt")
    result = repo.run("--fix")
    assert repo.read(name) == heading + (CLOSED_ADMIN if fixed else TWICE)
    assert ("it is a link to NOTES.md" in result.out) != fixed


@pytest.mark.parametrize("name", [".git", ".GIT", ".Git. ", "GIT~1", ".git::$INDEX_ALLOCATION", ".g\u200cit"])
def test_every_spelling_of_the_git_folder(repo, name):
    assert "inside .git" in repo.error("generate", "-o", f"{name}/hooks/pre-commit")
    repo.write(f"{name}/notes", CLOSED_ADMIN)
    os.symlink(f"{name}/notes", "robots.txt")
    assert "leads outside the project" in repo.error("robots.txt")


@pytest.mark.parametrize("path", ["/p/.github/robots.txt", "/p/.gitignore", "/p/site.git/robots.txt"])
def test_names_that_only_look_like_it(path):
    assert not is_in_git_folder(path, "/p")


def test_a_deleted_file_that_git_tracks_needs_force(repo):
    repo.write("robots.txt", group(["Disallow: /secret"]))
    repo.commit()
    os.remove("robots.txt")
    assert "git tracks it" in repo.run("init").err
    assert "git tracks it" in repo.error("generate", "-o", "robots.txt")
    assert os.listdir() == [".git"]
    assert repo.run("generate", "-o", "robots.txt", "--force").code == 0

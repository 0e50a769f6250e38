"""A Next.js app and a Hugo site whose switch on the environment goes wrong, from the hook and the Action."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import CLOSED_ADMIN, runner_commands

CONFIG = {
    "robots-lint.toml": 'expect = ["/blog/* must be allowed for @search", "/* must be blocked for * in staging"]\n'
}
NEXT = {
    "package.json": '{"dependencies": {"next": "16"}}',
    "lib/paths.ts": 'export const PRIVATE = ["/admin"];\n',
    "app/robots.ts": """import { PRIVATE } from "../lib/paths";
export default function robots() {
  if (process.env.VERCEL_ENV === "production") {
    return { rules: { userAgent: "*", disallow: PRIVATE } };
  }
  return { rules: { userAgent: "*", disallow: "/" } };
}
""",
}
HUGO = {
    "hugo.toml": "enableRobotsTXT = true\n",
    "layouts/robots.txt": """User-agent: *
{{ if hugo.IsProduction -}}
Disallow: /admin
{{ else -}}
Disallow: /
{{ end -}}
""",
}
# The source, the slip, and then the line that closes production and its branch.
inversions = pytest.mark.parametrize(
    ("files", "name", "slip", "line", "branch"),
    [
        (NEXT, "app/robots.ts", ("===", "!=="), 6, "when process.env.VERCEL_ENV === 'production'"),
        (HUGO, "layouts/robots.txt", ("if ", "if not "), 5, "when hugo.IsProduction"),
    ],
    ids=["next", "hugo"],
)


def stage(repo, files):
    repo.lay(files).git("add", "-A")
    return repo


def action(repo, base):
    """The exit status, the annotations and the job summary."""
    summary = repo.write("../summary.md", "")
    env = os.environ | {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "INPUT_BASE": base}
    done = subprocess.run(
        [sys.executable, "-m", "robots_lint.action"], env=env, capture_output=True, text=True
    )
    return done.returncode, runner_commands(done.stdout), summary.read_text()


def changes(summary):
    return re.findall(r"(?m)^\| (.+?) \| all crawlers .+? \| (allowed|blocked) \|", summary)


@inversions
def test_the_hook_stops_an_inverted_switch(repo, files, name, slip, line, branch):
    assert stage(repo, CONFIG | files).run("--pre-commit").code == 0
    repo.commit()
    result = stage(repo, {name: files[name].replace(*slip)}).run("--pre-commit", "--format=json")
    (closed,) = [each for each in result.json["findings"] if each["message"].startswith("/blog/*")]
    assert (result.code, closed["path"], closed["line"], closed["rule"]) == (
        1,
        name,
        line,
        "expectation-failed",
    )
    assert closed["message"].endswith(branch)


@inversions
def test_the_action_annotates_the_line_that_closes_production(repo, files, name, slip, line, branch):
    repo.lay(CONFIG | files).commit()
    code, annotations, summary = action(repo, "HEAD")
    assert (code, annotations, summary.count("| passed |")) == (0, [], 2)
    repo.lay({name: files[name].replace(*slip)}).commit()
    code, annotations, summary = action(repo, "HEAD~")
    ((level, place, message),) = [each for each in annotations if "/blog/" in each[2]]
    assert (code, level, place["file"], place["line"]) == (1, "error", name, str(line))
    assert branch in message
    assert changes(summary) == [(f"{name} in production", "blocked"), (f"{name} in staging", "allowed")]


def test_a_change_to_an_imported_constant_alone_stops_the_commit(repo):
    repo.lay(CONFIG | NEXT).commit()
    stage(repo, {"lib/paths.ts": 'export const PRIVATE = ["/admin", "/blog"];\n'})
    repo.write("lib/paths.ts", NEXT["lib/paths.ts"])
    assert repo.findings("--pre-commit") == [("app/robots.ts", 4, "expectation-failed")]
    assert repo.run("--pre-commit").code == 1


def test_a_change_to_hugos_config_alone_stops_the_commit(repo):
    repo.lay(CONFIG | HUGO).commit()
    result = stage(repo, {"hugo.toml": "title = 'A'\n"}).run("--pre-commit")
    assert result.code == 1 and "hugo.toml does not enable it" in result.out


def test_an_unrelated_commit_is_quiet(repo):
    repo.lay(CONFIG | NEXT).commit()
    assert stage(repo, {"lib/other.ts": "export const a = 1;\n"}).run("--pre-commit") == (0, "", "")


def test_a_move_from_a_file_to_a_program_compares_like_with_like(repo):
    repo.lay({"package.json": NEXT["package.json"], "public/robots.txt": CLOSED_ADMIN}).commit()
    stage(repo, CONFIG | NEXT | {"public/robots.txt": None})
    assert (repo.run("--pre-commit").code, repo.findings("--pre-commit")) == (0, [])
    assert repo.run("diff", "--base=HEAD", "--environment=production").code == 0
    repo.commit()
    code, annotations, summary = action(repo, "HEAD~")
    assert (code, [(level, place["line"]) for level, place, _ in annotations]) == (0, [("notice", "6")])
    assert changes(summary) == [("app/robots.ts in staging (moved from public/robots.txt)", "blocked")]


def test_a_plugin_that_overwrites_the_file_fails_on_its_own_line(repo):
    config = "export default {{\n  plugins: [\n{}  ],\n}}\n"
    app = {
        "package.json": '{"devDependencies": {"vite": "6", "vite-plugin-sitemap": "0.8.2"}}',
        "index.html": "",
        "public/robots.txt": CLOSED_ADMIN,
        "vite.config.js": config.format(""),
        "robots-lint.toml": 'expect = ["/admin must be blocked for Googlebot"]\n',
    }
    stage(repo, app).commit()
    plugin = 'import Sitemap from "vite-plugin-sitemap"\n' + config.format(
        '    Sitemap({ hostname: "https://example.com" }),\n'
    )
    assert ("vite.config.js", 4, "expectation-failed") in stage(repo, {"vite.config.js": plugin}).findings(
        "--pre-commit"
    )
    repo.commit()
    code, commands, _ = action(repo, "HEAD^")
    places = {properties["title"]: (properties["file"], properties["line"]) for _, properties, _ in commands}
    assert (code, places["expectation-failed"]) == (1, ("vite.config.js", "4"))

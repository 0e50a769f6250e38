"""The docs, run as they are printed."""

import doctest
import re
import runpy
import shlex
import shutil
import zipfile

import pytest
import yaml

from robots_lint.commands import check, logs
from robots_lint.project.config import KEYS
from tests.check.site_support import NOINDEX
from tests.support import CLOSED_ADMIN, NEXT_APP, ROOT, group
from tests.test_promises import RUNS, interface

PAGES = {
    path.name: path for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]
}
CLOSED = group(["Disallow: /"])


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def recipe(title):
    return blocks(page("expectations.md").partition(f"### {title}\n")[2], r"\w+")[0]


def test_generated_pages_are_fresh():
    for name, text in runpy.run_path(str(ROOT / "docs/build.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run python docs/build.py"


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere_and_configs_are_valid(project, name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page(name)):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[.?,:'`]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
    project.write("public/robots.txt", CLOSED_ADMIN)
    project.write("public/sitemap.xml", "/")
    project.write("robots.json", '{"GPTBot": {}}')
    for text in blocks(page(name), "toml"):
        project.write("robots-lint.toml", text)
        assert project.run().err == ""


def test_the_readmes_failure(project):
    shutil.copytree(ROOT / "example", project.path, dirs_exist_ok=True)
    project.write(
        "public/robots.txt", project.read("public/robots.txt").replace("/\n", "/\nAllow: /*.json\n", 1)
    )
    assert project.run().out == blocks(page("README.md"), "text")[1]


def test_the_stopped_commit(repo):
    stopped, lock = blocks(page("guard.md"), "text")
    repo.lay({"public/robots.txt": CLOSED_ADMIN}).commit()
    assert repo.stage({"public/robots.txt": CLOSED}).run("--pre-commit").out == stopped
    assert stopped.startswith(blocks(page("README.md"), "text")[0])
    repo.accept("public/robots.txt")
    assert (repo.read("robots-lint.lock"), repo.stops()) == (lock, [])


def test_init_writes_and_prints_what_the_docs_show(repo):
    printed = repo.lay({"robots.txt": CLOSED_ADMIN}).run("init").out
    assert repo.read("robots-lint.toml") == blocks(page("guard.md"), "toml")[-1]
    for snippet in blocks(page("README.md"), "yaml"):
        assert snippet.partition("\n")[2] in printed
    printed = repo.lay({".gitlab-ci.yml": ""}).run("init").out
    assert blocks(page("integrations.md"), "yaml")[-1] in printed


def test_sessions(project):
    project.cd(ROOT)
    for session in blocks(page("commands.md") + page("verdicts.md"), "console"):
        run_session(project, session)
    assert doctest.testfile(str(PAGES["commands.md"]), module_relative=False, encoding="utf-8").failed == 0


def run_session(project, session, with_notes=False):
    for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        result = project.run(*shlex.split(command)[1:])
        assert (result.out + result.err if with_notes else result.out) == output


def test_the_example_of_a_diff(project):
    new = "\n".join([CLOSED_ADMIN, group(["Disallow:"], "Googlebot"), group(["Disallow: /"], "GPTBot")])
    project.lay({"old": CLOSED_ADMIN, "new": new})
    assert project.run("diff", "old", "new").out == blocks(page("commands.md"), "text")[0]


def test_every_json_key_is_documented(project):
    facts = interface(project, ROOT)
    keys = {
        fact.split(".")[depth]
        for run in RUNS
        for fact in facts[run]
        for depth in (1, 2)
        if fact.count(".") >= depth
    }
    table = page("commands.md").partition("## JSON\n")[2]
    assert [key for key in sorted(keys - {"version"}) if f"`{key}`" not in table] == []


def test_the_worked_proof(project):
    robots = blocks(page("verdicts.md"), "text")[0]
    claim = "--expect=/admin/* must be blocked for Googlebot"
    assert "but /admin/page.json is allowed" in project.run(claim, "-", stdin=robots).out
    assert project.run(claim, "-", stdin=robots.replace("/*.json", "/api/*.json")).code == 0


def test_the_opening_examples(repo):
    repo.write("robots.txt", group(["Disallow: /photos/"], "Baidu"))
    assert blocks(page("rules.md"), "text")[0] in repo.run().out
    repo.write("robots.txt", CLOSED_ADMIN)
    repo.commit()
    repo.write("robots.txt", CLOSED_ADMIN + "Disallow: /cart\n")
    repo.git("add", "-A")
    assert blocks(page("integrations.md"), "text")[0] in repo.run("--pre-commit").out


def test_the_next_js_example(project):
    text = page("sources.md")
    project.write("robots-lint.toml", blocks(text, "toml")[0])
    project.write("app/robots.ts", blocks(text, "ts")[0])
    run_session(project, blocks(text, "console")[0])
    project.write("app/robots.ts", blocks(text, "ts")[0].replace("!==", "==="))
    assert blocks(text, "text")[0] in project.run().out


def test_the_hugo_example(project):
    text = page("sources.md")
    project.write("hugo.toml", 'enableRobotsTXT = true\nbaseURL = "https://example.com/"')
    project.write("robots-lint.toml", blocks(text, "toml")[0])
    project.write("layouts/robots.txt", blocks(text, "go-template")[0])
    assert blocks(text, "text")[1] in project.run().out
    project.write("robots-lint.toml", "".join(blocks(text, "toml")[:2]))
    run_session(project, blocks(text, "console")[1])


def test_the_plugin_that_overwrites_the_file(repo):
    text = page("served.md")
    package = '{"devDependencies": {"vite": "7", "vite-plugin-sitemap": "^0.8.2"}}'
    repo.lay({"index.html": "", "package.json": package, "public/robots.txt": CLOSED_ADMIN}).commit()
    [stop] = repo.stage({"vite.config.js": blocks(text, "js")[0]}).stops()
    assert "opens /admin" in stop
    run_session(repo, blocks(text, "console")[0], with_notes=True)
    findings = repo.findings("--expect=/admin must be blocked for Googlebot")
    assert ("vite.config.js", 5, "expectation-failed") in findings


def test_the_middleware_that_hides_the_file(repo):
    text = page("served.md")
    repo.lay({**NEXT_APP, "public/robots.txt": CLOSED_ADMIN, "middleware.ts": blocks(text, "ts")[0]})
    run_session(repo, blocks(text, "console")[1])
    repo.write("robots-lint.toml", blocks(text, "toml")[0])
    assert repo.findings() == []


def test_the_variable_that_closes_production(repo):
    text = page("environments.md")
    repo.lay({**NEXT_APP, "app/robots.ts": blocks(text, "ts")[0], ".env.production": "SITE_ENV=prod"})
    run_session(repo, blocks(text, "console")[0])


def test_the_readme_lists_every_page():
    table = page("README.md").partition("## Docs\n")[2]
    assert [name for name in PAGES if f"{name})" not in table] == ["README.md"]


def test_every_config_key_is_documented():
    [example] = (text for text in blocks(page("configuration.md"), "toml") if "fail-on" in text)
    assert [key for key in KEYS if not re.search(rf"(?m)^\[?{key}[ .\]]", example)] == []


def test_every_option_and_input_is_documented():
    for command, name in ((check, "commands.md"), (logs, "logs.md")):
        options = set(re.findall(r"--[a-z][\w-]+", command.build_parser().format_help()))
        assert {option for option in options - {"--version", "--help"} if option not in page(name)} == set()
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    assert [name for name in inputs if f"| `{name}` |" not in page("integrations.md")] == []


def test_production_and_staging(project):
    project.write("robots-lint.toml", recipe("Production open, staging closed"))
    for live, staging, code in (
        (CLOSED_ADMIN, CLOSED, 0),
        (CLOSED, CLOSED, 1),
        (CLOSED_ADMIN, CLOSED_ADMIN, 1),
    ):
        project.write("public/robots.txt", live)
        project.write("public/robots.staging.txt", staging)
        assert project.run("--fail-on=notice").code == code


def test_ai_crawlers(project):
    project.write("robots-lint.toml", recipe("AI training blocked, AI search allowed"))
    project.run("generate", "--from-expectations", "--output=robots.txt")
    assert project.run("--fail-on=warning").code == 0
    project.write("robots.txt", project.read("robots.txt").replace("GPTBot", "OAI-SearchBot"))
    assert "0 of 3 expectations hold" in project.run().out


def test_built_output(repo):
    repo.write("robots-lint.toml", recipe("Built output"))
    repo.write(".gitignore", "dist")
    template = CLOSED_ADMIN + "Sitemap: {{ url }}\n"
    repo.write("src/robots.txt.njk", template)
    assert [rule for _, _, rule in repo.findings()] == ["missing-file"]
    for built, code in ((template, 1), (CLOSED_ADMIN, 0)):
        repo.write("dist/robots.txt", built)
        assert repo.run().code == code


def test_the_example_of_a_site(repo):
    repo.lay({"dist/index.html": '<a href="/search/">Search</a>', "dist/search/index.html": NOINDEX})
    repo.write("dist/robots.txt", group(["Disallow: /search/"]))
    run_session(repo, blocks(page("site.md"), "console")[1])


def test_the_example_of_an_apps_code(repo):
    robots = "User-agent: *\nDisallow: /admin/\nSitemap: https://www.corner-shop.com/sitemap.xml\n"
    repo.lay({**NEXT_APP, "app/admin/page.tsx": "", "public/robots.txt": robots})
    run_session(repo, blocks(page("site.md"), "console")[0])


def test_the_example_of_a_cost(repo):
    [cost] = blocks(page("logs.md"), "console")
    repo.write("public/robots.txt", CLOSED_ADMIN)
    repo.commit()
    repo.git("branch", "-M", "main")
    repo.write("public/robots.txt", CLOSED_ADMIN + "Disallow: /tags/\nDisallow: /b\nDisallow: /tmp/\n")
    clicks = {"": 30_000, "blog/a": 12_000, "blog/b": 6_400, "tags/x": 15}
    with zipfile.ZipFile(repo.path / "search-console-export.zip", "w") as export:
        rows = (f"https://example.com/{path},{number}\n" for path, number in clicks.items())
        export.writestr("Pages.csv", "".join(["Top pages,Clicks\n", *rows]))
    run_session(repo, cost)


def test_the_gitlab_recipe(project):
    job = yaml.safe_load(blocks(page("integrations.md"), "yaml")[-1])["robots-lint"]
    project.write("robots.txt", "junk")
    assert project.run(*shlex.split(job["script"][-1])[1:]).code == 1
    assert all("invalid-line" in project.read(name) for name in job["artifacts"]["reports"].values())

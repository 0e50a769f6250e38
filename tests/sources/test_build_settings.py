"""Settings that choose the file which a build makes /robots.txt of. The tables agree with Hugo 0.162 and Jekyll 4.3."""

import shutil
import subprocess

import pytest

from tests.support import CLOSED_ADMIN

EXPECT = "--expect=/admin must be blocked for *"
ON, OFF = "enableRobotsTXT = true\n", "title = 'A'\n"
STATIC, LAYOUT, MOVED = "static/robots.txt", "layouts/robots.txt", "files/robots.txt"
PAGE = "---\n---\n"
UNPUBLISHED = "defaults:\n- scope: {path: ''%s}\n  values: {published: false}\n"


def mount(source, target, more=""):
    return f"[[module.mounts]]\nsource = '{source}'\ntarget = '{target}'\n{more}\n"


def hugo(config, others=None):
    return {"hugo.toml": config, "files/a.js": "", **(others or {})}


# The config, the files that may become /robots.txt, and the one that does.
HUGO_SITES = [
    (hugo(OFF, {"config/development/hugo.toml": ON}), [LAYOUT], None),
    (hugo(OFF, {"config/staging/hugo.toml": ON}), [LAYOUT, STATIC], STATIC),
    (hugo(OFF, {"config.toml": ON}), [LAYOUT], None),
    (hugo(OFF, {"config.dev.toml": ON}), [LAYOUT], None),
    (hugo(ON, {"config/development/hugo.toml": "enableRobotsTXT = false"}), [STATIC], None),
    (hugo(OFF, {"config/_default/hugo.toml": OFF, "config/_default/config.toml": ON}), [LAYOUT], LAYOUT),
    (hugo(OFF, {"config/_default/other.toml": ON}), [LAYOUT], None),
    (hugo("[outputs]\nhome = ['html', 'robots']"), [LAYOUT, STATIC], LAYOUT),
    (hugo(OFF, {"config/_default/outputs.toml": "home = ['html', 'robots']"}), [STATIC], None),
    (hugo("staticDir = 'files'"), [STATIC], None),
    (hugo("staticDir = 'files'"), [STATIC, MOVED], MOVED),
    (hugo("staticDir = ['files', 'static']"), [STATIC, MOVED], STATIC),
    (hugo("staticDir1 = 'files'"), [STATIC], STATIC),
    (hugo("staticDir1 = 'files'"), [STATIC, MOVED], MOVED),
    (hugo(OFF, {"config/production/hugo.toml": "staticDir = 'files'"}), [STATIC], None),
    (hugo(ON + "staticDir = 'files'"), [MOVED], None),
    (hugo(ON + "layoutDir = 'files'"), [LAYOUT], None),
    (hugo(ON + "layoutDir = 'files'"), [LAYOUT, MOVED], MOVED),
    (hugo("layoutDir = 'files'"), [MOVED], None),
    (hugo(mount("files", "assets")), [STATIC], STATIC),
    (hugo(mount("files", "assets")), [LAYOUT], None),
    (hugo(ON + mount("files", "assets", "excludeFiles = '*.txt'")), [LAYOUT], LAYOUT),
    (hugo(ON + mount("layouts", "layouts") + mount("static", "static")), [LAYOUT], LAYOUT),
    (hugo(mount("./static/", "static") + mount("files", "static/a", "excludeFiles = '*'")), [STATIC], STATIC),
    (hugo(mount("files", "static")), [STATIC], None),
    (hugo(mount("static", "static/sub")), [STATIC], None),
    (hugo(mount("files/a.js", "static/a.js")), [STATIC], None),
    (hugo(mount(MOVED, STATIC)), [STATIC, MOVED], MOVED),
    (hugo(mount("static", "static") + mount("files", "static")), [STATIC, MOVED], MOVED),
    (hugo(ON + mount("layouts", "layouts") + mount("files", "layouts")), [LAYOUT, MOVED], LAYOUT),
    (hugo(ON + mount("files", "layouts/partials")), [LAYOUT], None),
    (hugo(OFF, {"config/_default/module.yaml": "mounts: [{source: files, target: static}]"}), [STATIC], None),
]
JEKYLL_SITES = [
    ({"_config.yml": "source: files", "files/a": ""}, ["robots.txt"], None),
    ({"_config.yml": "source: files"}, ["robots.txt", MOVED], MOVED),
    ({"_config.yml": "source: ./"}, ["robots.txt"], "robots.txt"),
    ({"_config.yml": UNPUBLISHED % "", "robots.txt": PAGE}, ["robots.txt"], "robots.txt"),
    ({"_config.yml": UNPUBLISHED % ""}, ["robots.txt"], None),
    ({"_config.yml": UNPUBLISHED % ", type: pages"}, ["robots.txt"], "robots.txt"),
    (
        {"_config.yml": "unpublished: true", "robots.txt": "---\npublished: false\n---\n"},
        ["robots.txt"],
        "robots.txt",
    ),
]


def lay_site(project, files, names):
    """Each file closes its own name."""
    project.lay(files)
    return project.lay(
        {name: f"{files.get(name, '')}User-agent: *\nDisallow: /from/{name}\n" for name in names}
    )


@pytest.mark.parametrize(("files", "names", "served"), HUGO_SITES + JEKYLL_SITES)
def test_an_expectation_holds_only_on_the_file_that_is_built(project, files, names, served):
    lay_site(project, files, names)
    for name in names:
        report = project.run("--format=json", f"--expect=/from/{name} must be blocked for *").json
        statuses = {expectation["status"] for expectation in report["expectations"]}
        assert statuses == {"passed" if name == served else "failed"}
    if names == [served]:
        assert project.findings() == []


@pytest.mark.parametrize(("files", "names", "served"), HUGO_SITES + JEKYLL_SITES)
def test_the_real_tool_builds_that_file(project, files, names, served):
    # Without this flag, Hugo's copy of a static file races with its rendering of the template.
    command = ["hugo", "--cleanDestinationDir"] if "hugo.toml" in files else ["jekyll", "build"]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    lay_site(project, files, names)
    subprocess.run([*command, "--quiet", "--destination", "built"], cwd=project.path, check=True)
    built = project.path / "built/robots.txt"
    text = built.read_text() if built.exists() else ""
    assert [name for name in names if f"/from/{name}" in text] == ([served] if served else [])


@pytest.mark.parametrize(
    ("files", "name", "reason"),
    [
        (hugo(mount("static", "static", "excludeFiles = '*.txt'")), STATIC, "hugo.toml (line 4) filters"),
        (hugo(ON + mount("layouts", "layouts", "files = ['! *.txt']")), LAYOUT, "hugo.toml (line 5) filters"),
        (hugo("[languages.en]\nstaticDir = 'files'"), STATIC, "hugo.toml (line 2) gives a language"),
        (hugo(OFF, {"config.prod.toml": ON}), LAYOUT, "whether the build reads config.prod.toml"),
        (
            hugo(OFF, {"config.toml": ON, "Makefile": "hugo --config config.toml"}),
            LAYOUT,
            "reads config.toml",
        ),
        (hugo(OFF, {"config/eu/hugo.toml": ON, "Makefile": "hugo -e eu"}), LAYOUT, "config/eu/hugo.toml"),
    ],
)
def test_what_hugo_may_or_may_not_build_is_undecided(project, files, name, reason):
    finding = project.lay(files | {name: CLOSED_ADMIN}).run("--format=json", EXPECT).json["findings"][-1]
    assert finding["rule"] == "expectation-undecided" and reason in finding["message"]


def test_a_template_that_only_staging_builds_gets_no_warning(project):
    project.lay(hugo(OFF, {"config/staging/hugo.toml": ON, LAYOUT: "User-agent: *\nDisallow: /\n"}))
    assert project.lay({STATIC: CLOSED_ADMIN}).findings("--expect=/blog must be allowed for *") == []


def test_a_template_in_a_moved_folder_is_rendered(project):
    project.lay(hugo(ON + "layoutDir = 'files'", {MOVED: 'User-agent: *\nDisallow: {{ "/admin" }}\n'}))
    assert project.findings(EXPECT) == []


def test_jekyll_finds_a_layout_in_a_moved_folder(project):
    project.lay({"_config.yml": "layouts_dir: a", "a/page.html": "<p>{{ content }}"})
    project.write("robots.txt", "---\nlayout: page\n---\n" + CLOSED_ADMIN)
    assert 'the layout "page"' in project.run(EXPECT).out


def test_next_js_takes_a_set_for_one_value(project):
    project.write("app/robots.ts", "export default () => ({ rules: { disallow: new Set(['/admin']) } })")
    assert project.run(EXPECT).code == 1
    assert "Disallow: /admin" not in project.run("show").out

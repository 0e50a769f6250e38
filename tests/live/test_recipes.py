"""docs/running-site.md, run as it is printed, with a server of the tests' own in the place of each site."""

import re

import flask
import pytest
import yaml

from robots_lint import action
from robots_lint.cli import guarded
from tests.live.server import reply, text
from tests.support import CLOSED, CLOSED_ADMIN, EXPECT_ADMIN, ROOT, sitemap

PAGE = (ROOT / "docs/running-site.md").read_text(encoding="utf-8")
HOME = '<link rel="canonical" href="https://example.com/">'
SOUND = {
    "/robots.txt": CLOSED_ADMIN + "Sitemap: https://example.com/sitemap.xml\n",
    "/sitemap.xml": sitemap(["https://example.com/", "https://example.com/a"]),
    "/": HOME,
    "/a": "<h1>A</h1>",
}
NOINDEX = {"/": reply(HOME, x_robots_tag="noindex"), "/a": reply("<h1>A</h1>", x_robots_tag="noindex")}


def block(title, language):
    return re.search(rf"(?ms)^#+ {title}\n.*?^```{language}\n(.*?)^```", PAGE)[1]


def protected(body):
    def send(handler):
        is_let_in = handler.headers["x-vercel-protection-bypass"] == "the secret"
        text(body, 200 if is_let_in else 401)(handler)

    return {"/robots.txt": send}


@pytest.mark.parametrize(
    ("title", "sound", "broken"),
    [
        ("Start the app in CI", SOUND, SOUND | NOINDEX),
        ("Check a preview", protected(CLOSED), protected(CLOSED_ADMIN)),
        ("Check production each night", SOUND, SOUND | {"/a": None}),
    ],
)
def test_workflows(project, serve, monkeypatch, title, sound, broken):
    [job] = yaml.safe_load(block(title, "yaml"))["jobs"].values()
    inputs = job["steps"][-1]["with"]
    assert inputs.keys() <= yaml.safe_load((ROOT / "action.yml").read_text())["inputs"].keys()
    for routes, code in ((sound, 0), (broken, 1)):
        for name, value in (inputs | {"base": "auto", "url": serve(routes).url}).items():
            filled = re.sub(r"\$\{\{ secrets\.\w+ }}", "the secret", str(value))
            monkeypatch.setenv(f"INPUT_{name.upper().replace('-', '_')}", filled)
        assert guarded(action._run) == code


def test_an_empty_url_does_not_check_the_repository_instead(project, monkeypatch):
    project.write("robots.txt", CLOSED_ADMIN)
    default = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]["url"]["default"]
    for url, code in ((default, 0), ("", 2)):
        monkeypatch.setenv("INPUT_URL", url)
        assert guarded(action._run) == code


def test_the_opening_example(project, serve):
    url = serve(SOUND | NOINDEX).url
    shown = block("A running site", "console").partition("\n")[2]
    assert project.run("--url", url).out == shown.replace("http://localhost:3000", url)


def test_the_saved_response(repo):
    repo.write("public/robots.txt", CLOSED_ADMIN)
    served = f"HTTP/2 200\ncontent-type: text/plain\n\n{CLOSED_ADMIN}\nUser-agent: Applebot\nDisallow: /\n"
    assert (
        repo.run("--response", "-", stdin=served).out
        == block("A saved response", "console").partition("\n")[2]
    )


def test_the_test_suite(project):
    project.write("robots-lint.toml", EXPECT_ADMIN)
    names, statuses, app = {}, [503, 200], flask.Flask(__name__)
    exec(block("From a test suite", "python"), names)
    app.add_url_rule("/robots.txt", "robots", lambda: (CLOSED_ADMIN, statuses.pop()))
    names["test_robots"](app.test_client())
    with pytest.raises(AssertionError, match="answers 503"):
        names["test_robots"](app.test_client())

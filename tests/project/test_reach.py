"""The hook reads only the applications that a commit can affect."""

import os

import pytest

from robots_lint.project import discovery
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

NEXT = '{"dependencies": {"next": "15"}}'
PATHS = 'export const PATHS = ["/admin"]'
RULES = 'export default () => ({rules: {userAgent: "*", disallow: PATHS}})'


@pytest.fixture
def read_for(repo, monkeypatch):
    """Commits `files` beside two applications, then stages an edit, and says which applications the hook reads."""
    for app in "ab":
        repo.lay(
            {f"{app}/package.json": NEXT, f"{app}/robots-lint.toml": EXPECT_ADMIN, f"{app}/paths.ts": PATHS}
        )
        repo.write(f"{app}/app/robots.ts", f'import {{PATHS}} from "../paths"\n{RULES}')
    read, read_source = set(), discovery.read_source

    def spy(snapshot, path, *others, **options):
        read.add(os.path.relpath(path).split(os.sep)[0])
        return read_source(snapshot, path, *others, **options)

    def run(files, edited):
        repo.lay(files).commit()
        repo.write(edited, "")
        repo.git("add", "-A")
        monkeypatch.setattr(discovery, "read_source", spy)
        repo.run("--pre-commit")
        return "".join(sorted(read))

    return run


@pytest.mark.parametrize(
    ("files", "edited", "read"),
    [
        ({}, "README.md", ""),
        ({}, "shared/text.ts", ""),
        ({"robots-lint.toml": "", "eslint.config.js": "require(name)"}, "shared/text.ts", ""),
        ({"a/robots-lint.toml": None, "b/robots-lint.toml": None}, "README.md", ""),
        ({"package.json": NEXT}, "README.md", ""),
        ({}, "a/app/page.tsx", "a"),
        ({}, "a/app/robots.ts", "a"),
        ({}, "robots-lint.toml", "ab"),
        ({}, "robots-lint.lock", "ab"),
        ({"b/paths.ts": 'export * from "../a/paths"'}, "a/paths.ts", "ab"),
        ({"b/paths.ts": 'export * from "../shared"', "shared/index.ts": PATHS}, "shared.ts", "b"),
        ({"b/paths.ts": 'export * from /* ours */ "../shared"'}, "shared.ts", "b"),
        ({"b/paths.ts": 'export const PATHS = require("../" + "shared")'}, "shared.ts", "b"),
        ({"b/paths.ts": 'export * from "lib"'}, "tsconfig.json", "b"),
        ({"b/next.config.js": 'module.exports = require("../base")'}, "base.js", "b"),
        ({"b/robots-lint.toml": 'expect = [{agent = "*", blocked-from = "../urls"}]'}, "urls", "b"),
        (
            {"b/robots-lint.toml": 'expect = [{agent = "*", blocked-from = ".\\u002e/urls"}]'},
            "urls",
            "b",
        ),
        ({"b/views.py": "from shared import rules  # of robots.txt"}, "shared.py", "b"),
        ({"b/middleware.page.ts": 'export {middleware} from "../shared"'}, "shared.ts", "b"),
        ({"b/manage.py": ""}, "shared.py", "b"),
        ({"b/requirements.txt": "flask"}, "shared.py", "b"),
        ({"b/.vitepress/config.mts": 'export {default} from "../../base"'}, "base.ts", "b"),
        ({"b/package.json": '{"scripts": {"x": "next-sitemap --config ../map.js"}}'}, "map.js", "b"),
        (
            {"c/mkdocs.yml": "INHERIT: ../x.yml", "c/docs/robots.txt": CLOSED_ADMIN, "c/package.json": "{}"},
            "x.yml",
            "c",
        ),
        (
            {"c/package.json": NEXT, "c/public/robots.txt": "", "c/public/robots-lint.toml": ""},
            "c/next.config.js",
            "c",
        ),
    ],
)
def test_what_a_commit_reaches(read_for, files, edited, read):
    assert read_for(files, edited) == read


@pytest.mark.parametrize(("target", "read"), [("../shared/urls", "b"), ("paths.ts", "")])
def test_a_link_counts_if_it_leads_out(repo, read_for, target, read):
    os.symlink(target, "b/urls")
    assert read_for({}, "shared/urls") == read


def test_an_edit_to_the_lock_checks_every_source(repo, read_for):
    read_for({}, "README.md")
    repo.commit()
    repo.accept()
    assert repo.run("--pre-commit", "--format=json").json["files"] == ["a/app/robots.ts", "b/app/robots.ts"]


VITE = {
    "web/package.json": '{"dependencies": {"vite": "6"}, "scripts": {"build": "vite build"}}',
    "web/index.html": "",
}
WRITES_OUTSIDE = VITE["web/package.json"].replace("vite build", "vite build && node ../seo.js")
SERVER = "const app = require('express')()\napp.use(require('../first'), require('express').static('public'))"


@pytest.mark.parametrize(
    ("files", "change"),
    [
        (VITE, {"deploy/nginx.conf": "location = /robots.txt { return 404; }"}),
        (VITE, {"vercel.json": '{"redirects": [{"source": "/robots.txt", "destination": "/a"}]}'}),
        (
            {**VITE, "web/package.json": WRITES_OUTSIDE, "seo.js": ""},
            {"seo.js": "require('fs').writeFileSync('dist/robots.txt', '')"},
        ),
        (
            {
                "web/package.json": '{"dependencies": {"express": "5"}}',
                "web/server.js": SERVER,
                "first.js": "module.exports = (req, res, next) => next()",
            },
            {"first.js": "module.exports = (req, res, next) => req.user ? next() : res.sendStatus(401)"},
        ),
    ],
)
def test_a_change_outside_the_application_to_what_it_serves_is_stopped(repo, files, change):
    repo.lay({**files, "web/public/robots.txt": CLOSED_ADMIN, "web/robots-lint.toml": EXPECT_ADMIN}).commit()
    assert repo.run().code == 0
    assert repo.stage(change).stops()

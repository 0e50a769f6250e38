"""A git-ignored file can hold secrets, and a pull request can point at it."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots_lint import reporters
from robots_lint.protocol.robots import RobotsFile
from robots_lint.sources.redaction import redact
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

SECRET = "hunter2"
SECRET_FILES = [
    f"API_KEY={SECRET}\n",
    f'KEY="a" "{SECRET}"\nB=\'{SECRET}\'\n',
    f"{SECRET}\n",
    f"# {SECRET}\n{SECRET}: 1\nhost: {SECRET}\nALLOWED_HOSTS: {SECRET}\nSITEMAP_{SECRET}=a:b\n",
    f'{{"{SECRET}": {{"token": "{SECRET}"}}}}',
    f"-----BEGIN KEY-----\nAAAA\n/{SECRET}+AAA\n",
    f"[{SECRET}]\n[{SECRET}]\n",
    f"name,{SECRET}\nann,{SECRET}\n",
    f"<{SECRET}>{{{{ {SECRET} }}}}</{SECRET}>",
    f"{CLOSED_ADMIN}Disallow: /admin\n# {SECRET}\nPASSWORD {SECRET}\n",
    f"API_KEY={SECRET}\n".encode("utf-16"),
]
NEXT = {"package.json": '{"dependencies": {"next": "15"}}'}
ROUTES = {
    "a link": {"robots.txt": None},
    "a linked template": {"robots.txt.j2": None},
    "a linked program": NEXT | {"app/robots.ts": None},
    "files": {"robots-lint.toml": 'files = ".env"'},
    "allowed-from": {"robots-lint.toml": 'expect = [{agent = "*", allowed-from = ".env"}]'},
    "a column": {"robots-lint.toml": 'expect = [{agent = "*", blocked-from = ".env", column = "name"}]'},
    "a baseline": {
        "robots-lint.toml": 'expect = [{agent = "*", allowed = "/*", except-blocked-in = ".env"}]'
    },
    "a set": {"robots-lint.toml": 'expect = "/ must be allowed for @x"\n[agents]\nx = {from = ".env"}'},
    "a linked config": {"robots-lint.toml": None},
    "a linked pyproject.toml": {"pyproject.toml": None},
    "traffic": {"robots-lint.toml": 'traffic = ".env"'},
}
COMMANDS = [
    ["--format=text", *(f"--report={name}=/dev/stderr" for name in reporters.FORMATS)],
    ["--base=HEAD"],
    ["--pre-commit"],
    ["--diff", "--unsafe-fixes"],
    ["show"],
    ["diff", "--base=HEAD"],
    ["test", "robots.txt", "/"],
]


def outputs(repo):
    results = [repo.run(*argv) for argv in COMMANDS]
    return "".join(result.out + result.err for result in results).replace("\0", "").replace("\\x00", "")


@pytest.mark.parametrize("route", ROUTES)
def test_no_route_prints_a_secret(repo, route):
    repo.lay({".gitignore": ".env", "robots.txt": "User-agent: *\nDisallow: /old\n"})
    repo.commit()
    repo.write("robots.txt", CLOSED_ADMIN)
    for name, text in ROUTES[route].items():
        path = repo.write(name, text or "")
        if text is None:
            path.unlink()
            path.symlink_to(os.path.relpath(".env", path.parent))
    repo.git("add", "-A")
    for content in SECRET_FILES:
        repo.write(".env", content)
        assert SECRET not in outputs(repo), content


@pytest.mark.parametrize(
    "files",
    [
        NEXT
        | {
            "app/robots.ts": 'import s from "../private.json"\n'
            'export default () => ({rules: {userAgent: "*", disallow: "/" + s.key}})',
            "private.json": f'{{"key": "{SECRET}"}}',
        },
        {
            "hugo.toml": "enableRobotsTXT = true",
            "layouts/robots.txt": "User-agent: *\nDisallow: /{{ site.Data.private.key }}",
            "data/private.json": f'{{"key": "{SECRET}"}}',
        },
        {
            "hugo.toml": "enableRobotsTXT = true",
            "layouts/robots.txt": "User-agent: *\nDisallow: /{{ site.Params.key }}",
            "config/_default/params.toml": f'key = "{SECRET}"',
        },
    ],
)
def test_a_value_from_an_ignored_file_is_unknown(repo, files):
    repo.lay(files | {".gitignore": "private.json\nparams.toml", "robots-lint.toml": EXPECT_ADMIN})
    repo.git("add", "-A")
    assert SECRET not in outputs(repo)
    assert "expectation-undecided" in [rule for _, _, rule in repo.findings()]


@pytest.mark.parametrize("text", ['{"GPTBot": {}, "NewBot": {}}', "User-agent: GPTBot\nUser-agent: NewBot"])
def test_a_downloaded_list_of_crawlers_can_be_ignored(repo, text):
    repo.lay({".gitignore": "bots", "bots": text, "robots.txt": CLOSED_ADMIN})
    repo.write("robots-lint.toml", 'expect = "/admin must be blocked for @x"\n[agents]\nx = {from = "bots"}')
    assert [entry["agent"] for entry in repo.run("--format=json").json["expectations"]] == [
        "GPTBot",
        "NewBot",
    ]


def test_a_file_on_the_command_line_is_shown_and_fixed(repo):
    repo.lay({".gitignore": "dist", "dist/robots.txt": f"# ours\n{CLOSED_ADMIN}Disallow: /admin\n"})
    assert "# ours" in repo.run("show", "dist/robots.txt").out
    repo.run("--fix", "dist/robots.txt")
    assert repo.read("dist/robots.txt") == f"# ours\n{CLOSED_ADMIN}"


def test_an_ignored_repository_inside_the_project(repo):
    repo.lay({".gitignore": "vault", "vault/key": SECRET})
    repo.git("-C", "vault", "init", "-q")
    repo.git("-C", "vault", "add", "key")
    os.symlink("vault/key", "robots.txt")
    assert SECRET not in outputs(repo)


def test_built_output_keeps_its_findings_and_verdicts(repo):
    built = (
        "# built today\nUser-agent: *\nDisallow: /admin\nDissallow: /a\n/staff\nsome stray words\nBlock: /b\n"
        "DisallowAI: /news\n# robots-lint: ignore[duplicate-rule]\nDisallow: /admin\nCrawl-dely: 3\n"
    )
    config = 'files = "dist/robots.txt"\nexpect = ["/news must be blocked for *", "/b must be allowed for *"]'
    repo.lay({"dist/robots.txt": built, "robots-lint.toml": config})
    in_git = repo.run("--format=json").json
    findings = repo.findings()
    repo.write(".gitignore", "dist")
    assert repo.findings() == findings
    assert repo.run("--format=json").json["expectations"] == in_git["expectations"]
    shown = repo.run("--fix").out
    assert ("Dissallow: /a" in shown, "stray" in shown, "git ignores dist/robots.txt" in shown) == (
        True,
        False,
        True,
    )
    assert repo.read("dist/robots.txt") == built


def test_an_error_in_an_ignored_list_keeps_its_line(repo):
    repo.lay({".gitignore": "list", "robots.txt": CLOSED_ADMIN, "list": "/a\nabout us\n"})
    repo.write("robots-lint.toml", 'expect = [{agent = "*", allowed-from = "list"}]')
    assert "list:2: this line is not understood (git ignores list" in repo.error()
    assert '"about us" is not a path' in repo.run("test", "robots.txt", "--urls=list").err


PIECES = [b"User-agent", b"Disallow", b"allow", b"useragents", b"Disallowed", b"x", b"key", b"Googlebot"]
PIECES += [
    b":",
    b": ",
    b" ",
    b"\t",
    b"\n",
    b"\n",
    b"\r",
    b"#",
    b"/",
    b"/a",
    b"*",
    b"\0",
    b"\xef\xbb\xbf",
    b"\xe9",
]
LINES = [b"\nUser-agent: *\n", b"\nDisallow: /\n", b"\nAllow: /a\n", b"\nUser-agent: x\n"]


@given(st.lists(st.sampled_from(PIECES + LINES), max_size=30).map(b"".join))
def test_redaction_changes_no_verdict_and_moves_no_line(data):
    def meaning(robots):
        paths = ("/", "/a", "/x", "/key")
        verdicts = [robots.rules_for(agent).allows(path) for agent in ("Googlebot", "x") for path in paths]
        return verdicts, [(line.number, line.kind, line.start, line.end) for line in robots.lines]

    assert meaning(RobotsFile(redact(data))) == meaning(RobotsFile(data))

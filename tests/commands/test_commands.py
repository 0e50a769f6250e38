import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from robots_lint.cli import main
from robots_lint.commands import COMMANDS
from robots_lint.engine.registry import all_rules
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, group

COMMAND = [sys.executable, "-m", "robots_lint"]
FILE = CLOSED_ADMIN + "Allow: /admin/help\n" + group(["Disallow: /"], "ChatGPT-User")


@pytest.fixture
def site(project):
    project.write("robots.txt", FILE)
    return project


def test_the_three_answers(site):
    result = site.run("test", "robots.txt", "/admin/help", "/admin", "https://a.com/*")
    assert result.code == 1
    assert result.out.splitlines() == [
        'allowed  /admin/help  for Googlebot: "Allow: /admin/help" (line 3) in the group for "*" (line 1)',
        'blocked  /admin  for Googlebot: "Disallow: /admin" (line 2) in the group for "*" (line 1)',
        'allowed  https://a.com/*  for Googlebot: no rule matches in the group for "*" (line 1)',
        "note: a blocked URL can still be listed in search results; noindex, access control or removal take it out",
    ]
    assert "note" not in site.run("test", "robots.txt", "/").out
    assert "may ignore" in site.run("test", "robots.txt", "/", "--agent=ChatGPT-User").out


def test_answers_as_json_in_the_order_given(site):
    result = site.run("test", "-", "--agent=yeti", "/admin", "--agent=Foo", "/", "--format=json", stdin=FILE)
    assert result.json["results"] == [
        {"agent": "Yeti", "url": "/admin", "allowed": False, "rule": "Disallow: /admin", "line": 2},
        {"agent": "Foo", "url": "/admin", "allowed": False, "rule": "Disallow: /admin", "line": 2},
        {"agent": "Yeti", "url": "/", "allowed": True, "rule": None, "line": None},
        {"agent": "Foo", "url": "/", "allowed": True, "rule": None, "line": None},
    ]


def test_a_list_ends_with_a_count(site):
    assert site.run("test", "robots.txt", "--urls=-", stdin="/\n/admin\n").out.endswith(
        "\n1 of 2 URLs blocked\n"
    )


def test_verdicts_of_an_unreadable_file_come_with_the_cause(site):
    assert "the file is UTF-16" in site.run("test", "-", "/admin", stdin=FILE.encode("utf-16")).err
    assert "the file is HTML" in site.run("diff", "robots.txt", "-", stdin="<html>").err


def test_crawlers(site):
    assert "@ai-training\n  GPTBot" in site.run("crawlers").out
    rows = {row["token"]: row for row in site.run("crawlers", "robots.txt", "--format=json").json["crawlers"]}
    wanted = {
        "Googlebot": ("*", "some"),
        "ChatGPT-User": ("ChatGPT-User", "everything"),
        "AdsBot-Google": (None, "nothing"),
    }
    assert {token: (rows[token]["group"], rows[token]["blocked"]) for token in wanted} == wanted
    assert "blocked from everything" in site.run("crawlers", "robots.txt").out


def test_rules(project):
    assert len(project.run("rules").out.splitlines()) == len(all_rules())
    assert project.run("rules", "large-file", "--format=json").json["rules"][0]["level"] == "notice"


@pytest.mark.parametrize("command", COMMANDS)
def test_help(project, command):
    result = project.run(command, "--help")
    assert (result.code, result.out[:18]) == (0, "usage: robots-lint")


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("--fial-on error", 'did you mean "--fail-on"'),
        ("--format xml", "invalid choice"),
        ("--rule large-file", "NAME=LEVEL"),
        ("--rule large-file=loud", "unknown level"),
        ("--expect nonsense", "--expect: cannot read"),
        ("--config gone.toml", "cannot read gone.toml"),
        ("--report xml=out", "unknown format"),
        ("--report json=robots.txt", "would overwrite"),
        ("--stdin-filename a robots.txt", 'needs "-"'),
        ("test robots.txt", "give a URL"),
        ("test robots.txt admin", 'write "/admin"'),
        ("test robots.txt / --agent Googelbot", 'did you mean "Googlebot"'),
        ("test robots.txt --urls gone --format json", "cannot read gone"),
        ("test robots.txt / Googlebot", "write --agent Googlebot"),
        ("--format json test robots.txt /", "command goes first"),
        ("https://example.com/robots.txt", "nothing is fetched"),
        ("--report json=-", "use --format json"),
        ("diff robots.txt", "two files"),
        ("diff --base HEAD", "no git repository"),
        ("rules large-fiel", 'did you mean "large-file"'),
    ],
)
def test_bad_usage(site, argv, message):
    assert message in site.error(*argv.split())


def test_quiet_colour_and_the_automatic_format(site, monkeypatch):
    site.write("robots.txt", CLOSED_ADMIN)
    assert site.run("--quiet") == (0, "", "")
    site.write("robots.txt", "junk")
    assert "\x1b" not in site.run("--quiet").out
    assert "\x1b[1;31merror[invalid-line]" in site.run("--color=always").out
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert site.run().out.startswith("::error ")


def test_a_closed_pipe_ends_quietly_with_the_true_exit_code(site):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(
        [*COMMAND, "test", "robots.txt", "/admin"], stdout=write_end, stderr=subprocess.PIPE
    )
    os.close(write_end)
    assert (done.returncode, done.stderr) == (1, b"")


def test_output_is_utf8_whatever_the_locale(site):
    site.write("robots.txt", "User-agent: *\nDisallow: 書\n")
    done = subprocess.run(COMMAND, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "書".encode() in done.stdout


def test_a_plain_run_imports_nothing_heavy(site):
    site.write("robots.txt", CLOSED_ADMIN)
    site.write("robots-lint.toml", EXPECT_ADMIN)
    code = "import sys, tomli; old = set(sys.modules); import robots_lint.cli as c; c.main(['robots.txt']);"
    code += "print(*set(sys.modules) - old)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "robots_lint.check.run" in loaded
    assert not set(loaded) & {"robots_lint.sources.templates", "subprocess", "csv", "pyexpat", "socket"}


def test_a_crash_names_itself_and_can_show_its_traceback(site, monkeypatch, capsysbinary):
    monkeypatch.setattr("robots_lint.commands.check.run", lambda *_: {}["\x1b"])
    assert main([]) == 2
    short = capsysbinary.readouterr().err.decode()
    assert (short.count("\n"), "KeyError" in short, "ROBOTS_LINT_TRACEBACK=1" in short) == (1, True, True)
    monkeypatch.setenv("ROBOTS_LINT_TRACEBACK", "1")
    assert main([]) == 2
    assert b"in execute" in capsysbinary.readouterr().err


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [(KeyboardInterrupt(), 130, ""), (MemoryError(), 2, "out of memory"), (OSError("no disk"), 2, "no disk")],
)
def test_other_ways_to_stop(site, monkeypatch, error, code, message):
    monkeypatch.setattr("robots_lint.commands.check.run", Mock(side_effect=error))
    assert site.run() == (code, "", message and f"robots-lint: error: {message}\n")


def test_a_caveat_is_shown_only_where_it_bears(project):
    project.write("robots.txt", "User-agent: Bytespider\nDisallow: /a\nUser-agent: Bingbot\nDisallow: /b\n")
    project.write("empty", "User-agent: Bingbot\nDisallow: /b\n")

    def notes(*argv):
        out = project.run(*argv).out
        return "reported not to obey" in out, "still be listed" in out

    assert notes("test", "robots.txt", "/a", "--agent=Bytespider,Bingbot") == (True, False)
    assert notes("test", "robots.txt", "/b", "--agent=Bytespider,Bingbot") == (False, True)
    assert notes("diff", "empty", "robots.txt") == (False, False)
    assert notes("--expect=/a must be blocked for Bytespider") == (True, False)
    assert project.run("--format=json", "--expect=/c must be blocked for Bytespider").json["notes"] == []

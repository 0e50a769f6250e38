import gzip
import os
import threading
from datetime import date
from xml.etree import ElementTree

import pytest

from robots_lint.reporters import FORMATS, console
from tests.logs.samples import (
    BINGBOT,
    BROWSER,
    FAKE,
    PERSON,
    RANGES,
    found,
    line,
    pages,
    report,
    site,
)
from tests.support import CLOSED, runner_commands

LOG = (
    pages(6)
    + line("/de/shop/a?x=1", 301, day=3)
    + line("/admin", 404, day=3)
    + line(address=FAKE)
    + line(address=PERSON, agent=BROWSER)
    + line("/a", 503, agent=BINGBOT, day=2)
)


def test_the_screen(project):
    assert site(project, LOG).run("logs", "access.log", *RANGES).out.splitlines()[:9] == [
        "10 requests from 2 crawlers in 11 lines, 2026-03-01 to 2026-03-03 (UTC)",
        "",
        "Crawler    Requests  Verified  Fake  Refused  Disallowed  By day",
        "Googlebot         9         8     1        0           1  █·▃",
        "Bingbot           1         -     -        1           0  ·█·",
        "",
        "Crawl of   Parameters  Redirects  Not found  Top sections",
        "Googlebot         12%        12%        12%  /blog/ 75%, /de/shop/ 12%, / 12%",
        "Bingbot            0%         0%         0%  / 100%",
    ]


def test_json(project):
    result = report(site(project, LOG), *RANGES)
    assert (result["version"], result["lines"], result["unreadable"]) == (1, 11, 0)
    assert result["crawlers"][0] == {
        "token": "Googlebot",
        "requests": 9,
        "verified": 8,
        "impostors": 1,
        "unverified": 0,
        "blocked": 1,
        "refused": 0,
        "parameters": 1,
        "statuses": {"200": 6, "301": 1, "404": 1},
        "days": {"2026-03-01": 6, "2026-03-03": 2},
        "sections": {"/blog/": 6, "/de/shop/": 1, "/": 1},
        "redirected": 1,
        "not_found": 1,
        "urls": {
            "impostors": {"/": 1},
            "blocked": {"/admin": 1},
            "refused": {},
            "parameters": {"/de/shop/a?x=...": 1},
            "redirected": {"/de/shop/a?x=...": 1},
            "not_found": {"/admin": 1},
        },
    }


def test_the_most_requested_urls_come_first(project):
    site(project, pages(200, 403) + line("/blog/7", 403))
    assert (
        "Googlebot, refused       201  /blog/7, /blog/0, /blog/1\n" in project.run("logs", "access.log").out
    )
    refused = report(project)["crawlers"][0]["urls"]["refused"]
    assert (len(refused), refused["/blog/7"]) == (200, 2)


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_value_of_a_query_is_printed(project, format_name):
    log = line("/admin?token=SECRET") + line("/a;jsessionid=SECRET/b?SECRET@example.com", 404)
    log += "".join(line(f"/shop?a=SECRET{n % 5}&b=SECRET{n % 7}&SECRET@example.com", 403) for n in range(35))
    out = site(project, log).run("logs", "access.log", f"--format={format_name}").out
    assert "crawl-trap" in out and "/admin?token=..." in out and "SECRET" not in out


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_keeps_a_log_as_text_and_visitors_out(project, format_name):
    hostile = "/admin##[error]<script>|\x1b[2J/".replace("##", r"\x23\x23")
    log = LOG + line(hostile) + line("/<b>::x|\x1b/", agent="::error::\x1b[2JEvilbot") + f"{PERSON} junk\n"
    out = (
        site(project, log + line("/<b>|/")).run("logs", "access.log", *RANGES, f"--format={format_name}").out
    )
    assert "fake-crawler" in out and PERSON not in out and FAKE not in out and "\x1b" not in out
    levels = {name for name, _, _ in runner_commands(out)}
    assert levels == ({"warning", "notice"} if format_name == "github" else set())
    if format_name == "junit":
        assert ElementTree.fromstring(out).get("tests") == "2"
    if format_name == "markdown":
        assert "| Googlebot | 11 | 10 | 1 |" in out and "<b>" not in out


def test_exit_status_and_levels(project, monkeypatch):
    def code(*options):
        return project.run("logs", "access.log", *RANGES, *options).code

    site(project, LOG)
    assert [code(), code("--fail-on=warning"), code("--rule=fake-crawler=error")] == [0, 1, 1]
    project.write("robots-lint.toml", 'fail-on = "warning"\nexpect = ["/x must be blocked for *"]')
    assert [code(), code("--rule", "fake-crawler=off")] == [1, 0]
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert "::warning file=access.log,line=9," in project.run("logs", "access.log", *RANGES).out


def test_comments_in_robots_txt_silence_findings(project):
    robots = "# robots-lint: ignore-file[fake-crawler]\nUser-agent: *\nDisallow: /admin # robots-lint: ignore[crawler-disobeys]"  # noqa: E501
    result = report(site(project, LOG, robots), *RANGES)
    assert (result["findings"], result["suppressed"]) == ([], 2)


@pytest.mark.parametrize(
    "files, note",
    [
        ({}, "no robots.txt was found; name one with --robots"),
        ({"a/robots.txt": "", "b/robots.txt": CLOSED}, "a/robots.txt and b/robots.txt could each be"),
        ({"robots.txt.j2": "User-agent: *\nDisallow: {{ path }}"}, "robots.txt.j2 is undecided"),
    ],
)
def test_without_one_robots_txt_the_rest_still_works(project, files, note):
    result = report(site(project, LOG, None).lay(files), *RANGES)
    assert [each["rule"] for each in result["findings"]] == ["fake-crawler"]
    assert result["crawlers"][0]["blocked"] is None and note in result["notes"][0]
    assert note.partition(";")[0] in project.error("logs", "access.log", "--robots", ".")


def test_the_production_variant_of_the_named_file_counts(project):
    template = 'User-agent: *\nDisallow: /{% if env == "production" %}blog{% endif %}'
    site(project, LOG).write("b/robots.txt.j2", template)
    assert report(project, *RANGES, "--robots=b/robots.txt.j2")["crawlers"][0]["blocked"] == 6


def test_copies_backups_and_staging_files_are_passed_over(project):
    closed = "User-agent: *\nDisallow: /\n"
    site(project, LOG).lay({"robots.staging.txt": closed, "robots.txt.bak": closed})
    project.write("dist/robots.txt", project.read("robots.txt"))
    assert report(project, *RANGES)["crawlers"][0]["blocked"] == 1


def test_several_hosts(project):
    site(project, line(host="example.com:443") + line("/admin", host="app.example.com:443") + line(host=FAKE))
    assert (
        "example.com, app.example.com and an IP address are counted together" in report(project)["notes"][0]
    )
    project.write("robots-lint.toml", 'site = "https://example.com"')
    result = report(project)
    assert (result["findings"], result["crawlers"][0]["requests"]) == ([], 1)
    assert "left out: 2 requests" in result["notes"][0]
    assert len(found(project, "--host=App.example.com")) == 1
    assert 'is for "x.org", but some are for example.com' in project.error(
        "logs", "access.log", "--host=x.org"
    )


@pytest.mark.parametrize(
    "options, cause",
    [
        ([], "required: LOG"),
        (["."], "it is a folder"),
        (["-", "--robots", "-"], "only once"),
        (["access.log", "--rule", "x"], "NAME=LEVEL"),
        (["access.log", "--rule", "crawl-traps=off"], 'did you mean "crawl-trap"'),
        (["access.log", "--host", "a b"], "--host takes a name"),
        (["access.log", "--robots", "none.txt"], "cannot read none.txt"),
    ],
)
def test_bad_usage(project, options, cause):
    assert cause in site(project, LOG).error("logs", *options)


def test_logs_add_up_and_none_counts_twice(project):
    site(project, LOG).write("access.log.1.gz", gzip.compress(LOG.encode()))
    assert report(project, "access.log.1.gz", "./access.log")["lines"] == 22


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe(project):
    os.mkfifo("access.log")
    threading.Thread(
        target=project.write, args=("access.log", gzip.compress(LOG.encode())), daemon=True
    ).start()
    assert report(project)["lines"] == 11


def test_a_log_without_crawlers(project):
    assert (
        site(project, line(agent=BROWSER)).run("logs", "access.log").out.startswith("No crawler in 1 line\n")
    )


def test_endless_variety_is_cut_to_size_and_totals_stay_exact(project):
    days = [f"{date.fromordinal(739_000 + n):%d/%b/%Y}" for n in range(900)]
    log = "".join(line(f"/s{n}/", 503).replace("01/Mar/2026", day) for n, day in enumerate(days))
    log += pages(9) + "".join(line(f"/r{n}/") + line(agent=f"N{n}bot/1") for n in range(200))
    site(project, log, "User-agent: *\n" + "".join(f"Disallow: /r{n}/\n" for n in range(200)))
    result = report(project)
    google, others, *rest = result["crawlers"]
    assert (google["requests"], google["blocked"], google["refused"], len(google["days"])) == (
        1109,
        200,
        900,
        400,
    )
    assert (others["token"], others["requests"], len(rest)) == ("(other crawlers)", 50, 150)
    assert google["sections"]["/blog/"] == 9 and "last 400 days" in result["notes"][-1]
    out = project.run("logs", "access.log", "--color=always").out
    assert "By 13 days" in out and "140 more crawlers made 140 requests" in out and "\x1b[1;31m900" in out


def test_progress_on_a_terminal(project, monkeypatch):
    monkeypatch.setattr(console, "is_terminal", lambda stream: True)
    monkeypatch.setattr(console, "_PROGRESS_AFTER_SECONDS", -1)
    err = site(project, LOG).run("logs", "access.log").err
    assert err == "\r\x1b[Kreading access.log: 11 lines\r\x1b[K"


def test_a_file_that_crawlers_may_not_get_is_pointed_out(repo):
    files = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "public/robots.txt": "User-agent: *\nDisallow: /a",
    }
    repo.lay(files | {"middleware.js": 'export { default } from "some-package"', "access.log": line()})
    notes = repo.run("logs", "access.log", "--format=json").json["notes"]
    assert notes[0].startswith("it is not known whether crawlers get public/robots.txt: middleware.js")
    repo.lay({"middleware.js": 'export default () => new Response("", { status: 401 })'})
    notes = repo.run("logs", "access.log", "--robots=public/robots.txt", "--format=json").json["notes"]
    assert notes[0].startswith("crawlers never get public/robots.txt: middleware.js")

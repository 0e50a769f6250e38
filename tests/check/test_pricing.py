"""What a change costs, in `diff`, `check --base` and the job summary."""

import sqlite3

import pytest

from robots_lint.reporters import console
from robots_lint.urls import totals
from tests.support import CLOSED_ADMIN, NO_GUARD, group

CLICKS = """Top pages,Clicks
https://example.com/blog/1,"18,000"
https://example.com/blog/2,400
https://example.com/a,1
"""
EDITED = CLOSED_ADMIN + "Disallow: /a\nDisallow: /blog\nDisallow: /tmp\n"
COSTS = [("/blog", 2, 18_400), ("/a", 1, 1), ("/tmp", 0, 0)]
TRAFFIC = 'traffic = "clicks.csv"\n'
BLOG = "blocks 2 URLs with 18,400 clicks"


@pytest.fixture
def site(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN, "clicks.csv": CLICKS}).commit()
    return repo.lay({"robots.txt": EDITED})


def costs(site, *options, **more):
    result = site.run("diff", "--base=main", "--format=json", *options, **more)
    assert result.code == 1, result.err
    return [(change["example"], change["urls"], change["weight"]) for change in result.json["changes"]]


def test_the_costliest_change_comes_first_and_one_that_hits_nothing_is_shown(site):
    assert site.run("diff", "--base=main", "--urls=clicks.csv").out.splitlines()[1:6] == [
        f'  all crawlers (*)   now blocked   /blog   {BLOG}   "Disallow: /blog" (line 4)',
        "    /blog/1 (18,000), /blog/2 (400)",
        '  all crawlers (*)   now blocked   /a      blocks 1 URL with 1 click          "Disallow: /a" (line 3)',
        "    /a (1)",
        '  all crawlers (*)   now blocked   /tmp    blocks no listed URL               "Disallow: /tmp" (line 5)',
    ]
    assert costs(site, "--urls=-", stdin=CLICKS) == COSTS
    assert costs(site) == [("/a", None, None), ("/tmp", None, None), ("/blog", None, None)]


@pytest.mark.parametrize("room", [2**20, 200])
def test_lists_add_up_and_a_url_counts_once_in_memory_or_on_disk(site, monkeypatch, room):
    monkeypatch.setattr(totals, "_ROOM", room)
    site.lay({"more.csv": "URL,Clicks\n/blog/1,5\n/blog/3,5\n/a,0\n/blog/1,5\n", "plain": "/blog/2\n/tmp\n"})
    lists = [f"--urls={name}" for name in ("clicks.csv", "more.csv", "./clicks.csv", "plain")]
    assert costs(site, *lists) == [("/blog", 3, 18_415), ("/a", 1, 1), ("/tmp", 1, 0)]


def test_a_full_disk_is_named(site, monkeypatch):
    def connect(_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(totals, "_ROOM", 0)
    monkeypatch.setattr(sqlite3, "connect", connect)
    assert "temporary files: database or disk is full" in site.error(
        "diff", "--base=main", "--urls=clicks.csv"
    )


def test_other_hosts(site):
    site.write("clicks.csv", CLICKS + "https://shop.example.com/blog/9,7\n")
    arguments = "diff", "--base=main", "--urls=clicks.csv"
    assert (
        'on "example.com" and "shop.example.com", and all are counted; set `site`' in site.run(*arguments).err
    )
    site.write("robots-lint.toml", 'site = "https://EXAMPLE.com"\n')
    assert costs(site, "--urls=clicks.csv") == COSTS
    assert 'left out 1 row for "shop.example.com"' in site.run(*arguments).err
    site.write("robots-lint.toml", 'site = "https://example.org"\n')
    assert 'has no URL on the site "example.org"' in site.run(*arguments).err
    assert "listed URL" not in site.run(*arguments).out


def test_each_site_of_a_monorepo_has_its_own_costs_and_the_costliest_is_first(repo):
    for name in "abc":
        repo.lay(
            {f"{name}/robots.txt": "", f"{name}/robots-lint.toml": f'site = "https://{name}.example.com"'}
        )
    repo.write("clicks.csv", "URL,Clicks\nhttps://b.example.com/admin,1\nhttps://c.example.com/admin,2\n")
    repo.commit()
    repo.lay({f"{name}/robots.txt": CLOSED_ADMIN for name in "abc"})
    assert costs(repo, "--urls=clicks.csv") == [("/admin", 1, 2), ("/admin", 1, 1), ("/admin", None, None)]


def test_an_export_that_may_be_cut_says_so(site):
    site.write("clicks.csv", "URL,Clicks\n" + "/a,1\n" * 1000)
    assert "the most that Search Console exports" in site.run("diff", "--base=main", "--urls=clicks.csv").err


def test_a_list_that_is_asked_for_must_be_readable_even_with_no_change(site):
    site.commit()
    assert "cannot read gone.csv" in site.error("diff", "--base=main", "--urls=gone.csv")
    assert "only once" in site.error("diff", "robots.txt", "-", "--urls=-")
    assert "nothing is fetched" in site.error("diff", "--base=main", "--urls=https://example.com/sitemap.xml")


def test_the_pages_of_a_built_site(site):
    site.lay(
        dict.fromkeys(["dist/blog/index.html", "dist/blog/é.html", "dist/blog/a.css", "dist/index.html"], "")
    )
    assert costs(site, "--site-dir=dist") == [("/blog", 2, None), ("/a", 0, None), ("/tmp", 0, None)]
    assert costs(site, "--site-dir=dist", "--urls=clicks.csv")[0] == ("/blog", 4, 18_400)
    assert "no such folder" in site.error("diff", "--base=main", "--site-dir=out")
    site.write("out/a.css", "")
    assert "out has no HTML page" in site.run("diff", "--base=main", "--site-dir=out").err


@pytest.mark.parametrize("format_name", ["text", "github", "markdown", "json", "sarif"])
def test_traffic_shows_in_check(site, format_name):
    site.write("robots-lint.toml", TRAFFIC)
    result = site.run("--base=main", f"--format={format_name}")
    assert (result.code, BLOG in result.out) == (1, True)
    assert site.run("--base=main", NO_GUARD).code == 0


def test_the_job_summary_has_a_column_for_costs_only_with_traffic(site):
    site.write("robots.txt", EDITED + "Sitemap: https://example.com/s.xml\n")
    for config, columns in (("", 5), (TRAFFIC, 6)):
        site.write("robots-lint.toml", config)
        table = site.run("--base=main", "--format=markdown").out.split("since main\n\n")[1].split("\n\n")[0]
        assert [row.count(" |") for row in table.splitlines()] == [columns] * 6
    assert f"| /blog | {BLOG} |" in table.splitlines()[2]


def test_diff_takes_the_configs_traffic_unless_it_is_given_a_list(site):
    site.lay({"robots-lint.toml": TRAFFIC, "plain": "/tmp\n"})
    assert costs(site) == COSTS
    assert costs(site, "--urls=plain")[0] == ("/tmp", 1, None)


@pytest.mark.parametrize("ignored", ["", "private.csv"])
def test_traffic_need_not_be_in_git_while_the_index_is_checked(site, ignored):
    site.lay({"robots-lint.toml": 'traffic = "private.csv"', ".gitignore": ignored})
    site.git("add", "-A")
    site.write("private.csv", CLICKS)
    assert BLOG in site.run("--pre-commit", "--base=main").out


@pytest.mark.parametrize(
    ("name", "why"),
    [("gone.zip", "no such file"), ("broken.csv", "broken.csv:3:"), ("../x", "outside"), (".", "a folder")],
)
@pytest.mark.parametrize("command", ["--base=main", "--pre-commit --base=main", "diff --base=main"])
def test_unreadable_traffic_gets_a_note_and_fails_nothing(site, name, why, command):
    site.write("robots-lint.toml", f'traffic = ["{name}", "clicks.csv"]')
    site.write("broken.csv", "URL,Clicks\n/blog/9,1\n/a,many\n")
    site.git("add", "-A")
    result = site.run(*command.split(), *([] if command.startswith("diff") else [NO_GUARD]))
    (note,) = [
        line for line in (result.out + result.err).splitlines() if "traffic file is not counted" in line
    ]
    assert (result.code, why in note, BLOG in result.out) == (command.startswith("diff"), True, True)
    site.commit()
    assert "traffic" not in "".join(site.run(*command.split())[1:])


def test_closing_staging_costs_no_clicks_unless_it_is_asked_about(repo):
    switch = "User-agent: *\n{{% if env.VERCEL_ENV != 'production' %}}\nDisallow: /{}\n{{% endif %}}\n"
    repo.lay({"robots.staging.txt": "", "robots.txt.j2": switch.format("x"), "clicks.csv": CLICKS})
    repo.lay({"robots-lint.toml": TRAFFIC}).commit()
    repo.lay({"robots.staging.txt": group(["Disallow: /"]), "robots.txt.j2": switch.format("")})
    assert costs(repo) == costs(repo, "--urls=clicks.csv") == [("/", None, None)] * 2
    assert "clicks" not in repo.run("--base=main").out
    assert costs(repo, "--urls=clicks.csv", "robots.staging.txt") == [("/", 3, 18_401)]
    assert costs(repo, "--urls=clicks.csv", "robots.txt.j2", "--environment=staging") == [("/", 3, 18_401)]


def test_the_worst_of_many_notices_is_not_folded_away(site):
    names = [*(f"Scraper{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), "Applebot"]
    site.write("robots.txt", CLOSED_ADMIN + "".join(group(["Disallow: /"], name) for name in names))
    assert "this matters most: everything is now blocked for Applebot" in site.run("--base=main").out
    assert "matters most" not in site.run("--base=main", "--rule=crawl-change=off").out


def test_progress_shows_on_a_terminal(site, monkeypatch):
    monkeypatch.setattr(console, "_PROGRESS_AFTER_SECONDS", -1)
    monkeypatch.setattr(console, "is_terminal", lambda stream: True)
    site.lay({"clicks.csv": "".join(f"/{n}\n" for n in range(20_000)), "robots-lint.toml": TRAFFIC})
    for command in ("diff", "check"):
        assert site.run(command, "--base=main").err.split("\r\x1b[K")[1::2] == [
            "checking clicks.csv: 20,000 URLs",
            "checking what the change hits: 20,000 URLs",
        ]

"""Google Analytics 4 exports, and the URLs behind what a change costs."""

import pytest

RULE = "# " + "-" * 40 + "\n"
BANNER = f"{RULE}# Pages and screens\n# 20261101-20261128\n# Account: Shop, Inc\n# Property: https://example.com/\n{RULE}#\n"
DATES = "# All Users\n# Start date: 20261101\n# End date: 20261128\n"
ROWS = "/blog/a,1200,3\n(not set),9,9\n/,50,4\n/blog/b,30,2\nMainActivity,1,1\n"
PAGES = f"{DATES}Page path and screen class,Views,Active users\n{ROWS}"
USERS = f"\n{DATES}Nth day,Users\n0000,5\n0001,7\n\n"
EXPORTS = {
    "report": (BANNER + PAGES, "views"),
    "landing pages": (f"{BANNER}Landing page + query string,Sessions,Users\n{ROWS}", "sessions"),
    "exploration": (f"{BANNER}\nPage path + query string,Views,Users\n,1290,19,Grand total\n{ROWS}", "views"),
    "segments": (
        f"{BANNER}Segment,All Users,Totals\nPage path,Views,Views\n,1290,19,Grand total\n{ROWS}",
        "views",
    ),
    "several tables": (f"{BANNER}{USERS}{PAGES}{USERS}{DATES}Source,Users\nbing / organic,3\n", "views"),
    "german": (f"{BANNER}Seitenpfad und Bildschirmklasse,Aufrufe,Nutzer\n,1290,19,Gesamtsumme\n{ROWS}", None),
    "a comment among the rows": (BANNER + PAGES.replace("/blog/b", "# new\n/blog/b"), "views"),
    "two date ranges": (
        BANNER + PAGES.replace("/blog/b", "\n" + PAGES.partition("/blog")[0] + "/blog/b"),
        "views",
    ),
    "saved again": ("\ufeff" + (BANNER + PAGES).replace(",", ";").replace("\n", ";\r\n"), "views"),
    "without its comments": (
        f"Page path and screen class,Views,Users\n,1290,19,Grand total\n{ROWS}",
        "views",
    ),
}


def diff(project, rules, listed, *options):
    project.lay(
        {"old.txt": "User-agent: *\nDisallow:", "new.txt": f"User-agent: *\n{rules}", "list.csv": listed}
    )
    return project.run("diff", "old.txt", "new.txt", "--urls=list.csv", *options)


@pytest.mark.parametrize("export, unit", EXPORTS.values(), ids=EXPORTS)
def test_an_export_needs_no_option(project, export, unit):
    [change] = diff(project, "Disallow: /blog/", export, "--format=json").json["changes"]
    assert (change["urls"], change["unit"], change["weight"]) == (2, unit, 1230 if unit else None)
    assert list(change["top_urls"]) == ["/blog/a", "/blog/b"]


def test_only_an_export_has_its_odd_rows_skipped(project):
    assert '"blog"' in diff(project, "Disallow: /b", f"{RULE}URL,Views\n/a,1\nblog,2\n").err


def test_views_and_requests_are_not_added_up(project):
    project.write("hits.csv", "URL,Hits\n/blog/a,5\n")
    [change] = diff(project, "Disallow: /blog/", BANNER + PAGES, "--urls=hits.csv", "--format=json").json[
        "changes"
    ]
    assert (change["urls"], change["weight"]) == (2, None)


def test_the_busiest_urls_are_listed_without_values(project):
    listed = "URL,Clicks\n/a?token=SECRET,9000\n" + "".join(f"/a/{n},{n}\n" for n in range(2500))
    assert diff(project, "Disallow: /a", listed).out.splitlines()[1] == (
        "  /a?token=... (9,000), /a/2499 (2,499), /a/2498 (2,498) and more (see --format json)"
    )
    [change] = diff(project, "Disallow: /a", listed, "--format=json").json["changes"]
    assert (change["urls"], len(change["top_urls"]), min(change["top_urls"].values())) == (2501, 1000, 1501)


@pytest.mark.parametrize("pattern", ["/_next/", "/*.css$", "/wp-content/", "/assets"])
def test_blocking_styles_or_scripts_is_the_costliest_change(project, pattern):
    first, second, *_ = diff(
        project, f"Disallow: /b\nDisallow: {pattern}", "URL,Clicks\n/b,900\n"
    ).out.splitlines()
    assert "blocks styles or scripts that pages need" in first and pattern in first
    assert "blocks 1 URL with 900 clicks" in second

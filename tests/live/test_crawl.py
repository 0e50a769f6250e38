"""Reading a running site's pages: what is found, what is asked, and how each fault ends."""

import gzip
import threading
import time

import pytest

from robots_lint.live import client, crawl
from robots_lint.reporters import console
from tests.live.server import (
    ENDLESS_BODY,
    GZIP_BOMB,
    OK,
    TRICKLED_BODY,
    in_turn,
    moved,
    raw,
    reply,
    reset,
    text,
)
from tests.support import CLOSED, CLOSED_ADMIN, sitemap

ROBOTS, SITEMAP = "/robots.txt", "/sitemap.xml"
SHOP = "http://shop.example"
RULES = f"{CLOSED_ADMIN}Sitemap: {SHOP}{SITEMAP}\n"
NOINDEX = '<meta name="robots" content="noindex">'
HOME = f'<link rel="canonical" href="{SHOP}/"><link rel="stylesheet" href="/css/a.css"><a href="/about">About</a>'


def listing(*paths, origin=SHOP, **options):
    return reply(sitemap([origin + path for path in paths], **options), kind="application/xml")


def links(*paths):
    return "".join(f'<a href="{path}">link</a>' for path in paths)


def echo(handler):
    reply(f"<h1>{handler.path}</h1>")(handler)


SOUND = {
    ROBOTS: RULES,
    SITEMAP: listing("/", "/blog/a"),
    "/": HOME,
    "/about": "<h1>About</h1>",
    "/blog/a": "<h1>A</h1>",
    "/css/a.css": reply("@font-face { src: url(../fonts/a.woff2) }", kind="text/css"),
}


def report_on(project, url, *argv):
    result = project.run("--url", url, "--format=json", *argv)
    assert result.code != 2, result.err
    return result.json


def said(report):
    return [f"{own['severity']} {own['rule']}: {own['message']}" for own in report["findings"]]


def test_a_sound_site(project, serve):
    server = serve(SOUND)
    result = project.run("--url", server.url)
    assert (result.code, result.err) == (0, "")
    assert result.out == (
        "note: read 3 pages, 1 sitemap with 2 URLs and 1 CSS or script file; "
        f"URLs on {SHOP} were fetched from {server.url}\nno problems in 1 file\n"
    )
    assert (sorted(server.paths), {seen.method for seen in server.seen}) == (sorted(SOUND), {"GET"})
    assert project.run("--url", server.url, "--quiet").out == ""


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"/": reply(HOME, x_robots_tag=["bingbot: nofollow", "noindex"])}, "warning site-noindex"),
        ({"/": HOME + NOINDEX}, "warning site-noindex"),
        ({ROBOTS: RULES + "Disallow: /css/a"}, "warning blocked-resource"),
        ({ROBOTS: RULES + "Disallow: /fonts/a"}, "warning blocked-resource"),
        ({SITEMAP: None}, "warning sitemap-not-found"),
        ({SITEMAP: "<!doctype html><title>App</title>"}, "warning sitemap-not-found"),
        ({"/blog/a": None}, "warning listed-page-gone"),
        ({"/blog/a": moved("/blog/a/")}, "warning listed-page-gone"),
        ({ROBOTS: RULES + "Disallow: /blog/"}, "warning blocked-listed-page"),
        ({ROBOTS: RULES + "Disallow: /about", "/about": NOINDEX}, "warning blocked-noindex"),
        ({ROBOTS: RULES.replace("/admin", "/admin/"), "/admin": "<h1>Admin</h1>"}, "rule-misses-twin"),
        ({"/": GZIP_BOMB}, "error bad-response: the home page is larger than 3 MiB"),
        (
            {"/": raw(OK + b"content-type: text/html\r\n\r\n", b" " * 65536)},
            "error bad-response: the home page is",
        ),
        ({ROBOTS: None, "/": None}, "error bad-response: the home page answers 404"),
        ({ROBOTS: None, "/": moved("/en/")}, "error bad-response: the home page answers 404"),
        ({"/": reply(status=204)}, "error bad-response: the home page answers 204"),
        ({"/": moved("http://[a")}, "which is not an http or https URL"),
        ({"/": reply(HOME, content_encoding="compress")}, 'its body is compressed as "compress"'),
        (
            {"/blog/a": moved("/login")},
            "error bad-response: the sitemap lists /blog/a, which redirects to the sign",
        ),
        ({"/blog/a": reply(status=401)}, "error bad-response: the sitemap lists /blog/a, which answers 401"),
        ({"/blog/a": reply(status=403, cf_mitigated="challenge")}, "which answers 403 with a firewall's"),
        ({ROBOTS: RULES + "Disallow: /blog/", "/blog/a": moved("/login")}, "warning blocked-listed-page"),
        ({SITEMAP: reply(status=204)}, "error bad-response: the sitemap /sitemap.xml answers 204"),
        ({"/about": reply(" " * (crawl.LARGEST_PAGE + 9))}, "warning page-too-large"),
        (
            {"/": moved("/login?next=/")},
            'error bad-response: the home page redirects to the sign-in page "/login?next=..."',
        ),
        ({"/": reply(status=401)}, "error bad-response: the home page answers 401"),
        ({"/": reply(status=503)}, "error bad-response: the home page answers 503"),
        ({"/": reply(status=403, cf_mitigated="challenge")}, "the home page answers 403 with a firewall's"),
        ({"/": moved("/a"), "/a": moved("/")}, "error bad-response: the home page redirects in a loop"),
        ({"/": moved("/a"), "*": lambda handler: moved(handler.path + "a")(handler)}, "more than 5 times"),
        ({"/": reset}, "error bad-response: the home page cannot be fetched (the server reset"),
        ({SITEMAP: reply(status=429)}, "error bad-response: the sitemap /sitemap.xml answers 429"),
        (
            {SITEMAP: GZIP_BOMB},
            "error bad-response: the sitemap /sitemap.xml cannot be read (it is larger than 1",
        ),
        ({SITEMAP: ENDLESS_BODY}, "is larger than 1 MiB"),
        ({SITEMAP: reply(gzip.compress(b" " * (2 << 20)))}, "is larger than 1 MiB"),
    ],
)
def test_each_accident_is_named(project, serve, monkeypatch, change, finding):
    monkeypatch.setattr(crawl, "LARGEST_SITEMAP", 1 << 20)
    found = said(report_on(project, serve(SOUND | change).url))
    assert [finding in text for text in found] == [True], found


def test_a_dead_sitemap_line_gets_the_sitemap_that_is_there(project, serve):
    url = serve(SOUND | {SITEMAP: None, "/sitemap-index.xml": listing("/"), "/sitemap_index.xml": reset}).url
    [finding] = report_on(project, url)["findings"]
    assert f"{SHOP}/sitemap-index.xml" in finding["help"]


def test_a_site_with_no_robots_txt_is_read_too(project, serve):
    [finding] = said(report_on(project, serve(SOUND | {ROBOTS: None, "/blog/a": None}).url))
    assert "listed-page-gone" in finding


@pytest.mark.parametrize("robots", [CLOSED, reply(status=500), reply(status=401)])
def test_no_page_is_asked_of_a_site_that_is_closed(project, serve, robots):
    server = serve(SOUND | {ROBOTS: robots})
    assert "no page is checked" in report_on(project, server.url)["notes"][-1]
    assert server.paths == [ROBOTS]


def test_a_preview_says_noindex_on_purpose(project, serve_publicly):
    server = serve_publicly(SOUND | {"/": reply(HOME, x_robots_tag="noindex")})
    preview = "http://shop-git-fix.vercel.app"
    [finding] = report_on(project, preview)["findings"]
    assert finding["help"] == "Vercel puts noindex on its previews; if this is one, add --environment staging"
    assert "Vercel" not in report_on(project, preview, "--environment=production")["findings"][0]["help"]
    assert report_on(project, preview, "--environment=staging")["findings"] == []
    server.routes["/blog/a"] = None
    assert "listed-page-gone" in said(report_on(project, preview, "--environment=staging"))[0]
    server.routes[ROBOTS] = CLOSED
    assert "--environment staging" in report_on(project, preview)["notes"][0]


def test_no_request_leaves_the_origin(project, serve):
    other = serve({"*": "<p>"})
    routes = {
        ROBOTS: f"{RULES}Sitemap: {other.url}/s.xml",
        "/": f'{HOME}{links(other.url, "/out")}<script src="{other.url}/a.js"></script>',
        "/out": moved(other.url),
        SITEMAP: listing("/s.xml", origin=other.url, root="sitemapindex", entry="sitemap"),
    }
    server = serve(SOUND | routes)
    report = report_on(project, server.url, "--rule=sitemap-local-host=off", "--header=x-a: b")
    assert (report["findings"], f"sitemaps on {other.url} are not checked" in report["notes"][-1]) == (
        [],
        True,
    )
    assert all(seen.headers["x-a"] == "b" for seen in server.seen)
    server.routes |= {ROBOTS: RULES, SITEMAP: moved(other.url)}
    assert "/sitemap.xml is not checked, as it redirects off" in report_on(project, server.url)["notes"][0]
    server.routes["/"] = moved(other.url)
    report = report_on(project, server.url)
    assert said(report)[0].startswith("error bad-response: the home page redirects off this origin")
    assert report["notes"] == ["read 0 pages"]
    assert other.seen == []


def test_the_configs_site_is_asked_of_the_origin(project, serve):
    url = serve(SOUND | {"/": "<h1>Home</h1>", SITEMAP: None}).url
    assert report_on(project, url)["findings"] == []
    project.write("robots-lint.toml", f'site = "{SHOP}"')
    assert "sitemap-not-found" in said(report_on(project, url))[0]


def test_a_blocked_page_is_fetched_only_from_this_machine(project, serve, serve_publicly):
    routes = SOUND | {
        ROBOTS: RULES + "Disallow: /css/a",
        "/": HOME + links("/admin/a", "/go"),
        "/go": moved("/admin/b"),
        "/admin/a": links("/behind"),
    }
    own, public = serve(routes), serve_publicly(routes)
    report_on(project, own.url)
    report_on(project, SHOP)
    assert set(own.paths) - set(public.paths) == {"/admin/a", "/admin/b", "/css/a.css"}
    assert "/behind" not in own.paths
    public.routes[ROBOTS] = "User-agent: robots-lint\nDisallow: /\n"
    public.seen.clear()
    assert "blocks it for robots-lint" in report_on(project, SHOP)["notes"][0]
    assert public.paths == [ROBOTS]


def test_four_at_a_time(project, serve):
    together, running, peaks = threading.Barrier(4, timeout=10), [], []

    def page(handler):
        running.append(handler)
        peaks.append(len(running))
        together.wait()
        time.sleep(0.01)
        running.remove(handler)
        echo(handler)

    paths = [f"/{number}" for number in range(12)]
    url = serve({ROBOTS: CLOSED_ADMIN, "/": links(*paths), **dict.fromkeys(paths, page)}).url
    assert (report_on(project, url)["notes"], max(peaks)) == (["read 13 pages"], 4)


def test_the_sample_is_spread_over_the_sections(project, serve):
    listed = [f"/en/{section}/{number}" for section in ("blog", "docs", "shop") for number in range(100)]
    endless = [*(f"/{number}/?page=2" for number in range(50)), *(f"/{number}/a.zip" for number in range(50))]
    server = serve({ROBOTS: RULES, "/": HOME + links(*endless), SITEMAP: listing(*listed), "*": echo})
    notes = report_on(project, server.url, "--pages=12")["notes"]
    assert notes[0].startswith("read 12 pages, 1 sitemap with 300 URLs") and "390 known URLs" in notes[1]
    assert [sum(part in path for path in server.paths) for part in ("blog", "docs", "shop", "zip")] == [2] * 4


def test_sitemap_indexes(project, serve, monkeypatch):
    monkeypatch.setattr(crawl, "MOST_SITEMAPS", 3)
    index = listing(SITEMAP, "/1.xml.gz", "/2.xml", "/3.xml", root="sitemapindex", entry="sitemap")
    packed = reply(gzip.compress(sitemap([SHOP + "/gone"]).encode()), kind="application/gzip")
    report = report_on(
        project, serve(SOUND | {SITEMAP: index, "/1.xml.gz": packed, "/2.xml": listing("/")}).url
    )
    assert (said(report)[0].endswith("/gone"), report["notes"][-1]) == (
        True,
        "this sample leaves out 1 sitemap",
    )


def test_endless_links_end_at_the_number_of_pages(project, serve, monkeypatch):
    def trap(handler):
        path = handler.path.rstrip("/")
        reply(links(f"{path}/a", f"{path}/b") + f'<script src="{path}/c.js"></script>')(handler)

    server = serve({ROBOTS: CLOSED_ADMIN, SITEMAP: reply(status=404), "*": trap})
    notes = report_on(project, server.url)["notes"]
    assert (notes[0], "this sample leaves out" in notes[1]) == (
        "read 50 pages and 50 CSS or script files",
        True,
    )
    assert len(server.seen) == 102
    monkeypatch.setattr(crawl, "URL_MEMORY", 5000)
    monkeypatch.setattr(crawl, "_URL_MEMORY_PER_PAGE", 0)
    assert "too many URLs to keep" in report_on(project, server.url)["notes"][0]


@pytest.mark.parametrize(
    ("route", "words"),
    [
        (reply(status=429), "answers 429"),
        (reply(status=503), "answers 503"),
        (reply(status=401), "answers 401"),
        (moved("/login"), "redirects to the sign-in page"),
        (reset, "reset or closed"),
    ],
)
def test_many_pages_that_fail_are_one_error(project, serve, route, words):
    server = serve(SOUND | {SITEMAP: listing(*(f"/new/{number}" for number in range(40))), "*": route})
    [finding] = said(report_on(project, server.url))
    assert finding.startswith("error bad-response: 8 URLs in a row fail") and words in finding
    assert len(set(server.paths)) < 20


@pytest.mark.parametrize("route", [reply(status=429), reply(status=503), reset])
def test_a_page_that_fails_is_unknown(project, serve, route):
    report = report_on(project, serve(SOUND | {"/blog/a": route}).url)
    assert report["findings"] == []
    assert report["notes"][0].startswith("not checked") and report["notes"][0].endswith("/blog/a")


@pytest.mark.parametrize("route", [reply(status=429), reply(status=500), reset])
def test_a_small_site_does_not_pass_on_its_home_page_alone(project, serve, route):
    [finding] = said(report_on(project, serve(SOUND | {"/blog/a": route, "/about": route}).url))
    assert finding.startswith("error bad-response: 2 of 3 pages cannot be checked: /")


@pytest.mark.parametrize(
    "path, route, words",
    [
        ("/blog/a", moved("/blog/a"), "the sitemap lists /blog/a, which redirects in a loop"),
        ("/", "<div>" * 20_000, "the home page nests its elements too deeply"),
    ],
    ids=["loop", "nesting"],
)
def test_a_page_that_can_never_be_read(project, serve, path, route, words):
    [finding] = said(report_on(project, serve(SOUND | {path: route}).url))
    assert finding.startswith(f"error bad-response: {words}")


@pytest.mark.parametrize("part", ["<p>x", "</p>", "<!>", "<p a b/c>"])
def test_a_page_of_nothing_but_tags_is_not_parsed(project, serve, monkeypatch, part):
    monkeypatch.setattr(crawl, "MOST_PARTS", 100)
    wordy = '<p class="a b c d e f">some more words of text</p>' * 30
    server = serve(SOUND | {"/about": part * 101, "/blog/a": wordy})
    notes = report_on(project, server.url)["notes"]
    assert notes[0] == "not checked, as each has over 100 tags and attributes: /about"
    server.routes["/"] = part * 101
    assert said(report_on(project, server.url))[0].startswith(
        "error bad-response: the home page has over 100"
    )


def test_a_redirect_that_keeps_the_query_leads_where_a_crawler_goes(project, serve):
    routes = {
        ROBOTS: RULES + "Disallow: /*?",
        "/blog/a": moved("/blog/b?key=a%20secret"),
        "/blog/b": NOINDEX,
    }
    server = serve(SOUND | routes)
    assert "secret" not in str(report_on(project, server.url + "?key=a+secret"))
    assert "/blog/b?key=a+secret" in [seen.target for seen in server.seen]


def test_a_link_to_a_page_for_members_is_no_fault(project, serve):
    routes = {
        "/about": moved("/login"),
        SITEMAP: listing("/docs/auth", "/docs/old"),
        "/docs/old": moved("/docs/sso", 301),
        "/docs/auth": moved("/docs/auth/"),
        "*": echo,
    }
    report = report_on(project, serve(SOUND | routes).url)
    assert (report["findings"], len(report["notes"])) == ([], 1)


def test_a_busy_page_is_asked_again(project, serve):
    url = serve(SOUND | {"/blog/a": in_turn(reply(status=429), reply(status=404))}).url
    assert "listed-page-gone" in said(report_on(project, url))[0]


def test_a_slow_site_ends_at_the_limit_for_a_run(project, serve, monkeypatch):
    monkeypatch.setattr(client, "RUN_SECONDS", 0.5)
    monkeypatch.setattr(client, "SECONDS_PER_PAGE", 0)
    [finding] = said(report_on(project, serve(SOUND | {"/about": TRICKLED_BODY}).url))
    assert finding.startswith("error bad-response: the run reached its limit of 0.5 seconds")


def test_wait_covers_the_app_behind_a_static_robots_txt(project, serve):
    url = serve(SOUND | {"/": in_turn(reply(status=502), reply(status=502), reply(HOME))}).url
    assert report_on(project, url, "--wait=60")["findings"] == []


def test_a_site_under_a_path(project, serve):
    server = serve({ROBOTS: CLOSED_ADMIN, "/docs/": links("a"), "/docs/a": text("a")})
    assert "the home page answers 404" in report_on(project, server.url)["notes"][0]
    assert report_on(project, server.url + "/docs/")["notes"] == ["read 1 page"]
    assert "/docs/a" in server.paths


def test_progress_on_a_terminal(project, serve, monkeypatch):
    monkeypatch.setattr(console, "is_terminal", lambda stream: True)
    monkeypatch.setattr(console, "_PROGRESS_AFTER_SECONDS", 0)
    url = serve(SOUND).url
    err = project.run("--url", url + "?key=hunter2").err
    assert (f"reading {url}: 5 URLs" in err, err.endswith("\r\x1b[K"), "hunter2" in err) == (
        True,
        True,
        False,
    )

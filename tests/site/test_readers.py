"""The same rules on a site from a server's answers, and on one from a framework's facts."""

import pytest

from robots_lint.engine.registry import problems_in
from robots_lint.errors import Position
from robots_lint.files.disk import Disk
from robots_lint.site.answers import AnswerReader, Fetched, Leads
from robots_lint.site.model import CUT, Site
from robots_lint.site.source import site_from_source, with_static_files
from robots_lint.site.view import views_of
from robots_lint.sources.reading import text_source
from robots_lint.sources.site_facts import NoindexSetting, RouteFile, SiteFacts
from tests.check.site_support import NOINDEX, ORIGIN, canonical, links
from tests.support import sitemap

LOCAL = "http://localhost:3000"
TEXT = f"User-agent: *\nDisallow: /admin/\nDisallow: /api/\nSitemap: {ORIGIN}/sitemap.xml\n"
SOURCE = text_source(TEXT.encode(), "robots.txt", templates=False)
HEADER = [("X-Robots-Tag", "bingbot: nofollow"), ("X-Robots-Tag", "noindex")]


def rules(site):
    views = views_of(site, SOURCE)
    return [rule.name for view in views for rule, _ in problems_in(view, lambda rule: True)]


def test_nothing_known_gives_no_finding():
    assert rules(Site()) == rules(Site([ORIGIN])) == []


def answer(path, body="", status=200, headers=(), kind="text/html; charset=utf-8", is_whole=True):
    return Fetched(path, LOCAL + path, status, [("Content-Type", kind), *headers], body.encode(), is_whole)


def served(*pages, listed="/ /a /unread", home=""):
    reader = AnswerReader(SOURCE.variants[0].robots, LOCAL)
    reader.add_page(answer("/", canonical(ORIGIN) + home))
    reader.add_sitemap(
        answer("/sitemap.xml", sitemap([ORIGIN + path for path in listed.split()]), headers=HEADER)
    )
    for page in pages:
        reader.add_page(page)
    return reader


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([], []),
        ([answer("/a", status=503), answer("/admin", status=401)], []),
        ([answer("/a", status=410)], ["listed-page-gone"]),
        (
            [answer("/a", status=301, headers=[("Location", "b")]), answer("/b", status=404)],
            ["listed-page-gone"],
        ),
        ([answer("/a", status=302, headers=[("Location", "//b.example/b")]), answer("/b", status=404)], []),
        ([answer("/a", headers=HEADER, kind="application/pdf")], ["listed-page-gone"]),
        ([answer("/a", kind="application/pdf"), answer("/a?page=2", NOINDEX)], []),
        ([answer("/admin", "<h1>Admin")], ["rule-misses-twin"]),
        ([answer("/admin", canonical(ORIGIN))], []),
        ([answer("/admin/a", NOINDEX)], ["blocked-noindex"]),
        ([answer("/a", "<meta property=og:image content=/api/og>")], ["blocked-resource"]),
        ([answer("/a", "a" * (CUT + 1), is_whole=False)], ["page-too-large"]),
    ],
)
def test_answers(pages, expected):
    assert rules(served(*pages).site()) == expected


def test_noindex_is_normal_outside_production():
    reader = served(answer("/a", headers=HEADER), answer("/admin/a", NOINDEX), home=NOINDEX)
    assert (rules(reader.site()), rules(reader.site(is_production=False))) == (["site-noindex"], [])


@pytest.mark.parametrize(("target", "expected"), [("/en", ["site-noindex"]), ("/login", [])])
def test_a_home_page_that_redirects(target, expected):
    reader = AnswerReader(SOURCE.variants[0].robots, LOCAL)
    assert reader.add_page(answer("/", status=307, headers=[("location", target)])) == Leads(target)
    reader.add_page(answer(target, NOINDEX))
    assert rules(reader.site()) == expected


def test_leads():
    reader = served(home="<link rel=stylesheet href=/a.css>")
    html = links(f"{ORIGIN}/b", f"{LOCAL}/c", "https://b.example/d") + "<script src=e.js></script>"
    assert reader.add_page(answer("/admin/a", html)) == Leads()
    assert reader.add_page(answer("/a", html)) == Leads(pages=["/b", "/c"], resources=["/e.js"])
    assert (reader.named_sitemaps(), reader.bare_folders()) == (["/sitemap.xml"], ["/admin", "/api"])
    reader.add_resource(answer("/e.js", status=404))
    reader.add_resource(answer("/a.css", "@font-face{src:url(api/font)}", kind="text/css"))
    assert rules(reader.site()) == ["blocked-resource"]


@pytest.mark.parametrize(("status", "is_named"), [(200, True), (404, True), (403, False), (500, False)])
def test_a_sitemap_s_answer(status, is_named):
    reader = AnswerReader(SOURCE.variants[0].robots, LOCAL, ORIGIN)
    reader.add_sitemap(answer("/sitemap.xml", "<html>", status))
    assert rules(reader.site()) == ["sitemap-not-found"] * is_named


AT = Position("app/page.tsx", 3)
HOME = RouteFile("/", AT.name, has_slash=False)
FACTS = SiteFacts(".", ORIGIN, routes=[HOME], sitemaps=["/sitemap.xml"], is_complete=True)
EVERYWHERE = NoindexSetting(AT, "the root layout")
NO_SITEMAP = {"sitemaps": ["/sitemap-index.xml"]}


def route(path, **more):
    return {"routes": [HOME, RouteFile(path, AT.name, **more)]}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        (route("/admin", has_slash=False), ["rule-misses-twin"]),
        (route("/admin", has_slash=True), []),
        (route("/admin"), []),
        (route("/Admin/[id]"), ["rule-misses-twin"]),
        ({**route("/admin/users", has_locales=True), "locale_prefixes": ["", "/it"]}, ["rule-misses-twin"]),
        (route("/blog/[slug]", share_images=["/api/og?title=a"]), ["blocked-resource"]),
        ({"noindex": EVERYWHERE}, ["site-noindex"]),
        (NO_SITEMAP, ["sitemap-not-found"]),
        ({**NO_SITEMAP, "address": None}, []),
        ({**NO_SITEMAP, "is_complete": False}, []),
        ({**NO_SITEMAP, "static_folder": "public"}, []),
        ({**NO_SITEMAP, **route("/sitemap.xml", is_page=False)}, []),
        ({**NO_SITEMAP, "rewrites": [{"source": "/sitemap.xml", "destination": "/api/sitemap"}]}, []),
        ({"listed": [(f"{ORIGIN}/blog/a", AT)]}, ["listed-page-gone"]),
        ({"listed": [(f"{ORIGIN}/blog/a/", AT)], **route("/blog/[slug]")}, []),
        ({"listed": [(f"{ORIGIN}/a", AT), (f"{ORIGIN}/b/c", AT)], "static_folder": "public"}, []),
    ],
)
def test_facts_of_the_source(project, changes, expected):
    project.lay({"public/sitemap.xml": "", "public/a.html": "", "public/b/c": ""})
    facts = FACTS._replace(**changes)
    assert rules(with_static_files(site_from_source(Disk(), facts), Disk(), facts.static_folder)) == expected

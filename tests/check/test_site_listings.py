"""site-noindex, sitemap-not-found and listed-page-gone on a static build, and what a host adds to it."""

import json

import pytest

from tests.check.site_support import NOINDEX, ORIGIN, build, canonical, found, links, report
from tests.support import sitemap

HOME = {"index.html": canonical(f"{ORIGIN}/")}
REFRESH = NOINDEX + '<meta http-equiv="refresh" content="0; url=/en/">'
NETLIFY = '[build]\npublish = "dist"\n# X-Robots-Tag\n[[headers]]\nfor = "{}"\n[headers.values]\nX-Robots-Tag = "none"'
PREVIEWS = [{"type": "host", "value": "beta.example.com"}]


def vercel(source, value="noindex", **more):
    return {"source": source, "headers": [{"key": "X-Robots-Tag", "value": value}], **more}


def vercel_json(**settings):
    return {"../vercel.json": json.dumps(settings, indent=1)}


def listing(*paths):
    return {"sitemap.xml": sitemap([ORIGIN + path for path in paths])}


def places(project):
    return project.findings("--site-dir=dist")


@pytest.mark.parametrize(
    ("files", "place", "start"),
    [
        (
            {"index.html": f"<title>a</title>\n{NOINDEX}", "a.html": ""},
            ("dist/index.html", 2),
            "the home page",
        ),
        (
            {"index.html": NOINDEX, "a.html": NOINDEX, "x/a.html": NOINDEX},
            ("dist/index.html", 1),
            "the whole",
        ),
        (
            {"index.html": REFRESH, "en/index.html": NOINDEX, "a.html": NOINDEX},
            ("dist/en/index.html", 1),
            "the whole",
        ),
        ({"_headers": "/*\r\n  x-robots-tag: NONE"}, ("dist/_headers", 2), "the whole site"),
        ({"_headers": "/\n  X-Robots-Tag: noindex"}, ("dist/_headers", 2), "the home page"),
        ({"../netlify.toml": NETLIFY.format("/*")}, ("netlify.toml", 7), "the whole site"),
        (vercel_json(headers=[vercel("/a"), vercel("/(.*)")]), ("vercel.json", 16), "the whole site"),
        ({"index.html": REFRESH, "en/index.html": "", "404.html": NOINDEX}, None, ""),
        ({"_headers": "https://:a.pages.dev/*\n  X-Robots-Tag: noindex"}, None, ""),
        ({"../netlify.toml": NETLIFY.format("/drafts/*")}, None, ""),
        (vercel_json(headers=[vercel("/:path*", has=PREVIEWS)]), None, ""),
        (vercel_json(headers=[vercel("/:path*"), vercel("/:path*", "all", missing=PREVIEWS)]), None, ""),
        (vercel_json(headers=[vercel("/((?!$).*)")]), None, ""),
    ],
)
def test_site_noindex(project, files, place, start):
    build(project, "Disallow: /x/", {**HOME, **listing("/"), **files})
    assert places(project) == ([(*place, "site-noindex")] if place else [])
    assert all(message.startswith(start) for _, message, _ in found(project, "site-noindex"))


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({}, "does not exist"),
        ({"_redirects": "/* /index.html 200\n/sitemap.xml /404.html 404"}, "does not exist"),
        (vercel_json(rewrites=[{"source": "/(.*)", "destination": "/index.html"}]), "does not exist"),
        ({"sitemap.xml": "<!DOCTYPE html><p>Use <urlset>"}, "is an HTML page"),
        ({"sitemap.xml/index.html": ""}, "is an HTML page"),
        ({"sitemap.xml": "\n"}, "is empty"),
        ({"sitemap.xml": '{"urls": []}'}, "is not a sitemap"),
        ({"sitemap.xml": f"\ufeff{ORIGIN}/\r\n\r\n"}, None),
        ({"sitemap.xml": f"<rss><channel><item><link>{ORIGIN}/</link></item></channel></rss>"}, None),
        ({"_redirects": "# moved\n/sitemap.xml  /sitemap-index.xml  301"}, None),
        ({"../netlify.toml": '[[redirects]]\nfrom = "/*"\nto = "/.netlify/functions/ssr"'}, None),
        (vercel_json(redirects=[{"source": "/sitemap.xml", "destination": "/s.xml"}]), None),
        (vercel_json(routes=[{"src": "/.*"}]), None),
        ({".htaccess": "RewriteRule ^sitemap.xml$ s.php"}, None),
        ({"_worker.js": ""}, None),
        ({"../server/entry.mjs": ""}, None),
        ({"index.html": None, "a.html": canonical(f"{ORIGIN}/a")}, None),
        ({"index.html": "<h1>Nothing says whose site this is</h1>"}, None),
        ({"index.html": canonical("https://www.example.org/")}, None),
    ],
)
def test_sitemap_not_found(project, files, fault):
    text = f"User-agent: *\nDisallow:\nSitemap: {ORIGIN}/sitemap.xml\n"
    files = {"robots.txt": text, **HOME, **files}
    project.lay({f"dist/{name}": content for name, content in files.items() if content is not None})
    findings = found(project, "sitemap-not-found")
    assert [(line, fault in message) for line, message, _ in findings] == [(3, True)] * bool(fault)


def test_the_sitemap_that_the_generator_writes_is_named(project):
    index = sitemap([f"{ORIGIN}/sitemap-0.xml"], "sitemapindex", "sitemap")
    files = {"index.html": "", "sitemap-index.xml": index, "sitemap-0.xml": sitemap([ORIGIN])}
    build(project, "Disallow:", files).lay({"dist/sitemap.xml": None})
    assert found(project, "sitemap-not-found")[0][2].endswith(f'"{ORIGIN}/sitemap-index.xml"')


def test_settings_further_up_may_redirect(repo):
    files = {"robots.txt": "User-agent: *\nDisallow:\n", **HOME, **listing("/old")}
    repo.lay({f"web/dist/{name}": content for name, content in files.items()})
    assert [rule for _, _, rule in repo.findings("--site-dir=web/dist")] == ["listed-page-gone"]
    assert repo.lay({"netlify.toml": "[[redirects]]"}).findings("--site-dir=web/dist") == []


def test_settings_that_do_not_parse_are_named(project):
    build(project, "Disallow:", {**HOME, "../vercel.json": "{"})
    assert "vercel.json cannot be parsed" in project.error("--site-dir=dist")


@pytest.mark.parametrize(
    ("path", "files", "fault"),
    [
        ("/a", {}, "does not exist"),
        ("/a/", {"a/index.html": NOINDEX}, "says noindex"),
        ("/a", {"a/index.html": "", "_headers": "/a\n X-Robots-Tag: noindex"}, "says noindex"),
        ("/a", {"_redirects": "/a/b/* /"}, "does not exist"),
        ("/a", {"a/index.html": ""}, None),
        ("/a/", {"a.html": ""}, None),
        ("/a.pdf?v=1", {"a.pdf": ""}, None),
        ("/caf%c3%a9%27s/", {"café's/index.html": ""}, None),
        ("/a/", {"a/index.html": REFRESH}, None),
        ("/a/", {"_redirects": "/a /b"}, None),
        ("/a/b", {"_redirects": "/a/:name /b"}, None),
        ("/a", {"index.html": "<script src=/app.js></script>"}, None),
        ("/a", {"200.html": ""}, None),
    ],
)
def test_listed_page_gone(project, path, files, fault):
    findings = found(build(project, "Disallow:", {**HOME, **listing("/", path), **files}), "listed-page-gone")
    assert [f"1 URL that {fault}" in message for _, message, _ in findings] == [True] * bool(fault)


def test_the_finding_is_on_the_line_of_the_first_url(project):
    build(project, "Disallow:", {**HOME, "sitemap.xml": f"{ORIGIN}/\n{ORIGIN}/a\n{ORIGIN}/b\n"})
    assert places(project) == [("dist/sitemap.xml", 2, "listed-page-gone")]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({"index.html": links("/x", "/y/")}, "warning"),
        ({"index.html": links("/y/")}, "warning"),
        ({"index.html": "", "x/a.html": links("/x/", "/y/")}, "notice"),
    ],
)
def test_a_hidden_noindex_is_one_finding_and_a_warning_only_if_google_is_led_there(project, files, level):
    build(project, "Disallow: /x;Disallow: /y", {"x/index.html": NOINDEX, "y/index.html": NOINDEX, **files})
    [finding] = report(project)["findings"]
    assert (finding["rule"], finding["severity"]) == ("blocked-noindex", level)
    assert len(finding["message"] + finding["help"]) < 300


@pytest.mark.parametrize(
    ("rules", "files", "added"),
    [
        ("Disallow: /admin/", {"admin.html": canonical("/admin")}, "/admin$"),
        ("Allow: /;Disallow: /admin/*", {"admin/index.html": canonical("/admin")}, "/admin$"),
        ("Disallow: /admin/", {"admin.html": ""}, "/admin.html$"),
        ("Disallow: /admin/", {"admin/index.html": "", "a.html": links("/admin")}, None),
        ("Disallow: /admin/", {"admin.html": "", **listing("/admin")}, None),
        ("Disallow: /admin/", {"admin.html": canonical("/admin") + NOINDEX}, None),
        ("Disallow: /admin/", {"admin.html": canonical("/login")}, None),
        ("Disallow: /admin/;Allow: /admin$", {"admin.html": canonical("/admin")}, None),
        ("Disallow: /*/$", {"admin.html": canonical("/admin")}, None),
    ],
)
def test_a_page_beside_its_blocked_folder(project, rules, files, added):
    findings = found(build(project, rules, files), "rule-misses-twin")
    assert [advice for _, _, advice in findings] == [f'add "Disallow: {added}" to this group'] * bool(added)


def test_fonts_that_a_stylesheet_names(project):
    css = """/* @font-face { src: url(/x/old.woff) } */ body { background: url(/x/a.png) }
        @FONT-FACE { src: url( "../x/a.woff2?v=1" ), url(data:font/woff;base64,AA), url(//cdn.example/x/b.woff) }"""
    build(
        project, "Disallow: /x/", {"index.html": "<link rel=stylesheet href=css/a.css?1>", "css/a.css": css}
    )
    [(_, message, advice)] = found(project, "blocked-resource")
    assert "1 font (/x/a.woff2?v=1) for Googlebot" in message and "/x/*.woff2" in advice


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        ({"index.html": "<link rel=stylesheet href=/main.css>"}, []),
        ({"index.html": "<link rel=stylesheet href=/css/a.css>"}, [(3, "blocked-resource")]),
        ({"404.html": ""}, [(2, "blocks-assets")]),
    ],
)
def test_pages_settle_the_guess_from_a_folder_s_name(project, files, lines):
    build(project, "Disallow: /assets/;Disallow: /css/", files)
    project.write("public/robots.txt", project.read("dist/robots.txt"))
    assert [(line, rule) for _, line, rule in places(project)] == lines

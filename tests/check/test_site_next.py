"""`--site-dir .next`. The files are laid out as Next.js 15.5 writes them, less what is not read."""

import json

import pytest

from tests.check.site_support import NOINDEX, ORIGIN, canonical
from tests.support import sitemap

ROBOTS = f"User-Agent: *\nDisallow: /account\n\nSitemap: {ORIGIN}/sitemap.xml\n"
BODY = ".next/server/app/robots.txt.body"
PROGRAM = 'export default () => ({ rules: { userAgent: "*", disallow: "/admin/" } })'
APP_ROUTES = (
    "/page /(staff)/admin/page /live/page /user/[id]/page /blog/[slug]/page /api/og/route /removed/page"
)
SLASH = {"source": "/:path+/", "destination": "/:path+", "internal": True}


def lay(project, listed="/", files=(), routing=(), config=(), app_routes=APP_ROUTES, pages=()):
    routes = {file: file.replace("/(staff)", "").rpartition("/")[0] or "/" for file in app_routes.split()}
    data = {
        "routes-manifest.json": {"basePath": "", "redirects": [SLASH], **dict(routing)},
        "required-server-files.json": {"config": dict(config)},
        "app-path-routes-manifest.json": {"/_not-found/page": "/_not-found", **routes},
        "prerender-manifest.json": {
            "routes": {"/blog/café": {"dataRoute": "/blog/café.rsc"}},
            "dynamicRoutes": {"/blog/[slug]": {"fallback": False}},
        },
        "server/pages-manifest.json": {
            "/_app": "pages/_app.js",
            "/api/ping": "pages/api/ping.js",
            **dict(pages),
        },
        "server/app/removed.meta": {"status": 404},
        "server/app/moved.meta": {"status": 307},
    }
    texts = {
        "BUILD_ID": "1",
        "server/app/index.html": canonical(ORIGIN),
        "server/app/admin.html": "",
        "server/app/blog/café.html": "",
        "server/app/robots.txt.body": ROBOTS,
        "server/app/sitemap.xml.body": sitemap([ORIGIN + path for path in listed.split()]),
        **{f"server/app/{name}.html": NOINDEX for name in ("removed", "moved", "_not-found")},
        **{name: json.dumps(value) for name, value in data.items()},
    }
    project.lay({f".next/{name}": text for name, text in texts.items()})
    project.lay(
        {".gitignore": ".next", "package.json": '{"dependencies": {"next": "15"}}', "public/a.pdf": ""}
    )
    return project.lay(dict(files))


def messages(project, *argv):
    result = project.run("--site-dir=.next", "--format=json", *argv)
    assert result.code != 2, result.err
    return [(finding["rule"], finding["message"]) for finding in result.json["findings"]]


def rules(project, *argv):
    return [rule for rule, _ in messages(project, *argv)]


def test_a_sound_build(repo):
    listed = "/ /admin/ /live /user/1 /user/1/ /blog/caf%C3%A9 /moved /api/ping /a.pdf /ssr /old/a /feed.xml"
    routing = {
        "redirects": [SLASH, {"source": "/old/:slug"}],
        "rewrites": {"afterFiles": [{"source": "/feed.xml"}]},
    }
    lay(repo, listed, routing=routing, pages={"/ssr": "pages/ssr.js"})
    assert messages(repo, "--expect=/account must be blocked for *") == []
    assert f"checked 3 pages and 12 sitemap URLs in .next, as {ORIGIN}/" in repo.run("--site-dir=.next").out


@pytest.mark.parametrize(
    "path", ["/removed", "/blog/other", "/user", "/user/1/a", "/admin.html", "/_not-found"]
)
def test_what_is_gone(repo, path):
    [(rule, message)] = messages(lay(repo, f"/ {path}"))
    assert rule == "listed-page-gone" and message.endswith(f": {path}")


@pytest.mark.parametrize(
    ("name", "key", "entry"),
    [("middleware-manifest", "middleware", "/"), ("functions-config-manifest", "functions", "/_middleware")],
)
@pytest.mark.parametrize(
    ("source", "expected"), [("/((?!robots).*)", []), ("/shop/:path*", ["listed-page-gone"])]
)
def test_a_middleware_may_answer_what_it_matches(repo, name, key, entry, source, expected):
    manifest = json.dumps({key: {entry: {"matchers": [{"originalSource": source}]}}})
    assert rules(lay(repo, "/ /about", {f".next/server/{name}.json": manifest})) == expected


TO_LOGIN = 'return Response.redirect(new URL("/login", request.url))'


@pytest.mark.parametrize("robots", [{}, {"app/robots.ts": PROGRAM}, {"public/robots.txt": ROBOTS}])
@pytest.mark.parametrize(
    ("code", "matcher", "is_proved"),
    [
        (TO_LOGIN, "/((?!api).*)", False),
        (f"if (!(await isOpen(request))) {TO_LOGIN}", "/((?!api).*)", False),
        (None, "/((?!api).*)", False),
        (None, "/((?!api|robots.txt).*)", True),
        ("return", "/((?!api).*)", True),
    ],
)
def test_a_middleware_comes_before_the_built_robots_txt(repo, robots, code, matcher, is_proved):
    manifest = json.dumps({"middleware": {"/": {"matchers": [{"originalSource": matcher}]}}})
    files = {".next/server/middleware-manifest.json": manifest, **robots}
    if code:
        files["middleware.ts"] = f"export async function middleware(request) {{ {code} }}"
    found = rules(lay(repo, files=files), "--expect=/x must be allowed for Googlebot")
    assert any(rule.startswith("expectation-") for rule in found) != is_proved


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, ["rule-misses-twin"]),
        ({"config": {"trailingSlash": True}}, []),
        ({"routing": {"redirects": [{"source": "/admin", "destination": "/admin/home"}]}}, []),
        ({"routing": {"redirects": [{"source": "/admin/:path*", "destination": "/login"}]}}, []),
    ],
)
def test_a_page_beside_its_blocked_folder(repo, more, expected):
    assert rules(lay(repo, files={BODY: ROBOTS.replace("/account", "/admin/")}, **more)) == expected


def test_headers_of_the_config(repo):
    header = {"source": "/:path*", "headers": [{"key": "X-Robots-Tag", "value": "noindex"}]}
    lay(repo, files={"next.config.mjs": "export default {}"}, routing={"headers": [header]})
    assert repo.findings("--site-dir=.next") == [("next.config.mjs", 1, "site-noindex")]
    assert rules(lay(repo, routing={"headers": [{**header, "has": [{"type": "host"}]}]})) == []


def test_static_files_and_a_share_image(repo):
    html = f"""{canonical(ORIGIN)}<link rel=stylesheet href=/_next/static/css/a.css><img src=/_next/image?url=a>
        <script src=/_next/static/chunks/a.js></script><meta property=og:image content={ORIGIN}/api/og?a>"""
    files = {
        ".next/server/app/index.html": html,
        ".next/static/css/a.css": "@font-face{src:url(../media/a.woff2)}",
    }
    lay(repo, files={**files, BODY: "User-agent: *\nDisallow: /_next/\nDisallow: /api/\nAllow: /api/og/*\n"})
    text = repo.run("--site-dir=.next").out
    assert (
        "1 script, 1 font and 1 image" in text and '"Allow: /_next/image" and "Allow: /_next/static/"' in text
    )
    assert "1 preview image (/api/og?a)" in text and "blocks-assets" not in text


def test_a_dynamic_page_is_no_sitemap_but_a_route_may_be(repo):
    unbuilt = {".next/server/app/sitemap.xml.body": None}
    assert rules(lay(repo, files=unbuilt, app_routes="/page /[locale]/page")) == ["sitemap-not-found"]
    assert rules(lay(repo, files=unbuilt, app_routes="/page /sitemap.xml/route")) == []
    assert rules(lay(repo, files=unbuilt, pages={"/sitemap.xml": "pages/sitemap.xml.js"})) == []


def test_locales_of_the_pages_router(repo):
    header = {
        "source": "/:nextInternalLocale(en|it)/ssr",
        "headers": [{"key": "x-robots-tag", "value": "none"}],
    }
    routing = {"i18n": {"locales": ["en", "it"], "defaultLocale": "en"}, "headers": [header]}
    files = {f".next/server/pages/{name}.html": "" for name in ("it", "en/account", "it/account", "it/404")}
    lay(repo, "/ /it /it/ssr /en/admin", files, routing, pages={"/ssr": "pages/ssr.js"})
    found = dict(messages(repo))
    assert found.pop("rule-misses-twin").endswith("fetch /it/account")
    assert found == {
        "listed-page-gone": "the sitemap lists 1 URL that says noindex, which Google obeys: /it/ssr"
    }


def test_a_base_path(repo):
    assert "file-not-served" in rules(lay(repo, "/docs /docs/admin", routing={"basePath": "/docs"}))
    routing = {
        "basePath": "/docs",
        "redirects": [{"source": "/robots.txt", "destination": "/docs/robots.txt"}],
    }
    assert rules(lay(repo, "/docs /docs/admin", routing=routing)) == []


def test_the_file_in_public_is_checked_and_can_be_fixed(repo):
    files = {
        BODY: None,
        "public/robots.txt": "User-agent: *\nDisalow: /admin/\n",
        "public/robots.staging.txt": ROBOTS,
    }
    lay(repo, files=files).run("--site-dir=.next", "--fix")
    assert repo.findings("--site-dir=.next") == [("public/robots.txt", 2, "rule-misses-twin")]


def test_a_robots_txt_that_is_made_on_request(repo):
    lay(repo, files={BODY: None, "app/robots.js": PROGRAM}, app_routes=APP_ROUTES + " /robots.txt/route")
    assert repo.findings("--site-dir=.next") == [("app/robots.js", 1, "rule-misses-twin")]
    repo.write("app/robots.js", PROGRAM.replace('"/admin/"', "hidden()"))
    assert "expectation-undecided" in rules(repo, "--expect=/ must be allowed for *")
    assert "are not checked, as app/robots.js" in repo.run("--site-dir=.next").out
    repo.lay({"app/robots.js": None})
    assert "its server may make one" in repo.run("--site-dir=.next").out
    assert rules(repo, "--expect=/ must be allowed for *") == ["missing-file"]


def test_a_stale_build(repo):
    assert rules(lay(repo, files={"app/robots.js": PROGRAM})) == ["built-differs"]
    assert rules(repo.lay({BODY: None})) == ["built-differs"]


def test_another_dist_dir(repo):
    (lay(repo, "/ /a.pdf /gone").path / ".next").rename(repo.path / "built")
    assert [rule for _, _, rule in repo.findings("--site-dir=built")] == ["listed-page-gone"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"files": {".next/BUILD_ID": None}}, "run `next build` first"),
        ({"config": {"output": "export"}}, "static export"),
        ({"files": {".next/routes-manifest.json": "{"}}, "routes-manifest.json cannot be parsed"),
    ],
)
def test_what_cannot_be_read(repo, more, cause):
    assert cause in lay(repo, **more).error("--site-dir=.next")


@pytest.mark.parametrize(
    ("routing", "is_taken"),
    [
        ({"redirects": [{"source": "/robots.txt"}]}, True),
        ({"redirects": [{"source": "/((?!maintenance).*)"}]}, True),
        ({"rewrites": {"beforeFiles": [{"source": "/:path*"}]}}, True),
        (
            {"redirects": [{"source": "/:path*", "has": [{"type": "host"}]}, {"source": "/:lang(en|de)/a"}]},
            False,
        ),
        ({"rewrites": {"fallback": [{"source": "/:path*"}]}}, False),
    ],
)
def test_a_file_that_the_config_keeps_from_crawlers_passes_nothing(repo, routing, is_taken):
    found = rules(lay(repo, routing=routing), "--expect=/account must be blocked for *")
    assert found == ["expectation-undecided"] * is_taken

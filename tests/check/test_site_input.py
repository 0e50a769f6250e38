"""Folders and pages that are odd, broken or hostile."""

import os

import pytest

from robots_lint.reporters import FORMATS, console
from robots_lint.site import reading
from tests.check.site_support import NOINDEX, ORIGIN, build, canonical, found, links, report
from tests.support import CLOSED_ADMIN, runner_commands, sitemap

CARD = f'<meta property="og:image" content="{ORIGIN}/admin/card.png">'


def output(project):
    return project.run("--site-dir=dist").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1251", "koi8-r", "shift_jis"])
def test_a_page_in_any_encoding(project, encoding):
    html = f'<meta charset="{encoding.removesuffix("-sig")}"><img src="/фото/a.png">'
    build(project, "Disallow: /фото/", {"index.html": html.encode(encoding)})
    assert "(/%D1%84%D0%BE%D1%82%D0%BE/a.png)" in found(project, "blocked-resource")[0][1]


def test_an_undeclared_encoding_is_named(project):
    build(project, "Disallow: /x/", {"index.html": "<img src=/é.png><img src=/x/a.png>".encode("latin-1")})
    assert "correct <meta charset> in: dist/index.html" in output(project)
    assert found(project, "blocked-resource")


def test_nothing_outside_the_folder_is_read(project):
    build(project, "Disallow: /x", {"index.html": "<script src=../../big.js></script>"})
    project.lay({"big.js": "a" * 2_000_001, "x.html": NOINDEX})
    os.symlink("../x.html", "dist/x.html")
    assert report(project)["findings"] == []
    assert "links that lead out of dist are not followed: dist/x.html" in output(project)
    os.remove("dist/robots.txt")
    os.symlink(project.path.parent, "dist/robots.txt")
    assert "leads outside the project" in project.error("--site-dir=dist")


def test_a_page_past_the_limit_is_read_up_to_the_cut(project):
    html = "<img src=/x/a.png>" + "a" * reading.LARGEST_PAGE
    text = output(build(project, "Disallow: /x/", {"index.html": html}))
    assert "of a page over 20 MiB or 1,000,000 tags, only 2 MB are read: dist/index.html" in text
    assert "[blocked-resource]" in text and "the rest is not indexed" in text


@pytest.mark.parametrize(
    ("html", "is_read"),
    [
        ("<div/>" * 100_000, False),
        ("<div>" * 50_000 + "</div>" * 50_000, False),
        ("<ul><li></x>" * 50_000, False),
        ("<p>" + "".join(f"<b id={n}>" for n in range(900)) + "<p>x" * 50_000, False),
        ("<div><p><br><svg><path/></svg></div>" * 5_000 + "<script>" + "a<b;" * 5_000 + "</script>", True),
    ],
    ids=["unclosed", "closed", "wrongly closed", "copied", "flat"],
)
def test_deep_nesting_is_refused(project, html, is_read):
    text = output(build(project, "Disallow: /x", {"x.html": NOINDEX + html}))
    assert ("[blocked-noindex]" in text, "over 1,000 deep" not in text) == (is_read, is_read)


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"sitemap.xml": "<urlset><url>"}, "not checked to its end: dist/sitemap.xml:1: invalid XML"),
        ({"sitemap.xml": b"\x1f\x8b\x08"}, "damaged gzip"),
        ({"sitemap.xml": sitemap(["http://localhost:1313/"])}, f"sitemaps with no URL of {ORIGIN}"),
        ({"index.html": canonical("http://localhost:1313/")}, "lead to http://localhost:1313, but"),
        (
            {"robots.txt": f"Sitemap: {ORIGIN}/live.xml"},
            "sitemaps that are not in dist are not checked: /live.xml",
        ),
        ({"robots.txt": CLOSED_ADMIN, "a.html": CARD, "admin/card.png": ""}, "set `site` in the config"),
        ({"robots.txt": "User-agent: *\nDisallow: {{ path }}"}, "dist/robots.txt still has template tags"),
        ({}, "dist has no HTML page"),
        ({"sitemap.xml": f"{ORIGIN}/\n" * 50_001}, "has more than 50,000 URLs"),
    ],
)
def test_what_is_not_checked_is_said(project, files, note):
    assert note in build(project, "Disallow: /x", files).run("--site-dir=dist", "--quiet").out


@pytest.mark.parametrize(
    "files",
    [
        {"robots-lint.toml": f'site = "{ORIGIN}"'},
        {"dist/a.html": canonical(f"{ORIGIN}/a")},
        {"dist/sitemap.xml": sitemap([ORIGIN])},
        {"dist/robots.txt": f"{CLOSED_ADMIN}Sitemap: {ORIGIN}/served.xml"},
        {
            "dist/robots.txt": f"{CLOSED_ADMIN}Sitemap: https://cdn.example/s.xml",
            "dist/a.html": canonical(f"{ORIGIN}/a"),
        },
    ],
)
def test_where_the_origin_comes_from(project, files):
    assert not found(
        project.lay({"dist/robots.txt": CLOSED_ADMIN, "dist/index.html": CARD}), "blocked-resource"
    )
    assert found(project.lay(files), "blocked-resource")


def test_a_site_under_a_path(project):
    pages = {f"{name}index.html": canonical(f"{ORIGIN}/docs/{name}") for name in ("", "x/")}
    pages["x/index.html"] += NOINDEX
    build(project, "Disallow: /docs/x/", pages)
    assert [rule for _, _, rule in project.findings("--site-dir=dist")] == [
        "file-not-served",
        "blocked-noindex",
    ]
    project.write("dist/docs/a.txt", "")
    assert not found(project, "file-not-served")


@pytest.mark.parametrize("name", FORMATS)
def test_hostile_text_stays_text_in_every_format(project, name):
    page = "\x1b[2J\n::error::<b>.html"
    build(project, "Disallow: /x", {page: "a" * 2_000_001, "index.html": links("/X/\x1b[2J\n::error::a")})
    result = project.run("--site-dir=dist", f"--format={name}", "--fail-on=warning")
    assert result.code == 1 and "\x1b" not in result.out
    assert "page-too-large" in result.out and "rule-misses-twin" in result.out
    assert "error" not in [command for command, _, _ in runner_commands(result.out)]


def test_progress_shows_on_a_terminal(project, monkeypatch):
    build(project, "Disallow: /x", {"index.html": links(*(f"/{number}" for number in range(20_000)))})
    monkeypatch.setattr(console, "_PROGRESS_AFTER_SECONDS", -1)
    assert project.run("--site-dir=dist").err == ""
    monkeypatch.setattr(console, "is_terminal", lambda stream: True)
    assert "checking dist: 20,000 URLs" in project.run("--site-dir=dist").err


@pytest.mark.parametrize(("quote", "is_read"), [("", False), ('"', True)])
def test_a_tag_with_very_many_attributes_is_refused(project, quote, is_read):
    html = f"<p title={quote}{' '.join(f'a{n}' for n in range(20_000))}{quote}>"
    text = output(build(project, "Disallow: /x", {"x.html": NOINDEX + html}))
    assert ("[blocked-noindex]" in text, "5,000 attributes" not in text) == (is_read, is_read)

import gzip
import json
import random
import re

import pytest

from tests.check.site_support import NOINDEX, ORIGIN, build, canonical, found, links, report
from tests.support import ROOT, sitemap

ACCIDENTS = list(map(json.loads, (ROOT / "tests/check/site_accidents.jsonl").read_text().splitlines()))
RULES = {"C": "blocked-noindex", "D": "blocked-resource", "E": "blocked-listed-page", "F": "rule-misses-twin"}
HEADER = "/x/*\n  X-Robots-Tag: noindex\n"
FILLER = "<p>" + "a" * 2_000_000 + "\n"


@pytest.mark.parametrize("case", ACCIDENTS, ids=lambda case: case["id"])
def test_accidents(repo, case):
    repo.lay({name: text for name, text in case["files"].items() if name != "robots-lint.toml"})
    findings = repo.findings("--site-dir=dist")
    assert {(path, rule) for path, _, rule in findings} == {(case["culprit"], RULES[case["kind"]])}
    assert repo.lay(case["mended"]).findings("--site-dir=dist") == []


@pytest.mark.parametrize(
    ("files", "example"),
    [
        ({"x/a.html": '<body><META NAME="GoogleBot" CONTENT="NONE">'}, "/x/a.html"),
        ({"x/a.html": NOINDEX, "index.html": links("/x/a")}, "/x/a"),
        ({"x/a.html": NOINDEX, "b.html": canonical("/b")}, "/x/a"),
        ({"x/index.html": NOINDEX, "index.html": links("/x/?a", "/x/?b")}, "/x/"),
        ({"x/a.pdf": "", "_headers": HEADER}, "/x/a.pdf"),
        ({"index.html": links("/x/served"), "_headers": HEADER}, "/x/served"),
        ({"_headers": HEADER.encode("utf-16")}, "/x/"),
        ({"x/a.html": '<meta name="bingbot" content="noindex">'}, None),
        ({"x/a.html": f"<!-- {NOINDEX} --><script>'{NOINDEX}'</script><template>{NOINDEX}</template>"}, None),
        ({"x/a.html": NOINDEX + '<meta http-equiv="refresh" content="0; url=/">'}, None),
        ({"x/404.html": NOINDEX, "y.html": NOINDEX}, None),
        ({"x/a.html": "", "_headers": "https://:a.pages.dev/*\n  X-Robots-Tag: noindex"}, None),
    ],
)
def test_noindex(project, files, example):
    findings = found(build(project, "Disallow: /x/", files), "blocked-noindex")
    assert [message.rpartition(": ")[2] for _, message, _ in findings] == ([example] if example else [])


@pytest.mark.parametrize(
    ("html", "what"),
    [
        ('<link rel="Stylesheet" href="../x/a.css">', "1 stylesheet (/x/a.css) for Googlebot,"),
        ('<script src="//example.com/x/a.js"></script>', "1 script (/x/a.js) for Googlebot,"),
        ("<link rel=modulepreload href=/x/a.js><link rel=preload as=script href=/x/b.js>", "2 scripts"),
        ("<link rel=preload as=font href=/x/a.woff2>", "1 font (/x/a.woff2) for Googlebot,"),
        ("<link rel=preload as=fetch href=/x/a.json>", "1 preloaded file"),
        ("<style>@font-face { src: url('../x/a.woff2') }</style>", "1 font (/x/a.woff2)"),
        ('<link rel=preload as=image imagesrcset="/x/a.png 2x">', "1 image (/x/a.png) for Googlebot-Image"),
        ('<img src=/a.png srcset="/b.png 1x, /x/a.png 2x"><video poster=/x/b.png>', "2 images"),
        ("<picture><source srcset=/x/a.avif></picture>", "1 image"),
        ('<link rel="shortcut icon" href=/x/a.ico>', "1 favicon (/x/a.ico) for Googlebot-Image"),
        ("<meta name=twitter:image content=/x/a.png>", "(/x/a.png) for Twitterbot,"),
        ("<meta property=og:image content=/x/a><meta name=twitter:image content=/b>", "facebookexternalhit,"),
        ("<base target=_top><base href=../x/><base href=/y/><img src=a.png>", "(/x/a.png)"),
        ("<base href=/x/><meta property=og:image content=a.png>", None),
        ("<base href=https://cdn.example.com/><img src=/x/a.png>", None),
        ("<img src=https://cdn.example.com/x/a.png><img src=http://example.com/x/a.png>", None),
        ("<img src=/x/count.gif width=1 height=1><img src><img src=data:,/x/>", None),
        ("<script nomodule src=/x/a.js></script><script type=text/plain src=/x/b.js></script>", None),
        ("<link rel=prefetch href=/x/a.js><a href=/x/a.png>x</a>", None),
        (NOINDEX + "<script src=/x/a.js></script>", None),
    ],
)
def test_resources(project, html, what):
    files = {"p/index.html": html, "x/index.html": "<script src=own.js></script>"}
    findings = found(build(project, "Disallow: /x/", files), "blocked-resource")
    assert [what in message for _, message, _ in findings] == [True] * bool(what)


@pytest.mark.parametrize(
    ("agent", "rule", "what"),
    [
        ("Googlebot-Image", "/x/", "1 favicon (/x/i.ico) and 1 image for Googlebot-Image,"),
        ("Googlebot-Image", "/", "1 favicon (/x/i.ico) for Googlebot-Image,"),
        ("Twitterbot", "/x/", "1 preview image (/x/card) for Twitterbot,"),
        ("Twitterbot", "/", None),
        ("GPTBot", "/x/", None),
    ],
)
def test_each_resource_has_its_own_crawler(project, agent, rule, what):
    html = "<link rel=icon href=/x/i.ico><meta property=og:image content=/x/card><img src=/x/a.png>"
    build(project, f"Disallow:;User-agent: {agent};Disallow: {rule}", {"index.html": html})
    assert [what in message for _, message, _ in found(project, "blocked-resource")] == [True] * bool(what)


def test_the_implicit_favicon_counts_if_it_exists_and_is_used(project):
    assert not found(build(project, "Disallow: /*.ico", {"index.html": "", "a.html": ""}), "blocked-resource")
    project.write("dist/favicon.ico", "")
    assert found(project, "blocked-resource")[0][2] == 'add "Allow: /favicon.ico" to this group'
    project.write("dist/index.html", "<link rel=icon href=/icon.svg>")
    assert not found(project, "blocked-resource")


@pytest.mark.parametrize(
    ("rules", "files", "advice"),
    [
        ("Disallow: /x/", {}, 'add "Allow: /x/*.js" to this group'),
        ("Disallow: /x/", {"x/b.js.html": ""}, 'add "Allow: /x/*.js$" to this group'),
        ("Disallow: /x/", {"x/customers.json": ""}, 'add "Allow: /x/*.js$" to this group'),
        ("Disallow: /x/", {"x/chunk.js": ""}, 'add "Allow: /x/*.js" to this group'),
        (
            "Disallow: /x/",
            {"index.html": "<img src=/x/a.png>", "x/passport.png": ""},
            'add "Allow: /x/a.png" to this group',
        ),
        ("Disallow: /x/*.js", {}, 'add "Allow: /x/a.js" to this group'),
        ("Disallow: /x/a.js$", {}, "narrow or remove the rule"),
        (
            "Disallow: /x/",
            {"index.html": "<img src=/x/a?1>", "x/ab.html": ""},
            "narrow or remove the rule, which also blocks 1 other URL",
        ),
        (
            "Disallow: /*x*/*a*.js$;Disallow: /x/a.j",
            {},
            "narrow this rule, and the others of its group that match too",
        ),
        ("Disallow: /*/*/*$;Disallow: /*/*.js", {}, 'add "Allow: /x/*.js" to this group'),
    ],
)
def test_advice_on_a_resource(project, rules, files, advice):
    build(project, rules, {"index.html": "<script src=/x/a.js></script>", **files})
    assert [each for _, _, each in found(project, "blocked-resource")] == [advice]


@pytest.mark.parametrize(
    ("hidden", "advice"),
    [
        ("x/a/1 x/b/1 x/c/1", "remove the rule"),
        ("x/a/1 x/b/1", 'add "Allow: /x/a/1/" and "Allow: /x/b/1/" to this group'),
        ("x/a/1 x/a/2 x/a/3 x/a/4", 'add "Allow: /x/a/" to this group'),
        ("x/a/1 x/a/2 x/a/3 x/b/4", "narrow or remove the rule, which also blocks 1 other URL"),
    ],
)
def test_advice_on_pages_opens_no_other(project, hidden, advice):
    build(
        project,
        "Disallow: /x/",
        {"x/c/1/index.html": "", **{f"{name}/index.html": NOINDEX for name in hidden.split()}},
    )
    assert found(project, "blocked-noindex")[0][2] == f"to have it read, {advice}"


def test_lines_that_are_offered_mend_the_finding(project):
    rng, offered = random.Random(0), 0
    names = ["/a/", "/a/b/", "/b/", "/de/a/", "/de/B/", "/A/"]
    for _ in range(60):
        rules = [f"Disallow: {rng.choice([*names, '/*.js', '/*/b', '/*a/'])}" for _ in range(2)]
        scripts = "".join(
            f"<script src={name}{rng.choice('xy')}.js></script>" for name in rng.sample(names, 2)
        )
        files = {"index.html": scripts + links(*rng.sample(names, 3))}
        for finding in report(build(project, ";".join(rules), files))["findings"]:
            if finding["rule"] in RULES.values() and (added := re.findall(r'"(\w+: .+?)"', finding["help"])):
                after = report(build(project, ";".join(rules + added), files))["findings"]
                assert (finding["rule"], finding["line"]) not in [(f["rule"], f["line"]) for f in after]
                offered += 1
    assert offered > 30


LISTED = sitemap([f"{ORIGIN}/", f"{ORIGIN}/x/a"])


@pytest.mark.parametrize(
    ("files", "pointer"),
    [
        ({"sitemap.xml": f"{ORIGIN}/x/a\n"}, "a sitemap (dist/sitemap.xml)"),
        (
            {"docs/news-sitemap.xml.gz": gzip.compress(LISTED.encode(), mtime=0)},
            "(dist/docs/news-sitemap.xml.gz)",
        ),
        (
            {
                "sitemap.xml": sitemap(
                    [f"{ORIGIN}/{n}.xml" for n in ("no", "sitemap", "b")], "sitemapindex", "sitemap"
                ),
                "b.xml": LISTED,
            },
            "a sitemap (dist/b.xml)",
        ),
        ({"a.html": canonical(f"{ORIGIN}/x/a")}, "canonical links (on /a.html)"),
        ({"a.html": "<link rel=alternate hreflang=de href=/x/a>"}, "hreflang links (on /a.html)"),
        (
            {"x/a.html": canonical("/x/a"), "a.html": "<link rel=alternate href=/x/feed>" + links("/x/a")},
            None,
        ),
        ({"a.html": canonical("/x/a") + "<meta http-equiv=refresh content='0;/x/a'>"}, None),
        ({"x/sitemap.xml": LISTED, "sitemap.xml": sitemap(["https://other.example/x/a", "mailto:a"])}, None),
    ],
)
def test_listed_pages(project, files, pointer):
    findings = found(build(project, "Disallow: /x/", files), "blocked-listed-page")
    assert [pointer in message and "1 URL" in message for _, message, _ in findings] == [True] * bool(pointer)


def listing(path):
    return {"sitemap.xml": sitemap([ORIGIN + path])}


@pytest.mark.parametrize(
    ("rules", "urls", "files", "added"),
    [
        ("Disallow: /admin", "/pt-BR/admin/a", {}, ["/pt-BR/admin"]),
        ("Disallow: /admin$", "/de/Admin", {}, ["/de/Admin$"]),
        ("Allow: /;Allow: /de/;Disallow: /admin", "/de/admin", {}, ["/de/admin"]),
        ("Disallow: /admin", "/de/admin /fr/admin /es/admin /ja/admin", {}, ["/*/admin"]),
        ("Disallow: /admin", "/it/admin", {"it/index.html": "<html lang=it-IT>"}, ["/it/admin"]),
        (
            "Disallow: /admin",
            "/us/admin",
            {"a.html": "<link rel=alternate hreflang=en-US href=/us/>"},
            ["/us/admin"],
        ),
        ("Disallow: /admin", "/de/admin", listing("/de/admin"), ["/de/admin"]),
        ("Disallow: /en/cart/", "/en/cart/ /de/cart/ /cart/", {}, ["/cart/", "/de/cart/"]),
        ("Disallow: /*.pdf$", "", {"a.PDF": ""}, ["/*.PDF$"]),
        ("Disallow: /admin", "/it/admin /my/admin /blog/admin", {"it/index.html": "<html lang=en>"}, None),
        ("Disallow: /search", "/de/search-tips /Searching", {}, None),
        ("Disallow: /admin;Allow: /de/admin;Allow: /Admin", "/de/admin /Admin", {}, None),
        ("Disallow: /admin;Allow: /admin/help", "/de/admin/help", {}, None),
        ("Disallow: /admin", "", {"de/admin/index.html": NOINDEX}, None),
        ("Disallow: /de/;Disallow: /$", "/de/a /en/a /en/ /a", {}, None),
        ("Disallow: /;Allow: /en/", "/en/a", {}, None),
        ("Disallow: /de/blog/", "/de/blog/ /en/blog/", listing("/en/blog/"), None),
        ("Disallow: /docs/", "/en/docs/", {"docs/index.html": canonical("/en/docs/")}, None),
        ("Disallow: /LICENSE", "/LICENSE", listing("/license/"), None),
        ("Disallow: /admin", "https://other.example/de/admin", {}, None),
    ],
)
def test_twins(project, rules, urls, files, added):
    findings = found(build(project, rules, {"index.html": links(*urls.split()), **files}), "rule-misses-twin")
    assert [re.findall(r'"Disallow: (.+?)"', advice) for _, _, advice in findings] == (
        [added] if added else []
    )


def test_no_line_is_offered_that_would_block_another_page(project):
    urls = [f"/{locale}/admin" for locale in ("de", "fr", "es", "ja", "blog")]
    build(project, "Disallow: /admin", {"index.html": links(*urls)})
    assert found(project, "rule-misses-twin")[0][2].startswith('add "Disallow: /de/admin", ')
    project.write("dist/a.html", links("/de/administration-tips"))
    assert "Disallow" not in found(project, "rule-misses-twin")[0][2]


def test_what_lies_beyond_the_cut(project):
    late = canonical("/") + NOINDEX + links("/a", "/b", "/c") + "<script type=application/ld+json></script>"
    build(project, "Disallow: /x", {"index.html": f"{links('/a')}\n{FILLER}{late}", "x.html": FILLER})
    project.lay({"dist/a.html": links("/a", "/b", "/c"), "dist/fits.html": FILLER[:2_000_000]})
    assert project.findings("--site-dir=dist") == [("dist/index.html", 2, "page-too-large")]
    assert (
        "never sees its noindex, its canonical link, 1 JSON-LD block and 2 links"
        in report(project)["findings"][0]["message"]
    )
    project.write("dist/index.html", FILLER)
    assert "no link lies beyond the cut" in found(project, "page-too-large")[0][1]
    project.write("robots-lint.toml", '[per-file-ignores]\n"dist/index.html" = ["page-too-large"]')
    assert not found(project, "page-too-large")


def test_large_styles_and_scripts_count_where_googlebot_loads_them(project):
    html = "<script src='/%40a.js?v=1'></script><script src=/x.js></script><link rel=stylesheet href=a.css>"
    large = dict.fromkeys(("@a.js", "a.css", "x.js", "unused.js"), FILLER)
    build(
        project,
        "Disallow: /x",
        {"index.html": html + "<script src=small.js></script>", "small.js": "", **large},
    )
    findings = [path for path, _, rule in project.findings("--site-dir=dist") if rule == "page-too-large"]
    assert findings == ["dist/@a.js", "dist/a.css"]


def test_a_closed_site_gets_no_finding_on_its_pages(project):
    build(project, "Disallow: /", {"index.html": NOINDEX + FILLER, "sitemap.xml": LISTED})
    assert [rule for _, _, rule in project.findings("--site-dir=dist")] == ["blocks-everything"]
    assert project.findings("--site-dir=dist", "--expect=/* must be blocked for *") == []


def test_a_comment_suppresses_a_finding(project):
    build(project, "Disallow: /x/ # robots-lint: ignore[blocked-noindex]", {"x/a.html": NOINDEX})
    assert "no problems in 1 file; 1 suppressed" in project.run("--site-dir=dist").out
    assert project.findings() == []


@pytest.mark.parametrize(
    ("rule", "files", "claim", "advice"),
    [
        ("blocked-noindex", {"x/index.html": NOINDEX}, "/x/* must be blocked", "remove the rule, though"),
        (
            "blocked-noindex",
            {"x/index.html": NOINDEX},
            "/x/a must be blocked",
            'add "Allow: /x/$" to this group (',
        ),
        ("blocked-noindex", {"x/index.html": NOINDEX}, "/ must be allowed", "remove the rule ("),
        (
            "blocked-resource",
            {"index.html": "<script src=/x/a.js></script>"},
            "/x/* must be blocked",
            "group, though",
        ),
        (
            "rule-misses-twin",
            {"X/index.html": ""},
            "/X/ must be allowed",
            '"Disallow: /X/" to this group, though',
        ),
    ],
)
def test_advice_heeds_the_expectations(project, rule, files, claim, advice):
    build(project, "Disallow: /x/", files)
    project.lay(
        {
            "robots-lint.toml": f'expect = ["{claim} for Googlebot"]',
            "robots.txt": project.read("dist/robots.txt"),
        }
    )
    [(_, _, given)] = found(project, rule)
    assert advice in given
    assert (f'breaks the expectation "{claim} for Googlebot"' in given) == ("though" in advice)


def test_removal_is_not_advised_where_it_opens_other_files(project):
    build(project, "Disallow: /x/", {"x/index.html": NOINDEX, "x/customers.csv": ""})
    assert found(project, "blocked-noindex")[0][2].endswith('add "Allow: /x/$" to this group')


def test_hreflang_links_in_a_sitemap(project):
    link = '<xhtml:link rel="alternate" hreflang="de" href="{}/de/"/>'
    entry = f"<url><loc>{ORIGIN}/</loc>{link.format(ORIGIN)}{link.format('https://b.example')}</url>"
    build(project, "Disallow: /de/", {"index.html": "", "sitemap.xml": f"<urlset>{entry}</urlset>"})
    [(_, message, _)] = found(project, "blocked-listed-page")
    assert "blocks 1 URL named by a sitemap" in message and message.endswith(": /de/")


def test_whole_links_need_an_origin(project):
    page = f'<link rel="alternate" hreflang="de" href="{ORIGIN}/de/">'
    project.lay(
        {
            "dist/robots.txt": "User-agent: *\nDisallow: /de/",
            "dist/index.html": page,
            "dist/de/index.html": "",
        }
    )
    assert "nothing in dist tells the site's origin" in project.run("--site-dir=dist").out


@pytest.mark.parametrize("charset", ["punycode", "idna", "undefined", "base64"])
def test_a_charset_that_browsers_ignore(project, charset):
    build(project, "Disallow: /x/", {"x/index.html": f"<meta charset={charset}>{NOINDEX}é"})
    assert len(found(project, "blocked-noindex")) == 1
